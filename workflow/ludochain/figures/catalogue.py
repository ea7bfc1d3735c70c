"""The figures that any game can have.

Planning a run needs their names but must not wait for matplotlib, so each `Figure` holds a function
that imports its drawing code when called. A kind of game declares its own figures in the same way,
and returns them from `Game.figures`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING

from ludochain.fingerprint import stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ludochain.figures.canvas import Plot
    from ludochain.tables.views import Experiment

FEW_STATES = 30

Draw = Callable[["Experiment", "Axes"], "Plot"]


class NothingToDraw(Exception):
    """The tables lack what a figure needs. The message tells the reader why."""


class Feature(Flag):
    """What a game must have for a figure to apply."""

    NONE = 0
    #: Its transitions are listed, so that it can be solved.
    MODEL = auto()
    END = auto()
    #: It has no end.
    LONG_RUN = auto()
    SEATS = auto()
    #: It is set for two players or more.
    OPPONENTS = auto()
    EVENTS = auto()
    #: It has up to `FEW_STATES` states.
    FEW_STATES = auto()
    CHOICES = auto()


@dataclass(frozen=True)
class Figure:
    #: As a study's `figures` key and the figure's files spell it.
    name: str
    #: Imports a list of drawing functions. This figure's has its name, with _ in place of -.
    functions: Callable[[], list[Draw]]

    def load(self) -> Draw:
        return {draw.__name__.replace("_", "-"): draw for draw in self.functions()}[self.name]


@stage
def _of_one_game() -> list[Draw]:
    from ludochain.figures import graph, lengths, matrix, outcomes, policy, states, tension, totals
    from ludochain.figures.match_ups import match_ups

    return [
        lengths.length,
        lengths.length_cumulative,
        outcomes.outcomes,
        outcomes.seats,
        outcomes.events,
        tension.win_chances,
        policy.policy,
        match_ups,
        totals.totals,
        states.visits,
        states.turns_to_finish,
        states.entropy,
        states.long_run,
        states.distribution_over_time,
        graph.transition_graph,
        matrix.transition_matrix,
        matrix.eigenvalues,
    ]


@stage
def _comparing() -> list[Draw]:
    from ludochain.figures import convergence, sweeps, variants

    return [variants.variants, sweeps.sweep, sweeps.sweep_seats, convergence.convergence]


length = Figure("length", _of_one_game)
length_cumulative = Figure("length-cumulative", _of_one_game)
outcomes = Figure("outcomes", _of_one_game)
seats = Figure("seats", _of_one_game)
win_chances = Figure("win-chances", _of_one_game)
policy = Figure("policy", _of_one_game)
match_ups = Figure("match-ups", _of_one_game)
events = Figure("events", _of_one_game)
totals = Figure("totals", _of_one_game)
visits = Figure("visits", _of_one_game)
turns_to_finish = Figure("turns-to-finish", _of_one_game)
entropy = Figure("entropy", _of_one_game)
long_run = Figure("long-run", _of_one_game)
distribution_over_time = Figure("distribution-over-time", _of_one_game)
transition_graph = Figure("transition-graph", _of_one_game)
transition_matrix = Figure("transition-matrix", _of_one_game)
eigenvalues = Figure("eigenvalues", _of_one_game)
variants = Figure("variants", _comparing)
sweep = Figure("sweep", _comparing)
sweep_seats = Figure("sweep-seats", _comparing)
convergence = Figure("convergence", _comparing)

#: The figures of one game, each with what it needs.
GENERAL = {
    length: Feature.END,
    length_cumulative: Feature.END,
    outcomes: Feature.END,
    seats: Feature.END | Feature.SEATS,
    win_chances: Feature.MODEL | Feature.END | Feature.SEATS | Feature.OPPONENTS,
    policy: Feature.MODEL | Feature.CHOICES,
    match_ups: Feature.MODEL | Feature.CHOICES,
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
COMPARISONS = [variants, sweep, sweep_seats, convergence]


def by_name(own: Iterable[Figure]) -> dict[str, Figure]:
    """Every figure that can be asked of a game. Its own replace general ones of the same name."""
    return {each.name: each for each in (*GENERAL, *COMPARISONS, *own)}


def figures_of(experiment: "Experiment") -> dict[str, Figure]:
    """The same, for an experiment whose tables are at hand."""
    others = [variant.game for variant in experiment.variants[1:] if not variant.point]
    return by_name(experiment.first.game.figures(others))
