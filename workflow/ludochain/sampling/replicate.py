"""One independent replicate of a simulation: its effort, its random key and its threads."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from ludochain.sampling.tallies import Tally, pool

Part = TypeVar("Part")


@dataclass(frozen=True)
class Replicate:
    #: The study's seed, the experiment, the variant and the replicate's number.
    identity: tuple[int, str, str, int]
    games: int = 0
    steps: int = 0
    cap: int = 0
    lengths_only: bool = False
    threads: int = 1

    def key(self, purpose: str = "games") -> np.uint64:
        """The root of this replicate's streams. Each purpose has streams of its own."""
        named = json.dumps([*self.identity, purpose]).encode()
        return np.uint64(int.from_bytes(hashlib.sha256(named).digest()[:8]))

    def on_one_thread(self) -> Self:
        return replace(self, threads=1)

    def gather(self, play: Callable[[Part], Tally], parts: Iterable[Part]) -> Tally:
        """Play parts on this replicate's threads, adding them in order whatever the threads.

        A long simulation's parts are shared among jobs, each of which sees only its own sum here.
        So what a sampler goes on to play must not depend on this result.
        """
        return pool(map(play, parts) if self.threads == 1 else _ahead(play, parts, self.threads))


def _ahead(play: Callable[[Part], Tally], parts: Iterable[Part], threads: int) -> Iterator[Tally]:
    """`Executor.map`, but only a few parts ahead, so that memory stays flat."""
    executor = ThreadPoolExecutor(threads)
    try:
        pending: deque[Future[Tally]] = deque()
        for part in parts:
            pending.append(executor.submit(play, part))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        # After Ctrl-C a part may never end, unless the caller stops it.
        executor.shutdown(wait=False, cancel_futures=True)
