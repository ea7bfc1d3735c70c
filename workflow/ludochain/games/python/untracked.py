"""Refuses rules that look at something whose change would go unnoticed, and leave stale results.

Files are known only if the game lists them. Anything else may be read while the rules are loaded,
since `holdings.py` then notices a change, but not while they are played.
"""

import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from types import FrameType
from typing import Any

from ludochain.errors import InputError
from ludochain.home import PACKAGE

#: What the names of the rules' modules begin with.
MODULE_PREFIX = "ludochain_rules_"

_INSTALLED = "site-packages", "dist-packages", str(Path(os.__file__).parent), str(PACKAGE)
#: These read files of their own, to import a module or to quote a line in a warning.
_OWN_READERS = "importlib", "_frozen_importlib", "zipimport", "inspect", "linecache", "tokenize"
#: The audit events that reach out of the process, and what each reaches.
_OUTSIDE = {
    "sqlite3.connect": "a database",
    "socket.connect": "the network",
    "subprocess.Popen": "another program",
    "os.system": "another program",
}
_AT_THE_TOP = "Read it at the top of the file, where a change is noticed, or make it a parameter."


class UntrackedInput(Exception):
    """It is not an OSError or a KeyError, which would pass for a missing file or variable."""


class _Watch:
    def __init__(self, data: Collection[str], code: Collection[str]) -> None:
        self.readable = {os.path.abspath(name) for name in data}  # noqa: PTH100
        #: The paths that may be asked about, as resolving `__file__` does.
        paths = [Path(name).absolute() for name in (*data, *code)]
        self.known = {str(each) for path in paths for each in (path, *path.parents)}
        self.loading = False
        #: The files that were opened to be written.
        self.written: set[str] = set()
        #: The first refusal, and its line. It stands even if the rules catch the exception.
        self.refusal: tuple[str, str] | None = None

    def opens(self, file: Any, flags: int) -> None:
        path = _unless_installed(file)
        if path and flags & os.O_WRONLY:
            self.written.add(path)
        elif path and path not in self.readable:
            name = Path(path).name
            self._refuse(
                f"an edit to {name} would go unnoticed, and leave stale results. Put it beside "
                f'the rules, and list it in the game file: "data_files: [{name}]".',
                # A library may look there for the number of cores, say.
                through_libraries=not path.startswith(("/proc/", "/sys/")),
            )

    def asks_about(self, file: Any) -> None:
        if (path := _unless_installed(file)) and path not in self.known:
            name = Path(path).name
            self._refuse(
                f"it would go unnoticed if {name} came or went, and leave stale results. Make "
                f'that a parameter, or list the file in the game file: "data_files: [{name}]".'
            )

    def lists(self, folder: Any) -> None:
        if _unless_installed("." if folder is None else folder):
            self._refuse(
                "a new file in this folder would go unnoticed, and leave stale results. Name the "
                "files in the rules, and list them in the game file under data_files."
            )

    def reaches(self, what: str, through_libraries: bool = False) -> None:
        if not self.loading:
            said = f"a change in {what} would go unnoticed here, and leave stale results."
            self._refuse(f"{said} {_AT_THE_TOP}", through_libraries)

    def _refuse(self, what: str, through_libraries: bool = False) -> None:
        if frame := _rules_frame(through_libraries):
            line = f"{frame.f_code.co_filename}, line {frame.f_lineno}"
            self.refusal = self.refusal or (line, what)
            raise UntrackedInput(what)


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(data: Collection[str], code: Collection[str]) -> Iterator[set[str]]:
    """Run rules whose files, in the working folder, have these names. Raises `InputError`.

    It gives a set, to which the files that the rules write are added.
    """
    _listen()
    token = _watch.set(watch := _Watch(data, code))
    try:
        with _PATCHES:
            yield watch.written
    except Exception as error:
        if not watch.refusal or watch.refusal[1] in str(error):
            raise
    finally:
        _watch.reset(token)
    if watch.refusal:
        raise InputError(": ".join(watch.refusal))


@contextmanager
def loading() -> Iterator[None]:
    """The rules' files are run from the top within this."""
    watch = _watch.get() or _Watch((), ())
    watch.loading = True
    try:
        yield
    finally:
        watch.loading = False


def _unless_installed(file: Any) -> str | None:
    """The absolute path. None for an installed library's file, or one that is already open."""
    if isinstance(file, int):
        return None
    path = os.path.abspath(os.fsdecode(file))  # noqa: PTH100
    return None if any(folder in path for folder in _INSTALLED) else path


def _rules_frame(through_libraries: bool) -> FrameType | None:
    """The line of the rules that is being run, if it is for them that something is looked at."""
    frame: FrameType | None = sys._getframe()
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(MODULE_PREFIX):
            return frame
        # A library looks for settings and files of its own too.
        is_library = module != __name__ and module.split(".")[0] not in sys.stdlib_module_names
        if module.startswith(_OWN_READERS) or (is_library and not through_libraries):
            break
        frame = frame.f_back
    return None


@cache
def _listen() -> None:
    def hear(event: str, details: tuple[Any, ...]) -> None:
        if not (watch := _watch.get()):
            return
        if event == "open":
            watch.opens(details[0], details[2])
        elif event in ("os.listdir", "os.scandir"):
            watch.lists(details[0])
        elif event in _OUTSIDE and details[0] != ":memory:":
            watch.reaches(_OUTSIDE[event], through_libraries=True)

    sys.addaudithook(hear)


class _Patches:
    """Python has no audit event for these calls. They are wrapped while any rules are watched."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._originals: list[tuple[Any, str, Any]] = []

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                for name in "stat", "lstat", "access":
                    self._wrap(os, name, _Watch.asks_about)
                for name in "__getitem__", "__iter__":
                    self._wrap(type(os.environ), name, _reads_environment)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            while self._originals and not self._users:
                setattr(*self._originals.pop())

    def _wrap(self, owner: Any, name: str, tell: Callable[[_Watch, Any], None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def wrapper(*given: Any, **named: Any) -> Any:
            if given and (watch := _watch.get()):
                tell(watch, given[0])
            return original(*given, **named)

        self._originals.append((owner, name, original))
        setattr(owner, name, wrapper)


def _reads_environment(watch: _Watch, _: Any) -> None:
    watch.reaches("the environment")


_PATCHES = _Patches()
