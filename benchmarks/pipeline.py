"""What the workflow adds to the work: reruns, sweeps, large boards, and compiling."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import Row, Timing, timed
from benchmarks.solving import CLASSIC, random_board
from ludochain.home import SNAKEFILE

Work = Callable[[], Any]
GAMES = 10_000


def command(folder: str, *words: str) -> Work:
    line = [sys.executable, "-m", "snakemake", *words]
    return lambda: (
        subprocess.run(line, cwd=folder, check=True, capture_output=True, text=True).stderr
    )


def command_with_own_kernels(folder: str, *words: str) -> Work:
    os.environ["NUMBA_CACHE_DIR"] = f"{folder}/compiled"
    return command(folder, *words)


def run_study(experiment: dict[str, Any], target: str, cores: int) -> Timing:
    with TemporaryDirectory() as folder:
        (Path(folder) / "study.json").write_text(json.dumps({"experiments": [experiment]}))
        words = target, f"-c{cores}", "-s", str(SNAKEFILE), "--configfile", "study.json"
        return timed(command, folder, *words, repeats=1)


def default_study() -> Iterator[Row]:
    with TemporaryDirectory() as folder, TemporaryDirectory() as empty:
        (Path(empty) / "Snakefile").touch()
        words = "-c2", "-s", str(SNAKEFILE)
        cold = timed(command_with_own_kernels, folder, *words, repeats=1)
        shutil.rmtree(Path(folder) / "results")
        warm = timed(command_with_own_kernels, folder, *words, repeats=1)
        again, idle = (
            timed(command, folder, *words, repeats=5),
            timed(command, empty, "-c2", repeats=5),
        )
    assert "Nothing to be done" in again.answer
    ratio = again.seconds / idle.seconds
    yield Row(
        "The default study, on two cores",
        "",
        "about 3 minutes",
        f"**{warm.seconds:.0f} s**, and {cold.seconds - warm.seconds:.0f} s more to compile, once",
        warm.seconds < 200,
    )
    measured = f"**{ratio:.2f}×**; {again.seconds:.1f} s"
    yield Row(
        "A rerun with nothing to do", "an empty Snakefile", "≤ 2× the time", measured, ratio <= 2
    )


def sweep_of(boards: int, dice: int) -> dict[str, Any]:
    sweep = {"squares": {"from": 101, "to": 100 + boards}, "dice": {"from": 3, "to": 2 + dice}}
    return {"game": CLASSIC, "sweep": sweep, "simulate": {"seeds": 2, "games": GAMES}}


def same_calls() -> Work:
    def call() -> None:
        from ludochain import analyse, simulate

        for squares in range(101, 201):
            for dice in range(3, 13):
                assert len(analyse(CLASSIC, squares=squares, dice=dice).summary)
                assert len(simulate(CLASSIC, GAMES, seeds=2, squares=squares, dice=dice).summary)

    return call


def sweeps() -> Iterator[Row]:
    one, thousand = (
        run_study(sweep_of(1, 1), "tables", 1),
        run_study(sweep_of(100, 10), "tables", 1),
    )
    ratio = thousand.seconds / (timed(same_calls, repeats=1).seconds + one.seconds)
    jobs = thousand.answer.count("Finished jobid")
    yield Row(
        "A sweep of 1,000 variants, one core",
        "the same calls in Python, plus a run of one",
        "≤ 2× the time, under 100 jobs",
        f"**{ratio:.2f}×**, {jobs} jobs; {thousand.seconds:.0f} s, {thousand.megabytes:,.0f} MB",
        ratio <= 2 and jobs < 100,
    )


def large_sweep() -> Iterator[Row]:
    experiment = sweep_of(100, 10)
    experiment["sweep"]["start"] = {"from": 0, "to": 9}
    many = run_study(experiment, "all", 2)
    measured = f"{many.seconds:.0f} s, {many.megabytes:,.0f} MB"
    yield Row("A sweep of 10,000 variants to its report, two cores", "", "", measured, True)


def boards() -> Iterator[Row]:
    # The first run is there to compile.
    sizes = 10_000, 1_000, 10_000
    _, small, large = (run_study({"game": random_board(n, 40)}, "all", 2) for n in sizes)
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    yield Row(
        "A board of 10,000 squares to its report, two cores",
        f"1,000 squares: {small.seconds:.0f} s, {small.megabytes:,.0f} MB",
        "≤ 10× the time and memory",
        f"**{time:.1f}×, {memory:.1f}×**",
        max(time, memory) <= 10,
    )
