"""The compiled loops of best play. `StochasticGame` says what they are for."""

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.compiled import compiled, hot

UNREACHED = np.iinfo(np.int32).max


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
