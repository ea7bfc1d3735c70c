"""What the first team loses if some of its choices are taken away.

With two teams, the other knows of the restriction and plays its best against it. With more, best
play has no single value, so the others keep the policies that the game gives them.
"""

from functools import cached_property

import numpy as np

from ludochain.arrays import Flags, Ints
from ludochain.policies.built_in import OPTIMAL
from ludochain.policies.listed import ListedSolution
from ludochain.solve.best import play
from ludochain.solve.best.intervals import Intervals
from ludochain.solve.best.play import BestPlay, BoundedValue

#: With more, interval iteration is tried first. It pays early here, since one set-up serves many.
MANY_TRANSITIONS = 20_000


class Restrictions:
    """Its methods and properties may raise `NoBestPlay` or `PrecisionError`."""

    def __init__(self, solution: ListedSolution) -> None:
        self.solution, self.model, self.teams = solution, solution.model, solution.teams
        self.own_seats = self.teams.members(0)
        self._all_choose = self.teams.count <= 2

    @cached_property
    def best(self) -> BestPlay:
        """The first team's best play when nothing is taken away."""
        solution = self.solution
        if self._all_choose:
            return solution.best_play([OPTIMAL] * self.teams.seats, 0)
        return play.best_play(solution.contest, self.own_seats, solution.strategy(solution.lineup))

    @cached_property
    def strategy(self) -> Ints:
        """How every seat plays when nothing is taken away."""
        best = self.best.strategy[np.arange(self.teams.seats) % len(self.best.strategy)]
        if self._all_choose:
            return np.asarray(best)
        strategy = self.solution.strategy(self.solution.lineup)
        strategy[self.own_seats] = best[self.own_seats]
        return strategy

    def loss(self, allowed: Flags) -> float:
        """If the team may take only these of the model's choices. Each decision must have one."""
        if not self.strategy[self.own_seats][:, ~allowed].any():
            return 0.0
        best, found = self.best.from_start, self._value(allowed)
        if found.value == best.value:  # They may be infinite.
            return 0.0
        loss = self.solution.objective.sign * (best.value - found.value)
        rounding = 2 * (best.error_bound + found.error_bound) * max(1, abs(best.value))
        return 0.0 if loss <= rounding < np.inf else float(loss)

    @cached_property
    def _intervals(self) -> Intervals | None:
        objective = self.solution.objective
        if len(self.model.target) <= MANY_TRANSITIONS or objective.must_win:
            return None
        return self.solution.intervals or Intervals(self.model, objective)

    def _value(self, allowed: Flags) -> BoundedValue:
        solution = self.solution
        free = range(self.teams.seats) if self._all_choose else self.own_seats
        strategy = self.strategy.astype(np.int64)
        strategy[free] = 1
        strategy[self.own_seats] = allowed
        if self._intervals and (totals := self._intervals.restricted(strategy, free)):
            value = solution.objective.value_of(totals.middle[self.model.start, 0], self.teams)
            return BoundedValue(float(value), totals.error_bound)
        return play.restricted_value(solution.contest, strategy, free)
