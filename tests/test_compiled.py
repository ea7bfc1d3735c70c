"""Compiled code is never reused once its source or the processor has changed."""

import shutil
import sys

import pytest

from studies import ROOT, shell

KERNEL = "from ludochain.compiled import compiled\n{}\n@compiled\ndef {}(x):\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    """A copy of what compiles, with a kernel that calls one in another file.

    Root can write in any folder, so files stand in the place of the folders that are read-only.
    """
    (package := tmp_path / "site/ludochain").mkdir(parents=True)
    for name in "__init__", "compiled", "errors", "fingerprint", "home", "numba_compilers":
        shutil.copy(ROOT / f"workflow/ludochain/{name}.py", package)
    importing = "from ludochain.callee import callee"
    (package / "caller.py").write_text(KERNEL.format(importing, "caller", "callee(x)"))
    (package / "__pycache__").touch()
    (tmp_path / "tmp").mkdir()
    return package


def call(package, callee, **env):
    top = package.parents[1]
    (package / "callee.py").write_text(KERNEL.format("", "callee", callee))
    places = {"PYTHONPATH": "site", "XDG_CACHE_HOME": "home", "HOME": "home", "TMPDIR": "tmp"}
    env |= {name: str(top / place) for name, place in places.items()} | {"NUMBA_CACHE_DIR": ""}
    program = "from ludochain.caller import caller; print(caller(1), len(caller.stats.cache_hits))"
    value, hits = shell(top, sys.executable, "-c", program, env=env).stdout.split()
    return int(value), "reused" if int(hits) else "compiled"


def test_a_read_only_install_notices_an_edit_a_processor_and_a_truncated_file(package, tmp_path):
    assert call(package, "x + 1") == (2, "compiled")
    assert call(package, "x + 1000") == (1001, "compiled")
    for path in tmp_path.glob("home/**/*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert call(package, "x + 1") == (2, "compiled")
    assert call(package, "x + 1", NUMBA_CPU_NAME="generic") == (2, "compiled")
    assert len(list(tmp_path.glob("home/**/caller*.nbi"))) == 3


def test_without_a_writable_home_only_a_private_folder_is_used(package, tmp_path):
    (tmp_path / "home").touch()
    assert call(package, "x + 1") == (2, "compiled")
    assert call(package, "x + 1") == (2, "reused")
    (private,) = (tmp_path / "tmp").iterdir()
    private.chmod(0o777)
    assert call(package, "x + 1") == (2, "compiled")
