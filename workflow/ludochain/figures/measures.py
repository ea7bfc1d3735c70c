"""A *measure* is one number for each variant of an experiment, by which they are compared."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ludochain.figures.figure import NothingToDraw
from ludochain.tables.decisions import aim_of
from ludochain.tables.outcomes import GAP, by_players, seat_gap
from ludochain.tables.views import VALUES, Experiment, Value, Variant, values_in
from ludochain.tables.wording import PERCENT, POINTS, amount, difference, only_percent, titled

#: A difference between simulated values counts only from this many standard errors.
CLEAR = 3
ROUNDING = 1e-9


@dataclass(frozen=True)
class Measure:
    quantity: str
    name: str
    unit: str
    #: `exact`, `estimate` and `stderr`, indexed by variant in the study's order.
    values: pd.DataFrame
    #: A sentence for the caption.
    meaning: str = ""
    #: What ranks first: "least", "greatest" or the nearest to a number. None if nothing is best.
    aim: str | float | None = "least"
    #: A threshold to mark on the figure, from the study's `compare`.
    level: float | None = None
    #: Whether the study gave the aim or the level, in which case the title mentions it.
    asked: bool = False

    @cached_property
    def best(self) -> "pd.Series[float]":
        return self.values["exact"].fillna(self.values["estimate"])

    @cached_property
    def finite(self) -> "pd.Series[float]":
        """NaN in place of infinity."""
        return self.best.where(np.isfinite(self.best))

    @property
    def endless(self) -> int:
        """How many of the values are infinite."""
        return int(np.isinf(self.best).sum())

    @property
    def errors(self) -> "pd.Series[float]":
        """The standard errors of the values that are only simulated, and NaN for the others."""
        return self.values["stderr"].where(self.values["exact"].isna())

    @property
    def subject(self) -> str:
        return f"{'Where finite, the' if self.endless else 'The'} {self.name}"

    @cached_property
    def rows(self) -> list[Value]:
        return values_in(self.values)

    @property
    def label(self) -> str:
        return titled(self.name, self.unit)

    @property
    def spans_decades(self) -> bool:
        """Whether a linear scale would flatten all but the largest values."""
        low, middle, high = self.finite.quantile([0, 0.5, 1])
        return bool(0 < 20 * low < high and middle < 0.2 * high)

    def written(self, row: int, digits: int = 4) -> str:
        """One variant's value, with its error if it is only simulated, and no unit but percent."""
        return amount(self.rows[row], only_percent(self.unit), digits)

    def in_full(self, row: int) -> str:
        return amount(self.rows[row], self.unit)

    @cached_property
    def ranked(self) -> "Measure":
        """The values changed so that the best variant has the least."""
        values = self.values[["exact", "estimate"]]
        if isinstance(self.aim, float):
            values = (values - self.aim).abs()
        values = -values if self.aim == "greatest" else values
        return Measure(self.quantity, self.name, self.unit, values.join(self.values["stderr"]))

    @cached_property
    def ranks(self) -> "pd.Series[int]":
        """From 1 for the best. Equal values share a rank, and an unknown one has none."""
        rounded = self.ranked.best.map(lambda value: float(f"{value:.10g}"))
        return rounded.rank(method="min").astype("Int64")

    @property
    def order(self) -> list[int]:
        """The rows from the best to the worst, and then the unknown."""
        return list(self.ranks.reset_index(drop=True).sort_values(kind="stable").index)

    @property
    def superlatives(self) -> tuple[str, str]:
        """For the first and the last in rank."""
        if isinstance(self.aim, float):
            target = amount(Value(self.aim), self.unit) if self.aim else "zero"
            return f"nearest to {target}", f"furthest from {target}"
        return ("greatest", "least") if self.aim == "greatest" else ("least", "greatest")

    @property
    def level_in_words(self) -> str:
        return "" if self.level is None else amount(Value(self.level), self.unit, 6)

    @cached_property
    def reaches_level(self) -> "pd.Series[float]":
        """1 or 0, allowing for rounding. NaN if the value is unknown, or there is no level."""
        if self.level is None:
            return self.best * np.nan
        reaches = self.best >= self.level - ROUNDING * abs(self.level)
        return reaches.astype(float).where(self.best.notna())

    def against_level(self, things: str) -> str | None:
        """A sentence on how many of the variants reach the level, if there is one."""
        if self.level is None:
            return None
        reached, known = int(self.reaches_level.sum()), self.reaches_level.count()
        share = {0: "none of the", known: "all"}.get(reached, f"{reached:,} of")
        said = f"The {self.name} is at least {self.level_in_words} for {share} {known:,} {things}"
        if close := int(((self.best - self.level).abs() < CLEAR * self.errors).sum()):
            said += f", with {close:,} too close to tell"
        return said

    @property
    def extremes(self) -> tuple[int, int]:
        """The rows of the least and the greatest finite value."""
        return int(self.finite.argmin()), int(self.finite.argmax())

    def gap(self, start: int, end: int) -> Value:
        """The change from one variant to another, whose simulations are independent."""
        first, second = self.rows[start], self.rows[end]
        errors = [value.stderr for value in (first, second) if math.isnan(value.exact)]
        return Value(second.exact - first.exact, second.best - first.best, math.hypot(*errors))

    def direction(self, start: int, end: int) -> int:
        """The sign of that change, or 0 if noise or rounding could explain it."""
        gap = self.gap(start, end)
        clear = abs(gap.best) > CLEAR * gap.stderr + ROUNDING * abs(self.rows[start].best)
        return int(np.sign(gap.best)) if clear else 0

    def rivals(self, row: int) -> list[int]:
        """The other variants that cannot be told apart from this one."""
        known = np.flatnonzero(self.finite.notna()).tolist()
        return [other for other in known if other != row and not self.direction(row, other)]

    def unchanged(self) -> str | None:
        """A sentence, if there are several finite values and none clearly differs."""
        low, high = self.extremes
        if self.finite.count() < 2 or self.direction(low, high):
            return None
        if self.gap(low, high).stderr == 0:
            return f"{self.subject} is the same throughout: {self.in_full(low)}"
        return f"{self.subject} does not clearly vary from {self.in_full(low)}"

    def caption(self, start: str) -> str:
        sentences, count = [start, self.meaning], len(self.values)
        if self.endless:
            sentences.append(f"It is infinite for {self.endless:,} of {count:,} variants.")
        if unknown := int(self.best.isna().sum()):
            sentences.append(f"It is not known for {unknown:,} of {count:,} variants.")
        return " ".join(filter(None, sentences))

    def data(self) -> pd.DataFrame:
        data = self.values.assign(quantity=self.quantity, rank=self.ranks)
        return data.rename_axis("variant").reset_index()


