"""What both rule sets share: the pool, the coin, and the order of play."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import hot, inner
from ludochain.games.rummikub.sizes import COPIES
from ludochain.games.rummikub.tiles import JOKER, NO_TILE, NOTHING, NUMBERED, Hand, Tile, with_tile
from ludochain.sampling.streams import Stream, below, next_bits

#: The number of tiles in the pool, and then the tiles.
Pool = Ints

# How a game ends.
ENDINGS = 4
FINISHED, CAPPED, DEADLOCKED, POOL_RAN_OUT = range(ENDINGS)


def full_pool(jokers: int) -> Pool:
    kinds = [1 << bit for bit in range(NUMBERED.bit_length()) if NUMBERED >> bit & 1]
    tiles = kinds * COPIES + [JOKER] * jokers
    return np.array([len(tiles), *tiles], np.int64)


@inner
def refill(pool: Pool, full: Pool) -> None:
    for place in range(len(full)):
        pool[place] = full[place]


@inner
def draw_tile(stream: Stream, pool: Pool) -> Tile:
    if not pool[0]:
        return NO_TILE
    place = 1 + below(stream, pool[0])
    tile: Tile = pool[place]
    pool[place] = pool[pool[0]]
    pool[0] -= 1
    return tile


@inner
def draw_hand(stream: Stream, pool: Pool, size: int) -> Hand:
    hand = NOTHING, NOTHING
    for _ in range(size):
        hand = with_tile(hand, draw_tile(stream, pool))
    return hand


@inner
def put_back(pool: Pool, tile: Tile) -> None:
    pool[0] += 1
    pool[pool[0]] = tile


@inner
def put_hand_back(pool: Pool, hand: Hand) -> None:
    for kinds in hand:
        while kinds:
            put_back(pool, kinds & -kinds)
            kinds &= kinds - 1


@hot
def heads(stream: Stream) -> bool:
    return bool(next_bits(stream) & np.uint64(1))


@inner
def next_seat(won: Ints, seat: int) -> int:
    """The next player who is still in. `won` has each seat's winning turn, or 0."""
    while True:
        seat = seat + 1 if seat + 1 < len(won) else 0
        if not won[seat]:
            return seat
