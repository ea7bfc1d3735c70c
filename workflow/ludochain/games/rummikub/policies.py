"""The choices of a player in `as_described`, who sees only their own hand and the offer.

A hand's *cover* is the most of its tiles that melds can hold. A discard is *safe* if it leaves the
cover as it was. An *out* is a tile, not in the hand, that would raise the cover.
"""

from typing import NamedTuple

from ludochain.compiled import hot, inner
from ludochain.games.rummikub.melds import Melds, completing, cover, reaches
from ludochain.games.rummikub.sizes import COPIES
from ludochain.games.rummikub.table import heads
from ludochain.games.rummikub.tiles import (
    JOKER,
    NUMBERED,
    Hand,
    Kinds,
    Tile,
    count,
    random_tile,
    with_tile,
    without,
)
from ludochain.sampling.streams import Stream

RANDOM, GREEDY = range(2)
POLICIES = {"random": RANDOM, "greedy": GREEDY}


class Knowledge(NamedTuple):
    """What every player knows about the game."""

    melds: Melds
    hand_size: int
    jokers: int


@inner
def cover_with(known: Knowledge, hand: Hand, covered: int, tile: Tile) -> int:
    """What one more tile makes of a hand's cover."""
    if not tile & completing(hand[0]):
        return covered
    return cover(known.melds, with_tile(hand, tile), known.hand_size, covered)


@inner
def takes_offer(policy: int, stream: Stream, raises_cover: bool) -> bool:
    return raises_cover or (policy == RANDOM and heads(stream))


@hot
def discard(policy: int, stream: Stream, known: Knowledge, hand: Hand, covered: int) -> Tile:
    """The tile to offer, from a hand with one too many and this cover."""
    if policy == GREEDY:
        kinds = greedy_discards(known, hand, covered)
        return random_tile(stream, (kinds, kinds & hand[1]))
    while True:
        tile = random_tile(stream, hand)
        if is_safe(known, hand, covered, tile):
            return tile


@inner
def is_safe(known: Knowledge, hand: Hand, covered: int, tile: Tile) -> bool:
    kept = without(hand, tile)
    if not tile & completing(kept[0]):
        return True
    return reaches(known.melds, kept, covered)


@hot
def greedy_discards(known: Knowledge, hand: Hand, covered: int) -> Kinds:
    """The safe discards that leave the most outs."""
    hopes = _hopes(known, hand, covered)
    best, most, kinds = 0, -1, hand[0]
    while kinds:
        tile = kinds & -kinds
        kinds ^= tile
        if is_safe(known, hand, covered, tile):
            outs = _outs(known, without(hand, tile), covered, hopes)
            if outs > most:
                best, most = 0, outs
            if outs == most:
                best |= tile
    return best


@inner
def _hopes(known: Knowledge, hand: Hand, covered: int) -> Kinds:
    """The kinds that would raise the cover if nothing had to go. No other can be an out."""
    if covered == known.hand_size:
        return 0
    joker = JOKER if known.jokers > count(hand[0] & JOKER) else 0
    hopes, kinds = 0, (NUMBERED | joker) & ~hand[1]
    if reaches(known.melds, hand, covered + 1):
        return kinds
    kinds &= completing(hand[0])
    while kinds:
        tile = kinds & -kinds
        kinds ^= tile
        if reaches(known.melds, with_tile(hand, tile), covered + 1):
            hopes |= tile
    return hopes


@inner
def _outs(known: Knowledge, hand: Hand, covered: int, hopes: Kinds) -> int:
    outs = 0
    while hopes:
        tile = hopes & -hopes
        hopes ^= tile
        elsewhere = (known.jokers if tile == JOKER else COPIES) - count(hand[0] & tile)
        if elsewhere and cover_with(known, hand, covered, tile) > covered:
            outs += elsewhere
    return outs
