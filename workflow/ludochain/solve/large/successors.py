"""Which nodes each node leads to, in two or three bytes each, since a large game has billions.

A node's successors are sorted, and each is kept as its difference from the one before, in LEB128:
seven bits to a byte, the lowest first, with the eighth set if another byte follows.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import hot, inner, unchecked

MORE, MOST_BYTES = 128, 5


class Successors(NamedTuple):
    #: Where each node's bytes begin, and then where the last one's end.
    starts: Ints
    data: Array

    @classmethod
    def of(cls, size: int, origins: Ints, targets: Ints) -> "Successors":
        """For so many nodes, given their edges in any order."""
        edges = np.left_shift(origins, 32, dtype=np.int64)
        edges |= targets
        edges.sort()
        starts = np.zeros(size + 1, np.int64)
        data = np.empty(MOST_BYTES * len(edges), np.uint8)
        _write(edges, starts, data)
        return cls(starts, data[: starts[-1]])


@hot
def _write(edges: Ints, starts: Ints, room: Array) -> None:
    """An edge has its origin in its upper half, and its target in its lower."""
    data, edge, at = unchecked(room), 0, 0
    for node in range(len(starts) - 1):
        last = node << 32
        while edge < len(edges) and edges[edge] >> 32 == node:
            difference, last, edge = edges[edge] - last, edges[edge], edge + 1
            while difference >= MORE:
                data[at], difference, at = difference | MORE, difference >> 7, at + 1
            data[at], at = difference, at + 1
        starts[node + 1] = at


@inner
def next_successor(graph: Successors, at: int, last: int) -> tuple[int, int]:
    """The one whose bytes begin here, and where they end. For a node's first, `last` is 0."""
    data, shift = unchecked(graph.data), 0
    while True:
        byte, at = data[at], at + 1
        last, shift = last + ((byte & MORE - 1) << shift), shift + 7
        if byte < MORE:
            return last, at
