"""Whether a game has so many states that there is no point in trying to solve it.

Two states that are drawn independently from a set of n are the same with a chance of at least 1/n.
So the pairs of states from different random games, divided by the pairs that are equal, estimate a
lower bound on n. The few states that most games pass through would keep that bound small. It is
therefore also found for the states that are furthest from a game's start and finish, and for those
whose parts are rarest, and the greatest is taken.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.engine.program import Program
from ludochain.learning.random_play import RandomPlay
from ludochain.model.unlisted import TooLarge

#: Best play is not tried if the estimate is past this. So many states would take over 50 GB.
WITHIN_REACH = 500_000_000
#: Random games are played in runs of so many moves. They stop after the most moves or work.
RUN, MOST_MOVES, MOST_SECONDS = 2**13, 2**20, 15
#: Each game is cut short, so that there are many.
CAP = 1_000
#: A bound is found for each of these shares of the states: the furthest, and the rarest.
SHARES = 1, 7 / 8, 3 / 4, 1 / 2, 1 / 4, 1 / 8, 1 / 32
#: With so many equal pairs, more games would hardly change a bound.
SETTLED = 50
#: What a move costs is judged from runs of so many, for up to this share of the most work.
PILOT_RUN, PILOT_SHARE = 128, 1 / 8


def refuse_if_out_of_reach(program: Program) -> None:
    """Raises `TooLarge`."""
    if _can_afford(program, WITHIN_REACH) and least_states(program, WITHIN_REACH) > WITHIN_REACH:
        raise TooLarge(
            f"the game has over {WITHIN_REACH:,} states, by an estimate from random games."
        )


def _can_afford(program: Program, pairs: float) -> bool:
    """Whether there is time for so many pairs of states. No estimate is more than its pairs."""
    play = RandomPlay(program, CAP)
    # The first moves may be slow only because the rules' caches are empty.
    while play.seconds < PILOT_SHARE * MOST_SECONDS:
        play.more(PILOT_RUN)
        if _choose_two(MOST_SECONDS * play.moves / play.seconds) > pairs:
            return True
    return False


def least_states(program: Program, enough: float) -> float:
    """An estimate that errs low. It is always the same, and stops growing once it is `enough`."""
    play, checked = RandomPlay(program, CAP), 0
    # How rare a part is must not be judged by the same states that are then compared.
    known = [np.unique(column, return_counts=True) for column in play.more(RUN).state.T]
    runs: list[tuple[Ints, Ints, Floats]] = []
    while True:
        visits = play.more(RUN)
        runs.append((_hashes(visits.state), visits.game, _rarity(visits.state, known)))
        is_spent = play.moves >= MOST_MOVES or play.seconds > MOST_SECONDS
        if is_spent or play.moves >= 1.5 * checked:
            checked = play.moves
            pairs, equal = np.array([*_pairs(*map(np.concatenate, zip(*runs, strict=True)))]).T
            found = float((pairs / (equal + 1)).max())
            if is_spent or found > enough or equal.min() >= SETTLED:
                return found


def _rarity(rows: Ints, known: Sequence[tuple[Ints, Ints]]) -> Floats:
    """Less the logarithm of how often each word was seen in its place, summed over a row."""
    found = np.zeros(len(rows))
    for column, (words, counts) in zip(rows.T, known, strict=True):
        at = words.searchsorted(column).clip(max=len(words) - 1)
        found -= np.log1p(np.where(words[at] == column, counts[at], 0))
    return found


def _hashes(rows: Ints) -> Ints:
    factors = np.random.default_rng(0).integers(2**63, size=rows.shape[1]) | 1
    return ((rows ^ rows >> 32) * factors).sum(axis=1)  # type: ignore[no-any-return]


def _pairs(hashes: Ints, games: Ints, rarity: Floats) -> Iterator[tuple[float, float]]:
    """For each share of the states: the pairs from different games, and how many are equal."""
    moves = np.arange(len(games))
    depth = np.minimum(
        moves - games.searchsorted(games), games.searchsorted(games, "right") - moves
    )
    order = np.lexsort((games, hashes))
    # A game may well come back to one of its own states, so each counts once in a game.
    order = order[np.append(True, np.diff(hashes[order]) | np.diff(games[order]) != 0)]
    hashes, games = hashes[order], games[order]
    for rank, share in product((depth[order], rarity[order]), SHARES):
        kept = rank >= np.quantile(rank, 1 - share)
        pairs = _choose_two(kept.sum()) - _choose_two(np.bincount(games[kept])).sum()
        yield float(pairs), _choose_two(np.unique(hashes[kept], return_counts=True)[1]).sum()


def _choose_two(counts: Ints | float) -> Any:
    return counts * (counts - 1.0) / 2
