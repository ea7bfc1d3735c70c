"""Substitution with I − T, for a strictly triangular T that has no negative entry."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats
from ludochain.compiled import hot


class Triangle(NamedTuple):
    """Compressed rows. Indices are unsigned, which spares the kernels a test for wrapping round."""

    first: Array
    column: Array
    value: Floats
    lower: bool

    def substitute(self, vector: Floats, transposed: bool) -> Floats:
        """Solve in place."""
        kernel = _scatter if transposed else _gather
        kernel(self.first, self.column, self.value, vector, self.lower != transposed)
        return vector


@hot
def _gather(first: Array, column: Array, value: Floats, vector: Floats, forward: bool) -> None:
    for count in range(len(vector)):
        row = np.uint32(count if forward else len(vector) - 1 - count)
        total = vector[row]
        for entry in range(first[row], first[row + np.uint32(1)]):
            total += value[entry] * vector[column[entry]]
        vector[row] = total


@hot
def _scatter(first: Array, column: Array, value: Floats, vector: Floats, forward: bool) -> None:
    for count in range(len(vector)):
        row = np.uint32(count if forward else len(vector) - 1 - count)
        known = vector[row]
        for entry in range(first[row], first[row + np.uint32(1)]):
            vector[column[entry]] += value[entry] * known
