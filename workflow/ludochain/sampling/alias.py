"""Walker's alias method in whole numbers: any outcome in one look-up, with exactly its weight.

Each state has a power of two of *columns*, and each column two *slots*, which are outcomes. The
high half of a random word picks the column, and the low half picks the slot against a threshold.
If it equals the threshold, further random bits decide, so that no probability is rounded.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import compiled, inner
from ludochain.sampling.streams import HALF, LOW_HALF, draw


class Alias(NamedTuple):
    #: A state's columns are `columns[state]:columns[state + 1]`.
    columns: Array
    threshold: Array
    #: What the threshold leaves out of the first slot's chance, as a numerator and a denominator.
    remainder: Array
    outcome: Ints


def alias_table(indptr: Ints, weight: Ints) -> Alias:
    """For the weights of each state's outcomes, which are `indptr[i]:indptr[i + 1]`."""
    count = np.maximum(1, np.diff(indptr))
    widths = np.left_shift(1, np.ceil(np.log2(count)).astype(np.int64))
    columns = np.append(0, np.cumsum(widths))
    # The arrays are made here, since numba takes seconds to compile NumPy's functions.
    threshold = np.zeros(columns[-1], np.uint32)
    remainder = np.ones((len(threshold), 2), np.int64)
    outcome = np.full(2 * len(threshold), -1, np.int32)
    scratch = np.empty((3, widths.max()), np.int64)
    _fill(indptr.astype(np.int64), weight, columns, threshold, remainder, outcome, scratch)
    return Alias(columns.astype(np.uint64), threshold, remainder, outcome)


@inner
def pick(alias: Alias, state: int, bits: np.uint64) -> int:
    """The outcome that 64 random bits choose in a state."""
    low, high = alias.columns[state], alias.columns[state + 1]
    column = low + (bits >> HALF & high - low - np.uint64(1))
    coin, bar = bits & LOW_HALF, np.uint64(alias.threshold[column])
    slot = np.uint64(coin > bar)
    if coin == bar:
        slot = break_tie(alias.remainder[column, 0], alias.remainder[column, 1], bits)
    return alias.outcome[column + column + slot]  # type: ignore[no-any-return]


@compiled
def break_tie(numerator: int, denominator: int, key: np.uint64) -> np.uint64:
    """0 with chance numerator/denominator, else 1: compares random bits with the fraction's."""
    position = 0
    while True:
        numerator *= 2
        digit = numerator >= denominator
        numerator -= digit * denominator
        if np.uint64(digit) != draw(key, position) & np.uint64(1):
            return np.uint64(not digit)
        position += 1


@compiled
def _fill(
    indptr: Ints,
    weight: Ints,
    columns: Ints,
    threshold: Array,
    remainder: Array,
    outcome: Ints,
    scratch: Ints,
) -> None:
    mass, light, heavy = scratch[0], scratch[1], scratch[2]
    for state in range(len(indptr) - 1):
        base, count = indptr[state], indptr[state + 1] - indptr[state]
        width, full = columns[state + 1] - columns[state], 0
        for i in range(count):
            full += weight[base + i]
        lights = heavies = 0
        for i in range(width if count else 0):
            mass[i] = weight[base + i] * width if i < count else 0
            if mass[i] < full:
                light[lights], lights = i, lights + 1
            else:
                heavy[heavies], heavies = i, heavies + 1
        while lights:
            lights -= 1
            own, other = light[lights], heavy[heavies - 1]
            column = columns[state] + own
            outcome[2 * column], outcome[2 * column + 1] = base + min(own, count - 1), base + other
            threshold[column], remainder[column, 0] = _leading_bits(mass[own], full)
            remainder[column, 1] = full
            mass[other] -= full - mass[own]
            if mass[other] < full:
                heavies -= 1
                light[lights], lights = other, lights + 1
        for i in range(heavies):
            column = columns[state] + heavy[i]
            outcome[2 * column] = outcome[2 * column + 1] = base + heavy[i]
            remainder[column, 0] = 0


@compiled
def _leading_bits(numerator: int, denominator: int) -> tuple[int, int]:
    """A proper fraction's first 32 binary digits and the remainder, without overflow."""
    if denominator < 1 << 31:
        return divmod(numerator << 32, denominator)
    digits = 0
    for _ in range(32):
        digit, numerator = divmod(2 * numerator, denominator)
        digits = 2 * digits + digit
    return digits, numerator
