"""Many games in progress, which take some moves at a time and record them.

Training and matches both play here. A move's *gain* is what it gives each team, less its
luck: at each step of an open move, how far the network's value of what happened exceeds its value
of what might have. Luck averages to nothing, so the gains add up to an unbiased result of a game
that varies far less than the real one.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import CLOSED, Move
from ludochain.engine.nodes import kind_of
from ludochain.network.greedy import (
    NEW_ENDING,
    Mover,
    Stakes,
    Valuation,
    earned,
    has_payoffs,
    next_seat,
    place_of,
    reach_node,
)
from ludochain.network.network import Network
from ludochain.network.threads import ValuingThreads
from ludochain.policies.protocol import BY_NETWORK
from ludochain.sampling.steps import copy_row, drawn, outcomes, uniform
from ludochain.sampling.streams import draw

#: Besides the numbers of `Policy.compiled_number`: greedy on a `Pairing`'s first or second network.
FIRST_NETWORK, SECOND_NETWORK = BY_NETWORK, BY_NETWORK - 1

# What follows a move. After EXPLORED the game goes on, but a random choice replaced a greedy one.
GOES_ON, EXPLORED, ENDED, CAPPED = range(4)

# A board's counts. Of its game: the seat to move, whether that has moved in this turn already, and
# the moves so far. Then the number of the last move's ending, if it had one.
SEAT, HAS_MOVED, AGE, ENDING = range(4)
# Of all its games: how many are left, their moves, the moves in this segment, and the outcomes that
# the rules have yielded, which are a measure of work.
GAMES_LEFT, MOVES, FILLED, OUTCOMES, COUNTS = range(4, 9)


class Pairing(NamedTuple):
    """How a board's learner plays, and how the other teams do."""

    learners_policy: int
    others_policy: int
    first: Network
    second: Network
    #: Whether a greedy move is opened at its start, and not at its first choice.
    whole: bool


class Boards(NamedTuple):
    """A *board* has one game after another. Each array has a row for each board."""

    state: Ints
    counts: Ints
    #: The learner's team, or -1 if all teams are learners.
    learner: Ints
    #: The chance that a greedy choice is replaced by a random one.
    exploration: Floats
    #: The sums of the gains and of the luck, discounted as the game is.
    gains: Floats
    luck: Floats
    key: Ints


class Segment(NamedTuple):
    """Each board's latest moves. `state` and `seat` also have the position after the last."""

    state: Ints
    seat: Ints
    gain: Floats
    sequel: Ints


class _Limits(NamedTuple):
    start: Ints
    #: A game is ended after so many moves.
    cap: int


