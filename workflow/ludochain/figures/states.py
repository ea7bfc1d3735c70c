"""Where a chain spends its time: in one game, in the long run, and turn by turn."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ludochain.figures.canvas import BLUE, GREY, INK, RED, SKY, Plot
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import (
    Look,
    label_axes,
    named_bars,
    percent_ticks,
    required,
    shortened,
    simulated_points,
    tag,
    told_apart,
    value_bars,
    whole_ticks,
)
from ludochain.tables.views import Experiment, Value, Variant, value_in
from ludochain.tables.wording import amount, counted, number, share_in_words

MOST_NAMED = 25
MOST_BARS = 60
MOST_CURVES = 8
DASHES = ["-", "--", "-.", ":"]
#: Entropy is drawn until its distance from its last value stays under this share of its peak.
SETTLED = 0.02


def visits(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    rows = _finite(variant, "visits", "the visits to each state")
    who, most = _greatest(variant, rows)
    title = f"The most visited {who}: {amount(most, 'times', 3)} a {variant.trial}"
    owner, noun = variant.presentation.state_words(transient=True)
    caption = (
        f"The mean number of moves that {owner} makes from each {noun} before the end. "
        "The start counts as a visit."
    )
    return _by_state(axes, variant, rows, title, f"Mean visits a {variant.trial}", caption)


def turns_to_finish(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    rows, unit = _finite(variant, "turns_to_finish", "the time left by state"), variant.turn_unit
    who, most = _greatest(variant, rows)
    title = f"The furthest {who}: {amount(most, unit)} from the end on average"
    noun = variant.presentation.state_words(transient=True).noun
    caption = f"The mean number of {unit} still to come from each {noun}."
    caption += " Every player's turn counts." * (variant.players > 1)
    if endless := len(variant.known("by_transient_state", "turns_to_finish")) - len(rows):
        caption += f" Left out: {counted(endless, 'states')} from which it may never end."
    return _by_state(axes, variant, rows, title, f"Mean {unit} to finish", caption)


def _finite(variant: Variant, quantity: str, what: str) -> pd.DataFrame:
    rows = required(variant, "by_transient_state", quantity, what, "transient_states")
    if (rows := rows[rows["best"] < np.inf]).empty:
        raise NothingToDraw("From every state it may never end, so no mean is finite.")
    return rows


def _greatest(variant: Variant, rows: pd.DataFrame) -> tuple[str, Value]:
    """The state with the greatest value, as in "state is 4, tied with 2 others", and that value."""
    top, noun = int(rows["best"].argmax()), variant.presentation.state_words(transient=True).noun
    ties = int(np.isclose(rows["best"], rows["best"].iloc[top], rtol=1e-9, atol=0).sum())
    name = shortened(variant.labels(rows["name"].iloc[[top]])[0], 48)
    tied = f", tied with {counted(ties - 1, 'others')}" * (ties > 1)
    return f"{noun} is {name}{tied}", value_in(rows, top)


def long_run(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    rows = required(variant, "by_state", "long_run", "the long run", "long_run")
    who, most = _greatest(variant, rows)
    title = f"In the long run the commonest {who}: {share_in_words(most)} of the time"
    caption = "The share of time in each state, for a walk from the start that goes on for ever."
    if variant.value("closed_classes").exact > 1:
        caption += " It is the mean over the closed classes in which the walk may end up."
    return _by_state(axes, variant, rows, title, f"Share of {variant.step_unit}", caption, True)


def _by_state(
    axes: Axes,
    variant: Variant,
    rows: pd.DataFrame,
    title: str,
    label: str,
    caption: str,
    shares: bool = False,
) -> Plot:
    """States that are numbers lie on a number line. Others are listed, as many as fit."""
    data = rows.drop(columns="best")
    if rows["name"].str.fullmatch(r"-?[0-9]{1,9}").all() and len(rows) > 1:
        at = rows["name"].astype(int)
        if at.is_unique and at.max() - at.min() < 4 * len(rows):
            _draw_along(axes, rows.assign(at=at).sort_values("at"))
            label_axes(axes, variant.presentation.state_words().noun.capitalize(), label)
            if shares:
                percent_ticks(axes.yaxis)
            return Plot(title, caption, data)
    if len(rows) > MOST_NAMED:
        label += f" (the {MOST_NAMED} largest of {len(rows):,} states)"
        rows = rows.nlargest(MOST_NAMED, "best")
    named_bars(axes, rows.assign(label=variant.labels(rows["name"])), shares)
    axes.set_xlabel(label)
    return Plot(title, caption, data, 1.5 + 0.2 * len(rows))


def _draw_along(axes: Axes, rows: pd.DataFrame) -> None:
    if len(rows) <= MOST_BARS:
        value_bars(axes, rows["at"], rows)
    else:
        if len(exact := rows.dropna(subset="exact")):
            look: Look = {"lw": max(0.5, 280 / len(rows)), "rasterized": len(rows) > 2_000}
            axes.vlines(exact["at"], 0, exact["exact"], SKY, label="exact", **look)
        step = max(1, len(rows) // (MOST_BARS if len(exact) else 2_000))
        if len(some := rows.iloc[::step].dropna(subset="estimate")):
            simulated_points(axes, some["at"], some["estimate"], some["stderr"], ms=2.5)
    axes.set_ylim(bottom=0)
    whole_ticks(axes.xaxis)


def distribution_over_time(experiment: Experiment, axes: Axes) -> Plot:
    variant, unit = experiment.first, experiment.first.step_unit
    what = "the chances of the states over time"
    rows = required(variant, "by_turn_and_state", "probability", what, "course")
    settled, last = variant.value("settling_time").exact, int(rows["turn"].max())
    noun = variant.presentation.state_words().noun
    title = f"The chance of each {noun} over the first {counted(last, unit)}"
    if math.isfinite(settled):
        limit = "cycle" if variant.value("period").exact > 1 else "shares"
        title = (
            f"The chances are within 1% of their long-run {limit} after {counted(settled, unit)}"
        )
    shown, states = _likeliest(rows), rows["state"].nunique()
    chance = "Chance"
    if states > MOST_CURVES:
        chance += f" (the {MOST_CURVES} likeliest of {states:,} states)"
    label_axes(axes, f"{unit.capitalize()} from the start", chance)
    labels = told_apart(variant.labels(shown.groupby("state")["name"].first()), 24)
    for index, (_, curve) in enumerate(shown.groupby("state")):
        label = f"{noun} {labels[index]}" if labels[index].isdigit() else labels[index]
        dashes = DASHES[index % len(DASHES)] + "o" * (last <= 40)
        (line,) = axes.plot(curve["turn"], curve["exact"], dashes, ms=2.5, label=label)
        if len(some := curve.iloc[:: max(1, len(curve) // 24)].dropna(subset="estimate")):
            look: Look = {"color": line.get_color(), "label": "", "ms": 2.5}
            simulated_points(axes, some["turn"], some["estimate"], some["stderr"], **look)
    if 0 < settled <= last:
        axes.axvline(settled, color=GREY, linewidth=0.8, zorder=0)
    highest = np.fmax(shown["best"], shown["estimate"] + 2 * shown["stderr"]).max()
    axes.set(xlim=(0, max(1, last)), ylim=(0, min(1.02, 1.08 * highest)))
    percent_ticks(axes.yaxis)
    whole_ticks(axes.xaxis)
    caption = "Lines give the exact chance of being in each state."
    if states > MOST_CURVES:
        caption += f" The states shown have the greatest mean chance over these {unit}."
    if shown["turn"].min() > 0:
        caption += " The start is left out, since it would flatten the rest."
    caption += " The upright line marks the settling time." * (0 < settled <= last)
    if np.isfinite(shown["estimate"]).any():
        caption += " Circles are simulated, ± 2 standard errors."
    return Plot(title, caption, shown.drop(columns="best"), 4)


def _likeliest(rows: pd.DataFrame) -> pd.DataFrame:
    """The curves of the states that are likeliest on average, without a start that dwarfs them."""
    later = rows[rows["turn"] > 0] if rows["turn"].any() else rows
    chosen = later.groupby("state")["best"].sum().nlargest(MOST_CURVES).index
    rows, later = (each[each["state"].isin(chosen)] for each in (rows, later))
    return later if rows["best"].max() > 2 * later["best"].max() else rows


def entropy(experiment: Experiment, axes: Axes) -> Plot:
    variant, turn_word = experiment.first, experiment.first.unit.removesuffix("s")
    rows = required(variant, "by_turn", "entropy", "the entropy by turn", "distribution")
    (owner, noun), nats = variant.presentation.state_words(), rows["best"].to_numpy()
    subject, peak = f"{owner}'s {noun}", int(nats.argmax())
    if nats[peak] < 1e-12:
        raise NothingToDraw(f"{subject.capitalize()} is certain after every {turn_word}.")
    unsettled = np.flatnonzero(np.abs(nats - nats[-1]) > SETTLED * nats[peak])
    rows = rows.iloc[: max(unsettled.max(initial=0) + 2, int(1.2 * peak) + 2)]
    turn = rows["turn"].iloc[peak]
    title = f"{subject.capitalize()} is least certain after {turn_word} {turn:,}"
    if nats[-1] > nats[peak] - 1e-9:
        title = f"The uncertainty of {subject} rises to {number(nats[peak], 3)} nats"
    label_axes(axes, turn_word.capitalize(), "Entropy (nats)")
    axes.plot(rows["turn"], rows["best"], "o-" if len(rows) < 40 else "-", color=INK)
    axes.plot(turn, nats[peak], "o", color=RED, markersize=6)
    like = (
        f"{number(nats[peak])} nats, as for {number(np.exp(nats[peak]), 3)} equally likely {noun}s"
    )
    tag(axes, like, turn, nats[peak], (4 if peak < len(rows) / 2 else -4, 5), color=BLUE)
    axes.set(xlim=(0, None), ylim=(0, 1.15 * nats[peak]))
    whole_ticks(axes.xaxis)
    caption = (
        f"The exact Shannon entropy of {subject}: zero when it is certain, and "
        "larger the more widely it is spread."
    )
    return Plot(title, caption, rows[["turn", "exact"]], 3.3)
