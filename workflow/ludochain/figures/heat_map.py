"""A sweep of two keys as a grid of shaded cells, with their values and a contour."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm, Normalize

from ludochain.arrays import Floats
from ludochain.figures.canvas import RED
from ludochain.figures.marks import SHADES, star, write_in_cell
from ludochain.figures.measures import Measure
from ludochain.figures.swept_keys import MOST_TICKS, Key, set_x_ticks
from ludochain.figures.variants import measure_ticks
from ludochain.tables.views import Value
from ludochain.tables.wording import PERCENT, difference, fixed, number

#: Values are written in the cells if neither side has more cells than this.
MOST_WRITTEN = 20


def draw_heat_map(
    axes: Axes, measure: Measure, best: int | None, x: Key, y: Key
) -> tuple[float, str]:
    """Returns the height that it needs, and its caption. The point `best` gets a star."""
    axes.set(xlabel=x.title, ylabel=y.title)
    cells, sides = np.full((2, len(y), len(x)), np.nan)
    cells[y.level, x.level] = measure.finite
    norm = (LogNorm if measure.spans_decades else Normalize)(np.nanmin(cells), np.nanmax(cells))
    image = axes.imshow(cells, SHADES, norm, aspect="auto", origin="lower", interpolation="none")
    bar = axes.figure.colorbar(image, ax=axes, label=measure.label, aspect=30)
    measure_ticks(bar.ax.yaxis, measure)
    set_x_ticks(axes, *x.ticks(np.arange(len(x), dtype=float)), room=60)
    axes.set_yticks(*y.ticks(np.arange(len(y), dtype=float), 20))
    if written := max(len(x), len(y)) <= MOST_WRITTEN:
        _write_values(axes, measure, x, y, norm)
    else:
        endless = np.isinf(measure.best.to_numpy())
        axes.plot(x.level[endless], y.level[endless], "x", color=RED, ms=2.5, mew=0.5)
    sides[y.level, x.level] = measure.reaches_level
    if (edges := _contour(sides)) and measure.level is not None:
        # On white, so that it shows on any shade and in greyscale.
        for colour, width in ("white", 3.6), (RED, 2):
            line = LineCollection(edges, color=colour, linewidth=width, capstyle="projecting")
            axes.add_collection(line, autolim=False)
        line.set_label(f"contour at {measure.level_in_words}")
        if np.nanmin(cells) <= measure.level <= np.nanmax(cells):
            bar.ax.axhline(measure.level, color=RED, linewidth=2)
    if best is not None:
        star(axes, x.level[best] - 0.36 * written, y.level[best] + 0.25 * written)
    return float(np.clip(1.8 + 0.3 * len(y), 3.4, 5.2)), _caption(measure, written, bool(edges))


def _contour(sides: Floats) -> list[Floats]:
    """The edges between cells of 0 and of 1. It is not smoothed, since no game lies between two."""
    upright = np.argwhere(np.abs(np.diff(sides, axis=1)) == 1)
    flat = np.argwhere(np.abs(np.diff(sides, axis=0)) == 1)
    edges = [[(x + 0.5, y - 0.5), (x + 0.5, y + 0.5)] for y, x in upright]
    edges += [[(x - 0.5, y + 0.5), (x + 0.5, y + 0.5)] for y, x in flat]
    return list(np.array(edges))


def _write_values(axes: Axes, measure: Measure, x: Key, y: Key, norm: Normalize) -> None:
    roomy = len(x) <= MOST_TICKS
    styles = np.where(measure.values["exact"].isna(), "italic", "normal")
    for column, row, value, style in zip(x.level, y.level, measure.best, styles, strict=True):
        text, dark = _in_cell(value, measure, 2 + roomy), np.isfinite(value) and norm(value) > 0.5
        write_in_cell(axes, column, row, text, dark, size=7 if roomy else 5.5, style=style)


def _in_cell(value: float, measure: Measure, digits: int) -> str:
    """Percentages share their decimal places, and none is rounded to 0 or to 100."""
    if measure.unit != PERCENT or not np.isfinite(value):
        return number(value, digits)
    top = 100 * measure.finite.abs().max()
    places = int(np.clip(digits - 1 - np.floor(np.log10(np.clip(top, 1e-9, 99))), 0, 4))
    step, value = 10.0**-places, round(100 * value, 10)
    if 0 < value < step / 2:
        return f"<{fixed(step, places)}"
    return (
        f">{fixed(100 - step, places)}" if 100 - step / 2 <= value < 100 else fixed(value, places)
    )


def _caption(measure: Measure, written: bool, has_contour: bool) -> str:
    in_percent = ", in percent" * (written and measure.unit == PERCENT)
    sentences = [f"The {measure.name} at each point{in_percent}."]
    errors = measure.errors.dropna()
    if len(errors):
        which = "Values in italics are" if written else f"{len(errors):,} of the values are"
        largest = difference(Value(errors.max()), measure.unit, 2)
        sentences.append(f"{which} simulated, with standard errors of at most {largest}.")
    if measure.finite.isna().any():
        sentences.append("A white cell has no finite value.")
    if has_contour:
        sentences.append(f"The contour parts those under {measure.level_in_words} from the rest.")
    return " ".join(sentences)
