"""Games played on a model, to see which decisions a strategy leads the first team to."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.compiled import hot
from ludochain.model.discounting import stopped
from ludochain.model.model import Model

#: The transitions that are taken in all games together, and in one.
STEPS, MOST_STEPS_A_GAME = 400_000, 4_000
#: A small model needs no more than so many steps for each transition, beyond one game's.
STEPS_A_TRANSITION = 50


class Met(NamedTuple):
    """A row for each time that the first team chose."""

    node: Ints
    seat: Ints
    #: Whether its game was still going at the limit on steps.
    stalled: Flags
    games: int


class _Graph(NamedTuple):
    indptr: Ints
    target: Ints
    probability: Floats
    ends_turn: Flags
    #: For each node, its first choice among all the model's, or -1.
    first_choice: Ints
    #: For each seat, whether it is in the first team.
    is_own: Flags
    start: int


class Trials:
    """Every strategy is tried on the same random numbers, so a game always gets the same card."""

    def __init__(self, model: Model) -> None:
        is_own, model = np.array(model.teams.of_seat) == 0, stopped(model)
        columns = model.indptr, model.target, model.probability, model.ends_turn
        self._graph = _Graph(*columns, model.first_choices(), is_own, int(model.start))
        steps = min(STEPS, MOST_STEPS_A_GAME + STEPS_A_TRANSITION * len(model.target))
        self._draws = np.random.default_rng(0).random(steps)

    def play(self, strategy: Floats) -> Met:
        """The strategy has a row for each seat, with a weight for each of the model's choices."""
        met = np.empty((len(self._draws), 3), np.int64)
        rows, games = _play(self._graph, strategy, self._draws, met)
        node, seat, stalled = met[:rows].T
        return Met(node, seat, stalled > 0, games)


@hot
def _play(graph: _Graph, strategy: Floats, draws: Floats, met: Array) -> tuple[int, int]:
    """Fill the rows of `met`, and count them and the games."""
    rows = games = drawn = 0
    while drawn + MOST_STEPS_A_GAME <= len(draws):
        node, seat, first_row, limit = graph.start, 0, rows, drawn + MOST_STEPS_A_GAME
        while drawn < limit and graph.indptr[node] < graph.indptr[node + 1]:
            first, end = graph.indptr[node], graph.indptr[node + 1]
            choice = graph.first_choice[node]
            weights = graph.probability[first:end]
            if choice >= 0:
                weights = strategy[seat, choice : choice + end - first]
                if graph.is_own[seat] and end - first > 1:
                    met[rows, 0], met[rows, 1] = node, seat
                    rows += 1
            left, taken = draws[drawn] * weights.sum(), 0
            while taken < len(weights) - 1 and left >= weights[taken]:
                left -= weights[taken]
                taken += 1
            node = graph.target[first + taken]
            seat = (seat + graph.ends_turn[first + taken]) % len(graph.is_own)
            drawn += 1
        for row in range(first_row, rows):
            met[row, 2] = drawn == limit
        games += 1
    return rows, games
