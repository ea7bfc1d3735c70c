"""Threads that run kernels which value moves, and tell them what they turn out to need."""

import threading
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Self

import numpy as np

from ludochain.compiler import workspace as w
from ludochain.engine.moves import NO_EVENT, TURNS
from ludochain.engine.program import Program
from ludochain.engine.threads import Threads
from ludochain.model.endings import SEVERAL_WINNERS, numbered
from ludochain.model.objective import LENGTH, Objective
from ludochain.network.features import Reader
from ludochain.network.greedy import NEW_ATOM, NEW_ENDING, Stakes, Valuation
from ludochain.network.network import Evaluator


class Goal(NamedTuple):
    objective: Objective
    #: Whether it counts the turns taken, and not an event of the rules.
    counts_turns: bool

    @classmethod
    def of(cls, objective: Objective, events: Collection[str]) -> Self:
        return cls(objective, objective.event == LENGTH and LENGTH not in events)


class ValuingThreads(Threads):
    def __init__(self, program: Program, number: int, goal: Goal) -> None:
        super().__init__(program, number)
        self.teams, self.reader = program.rules.teams, Reader.of(program)
        self.goal, self.objective, self.stakes = goal, goal.objective, _stakes(program, *goal)
        self._room = threading.local()

    @property
    def valuation(self) -> Valuation:
        if not hasattr(self._room, "valuation"):
            evaluator = Evaluator.empty(self.reader, self.teams.count)
            self._room.valuation = Valuation.empty(evaluator, self.teams.count)
        return self._room.valuation  # type: ignore[no-any-return]

    def run(self, kernel: Callable[..., int], *arguments: Any, handled: int = 0) -> int:
        """The kernel's last arguments are the `Stakes` and a `Valuation`."""
        while True:
            status = self.program.run(kernel, self.move, *arguments, self.stakes, self.valuation)
            if status in (0, handled):
                return status
            if status == NEW_ATOM:
                self.reader.update(self.program)
            elif status == NEW_ENDING:
                self._add_payoffs(int(self.program.work[w.NODE]))
            else:
                self._own.move = self.move.after(status, self.program)

    def _add_payoffs(self, number: int) -> None:
        if self.objective.event is None:
            ending, seats = numbered(number), range(self.teams.seats)
            self.stakes.payoffs[number] = [ending.payoffs(self.teams, seat) for seat in seats]
        self.stakes.has_payoffs[number] = True


def _stakes(program: Program, objective: Objective, turns: bool) -> Stakes:
    teams = program.rules.teams
    event = NO_EVENT
    if objective.event is not None:
        event = TURNS if turns else program.codec.number(objective.event)
    liking = np.eye(teams.count)
    if teams.count == 2:
        liking -= liking[::-1].copy()
    endings = min(w.FIRST_CALL, SEVERAL_WINNERS + 2**teams.seats)
    return Stakes(
        team_of_seat=np.array(teams.of_seat),
        seen_from=np.array([teams.seen_from(seat) for seat in range(teams.seats)]),
        views=teams.views,
        liking=objective.sign * liking,
        event=event,
        discount=float(program.rules.discount or 1),
        payoffs=np.zeros((endings, teams.seats, teams.count)),
        has_payoffs=np.zeros(endings, np.bool_),
    )
