"""What one job leaves for the next: resolved rules, and arrays for each variant of a batch."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.lib.format import descr_to_dtype, dtype_to_descr, write_array_header_1_0

from ludochain.arrays import Array
from ludochain.errors import DamageError, LudochainError
from ludochain.games.game import Game
from ludochain.games.kinds import computation_of, restore
from ludochain.model.capacity import explaining_memory_errors
from ludochain.model.model import Built
from ludochain.pipeline.atomic import atomically, read_json
from ludochain.pipeline.model_arrays import as_arrays, from_arrays, is_of_choices

Arrays = dict[str, Array]
ALIGNMENT = 16
COMPRESSED_BYTES, CODEC = 2**18, "lz4"
#: pyarrow's own pool would keep the memory of arrays that have been freed.
_MEMORY = pa.system_memory_pool()


class Resolved(NamedTuple):
    experiment: str
    name: str
    point: dict[str, Any]
    game: Game

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this variant in any error."""
        try:
            with explaining_memory_errors():
                yield
        except LudochainError as error:
            raise LudochainError(f"{self.experiment}/{self.name}: {error}") from error


def read_rules(path: Path) -> list[Resolved]:
    batch, variants = read_json(path), []
    for each in batch["variants"]:
        variant = Resolved(batch["experiment"], each["name"], each["point"], restore(each["rules"]))
        with variant.blamed():
            # Results from other inputs must not be cached under this batch's name.
            if variant.game.inputs() != each["inputs"]:
                raise LudochainError(
                    "the rules hold other values than when the run began. Something that they "
                    "read has changed, or differs each time, as a clock does. Run it again."
                )
        variants.append(variant)
    return variants


def seeds_in(span: str) -> range:
    """The seeds that "7" or "1-to-6" stands for."""
    first, _, last = span.partition("-to-")
    return range(int(first), int(last or first) + 1)


def simulations(
    rules: Path, models: list[Path], study_seed: int, seeds: Sequence[int], efforts: str
) -> Iterator[tuple[Resolved, Built, dict[str, Any]]]:
    """Each variant with its model, and the arguments of its `Replicate`, for each seed."""
    variants = read_rules(rules)
    batch = variants, read_models(models, variants, with_choices=False), cycle(json.loads(efforts))
    for variant, model, effort in zip(*batch, strict=False):
        for seed in seeds:
            identity = study_seed, variant.experiment, variant.name, seed
            yield variant, model, {"identity": identity, **effort}


def write_arrays(final: Path, items: Iterable[Arrays]) -> None:
    """An .npz file with an array of bytes for each item, written an item at a time.

    The bytes are a length, that much JSON to list the item's arrays, and then their data. A member
    for each array would cost a small game more than solving it does. Large arrays are compressed.
    """
    with atomically(final) as path, zipfile.ZipFile(path, "w") as archive:
        for number, given in enumerate(items):
            arrays = {name: np.asarray(array) for name, array in given.items()}
            data = {name: _stored_bytes(array) for name, array in arrays.items()}
            listed = [
                (n, dtype_to_descr(a.dtype), a.shape, len(data[n])) for n, a in arrays.items()
            ]
            line = np.frombuffer(json.dumps(listed).encode(), np.uint8)
            parts = [np.array([len(line)], "<u8"), line, *data.values()]
            size = sum(_aligned(part.nbytes) for part in parts)
            header = {"descr": "|u1", "fortran_order": False, "shape": (size,)}
            with archive.open(f"{number}.npy", "w", force_zip64=True) as file:
                write_array_header_1_0(file, header)
                for part in parts:
                    file.write(part.ravel().view(np.uint8).data)
                    file.write(bytes(_aligned(part.nbytes) - part.nbytes))


def _stored_bytes(array: Array) -> Array:
    data = array.ravel().view(np.uint8)
    if len(data) < COMPRESSED_BYTES:
        return data
    return np.frombuffer(pa.compress(data, CODEC), np.uint8)


def _restored(data: Array, kind: np.dtype[Any], shape: list[int]) -> Array:
    if (size := kind.itemsize * prod(shape)) < COMPRESSED_BYTES:
        return np.ndarray(shape, kind, data.copy())  # A view would keep the whole item's bytes.
    return np.ndarray(shape, kind, pa.decompress(data, size, CODEC, memory_pool=_MEMORY))


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT


class StoredArrays:
    """The items of such a file, each read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._reading():
            self.file = np.load(path)

    def __getitem__(self, number: int) -> Arrays:
        return self.read(number, lambda name: True)

    def read(self, number: int, is_wanted: Callable[[str], bool]) -> Arrays:
        with self._reading():
            data, arrays = self.file[str(number)], {}
            end = ALIGNMENT + int(data[:8].view("<u8")[0])
            for name, descr, shape, size in json.loads(data[ALIGNMENT:end].tobytes()):
                first = _aligned(end)
                end = first + size
                if is_wanted(name):
                    arrays[name] = _restored(data[first:end], descr_to_dtype(descr), shape)
            return arrays

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
            raise DamageError(self.path) from error


class StoredTallies:
    """The files of a batch's seeds. Each holds all its seeds of one variant, then of the next."""

    def __init__(self, paths: Iterable[Path], spans: Iterable[str]) -> None:
        pairs = zip(paths, spans, strict=True)
        self.files = [(StoredArrays(path), len(seeds_in(span))) for path, span in pairs]
        self.seeds = sum(seeds for _, seeds in self.files)

    def of(self, variant: int) -> Iterator[Arrays]:
        return (file[variant * seeds + n] for file, seeds in self.files for n in range(seeds))


def write_models(final: Path, models: Iterable[Built | None]) -> None:
    write_arrays(final, (as_arrays(each) if each else {} for each in models))


def read_models(
    paths: Sequence[Path], variants: Iterable[Resolved], with_choices: bool = True
) -> Iterator[Built]:
    """Each variant's from the last of the files that has one, which is that of learning if any.

    Only exact answers need the model with choices from which a chain was made.
    """
    files = [StoredArrays(path) for path in reversed(paths)]
    for number, variant in enumerate(variants):
        stored = (
            file.read(number, lambda name: with_choices or not is_of_choices(name))
            for file in files
        )
        yield from_arrays(next(filter(None, stored)), computation_of(variant.game).as_rules)


def awaiting_learning(models: Path, variants: Sequence[Resolved]) -> Iterator[Built | None]:
    """For each variant whose policy is yet to be learned, what stands in for its chain."""
    stored = StoredArrays(models)
    for number, variant in enumerate(variants):
        arrays = stored.read(number, lambda name: name.startswith(("unlisted/", "discount")))
        is_waiting = arrays.get("unlisted/awaits_learning")
        yield from_arrays(arrays, computation_of(variant.game).as_rules) if is_waiting else None
