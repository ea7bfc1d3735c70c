"""How fair and how tense a game with seats is. `solve/standings.py` defines the terms."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ludochain.analysis.quantity import Exact, General, Quantity, Section
from ludochain.arrays import Array
from ludochain.errors import PrecisionError
from ludochain.model.teams import Teams
from ludochain.policies.learning_record import LearningRecord
from ludochain.sampling.estimates import Estimate, mean, mean_of, mean_payoff
from ludochain.sampling.positions import Positions, play_positions
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.standings import IndependentStandings, Standings
from ludochain.solve.tension import FEW_GOING, Measures, Tension, joint_model, joint_transitions
from ludochain.solve.turns import Turns

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis
    from ludochain.analysis.sample import Sample
    from ludochain.analysis.subject import Subject

#: Transitions × players, in a model whose states hold all the players. For a sweep's point, less.
MOST_WORK, MOST_WORK_SWEPT = 6_000_000, 200_000
#: For independent players: a lone one's transitions × turns, and positions × players × turns.
MOST_CELLS, MOST_TERMS = 20_000_000, 100_000_000
MOST_GAMES, MOST_GAMES_SWEPT, FEWEST_GAMES = 4_000, 1_000, 100
#: In all games together, and in one, each counted once for each player.
MOST_POSITIONS, LONGEST_GAME = 1_000_000, 10_000
SAMPLE_GAMES = 6
#: A round's mean is estimated from no fewer games than this.
FEWEST_GOING = 30


def _most_work(s: "Subject") -> int:
    return MOST_WORK if s.findings.detailed else MOST_WORK_SWEPT


def _note_limit(s: "Subject") -> None:
    where = "" if s.findings.detailed else " in a sweep"
    most = f"{_most_work(s):,} transitions × players{where}"
    s.note(
        "tension",
        f"The game is too large to solve for lead changes and comebacks: the limit is {most}.",
    )


class ExactTension:
    def __init__(self, analysis: "Analysis") -> None:
        self.analysis, self.model = analysis, analysis.model

    @cached_property
    def _tension(self) -> Tension | None:
        s, model = self.analysis, self.model
        size = joint_transitions(model) if model.independent else len(model.target)
        if size * model.players > _most_work(s):
            _note_limit(s)
            return None
        with self._noting_failure():
            if model.independent:
                return Tension(Absorbing(joint_model(model)))
            smaller = s.ending.whole_turns
            return Tension(Absorbing(smaller.model) if smaller else s.absorbing)
        return None

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except PrecisionError as error:
            self.analysis.note("tension", f"Lead changes and comebacks are not solved: {error}")

    @cached_property
    def measures(self) -> Measures[float | None]:
        if self._tension:
            with self._noting_failure():
                return Measures(*self._tension.measures())
        return Measures(None, None, None)

    def favourite_by_round(self) -> Exact | None:
        if tension := self._tension:
            with self._noting_failure():
                turns = (
                    Turns(tension.model) if self.model.independent else self.analysis.ending.turns
                )
                chances = tension.favourite_by_round(turns)
                return Exact(chances, turn=np.arange(len(chances)))
        return None

    def sample_games(self) -> Exact | None:
        """Always the same ones, as far as the rules are the same."""
        s, model, players = self.analysis, self.model, self.model.players
        standings = (
            IndependentStandings.of(model, MOST_CELLS)
            if model.independent
            else Standings.of(s.absorbing)
        )
        seen = standings and play_positions(model, SAMPLE_GAMES, 0, LONGEST_GAME // players)
        if not (standings and seen):
            s.note("sample_games", "The game is too long for sample games to be followed.")
            return None
        chances, keys = _by_seat(standings.at(seen.states, seen.turn).chances, seen, s.teams)
        return Exact(chances, **keys)


def _by_seat(from_mover: Array, seen: Positions, teams: Teams) -> tuple[Array, dict[str, Any]]:
    """The values and the keys of the table `by_game_and_turn`."""
    seats = (seen.turn[:, None] + np.arange(teams.seats)) % teams.seats
    by_team = _by_team(from_mover, seen, teams)
    game, turn = (np.repeat(column, teams.seats) for column in (seen.game + 1, seen.turn))
    values = np.take_along_axis(by_team, np.array(teams.of_seat)[seats], axis=1)
    return values.ravel(), {"game": game, "turn": turn, "seat": (seats + 1).ravel()}


def _by_team(from_mover: Array, seen: Positions, teams: Teams) -> Array:
    """Values for each position with the teams in their own order, and not from the mover's."""
    places = np.argsort([teams.seen_from(seat) for seat in range(teams.seats)], axis=1)
    return np.take_along_axis(from_mover, places[seen.turn % teams.seats], axis=1)


