"""A board's jumps, in each of the forms in which people list them."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ludochain.reading.sheets import read_sheet
from ludochain.reading.source import Source, shown
from ludochain.reading.values import entries, keyed, listed, whole, word

JUMP_KEYS = ("jumps", "ladders", "snakes", "chutes")

# What the two ends of a jump are called, from its start to its end.
END_NAMES = [
    ("from", "to"),
    ("start", "end"),
    ("head", "tail"),
    ("source", "target"),
    ("source", "destination"),
    ("bottom", "top"),
]


class End(int):
    """A jump's far end, which remembers the key that it was listed under, for messages."""

    key = "jumps"


def read_jumps(layer: Mapping[str, Any], source: Source) -> dict[int, End | None]:
    """All of a layer's jumps as one map. None marks a jump to remove."""
    jumps: dict[int, End | None] = {}
    for key in JUMP_KEYS:
        with source.reading(key):
            for start, end in _pairs(layer.get(key), key, source.folder):
                with source.reading(key):
                    _add(jumps, key, whole(start), None if end is None else whole(end))
    return jumps


def _add(jumps: dict[int, End | None], key: str, start: int, end: int | None) -> None:
    if start in jumps:
        raise ValueError(f"two jumps start on {start}: to {jumps[start]} and to {end}.")
    if end is not None and key != "jumps" and end != start and (end > start) != (key == "ladders"):
        way = "up" if end > start else "down"
        raise ValueError(f"the {key[:-1]} from {start} goes {way}, to {end}. Write it from: to.")
    jumps[start] = None
    if end is not None:
        jumps[start] = marked = End(end)
        marked.key = key


def _pairs(written: object, key: str, folder: Path) -> Iterator[tuple[Any, Any]]:
    if isinstance(written, PathLike) or (isinstance(written, str) and "." in written):
        yield from _sheet_pairs(folder / written, key)
    elif isinstance(written, Mapping | str):
        yield from entries(written)
    else:
        for item in listed(written):
            yield _pair(item, key)


def _pair(item: object, key: str) -> tuple[Any, Any]:
    if isinstance(item, Mapping) and len(item) > 1:
        record = keyed(item)
        start, end = _end_names(list(record), key)
        return record[start], record[end]
    if isinstance(item, Mapping) or (isinstance(item, str) and ":" in item):
        if len(found := entries(item)) == 1:
            return found[0]
    elif len(ends := listed(item)) == 2:
        return ends[0], ends[1]
    raise ValueError(f"{shown(item)} is not a jump. Write [from, to], or from: to.")


def _end_names(names: list[str], key: str) -> tuple[str, str]:
    for start, end in END_NAMES:
        if start in names and end in names:
            if start == "bottom" and key == "jumps":
                raise ValueError(
                    "bottom and top do not say which way a jump goes: use from and to."
                )
            return (end, start) if start == "bottom" and key != "ladders" else (start, end)
    raise ValueError(f"cannot tell a jump's ends among {shown(', '.join(names))}: use from and to.")


def _sheet_pairs(path: Path, key: str) -> Iterator[tuple[int, int]]:
    rows = read_sheet(path)
    first = next((i for i, (_, cells) in enumerate(rows) if len(_numbered(cells)) >= 2), None)
    if first is None:
        raise ValueError(f"{path.name} has no row with two squares.")
    columns = _numbered(rows[first][1])
    header = [word(cell) for cell in rows[first - 1][1]] if first else []
    if sum(map(bool, header)) > 1:
        columns = [header.index(name) for name in _end_names(header, key)]
    elif len(columns) > 2:
        raise ValueError(f"{path.name} has several columns of numbers: head two with from and to.")
    for line, cells in rows[first:]:
        try:
            start, end = (whole(cells[i] if i < len(cells) else "") for i in columns)
        except ValueError as error:
            raise ValueError(f"{path.name}, line {line}: {error}") from None
        yield start, end


def _numbered(cells: list[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if cell.replace(".", "").replace(",", "").isdecimal()]
