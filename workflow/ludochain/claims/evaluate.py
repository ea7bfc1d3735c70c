"""A formula's value from the tables, with its standard error if it rests on simulation."""

import operator
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ludochain.arrays import Floats
from ludochain.claims.formulas import Apply, Formula, Lookup, lookups, parse
from ludochain.tables.schema import TABLES
from ludochain.tables.storage import read_frame

# A formula's standard error comes from resampling each simulated value, independently.
REDRAWS = 400

# A value is a frame with a row for each key and a column for each redraw, after the first, which
# holds the value itself. A single number is a Series of those columns, and so broadcasts.
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "abs": abs,
    "sqrt": np.sqrt,
    "sum": lambda rows: _as_rows(rows).sum(),
    "max": lambda rows: _as_rows(rows).max(),
    "min": lambda rows: _as_rows(rows).min(),
    "argmax": lambda rows: _as_rows(rows).idxmax(),
    "argmin": lambda rows: _as_rows(rows).idxmin(),
    "rank": lambda rows: _as_rows(rows).round(12).rank(ascending=False, method="min"),
    "first": lambda rows: _as_rows(rows).idxmax().where(_as_rows(rows).any()),
}


class NotComputed(Exception):
    """The tables do not hold what a formula asks for."""


class Answer(NamedTuple):
    """Indexed by the rows' key, as text; a single number has the key ""."""

    value: pd.Series
    stderr: pd.Series
    #: Whether it rests on any simulated value.
    simulated: bool


def _as_rows(value: Any) -> Any:
    return value if isinstance(value, pd.DataFrame) else pd.Series(value).to_frame("").T


class Tables:
    def __init__(self, read: Callable[..., pd.DataFrame]) -> None:
        """`read` gives a table's rows where the columns named as keywords have these values."""
        self._read, self._rows = read, cache(self._rows_by_variant)
        self._firsts = read("variants").groupby("experiment", sort=False)["variant"].first()

    @classmethod
    def stored_in(cls, folder: Path) -> Self:
        return cls(partial(read_frame, folders=[folder]))

    def answer(
        self, formula: str, experiment: str | None, variant: str | None, players: int | None = None
    ) -> Answer:
        """A look-up without the key `players` takes the rows for this many, if there are any."""
        noise, simulated = np.random.default_rng(0), []
        home = experiment or str(self._firsts.index[0])

        @cache
        def look_up(lookup: Lookup) -> Any:
            rows = self.rows(lookup, players)
            column = dict(lookup.where).get("column", [""])[0]
            estimated = column != "exact" if column else rows["exact"].isna()
            simulated.append(np.any(estimated))
            uncertain = np.asarray(estimated & (column != "stderr"))
            errors = rows["stderr"].fillna(0).to_numpy() * uncertain
            return _redrawn(lookup.table, rows, errors, noise)

        def value_of(part: Formula) -> Any:
            if isinstance(part, Apply):
                function = FUNCTIONS.get(part.function) or getattr(operator, part.function)
                return function(*map(value_of, part.arguments))
            if isinstance(part, Lookup):
                return look_up(self.with_labels(part, home, variant))
            return pd.Series(part, range(REDRAWS + 1))

        try:
            with np.errstate(all="ignore"):
                rows = _as_rows(value_of(parse(formula))).astype(float).rename(index=str)
                redrawn = rows.iloc[:, 1:]
                varies = redrawn.max(axis=1) > redrawn.min(axis=1)
                stderr = redrawn.std(axis=1, ddof=0).where(varies, 0.0)
                return Answer(rows[0], stderr, any(simulated))
        except (TypeError, ValueError) as error:
            raise NotComputed(f"Its parts do not fit together: {error}.") from None

    def names(
        self, formula: str, experiment: str | None, variant: str | None, key: str
    ) -> dict[str, str]:
        """The names of a formula's rows, such as Monopoly's squares, by their `key` as text."""
        home = experiment or str(self._firsts.index[0])
        for lookup in lookups(parse(formula)):
            rows = self.rows(self.with_labels(lookup, home, variant))
            if key in ("square", "state") and {key, "name"} <= set(rows) and len(rows) > 1:
                pairs = zip(map(str, rows[key]), rows["name"].fillna(""), strict=True)
                return {row: name for row, name in pairs if name not in ("", row)}
        return {}

    def with_labels(self, lookup: Lookup, home: str, variant: str | None) -> Lookup:
        """The look-up with an experiment and a variant: its own, or else `home` and `variant`."""
        where = dict(lookup.where)
        experiment, *_ = where.setdefault("experiment", (home,))
        if experiment not in self._firsts.index:
            raise NotComputed(f'The study has no experiment "{experiment}".')
        own = variant if variant and experiment == home else self._firsts[experiment]
        where.setdefault("variant", (own,))
        return lookup._replace(where=tuple(sorted(where.items())))

    def rows(self, lookup: Lookup, players: int | None = None) -> pd.DataFrame:
        """The rows for a look-up that has its labels, with its chosen column as `value`."""
        where = dict(lookup.where)
        (experiment, *_), variants = where.pop("experiment"), where.pop("variant")
        (column,) = where.pop("column", ("",))
        asked = Lookup(lookup.table, lookup.quantity, tuple(where.items()))
        rows, indices = self._rows(asked, experiment, column)
        if variants != ("*",):
            rows = rows.iloc[sorted(at for name in set(variants) for at in indices.get(name, ()))]
            where["variant"] = variants
        if players and "players" in rows and (own := rows["players"] == players).any():
            rows = rows if "players" in where else rows[own]
        if rows.empty or rows["value"].hasnans:
            keys = "".join(f", {key} {' or '.join(map(str, where[key]))}" for key in where)
            raise NotComputed(f"{lookup.table} has no {lookup.quantity} for {experiment}{keys}.")
        return rows

    def _rows_by_variant(
        self, lookup: Lookup, experiment: str, column: str
    ) -> tuple[pd.DataFrame, dict[Any, Any]]:
        """All variants' rows and the indices of each one's, since a sweep asks for each in turn."""
        rows = self._read(lookup.table, experiment=experiment, quantity=lookup.quantity)
        for key, values in lookup.where:
            rows = rows[rows[key].isin(values)]
        value = rows[column] if column else rows["exact"].fillna(rows["estimate"])
        return rows.assign(value=value), rows.groupby("variant").indices


def _redrawn(table: str, rows: pd.DataFrame, errors: Floats, noise: np.random.Generator) -> Any:
    draws = noise.standard_normal((len(rows), REDRAWS))
    draws = (draws - draws.mean(axis=1, keepdims=True)) / draws.std(axis=1, keepdims=True)
    drawn = rows["value"].to_numpy()[:, None] + errors[:, None] * np.insert(draws, 0, 0, axis=1)
    if len(rows) == 1:
        return pd.Series(drawn[0])
    return pd.DataFrame(drawn, index=rows[differing_key(table, rows)])


def differing_key(table: str, rows: pd.DataFrame) -> str:
    """The first key in which several rows differ."""
    return next(key for key in [*TABLES[table].keys, "variant"] if rows[key].nunique() > 1)
