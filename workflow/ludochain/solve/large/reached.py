"""The states that a task's moves lead to.

Threads look them up, and one then adds the new ones, so that no number depends on the threads.
"""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import few_turns, hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine.moves import EDGES, NODES, STATES, Move, look_up, open_move
from ludochain.engine.nodes import DROPPED, MORE_STATES, WIDER_STATES
from ludochain.engine.states import States, StateTable, add_key, expect, unpack
from ludochain.engine.threads import Threads
from ludochain.model.capacity import Memory, Progress
from ludochain.model.unlisted import TooLarge

#: The transitions that a thread is given at once, roughly.
TASK = 2**19
#: So many keys are looked up together.
BATCH = 32
#: While the order is found, which is when most is held.
BYTES_A_STATE = 28
#: A search is *long* once it has found more than either of these.
MANY_STATES, MANY_TRANSITIONS = 1_000_000, 10_000_000
#: To run the moves of so many states takes about as long as to ask whether a game is out of reach.
FEW_STATES = 2**14

# What a task has done: its states, their successors, those that were new, their transitions, and
# the most nodes in one move.
DONE, FOUND, NEW, TRANSITIONS, MOST_NODES, TALLY_SIZE = range(6)


def task_room() -> int:
    """The most transitions of a task, which stops after the move that passes twice the usual."""
    return 2 * TASK + w.MOST_OUTCOMES


class Reached(NamedTuple):
    tally: Ints
    #: For each state, how many it leads to. For each of those, its number, or if it is new, -1 less
    #: its index among the new keys.
    counts: Array
    successors: Array
    new_keys: Ints

    @classmethod
    def empty(cls, width: int) -> "Reached":
        tally, keys = np.zeros(TALLY_SIZE, np.int64), np.empty(task_room() * width, np.int64)
        return cls(tally, np.empty(TASK, np.int32), np.empty(task_room(), np.int32), keys)

    def trimmed(self, width: int) -> "Reached":
        sizes = TALLY_SIZE, self.tally[DONE], self.tally[FOUND], self.tally[NEW] * width
        return Reached._make(each[:size].copy() for each, size in zip(self, sizes, strict=True))


class Census:
    """The states that have been reached from the start, and totals over the known moves."""

    def __init__(
        self, threads: Threads, most_states: int, when_large: Callable[[], None] | None = None
    ) -> None:
        """`when_large` is called at each check of a long search with many states, until it ends."""
        self.threads, self.states = threads, States.of(threads.program.start[None])
        self.when_large = when_large
        self.most_states, self.memory, self.progress = most_states, Memory(), Progress()
        self.done = self.transitions = self.most_nodes = 0
        #: Whether each name in the program's codec is that of an event which happens.
        self.happens = np.zeros(threads.program.event_names, np.bool_)
        self._own = threading.local()

    @property
    def share(self) -> int:
        """How many states make a task, if the moves so far are typical."""
        return max(1, TASK * self.done // (self.transitions + self.done)) if self.done else 1

    @property
    def is_long(self) -> bool:
        return len(self.states) > MANY_STATES or self.transitions > MANY_TRANSITIONS

    def run(self, kernel: Callable[..., int], *arguments: Any) -> tuple[Reached, list[int] | None]:
        """Run a task on any thread. Its kernel calls `reach`, and may stop before its last state.

        Gives also the row of a state that does not fit the fields, if it stopped for one.
        """
        table, program = self.states.table, self.threads.program
        reached = self._room(table.width)
        given = table, reached, self.happens, *arguments
        is_wider = self.threads.run(kernel, *given, handled=WIDER_STATES)
        return reached.trimmed(table.width), program.row(program.work[w.NODE]) if is_wider else None

    def _room(self, width: int) -> Reached:
        """Each thread keeps one, since new memory costs about as much as filling it does."""
        reached: Reached | None = getattr(self._own, "reached", None)
        if reached is None or len(reached.new_keys) < width * len(reached.successors):
            reached = self._own.reached = Reached.empty(width)
        reached.tally[:] = 0
        return reached

    def add(self, reached: Reached) -> None:
        """Count a task's moves, and number its new states. No task may be running."""
        while _add_new(self.states.table, reached.successors, reached.new_keys) == MORE_STATES:
            self.states.grow()
        self.done += len(reached.counts)
        self.transitions += int(reached.tally[TRANSITIONS])
        self.most_nodes = max(self.most_nodes, int(reached.tally[MOST_NODES]))

    def check_limits(self, held: int) -> None:
        """Raise `TooLarge`, or tell of the progress. The search holds so many bytes of its own."""
        size = len(self.states)
        if size > self.most_states:
            raise TooLarge(
                f"the game has more than {self.most_states:,} states. Allow more with the key "
                "max_states."
            )
        needed = (BYTES_A_STATE + 8 * self.states.table.width) * size
        self.memory.require(needed + held, f"{size:,} states")
        if self.when_large and self.is_long and size > max(FEW_STATES, self.done):
            self.when_large()
        self.progress(f"{size:,} states are found, and the moves from {self.done:,} are known.")


@inner
def has_room(reached: Reached) -> bool:
    """Whether another move is sure to fit."""
    if reached.tally[DONE] == len(reached.counts):
        return False
    return reached.tally[TRANSITIONS] + w.MOST_OUTCOMES <= len(reached.successors)  # type: ignore[no-any-return]


@inner
def reach(
    work: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    reached: Reached,
    happens: Flags,
    state: int,
    is_alone: bool,
) -> int:
    """Open a state's move, and record where it leads. A lone task adds the new states itself."""
    tally, width = unchecked(reached.tally), table.width
    unpack(table.fields, table.keys, state * width, work, w.ROWS)
    status = open_move(work, entries, move)
    if status:
        return status
    if not look_up(work, table, move):
        return WIDER_STATES
    states, keys, count = unchecked(move.states), unchecked(move.keys), move.counts[STATES]
    for index in range(count):
        number = states[index]
        if number < 0 and is_alone:
            number = add_key(table, keys, index * width)
        if number < 0:
            for word in range(width):
                few_turns()
                reached.new_keys[tally[NEW] * width + word] = keys[index * width + word]
            number, tally[NEW] = -1 - tally[NEW], tally[NEW] + 1
        unchecked(reached.successors)[tally[FOUND] + index] = number
    for mark in range(w.MARKS, work[w.NEXT_MARK], w.MARK_SIZE):
        # Threads share these flags, and each write would take them from the others' caches.
        if work[mark + w.NAME] != DROPPED and not happens[np.uint64(work[mark + w.NAME])]:
            happens[work[mark + w.NAME]] = True
    reached.counts[tally[DONE]] = count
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
