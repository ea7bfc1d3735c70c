"""Whole games, seen at the start of each turn and at the end.

This plays a few thousand at most, for questions about how a game unfolds that no tally can answer.
It uses no compiled code, so that a small game's exact answers need not load any. All the games take
each step together, which is far quicker than `direct.py`: see `python -m benchmarks twins`.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.model.model import Model

#: A turn can go on for ever, so steps are limited too, to this many for each turn allowed.
MOST_STEPS_A_TURN = 10


class Positions(NamedTuple):
    """A row for each position, in the order of games and then of turns."""

    game: Ints
    #: How many turns have been taken, by all players together.
    turn: Ints
    #: One state; or where players are independent, each one's, from the one to move.
    states: Ints


def play_positions(model: Model, games: int, key: int, most_turns: int) -> Positions | None:
    """Each game until it finishes or is stuck. None if any takes more turns than allowed."""
    random, closed = np.random.default_rng(key), model.classes.closed
    edges = np.append(0, np.cumsum(model.probability))
    game, steps = np.arange(games), 0
    states = np.full((games, model.players // model.seats), model.start, np.int32)
    seen = [Positions(game, np.zeros(games, np.int64), states)]
    for turn in range(1, most_turns + 1):
        going = ~(model.terminal[states[:, -1]] | closed[states].all(axis=1))
        game, states = game[going], np.roll(states[going], -1, axis=1)
        if not len(game):
            columns = [np.concatenate(column) for column in zip(*seen, strict=True)]
            order = np.argsort(columns[0], kind="stable")
            return Positions(*(column[order] for column in columns))
        mover = states[:, -1]
        moving = np.flatnonzero(~closed[mover])
        while len(moving):
            if (steps := steps + 1) > MOST_STEPS_A_TURN * most_turns:
                return None
            taken = _transitions(model, edges, mover[moving], random.random(len(moving)))
            mover[moving] = model.target[taken]
            moving = moving[~(model.ends_turn[taken] | closed[model.target[taken]])]
        seen.append(Positions(game, np.full(len(game), turn), states))
    return None


def _transitions(model: Model, edges: Floats, states: Ints, draws: Floats) -> Ints:
    """All the probabilities lie end to end between `edges`, so one search serves every state."""
    first, end = model.indptr[states], model.indptr[states + 1]
    point = edges[first] + draws * (edges[end] - edges[first])
    return np.minimum(np.searchsorted(edges, point, side="right"), end) - 1
