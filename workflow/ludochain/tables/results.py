"""The tables as a Python user gets them."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import pandas as pd

from ludochain.errors import InputError
from ludochain.tables.schema import COLUMNS
from ludochain.tables.storage import read_frame


class Results:
    """Each table is an attribute, as a DataFrame: `results.summary`, `results.by_turn`…"""

    def __init__(self, fetch: Callable[[str], pd.DataFrame]) -> None:
        self._fetch = fetch

    def __getattr__(self, table: str) -> pd.DataFrame:
        if table not in COLUMNS:
            raise AttributeError(f"there is no table {table!r}. Choose from: {', '.join(COLUMNS)}.")
        frame = self.__dict__[table] = self._fetch(table)
        return frame

    def __dir__(self) -> list[str]:
        return list(COLUMNS)

    def __repr__(self) -> str:
        summary = self.summary.drop(columns="fraction").dropna(axis="columns", how="all")
        return "\n".join([summary.to_string(index=False), *self.notes["note"]])


def read_results(folder: str | PathLike[str] = "results") -> Results:
    """The tables that a run of the pipeline left in this folder."""
    tables = Path(folder).resolve() / "tables"
    if not (tables / "summary.parquet").exists():
        raise InputError(f"{folder} holds no results: there is no tables/summary.parquet.")
    return Results(lambda table: read_frame(table, [tables]))