class Arena:
    """Some boards in play. A board's games follow from its key, whatever the threads."""

    def __init__(
        self, threads: ValuingThreads, random: np.random.Generator, boards: int, cap: int
    ) -> None:
        program = threads.program
        self.threads, self.limits = threads, _Limits(program.start, cap)
        self.boards = Boards(
            state=np.tile(program.start, (boards, 1)),
            counts=np.zeros((boards, COUNTS), np.int64),
            learner=np.full(boards, -1),
            exploration=np.zeros(boards),
            gains=np.zeros((boards, threads.teams.count)),
            luck=np.zeros((boards, threads.teams.count)),
            key=random.integers(2**63, size=boards),
        )
        self.boards.counts[:, GAMES_LEFT] = np.iinfo(np.int64).max

    def new_segment(self, length: int) -> Segment:
        boards, width = self.boards.state.shape
        self.boards.counts[:, FILLED] = 0
        return Segment(
            state=np.zeros((boards, length + 1, width), np.int64),
            seat=np.zeros((boards, length + 1), np.int64),
            gain=np.zeros((boards, length, self.threads.teams.count)),
            sequel=np.zeros((boards, length), np.int64),
        )

    def shares(self) -> list[slice]:
        """The boards in parts, enough to keep all the threads busy."""
        boards, threads = len(self.boards.state), self.threads.number
        size = boards if threads == 1 else -(-boards // (2 * threads))
        return [slice(first, first + size) for first in range(0, boards, size)]

    def fill(self, segment: Segment, pairing: Pairing, share: slice) -> None:
        """Play these boards' part of a new segment, on this thread."""
        boards = Boards._make(each[share] for each in self.boards)
        part = Segment._make(each[share] for each in segment)
        self.threads.run(
            _fill, pairing, self.limits, boards, part, np.empty(self.threads.teams.count)
        )

    def play(self, pairing: Pairing, length: int) -> Segment:
        """So many moves on each board, or fewer on one that has no games left."""
        segment = self.new_segment(length)
        run_all(self.threads, [partial(self.fill, segment, pairing, s) for s in self.shares()])
        return segment

    def play_one_each(self, pairing: Pairing) -> Iterator[Segment]:
        """Play one game on each board. Only the first `FILLED` moves of a segment were made."""
        self.boards.counts[:, GAMES_LEFT] = 1
        while self.boards.counts[:, GAMES_LEFT].any():
            yield self.play(pairing, 64)


def run_all(threads: ValuingThreads, tasks: list[Callable[[], None]]) -> None:
    list(threads.map(lambda task: task(), tasks))


@hot
def _fill(
    workspace: Ints,
    entries: Ints,
    move: Move,
    pairing: Pairing,
    limits: _Limits,
    boards: Boards,
    segment: Segment,
    luck: Floats,
    stakes: Stakes,
    valuation: Valuation,
) -> int:
    """A move that asks for something changes no board, and is simply made again."""
    work = unchecked(workspace)
    for board in range(len(boards.state)):
        counts, state = boards.counts[board], boards.state[board]
        while True:
            step = counts[FILLED]
            copy_row(state, 0, segment.state[board, step], 0)
            segment.seat[board, step] = counts[SEAT]
            if step == segment.sequel.shape[1] or not counts[GAMES_LEFT]:
                break
            copy_row(state, 0, work, w.ROWS)
            way, gain = _way(pairing, boards, board, stakes), segment.gain[board, step]
            status, last, sequel = _move(work, entries, move, way, gain, luck, stakes, valuation)
            if status:
                return status
            # A finish ends the turn, even if Again led to it.
            if not last and counts[HAS_MOVED] and stakes.event == moves.TURNS:
                gain[stakes.team_of_seat[counts[SEAT]]] += 1
            for team in range(len(gain)):
                gain[team] -= luck[team]
                boards.gains[board, team] += stakes.discount ** float(counts[AGE]) * gain[team]
                boards.luck[board, team] += stakes.discount ** float(counts[AGE]) * luck[team]
            if sequel != ENDED and counts[AGE] + 1 >= limits.cap:
                sequel = CAPPED
            segment.sequel[board, step] = sequel
            counts[OUTCOMES] += _outcomes_yielded(work, move)
            _go_on(work, last, sequel, limits.start, state, counts, stakes)
    return 0


class _Way(NamedTuple):
    """How one move is made."""

    policy: int
    mover: Mover
    whole: bool
    exploration: float
    stream: np.uint64


@inner
def _way(pairing: Pairing, boards: Boards, board: int, stakes: Stakes) -> _Way:
    seat, learner = boards.counts[board, SEAT], boards.learner[board]
    is_learner = learner < 0 or learner == stakes.team_of_seat[seat]
    policy = pairing.learners_policy if is_learner else pairing.others_policy
    network = pairing.second if policy == SECOND_NETWORK else pairing.first
    exploration = boards.exploration[board] if is_learner else 0.0
    stream = draw(np.uint64(boards.key[board]), boards.counts[board, MOVES])
    return _Way(policy, Mover(network, seat, learner), pairing.whole, exploration, stream)


@inner
def _move(
    work: Ints,
    entries: Ints,
    move: Move,
    way: _Way,
    given: Floats,
    luck: Floats,
    stakes: Stakes,
    valuation: Valuation,
) -> tuple[int, int, int]:
    """Make a move, and fill in what it gave each team and their luck.

    Gives a status, the outcome that was taken last if there was any, and the move's sequel.
    """
    mover, own = way.mover, stakes.team_of_seat[way.mover.seat]
    row, node, outcome, draws, sequel = w.ROWS, CLOSED, 0, 0, GOES_ON
    given[:] = luck[:] = 0
    while row == w.ROWS or kind_of(work, row) >= w.FIRST_CALL:
        status = 0
        if way.policy >= 0:
            status, _, _ = outcomes(work, entries, row, way.policy)
        elif node == CLOSED:
            status, node = reach_node(work, entries, move, row, way.whole, mover, stakes, valuation)
        if status:
            return status, 0, 0
        begin, end, at = work[w.FIRST], work[w.NEXT_OUTCOME], node * moves.NODE_SIZE
        if node != CLOSED:
            begin, end = move.nodes[at + moves.FIRST], move.nodes[at + moves.END]
        if begin == end:
            return 0, 0, ENDED
        outcome, _ = drawn(work, begin, end, way.stream, draws)
        if node != CLOSED and move.nodes[at + moves.CHOICE]:
            if uniform(way.stream, draws + 1) >= way.exploration:
                outcome = valuation.chosen[node]
            elif outcome != valuation.chosen[node]:
                sequel = EXPLORED
        given[own] += earned(work, outcome, stakes)
        if node != CLOSED:
            place = place_of(work, outcome, move)
            luck[own] += earned(work, outcome, stakes)
            for team in range(len(luck)):
                luck[team] += valuation.values[place, team] - valuation.values[node, team]
            node = place
        row, draws = work[outcome + w.AFTER], draws + 2
    ending = kind_of(work, row)
    if ending == w.PLAYING:
        return 0, outcome, sequel
    if not has_payoffs(work, ending, stakes):
        return NEW_ENDING, 0, 0
    for team in range(len(given)):
        given[team] += stakes.payoffs[ending, mover.seat, team]
    return 0, outcome, ENDED


@inner
def _outcomes_yielded(work: Ints, move: Move) -> int:
    """In the last move. Those that were kept from an earlier one do not count."""
    first = move.counts[moves.ENDS] if work[w.OPENED] else w.OUTCOMES
    return 1 + (work[w.NEXT_OUTCOME] - first) // w.OUTCOME_SIZE  # type: ignore[no-any-return]


@inner
def _go_on(
    work: Ints, last: int, sequel: int, start: Ints, state: Ints, counts: Ints, stakes: Stakes
) -> None:
    """Put a board in the state after its move, or at the start of its next game."""
    counts[FILLED] += 1
    counts[MOVES] += 1
    counts[ENDING] = kind_of(work, work[last + w.AFTER]) if last else 0
    if sequel >= ENDED:
        copy_row(start, 0, state, 0)
        counts[SEAT] = counts[HAS_MOVED] = counts[AGE] = 0
        counts[GAMES_LEFT] -= 1
    else:
        copy_row(work, work[last + w.AFTER], state, 0)
        passes = int(work[last + w.ENDS_TURN] > 0)
        counts[SEAT], counts[HAS_MOVED] = next_seat(stakes, counts[SEAT], passes), 1 - passes
        counts[AGE] += 1
