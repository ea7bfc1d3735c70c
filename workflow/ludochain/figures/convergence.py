"""How a simulation's error falls as more seeds are pooled."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import chdtri

from ludochain.arrays import Floats
from ludochain.figures.canvas import BLUE, GREY, INK, PALE, Plot, split
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import (
    log_ticks,
    percent_ticks,
    shortened,
    simulated_points,
    whole_ticks,
)
from ludochain.figures.measures import headline
from ludochain.tables.views import Experiment, Value
from ludochain.tables.wording import PERCENT, difference, number

ONE_SIGMA = np.array([0.1587, 0.8413])


def convergence(experiment: Experiment, axes: Axes) -> Plot:
    variant, measure = experiment.first, headline(experiment, first_only=True)
    exact = measure.values["exact"].iloc[0]
    seeds = variant.rows("by_seed", measure.quantity).dropna(subset=["estimate", "stderr"])
    if len(seeds) < 2 or not np.isfinite(exact):
        raise NothingToDraw(
            f"This needs the exact {measure.name} and two or more seeds' estimates."
        )
    errors, each = seeds["estimate"].to_numpy() - exact, seeds["samples"].mean()
    stderr = float(np.sqrt(np.mean(seeds["stderr"] ** 2)))
    if not (stderr > 0 and errors.any()):
        raise NothingToDraw("Every seed gives the same answer.")
    pooled = _pooled(errors, stderr, each)
    # A queue has the option `games` too, but its long run is estimated from steps.
    samples = variant.trials if variant.value("games").estimate > 0 else "steps"
    many = pooled.iloc[-1]
    seen, expected = (difference(Value(many[c]), measure.unit, 2) for c in ("error", "expected"))
    title = (
        f"After {number(many['samples'])} {samples} the {measure.name} is typically off by "
        f"{seen}, where the 1/√N law predicts {expected}"
    )
    running, falling = split(axes, 1, 2)
    _draw_running(running, errors, exact, stderr, each)
    running.set(xlabel=f"{samples.capitalize()} so far", ylabel=measure.label)
    _draw_falling(falling, pooled)
    unit = f" ({measure.unit})" * (measure.unit not in ("", PERCENT))
    if measure.unit == PERCENT:
        percent_ticks(running.yaxis)
        percent_ticks(falling.yaxis)
    falling.set(xlabel=f"{samples.capitalize()} pooled, N", ylabel=f"Root-mean-square error{unit}")
    whose = f" of {shortened(variant.label)}" * (len(experiment.variants) > 1)
    caption = (
        f"{len(seeds):,} independent seeds{whose}. Left: the estimate as "
        "seeds are added. Right: its distance from the exact value when the seeds are pooled in "
        "groups of 1, 2, 4 and so on, with 68% intervals. The dashed line is the standard error "
        "that the simulation reports, not a fit."
    )
    return Plot(title, caption, pooled, 3.7)


def _pooled(errors: Floats, stderr: float, each: float) -> pd.DataFrame:
    """The root-mean-square error of disjoint groups of 1, 2, 4, … seeds, with its 68% interval.

    The sum of squares is chi-squared, with a degree of freedom for each group.
    """
    rows = []
    for size in 2 ** np.arange(max(2, len(errors).bit_length() - 2)):
        groups = len(errors) // size
        means = errors[: groups * size].reshape(groups, size).mean(axis=1)
        error = np.sqrt(np.mean(means**2))
        low, high = error * np.sqrt(groups / chdtri(groups, ONE_SIGMA))
        rows.append((size * each, groups, error, low, high, stderr / np.sqrt(size)))
    return pd.DataFrame(rows, columns=["samples", "groups", "error", "low", "high", "expected"])


def _draw_running(axes: Axes, errors: Floats, exact: float, stderr: float, each: float) -> None:
    count = np.arange(len(errors)) + 1
    smooth = np.geomspace(1, len(errors), 200)
    band = 2 * stderr / np.sqrt(smooth)
    axes.fill_between(
        each * smooth, exact - band, exact + band, color=PALE, lw=0, label="± 2 standard errors"
    )
    axes.axhline(exact, color=INK, linewidth=0.9, label="exact")
    running, style = exact + errors.cumsum() / count, "o-" if len(errors) <= 32 else "-"
    axes.plot(each * count, running, style, color=BLUE, ms=3, lw=1.1, label="estimate so far")
    whole_ticks(axes.xaxis)
    axes.set_xticks([0, each * len(errors)])


def _draw_falling(axes: Axes, pooled: pd.DataFrame) -> None:
    samples, error = pooled["samples"], pooled["error"]
    axes.loglog(samples, pooled["expected"], "--", color=GREY, label="1/√N")
    bars = [error - pooled["low"], pooled["high"] - error]
    simulated_points(axes, samples, error, 0, yerr=bars, color=BLUE, ms=5, label="observed error")
    axes.margins(0.1, 0.15)
    log_ticks(axes.yaxis)
    log_ticks(axes.xaxis)
    axes.set_xticks(samples.iloc[:: -(-len(pooled) // 3)])
    axes.set_xticks([], minor=True)
    axes.grid()
