"""A figure as planning knows it: by name, without waiting for matplotlib."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from pkgutil import resolve_name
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
    #: Its policy is learned, or may have to be.
    LEARNING = auto()


@dataclass(frozen=True)
class Figure:
    #: The function that draws it, as in "ludochain.figures.lengths:length".
    function: str

    @property
    def name(self) -> str:
        """The function's name, as a study's `figures` key and the figure's files spell it."""
        return self.function.partition(":")[2].replace("_", "-")

    def load(self) -> Draw:
        draw: Draw = resolve_name(self.function)
        return draw
