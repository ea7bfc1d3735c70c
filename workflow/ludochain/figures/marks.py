"""The marks and labels that many figures share, so that each means the same everywhere."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from ludochain.figures.canvas import BLUE, INK, ORANGE, SKY, split
from ludochain.figures.figure import NothingToDraw
from ludochain.tables.views import Variant
from ludochain.tables.wording import number, percent

#: Keyword arguments for matplotlib.
Look = dict[str, Any]

#: From light to dark throughout, so that it survives greyscale.
SHADES = LinearSegmentedColormap.from_list("shades", ["#EAF4FB", SKY, BLUE, "#08306B"])
HALO = [withStroke(linewidth=2.2, foreground="white")]
#: The name of a field in a label, and what parts it from its value.
FIELD = re.compile(r"(?:^|(?<=[,;] )|(?<=\())(\w[\w ]*)(: |=)")
SIMULATED_LABEL = "simulated ± 2 standard errors"


def required(variant: Variant, table: str, quantity: str, what: str, topic: str) -> pd.DataFrame:
    """A quantity's known rows. If none, raises `NothingToDraw` with the notes on this topic."""
    if (rows := variant.known(table, quantity)).empty:
        notes = variant.notes(topic) or variant.notes("simulated_only")
        raise NothingToDraw(" ".join([f"The results do not include {what}.", *notes]))
    return rows


