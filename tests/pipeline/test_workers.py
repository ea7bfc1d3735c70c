"""The job server imports only what a run needs, and keeps one game's jobs apart from another's."""

import re
import sys

import pytest

from ludochain import read_results
from studies import ludochain, shell, write_study

# Each game's rules leave a mark on the process, and end early if they find the other's.
RULES = """
import decimal
from ludochain import Win

def start():
    return 0

def step(square):
    if square == 1 and decimal.getcontext().prec != {other}:
        decimal.getcontext().prec = {own}
    is_last = square == 2 or (square == 1 and decimal.getcontext().prec == {other})
    yield 1, Win() if is_last else square + 1
"""


def test_what_rules_do_to_a_process_does_not_reach_another_game(tmp_path):
    experiments = [
        {
            "name": f"game{own}",
            "game": {"kind": "python", "source": RULES.format(own=own, other=other)},
            "simulate": False,
        }
        for own, other in [(11, 12), (12, 11)]
    ]
    write_study(tmp_path, {"experiments": experiments})
    ludochain(tmp_path, "run", "study.yaml", "tables", "-c1")
    summary = read_results(tmp_path / "results").summary
    assert list(summary.query("quantity == 'mean_length'")["exact"]) == pytest.approx([3, 3])


RUN_AND_LIST_TIMERS = """
import sys, threading
from ludochain.cli import main
try:
    main(["run", "study.yaml", *sys.argv[1:]])
finally:
    timers = [each for each in threading.enumerate() if isinstance(each, threading.Timer)]
    print("timers running:", sum(not each.finished.is_set() for each in timers))
"""


def test_a_run_imports_only_for_the_work_that_is_left_and_waits_for_no_timer(tmp_path):
    def imported(*words):
        command = sys.executable, "-X", "importtime", "-c", RUN_AND_LIST_TIMERS, *words
        said = shell(tmp_path, *command).stdout
        assert "timers running: 0" in said
        return set(re.findall(r"\| +(numba|matplotlib)$", said, re.MULTILINE))

    game = {"squares": 12, "jumps": {7: 2}}
    experiment = {"name": "board", "game": game, "simulate": False, "figures": ["length"]}
    write_study(tmp_path, {"experiments": [experiment]})
    assert imported("tables") == {"numba"}
    assert imported() == {"numba", "matplotlib"}
    assert imported() == set()
