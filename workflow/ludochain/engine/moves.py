"""Open a whole move of compiled rules, running each of its equal nested calls only once.

Listing, the solver of large games and best play all open their moves here.

A move of Yahtzee has billions of ways through it, but only about 1,800 different calls. Most of
those only pass the state on, and so are the same in every move. They are kept from one to the next.
"""

import itertools
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Ints
from ludochain.compiled import few_turns, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine.comparison import explained
from ludochain.engine.nodes import MORE_NODES, TOO_NESTED, begin_move, end_of, kind_of, real, run
from ludochain.engine.program import Program
from ludochain.engine.rows import hashed, same
from ludochain.engine.states import StateTable, expect, find, pack
from ludochain.model.moves import MOST_DEPTH

# A node's outcomes, whether they are choices, its row, and how deep the calls within it nest. On
# the stack it also has the outcome that is next, and its slot among those seen.
FIRST, END, CHOICE, OWN_ROW, DEPTH, NEXT, SLOT, NODE_SIZE = range(8)
# A slot holds the number of the move that filled it, a row, and that row's target.
STAMP, ROW, TARGET, SLOT_SIZE = 0, 1, 2, 4
# The counts. REUSABLE is the number of a move that may be reused, and ENDS has where it ends.
MOVES, NODES, STATES, EDGES, READERS, REUSABLE, ENDS = range(7)
CURSORS = 3
#: The first states of a move get slots of their own. To look for equal ones would cost more.
FEW = 32
#: In place of a node's index: its move is not open.
CLOSED = -1
#: The target of a call that is still being opened.
OPEN = -(2**62)

# In place of an event's number: the turns taken, and nothing.
TURNS, NO_EVENT = -1, -2

#: Each `Move` numbers its moves from the next of these. A workspace or a block knows the move that
#: it holds by its number, and may go on to be used with another `Move`.
_first_numbers = itertools.count(0, 2**36)


class Move(NamedTuple):
    """Once it is open, an outcome's `TARGET` is an index among the `states`, or -1 less one among
    the `nodes`."""

    #: Each comes after all that it calls, so the state's own is the last.
    nodes: Ints
    #: The rows of the states that it leads to, and after `look_up` their numbers or -1.
    states: Ints
    counts: Ints
    seen: Ints
    stack: Ints
    keys: Ints
    #: The nodes that read the state, and whether each kind does.
    readers: Ints
    reads_state: Flags

    @classmethod
    def empty(cls, program: Program, size: int = 64) -> "Move":
        """With room for so many nodes and states together, which is a power of two."""
        sizes = (
            size * NODE_SIZE,
            size,
            ENDS + CURSORS,
            (4 * size + FEW) * SLOT_SIZE,
            (MOST_DEPTH + 1) * NODE_SIZE,
            size * len(program.start),
            size + 1,
        )
        move = cls._make([*(np.zeros(each, np.int64) for each in sizes), program.reads_state])
        move.counts[MOVES] = next(_first_numbers)
        return move

    def after(self, status: int, program: Program) -> "Move":
        """The one with which to try again. Raises the error for any other failure."""
        if status == MORE_NODES:
            return Move.empty(program, 2 * len(self.states))
        if status:
            raise explained(program, status)
        return self


@inner
def open_move(work: Ints, entries: Ints, move: Move) -> int:
    """From the state in the first row. The result does not depend on the moves before it."""
    is_kept = move.counts[REUSABLE] and work[w.OPENED] == move.counts[REUSABLE]
    for attempt in range(0 if is_kept else 1, 3):
        if attempt:
            begin_move(work)
            status = _open(work, entries, move, w.ROWS, attempt == 1)
            if status or not move.counts[REUSABLE]:
                return status
        # Even a new move is reopened, which puts its states in the order that they have later.
        if _reopened(work, entries, move):
            break
    return 0


@inner
def open_call(work: Ints, entries: Ints, move: Move, row: int) -> int:
    """Open only the rest of a move that has begun, from the node in this row."""
    return _open(work, entries, move, row, False)


@inner
def _slot(work: Ints, row: int, move: Move, stamp: int) -> int:
    """Where the row is among those seen in the move with this stamp, or where it would go."""
    seen, last, end = unchecked(move.seen), _own_slot(move, -1), end_of(work, row)
    slot = hashed(work, row, end) * SLOT_SIZE & last
    while seen[slot + STAMP] == stamp and not same(work, row, end, work, seen[slot + ROW]):
        slot = (slot + SLOT_SIZE) & last
    return slot


