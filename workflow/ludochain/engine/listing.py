"""List the states of compiled rules, in the order in which `model/explore.py` finds them."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine.comparison import explained
from ludochain.engine.nodes import (
    MORE_ROWS,
    MORE_STATES,
    TOO_NESTED,
    WIDER_STATES,
    ask,
    begin_move,
    kind_of,
    real,
    run,
)
from ludochain.engine.program import Program
from ludochain.engine.states import States, Table, add, unpack
from ludochain.engine.texts import RowSet, add_call, add_row, state_offsets
from ludochain.model.explore import MOST_CALLS, MOST_DEPTH, Budget

#: A kernel returns after about so many transitions, for the limits to be checked.
BATCH = 2**18
#: For a batch and one more move, which can have a few more marks than outcomes.
ROOM = BATCH + (w.SCRATCH - w.MARKS) // w.MARK_SIZE

# The columns of a tally. It has a row for the nodes that are states and one for those that are
# calls.
NODES, TRANSITIONS, MARKS, CHOICES = range(4)


class Part(NamedTuple):
    """Some nodes in a row, with their transitions, marks and choices. While a kernel fills them,
    each array has the states' first and the calls' from `ROOM` on."""

    #: For each node: its transitions, and whether they are choices.
    width: Array
    choice: Array
    #: For each transition. A call is a negative target: the first one is -1.
    target: Array
    weight: Array
    ends_turn: Array
    #: For each mark. The transition is counted from the part's first.
    marked: Array
    name: Array
    amount: Array
    #: For each choice: offsets in the two `RowSet`s, and each policy's weight.
    label: Array
    call: Array
    answers: Array


class Listing:
    """Raises `TooLarge`, `Obstacle`, or the error that Python meets."""

    def __init__(self, program: Program) -> None:
        self.program, rules = program, program.rules
        roots = [*map(program.source.bare, dict.fromkeys(rules.roots()))]
        self.states = States.of(program.state_rows(roots))
        self.labels, self.calls = RowSet.empty(), RowSet.empty()
        #: The states' parts, and the calls'.
        self.parts: tuple[list[Part], list[Part]] = [], []
        kinds = "i4", "?", "i4", "f8", "?", "i4", "i4", "f8", "i4", "i4"
        answers, budget = np.empty((2 * ROOM, len(program.policies))), Budget(rules)
        room = Part._make([*(np.empty(2 * ROOM, kind) for kind in kinds), answers])
        state_at, queue = state_offsets(program), np.empty(MOST_CALLS + 1, np.int64)
        done = calls = transitions = 0
        while done < len(self.states):
            tally, arrays = np.zeros((4, 4), np.int64), (self.states.table, self.labels, self.calls)
            status = _list(
                program.work, program.entries, *arrays, state_at, queue, room, tally, done, calls
            )
            for side, parts in enumerate(self.parts):
                sizes = tally[side].repeat([2, 3, 3, 3])
                parts.append(
                    Part._make(
                        a[side * ROOM :][:n].copy() for a, n in zip(room, sizes, strict=True)
                    )
                )
            done, calls = done + tally[0, NODES], calls + tally[1, NODES]
            transitions += tally[:2, TRANSITIONS].sum()
            budget.check(len(self.states), transitions)
            self._make_room(status)

    def _make_room(self, status: int) -> None:
        program = self.program
        if status == MORE_STATES:
            self.states.grow()
        elif status == WIDER_STATES:
            self.states.widen(program.row(program.work[w.NODE]))
        elif status == MORE_ROWS:
            self.labels, self.calls = self.labels.grown(), self.calls.grown()
        elif status:
            raise explained(program, status)


@hot
def _list(
    workspace: Ints,
    entries: Ints,
    table: Table,
    labels: RowSet,
    calls: RowSet,
    state_at: Ints,
    queue: Ints,
    part: Part,
    tally: Ints,
    first: int,
    earlier_calls: int,
) -> int:
    """A move is counted in the tally's last two rows, and copied to the first two once it is whole.
    So a move that asks for more room can simply be made again."""
    work, state = unchecked(workspace), first
    while state < table.size[0] and tally[0, TRANSITIONS] + tally[1, TRANSITIONS] < BATCH:
        if max(tally[0, NODES], tally[0, MARKS] + tally[1, MARKS]) >= BATCH:
            break
        unpack(table.fields, table.keys, state * table.width, work, w.ROWS)
        begin_move(work)
        queue[0], waiting, node, depth, level_end = w.ROWS, 1, 0, 0, 1
        while node < waiting:
            if node == level_end:
                depth, level_end = depth + 1, waiting
            side = min(node, 1)
            status = run(work, entries, queue[node])
            if status:
                return status
            before = side * ROOM + tally[2 + side, TRANSITIONS]
            for outcome in range(work[w.FIRST], work[w.NEXT_OUTCOME], w.OUTCOME_SIZE):
                after = work[outcome + w.AFTER]
                if kind_of(work, after) >= w.FIRST_CALL:
                    if waiting > MOST_CALLS or depth == MOST_DEPTH:
                        return TOO_NESTED
                    target = -(earlier_calls + tally[1, NODES] + waiting)
                    queue[waiting], waiting = after, waiting + 1
                else:
                    target = add(table, work, after)
                    if target < 0:
                        work[w.NODE] = after
                        return target
                _record(work, outcome, target, part, tally, side)
            at = side * ROOM + tally[2 + side, NODES]
            part.width[at] = side * ROOM + tally[2 + side, TRANSITIONS] - before
            part.choice[at] = work[w.CHOICES] > 0
            tally[2 + side, NODES] += 1
            if work[w.CHOICES]:
                call = add_call(calls, work, queue[node], state_at) if side else 0
                status = min(call, 0) or _record_choices(
                    work, entries, labels, call, part, tally, side
                )
                if status:
                    return status
            node += 1
        for column in range(4):
            tally[0, column], tally[1, column] = tally[2, column], tally[3, column]
        state += 1
    return 0


@inner
def _record(work: Ints, outcome: int, target: int, part: Part, tally: Ints, side: int) -> None:
    transition = tally[2 + side, TRANSITIONS]
    at, tally[2 + side, TRANSITIONS] = side * ROOM + transition, transition + 1
    part.target[at], part.weight[at] = target, real(work[outcome + w.WEIGHT])
    part.ends_turn[at] = work[outcome + w.ENDS_TURN]
    for mark in range(work[outcome + w.FIRST_MARK], work[outcome + w.LAST_MARK], w.MARK_SIZE):
        at = side * ROOM + tally[2 + side, MARKS]
        part.marked[at], part.name[at] = transition, work[mark + w.NAME]
        part.amount[at] = real(work[mark + w.AMOUNT])
        tally[2 + side, MARKS] += 1


@inner
def _record_choices(
    work: Ints, entries: Ints, labels: RowSet, call: int, part: Part, tally: Ints, side: int
) -> int:
    first, count = side * ROOM + tally[2 + side, CHOICES], work[w.CHOICES]
    for choice in range(count):
        row = work[work[w.FIRST] + choice * w.OUTCOME_SIZE + w.LABEL]
        label = add_row(labels, work, row)
        if label < 0:
            return label
        part.label[first + choice], part.call[first + choice] = label, call
    for policy in range(part.answers.shape[1]):
        status = ask(work, entries, policy + 1)
        if status:
            return status
        for choice in range(count):
            weight = work[work[w.FIRST] + choice * w.OUTCOME_SIZE + w.WEIGHT]
            part.answers[first + choice, policy] = real(weight)
    tally[2 + side, CHOICES] += count
    return 0
