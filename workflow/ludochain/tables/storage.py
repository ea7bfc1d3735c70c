"""Tables on disk: a folder with a parquet file for each."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ludochain.arrays import Ints
from ludochain.errors import DamageError, InputError
from ludochain.tables.findings import Block
from ludochain.tables.frames import EVIDENCE, Frames, conformed, frame_of, in_pieces
from ludochain.tables.schema import COLUMNS, FORMAT_VERSION

ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}
NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
VERSION_KEY = b"ludochain_format"
RUN_KEY = b"ludochain_run"
ROW_GROUP = 250_000
#: Text that seldom repeats, and by which no rows are looked up.
FREE_TEXT = {"name", "to_name", "text", "data", "fraction"}


class Run(NamedTuple):
    """What each of a study's merged tables says of the run that wrote it."""

    #: A digest of all that the tables were made from.
    key: str
    tables: list[str]


def _schema(table: str, run: Run | None) -> Any:
    fields = [(name, ARROW_TYPES[kind]) for name, kind in COLUMNS[table].items()]
    metadata = {VERSION_KEY: str(FORMAT_VERSION)}
    if run:
        metadata[RUN_KEY] = json.dumps(run._asdict())
    return pa.schema(fields, metadata=metadata)


def _writer(path: Path, schema: Any) -> Any:
    # Numbers and free text are both smaller and quicker to write without a dictionary.
    indexed = [field for field in schema if field.name not in FREE_TEXT]
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=[field.name for field in indexed if field.type == pa.string()],
        write_statistics=[field.name for field in indexed],
        write_page_checksum=True,
    )


def run_of(file: BinaryIO) -> Run | None:
    stored = _metadata(file).get(RUN_KEY)
    return Run(**json.loads(stored)) if stored else None


def _metadata(file: BinaryIO) -> dict[bytes, bytes]:
    """Raises `InputError` unless the file is in a format that can be read."""
    metadata: dict[bytes, bytes] = pq.read_schema(file).metadata or {}
    if not 0 < int(metadata.get(VERSION_KEY, 0)) <= FORMAT_VERSION:
        raise InputError(
            f"{file.name} is not a table in format {FORMAT_VERSION} or an earlier one."
        )
    return metadata


def write_frame(path: Path, table: str, frame: pd.DataFrame, run: Run | None = None) -> None:
    """NaN, which stands for not computed, is stored as null."""
    schema, frame = _schema(table, run), conformed(table, frame)
    columns = [pa.array(frame[each.name], each.type, from_pandas=True) for each in schema]
    with _writer(path, schema) as writer:
        writer.write_table(pa.table(columns, schema=schema), ROW_GROUP)


def write_blocks(path: Path, table: str, blocks: Sequence[Block]) -> None:
    """A table with any evidence that its blocks have. It is never all in memory as one frame."""
    schema = _schema(table, None)
    for name, kind in EVIDENCE.items():
        if any(name in block for block in blocks):
            schema = schema.append(pa.field(name, ARROW_TYPES[kind]))
    with _writer(path, schema) as writer:
        for piece in in_pieces(blocks, ROW_GROUP):
            frame = frame_of(table, piece, EVIDENCE)
            columns = [
                pa.array(frame[each.name], each.type, from_pandas=True)
                if each.name in frame
                else pa.nulls(len(frame), each.type)
                for each in schema
            ]
            writer.write_table(pa.table(columns, schema=schema))


def has_evidence(path: Path) -> bool:
    with opened(path) as file:
        return not EVIDENCE.keys().isdisjoint(pq.read_schema(file).names)


def read_exact(path: Path) -> pd.DataFrame:
    """What `write_blocks` wrote, without the columns that are for estimates."""
    with opened(path) as file:
        frame: pd.DataFrame = _read(file, {}).to_pandas()
    return frame.drop(columns=["estimate", "stderr"], errors="ignore")


def write_frames(folder: Path, frames: Frames) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for table, frame in frames.items():
        write_frame(folder / f"{table}.parquet", table, frame)


def concatenate(
    path: Path, table: str, folders: Sequence[Path], swept: pd.DataFrame, run: Run | None = None
) -> None:
    """One file from these folders' parts of a table, a row group at a time.

    Each row gains its variant's values among the `swept` columns.
    """
    schema = _schema(table, run)
    added = {name: _arrow(swept[name]) for name in swept.columns}
    for name, column in added.items():
        schema = schema.append(pa.field(name, column.type))
    # An experiment's name holds no slash.
    variants = pa.array(["/".join(labels) for labels in swept.index], pa.string())
    with _writer(path, schema) as writer:
        for part in _parts(table, folders):
            for group in _row_groups(part):
                labels = pc.binary_join_element_wise(group["experiment"], group["variant"], "/")
                rows = pc.index_in(labels, variants)
                columns = [*group.columns, *(column.take(rows) for column in added.values())]
                writer.write_table(pa.table(columns, schema=schema))


