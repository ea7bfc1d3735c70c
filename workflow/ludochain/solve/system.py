"""The matrix I − Q, where Q holds the chances among transient states, and ways to solve with it."""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from ludochain.arrays import Array, Floats, Ints
from ludochain.model.rows import owners

EPSILON = float(np.finfo(float).eps)


class Unsuited(Exception):
    """A method cannot solve this system within its limits. Another may."""


class System:
    """Kept as chances between different states and of exiting, so that nothing is 1 − p.

    They may be complex, for `Sweeps` alone.
    """

    def __init__(self, inside: csr_array, exits: Floats) -> None:
        self.between = without_loops(inside.copy()) if inside.diagonal().any() else inside
        self.exits = np.asarray(exits, np.result_type(exits, np.float64))
        self.size = len(exits)
        self.diagonal: Floats = self.between @ np.ones(self.size) + exits

    def times(self, vector: Floats, transposed: bool) -> Floats:
        between = self.between.T if transposed else self.between
        product: Floats = (self.diagonal * vector.T).T
        product -= between @ vector
        return product

    def rows(self) -> tuple[Array, Array, Floats]:
        """The chances between states, in the types that the kernels take."""
        between = self.between
        indptr, column = (
            part.astype(np.int32, copy=False).view(np.uint32)
            for part in (between.indptr, between.indices)
        )
        return indptr, column, between.data.astype(self.exits.dtype, copy=False)

    def reordered(self, order: Ints) -> "System":
        return System(self.between[order][:, order], self.exits[order])

    def aggregated(self, group: Ints, weights: Floats) -> "System":
        """The chain among groups of states, in which each state counts as much as its weight."""
        entries, size = self.between.tocoo(), int(group.max()) + 1
        flows = entries.data * weights[entries.row], (group[entries.row], group[entries.col])
        exits: Array = np.bincount(group, weights * self.exits)
        return System(csr_array(flows, (size, size)), exits)

    def within(self, reach: int) -> "System":
        """The same, but a transition between states listed further apart than this is an exit."""
        entries = self.between.tocoo()
        near = np.abs(entries.row - entries.col) <= reach
        kept = csr_array(
            (entries.data[near], (entries.row[near], entries.col[near])), entries.shape
        )
        lost = np.bincount(entries.row[~near], entries.data[~near], self.size)
        return System(kept, self.exits + lost)


def without_loops(matrix: csr_array) -> csr_array:
    """Zero the diagonal in place."""
    matrix.data[matrix.indices == owners(matrix.indptr)] = 0
    return matrix


def norm(vector: Floats, transposed: bool) -> float:
    """The norm in which the inverse is as large as the longest expected stay."""
    return float(np.abs(vector).sum() if transposed else np.abs(vector).max(initial=0))


class Method(Protocol):
    name: str
    #: A bound on each entry's relative error that needs no residual. Infinite if there is none.
    proven: float
    #: Whether entries far smaller than the answer's norm can be trusted too.
    direct: bool
    #: The size of its factors, and so the cost of a solve. Infinite if that is not known ahead.
    entries: float

    def solve(self, given: Floats, transposed: bool, slack: float) -> Floats:
        """The method may stop once the residual's norm is `slack` times that of `given`."""


class SparseLU:
    """SuperLU, pivoting on the diagonal, which keeps the signs of the factors."""

    name, proven, direct = "sparse LU", np.inf, True

    def __init__(self, system: System) -> None:
        # `diags_array` would take longer than factoring a small board.
        count = np.arange(system.size + 1, dtype=np.int32)
        matrix = (csr_array((system.diagonal, count[:-1], count)) - system.between).tocsc()
        try:
            self.factors = splu(matrix, diag_pivot_thresh=0)
        except RuntimeError:  # singular to working precision
            raise Unsuited from None
        self.entries: float = self.factors.nnz

    def solve(self, given: Floats, transposed: bool, slack: float) -> Floats:
        return np.asarray(self.factors.solve(given, "T" if transposed else "N"))
