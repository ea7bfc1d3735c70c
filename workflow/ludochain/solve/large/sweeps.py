"""The transitions of some states in a compact form, and value iteration over them.

The array of values has a row for each state, and then spare rows for each thread. Each quantity has
two columns: a lower bound on it, and a lower bound on its negative. So every step rounds down, and
the two bounds of a player who maximises are the other's, swapped.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import hot, inner, prefetch, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import NO_EVENT, Move, amount, finds_all, open_move
from ludochain.engine.nodes import UNLISTED, WRONG_SUM, real, total_weight
from ludochain.engine.states import StateTable, unpack
from ludochain.model.checks import SUM_TOLERANCE
from ludochain.solve.large.convergence import FAILED, ITERATING, SETTLED, SWEEPS, verdict_of
from ludochain.solve.system import EPSILON

# A node is its number of transitions and these flags. A state's own node is the last of its move.
IS_CHOICE, IS_STATE, FLAG_BITS = 1, 2, 2
# Places in a block, and how much of it is filled.
STATES, NODES, EDGES, CHANCES = range(4)

#: A value is asked for so many transitions before it is read.
AHEAD = 32


class SweepSettings(NamedTuple):
    """What is summed over a game."""

    #: For each column, the one that it is read from when the turn passes.
    passed: Ints
    #: The event whose amounts add to the quantities from this column on, and their sign.
    first_earning: int
    event: int
    sign: float
    #: The states under this number are terminal.
    terminals: int
    #: Any other state's value is kept times this, which is what it is worth a move before.
    discount: float


class Block(NamedTuple):
    nodes: Array
    #: For each transition: twice the row that it leads to, plus one if the turn passes.
    targets: Array
    #: For each transition of chance.
    chances: Floats
    #: For each transition, if there is an event.
    rewards: Floats
    filled: Ints

    @classmethod
    def empty(cls, edges: int, settings: SweepSettings) -> "Block":
        rewards = np.empty(edges * (settings.event != NO_EVENT))
        return cls(
            np.empty(edges, np.int32),
            np.empty(edges, np.int32),
            np.empty(edges),
            rewards,
            np.zeros(4, np.int64),
        )

    def trimmed(self) -> "Block":
        sizes = *self.filled[[NODES, EDGES, CHANCES, EDGES]], 4
        return Block._make(each[:size].copy() for each, size in zip(self, sizes, strict=True))


@hot
def fill(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    settings: SweepSettings,
    first: int,
    end: int,
    own: int,
    spare: int,
    block: Block,
) -> int:
    """Add these states' moves, as far as there is room. Within the block the states are read from
    the rows from `own` on, and the calls from `spare` on."""
    work, filled, size = unchecked(workspace), block.filled, np.uint64(end - first)
    targets = unchecked(block.targets)
    chances = unchecked(block.chances)
    nodes = unchecked(move.nodes)
    # The last move's number if it can be reused, and how far it has been read in the block.
    last_move = last_node = last_edge = last_chance = 0
    while first + filled[STATES] < end:
        unpack(table.fields, table.keys, (first + filled[STATES]) * table.width, work, w.ROWS)
        status = open_move(work, entries, move)
        if status:
            return status
        node, edge, chance = filled[NODES], filled[EDGES], filled[CHANCES]
        if edge + move.counts[moves.EDGES] > len(block.targets):
            break
        if not finds_all(work, table, move):
            return UNLISTED
        is_repeat = last_move > 0 and last_move == move.counts[moves.REUSABLE]
        at = reader = 0
        while at < move.counts[moves.NODES] * moves.NODE_SIZE:
            if is_repeat:
                # The nodes up to the next one that reads the state are as in the last move.
                count = (move.readers[reader] - at) // moves.NODE_SIZE
                edges, drawn = _sizes(block, last_node, count)
                _repeat(unchecked(block.nodes), last_node, node, count)
                _repeat(targets, last_edge, edge, edges)
                _repeat(chances, last_chance, chance, drawn)
                if settings.event != NO_EVENT:
                    _repeat(unchecked(block.rewards), last_edge, edge, edges)
                node, edge, chance = node + count, edge + edges, chance + drawn
                own_edges, own_drawn = _sizes(block, last_node + count, 1)
                last_node += count + 1
                last_edge += edges + own_edges
                last_chance += drawn + own_drawn
                at, reader = move.readers[reader], reader + 1
            begin = nodes[at + moves.FIRST]
            stop = nodes[at + moves.END]
            is_choice = nodes[at + moves.CHOICE]
            total, before = 1.0 if is_choice else total_weight(work, begin, stop), edge
            sum_of_chances = 1.0 if is_choice else 0.0
            for outcome in range(begin, stop, w.OUTCOME_SIZE):
                row, passes = work[outcome + w.TARGET], work[outcome + w.ENDS_TURN]
                if row < 0:
                    row = spare - 1 - row
                else:
                    row = move.states[row]
                    passes |= row < settings.terminals
                    row += own - first if np.uint64(row - first) < size else 0
                targets[edge] = 2 * row + passes
                if settings.event != NO_EVENT:
                    block.rewards[edge] = settings.sign * amount(
                        work, outcome, settings.event, passes > 0
                    )
                if not is_choice:
                    chances[chance] = real(work[outcome + w.WEIGHT]) / total
                    sum_of_chances += chances[chance]
                    chance += 1
                edge += 1
            if not abs(sum_of_chances - 1) <= SUM_TOLERANCE:
                return WRONG_SUM
            block.nodes[node] = edge - before << FLAG_BITS | is_choice * IS_CHOICE
            node += 1
            at += moves.NODE_SIZE
        block.nodes[node - 1] |= IS_STATE
        last_move = move.counts[moves.REUSABLE]
        last_node, last_edge, last_chance = filled[NODES], filled[EDGES], filled[CHANCES]
        filled[STATES] = filled[STATES] + 1
        filled[NODES] = node
        filled[EDGES] = edge
        filled[CHANCES] = chance
    return 0


@inner
def _sizes(block: Block, first: int, count: int) -> tuple[int, int]:
    """The transitions of so many nodes, and how many of those are by chance."""
    nodes, edges, drawn = unchecked(block.nodes), 0, 0
    for node in range(first, first + count):
        edges += nodes[node] >> FLAG_BITS
        drawn += 0 if nodes[node] & IS_CHOICE else nodes[node] >> FLAG_BITS
    return edges, drawn


@inner
def _repeat(items: Array, source: int, place: int, count: int) -> None:
    for index in range(count):
        items[place + index] = items[source + index]


@inner
def _sweep(
    block: Block,
    settings: SweepSettings,
    values: Floats,
    own: int,
    count: int,
    spare: int,
    at: Ints,
) -> float:
    """Gauss-Seidel over so many states, from a place in the block, which is moved on past them.
    Gives the greatest change."""
    # The usual cases are compiled apart, without their inner loops and tests.
    if values.shape[1] > 2:
        return _pass(
            block, settings, unchecked(values), own, own + count, spare, at, values.shape[1], True
        )
    if settings.event == NO_EVENT:
        return _pass(block, settings, unchecked(values), own, own + count, spare, at, 2, False)
    return _pass(block, settings, unchecked(values), own, own + count, spare, at, 2, True)


@inner
def _pass(
    block: Block,
    settings: SweepSettings,
    value: Floats,
    own: int,
    end: int,
    spare: int,
    at: Ints,
    columns: int,
    rewarded: bool,
) -> float:
    nodes, targets = unchecked(block.nodes), unchecked(block.targets)
    chances = unchecked(block.chances)
    rewards = unchecked(block.rewards)
    passed = unchecked(settings.passed)
    node, edge, chance, call, change = at[NODES], at[EDGES], at[CHANCES], spare, 0.0
    last = block.filled[EDGES] - 1
    while own < end:
        flags, stop = nodes[node], edge + (nodes[node] >> FLAG_BITS)
        row = (own if flags & IS_STATE else call) * columns
        for column in range(0, columns, 2):
            turned = passed[column] - column
            earns = rewarded and (columns == 2 or column >= settings.first_earning)
            low, high, size = (-np.inf, np.inf, 0.0) if flags & IS_CHOICE else (0.0, 0.0, 0.0)
            for each in range(edge, stop):
                prefetch(value, (targets[min(each + AHEAD, last)] >> 1) * columns + column)
                index = (targets[each] >> 1) * columns + column + (targets[each] & 1) * turned
                first, second = value[index], value[index ^ 1]
                if earns:
                    first, second = first + rewards[each], second - rewards[each]
                if flags & IS_CHOICE:
                    low, high = first if first > low else low, second if second < high else high
                else:
                    weight = chances[chance + each - edge]
                    low = low + weight * first
                    high = high + weight * second
                    size = size + weight * (abs(first) + abs(second))
            rounding = EPSILON * (
                abs(low) + abs(high) if flags & IS_CHOICE else (stop - edge + 2) * size
            )
            low, high = low - rounding, high - rounding
            if flags & IS_STATE and settings.discount < 1:
                low = settings.discount * (low - 2 * EPSILON * abs(low))
                high = settings.discount * (high - 2 * EPSILON * abs(high))
            if flags & IS_STATE:
                change = max(
                    change, abs(low - value[row + column]), abs(high - value[row + column + 1])
                )
            value[row + column], value[row + column + 1] = low, high
        node, edge, chance = node + 1, stop, chance + (0 if flags & IS_CHOICE else stop - edge)
        own, call = (own + 1, spare) if flags & IS_STATE else (own, call + 1)
    at[NODES], at[EDGES], at[CHANCES] = node, edge, chance
    return change


@hot
def sweep(
    block: Block,
    settings: SweepSettings,
    values: Floats,
    own: int,
    count: int,
    spare: int,
    at: Ints,
) -> float:
    return _sweep(block, settings, values, own, count, spare, at)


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
    at: Ints,
) -> int:
    """Solve a block's components in turn. Gives the first state of one that fails, or -1."""
    columns = values.shape[1]
    for component in range(len(cyclic)):
        first, end = firsts[component], firsts[component + 1]
        node = at[NODES]
        edge = at[EDGES]
        chance = at[CHANCES]
        progress[SWEEPS] = 0
        state = ITERATING
        while state == ITERATING:
            at[NODES], at[EDGES], at[CHANCES] = node, edge, chance
            change, state = _sweep(block, settings, values, first, end - first, spare, at), SETTLED
            if cyclic[component]:
                state = verdict_of(
                    flat[first * columns : end * columns], guess, change, margin, progress
                )
        if state == FAILED:
            return first  # type: ignore[no-any-return]
    return -1
