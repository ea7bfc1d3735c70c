"""States taken apart, so that a reader can find one by setting each of its parts.

A *part* is a field of a named tuple or a dataclass, a place in a tuple, or how many of one item a
collection holds. Only the parts that differ between states are given, and no two states have the
same value in all of them. The total and the size of a collection are *derived* parts: they tell no
states apart, but a rule of thumb may turn on them.
"""

import dataclasses
import math
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum
from itertools import zip_longest
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ludochain.arrays import Ints
from ludochain.model.bag import Bag
from ludochain.model.names import in_fixed_order, written

#: A collection with more places or different items than this is one part.
MOST_PARTS = 64
#: More texts than this are taken apart at their numbers, if those are all that differs.
FEW_TEXTS = 30
NUMBER = re.compile(r"(?<![\w.])(-?\d{1,15})(?![\w.])")

#: A name for a value, or for each place in it, as in the pattern of an assignment.
Pattern: TypeAlias = "str | tuple[Pattern, ...]"
Path: TypeAlias = tuple[str, ...]
#: A step of Python from a value to a part of it: its "field" or "place", the "count" of an item or
#: whether it "has" it, or the "call" of a function on it; and which field, place, item or function.
Step: TypeAlias = tuple[str, str]
Steps: TypeAlias = Sequence[Step] | None


class _Absent(Enum):
    """It stands in for a part that only other states have."""

    ABSENT = "–"


ABSENT = _Absent.ABSENT


class Part(NamedTuple):
    #: The names that lead to it from the state, as in ("scores", "#1").
    path: Path
    #: What it can be, in order.
    values: list[str]
    #: For each state, an index among those.
    codes: Ints
    #: How Python gets to it from the state. None if it cannot.
    steps: Steps = None
    #: Each of the `values` as a literal of Python, or empty if it has none.
    literals: Sequence[str] = ()

    @property
    def is_derived(self) -> bool:
        return bool(self.steps and self.steps[-1][0] == "call")

    @property
    def is_count(self) -> bool:
        """Whether it is how many of one item a collection holds."""
        return bool(self.steps and self.steps[-1][0] in ("count", "has"))


def place_name(index: int) -> str:
    """What a reader is told for a place in a tuple that has no name of its own."""
    return f"#{index + 1}"


def fields_of(kind: type) -> Sequence[str] | None:
    """The fields of a named tuple or a dataclass. None for any other class."""
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    return getattr(kind, "_fields", None) if issubclass(kind, tuple) else None


def in_words(value: Any) -> str:
    """One value, without the marks that only Python needs."""
    if value is ABSENT:
        return str(ABSENT.value)
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, Bag):
        counts = ((value.count(item), in_words(item)) for item in value.distinct)
        return " + ".join(f"{n} × {item}" if n > 1 else item for n, item in counts) or "empty"
    return value if type(value) is str and value.isprintable() and value else written(value)


def taken_apart(states: Sequence[Hashable], whole: str, places: Pattern = "") -> list[Part]:
    """`whole` names a state, and `places` may name the places in one that is a plain tuple."""
    parts = [part for part in _parts(states, (), (), places) if len(part.values) > 1]
    parts = [part._replace(path=_with_name(part.path, whole)) for part in parts]
    copy = _copy_numbers(parts, len(states))
    if copy.any():
        parts.append(Part(("which of those alike",), [*map(str, range(1, copy.max() + 2))], copy))
    return parts


def _with_name(path: Path, whole: str) -> Path:
    return path[1:] if path[:1] == ("",) else (whole, *path)


def _named(path: Path, name: str) -> Path:
    """A path that begins with a name of its own is marked, since it needs none for the whole."""
    return (*(path or [""]), name)


def _copy_numbers(parts: list[Part], count: int) -> Ints:
    """For each state, how many earlier ones have the same parts."""
    if not parts:
        return np.arange(count)
    codes = np.array([part.codes for part in parts])
    order = np.lexsort(codes)
    is_first = np.diff(codes[:, order], prepend=-1).any(axis=0)
    copy = np.empty(count, np.int64)
    copy[order] = np.arange(count) - np.maximum.accumulate(np.arange(count) * is_first)
    return copy


def _then(steps: Steps, kind: str, detail: object) -> Steps:
    return None if steps is None or detail == "" else (*steps, (kind, str(detail)))


def _literal(value: Any) -> str:
    if type(value) in (str, bool, type(None)) or (type(value) is float and math.isfinite(value)):
        return repr(value)
    return written(int(value)) if isinstance(value, Integral) else ""


def _parts(column: Sequence[Any], path: Path, steps: Steps, places: Pattern = "") -> Iterator[Part]:
    """Those of a value that is given for each state."""
    kinds = set(map(type, column)) - {_Absent}
    composite = {kind for kind in kinds if _has_members(kind) or fields_of(kind) is not None}
    if composite and composite != kinds:  # such as None or a tuple
        yield _whole([ABSENT if type(each) in composite else each for each in column], path, steps)
        rest = [each if type(each) in composite else ABSENT for each in column]
        yield from _parts(rest, path, steps, places)
    elif kinds and all(fields_of(kind) is not None for kind in kinds):
        yield from _fields(column, path, steps, kinds)
    elif kinds and all(map(_has_members, kinds)):
        yield from _members(column, path, steps, places, kinds)
        if steps is not None and not isinstance(places, tuple):
            yield from _derived(column, path, steps)
    elif kinds == {str} and (numbers := _numbers_within(column)):
        yield from _parts(numbers, path, None)
    else:
        yield _whole(column, path, steps)


