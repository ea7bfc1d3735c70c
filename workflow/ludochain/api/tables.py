"""Where `Results` gets its rows: a run's parquet files, or what a call found in this process."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ludochain.api.advice import best_first, choices_at
from ludochain.errors import InputError
from ludochain.games.game import Game
from ludochain.games.kinds import presentation_of, restore
from ludochain.model.capacity import explaining_memory_errors
from ludochain.pipeline.study import BASE
from ludochain.policies.solution import Solution
from ludochain.tables.findings import Findings
from ludochain.tables.frames import Frames, conformed, frame_of
from ludochain.tables.schema import COLUMNS
from ludochain.tables.swept import with_swept_columns
from ludochain.tables.views import Experiment, Value


class Tables(ABC):
    def __init__(self) -> None:
        self._whole: Frames = {}

    @abstractmethod
    def _read(self, table: str, quantity: str | None) -> pd.DataFrame: ...

    def rows(self, table: str, quantity: str | None = None) -> pd.DataFrame:
        """All of a table's rows, or one quantity's, with the swept columns."""
        if quantity is not None:
            return self._read(table, quantity)
        if table not in self._whole:
            self._whole[table] = self._read(table, None)
        return self._whole[table]

    def number(self, quantity: str) -> float | None:
        """A quantity of one game's summary, if it is at hand without making a data frame.

        That would take longer than solving a small game does.
        """
        return None

    @property
    def experiments(self) -> list[str]:
        return list(self.rows("variants")["experiment"].unique())

    def quantities(self, tables: Iterable[str]) -> list[str]:
        return [*dict.fromkeys(q for name in tables for q in self.rows(name)["quantity"].unique())]

    def choices(
        self, state: Hashable, arguments: dict[str, Any], labels: list[str]
    ) -> pd.DataFrame | None:
        """What `advise` gives, or None if the choices have no values."""
        if self.rows("by_choice", "regret").empty:
            return None
        return best_first(choices_at(self.rows("by_choice"), state, labels), arguments)

    def notes_so_far(self) -> pd.DataFrame:
        return self.rows("notes")

    def held_solution(self) -> Solution | None:
        """The game's solution, if these tables have it at hand, with its model if it has one."""
        return None

    def experiment(self, name: str) -> Experiment:
        """One experiment's tables, in the form that figures read."""
        return Experiment(
            name,
            lambda table: self.rows(table)[list(COLUMNS[table])],
            lambda rules: presentation_of(self._game(rules)),
        )

    def _game(self, rules: dict[str, Any]) -> Game:
        return restore(rules)


class Found(Tables):
    """The tables of one game. A costly quantity is computed only when it is read."""

    def __init__(
        self, name: str, game: Game, findings: Findings, solution: Solution | None = None
    ) -> None:
        super().__init__()
        self.labels = {"experiment": name, "variant": BASE}
        self.game, self.findings, self.solution = game, findings, solution

    def choices(
        self, state: Hashable, arguments: dict[str, Any], labels: list[str]
    ) -> pd.DataFrame | None:
        if not self.solution:
            return None
        seat, teams = None, self.solution.teams
        if teams.views > 1 and "seat" in arguments:
            if (seat := arguments.pop("seat")) not in range(1, teams.seats + 1):
                raise InputError(f"seat: {seat!r} is not a seat from 1 to {teams.seats}.")
            seat = int(seat) - 1
        with explaining_memory_errors():
            advice = self.solution.advice(state, seat)
        choices = pd.DataFrame(advice._asdict()).astype({"call": "str", "choice": "str"})
        return best_first([choices], arguments)

    def _read(self, table: str, quantity: str | None) -> pd.DataFrame:
        with explaining_memory_errors():
            return self._frame(table, self.findings.blocks(table, quantity))

    def number(self, quantity: str) -> float | None:
        with explaining_memory_errors():
            blocks = self.findings.blocks("summary", quantity)
        if len(blocks) != 1:
            return None
        exact, estimate = (
            np.asarray(blocks[0].get(part), float).item() for part in ("exact", "estimate")
        )
        return Value(exact, estimate).best

    def held_solution(self) -> Solution | None:
        return self.solution

    def _frame(self, table: str, blocks: list[dict[str, Any]]) -> pd.DataFrame:
        return conformed(table, frame_of(table, [self.labels | each for each in blocks]))

    def quantities(self, tables: Iterable[str]) -> list[str]:
        return [*dict.fromkeys(q for name in tables for q in self.findings.quantities(name))]

    def notes_so_far(self) -> pd.DataFrame:
        return self._frame("notes", self.findings.so_far("notes"))

    def _game(self, rules: dict[str, Any]) -> Game:
        return self.game


class ValueFirst(Tables):
    """The tables of a game whose value was solved without a model, which is listed if need be."""

    EARLY = "value", "states", "error_bound"

    def __init__(self, early: Found, rest: Callable[[], Found]) -> None:
        super().__init__()
        self._early, self._find_rest = early, rest

    @cached_property
    def _rest(self) -> Found:
        return self._find_rest()

    def _is_early(self, quantity: str | None) -> bool:
        return quantity in self.EARLY and "_rest" not in vars(self)

    def number(self, quantity: str) -> float | None:
        return self._early.number(quantity) if self._is_early(quantity) else None

    def _read(self, table: str, quantity: str | None) -> pd.DataFrame:
        if table == "variants" or (table == "summary" and self._is_early(quantity)):
            return self._early.rows(table, quantity)
        rows = self._rest.rows(table, quantity)
        if table != "summary":
            return rows
        # The value keeps the digits that it may have been read with, so the bound must cover those.
        value, bound = (
            self._early.rows(table, q)["exact"].item() for q in ("value", "error_bound")
        )
        exact = rows["exact"].mask(rows["quantity"] == "value", value)
        return rows.assign(exact=exact.mask(rows["quantity"] == "error_bound", exact.clip(bound)))

    def choices(
        self, state: Hashable, arguments: dict[str, Any], labels: list[str]
    ) -> pd.DataFrame | None:
        return self._rest.choices(state, arguments, labels)

    def quantities(self, tables: Iterable[str]) -> list[str]:
        return self._rest.quantities(tables)

    def notes_so_far(self) -> pd.DataFrame:
        return self._rest.notes_so_far()

    def held_solution(self) -> Solution | None:
        return self._rest.solution

    def _game(self, rules: dict[str, Any]) -> Game:
        return self._early.game


class Swept(Tables):
    """The tables of a sweep, which are all computed in advance."""

    def __init__(self, games: Iterable[Game], frames: Frames) -> None:
        super().__init__()
        self.games, self.frames = list(games), frames

    def _read(self, table: str, quantity: str | None) -> pd.DataFrame:
        rows = conformed(table, self.frames.get(table))
        if quantity is not None:
            rows = rows[rows["quantity"] == quantity].reset_index(drop=True)
        return with_swept_columns(rows, self.frames["variants"])

    def _game(self, rules: dict[str, Any]) -> Game:
        return next(game for game in self.games if game.canonical() == rules)
