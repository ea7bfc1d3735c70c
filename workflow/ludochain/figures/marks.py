"""The marks and labels that many figures share, so that each means the same everywhere."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator
from numpy.typing import ArrayLike

from ludochain.figures.canvas import BLUE, INK, SKY, NothingToDraw, plain_log_ticks
from ludochain.tables.views import Variant
from ludochain.tables.wording import number, percent

Style = dict[str, Any]

#: From light to dark without a turn, so that it survives greyscale.
SHADES = LinearSegmentedColormap.from_list("shades", ["#EAF4FB", SKY, BLUE, "#08306B"])
HALO = [withStroke(linewidth=2.2, foreground="white")]
SIMULATED_LABEL = "simulated ± 2 standard errors"


def required(variant: Variant, table: str, quantity: str, what: str, topic: str) -> pd.DataFrame:
    """A quantity's known rows. If there are none, the notes on this topic say why."""
    rows = variant.rows(table, quantity).dropna(subset="best").reset_index(drop=True)
    if rows.empty:
        raise NothingToDraw(" ".join([f"The tables do not hold {what}.", *variant.notes(topic)]))
    return rows


def simulated_points(
    axes: Axes, x: ArrayLike, y: ArrayLike, stderr: ArrayLike, across: bool = False, **style: Any
) -> None:
    """Open circles with bars of two standard errors, which lie along x if `across`."""
    usual: Style = {
        "color": INK,
        "mfc": "white",
        "ms": 3.5,
        "mew": 0.8,
        "elinewidth": 0.8,
        "zorder": 4,
    }
    bars: Style = {"fmt": "o", "label": SIMULATED_LABEL}
    bars |= {"xerr" if across else "yerr": 2 * np.nan_to_num(np.asarray(stderr))}
    axes.errorbar(x, y, **bars | usual | style)


def tag(
    axes: Axes, text: str, x: float, y: float, offset: tuple[float, float] = (0, 5), **style: Any
) -> None:
    """A few words beside a point, on the side to which the offset, in points, leads."""
    right, up = (int(np.sign(part)) for part in offset)
    usual: Style = {"ha": ("center", "left", "right")[right], "va": ("center", "bottom", "top")[up]}
    usual |= {"size": 8, "path_effects": HALO, "zorder": 6}
    axes.annotate(text, (x, y), offset, textcoords="offset points", **usual | style)


def legend_below(*panels: Axes) -> None:
    """The key to these axes, each label once, under the whole figure, where it hides nothing."""
    marks: dict[str, Any] = {}
    for axes in panels:
        handles, labels = axes.get_legend_handles_labels()
        marks = marks | dict(zip(labels, handles, strict=True))
    if marks:
        columns = 4 if len(marks) <= 4 else 3
        panels[0].figure.legend(marks.values(), marks, loc="outside lower center", ncols=columns)


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def percent_ticks(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: percent(round(share, 12))))


def log_ticks(axis: Axis) -> None:
    """Call once the data are drawn on a log scale. A short span is labelled at 1, 2 and 5."""
    low, high = sorted(axis.get_view_interval())
    if high < 300 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    plain_log_ticks(axis)


def shortened(name: str, most: int = 32) -> str:
    """On one line, keeping both ends, since long names tend to differ at one of them."""
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