@inner
def _own_slot(move: Move, state: int) -> int:
    """That of one of the first `FEW` states. These follow the slots that are found by hashing."""
    return (4 * len(move.states) + state) * SLOT_SIZE


@inner
def _open(work: Ints, entries: Ints, move: Move, row: int, reusable: bool) -> int:
    """Depth first."""
    seen, stack, nodes = unchecked(move.seen), unchecked(move.stack), unchecked(move.nodes)
    counts, stamp = move.counts, move.counts[MOVES] + 1
    counts[MOVES], counts[REUSABLE] = stamp, 0
    slot, top, met, closed, states, readers = 0, -NODE_SIZE, 0, 0, 0, 0
    while top >= 0 or row:
        if row:
            top += NODE_SIZE
            status = TOO_NESTED if top == len(move.stack) else run(work, entries, row)
            if status:
                return status
            stack[top + FIRST] = stack[top + NEXT] = work[w.FIRST]
            stack[top + END], stack[top + CHOICE] = work[w.NEXT_OUTCOME], work[w.CHOICES] > 0
            stack[top + OWN_ROW], stack[top + SLOT], stack[top + DEPTH], row = row, slot, 0, 0
        reads_state = move.reads_state[kind_of(work, stack[top + OWN_ROW])]
        for outcome in range(stack[top + NEXT], stack[top + END], w.OUTCOME_SIZE):
            after = work[outcome + w.AFTER]
            is_call = kind_of(work, after) >= w.FIRST_CALL
            if is_call or states >= FEW:
                slot = _slot(work, after, move, stamp)
            else:
                slot = _own_slot(move, states)
            reusable &= is_call or reads_state
            if seen[slot + STAMP] != stamp:
                met, seen[slot + STAMP], seen[slot + ROW] = met + 1, stamp, after
                if met + FEW == len(move.states):
                    return MORE_NODES
                if is_call:
                    seen[slot + TARGET], stack[top + NEXT], row = OPEN, outcome, after
                    break
                seen[slot + TARGET], move.states[states], states = states, after, states + 1
            if seen[slot + TARGET] == OPEN:
                return TOO_NESTED
            target = work[outcome + w.TARGET] = seen[slot + TARGET]
            if is_call:
                deeper = nodes[(-1 - target) * NODE_SIZE + DEPTH] + 1
                stack[top + DEPTH] = max(stack[top + DEPTH], deeper)
        if not row:
            for column in range(NEXT):
                nodes[closed * NODE_SIZE + column] = stack[top + column]
            move.readers[readers] = closed * NODE_SIZE
            closed, readers, top = closed + 1, readers + reads_state, top - NODE_SIZE
            if top >= 0:
                seen[stack[top + NODE_SIZE + SLOT] + TARGET] = -closed
                work[stack[top + NEXT] + w.TARGET] = -closed
                stack[top + NEXT] += w.OUTCOME_SIZE
                stack[top + DEPTH] = max(stack[top + DEPTH], stack[top + NODE_SIZE + DEPTH] + 1)
    counts[NODES], counts[STATES], counts[READERS] = closed, states, readers
    counts[EDGES] = (work[w.NEXT_OUTCOME] - w.OUTCOMES) // w.OUTCOME_SIZE
    for cursor in range(CURSORS):
        counts[ENDS + cursor] = work[w.NEXT_OUTCOME + cursor]
    counts[REUSABLE] = work[w.OPENED] = stamp if reusable and readers < closed else 0
    return 0


@inner
def _reopened(work: Ints, entries: Ints, move: Move) -> bool:
    """Run only the nodes of the last move that read the state. It fails if their calls differ."""
    nodes, counts = unchecked(move.nodes), unchecked(move.counts)
    counts[MOVES], counts[STATES] = counts[MOVES] + 1, 0
    for cursor in range(CURSORS):
        work[w.NEXT_OUTCOME + cursor] = counts[ENDS + cursor]
    growth = 0
    for reader in range(counts[READERS]):
        node = unchecked(move.readers)[reader]
        if run(work, entries, nodes[node + OWN_ROW]):
            return False
        first, end = work[w.FIRST], work[w.NEXT_OUTCOME]
        nodes[node + CHOICE] = work[w.CHOICES] > 0
        if not nodes[node + DEPTH]:
            growth += (end - first) - (nodes[node + END] - nodes[node + FIRST])
            nodes[node + FIRST], nodes[node + END] = first, end
        elif not _takes_the_place(work, first, move, node):
            return False
    counts[EDGES] += growth // w.OUTCOME_SIZE
    # The outcomes that are left in a row are those of the nodes that make no calls.
    return _adds_states(work, counts[ENDS], work[w.NEXT_OUTCOME], move, False)


