"""After damage or an interruption, a run mends what it can and names what it cannot."""

import glob
import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from ludochain import InputError, read_results
from studies import BIN, JUMPS, digests, ludochain, pending, set_up, write_study

pytestmark = pytest.mark.xdist_group("small study")

ENDLESS = {"game": "chutes-and-ladders", "simulate": {"seeds": 1, "games": 10**9}}


def only(folder, pattern):
    (path,) = (folder / "results").glob(pattern)
    return path


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def scramble_the_middle(path):
    data = bytearray(path.read_bytes())
    for place in range(len(data) // 4, len(data) // 2, 50):
        data[place] ^= 1
    path.write_bytes(data)


def exists(folder, pattern):
    """For a folder in which jobs are running. `Path.glob` fails if a folder vanishes under it."""
    return bool(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(folder, *words, until):
    """A run in the background, once it has made a file that matches `until`."""
    command = [BIN / "ludochain", "run", "study.yaml", *words]
    with subprocess.Popen(command, cwd=folder, start_new_session=True) as run:
        try:
            wait_for(lambda: run.poll() is not None or exists(folder, until))
            assert run.poll() is None
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def test_truncated_files_are_named_and_made_again(folder, finished):
    damaged = [
        "tables/summary.parquet",
        "figures/board/length.png",
        "figures/spinner/sweep.pdf",
        "report.html",
        "stamps/claims.json",
        "variants/board/plain/rules-*",
        "variants/board/plain/chains-*",
        "variants/board/bounce/seed-1-*",
        "variants/board/bounce/tables-*/summary.parquet",
    ]
    for pattern in damaged:
        cut_short(only(folder, pattern))
    for text in only(folder, "numbers.tex"), only(folder, "figures/board/length.csv"):
        text.write_text("".join(text.read_text().splitlines(keepends=True)[:20]))
    os.truncate(only(folder, "provenance.json"), 0)
    only(folder, "variants/board/plain/tables-*/by_turn.parquet").unlink()
    with pytest.raises(InputError, match=r"summary.parquet is damaged. Delete it, and run"):
        read_results(folder / "results").summary  # noqa: B018
    said = ludochain(folder, "run", "study.yaml").stdout
    assert "results/tables/summary.parquet is damaged" in said
    for pattern in "tables/*", "figures/*/*", "*.*":
        assert digests(folder, pattern) == digests(finished, pattern)


def test_damage_inside_a_file_is_named(folder):
    scramble_the_middle(table := folder / "results/tables/by_turn.parquet")
    with pytest.raises(InputError, match=f"{table} is damaged"):
        read_results(folder / "results").by_turn  # noqa: B018
    table.unlink()
    scramble_the_middle(tallies := only(folder, "variants/board/plain/seed-1-*"))
    said = ludochain(folder, "run", "study.yaml", "tables", ok=False).stdout
    assert f"{tallies.relative_to(folder)} is damaged. Delete it" in said
    assert "Traceback" not in said


@pytest.mark.parametrize("temporary", ["", "x" * 120], ids=["in the server", "in its own process"])
def test_sigterm_leaves_no_partial_file(tmp_path, monkeypatch, temporary):
    if temporary:
        # The server's socket cannot have so long a path.
        (tmp_path / temporary).mkdir()
        monkeypatch.setenv("TMPDIR", str(tmp_path / temporary))
    write_study(tmp_path, {"experiments": [ENDLESS]})
    seed = "results/variants/*/*/.partial-*seed*"
    with running(tmp_path, "tables", "-c2", until=seed) as run:
        os.killpg(run.pid, signal.SIGTERM)
        run.wait()
        wait_for(lambda: not exists(tmp_path, "results/**/.partial-*"))


def test_a_live_runs_lock_holds_and_a_dead_ones_does_not(tmp_path):
    write_study(tmp_path, {"experiments": [ENDLESS]})
    seed = "results/variants/*/*/.partial-*seed*"
    with running(tmp_path, "tables", "-c1", until=seed) as run:
        assert "cannot be locked" in ludochain(tmp_path, "run", "study.yaml", ok=False).stdout
        assert "Nothing was deleted" in ludochain(tmp_path, "clean", ok=False).stdout
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
        run.wait()

        def ended(child):
            return not child.is_running() or child.status() == psutil.STATUS_ZOMBIE

        wait_for(lambda: all(map(ended, children)))
    owner = tmp_path / ".snakemake/ludochain/owner"
    host = owner.read_text()
    owner.write_text("another host")
    assert "Nothing was deleted" in ludochain(tmp_path, "clean", ok=False).stdout
    owner.write_text(host)
    assert "was killed" in ludochain(tmp_path, "clean").stdout


@pytest.mark.slow
def test_after_a_kill_and_a_full_disk_one_core_resumes_to_identical_tables(finished, tmp_path):
    set_up(tmp_path)
    with running(tmp_path, "tables", "-c1", until="results/logs/*/*/seed-*.log"):
        pass

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    command = "run", "study.yaml", "tables", "-c1"
    assert "too large" in ludochain(tmp_path, *command, ok=False, preexec_fn=small_disk).stdout
    assert not (tmp_path / "results/tables/summary.parquet").exists()
    ludochain(tmp_path, *command)
    assert digests(tmp_path, "tables/*") == digests(finished, "tables/*")
    assert not list(tmp_path.glob("results/**/.partial-*"))


def test_clean_deletes_what_the_study_no_longer_uses_and_nothing_else(folder):
    def files(pattern="**/*"):
        return {path for path in (folder / "results").glob(pattern) if path.is_file()}

    (folder / "results/variants/board/plain/my-notes.txt").write_text("mine")
    (folder / "results/variants/board/plain/tables-0123456789ab.zip").write_text("mine")
    (folder / "results/.partial-draft").write_text("mine")
    before = files()
    (partial := folder / "results/tables/.partial-0123456789abcdef-left").mkdir()
    (partial / "summary.parquet").write_text("half")
    assert "Deleted 1 files" in ludochain(folder, "clean").stdout
    assert files() == before
    assert not pending(folder)

    (folder / "jumps.csv").write_text(JUMPS + "28,2\n")
    assert "board/bounce/chains-" in ludochain(folder, "clean", "--dry-run").stdout
    assert files() == before
    (added := only(folder, "variants/board/bounce/tables-*") / "mine.parquet").write_text("mine")
    assert str(added.relative_to(folder)) in ludochain(folder, "clean", ok=False).stdout
    added.unlink()
    outdated = files("variants/board/*/**/*") | files("logs/board/*/*")
    ludochain(folder, "clean", "study.yaml")
    assert before - files() == {path for path in outdated if path.suffix not in (".txt", ".zip")}
    assert not (folder / "results/variants/board/bounce").exists()
