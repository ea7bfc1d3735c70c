"""Reads and sets what a mutable object holds, so that it can be put back as it was.

A *holder* is a list, dict, set or deque, a NumPy array, a cell, a function, a class, an object with
slots, or some `Names` of a module. Any other object keeps its attributes in a dict.
"""

import sys
from collections import OrderedDict, deque
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from operator import is_
from types import CellType, FunctionType, MemberDescriptorType
from typing import Any, NamedTuple

from ludochain.games.python.reach import is_users

#: A subclass's own methods are never called, since they may refuse a change or do more.
COLLECTIONS: tuple[Any, ...] = list, OrderedDict, dict, set, deque


class Names(NamedTuple):
    """Some of a module's names. The program may be using the others."""

    space: dict[str, Any]
    names: Collection[str]


class Contents(NamedTuple):
    #: A dict's keys, or the names of some attributes. Any other holder has only values.
    keys: list[Any]
    values: list[Any]
    #: An array's numbers.
    data: bytes = b""

    def is_same(self, other: "Contents") -> bool:
        same_values = _are_same(self.values, other.values)
        return same_values and _are_same(self.keys, other.keys) and self.data == other.data


#: Some holders, each with what it held at one time.
Snapshot = list[tuple[Any, Contents]]


def _are_same(ours: list[Any], theirs: list[Any]) -> bool:
    return len(ours) == len(theirs) and all(map(is_, ours, theirs))


def holds_data(value: Any) -> bool:
    """Whether it is a holder that is not code."""
    kind: Any = type(value)
    if _base(kind) or kind is CellType or _slots(kind):
        return True
    return _is_array(value) and value.flags.writeable and not value.dtype.hasobject


def contents_of(holder: Any) -> Contents:
    if type(holder) is list:  # the usual case, and so made quick
        return Contents([], holder.copy())
    base = _base(holder.__class__)
    if base in (dict, OrderedDict):
        return Contents(list(base.keys(holder)), list(base.values(holder)))
    if base:
        return Contents([], list(base.__iter__(holder)))
    if _is_array(holder):
        return Contents([], [], holder.tobytes())
    named = _named(holder)
    return Contents(list(named), list(named.values()))


def put(holder: Any, contents: Contents) -> Contents | None:
    """Make it hold these. Gives what it held before, unless that was the same."""
    before, base = contents_of(holder), _base(holder.__class__)
    if before.is_same(contents):
        return None
    if base in (dict, OrderedDict):
        # The program may be going through the keys.
        if not _are_same(before.keys, contents.keys):
            base.clear(holder)
        for key, value in zip(contents.keys, contents.values, strict=True):
            base.__setitem__(holder, key, value)
    elif base:
        base.clear(holder)
        (set.update if base is set else base.extend)(holder, contents.values)
    elif _is_array(holder):
        holder.flat = sys.modules["numpy"].frombuffer(contents.data, holder.dtype)
    else:
        _put_named(holder, dict(zip(contents.keys, contents.values, strict=True)))
    return before


@lru_cache(maxsize=256)
def _base(kind: Any) -> Any:
    return next((base for base in COLLECTIONS if issubclass(kind, base)), None)


@lru_cache(maxsize=256)
def _slots(kind: Any) -> dict[str, Any]:
    """The slots that the user's own classes give an object, by name."""
    attributes = (each for base in filter(is_users, kind.__mro__) for each in vars(base).items())
    return {name: slot for name, slot in attributes if type(slot) is MemberDescriptorType}


def _is_array(value: Any) -> bool:
    """Planning a run does not import NumPy, and there is no array until something has."""
    return type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)


def _named(holder: Any) -> dict[str, Any]:
    if isinstance(holder, Names):
        return {name: holder.space[name] for name in holder.names if name in holder.space}
    if isinstance(holder, FunctionType):
        return {"__code__": holder.__code__, "__defaults__": holder.__defaults__}
    if isinstance(holder, type):
        return dict(vars(holder))
    found = {}
    for name in ["cell_contents"] if isinstance(holder, CellType) else _slots(holder.__class__):
        with suppress(AttributeError, ValueError):  # It has no value yet.
            found[name] = object.__getattribute__(holder, name)
    return found


def _put_named(holder: Any, wanted: dict[str, Any]) -> None:
    held = _named(holder)
    changed = {k: value for k, value in wanted.items() if k not in held or held[k] is not value}
    if isinstance(holder, Names):
        for name in held.keys() - wanted.keys():
            del holder.space[name]
        holder.space.update(changed)
        return
    base: Any = type if isinstance(holder, type) else object
    for name in held.keys() - wanted.keys():
        base.__delattr__(holder, name)
    for name, value in changed.items():
        base.__setattr__(holder, name, value)
