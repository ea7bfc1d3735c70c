"""How each policy does against each other, from every seat."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from ludochain.figures.canvas import Plot, split
from ludochain.figures.marks import SHADES, named_bars, required, told_apart, write_in_cell
from ludochain.tables import decisions
from ludochain.tables.decisions import Aim, aim_of, policy_labels, skill_in_words
from ludochain.tables.views import Experiment
from ludochain.tables.wording import PERCENT, capitalised, listed, titled

MOST_SEATS = 4


def match_ups(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    rows, aim = required(variant, "by_matchup", "value", "match-ups", "matchups"), aim_of(variant)
    tables = dict(list(decisions.match_ups(variant).items())[:MOST_SEATS])
    title = skill_in_words(variant) or f"The {aim.words} under each policy"
    data = rows[["seat", "policy", "against", "exact"]]
    if variant.teams.count == 1:
        rows = rows[rows["seat"] == 1].set_index("policy")
        rows = rows.reindex(tables[1].index).dropna(subset="best")
        bars, endless = rows[np.isfinite(rows["best"])], list(rows.index[np.isinf(rows["best"])])
        labels = policy_labels(variant, bars.index)
        named_bars(axes, bars.assign(label=labels).reset_index(), aim.unit == PERCENT)
        axes.set_xlabel(titled(aim.words, aim.unit))
        rest = f" It is infinite under {listed(endless)}." if endless else ""
        return Plot(
            title, f"The exact {aim.words} under each policy.{rest}", data, 1.4 + 0.3 * len(rows)
        )
    finite = rows["best"][np.isfinite(rows["best"])]
    columns = 2 if len(tables) % 2 == 0 and len(tables[1].columns) <= 3 else 1
    panels = split(axes, len(tables) // columns, columns, share="y")
    for panel, (seat, table) in zip(panels, tables.items(), strict=True):
        own, against = (policy_labels(variant, names) for names in table.axes)
        _grid(
            panel,
            pd.DataFrame(table.to_numpy(), own, against),
            aim,
            Normalize(finite.min(), finite.max()),
        )
        team = variant.teams.in_words(variant.teams.of_seat[seat - 1])
        panel.set(title=capitalised(team), xlabel="Against")
    side = variant.side
    caption = (
        f"The {side}'s exact {aim.words} with the row's policy, when every other {side} plays the "
        "column's. The best response is the best policy against that one."
    )
    if variant.teams.count > MOST_SEATS:
        caption += f" Only the first {MOST_SEATS} {side}s are shown."
    return Plot(title, caption, data, 0.6 + len(tables) // columns * (0.8 + 0.35 * len(tables[1])))


def _grid(axes: Axes, table: pd.DataFrame, aim: Aim, norm: Normalize) -> None:
    values = table.to_numpy(float)
    axes.imshow(values, SHADES, norm, aspect="auto", interpolation="none")
    for (row, column), value in np.ndenumerate(values):
        dark = np.isfinite(value) and norm(value) > 0.5
        write_in_cell(axes, column, row, aim.amount(value, 3), dark, size=8)
    axes.set_xticks(
        range(len(table.columns)), [fill(name, 14) for name in told_apart(table.columns, 40)]
    )
    axes.set_yticks(range(len(table)), [fill(name, 24) for name in told_apart(table.index, 44)])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
