"""The order in which nodes are solved: by strongly connected component, the last first."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import hot, inner, prefetch, unchecked
from ludochain.solve.large.successors import Successors, next_successor

LARGE_COMPONENT = 100_000
#: Once its component is known, a node's `low` is this less that component's level.
PLACED = 2**31 - 1
#: Until then it is less than this, as the number of nodes is.
UNPLACED = 2**30
#: A step of the path is loaded so many steps before the search may return to it.
AHEAD = 3
# A step of the search's path: its node; how many of that node's bytes have been read, and the
# successor that they end with; how many nodes had been found with it, and how many were waiting
# for their component before it; the least that its component's level can be; and whether it leads
# to itself.
NODE, READ, LAST, FOUND, WAITING, LEVEL, LOOPS, STEP_SIZE = range(8)


class Components(NamedTuple):
    #: Each component follows all that it leads to.
    order: Ints
    #: The place of the first node of each, and then the number of nodes.
    firsts: Ints
    #: For each: whether it has a cycle, and the longest way from it through others. Only a terminal
    #: node has the level 0.
    cyclic: Flags
    level: Ints

    def labels(self) -> Ints:
        """The number of each node's component."""
        found = np.empty_like(self.order)
        found[self.order] = np.repeat(np.arange(len(self.level)), np.diff(self.firsts))
        return found

    def by_level(self) -> "Components":
        """The same in order of level. The terminal nodes come first, and count as no components.

        A small component keeps the order of the search. In a large one that winds about, and values
        settle in fewer sweeps if those furthest from the start come first. So the nodes must be
        numbered roughly by that distance.
        """
        ranked = np.argsort(self.level, kind="stable")
        sizes = np.diff(self.firsts)[ranked]
        firsts = np.append(0, np.cumsum(sizes))
        places = np.repeat((self.firsts[ranked] - firsts[:-1]).astype(np.int32), sizes)
        places += np.arange(len(places), dtype=np.int32)
        order = self.order[places]
        for large in np.flatnonzero(sizes > LARGE_COMPONENT):
            order[firsts[large] : firsts[large + 1]][::-1].sort()
        terminals = int((self.level == 0).sum())
        later = ranked[terminals:]
        return Components(order, firsts[terminals:], self.cyclic[later], self.level[later])


def components_of(graph: Successors) -> Components:
    """Tarjan's algorithm. In a component, a node follows those that the search went on to."""
    size = len(graph.starts) - 1
    low, order = np.zeros(size, np.int32), np.empty(size, np.int32)
    # The rest take memory only as far as they are filled.
    path, left = np.empty(size * STEP_SIZE, np.int32), np.empty(size, np.int32)
    firsts, level = np.zeros(size + 1, np.int32), np.empty(size, np.int32)
    found = Components(order, firsts, np.empty(size, np.bool_), level)
    count = _search(graph, low, path, left, found)
    return Components(order, firsts[: count + 1], found.cyclic[:count], level[:count])


@hot
def _search(graph: Successors, lows: Array, steps: Array, left: Ints, found: Components) -> int:
    """Gives the number of components. An edge reads only its target's `low`, which starts at 0."""
    starts, low, path = unchecked(graph.starts), unchecked(lows), unchecked(steps)
    seen = waiting = placed = count = 0
    for root in range(len(lows)):
        if low[root]:
            continue
        path[NODE], top = root, 0
        while top >= 0:
            node = path[top + NODE]
            if not low[node]:
                seen += 1
                low[node] = path[top + FOUND] = seen
                path[top + READ] = path[top + LAST] = 0
                path[top + LEVEL] = path[top + LOOPS] = 0
                path[top + WAITING] = waiting
                at, target = starts[node], 0
                while at < starts[node + 1]:
                    target, at = next_successor(graph, at, target)
                    prefetch(low, target)
                    prefetch(starts, target)
            at, last = starts[node] + path[top + READ], path[top + LAST]
            least, level = low[node], path[top + LEVEL]
            target = 0
            while at < starts[node + 1]:
                target, after = next_successor(graph, at, last)
                theirs = low[target]
                if not theirs:
                    break
                least = min(least, theirs)
                level = max(level, 1 if theirs < UNPLACED else PLACED - theirs + 1)
                if target == node:
                    path[top + LOOPS] = 1
                at, last = after, target
            low[node], path[top + LEVEL] = least, level
            if at < starts[node + 1]:
                path[top + READ], path[top + LAST] = at - starts[node], last
                top += STEP_SIZE
                path[top + NODE] = target
                continue
            left[waiting] = node
            waiting += 1
            if least == path[top + FOUND]:
                first = path[top + WAITING]
                for index in range(first, waiting):
                    found.order[placed], low[left[index]] = left[index], PLACED - level
                    placed += 1
                found.firsts[count + 1], found.level[count] = placed, level
                found.cyclic[count] = waiting - first > 1 or path[top + LOOPS] > 0
                waiting, count = first, count + 1
            else:  # The node before it on the path is in its component.
                before = top - STEP_SIZE + LEVEL
                path[before] = max(path[before], path[top + LEVEL])
            top -= STEP_SIZE
            _expect_return(graph, low, path, top)
    return count


@inner
def _expect_return(graph: Successors, low: Array, path: Array, top: int) -> None:
    """Start loading the steps that come before this one. A long path has left the cache."""
    near, far = top - AHEAD * STEP_SIZE, top - 2 * AHEAD * STEP_SIZE
    if far >= 0:
        starts = unchecked(graph.starts)
        prefetch(starts, path[far + NODE])
        prefetch(low, path[far + NODE])
        prefetch(unchecked(graph.data), starts[path[near + NODE]] + path[near + READ])
