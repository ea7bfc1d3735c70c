"""Nested calls that see what they would have seen when they were yielded.

A generator's body runs only when it is read. By then its caller has gone on, and may have changed a
list that it passed, or a variable that they share. Running each call at once would open every way
through a move, where a game that is played takes one. So its arguments and closure are copied.
"""

import copy
import dataclasses
import gc
from collections.abc import Hashable, Iterable, Iterator
from enum import Enum
from fractions import Fraction
from inspect import CO_VARARGS, CO_VARKEYWORDS
from itertools import islice
from types import CellType, FunctionType, GeneratorType, ModuleType
from typing import Any, TypeAlias

from ludochain.games.python.reach import ATOMS
from ludochain.model.names import parts_of
from ludochain.model.sets import OrderedSet

Generator: TypeAlias = "GeneratorType[Any, Any, Any]"

#: So many large tuples are remembered to be immutable, as a cached table that is passed on is.
LARGE, MOST_REMEMBERED = 32, 10_000
COLLECTIONS = {list, dict, OrderedSet}
#: What a generator expression usually goes through. `copy.deepcopy` is slow for these, and would
#: not copy the function of a `map`.
ITERATORS = {enumerate, filter, map, type(iter(())), type(iter([])), type(iter(range(0)))}


class Snapshots:
    def __init__(self, constants: dict[int, Any], most_outcomes: int) -> None:
        #: What the rules hold once they are loaded, by `id`. These are not copied, since they may
        #: be large tables, or be compared with `is`.
        self.constants, self._most_outcomes = constants, most_outcomes
        self._immutable: dict[int, Any] = {}

    def of(self, call: Generator, state: Hashable) -> Generator:
        """A generator that gives what this call would give if it were run now."""
        if not (frame := call.gi_frame):
            return call
        if call.gi_suspended:
            return self._run_now(call, state)
        if not call.gi_code.co_freevars:
            for value in frame.f_locals.values():
                if not (value is state or type(value) in ATOMS or self.is_fixed(value)):
                    break
            else:
                return call
        try:
            return _Copier(self, state).generator(call)
        except (TypeError, copy.Error):
            return self._run_now(call, state)

    def is_fixed(self, value: Any) -> bool:
        """Whether it cannot change, or is one of the rules' constants."""
        kind = type(value)
        if kind in ATOMS or id(value) in self._immutable:
            return True
        if kind in COLLECTIONS:
            return id(value) in self.constants
        if issubclass(kind, (tuple, frozenset)):
            fixed = _are_atoms(value) or all(map(self.is_fixed, value))
            if fixed and len(value) > LARGE and len(self._immutable) < MOST_REMEMBERED:
                self._immutable[id(value)] = value
            return fixed
        if id(value) in self.constants or issubclass(kind, Fraction | Enum | type | ModuleType):
            return True
        if dataclasses.is_dataclass(kind) and value.__dataclass_params__.frozen:
            return all(self.is_fixed(getattr(value, name)) for name in value.__dataclass_fields__)
        return kind is object or (kind is FunctionType and not value.__closure__)

    def _run_now(self, call: Generator, state: Hashable) -> Generator:
        """For a call that has begun, or that holds something which cannot be copied."""
        outcomes = []
        for outcome in islice(call, self._most_outcomes + 1):
            if type(outcome) is tuple:
                outcome = tuple(
                    self.of(part, state) if type(part) is GeneratorType else part
                    for part in outcome
                )
            outcomes.append(outcome)
        again: Any = (outcome for outcome in outcomes)
        again.__name__ = call.__name__
        return again  # type: ignore[no-any-return]


class _Copier(dict[int, Any]):
    """It holds each copy by the `id` of its original, and is `copy.deepcopy`'s memo too."""

    def __init__(self, snapshots: Snapshots, state: Hashable) -> None:
        self.snapshots, self.state = snapshots, state

    def get(self, key: int, default: Any = None) -> Any:
        return self[key] if key in self else self.snapshots.constants.get(key, default)

    def copied(self, value: Any) -> Any:
        kind = type(value)
        if kind in ATOMS or value is self.state or self.snapshots.is_fixed(value):
            return value
        if id(value) in self:
            return self[id(value)]
        if kind is list:
            self[id(value)] = items = list[Any]()
            items += value if _are_atoms(value) else map(self.copied, value)
            return items
        if kind is dict:
            self[id(value)] = table = dict[Any, Any]()
            flat = _are_atoms(value.values())
            table |= value if flat else {key: self.copied(item) for key, item in value.items()}
            return table
        if kind is OrderedSet:  # Its members are hashable, and so do not change.
            return self.setdefault(id(value), value.copy())
        if kind is tuple:
            return tuple(map(self.copied, value))
        if kind is FunctionType:
            return self._function(value)
        if kind is GeneratorType:
            return self.setdefault(id(value), self.generator(value))
        if kind in ITERATORS:
            make, given, *place = value.__reduce__()
            self[id(value)] = again = make(*map(self.copied, given))
            if place and place != [None]:
                again.__setstate__(*place)
            return again
        # A part of the state may be an object that is equal only to itself.
        self.update((id(part), part) for part in _within(self.state))
        return copy.deepcopy(value, self)

    def generator(self, call: Generator) -> Generator:
        if call.gi_suspended or not call.gi_frame:
            raise copy.Error
        code = call.gi_code
        if code.co_freevars:
            # A generator holds its function, whose cells other functions may share.
            held = (each for each in gc.get_referents(call) if type(each) is FunctionType)
            function = self.copied(next(each for each in held if each.__code__ is code))
        else:
            function = FunctionType(code, call.gi_frame.f_globals)
        given, names = call.gi_frame.f_locals, iter(code.co_varnames)
        arguments = [self.copied(given[name]) for name in islice(names, code.co_argcount)]
        keywords = {}
        for name in islice(names, code.co_kwonlyargcount):
            keywords[name] = self.copied(given[name])
        if code.co_flags & CO_VARARGS:
            arguments += self.copied(given[next(names)])
        if code.co_flags & CO_VARKEYWORDS:
            keywords |= self.copied(given[next(names)])
        again = function(*arguments, **keywords)
        again.__name__ = call.__name__
        return again  # type: ignore[no-any-return]

    def _function(self, function: FunctionType) -> FunctionType:
        new = [cell for cell in function.__closure__ or () if id(cell) not in self]
        self.update((id(cell), CellType()) for cell in new)
        cells = tuple(self[id(cell)] for cell in function.__closure__ or ())
        again = self[id(function)] = FunctionType(
            function.__code__, function.__globals__, function.__name__, function.__defaults__, cells
        )
        again.__kwdefaults__, again.__dict__ = function.__kwdefaults__, function.__dict__
        for cell in new:
            for contents in gc.get_referents(cell):  # none, if its variable has no value yet
                self[id(cell)].cell_contents = self.copied(contents)
        return again


def _are_atoms(values: Iterable[Any]) -> bool:
    return ATOMS.issuperset(map(type, values))


def _within(state: Any) -> Iterator[Any]:
    if type(state) not in ATOMS:
        yield state
        for part in parts_of(state):
            yield from _within(part)
