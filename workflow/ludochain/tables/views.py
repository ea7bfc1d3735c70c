"""One experiment's rows of the tables, as figures and the report read them."""

import json
import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ludochain.tables.schema import LABELS, QUANTITIES
from ludochain.tables.storage import read_frame


class Value(NamedTuple):
    """One quantity. NaN where it was not computed."""

    exact: float = math.nan
    estimate: float = math.nan
    stderr: float = math.nan

    @property
    def best(self) -> float:
        return self.estimate if math.isnan(self.exact) else self.exact


def value_in(rows: pd.DataFrame, row: int) -> Value:
    """The value at this position among a table's rows."""
    return Value(*rows[list(Value._fields)].iloc[row])


class Experiment:
    def __init__(self, name: str, folders: Sequence[Path]) -> None:
        self.name, self.folders = name, folders

    def table(self, table: str, **equal: str) -> pd.DataFrame:
        """All variants' rows, or those where the named columns have these values."""
        return read_frame(table, self.folders, experiment=self.name, **equal)

    @cached_property
    def variants(self) -> list["Variant"]:
        """In the study's order."""
        return [Variant(self, row) for row in self.table("variants").to_dict("records")]

    @property
    def first(self) -> "Variant":
        """The variant that is shown in detail, and that the others are compared with."""
        return self.variants[0]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Indexed by variant and quantity."""
        return self.table("summary").set_index(["variant", "quantity"]).sort_index()

    def extremes(self, quantity: str) -> dict[str, "Variant"]:
        """The variants with the `least` and the `greatest` value, if any has one."""
        known = [v for v in self.variants if not math.isnan(v.value(quantity).best)]
        known.sort(key=lambda variant: variant.value(quantity).best)
        return {"least": known[0], "greatest": known[-1]} if known else {}

    @cached_property
    def values(self) -> dict[tuple[str, str], Value]:
        numbers = self.summary[list(Value._fields)].to_numpy().tolist()
        return dict(zip(self.summary.index, map(Value._make, numbers), strict=True))


class Variant:
    def __init__(self, experiment: Experiment, record: dict[Any, Any]) -> None:
        self.experiment = experiment
        self.name: str = record["variant"]
        self.kind: str = record["kind"]
        self.title: str | None = None if pd.isna(record["title"]) else record["title"]
        self.unit: str = record["unit"]
        self.explanation: list[str] = record["explanation"].split("\n")
        self.headline: list[str] = json.loads(record["headline"])
        #: The swept keys' values here; empty for a named variant.
        self.point: dict[str, Any] = json.loads(record["point"])
        #: The options of `simulate`; empty if it was not simulated.
        self.effort: dict[str, int] = json.loads(record["effort"])
        self._rules: str = record["rules"]
        self._tables: dict[str, pd.DataFrame] = {}

    @cached_property
    def rules(self) -> dict[str, Any]:
        """The resolved keys, as JSON gives them: a map's keys are text."""
        return dict(json.loads(self._rules))

    def table(self, table: str) -> pd.DataFrame:
        if table not in self._tables:
            frame = self.experiment.table(table, variant=self.name)
            self._tables[table] = frame.drop(columns=list(LABELS))
        return self._tables[table]

    def rows(self, table: str, quantity: str) -> pd.DataFrame:
        """One quantity, in the order of the table's keys. `best` is exact, or else estimated."""
        frame = self.table(table)
        found = frame[frame["quantity"] == quantity].drop(columns="quantity")
        found = found.sort_values(list(QUANTITIES[table].keys), ignore_index=True)
        return found.assign(best=found["exact"].fillna(found["estimate"]))

    def value(self, quantity: str) -> Value:
        """A quantity of the summary."""
        return self.experiment.values.get((self.name, quantity), Value())

    def notes(self, topic: str | None = None) -> list[str]:
        notes = self.table("notes")
        return list((notes if topic is None else notes[notes["topic"] == topic])["note"])
