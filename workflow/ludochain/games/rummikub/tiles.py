"""Tiles as bits.

A *kind* of tile is a colour and a number, or the joker. A set of kinds is an integer, with a row
of bits for each colour, lowest number first, and an empty bit between rows so that a 13 is never
next to a 1. A *tile* is a set of one kind. A *hand* is a pair of sets: the kinds that it holds at
least once, and those that it holds twice.
"""

from typing import cast

import numpy as np

from ludochain.compiled import inner
from ludochain.games.rummikub.sizes import COLOURS, NUMBERS
from ludochain.sampling.streams import Stream, below

Kinds = int
Tile = int
Hand = tuple[Kinds, Kinds]

STRIDE = NUMBERS + 1
ROW = (1 << NUMBERS) - 1
#: The 1 of each colour. Times a row, it gives those numbers in all colours.
ONES = sum(1 << STRIDE * colour for colour in range(COLOURS))
NUMBERED = ROW * ONES
JOKER = 1 << STRIDE * COLOURS
NO_TILE = 0


def variable(constant: int) -> int:
    """A constant typed as int64. numba would compile a kernel again for each literal int."""
    return cast(int, np.int64(constant))


NOTHING = variable(0)


@inner
def count(kinds: Kinds) -> int:
    """`int.bit_count`, which numba lacks, in the form that compiles to one instruction."""
    found = 0
    while kinds:
        kinds &= kinds - 1
        found += 1
    return found


@inner
def with_tile(hand: Hand, tile: Tile) -> Hand:
    once, twice = hand
    return once | tile, twice | once & tile


@inner
def without(hand: Hand, kinds: Kinds) -> Hand:
    """The hand less one tile of each of these kinds."""
    once, twice = hand
    return once & ~kinds | twice & kinds, twice & ~kinds


@inner
def random_tile(stream: Stream, hand: Hand) -> Tile:
    """Each tile is as likely as any other, so that a kind held twice is twice as likely."""
    kinds, twice = hand
    skipped = below(stream, count(kinds) + count(twice))
    if skipped >= count(kinds):
        kinds, skipped = twice, skipped - count(kinds)
    for _ in range(skipped):
        kinds &= kinds - 1
    return kinds & -kinds


@inner
def numbers_in_colours(kinds: Kinds) -> tuple[int, int, int]:
    """The numbers that appear in at least one colour, two and three, each as a row."""
    one = two = three = 0
    for colour in range(COLOURS):
        row = kinds >> STRIDE * colour & ROW
        one, two, three = one | row, two | one & row, three | two & row
    return one, two, three


@inner
def run_starts(kinds: Kinds) -> Kinds:
    """The kinds that are followed by the next two numbers of their colour."""
    return kinds & kinds >> 1 & kinds >> 2
