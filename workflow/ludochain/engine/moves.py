"""Open a whole move of compiled rules, running each of its equal nested calls only once.

A move of Yahtzee has billions of ways through it, but only about 1,700 different calls.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine.comparison import explained
from ludochain.engine.nodes import MORE_ROWS, TOO_NESTED, begin_move, end_of, hashed, kind_of, real, run, same
from ludochain.engine.program import Program
from ludochain.engine.states import Table, find, pack
from ludochain.model.explore import MOST_DEPTH, too_nested

# A node's outcomes, and whether they are choices. On the stack it also has the outcome that is
# next, and its slot among those seen.
FIRST, END, CHOICE, NEXT, SLOT, NODE_SIZE = range(6)
# A slot holds the number of the move that filled it, a row, and that row's target.
STAMP, ROW, TARGET, SLOT_SIZE = 0, 1, 2, 4
MOVES, NODES, STATES = range(3)
#: The target of a call that is still being opened.
OPEN = -(2**62)

# In place of an event's number: the turns taken, and nothing.
TURNS, NO_EVENT = -1, -2


class Move(NamedTuple):
    """Once it is open, an outcome's `TARGET` is a place among the `states`, or -1 less one among
    the `nodes`."""

    #: Each comes after all that it calls, so the state's own is the last.
    nodes: Ints
    #: The rows of the states that it leads to, and after `look_up` their numbers.
    states: Ints
    counts: Ints
    seen: Ints
    stack: Ints
    key: Ints

    @classmethod
    def empty(cls, program: Program, size: int = 64) -> "Move":
        """With room for so many nodes and states together, which is a power of two."""
        sizes = size * NODE_SIZE, size, 3, 4 * size * SLOT_SIZE, (MOST_DEPTH + 1) * NODE_SIZE, len(program.start)
        return cls._make(np.zeros(each, np.int64) for each in sizes)

    def after(self, status: int, program: Program) -> "Move":
        """The one with which to try again. Raises the error for any other failure."""
        if status == MORE_ROWS:
            return Move.empty(program, 2 * len(self.states))
        if status == TOO_NESTED:
            raise too_nested(program.rules, program.state(program.row(w.ROWS)))
        if status:
            raise explained(program)
        return self


@inner
def open_move(work: Ints, entries: Ints, move: Move) -> int:
    """From the state in the first row, depth first."""
    seen, stack, nodes = unchecked(move.seen), unchecked(move.stack), unchecked(move.nodes)
    room, last, stamp = len(move.states) - 1, len(move.seen) - SLOT_SIZE, move.counts[MOVES] + 1
    move.counts[MOVES] = stamp
    begin_move(work)
    row, slot, top, met, closed, states = w.ROWS, 0, -NODE_SIZE, 0, 0, 0
    while True:
        if row:
            top += NODE_SIZE
            if top == len(move.stack):
                return TOO_NESTED
            status = run(work, entries, row)
            if status:
                return status
            stack[top + FIRST] = stack[top + NEXT] = work[w.FIRST]
            stack[top + END], stack[top + CHOICE] = work[w.NEXT_OUTCOME], work[w.CHOICES] > 0
            stack[top + SLOT], row = slot, 0
        outcome, end = stack[top + NEXT], stack[top + END]
        while outcome < end:
            after = work[outcome + w.AFTER]
            after_end = end_of(work, after)
            slot = hashed(work, after, after_end) >> 29 & last
            while seen[slot + STAMP] == stamp and not same(work, after, after_end, work, seen[slot + ROW]):
                slot = (slot + SLOT_SIZE) & last
            if seen[slot + STAMP] != stamp:
                if met == room:
                    return MORE_ROWS
                met, seen[slot + STAMP], seen[slot + ROW] = met + 1, stamp, after
                if kind_of(work, after) >= w.FIRST_CALL:
                    seen[slot + TARGET], row = OPEN, after
                    break
                seen[slot + TARGET], move.states[states], states = states, after, states + 1
            if seen[slot + TARGET] == OPEN:
                return TOO_NESTED
            work[outcome + w.TARGET] = seen[slot + TARGET]
            outcome += w.OUTCOME_SIZE
        if row:
            stack[top + NEXT] = outcome
            continue
        for column in range(NEXT):
            nodes[closed * NODE_SIZE + column] = stack[top + column]
        closed += 1
        if not top:
            move.counts[NODES], move.counts[STATES] = closed, states
            return 0
        seen[stack[top + SLOT] + TARGET] = -closed
        top -= NODE_SIZE
        work[stack[top + NEXT] + w.TARGET] = -closed
        stack[top + NEXT] += w.OUTCOME_SIZE


@inner
def look_up(work: Ints, table: Table, move: Move) -> None:
    """The table must have all the states that the move leads to."""
    for place in range(move.counts[STATES]):
        pack(table.fields, work, move.states[place], move.key, 0, table.width)
        move.states[place] = find(table, move.key, 0)


@inner
def amount(work: Ints, outcome: int, event: int, ends_turn: bool) -> float:
    if event < 0:
        return 1.0 if event == TURNS and ends_turn else 0.0
    total = 0.0
    for mark in range(work[outcome + w.FIRST_MARK], work[outcome + w.LAST_MARK], w.MARK_SIZE):
        total += real(work[mark + w.AMOUNT]) if work[mark + w.NAME] == event else 0.0
    return total