def measure_of(experiment: Experiment, quantity: str, first_only: bool = False) -> Measure:
    """A quantity of the summary, for every variant."""
    variants = experiment.variants[: 1 if first_only else None]
    rows = [variant.value(quantity) for variant in variants]
    values = pd.DataFrame(rows, [variant.name for variant in variants], VALUES, float)
    units = dict.fromkeys(variant.unit_of(quantity) for variant in variants)
    measure = Measure(quantity, experiment.subject(quantity), " or ".join(units), values)
    return _as_objective(measure, variants) if quantity == "value" else measure


def _as_objective(value: Measure, variants: list[Variant]) -> Measure:
    """The `value`, called what it is. Between teams, neither more nor less of it is better."""
    alike = {_what_is_played_for(each): each for each in variants}
    unlike = [variant for variant in alike.values() if variant.game.chooses]
    if not unlike:
        return replace(value, aim=None)
    aims = {aim_of(variant) for variant in unlike}
    # The words differ only by an addition if some variants have draws, which count half.
    words, unit = max(aims, key=lambda aim: len(aim.words))
    if not all(words.startswith(aim.words) for aim in aims):
        meaning = "The value is what the first seat plays for, which differs between the variants."
        return replace(value, meaning=meaning, aim=None)
    if sides := {variant.side for variant in unlike if variant.teams.count > 1}:
        return replace(value, name=f"first {min(sides)}'s {words}", unit=unit, aim=None)
    signs = {variant.game.goal.sign for variant in unlike}  # type: ignore[attr-defined]
    aim = None if len(signs) > 1 else "greatest" if signs == {1} else "least"
    return replace(value, name=words, unit=unit, aim=aim)


def _what_is_played_for(variant: Variant) -> str:
    keys = [variant.rules.get(key) for key in ("objective", "players", "teams", "discount")]
    unwon = (
        variant.value("draw_probability").best > 0 or variant.value("finish_probability").best < 1
    )
    return repr([*keys, unwon])


