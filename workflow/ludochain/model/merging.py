"""List once the outcomes that a user's rules give many times.

Rules that go through all 7,776 ways for five dice to fall may have only three different outcomes.
Outcomes of a chance node are *merged* if they are equal in everything, their weights included, so
that the sum of those is an exact product. `engine/merging.py` does the same for compiled rules.
"""

from collections.abc import Iterable
from typing import Any

from ludochain.model.rules import Call, Outcome

#: A node with no more outcomes than this is left as it is, since looking would cost more.
FEW_OUTCOMES = 32


def merged(outcomes: Iterable[Outcome[Any]]) -> list[Outcome[Any]]:
    """The first of each set of equal outcomes, with the weight of them all."""
    found: dict[tuple[Any, ...], list[Any]] = {}
    for outcome in outcomes:
        weight, after, marks, ends_turn = outcome
        key: tuple[Any, ...] = outcome
        if type(after) is Call and after.key is not None:
            key = weight, Call, after.key, marks, ends_turn
        if key in found:
            found[key][0] += weight
        else:
            found[key] = [*outcome]
    return [(weight, after, marks, ends_turn) for weight, after, marks, ends_turn in found.values()]
