"""The network's columns, chosen from the features of the states that have been played.

Early games miss many states, so the columns are chosen again as more are seen.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.engine.moves import Move
from ludochain.learning.random_play import Visits
from ludochain.network.columns import NO_COLUMN, Columns
from ludochain.network.features import BIAS, MOST_FEATURES, UNKNOWN, read
from ludochain.network.greedy import NEW_ATOM, Stakes, Valuation, role_of
from ludochain.network.network import MOST_BITS
from ludochain.network.threads import ValuingThreads

#: A column with more different numbers than the first has knots at so many quantiles.
MOST_KNOTS, QUANTILES = 128, 32
#: The rarest columns are left out past this many rows.
MOST_ROWS = 8_192
#: So many features are read at a time at most.
FEATURES_READ = 500_000
#: A mask has numbers past the first. It has changed so often, and that share only set or only
#: cleared bits.
SMALL, FEWEST_CHANGES, SHARE_OF_BITS = 7, 30, 0.9

ONLY_BIAS = Columns.of([BIAS], [False], [NO_COLUMN], [np.ones(1)])


@dataclass
class _Seen:
    """What has been seen of one key."""

    #: The different numbers in rising order, and how often each was seen.
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    counts: Floats = field(default_factory=lambda: np.empty(0))
    #: From one of a seat's moves to its next: all changes, and those that a mask could make.
    changes: int = 0
    changes_of_bits: int = 0

    def add(self, numbers: Floats, players: Ints) -> None:
        """Each player's numbers come together, in the order of the moves."""
        self.count(numbers, np.ones(len(numbers)))
        if self.could_be_bits:
            old, new = numbers[:-1].astype(np.int64), numbers[1:].astype(np.int64)
            changed = (np.diff(players) == 0) & (old != new) & (old > 0) & (new > 0)
            both = (old & new)[changed]
            self.changes += len(both)
            self.changes_of_bits += int(((both == old[changed]) | (both == new[changed])).sum())

    def count(self, numbers: Floats, counts: Floats) -> None:
        self.numbers, index = np.unique(np.append(self.numbers, numbers), return_inverse=True)
        self.counts = np.bincount(index, np.append(self.counts, counts)).astype(np.float64)

    def is_like(self, other: "_Seen") -> bool:
        """Whether two quantities have at least half of their joint range in common."""
        lows, highs = np.sort([self.numbers[[0, -1]], other.numbers[[0, -1]]], axis=0).T
        overlaps = highs[0] - lows[1] >= (highs[1] - lows[0]) / 2 > 0
        return bool(overlaps) and not (self.is_mask or other.is_mask)

    @property
    def is_whole(self) -> bool:
        return bool((self.numbers % 1 == 0).all())

    @property
    def could_be_bits(self) -> bool:
        return self.is_whole and self.numbers[0] >= 0 and SMALL < self.numbers[-1] < 2**MOST_BITS

    @property
    def is_mask(self) -> bool:
        enough = self.changes_of_bits >= max(FEWEST_CHANGES, SHARE_OF_BITS * self.changes)
        return enough and self.could_be_bits

    def knots(self) -> Floats:
        low, high = self.numbers[[0, -1]]
        if self.is_mask:
            return np.arange(int(high).bit_length(), dtype=np.float64)
        if self.is_whole and high - low < min(MOST_KNOTS, 2 * len(self.numbers)):
            return low + np.arange(high - low + 1)  # type: ignore[no-any-return]
        if len(self.numbers) <= MOST_KNOTS:
            return self.numbers
        # Weighing by the square root leaves some knots for the rare numbers.
        ranks = np.cumsum(np.sqrt(self.counts))
        at = ranks.searchsorted(np.linspace(0, ranks[-1], QUANTILES + 1))
        return np.unique(self.numbers[at])


class Survey:
    def __init__(self) -> None:
        self.states, self.seen = 0, dict[int, _Seen]()

    def add(
        self, threads: ValuingThreads, visits: Visits, learners: Ints, columns: Columns
    ) -> None:
        """`learners` has one for each visit. The `columns` so far tell which tuples vary."""
        movers, room = np.column_stack([visits.seat, learners]), FEATURES_READ + MOST_FEATURES
        keys, numbers, counts = np.empty(room, np.int64), np.empty(room), np.zeros_like(learners)
        threads.run(_read, visits.state, movers, columns, keys, numbers, counts)
        players = np.repeat(visits.game * threads.teams.seats + visits.seat, counts)
        order = np.lexsort((players, keys[: len(players)]))
        keys, numbers, players = keys[order], numbers[order], players[order]
        # An infinite number would make a knot with no finite distance from the next.
        numbers = numbers.clip(-1e300, 1e300)
        for first, end in pairwise([*np.flatnonzero(np.diff(keys, prepend=-1)), len(keys)]):
            seen = self.seen.setdefault(int(keys[first]), _Seen())
            seen.add(numbers[first:end], players[first:end])
        self.states += int(np.count_nonzero(counts))

    def columns(self) -> Columns:
        """One for the bias, for each key that tells some states from others, and for each sort."""
        varying = {
            key: seen
            for key, seen in self.seen.items()
            if key == BIAS or len(seen.numbers) > 1 or seen.counts[0] != self.states
        }
        sort_of = _sorts(varying)
        for key, sort in sort_of.items():
            varying.setdefault(sort, _Seen()).count(varying[key].numbers, varying[key].counts)
        commonest = sorted(varying, key=lambda key: (key != BIAS, -varying[key].counts.sum(), key))
        knots = {key: varying[key].knots() for key in commonest[:MOST_ROWS]}
        rows = np.cumsum([*map(len, knots.values())])
        kept = sorted(commonest[: rows.searchsorted(MOST_ROWS, side="right")])
        column_of = {key: column for column, key in enumerate(kept)}
        return Columns.of(
            kept,
            is_mask=[varying[key].is_mask for key in kept],
            shared=[column_of.get(sort_of.get(key, 0), NO_COLUMN) for key in kept],
            knots=[knots[key] for key in kept],
        )


def _sorts(seen: dict[int, _Seen]) -> dict[int, int]:
    """For each item of a tuple that is like its neighbour, the key of the column that they share.

    The keys of a tuple's items are consecutive. A shared one is negative, and so is no feature's.
    """
    sort_of: dict[int, int] = {}
    for key in sorted(seen):
        if key + 1 in seen and seen[key].is_like(seen[key + 1]):
            sort_of[key + 1] = sort_of.setdefault(key, -key)
    return sort_of


@hot
def _read(
    work: Ints,
    entries: Ints,
    move: Move,
    rows: Ints,
    movers: Ints,
    columns: Columns,
    keys: Ints,
    numbers: Floats,
    counts: Ints,
    stakes: Stakes,
    valuation: Valuation,
) -> int:
    """Write the states' features one after another, and how many each has."""
    words, evaluator, done = unchecked(rows), valuation.evaluator, 0
    for state in range(len(rows)):
        seat, first = movers[state, 0], state * rows.shape[1] + 1
        view, role = seat % stakes.views, role_of(stakes, seat, movers[state, 1])
        count = read(words, first, view, role, evaluator.reader, columns, evaluator.features)
        if count == UNKNOWN:
            return NEW_ATOM
        for index in range(count):
            keys[done + index] = evaluator.features.key[index]
            numbers[done + index] = evaluator.features.number[index]
        counts[state], done = count, done + count
        if done >= FEATURES_READ:
            break
    return 0