def label_axes(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.grid(axis="y")


def label_grid(panels: list[Axes], columns: int, x: str, y: str) -> None:
    """Label the x axis of each column's lowest panel, and the y axis of each row's first."""
    for panel in panels[-columns:]:
        panel.set_xlabel(x)
    for panel in panels[::columns]:
        panel.set_ylabel(y)


def name_rows(axes: Axes, labels: Sequence[str], **look: Any) -> None:
    """Label the rows at y = 0, 1, 2 and so on, with the first at the top."""
    axes.set_yticks(range(len(labels)), labels, **look)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def hide_y_axis(axes: Axes) -> None:
    """Its line and its ticks, but not its labels."""
    axes.spines["left"].set_visible(False)
    axes.tick_params(left=False)


def seat_panels(axes: Axes, widths: Sequence[float], label: str) -> list[Axes]:
    """A row of panels that have seats along x, and share the y axis with this label."""
    panels = split(axes, 1, len(widths), share="y", widths=widths)
    for panel in panels[1:]:
        hide_y_axis(panel)
    axes.set_ylabel(label)
    panels[len(panels) // 2].set_xlabel("Seat, in order of play")
    return panels


def share_stderr(share: Any, games: float) -> Any:
    """The standard error of each share of so many games."""
    return ((share * (1 - share)).clip(0) / games) ** 0.5


def simulated_points(
    axes: Axes, x: ArrayLike, y: ArrayLike, stderr: ArrayLike, across: bool = False, **look: Any
) -> None:
    """Open circles with bars of two standard errors, which lie along x if `across`."""
    usual: Look = {"fmt": "o", "color": INK, "mfc": "white", "ms": 3.5, "mew": 0.8}
    usual |= {"elinewidth": 0.8, "zorder": 4, "label": SIMULATED_LABEL}
    usual |= {"xerr" if across else "yerr": 2 * np.nan_to_num(np.asarray(stderr))}
    axes.errorbar(x, y, **usual | look)


def value_bars(
    axes: Axes,
    at: ArrayLike,
    rows: pd.DataFrame,
    across: bool = False,
    colour: str = SKY,
    ms: float = 3.5,
    step: float = 1,
) -> None:
    """A solid bar for each exact value and a hatched one for each that is only simulated.

    Every estimate is a point with its error, of size `ms`. The bars are `step` apart.
    """
    at, exact, simulated = np.asarray(at), rows["exact"].notna(), rows["estimate"].notna()
    bar = axes.barh if across else axes.bar
    if exact.any():
        bar(at[exact], rows["exact"][exact], 0.75 * step, color=colour, label="exact")
    if (only := simulated & ~exact).any():
        look: Look = {"fc": "white", "ec": colour, "hatch": "//////", "label": "simulated only"}
        bar(at[only], rows["estimate"][only], 0.75 * step, lw=0.6, **look)
    if simulated.any():
        x, y = (rows["estimate"], at) if across else (at, rows["estimate"])
        simulated_points(axes, x, y, rows["stderr"], across, ms=ms, mew=min(0.8, ms / 3))


def bar_ends(rows: pd.DataFrame) -> "pd.Series[float]":
    """How far from zero each of `value_bars` reaches, with its error bar."""
    value = rows["exact"].fillna(rows["estimate"])
    side = np.where(value < 0, -1, 1)
    reach = np.fmax(value.abs(), side * rows["estimate"] + 2 * rows["stderr"])
    return pd.Series(side * reach, rows.index)


def named_bars(axes: Axes, rows: pd.DataFrame, shares: bool) -> None:
    """A row for each `label`, from the top, with its value written at the bar's end."""
    value_bars(axes, np.arange(len(rows)), rows, across=True)
    for y, (value, end) in enumerate(zip(rows["best"], bar_ends(rows), strict=True)):
        text = percent(value) if shares else number(value, 3)
        tag(axes, text, end, y, (5 if value >= 0 else -5, 0), path_effects=[])
    name_rows(axes, told_apart(rows["label"], 40))
    axes.margins(x=0.16)
    axes.tick_params(axis="y", length=0)
    if shares:
        percent_ticks(axes.xaxis)


def tag(
    axes: Axes, text: str, x: float, y: float, offset: tuple[float, float] = (0, 5), **look: Any
) -> None:
    """A short label beside (x, y). The signs of `offset`, in points, say on which side."""
    right, up = (int(np.sign(part)) for part in offset)
    usual: Look = {"ha": ("center", "left", "right")[right], "va": ("center", "bottom", "top")[up]}
    usual |= {"size": 8, "path_effects": HALO, "zorder": 6}
    axes.annotate(text, (x, y), offset, textcoords="offset points", **usual | look)


def write_in_cell(axes: Axes, x: float, y: float, text: str, dark: bool, **look: Any) -> None:
    """Text in the middle of a shaded cell, which is white if the cell is dark."""
    axes.text(x, y, text, ha="center", va="center", color="white" if dark else INK, **look)


def mark_infinite(axes: Axes, x: "pd.Series[Any]", colour: str, label: str) -> None:
    """Crosses along the top edge, for values that no scale can show."""
    if len(x):
        top = np.full(len(x), 0.98)
        axes.plot(x, top, "x", color=colour, transform=axes.get_xaxis_transform(), label=label)


def star(axes: Axes, x: float, y: float) -> None:
    axes.plot(x, y, "*", color=ORANGE, mec=INK, mew=0.6, ms=12, zorder=7, clip_on=False)


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def percent_ticks(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: percent(round(share, 12))))


def log_ticks(axis: Axis) -> None:
    """Plain numbers on a log scale, once the data are drawn. A short range ticks at 1, 2, 5."""
    low, high = sorted(axis.get_view_interval())
    if high < 300 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    axis.set_minor_formatter(NullFormatter())


def shortened(name: str, most: int = 32) -> str:
    """On one line, keeping both ends, since long names tend to differ at one of them."""
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def told_apart(labels: Iterable[str], most: int) -> list[str]:
    """Labels that are cut to about so many characters. Those that differ still do.

    What they all share is the first to go, and then the names of their fields. Any that would even
    then be cut alike are numbered.
    """
    whole = [" ".join(label.split()) for label in labels]
    distinct = cut = list(dict.fromkeys(whole))
    for shorter in _without_what_is_shared, _with_short_fields, _without_fields:
        if len(cut) > 1 and max(map(len, cut)) > most:
            cut = shorter(cut)
    cut = [shortened(label, most) for label in cut]
    counts, seen, found = Counter(cut), Counter[str](), {}
    for label, short in zip(distinct, cut, strict=True):
        seen[short] += 1
        found[label] = f"{short} ({seen[short]})" if counts[short] > 1 else short
    return [found[label] for label in whole]


def _without_what_is_shared(labels: list[str]) -> list[str]:
    """A field with its value is shared if all the labels have it in the same place."""
    pieces = [re.split(r"(?<=[,;] )(?=[\w ]+(?:: |=))", label) for label in labels]
    shared = {at for at, each in enumerate(zip(*pieces, strict=False)) if len(set(each)) == 1}
    kept = ("".join(p for at, p in enumerate(own) if at not in shared) for own in pieces)
    return [label.strip(" ,;") or "…" for label in kept]


def _with_short_fields(labels: list[str]) -> list[str]:
    """Each field goes by its first word, unless another begins with that too."""
    fields = {field for label in labels for field, _ in FIELD.findall(label)}
    first_word = {field: re.split("[ _]", field)[0] for field in fields}
    counts = Counter(first_word.values())
    short = {field: word if counts[word] == 1 else field for field, word in first_word.items()}
    return [FIELD.sub(lambda found: short[found[1]] + found[2], label) for label in labels]


def _without_fields(labels: list[str]) -> list[str]:
    """Only if all have the same fields, so that a value's place says which it is."""
    if len({tuple(FIELD.findall(label)) for label in labels}) > 1:
        return labels
    return [FIELD.sub("", label) for label in labels]
