"""From observed paths to the number of times that each transition was seen."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

from ludochain.config.sheets import Grid, cell_text, frame_as_sheet, is_units, parse_sheet
from ludochain.config.source import shown
from ludochain.config.values import keyed, text, word
from ludochain.games.matrix.entries import ZEROS, Entry, entry, is_number
from ludochain.games.matrix.labels import Layout, in_numeric_order

#: The words that may end the head of each column of a long table, the likeliest first.
IDS = ("id", "subject", "patient", "person", "user", "customer", "session", "case", "sequence")
TIMES = (
    "time", "t", "timestamp", "datetime", "date", "step", "turn", "period", "cycle", "wave",
    "visit", "year", "month", "week", "day",
)  # fmt: skip
STATES = ("state", "status")
DATES = ("%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y")
MISSING = {"", "NA", "N/A", "#N/A", "NaN", "nan", "<NA>"}
AS_LONG_TABLE = "For one observation a row, head the columns id, time and state."


def read_sequences(written: Any, start: str | None) -> tuple[Layout, str]:
    """The counts as a matrix, and the state in which most paths begin."""
    paths = [[*map(_state, path)] for path in _paths(written, start)]
    # A missing observation breaks its path: no transition is counted across it.
    counts = Counter(pair for path in paths for pair in pairwise(path) if all(pair))
    if not counts:
        raise ValueError("no path has two states in a row, so there is nothing to fit.")
    states = in_numeric_order([*dict.fromkeys(state for pair in counts for state in pair)])
    known = set(states)
    firsts = Counter(next((state for state in path if state in known), "") for path in paths)
    del firsts[""]
    cells = [(a, b, str(count)) for (a, b), count in counts.items()]
    return Layout(cells, states, states, directed=True), firsts.most_common(1)[0][0]


@lru_cache(maxsize=1 << 12)
def _state(cell: str) -> str:
    """pandas writes 2 as 2.0 in a column that has a gap."""
    return "" if cell in MISSING else re.sub(r"^(-?\d+)[.,]0+$", r"\1", text(cell))


def _paths(written: Any, start: str | None) -> Grid:
    if hasattr(written, "columns"):
        top, *body = _grid(frame_as_sheet(written, index=False)) or [[]]
        return _under_header(top, body)
    if isinstance(written, str):
        return _from_sheet(_grid(written), start)
    if not isinstance(written, Iterable) or getattr(written, "ndim", 1) not in (1, 2):
        raise ValueError(f"expected lists of states, or a CSV file, not {shown(written)}.")
    items = list(written.values() if isinstance(written, Mapping) else written)
    if items and all(isinstance(item, Mapping) for item in items):
        records = [keyed(item) for item in items]
        top = list(records[0])
        if _column(top, STATES) is None:
            raise ValueError("each record needs the key state, and may have id and time.")
        return _under_header(
            top, [[cell_text(record.get(key)) for key in top] for record in records]
        )
    return _joined([_path(item) for item in items])


def _path(item: Any) -> list[str]:
    if isinstance(item, str):
        return [part.strip() for part in re.split(r",|→|->| > ", item)]
    if isinstance(item, Iterable) and not isinstance(item, Mapping):
        return [*map(cell_text, item)]
    return [cell_text(item)]


def _joined(rows: Grid) -> Grid:
    """Each row is a path, unless every row has one state: then the column is the only path."""
    return [[row[0] for row in rows]] if all(len(row) == 1 for row in rows) else rows


def _grid(content: str) -> Grid:
    return [cells for _, cells in parse_sheet(content, "the file", numeric=False)]


def _from_sheet(grid: Grid, start: str | None) -> Grid:
    if all(len(row) == 1 for row in grid):
        grid = _split([row[0] for row in grid])
    if any(sum(map(bool, row)) > 1 for row in grid):
        # A lone cell is a title, a remark, or a path without a transition.
        grid = [row for row in grid if sum(map(bool, row)) > 1]
    if not grid:
        return []
    left = min(next(i for i, cell in enumerate(row) if cell) for row in grid)
    top, *body = grid = [row[left:] for row in grid]
    later = {cell for row in body for cell in row}
    recurs = [cell in later for cell in top if cell]
    if body and _is_header(top, any(recurs)):
        return _under_header(top, body)
    if top[0] != start and len(body) > 1:
        _refuse_if_unclear(grid, any(recurs))
    return _joined(grid)


def _split(lines: list[str]) -> Grid:
    """Lines with no separator of CSV: paths written with arrows or spaces, or one state each."""
    spaced = any(len({*line.split()}) < len(line.split()) for line in lines)
    paths = [_path(line) for line in lines]
    return [line.split() for line in lines] if spaced and max(map(len, paths)) == 1 else paths


def _is_header(top: list[str], recurs: bool) -> bool:
    named = _column(top, STATES) is not None or _column(top, IDS) is not None
    numbered = len(top) > 1 and _numbering(top) and not top[0].isdecimal()
    return ((named or numbered) and not recurs) or (not top[0] and _numbering(top[1:]))


def _numbering(heads: list[str]) -> bool:
    """Whether the heads count up by one, as "t1, t2, t3" and "2020, 2021" do."""
    found = [re.fullmatch(r"(\D*)(\d{1,9})", head) for head in heads]
    parts = [(match[1], int(match[2]) - i) for i, match in enumerate(found) if match]
    return len(parts) == len(heads) and len(set(parts)) == 1


def _refuse_if_unclear(grid: Grid, recurs: bool) -> None:
    """Refuse what may be a header or a column of ids, which would be counted as transitions."""
    top, as_path = grid[0], f'If it is a path, say "start: {grid[0][0]}".'
    even = len({len(row) for row in grid}) == 1
    if len(set(top)) == len(top) and (not recurs or (even and top[2:] and _numbering(top))):
        raise ValueError(
            f"the first row, {shown(', '.join(top))}, could be a header or a path. If it is a "
            f"header, remove it. {as_path} {AS_LONG_TABLE}"
        )
    firsts, others = [row[0] for row in grid], {cell for row in grid for cell in row[1:]}
    if others and len(set(firsts)) == len(firsts) and not others.issuperset(firsts[2:]):
        if others.isdisjoint(firsts) or _numbering(firsts):
            raise ValueError(
                "the first column could hold ids or first states. If it holds ids, add a header "
                f"that begins with id. {as_path}"
            )
    elif even and len(top) == 3 and len({(a, b) for a, b, _ in grid}) == len(grid):
        timed = all(re.match(r"\d", row[1]) for row in grid)
        if timed and len(set(firsts)) < len(grid) and not all(is_number(row[2]) for row in grid):
            raise ValueError(
                f"each row could be a path or an observation. {AS_LONG_TABLE} {as_path}"
            )


def _column(top: list[str], heads: Iterable[str]) -> int | None:
    """The column that one of these words heads, as "id" does "Patient ID"."""
    words = [word(cell.partition("(")[0]).split("_") for cell in top]
    for head in heads:
        if found := [i for i, parts in enumerate(words) if parts[-1] == head]:
            return found[0] if len(found) == 1 else None
    return None


def _under_header(top: list[str], body: Grid) -> Grid:
    if body and is_units(body[0]):
        body = body[1:]
    body = [row + [""] * (len(top) - len(row)) for row in body]
    who, when, state = (_column(top, heads) for heads in (IDS, TIMES, STATES))
    others = [i for i, head in enumerate(top) if i not in (who, when, state) and head]
    if state is None and when is not None and len(others) == 1:
        state = others.pop()
    if state is None:
        if when is not None and not _numbering(top[1:]):
            raise ValueError(f"no column is headed state. {AS_LONG_TABLE}")
        ids = who if who is not None else 0 if top[:1] == [""] else None
        if ids is not None and len({row[ids] for row in body}) < len(body):
            raise ValueError(f"an id has several rows. {AS_LONG_TABLE}")
        steps = _steps(top, ids)
        return _joined([[row[i] for i in steps] + row[len(top) :] for row in body])
    if others and None in (who, when):
        raise ValueError(
            f"the column {shown(top[others[0]])} could be the {'id' if who is None else 'time'} "
            f"or a remark. {AS_LONG_TABLE}"
        )
    return _from_long_table(body, who, when, state)


def _steps(top: list[str], ids: int | None) -> list[int]:
    """The columns of a path: those numbered "t1, t2, t3" where most are, or else all but the id."""
    columns = [i for i in range(len(top)) if i != ids]
    found = {i: match for i in columns if (match := re.fullmatch(r"(\D*)(\d{1,9})", top[i]))}
    if len({match[1] for match in found.values()}) == 1 and 2 * len(found) > len(columns):
        return sorted(found, key=lambda i: int(found[i][2]))
    return columns


def _from_long_table(body: Grid, who: int | None, when: int | None, state: int) -> Grid:
    rank = {} if when is None else _ranks([*dict.fromkeys(row[when] for row in body)])
    observed = defaultdict[str, dict[int, str]](dict)
    for line, row in enumerate(body):
        if who is not None and not row[who]:
            raise ValueError(f"the row {shown(', '.join(row))} has no id.")
        path = observed["" if who is None else _state(row[who]) or row[who]]
        time = line if when is None else rank[row[when]]
        if time in path:
            raise ValueError(f"the row {shown(', '.join(row))} repeats a time of its path.")
        path[time] = row[state]
    return [[path[time] for time in sorted(path)] for path in observed.values()]


def _ranks(times: list[str]) -> dict[str, int]:
    """Each time's rank. All the formats that can read every time must give the same order."""
    orders, furthest = [], 0
    readers: list[Callable[[str], Any]] = [_as_number, _as_iso_date]
    for read in readers + [partial(_as_date, form) for form in DATES]:
        values: list[Any] = []
        with suppress(ValueError):
            for time in times:
                values.append(read(time))
        furthest = max(furthest, len(values))
        if len(values) == len(times):
            place = {value: i for i, value in enumerate(sorted(set(values)))}
            orders.append([place[value] for value in values])
    if not orders:
        raise ValueError(
            f"the time {shown(times[furthest])} is neither a number nor a date like the others."
        )
    if any(order != orders[0] for order in orders):
        raise ValueError(
            f"in dates such as {shown(times[0])}, the day or the month could come first. Write "
            "them as 2024-01-31."
        )
    return dict(zip(times, orders[0], strict=True))


def _as_number(time: str) -> Entry:
    if time in ZEROS or "/" in time:
        raise ValueError(time)
    return entry(time)


def _as_iso_date(time: str) -> datetime:
    if not (date := re.fullmatch(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?([ T].*)?", time)):
        raise ValueError(time)
    year, month, day, clock = date.groups("")
    moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day or 1:0>2}{clock}")
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _as_date(form: str, time: str) -> datetime:
    clock = ["", " %H:%M", " %H:%M:%S"][min(2, time.count(":"))]
    return datetime.strptime(re.sub(r"[-/., ]+", " ", time), form + clock)
