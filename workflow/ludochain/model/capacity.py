"""The memory and the cores that there are for long work, and telling the user how it is going."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import clear_frames

from ludochain.errors import LudochainError

#: Work that is shorter than this is silent, and longer work speaks so often.
QUIET_SECONDS = 15
NEGLIGIBLE_BYTES = 10**7
#: Work stops when less than this is free, since it may take as much before it asks again.
RESERVE_BYTES = 10**8
#: Asking takes a millisecond or two. With so much to spare, an answer is trusted for so long.
AMPLE_BYTES, TRUSTED_SECONDS = 10**9, 0.2
REMEDY = "Lower max_states to simulate it instead, make the state smaller, or use more memory."

_most_threads = sys.maxsize


class OutOfMemory(LudochainError):
    """Work was stopped before the system would have killed it."""


def _held() -> int:
    import psutil  # Most work is too small to ask.

    return int(psutil.Process().memory_info().rss)


def free_memory() -> int:
    """The bytes that this process can still take, within `ulimit`, a container or a Slurm job."""
    from ludochain.model.allowance import allowances

    return min(allowances())


@contextmanager
def explaining_memory_errors() -> Iterator[None]:
    """For what no estimate foresaw. Under `ulimit`, any allocation may be the one that fails."""
    try:
        yield
    except MemoryError as error:
        # The frames hold all that the work had built, and even a message needs some room.
        failure: BaseException | None = error
        while failure:
            clear_frames(failure.__traceback__)
            failure = failure.__context__
        raise OutOfMemory(
            f"the game does not fit in memory: the system refused to give more. {REMEDY}"
        ) from None


class Memory:
    """For one piece of work. What is free is asked again and again, since other jobs take some."""

    def __init__(self) -> None:
        self.before = 0
        self._granted = self._until = 0.0

    def require(self, needed: float, reached: str) -> None:
        """So many bytes in all, of which the work already holds some."""
        if needed < NEGLIGIBLE_BYTES or (needed < self._granted and time.monotonic() < self._until):
            return
        self.before = self.before or _held()
        free, taken = free_memory(), max(0, _held() - self.before)
        # Work can take far more than was estimated, as when its states are large.
        needed = max(needed, taken + RESERVE_BYTES)
        if needed > (room := free + taken):
            raise OutOfMemory(
                f"the game does not fit in memory: {reached} would already take "
                f"{_amount(needed)}, and there are {_amount(max(0, room))}. {REMEDY}"
            )
        self._granted = room - AMPLE_BYTES if free > AMPLE_BYTES else 0
        self._until = time.monotonic() + TRUSTED_SECONDS


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 2e9 else f"{size / 1e6:,.0f} MB"


def limit_threads(most: int) -> None:
    """For the rest of this process, which is a job that was given so many."""
    global _most_threads
    _most_threads = most


def cores() -> int:
    """How many threads may work at once."""
    if hasattr(os, "sched_getaffinity"):
        return min(_most_threads, len(os.sched_getaffinity(0)))
    return min(_most_threads, os.cpu_count() or 1)


class Progress:
    def __init__(self) -> None:
        self.began = self.spoke = time.monotonic()

    def __call__(self, text: str, last: bool = False) -> None:
        """The `last` is said before a silence, unless all the work so far was short."""
        if (now := time.monotonic()) - (self.began if last else self.spoke) >= QUIET_SECONDS:
            print(f"ludochain, after {now - self.began:.0f} s: {text}", file=sys.stderr, flush=True)
            self.spoke = now
