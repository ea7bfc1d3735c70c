"""Read a board's jumps from any of the forms in which people list them, and check them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ludochain.config.documents import parse
from ludochain.config.sheets import parse_sheet, read_workbook
from ludochain.config.source import Source, shown, some, under
from ludochain.config.values import entries, keyed, listed, whole, word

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
    jumps[start] = None
    if end is not None:
        jumps[start] = marked = End(end)
        marked.key = key
        _check_direction(key, start, end)


def _check_direction(key: str, start: int, end: int) -> None:
    if key != "jumps" and end != start and (end > start) != (key == "ladders"):
        way = "up" if end > start else "down"
        raise ValueError(f"the {key[:-1]} from {start} goes {way}, to {end}. Write it from: to.")


def _pairs(written: object, key: str, folder: Path) -> Iterator[tuple[Any, Any]]:
    if isinstance(written, PathLike) or (isinstance(written, str) and "." in written):
        yield from _sheet_pairs(folder / written, key)
    elif isinstance(written, Mapping | str):
        yield from entries(written)
    else:
        items = listed(written)
        if items and all(isinstance(item, str) for item in items) and items[0].startswith("("):
            # Python's tuples, which YAML has split at every comma.
            items = parse("[" + ",".join(items).replace("(", "[").replace(")", "]") + "]")
        for item in items:
            yield _pair(item, key)


def _pair(item: object, key: str) -> tuple[Any, Any]:
    if isinstance(item, Mapping) and len(item) > 1:
        record = keyed(item)
        if not (columns := _end_columns(list(record), key)):
            raise _unclear(list(record))
        values = list(record.values())
        return _labelled(values[columns[0]], values[columns[1]], values)
    if isinstance(item, Mapping) or (isinstance(item, str) and ":" in item):
        if len(found := entries(item)) == 1:
            return found[0]
    elif len(ends := listed(item)) == 2:
        return ends[0], ends[1]
    raise ValueError(f"{shown(item)} is not a jump. Write [from, to], or from: to.")


def _end_columns(names: list[str], key: str) -> list[int] | None:
    """Which two of a record's or a header's names are a jump's start and end, if that is clear."""
    found = []
    for ends in END_NAMES:
        columns = [[i for i, name in enumerate(names) if end in name.split("_")] for end in ends]
        if all(len(matches) == 1 for matches in columns) and columns[0] != columns[1]:
            if ends[0] == "bottom" and key == "jumps":
                raise ValueError("bottom and top do not say which way it goes: use from and to.")
            downwards = ends[0] == "bottom" and key != "ladders"
            found.append([matches[0] for matches in columns][:: -1 if downwards else 1])
    return found[0] if len(found) == 1 else None


def _unclear(names: list[str]) -> ValueError:
    among = shown(", ".join(names))
    return ValueError(f"cannot tell a jump's ends among {among}: use from and to.")


def _labelled(start: Any, end: Any, others: Iterable[object]) -> tuple[Any, Any]:
    """A row or a record may say which kind of jump it is, and must then go that way."""
    for other in others:
        if (key := f"{str(other).strip().lower().removesuffix('s')}s") in JUMP_KEYS[1:]:
            _check_direction(key, whole(start), whole(end))
    return start, end


def _sheet_pairs(path: Path, key: str) -> Iterator[tuple[int, int]]:
    sheet = parse_sheet(read_workbook(path).sheet(), path.name)
    rows = [(line, cells) for line, cells in sheet if not _is_remark(cells)]
    first = next((i for i, (_, cells) in enumerate(rows) if _numbered(cells) and cells[1:]), None)
    if first is None:
        raise ValueError(f"{path.name} has no row with two squares.")
    above = [[word(cell) for cell in cells] for _, cells in rows[:first]][::-1] or [[]]
    # A row of units may stand between the header and the jumps.
    header = next((row for row in above[:2] if _end_columns(row, key)), above[0])
    headed = sum(map(bool, header)) > 1
    columns = _end_columns(header, key) if headed else _numbered(rows[first][1])[:2]
    if columns is None:
        raise _unclear(header)
    for line, cells in rows[first:]:
        with under(f"{path.name}, line {line}"):
            for other in set(_numbered(cells)) - set(columns):
                if not headed or re.search(
                    "ladder|snake|chute", "".join(header[other : other + 1])
                ):
                    raise ValueError(
                        "there are several columns of squares. List one jump a row, under the "
                        "heads from and to."
                    )
            ends = [cells[i] for i in columns if i < len(cells) and cells[i]]
            if len(ends) < 2:
                raise ValueError("a jump needs two squares.")
            start, end = (whole(re.sub(r",0{1,2}$", "", cell)) for cell in ends)
            yield _labelled(start, end, cells)


def _is_remark(cells: list[str]) -> bool:
    """A row with one word or phrase is a title or a remark."""
    return sum(map(bool, cells)) == 1 and re.match(r"\W*[^\W\d]", "".join(cells)) is not None


def _numbered(cells: list[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", cell)]


def misplaced(jumps: Mapping[int, int], last: int) -> Iterator[str]:
    for head, end in jumps.items():
        key = getattr(end, "key", "jumps")
        jump = f"{head} -> {end}" if key == "jumps" else f"{head} -> {end}, among the {key},"
        if max(head, end) > last:
            yield f"{jump} leaves the board, whose last square is {last}."
        elif min(head, end) < 0:
            yield f"{jump} leaves the board, whose first square is 0."
        elif head == last:
            yield f"{jump} starts on the finish, where the game is over."
        elif head == end:
            yield f"{jump} goes nowhere."


def loops(jumps: Mapping[int, int]) -> Iterator[str]:
    reached_from: dict[int, int] = {}
    for head in jumps:
        square, path = head, []
        while square in jumps and square not in reached_from:
            reached_from[square] = head
            path.append(square)
            square = jumps[square]
        if path and reached_from.get(square) == head:
            *others, last = path[path.index(square) :]
            yield f"{some(others)} and {last} lead to each other without end."
