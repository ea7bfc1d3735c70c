"""List a large game's states on all threads, and put them in the order in which they are solved.

Only which states lead to which is kept, and only until the order is known. That is why this is not
`engine/listing.py`, whose model takes several times the memory: see `python -m benchmarks twins`.
"""

import threading
from array import array
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import few_turns, hot, unchecked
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
from ludochain.solve.large.successors import Successors

#: The transitions that a thread is given at once, roughly.
TASK = 2**19
#: Threads are given up to so many tasks each, and none under this fraction of the usual size.
TASKS_A_THREAD, SMALLEST_SHARE = 4, 16
#: So many keys are looked up together, and so many numbers are moved at once.
BATCH, PIECE = 32, 2**21
MANY_STATES, MANY_TRANSITIONS = 1_000_000, 10_000_000
#: While the order is found, which is when most is held.
BYTES_A_STATE = 28

# What a task has done: its states, their successors, those that were new, and their transitions.
DONE, FOUND, NEW, TRANSITIONS, MOST_NODES, TALLY_SIZE = range(6)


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
    """What a task has found."""

    tally: Ints
    #: For each state, how many it leads to. For each of those, its number, or if it is new, -1 less
    #: its index among the new keys.
    counts: Array
    successors: Array
    new_keys: Ints

    @classmethod
    def empty(cls, width: int) -> "_Found":
        room = 2 * TASK + w.MOST_OUTCOMES
        numbers = np.empty(TASK, np.int32), np.empty(room, np.int32)
        return cls(np.zeros(TALLY_SIZE, np.int64), *numbers, np.empty(room * width, np.int64))

    def trimmed(self, width: int) -> "_Found":
        sizes = TALLY_SIZE, self.tally[DONE], self.tally[FOUND], self.tally[NEW] * width
        return _Found._make(each[:size].copy() for each, size in zip(self, sizes, strict=True))

    def as_graph(self) -> Successors:
        """Its new states must have been numbered."""
        origins = np.arange(len(self.counts)).repeat(self.counts)
        return Successors.of(len(self.counts), origins, self.successors)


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
        memory.require(needed + len(search.successors), reached)
        progress(f"{reached} are found, and the moves from {search.done:,} are known.")
    comparison.compare_narrow_nodes(threads.program, states)
    progress(f"All {len(states):,} states are found. They are now put in order.", last=True)
    return search.order()


class _Search:
    """Breadth first. Threads look states up, and then the new ones are added in a fixed order.

    While too few states wait for threads to share them, one adds the new ones as it goes.
    """

    def __init__(self, threads: Threads) -> None:
        self.threads, self.states = threads, States.of(threads.program.start[None])
        self.starts, self.successors = array("q", [0]), array("B")
        self.done = self.transitions = self.most_nodes = 0
        self.happens = np.zeros(threads.program.event_names, np.bool_)
        self._own = threading.local()

    def advance(self) -> None:
        spans, kept = self._spans(), []
        tasks = self.threads.map(partial(self._task, len(spans) == 1), spans)
        for (first, end), (found, wider) in zip(spans, list(tasks), strict=True):
            while _add_new(self.states.table, found.successors, found.new_keys) == MORE_STATES:
                self.states.grow()
            kept.append(found)
            self.done += len(found.counts)
            self.transitions += int(found.tally[TRANSITIONS])
            self.most_nodes = max(self.most_nodes, int(found.tally[MOST_NODES]))
            if wider:
                self.states.widen(wider)
            if wider or len(found.counts) < end - first:
                break
        for part in self.threads.map(_Found.as_graph, kept):
            self.starts.frombytes((part.starts[1:] + len(self.successors)).tobytes())
            self.successors.frombytes(part.data.data)

    def _spans(self) -> list[tuple[int, int]]:
        """The states of each task. A lone task's may include some that it has yet to find."""
        share = max(1, TASK * self.done // (self.transitions + self.done)) if self.done else 1
        waiting, threads = len(self.states) - self.done, self.threads.number
        if threads == 1 or waiting < share // SMALLEST_SHARE * threads or not self.done:
            return [(self.done, self.done + TASK)]
        # The first few say little of the rest.
        share = min(share, self.done, -(-waiting // threads))
        end = self.done + min(waiting, TASKS_A_THREAD * threads * share)
        return list(pairwise([*range(self.done, end, share), end]))

    def _task(self, is_alone: bool, span: tuple[int, int]) -> tuple[_Found, list[int] | None]:
        """Gives also the row of a state that does not fit the fields, if it stopped for one."""
        table, program = self.states.table, self.threads.program
        found = self._room(table.width)
        arguments = table, *span, is_alone, found, self.happens
        is_wider = self.threads.run(_successors, *arguments, handled=WIDER_STATES)
        return found.trimmed(table.width), program.row(program.work[w.NODE]) if is_wider else None

    def _room(self, width: int) -> _Found:
        """Each thread keeps one, since new memory costs about as much as filling it does."""
        found: _Found | None = getattr(self._own, "found", None)
        if found is None or len(found.new_keys) < width * len(found.successors):
            found = self._own.found = _Found.empty(width)
        found.tally[:] = 0
        return found

    def order(self) -> Order:
        fields, keys = self.states.table.fields, self.states.keys
        self.states.clear()
        found = components_of(Successors(_moved(self.starts), _moved(self.successors)))
        order, firsts, cyclic, level = found.by_level()
        del found
        totals = self.transitions, self.most_nodes, self.happens
        return Order(States(fields, keys[order]), int(firsts[0]), firsts, level, cyclic, *totals)


def _moved(grown: "array[int]") -> Array:
    """A piece at a time, so as never to hold two copies. NumPy asks the system for huge pages, in
    which reading at random is much quicker."""
    found = np.empty(len(grown), grown.typecode)
    for first in reversed(range(0, len(grown), PIECE)):
        found[first : first + PIECE] = np.frombuffer(grown[first:], grown.typecode)
        del grown[first:]
    return found


@hot
def _successors(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    first: int,
    end: int,
    is_alone: bool,
    found: _Found,
    happens: Flags,
) -> int:
    """List the moves from these states, until twice a task's work is done."""
    work, tally, width = unchecked(workspace), unchecked(found.tally), table.width
    states, keys = unchecked(move.states), unchecked(move.keys)
    most = len(found.successors) - w.MOST_OUTCOMES
    while first + tally[DONE] < min(end, table.size[0]) and tally[TRANSITIONS] <= most:
        unpack(table.fields, table.keys, (first + tally[DONE]) * width, work, w.ROWS)
        status = open_move(work, entries, move)
        if status:
            return status
        if not look_up(work, table, move):
            return WIDER_STATES
        count = move.counts[STATES]
        for index in range(count):
            number = states[index]
            if number < 0 and is_alone:
                number = add_key(table, keys, index * width)
            if number < 0:
                for word in range(width):
                    few_turns()
                    found.new_keys[tally[NEW] * width + word] = keys[index * width + word]
                number, tally[NEW] = -1 - tally[NEW], tally[NEW] + 1
            found.successors[np.uint64(tally[FOUND] + index)] = number
        for mark in range(w.MARKS, work[w.NEXT_MARK], w.MARK_SIZE):
            # Threads share these flags, and each write would take them from the others' caches.
            if work[mark + w.NAME] != DROPPED and not happens[np.uint64(work[mark + w.NAME])]:
                happens[work[mark + w.NAME]] = True
        found.counts[tally[DONE]] = count
        tally[MOST_NODES] = max(tally[MOST_NODES], move.counts[NODES])
        tally[DONE] += 1
        tally[FOUND] += count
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
