"""A sweep's points: lines for one or two keys, a heat map for two long ones, panels for more."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ludochain.arrays import Flags, Floats
from ludochain.figures.canvas import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY, Plot, split
from ludochain.figures.compared import compared
from ludochain.figures.heat_map import draw_heat_map
from ludochain.figures.marks import Look, mark_infinite, shortened, simulated_points, star, tag
from ludochain.figures.measures import Contrast, Measure, fairness
from ludochain.figures.swept_keys import Key
from ludochain.figures.variants import draw_level, draw_variants, measure_ticks
from ludochain.tables.views import Experiment
from ludochain.tables.wording import capitalised, counted

SERIES = [
    (BLUE, "o", "-"),
    (RED, "s", "--"),
    (GREEN, "^", "-."),
    (ORANGE, "D", ":"),
    (PURPLE, "v", "-"),
]
MOST_PANELS = 6


def sweep(experiment: Experiment, axes: Axes) -> Plot:
    return _draw(experiment, axes, compared(experiment))


def sweep_seats(experiment: Experiment, axes: Axes) -> Plot:
    measure = fairness(experiment)
    values, exact = measure.values.copy(), measure.values["exact"].notna()
    if 4 * values["stderr"][exact].median() > values["exact"].max() - values["exact"].min():
        values.loc[exact, ["estimate", "stderr"]] = np.nan
        omitted = "Where it is known exactly, simulated values too noisy to help are left out."
        measure = replace(measure, values=values, meaning=f"{measure.meaning} {omitted}")
    return _draw(experiment, axes, measure)


def _draw(experiment: Experiment, axes: Axes, measure: Measure) -> Plot:
    count = len(experiment.variants)
    if count == 1 or not experiment.first.point:
        return draw_variants(experiment, axes, measure)
    every = [Key(experiment, name) for name in experiment.first.point]
    keys = [key for key in every if len(key) > 1] or every[:1]
    title, best = _finding(experiment, keys, measure)
    keys.sort(key=lambda key: (not (key.numeric and len(key) > 2), -len(key)))
    x, *others = keys
    sizes = [len(key) for key in others]
    room = zip(sizes[::-1], (len(SERIES), MOST_PANELS), strict=False)
    few = len(sizes) <= 2 and all(size <= most for size, most in room)
    if len(keys) == 2 and (measure.level is not None or not few):
        height, caption = draw_heat_map(axes, measure, best, x, others[0])
    elif few:
        height = _lines(axes, measure, best, x, *others[::-1])
        caption = f"The {measure.name} at each of the sweep's {count:,} points."
    else:
        height = _margins(axes, measure, best, keys)
        caption = (
            f"The {measure.name} against each key in turn. Over all settings of the other keys, "
            "the line is the median, the thick bar the middle half, and the thin bar the range."
        )
    settings = pd.DataFrame(
        {key.name: np.array(key.labels)[key.level] for key in every if key.name != "variant"}
    )
    if best is not None:
        caption += f" A star marks the {measure.superlatives[0]}."
    data = pd.concat([settings, measure.data()], axis=1)
    return Plot(title, measure.caption(caption), data, height)


def _finding(experiment: Experiment, keys: list[Key], measure: Measure) -> tuple[str, int | None]:
    """The title, and the point that it names as the best, if noise leaves no doubt of that."""
    if contrast := Contrast.of(experiment, measure):
        return contrast.finding, None
    if unchanged := measure.unchanged():
        return unchanged, None
    best, _ = measure.ranked.extremes
    rivals = measure.ranked.rivals(best)
    if measure.aim is None or any(measure.gap(best, rival).stderr for rival in rivals):
        low, high = measure.extremes
        span = f"The {measure.name} runs from {measure.written(low)} to {measure.in_full(high)}"
        return measure.against_level("points") or span, None
    point = experiment.variants[best].point
    where = shortened(experiment.in_words({key.name: point[key.name] for key in keys}), 90)
    where += f" (tied with {counted(len(rivals), 'others')})" * bool(rivals)
    how, _ = measure.superlatives
    return f"The {measure.name} is {how} with {where}: {measure.in_full(best)}", best


def _panels(first: Axes, count: int, measure: Measure) -> tuple[list[Axes], float]:
    """So many panels on one scale, and the height that they need."""
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    grid = split(first, rows, columns, share="y")
    for axes in grid[count:]:
        axes.remove()
    for axes in grid[:count:columns]:
        axes.set_ylabel(measure.label if rows == 1 else measure.label.replace(" (", "\n("))
    for axes in grid[:count]:
        axes.set_yscale("log" if measure.spans_decades else "linear")
        axes.margins(y=0.13)
        axes.grid(axis="y")
        if isinstance(measure.aim, float):
            axes.axhline(measure.aim, color=INK, linewidth=0.6)
        draw_level(axes.axhline, measure)
    return grid[:count], 3.9 if rows == 1 else 1.2 + 2 * rows


def _lines(
    first: Axes,
    measure: Measure,
    best: int | None,
    x: Key,
    series: Key | None = None,
    panel: Key | None = None,
) -> float:
    panels, height = _panels(first, len(panel) if panel else 1, measure)
    same = np.zeros(len(x.level), int)
    in_series, in_panel = (key.level if key else same for key in (series, panel))
    # Side by side where the axis has only names, so that equal values do not hide each other.
    shift = 0 if x.numeric or not series else 0.1 * (in_series - (len(series) - 1) / 2)
    position = x.positions[x.level] + shift
    for index, axes in enumerate(panels):
        for line in np.unique(in_series):
            chosen = (in_series == line) & (in_panel == index)
            _draw_line(axes, measure, position, chosen, SERIES[line], x.numeric)
        x.label_x(axes, 70 // min(3, len(panels)))
        axes.set_title(capitalised(panel.setting(index)) if panel else "")
    if best is not None:
        axes, at = panels[in_panel[best]], (position[best], measure.finite.iloc[best])
        star(axes, *at)
        tag(axes, measure.written(best), *at, (0, -9))
    measure_ticks(first.yaxis, measure)
    if series:
        for level, (colour, marker, dashes) in enumerate(SERIES[: len(series)]):
            # The space keeps a name that starts with _ in the legend.
            label = f" {series.setting(level)}"
            first.plot([], [], color=colour, marker=marker, ls=dashes * x.numeric, label=label)
    return height


def _draw_line(
    axes: Axes,
    measure: Measure,
    position: Floats,
    chosen: Flags,
    look: tuple[str, str, str],
    joined: bool,
) -> None:
    colour, marker, dashes = look
    rows = measure.values.assign(x=position, finite=measure.finite)[chosen].sort_values("x")
    few = len(rows) <= 30
    if joined:
        label = None if few or rows["exact"].isna().all() else "exact"
        axes.plot(rows["x"], rows["finite"], color=colour, ls=dashes, lw=1.2, label=label, zorder=3)
    exact = rows[np.isfinite(rows["exact"])]
    if len(exact) and (few or not joined):
        axes.plot(exact["x"], exact["exact"], marker, color=colour, ms=6.5, label="exact")
    if rows["estimate"].notna().any():
        size: Look = {"ms": 3.6} if few else {"ms": 2.2, "mew": 0.5, "elinewidth": 0.5}
        dense: Look = (
            {"ms": 0.8, "alpha": 0.3, "zorder": 2, "rasterized": True} if len(rows) > 300 else {}
        )
        simulated_points(
            axes, rows["x"], rows["estimate"], rows["stderr"], color=colour, **size | dense
        )
    mark_infinite(axes, rows["x"][np.isinf(rows["exact"])], colour, "infinite")


def _margins(first: Axes, measure: Measure, best: int | None, keys: list[Key]) -> float:
    """A panel for each key, with the quartiles over all settings of the others."""
    panels, height = _panels(first, len(keys), measure)
    for axes, key in zip(panels, keys, strict=True):
        levels = measure.finite.groupby(key.level).quantile(np.linspace(0, 1, 5))
        low, lower, median, upper, high = levels.to_numpy().reshape(-1, 5).T
        axes.vlines(key.positions, low, high, color=SKY, linewidth=0.8)
        axes.vlines(key.positions, lower, upper, color=SKY, linewidth=min(6, 80 / len(key)))
        axes.plot(key.positions, median, "o-" if key.numeric else "o", color=BLUE, ms=3, lw=1)
        if best is not None:
            star(axes, key.positions[key.level[best]], measure.finite.iloc[best])
        key.label_x(axes, 24)
    measure_ticks(first.yaxis, measure)
    return height
