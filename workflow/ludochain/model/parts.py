"""States taken apart, so that a reader can find one by setting each of its parts.

A *part* is a field of a named tuple or a dataclass, a place in a tuple, or how many of one item a
collection holds. Only the parts that differ between states are given, and no two states have the
same value in all of them.
"""

import dataclasses
import re
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from itertools import zip_longest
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


class _Absent(Enum):
    """It stands in for a part that only other states have."""

    ABSENT = "–"


ABSENT = _Absent.ABSENT


class Part(NamedTuple):
    #: The names that lead to it from the state, as in ("scores", "1").
    path: Path
    #: What it can be, in order.
    values: list[str]
    #: For each state, an index among those.
    codes: Ints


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
    parts = [part for part in _parts(states, (), places) if len(part.values) > 1]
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


def _parts(column: Sequence[Any], path: Path, places: Pattern = "") -> Iterator[Part]:
    """Those of a value that is given for each state."""
    kinds = set(map(type, column)) - {_Absent}
    composite = {kind for kind in kinds if _has_members(kind) or fields_of(kind) is not None}
    if composite and composite != kinds:  # such as None or a tuple
        yield _whole([ABSENT if type(each) in composite else each for each in column], path)
        rest = [each if type(each) in composite else ABSENT for each in column]
        yield from _parts(rest, path, places)
    elif kinds and all(fields_of(kind) is not None for kind in kinds):
        yield from _fields(column, path, kinds)
    elif kinds and all(map(_has_members, kinds)):
        yield from _members(column, path, places, kinds)
    elif kinds == {str} and (numbers := _numbers_within(column)):
        yield from _parts(numbers, path)
    else:
        yield _whole(column, path)


def _has_members(kind: type) -> bool:
    return issubclass(kind, tuple | frozenset | Bag)


def _whole(column: Sequence[Any], path: Path) -> Part:
    distinct = set(column)
    values = [*distinct & {ABSENT}, *in_fixed_order(distinct - {ABSENT})]
    code = {value: index for index, value in enumerate(values)}
    texts = [*map(in_words, values)]
    if len(set(texts)) < len(texts):  # such as 1 and "1"
        texts = [*map(written, values)]
    return Part(path, texts, np.fromiter(map(code.__getitem__, column), np.int32, len(column)))


def _fields(column: Sequence[Any], path: Path, kinds: set[type]) -> Iterator[Part]:
    if len(kinds) > 1:
        classes = [each if each is ABSENT else type(each).__name__ for each in column]
        yield _whole(classes, _named(path, "kind"))
    in_order = sorted(kinds, key=lambda kind: kind.__name__)
    for field in dict.fromkeys(name for kind in in_order for name in fields_of(kind) or ()):
        having = {kind for kind in kinds if field in (fields_of(kind) or ())}
        values = [getattr(each, field) if type(each) in having else ABSENT for each in column]
        yield from _parts(values, _named(path, field))


def _members(
    column: Sequence[Any], path: Path, places: Pattern, kinds: set[type]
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
                for item, values in zip(items, zip_longest(*rows, fillvalue=ABSENT), strict=True):
                    yield _whole(values, (*path, in_words(item)))
                return
    if not are_tuples or max(lengths) > MOST_PARTS:
        yield _whole(column, path)
        return
    rows = [() if each is ABSENT else each for each in column]
    patterns = places if isinstance(places, tuple) and lengths == {len(places)} else ()
    for place in range(max(lengths)):
        values = tuple(row[place] if place < len(row) else ABSENT for row in rows)
        pattern = patterns[place] if patterns else ""
        if isinstance(pattern, tuple) and _fits(values, pattern):
            yield from _parts(values, path, pattern)
        elif isinstance(pattern, str) and pattern:
            yield from _parts(values, _named(path, pattern))
        else:
            yield from _parts(values, (*path, str(place + 1)))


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
