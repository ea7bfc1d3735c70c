"""Named variants side by side: a row for each, or a ranking if they are many."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from ludochain.figures.canvas import BLUE, GREY, INK, PALE, RED, SKY, Plot, split, width_of
from ludochain.figures.compared import compared
from ludochain.figures.marks import (
    Look,
    hide_y_axis,
    label_axes,
    log_ticks,
    name_rows,
    percent_ticks,
    shortened,
    simulated_points,
    tag,
    whole_ticks,
)
from ludochain.figures.measures import Measure, other_length
from ludochain.tables.views import Experiment
from ludochain.tables.wording import PERCENT, number, percent

MOST_ROWS = 40
RANGES = ["length_q025", "length_q25", "median_length", "length_q75", "length_q975"]


def variants(experiment: Experiment, axes: Axes) -> Plot:
    return draw_variants(experiment, axes, compared(experiment))


def draw_variants(experiment: Experiment, axes: Axes, measure: Measure) -> Plot:
    data, title, first = measure.data(), _title(measure), experiment.first.name
    in_order = "from {} to {}".format(*measure.superlatives)
    if len(data) > MOST_ROWS:
        _draw_ranking(axes, measure)
        caption = f"The {measure.name} of all {len(data):,} variants, {in_order}."
        return Plot(title, measure.caption(caption), data, 4)
    caption = f"The {measure.name}, by variant. The dashed line marks the first."
    other = other_length(experiment, measure)
    if measure.asked and measure.aim is not None:
        caption = f"The {measure.name}, {in_order}. The dashed line marks {shortened(first)}."
        order = measure.order
        measure = replace(measure, values=measure.values.iloc[order])
        other = other and replace(other, values=other.values.iloc[order])
        data = measure.data()
    ranges = pd.DataFrame({quantity: _best(experiment, quantity) for quantity in RANGES})
    ranges = ranges.loc[measure.values.index]
    has_ranges = measure.quantity == "mean_length" and np.isfinite(ranges).all(axis=1).any()
    if has_ranges and width_of(axes) > 5:
        right, trials = split(axes, 1, 2, share="y", widths=[3, 2])[1], experiment.first.trials
        _draw_ranges(right, ranges, measure)
        right.set_xlabel(f"Single {trials} ({measure.unit})")
        data = data.join(ranges, on="variant")
        caption += f" Right: the median, the middle half and the middle 95% of single {trials}."
    if other:
        apart = other.finite.mask(np.isclose(other.finite, measure.finite))
        label = f"counted in {other.unit}"
        axes.plot(apart, np.arange(len(data)), "x", c=RED, ms=6, zorder=5, label=label)
        if (fewest := other.extremes[0]) != measure.extremes[0]:
            title += f"; the fewest {other.unit} are with {shortened(data['variant'][fewest])}"
        data = data.assign(**{other.quantity: other.best.to_numpy()})
        caption += f" A cross gives the {other.name}, where that differs."
    finishes = _best(experiment, "finish_probability")[measure.values.index]
    _draw_rows(axes, measure, first, finishes, experiment.first.trials)
    return Plot(title, measure.caption(caption), data, 1.7 + 0.24 * len(data))


def _best(experiment: Experiment, quantity: str) -> "pd.Series[float]":
    return pd.Series({each.name: each.value(quantity).best for each in experiment.variants})


def measure_ticks(axis: Axis, measure: Measure) -> None:
    """Call once the data are drawn."""
    if measure.spans_decades:
        log_ticks(axis)
    if measure.unit == PERCENT:
        percent_ticks(axis)


def draw_level(line: Callable[..., object], measure: Measure) -> None:
    """`line` is the axes' `axhline` or `axvline`."""
    if measure.level is not None:
        line(measure.level, color=RED, linestyle=":", linewidth=1.2, label=measure.level_in_words)


def _title(measure: Measure) -> str:
    low, high = measure.extremes
    least, most = (shortened(name) for name in measure.values.index[[low, high]])
    if measure.finite.count() == 1:
        return f"The {measure.name} is {measure.in_full(low)} for {least}"
    subject, (best, _) = measure.subject, measure.ranked.extremes
    if measure.asked and measure.aim is not None and not measure.ranked.rivals(best):
        name = shortened(measure.values.index[best])
        return f"{subject} is {measure.superlatives[0]} for {name}: {measure.in_full(best)}"
    return measure.unchanged() or (
        f"{subject} runs from {measure.written(low)} ({least}) to {measure.in_full(high)} ({most})"
    )


