"""The one style of all figures, and what a figure's function gives back.

A figure is a function from an `Experiment` to a `Plot`. It runs inside `STYLE`, in which `$` is
plain text, so that a user's names are never taken for mathematics.
"""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from PIL.Image import Image

from ludochain.tables.wording import number

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, INK, GREY, PALE = "#56B4E9", "#CC79A7", "#1A1A1A", "#767676", "#E4E4E4"

EXACT, SIMULATED = INK, SKY
WIDTH = 6.5  # inches: a paper's text block

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "figure.constrained_layout.use": True,
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "grid.color": PALE,
    "grid.linewidth": 0.6,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


@dataclass(frozen=True)
class Plot:
    figure: Figure
    #: What is plotted, to be saved beside the picture.
    data: pd.DataFrame
    caption: str
    #: For a figure whose name ends in `_animation`: pictures, and milliseconds to show each.
    frames: list[tuple[Image, int]] = field(default_factory=list)


class NothingToDraw(Exception):
    """The tables lack what a figure needs. The message tells the reader why."""


def sheet(title: str, height: float = 3.6) -> Figure:
    """An empty figure, whose title gives the answer that it shows."""
    figure = Figure(figsize=(WIDTH, height))
    # An estimate and its error stay on one line, as does a name with a hyphen.
    wrapped = textwrap.fill(title.replace(" ± ", "~±~"), 72, break_on_hyphens=False)
    figure.suptitle(wrapped.replace("~±~", " ± "), x=0.01, ha="left", size=10, weight="bold")
    return figure


def chart(title: str, x: str, y: str, height: float = 3.6) -> tuple[Figure, Axes]:
    """A figure with one pair of labelled axes."""
    figure = sheet(title, height)
    axes = figure.add_subplot(xlabel=x, ylabel=y)
    axes.grid(axis="y")
    return figure, axes


def plain_log_ticks(axis: Axis) -> None:
    """Call after choosing a log scale, whose own labels need the mathematics that is off."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    axis.set_minor_formatter(NullFormatter())
