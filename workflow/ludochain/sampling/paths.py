"""Many short walks from the start, seen at the same steps."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.chains.chain import Chain
from ludochain.compiled import compiled
from ludochain.sampling.alias import Alias, pick
from ludochain.sampling.replicate import Replicate, Tally
from ludochain.sampling.streams import draw
from ludochain.sampling.walks import endless_table

FLIGHT = 512
PART_STEPS = 1 << 24


class Paths:
    """Path `i` of a replicate has its own stream, whichever others are followed with it."""

    def __init__(self, chain: Chain, replicate: Replicate, steps: Ints) -> None:
        self.chain, self.replicate, self.steps = chain, replicate, steps.astype(np.int64)
        self.alias, enters = endless_table(chain)
        self.enters, self.key = enters.astype(np.int64), replicate.key("paths")

    def counts(self, first: int, paths: int) -> Ints:
        """How many of these paths are in each state, with a row for each of the steps."""
        found = np.zeros((len(self.steps), self.chain.size), np.int64)
        found[0, self.chain.start] = paths
        for low in range(first, first + paths, FLIGHT):
            flight = low, min(FLIGHT, first + paths - low)
            _follow(self.alias, self.enters, self.chain.start, self.key, *flight, self.steps, found)
        return found

    def all_counts(self) -> Ints:
        games, part = self.replicate.games, max(FLIGHT, PART_STEPS // max(1, int(self.steps[-1])))

        def play(first: int) -> Tally:
            return {"counts": self.counts(first, min(part, games - first))}

        return self.replicate.gather(play, range(0, games, part))["counts"]


@compiled
def _follow(
    alias: Alias,
    enters: Ints,
    start: int,
    key: np.uint64,
    first: int,
    paths: int,
    steps: Ints,
    counts: Ints,
) -> None:
    threshold, remainder, lead_of = alias.threshold, alias.remainder, alias.lead
    keys, leads = np.empty(paths, np.uint64), np.empty(paths, np.uint64)
    for path in range(paths):
        keys[path], leads[path] = draw(key, first + path), alias.entry[start]
    for row in range(1, len(steps)):
        for step in range(steps[row - 1], steps[row]):
            seen = step + 1 == steps[row]
            for path in range(paths):
                slot = pick(threshold, remainder, leads[path], draw(keys[path], step))
                leads[path] = lead_of[slot]
                if seen:
                    counts[row, enters[slot]] += 1
