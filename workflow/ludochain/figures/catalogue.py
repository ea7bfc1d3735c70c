"""The figures that any game can have.

Planning a run needs their names but must not wait for matplotlib, so each is declared by a function
that imports its drawing code when called. To add one, declare it so and list it in `GENERAL`. A
kind of game declares its own in the same way, and returns them from `Game.figures`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING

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
    load: Callable[[], Draw]


def figure(load: Callable[[], Draw]) -> Figure:
    return Figure(load.__name__.replace("_", "-"), load)


@figure
def length() -> Draw:
    from ludochain.figures.lengths import length

    return length


@figure
def length_cumulative() -> Draw:
    from ludochain.figures.lengths import length_cumulative

    return length_cumulative


@figure
def outcomes() -> Draw:
    from ludochain.figures.outcomes import outcomes

    return outcomes


@figure
def win_chances() -> Draw:
    from ludochain.figures.tension import win_chances

    return win_chances


@figure
def policy() -> Draw:
    from ludochain.figures.policy import policy

    return policy


@figure
def match_ups() -> Draw:
    from ludochain.figures.match_ups import match_ups

    return match_ups


@figure
def events() -> Draw:
    from ludochain.figures.outcomes import events

    return events


@figure
def totals() -> Draw:
    from ludochain.figures.totals import totals

    return totals


@figure
def seats() -> Draw:
    from ludochain.figures.outcomes import seats

    return seats


@figure
def visits() -> Draw:
    from ludochain.figures.states import visits

    return visits


@figure
def turns_to_finish() -> Draw:
    from ludochain.figures.states import turns_to_finish

    return turns_to_finish


@figure
def entropy() -> Draw:
    from ludochain.figures.states import entropy

    return entropy


@figure
def transition_matrix() -> Draw:
    from ludochain.figures.matrix import transition_matrix

    return transition_matrix


@figure
def transition_graph() -> Draw:
    from ludochain.figures.graph import transition_graph

    return transition_graph


@figure
def eigenvalues() -> Draw:
    from ludochain.figures.matrix import eigenvalues

    return eigenvalues


@figure
def long_run() -> Draw:
    from ludochain.figures.states import long_run

    return long_run


@figure
def distribution_over_time() -> Draw:
    from ludochain.figures.states import distribution_over_time

    return distribution_over_time


@figure
def variants() -> Draw:
    from ludochain.figures.variants import variants

    return variants


@figure
def sweep() -> Draw:
    from ludochain.figures.sweeps import sweep

    return sweep


@figure
def sweep_seats() -> Draw:
    from ludochain.figures.sweeps import sweep_seats

    return sweep_seats


@figure
def convergence() -> Draw:
    from ludochain.figures.convergence import convergence

    return convergence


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
    """Every figure that can be asked of a game. One of its own replaces a general namesake."""
    return {each.name: each for each in (*GENERAL, *COMPARISONS, *own)}


def figures_of(experiment: "Experiment") -> dict[str, Figure]:
    """The same, for an experiment whose tables are at hand."""
    others = [variant.game for variant in experiment.variants[1:] if not variant.point]
    return by_name(experiment.first.game.figures(others))
