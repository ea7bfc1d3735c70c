"""List a large game's states on all threads, and put them in the order in which they are solved.

Only which states lead to which is kept, and only until the order is known. That is why this is not
`engine/listing.py`, whose model takes several times the memory: see `python -m benchmarks twins`.
"""

from array import array
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import comparison
from ludochain.engine.moves import EDGES, NODES, STATES, Move, look_up, open_move
from ludochain.engine.nodes import DROPPED, MORE_STATES, WIDER_STATES
from ludochain.engine.program import Program
from ludochain.engine.states import States, StateTable, add_key, expect, unpack
from ludochain.engine.threads import Threads
from ludochain.model.capacity import Memory, Progress
from ludochain.model.unlisted import TooLarge
from ludochain.solve.large.components import components_of

#: The transitions that a thread is given at once, roughly.
TASK = 2**19
BATCH = 32
MANY_STATES, MANY_TRANSITIONS = 1_000_000, 10_000_000
#: While the order is found, which is when most is held.
BYTES_A_STATE, BYTES_A_SUCCESSOR = 36, 4

# What a task has done: its states, their successors, those that were new, and their transitions.
DONE, FOUND, NEW, TRANSITIONS, MOST_NODES = range(5)


class Order(NamedTuple):
    """The terminal states come first. Each component follows all that it leads to."""

    states: States
    terminals: int
    #: The first state of each other component, and then the number of states.
    firsts: Ints
    #: For each: the longest way from it through others, and whether it has a cycle.
    level: Ints
    cyclic: Flags
    transitions: int
    #: In any one move.
    most_nodes: int
    #: Whether each name in the program's codec is that of an event which happens.
    happens: Flags


class _Found(NamedTuple):
    tally: Ints
    #: For each state, how many it leads to. For each of those, its number, or -1 if it is new.
    counts: Array
    successors: Array
    new_keys: Ints
    #: A state that does not fit the fields.
    wider: list[int] | None


def ordered(
    threads: Threads, most_states: int, when_large: Callable[[Program], None] | None = None
) -> Order:
    """Raises `TooLarge`, `Obstacle`, or the error that Python meets.

    `when_large` is called once if the search grows long, and may stop it with `TooLarge`.
    """
    search, progress = _Search(threads), Progress()
    states, memory = search.states, Memory()
    while search.done < len(states):
        search.advance()
        if len(states) > most_states:
            raise TooLarge(
                f"the game has more than {most_states:,} states. Allow more with the key "
                "max_states."
            )
        if when_large and (len(states) > MANY_STATES or search.transitions > MANY_TRANSITIONS):
            when_large(threads.program)
            when_large = None
        needed = (BYTES_A_STATE + 8 * states.table.width) * len(states)
        reached = f"{len(states):,} states"
        memory.require(needed + BYTES_A_SUCCESSOR * len(search.successors), reached)
        progress(f"{reached} are found, and the moves from {search.done:,} are known.")
    comparison.compare_among(threads.program, states, search.transitions)
    progress(f"All {len(states):,} states are found. They are now put in order.", last=True)
    return search.order()


