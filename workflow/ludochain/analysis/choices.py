"""The quantities of a game with choices. `play.py` finds their exact values."""

from typing import TYPE_CHECKING

import numpy as np

from ludochain.analysis.quantity import General, Quantity, Section
from ludochain.model.objective import LENGTH
from ludochain.sampling.estimates import Estimate
from ludochain.tables.schema import CARD_LINES, MOST_OPTIONS

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis
    from ludochain.analysis.sample import Sample


def _estimated_value(whole: "Sample") -> Estimate | None:
    s = whole.discounted or whole
    if whole.objective is None or not (whole.discounted or whole.ends):
        return None
    objective, games, teams = whole.objective.among(s.events), s.games, s.teams
    if objective.must_win and not (whole.ends and whole.games.wins[0] == whole.games.played):
        return None
    if objective.event is None and teams.count != 2:
        return games.win_probability.at(0)
    if objective.event is None:
        weights = np.zeros(teams.seats)
        weights[teams.first_seats] = 0.5, -0.5
        return games.weighted_payoff(weights, constant=0.5)
    if f"games/sum/total/{objective.event}" in s.tally:
        return s.total(f"total/{objective.event}") if teams.count == 1 else None
    if objective.event != LENGTH or teams.count == 2:
        return None
    if teams.members(0) == [0]:
        return games.mean
    return s.total("turns") if teams.count == 1 else None


def _has_listed_choices(s: "Analysis | Sample") -> bool:
    solution = s.built.solution
    return bool(solution and solution.model and solution.model.offers)


CHOICES: General = Section(
    "A game with choices",
    lambda s: s.objective,
    [
        Quantity(
            "summary", "value", "value", "number",
            "The [objective](choices.md#objectives) for the first seat, under the policies.",
            lambda s: s.play.value if s.built.solution else None,
            _estimated_value,
        ),
        Quantity(
            "by_player", "value", "value", "number",
            "The same for each seat.",
            lambda s: s.play.seat_values() if s.built.solution else None,
            deferred=True,
        ),
        Quantity(
            "by_player", "loss", "loss against the best response", "number",
            "What the seat would gain by the best response to the other seats' policies.",
            lambda s: s.play.losses() if s.built.solution else None,
            deferred=True,
        ),
        Quantity(
            "by_choice", "value", "value of the choice", "number",
            "For the mover, who takes this choice and then plays best: against the best in an "
            "`optimal` seat, and in any other against the other seats' policies.",
            lambda s: s.choice_table.values() if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_choice", "regret", "regret", "number",
            "How far that falls short of the best choice there. It is 0 for every best choice.",
            lambda s: s.choice_table.regrets() if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_choice", "probability", "chance of being chosen", "probability",
            "The chance that the mover's policy takes this choice when it is offered.",
            lambda s: s.choice_table.chances() if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_choice", "visits", "times taken in a game", "number",
            "Under the policies. Past 1,000,000 choices, the most visited states' are listed.",
            lambda s: s.choice_table.visits() if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_option", "offers", "times offered in a game", "number",
            "The mean times that a choice with this label is offered to any player, under the "
            f"policies. The table is for games with up to {MOST_OPTIONS} different labels.",
            lambda s: s.options.times("offers") if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_option", "plays", "times taken in a game", "number",
            "The mean times that it is taken.",
            lambda s: s.options.times("plays") if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_option", "forced", "times that it is the only choice", "number",
            "These count among both its offers and its plays.",
            lambda s: s.options.times("forced") if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_option", "loss_without", "loss without the option", "number",
            "The value that the first seat [loses](good-game.md#options) against best play, if it "
            "may take this option only when it has no other.",
            lambda s: s.options.losses() if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_card", "loss", "loss by the strategy card", "number",
            "What the first seat loses by a [card](choices.md#a-strategy-card) of up to "
            f"{CARD_LINES} lines. The keys are its lines, an example of their terms, and its "
            "source in Python.",
            lambda s: s.options.card() if _has_listed_choices(s) else None,
            deferred=True,
        ),
        Quantity(
            "by_matchup", "value", "value", "number",
            "For a policy in a seat and its teammates' seats, when every other seat plays the "
            "policy under `against`.",
            lambda s: s.play.matchups() if s.built.solution else None,
            deferred=True,
        ),
    ],
)  # fmt: skip
