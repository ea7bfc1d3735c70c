"""List the states of compiled rules, in the order in which `model/explore.py` finds them.

This second explorer is over twenty times as fast: see `python -m benchmarks listing`. It has
`moves.py` open each move, and then records the move's nodes breadth first.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.merging import merged
from ludochain.engine.moves import Move, first_with_row, open_move
from ludochain.engine.nodes import MORE_ROWS, MORE_STATES, TOO_NESTED, WIDER_STATES, ask, real
from ludochain.engine.part import BATCH, CHOICES, MARKS, NODES, ROOM, TRANSITIONS, Part
from ludochain.engine.program import Program
from ludochain.engine.states import States, StateTable, add_key, expect, pack, unpack
from ludochain.engine.texts import RowSet, add_call, add_row
from ludochain.engine.twin_calls import common_form, may_have_twin
from ludochain.model.budget import Budget
from ludochain.model.explore import check_move
from ludochain.model.moves import MOST_CALLS, MOST_DEPTH

#: About so many next states wait to be looked up together, which overlaps their reads of memory.
LOOKUPS = 64
#: The weight of every choice until a policy is asked, as a word of the workspace.
CHOICE_WEIGHT = int(np.float64(1).view(np.int64))
FULL = int(w.Fault.FULL)


class CallLayout(NamedTuple):
    """How to read each kind of call's row."""

    #: For `add_call`.
    state_at: Ints
    #: For `common_form`.
    recipes: Ints


class Queues(NamedTuple):
    #: One move's nodes in the order in which they are recorded, as their indices in the `Move`.
    nodes: Ints
    #: For each of the `Move`'s nodes, its place in that order, or 0 if it has yet to be met.
    place: Ints
    #: The transitions whose targets are yet to be looked up. Their keys follow the table's own,
    #: and until then each target is the index of its key among those.
    unnumbered: Ints
    #: That index for each of the `Move`'s states, or -1 if it has yet to be met.
    key_of_state: Ints
    #: The state's number for each of those keys, once they are looked up.
    numbers: Ints


class Listing:
    def __init__(self, program: Program) -> None:
        self.program, self.states = program, States.of(program.roots())
        self.labels, self.calls = RowSet.empty(), RowSet.empty()
        self.move = Move.empty(program)
        #: How many the rules have given, before any were merged.
        self.outcomes = 0

    def batches(self) -> Iterator[list[tuple[Part, Ints | None]]]:
        """Some states' nodes and their calls', as `merged` gives them.

        The next batch but one overwrites them.

        Raises `TooLarge`, `Obstacle`, or the error that Python meets.
        """
        program, rules = self.program, self.program.rules
        room, other = Part.empty(len(program.policies)), Part.empty(len(program.policies))
        budget = Budget(rules)
        lengths = MOST_CALLS + 1, MOST_CALLS + 1, ROOM, ROOM, ROOM
        queues = Queues._make(np.empty(length, np.int64) for length in lengths)
        layout = CallLayout(program.state_offsets, program.recipes)
        done = calls = transitions = 0
        looked_ahead = False
        while done < len(self.states):
            tally = np.zeros((4, 4), np.int64)
            arrays = self.move, self.states.table, self.labels, self.calls
            status = program.run(_list, *arrays, layout, queues, room, tally, done, calls, BATCH)
            filled = room.filled(0, tally), room.filled(1, tally)
            parts = [merged(part) if rules.merges else (part, None) for part in filled]
            yield parts
            room, other = other, room
            done, calls = done + tally[0, NODES], calls + tally[1, NODES]
            self.outcomes += int(tally[:2, TRANSITIONS].sum())
            transitions += sum(len(part.target) for part, _ in parts)
            budget.check(len(self.states), transitions, self.outcomes)
            self._make_room(status)
            # If the moves so far are typical, those of the states that wait will pass the limit.
            spent = budget.spent(transitions, self.outcomes)
            if not looked_ahead and spent * len(self.states) > 2 * budget.transitions * done:
                looked_ahead, share = True, spent / self.outcomes
                outcomes = self._counted(done, most=int(budget.transitions / share))
                budget.check_limits(len(self.states), outcomes * share)

    def _counted(self, first: int, most: int) -> int:
        """Add the outcomes of the states from the `first` on, until they are more than the `most`.

        That takes a fraction of the time and none of the memory of recording them. A move that
        cannot be opened ends the count, and is left for the listing to explain.
        """
        total, arrays = np.array([self.outcomes]), (self.move, self.states.table)
        self.program.run(_count, *arrays, first, total, most)
        return int(total[0])

    def _make_room(self, status: int) -> None:
        program = self.program
        if status == MORE_STATES:
            self.states.grow()
        elif status == WIDER_STATES:
            self.states.widen(program.row(program.work[w.NODE]))
        elif status == MORE_ROWS:
            self.labels, self.calls = self.labels.grown(), self.calls.grown()
        else:
            if status > 0 and status % w.FAULTS in (w.Fault.ERROR, w.Fault.FULL):
                # Python goes breadth first, so it may meet another fault or a limit before this.
                check_move(program.rules, program.state(program.row(w.ROWS)))
            self.move = self.move.after(status, program)