def _has_members(kind: type) -> bool:
    return issubclass(kind, tuple | frozenset | Bag)


def _derived(column: Sequence[Any], path: Path, steps: Steps) -> Iterator[Part]:
    """A collection's size and total, unless it is only ever a pair or less."""
    distinct = set(column) - {ABSENT}
    if len(lengths := set(map(len, distinct))) == 1 and max(lengths) <= 2:
        return
    functions: dict[str, Callable[[Any], int]] = {"size": len}
    if all(type(item) is int for each in distinct for item in each):
        functions["total"] = sum
    for name, function in functions.items():
        found = {each: function(each) for each in distinct}
        values = [found.get(each, ABSENT) for each in column]
        yield _whole(values, (*path, name), _then(steps, "call", function.__name__))


def _whole(column: Sequence[Any], path: Path, steps: Steps) -> Part:
    distinct = set(column)
    values = [*distinct & {ABSENT}, *in_fixed_order(distinct - {ABSENT})]
    code = {value: index for index, value in enumerate(values)}
    texts = [*map(in_words, values)]
    if len(set(texts)) < len(texts):  # such as 1 and "1"
        texts = [*map(written, values)]
    codes = np.fromiter(map(code.__getitem__, column), np.int32, len(column))
    if all(isinstance(value, Enum) for value in values):
        names = ["" if value is ABSENT else repr(value.name) for value in values]
        return Part(path, texts, codes, _then(steps, "field", "name"), names)
    return Part(path, texts, codes, steps, [*map(_literal, values)])


def _fields(column: Sequence[Any], path: Path, steps: Steps, kinds: set[type]) -> Iterator[Part]:
    if len(kinds) > 1:
        classes = [each if each is ABSENT else type(each).__name__ for each in column]
        yield _whole(classes, _named(path, "kind"), _then(steps, "field", "__class__.__name__"))
    in_order = sorted(kinds, key=lambda kind: kind.__name__)
    for field in dict.fromkeys(name for kind in in_order for name in fields_of(kind) or ()):
        having = {kind for kind in kinds if field in (fields_of(kind) or ())}
        values = [getattr(each, field) if type(each) in having else ABSENT for each in column]
        yield from _parts(values, _named(path, field), _then(steps, "field", field))


def _members(
    column: Sequence[Any], path: Path, steps: Steps, places: Pattern, kinds: set[type]
) -> Iterator[Part]:
    present = [each for each in column if each is not ABSENT]
    lengths, are_tuples = set(map(len, present)), all(issubclass(kind, tuple) for kind in kinds)
    if len(lengths) > 1 or not are_tuples:
        distinct = set(present)
        items = in_fixed_order({item for each in distinct for item in each})
        if len(items) <= MOST_PARTS:
            counts = {each: tuple(map([*each].count, items)) for each in distinct}
            if len(set(counts.values())) == len(distinct):  # Their order does not matter.
                rows = [counts.get(each, ()) for each in column]
                how = "has" if any(issubclass(kind, frozenset) for kind in kinds) else "count"
                for item, held in zip(items, zip_longest(*rows, fillvalue=ABSENT), strict=True):
                    yield _whole(held, (*path, in_words(item)), _then(steps, how, _literal(item)))
                return
    if not are_tuples or max(lengths) > MOST_PARTS:
        yield _whole(column, path, steps)
        return
    rows = [() if each is ABSENT else each for each in column]
    patterns = places if isinstance(places, tuple) and lengths == {len(places)} else ()
    for place in range(max(lengths)):
        values = [row[place] if place < len(row) else ABSENT for row in rows]
        pattern, onward = patterns[place] if patterns else "", _then(steps, "place", place)
        if isinstance(pattern, tuple) and _fits(values, pattern):
            yield from _parts(values, path, onward, pattern)
        elif isinstance(pattern, str) and pattern:
            yield from _parts(values, _named(path, pattern), onward)
        else:
            yield from _parts(values, (*path, place_name(place)), onward)


def _fits(column: Sequence[Any], pattern: tuple[Pattern, ...]) -> bool:
    """Whether the pattern has a name for every place in these values."""
    is_named = all(isinstance(name, str) and name for name in pattern)
    return is_named and all(type(each) is tuple and len(each) == len(pattern) for each in column)


def _numbers_within(texts: Sequence[Any]) -> list[tuple[int, ...]] | None:
    """Each text's numbers, if the texts are many and differ in nothing else."""
    if len(distinct := set(texts)) <= FEW_TEXTS or ABSENT in distinct:
        return None
    pieces = [NUMBER.split(text) for text in texts]
    if len({tuple(each[::2]) for each in pieces}) > 1:
        return None
    return [tuple(map(int, each[1::2])) for each in pieces]
