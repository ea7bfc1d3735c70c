"""The files that rules read: copies of those that the game lists, and any that a library opens."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ludochain.config.source import read_text, shown
from ludochain.config.values import listed, text


class Unread(NamedTuple):
    """The key `data_files` as it was written, and the folder that its names are relative to."""

    written: Any
    folder: Path


def data_of(given: Any) -> dict[str, str]:
    """The text of each file, by its name."""
    written, folder = given if isinstance(given, Unread) else (given, Path())
    if isinstance(written, Mapping):
        return {_within(name): str(content) for name, content in written.items()}
    return {name: read_text(folder / name) for name in sorted(map(_within, listed(written)))}


def _within(written: Any) -> str:
    path = PurePosixPath(text(written))
    if path.is_absolute() or ".." in path.parts or not path.parts:
        raise ValueError(f"{shown(written)} must be beside the rules, or in a folder there.")
    return str(path)


def digests_of_files(texts: Iterable[str], unless: Iterable[str]) -> list[str]:
    """A digest of each file that one of these texts is the name of.

    A library can open a file from compiled code, which Python does not see. But the rules must
    have given it the name.
    """
    names = [text for text in texts if "." in text and os.path.isfile(text)]  # noqa: PTH113
    paths = {Path(name).resolve() for name in names} - {Path(name).resolve() for name in unless}
    found = []
    for path in sorted(paths):
        with path.open("rb") as file:
            found.append(hashlib.file_digest(file, "sha256").hexdigest())
    return found


@contextmanager
def among(data: Mapping[str, str]) -> Iterator[None]:
    """Work in a folder that has these files, if there are any."""
    if not data:
        yield
        return
    with TemporaryDirectory() as folder, chdir(folder):
        for name, content in data.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content, encoding="utf-8")
        yield
