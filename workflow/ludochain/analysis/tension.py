"""How fair and how tense a game with seats is. `solve/standings.py` defines the terms."""

import zlib
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ludochain.analysis.quantity import Exact, General, Quantity, Section
from ludochain.arrays import Ints
from ludochain.errors import PrecisionError
from ludochain.sampling.estimates import Estimate, mean, share
from ludochain.sampling.positions import Positions, play_positions
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.standings import IndependentStandings, Standings
from ludochain.solve.tension import Measures, Tension, joint_model, joint_transitions

if TYPE_CHECKING:
    from ludochain.analysis.sample import Sample
    from ludochain.analysis.solution import Solution
    from ludochain.analysis.subject import Subject

#: Transitions × players, in a model whose states hold all the players. For a sweep's point, less.
MOST_WORK, MOST_WORK_SWEPT = 6_000_000, 200_000
#: For independent players: a lone one's transitions × turns, and positions × players × turns.
MOST_CELLS, MOST_TERMS = 20_000_000, 100_000_000
MOST_GAMES, MOST_GAMES_SWEPT, FEWEST_GAMES = 4_000, 1_000, 100
#: In all games together, and in one, each counted once for each player.
MOST_POSITIONS, LONGEST_GAME = 1_000_000, 10_000
SAMPLE_GAMES = 6


def _most_work(s: "Subject") -> int:
    return MOST_WORK if s.findings.detailed else MOST_WORK_SWEPT


def _note_limit(s: "Subject") -> None:
    most = f"{_most_work(s):,} transitions × players" + " in a sweep" * (not s.findings.detailed)
    s.note("tension", f"Lead changes and comebacks are solved up to {most}.")


class ExactTension:
    def __init__(self, solution: "Solution") -> None:
        self.solution, self.model = solution, solution.model

    @cached_property
    def measures(self) -> Measures[float | None]:
        s, model = self.solution, self.model
        size = joint_transitions(model) if model.independent else len(model.target)
        if size * model.players > _most_work(s):
            _note_limit(s)
            return Measures(None, None, None)
        try:
            game = Absorbing(joint_model(model)) if model.independent else s.absorbing
            return Measures(*Tension(game).measures())
        except PrecisionError as error:
            s.note("tension", f"Lead changes and comebacks are not solved: {error}")
            return Measures(None, None, None)

    def sample_games(self) -> Exact | None:
        """Always the same ones, as far as the rules are the same."""
        s, model, players = self.solution, self.model, self.model.players
        standings = (
            IndependentStandings.of(model, MOST_CELLS)
            if model.independent
            else Standings.of(s.absorbing)
        )
        seen = standings and play_positions(model, SAMPLE_GAMES, 0, LONGEST_GAME // players)
        if not (standings and seen):
            s.note("sample_games", "The game is too long for sample games to be followed.")
            return None
        return Exact(
            standings.at(seen.states).chances.ravel(),
            game=np.repeat(seen.game + 1, players),
            turn=np.repeat(seen.turn, players),
            seat=(_seats(seen, players) + 1).ravel(),
        )


def _seats(seen: Positions, players: int) -> Ints:
    """The seat of each player of each position, from 0."""
    return (seen.turn[:, None] + np.arange(players)) % players


def estimated_tension(s: "Sample") -> Measures[Estimate | None]:
    """From games of its own, since a sampler knows no chances. They are for all seeds together."""
    unknown = Measures[Estimate | None](None, None, None)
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
    return Measures(*_counted(seen, standings.at(seen.states)))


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


def _counted(seen: Positions, standings: Standings) -> Measures[Estimate]:
    games, seats = seen.game[-1] + 1, _seats(seen, standings.chances.shape[1])
    led, leader = seen.game[standings.favourite.any(axis=1)], seats[standings.favourite]
    changes = np.bincount(led[1:][(np.diff(led) == 0) & (np.diff(leader) != 0)], minlength=games)
    last = np.flatnonzero(np.diff(seen.game, append=games))
    winner = np.where(standings.chances[last] == 1, seats[last], -1).max(axis=1)
    behind = (standings.far_behind & (seats == winner[seen.game, None])).any(axis=1)
    # A game's last position is decided, so each has a first.
    decided = np.flatnonzero(standings.decided)
    undecided = seen.turn[decided[np.diff(seen.game[decided], prepend=-1) > 0]]
    return Measures(
        mean(np.bincount(changes)),
        share(len(np.unique(seen.game[behind])), games),
        mean(np.bincount(undecided)),
    )


def _exact_edge(s: "Solution") -> Exact:
    wins = s.game.wins
    return Exact(
        round(wins[0] - wins.mean(), 15), sd=0.5 if len(wins) > 2 else wins.sum() ** 0.5 / 2
    )


def _estimated_edge(s: "Sample") -> Estimate:
    """A game counts n − 1 if the first of n seats wins it, −1 if another does, and else 0."""
    games, players = s.games, len(s.games.wins)
    counts = np.zeros(players + 1, np.int64)
    counts[[0, 1, players]] = games.wins[1:].sum(), games.played - games.wins.sum(), games.wins[0]
    found = mean(counts).untested(games.capped)
    value, stderr = (np.asarray(found.value) - 1) / players, np.asarray(found.stderr) / players
    return found._replace(value=value, stderr=stderr)


TENSION: General = Section(
    "A game that one of several players can win",
    lambda s: s.has_winners and s.players > 1,
    [
        Quantity(
            "summary", "first_seat_edge", "first seat's edge", "probability",
            "Its chance of winning, less an equal share of the games won.",
            _exact_edge,
            _estimated_edge,
            deferred=True,
        ),
        Quantity(
            "summary", "lead_changes", "mean number of lead changes", "number",
            "How often in a game the [favourite](good-game.md#terms) changes.",
            lambda s: s.tension.measures.lead_changes,
            lambda s: s.tension.lead_changes,
            deferred=True,
        ),
        Quantity(
            "summary", "comeback_probability", "chance of a comeback", "probability",
            "The chance that the game is won by a player who was far behind at the start of some "
            "turn: with a chance under 1/4, or for n players, under 1/(2n).",
            lambda s: s.tension.measures.comeback_probability,
            lambda s: s.tension.comeback_probability,
            deferred=True,
        ),
        Quantity(
            "summary", "undecided_turns", "time until the result is 90% sure", "turns",
            "The mean turns of all players, as in `mean_turns`, until one result first has a "
            "chance of 90%.",
            lambda s: s.tension.measures.undecided_turns,
            lambda s: s.tension.undecided_turns,
            deferred=True,
        ),
        Quantity(
            "by_game_and_turn", "win_probability", "chance of winning", "probability",
            f"Each seat's exact chance in {SAMPLE_GAMES} sample games, after each turn of any "
            "player.",
            lambda s: s.tension.sample_games(),
            deferred=True,
        ),
    ],
)  # fmt: skip
