"""Which values can be states, and when two of them are the same state."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from ludochain.games.python.script import Mistake
from ludochain.model.names import parts_of, shown

#: Python compares instances of these by their values alone, whatever their classes.
VALUES = tuple, frozenset, int, float, str
_PLAIN = "builtins", "numpy"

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


def has_rival_classes(defined: Iterable[Any]) -> bool:
    """Whether two of these are classes whose instances Python could take for each other."""
    classes = {each for each in defined if isinstance(each, type)}
    classes |= {v for each in classes for v in vars(each).values() if isinstance(v, type)}
    return sum(map(_is_named, classes)) > 1


def _is_named(kind: type) -> bool:
    return issubclass(kind, VALUES) and kind.__module__ not in _PLAIN


class Typed:
    """A state that differs from an equal one with another named class in the same place.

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
