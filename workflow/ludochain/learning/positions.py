"""Whole games of learned play, with the network's chances at the start of each turn."""

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.learning import games as g
from ludochain.learning.games import Arena, Pairing
from ludochain.network.network import Network
from ludochain.network.prediction import predicted


def positions_in(games: Arena, network: Network, whole: bool) -> tuple[Ints, Ints, Floats]:
    """One game on each board, as a `LearningRecord` keeps them. A finish has its real payoffs."""
    threads, counts = games.threads, games.boards.counts
    stakes, seats = threads.stakes, threads.teams.seats
    boards, movers, values = list[Ints](), list[Ints](), list[Floats]()
    last = np.zeros(len(counts), np.int64)
    pairing = Pairing(g.FIRST_NETWORK, g.FIRST_NETWORK, network, network, whole)
    for segment in games.play_one_each(pairing):
        board, step = np.nonzero(np.arange(segment.sequel.shape[1]) < counts[:, g.FILLED, None])
        # A state with no outcomes is itself the finish, and no move is made from it.
        is_move = (segment.sequel[board, step] != g.ENDED) | (counts[board, g.ENDING] > 0)
        board, step = board[is_move], step[is_move]
        boards.append(board)
        movers.append(segment.seat[board, step])
        values.append(predicted(threads, network, segment.state[board, step], movers[-1]))
        last[board] = movers[-1]
    boards.append(np.arange(len(counts)))
    movers.append((last + 1) % seats)
    values.append(stakes.payoffs[counts[:, g.ENDING], last])
    order = np.argsort(np.concatenate(boards), kind="stable")
    game, seat, value = (np.concatenate(each)[order] for each in (boards, movers, values))
    begins_turn = (np.diff(game, prepend=-1) != 0) | (np.diff(seat, prepend=-1) != 0)
    game, seat, value = game[begins_turn], seat[begins_turn], value[begins_turn]
    turn = np.arange(len(game)) - game.searchsorted(game)
    return game, turn, np.take_along_axis(value, stakes.seen_from[seat], axis=1)
