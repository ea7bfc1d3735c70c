"""Direct play of compiled rules. A seed gives the games that `direct.py` plays in Python.

This second player is over a hundred times as fast: see `python -m benchmarks direct_play`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import comparison, moves
from ludochain.engine.best import StateValues, best_choice, value_move
from ludochain.engine.moves import CLOSED, Move
from ludochain.engine.nodes import end_of, kind_of, real
from ludochain.engine.program import Program
from ludochain.engine.rows import same
from ludochain.engine.threads import Threads
from ludochain.policies.protocol import GREEDY
from ludochain.policies.solution import Solution
from ludochain.sampling.direct import Games, lineup_of
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.steps import copy_row, drawn, outcomes
from ludochain.sampling.streams import draw
from ludochain.sampling.tallies import CAPPED, STEPS_A_TURN, STUCK

#: A kernel asks for a column for one more event.
NEW_EVENT = -9
DONE, HAS_AMOUNTS = range(2)

#: A status; the node's index if its move is open, or else `CLOSED`; and where the outcomes that the
#: mover may take begin and end.
Step: TypeAlias = tuple[int, int, int, int]
#: Each state's value under best play, and room for those of a move's nodes.
Best: TypeAlias = tuple[StateValues, Floats]


class Plan(NamedTuple):
    start: Ints
    #: Each seat's policy.
    lineup: Ints
    key: np.uint64
    #: The number of the first game.
    first: int
    most_turns: int
    #: For each game, the moves after which it is stopped. Empty if none is.
    most_moves: Ints


class Record(NamedTuple):
    turns: Ints
    #: The row of each game's last state.
    last: Ints
    #: By event, seat and game. `column` has each name's index there, or -1.
    totals: Floats
    column: Ints
    #: How many games are done, and whether any amount was more than a count.
    counts: Ints


class CompiledPlayer:
    """Raises `Obstacle`, or the error that Python meets."""

    def __init__(self, program: Program, replicate: Replicate, solution: Solution | None) -> None:
        comparison.compare_along_a_game(program)
        self.program, self.key, rules = program, replicate.key("direct"), program.rules
        self.most_turns = min(replicate.cap * rules.players, CAPPED - 1)
        written, lineup = list(program.policies), lineup_of(rules, solution)
        self.lineup = np.array([policy.compiled_number(written) for policy in lineup])
        self.threads = Threads(program, 1)
        self.best = solution.state_values if solution else None

    def play(self, first: int, count: int, most_moves: Ints | None) -> Games:
        program, events = self.program, list[str]()
        stops = np.empty(0, np.int64) if most_moves is None else most_moves
        plan = Plan(program.start, self.lineup, self.key, first, self.most_turns, stops)
        record = Record(
            turns=np.empty(count, np.int64),
            last=np.zeros((count, len(program.start)), np.int64),
            totals=np.zeros((0, len(self.lineup), count)),
            column=np.full(program.event_names, -1),
            counts=np.zeros(2, np.int64),
        )
        best = (self.best, np.empty(w.MOST_OUTCOMES)) if self.best else None
        while self._run(plan, record, best):
            record.column[name := program.work[w.NODE]] = len(events)
            events.append(program.codec.text(name))
            program.source.met(events, decides=False)
            record = record._replace(totals=np.pad(record.totals, [(0, 1), (0, 0), (0, 0)]))
        ended, endings = record.turns < CAPPED, np.full(count, -1)
        last = record.last[ended]
        _, firsts, endings[ended] = np.unique(last.view(f"V{8 * last.shape[1]}")[:, 0], True, True)
        terminals = [*map(program.state, last[firsts].tolist())]
        totals = dict(zip(events, record.totals, strict=True))
        return Games(record.turns, endings, terminals, totals, bool(record.counts[HAS_AMOUNTS]))

    def _run(self, plan: Plan, record: Record, best: Best | None) -> int:
        kernel: Callable[..., int] = _play_best if best else _play
        return self.threads.run(kernel, plan, record, best, handled=NEW_EVENT)


def games_by(outcomes_of: Callable[..., Step]) -> Callable[..., int]:
    """The loop that plays games, given what runs each node for the seat that is to move.

    Each way of choosing has a kernel of its own, so that no game waits for another's to compile.
    """

    @inner
    def games(work: Ints, entries: Ints, move: Move, plan: Plan, record: Record, known: Any) -> int:
        """A game that asks for more room is played again from its start."""
        while record.counts[DONE] < len(record.turns):
            game = record.counts[DONE]
            stream, row, node, ends_turn = draw(plan.key, plan.first + game), w.ROWS, CLOSED, 1
            turns = steps = draws = seat = 0
            moves_left = plan.most_moves[game] if len(plan.most_moves) else -1
            copy_row(plan.start, 0, work, w.ROWS)
            for event in range(len(record.totals)):
                for other in range(len(plan.lineup)):
                    record.totals[event, other, game] = 0
            while True:
                status, node, begin, end = outcomes_of(
                    work, entries, move, row, node, plan.lineup[seat], seat, known
                )
                if status:
                    return status
                if begin == end:
                    turns += 1 - ends_turn
                    copy_row(work, w.ROWS, record.last[game], 0)
                    break
                if row == w.ROWS and moves_left == 0:
                    copy_row(work, w.ROWS, record.last[game], 0)
                    break
                moves_left -= row == w.ROWS
                if turns == plan.most_turns or steps == STEPS_A_TURN * plan.most_turns:
                    turns = CAPPED
                    break
                outcome, is_random = drawn(work, begin, end, stream, draws)
                may_stick = row == w.ROWS and moves_left < 0
                if may_stick and _stays(work, outcome, outcome + 1) and _stays(work, begin, end):
                    turns = STUCK
                    break
                if not _counted(work, outcome, record, seat):
                    return NEW_EVENT
                row, ends_turn = work[outcome + w.AFTER], work[outcome + w.ENDS_TURN]
                turns, steps, draws = turns + ends_turn, steps + 1, draws + is_random
                seat = 0 if seat + ends_turn == len(plan.lineup) else seat + ends_turn
                node = CLOSED if node == CLOSED else -1 - work[outcome + w.TARGET]
                if kind_of(work, row) < w.FIRST_CALL:
                    copy_row(work, row, work, w.ROWS)
                    row, node = w.ROWS, CLOSED
            record.turns[game], record.counts[DONE] = turns, game + 1
        return 0

    return games


@inner
def plain_outcomes(
    work: Ints, entries: Ints, move: Move, row: int, node: int, policy: int, seat: int, known: Any
) -> Step:
    """Under random play or a written policy."""
    status, begin, end = outcomes(work, entries, row, policy)
    return status, CLOSED, begin, end


@inner
def best_outcomes(
    work: Ints, entries: Ints, move: Move, row: int, node: int, policy: int, seat: int, known: Best
) -> Step:
    """The same, or under best play only the best choice. Its move is valued at the start."""
    if policy != GREEDY:
        return plain_outcomes(work, entries, move, row, node, policy, seat, None)
    best, node_values = known
    view = seat % len(best.passing_signs)
    if row == w.ROWS:
        status = value_move(work, entries, move, best, view, node_values)
        if status:
            return status, CLOSED, 0, 0
        node = move.counts[moves.NODES] - 1
    at = node * moves.NODE_SIZE
    if not move.nodes[at + moves.CHOICE]:
        return 0, node, move.nodes[at + moves.FIRST], move.nodes[at + moves.END]
    chosen = best_choice(work, move.nodes[at + moves.FIRST], node, move, best, view, node_values)
    return 0, node, chosen, chosen + w.OUTCOME_SIZE


_plain_games, _best_games = games_by(plain_outcomes), games_by(best_outcomes)


@hot
def _play(work: Ints, entries: Ints, move: Move, plan: Plan, record: Record, best: None) -> int:
    return _plain_games(unchecked(work), entries, move, plan, record, best)


@hot
def _play_best(
    work: Ints, entries: Ints, move: Move, plan: Plan, record: Record, best: Best
) -> int:
    return _best_games(unchecked(work), entries, move, plan, record, best)


@inner
def _counted(work: Ints, outcome: int, record: Record, seat: int) -> bool:
    """False at an event that has no column yet, whose name is left as `work[NODE]`."""
    for mark in range(work[outcome + w.FIRST_MARK], work[outcome + w.LAST_MARK], w.MARK_SIZE):
        column, size = record.column[work[mark + w.NAME]], real(work[mark + w.AMOUNT])
        if column < 0:
            work[w.NODE] = work[mark + w.NAME]
            return False
        record.totals[column, seat, record.counts[DONE]] += size
        record.counts[HAS_AMOUNTS] |= size != 1
    return True


@inner
def _stays(work: Ints, begin: int, end: int) -> bool:
    """Whether all these outcomes that can happen lead back to the move's state."""
    for outcome in range(begin, end, w.OUTCOME_SIZE):
        if real(work[outcome + w.WEIGHT]) and not same(
            work, w.ROWS, end_of(work, w.ROWS), work, work[outcome + w.AFTER]
        ):
            return False
    return True
