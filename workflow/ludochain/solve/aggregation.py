"""Iteration with a two-level preconditioner, for large chains that wander to and fro.

A Gauss-Seidel sweep evens out the error among neighbouring states, but needs thousands of steps to
carry it across such a chain. So states that are listed together are also *aggregated* into groups,
and the far smaller chain among the groups, which has the same slow drift, is solved directly.
"""

from contextlib import suppress

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.solve.elimination import Elimination
from ludochain.solve.iteration import Iteration, Sweeps
from ludochain.solve.system import System, Unsuited

GROUP_STATES = 16, 64, 256, 1_024, 4_096
WEIGHING_SWEEPS = 3


class Aggregation(Iteration):
    name = "iteration with aggregation"

    def __init__(
        self, system: System, patience: int, most_entries: int, order: Ints | None = None
    ) -> None:
        """A group's states are neighbours in `order`, or else as they are listed."""
        super().__init__(system, patience)
        self.sweeps = Sweeps(system, patience)
        # Within its group, a state counts roughly as often as it is visited. A few new arrivals
        # at each sweep keep every weight above zero.
        self.weights, arrivals = np.ones(system.size), np.full(system.size, 0.01)
        for _ in range(WEIGHING_SWEEPS):
            self.weights = self._swept(self.weights, arrivals, transposed=True)
        rank = np.arange(system.size) if order is None else np.argsort(order)
        self.group, self.coarse = self._finest_groups(rank, most_entries)

    def _finest_groups(self, rank: Ints, most_entries: int) -> tuple[Ints, Elimination]:
        """Each state's group, in the smallest groups whose chain's factors fit, and those."""
        for states in GROUP_STATES:
            group = rank // states
            with suppress(Unsuited):
                coarse = self.system.aggregated(group, self.weights)
                return group, Elimination(coarse, most_entries)
        raise Unsuited

    def _swept(self, answer: Floats, given: Floats, transposed: bool) -> Floats:
        residual = self.sweeps.enter(given - self.system.times(answer, transposed), transposed)
        return answer + self.sweeps.leave(residual, transposed)

    def leave(self, vector: Floats, transposed: bool) -> Floats:
        gathered: Array = np.bincount(self.group, vector if transposed else vector * self.weights)
        rough = self.coarse.solve(gathered, transposed)[self.group]
        return self._swept(rough * self.weights if transposed else rough, vector, transposed)

    def apply(self, vector: Floats, out: Floats, transposed: bool) -> None:
        out[:] = self.system.times(self.leave(vector, transposed), transposed)