@hot
def _count(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    first: int,
    total: Ints,
    most: int,
) -> int:
    work = unchecked(workspace)
    for state in range(first, table.size[0]):
        unpack(table.fields, table.keys, state * table.width, work, w.ROWS)
        if total[0] > most or open_move(work, entries, move):
            break
        total[0] += move.counts[moves.EDGES]
    return 0


@hot
def _list(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    labels: RowSet,
    calls: RowSet,
    layout: CallLayout,
    queues: Queues,
    part: Part,
    tally: Ints,
    first: int,
    earlier_calls: int,
    batch: int,
) -> int:
    """A move is counted in the tally's last two rows, and copied to the first two once it is whole.
    So a move that asks for more room can simply be made again."""
    work, state, waiting = unchecked(workspace), first, (0, 0)
    while True:
        unpack(table.fields, table.keys, state * table.width, work, w.ROWS)
        texts = labels, calls, layout
        status, more = open_move(work, entries, move), waiting
        if not status:
            status, more = _record_move(
                work, entries, move, table, texts, queues, waiting, part, tally, earlier_calls
            )
        if not status:
            for column in range(4):
                tally[0, column], tally[1, column] = tally[2, column], tally[3, column]
            state, waiting = state + 1, more
        transitions = tally[0, TRANSITIONS] + tally[1, TRANSITIONS]
        full = max(transitions, tally[0, NODES], tally[0, MARKS] + tally[1, MARKS]) >= batch
        if status or full or waiting[0] >= LOOKUPS or state == table.size[0]:
            _number(table, queues, waiting, part.target)
            waiting = 0, 0
            if status or full or state == table.size[0]:
                return status


