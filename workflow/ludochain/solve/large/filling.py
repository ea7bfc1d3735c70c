"""Fill a block with the transitions of some states, by running their compiled rules."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import few_turns, hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import NO_EVENT, Move, amount, finds_all, open_move
from ludochain.engine.nodes import UNLISTED, WRONG_SUM, kind_of, real, total_weight
from ludochain.engine.states import StateTable, unpack
from ludochain.model.checks import SUM_TOLERANCE
from ludochain.solve.large.blocks import (
    CHANCES,
    EDGES,
    HAS_REWARDS,
    IS_CHOICE,
    IS_REPEAT,
    IS_STATE,
    LAST_MOVE,
    MAKES_CALLS,
    NODE_SIZE,
    NODES,
    READS_STATE,
    STATES,
    Block,
    SweepSettings,
    close_node,
)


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
    work, filled, counts = unchecked(workspace), unchecked(block.filled), unchecked(move.counts)
    while first + filled[STATES] < end:
        unpack(table.fields, table.keys, (first + filled[STATES]) * table.width, work, w.ROWS)
        status = open_move(work, entries, move)
        if status:
            return status
        nodes, edges = filled[NODES] + counts[moves.NODES], filled[EDGES] + counts[moves.EDGES]
        if max(nodes, edges) > len(block.chances):
            break
        if not finds_all(work, table, move):
            return UNLISTED
        _as_targets(move, settings.terminals, first, end, own)
        if not add_move(work, move, settings, spare, block, True):
            return WRONG_SUM
    return 0


@inner
def add_move(
    work: Ints, move: Move, settings: SweepSettings, spare: int, block: Block, in_full: bool
) -> bool:
    """Add an open move, whose states have been made targets. Whether its chances sum to 1.

    If the last move was reused, only the nodes that read the state have changed. The others are
    copied if the move is wanted `in_full`, and otherwise left out.
    """
    filled, counts, nodes = unchecked(block.filled), unchecked(move.counts), unchecked(move.nodes)
    is_reused = filled[LAST_MOVE] > 0 and filled[LAST_MOVE] == counts[moves.REUSABLE]
    is_repeat, count = is_reused and not in_full, counts[moves.NODES]
    if is_reused and in_full:
        _copy_last_nodes(block, count)
    for index in range(counts[moves.READERS] if is_reused else count):
        node = unchecked(move.readers)[index] // moves.NODE_SIZE if is_reused else index
        at = node * moves.NODE_SIZE
        flags = IS_STATE if node == count - 1 else 0
        flags |= IS_REPEAT if is_repeat else 0
        flags |= MAKES_CALLS if nodes[at + moves.DEPTH] else 0
        if is_reused or move.reads_state[kind_of(work, nodes[at + moves.OWN_ROW])]:
            flags |= READS_STATE
        place = filled[NODES] + (index if is_repeat else node)
        if not _add_node(work, move, at, settings, spare, block, place, flags):
            return False
    filled[LAST_MOVE] = counts[moves.REUSABLE]
    filled[STATES] += 1
    filled[NODES] += counts[moves.READERS] if is_repeat else count
    return True


@inner
def _as_targets(move: Move, terminals: int, first: int, end: int, own: int) -> None:
    """Replace each state's number with twice its row, plus one if it ends the turn by itself."""
    states = unchecked(move.states)
    for index in range(move.counts[moves.STATES]):
        number = states[index]
        is_within = np.uint64(number - first) < np.uint64(end - first)
        row = number - first + own if is_within else number
        states[index] = 2 * row + (number < terminals)


@inner
def _copy_last_nodes(block: Block, count: int) -> None:
    nodes, new = unchecked(block.nodes), block.filled[NODES] * NODE_SIZE
    for index in range(count * NODE_SIZE):
        nodes[new + index] = nodes[new - count * NODE_SIZE + index]


@inner
def _add_node(
    work: Ints,
    move: Move,
    at: int,
    settings: SweepSettings,
    spare: int,
    block: Block,
    place: int,
    flags: int,
) -> bool:
    """Add the move's node at this offset, in this place. Whether its chances sum to 1."""
    nodes, states = unchecked(move.nodes), unchecked(move.states)
    targets, rewards = unchecked(block.targets), unchecked(block.rewards)
    edge = block.filled[EDGES]
    first, end, is_choice = nodes[at + moves.FIRST], nodes[at + moves.END], nodes[at + moves.CHOICE]
    # With one quantity that a passing turn leaves as it is, there is no other column to read.
    kept_bits = -2 if len(settings.passed) == 2 and settings.passed[0] == 0 else -1
    has_rewards, outcome = False, first
    while outcome < end:
        few_turns()
        target = work[outcome + w.TARGET]
        if target < 0:
            target = 2 * (spare - 1 - target)
        else:
            target = states[target] | work[outcome + w.ENDS_TURN]
        targets[edge] = target & kept_bits
        if settings.event != NO_EVENT:
            reward = amount(work, outcome, settings.event, target & 1 == 1)
            rewards[edge] = settings.sign * reward
            has_rewards |= reward != 0
        outcome, edge = outcome + w.OUTCOME_SIZE, edge + 1
    is_whole = is_choice > 0 or abs(_add_chances(work, first, end, block) - 1) <= SUM_TOLERANCE
    flags |= IS_CHOICE if is_choice else 0
    flags |= HAS_REWARDS if has_rewards else 0
    close_node(block, place, edge, flags)
    return is_whole


@inner
def _add_chances(work: Ints, first: int, end: int, block: Block) -> float:
    """Gives their sum."""
    chances, at = unchecked(block.chances), block.filled[CHANCES]
    total, found = total_weight(work, first, end), 0.0
    for outcome in range(first, end, w.OUTCOME_SIZE):
        chances[at] = real(work[outcome + w.WEIGHT]) / total
        found, at = found + chances[at], at + 1
    return found