class SampledTension(NamedTuple):
    measures: Measures[Estimate | None] = Measures(None, None, None)
    favourite_by_round: list[Estimate] | None = None
    sample_games: Estimate | None = None


def estimated_tension(s: "Sample") -> SampledTension:
    """From games of its own, since a sampler knows no chances. They are for all seeds together."""
    unknown, learning = SampledTension(), s.built.learning
    if learning and len(learning.game) and not s.seed:
        return _by_learned_chances(s, learning)
    if s.seed or not s.listed or s.totals is None:
        return unknown
    # The seed follows from the other games' lengths, and so from the study's seeds.
    key = zlib.crc32(s.tally["game/lengths"].tobytes())
    model, players = s.model, s.model.players
    turns = players * (1 + np.nan_to_num(np.asarray(s.games.mean_if_finished.value)))
    most = MOST_GAMES if s.findings.detailed else MOST_GAMES_SWEPT
    affordable = MOST_POSITIONS / (turns * players)
    standings = _affordable_standings(s)
    if isinstance(standings, IndependentStandings):
        terms = players * standings.turns
        if model.size**players * terms > MOST_TERMS:
            affordable = min(affordable, MOST_TERMS * most / MOST_GAMES / (turns * terms))
    games = int(min(s.games.played, most, affordable))
    if standings is None:
        return unknown
    if affordable < FEWEST_GAMES or not (
        seen := play_positions(model, games, key, LONGEST_GAME // players)
    ):
        s.note("tension", "The game is too long for its lead changes to be simulated.")
        return unknown
    along = standings.at(seen.states, seen.turn)
    measures = Measures[Estimate | None](*_counted(seen, along, s.teams))
    return SampledTension(measures, _favourite_by_round(seen, along, players))


def _by_learned_chances(s: "Sample", learning: LearningRecord) -> SampledTension:
    """From the games that were kept when the policy was learned."""
    seen = Positions(learning.game, learning.turn, np.empty((len(learning.game), 0), np.int64))
    along, teams = Standings(learning.chances, 0), s.teams
    s.note(
        "learned_chances",
        "The chances during a game are the learner's own estimates, whose error is not in the "
        "standard errors.",
    )
    first = Positions._make(column[seen.game < SAMPLE_GAMES] for column in seen)
    chances, keys = _by_seat(along.chances[: len(first.game)], first, teams)
    return SampledTension(
        Measures[Estimate | None](*_counted(seen, along, teams)),
        _favourite_by_round(seen, along, teams.seats),
        Estimate(chances, np.nan, SAMPLE_GAMES).by(**keys),
    )


def _affordable_standings(s: "Sample") -> Standings | IndependentStandings | None:
    if s.independent:
        if not (found := IndependentStandings.of(s.model, MOST_CELLS)):
            s.note("tension", "The game is too long for its lead changes to be simulated.")
        return found
    if len(s.model.target) * s.model.players > _most_work(s):
        _note_limit(s)
        return None
    try:
        return Standings.of(Absorbing(s.model))
    except PrecisionError:
        return None


def _counted(seen: Positions, standings: Standings, teams: Teams) -> Measures[Estimate]:
    games, last = seen.game[-1] + 1, np.flatnonzero(np.diff(seen.game, append=-1))
    is_read = seen.turn % teams.seats == 0
    is_read[last] = True
    position, leader = np.nonzero(_by_team(standings.favourite, seen, teams) & is_read[:, None])
    led = seen.game[position]
    changes = np.bincount(led[1:][(np.diff(led) == 0) & (np.diff(leader) != 0)], minlength=games)
    was_behind = np.zeros((games, teams.count), np.bool_)
    np.logical_or.at(was_behind, seen.game, _by_team(standings.far_behind, seen, teams))
    comebacks = (_by_team(standings.chances, seen, teams)[last] * was_behind).sum(axis=1)
    decided = np.union1d(np.flatnonzero(standings.decided), last)
    undecided = seen.turn[decided[np.diff(seen.game[decided], prepend=-1) > 0]]
    return Measures(
        mean(np.bincount(changes)),
        mean_payoff(comebacks.sum(), (comebacks**2).sum(), games),
        mean(np.bincount(undecided)),
    )


def _favourite_by_round(seen: Positions, standings: Standings, players: int) -> list[Estimate]:
    goes_on = np.diff(seen.game, append=-1) == 0
    begins_round = goes_on & (seen.turn % players == 0)
    rounds, chance = seen.turn[begins_round] // players, standings.chances[begins_round].max(axis=1)
    games = np.bincount(rounds)
    means = np.bincount(rounds, chance) / games
    scatter = np.bincount(rounds, (chance - means[rounds]) ** 2).round(15)
    enough = games >= max(FEWEST_GOING, FEW_GOING * (seen.game[-1] + 1))
    moments = np.array([games, means, scatter])
    return [mean_of(moments[:, played]).by(turn=played) for played in np.flatnonzero(enough)]


def _exact_gap(s: "Analysis") -> Exact:
    """One game's difference lies between -1 and 1, which bounds its deviation."""
    return Exact(round(float(np.ptp(s.game.wins)), 15), sd=1.0)


def _estimated_gap(s: "Sample") -> Estimate:
    """The error is that of the difference between the seats that won most and least often.

    Among three teams or more, picking those two widens a small gap, so it is not tested.
    """
    firsts = np.array(s.teams.first_seats)
    ranked = firsts[np.argsort(s.games.wins[firsts])]
    weights = np.zeros(s.teams.seats)
    weights[ranked[[-1, 0]]] = 1, -1
    return s.games.weighted_payoff(weights).untested(s.teams.count > 2)


def _exact_edge(s: "Analysis") -> Exact:
    wins = s.game.wins[s.teams.first_seats]
    return Exact(
        round(wins[0] - wins.mean(), 15), sd=0.5 if len(wins) > 2 else wins.sum() ** 0.5 / 2
    )


def _estimated_edge(s: "Sample") -> Estimate:
    weights = np.zeros(s.teams.seats)
    weights[s.teams.first_seats] = -1 / s.teams.count
    weights[0] += 1
    return s.games.weighted_payoff(weights)


TENSION: General = Section(
    "A game that one of several players or teams can win",
    lambda s: s.has_winners and s.teams.count > 1,
    [
        Quantity(
            "summary", "first_seat_edge", "first seat's edge", "probability",
            "Its chance of winning, less an equal share of the games won. In a game of teams, "
            "these quantities are between the teams.",
            _exact_edge,
            _estimated_edge,
            deferred=True,
        ),
        Quantity(
            "summary", "seat_gap", "seat gap", "probability",
            "The best seat's chance of winning, less the worst's. It is 0 in a fair game, "
            "where a simulation finds one or two standard errors.",
            _exact_gap,
            _estimated_gap,
            deferred=True,
        ),
        Quantity(
            "summary", "lead_changes", "mean number of lead changes", "number",
            "How often in a game the [favourite](good-game.md#terms) changes, as read at the "
            "start of each round and at the finish.",
            lambda s: s.tension.measures.lead_changes,
            lambda s: s.tension.measures.lead_changes,
            deferred=True,
        ),
        Quantity(
            "summary", "comeback_probability", "chance of a comeback", "probability",
            "The chance that the game is won by a player who was far behind at the start of some "
            "turn: with a chance under 1/4, or for n players, under 1/(2n).",
            lambda s: s.tension.measures.comeback_probability,
            lambda s: s.tension.measures.comeback_probability,
            deferred=True,
        ),
        Quantity(
            "summary", "undecided_turns", "time until the result is 90% sure", "turns",
            "The mean turns of all players, as in `mean_turns`, until one result first has a "
            "chance of 90%.",
            lambda s: s.tension.measures.undecided_turns,
            lambda s: s.tension.measures.undecided_turns,
            deferred=True,
        ),
        Quantity(
            "by_turn", "favourite_win_probability", "favourite's chance of winning", "probability",
            "The chance that the favourite after so many rounds goes on to win, in the games that "
            f"are still going. It is listed while at least {FEW_GOING:.0%} of games are.",
            lambda s: s.tension.favourite_by_round(),
            lambda s: s.tension.favourite_by_round,
            deferred=True,
        ),
        Quantity(
            "by_game_and_turn", "win_probability", "chance of winning", "probability",
            f"Each seat's chance in {SAMPLE_GAMES} sample games, after each turn of any player. "
            "It is exact, or without a model, a learned policy's estimate.",
            lambda s: s.tension.sample_games(),
            lambda s: s.tension.sample_games,
            deferred=True,
        ),
    ],
)  # fmt: skip
