"""CSV files and Excel workbooks, as spreadsheets save them."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ludochain.config import limits
from ludochain.config.source import read_bytes, read_text, shown, some
from ludochain.config.values import name_among, text

#: A line number, and the cells on that line.
Row = tuple[int, list[str]]
Grid = list[list[str]]

FIGURE = re.compile(r"[-+−]?[.,]?\d[\d.,/eE+-]*\s*%?")
UNIT = re.compile(r"[(\[]\D*[)\]]|%")
EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
# Comments, and the fences and rules of a table pasted from Markdown.
NOT_DATA = re.compile(r"^(?:# .*|```\w*|[ |:]*-{3,}[-|: ]*)$", re.MULTILINE)
LATER_LABEL = re.compile(r'[\t;|,] *"?(# [^\t;|,"\n]*)')
EXCEL_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"}
NO_VALUE = "a formula with no stored value"

SHEET_SUFFIXES = ".csv", ".tsv", ".xlsx", ".xlsm"
AS_A_MODEL = 'a model checker\'s file. Read it with "kind: model" and "file"'
NOT_SHEETS = {
    (".drn", ".tra", ".umb"): AS_A_MODEL,
    (".prism", ".pm", ".nm", ".jani"): "a model checker's program. Have the model checker export "
    'it as DRN, UMB or explicit files, and read that with "kind: model"',
    (".xls", ".xlsb", ".ods", ".numbers"): "a workbook of another kind. Save it as .xlsx or CSV",
    (".npy", ".npz", ".mat", ".rds", ".rdata", ".parquet", ".pkl"): "a binary file. Save it as CSV",
}


class Cells(str):
    """CSV text that was written from a sheet or a frame, so with commas and no comments."""

    __slots__ = ()


@dataclass(frozen=True)
class Workbook:
    """A file's sheets by name, each as CSV text. A CSV file is one sheet, without a name."""

    name: str
    sheets: dict[str, str]
    #: By sheet and cell, as in "B2": the error that it holds, or `NO_VALUE`.
    broken: dict[str, dict[str, str]] = field(default_factory=dict)

    def sheet(self, chosen: object = None, allowed: Collection[str] = ()) -> str:
        """The chosen sheet, or else the only one that holds a table. Some errors may be allowed."""
        name = self._chosen(chosen)
        broken = {
            cell: why for cell, why in self.broken.get(name, {}).items() if why not in allowed
        }
        if not broken:
            return self.sheets[name]
        cell, why = next(iter(broken.items()))
        alike = [other for other in broken if other != cell and broken[other] == why]
        also = f" The same goes for {some(alike, 5)}." if alike else ""
        remedy = " Open the workbook in a spreadsheet program, and save it again."
        raise ValueError(
            f"cell {cell} of sheet {shown(name)} in {self.name} holds {why}.{also}"
            + (remedy if why == NO_VALUE else "")
        )

    def _chosen(self, chosen: object) -> str:
        if chosen is not None:
            if "" in self.sheets:
                raise ValueError(f'{self.name} is not a workbook, so leave "sheet" out.')
            return name_among(text(chosen), self.sheets, "sheet")
        names = list(self.sheets)
        for is_table in _holds_data, _has_cells:
            if names[1:]:
                tables = [n for n in names if any(is_table(r) for _, r in self._rows(n))]
                # A table of formulas may have no numbers to show for itself.
                names = [n for n in names if n in tables or self._is_uncalculated(n)] or names
        if names[1:]:
            raise ValueError(
                f"{self.name} has several sheets: {', '.join(map(shown, names))}. "
                'Name one under "sheet", or save it as CSV.'
            )
        return names[0]

    def _is_uncalculated(self, sheet: str) -> bool:
        return NO_VALUE in self.broken.get(sheet, {}).values()

    def _rows(self, sheet: str) -> list[Row]:
        return parse_sheet(self.sheets[sheet], self.name, numeric=False)


def read_workbook(path: Path) -> Workbook:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _excel_workbook(read_bytes(path), path.name)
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


