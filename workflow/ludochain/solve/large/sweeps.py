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
from ludochain.vector_types import greater, lesser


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
        low, negated = greater(first, low), lesser(second, negated)
    if earns:
        return low - abs(low) * EPSILON, negated - abs(negated) * EPSILON
    return low, negated


@inner
def _mean(
    block: Block, node: int, value: Floats, view: tuple[int, int, int], earns: bool
) -> tuple[float, float]:
    nodes, chances = unchecked(block.nodes), unchecked(block.chances)
    begin, end, chance = nodes[node + FIRST], nodes[node + END], nodes[node + FIRST_CHANCE]
    low, negated = _bounds_after(block, begin, value, view, earns)
    low, negated = low * chances[chance], negated * chances[chance]
    size = abs(low) + abs(negated)
    for index in range(1, end - begin):
        few_turns()
        first, second = _bounds_after(block, begin + index, value, view, earns)
        first, second = first * chances[chance + index], second * chances[chance + index]
        low, negated, size = low + first, negated + second, size + (abs(first) + abs(second))
    rounding = size * (EPSILON * (end - begin + 2))
    return low - rounding, negated - rounding


@inner
def backed_up(
    block: Block, node: int, value: Floats, view: tuple[int, int, int], may_earn: bool
) -> tuple[float, float]:
    """A node's bounds, from the `value` of each row. That may hold vectors in place of floats."""
    flags = unchecked(block.nodes)[node + FLAGS]
    # A constant for `earns` keeps its test out of the loops.
    if may_earn and flags & HAS_REWARDS:
        if flags & IS_CHOICE:
            return _best(block, node, value, view, True)
        return _mean(block, node, value, view, True)
    if flags & IS_CHOICE:
        return _best(block, node, value, view, False)
    return _mean(block, node, value, view, False)


@inner
def discounted(bound: float, settings: SweepSettings) -> float:
    """What is kept of a state's bound."""
    if settings.discount < 1:
        return settings.discount * (bound - 2 * EPSILON * abs(bound))
    return bound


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
    # The usual case is compiled apart, without its loop over the quantities.
    if values.shape[1] == 2:
        return sweep_rows(block, settings, unchecked(values), 2, own, end, spare, node)
    return sweep_rows(block, settings, unchecked(values), values.shape[1], own, end, spare, node)


@inner
def sweep_rows(
    block: Block,
    settings: SweepSettings,
    value: Floats,
    columns: int,
    own: int,
    end: int,
    spare: int,
    node: int,
) -> tuple[float, int]:
    """Sweep the states in these rows, whose nodes begin at this offset. Gives the greatest change,
    and the offset after them."""
    call, change = spare, 0.0
    while own < end:
        is_state = unchecked(block.nodes)[node + FLAGS] & IS_STATE
        for column in range(0, columns, 2):
            view = columns, column, unchecked(settings.passed)[column]
            may_earn = columns == 2 or column >= settings.first_earning
            low, negated = backed_up(block, node, value, view, may_earn)
            at = call * columns + column
            if is_state:
                low, negated = discounted(low, settings), discounted(negated, settings)
                at = own * columns + column
                change = max(change, abs(low - value[at]), abs(negated - value[at + 1]))
            value[at], value[at + 1] = low, negated
        node += NODE_SIZE
        own, call = (own + 1, spare) if is_state else (own, call + 1)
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
