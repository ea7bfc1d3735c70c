"""CSV files and Excel workbooks, as spreadsheets save them."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ludochain.config import limits
from ludochain.config.source import read_bytes, read_text, shown
from ludochain.config.values import name_among, text

#: A line number, and the cells on that line.
Row = tuple[int, list[str]]
Grid = list[list[str]]

FIGURE = re.compile(r"[-+−]?[.,]?\d[\d.,/eE+-]*\s*%?")
UNIT = re.compile(r"[(\[]\D*[)\]]|%")
EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
# Comments, and the fences and rules of a table pasted from Markdown.
NOT_DATA = re.compile(r"^(?:# .*|```\w*|[ |:]*-{3,}[-|: ]*)$", re.MULTILINE)

AS_A_MODEL = 'a model checker\'s file. Read it with "kind: model" and "file"'
NOT_SHEETS = {
    (".drn", ".tra", ".umb"): AS_A_MODEL,
    (".prism", ".pm", ".nm", ".jani"): "a model checker's program. Have the model checker export "
    'it as DRN, UMB or explicit files, and read that with "kind: model"',
    (".xls", ".xlsb", ".ods", ".numbers"): "a workbook of another kind. Save it as .xlsx or CSV",
    (".npy", ".npz", ".mat", ".rds", ".rdata", ".parquet", ".pkl"): "a binary file. Save it as CSV",
}


@dataclass(frozen=True)
class Workbook:
    """A file's sheets by name, each as CSV text. A CSV file is one sheet, without a name."""

    name: str
    sheets: dict[str, str]

    def sheet(self, chosen: object = None) -> str:
        """The chosen sheet, or else the only one that holds a table."""
        if chosen is not None:
            if "" in self.sheets:
                raise ValueError(f'{self.name} is not a workbook, so leave "sheet" out.')
            return self.sheets[name_among(text(chosen), self.sheets, "sheet")]
        names = list(self.sheets)
        for is_table in _holds_data, _has_cells:
            if names[1:]:
                names = [n for n in names if any(is_table(r) for _, r in self._rows(n))] or names
        if names[1:]:
            raise ValueError(
                f"{self.name} has several sheets: {', '.join(map(shown, names))}. "
                'Name one under "sheet", or save it as CSV.'
            )
        return self.sheets[names[0]]

    def _rows(self, sheet: str) -> list[Row]:
        return parse_sheet(self.sheets[sheet], self.name, numeric=False)


def read_workbook(path: Path) -> Workbook:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return Workbook(path.name, _excel_sheets(read_bytes(path), path.name))
    for suffixes, what in NOT_SHEETS.items():
        if suffix in suffixes:
            raise ValueError(f"{path.name} is {what}.")
    content = read_text(path)
    if re.search(r"^@type:", content, re.MULTILINE):
        raise ValueError(f"{path.name} is {AS_A_MODEL}.")
    if _is_json(content):
        raise ValueError(f"{path.name} is JSON, not CSV. Paste its contents into the game file.")
    return Workbook(path.name, {"": content})


def _is_json(content: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(content), list | dict)
    return False


def _excel_sheets(content: bytes, name: str) -> dict[str, str]:
    import pandas as pd

    try:
        unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        if unpacked <= limits.WORKBOOK_BYTES:
            # openpyxl warns of every style and extension that it does not know.
            with warnings.catch_warnings(action="ignore"):
                book = pd.ExcelFile(io.BytesIO(content), engine="openpyxl")
                cells = sum((s.max_row or 0) * (s.max_column or 0) for s in book.book.worksheets)
                if cells <= limits.WORKBOOK_CELLS:
                    frames = pd.read_excel(book, None, header=None, dtype=object, na_filter=False)
                    return {
                        text(sheet): frame_as_sheet(frame, header=False, index=False)
                        for sheet, frame in frames.items()
                    }
    except Exception:  # a damaged workbook can fail anywhere in the zip and XML readers
        raise ValueError(f"{name} is not an Excel workbook that can be opened.") from None
    raise ValueError(
        f"{name} is over the limit of {limits.WORKBOOK_CELLS:,} cells, or of "
        f"{limits.WORKBOOK_BYTES:,} bytes unpacked."
    )


def frame_as_sheet(frame: Any, **options: bool) -> str:
    """A DataFrame as CSV text. The first line gives the separator, so that none is guessed."""
    return "sep=,\n" + str(frame.to_csv(lineterminator="\n", **options))


def cell_text(value: object) -> str:
    return "" if value is None else text(value)


def is_units(cells: list[str]) -> bool:
    """Whether a row under a header only gives units, as "(%), (%)" or ", -, -" does."""
    marked = any(map(UNIT.fullmatch, cells[1:])) or (cells[:1] == [""] and "-" in cells)
    return marked and all(cell in ("", "-") or UNIT.fullmatch(cell) for cell in cells)


def _holds_data(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(FIGURE.fullmatch, cells))


def _has_cells(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1


def parse_sheet(content: str, name: str, numeric: bool = True) -> list[Row]:
    """The rows that hold anything, each with its line number and its cells, trimmed.

    The separator is guessed: it is the one that gives the most rows with a number in them, or if
    not `numeric`, the most rows with several cells.
    """
    separators = "\t;|,"
    if hint := EXCEL_HINT.match(content):
        separators, content = hint[1], content[hint.end() - 1 :]
    content = NOT_DATA.sub("", content)
    try:
        return _best_reading(content, separators, _holds_data if numeric else _has_cells, numeric)
    except csv.Error:
        raise ValueError(
            f"{name} is not a valid CSV file: a quotation mark is not closed, or a cell is over "
            f"the limit of {csv.field_size_limit():,} characters."
        ) from None


def _best_reading(
    content: str, separators: str, is_data: Callable[[list[str]], bool], by_spaces: bool
) -> list[Row]:
    marks = [mark for mark in separators if mark in content or mark == ","]
    readings = [_rows(content, mark) for mark in marks]
    # The earlier separator is preferred: beside tabs or semicolons, commas are decimal commas.
    scores = [sum(is_data(cells) for _, cells in rows) for rows in readings]
    if any(scores):
        return next(rows for rows, n in zip(readings, scores, strict=True) if 2 * n >= max(scores))
    if by_spaces or not readings:
        spaced = _rows(re.sub(r"(?<! ) +$", "", content, flags=re.MULTILINE), " ")
        if any(is_data(cells) for _, cells in spaced) or not readings:
            return spaced
    return readings[-1]


def _rows(content: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(content, None), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]
