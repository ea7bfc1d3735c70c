"""The distribution of each event's total in a game, for all players together and for each seat."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ludochain.figures.canvas import INK, Plot, split
from ludochain.figures.marks import (
    percent_ticks,
    required,
    share_stderr,
    shortened,
    value_bars,
    whole_ticks,
)
from ludochain.tables.outcomes import event_value, varying_events
from ludochain.tables.views import VALUES, Experiment, Variant
from ludochain.tables.wording import amount, percent, stated

MOST_EVENTS = 4
MOST_BARS = 80
TAIL = 0.001  # of the games may lie off each edge
SEAT_MARKERS = "os^Dvp"


def totals(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    every = required(variant, "by_total", "probability", "any total's distribution", "totals")
    by_seat = variant.known("by_seat_and_total", "probability")
    listed = [event for event in varying_events(variant) if event in set(every["event"])]
    events = listed[:MOST_EVENTS] or [every["event"].iloc[0]]
    by_seat = by_seat[by_seat["event"].isin(events)]
    columns = 1 + (1 < by_seat["seat"].nunique() <= len(SEAT_MARKERS))
    panels, games, data = split(axes, len(events), columns), variant.value("games").estimate, []
    for row, event in enumerate(events):
        overall, *seats = panels[row * columns : (row + 1) * columns]
        data.append(_draw_overall(overall, variant, every[every["event"] == event], games))
        for panel in seats:
            data += _draw_seats(panel, by_seat[by_seat["event"] == event], games)
    for panel in panels:
        panel.set_ylabel(f"Share of {variant.trials}")
    caption = f"The chance of each total in a {variant.trial}"
    caption += ", for all players together and for each seat." if columns > 1 else "."
    if len(listed) > len(events):
        caption += (
            f" These are {len(events)} of {len(listed)} events; the table by_total has them all."
        )
    caption += f" Up to {percent(TAIL)} of {variant.trials} lie off each edge."
    table = pd.concat(data).reindex(columns=["event", "seat", "total", "last_total", *VALUES])
    return Plot(_title(variant, events[0]), caption, table, 1.5 + 1.6 * len(events))


def _title(variant: Variant, event: str) -> str:
    mean = amount(event_value(variant, event, "mean_count"), "")
    title = f"“{shortened(event, 40)}” totals {mean} a {variant.trial} on average"
    low, high = (event_value(variant, event, f"total_q{level}") for level in ("025", "975"))
    if math.isfinite(low.best + high.best) and low.best < high.best:
        title += f", and from {stated(low)} to {stated(high)} in the middle 95% of {variant.trials}"
    return title


def _draw_overall(axes: Axes, variant: Variant, rows: pd.DataFrame, games: float) -> pd.DataFrame:
    event = rows["event"].iloc[0]
    edges = _edges(rows)
    bars = _binned(rows, edges, games).query("best > 0")
    ms = 3.5 if len(edges) < 30 else 2
    value_bars(axes, (bars["total"] + bars["last_total"]) / 2, bars, ms=ms, step=edges.step)
    _label(axes, f"Total of “{shortened(event, 24)}”", bars, edges)
    left, right = axes.get_xlim()
    if left <= (mean := event_value(variant, event, "mean_count").best) <= right:
        axes.axvline(mean, color=INK, linestyle=":", linewidth=0.9, label="mean")
    return bars.assign(event=event)


def _draw_seats(axes: Axes, rows: pd.DataFrame, games: float) -> list[pd.DataFrame]:
    """An open marker on a dashed line is only simulated."""
    if rows.empty:
        axes.set_axis_off()
        return []
    event, edges, drawn = rows["event"].iloc[0], _edges(rows), []
    for marker, (seat, own) in zip(SEAT_MARKERS, rows.groupby("seat"), strict=False):
        bars, exact = _binned(own, edges, games), own["exact"].notna().any()
        axes.plot(
            (bars["total"] + bars["last_total"]) / 2,
            bars["best"],
            marker + ("-" if exact else "--"),
            mfc=None if exact else "white",
            ms=3.5 if len(edges) < 30 else 2,
            linewidth=0.8,
            label=f"seat {seat}{'' if exact else ', simulated'}",
        )
        drawn.append(bars.assign(event=event, seat=seat))
    _label(axes, f"Each seat's own “{shortened(event, 18)}”", drawn[0], edges)
    return drawn


def _label(axes: Axes, x: str, bars: pd.DataFrame, edges: range) -> None:
    pooled = bool((bars["last_total"] > bars["total"]).any())
    axes.set_xlabel(f"{x}, in spans of {edges.step:,}" if pooled else x)
    axes.set_ylim(bottom=0)
    percent_ticks(axes.yaxis)
    whole_ticks(axes.xaxis)


def _edges(rows: pd.DataFrame) -> range:
    """Each bar's least total. If totals are all multiples of 50, say, so is the bars' width."""
    chances = rows.groupby("total")["best"].sum()
    below = (chances.cumsum() / chances.sum()).to_numpy()
    shown = chances.index[np.argmax(below > TAIL) : np.argmax(below >= 1 - TAIL) + 1].to_numpy()
    period = max(1, int(np.gcd.reduce(np.diff(shown))))
    possible = (shown[-1] - shown[0]) // period + 1
    return range(shown[0], shown[-1] + 1, -(-possible // MOST_BARS) * period)


def _binned(rows: pd.DataFrame, edges: range, games: float) -> pd.DataFrame:
    """A total that has no row has no chance, or was never seen."""
    bar = (rows["total"] - edges.start) // edges.step
    known = [column for column in ("exact", "estimate") if rows[column].notna().any()]
    bars = rows.groupby(bar)[known].sum().reindex(range(len(edges)), fill_value=0.0)
    bars = bars.reindex(columns=["exact", "estimate"])
    pooled = (rows["total"][bar.isin(bars.index)] - edges.start).mod(edges.step).to_numpy()
    return bars.assign(
        total=edges,
        last_total=np.add(edges, pooled.max(initial=0)),
        stderr=share_stderr(bars["estimate"], games),
        best=bars[known[0]],
    )
