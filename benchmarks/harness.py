"""Time a piece of work in a process of its own, so that its peak memory is its own."""

import multiprocessing
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

#: Imports and prepares what it needs, untimed, and gives the work to time.
Contender = Callable[..., Callable[[], Any]]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    answer: Any


class Row(NamedTuple):
    work: str
    beside: str
    target: str
    measured: str
    met: bool


def timed(contender: Contender, *arguments: Any, repeats: int = 9) -> Timing:
    """The fastest of several runs."""
    # A process that is forked or spawned from this one would start with this one's peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(_measure, contender, arguments, repeats).result()


def _measure(contender: Contender, arguments: tuple[Any, ...], repeats: int) -> Timing:
    work, times = contender(*arguments), []
    for _ in range(repeats):
        began = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - began)
    whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    return Timing(
        min(times), max(resource.getrusage(who).ru_maxrss for who in whose) / 1024, answer
    )


def on_one_core() -> None:
    """For a contender that would otherwise take them all."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def faster(
    work: str, beside: str, target: float, ours: Timing, peer: Timing, scale: float = 1
) -> Row:
    """`scale` is how many times the peer's work ours was."""
    ratio = scale * peer.seconds / ours.seconds
    measured = f"{ratio:,.{0 if ratio >= 20 else 1 if ratio >= 3 else 2}f}×"
    memory = f"{ours.megabytes:,.0f} MB against {peer.megabytes:,.0f}"
    return Row(work, beside, f"{target:,}×", f"**{measured}**; {memory}", ratio >= target)


def require_close(ours: float, theirs: float, tolerance: float) -> None:
    if not abs(ours - theirs) <= tolerance:
        raise SystemExit(f"The answers differ: {ours} and {theirs}, by more than {tolerance:.2g}.")


def mean_of(results: Any) -> tuple[float, float]:
    row = results.summary.set_index("quantity").loc["mean_length"]
    return row["estimate"], row["stderr"]
