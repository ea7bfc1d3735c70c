"""The values that rules yield: which can be states, weights and amounts, and which are equal."""

import math
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from ludochain.games.python.script import Mistake
from ludochain.model import sets
from ludochain.model.names import parts_of, shown
from ludochain.model.rules import LARGEST_AMOUNT

#: Python compares instances of these by their values alone, whatever their classes.
VALUES = tuple, frozenset, int, float, str
_PLAIN = "builtins", "numpy", sets.__name__

#: What is left of a sum like 1 - 0.7 - 0.3 is this small, and has only a few binary digits.
LARGEST_RESIDUE, RESIDUE_BITS = 1e-12, 12

EXACTLY = 'Write the chances exactly, as in Fraction("0.7").'

Path = tuple[Hashable, ...]


def check_state(state: Any) -> None:
    try:
        hash(state)
    except TypeError as error:
        raise Mistake(
            f"{shown(state)} cannot be a state ({error}). Use a tuple for a list, a frozenset for "
            "a set, and frozen=True on a dataclass."
        ) from None
    kind: Any = type(state)
    if state is not None and kind.__hash__ is object.__hash__:
        raise Mistake(
            f"a {type(state).__name__} cannot be a state, since no two are ever equal. Use a "
            "tuple, a NamedTuple or a frozen dataclass."
        )


def has_rival_classes(values: Iterable[Any]) -> bool:
    """Whether these have, or are, two classes whose instances Python could take for each other."""
    classes = {each if isinstance(each, type) else type(each) for each in values}
    return sum(map(_is_named, classes)) > 1


def _is_named(kind: type) -> bool:
    return issubclass(kind, VALUES) and kind.__module__ not in _PLAIN


class Typed:
    """A wrapper that keeps equal states apart if they are made of different named classes.

    So `Roll(0)` is not `Move(0)`. The plain `(0,)` is whichever of them it is first compared with.
    """

    __slots__ = "classes", "state"

    def __init__(self, state: Hashable) -> None:
        self.state, self.classes = state, dict(_classes(state, ()))

    def __hash__(self) -> int:
        return hash(self.state)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Typed) or self.state != other.state:
            return False
        if self.classes != other.classes:
            if (both := self.classes | other.classes) != other.classes | self.classes:
                return False
            self.classes = other.classes = both
        return True


def _classes(value: Any, path: Path) -> Iterator[tuple[Path, type]]:
    if type(value) in (int, str, bool):
        return
    if _is_named(type(value)):
        yield path, type(value)
    for place, part in enumerate(parts_of(value)):
        yield from _classes(part, (*path, part if isinstance(value, frozenset) else place))


def bare(state: Any) -> Hashable:
    """As the rules gave it."""
    return state.state if type(state) is Typed else state


def exactly(weight: Any) -> Fraction | None:
    """None unless it is a finite number."""
    if type(weight).__name__ == "bool":  # numpy's too
        return Fraction(int(weight))
    if isinstance(weight, Rational):
        return Fraction(int(weight.numerator), int(weight.denominator))
    return Fraction(float(weight)) if isinstance(weight, Real) and math.isfinite(weight) else None


def is_rounded(weight: Any) -> bool:
    """Whether it is a float that may not be the number that was meant."""
    return isinstance(weight, Real) and not isinstance(weight, Rational) and bool(weight % 1)


def is_residue(weight: Any) -> bool:
    """Whether it looks like the rounding error of a difference that should be 0."""
    if not (is_rounded(weight) and 1e-20 < abs(weight) < LARGEST_RESIDUE):
        return False
    return Fraction(float(weight)).numerator.bit_length() <= RESIDUE_BITS


def amount_of(event: str, amount: Any) -> float:
    if type(amount) is not int and type(amount).__name__ != "bool" and not isinstance(amount, Real):
        raise Mistake(f"the amount of {shown(event)} is {shown(amount)}, which is not a number.")
    if amount and not 1 / LARGEST_AMOUNT <= abs(amount) <= LARGEST_AMOUNT:
        raise Mistake(
            f"the amount of {shown(event)} is {shown(amount)}. Its size must be 0, or from "
            f"{1 / LARGEST_AMOUNT:g} to {LARGEST_AMOUNT:g}."
        )
    return float(amount)
