"""The quantities of a game that can end: its length, its endings and its winners."""

from typing import TYPE_CHECKING

import numpy as np

from ludochain.analysis.quantity import Exact, General, Quantity, Section
from ludochain.analysis.subject import seat_keys
from ludochain.arrays import Floats
from ludochain.tables.schema import QUANTILES

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis
    from ludochain.analysis.sample import Sample


def _quantile(name: str, level: float) -> "Quantity[Analysis, Sample]":
    def exact(s: "Analysis") -> float:
        lengths = s.ending.lengths
        return lengths.quantile(level, s.game.finish_probability) if lengths else np.nan

    return Quantity(
        "summary",
        name,
        "median length" if level == 0.5 else f"{100 * level:g}% end within",
        "length",
        f"The first length by which {100 * level:g}% of all games have ended.",
        exact,
        lambda s: s.games.quantile(level),
        deferred=True,
    )


def _min_length_probability(s: "Analysis") -> float:
    if (lengths := s.ending.lengths) is None:
        return np.nan
    return float(lengths.pmf[int(s.ending.min_length)]) if s.ending.min_length < np.inf else 0.0


def exact_wins(wins: Floats) -> Exact:
    """A payoff lies between 0 and 1, which bounds its deviation."""
    return Exact(wins, np.sqrt(np.abs(wins * (1 - wins))), **seat_keys(len(wins)))


LENGTH: General = Section(
    "A game that can end",
    lambda s: s.ends,
    [
        Quantity(
            "summary", "finish_probability", "chance of finishing", "probability",
            "The chance that the game ends, draws included.",
            lambda s: s.ending.finish_probability,
            lambda s: s.games.share(s.games.finished),
        ),
        Quantity(
            "summary", "mean_length", "mean length", "length",
            "Infinite if the game may never end.",
            lambda s: s.ending.mean_length,
            lambda s: s.games.mean,
        ),
        Quantity(
            "summary", "mean_length_if_finished", "mean length if finished", "length",
            "The mean over the games that end.",
            lambda s: s.ending.mean_length_if_finished,
            lambda s: s.games.mean_if_finished,
        ),
        Quantity(
            "summary", "sd_length", "standard deviation of length", "length",
            "Infinite if the game may never end.",
            lambda s: s.game.sd_length,
            lambda s: s.games.deviation,
            own_solve=True,
        ),
        Quantity(
            "summary", "min_length", "shortest game", "length",
            "The least length that is possible.",
            lambda s: s.ending.min_length,
            deferred=True,
        ),
        Quantity(
            "summary", "min_length_probability", "chance of the shortest game", "probability",
            "The chance of that length.",
            _min_length_probability,
            deferred=True,
        ),
        Quantity(
            "summary", "mode_length", "likeliest length", "length",
            "The first of any that tie.",
            lambda s: s.ending.lengths.mode() if s.ending.lengths else np.nan,
            deferred=True,
        ),
        *(_quantile(name, level) for name, level in QUANTILES.items()),
        Quantity(
            "summary", "untabulated_tail", "chance beyond the last turn listed", "probability",
            "At most this chance belongs to games that end after the last row of `by_turn`.",
            lambda s: s.ending.lengths.tail if s.ending.lengths else None,
            deferred=True,
        ),
        Quantity(
            "summary", "mean_turns", "mean turns of all players", "turns",
            "The turns in a game, over all players.",
            lambda s: Exact(*s.game.turns),
            lambda s: s.total("turns"),
            own_solve=True,
        ),
        Quantity(
            "summary", "draw_probability", "chance of a draw", "probability",
            "The chance that the game ends in a `Draw()`.",
            lambda s: s.absorbing.absorption[s.model.payoffs.are_drawn[s.model.ending]].sum(),
            lambda s: s.games.share(s.games.draws),
            omit_zero=True,
        ),
        Quantity(
            "summary", "loss_probability", "chance of losing", "probability",
            "The chance that the game ends in a `Lose()` with no other team to win.",
            lambda s: s.absorbing.absorption[s.model.payoffs.are_lost[s.model.ending]].sum(),
            lambda s: s.games.share(s.games.losses),
            omit_zero=True,
        ),
        Quantity(
            "summary", "games", "games simulated", "number",
            "Over all seeds.",
            estimate=lambda s: s.games.number,
        ),
        Quantity(
            "summary", "games_cut_off", "games cut off", "number",
            "The simulated games that got stuck or reached the cap.",
            estimate=lambda s: s.games.number_cut_off,
        ),
        Quantity(
            "summary", "cut_off", "share cut off", "probability",
            "The same, as a share of all.",
            estimate=lambda s: s.games.cut_off,
        ),
        Quantity(
            "by_turn", "length_pmf", "chance of this length", "probability",
            "The chance that the game has exactly this length.",
            lambda s: s.ending.lengths and Exact(s.ending.lengths.pmf, turn=s.ending.lengths.turn),
            lambda s: s.games.distribution(cumulative=False),
            deferred=True,
        ),
        Quantity(
            "by_turn", "length_cdf", "chance of having ended", "probability",
            "The chance that it has this length or less.",
            lambda s: s.ending.lengths and Exact(s.ending.lengths.cdf, turn=s.ending.lengths.turn),
            lambda s: s.games.distribution(cumulative=True),
            deferred=True,
        ),
        Quantity(
            "by_transient_state", "visits", "visits in a game", "number",
            "The mean number of times that a game is in the state.",
            lambda s: s.ending.visits(),
            lambda s: s.visits(),
            own_solve=True,
        ),
        Quantity(
            "by_transient_state", "turns_to_finish", "turns left", "turns",
            "The mean turns from the state to the end, over all players who share the state.",
            lambda s: s.ending.by_transient_state(s.absorbing.turns_to_finish),
            own_solve=True,
        ),
        Quantity(
            "by_players", "mean_length", "mean length", "length",
            "For each number of players, from two, that `by_seat` covers.",
            lambda s: [
                Exact(table.mean_length, table.sd_length, players=table.players)
                for table in s.ending.tables
                if table.players > 1
            ],
            lambda s: [
                table.mean.by(players=len(table.wins))
                for table in s.tables
                if len(table.wins) > 1 and table.all_finished
            ],
            deferred=True,
        ),
        Quantity(
            "by_players", "finish_probability", "chance of finishing", "probability",
            "For the same numbers of players.",
            lambda s: [
                Exact(table.finish_probability, players=table.players)
                for table in s.ending.tables
                if table.players > 1
            ],
            lambda s: [
                table.share(table.finished).by(players=len(table.wins))
                for table in s.tables
                if len(table.wins) > 1
            ],
            deferred=True,
        ),
        Quantity(
            "summary", "error_bound", "bound on the solver's error", "number",
            "The [solver's bound](solvers.md#the-error-bound) on its relative error.",
            lambda s: s.error_bound,
            deferred=True,  # so that it comes after every solve
        ),
    ],
)  # fmt: skip

