"""Play the rules themselves in Python, as for a game whose states are too many to list."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, compress
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.config import limits
from ludochain.model.capacity import Progress
from ludochain.model.endings import Ending
from ludochain.model.payoffs import NO_ENDING, Payoffs, endings_among
from ludochain.model.rules import Call, Offer, Outcome, Rules
from ludochain.policies.built_in import RANDOM
from ludochain.policies.protocol import Decision, Lineup
from ludochain.policies.solution import Solution
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import (
    CAPPED,
    HOPELESS_GAMES,
    STEPS_A_TURN,
    STUCK,
    Tally,
    as_part,
    tally_blocks,
    tally_games,
    tally_totals,
)

REMEMBERED_STATES = 20_000
REMEMBERED_OUTCOMES = 500_000
#: A call that is yet to be run holds its arguments, and so counts as this many outcomes.
CALL_SIZE = 10
PART_GAMES = 2_048
BITS = 2**64 - 1


class Row(NamedTuple):
    """The outcomes of a state or a call that can happen under some policy."""

    outcomes: list[Outcome[Hashable]]
    #: Their cumulative chances, less the last.
    bounds: list[float]
    #: If they are choices: their labels, and the nested call that offers them.
    labels: Sequence[str] = ()
    call: str = ""


class Games(NamedTuple):
    """Some games in a row, by either engine."""

    turns: Ints
    #: Each game's index among the `terminals`, or -1 if it reached none.
    ending: Ints
    terminals: list[Hashable]
    #: For each event that happened, a row for each seat.
    totals: dict[str, Floats]
    #: Whether any amount was more than a count.
    has_amounts: bool


#: It plays so many games from a first. Each may be limited to some number of moves.
Play = Callable[[int, int, Ints | None], Games]


def lineup_of(rules: Rules[Any], solution: Solution | None) -> Lineup:
    """Each seat's policy. Only a solution has the one that was learned."""
    return solution.lineup if solution else rules.lineup or [RANDOM] * rules.players


def play_directly(rules: Rules[Any], replicate: Replicate) -> Tally:
    return tallied(rules, Player(rules, replicate, None).play, replicate.on_one_thread())


def tallied(rules: Rules[Any], play: Play, replicate: Replicate) -> Tally:
    """A replicate's games, and if there is a discount, as many that it may stop."""
    tally = _tallied(rules, lambda first, count: play(first, count, None), replicate)
    if discount := rules.discount:
        key = int(replicate.key("stops"))

        def stopped(first: int, count: int) -> Games:
            return play(first, count, _moves_until_stopped(float(discount), key, first, count))

        tally |= as_part("discounted", _tallied(rules, stopped, replicate))
    return tally


