"""What a card's conditions can look at: what a written policy sees, and sums of that.

A *reading* is one number or name in the state at which the move began, or in an argument of the
nested call that offers the choice. A *feature* is a reading, or the sum or the difference of two.
"""

import ast
from collections import namedtuple
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.model.parts import Part, Step, taken_apart
from ludochain.policies.words import arguments_in, spaced

#: Only so many readings are paired for sums and differences.
MOST_PAIRED = 12
#: Past this, sums of whole numbers might not be exact.
LARGEST = 2**40
#: The Python for each kind of `Step`, given what it is taken from and its detail.
SOURCES = {
    "field": "{}.{}",
    "place": "{}[{}]",
    "count": "{}.count({})",
    "has": "int({1} in {0})",
    "call": "{1}({0})",
}


class Reading(NamedTuple):
    words: str
    #: The argument that it is in. Empty for the state.
    argument: str
    #: The way to it from there. None if the rules are not in Python.
    steps: Sequence[Step] | None
    #: For each decision: the number, or an index among the `names`. NaN if there is none.
    values: Floats
    #: Whether it is how many of one item a collection holds.
    is_count: bool
    #: Each in words and in Python. Empty for a number.
    names: Sequence[tuple[str, str]] = ()

    @property
    def may_be_missing(self) -> bool:
        return bool(np.isnan(self.values).any())

    def source(self, state: str) -> str:
        """The expression that reads it, in a policy whose first parameter has this name."""
        source = self.argument or state
        for kind, detail in self.steps or ():
            source = SOURCES[kind].format(source, detail)
        return source


class Feature(NamedTuple):
    first: Reading
    #: What is added to the first or, with the sign -1, taken from it.
    second: Reading | None = None
    sign: int = 1

    @property
    def readings(self) -> list[Reading]:
        return [self.first, self.second] if self.second else [self.first]

    def values(self, decisions: Ints | slice) -> Floats:
        first = self.first.values[decisions]
        return first + self.sign * self.second.values[decisions] if self.second else first


def state_readings(parts: Sequence[Part], states: Ints, in_python: bool) -> list[Reading]:
    """`states` has each decision's state."""
    found = (_reading(part, part.codes[states], "", in_python) for part in parts)
    return [reading for reading in found if reading]


def argument_readings(
    calls: Sequence[str],
    call: Ints,
    parameters: Mapping[str, str],
    state_is_simple: bool,
    in_python: bool,
) -> list[Reading]:
    """`call` has each decision's index among the `calls`, which are names as in `by_choice`."""
    told = [dict(each.split("=", 1) for each in arguments_in(name)) for name in calls]
    functions = [name.partition("(")[0] for name in calls]
    found = []
    for name in dict.fromkeys(key for arguments in told for key in arguments if key != "choices"):
        values = _values_of(name, told, parameters)
        if not values:
            continue
        if name not in parameters and _may_be_the_state(
            name, told, functions, values, state_is_simple
        ):
            continue
        given = [index for index, value in enumerate(values) if value is not None]
        for part in taken_apart([values[index] for index in given], name) if given else ():
            codes = np.full(len(calls), -1)
            codes[given] = part.codes
            if part.steps and part.path[0] != name:
                part = part._replace(path=(name, *part.path))
            if reading := _reading(part, codes[call], name, in_python):
                found.append(reading)
    return found


def _values_of(
    name: str, told: list[dict[str, str]], parameters: Mapping[str, str]
) -> list[Hashable] | None:
    """What a policy gets for this argument at each call. None if that cannot be told.

    A call's name leaves out an argument that equals the game's parameter of its name, and a policy
    gets that parameter, or else None, from a call without the argument.
    """
    texts = [each.get(name, parameters.get(name, "None")) for each in told]
    try:
        values = {text: _literal(ast.parse(text, mode="eval").body) for text in set(texts)}
    except (SyntaxError, ValueError, TypeError):
        return None
    return [values[text] for text in texts]


def _may_be_the_state(
    name: str,
    told: list[dict[str, str]],
    functions: list[str],
    values: list[Hashable],
    state_is_simple: bool,
) -> bool:
    """Whether a call may lack this argument only in its name, which leaves out the state."""
    lacking = {function for function, each in zip(functions, told, strict=True) if name not in each}
    has_its_shape = any(isinstance(value, tuple) for value in values) != state_is_simple
    having = {function for function, each in zip(functions, told, strict=True) if name in each}
    return bool(lacking & having or (lacking - {""} and has_its_shape))


def _literal(node: ast.expr) -> Hashable:
    """A value with the same parts as the one that was written. Raises `ValueError`."""
    match node:
        case ast.Tuple(members) | ast.List(members):
            return tuple(map(_literal, members))
        case ast.Call(ast.Name("frozenset"), members, []):
            return frozenset(*map(ast.literal_eval, members))
        case ast.Call(ast.Name(kind), [], fields) if fields:
            record = _record(kind, tuple(str(field.arg) for field in fields))
            return record(*(_literal(field.value) for field in fields))  # type: ignore[no-any-return]
    hash(value := ast.literal_eval(node))
    return value  # type: ignore[no-any-return]


@cache
def _record(kind: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(kind, fields)


def _reading(part: Part, codes: Ints, argument: str, in_python: bool) -> Reading | None:
    """The code -1 is for a call without the argument. None if a policy could not read the part."""
    used = np.flatnonzero(np.bincount(codes[codes >= 0])).tolist()
    if in_python and (part.steps is None or not all(part.literals[code] for code in used)):
        return None
    numbers = [_number(part.literals[code]) for code in used]
    by_code = np.full(len(part.values) + 1, np.nan)
    are_numbers = None not in numbers
    by_code[used] = numbers if are_numbers else used
    names = [] if are_numbers else list(zip(part.values, part.literals, strict=True))
    steps = part.steps if in_python else None
    return Reading(_in_words(part), argument, steps, by_code[codes], part.is_count, names)


def _number(literal: str) -> float | None:
    with suppress(ValueError):
        if abs(value := float(literal)) < LARGEST:
            return value
    return None


def _in_words(part: Part) -> str:
    *before, last = map(spaced, part.path)
    if part.is_count:
        return f"count of {part.path[-1]} in {' '.join(before)}"
    return f"{last} of {' '.join(before)}" if part.is_derived else " ".join([*before, last])


def features_of(readings: Sequence[Reading]) -> list[Feature]:
    """The plainest first. A reading that never varies, or that repeats another, is left out."""
    distinct: dict[bytes, Reading] = {}
    for reading in readings:
        if not (reading.values == reading.values[0]).all():
            distinct.setdefault(reading.values.tobytes(), reading)
    amounts = [each for each in distinct.values() if _is_whole(each) and not each.is_count]
    # A call's arguments are what was just rolled or drawn, so they are the last to be left out.
    amounts = amounts[-MOST_PAIRED:]
    pairs = [Feature(*pair, sign) for pair in combinations(amounts, 2) for sign in (1, -1)]
    return [*map(Feature, distinct.values()), *pairs]


def _is_whole(reading: Reading) -> bool:
    return not reading.names and not (np.floor(reading.values) < reading.values).any()
