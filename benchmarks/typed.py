"""How long a user waits for what they type, with the default keys and in a new process."""

import os
import resource
import shutil
import subprocess
import sys
from collections.abc import Iterator
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, timed
from benchmarks.solving import Work

DARE = Path(__file__).parent / "games" / "dare.yaml"
PIG = 'analyse("pig")["value"]'
UR = 'analyse("ur", pieces=3)["value"]'


def process(folder: str, program: str, own_kernels: bool) -> Work:
    """It gives the CPU seconds of the process and of all its children."""
    kernels = {"NUMBA_CACHE_DIR": f"{folder}/compiled"} if own_kernels else {}

    def run() -> float:
        command, environment = [sys.executable, "-c", program], os.environ | kernels
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    return run


def waited(
    work: str, program: str, most_memory: float = inf, most_disk: float = inf, first: bool = False
) -> Row:
    """The limits are in megabytes. Unless this is the `first` use, a run before it compiles."""
    for _ in range(1 if first else 2):
        with TemporaryDirectory() as folder:
            shutil.copy(DARE, folder)
            seconds, megabytes, processor = timed(process, folder, program, first, repeats=1)
            disk = sum(file.stat().st_size for file in Path(folder, "results").rglob("*")) / 2**20
    measured = f"**{seconds:.1f} s**, {processor:.1f} core-seconds, {megabytes:,.0f} MB"
    limits = {"of memory": most_memory, "on disk": most_disk}
    target = ", ".join(f"{most:,} MB {where}" for where, most in limits.items() if most < inf)
    return Row(
        work,
        "",
        target,
        f"{measured}; {disk:,.0f} MB on disk" if disk else measured,
        megabytes <= most_memory and disk <= most_disk,
    )


def analysing(expression: str) -> str:
    return f"from ludochain import analyse; {expression}"


def running(game: str) -> str:
    return f"from ludochain.cli import main; main(['run', {game!r}])"


def typed() -> Iterator[Row]:
    yield waited(f"`{PIG}`", analysing(PIG), most_memory=700)
    yield waited("The same, on first use", analysing(PIG), first=True)
    yield waited(f"`{UR}`", analysing(UR))
    yield waited("`ludochain run dare.yaml`, a small game with choices", running("dare.yaml"))
    yield waited("`ludochain run pig`", running("pig"), most_memory=1_200, most_disk=150)