@inner
def _record_move(
    work: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    texts: tuple[RowSet, RowSet, CallLayout],
    queues: Queues,
    waiting: tuple[int, int],
    part: Part,
    tally: Ints,
    earlier_calls: int,
) -> tuple[int, tuple[int, int]]:
    """Record an open move. Gives a status, and how many keys and transitions then wait."""
    labels, calls, layout = texts
    key_of_state, (keys, unnumbered) = unchecked(queues.key_of_state), waiting
    nodes, queue, place = unchecked(move.nodes), unchecked(queues.nodes), unchecked(queues.place)
    own = move.counts[moves.NODES] - 1
    if own > MOST_CALLS or nodes[own * moves.NODE_SIZE + moves.DEPTH] > MOST_DEPTH:
        return TOO_NESTED, waiting
    for callee in range(own):
        place[callee] = 0
    for state in range(move.counts[moves.STATES]):
        key_of_state[state] = -1
    queue[0], queued, done = own, 1, 0
    while done < queued:
        node, side = queue[done] * moves.NODE_SIZE, min(done, 1)
        first, end = nodes[node + moves.FIRST], nodes[node + moves.END]
        for outcome in range(first, end, w.OUTCOME_SIZE):
            after, at = work[outcome + w.AFTER], _record(work, outcome, part, tally, side)
            if work[outcome + w.TARGET] < 0:
                callee = -1 - work[outcome + w.TARGET]
                if not place[callee]:
                    place[callee] = queued
                    if may_have_twin(work, after, layout.recipes):
                        common = common_form(work, after, layout.recipes)
                        if not common:
                            return FULL, waiting
                        place[callee] = first_with_row(work, common, move, queued)
                    if place[callee] == queued:
                        queue[queued], queued = callee, queued + 1
                part.target[at] = -(earlier_calls + tally[1, NODES] + place[callee])
                continue
            state = work[outcome + w.TARGET]
            if key_of_state[state] < 0:
                key = (table.size[0] + keys) * table.width
                if key + 2 * table.width > len(table.keys):
                    return MORE_STATES, waiting
                if not pack(table.fields, work, after, unchecked(table.keys), key, table.width):
                    work[w.NODE] = after
                    return WIDER_STATES, waiting
                key_of_state[state], keys = keys, keys + 1
            unchecked(part.target)[at] = key_of_state[state]
            unchecked(queues.unnumbered)[unnumbered], unnumbered = at, unnumbered + 1
        at = side * ROOM + tally[2 + side, NODES]
        count = part.width[at] = (end - first) // w.OUTCOME_SIZE
        part.choice[at] = nodes[node + moves.CHOICE]
        tally[2 + side, NODES] += 1
        if nodes[node + moves.CHOICE]:
            row = nodes[node + moves.OWN_ROW]
            work[w.NODE], work[w.FIRST], work[w.CHOICES] = row, first, count
            call = add_call(calls, work, row, layout.state_at) if side else 0
            status = min(call, 0) or _record_choices(work, entries, labels, call, part, tally, side)
            if status:
                return status, waiting
        done += 1
    return 0, (keys, unnumbered)


@inner
def _number(table: StateTable, queues: Queues, waiting: tuple[int, int], target: Ints) -> None:
    """Look up the keys that follow the table's own, and add those that are new."""
    first, keys = table.size[0] * table.width, unchecked(table.keys)
    numbers, targets = unchecked(queues.numbers), unchecked(target)
    expect(table, keys, first, waiting[0])
    for each in range(waiting[0]):
        numbers[each] = add_key(table, keys, first + each * table.width)
    for transition in queues.unnumbered[: waiting[1]]:
        targets[transition] = numbers[targets[transition]]


@inner
def _record(work: Ints, outcome: int, part: Part, tally: Ints, side: int) -> int:
    """All of a transition but its target. Gives its index in the part."""
    transition, marks = tally[2 + side, TRANSITIONS], tally[2 + side, MARKS]
    at = np.uint64(side * ROOM + transition)  # Unsigned, it needs no test for wrapping round.
    part.weight[at] = real(work[outcome + w.WEIGHT])
    part.ends_turn[at] = work[outcome + w.ENDS_TURN]
    for mark in range(work[outcome + w.FIRST_MARK], work[outcome + w.LAST_MARK], w.MARK_SIZE):
        at, marks = np.uint64(side * ROOM + marks), marks + 1
        part.marked[at], part.name[at] = transition, work[mark + w.NAME]
        part.amount[at] = real(work[mark + w.AMOUNT])
    tally[2 + side, TRANSITIONS], tally[2 + side, MARKS] = transition + 1, marks
    return side * ROOM + transition  # type: ignore[no-any-return]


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
            weight = work[w.FIRST] + choice * w.OUTCOME_SIZE + w.WEIGHT
            part.answers[first + choice, policy] = real(work[weight])
            work[weight] = CHOICE_WEIGHT  # The node may be kept for the next move.
    tally[2 + side, CHOICES] += count
    return 0
