"""How one way of playing does against another, as a mean over the teams."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats
from ludochain.learning import games as g
from ludochain.learning.games import FIRST_NETWORK, SECOND_NETWORK, Arena, Pairing
from ludochain.network.network import Network
from ludochain.network.threads import ValuingThreads
from ludochain.policies.learning_record import Score

#: The first games of a match for each team, which show how many more it can afford.
FIRST_GAMES = 12
MOST_BOARDS, MOST_GAMES = 1_024, 40_000
#: The matches on which verdicts rest are so many times as long as the others.
DECISIVE = 4


class _Results(NamedTuple):
    """Each value is a mean over some games in which each team has had the first policy once."""

    real: Floats
    without_luck: Floats
    #: The work that they took.
    outcomes: int

    @property
    def steadier(self) -> Floats:
        """Both are unbiased, but a poor network's idea of luck only adds noise."""
        return min(self.real, self.without_luck, key=np.var)


class Matches:
    """Those of a learner's checkpoints, of which the last is the finished policy.

    An opponent is given by its number in a `Pairing`, where the finished policy comes second. A
    game that reaches the cap ends there.
    """

    def __init__(
        self,
        threads: ValuingThreads,
        checkpoints: list[Network],
        outcomes: int,
        cap: int,
        seed: int,
    ) -> None:
        """A short match goes on until the rules have yielded so many `outcomes`."""
        self.threads, self.checkpoints, self.outcomes, self.cap = (
            threads,
            checkpoints,
            outcomes,
            cap,
        )
        self.final, self.random = checkpoints[-1], np.random.default_rng([seed, 1])

    def scores(self, opponent: int) -> list[Score]:
        """Each checkpoint's. A lone team meets no opponent, so its scores are the same for all."""
        if opponent == SECOND_NETWORK or self.threads.teams.count == 1:
            return self._against_final
        return self._with_a_long_last(self.checkpoints, opponent)

    def baseline(self, opponent: int) -> Score:
        """What the opponent gets when all the teams play as it does."""
        if opponent == SECOND_NETWORK:
            return self._against_final[-1]
        return self._among_equals(opponent)

    def of_challenger(self, challenger: Network) -> Score:
        return self._match(FIRST_NETWORK, SECOND_NETWORK, challenger, DECISIVE)

    @cached_property
    def _against_final(self) -> list[Score]:
        earlier = self._with_a_long_last(self.checkpoints[:-1], SECOND_NETWORK)
        return [*earlier, self._among_equals(SECOND_NETWORK)]

    def _with_a_long_last(self, networks: list[Network], opponent: int) -> list[Score]:
        return [
            self._match(FIRST_NETWORK, opponent, each, DECISIVE if each is networks[-1] else 1)
            for each in networks
        ]

    def _among_equals(self, policy: int) -> Score:
        if self.threads.teams.count == 2:  # What one team gains, the other loses.
            return Score(self.threads.objective.constant_sum / 2, 0.0, 0)
        return self._match(policy, policy, self.final, DECISIVE)

    @cached_property
    def _whole_is_worth_it(self) -> bool:
        """Whether valuing whole moves, to take out all their luck, saves more than it costs."""
        pairings = (
            Pairing(FIRST_NETWORK, SECOND_NETWORK, self.final, self.final, whole)
            for whole in (True, False)
        )
        whole, partly = (self._games(each, FIRST_GAMES) for each in pairings)
        return bool(
            whole.steadier.var() * whole.outcomes <= partly.steadier.var() * partly.outcomes
        )

    def _match(self, policy: int, opponent: int, network: Network, length: int) -> Score:
        # Luck is known only in the moves of a network.
        whole = opponent == SECOND_NETWORK and self._whole_is_worth_it
        pairing, teams = Pairing(policy, opponent, network, self.final, whole), self.threads.teams
        results = self._games(pairing, FIRST_GAMES)
        while True:
            done = len(results.real)
            affordable = done * length * self.outcomes // results.outcomes
            more = min(
                affordable - done, MOST_GAMES // teams.count - done, MOST_BOARDS // teams.count
            )
            if more <= 0:
                break
            real, without_luck, outcomes = self._games(pairing, more)
            results = _Results(
                np.append(results.real, real),
                np.append(results.without_luck, without_luck),
                results.outcomes + outcomes,
            )
        values = results.steadier
        return Score(
            float(values.mean()), float(values.std(ddof=1) / done**0.5), done * teams.count
        )

    def _games(self, pairing: Pairing, for_each_team: int) -> _Results:
        threads, teams = self.threads, self.threads.teams
        games = Arena(threads, self.random, for_each_team * teams.count, self.cap)
        boards = games.boards
        boards.learner[:] = np.arange(len(boards.learner)) % teams.count
        for _ in games.play_one_each(pairing):
            pass

        def values(results: Floats) -> Floats:
            totals = (results * threads.stakes.liking[boards.learner]).sum(axis=1)
            return threads.objective.value_of(totals.reshape(-1, teams.count).mean(axis=1), teams)  # type: ignore[no-any-return]

        outcomes = int(boards.counts[:, g.OUTCOMES].sum())
        return _Results(values(boards.gains + boards.luck), values(boards.gains), outcomes)
