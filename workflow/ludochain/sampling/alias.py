"""Walker's alias method in whole numbers: any move in one look-up, with exactly its chance.

Each state has a power of two of *columns*, and each column two *slots*, which are moves. The high
half of a random word picks the column, and the low half picks the slot against a threshold. If it
equals the threshold, further random bits decide, so that no chance is rounded.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.compiled import compiled, hot
from ludochain.sampling.streams import HALF, LOW_HALF, draw

# A slot's *lead* packs what the next look-up needs. From the lowest bit: the next state's first
# column (32 bits), its number of columns less one (24), the turns that pass (7), whether to stop.
MASK = np.uint64(0xFFFFFF)
TURNS_AT = np.uint64(56)
TURNS = np.uint64(0x7F)
STOP_AT = np.uint64(63)
ONE = np.uint64(1)


class Alias(NamedTuple):
    threshold: Array
    #: What the threshold leaves out of the first slot's chance, as a numerator and a denominator.
    remainder: Array
    lead: Array
    move: Ints
    #: The lead into each state.
    entry: Array


def alias_table(first: Ints, target: Ints, weight: Ints, turns: Array, stop: Flags) -> Alias:
    """For a chain's moves, the turns that each takes, and the states at which to stop.

    The slots of such a state are no move, -1, and lead back to it. So do those of one more column
    at the end, where a token that has run out of turns can wait.
    """
    moves = np.maximum(1, np.diff(first))
    widths = np.left_shift(1, np.ceil(np.log2(moves)).astype(np.int64))
    columns = np.append(0, np.cumsum(widths))
    threshold, remainder, move = _fill(first.astype(np.int64), weight, columns)
    entry = columns[:-1].astype(np.uint64) | (widths - 1).astype(np.uint64) << HALF
    entry |= stop.astype(np.uint64) << STOP_AT
    move[:-2][np.repeat(stop, 2 * widths)] = -1
    onward = entry[target] | turns.astype(np.uint64) << TURNS_AT
    lead = np.append(np.repeat(entry, 2 * widths), np.full(2, columns[-1], np.uint64))
    lead[move >= 0] = onward[move[move >= 0]]
    return Alias(threshold, remainder, lead, move, entry)


@hot
def state_of(entry: Array, lead: np.uint64, guess: int) -> int:
    """The state that a lead enters. A good guess saves the search."""
    column = lead & LOW_HALF
    if entry[guess] & LOW_HALF == column:
        return guess
    low, high = 0, len(entry) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if entry[middle] & LOW_HALF < column else (low, middle)
    return low


@hot
def pick(threshold: Array, remainder: Array, lead: np.uint64, bits: np.uint64) -> np.uint64:
    """The slot that 64 random bits choose, in the state that a lead enters."""
    return slot_in(threshold, remainder, column_of(lead, bits), bits)


@hot
def column_of(lead: np.uint64, bits: np.uint64) -> np.uint64:
    return (lead & LOW_HALF) + ((bits & lead) >> HALF & MASK)


@hot
def slot_in(threshold: Array, remainder: Array, column: np.uint64, bits: np.uint64) -> np.uint64:
    coin, bar = bits & LOW_HALF, np.uint64(threshold[column])
    if coin == bar:
        return column + column + break_tie(remainder[column, 0], remainder[column, 1], bits)
    return column + column + np.uint64(coin > bar)


@compiled
def break_tie(numerator: int, denominator: int, key: np.uint64) -> np.uint64:
    """0 with chance numerator/denominator, else 1: compares random bits with the fraction's."""
    position = 0
    while True:
        numerator *= 2
        digit = numerator >= denominator
        numerator -= digit * denominator
        if np.uint64(digit) != draw(key, position) & ONE:
            return np.uint64(not digit)
        position += 1


@compiled
def _fill(first: Ints, weight: Ints, columns: Ints) -> tuple[Array, Array, Ints]:
    threshold = np.zeros(columns[-1] + 1, np.uint32)
    remainder = np.ones((len(threshold), 2), np.int64)
    move = np.full(2 * len(threshold), -1, np.int32)
    widest = np.diff(columns).max()
    mass, light, heavy = np.empty((3, widest), np.int64)
    for state in range(len(first) - 1):
        base, moves = first[state], first[state + 1] - first[state]
        width, full = columns[state + 1] - columns[state], weight[base : base + moves].sum()
        lights = heavies = 0
        for i in range(width if moves else 0):
            mass[i] = weight[base + i] * width if i < moves else 0
            if mass[i] < full:
                light[lights], lights = i, lights + 1
            else:
                heavy[heavies], heavies = i, heavies + 1
        while lights:
            lights -= 1
            own, other = light[lights], heavy[heavies - 1]
            column = columns[state] + own
            move[2 * column], move[2 * column + 1] = base + min(own, moves - 1), base + other
            threshold[column], remainder[column, 0] = _leading_bits(mass[own], full)
            remainder[column, 1] = full
            mass[other] -= full - mass[own]
            if mass[other] < full:
                heavies -= 1
                light[lights], lights = other, lights + 1
        for own in heavy[:heavies]:
            column = columns[state] + own
            move[2 * column : 2 * column + 2] = base + own
            remainder[column, 0] = 0
    return threshold, remainder, move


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