class _Search:
    """Breadth first. Threads look states up, and then the new ones are added in a fixed order."""

    def __init__(self, threads: Threads) -> None:
        self.threads, self.states = threads, States.of(threads.program.start[None])
        self.counts, self.successors = array("i"), array("i")
        self.done = self.transitions = self.most_nodes = 0
        self.happens = np.zeros(threads.program.event_names, np.bool_)

    def advance(self) -> None:
        share = max(1, TASK * self.done // (self.transitions + self.done)) if self.done else 1
        share = min(share, 1 + self.done)  # The first few say little of the rest.
        end = min(len(self.states), self.done + 4 * self.threads.number * share)
        for found in list(
            self.threads.map(self._task, pairwise([*range(self.done, end, share), end]))
        ):
            successors = found.successors[: found.tally[FOUND]]
            while _add_new(self.states.table, successors, found.new_keys) == MORE_STATES:
                self.states.grow()
            self.counts.frombytes(found.counts[: found.tally[DONE]].tobytes())
            self.successors.frombytes(successors.tobytes())
            self.done += int(found.tally[DONE])
            self.transitions += int(found.tally[TRANSITIONS])
            self.most_nodes = max(self.most_nodes, int(found.tally[MOST_NODES]))
            if found.wider:
                self.states.widen(found.wider)
            if found.wider or found.tally[DONE] < len(found.counts):
                return

    def _task(self, span: tuple[int, int]) -> _Found:
        table, program, room = self.states.table, self.threads.program, 2 * TASK + w.MOST_OUTCOMES
        arrays = (
            np.zeros(5, np.int64),
            np.empty(span[1] - span[0], np.int32),
            np.empty(room, np.int32),
        )
        keys = np.empty(room * table.width, np.int64)
        wider = self.threads.run(
            _successors, table, span[0], *arrays, keys, self.happens, handled=WIDER_STATES
        )
        return _Found(*arrays, keys, program.row(program.work[w.NODE]) if wider else None)

    def order(self) -> Order:
        fields, keys = self.states.table.fields, self.states.keys
        self.states.clear()
        counts, target = _moved(self.counts), _moved(self.successors)
        np.cumsum(counts, out=(indptr := np.zeros(len(counts) + 1, np.int64))[1:])
        del counts
        order, firsts, cyclic, level = components_of(indptr, target)
        del target, indptr
        totals = self.transitions, self.most_nodes, self.happens
        return Order(States(fields, keys[order]), int(firsts[0]), firsts, level, cyclic, *totals)


def _moved(grown: "array[int]") -> Array:
    """A piece at a time, so as never to hold two copies. NumPy asks the system for huge pages, in
    which reading at random is much quicker."""
    found = np.empty(len(grown), np.int32)
    for first in reversed(range(0, len(grown), TASK)):
        found[first : first + TASK] = np.frombuffer(grown[first:], np.int32)
        del grown[first:]
    return found


@hot
def _successors(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    first: int,
    tally: Ints,
    counts: Array,
    found: Array,
    keys: Ints,
    happens: Flags,
) -> int:
    work, width = unchecked(workspace), table.width
    while tally[DONE] < len(counts) and tally[FOUND] + w.MOST_OUTCOMES <= len(found):
        unpack(table.fields, table.keys, (first + tally[DONE]) * width, work, w.ROWS)
        status = open_move(work, entries, move)
        if status:
            return status
        if not look_up(work, table, move):
            return WIDER_STATES
        count, new = move.counts[STATES], tally[NEW]
        for index in range(count):
            number = move.states[index]
            if number < 0:  # A new state is known by its index among the new keys.
                for word in range(width):
                    keys[new * width + word] = move.keys[index * width + word]
                number, new = -1 - new, new + 1
            found[tally[FOUND] + index] = number
        for mark in range(w.MARKS, work[w.NEXT_MARK], w.MARK_SIZE):
            if work[mark + w.NAME] != DROPPED:
                happens[work[mark + w.NAME]] = True
        counts[tally[DONE]], tally[MOST_NODES] = count, max(tally[MOST_NODES], move.counts[NODES])
        tally[DONE], tally[FOUND], tally[NEW] = tally[DONE] + 1, tally[FOUND] + count, new
        tally[TRANSITIONS] += move.counts[EDGES]
    return 0


@hot
def _add_new(table: StateTable, successors: Array, keys: Ints) -> int:
    for index in range(len(successors)):
        if successors[index] < 0:
            new = -1 - successors[index]
            if new % BATCH == 0:
                count = min(BATCH, len(keys) // table.width - new)
                expect(table, unchecked(keys), new * table.width, count)
            number = add_key(table, unchecked(keys), new * table.width)
            if number < 0:
                return number
            successors[index] = number
    return 0
