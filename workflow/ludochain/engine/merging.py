"""Merge the equal outcomes of compiled rules, as `model/merging.py` does in Python."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import hot, inner
from ludochain.engine.part import Part
from ludochain.engine.rows import GOLDEN
from ludochain.model import merging


def merged(part: Part) -> tuple[Part, Ints | None]:
    """The part with its equal outcomes merged in place, and the outcomes in each transition.

    Those counts are None if no node has enough outcomes to be merged.
    """
    widest = int(part.width.max(initial=0, where=~part.choice))
    if widest <= merging.FEW_OUTCOMES:
        return part, None
    size = len(part.target)
    counts, first_marks = np.empty(size, np.int64), np.zeros(size + 1, np.int64)
    slots = np.full(2 << widest.bit_length(), -1)
    kept = _merge(part, merging.FEW_OUTCOMES, counts, first_marks, slots)
    return part.shortened(kept, first_marks[kept]), counts[:kept]


@hot
def _merge(part: Part, few: int, counts: Ints, first_marks: Ints, slots: Ints) -> int:
    """Move the distinct transitions to the front of the arrays, and give their number.

    Each is first copied to the next free place, which stays free if it equals an earlier one.
    """
    read = kept = mark = 0
    for node in range(len(part.width)):
        first, width = kept, part.width[node]
        for transition in range(read, read + width):
            part.target[kept], part.weight[kept] = part.target[transition], part.weight[transition]
            part.ends_turn[kept], counts[kept] = part.ends_turn[transition], 0
            end = first_marks[kept]
            while mark < len(part.marked) and part.marked[mark] == transition:
                part.name[end], part.amount[end] = part.name[mark], part.amount[mark]
                part.marked[end] = kept
                mark, end = mark + 1, end + 1
            first_marks[kept + 1], original = end, kept
            if width > few and not part.choice[node]:
                original = _first_equal(part, first_marks, slots, first, kept)
            counts[original] += 1
            kept += original == kept
        read, part.width[node] = read + width, kept - first
    return kept


@inner
def _first_equal(part: Part, first_marks: Ints, slots: Ints, first: int, new: int) -> int:
    """The transition from the `first` on that equals the `new` one, which may be itself.

    `slots` is a hash table with linear probing, in which an earlier node's entries count as empty.
    """
    bits = _mixed(np.uint64(part.target[new]), part.weight[new])
    for mark in range(first_marks[new], first_marks[new + 1]):
        bits = _mixed(bits + np.uint64(part.name[mark]), part.amount[mark])
    slot = np.int64(bits >> np.uint64(32)) & len(slots) - 1
    while slots[slot] >= first:
        if _are_equal(part, first_marks, slots[slot], new):
            return slots[slot]  # type: ignore[no-any-return]
        slot = (slot + 1) & len(slots) - 1
    slots[slot] = new
    return new


@inner
def _mixed(bits: np.uint64, number: float) -> np.uint64:
    bits = bits * GOLDEN ^ np.float64(number + 0.0).view(np.uint64)  # The sum makes -0.0 a 0.0.
    return (bits ^ bits >> np.uint64(32)) * GOLDEN


@inner
def _are_equal(part: Part, first_marks: Ints, one: int, other: int) -> bool:
    if part.target[one] != part.target[other] or part.weight[one] != part.weight[other]:
        return False
    ones, others = first_marks[one], first_marks[other]
    marks = first_marks[one + 1] - ones
    if part.ends_turn[one] != part.ends_turn[other] or marks != first_marks[other + 1] - others:
        return False
    for mark in range(marks):
        if part.name[ones + mark] != part.name[others + mark]:
            return False
        if part.amount[ones + mark] != part.amount[others + mark]:
            return False
    return True
