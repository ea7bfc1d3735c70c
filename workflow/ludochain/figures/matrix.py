"""A chain's transition matrix and its eigenvalues."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.patches import Circle

from ludochain.figures.canvas import BLUE, GREY, PALE, RED, Plot, split, width_of
from ludochain.figures.marks import (
    SHADES,
    Look,
    log_ticks,
    percent_ticks,
    required,
    tag,
    told_apart,
    whole_ticks,
    write_in_cell,
)
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import counted, number, percent

MOST_VALUES_WRITTEN = 12
MOST_STATES_NAMED = 30
MOST_CELLS = 300  # along a side

# The palest shades are left out, so that a small chance stands out from white, which is none.
INKS = LinearSegmentedColormap.from_list("inks", SHADES(np.linspace(0.25, 1, 16)))


def transition_matrix(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    moves = required(variant, "by_transition", "probability", "the transitions", "transitions")
    sides = [
        moves[[key, name]].set_axis(["state", "name"], axis=1)
        for key, name in (("state", "name"), ("to", "to_name"))
    ]
    names = pd.concat(sides).drop_duplicates("state").set_index("state")["name"].sort_index()
    index, by_number = _rows_of(names)
    size = int(index.max()) + 1
    title = (
        f"In one move, a state can lead to {number(len(moves) / len(names), 2)} of the "
        f"{counted(len(names), 'states')} on average"
    )
    noun = variant.presentation.state_words().noun
    axes.set(xlabel=f"To {noun}", ylabel=f"From {noun}")
    # A square, with room for the title and the labels.
    height = min(width_of(axes) - 0.4, 5.6 if size > MOST_VALUES_WRITTEN else 4.4)
    block = -(-size // MOST_CELLS)
    cells = np.zeros((-(-size // block),) * 2)
    rows, columns = (index[moves[key]].to_numpy() // block for key in ("state", "to"))
    np.maximum.at(cells, (rows, columns), moves["best"].to_numpy())
    least = moves["best"].min()
    norm = LogNorm(least, 1) if least < 0.02 else Normalize(0, 1)
    edge = len(cells) * block - 0.5
    image = axes.imshow(
        np.where(cells > 0, cells, np.nan),
        INKS,
        norm,
        interpolation="none",
        extent=(-0.5, edge, edge, -0.5),
    )
    bar = axes.figure.colorbar(image, ax=axes, shrink=0.6, label="Chance in one move (white: none)")
    if isinstance(norm, LogNorm):
        log_ticks(bar.ax.yaxis)
    percent_ticks(bar.ax.yaxis)
    axes.spines[:].set_visible(True)
    _name_states(axes, variant, names, index, by_number)
    if size <= MOST_VALUES_WRITTEN:
        for row, column, chance in zip(rows.tolist(), columns.tolist(), moves["best"], strict=True):
            text = percent(chance, 2 + (size < 10))
            write_in_cell(axes, column, row, text, norm(chance) > 0.35, size=7)
    caption = "The chance of going from each state to each other in one move. Rows sum to 100%."
    if by_number and size > len(names):
        caption += f" An empty row is a {noun} from which no move is made."
    if block > 1:
        caption += f" A cell shows the largest chance in a block of {block:,} by {block:,} states."
    return Plot(title, caption, moves[["state", "name", "to", "to_name", "exact"]], height)


def _rows_of(names: "pd.Series[str]") -> tuple["pd.Series[int]", bool]:
    """Each state's row, and whether the names are the rows' numbers. Leading numbers are sorted."""
    leading = pd.to_numeric(names.str.extract(r"^([0-9]{1,9})\b", expand=False))
    if leading.isna().any():
        return pd.Series(np.arange(len(names)), names.index), False
    if names.str.isdecimal().all() and leading.is_unique and leading.max() < 2 * len(names):
        return leading.astype(int), True
    return leading.rank(method="first").astype(int) - 1, False


def _name_states(
    axes: Axes, variant: Variant, names: "pd.Series[str]", index: "pd.Series[int]", by_number: bool
) -> None:
    if by_number and len(names) > MOST_VALUES_WRITTEN:
        whole_ticks(axes.xaxis)
        whole_ticks(axes.yaxis)
        return
    some = index.sort_values().iloc[:: 1 if len(names) <= MOST_STATES_NAMED else len(names) // 12]
    labels = told_apart(variant.labels(names[some.index]), 28)
    axes.set_yticks(some, labels, size=8)
    slanted: Look = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(some, labels, size=8, **slanted if sum(map(len, labels)) > 40 else {})


def eigenvalues(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    data = pd.DataFrame(
        {
            part: required(variant, "by_eigenvalue", part, "eigenvalues", "eigenvalues")["best"]
            for part in ("real", "imaginary", "modulus")
        }
    )
    data.insert(0, "rank", np.arange(len(data)) + 1)
    modulus = data["modulus"]
    lasting = modulus > 1 - 1e-12
    title = "Every eigenvalue listed has modulus 1"
    caption = (
        "The leading eigenvalues of the one-move matrix, among the states that can be reached."
    )
    if not lasting.all():
        slowest = modulus[~lasting].iloc[0]
        shown = number(slowest, 4 + int(-np.log10(1 - slowest)))
        title = f"The largest eigenvalue inside the unit circle has modulus {shown}"
        if slowest > 1e-9:
            halving = counted(np.log(0.5) / np.log(slowest), "moves", 3)
            caption += f" In the long run, what remains of the start halves every {halving}."
    caption += " Each closed class, such as a finish, has one eigenvalue of exactly 1."
    inches = width_of(axes)
    plane, ranks = split(axes, 1, 2)
    plane.add_patch(Circle((0, 0), 1, fill=False, color=GREY, linewidth=0.8))
    plane.axhline(0, color=PALE, linewidth=0.8, zorder=0)
    plane.axvline(0, color=PALE, linewidth=0.8, zorder=0)
    for chosen, marker, colour in (lasting, "D", RED), (~lasting, "o", BLUE):
        some = data[chosen]
        plane.plot(
            some["real"], some["imaginary"], marker, color=colour, mec="white", mew=0.4, ms=5
        )
        ranks.vlines(some["rank"], 0, some["modulus"], color=colour, linewidth=1)
        ranks.plot(some["rank"], some["modulus"], marker, color=colour)
    for rank, value in zip(data["rank"], modulus, strict=True):
        if inches > 5 and not 0.995 <= value <= 1 - 1e-12:
            tag(ranks, number(round(value, 2)), rank, value, size=7)
    ticks = [-1, -0.5, 0, 0.5, 1]
    plane.set(xlabel="Real part", ylabel="Imaginary part", aspect=1, xticks=ticks, yticks=ticks)
    plane.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1))
    ranks.set(xlabel="Rank", ylabel="Modulus", ylim=(0, 1.1), xticks=data["rank"])
    ranks.set_xlim(0.3, len(data) + 0.7)
    return Plot(title, caption, data, min(3.4, 1 + 0.4 * inches))
