"""From findings to data frames, with exact and simulated values side by side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ludochain.tables.findings import Block, Findings
from ludochain.tables.schema import COLUMNS, LABELS, TABLES

Frames = dict[str, pd.DataFrame]

DTYPES: dict[type, Any] = {str: "str", int: "int64", float: "float64"}

#: Columns that only the test of agreement needs, which are dropped from the stored tables.
EVIDENCE = {
    "sd": float,
    "gross": float,
    "event_size": float,
    "trials": float,
    "law": str,
    "degrees_of_freedom": float,
}


def frames_of(labelled: Iterable[tuple[str, str, Findings]]) -> Frames:
    """The tables that any of these variants' findings fill, each with the columns given."""
    return {table: frame_of(table, found, EVIDENCE) for table, found in blocks_of(labelled).items()}


def blocks_of(labelled: Iterable[tuple[str, str, Findings]]) -> dict[str, list[Block]]:
    """Each table's rows from these experiments' and variants' findings."""
    blocks: defaultdict[str, list[Block]] = defaultdict(list)
    for experiment, variant, findings in labelled:
        labels = {"experiment": experiment, "variant": variant}
        for table in findings.complete():
            blocks[table] += (labels | _with_sd(block) for block in findings.blocks(table))
    return blocks


def in_pieces(blocks: Sequence[Block], most: int) -> Iterator[list[Block]]:
    """The same rows, in lists of blocks that have under twice `most` rows each."""
    piece, size = list[Block](), 0
    for block in blocks:
        for first in range(0, max(1, rows := _rows(block)), most):
            piece.append(
                {k: v[first : first + most] if _is_many(v) else v for k, v in block.items()}
            )
            size += min(most, rows - first)
            if size >= most:
                yield piece
                piece, size = [], 0
    if piece:
        yield piece


def _with_sd(block: Block) -> Block:
    return block | {"sd": block["sd"]()} if callable(block.get("sd")) else block


def frame_of(
    table: str, blocks: Sequence[Block], more: Mapping[str, type] | None = None
) -> pd.DataFrame:
    sizes, types = [_rows(block) for block in blocks], {**COLUMNS[table], **(more or {})}
    given = {column for block in blocks for column in block}
    return pd.DataFrame(
        {
            column: _column([block.get(column) for block in blocks], sizes, kind)
            for column, kind in types.items()
            if column in given
        },
        copy=False,
    )


def _is_many(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _rows(block: Block) -> int:
    return next((len(value) for value in block.values() if _is_many(value)), 1)


def _column(values: list[Any], sizes: list[int], kind: type) -> Any:
    if kind is str and not any(map(_is_many, values)):
        return pd.array(values, dtype="str").repeat(np.array(sizes))
    if all(isinstance(value, ExtensionArray) for value in values):
        return pd.concat(map(pd.Series, values)).array
    column: Any = np.empty(sum(sizes), object if kind is str else kind)
    end = 0
    for value, size in zip(values, sizes, strict=True):
        column[end : end + size] = value
        end += size
    return pd.array(column, dtype="str") if kind is str else column


def side_by_side(exact: Frames, simulated: Frames) -> Frames:
    """A row for each quantity that either has, the exact ones first."""
    joined = exact | simulated
    for table in exact.keys() & simulated.keys():
        left, right = exact[table], simulated[table]
        if table not in TABLES:
            joined[table] = pd.concat([left, right]).drop_duplicates(ignore_index=True)
            continue
        keys = [*LABELS, *TABLES[table].keys, "quantity"]
        both = left.assign(order=np.arange(len(left))).merge(
            right.assign(later=np.arange(len(right))), on=keys, how="outer", validate="1:1"
        )
        both = both.sort_values(["order", "later"], ignore_index=True)
        joined[table] = both.drop(columns=["order", "later"])
    return joined


def conformed(
    table: str, frame: pd.DataFrame | None = None, only: Sequence[str] = ()
) -> pd.DataFrame:
    """With the table's columns and types, or `only` some. No frame gives the empty table."""
    frame = pd.DataFrame() if frame is None else frame
    # `reindex` and `astype` on the whole frame take several times as long.
    columns = {}
    for name in only or COLUMNS[table]:
        column = frame[name] if name in frame else pd.Series(np.nan, frame.index)
        dtype = DTYPES[COLUMNS[table][name]]
        columns[name] = (column if column.dtype == dtype else column.astype(dtype)).array
    return pd.DataFrame(columns, frame.index)


def by_variant(frames: Frames) -> Frames:
    """Each variant's rows together, so that their order does not depend on the batches."""
    names = pd.Index(frames["variants"]["variant"] if "variants" in frames else [])

    def ordered(frame: pd.DataFrame) -> pd.DataFrame:
        order = np.argsort(names.get_indexer(pd.Index(frame["variant"])), kind="stable")
        return frame.take(order).reset_index(drop=True)

    return {table: ordered(frame) for table, frame in frames.items()} if len(names) > 1 else frames
