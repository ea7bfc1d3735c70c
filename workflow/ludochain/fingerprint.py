"""Digests of data and of code, so that nothing cached outlives what it was made from."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, TypeVar

from ludochain.home import GAMES, PACKAGE

# Lines are matched rather than parsed: every run does this for the whole package.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)

STAGE = re.compile(
    r"^( *)@(?:stage|figure)\b.*\n\1def (?P<name>\w+).*\n(?:(?:\1[ )].*)?\n)*", re.MULTILINE
)
FOR_TYPES = re.compile(r"^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", re.MULTILINE)
TOP_IMPORT = re.compile(r"^from ludochain[\w.]* import (\([^)]*\)|.*)\n", re.MULTILINE)
PROSE = re.compile(r'^ *(?:#.*|"""(?s:.*?)""")', re.MULTILINE)

#: It imports every kind of game, of which a job runs one. That one's stages are among the roots.
KINDS = PACKAGE / "games" / "kinds.py"

Function = TypeVar("Function", bound=Callable[..., object])

LIBRARIES = {
    "flint": "python-flint",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "PIL": "pillow",
    "pyarrow": "pyarrow",
    "pydantic": "pydantic",
    "scipy": "scipy",
}

library_version = cache(version)


def digest(*parts: object) -> str:
    """A short name for JSON-like data, in which the order of keys counts."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@cache
def source_of(module: str) -> Path | None:
    """The file of one of our modules. Packages hold no code of their own."""
    package, *parts = module.split(".")
    if package != "ludochain" or not parts:
        return None
    path = PACKAGE.joinpath(*parts).with_suffix(".py")
    return path if path.is_file() else None


def stage(function: Function) -> Function:
    """Mark a function that only one stage of the pipeline runs.

    Its text counts towards its own digest and not its module's. So does what it imports in its
    body, and any import at the top of the module that only such functions use.
    """
    return function


class _Code(NamedTuple):
    digest: str
    imports: set[str]


@cache
def scan(path: Path) -> dict[str | None, _Code]:
    """Each stage's function by its name, and the rest of the module under None."""
    text = FOR_TYPES.sub("", path.read_text(encoding="utf-8"))
    stages, rest = defaultdict[str, str](str), STAGE.sub("", text)
    for found in STAGE.finditer(text):
        stages[found["name"]] += found[0]
    if stages:
        used = {name: _words(piece) for name, piece in stages.items()}
        used_by_rest = _words(TOP_IMPORT.sub("", rest))
        for line in TOP_IMPORT.finditer(rest):
            names = _words(line[1]) - {"as"}
            users = [name for name in stages if names & used[name]]
            if users and not names & used_by_rest:
                rest = rest.replace(line[0], "", 1)
                stages.update({name: line[0] + stages[name] for name in users})
    pieces = [(None, rest), *stages.items()]
    return {name: _Code(digest(piece.strip()), _imports(piece)) for name, piece in pieces}


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", PROSE.sub("", code)))


def _imports(text: str) -> set[str]:
    names = set()
    for parent, children, plain in IMPORT.findall(text):
        names.add(parent or plain)
        if parent.startswith("ludochain") and not source_of(parent):
            names.update(f"{parent}.{child}" for child in re.findall(r"\w+", children))
    return names


@cache
def code_digest(*roots: Callable[..., object]) -> str:
    """A digest of these functions' modules, all that they import, and the libraries' versions."""
    return digest(sorted(code_behind(*roots).items()))


def code_behind(*roots: Callable[..., object]) -> dict[str, str]:
    """The digest of each `module` and `module:stage`, and the version of each library."""
    found: dict[str, str] = {}
    waiting = [root.__module__ for root in roots]
    for root in roots:
        if (path := source_of(root.__module__)) and (code := scan(path).get(root.__name__)):
            found[f"{root.__module__}:{root.__name__}"] = code.digest
            waiting += code.imports
    while waiting:
        if (module := waiting.pop()) in found:
            continue
        if path := source_of(module):
            if path != KINDS:
                found[module], imports = scan(path)[None]
                waiting += imports
        elif library := LIBRARIES.get(module.partition(".")[0]):
            found[library] = library_version(library)
    return found


@cache
def package_digest() -> str:
    """A digest of all our code and of the bundled games, for what may use any of it."""
    files = sorted([*PACKAGE.glob("**/*.py"), *GAMES.glob("*.*")])
    return digest([path.read_text(encoding="utf-8") for path in files])


def code_is_as_planned() -> bool:
    """Whether no source file has changed since the first call, in this process or its parent."""
    files = sorted(PACKAGE.glob("**/*.py"))
    now = digest([path.stat().st_mtime_ns for path in files])
    return os.environ.setdefault("LUDOCHAIN_CODE", now) == now