def _arrow(column: "pd.Series[Any]") -> Any:
    return pa.array(column, pa.string() if column.dtype == "str" else None)


def _row_groups(path: Path) -> Iterator[Any]:
    with opened(path) as file:
        stored = pq.ParquetFile(file, page_checksum_verification=True)
        yield from map(stored.read_row_group, range(stored.num_row_groups))


def read_frame(
    table: str, folders: Sequence[Path], columns: Sequence[str] = (), **equal: str | list[str]
) -> pd.DataFrame:
    """A table's rows from these folders, where each named column has the given value or values.

    It has all the table's columns, unless `columns` names some.
    """
    parts = []
    for path in _parts(table, folders):
        with opened(path) as file:
            parts.append(_read(file, equal, list(columns) or None))
    return conformed(table, pa.concat_tables(parts).to_pandas() if parts else None, columns)


def read_group_sizes(
    table: str, folder: Path, experiments: list[str], by: list[str]
) -> Counter[tuple[str, ...]]:
    """How many rows some experiments have, when grouped `by` the experiment and other columns."""
    sizes = Counter[tuple[str, ...]]()
    for _, _, found in _grouped_row_groups(table, folder, experiments, by):
        sizes.update({group: len(rows) for group, rows in found.items()})
    return sizes


def read_heads(
    table: str, folder: Path, experiments: list[str], by: list[str], most: int
) -> pd.DataFrame:
    """The first `most` rows of each of those groups."""
    parts, taken = [], Counter[tuple[str, ...]]()
    for stored, number, found in _grouped_row_groups(table, folder, experiments, by):
        heads = {group: rows[: most - taken[group]] for group, rows in found.items()}
        taken.update({group: len(rows) for group, rows in heads.items()})
        if any(map(len, heads.values())):
            rows = stored.read_row_group(number, list(COLUMNS[table]))
            parts.append(rows.take(np.concatenate([*heads.values()])).cast(_schema(table, None)))
    return conformed(table, pa.concat_tables(parts).to_pandas() if parts else None)


def _grouped_row_groups(
    table: str, folder: Path, experiments: list[str], by: list[str]
) -> Iterator[tuple[Any, int, dict[tuple[str, ...], Ints]]]:
    """The open file, each row group's number, and the rows that each group has there."""
    for path in _parts(table, [folder]):
        with opened(path) as file:
            _metadata(file)
            stored = pq.ParquetFile(file, read_dictionary=by, page_checksum_verification=True)
            for number in range(stored.num_row_groups):
                yield stored, number, _group_rows(stored.read_row_group(number, by), experiments)


def _group_rows(keys: Any, experiments: list[str]) -> dict[tuple[str, ...], Ints]:
    numbered = keys.append_column("row", pa.array(np.arange(len(keys))))
    # With threads, a group's rows would lose their order.
    groups = numbered.group_by(keys.column_names, use_threads=False).aggregate([("row", "list")])
    return {
        tuple(group.values()): rows.values.to_numpy()
        for group, rows in zip(
            groups.drop_columns("row_list").to_pylist(), groups["row_list"], strict=True
        )
        if group["experiment"] in experiments
    }


def read_with_swept_columns(table: str, file: BinaryIO, **equal: str) -> pd.DataFrame:
    """The same from one open file, with any columns that were stored after the table's own."""
    stored = _read(file, equal)
    added = [name for name in stored.column_names if name not in COLUMNS[table]]
    frame = conformed(table, stored.drop_columns(added).to_pandas())
    return frame.join(stored.select(added).to_pandas(types_mapper=NULLABLE.get))


def _read(
    file: BinaryIO, equal: Mapping[str, str | list[str]], columns: list[str] | None = None
) -> Any:
    _metadata(file)  # It checks the format.
    filters = [(c, "==" if isinstance(v, str) else "in", v) for c, v in equal.items()] or None
    return pq.read_table(file, columns=columns, filters=filters, page_checksum_verification=True)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A parquet file to read. Given its path, pyarrow would take a folder "a=b" for a partition."""
    with path.open("rb") as file:
        try:
            yield file
        except (pa.ArrowInvalid, OSError) as error:
            # pyarrow reports bad bytes as either. A failure of the system comes with a number.
            if getattr(error, "errno", None):
                raise
            raise DamageError(path) from error


def _parts(table: str, folders: Sequence[Path]) -> list[Path]:
    for folder in folders:
        folder.stat()  # A batch need not fill every table, but it must be there.
    return [path for folder in folders if (path := folder / f"{table}.parquet").exists()]
