"""How the article's program lays melds down and adds to them, faults included.

A player has *loose* tiles, and groups and runs that are laid for good, oldest first. A *harvest*
lays the melds that the program can see among the loose tiles.
"""

from typing import Any

import numpy as np

from ludochain.compiled import hot, inner
from ludochain.games.rummikub.sizes import COLOURS, LARGEST_HAND, SMALLEST_MELD
from ludochain.games.rummikub.switches import Switches
from ludochain.games.rummikub.tiles import (
    NO_TILE,
    NUMBERED,
    ONES,
    ROW,
    STRIDE,
    Hand,
    Kinds,
    Tile,
    count,
    numbers_in_colours,
    run_starts,
    variable,
    with_tile,
    without,
)

GROUP, RUN = variable(0), variable(1)  # the types of meld
ANY_KIND = variable(NUMBERED)
MOST_MELDS = (LARGEST_HAND + 1) // SMALLEST_MELD

PLAYER = np.dtype(
    [
        ("once", np.int64),  # the loose tiles
        ("twice", np.int64),
        ("laid", np.int64, 2),  # how many melds of each type
        ("melds", np.int64, (2, MOST_MELDS, 2)),  # by type and age, each a hand
    ]
)
Player = Any  # a record of that type


@inner
def pick_up(player: Player, hand: Hand) -> None:
    """Start with all these tiles loose."""
    player.once, player.twice = hand
    player.laid[GROUP] = player.laid[RUN] = 0


@inner
def loosen(player: Player, tile: Tile) -> None:
    player.once, player.twice = with_tile((player.once, player.twice), tile)


@inner
def take_out(player: Player, kinds: Kinds) -> None:
    player.once, player.twice = without((player.once, player.twice), kinds)


@inner
def _lay(player: Player, meld_type: int, kinds: Kinds, wanted: Kinds) -> None:
    if count(kinds) >= SMALLEST_MELD and kinds & wanted:
        take_out(player, kinds)
        age = player.laid[meld_type]
        player.melds[meld_type, age, 0], player.melds[meld_type, age, 1] = kinds, 0
        player.laid[meld_type] += 1


@hot
def harvest(switches: Switches, player: Player, meld_type: int, wanted: Kinds) -> bool:
    """Lay the melds of one type that hold a wanted kind. Tells whether there were any."""
    before = player.laid[meld_type]
    if meld_type == GROUP:
        numbers = numbers_in_colours(player.once)[2]
        while numbers:
            _lay(player, GROUP, player.once & (numbers & -numbers) * ONES, wanted)
            numbers &= numbers - 1
    elif run_starts(player.once):
        for colour in range(COLOURS):
            _harvest_colour(switches, player, ROW << STRIDE * colour, wanted)
    return bool(player.laid[meld_type] > before)


@inner
def _harvest_colour(switches: Switches, player: Player, colour: Kinds, wanted: Kinds) -> None:
    """Cut a colour's loose tiles into stretches of neighbours, and lay the long ones as runs."""
    kinds, twice, stretch = player.once & colour, player.twice, 0
    while kinds:
        tile = kinds & -kinds
        kinds ^= tile
        if not stretch << 1 & tile or (switches.ones_never_in_runs and stretch & ONES):
            _lay(player, RUN, stretch, wanted)
            stretch = 0
        stretch |= tile
        if switches.duplicate_splits_run and tile & twice:
            _lay(player, RUN, stretch, wanted)
            stretch = tile
    if not switches.top_stretch_ignored:
        _lay(player, RUN, stretch, wanted)


@inner
def accepted(switches: Switches, meld_type: int, meld: Kinds) -> Kinds:
    """The kinds that can be added to a laid meld."""
    if meld_type == GROUP:
        return numbers_in_colours(meld)[0] * ONES & ~meld
    ends = (meld << 1 | meld >> 1) & ~meld & NUMBERED
    if switches.ones_never_in_runs:
        ends &= ~ONES
    return ends | (meld & meld >> 1 if switches.run_absorbs_duplicates else 0)


@inner
def extend(switches: Switches, player: Player, meld_type: int, tile: Tile) -> bool:
    """Add a tile to the oldest meld of one type that accepts it, if any does."""
    melds = player.melds[meld_type]
    for age in range(player.laid[meld_type]):
        if tile & accepted(switches, meld_type, melds[age, 0]):
            melds[age, 0], melds[age, 1] = with_tile((melds[age, 0], melds[age, 1]), tile)
            return True
    return False


@inner
def spare_tile(player: Player) -> Tile:
    """Take the highest tile off the oldest group, or else run, that has more than three."""
    for meld_type in range(2):
        melds = player.melds[meld_type]
        for age in range(player.laid[meld_type]):
            tile, twice = meld = melds[age, 0], melds[age, 1]
            if count(tile) + count(twice) > SMALLEST_MELD:
                while tile & tile - 1:
                    tile &= tile - 1
                melds[age, 0], melds[age, 1] = without(meld, tile)
                return int(tile)
    return NO_TILE


@inner
def break_up_newest(player: Player) -> None:
    """Loosen the newest group, or run if there is no group. All tiles are in melds of three."""
    meld_type = GROUP if player.laid[GROUP] else RUN
    player.laid[meld_type] -= 1
    player.once = player.melds[meld_type, player.laid[meld_type], 0]