def _moves_until_stopped(discount: float, key: int, first: int, count: int) -> Ints | None:
    """For each game, if it goes on after each move with the chance `discount`."""
    if discount == 1:
        return None
    uniform = np.array([(_draw(key, game) >> 11) + 1 for game in range(first, first + count)])
    return np.asarray(1 + np.log(uniform * 2.0**-53) // np.log(discount), np.int64)


def _tallied(rules: Rules[Any], play: Callable[[int, int], Games], replicate: Replicate) -> Tally:
    """A tally holds only numbers, so the endings' names are in its keys."""
    progress, named = Progress(), set[Hashable]()

    def tally(games: Games) -> Tally:
        endings, index = endings_among(games.terminals)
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
        ending = np.append(index, NO_ENDING)[games.ending]
        return found | tally_games(Payoffs(endings, rules.teams), games.turns, ending)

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


def _bounds(weights: Iterable[int]) -> list[float]:
    """The points that cut the numbers from 0 to 1 into parts in proportion to these weights."""
    sums = list(accumulate(weights))
    return [each / sums[-1] for each in sums[:-1]]


class _Played(NamedTuple):
    turns: int
    #: By event and seat.
    totals: dict[tuple[str, int], float]
    has_amounts: bool
    #: The terminal state, in a tuple of one, if it reached any.
    ending: tuple[Hashable, ...] = ()


class Player:
    def __init__(self, rules: Rules[Any], replicate: Replicate, solution: Solution | None) -> None:
        self.rules, self.start, self.key = rules, rules.start(), int(replicate.key("direct"))
        self.starts, self.start_key = list(rules.start_weights), int(replicate.key("direct starts"))
        self.start_bounds = _bounds(rules.start_weights.values())
        self.most_turns = replicate.cap * rules.players
        self.solution, self.held, self.steps_taken = solution, 0, 0
        self.lineup, self.views = lineup_of(rules, solution), rules.teams.views
        #: For each seat, the states and calls that it has met. Seats that play alike share them.
        alike = defaultdict[Hashable, dict[Hashable, Row]](dict)
        self.rows = [alike[policy, seat % self.views] for seat, policy in enumerate(self.lineup)]
        #: The first games, which are looked at before they are counted.
        self.first_games: dict[int, _Played] = {}

    def takes_more(self, games: int, steps: int) -> bool:
        """Whether so many games would take more than so many steps, to judge by the first few."""
        for number in range(tried := min(games, HOPELESS_GAMES)):
            if (left := steps * tried // games - self.steps_taken) <= 0:
                return True
            if game := self._game(number, left):
                self.first_games[number] = game
        return len(self.first_games) < tried

    def play(self, first: int, count: int, most_moves: Ints | None) -> Games:
        played = []
        for number in range(first, first + count):
            if most_moves is None:
                game = self.first_games.get(number) or self._game(number, inf)
            else:
                game = self._game(number, inf, most_moves[number - first])
            assert game
            played.append(game)
            if number < HOPELESS_GAMES and most_moves is None:
                self.first_games[number] = game
        totals = defaultdict[str, Floats](lambda: np.zeros((self.rules.players, count)))
        for number, game in enumerate(played):
            for (event, seat), total in game.totals.items():
                totals[event][seat, number] = total
        indices: dict[Hashable, int] = {}
        ending = [indices.setdefault(g.ending[0], len(indices)) if g.ending else -1 for g in played]
        turns, amounts = np.array([g.turns for g in played]), any(g.has_amounts for g in played)
        return Games(turns, np.array(ending), list(indices), totals, amounts)

    def _row(self, node: Hashable, state: Hashable, seat: int) -> Row:
        """That of a node in the move from this state. A call can be asked only once."""
        rows = self.rows[seat]
        # Even a known state clears them, since the calls within one move may be countless.
        is_full = self.held > REMEMBERED_OUTCOMES or len(rows) > REMEMBERED_STATES
        if is_full and type(node) is not Call:
            self.held = 0
            for each in self.rows:
                each.clear()
        if known := rows.get(node):
            return known
        if type(node) is Call:
            given = node.outcomes()
        else:
            given = () if isinstance(node, Ending) else self.rules.step(node)
        outcomes, labels, call = list(given), list[str](), ""
        if type(given) is Offer:
            decision = Decision(given, state, seat % self.views, self.solution)
            weights = self.lineup[seat].checked_weights(decision)
            outcomes = [(w, *each[1:]) for w, each in zip(weights, outcomes, strict=True) if w]
            labels, call = [*compress(given.labels, weights)], given.call
        self.held += sum(CALL_SIZE if type(each[1]) is Call else 1 for each in outcomes)
        rows[node] = Row(outcomes, _bounds(each[0] for each in outcomes), labels, call)
        return rows[node]

    def _start_of(self, game: int) -> Any:
        if not self.starts:
            return self.start
        return self.starts[
            bisect(self.start_bounds, (_draw(self.start_key, game) >> 11) * 2.0**-53)
        ]

    def steps(self, game: int) -> Iterator[tuple[int, Hashable, Row, int]]:
        """Each step of a game: the turns before it, its node, that node's row and what is drawn.

        Independent players each have a state of their own, and the first to finish ends the game.
        """
        players, stream, turns, draws = self.rules.players, _draw(self.key, game), 0, 0
        nodes = deque([self._start_of(game)] * (players if self.rules.independent else 1))
        state = nodes[0]
        while (row := self._row(nodes[0], state, seat := turns % players)).outcomes:
            drawn = bisect(row.bounds, (_draw(stream, draws) >> 11) * 2.0**-53) if row.bounds else 0
            yield turns, nodes[0], row, drawn
            _, nodes[0], _, ends_turn = row.outcomes[drawn]
            turns, draws = turns + ends_turn, draws + bool(row.bounds)
            if ends_turn and len(nodes) > 1 and self._row(nodes[0], nodes[0], seat).outcomes:
                nodes.rotate(-1)
            if type(nodes[0]) is not Call:
                state = nodes[0]

    def _game(self, number: int, most_steps: float, most_moves: float = inf) -> _Played | None:
        """None if it takes over `most_steps`. After `most_moves`, its state counts as a finish."""
        after, turns, amounts, moves = self._start_of(number), -1, False, 0
        totals = defaultdict[tuple[str, int], float](float)
        for steps, (turns, node, row, drawn) in enumerate(self.steps(number)):
            if steps >= most_steps:
                return None
            moves += type(node) is not Call
            if moves > most_moves:
                return _Played(turns, totals, amounts, (node,))
            if turns == self.most_turns or steps == STEPS_A_TURN * self.most_turns:
                return _Played(CAPPED, totals, amounts)
            _, after, marks, _ = row.outcomes[drawn]
            if (
                after == node
                and most_moves == inf
                and all(outcome[1] == node for outcome in row.outcomes)
            ):
                return _Played(STUCK, totals, amounts)
            self.steps_taken += 1
            for name, amount in marks:
                counted = 1 if name in self.rules.labels else amount
                totals[name, turns % self.rules.players] += counted
                amounts |= counted != 1
        return _Played(turns + 1, totals, amounts, (after,))
