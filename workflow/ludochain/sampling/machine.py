"""Direct play of compiled rules. A seed gives the games that `direct.py` plays in Python."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import comparison, moves
from ludochain.engine.best import Best, best_choice, value_move
from ludochain.engine.moves import Move
from ludochain.engine.nodes import ask, begin_move, end_of, kind_of, real, run, same
from ludochain.engine.program import Program
from ludochain.engine.threads import Threads
from ludochain.model.rules import BEST_RESPONSE, OPTIMAL
from ludochain.sampling.direct import Games
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.streams import draw
from ludochain.sampling.tallies import CAPPED, STEPS_A_TURN, STUCK

# In place of a written policy's number.
UNIFORM, BEST = 0, -1
#: A kernel asks for a column for one more event.
NEW_EVENT = -9


class _Record(NamedTuple):
    turns: Ints
    #: The row of each game's last state.
    last: Ints
    #: By event, seat and game. `column` has each name's place there, or -1.
    totals: Floats
    column: Ints
    #: How many games are done, and whether any amount was more than a count.
    counts: Ints


class CompiledPlayer:
    """Raises `Obstacle`, or the error that Python meets."""

    def __init__(self, program: Program, replicate: Replicate, solved: dict[str, Array]) -> None:
        comparison.compare_along_a_game(program)
        self.program, self.key, rules = program, replicate.key("direct"), program.rules
        self.most_turns = min(replicate.cap * rules.players, CAPPED - 1)
        numbers = {title: number for number, title in enumerate(program.policies, 1)}
        numbers[OPTIMAL] = numbers[BEST_RESPONSE] = BEST
        self.lineup = np.array(
            [numbers.get(each, UNIFORM) for each in rules.lineup or [""] * rules.players]
        )
        self.threads = Threads(program, 1)
        self.best = Best.of(solved, rules.players) if "values" in solved else None

    def play(self, first: int, count: int) -> Games:
        program, seats, events = self.program, len(self.lineup), list[str]()
        turns, last = np.empty(count, np.int64), np.zeros((count, len(program.start)), np.int64)
        column, counts = np.full(len(program.codec.numbers), -1), np.zeros(2, np.int64)
        totals, options = (
            np.zeros((0, seats, count)),
            (program.start, self.lineup, self.key, first, self.most_turns),
        )
        while True:
            record = _Record(turns, last, totals, column, counts)
            kernel, more = (
                (_play_best, [self.best, np.empty(w.MOST_OUTCOMES)]) if self.best else (_play, [])
            )
            if not self.threads.run(kernel, *options, record, *more, handled=NEW_EVENT):
                break
            column[name := program.work[w.NODE]] = len(events)
            events.append(program.codec.text(name))
            program.source.met(events, wins=False)
            totals = np.concatenate([totals, np.zeros((1, seats, count))])
        ended, endings = turns < CAPPED, np.full(count, -1)
        if (last[:, 0] >> w.KIND_SHIFT != w.PLAYING)[ended].all():
            _, firsts, endings[ended] = np.unique(last[ended, 0], True, True)
        else:
            _, firsts, endings[ended] = np.unique(
                last[ended].view(f"V{last.strides[0]}")[:, 0], True, True
            )
        states = [*map(program.state, last[ended][firsts].tolist())]
        return Games(
            turns, endings, states, dict(zip(events, totals, strict=True)), bool(counts[1])
        )


@hot
def _play(
    work: Ints,
    entries: Ints,
    move: Move,
    start: Ints,
    lineup: Ints,
    key: np.uint64,
    first: int,
    most_turns: int,
    record: _Record,
) -> int:
    return _games(
        unchecked(work), entries, move, start, lineup, key, first, most_turns, record, None, None
    )


@hot
def _play_best(
    work: Ints,
    entries: Ints,
    move: Move,
    start: Ints,
    lineup: Ints,
    key: np.uint64,
    first: int,
    most_turns: int,
    record: _Record,
    best: Best,
    worth: Floats,
) -> int:
    """Apart, so that a game without best play does not wait for it to be compiled."""
    return _games(
        unchecked(work), entries, move, start, lineup, key, first, most_turns, record, best, worth
    )


@inner
def _games(
    work: Ints,
    entries: Ints,
    move: Move,
    start: Ints,
    lineup: Ints,
    key: np.uint64,
    first: int,
    most_turns: int,
    record: _Record,
    best: Best | None,
    worth: Floats | None,
) -> int:
    """A game that asks for more room is played again from its start."""
    totals = record.totals
    while record.counts[0] < len(record.turns):
        game = record.counts[0]
        stream, row, node = draw(key, first + game), w.ROWS, 0
        turns = steps = draws = seat = 0
        ends_turn = 1
        for place in range(len(start)):
            work[w.ROWS + place] = start[place]
        for event in range(len(totals)):
            for other in range(len(lineup)):
                totals[event, other, game] = 0
        while True:
            policy, status = lineup[seat], 0
            if best is not None and worth is not None and policy == BEST:
                if row == w.ROWS:
                    status = value_move(work, entries, move, best, worth)
                    node = move.counts[moves.NODES] - 1
                at = node * moves.NODE_SIZE
                begin, end = move.nodes[at + moves.FIRST], move.nodes[at + moves.END]
                if not status and move.nodes[at + moves.CHOICE]:
                    begin = best_choice(work, begin, node, move, best, worth)
                    end = begin + w.OUTCOME_SIZE
            else:
                if row == w.ROWS:
                    begin_move(work)
                status = run(work, entries, row)
                if policy > 0 and work[w.CHOICES] and not status:
                    status = ask(work, entries, policy)
                begin, end = work[w.FIRST], work[w.NEXT_OUTCOME]
            if status:
                return status
            if begin == end:
                turns += 1 - ends_turn
                for place in range(end_of(work, w.ROWS) - w.ROWS):
                    record.last[game, place] = work[w.ROWS + place]
                break
            if turns == most_turns or steps == STEPS_A_TURN * most_turns:
                turns = CAPPED
                break
            outcome, random = _drawn(work, begin, end, stream, draws)
            after, ends_turn = work[outcome + w.AFTER], work[outcome + w.ENDS_TURN]
            if row == w.ROWS and _stays(work, outcome, outcome + 1) and _stays(work, begin, end):
                turns = STUCK
                break
            for mark in range(
                work[outcome + w.FIRST_MARK], work[outcome + w.LAST_MARK], w.MARK_SIZE
            ):
                column, size = record.column[work[mark + w.NAME]], real(work[mark + w.AMOUNT])
                if column < 0:
                    work[w.NODE] = work[mark + w.NAME]
                    return NEW_EVENT
                totals[column, seat, game] += size
                record.counts[1] |= size != 1
            turns, steps, draws, seat = (
                turns + ends_turn,
                steps + 1,
                draws + random,
                seat + ends_turn,
            )
            seat = 0 if seat == len(lineup) else seat
            if kind_of(work, after) >= w.FIRST_CALL:
                row, node = after, -1 - work[outcome + w.TARGET]
            else:
                for place in range(end_of(work, after) - after):
                    work[w.ROWS + place] = work[after + place]
                row = w.ROWS
        record.turns[game], record.counts[0] = turns, game + 1
    return 0


@inner
def _drawn(work: Ints, begin: int, end: int, stream: np.uint64, draws: int) -> tuple[int, bool]:
    """An outcome by its weight, and whether there was more than one to draw from."""
    total, possible, found = 0.0, 0, begin
    for outcome in range(begin, end, w.OUTCOME_SIZE):
        weight = real(work[outcome + w.WEIGHT])
        total, possible, found = (
            total + weight,
            possible + (weight > 0),
            outcome if weight else found,
        )
    if possible == 1:
        return found, False
    point, passed, drawn = (
        np.int64(draw(stream, draws) >> np.uint64(11)) * 2.0**-53 * total,
        0.0,
        begin,
    )
    for outcome in range(begin, found, w.OUTCOME_SIZE):
        passed += real(work[outcome + w.WEIGHT])
        drawn += w.OUTCOME_SIZE * int(passed <= point)
    return drawn, True


@inner
def _stays(work: Ints, begin: int, end: int) -> bool:
    """Whether all these outcomes that can happen lead back to the move's state."""
    for outcome in range(begin, end, w.OUTCOME_SIZE):
        if real(work[outcome + w.WEIGHT]) and not same(
            work, w.ROWS, end_of(work, w.ROWS), work, work[outcome + w.AFTER]
        ):
            return False
    return True