ENDINGS: General = Section(
    "A game that can end, unless it is a whole chain",
    lambda s: s.ends and not s.whole,
    [
        Quantity(
            "by_state", "absorption", "chance of ending here", "probability",
            "For each terminal state, up to 1,000 of them.",
            lambda s: s.ending.endings(),
            lambda s: s.endings(),
        ),
    ],
)  # fmt: skip

SEATS: General = Section(
    "A game that can be won",
    lambda s: s.has_winners,
    [
        Quantity(
            "by_seat", "win_probability", "chance of winning", "probability",
            "That of the seat's team, with a shared win as its part. Seats count from 1. Players "
            "who never affect each other are seated at tables of 2 to 6, and of the game's own "
            "number.",
            lambda s: [exact_wins(table.wins) for table in s.ending.tables],
            lambda s: [t.win_probability.by(**seat_keys(len(t.wins))) for t in s.tables],
            deferred=True,
        ),
        Quantity(
            "by_transient_state", "win_probability", "mover's chance of winning", "probability",
            "For the player to move, where one state holds all the players. If it depends on "
            "their seat, as it can with teams, it is the mean over the state's visits.",
            lambda s: None
            if s.independent
            else s.ending.by_transient_state(s.absorbing.mover_wins),
            own_solve=True,
        ),
    ],
)  # fmt: skip

ENTROPY: General = Section(
    "A game that can end",
    lambda s: s.ends,
    [
        Quantity(
            "by_turn", "entropy", "entropy", "nats",
            "Of the game's state after each round. On a board, of the token's square.",
            lambda s: Exact(s.ending.entropy, turn=np.arange(len(s.ending.entropy))),
            deferred=True,
        ),
        Quantity(
            "summary", "entropy_peak_turn", "turn of greatest entropy", "length",
            "When the game's state is least predictable.",
            lambda s: float(s.ending.entropy.argmax()) if len(s.ending.entropy) else np.nan,
            deferred=True,
        ),
    ],
)  # fmt: skip
