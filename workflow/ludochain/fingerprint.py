"""Digests of data and of code, so that nothing cached outlives what it was made from."""

import hashlib
import json
import os
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ludochain.home import PACKAGE

# Lines are matched rather than parsed: every run does this for the whole package.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)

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


@cache
def _scan(path: Path) -> tuple[str, frozenset[str]]:
    """A file's digest, and every dotted name that it imports, at any depth of indentation."""
    text = path.read_text(encoding="utf-8")
    names = set()
    for parent, children, plain in IMPORT.findall(text):
        names.add(parent or plain)
        if parent.startswith("ludochain") and not source_of(parent):
            names.update(f"{parent}.{child}" for child in re.findall(r"\w+", children))
    return digest(text), frozenset(names)


@cache
def code_digest(*modules: str) -> str:
    """A digest of these modules, all that they import, and the versions of the libraries used."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module in found:
            continue
        if path := source_of(module):
            found[module], imported = _scan(path)
            waiting.extend(imported)
        elif library := LIBRARIES.get(module.partition(".")[0]):
            found[library] = library_version(library)
    return digest(sorted(found.items()))


def code_is_as_planned() -> bool:
    """Whether no source file has changed since the first call, in this process or its parent."""
    files = sorted(PACKAGE.glob("**/*.py"))
    now = digest([path.stat().st_mtime_ns for path in files])
    return os.environ.setdefault("LUDOCHAIN_CODE", now) == now
