"""Write a figure's data as CSV, in which no name is a formula to a spreadsheet."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

#: A spreadsheet may skip spaces before it looks for the sign of a formula.
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
#: Such as a state named `-3`, or an exact value written as `-1/3`.
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|-\d+/\d+", re.ASCII)


def write_csv(data: pd.DataFrame, path: Path) -> None:
    safe = data.rename(columns=_as_text)
    for place, dtype in enumerate(data.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = data.iloc[:, place].tolist()  # A column of text iterates slowly.
            safe.isetitem(place, np.array([*map(_as_text, cells)], object))
    # Python quotes a cell with a carriage return, which would start a row, only if rows end in one.
    text = safe.to_csv(index=False, lineterminator="\r\n")
    # Every other piece between quotation marks is outside the quoted cells.
    pieces = text.split('"')
    pieces[::2] = [piece.replace("\r", "") for piece in pieces[::2]]
    path.write_text('"'.join(pieces), encoding="utf-8", newline="")


def _as_text(cell: object) -> object:
    """A leading apostrophe is what tells a spreadsheet that a cell is text."""
    if isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
