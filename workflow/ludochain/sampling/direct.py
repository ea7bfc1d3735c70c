"""Play the rules themselves, for a game whose states are too many to list."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.config import limits
from ludochain.engine import choice
from ludochain.model.capacity import Progress
from ludochain.model.rules import NOBODY, Call, Draw, Offer, Outcome, Rules, Win, winner_of
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import (
    CAPPED,
    HOPELESS_GAMES,
    STEPS_A_TURN,
    STUCK,
    Tally,
    tally_blocks,
    tally_games,
    tally_totals,
)

if TYPE_CHECKING:
    from ludochain.engine.program import Program

REMEMBERED_STATES = 20_000
REMEMBERED_OUTCOMES = 500_000
PART_GAMES = 2_048
BITS = 2**64 - 1

Row = tuple[list[float], list[Outcome[Hashable]]]


class Games(NamedTuple):
    """Some games in a row, by either engine."""

    turns: Ints
    #: Each game's place among the `terminals`, or -1 if it reached none.
    ending: Ints
    terminals: list[Hashable]
    #: For each event that happened, a row for each seat.
    totals: dict[str, Floats]
    #: Whether any amount was more than a count.
    has_amounts: bool


def play_directly(rules: Rules[Any], replicate: Replicate, solved: dict[str, Array]) -> Tally:
    """`solved` has what optimal play needs, if there is any. A tally holds only numbers, so the
    endings and the note on the engine are in its keys."""
    engine, player = choice.Engine(rules, "played"), _Player(rules, replicate)

    def compiled(program: "Program") -> Tally:
        from ludochain.sampling.machine import CompiledPlayer

        return _tallied(rules, CompiledPlayer(program, replicate, solved).play, replicate)

    tally = None
    if "values" in solved:
        tally = engine.require(compiled)
    elif engine.asked == "compiled" or (engine.asked == "auto" and player.is_slow(replicate.games)):
        tally = engine.attempt(compiled, in_use=True)
    tally = tally or _tallied(rules, player.play, replicate.on_one_thread())
    return tally | ({f"fixed/engine/{note}": np.array(1)} if (note := engine.note()) else {})


def _tallied(rules: Rules[Any], play: Callable[[int, int], Games], replicate: Replicate) -> Tally:
    progress, named = Progress(), set[Hashable]()

    def tally(games: Games) -> Tally:
        winners = np.array([*map(winner_of, games.terminals), NOBODY])
        by_seat = dict(sorted(games.totals.items()))
        totals = {f"total/{event}": each.sum(axis=0) for event, each in by_seat.items()}
        found = tally_blocks("games", totals, np.ones_like(games.turns), games.turns)
        for event, each in by_seat.items():
            found |= tally_totals(event, each)
        counts = np.bincount(games.ending + 1, minlength=len(games.terminals) + 1)[1:]
        for state, count in zip(games.terminals, counts, strict=True):
            # One more than the limit is enough to show that there are too many to list.
            if state in named or len(named) <= limits.ENDINGS:
                named.add(state)
                key = f"ending/{rules.name(state)}\n{rules.exact_name(state)}"
                found[key] = found.get(key, 0) + np.array(count)
        found["amounts"] = np.array(int(games.has_amounts))
        return found | tally_games(rules.players, games.turns, winners[games.ending])

    def part(first: int) -> Tally:
        progress(f"{first:,} of {replicate.games:,} games are played.")
        return tally(play(first, min(PART_GAMES, replicate.games - first)))

    if replicate.games >= HOPELESS_GAMES and all(
        play(n, 1).turns[0] == CAPPED for n in range(HOPELESS_GAMES)
    ):
        return tally(play(0, HOPELESS_GAMES)) | {"abandoned": np.array(1)}
    return replicate.gather(part, range(0, replicate.games, PART_GAMES))


def _draw(key: int, position: int) -> int:
    """`streams.draw`, without the wait for numba."""
    bits = key + (position + 1) * 0x9E3779B97F4A7C15 & BITS
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & BITS
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & BITS
    return bits ^ bits >> 31


class _Played(NamedTuple):
    turns: int
    #: By event and seat.
    totals: dict[tuple[str, int], float]
    has_amounts: bool
    #: The terminal state, in a tuple of one, if it reached any.
    ending: tuple[Hashable, ...] = ()


class _Player:
    def __init__(self, rules: Rules[Any], replicate: Replicate) -> None:
        self.rules, self.start, self.key = rules, rules.start(), int(replicate.key("direct"))
        self.most_turns = replicate.cap * rules.players
        self.lineup, self.held, self.steps = rules.lineup or [""] * rules.players, 0, 0
        #: For each policy, the states and calls that it has met. A call can be asked only once.
        self.rows: dict[str, dict[Hashable, Row]] = {policy: {} for policy in self.lineup}
        #: The first games, which are looked at before they are counted.
        self.first_games: dict[int, _Played] = {}

    def is_slow(self, games: int) -> bool:
        """Whether so many games would take longer than compiling, to judge by the first few."""
        for number in range(tried := min(games, HOPELESS_GAMES)):
            if (left := choice.WORTH_COMPILING * tried // games - self.steps) <= 0:
                return True
            if game := self._game(number, left):
                self.first_games[number] = game
        return len(self.first_games) < tried

    def play(self, first: int, count: int) -> Games:
        played = []
        for number in range(first, first + count):
            game = self.first_games.get(number) or self._game(number, inf)
            assert game
            played.append(game)
            if number < HOPELESS_GAMES:
                self.first_games[number] = game
        totals = defaultdict[str, Floats](lambda: np.zeros((self.rules.players, count)))
        for number, game in enumerate(played):
            for (event, seat), total in game.totals.items():
                totals[event][seat, number] = total
        places: dict[Hashable, int] = {}
        ending = [places.setdefault(g.ending[0], len(places)) if g.ending else -1 for g in played]
        turns, amounts = np.array([g.turns for g in played]), any(g.has_amounts for g in played)
        return Games(turns, np.array(ending), list(places), totals, amounts)

    def _row(self, node: Hashable, policy: str) -> Row:
        """The outcomes of a state or a call, after their cumulative chances."""
        rows = self.rows[policy]
        if known := rows.get(node):
            return known
        if type(node) is Call:
            given = node.outcomes()
        else:
            if self.held > REMEMBERED_OUTCOMES or len(rows) > REMEMBERED_STATES:
                self.rows, self.held = {policy: {} for policy in self.lineup}, 0
            given = () if type(node) in (Win, Draw) else self.rules.step(node)
        outcomes = list(given)
        if type(given) is Offer and policy in given.policies:
            chosen = zip(given.policies[policy], outcomes, strict=True)
            outcomes = [(weight, *outcome[1:]) for weight, outcome in chosen if weight]
        self.held += len(outcomes)
        sums = list(accumulate(each[0] for each in outcomes))
        row = self.rows[policy][node] = [each / sums[-1] for each in sums[:-1]], outcomes
        return row

    def _game(self, number: int, most_steps: float) -> _Played | None:
        """None if it takes more steps than that."""
        state, stream, ends_turn, amounts = self.start, _draw(self.key, number), True, False
        totals, turns, steps, draws = defaultdict[tuple[str, int], float](float), 0, 0, 0
        while steps <= most_steps:
            seat = turns % self.rules.players
            bounds, outcomes = self._row(state, self.lineup[seat])
            if not outcomes:
                return _Played(turns + (not ends_turn), totals, amounts, (state,))
            if turns == self.most_turns or steps == STEPS_A_TURN * self.most_turns:
                return _Played(CAPPED, totals, amounts)
            drawn = bisect(bounds, (_draw(stream, draws) >> 11) * 2.0**-53) if bounds else 0
            _, after, marks, ends_turn = outcomes[drawn]
            if after == state and all(outcome[1] == state for outcome in outcomes):
                return _Played(STUCK, totals, amounts)
            state, turns, steps, draws = after, turns + ends_turn, steps + 1, draws + bool(bounds)
            self.steps += 1
            for name, amount in marks:
                counted = 1 if name in self.rules.labels else amount
                totals[name, seat] += counted
                amounts |= counted != 1
        return None
