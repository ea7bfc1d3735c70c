"""CSV files, as spreadsheets save them."""

import csv
import io
from pathlib import Path

from ludochain.reading.source import read_text

Row = tuple[int, list[str]]


def read_sheet(path: Path) -> list[Row]:
    """The rows that hold anything, each with its line number and its cells, trimmed."""
    text = read_text(path)
    try:
        readings = [_rows(text, separator) for separator in "\t;|,"]
    except csv.Error as error:
        raise ValueError(f"{path.name} is not a valid CSV file: {error}.") from None
    # A tie goes to the earlier separator: beside tabs or semicolons, commas are decimal commas.
    return max(readings, key=lambda rows: sum(len(cells) > 1 for _, cells in rows))


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]
