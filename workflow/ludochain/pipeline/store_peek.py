"""What Snakemake's own process reads of the files of `store`, without waiting for numpy."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ludochain.errors import DamageError

#: A stored model starts with the names of its arrays, the first few of which are within these.
NAMES_BYTES = 1_000


def has_unsolved_large_game(models: Path) -> bool:
    """Whether a game without choices has too many transitions to list, but perhaps few states."""
    return any(each["few_states"] and not each["awaits_learning"] for each in _unsolved(models))


def awaits_learning(models: Path) -> bool:
    return any(each["awaits_learning"] for each in _unsolved(models))


def _unsolved(models: Path) -> Iterator[dict[str, Any]]:
    """The fields of each `Unlisted` that has no objective yet."""
    with suppress(OSError, zipfile.BadZipFile, DamageError), zipfile.ZipFile(models) as stored:
        for number, member in enumerate(stored.namelist()):
            with stored.open(member) as file:
                names = file.read(NAMES_BYTES)
            # Only what stands in for a model is read, since it is small and needs numpy.
            if b'"unlisted/' in names and b'"objective/' not in names:
                from ludochain.pipeline.store import StoredArrays

                arrays = StoredArrays(models)[number]
                yield {name.removeprefix("unlisted/"): array for name, array in arrays.items()}
