"""Reads and sets what a mutable object holds, so that a program's values can be put back."""

from collections import deque
from collections.abc import Collection
from contextlib import suppress
from operator import is_
from types import CellType, FunctionType
from typing import Any, NamedTuple

COLLECTIONS = dict, list, set, deque


class Names(NamedTuple):
    """Some of a module's names. The program may be using the others."""

    space: dict[str, Any]
    names: Collection[str]


class Contents(NamedTuple):
    #: A dict's keys, or the names of some attributes. Any other collection has only values.
    keys: list[Any]
    values: list[Any]

    def is_same(self, other: "Contents") -> bool:
        ours, theirs = self.keys + self.values, other.keys + other.values
        return len(ours) == len(theirs) and all(map(is_, ours, theirs))


def contents_of(holder: Any) -> Contents:
    """The holder is one of `COLLECTIONS`, `Names`, a class, a function or a cell."""
    if isinstance(holder, list | deque):
        return Contents([], list(holder))
    if isinstance(holder, set):
        return Contents([], list(set.__iter__(holder)))
    named = holder if isinstance(holder, dict) else _named(holder)
    return Contents(list(named), list(named.values()))


def put(holder: Any, contents: Contents) -> bool:
    """Make it hold these, and say whether that changed it."""
    if contents_of(holder).is_same(contents):
        return False
    if isinstance(holder, list | deque | set):
        holder.clear()
        (holder.update if isinstance(holder, set) else holder.extend)(contents.values)
    elif isinstance(holder, dict):
        holder.clear()
        for key, value in zip(*contents, strict=True):
            holder[key] = value
    else:
        _put_named(holder, dict(zip(*contents, strict=True)))
    return True


def _named(holder: Any) -> dict[str, Any]:
    if isinstance(holder, Names):
        return {name: holder.space[name] for name in holder.names if name in holder.space}
    if isinstance(holder, FunctionType):
        return {"__code__": holder.__code__, "__defaults__": holder.__defaults__}
    if isinstance(holder, CellType):
        with suppress(ValueError):  # Its variable has no value yet.
            return {"cell_contents": holder.cell_contents}
        return {}
    return dict(vars(holder))


def _put_named(holder: Any, wanted: dict[str, Any]) -> None:
    held = _named(holder)
    for name in held.keys() - wanted.keys():
        if isinstance(holder, Names):
            del holder.space[name]
        else:
            delattr(holder, name)
    for name, value in wanted.items():
        if name in held and held[name] is value:
            continue
        if isinstance(holder, Names):
            holder.space[name] = value
        else:
            setattr(holder, name, value)
