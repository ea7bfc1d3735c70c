"""The best choices: a map of them where states are a few numbers, or else the commonest.

Each decision counts as often as a game comes to it, and is pale if its choices nearly tie.
"""

import math
from dataclasses import replace
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb

from ludochain.arrays import Array, Ints
from ludochain.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, Plot, split
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import (
    Look,
    label_axes,
    label_grid,
    name_rows,
    shortened,
    tag,
    told_apart,
    whole_ticks,
)
from ludochain.figures.state_parts import NumericParts, numeric_parts
from ludochain.tables.decisions import DECISION, aim_of, decisions, most_visited
from ludochain.tables.labels import FOR_SEAT
from ludochain.tables.views import Experiment, Value, Variant
from ludochain.tables.wording import difference, listed, number, percent

COLOURS = [SKY, RED, GREEN, ORANGE, PURPLE, BLUE, INK]
MOST_PANELS, MOST_BARS, MOST_NAMED, MOST_CELLS = 6, 12, 20, 4_000_000
TIE = "a tie"
#: Choices nearly tie if they differ by less than this share of the range of all the values.
NEARLY = 0.005
#: How much of its colour a pale mark keeps.
PALE = 0.35
MEANING = "A choice is best if no other does better, when the mover also plays best afterwards."


def policy(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    if (choices := decisions(variant)).empty:
        raise NothingToDraw(" ".join(variant.notes("advice")) or "There is nothing to choose.")
    values = choices["value"][np.isfinite(choices["value"])]
    margin = NEARLY * float(values.max() - values.min())
    losing = choices["regret"].where(choices["regret"] > 0)
    next_best = losing.groupby([choices[key] for key in DECISION], sort=False).transform("min")
    choices = choices.assign(nearly_tied=next_best < margin)
    plot = _mapped(axes, choices, variant) or _commonest(axes, choices, variant)
    if not plot.data["nearly_tied"].any():
        return plot
    within = difference(Value(margin), aim_of(variant).unit, 1)
    return replace(
        plot, caption=f"{plot.caption} Where it is pale, the next best is within {within}."
    )


def _mapped(axes: Axes, choices: pd.DataFrame, variant: Variant) -> Plot | None:
    """None, with nothing drawn, unless the states are a few numbers."""
    later = choices["name"].str.contains(rf"{FOR_SEAT}\d+$")
    choices = choices[~later]
    states = choices.drop_duplicates(DECISION)
    if not states["state"].is_unique:
        return None
    if (parts := numeric_parts(states.set_index("state")["name"], variant)) is None:
        return None
    best = choices[choices["regret"] == 0]
    count, different = len(parts.values.columns), best["choice"].nunique()
    fits = different <= len(COLOURS) and math.prod(parts.values.nunique()) <= MOST_CELLS
    if count == 1 and (different <= MOST_NAMED or not _as_numbers(best["choice"]).hasnans):
        plot = _against_one_part(axes, best, parts, variant.trial)
    elif count in (2, 3) and fits:
        plot = _map(axes, best, list(choices["choice"].unique()), parts, variant.trial)
    else:
        return None
    if not later.any():
        return plot
    whose = "The seats differ, and each state is shown for the first seat that can reach it."
    return replace(plot, caption=f"{plot.caption} {whose}")


def _weights(reached: "pd.Series[float]") -> "pd.Series[float] | None":
    """The visits, unless they tell nothing because they are infinite or all 0."""
    return reached if 0 < reached.sum() < math.inf else None


def _pale(colour: str) -> tuple[float, ...]:
    return tuple(1 - PALE * (1 - part) for part in to_rgb(colour))


def _as_numbers(labels: "pd.Series[str]") -> "pd.Series[float]":
    return pd.to_numeric(labels, errors="coerce")


def _where(parts: NumericParts) -> str:
    return f"each state {shortened(parts.pattern, 40)}".strip()


def _against_one_part(axes: Axes, best: pd.DataFrame, parts: NumericParts, trial: str) -> Plot:
    data = best[["state", "name", "choice", "reached", "nearly_tied"]]
    data = data.join(parts.values.set_axis(["x"], axis=1), on="state")
    y, height = _as_numbers(data["choice"]), 3.6
    if y.hasnans:
        codes, names = pd.factorize(data["choice"])
        axes.set_yticks(range(len(names)), told_apart(names, 32))
        axes.set_ylim(len(names) - 0.5, -0.5)
        y, height = pd.Series(codes, data.index), min(5, 1.5 + 0.3 * len(names))
    elif (y % 1 == 0).all():
        whole_ticks(axes.yaxis)
    if (data["x"] % 1 == 0).all():
        whole_ticks(axes.xaxis)
    tied = data.duplicated("state", keep=False)
    weights = _weights(data["reached"])
    area = pd.Series(10.0, data.index) if weights is None else 4 + 50 * weights / weights.max()
    for chosen, colour, label in (
        (~tied & ~data["nearly_tied"], BLUE, "the one best choice"),
        (~tied & data["nearly_tied"], _pale(BLUE), "the best, but only just"),
        (tied, "white", "tied for best"),
    ):
        if chosen.any():
            look: Look = {"color": colour, "edgecolors": BLUE, "lw": 0.5, "label": label}
            look["rasterized"] = len(data) > 5_000
            axes.scatter(data["x"][chosen], y[chosen], area[chosen], **look)
    label_axes(axes, str(parts.values.columns[0]), "Best choice")
    ties, states = data["state"][tied].nunique(), data["state"].nunique()
    title = f"The best choice at {_where(parts)}"
    if ties:
        title += f", with ties at {ties:,} of {states:,}"
    caption = f"States with nothing to choose are left out. {MEANING}"
    if weights is not None:
        caption += f" The larger a mark, the more often a {trial} comes to it."
    return Plot(title, caption, data, height)


def _map(
    axes: Axes, best: pd.DataFrame, offered: list[str], parts: NumericParts, trial: str
) -> Plot:
    single = best.assign(choice=best["choice"].where(~best.duplicated("state", keep=False), TIE))
    single = single.drop_duplicates("state").set_index("state")
    ours = ["choice", "reached", "nearly_tied"]
    # A space keeps a part apart from a column of ours that has its name.
    keys = [f"{key} " if key in ("state", *ours) else str(key) for key in parts.values.columns]
    data = parts.values.set_axis(keys, axis=1).join(single[ours], how="inner")
    labels = [label for label in dict.fromkeys([*offered, TIE]) if (data["choice"] == label).any()]
    colours = [GREY if label == TIE else COLOURS[n] for n, label in enumerate(labels)]
    names = dict(zip(labels, told_apart(labels, 32), strict=True))
    levels = [_levels(data[key]) for key in keys]
    indices = tuple(
        each.get_indexer(pd.Index(data[key])) for key, each in zip(keys, levels, strict=True)
    )
    grid, is_pale = np.full([*map(len, levels)], np.nan), np.zeros([*map(len, levels)])
    grid[indices] = pd.Categorical(data["choice"], labels).codes
    is_pale[indices] = data["nearly_tied"]
    shades, visits = grid + len(labels) * is_pale, _weights(data["reached"])
    weights = pd.Series(1.0, data.index) if visits is None else visits
    caption = f"White is a state that cannot be reached or has nothing to choose. {MEANING}"
    if len(keys) == 2:
        x, y, slices = 0, 1, [("", shades, data)]
    else:
        # Only a few panels fit, so they step through the part that changes the choice least.
        across = int(np.argmin([(np.abs(np.diff(grid, axis=n)) > 0).sum() for n in range(3)]))
        x, y = (n for n in range(3) if n != across)
        slices = [
            (
                f"{keys[across]} = {number(float(levels[across].to_numpy()[n]))}",
                shades.take(n, across),
                data[indices[across] == n],
            )
            for n in _panel_steps(indices[across], weights.to_numpy())
        ]
        values = data[keys[across]].nunique()
        caption += f" The panels show {len(slices)} of the {values:,} values of {keys[across]}."
    columns = len(slices) if len(slices) <= 3 else math.ceil(len(slices) / 2)
    rows = math.ceil(len(slices) / columns)
    panels = split(axes, rows, columns, share="xy")
    palette = ListedColormap([*map(to_rgb, colours), *map(_pale, colours)])
    look: Look = {"cmap": palette, "vmin": -0.5, "vmax": palette.N - 0.5, "rasterized": True}
    # In square points. The largest dots just fill their cells, unless those are too small to see.
    largest = np.clip(min(330 / columns / len(levels[x]), 190 / rows / len(levels[y])), 2, 12) ** 2
    for panel, (title, cells, states) in zip(panels, slices, strict=False):
        panel.pcolormesh(_edges(levels[x]), _edges(levels[y]), cells.T, **look)
        if visits is not None and (most := states["reached"].max()):
            seen = states[states["reached"] > most / 100]
            area = largest * seen["reached"] / most
            panel.scatter(seen[keys[x]], seen[keys[y]], area, INK, lw=0, rasterized=True)
        panel.set_title(title)
    label_grid(panels[: len(slices)], columns, keys[x], keys[y])
    for panel in panels[len(slices) :]:
        panel.set_axis_off()
    for axis, part in (axes.xaxis, x), (axes.yaxis, y):
        if (levels[part] % 1 == 0).all():
            whole_ticks(axis)
    for label, colour in zip(labels, colours, strict=True):
        # Matplotlib leaves out of a legend whatever starts with an underscore.
        axes.plot([], [], "s", color=colour, ms=8, label=f" {names[label]}")
    if data["nearly_tied"].any():
        axes.plot([], [], "s", color=_pale(GREY), ms=8, label="pale: nearly a tie")
    shares = weights.groupby(data["choice"]).sum().sort_values(ascending=False) / weights.sum()
    found = listed([f"{names[str(label)]} at {percent(n, 2)}" for label, n in shares.items()])
    title = f"The best choice at {_where(parts)}: {found} of them"
    if visits is not None:
        title = f"The best choice at {_where(parts)}: {found} of visits"
        axes.plot([], [], "o", color=INK, ms=3, label="often reached")
        caption += f" Within a panel, the larger a dot, the more often a {trial} comes there."
    shown = pd.concat(states for _, _, states in slices).reset_index()
    return Plot(title, caption, shown, 2.4 + 1.2 * rows)


def _panel_steps(places: Ints, weights: Array) -> list[int]:
    """Places along a part, spread through the weights. Any more are spread through the part."""
    used, middles = np.unique(places), (np.arange(MOST_PANELS) + 0.5) / MOST_PANELS
    busiest = np.bincount(places, weights).cumsum().searchsorted(middles * weights.sum())
    spread = used[np.linspace(len(used) - 1, 0, MOST_PANELS).round().astype(int)]
    return sorted(list(dict.fromkeys([*busiest.tolist(), *spread.tolist()]))[:MOST_PANELS])


def _levels(values: "pd.Series[float]") -> "pd.Index[float]":
    """The values in order. Whole ones that are skipped are added, so that they show as gaps."""
    used = np.unique(values)
    if (used % 1 == 0).all() and np.abs(used).max() < 2**53:
        step = np.gcd.reduce(np.diff(used).astype(np.int64))
        if used[-1] - used[0] < 2 * step * len(used):
            used = np.arange(used[0], used[-1] + 1, step)
    levels: pd.Index[float] = pd.Index(used)
    return levels


def _edges(levels: "pd.Index[float]") -> list[float]:
    """The edges of cells around these values, halfway between each and the next."""
    middles = (levels[1:] + levels[:-1]) / 2
    return [2 * levels[0] - middles[0], *middles, 2 * levels[-1] - middles[-1]]


def _commonest(axes: Axes, choices: pd.DataFrame, variant: Variant) -> Plot:
    data = most_visited(variant, choices[np.isfinite(choices["reached"])], MOST_BARS)
    if data.empty or not data["reached"].any():
        raise NothingToDraw("As it is played, no decision is made a finite number of times.")
    close = choices.drop_duplicates(DECISION)[[*DECISION, "nearly_tied"]]
    data = data[data["reached"] > 0].merge(close)
    colours = [_pale(SKY) if is_close else to_rgb(SKY) for is_close in data["nearly_tied"]]
    axes.barh(np.arange(len(data)), data["reached"], 0.75, color=colours)
    for y, (reached, best) in enumerate(zip(data["reached"], data["best"], strict=True)):
        tag(axes, f"best: {shortened(best, 24)}", reached, y, (5, 0))
    labels = [fill(label, 48) for label in told_apart(data["decision"], 90)]
    name_rows(axes, labels, fontsize=8)
    axes.set_xlabel(f"Times in a {variant.trial}")
    axes.margins(x=0.35)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=5)
    total = len(choices.drop_duplicates(DECISION))
    which = f"the {len(data)} most visited of {total:,} decisions" if total > len(data) else ""
    noun = variant.presentation.state_words().noun
    caption = f"Each bar is a {noun}, with its best choice at the end. {MEANING}"
    height = 1.3 + len(data) * (0.1 + 0.13 * max(label.count("\n") + 1 for label in labels))
    return Plot(f"The best choice at {which or 'each decision'}", caption, data, height)
