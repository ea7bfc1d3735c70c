"""The figures that any game can have.

To add one, say here where it is drawn, and list it in `GENERAL`. A kind of game has a catalogue of
its own, whose figures it returns from `Presentation.figures`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ludochain.figures.figure import Feature, Figure

if TYPE_CHECKING:
    from ludochain.tables.views import Experiment

length = Figure("ludochain.figures.lengths:length")
length_cumulative = Figure("ludochain.figures.lengths:length_cumulative")
outcomes = Figure("ludochain.figures.outcomes:outcomes")
win_chances = Figure("ludochain.figures.tension:win_chances")
favourite = Figure("ludochain.figures.tension:favourite")
options = Figure("ludochain.figures.options:options")
policy = Figure("ludochain.figures.policy:policy")
match_ups = Figure("ludochain.figures.match_ups:match_ups")
learning_curve = Figure("ludochain.figures.learning:learning_curve")
events = Figure("ludochain.figures.outcomes:events")
totals = Figure("ludochain.figures.totals:totals")
seats = Figure("ludochain.figures.outcomes:seats")
visits = Figure("ludochain.figures.states:visits")
turns_to_finish = Figure("ludochain.figures.states:turns_to_finish")
entropy = Figure("ludochain.figures.states:entropy")
transition_matrix = Figure("ludochain.figures.matrix:transition_matrix")
transition_graph = Figure("ludochain.figures.graph:transition_graph")
eigenvalues = Figure("ludochain.figures.matrix:eigenvalues")
long_run = Figure("ludochain.figures.states:long_run")
distribution_over_time = Figure("ludochain.figures.states:distribution_over_time")
variants = Figure("ludochain.figures.variants:variants")
sweep = Figure("ludochain.figures.sweeps:sweep")
sweep_seats = Figure("ludochain.figures.sweeps:sweep_seats")
sweep_options = Figure("ludochain.figures.options:sweep_options")
convergence = Figure("ludochain.figures.convergence:convergence")

#: The figures of one game, each with what it needs.
GENERAL = {
    length: Feature.END,
    length_cumulative: Feature.END,
    outcomes: Feature.END,
    seats: Feature.END | Feature.SEATS,
    win_chances: Feature.MODEL | Feature.END | Feature.SEATS | Feature.OPPONENTS,
    favourite: Feature.MODEL | Feature.END | Feature.SEATS | Feature.OPPONENTS,
    policy: Feature.MODEL | Feature.CHOICES,
    match_ups: Feature.MODEL | Feature.CHOICES,
    options: Feature.MODEL | Feature.CHOICES,
    learning_curve: Feature.LEARNING,
    events: Feature.EVENTS,
    totals: Feature.END | Feature.EVENTS,
    visits: Feature.MODEL | Feature.END,
    turns_to_finish: Feature.MODEL | Feature.END,
    entropy: Feature.MODEL | Feature.END,
    long_run: Feature.MODEL | Feature.LONG_RUN,
    distribution_over_time: Feature.MODEL | Feature.LONG_RUN,
    transition_graph: Feature.MODEL | Feature.FEW_STATES,
    transition_matrix: Feature.MODEL,
    eigenvalues: Feature.MODEL,
}
#: The figures that compare an experiment's variants, or its seeds.
COMPARISONS = [variants, sweep, sweep_seats, sweep_options, convergence]


def by_name(own: Iterable[Figure]) -> dict[str, Figure]:
    """Every figure that can be asked of a game. One of its own replaces a general namesake."""
    return {each.name: each for each in (*GENERAL, *COMPARISONS, *own)}


def figures_of(experiment: "Experiment") -> dict[str, Figure]:
    """Every figure that can be asked of an experiment whose tables are at hand."""
    others = [variant.game for variant in experiment.variants[1:] if not variant.point]
    return by_name(experiment.first.presentation.figures(others))
