"""Temporal-difference learning of a value function, by playing greedily on it.

In each *round*, every board plays a segment of moves with the same network, while the network is
fitted to the rounds before. Nothing within a round depends on anything else in it, so the weights
do not depend on the number of threads.
"""

from copy import copy, deepcopy
from functools import partial
from typing import Self

import numpy as np

from ludochain.arrays import Ints
from ludochain.learning import games as g
from ludochain.learning.effort import Effort
from ludochain.learning.fitting import Fitting, blank_network
from ludochain.learning.games import Arena, Pairing, Segment, run_all
from ludochain.learning.probe import Probe
from ludochain.learning.random_play import Visits
from ludochain.learning.replay import examples_from
from ludochain.learning.survey import Survey
from ludochain.network.network import Network
from ludochain.network.threads import ValuingThreads
from ludochain.policies.protocol import UNIFORM

#: The boards' chances of a random choice rise from 0 to this.
MOST_EXPLORATION = 0.1
SEGMENT = 32
#: Where a total is to be least, this first share of the moves is made at random.
AT_RANDOM = 1 / 20
#: There are boards enough for about so many rounds, within these limits.
ROUNDS, FEWEST_BOARDS, MOST_BOARDS = 1_000, 8, 128


class Training:
    def __init__(self, threads: ValuingThreads, probe: Probe, seed: int, effort: Effort) -> None:
        """The `effort` may be replaced between rounds."""
        self.threads, self.probe, self.effort = threads, probe, effort
        self.random = np.random.default_rng([seed, 0])
        self.boards = min(MOST_BOARDS, max(FEWEST_BOARDS, effort.moves // (ROUNDS * SEGMENT)))
        self._begin(np.full(self.boards, -1))
        #: The network that the other teams play by, unless all learn together.
        self.rival: Network | None = None
        self.moves = self.rounds = 0
        self.survey = Survey()
        blank = blank_network(threads.teams.count, threads.objective.event is None)
        self.fitting = Fitting(blank, np.random.default_rng([seed, 2]))
        # The first survey finds the tuples that vary in length, and the second reads their items.
        for _ in range(2):
            self._survey(probe.visits, np.full(len(probe.visits.seat), -1))
        self.fitting.randomise()

    def _begin(self, learners: Ints) -> None:
        """The boards begin in the probe's states, so that the first rounds see whole games."""
        self.games = Arena(self.threads, self.random, self.boards, self.probe.cap)
        boards, seen = self.games.boards, self.probe.visits
        taken = self.random.integers(len(seen.seat), size=self.boards)
        boards.state[:], boards.counts[:, g.SEAT] = seen.state[taken], seen.seat[taken]
        boards.learner[:] = learners
        boards.exploration[:] = MOST_EXPLORATION * np.linspace(0, 1, self.boards) ** 2
        #: The latest segments. Each is learned from in so many rounds as there are replays.
        self.replay: list[Segment] = []

    def challenger(self) -> Self:
        """A second learner, which goes on from this one's weights against its finished network."""
        other = copy(self)
        other.survey, other.fitting = deepcopy((self.survey, self.fitting))
        other.rival, other.fitting.network = self.fitting.average, self.fitting.average
        other.moves = other.rounds = 0
        other._begin(np.arange(self.boards) % self.threads.teams.count)
        return other

    def play_round(self) -> None:
        pairing, segment = self._pairing(), self.games.new_segment(SEGMENT)
        tasks = [partial(self.games.fill, segment, pairing, each) for each in self.games.shares()]
        run_all(self.threads, [self._fit, *tasks] if self.rounds else [*tasks])
        self.moves, self.rounds = self.moves + segment.sequel.size, self.rounds + 1
        self.replay = [*self.replay, segment][-self.effort.replays :]
        if _is_survey_round(self.rounds):
            board = np.repeat(np.arange(self.boards), SEGMENT + 1)
            visits = Visits(self.latest_states, segment.seat.ravel(), board)
            self._survey(visits, self.games.boards.learner[board])

    def _pairing(self) -> Pairing:
        network, whole = self.fitting.latest, self.effort.whole
        if self.rival is not None:
            return Pairing(g.FIRST_NETWORK, g.SECOND_NETWORK, network, self.rival, whole)
        # Greedy play on a blank network puts off every cost, and so may never finish. As policy
        # iteration must, learning then begins with the values of a policy that does.
        has_costs = self.threads.objective.event is not None and self.threads.objective.sign < 0
        is_early = self.moves < AT_RANDOM * self.effort.moves
        policy = UNIFORM if has_costs and is_early else g.FIRST_NETWORK
        return Pairing(policy, policy, network, network, whole)

    def _fit(self) -> None:
        learners, network = self.games.boards.learner, self.fitting.network
        examples = examples_from(self.replay, learners, self.threads, network)
        self.fitting.train(examples, self.threads.valuation.evaluator)

    @property
    def latest_states(self) -> Ints:
        return self.replay[-1].state.reshape(self.replay[-1].seat.size, -1)

    def _survey(self, visits: Visits, learners: Ints) -> None:
        self.survey.add(self.threads, visits, learners, self.fitting.network.columns)
        self.fitting.change_columns(self.survey.columns())


def _is_survey_round(number: int) -> bool:
    """1, 2, 3, 4, 6, 8, 12, 16, …"""
    return number // (number & -number) in (1, 3)
