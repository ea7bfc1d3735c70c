"""A digest of the values that a user's rules hold once they are loaded.

Whatever the rules read while they load, be it the environment, a database or a file through
compiled code, can change a result only through these values. So results are cached under this.
"""

import copyreg
import hashlib
import io
import pickle
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from gc import get_referents
from pathlib import Path, PurePath
from types import CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any

from ludochain.games.python.reach import ATOMS, CACHED, Reach, is_users
from ludochain.games.python.script import Mistake
from ludochain.model.names import in_fixed_order

#: The objects of these modules differ in every process. Rules may hold one and never use it, as a
#: distribution from SciPy holds a random generator.
_UNSTEADY = "numpy.random.", "random.", "os."


class Holdings(Reach):
    """Raises `Mistake` if the rules hold something open, whose contents cannot be known."""

    def __init__(self, roots: Iterable[Any]) -> None:
        self.digest, self.numbers = hashlib.sha256(), dict[int, int]()
        #: Every text that they hold, or that is written in their functions.
        self.texts: set[str] = set()
        #: Rules with data files run in a new folder each time.
        self.folder = str(Path.cwd())
        super().__init__(roots)

    def met(self, parts: list[Any]) -> None:
        listed = [*map(self._written, parts)]
        pickler = pickle.Pickler(self)
        pickler.fast = True  # Otherwise it would matter which equal texts are the same object.
        pickler.dump(listed)

    def write(self, data: bytes) -> None:
        self.digest.update(data)

    def _written(self, value: Any) -> Any:
        """An atom stands for itself, and any other value is known by its number, in a list."""
        if type(value) is str:
            self.texts.add(value)
            return value.removeprefix(self.folder)
        if type(value) in ATOMS:
            return value
        return [self.numbers.setdefault(id(value), len(self.numbers))]

    def parts_of(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind is FunctionType and is_users(value):  # An input may decide which is defined.
            return [value.__code__, *super().parts_of(value)]
        if kind is CodeType:
            return [value.co_code, value.co_consts, value.co_names]
        if issubclass(kind, FunctionType | type | ModuleType):
            return [getattr(value, "__module__", None), value.__name__, *super().parts_of(value)]
        if issubclass(kind, PurePath):
            return [str(value)]
        if kind in (set, frozenset):
            return [kind.__name__, *in_fixed_order(value)]
        if kind in (tuple, list, dict, GeneratorType):
            return [kind.__name__, *super().parts_of(value)]
        if kind is CACHED:  # It may have been filled already.
            return get_referents(value)
        if f"{kind.__module__}.".startswith(_UNSTEADY):
            return [kind.__name__]
        return [kind.__name__, *super().parts_of(value), *_contents(value)]


def _contents(value: Any) -> list[Any]:
    """What pickling would store of any other object, such as an array or a DataFrame."""
    if callable(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    with suppress(Exception):
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced]
        # After the state come iterators over the items of a list and of a dict.
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]
    if value is sys.stdout or value is sys.stderr:
        return []
    if isinstance(value, io.IOBase) and (value.closed or not value.readable()):
        return []
    if hasattr(value, "close"):
        raise Mistake(
            f"the rules use an open {type(value).__name__} as they are played, so a change to what "
            "it holds would go unnoticed, and leave stale results. Read it into a table at the "
            "top of the file."
        )
    # The parts of Python's own wrappers are walked anyway.
    return [] if type(value).__module__ == "builtins" else [re.sub(r"0x\w+", "", repr(value))]
