"""List a large game's states on all threads, and put them in the order in which they are solved.

Only which states lead to which is kept, and only until the order is known. That is why this is not
`engine/listing.py`, whose model takes several times the memory: see `python -m benchmarks twins`.
"""

from array import array
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import hot, unchecked
from ludochain.engine import comparison
from ludochain.engine.moves import Move
from ludochain.engine.states import States, StateTable
from ludochain.solve.large.components import components_of
from ludochain.solve.large.reached import DONE, Census, Reached, has_room, reach
from ludochain.solve.large.successors import Successors

#: Threads are given up to so many tasks each, and none under this fraction of the usual size.
TASKS_A_THREAD, SMALLEST_SHARE = 4, 16
#: So many numbers are moved at once.
PIECE = 2**21


class Listed(NamedTuple):
    """All of a game's states. The terminal ones come first."""

    states: States
    terminals: int
    transitions: int
    #: Whether each name in the program's codec is that of an event which happens.
    happens: Flags


class Order(NamedTuple):
    """Each component follows all that it leads to."""

    listed: Listed
    #: The first state of each that is not terminal, and then the number of states.
    firsts: Ints
    #: For each: the longest way from it through others, and whether it has a cycle.
    level: Ints
    cyclic: Flags
    #: In any one move.
    most_nodes: int


class Search:
    """Breadth first. Its methods raise `TooLarge`, `Obstacle`, or the error that Python meets."""

    def __init__(self, census: Census) -> None:
        self.threads, self.census = census.threads, census
        self.starts, self.successors = array("q", [0]), array("B")

    def grows_long(self) -> bool:
        """Search until it is clear whether the game has many states or transitions."""
        census = self.census
        while census.done < len(census.states):
            self._advance()
            if census.is_long:
                return True
        return False

    def order(self) -> Order:
        """Search to the end."""
        census, states = self.census, self.census.states
        while census.done < len(states):
            self._advance()
        comparison.compare_narrow_nodes(self.threads.program, states)
        census.progress(
            f"All {len(states):,} states are found. They are now put in order.", last=True
        )
        fields, keys = states.table.fields, states.keys
        states.clear()
        found = components_of(Successors(_moved(self.starts), _moved(self.successors)))
        order, firsts, cyclic, level = found.by_level()
        del found
        totals = int(firsts[0]), census.transitions, census.happens
        listed = Listed(States(fields, keys[order]), *totals)
        return Order(listed, firsts, level, cyclic, census.most_nodes)

    def _advance(self) -> None:
        census, spans, kept = self.census, self._spans(), []
        tasks = self.threads.map(lambda span: census.run(_list, *span, len(spans) == 1), spans)
        for (first, end), (reached, wider) in zip(spans, list(tasks), strict=True):
            census.add(reached)
            kept.append(reached)
            if wider:
                census.states.widen(wider)
            if wider or len(reached.counts) < end - first:
                break
        for part in self.threads.map(_as_graph, kept):
            self.starts.frombytes((part.starts[1:] + len(self.successors)).tobytes())
            self.successors.frombytes(part.data.data)
        census.check_limits(held=len(self.successors))

    def _spans(self) -> list[tuple[int, int]]:
        """The states of each task.

        While too few wait for threads to share them, a lone task goes on to those that it finds.
        """
        done, share, threads = self.census.done, self.census.share, self.threads.number
        waiting = len(self.census.states) - done
        if threads == 1 or not done or waiting < share // SMALLEST_SHARE * threads:
            return [(done, np.iinfo(np.int32).max)]
        # The first few say little of the rest.
        share = min(share, done, -(-waiting // threads))
        end = done + min(waiting, TASKS_A_THREAD * threads * share)
        return list(pairwise([*range(done, end, share), end]))


def _as_graph(reached: Reached) -> Successors:
    origins = np.arange(len(reached.counts)).repeat(reached.counts)
    return Successors.of(len(reached.counts), origins, reached.successors)


def _moved(grown: "array[int]") -> Array:
    """A piece at a time, so as never to hold two copies. NumPy asks the system for huge pages, in
    which reading at random is much quicker."""
    found = np.empty(len(grown), grown.typecode)
    for first in reversed(range(0, len(grown), PIECE)):
        found[first : first + PIECE] = np.frombuffer(grown[first:], grown.typecode)
        del grown[first:]
    return found


@hot
def _list(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    reached: Reached,
    happens: Flags,
    first: int,
    end: int,
    is_alone: bool,
) -> int:
    work, state = unchecked(workspace), first + reached.tally[DONE]
    while state < min(end, table.size[0]) and has_room(reached):
        status = reach(work, entries, move, table, reached, happens, state, is_alone)
        if status:
            return status
        state += 1
    return 0