def _excel_workbook(content: bytes, name: str) -> Workbook:
    try:
        # openpyxl warns of every style and extension that it does not know.
        with warnings.catch_warnings(action="ignore"):
            book = _within_limits(content, name)
    except Exception:  # a damaged workbook can fail anywhere in the zip and XML readers
        raise ValueError(f"{name} is not an Excel workbook that can be opened.") from None
    if book is None:
        raise ValueError(
            f"{name} is over the limit of {limits.WORKBOOK_CELLS:,} cells, or of "
            f"{limits.WORKBOOK_BYTES:,} bytes unpacked."
        )
    return book


def _within_limits(content: bytes, name: str) -> Workbook | None:
    from openpyxl import load_workbook

    archive = ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
        return None
    # A cell is read either as its stored value or as its formula, so the book is opened twice.
    values, formulas = (
        load_workbook(io.BytesIO(content), read_only=True, data_only=stored).worksheets
        for stored in (True, False)
    )
    if sum((s.max_row or 0) * (s.max_column or 0) for s in values) > limits.WORKBOOK_CELLS:
        return None
    # A program that writes formulas without calculating them asks Excel to, and may store a 0.
    uncalculated = any(
        b'fullCalcOnLoad="1"' in archive.read(part)
        for part in archive.namelist()
        if part.endswith("workbook.xml")
    )
    book = Workbook(name, {})
    for stored, written in zip(values, formulas, strict=True):
        title = text(stored.title)
        book.sheets[title], book.broken[title] = _excel_sheet(stored, written, uncalculated)
    return book


def _excel_sheet(stored: Any, written: Any, uncalculated: bool) -> tuple[Cells, dict[str, str]]:
    """A sheet's values, and what is wrong with each cell that has none to be trusted."""
    rows, broken = [], {}
    for sheet in stored, written:
        sheet.reset_dimensions()  # Some programs declare fewer rows than they write.
    for values, formulas in zip(stored.rows, written.rows, strict=True):
        for cell, formula in zip(values, formulas, strict=True):
            if cell.data_type == "e":
                broken[cell.coordinate] = str(cell.value)
            elif formula.data_type == "f" and _has_no_value(cell, uncalculated):
                broken[cell.coordinate] = NO_VALUE
        rows.append([_excel_text(cell.value) for cell in values])
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    lines = io.StringIO()
    for row in rows:
        if width == 1 or not _is_lone_comment(row):
            csv.writer(lines, lineterminator="\n").writerow((row + [""] * width)[:width])
    return Cells(lines.getvalue()), broken


def _has_no_value(cell: Any, uncalculated: bool) -> bool:
    """A formula whose result is empty text is stored with the type "str"."""
    return (cell.value is None and cell.data_type != "str") or (uncalculated and cell.value == 0)


def _excel_text(value: object) -> str:
    return cell_text(int(value) if isinstance(value, float) and value.is_integer() else value)


def _is_lone_comment(row: list[str]) -> bool:
    return bool(row and re.match(r"# \D", row[0])) and not any(row[1:])


def frame_as_sheet(frame: Any, index: bool = True) -> Cells:
    """A DataFrame or a Series as CSV text."""
    return Cells(frame.to_csv(lineterminator="\n", index=index))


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
    try:
        if isinstance(content, Cells):
            return _rows(content, ",")
        content = _without_comments(content)
        return _best_reading(content, separators, _holds_data if numeric else _has_cells, numeric)
    except csv.Error:
        raise ValueError(
            f"{name} is not a valid CSV file: a quotation mark is not closed, or a cell is over "
            f"the limit of {csv.field_size_limit():,} characters."
        ) from None


def _without_comments(content: str) -> str:
    """A line that begins "# 1" is a row all the same, if another line has "# 1" as a label."""
    labels = {label.strip() for label in LATER_LABEL.findall(NOT_DATA.sub("", content))}

    def blanked(line: re.Match[str]) -> str:
        return line[0] if re.split(r"[\t;|,]", line[0])[0].strip() in labels else ""

    return NOT_DATA.sub(blanked, content)


def rows_with_gaps(content: str) -> Grid:
    """The cells of a table of text. In a single column, an empty line is an empty cell."""
    rows = parse_sheet(content, "the file", numeric=False)
    if any(any(cells[1:]) for _, cells in rows):
        return [cells for _, cells in rows]
    lines, grid = content.split("\n"), Grid()
    for line, cells in rows:
        if grid and not lines[line - 2].strip(' \t\r",;'):
            grid.append([""])
        grid.append(cells)
    return grid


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
