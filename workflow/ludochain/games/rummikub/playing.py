"""Play a range of games under either rule set, and count what happened."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.games.rummikub import described, laying, published
from ludochain.games.rummikub.melds import melds_by_tiles
from ludochain.games.rummikub.policies import POLICIES, Knowledge
from ludochain.games.rummikub.spec import Rummikub
from ludochain.games.rummikub.switches import Switches
from ludochain.games.rummikub.table import ENDINGS, FINISHED, full_pool
from ludochain.sampling.replicate import Tally


def play_range(game: Rummikub, key: np.uint64, games: range, cap: int) -> tuple[Ints, Ints]:
    """For each game, the turn on which each seat won or else 0, and how the game ended."""
    won, full = np.zeros((len(games), game.players), np.int64), full_pool(game.jokers)
    first, size = games.start, game.hand_size
    if game.published:
        players, switches = np.zeros(game.players, laying.PLAYER), Switches(**game.switches)
        return won, published.play_games(key, first, switches, size, full, players, cap, won)
    players = np.zeros(game.players, described.PLAYER)
    players["policy"] = [POLICIES[policy] for policy in game.seats]
    known = Knowledge(melds_by_tiles(game.jokers, size), size, game.jokers)
    return won, described.play_games(key, first, known, full, players, cap, won)


def tally_games(won: Ints, endings: Ints) -> Tally:
    """The endings, a histogram of turns for each win, and who came first and last."""
    never, players = np.iinfo(np.int64).max, won.shape[1]
    turns = np.where(won > 0, won, never)
    tally = {
        "endings": np.bincount(endings, minlength=ENDINGS),
        "first": np.bincount(turns.argmin(axis=1)[won.any(axis=1)], minlength=players),
        "last": np.count_nonzero(won[endings == FINISHED] == 0, axis=0),
    }
    for win, when in enumerate(np.sort(turns, axis=1).T[:-1], start=1):
        tally[f"win {win}"] = np.bincount(when[when < never], minlength=1)
    return tally