@inner
def _takes_the_place(work: Ints, first: int, move: Move, node: int) -> bool:
    """Move the last outcomes onto those that the node had, unless they make other calls."""
    before, end = move.nodes[node + FIRST], move.nodes[node + END]
    if work[w.NEXT_OUTCOME] - first != end - before:
        return False
    for earlier in range(before, end, w.OUTCOME_SIZE):
        outcome = first + earlier - before
        after = work[outcome + w.AFTER]
        if work[earlier + w.TARGET] < 0:
            if not same(work, after, end_of(work, after), work, work[earlier + w.AFTER]):
                return False
            work[outcome + w.AFTER] = work[earlier + w.AFTER]
        elif kind_of(work, after) >= w.FIRST_CALL:
            return False
        work[outcome + w.TARGET] = work[earlier + w.TARGET]
        for word in range(w.OUTCOME_SIZE):
            work[earlier + word] = work[outcome + word]
    work[w.NEXT_OUTCOME] = first
    return _adds_states(work, before, end, move, True)


@inner
def _adds_states(work: Ints, outcome: int, end: int, move: Move, may_call: bool) -> bool:
    """Add those that these outcomes lead to. It fails for lack of room, or for a new call."""
    seen, stamp, states = unchecked(move.seen), move.counts[MOVES], move.counts[STATES]
    while outcome < end:
        after = work[outcome + w.AFTER]
        if kind_of(work, after) < w.FIRST_CALL:
            slot = _slot(work, after, move, stamp) if states >= FEW else _own_slot(move, states)
            if seen[slot + STAMP] != stamp:
                if states + 1 == len(move.states):
                    return False
                seen[slot + STAMP], seen[slot + ROW], seen[slot + TARGET] = stamp, after, states
                move.states[states], states = after, states + 1
            work[outcome + w.TARGET] = seen[slot + TARGET]
        elif not may_call:
            return False
        outcome += w.OUTCOME_SIZE
    move.counts[STATES] = states
    return True


@inner
def first_with_row(work: Ints, row: int, move: Move, number: int) -> int:
    """The number that came with the first such row since the move was opened."""
    seen, slot = unchecked(move.seen), _slot(work, row, move, move.counts[MOVES])
    if seen[slot + STAMP] != move.counts[MOVES]:
        seen[slot + STAMP], seen[slot + ROW], seen[slot + TARGET] = move.counts[MOVES], row, number
    return seen[slot + TARGET]  # type: ignore[no-any-return]


@inner
def look_up(work: Ints, table: StateTable, move: Move) -> bool:
    """Whether the states fit the table's fields. One that does not is left as `work[NODE]`."""
    keys, width = unchecked(move.keys), table.width
    for index in range(move.counts[STATES]):
        if not pack(table.fields, work, move.states[index], keys, index * width, width):
            work[w.NODE] = move.states[index]
            return False
    expect(table, keys, 0, move.counts[STATES])
    for index in range(move.counts[STATES]):
        move.states[index] = find(table, keys, index * width)
    return True


@inner
def finds_all(work: Ints, table: StateTable, move: Move) -> bool:
    """The same in a table of all the game's states. Whether each was there, as it must be."""
    if not look_up(work, table, move):
        return False
    least = 0
    for index in range(move.counts[STATES]):
        least = min(least, move.states[index])
    return least == 0


@inner
def amount(work: Ints, outcome: int, event: int, ends_turn: bool) -> float:
    if event < 0:
        return 1.0 if event == TURNS and ends_turn else 0.0
    total, mark = 0.0, work[outcome + w.FIRST_MARK]
    while mark < work[outcome + w.LAST_MARK]:
        few_turns()
        if work[mark + w.NAME] == event:
            total += real(work[mark + w.AMOUNT])
        mark += w.MARK_SIZE
    return total
