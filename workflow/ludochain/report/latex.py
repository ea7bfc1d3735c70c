"""The results as LaTeX macros, so that a manuscript never holds a typed-in number."""

import math
import re
from bisect import bisect
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ludochain.tables.schema import TABLES
from ludochain.tables.storage import read_frame, read_group_sizes, read_heads
from ludochain.tables.wording import number, with_error

MACROS = Path(__file__).parent / "templates" / "numbers.tex"
#: These tables are always given whole.
WHOLE = ("summary", "by_seat")
#: TeX's memory is fixed. Past so many rows of the other tables, the longest columns are cut short.
MOST_ROWS = 50_000
#: A larger sweep has only the tables that are given whole.
MOST_POINTS = 20
COLUMN = ["experiment", "variant", "quantity"]
SYMBOLS = str.maketrans({"−": "-", ",": "{,}", "±": r"\pm", "∞": r"\infty"})
EXPONENT = re.compile(r"e\+?(-?)0*(\d+)")


def macros(folder: Path) -> str:
    """The macros for the tables in this folder. A column is one quantity of one variant."""
    variants = read_frame("variants", [folder])
    prefixes, points = _prefixes(variants), variants[variants["point"] != "{}"]["experiment"]
    small = [e for e in variants["experiment"].unique() if (points == e).sum() <= MOST_POINTS]
    tables = [table for table in TABLES if small and table not in WHOLE]
    sizes = {table: read_group_sizes(table, folder, small, COLUMN) for table in tables}
    longest = _longest_that_fits([size for each in sizes.values() for size in each])
    lines = list[str]()
    for table in WHOLE:
        lines += _definitions(table, read_frame(table, [folder]), prefixes)
    for table in tables:
        if sizes[table].empty:
            continue
        lines += _definitions(table, read_heads(table, folder, small, COLUMN, longest), prefixes)
        for experiment, variant, quantity in sizes[table].index[sizes[table] > longest]:
            lines.append(f"\\ludoshortened{{{prefixes[experiment, variant]}/{table}.{quantity}}}\n")
    return MACROS.read_text(encoding="utf-8") + "".join(lines)


def _longest_that_fits(sizes: list[int]) -> int:
    """The most rows that each column may keep."""
    return bisect(range(1, MOST_ROWS), MOST_ROWS, key=lambda most: np.minimum(sizes, most).sum())


def _prefixes(variants: pd.DataFrame) -> dict[tuple[str, str], str]:
    """Each variant's `experiment/variant`. Names that differ only in punctuation get a +."""
    taken: dict[str, tuple[str, str]] = {}
    for names in zip(variants["experiment"], variants["variant"], strict=True):
        prefix = "/".join(re.sub(r"[^\w=,.+-]+", "-", name) for name in names)
        while prefix in taken:
            prefix += "+"
        taken[prefix] = names
    return {names: prefix for prefix, names in taken.items()}


def _definitions(
    table: str, rows: pd.DataFrame, prefixes: dict[tuple[str, str], str]
) -> Iterator[str]:
    rows = rows.dropna(subset=["exact", "estimate"], how="all")
    rows = rows.assign(keys=_row_keys(table, rows))
    rows = rows.assign(quantity=f"{table}." * (table != "summary") + rows["quantity"])
    if table == "by_seat":
        seat = "seat_" + rows["seat"].astype("str") + "_of_" + rows["players"].astype("str")
        spelt_out = seat + "_" + rows["quantity"].str.removeprefix("by_seat.")
        rows = pd.concat([rows, rows.assign(quantity=spelt_out, keys="")])
    current, taken = None, set[str]()
    ordered = rows.sort_values(COLUMN, kind="stable")[
        [*COLUMN, "keys", "exact", "estimate", "stderr"]
    ]
    for experiment, variant, quantity, keys, exact, estimate, stderr in ordered.to_numpy():
        if (column := f"{prefixes[experiment, variant]}/{quantity}") != current:
            current, taken = column, set()
            yield f"\\ludocolumn{{{column}}}\n"
        while keys in taken:
            keys += "+"
        taken.add(keys)
        solved, simulated = not math.isnan(exact), not math.isnan(estimate)
        parts = (
            keys,
            _mathematics(number(exact, 6)) if solved else "",
            _mathematics(with_error(estimate, stderr)) if simulated else "",
            f"{exact:.15g}" if solved else "",
            f"{estimate:.15g}" if simulated else "",
            f"{stderr if stderr > 0 else 0:.6g}",
        )
        yield "\\ludorow{" + "}{".join(parts) + "}\n"


def _row_keys(table: str, rows: pd.DataFrame) -> "pd.Series[str]":
    """A state goes by its name and a square by its number. `samples` follows from the seed."""
    keys = list(TABLES[table].keys)
    redundant = {"samples", *(("state", "to") if "state" in keys else ("name",))}
    joined = pd.Series("", rows.index, "str")
    for key in keys:
        if key not in redundant:
            joined += "," + rows[key].astype("str")
    spaced = joined.str[1:].str.replace(r"\s+", " ", regex=True)
    return spaced.str.replace(r"[\\{}%#^\x00-\x1f\x7f]", "-", regex=True)


def _mathematics(text: str) -> str:
    text = text.translate(SYMBOLS)
    return EXPONENT.sub(r"\\times 10^{\1\2}", text) if "e" in text else text
