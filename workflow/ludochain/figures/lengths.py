"""How long a game lasts, for any game that ends."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ludochain.figures.canvas import BLUE, GREY, INK, PALE, RED, SKY, Plot, split
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import (
    SIMULATED_LABEL,
    label_axes,
    percent_ticks,
    required,
    share_stderr,
    simulated_points,
    tag,
    whole_ticks,
)
from ludochain.tables.outcomes import constant_length
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import amount, counted, number, percent, share_in_words

SHOWN = 0.995  # of the games that finish
MOST_BARS = 400
POOLED_BARS = 150
FEWEST_EXPECTED = 5  # games in a bar, for its error to be near normal


def length(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    unit, games = variant.unit, variant.value("games").estimate
    bars, width = _binned(_shown(variant, "length_pmf"), games)
    exact, simulated = (bars[column].notna().any() for column in ("exact", "estimate"))
    compared = bool(exact and simulated and games > 0)
    lowest = split(axes, 2, share="x", heights=[4, 1])[1] if compared else axes
    middle = bars["turn"] + (width - 1) / 2
    if simulated:
        _draw_bars(
            axes, bars, width, "estimate", SKY, counted(games, f"simulated {variant.trials}")
        )
        seen = bars["estimate"] > 0
        low, high = (bars["estimate"] + sign * 2 * bars["stderr"] for sign in (-1, 1))
        axes.vlines(middle[seen], low[seen], high[seen], color=BLUE, linewidth=0.6)
    else:
        _draw_bars(axes, bars, width, "exact", PALE, None)
    if exact:
        # Where only some lengths can occur, as in a game of even length, a line would zigzag.
        possible = bars["exact"] > 0
        gaps = (np.diff(np.flatnonzero(possible)) > 1).any()
        marks = "o" if len(bars) < 15 or gaps else "o-" if len(bars) < 40 else "-"
        at = possible if gaps else bars["exact"].notna()
        size = 4 if len(bars) < 60 else 2
        axes.plot(middle[at], bars["exact"][at], marks, color=INK, ms=size, label="exact")
    highest = np.fmax(bars["exact"], bars["estimate"] + 2 * bars["stderr"]).max()
    axes.set(
        ylim=(0, 1.22 * highest), xlim=(bars["turn"].iloc[0] - 0.5, bars["turn"].max() + width)
    )
    _mark_averages(axes, variant)
    span = "at that length" if width == 1 else f"in each\nspan of {width:,} {unit}"
    axes.set_ylabel(f"Chance of ending {span}")
    axes.grid(axis="y")
    if unfinished := _unfinished(variant):
        axes.plot([], [], " ", label=unfinished)
    percent_ticks(axes.yaxis)
    lowest.set_xlabel(f"Length of the {variant.trial} ({unit})")
    whole_ticks(lowest.xaxis)
    caption = f"The distribution of a {variant.trial}'s length."
    caption += f" Each bar adds up the chances of {width:,} lengths." * (width > 1)
    if simulated:
        caption += " Whiskers on the simulated bars span ± 2 standard errors."
    if compared:
        _draw_residuals(lowest, middle, bars, games)
        caption += " Below: simulated minus exact; about 95% should lie in the band."
    caption = f"{caption} {_left_out(variant, bars['last_turn'].iloc[-1])}".strip()
    return Plot(_length_title(variant), caption, bars.drop(columns="best"), 3.6 + 0.6 * compared)


def _draw_bars(
    axes: Axes, bars: pd.DataFrame, width: int, column: str, colour: str, label: str | None
) -> None:
    """As one outline, which draws far faster than a rectangle for each bar."""
    left = bars["turn"].to_numpy() - 0.5
    edges = np.column_stack([left + 0.05 * width, left + 0.95 * width]).ravel()
    heights = np.column_stack([bars[column].fillna(0), np.zeros(len(bars))]).ravel()
    axes.fill_between(edges, heights, step="post", color=colour, linewidth=0, label=label)


def length_cumulative(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    unit, rows = variant.unit, _shown(variant, "length_cdf")
    rows = rows.iloc[np.unique(np.linspace(0, len(rows) - 1, 2_000).astype(int))]
    turn, last = rows["turn"], rows.iloc[-1]
    most = variant.value("length_q90")
    trial, trials = variant.trial, variant.trials
    title = f"{percent(last['best'])} of {trials} end within {counted(last['turn'], unit)}"
    if math.isfinite(most.best):
        title = f"90% of {trials} end within {amount(most, unit)}{variant.for_players}"
    label_axes(axes, f"Length of the {trial} ({unit})", f"{trials.capitalize()} that have ended")
    if rows["exact"].notna().any():
        axes.step(turn, rows["exact"], where="post", color=INK, linewidth=1.1, label="exact")
        some = rows.iloc[:: max(1, len(rows) // 30)].dropna(subset="estimate")
        if len(some):
            simulated_points(axes, some["turn"], some["estimate"], some["stderr"], color=BLUE)
    else:
        low, high = (rows["estimate"] + sign * 2 * rows["stderr"] for sign in (-1, 1))
        axes.fill_between(turn, low, high, step="post", color=SKY, label=SIMULATED_LABEL)
        axes.step(turn, rows["estimate"], where="post", color=BLUE, linewidth=1.1)
    for level, quantity in (0.5, "median_length"), (0.9, "length_q90"):
        if (within := variant.value(quantity).best) <= last["turn"]:
            axes.plot([turn.iloc[0], within, within], [level, level, 0], "--", color=RED, lw=0.9)
            tag(axes, f"{percent(level)} within {counted(within, unit)}", within, level, (6, -4))
    if unfinished := _unfinished(variant):
        ceiling = variant.value("finish_probability").best
        axes.axhspan(ceiling, 1, color=PALE, linewidth=0, zorder=0, label=unfinished)
    axes.set(xlim=(turn.iloc[0], last["turn"] + 0.5), ylim=(0, 1.02))
    if last["best"] <= 0.4:
        axes.legend(loc="upper right")
    elif np.interp((turn.iloc[0] + last["turn"]) / 2, turn, rows["best"]) > 0.3:
        axes.legend(loc="lower right")
    else:  # The curve rises late, which leaves room between the two dashed levels.
        axes.legend(loc="center left", bbox_to_anchor=(0, 0.69))
    percent_ticks(axes.yaxis)
    whole_ticks(axes.xaxis)
    caption = f"The chance that the {trial} is over after so many {unit}."
    caption = f"{caption} {_left_out(variant, last['turn'])}".strip()
    return Plot(title, caption, rows.drop(columns="best"))


def _shown(variant: Variant, quantity: str) -> pd.DataFrame:
    """The turns over which nearly all games end."""
    if variant.value("finish_probability").exact == 0:
        raise NothingToDraw(f"No {variant.trial} ever finishes.")
    if constant := constant_length(variant):
        raise NothingToDraw(f"{constant}.")
    rows = required(variant, "by_turn", quantity, "the distribution of length", "distribution")
    ended = (rows["best"].cumsum() if quantity == "length_pmf" else rows["best"]).to_numpy()
    if not ended.max() > 0:
        listed = f"{len(rows) - 1:,} {variant.unit}"
        raise NothingToDraw(f"No {variant.trial} ends within the {listed} listed.")
    first, last = np.argmax(ended >= 1e-5 * ended.max()), np.argmax(ended >= SHOWN * ended.max())
    margin = 1 + (last - first) // 20
    return rows.iloc[first - margin if first > max(20, last / 2) else 0 : last + 2]


def _binned(rows: pd.DataFrame, games: float) -> tuple[pd.DataFrame, int]:
    """The chance of each length, or if there are too many, of each span; and the spans' width."""
    width = 1
    if len(rows) > MOST_BARS:
        # Every span holds as many possible lengths, even if only every other length can occur.
        period = max(1, int(np.gcd.reduce(np.diff(rows["turn"][rows["best"] > 0]))))
        width = -(-len(rows) // POOLED_BARS // period) * period
    groups = rows.assign(variance=rows["stderr"] ** 2).groupby(np.arange(len(rows)) // width)
    sums = groups[["exact", "estimate", "best", "variance"]].sum(min_count=1)
    added = sums.pop("variance") ** 0.5
    stderr = share_stderr(sums["estimate"], games) if games > 0 else added
    bars = sums.assign(stderr=stderr, last_turn=groups["turn"].last())
    bars.insert(0, "turn", groups["turn"].first())
    return bars, width


def _length_title(variant: Variant) -> str:
    mean, median = variant.value("mean_length"), variant.value("median_length").exact
    half = f"; half end within {number(median)}" if math.isfinite(median) else ""
    if math.isfinite(mean.best):
        lasts = amount(mean, variant.unit)
        return f"A {variant.trial} lasts {lasts} on average{variant.for_players}{half}"
    finished = variant.value("mean_length_if_finished")
    if math.isfinite(finished.best):
        share = share_in_words(variant.value("finish_probability"))
        # A simulation cannot tell a game that never ends from one that it cut off.
        capped = variant.notes("cut_off") and math.isnan(variant.value("finish_probability").exact)
        when = " within the cap" if capped else ""
        after = amount(finished, variant.unit)
        return f"{share} of {variant.trials} finish{when}, after {after} on average"
    return "The chance of each length, as far as it is known"


def _mark_averages(axes: Axes, variant: Variant) -> None:
    """The labels step down from left to right, so that none crosses another's line."""
    names = {"mode_length": "likeliest", "median_length": "median", "mean_length": "mean"}
    values = sorted((np.nan_to_num(variant.value(q).best, nan=-1), n) for q, n in names.items())
    (left, right), top = axes.get_xlim(), axes.get_ylim()[1]
    for step, (value, name) in enumerate(pair for pair in values if left <= pair[0] <= right):
        height = top * (0.97 - 0.06 * step)
        axes.plot([value, value], [0, height], ":", color=INK, linewidth=0.9)
        tag(axes, f"{name} {number(value)}", value, height, (3, 0))


def _draw_residuals(axes: Axes, turn: "pd.Series[float]", bars: pd.DataFrame, games: float) -> None:
    exact, seen = bars["exact"], bars["estimate"]
    exact = exact.where((exact * games >= FEWEST_EXPECTED) & (exact < 1))
    scores = (seen - exact) / share_stderr(exact, games)
    reach = max(4.0, 1.15 * scores.abs().fillna(0).max())
    axes.axhspan(-2, 2, color=PALE, linewidth=0)
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.plot(turn, scores, "o", color=BLUE, markersize=2)
    axes.set(ylim=(-reach, reach), ylabel="Standard\nerrors")
    if reach < 8:
        axes.set_yticks([-2, 0, 2])


def _unfinished(variant: Variant) -> str:
    if (finishes := variant.value("finish_probability").exact) < 1:
        return f"{percent(1 - finishes)} of {variant.trials} never end"
    cut_off = variant.value("cut_off").estimate
    return f"{percent(cut_off)} of simulated {variant.trials} were cut off" if cut_off > 0 else ""


def _left_out(variant: Variant, last: float) -> str:
    """Sentences on the games that are longer than `last`, or that the cap cut off."""
    ended = variant.rows("by_turn", "length_cdf").query("turn <= @last")["best"].max()
    later = ""
    if ended < 1 - 1e-9:
        later = f"{percent(1 - ended, 2)} of {variant.trials} go on past the right edge."
    if (cut_off := variant.value("games_cut_off").estimate) > 0:
        stopped = counted(cut_off, f"simulated {variant.trials}")
        later += f" The cap cut off {stopped}, counted as not ended."
    return later.strip()
