"""The results as LaTeX macros, so that a manuscript never holds a typed-in number."""

import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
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
PLAIN = re.compile(r"[\d.]+")
SPACES = re.compile(r"[\t\n\f\r ]+")
UNSAFE = re.compile(r"[\\{}%#^\x00-\x1f\x7f]")


def macros(folder: Path) -> str:
    """The macros for the tables in this folder. A column is one quantity of one variant."""
    variants = read_frame("variants", [folder])
    prefixes, points = _prefixes(variants), variants[variants["point"] != "{}"]["experiment"]
    small = [e for e in variants["experiment"].unique() if (points == e).sum() <= MOST_POINTS]
    tables = [table for table in TABLES if small and table not in WHOLE]
    sizes = {table: read_group_sizes(table, folder, small, COLUMN) for table in tables}
    longest = _longest_that_fits([size for each in sizes.values() for size in each.values()])
    lines = list[str]()
    for table in WHOLE:
        lines += _definitions(table, read_frame(table, [folder]), prefixes)
    for table in tables:
        if not sizes[table]:
            continue
        lines += _definitions(table, read_heads(table, folder, small, COLUMN, longest), prefixes)
        shortened = sorted(column for column, size in sizes[table].items() if size > longest)
        for experiment, variant, quantity in shortened:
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
    columns = _columns(table, rows)
    for experiment, variant, quantity in sorted(columns):
        yield f"\\ludocolumn{{{prefixes[experiment, variant]}/{quantity}}}\n"
        taken = set[str]()
        for keys, values in columns[experiment, variant, quantity]:
            while keys in taken:
                keys += "+"
            taken.add(keys)
            yield f"\\ludorow{{{keys}}}{values}\n"


def _columns(table: str, rows: pd.DataFrame) -> dict[tuple[str, str, str], list[tuple[str, str]]]:
    """Each column's rows that have a value, as the texts of their keys and of their values."""
    columns = defaultdict(list)
    start = "" if table == "summary" else f"{table}."
    cells = [rows[name].tolist() for name in (*COLUMN, "exact", "estimate", "stderr")]
    for keys, experiment, variant, quantity, exact, estimate, stderr in zip(
        _row_keys(table, rows), *cells, strict=True
    ):
        if math.isnan(exact) and math.isnan(estimate):
            continue
        values = _values(exact, estimate, stderr)
        columns[experiment, variant, start + quantity].append((keys, values))
        if table == "by_seat":
            players, seat = keys.split(",")
            spelt_out = f"seat_{seat}_of_{players}_{quantity}"
            columns[experiment, variant, spelt_out].append(("", values))
    return columns


def _values(exact: float, estimate: float, stderr: float) -> str:
    """The last five arguments of `\\ludorow`."""
    solved, solved_digits = ("", "") if math.isnan(exact) else _exact(exact)
    simulated = simulated_digits = ""
    if not math.isnan(estimate):
        simulated = _mathematics(with_error(estimate, stderr))
        simulated_digits = f"{estimate:.15g}"
    error = f"{stderr:.6g}" if stderr > 0 else "0"
    return f"{{{solved}}}{{{simulated}}}{{{solved_digits}}}{{{simulated_digits}}}{{{error}}}"


@lru_cache(maxsize=1_000)
def _exact(value: float) -> tuple[str, str]:
    """The value for a reader, and with all its digits. Large tables have few different chances."""
    return _mathematics(number(value, 6)), f"{value:.15g}"


def _row_keys(table: str, rows: pd.DataFrame) -> list[str]:
    """A state goes by its name and a square by its number. `samples` follows from the seed."""
    keys = list(TABLES[table].keys)
    redundant = {"samples", *(("state", "to") if "state" in keys else ("name",))}
    texts = []
    for key in keys:
        if key not in redundant:
            values = rows[key].tolist()
            written = {value: UNSAFE.sub("-", SPACES.sub(" ", str(value))) for value in set(values)}
            texts.append([written[value] for value in values])
    return [*map(",".join, zip(*texts, strict=True))] if texts else [""] * len(rows)


def _mathematics(text: str) -> str:
    if PLAIN.fullmatch(text):
        return text
    return EXPONENT.sub(r"\\times 10^{\1\2}", text.translate(SYMBOLS))
