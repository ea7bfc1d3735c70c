"""The tables as a Python user gets them."""

from collections.abc import Hashable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ludochain.api.display import as_html, as_text
from ludochain.api.stored import Stored
from ludochain.api.tables import Tables
from ludochain.config.source import unknown
from ludochain.errors import InputError
from ludochain.model.names import exact_name_of
from ludochain.tables.schema import CARD_LINES, COLUMNS, LABELS, TABLES
from ludochain.tables.views import Experiment

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ludochain.api.cards import RuleOfThumb

#: The order in which tables are searched for a quantity. Of those with equally many keys, the ones
#: that only serve figures come last, so that `win_probability` is the seats'.
BY_FEWEST_KEYS = sorted(TABLES, key=lambda name: (len(TABLES[name].keys), not TABLES[name].swept))
# Its `value` is not the game's, so it must be asked for by its table.
BY_FEWEST_KEYS.remove("by_checkpoint")


class UnknownQuantity(InputError, KeyError):
    __str__ = InputError.__str__  # a KeyError would print its message in quotes


class Results:
    """Each table is an attribute, as a DataFrame, and each quantity is an item.

    >>> results.by_turn
    >>> results["mean_length"]
    >>> results.plot("length")
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def __getattr__(self, table: str) -> pd.DataFrame:
        if table not in COLUMNS:
            raise AttributeError(f"there is no table {table!r}. Choose from: {', '.join(COLUMNS)}.")
        # A copy, so that a caller who edits it changes no figure.
        frame = self.__dict__[table] = self._tables.rows(table).copy(deep=False)
        return frame

    def __getitem__(self, name: str | tuple[str, str]) -> Any:
        """A quantity, exact if that is known and else estimated: a float, or a Series by its keys.

        Of the tables that have it, the one with the fewest keys, unless another is named first:
        `results["by_players", "mean_length"]`.
        """
        if isinstance(name, str) and (number := self._tables.number(name)) is not None:
            return number
        table, rows = self._find(name)
        keys = [*self._labels, *TABLES[table].keys]
        if "state" in keys:
            rows = _in_order_of_names(rows, keys[: keys.index("state")])
        values = rows["exact"].fillna(rows["estimate"]).rename(rows["quantity"].iloc[0])
        return values.set_axis(rows.set_index(keys).index) if keys else float(values.item())

    def _find(self, name: str | tuple[str, str]) -> tuple[str, pd.DataFrame]:
        match name:
            case str(quantity):
                tables = BY_FEWEST_KEYS
            case (str(table), str(quantity)):
                if table not in TABLES:
                    raise UnknownQuantity(unknown("table", table, TABLES))
                tables = [table]
            case _:
                raise UnknownQuantity(f'name a quantity, as in results["mean_length"], not {name}.')
        for table in tables:
            if len(rows := self._tables.rows(table, quantity)):
                return table, rows
        if not (known := self._tables.quantities(tables)):
            why = " ".join(self._tables.notes_so_far()["note"].unique())
            raise UnknownQuantity(f"these results have no {quantity}. {why}".strip())
        message, notes = unknown("quantity", quantity, known), self._tables.notes_so_far()
        if "games" not in known and (notes["topic"] == "simulated_only").any():
            message += " The game is too large to list, so most quantities need ludochain.simulate."
        raise UnknownQuantity(message)

    @cached_property
    def _labels(self) -> list[str]:
        """The columns that tell the variants apart: for a sweep, its keys."""
        variants = self._tables.rows("variants")
        if len(self._tables.experiments) > 1:
            return list(LABELS)
        swept = [column for column in variants.columns if column not in COLUMNS["variants"]]
        return swept or ["variant"] * (len(variants) > 1)

    @cached_property
    def figures(self) -> list[str]:
        """The names of the figures that `plot` can draw from these results."""
        from ludochain.api.plotting import drawable

        names = self._tables.experiments
        return [*dict.fromkeys(f for name in names for f in drawable(self._experiment(name)))]

    def plot(
        self,
        figure: str | None = None,
        ax: "Axes | None" = None,
        *,
        experiment: str | None = None,
        **style: Any,
    ) -> "Axes":
        """Draw one of `figures`, by default the first, on a new figure or on `ax`.

        Gives its first axes. The keywords are those of a study's `style`, such as `width="85mm"`.
        """
        from ludochain.api.plotting import plot

        return plot(self._experiment(experiment), figure, ax, style)

    def advise(self, state: Hashable, /, **arguments: Any) -> pd.DataFrame:
        """The choices at a state, the best first, each with its value and its regret.

        Give the state or its name. Keywords pick a nested call by its arguments, as in `pips=3`.
        """
        if isinstance(state, str) and self._has_state_named(quoted := exact_name_of(state)):
            state = quoted  # The text "1" is a state here, so it is not the name of the state 1.
        if (choices := self._tables.choices(state, arguments, self._labels)) is None:
            why = self._tables.notes_so_far().query("topic in ['advice', 'simulated_only']")["note"]
            usual = "It comes from analyse, or a study's named variants, for a game with choices."
            raise InputError(f"these results have no advice. {' '.join(why) or usual}")
        return choices

    def rule_of_thumb(
        self, lines: int = CARD_LINES, *, experiment: str | None = None, variant: str | None = None
    ) -> "RuleOfThumb":
        """A strategy card of at most so many lines, which prints in words.

        Its `source` is a policy to append to the rules, and its `loss` what the first seat loses by
        it against the best response. `experiment` and `variant` pick among a study's games.
        """
        from ludochain.api.cards import rule_of_thumb

        return rule_of_thumb(self._tables, self._experiment(experiment), variant, lines)

    def _has_state_named(self, name: str) -> bool:
        listings = ("by_transient_state", "visits"), ("by_state", "absorption")
        return any((self._tables.rows(*each)["name"] == name).any() for each in listings)

    def _experiment(self, name: str | None) -> Experiment:
        names = self._tables.experiments
        if name is None and len(names) > 1:
            raise InputError(f"name one with experiment=. These results have: {', '.join(names)}.")
        if name is not None and name not in names:
            raise InputError(unknown("experiment", name, names))
        return self._tables.experiment(name or names[0])

    def __dir__(self) -> list[str]:
        return [*COLUMNS, "advise", "figures", "plot", "rule_of_thumb"]

    def _ipython_key_completions_(self) -> list[str]:
        return self._tables.quantities(BY_FEWEST_KEYS)

    def __repr__(self) -> str:
        return as_text(self._tables)

    def _repr_html_(self) -> str:
        return as_html(self._tables)


def _in_order_of_names(rows: pd.DataFrame, before: list[str]) -> pd.DataFrame:
    """States that are numbers come first, by size, and `sort_index` then keeps to that order."""
    names = pd.Series(rows["name"].unique())
    numbers = pd.to_numeric(names, errors="coerce")
    if numbers.isna().all():
        return rows
    name = pd.Categorical(rows["name"], names[numbers.sort_values(kind="stable").index], True)
    group = rows.groupby(before, sort=False, dropna=False).ngroup() if before else 0
    return rows.assign(name=name, group=group).sort_values(["group", "name"], kind="stable")


def read_results(folder: str | PathLike[str] = "results") -> Results:
    """The tables that a run of the pipeline left in this folder.

    Each is read when it is asked for. If a later run has changed them by then, that is an error.
    """
    try:
        return Results(Stored(Path(folder).resolve() / "tables"))
    except (FileNotFoundError, NotADirectoryError):
        fault = f"{folder} holds no results: there is no tables/summary.parquet."
        raise InputError(fault) from None
