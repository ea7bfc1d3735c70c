"""One experiment's rows of the tables, as figures and the report read them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ludochain.arrays import Flags
from ludochain.config.study_keys import Compare
from ludochain.model.teams import Teams
from ludochain.tables.labels import plain_label, state_labels
from ludochain.tables.schema import LABELS, TABLES
from ludochain.tables.storage import read_frame
from ludochain.tables.wording import PERCENT, Value, listed

if TYPE_CHECKING:
    from ludochain.analysis.quantity import Quantity
    from ludochain.games.game import Game
    from ludochain.games.presentation import Presentation

__all__ = ["VALUES", "Experiment", "Value", "Variant", "value_in", "values_in"]

VALUES = list(Value._fields)


def value_in(rows: pd.DataFrame, row: int) -> Value:
    """The value at this position among a table's rows."""
    return Value(*(float(rows[column].iloc[row]) for column in VALUES))


def values_in(rows: pd.DataFrame) -> list[Value]:
    return [Value(*row) for row in rows[VALUES].to_numpy(float).tolist()]


def _increases(column: "pd.Series[Any]") -> bool:
    return column.is_monotonic_increasing and column.is_unique


class Experiment:
    def __init__(
        self,
        name: str,
        tables: Sequence[Path] | Callable[[str], pd.DataFrame],
        present: Callable[[dict[str, Any]], "Presentation"],
    ) -> None:
        """`tables` is folders of parquet files, or a function from a table's name to its rows.

        `present` gives the presentation of the game whose rules a row of `variants` holds.
        """
        self.name, self._tables, self.present = name, tables, present

    def table(self, table: str, columns: Sequence[str] = (), **equal: str) -> pd.DataFrame:
        """All variants' rows, or those where the named columns have these values.

        Naming the `columns` that are wanted saves reading the others.
        """
        equal = {"experiment": self.name} | equal
        if not callable(self._tables):
            return read_frame(table, self._tables, columns, **equal)
        rows = self._tables(table)
        chosen = (rows[list(equal)] == list(equal.values())).all(axis=1)
        return rows.loc[chosen, list(columns or rows)].reset_index(drop=True)

    @cached_property
    def variants(self) -> list["Variant"]:
        """In the study's order."""
        return [Variant(self, row) for row in self.table("variants").to_dict("records")]

    @property
    def first(self) -> "Variant":
        """The variant that is shown in detail, and that the others are compared with."""
        return self.variants[0]

    @cached_property
    def compare(self) -> Compare | None:
        """What the study asked to have the variants compared by."""
        written = self.table("variants")["compare"].iloc[0]
        return None if pd.isna(written) else Compare.model_validate_json(written)

    @cached_property
    def values(self) -> dict[tuple[str, str], Value]:
        """The summary, by variant and quantity."""
        summary = self.table("summary")
        keys = zip(summary["variant"], summary["quantity"], strict=True)
        return dict(zip(keys, values_in(summary), strict=True))

    @cached_property
    def declared(self) -> dict[str, "Quantity[Any, Any]"]:
        """The declarations of the summary's quantities, by name."""
        return self.first.presentation.summary_quantities()

    @property
    def other_length(self) -> str | None:
        """The quantity that gives the mean length in another unit, if the game has one."""
        return next((name for name, each in self.declared.items() if each.restates_length), None)

    def omits_zero(self, quantity: str) -> bool:
        """Whether this quantity of the summary is left out where it is zero."""
        return quantity in self.declared and self.declared[quantity].omit_zero

    def subject(self, quantity: str) -> str:
        """A quantity of the summary, in words that can follow "the"."""
        label = self.declared[quantity].label
        return f"length that {label}" if label[0].isdigit() else label

    def in_words(self, point: Mapping[str, Any]) -> str:
        """Swept keys' values, as in "2 players and a 15-sided spinner"."""
        setting = self.first.presentation.setting
        # Put last, the players would read as part of another key's phrase.
        items = sorted(point.items(), key=lambda item: item[0] not in ("variant", "players"))
        words = [str(v) if key == "variant" else setting(key, v) for key, v in items]
        return listed(words, most=len(words)) if words else ""


