"""The order in which nodes are solved: by strongly connected component, the last first."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Ints
from ludochain.compiled import hot, prefetch, unchecked
from ludochain.solve.best.kernels import components

LARGE_COMPONENT = 100_000


class Components(NamedTuple):
    #: The terminal nodes come first. Each other component follows all that it leads to.
    order: Ints
    #: The place of the first node of each of those, and then the number of nodes.
    firsts: Ints
    #: For each: whether it has a cycle, and the longest way from it through others.
    cyclic: Flags
    level: Ints


def components_of(indptr: Ints, target: Ints) -> Components:
    """The nodes must be numbered roughly by their distance from the start."""
    label, order = components(indptr, target)
    count = label[order[-1]] + 1
    level, cyclic, sizes = (np.zeros(count, kind) for kind in (np.int32, np.bool_, np.int32))
    _measure(indptr, target, label, order, level, cyclic, sizes)
    by_level = np.argsort(level, kind="stable")
    firsts = np.append(0, np.cumsum(sizes[by_level]))
    arranged = np.empty_like(order)
    _arrange(label, order, firsts[np.argsort(by_level)], sizes > LARGE_COMPONENT, arranged)
    terminals = int((level == 0).sum())
    later = by_level[terminals:]
    return Components(arranged, firsts[terminals:], cyclic[later], level[later])


@hot
def _measure(
    indptr: Ints, target: Ints, label: Ints, order: Ints, level: Ints, cyclic: Flags, size: Ints
) -> None:
    """Fill in each component's level, whether it has a cycle, and its size."""
    for index in range(len(order)):
        if index + 16 < len(order):
            prefetch(unchecked(indptr), order[index + 16])
            prefetch(unchecked(target), indptr[order[index + 8]])
        state = order[index]
        own = label[state]
        size[own] += 1
        for edge in range(indptr[state], indptr[state + 1]):
            other = label[target[edge]]
            cyclic[own] |= other == own
            level[own] = max(level[own], 1 if other == own else level[other] + 1)


@hot
def _arrange(label: Ints, order: Ints, firsts: Ints, large: Flags, arranged: Ints) -> None:
    """A small component keeps the order of the search. In a large one that winds about, and values
    settle in fewer sweeps if those furthest from the start come first."""
    for index in range(len(label)):
        for state, wanted in (order[index], False), (np.int32(len(label) - 1 - index), True):
            if large[label[state]] == wanted:
                arranged[firsts[label[state]]] = state
                firsts[label[state]] += 1
