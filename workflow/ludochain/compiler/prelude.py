"""Python's built-in functions and methods, written in the subset that is compiled.

They are translated like any helper of the rules, and so get the same checks. Where a `key` is
given, the translator passes the list of its values.
"""

from collections.abc import Iterable, Sequence
from operator import index as whole
from typing import Any


def total(items: Iterable[int], start: int = 0) -> int:
    for each in items:
        start += whole(each)  # How Python sums floats depends on its version.
    return start


def any_of(items: Iterable[Any]) -> bool:
    for each in items:  # noqa: SIM110
        if each:
            return True
    return False


def all_of(items: Iterable[Any]) -> bool:
    for each in items:  # noqa: SIM110
        if not each:
            return False
    return True


def count(items: Sequence[Any], wanted: Any) -> int:
    found = 0
    for index in range(len(items)):
        found += items[index] == wanted
    return found


def extreme(items: Sequence[Any], keys: Sequence[Any], greatest: bool) -> Any:
    best = 0
    for index in range(1, len(keys)):
        if keys[index] > keys[best] if greatest else keys[index] < keys[best]:
            best = index
    return items[best]


def in_order(items: list[Any], keys: list[Any], reverse: bool) -> list[Any]:
    """Insertion sort, in place. The two lists may be the same one."""
    for last in range(1, len(items)):
        item, key, index = items[last], keys[last], last
        while index and (keys[index - 1] < key if reverse else key < keys[index - 1]):
            items[index], keys[index] = items[index - 1], keys[index - 1]
            index -= 1
        items[index], keys[index] = item, key
    return items


def in_own_order(items: list[Any], reverse: bool) -> list[Any]:
    return in_order(items, items, reverse)


def distinct(items: list[Any]) -> list[Any]:
    return [each for index, each in enumerate(items) if items.index(each) == index]


def quotient_and_remainder(number: int, divisor: int) -> tuple[int, int]:
    return number // divisor, number % divisor


def absolute(number: float) -> float:
    return -number if number < 0 else +number


def combinations(among: int, chosen: int) -> int:
    if whole(among) < 0 or whole(chosen) < 0:
        raise ValueError
    found = 1
    for taken in range(min(chosen, among + 1)):
        found = found * (among - taken) // (taken + 1)
    return found


def bit_count(number: int) -> int:
    found, number = 0, abs(number)
    while number:
        found, number = found + 1, number & number - 1
    return found


def bit_length(number: int) -> int:
    found, number = 0, abs(number)
    while number:
        found, number = found + 1, number >> 1
    return found


def get(table: dict[Any, Any], key: Any, default: Any = None) -> Any:
    return table[key] if key in table else default  # noqa: SIM401
