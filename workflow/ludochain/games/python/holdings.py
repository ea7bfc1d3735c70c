"""A digest of the values that a user's rules hold once they are loaded.

Whatever the rules read while they load, be it the environment, a database or a file through
compiled code, can change a result only through these values. So results are cached under this.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from gc import get_referents
from types import FunctionType, GeneratorType, ModuleType
from typing import Any

from ludochain.games.python.reach import ATOMS, CACHED, Reach
from ludochain.games.python.script import Mistake
from ludochain.model.names import in_fixed_order

#: The objects of these modules differ in every process. Rules may hold one and never use it, as a
#: distribution from SciPy holds a random generator.
_UNSTEADY = "numpy.random.", "random.", "os."


def digest_of_holdings(roots: Iterable[Any]) -> str:
    """Raises `Mistake` if the rules hold something open, whose contents cannot be known."""
    return _Holdings(roots).digest.hexdigest()[:16]


class _Holdings(Reach):
    def __init__(self, roots: Iterable[Any]) -> None:
        self.digest, self.numbers = hashlib.sha256(), dict[int, int]()
        super().__init__(roots)

    def met(self, parts: list[Any]) -> None:
        listed = [each if type(each) in ATOMS else [self._number(each)] for each in parts]
        pickler = pickle.Pickler(self)
        pickler.fast = True  # Otherwise it would matter which equal texts are the same object.
        pickler.dump(listed)

    def write(self, data: bytes) -> None:
        self.digest.update(data)

    def _number(self, value: Any) -> int:
        return self.numbers.setdefault(id(value), len(self.numbers))

    def parts_of(self, value: Any) -> list[Any]:
        kind = type(value)
        if issubclass(kind, FunctionType | type | ModuleType):
            return [value.__name__, *super().parts_of(value)]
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
        reduced = value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced]
        # After the state come iterators over the items of a list and of a dict.
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]
    if hasattr(value, "close") and value not in (sys.stdin, sys.stdout, sys.stderr):
        raise Mistake(
            f"the rules use an open {type(value).__name__} as they are played, so a change to what "
            "it holds would go unnoticed, and leave stale results. Read it into a table at the "
            "top of the file."
        )
    return []
