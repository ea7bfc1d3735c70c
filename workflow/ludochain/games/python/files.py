"""The files that rules may read: copies of those that the game holds, and no others."""

import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ludochain.config.source import read_text, shown
from ludochain.config.values import listed, text
from ludochain.home import PACKAGE

#: What the names of the rules' modules begin with.
MODULE_PREFIX = "ludochain_rules_"

#: The folders in which rules that are running may read, or None to allow any.
_readable: ContextVar[tuple[str, ...] | None] = ContextVar("readable", default=None)
_INSTALLED = "site-packages", "dist-packages", str(Path(os.__file__).parent), str(PACKAGE)


class Unread(NamedTuple):
    """The key `data_files` as it was written, and the folder that its names are relative to."""

    written: Any
    folder: Path


class UntrackedFile(Exception):
    """Not an OSError, which rules might catch and take for a missing file."""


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


@contextmanager
def among(data: Mapping[str, str]) -> Iterator[None]:
    """Run rules in a folder with only these files. Reading another would make caching unsafe."""
    _listen()
    with ExitStack() as stack:
        folders: tuple[str, ...] = _INSTALLED
        if data:
            stack.enter_context(chdir(stack.enter_context(TemporaryDirectory())))
            folders += (str(Path.cwd()),)
            for name, content in data.items():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_text(content, encoding="utf-8")
        stack.callback(_readable.reset, _readable.set(folders))
        yield


@contextmanager
def unwatched() -> Iterator[None]:
    token = _readable.set(None)
    try:
        yield
    finally:
        _readable.reset(token)


def _called_by_rules() -> bool:
    """The compiler reads files of its own while the rules are in use."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    return any(module.startswith(MODULE_PREFIX) for module in modules)


@cache
def _listen() -> None:
    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or not (folders := _readable.get()) or isinstance(details[0], int):
            return
        path, flags = Path(os.fsdecode(details[0])).absolute(), details[2]
        allowed = any(folder in str(path) for folder in folders)
        quoting = sys._getframe(1).f_globals.get("__name__") == "tokenize"  # a line, for a warning
        if not (allowed or quoting or flags & os.O_WRONLY) and _called_by_rules():
            raise UntrackedFile(
                f"an edit to {path.name} would go unnoticed, and leave stale results. Put it "
                f'beside the rules, and list it in the game file: "data_files: [{path.name}]".'
            )

    sys.addaudithook(hear)
