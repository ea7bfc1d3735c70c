"""Hands dealt at random, to check the counting and to find the chance of an opening."""

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import compiled
from ludochain.games.rummikub import laying
from ludochain.games.rummikub.laying import ANY_KIND, GROUP, RUN, harvest, pick_up
from ludochain.games.rummikub.melds import Melds, melds_by_points, melds_by_tiles, reaches
from ludochain.games.rummikub.sizes import OPENING_POINTS, SMALLEST_MELD
from ludochain.games.rummikub.switches import Switches
from ludochain.games.rummikub.table import Pool, draw_hand, full_pool, refill
from ludochain.games.rummikub.tiles import NUMBERED, count, numbers_in_colours, run_starts, variable
from ludochain.sampling.streams import stream_of
from ludochain.sampling.tallies import Tally

#: An opening has no exact answer, and costs far less than a game, so more hands are dealt for it.
OPENINGS_A_HAND = 10
ONE_TILE = variable(1)


def deal_hands(key: np.uint64, hands: range, size: int, jokers: int) -> Tally:
    """The melds in these hands of a key's endless supply."""
    melds, counts = melds_by_tiles(jokers, size), _histograms(size)
    no_meld, wins = _count_melds(
        key, hands.start, hands.stop, size, full_pool(jokers), melds, counts
    )
    found = {"hands": len(hands), "no_meld": no_meld, "dealt_a_win": wins}
    dealt = {"groups_dealt": counts[0], "runs_dealt": counts[1]}
    return {name: np.array(n) for name, n in found.items()} | dealt


def deal_openings(key: np.uint64, hands: range, size: int, jokers: int) -> Tally:
    first, end = hands.start * OPENINGS_A_HAND, hands.stop * OPENINGS_A_HAND
    full, melds = full_pool(jokers), melds_by_points(jokers)
    opened = _count_openings(key, first, end, size, full, melds, OPENING_POINTS)
    return {"opening": np.array([opened, end - first])}


def deal_to_program(key: np.uint64, hands: range, size: int, switches: Switches) -> Tally:
    """The runs that the article's program finds in a whole hand, and lays after its groups."""
    counts, players = _histograms(size), np.zeros(1, laying.PLAYER)
    _count_harvests(key, hands.start, hands.stop, size, full_pool(0), switches, players, counts)
    return {"runs_found": counts[0], "runs_laid": counts[1]}


def _histograms(size: int) -> Ints:
    return np.zeros((2, size // SMALLEST_MELD + 1), np.int64)


@compiled
def _count_melds(
    key: np.uint64, first: int, end: int, size: int, full: Pool, melds: Melds, counts: Ints
) -> tuple[int, int]:
    pool, no_meld, wins = np.empty_like(full), 0, 0
    for deal in range(first, end):
        refill(pool, full)
        hand = draw_hand(stream_of(key, deal), pool, size)
        starts = run_starts(hand[0] & NUMBERED)
        counts[0, count(numbers_in_colours(hand[0])[2])] += 1
        counts[1, count(starts & ~(starts << 1))] += 1
        no_meld += not reaches(melds, hand, ONE_TILE)
        wins += reaches(melds, hand, size)
    return no_meld, wins


@compiled
def _count_openings(
    key: np.uint64, first: int, end: int, size: int, full: Pool, melds: Melds, points: int
) -> int:
    pool, opened = np.empty_like(full), 0
    for deal in range(first, end):
        refill(pool, full)
        opened += reaches(melds, draw_hand(stream_of(key, deal), pool, size), points)
    return opened


@compiled
def _count_harvests(
    key: np.uint64,
    first: int,
    end: int,
    size: int,
    full: Pool,
    switches: Switches,
    players: Array,
    counts: Ints,
) -> None:
    pool, player = np.empty_like(full), players[0]
    for deal in range(first, end):
        refill(pool, full)
        hand = draw_hand(stream_of(key, deal), pool, size)
        for groups_first in range(2):
            pick_up(player, hand)
            if groups_first:
                harvest(switches, player, GROUP, ANY_KIND)
            harvest(switches, player, RUN, ANY_KIND)
            counts[groups_first, player.laid[RUN]] += 1
