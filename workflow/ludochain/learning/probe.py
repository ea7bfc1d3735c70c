"""What some random games tell of the rules, before anything is learned."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ludochain.engine.program import Program
from ludochain.errors import InputError
from ludochain.learning.random_play import RandomPlay, Visits
from ludochain.network.threads import Goal

#: Random games are played in runs of so many moves, until they have had the second or have taken
#: so long, as `cost.py` counts it.
RUN, MOVES, SECONDS = 1_024, 32_768, 0.5
#: They go on for so many times as long, if what the objective counts has yet to happen.
PATIENCE = 20
#: A half-trained policy can play for ever. So a game is cut off at this many times the mean moves
#: of a random one, within these limits.
CAP_FACTOR, LEAST_CAP, MOST_CAP = 4, 2_000, 20_000

#: It is given the events that happen, and whether the game can be won. Raises `InputError`.
ResolveGoal = Callable[[list[str], bool], Goal]


class Probe(NamedTuple):
    visits: Visits
    goal: Goal
    #: The mean moves in a game.
    game_moves: float

    @property
    def cap(self) -> int:
        return min(MOST_CAP, max(LEAST_CAP, int(CAP_FACTOR * self.game_moves)))


def probed(program: Program, resolve_goal: ResolveGoal) -> Probe:
    play, runs = RandomPlay(program, MOST_CAP), list[Visits]()
    while play.moves < MOVES and play.seconds < SECONDS:
        runs.append(play.more(RUN))
    visits = Visits._make(map(np.concatenate, zip(*runs, strict=True)))
    game_moves = play.moves / play.games
    for _ in range(PATIENCE):
        decides = any(ending.decides for ending in play.endings)
        try:
            goal = resolve_goal(play.events, decides)
        except InputError as error:
            refusal = error
            play.more(len(visits.seat))
        else:
            program.source.met(play.events, decides)
            return Probe(visits, goal, game_moves)
    raise InputError(
        f"{refusal}\nThat is judged from {play.moves:,} random moves, since learning begins there."
    )
