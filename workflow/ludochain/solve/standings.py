"""Each team's exact chance of winning at any position, and what those chances mean.

A *position* is the state at the start of a turn, or the finish. Its *favourite* is the team with
the greatest chance of winning from there; an *even* position, where several share that, has none.
A team is *far behind* with less than half of an equal chance: 1/4, for two teams. A position is
*decided* if one result is 90% sure: a team's win, or that nobody wins. A finish always is.

A *lead change* is a favourite who is not the last one. For this the favourite is read only at the
start of each round and at the finish, since having the move can be enough to make one.

An array's last axis has the teams, counted from the mover's. A lone player is a team of one.
"""

from functools import cached_property
from typing import Self

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.model.model import Model
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.turns import Turns

SURE = 0.9
#: Chances count as equal within this, plus a few times their error bound.
ROUNDING = 1e-12
TAIL = 1e-11
BLOCK_CELLS = 1 << 15


class Standings:
    def __init__(self, chances: Floats, error_bound: float) -> None:
        self.chances, self.error_bound = chances, error_bound
        self._slack = ROUNDING + 4 * error_bound

    @classmethod
    def of(cls, game: Absorbing) -> Self:
        """At each state of a model whose states hold all the players, and in each view of it."""
        return cls(game.chances, game.error_bound)

    def at(self, positions: Ints, turns: Ints) -> "Standings":
        """Each position is a row with one state, and is reached after so many turns."""
        views = turns % self.chances.shape[1]
        return Standings(self.chances[positions[:, 0], views], self.error_bound)

    @cached_property
    def favourite(self) -> Flags:
        best = self.chances >= self.chances.max(axis=-1, keepdims=True) - self._slack
        return np.asarray(best & (best.sum(axis=-1, keepdims=True) == 1))

    @cached_property
    def far_behind(self) -> Flags:
        return np.asarray(self.chances < 1 / (2 * self.chances.shape[-1]) - self._slack)

    @cached_property
    def decided(self) -> Flags:
        """Whether one result is sure enough. A finish whose win is shared is not among these."""
        likeliest = np.maximum(self.chances.max(axis=-1), 1 - self.chances.sum(axis=-1))
        return np.asarray(likeliest >= SURE - self._slack)


class IndependentStandings:
    """Of players who never affect each other, whose positions may be far too many to list.

    A player wins on their t-th turn from now if they finish then, and nobody has finished before.
    """

    def __init__(self, lone: Model, survival: Floats) -> None:
        """`survival` is each state's chance of not having finished after 0, 1, 2… turns."""
        self.terminal, self.before = lone.terminal, survival[:, :-1]
        self.hazard = 1 - survival[:, 1:] / np.where(self.before > 0, self.before, 1)
        self.turns = self.hazard.shape[1]

    @classmethod
    def of(cls, lone: Model, most_cells: int) -> Self | None:
        """None if the sums over turns need more than so many transitions × turns."""
        turns, reachable = Turns(lone), lone.classes.reachable
        now = np.stack(
            [~lone.terminal, lone.classes.may_finish & ~lone.terminal], axis=1, dtype=float
        )
        survival = [now[:, 0]]
        while len(survival) * len(lone.target) <= most_cells:
            now = turns.before_a_turn(now)
            survival.append(now[:, 0])
            unfinished, may_finish = now[reachable].max(axis=0)
            if lone.players * may_finish * unfinished ** (lone.players - 1) < TAIL:
                return cls(lone, np.stack(survival, axis=1))
        return None

    def at(self, positions: Ints, turns: Ints) -> Standings:
        """Each position is a row with every player's state."""
        distinct, index = _distinct(positions)
        chances, size = np.empty(distinct.shape), max(1, BLOCK_CELLS // self.turns)
        for first in range(0, len(distinct), size):
            block = distinct[first : first + size].T
            unwon = self.before[block].prod(axis=0)
            for player, states in enumerate(block):
                wins = unwon * self.hazard[states]
                chances[first : first + size, player] = wins.sum(axis=1)
                unwon -= wins
        return Standings((chances + self.terminal[distinct]).clip(0, 1)[index], TAIL)


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """`np.unique` by rows, which is ten times as slow."""
    index = np.zeros(len(rows), np.int64)
    for column in rows.T:
        if index.max() >= 2**31:
            index = np.unique(index, return_inverse=True)[1]
        index = index * (int(column.max()) + 1) + column
    _, firsts, index = np.unique(index, return_index=True, return_inverse=True)
    return rows[firsts], index
