"""The compiled loops of best play. `StochasticGame` says what they are for."""

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.compiled import compiled, hot, prefetch, unchecked

UNREACHED = np.iinfo(np.int32).max
#: A node's `low` is this less its component's number, once that is known.
PLACED = np.iinfo(np.uint32).max
# A step of the search's path: its node, that node's next edge, how many nodes had been found with
# it, and how many were waiting for their component before it.
NODE, EDGE, FOUND, WAITING = range(4)


def components(indptr: Ints, target: Ints, live: Flags | None = None) -> tuple[Ints, Ints]:
    """Tarjan's algorithm over the live edges: each node's component, and the nodes in order.

    A component comes after all those that it leads to, and within it a node comes after those
    that the search went on to. That is the order in which values settle soonest. Without
    `live` every edge counts, which saves a byte for each.
    """
    size = len(indptr) - 1
    low, order = np.zeros(size, np.uint32), np.empty(size, np.int32)
    # These two take memory only as far as they are filled.
    path, left = np.empty((size, 4), np.uint32), np.empty(size, np.int32)
    live = np.empty(0, np.bool_) if live is None else live
    _search(indptr, target, live, low, order, path, left)
    return np.subtract(PLACED, low, out=low).view(np.int32), order


@hot
def _search(
    indptr: Ints, target: Ints, live: Flags, low: Array, order: Ints, path: Array, left: Ints
) -> None:
    """An edge reads only its target's `low`, which is 0 before the search and huge after it."""
    seen = waiting = placed = count = 0
    for root in range(len(low)):
        if low[root]:
            continue
        path[0, NODE], depth = root, 0
        while depth >= 0:
            node = path[depth, NODE]
            first, end = indptr[node], indptr[node + 1]
            if not low[node]:
                seen += 1
                low[node] = path[depth, FOUND] = seen
                path[depth, EDGE], path[depth, WAITING] = 0, waiting
                for edge in range(first, end):
                    prefetch(unchecked(low), target[edge])
            edge = first + path[depth, EDGE]
            while edge < end:
                if not len(live) or live[edge]:
                    if not low[target[edge]]:
                        break
                    if low[target[edge]] < low[node]:
                        low[node] = low[target[edge]]
                edge += 1
            if edge < end:
                path[depth, EDGE], path[depth + 1, NODE] = edge - first, target[edge]
                depth += 1
                continue
            left[waiting] = node
            waiting += 1
            if low[node] == path[depth, FOUND]:
                for index in range(np.int64(path[depth, WAITING]), waiting):
                    order[placed], low[left[index]] = left[index], PLACED - count
                    placed += 1
                waiting, count = np.int64(path[depth, WAITING]), count + 1  # type: ignore[assignment]
            depth -= 1


@compiled
def reversed_edges(target: Ints, size: int) -> tuple[Ints, Ints]:
    """The edges into each node, in compressed rows."""
    indptr = np.zeros(size + 2, np.int64)
    for node in target:
        indptr[node + 2] += 1
    for node in range(size):
        indptr[node + 2] += indptr[node + 1]
    edges = np.empty(len(target), np.int32)
    for edge, node in enumerate(target):
        edges[indptr[node + 1]] = edge
        indptr[node + 1] += 1
    return indptr[:-1], edges


@compiled
def distances(
    indptr: Ints, edges: Ints, origin: Ints, live: Flags, counted: Flags, needs: Ints, rank: Ints
) -> None:
    """Spread `rank` backwards from the nodes that have one, breadth first.

    A node is reached once it has `needs` live edges to nodes that were. Its rank is that of the
    last of them, plus one if it is `counted`.
    """
    level, later = np.empty(len(rank), np.int32), np.empty(len(rank), np.int32)
    now = 0
    for node in range(len(rank)):
        if rank[node] != UNREACHED:
            level[now] = node
            now += 1
    while now:
        done = soon = 0
        while done < now:
            node = level[done]
            done += 1
            for edge in edges[indptr[node] : indptr[node + 1]]:
                before = origin[edge]
                if not live[edge] or rank[before] != UNREACHED:
                    continue
                needs[before] -= 1
                if needs[before]:
                    continue
                rank[before] = rank[node] + counted[before]
                if counted[before]:
                    later[soon] = before
                    soon += 1
                else:
                    level[now] = before
                    now += 1
        level, later, now = later, level, soon


@hot
def sweep(
    indptr: Ints,
    target: Ints,
    probability: Floats,
    reward: Floats,
    owner: Array,
    label: Ints,
    order: Ints,
    value: Floats,
    policy: Ints,
    most_sweeps: int,
    precision: float,
) -> None:
    """Gauss-Seidel value iteration, in place, one component after another."""
    first = 0
    while first < len(order):
        last = first + 1
        while last < len(order) and label[order[last]] == label[order[first]]:
            last += 1
        for _ in range(most_sweeps):
            moving = False
            for index in range(first, last):
                node = order[index]
                if indptr[node] == indptr[node + 1]:
                    continue
                new, sign = 0.0, owner[node]
                if sign:
                    new = reward[policy[node]] + value[target[policy[node]]]
                    for edge in range(indptr[node], indptr[node + 1]):
                        other = reward[edge] + value[target[edge]]
                        if sign * (other - new) > 4 * precision * abs(new):
                            new, policy[node] = other, edge
                else:
                    for edge in range(indptr[node], indptr[node + 1]):
                        new += probability[edge] * (reward[edge] + value[target[edge]])
                moving |= abs(new - value[node]) > precision * abs(new)
                value[node] = new
            if not moving:
                break
        first = last


@hot
def gains(
    indptr: Ints,
    target: Ints,
    probability: Floats,
    reward: Floats,
    owner: Array,
    value: Floats,
    gain: Floats,
    rounding: Floats,
) -> None:
    """Reward plus change of value, for each edge, and a bound on its rounding in units of ε.

    The edges of a chance node all get their mean. Taking differences first makes the gain exactly
    zero where the value is level, and allows for probabilities whose sum is not exactly one.
    """
    for node in range(len(owner)):
        mean = size = 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            change = value[target[edge]] - value[node]
            gain[edge], rounding[edge] = reward[edge] + change, abs(reward[edge]) + abs(change)
            mean += probability[edge] * gain[edge]
            size += probability[edge] * rounding[edge]
        if not owner[node]:
            size *= 3 + (indptr[node + 1] - indptr[node]) / 2
            for edge in range(indptr[node], indptr[node + 1]):
                gain[edge], rounding[edge] = mean, size
