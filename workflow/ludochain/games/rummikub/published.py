"""The game that the article's program plays: melds are laid for good, and coins decide."""

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import compiled, hot, inner
from ludochain.games.rummikub.laying import (
    ANY_KIND,
    GROUP,
    RUN,
    Player,
    accepted,
    break_up_newest,
    extend,
    harvest,
    loosen,
    pick_up,
    spare_tile,
    take_out,
)
from ludochain.games.rummikub.switches import Switches
from ludochain.games.rummikub.table import (
    CAPPED,
    DEADLOCKED,
    FINISHED,
    POOL_RAN_OUT,
    Pool,
    draw_hand,
    draw_tile,
    heads,
    next_seat,
    put_back,
    put_hand_back,
    refill,
)
from ludochain.games.rummikub.tiles import (
    NO_TILE,
    ONES,
    Tile,
    count,
    numbers_in_colours,
    random_tile,
    run_starts,
)
from ludochain.sampling.streams import Stream, stream_of

TURNS_BETWEEN_DEADLOCK_TESTS = 1_024


@hot
def use(stream: Stream, switches: Switches, player: Player, tile: Tile) -> bool:
    """Try to extend a meld with a tile, and then to lay one. If both fail, nothing has changed."""
    first, second = (GROUP, RUN) if heads(stream) else (RUN, GROUP)
    if extend(switches, player, first, tile) or extend(switches, player, second, tile):
        return True
    loosen(player, tile)
    wanted = ANY_KIND if switches.unrelated_meld_counts else tile
    if harvest(switches, player, first, wanted) or harvest(switches, player, second, wanted):
        return True
    take_out(player, tile)
    return False


@inner
def redraw(stream: Stream, switches: Switches, pool: Pool, refused: Tile) -> Tile:
    if switches.redraw_may_repeat:
        put_back(pool, refused)
        return draw_tile(stream, pool)
    tile = draw_tile(stream, pool)
    put_back(pool, refused)
    return tile


@hot
def discard(stream: Stream, switches: Switches, pool: Pool, player: Player) -> Tile:
    if not player.once:
        if switches.win_with_fifteen:
            return draw_tile(stream, pool)
        spare = spare_tile(player)
        if spare != NO_TILE:
            return spare
        break_up_newest(player)
    tile = random_tile(stream, (player.once, player.twice))
    take_out(player, tile)
    return tile


@inner
def take_turn(stream: Stream, switches: Switches, pool: Pool, player: Player, tile: Tile) -> Tile:
    """Play the offered tile. Gives the new offer, or no tile if the pool ran out."""
    used = use(stream, switches, player, tile)
    if not used and heads(stream):
        tile = redraw(stream, switches, pool, tile)
        if tile == NO_TILE:
            return NO_TILE
        used = use(stream, switches, player, tile)
    if not used:
        loosen(player, tile)
    return discard(stream, switches, pool, player)


@inner
def deadlocked(switches: Switches, pool: Pool, players: Array, won: Ints, offer: Tile) -> bool:
    """True only if nobody can lay another tile, whichever of the unlaid ones come their way."""
    free, wanted, most_loose = offer, 0, 0
    for place in range(1, pool[0] + 1):
        free |= pool[place]
    for seat, player in enumerate(players):
        if not won[seat]:
            free |= player.once
            most_loose = max(most_loose, count(player.once) + count(player.twice))
            for meld_type in GROUP, RUN:
                for age in range(player.laid[meld_type]):
                    wanted |= accepted(switches, meld_type, player.melds[meld_type, age, 0])
    group = most_loose >= 2 and numbers_in_colours(free)[2] != 0
    # An ignored top stretch takes a fourth tile, to stand above the run.
    run = most_loose >= 2 + switches.top_stretch_ignored and (
        run_starts(free & ~ONES if switches.ones_never_in_runs else free) != 0
    )
    return not (free & wanted or group or run)


@hot
def play_game(
    stream: Stream, switches: Switches, size: int, pool: Pool, players: Array, cap: int, won: Ints
) -> tuple[int, Tile]:
    """Deal from a full pool and play, noting wins in `won`. Gives the ending and the last offer."""
    for player in players:
        pick_up(player, draw_hand(stream, pool, size))
        harvest(switches, player, GROUP, ANY_KIND)
        harvest(switches, player, RUN, ANY_KIND)
    offer, left, seat = draw_tile(stream, pool), len(players), len(players) - 1
    for turn in range(1, cap + 1):
        seat = next_seat(won, seat)
        player = players[seat]
        offer = take_turn(stream, switches, pool, player, offer)
        if offer == NO_TILE:
            return POOL_RAN_OUT, offer
        if not player.once:
            won[seat], left = turn, left - 1
            if not switches.winner_tiles_retired:
                _return_melds(pool, player)
            if left == 1:
                return FINISHED, offer
            if switches.skip_after_win:
                seat = next_seat(won, seat)
        due = turn % TURNS_BETWEEN_DEADLOCK_TESTS == 0
        if due and deadlocked(switches, pool, players, won, offer):
            return DEADLOCKED, offer
    return CAPPED, offer


@inner
def _return_melds(pool: Pool, player: Player) -> None:
    for meld_type in GROUP, RUN:
        melds = player.melds[meld_type]
        for age in range(player.laid[meld_type]):
            put_hand_back(pool, (melds[age, 0], melds[age, 1]))


@compiled
def play_games(
    key: np.uint64,
    first: int,
    switches: Switches,
    size: int,
    full: Pool,
    players: Array,
    cap: int,
    won: Ints,
) -> Ints:
    """A game for each row of `won`, numbered from `first`. Gives how each ended."""
    endings, pool = np.empty(len(won), np.int64), np.empty_like(full)
    for game in range(len(won)):
        refill(pool, full)
        stream = stream_of(key, first + game)
        endings[game], _ = play_game(stream, switches, size, pool, players, cap, won[game])
    return endings
