"""Games in which every choice is made at random, as a first look at rules that cannot be listed."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine.moves import Move
from ludochain.engine.nodes import kind_of
from ludochain.engine.program import Program
from ludochain.engine.threads import Threads
from ludochain.learning.cost import seconds_of_node
from ludochain.model.endings import Ending, numbered
from ludochain.policies.protocol import UNIFORM
from ludochain.sampling.steps import copy_row, drawn, outcomes
from ludochain.sampling.streams import draw

# The counts: the seat to move, the game's number, its moves, and all games' moves.
SEAT, GAME, AGE, MOVES, COUNTS = range(5)


class Visits(NamedTuple):
    """The states at which some moves began, in order."""

    state: Ints
    seat: Ints
    game: Ints


class _SoFar(NamedTuple):
    state: Ints
    counts: Ints
    seconds: Floats
    #: By the program's numbers for events, and by endings' numbers: which have been seen.
    events: Flags
    endings: Flags


class RandomPlay:
    """The games are always the same ones."""

    def __init__(self, program: Program, cap: int) -> None:
        """A game is given up after `cap` moves."""
        self.program, self.cap, self.threads = program, cap, Threads(program, 1)
        seen = (np.zeros(size, np.bool_) for size in (program.event_names, w.FIRST_CALL))
        self._so_far = _SoFar(program.start.copy(), np.zeros(COUNTS, np.int64), np.zeros(1), *seen)

    def more(self, moves: int) -> Visits:
        """Go on for so many moves."""
        seats, games = np.zeros((2, moves), np.int64)
        visits = Visits(np.zeros((moves, len(self.program.start)), np.int64), seats, games)
        rules = self.program.start, self.program.rules.players, self.cap
        self.threads.run(_play, *rules, self._so_far, visits)
        return visits

    @property
    def moves(self) -> int:
        return int(self._so_far.counts[MOVES])

    @property
    def games(self) -> int:
        """Those that have been begun."""
        return int(self._so_far.counts[GAME]) + 1

    @property
    def seconds(self) -> float:
        """The work so far, as `cost.py` counts it."""
        return float(self._so_far.seconds[0])

    @property
    def events(self) -> list[str]:
        return sorted(map(self.program.codec.text, np.flatnonzero(self._so_far.events).tolist()))

    @property
    def endings(self) -> list[Ending]:
        return [numbered(each) for each in np.flatnonzero(self._so_far.endings).tolist() if each]


@hot
def _play(
    workspace: Ints,
    entries: Ints,
    move: Move,
    start: Ints,
    seats: int,
    cap: int,
    so_far: _SoFar,
    visits: Visits,
) -> int:
    work, counts = unchecked(workspace), so_far.counts
    for index in range(len(visits.state)):
        copy_row(so_far.state, 0, visits.state[index], 0)
        copy_row(so_far.state, 0, work, w.ROWS)
        visits.seat[index], visits.game[index] = counts[SEAT], counts[GAME]
        stream, row, draws, passes = draw(np.uint64(0), counts[MOVES]), w.ROWS, 0, 0
        while not draws or kind_of(work, row) >= w.FIRST_CALL:
            status, begin, end = outcomes(work, entries, row, UNIFORM)
            if status:
                return status
            so_far.seconds[0] += seconds_of_node(work)
            if begin == end:
                break
            outcome, _ = drawn(work, begin, end, stream, draws)
            for mark in range(
                work[outcome + w.FIRST_MARK], work[outcome + w.LAST_MARK], w.MARK_SIZE
            ):
                so_far.events[work[mark + w.NAME]] = True
            row, passes, draws = work[outcome + w.AFTER], work[outcome + w.ENDS_TURN], draws + 1
        so_far.endings[kind_of(work, row)] = True
        counts[MOVES], counts[AGE] = counts[MOVES] + 1, counts[AGE] + 1
        if draws and kind_of(work, row) == w.PLAYING and counts[AGE] < cap:
            copy_row(work, row, so_far.state, 0)
            counts[SEAT] = (counts[SEAT] + (passes > 0)) % seats
        else:
            copy_row(start, 0, so_far.state, 0)
            counts[SEAT], counts[GAME], counts[AGE] = 0, counts[GAME] + 1, 0
    return 0
