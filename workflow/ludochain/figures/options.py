"""How often each option is taken and what it is worth, in one game or across variants."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from ludochain.figures.canvas import BLUE, GREY, PALE, RED, Plot, split
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import SHADES, hide_y_axis, name_rows, shortened, tag, write_in_cell
from ludochain.figures.swept_keys import set_x_ticks
from ludochain.tables.decisions import aim_of
from ludochain.tables.options import Flaw, having, options_by_variant, options_of, quoted
from ludochain.tables.views import Experiment, Variant
from ludochain.tables.wording import PERCENT, POINTS, counted, fixed, listed, number

MOST_VARIANTS = 30
#: With more options than this, two heat maps do not fit side by side.
MOST_BESIDE = 6
LOSS = (
    "An option's loss is what the first seat gives up, against best play, by taking it only when "
    "there is no other."
)


def options(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    if len(rows := options_of(variant)) < 2:
        raise _nothing(variant.notes("options") or variant.notes("simulated_only"))
    has_times, has_losses = np.isfinite(rows["offers"]).all(), rows["loss_without"].notna().any()
    if not (has_times or has_losses):
        raise NothingToDraw("The options are offered without end, and their losses are not known.")
    panels = split(axes, 1, 2, share="y") if has_times and has_losses else [axes]
    sentences = []
    if has_times:
        _draw_times(panels[0], rows, variant.trial)
        sentences.append(f"The times are means under the policies{variant.over_players}.")
    if has_losses:
        _draw_losses(panels[-1], rows, variant)
        sentences.append(LOSS)
    name_rows(axes, [shortened(option, 24) for option in rows.index])
    for panel in panels:
        hide_y_axis(panel)
        panel.margins(x=0.22)
        panel.set_xlim(left=0)
    data = rows.drop(columns="flaw").reset_index()
    return Plot(_title(rows, variant.trial), " ".join(sentences), data, 1.6 + 0.26 * len(rows))


def _nothing(notes: list[str]) -> NothingToDraw:
    return NothingToDraw(" ".join(["The results have no options to compare.", *notes]))


def _title(rows: pd.DataFrame, trial: str) -> str:
    rows = rows.rename(index=shortened)
    found = [f"“{option}” crowds out the rest" for option in having(rows, Flaw.CROWDS_OUT)]
    if never := having(rows, Flaw.NEVER_WORTH):
        verb = "are" if never[1:] else "is"
        found.append(f"{listed(quoted(never), most=3)} {verb} never worth taking")
    if found:
        return ", and ".join(found)
    if np.isfinite(times := rows["plays"].iloc[0]):
        return f"“{rows.index[0]}” is taken most: {counted(times, 'times', 3)} a {trial}"
    return "What is lost without each option"


def _draw_times(axes: Axes, rows: pd.DataFrame, trial: str) -> None:
    y = np.arange(len(rows))
    axes.barh(y, rows["offers"], 0.75, color=PALE, edgecolor=GREY, linewidth=0.5, label="offered")
    axes.barh(y, rows["plays"], 0.45, color=BLUE, label="taken")
    for row, (plays, offers) in enumerate(zip(rows["plays"], rows["offers"], strict=True)):
        tag(axes, f"{number(plays, 2)} of {number(offers, 2)}", offers, row, (4, 0))
    axes.set_xlabel(f"Times in a {trial}")


def _loss_scale(variant: Variant) -> tuple[int, str]:
    """What a loss is multiplied by to be shown, and its unit then."""
    aim = aim_of(variant)
    return (100, POINTS) if aim.unit == PERCENT else (1, aim.unit or aim.words)


def _draw_losses(axes: Axes, rows: pd.DataFrame, variant: Variant) -> None:
    scale, unit = _loss_scale(variant)
    losses = scale * rows["loss_without"]
    lengths = losses.where(np.isfinite(losses), 0)
    axes.barh(np.arange(len(rows)), lengths, 0.45, color=RED)
    for row, (loss, length) in enumerate(zip(losses, lengths, strict=True)):
        tag(axes, "infinite" if np.isinf(loss) else number(loss, 3), length, row, (4, 0))
    axes.set_xlabel(f"Loss without it ({shortened(unit, 30)})")


def sweep_options(experiment: Experiment, axes: Axes) -> Plot:
    found = {v: rows for v, rows in options_by_variant(experiment).items() if len(rows) > 1}
    if not found:
        raise _nothing(experiment.first.notes("options"))
    every = pd.concat(found.values(), keys=[each.name for each in found], names=["variant"])
    steps = np.unique(np.linspace(0, len(found) - 1, MOST_VARIANTS).round().astype(int))
    shown = [list(found)[step] for step in steps]
    names = list(every["share"].groupby("choice").sum().sort_values(ascending=False).index)
    scale, unit = _loss_scale(shown[0])
    grids = {
        title: factor * every[column].unstack().loc[[each.name for each in shown], names]
        for title, column, factor in (
            ("Share of decisions (%)", "share", 100),
            (f"Loss without it ({shortened(unit, 30)})", "loss_without", scale),
        )
        if every[column].notna().any()
    }
    if not grids:
        raise NothingToDraw("No variant has a finite number of decisions, or any option's loss.")
    columns = len(grids) if len(names) <= MOST_BESIDE else 1
    panels = split(axes, len(grids) // columns, columns, share="y")
    for panel, (title, grid) in zip(panels, grids.items(), strict=True):
        _draw_grid(panel, grid, room=80 // columns)
        panel.set_title(title)
    axes.set_yticks(range(len(shown)), [shortened(variant.label, 30) for variant in shown])
    caption = f"A decision is a point with several choices. {LOSS}"
    if len(shown) < len(found):
        caption += f" Of {len(found):,} variants, {len(shown)} are shown, evenly spaced."
    height = 0.7 + len(grids) // columns * (0.8 + 0.22 * len(shown))
    data = every.drop(columns="flaw").reset_index()
    return Plot(_balance(every, found), caption, data, height)


def _balance(every: pd.DataFrame, found: dict[Variant, pd.DataFrame]) -> str:
    """Says where the option that is taken most has its least share."""
    if not len(top := every["share"].groupby("variant", sort=False).max().dropna()):
        return "What is lost without each option, by variant"
    if top.max() - top.min() < 0.005:
        return f"In every variant, one option takes about {top.min():.0%} of decisions"
    variant = next(each for each in found if each.name == top.idxmin())
    option = shortened(str(found[variant]["share"].idxmax()))
    return (
        f"The choices are most varied with {shortened(variant.mention, 60)}, where the commonest, "
        f"“{option}”, is taken at {top.min():.0%} of decisions"
    )


def _draw_grid(axes: Axes, grid: pd.DataFrame, room: int) -> None:
    values = grid.to_numpy(float)
    top = values[np.isfinite(values)].max(initial=0) or 1
    axes.imshow(values, SHADES, Normalize(0, top), aspect="auto", interpolation="none")
    places = int(np.clip(2 - np.floor(np.log10(top)), 0, 6))
    for (row, column), value in np.ndenumerate(values):
        text = fixed(value, places) if np.isfinite(value) and value else number(value)
        write_in_cell(axes, column, row, text, top / 2 < value < np.inf, size=7)
    labels = [shortened(option, 16) for option in grid.columns]
    set_x_ticks(axes, np.arange(len(labels), dtype=float), labels, room)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
