"""The shapes of the values that compiled rules can hold, and their form as 64-bit words."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from struct import pack, unpack
from types import NoneType
from typing import Any, Literal, TypeAlias

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiler.obstacle import Obstacle
from ludochain.model.names import in_fixed_order
from ludochain.model.sets import PLAIN

Shape: TypeAlias = "Literal['int', 'bool', 'float', 'str', 'None'] | Fixed | Items"

#: A constant tuple of more words than this is kept as a table.
WIDEST_TUPLE = 32
#: A class that has more special methods than these might not behave as a tuple.
HARMLESS = {"__new__", "__repr__", "__str__", "__getnewargs__", "__replace__"}


@dataclass(frozen=True)
class Fixed:
    """A tuple whose length is known, or a `NamedTuple`."""

    parts: tuple[Shape, ...]
    name: str = ""
    fields: tuple[str, ...] = ()


@dataclass(frozen=True)
class Items:
    """Any number of items of one shape, held as an address and a count."""

    #: None while there can be no item.
    item: "Shape | None"
    #: `tuple` or `list`; `keys` for a set or a dict; `view` for what can only be gone through.
    kind: str
    constant: bool = False
    #: In a dict, what follows each key.
    value: "Shape | None" = None
    #: The words from one item to the next, if that is more than an item's own.
    spacing: int = 0

    @property
    def stride(self) -> int:
        return self.spacing or width(self.item)


def width(shape: "Shape | None") -> int:
    if isinstance(shape, Fixed):
        return sum(map(width, shape.parts))
    return 2 if isinstance(shape, Items) else int(shape not in (None, "None"))


def is_copied(shape: "Shape | None") -> bool:
    """Whether it has a sequence that a row holds a copy of, and not its address."""
    if isinstance(shape, Fixed):
        return any(map(is_copied, shape.parts))
    return isinstance(shape, Items) and not shape.constant


def in_words(shape: "Shape | None") -> str:
    if isinstance(shape, Fixed):
        return f"{shape.name}({', '.join(map(in_words, shape.parts))})"
    if isinstance(shape, Items):
        kind = {"keys": "dict" if shape.value else "set", "view": "iterable"}.get(shape.kind)
        return f"{kind or shape.kind} of {in_words(shape.item)}"
    return shape or "nothing"


class Codec:
    """Turns Python's values into words and back. Text is numbered in the order that it is met."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.classes: dict[str, Any] = {}
        #: The tables that addresses point into, which must stay alive.
        self.tables: list[Ints] = []
        self._texts: list[str] = []

    def number(self, text: str) -> int:
        if text not in self.numbers:
            self.numbers[text] = len(self._texts)
            self._texts.append(text)
        return self.numbers[text]

    def text(self, number: int) -> str:
        return self._texts[number]

    def shape_of(self, values: Sequence[Any], fixed: bool = False) -> Shape:
        """The one shape of all these values. If it must be `fixed`, it has no `Items`."""
        kinds = {PLAIN.get(kind, kind) for kind in set(map(type, values))}
        if kinds == {bool} or kinds == {str}:
            return "bool" if bool in kinds else "str"
        if kinds <= {int, bool, float}:
            if not all(
                abs(v) < 2 ** (53 if float in kinds else 63) for v in values if type(v) is int
            ):
                raise Obstacle("a number is too large")
            if float in kinds and any(each != each for each in values):
                raise Obstacle("NaN is not compiled")
            return "float" if float in kinds else "int"
        kind, *others = kinds
        if others:
            names = " and ".join(sorted(each.__name__ for each in kinds))
            raise Obstacle(f"a table mixes {names}")
        if issubclass(kind, tuple):
            return self._tuples(kind, values, fixed)
        if kind is NoneType and not fixed:
            return "None"
        if fixed or kind not in (list, range, set, frozenset, dict):
            raise Obstacle(f"typed code cannot hold a {kind.__name__} here")
        if kind is range and sum(map(len, values)) > 10**7:
            raise Obstacle("this range is too long to keep")
        item = self.shape_of(list(chain(*values)))
        if kind in (list, range):
            return Items(item, "list" if kind is list else "view", constant=True)
        value = (
            self.shape_of([v for each in values for v in each.values()]) if kind is dict else None
        )
        # The last word of each entry gives their sorted order.
        return Items(item, "keys", True, value, width(item) + width(value) + 1)

    def _tuples(self, kind: Any, values: Sequence[Any], fixed: bool) -> Shape:
        if kind is not tuple:
            return Fixed(self._parts(values, fixed), *self.named(kind))
        if fixed:
            return Fixed(self._parts(values, fixed))
        lengths = set(map(len, values))
        if len(lengths) == 1 and 0 < max(lengths) <= WIDEST_TUPLE:
            shape = Fixed(self._parts(values, fixed))
            ragged = len(set(shape.parts)) > 1 and not any(type(p) is str for p in shape.parts)
            if ragged or width(shape) > WIDEST_TUPLE:
                with suppress(Obstacle):
                    return Items(self.shape_of(list(chain(*values))), "tuple", constant=True)
            return shape
        return Items(self.shape_of(list(chain(*values))), "tuple", constant=True)

    def _parts(self, values: Sequence[Any], fixed: bool) -> tuple[Shape, ...]:
        return tuple(self.shape_of(column, fixed) for column in zip(*values, strict=True))

    def named(self, kind: Any) -> tuple[str, tuple[str, ...]]:
        """The name and the fields of a `NamedTuple`."""
        own = {
            k
            for k, v in vars(kind).items()
            if callable(v) and (k.startswith("__") or hasattr(tuple, k))
        }
        if kind.__bases__ != (tuple,) or not hasattr(kind, "_fields") or own - HARMLESS:
            raise Obstacle(f"{kind.__name__} is more than a plain NamedTuple")
        if self.classes.setdefault(kind.__name__, kind) is not kind:
            raise Obstacle(f"two classes are named {kind.__name__}")
        return kind.__name__, kind._fields

    def encoded(self, shape: "Shape | None", values: Sequence[Any]) -> Ints:
        """A row of words for each value."""
        if not values or not (columns := self._columns(shape, values)):
            return np.empty((len(values), width(shape)), np.int64)
        return np.array(columns, np.int64).T.copy()

    def _columns(self, shape: "Shape | None", values: Sequence[Any]) -> list[Any]:
        """For each word of the shape, that word of every value."""
        if isinstance(shape, Fixed):
            columns = []
            for index, part in enumerate(shape.parts):
                columns += self._columns(part, [value[index] for value in values])
            return columns
        if isinstance(shape, Items):
            return list(self._addresses(shape, values).T)
        if shape == "float":  # Adding zero makes one word of 0.0 and -0.0.
            return [(np.array(values, np.float64) + 0.0).view(np.int64)]
        if shape == "str":
            return [[*map(self.number, values)]]
        return [values] if width(shape) else []

    def _addresses(self, shape: Items, values: Sequence[Any]) -> Ints:
        table = self.encoded(shape.item, [item for each in values for item in in_fixed_order(each)])
        counts = np.array([*map(len, values)])
        firsts = np.cumsum(counts) - counts
        if shape.kind == "keys":
            order = np.lexsort([*table.T[::-1], np.repeat(firsts, counts)])
            held = [v for each in values for v in each.values()] if shape.value else order.tolist()
            order -= np.repeat(firsts, counts)
            table = np.column_stack([table, self.encoded(shape.value, held), order])
        self.tables.append(table := np.ascontiguousarray(table))
        return np.column_stack([table.ctypes.data + 8 * shape.stride * firsts, counts])

    def decoded(self, shape: "Shape | None", words: Iterator[int]) -> Any:
        """The next value of a row."""
        if shape == "int":
            return next(words)
        if isinstance(shape, Fixed):
            parts = [self.decoded(part, words) for part in shape.parts]
            return self.classes[shape.name]._make(parts) if shape.name else tuple(parts)
        if isinstance(shape, Items):
            return self._decoded_items(shape, words)
        if not width(shape):
            return None
        word = next(words)
        if shape == "float":
            return unpack("d", pack("q", word))[0]
        return bool(word) if shape == "bool" else self.text(word)

    def _decoded_items(self, shape: Items, words: Iterator[int]) -> Any:
        if not shape.constant:
            return tuple(self.decoded(shape.item, words) for _ in range(next(words)))
        address, count = islice(words, 2)
        table = iter((ctypes.c_int64 * (count * shape.stride)).from_address(address))
        entries = [iter(list(islice(table, shape.stride))) for _ in range(count)]
        items = [self.decoded(shape.item, entry) for entry in entries]
        if shape.value:
            return dict(zip(items, [self.decoded(shape.value, e) for e in entries], strict=True))
        return {"tuple": tuple, "keys": frozenset}.get(shape.kind, list)(items)
