"""Backward induction for a game in *stages*, where all ways to a state take equally many moves.

Yahtzee is one, since each move fills a box. Such a game needs no order to be found first. It is
searched depth first, a batch of states at a time, and a batch's transitions are kept until all that
they lead to is solved. So each move is run once, where `graph.py` and `bounds.py` run it twice.
"""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import comparison, moves
from ludochain.engine.moves import Move
from ludochain.engine.nodes import WRONG_SUM
from ludochain.engine.states import States, StateTable
from ludochain.solve.large import blocks
from ludochain.solve.large.blocks import Block, SweepSettings
from ludochain.solve.large.filling import add_move
from ludochain.solve.large.graph import Listed
from ludochain.solve.large.reached import DONE, FOUND, Census, Reached, has_room, reach, task_room
from ludochain.solve.large.side_by_side import sweep_side_by_side

#: A batch has so many tasks' work, whatever the number of threads.
TASKS = 8
#: Fewer states are not worth a thread.
FEWEST_STATES = 8
#: A longer game, or one whose batches take more memory, is left to `graph.py`.
MOST_STAGES, MOST_BYTES = 100, 10**9

UNOPENED, WAITING, SOLVED = range(3)


class _Part(NamedTuple):
    """Some of a batch. Its block has rows of its own: the calls', the successors', the states'."""

    numbers: Ints
    reached: Reached
    block: Block
    call_rows: int
    #: The row of a state that does not fit the fields, if the part was cut short by one.
    wider: list[int] | None


def by_stages(
    census: Census, settings: SweepSettings, endings: Callable[[Ints], Floats]
) -> tuple[Listed, Floats] | None:
    """The states and their bounds, or None as soon as the game turns out not to be in stages.

    The `census` must be new. `endings` gives the bounds of terminal states, from their kinds of
    row. A turn must not count as an event, since whether a state ends the game is not yet known on
    the way to it.
    """
    induction = _Induction(census, settings, endings)
    if not induction.solves(np.zeros(1, np.int32), stage=0, held=0):
        return None
    size = len(census.states)
    comparison.compare_narrow_nodes(census.threads.program, census.states)
    terminal = np.zeros(size, np.bool_)
    terminal[np.concatenate(induction.terminals)] = True
    order = np.argsort(~terminal, kind="stable")
    states = States(census.states.table.fields, census.states.keys[order])
    listed = Listed(states, int(terminal.sum()), census.transitions, census.happens)
    return listed, induction.values[order]


class _Induction:
    def __init__(
        self, census: Census, settings: SweepSettings, endings: Callable[[Ints], Floats]
    ) -> None:
        self.threads, self.census = census.threads, census
        self.settings, self.endings = settings, endings
        self.status, self.values = np.zeros(1, np.int8), np.zeros((1, len(settings.passed)))
        self.terminals: list[Ints] = []
        self._own = threading.local()

    def solves(self, numbers: Ints, stage: int, held: int) -> bool:
        """Whether these states can be solved. The earlier stages hold so many bytes."""
        while len(numbers := numbers[self.status[numbers] != SOLVED]):
            parts = self._opened(numbers[: TASKS * self.census.share])
            total = held + sum(array.nbytes for part in parts for array in part.block)
            self.census.check_limits(total + self.values.nbytes)
            onward = np.concatenate([part.reached.successors for part in parts])
            onward = np.unique(onward[self.status[onward] != SOLVED])
            if (self.status[onward] == WAITING).any() or stage > MOST_STAGES or total > MOST_BYTES:
                return False
            if not self.solves(onward, stage + 1, total):
                return False
            list(self.threads.map(self._solve, parts))
        return True

    def _opened(self, numbers: Ints) -> list[_Part]:
        """Open the moves from the first of these states, and usually from all."""
        census, parts = self.census, []
        tasks = min(self.threads.number, len(numbers) // FEWEST_STATES)
        spans = np.array_split(numbers, max(tasks, -(-len(numbers) // census.share)))
        for span, part in zip(spans, list(self.threads.map(self._open, spans)), strict=True):
            census.add(part.reached)
            parts.append(part)
            if part.wider:
                census.states.widen(part.wider)
            if len(part.numbers) < len(span):
                break
        if (size := len(census.states)) > len(self.status):
            self.status = np.pad(self.status, (0, size))
            self.values = np.pad(self.values, [(0, size), (0, 0)])
        for part in parts:
            self.status[part.numbers] = WAITING
            if len(terminal := part.numbers[part.reached.counts == 0]):
                kinds = census.states.rows(terminal)[:, 0] >> w.KIND_SHIFT
                self.status[terminal], self.values[terminal] = SOLVED, self.endings(kinds)
                self.terminals.append(terminal)
        return parts

    def _open(self, numbers: Ints) -> _Part:
        if not hasattr(self._own, "block"):
            self._own.block = Block.empty(task_room(), self.settings)
        block = self._own.block
        reached, wider = self.census.run(_record, numbers, self.settings, block)
        call_rows = len(self.threads.move.states)
        return _Part(numbers[: len(reached.counts)], reached, block.trimmed(), call_rows, wider)

    def _solve(self, part: _Part) -> None:
        numbers, successors = part.numbers[part.reached.counts > 0], part.reached.successors
        own = part.call_rows + len(successors)
        rows = np.zeros((own + len(numbers), self.values.shape[1]))
        self.values.take(successors, axis=0, out=rows[part.call_rows : own])
        sweep_side_by_side(part.block, self.settings, rows, own, part.call_rows)
        self.status[numbers], self.values[numbers] = SOLVED, rows[own:]


@hot
def _record(
    workspace: Ints,
    entries: Ints,
    move: Move,
    table: StateTable,
    reached: Reached,
    happens: Flags,
    numbers: Ints,
    settings: SweepSettings,
    block: Block,
) -> int:
    """It begins anew each time, since a `Move` with more room needs more rows for its calls."""
    work, states = unchecked(workspace), unchecked(move.states)
    for index in range(len(reached.tally)):
        reached.tally[index] = 0
    for index in range(blocks.FILLED_SIZE):
        block.filled[index] = 0
    while reached.tally[DONE] < len(numbers) and has_room(reached):
        state, first = numbers[reached.tally[DONE]], len(move.states) + reached.tally[FOUND]
        status = reach(work, entries, move, table, reached, happens, state, False)
        if status:
            return status
        for index in range(move.counts[moves.STATES]):
            states[index] = 2 * (first + index)
        if move.counts[moves.STATES] and not add_move(work, move, settings, 0, block, False):
            return WRONG_SUM
    return 0
