"""Gaussian elimination without subtraction, after Grassmann, Taksar and Heyman (1985).

Each pivot is found as the sum of what leaves its state, so nothing cancels, however long the game.
By the matrix-tree theorem an answer is a ratio of sums of products with one chance from each row,
so a relative error in a row moves it by at most twice as much. Every entry of the factors costs a
row a few roundings, which bounds the error of each number in the answer by the count of entries.
"""

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import hot
from ludochain.solve.system import EPSILON, System, Unsuited
from ludochain.solve.triangles import Triangle

ROUNDINGS_AN_ENTRY = 6
WORK_AN_ENTRY = 200
# Below this a pivot may have lost terms to underflow.
LEAST_PIVOT = 1e-280


class Elimination:
    """Factors (I − lower) · pivots · (I − upper), given up as soon as they look like outgrowing
    `most_entries`. States are eliminated in `order`, or else as they are listed."""

    name, direct = "elimination", True

    def __init__(self, system: System, most_entries: int, order: Ints | None = None) -> None:
        self.order, size = order, system.size
        system = system if order is None else system.reordered(order)
        most = min(most_entries, size * size)
        self.lower, self.upper = (
            Triangle.empty(size, most + 2 * size, system.exits, lower) for lower in (True, False)
        )
        self.pivots, exits = np.empty(size), system.exits.copy()
        scratch = np.zeros(size), np.full(size, -1, np.int32)
        if not _eliminate(
            *system.rows(), exits, self.lower, self.pivots, self.upper, *scratch, most_entries
        ):
            raise Unsuited
        self.entries: float = int(self.lower.indptr[-1]) + int(self.upper.indptr[-1]) + size
        self.proven = ROUNDINGS_AN_ENTRY * EPSILON * self.entries

    def solve(self, given: Floats, transposed: bool, slack: float = 0) -> Floats:
        before, after = (self.upper, self.lower) if transposed else (self.lower, self.upper)
        vector = given.copy() if self.order is None else given[self.order]
        before.substitute(vector, transposed)
        vector /= self.pivots
        after.substitute(vector, transposed)
        if self.order is not None:
            vector[self.order] = vector.copy()
        return vector


@hot
def _eliminate(
    indptr: Array,
    column: Array,
    chance: Floats,
    exits: Floats,
    lower: Triangle,
    pivots: Floats,
    upper: Triangle,
    row: Floats,
    seen_by: Array,
    most_entries: int,
) -> bool:
    """Row by row: a transition to an earlier state is replaced by where that leads in the end."""
    size, below, above, work = len(exits), 0, 0, 0
    for state in range(size):
        earliest = state
        for entry in range(indptr[state], indptr[state + 1]):
            to = column[entry]
            row[to] += chance[entry]
            earliest = min(earliest, np.int64(to))  # type: ignore[assignment]
            if to > state and seen_by[to] != state:
                seen_by[to], upper.column[above] = state, to
                above += 1
        work += state - earliest
        for earlier in range(earliest, state):
            through = row[earlier]
            if through == 0:
                continue
            row[earlier] = 0
            lower.column[below], lower.value[below] = earlier, through / pivots[earlier]
            below += 1
            exits[state] += through * exits[earlier]
            work += np.int64(upper.indptr[earlier + 1] - upper.indptr[earlier])  # type: ignore[assignment]
            for entry in range(upper.indptr[earlier], upper.indptr[earlier + 1]):
                to = upper.column[entry]
                row[to] += through * upper.value[entry]
                if to > state and seen_by[to] != state:
                    seen_by[to], upper.column[above] = state, to
                    above += 1
        row[state] = 0
        # Kahan's sum, so that a long row rounds no more than a short one.
        pivot, lost = exits[state], 0.0
        for entry in range(upper.indptr[state], above):
            term = row[upper.column[entry]] - lost
            lost = (pivot + term) - pivot - term
            pivot += term
        for entry in range(upper.indptr[state], above):
            upper.value[entry] = row[upper.column[entry]] / pivot
            row[upper.column[entry]] = 0
        pivots[state], exits[state] = pivot, exits[state] / pivot
        lower.indptr[state + 1], upper.indptr[state + 1] = below, above
        allowed = size + most_entries * min(1, 0.002 + state / size)
        if below + above > allowed or work > WORK_AN_ENTRY * allowed or not pivot > LEAST_PIVOT:
            return False
    return True
