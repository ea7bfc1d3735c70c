"""Digests of data and of code, so that nothing cached outlives what it was made from.

Our code is in two parts. The code that *presents* only reads finished tables. All the rest is taken
to *compute* them, so a new file is safe wherever it is put.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ludochain.home import GAMES, PACKAGE, RULES

#: A folder or a file with one of these names presents, at any depth. Code that computes must not
#: import it, which `tests/test_layers.py` holds.
PRESENTING = {"api", "claims", "commands", "figures", "presentation", "report"}

#: Each library's name in an import, and its name as a package.
COMPUTING_LIBRARIES = {
    "flint": "python-flint",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "pyarrow": "pyarrow",
    "pydantic": "pydantic",
    "scipy": "scipy",
}
PRESENTING_LIBRARIES = {"jinja2": "jinja2", "matplotlib": "matplotlib", "PIL": "pillow"}
LIBRARIES = COMPUTING_LIBRARIES | PRESENTING_LIBRARIES

# Lines are matched rather than parsed, since every process that loads a kernel does this.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
FOR_TYPES = re.compile(r"^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", re.MULTILINE)

library_version = cache(version)


def digest(*parts: object) -> str:
    """A short name for JSON-like data, in which the order of keys counts."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def presents(name: str) -> bool:
    """Whether the file with this name, such as "games/race/report.py", only presents."""
    return not PRESENTING.isdisjoint(name.partition(".")[0].split("/"))


@cache
def computing_digest() -> str:
    """A digest of all the code that computes, and of its libraries' versions."""
    names = [name for name in _sources() if not presents(name)]
    return _digest_of(names, COMPUTING_LIBRARIES.values())


@cache
def presenting_digest() -> str:
    """A digest of all the code that presents, which may also call any of the code that computes."""
    names = filter(presents, _sources())
    return digest(computing_digest(), _digest_of(names, PRESENTING_LIBRARIES.values()))


@cache
def package_digest() -> str:
    """A digest of all our code and of the bundled games, for users' rules that import from us."""
    games = [path.read_text(encoding="utf-8") for path in sorted(GAMES.glob("*.*"))]
    return digest(presenting_digest(), games)


def code_is_as_planned() -> bool:
    """Whether no source file has changed since the first call, in this process or its parent."""
    try:
        # Every job asks twice, and `pathlib` would take several times as long.
        now = digest([os.stat(path).st_mtime_ns for path in _sources().values()])  # noqa: PTH116
    except FileNotFoundError:
        return False
    return os.environ.setdefault("LUDOCHAIN_CODE", now) == now


@cache
def _sources() -> dict[str, str]:
    """The paths of our modules, templates and rules, by names that are the same on any machine."""
    return dict(sorted([*_sources_in(RULES, "rules/"), *_sources_in(PACKAGE, "")]))


def _sources_in(folder: os.PathLike[str], prefix: str) -> Iterator[tuple[str, str]]:
    for entry in os.scandir(folder):
        # An editor's lock and swap files start with a dot.
        if entry.name.startswith(".") or entry.name in ("__pycache__", "bundled"):
            continue
        if entry.is_dir():
            yield from _sources_in(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith((".py", ".smk")) or prefix.endswith("templates/"):
            yield prefix + entry.name, entry.path


def _digest_of(names: Iterable[str], libraries: Iterable[str]) -> str:
    paths = {name: Path(_sources()[name]) for name in names}
    files = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in paths.items()}
    return digest(files, [library_version(library) for library in libraries])


@cache
def imports_digest(module: str) -> str:
    """A digest of one of our modules, all that it imports, and those libraries' versions.

    It is for machine code, which is too slow to compile again after an edit to any other module.
    """
    found: dict[str, str] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) in found:
            continue
        if path := _source_of(name):
            found[name], imports = _scan(path)
            waiting += imports
        elif library := LIBRARIES.get(name.partition(".")[0]):
            found[library] = library_version(library)
    return digest(sorted(found.items()))


@cache
def _source_of(module: str) -> Path | None:
    """The file of one of our modules. Packages hold no code of their own."""
    package, *parts = module.split(".")
    if package != "ludochain" or not parts:
        return None
    path = PACKAGE.joinpath(*parts).with_suffix(".py")
    return path if path.is_file() else None


@cache
def _scan(path: Path) -> tuple[str, set[str]]:
    """A module's digest, and the modules that it imports when it is run."""
    text = FOR_TYPES.sub("", path.read_text(encoding="utf-8"))
    return digest(text), set(_imports(text))


def _imports(text: str) -> Iterator[str]:
    for parent, children, plain in IMPORT.findall(text):
        yield parent or plain
        if parent.startswith("ludochain") and not _source_of(parent):
            yield from (f"{parent}.{child}" for child in re.findall(r"\w+", children))
