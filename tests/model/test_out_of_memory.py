"""Rules with endless states, under a real limit on memory."""

import sys

import pytest

from studies import BIN, shell

PROGRAM = """
import resource
import psutil
from ludochain import analyse
from ludochain.model.capacity import OutOfMemory

limit = psutil.Process().memory_info().vms + 200_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
for grown in "text + 'x' * 100", "text + 'x' * 10**9":
    source = f"def start():\\n return ''\\ndef step(text):\\n yield 1, {grown}"
    try:
        analyse({"kind": "python", "source": source})
    except OutOfMemory as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_endless_states_are_said_not_to_fit(tmp_path):
    foreseen, sudden = shell(tmp_path, BIN / "python", "-c", PROGRAM).stdout.splitlines()
    assert "states would already take" in foreseen
    assert "the system refused to give more" in sudden
