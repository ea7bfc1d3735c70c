"""Gauss-Seidel value iteration over a block, with every step rounded down."""

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import few_turns, hot, inner, prefetch, unchecked
from ludochain.solve.large.blocks import (
    AHEAD,
    END,
    FIRST,
    FIRST_CHANCE,
    FLAGS,
    HAS_REWARDS,
    IS_CHOICE,
    IS_STATE,
    NODE_SIZE,
    Block,
    SweepSettings,
)
from ludochain.solve.large.convergence import FAILED, ITERATING, SETTLED, SWEEPS, verdict_of
from ludochain.solve.system import EPSILON


@inner
def _bounds_after(
    block: Block, edge: int, value: Floats, view: tuple[int, int, int], earns: bool
) -> tuple[float, float]:
    """The bounds on what a transition gives. `view` has the number of columns, the quantity's
    first, and the one that it is read from when the turn passes."""
    targets, (columns, column, passed) = unchecked(block.targets), view
    index, later = np.int64(targets[edge]), np.int64(targets[edge + AHEAD])
    if columns > 2:
        index = (index >> 1) * columns + (passed if index & 1 else column)
        later = (later >> 1) * columns + column
    prefetch(value, later)
    if earns:
        reward = unchecked(block.rewards)[edge]
        return value[index] + reward, value[index ^ 1] - reward
    return value[index], value[index ^ 1]


@inner
def _best(
    block: Block, node: int, value: Floats, view: tuple[int, int, int], earns: bool
) -> tuple[float, float]:
    edge, end = unchecked(block.nodes)[node + FIRST], unchecked(block.nodes)[node + END]
    low, negated = _bounds_after(block, edge, value, view, earns)
    while edge + 1 != end:
        few_turns()
        edge += 1
        first, second = _bounds_after(block, edge, value, view, earns)
        low = first if first > low else low
        negated = second if second < negated else negated
    if earns:
        return low - EPSILON * abs(low), negated - EPSILON * abs(negated)
    return low, negated


@inner
def _mean(
    block: Block, node: int, value: Floats, view: tuple[int, int, int], earns: bool
) -> tuple[float, float]:
    nodes, chances = unchecked(block.nodes), unchecked(block.chances)
    begin, end = nodes[node + FIRST], nodes[node + END]
    low = negated = size = 0.0
    for edge in range(begin, end):
        few_turns()
        first, second = _bounds_after(block, edge, value, view, earns)
        chance = chances[nodes[node + FIRST_CHANCE] - begin + edge]
        first, second = chance * first, chance * second
        low, negated, size = low + first, negated + second, size + (abs(first) + abs(second))
    rounding = EPSILON * (end - begin + 2) * size
    return low - rounding, negated - rounding


@inner
def _backed_up(
    block: Block, node: int, value: Floats, view: tuple[int, int, int], earns: bool
) -> tuple[float, float]:
    """A constant for `earns` keeps its test out of the loops."""
    if unchecked(block.nodes)[node + FLAGS] & IS_CHOICE:
        return _best(block, node, value, view, earns)
    return _mean(block, node, value, view, earns)


@inner
def _sweep(
    block: Block,
    settings: SweepSettings,
    values: Floats,
    own: int,
    end: int,
    spare: int,
    node: int,
) -> tuple[float, int]:
    """Sweep the states in these rows, whose nodes begin at this offset. Gives the greatest change,
    and the offset after them."""
    # The usual case is compiled apart, without its loop over the quantities.
    if values.shape[1] == 2:
        return _pass(block, settings, unchecked(values), 2, own, end, spare, node)
    return _pass(block, settings, unchecked(values), values.shape[1], own, end, spare, node)


@inner
def _pass(
    block: Block,
    settings: SweepSettings,
    value: Floats,
    columns: int,
    own: int,
    end: int,
    spare: int,
    node: int,
) -> tuple[float, int]:
    call, change = spare, 0.0
    while own < end:
        flags = unchecked(block.nodes)[node + FLAGS]
        for column in range(0, columns, 2):
            view = columns, column, unchecked(settings.passed)[column]
            earns = flags & HAS_REWARDS > 0 and (columns == 2 or column >= settings.first_earning)
            if earns:
                low, negated = _backed_up(block, node, value, view, True)
            else:
                low, negated = _backed_up(block, node, value, view, False)
            at = call * columns + column
            if flags & IS_STATE:
                if settings.discount < 1:
                    low = settings.discount * (low - 2 * EPSILON * abs(low))
                    negated = settings.discount * (negated - 2 * EPSILON * abs(negated))
                at = own * columns + column
                change = max(change, abs(low - value[at]), abs(negated - value[at + 1]))
            value[at], value[at + 1] = low, negated
        node += NODE_SIZE
        own, call = (own + 1, spare) if flags & IS_STATE else (own, call + 1)
    return change, node


@hot
def sweep(
    block: Block, settings: SweepSettings, values: Floats, own: int, end: int, spare: int
) -> float:
    """Sweep the whole block once. Gives the greatest change."""
    return _sweep(block, settings, values, own, end, spare, 0)[0]


@hot
def settle(
    block: Block,
    settings: SweepSettings,
    values: Floats,
    flat: Floats,
    firsts: Ints,
    cyclic: Array,
    spare: int,
    margin: float,
    guess: Floats,
    progress: Floats,
) -> int:
    """Solve a block's components in turn. Gives the first state of one that fails, or -1."""
    columns, node = values.shape[1], 0
    for component in range(len(cyclic)):
        first, end, begin = firsts[component], firsts[component + 1], node
        progress[SWEEPS] = 0
        state = ITERATING
        while state == ITERATING:
            change, node = _sweep(block, settings, values, first, end, spare, begin)
            state = SETTLED
            if cyclic[component]:
                own = flat[first * columns : end * columns]
                state = verdict_of(own, guess, change, margin, progress)
        if state == FAILED:
            return first  # type: ignore[no-any-return]
    return -1
