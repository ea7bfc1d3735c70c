"""Write a figure's data as CSV, in which no name is a formula to a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

#: A spreadsheet may skip spaces before it looks for the sign of a formula.
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
#: Such as a state named `-3`, or an exact value written as `-1/3`.
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|-\d+/\d+", re.ASCII)
NEEDS_QUOTES = re.compile(r'[",\r\n]')


def write_csv(data: pd.DataFrame, path: Path) -> None:
    # `to_csv` would take twice as long, and leave a lone carriage return unquoted.
    columns = [[_cell(head), *_cells(column)] for head, column in data.items()]
    lines = (",".join(row) or '""' for row in zip(*columns, strict=True))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")


def _cells(column: "pd.Series[Any]") -> list[str]:
    """Each different value is written only once."""
    codes, values = pd.factorize(column)
    write = str if pd.api.types.is_numeric_dtype(column) else _cell
    texts = np.array([*map(write, values.tolist()), ""], object)  # A missing value's code is -1.
    return texts[codes].tolist()  # type: ignore[no-any-return]


def _cell(value: object) -> str:
    text = str(value)
    # A leading apostrophe is what tells a spreadsheet that a cell is text.
    if isinstance(value, str) and FORMULA.match(text) and not NUMBER.fullmatch(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
