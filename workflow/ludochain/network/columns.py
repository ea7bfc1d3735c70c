"""Which rows of the network's first layer stand for a feature.

The features that have one key (see `features.py`) form a *column*. It has a row for each of its
*knots*, which are numbers in rising order. A number between two knots takes a part of each row, and
one beyond them takes the nearest. A *mask* is a column whose numbers are sets of bits. It has a row
for each bit instead. A feature that has no column is ignored.

A tuple's items are often things of one sort, such as a player's tokens. Besides its own column,
each of those then has one that they all share, so that what is learned of one holds for the others.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import inner
from ludochain.engine.rows import GOLDEN

NO_COLUMN = -1


class Columns(NamedTuple):
    keys: Ints
    is_mask: Flags
    #: Each one's shared column, or `NO_COLUMN`.
    shared: Ints
    #: Column `c` has the rows `first[c]:first[c + 1]`, and each row has a knot.
    first: Ints
    knots: Floats
    #: A hash table of the columns by their keys, with linear probing.
    slots: Ints

    @classmethod
    def of(
        cls,
        keys: Sequence[int],
        is_mask: Sequence[bool],
        shared: Sequence[int],
        knots: Sequence[Floats],
    ) -> Self:
        slots = np.full(4 << len(keys).bit_length(), NO_COLUMN)
        for column, key in enumerate(keys):
            slot = (key * int(GOLDEN) >> 40) % len(slots)
            while slots[slot] != NO_COLUMN:
                slot = (slot + 1) % len(slots)
            slots[slot] = column
        first = np.cumsum([0, *map(len, knots)])
        return cls(
            np.array(keys), np.array(is_mask), np.array(shared), first, np.concatenate(knots), slots
        )

    def rows(self, column: int) -> slice:
        return slice(self.first[column], self.first[column + 1])


class Terms(NamedTuple):
    """Room for a weighted sum of rows."""

    row: Ints
    weight: Floats


@inner
def column_of(columns: Columns, key: int) -> int:
    last = len(columns.slots) - 1
    slot = np.int64(np.uint64(key) * GOLDEN >> np.uint64(40)) & last
    while columns.slots[slot] != NO_COLUMN and columns.keys[columns.slots[slot]] != key:
        slot = (slot + 1) & last
    return columns.slots[slot]  # type: ignore[no-any-return]


@inner
def add_terms(
    columns: Columns, key: int, number: float, sign: float, terms: Terms, count: int
) -> int:
    """Put a feature's rows after the first `count` of the terms, and give the new count."""
    column = column_of(columns, key)
    while column != NO_COLUMN:
        count = _add_rows(columns, column, number, sign, terms, count)
        column = columns.shared[column]
    return count


@inner
def _add_rows(
    columns: Columns, column: int, number: float, sign: float, terms: Terms, count: int
) -> int:
    first, last = columns.first[column], columns.first[column + 1] - 1
    if columns.is_mask[column]:
        bits = np.int64(number)
        for row in range(first, last + 1):
            terms.row[count], terms.weight[count] = row, sign
            count += bits >> (row - first) & 1
        return count
    row = _knot_below(columns.knots, first, last, number)
    low, part = columns.knots[row], 0.0
    if row < last and number > low:
        part = (number - low) / (columns.knots[row + 1] - low)
        terms.row[count], terms.weight[count] = row + 1, sign * part
        count += 1
    terms.row[count], terms.weight[count] = row, sign * (1 - part)
    return count + 1


@inner
def _knot_below(knots: Floats, first: int, last: int, number: float) -> int:
    """The last row whose knot is at most the number, or else the first."""
    # Most columns have a knot at every whole number, and then the first guess is right.
    guess = first + int(max(0.0, min(number - knots[first], float(last - first))))
    if knots[guess] == number:
        return guess
    while first < last:
        middle = (first + last + 1) // 2
        if knots[middle] <= number:
            first = middle
        else:
            last = middle - 1
    return first
