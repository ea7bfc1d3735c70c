"""The tables that one run of the pipeline wrote, each read when it is asked for.

A later run replaces the files, one at a time. So each file is checked as it is read, to be of the
run that was there at first.
"""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ludochain.api.tables import Tables
from ludochain.errors import InputError
from ludochain.tables.frames import conformed
from ludochain.tables.storage import opened, read_with_swept_columns, run_of


class Stored(Tables):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        with opened(folder / "summary.parquet") as file:
            run = run_of(file)
        #: What identifies the file of each table that the run has.
        self._identities: dict[str, Hashable]
        if run:
            self._identities = dict.fromkeys(run.tables, run.key)
        else:
            files = folder.glob("*.parquet")
            self._identities = {path.stem: _size_and_time(path.stat()) for path in files}

    def _read(self, table: str, quantity: str | None) -> pd.DataFrame:
        if table not in self._identities:
            return conformed(table)
        path = self.folder / f"{table}.parquet"
        equal = {} if quantity is None else {"quantity": quantity}
        try:
            with opened(path) as file:
                if _identity(file) == self._identities[table]:
                    return read_with_swept_columns(table, file, **equal)
                fault = "is from another run"
        except FileNotFoundError:
            fault = "is missing"
        raise InputError(
            f"these results are gone, or not yet complete: {path} {fault}. Once the study has run "
            "to its end, call read_results again."
        )


def _identity(file: BinaryIO) -> Hashable:
    """The run's key. A table from release 0.1.0 has none."""
    return run.key if (run := run_of(file)) else _size_and_time(os.fstat(file.fileno()))


def _size_and_time(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