class Variant:
    def __init__(self, experiment: Experiment, record: dict[Any, Any]) -> None:
        self.experiment = experiment
        self.name: str = record["variant"]
        self.title: str | None = None if pd.isna(record["title"]) else record["title"]
        #: What length is counted in.
        self.unit: str = record["unit"]
        self.explanation: list[str] = record["explanation"].split("\n")
        #: The few quantities that sum the game up. Variants are compared by the first.
        self.headline: list[str] = json.loads(record["headline"])
        #: The swept keys' values here; empty for a named variant.
        self.point: dict[str, Any] = json.loads(record["point"])
        #: The options of `simulate`; empty if it was not simulated.
        self.effort: dict[str, int] = json.loads(record["effort"])
        self._rules: str = record["rules"]
        self._tables: dict[str, pd.DataFrame] = {}
        # A report asks for most quantities several times.
        self._rows: dict[tuple[str, str], pd.DataFrame] = {}

    @cached_property
    def rules(self) -> dict[str, Any]:
        """The resolved keys, as JSON gives them: a map's keys are text."""
        return dict(json.loads(self._rules))

    @cached_property
    def presentation(self) -> "Presentation":
        return self.experiment.present(self.rules)

    @property
    def game(self) -> "Game":
        return self.presentation.game

    @property
    def label(self) -> str:
        """Its name; or for the point of a sweep, its values in words."""
        return self.experiment.in_words(self.point) or self.name

    @property
    def mention(self) -> str:
        """Its label for use in a sentence, where a name is put in quotes."""
        return self.label if self.point else f"“{self.name}”"

    @property
    def players(self) -> int:
        return int(self.rules.get("players", 1))

    @cached_property
    def teams(self) -> Teams:
        # Asking the game runs its rules, which only a game with this key needs.
        return Teams.of(self.players, self.game.team_of_seat if "teams" in self.rules else ())

    @property
    def side(self) -> str:
        """What one of its teams is called."""
        return "seat" if self.teams.count == self.players else "team"

    @property
    def whose(self) -> str:
        """Whose a `value` is, in words that can come before its name."""
        return "the" if self.teams.count == 1 else f"the first {self.side}'s"

    @property
    def for_players(self) -> str:
        """As in " for 2 players". Empty if the game has no key `players`."""
        if self.players > 1:
            return f" for {self.players} players"
        return " for one player" * ("players" in self.rules)

    @property
    def trial(self) -> str:
        """What one game is called: a "run", for a chain that need not be a game at all."""
        return self.game.trial

    @property
    def trials(self) -> str:
        return f"{self.trial}s"

    @property
    def over_players(self) -> str:
        """What follows a total, if it is that of several players."""
        return ", over all players" if self.players > 1 else ""

    @property
    def turn_unit(self) -> str:
        """What one player's turn is called. A round is one turn for each player."""
        return "turns" if self.unit == "rounds" else self.unit

    @property
    def step_unit(self) -> str:
        """What one transition is called. A turn may have several."""
        return "moves" if self.turn_unit == "turns" else self.unit

    def unit_of(self, quantity: str) -> str:
        """The unit of a quantity of the summary."""
        return self.unit_named(self.experiment.declared[quantity].unit)

    def unit_named(self, unit: str) -> str:
        """A declared unit in this game's words."""
        own = {"probability": PERCENT, "length": self.unit, "steps": self.step_unit, "number": ""}
        return {**own, **self.presentation.glossary()}.get(unit, unit)

    def table(self, table: str) -> pd.DataFrame:
        if table not in self._tables:
            frame = self.experiment.table(table, variant=self.name)
            self._tables[table] = frame.drop(columns=list(LABELS))
        return self._tables[table]

    @cached_property
    def _labels(self) -> dict[str, str]:
        rows = self.table("state_texts")
        return state_labels(rows["name"].tolist(), rows["text"].tolist())

    def labels(self, names: Iterable[str]) -> list[str]:
        """The states with these names as a person reads them, each on one line."""
        every = names.tolist() if isinstance(names, pd.Series) else names  # It iterates slowly.
        return [self._labels.get(name) or plain_label(name) for name in every]

    def have_texts(self, names: "pd.Series[str]") -> Flags:
        """Which of these states are shown by a text of their own."""
        shown = pa.array(self.table("state_texts")["name"])
        return np.asarray(pc.is_in(pa.array(names), shown))

    def rows(self, table: str, quantity: str) -> pd.DataFrame:
        """One quantity, in the order of the table's keys. `best` is exact, or else estimated."""
        if (table, quantity) not in self._rows:
            frame = self.table(table)
            found = frame[frame["quantity"].array == quantity]
            del found["quantity"]
            keys = list(TABLES[table].keys)
            # Most rows are in order already, and sorting would compare every state's name.
            if len(found) > 1 and not _increases(found[keys[0]]):
                found = found.sort_values(keys)
            exact, estimate = found["exact"].to_numpy(), found["estimate"].to_numpy()
            found["best"] = np.where(np.isnan(exact), estimate, exact)
            self._rows[table, quantity] = found
        return self._rows[table, quantity].reset_index(drop=True)

    def known(self, table: str, quantity: str) -> pd.DataFrame:
        """Those of its rows that have a value."""
        rows = self.rows(table, quantity)
        return rows.dropna(subset="best", ignore_index=True) if rows["best"].hasnans else rows

    def wins(self) -> pd.DataFrame:
        """The chances of winning at each number of players, for the first seat of each team."""
        wins = self.known("by_seat", "win_probability")
        if self.teams.count == self.players:
            return wins
        return wins[wins["seat"].sub(1).isin(self.teams.first_seats)].reset_index(drop=True)

    def own_wins(self) -> pd.DataFrame:
        """The same at the game's own number of players."""
        wins = self.wins()
        return wins[wins["players"] == self.players]

    def value(self, quantity: str) -> Value:
        """A quantity of the summary."""
        return self.experiment.values.get((self.name, quantity), Value())

    def value_at(self, table: str, quantity: str, **key: int | str) -> Value:
        """A quantity of another table, in the first row with this key, such as `seat=1`."""
        ((column, wanted),) = key.items()
        rows = self.rows(table, quantity)
        return value_in(rows, 0) if len(rows := rows[rows[column] == wanted]) else Value()

    def notes(self, topic: str) -> list[str]:
        notes = self.table("notes")
        return list(notes["note"][notes["topic"] == topic])