def headline(experiment: Experiment, first_only: bool = False) -> Measure:
    """The first headline quantity; or if that is finite nowhere, the chance of finishing."""
    for quantity in *experiment.first.headline[:1], "finish_probability":
        if quantity in experiment.declared:
            measure = measure_of(experiment, quantity, first_only)
            if measure.finite.notna().any():
                return measure
    raise NothingToDraw("No variant has a finite value to compare.")


def other_length(experiment: Experiment, length: Measure) -> Measure | None:
    """The mean length in the game's other unit, if that ranks the variants differently."""
    name = experiment.other_length
    if length.quantity != "mean_length" or not name:
        return None
    other = measure_of(experiment, name)
    order = length.finite.where(other.finite.notna()).reset_index(drop=True).dropna().sort_values()
    pairs = zip(order.index[:-1], order.index[1:], strict=True)
    for pair in pairs:
        by_length, by_other = length.direction(*pair), other.direction(*pair)
        noise = length.gap(*pair).stderr + other.gap(*pair).stderr
        if by_length != by_other and (by_length * by_other or not noise):
            return other
    return None


def fairness(experiment: Experiment) -> Measure:
    """The seat gap; or where there is only ever one team, the chance of winning.

    A race for one has no gap of its own, so it is taken at the fewest players that the table has.
    """
    wins = experiment.table("by_seat", quantity="win_probability")
    wins = wins.dropna(subset=["exact", "estimate"], how="all")
    gaps = {variant.name: variant.value("seat_gap") for variant in experiment.variants}
    for variant in experiment.variants:
        if variant.side == "team":
            is_first = wins["seat"].sub(1).isin(variant.teams.first_seats)
            wins = wins[is_first | (wins["variant"] != variant.name)]
    if wins.empty:
        raise NothingToDraw("No variant has a winner.")
    has_rivals = wins.duplicated(["variant", "players"], keep=False)
    if not has_rivals.any():
        chances = wins.set_index("variant")[VALUES].reindex(list(gaps))
        return Measure("win_probability", "chance of winning", PERCENT, chances, aim=None)
    own, meaning = {variant.name: variant.players for variant in experiment.variants}, GAP
    lacking = [name for name, gap in gaps.items() if math.isnan(gap.best)]
    for name, seats in wins[has_rivals & wins["variant"].isin(lacking)].groupby("variant"):
        tables = by_players(seats)
        players = own[str(name)] if own[str(name)] in tables else min(tables)
        gaps[str(name)] = seat_gap(tables[players])
        if players != own[str(name)]:
            meaning = f"{GAP} It is given for {players} players."
    values = 100 * pd.DataFrame(gaps.values(), list(gaps), VALUES, float)
    return Measure("seat_gap", "seat gap", POINTS, values.round(12), meaning)


@dataclass(frozen=True)
class Contrast:
    """The effect of a swept key with two named values, at each setting of the other keys."""

    measure: Measure
    #: The key at its first value and at its second, as in "tokens that bump".
    before: str
    after: str
    #: For each setting of the other keys, the rows of the measure before and after.
    pairs: dict[str, tuple[int, int]]

    @classmethod
    def of(cls, experiment: Experiment, measure: Measure) -> Self | None:
        """None unless just one key has two named values, and its effect always has one sign."""
        points = [variant.point for variant in experiment.variants]
        named = [key for key, value in points[0].items() if isinstance(value, str | bool)]
        either = [key for key in named if len({str(point.get(key)) for point in points}) == 2]
        if measure.asked or len(either) != 1 or measure.finite.isna().any():
            return None
        key = either[0]
        rows: dict[str, list[int]] = {}
        for row, point in enumerate(points):
            others = experiment.in_words({k: v for k, v in point.items() if k != key})
            rows.setdefault(others, []).append(row)
        if any(len(pair) != 2 for pair in rows.values()):
            return None
        pairs = {others: (first, second) for others, (first, second) in rows.items()}
        if {measure.direction(*pair) for pair in pairs.values()} not in ({1}, {-1}):
            return None
        ends = next(iter(pairs.values()))
        before, after = (experiment.in_words({key: points[row][key]}) for row in ends)
        return cls(measure, before, after, pairs)

    @property
    def finding(self) -> str:
        gaps = [self.measure.gap(*pair) for pair in self.pairs.values()]
        largest = max(gaps, key=lambda gap: abs(gap.best))
        way = "higher" if largest.best > 0 else "lower"
        size = difference(largest, self.measure.unit)
        by = f"{way} by {size}" if len(gaps) == 1 else f"always {way}, by up to {size}"
        return f"With {self.after}, the {self.measure.name} is {by}"