def _draw_rows(
    axes: Axes, measure: Measure, baseline: str, finishes: "pd.Series[float]", trials: str
) -> None:
    values, finite = measure.values, measure.finite
    row = np.arange(len(values))
    if measure.spans_decades:
        axes.set_xscale("log")
    if np.isfinite(first := finite[baseline]):
        last = np.flatnonzero(finite.notna())[-1]
        axes.vlines(first, -0.6, last + 0.5, color=GREY, linestyle="--", linewidth=0.8)
        axes.hlines(row, first, finite.fillna(first), color=SKY, linewidth=2)
    if np.isfinite(values["exact"]).any():
        axes.plot(finite.where(values["exact"].notna()), row, "o", c=BLUE, ms=7, label="exact")
    if values["estimate"].notna().any():
        simulated_points(axes, values["estimate"], row, values["stderr"], across=True)
    for y in np.flatnonzero(finite.isna()).tolist():
        if finishes.iloc[y] < 1:
            why = f"only {percent(finishes.iloc[y])} of {trials} finish"
            tag(axes, why, 0.99, y, (-1, 0), xycoords=("axes fraction", "data"), color=GREY)
    column = axes.secondary_yaxis("right")
    # Values that differ must not be printed alike.
    exact = values["exact"].dropna().round(9).unique()
    digits = 4 if len({number(value) for value in exact}) == len(exact) else 6
    column.set_yticks(row, [measure.written(y, digits) for y in range(len(row))], size=8)
    column.tick_params(right=False)
    column.spines["right"].set_visible(False)
    draw_level(axes.axvline, measure)
    axes.margins(x=0.08)
    measure_ticks(axes.xaxis, measure)
    name_rows(axes, [shortened(name) for name in values.index], size=8)
    axes.set_xlabel(measure.label)
    _rule_rows(axes)


def _draw_ranges(axes: Axes, ranges: pd.DataFrame, measure: Measure) -> None:
    # A range without an end runs off the edge.
    finite = ranges.where(np.isfinite(ranges))
    edge = 1.05 * finite.max().max()
    low, lower, _, upper, high = ranges.clip(upper=edge).to_numpy().T
    median = finite["median_length"]
    row = np.arange(len(ranges))
    axes.hlines(row, low, high, color=GREY, linewidth=0.9)
    axes.hlines(row, lower, upper, color=SKY, linewidth=7)
    axes.plot(median, row, "|", color=INK, markersize=7, markeredgewidth=1.3)
    if measure.spans_decades:
        axes.set_xscale("log")
        log_ticks(axes.xaxis)
    else:
        axes.set_xlim(left=0)
    axes.set_xlim(right=edge)
    _rule_rows(axes)


def _rule_rows(axes: Axes) -> None:
    axes.grid(axis="y", color=PALE, linewidth=0.4)
    hide_y_axis(axes)


def _draw_ranking(axes: Axes, measure: Measure) -> None:
    label_axes(axes, "Variants, in rank order", measure.label)
    ranked = measure.values.assign(best=measure.finite).iloc[measure.order].dropna(subset="best")
    ranked = ranked.assign(rank=np.arange(len(ranked)) + 1)
    draw_level(axes.axhline, measure)
    if ranked["exact"].notna().any():
        axes.plot(ranked["rank"], ranked["exact"], ".", color=BLUE, zorder=5, label="exact")
    if ranked["estimate"].notna().any():
        faint: Look = {"ms": 1.5, "color": GREY, "elinewidth": 0.4, "mew": 0.4}
        simulated_points(axes, ranked["rank"], ranked["estimate"], ranked["stderr"], **faint)
    named = {measure.values.index[0]: 9, ranked.index[0]: -7, ranked.index[-1]: 7}
    for name, up in named.items():
        if name in ranked.index:
            rank, value = ranked[["rank", "best"]].to_numpy()[ranked.index.get_loc(name)]
            axes.plot(rank, value, "D", color=RED, zorder=6)
            tag(axes, shortened(name), rank, value, (4 if rank < len(ranked) / 2 else -4, up))
    if measure.spans_decades:
        axes.set_yscale("log")
    axes.margins(y=0.12)
    measure_ticks(axes.yaxis, measure)
    whole_ticks(axes.xaxis)
