"""The one number by which an experiment's variants are compared."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ludochain.figures.canvas import NothingToDraw
from ludochain.figures.seats import edges
from ludochain.tables.views import Experiment, Value
from ludochain.tables.wording import best, number, quantity_name

COLUMNS = list(Value._fields)
#: The quantities that are counted in a game's unit of time.
TIMED = re.compile(r"_length$|^length_q|_if_finished$|_time$")


@dataclass(frozen=True)
class Measure:
    quantity: str
    name: str
    unit: str
    #: `exact`, `estimate` and `stderr`, indexed by variant in the study's order.
    values: pd.DataFrame
    #: A sentence for the caption.
    meaning: str = ""

    @property
    def best(self) -> "pd.Series[float]":
        return self.values["exact"].fillna(self.values["estimate"])

    @property
    def finite(self) -> "pd.Series[float]":
        """NaN in place of infinity."""
        return self.best.where(np.isfinite(self.best))

    @property
    def label(self) -> str:
        return self.name[0].upper() + self.name[1:] + (f" ({self.unit})" if self.unit else "")

    @property
    def spans_decades(self) -> bool:
        """Whether a linear scale would flatten all but the largest values."""
        low, middle, high = self.finite.quantile([0, 0.5, 1])
        return bool(0 < 20 * low < high and middle < 0.2 * high)

    def amount(self, value: float, digits: int = 4) -> str:
        return f"{number(value, digits)} {self.unit}".strip()

    def written(self, row: int) -> str:
        """One variant's value, with its error if it is only simulated."""
        return best(Value(*self.values[COLUMNS].iloc[row]))

    def caption(self, start: str) -> str:
        sentences = [start, self.meaning]
        if endless := int(np.isinf(self.best).sum()):
            sentences.append(f"It is infinite for {endless:,} of {len(self.values):,} variants.")
        if unknown := int(self.best.isna().sum()):
            sentences.append(f"It is not known for {unknown:,} of {len(self.values):,} variants.")
        return " ".join(filter(None, sentences))


def summarised(experiment: Experiment, quantity: str) -> pd.DataFrame:
    """A quantity of the summary, for every variant."""
    summary = experiment.summary
    rows = summary[summary.index.get_level_values("quantity") == quantity].droplevel("quantity")
    return rows[COLUMNS].reindex([variant.name for variant in experiment.variants])


def headline(experiment: Experiment, first_only: bool = False) -> Measure:
    """The first headline quantity; or if no game is sure to end, the chance that one does."""
    for quantity in *experiment.first.headline[:1], "finish_probability":
        values = summarised(experiment, quantity).iloc[: 1 if first_only else None]
        units = dict.fromkeys(variant.unit for variant in experiment.variants[: len(values)])
        timed = bool(TIMED.search(quantity))
        measure = Measure(quantity, quantity_name(quantity), " or ".join(units) * timed, values)
        if measure.finite.notna().any():
            return measure
    raise NothingToDraw("No variant has a finite value to compare.")


def first_seat_edge(experiment: Experiment) -> Measure:
    """At each variant's own number of players, or else at the smallest table listed."""
    wins = experiment.table("by_seat", quantity="win_probability")
    wins = wins[wins["players"] > 1].dropna(subset=["exact", "estimate"], how="all")
    if wins.empty:
        raise NothingToDraw("The tables do not hold the seats' chances.")
    own = {variant.name: variant.rules.get("players", 1) for variant in experiment.variants}
    first = wins[["variant", "players"]].join(edges(wins))[wins["seat"] == 1]
    first = first.assign(other=first["players"] != first["variant"].map(own))
    first = first.sort_values(["other", "players"]).drop_duplicates("variant")
    meaning = "The edge is its chance of winning, less an equal share of the games that are won."
    if first["other"].any():
        meaning += f" A game for one is played here by {first['players'][first['other']].min()}."
    values = first.set_index("variant")[COLUMNS].reindex(list(own))
    exact = values["exact"].notna()
    if 4 * values["stderr"][exact].median() > values["exact"].max() - values["exact"].min():
        values.loc[exact, ["estimate", "stderr"]] = np.nan
        meaning += " Where it is known exactly, simulated values too noisy to help are left out."
    return Measure("first_seat_edge", "first seat's edge", "percentage points", values, meaning)
