"""The game that the article's text describes: nothing is laid down, so melds can be rearranged."""

from typing import Any

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import compiled, hot, inner
from ludochain.games.rummikub.melds import cover
from ludochain.games.rummikub.policies import Knowledge, cover_with, discard, takes_offer
from ludochain.games.rummikub.table import (
    CAPPED,
    FINISHED,
    Pool,
    draw_hand,
    draw_tile,
    next_seat,
    put_back,
    put_hand_back,
    refill,
)
from ludochain.games.rummikub.tiles import NOTHING, Tile, with_tile, without
from ludochain.sampling.streams import Stream, stream_of

PLAYER = np.dtype([(name, np.int64) for name in ("policy", "once", "twice", "covered")])
Player = Any  # a record of that type


@inner
def take_turn(stream: Stream, known: Knowledge, pool: Pool, player: Player, offer: Tile) -> Tile:
    """Take the offer or draw instead, and then discard. Gives the new offer."""
    hand, tile = (player.once, player.twice), offer
    covered = cover_with(known, hand, player.covered, tile)
    if not takes_offer(player.policy, stream, covered > player.covered):
        tile = draw_tile(stream, pool)
        put_back(pool, offer)
        covered = cover_with(known, hand, player.covered, tile)
    hand = with_tile(hand, tile)
    offer = discard(player.policy, stream, known, hand, covered)
    player.once, player.twice = without(hand, offer)
    player.covered = covered  # every policy's discard is safe
    return offer


@hot
def play_game(
    stream: Stream, known: Knowledge, pool: Pool, players: Array, cap: int, won: Ints
) -> tuple[int, Tile]:
    """Deal from a full pool and play, noting wins in `won`. Gives the ending and the last offer."""
    for player in players:
        player.once, player.twice = hand = draw_hand(stream, pool, known.hand_size)
        player.covered = cover(known.melds, hand, known.hand_size, NOTHING)
    offer, left, seat = draw_tile(stream, pool), len(players), len(players) - 1
    for turn in range(1, cap + 1):
        seat = next_seat(won, seat)
        player = players[seat]
        offer = take_turn(stream, known, pool, player, offer)
        if player.covered == known.hand_size:
            won[seat], left = turn, left - 1
            put_hand_back(pool, (player.once, player.twice))
            if left == 1:
                return FINISHED, offer
    return CAPPED, offer


@compiled
def play_games(
    key: np.uint64, first: int, known: Knowledge, full: Pool, players: Array, cap: int, won: Ints
) -> Ints:
    """A game for each row of `won`, numbered from `first`. Gives how each ended."""
    endings, pool = np.empty(len(won), np.int64), np.empty_like(full)
    for game in range(len(won)):
        refill(pool, full)
        stream = stream_of(key, first + game)
        endings[game], _ = play_game(stream, known, pool, players, cap, won[game])
    return endings
