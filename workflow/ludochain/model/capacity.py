"""How much memory there is for long work, and telling the user how that work is going."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from ludochain.errors import LudochainError

#: Work that is shorter than this is silent, and longer work speaks so often.
QUIET_SECONDS = 15
NEGLIGIBLE_BYTES = 10**7
CGROUPS = Path("/sys/fs/cgroup")


class OutOfMemory(LudochainError):
    """Work was stopped before the system would have killed it."""


def _held() -> int:
    import psutil  # Most work is too small to ask.

    return int(psutil.Process().memory_info().rss)


def free_memory() -> int:
    """The bytes that this process can still take, within a container's or a Slurm job's limit."""
    import psutil

    held, free = _held(), [int(psutil.virtual_memory().available)]
    if megabytes := int(os.environ.get("SLURM_MEM_PER_NODE", 0)):
        free.append(megabytes * 2**20 - held)
    for limit in CGROUPS / "memory.max", CGROUPS / "memory/memory.limit_in_bytes":
        with suppress(OSError, ValueError):
            free.append(int(limit.read_text()) - held)
    return min(free)


class Memory:
    """For one piece of work. What is free is asked anew each time, since other jobs take some."""

    def __init__(self) -> None:
        self.before = 0

    def require(self, needed: float, reached: str) -> None:
        """So many bytes in all, of which the work already holds some."""
        if needed < NEGLIGIBLE_BYTES:
            return
        self.before = self.before or _held()
        if needed > (room := free_memory() + max(0, _held() - self.before)):
            raise OutOfMemory(
                f"the game does not fit in memory: {reached} would already take "
                f"{needed / 1e9:,.1f} GB, and there are {max(0, room) / 1e9:,.1f} GB. Lower "
                "max_states to simulate it instead, make the state smaller, or use more memory."
            )


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Progress:
    def __init__(self) -> None:
        self.began = self.spoke = time.monotonic()

    def __call__(self, text: str, last: bool = False) -> None:
        """The `last` is said before a silence, unless all the work so far was short."""
        if (now := time.monotonic()) - (self.began if last else self.spoke) >= QUIET_SECONDS:
            print(f"ludochain, after {now - self.began:.0f} s: {text}", file=sys.stderr, flush=True)
            self.spoke = now
