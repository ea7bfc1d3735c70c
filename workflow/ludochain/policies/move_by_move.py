"""Advice in a game without a model, for which compiled rules value one move at a time."""

from abc import abstractmethod
from collections.abc import Hashable
from math import nan
from typing import Any, Protocol

import numpy as np

from ludochain.engine.program import Program
from ludochain.engine.valued_moves import ValuedChoices
from ludochain.errors import InputError
from ludochain.model.names import name_of
from ludochain.model.rules import Rules
from ludochain.policies.protocol import Decision
from ludochain.policies.solution import Advice, Solution


class Moves(Protocol):
    program: Program

    def choices(self, state: Hashable, view: int) -> dict[str, ValuedChoices]:
        """The choices by the nested call that offers them, in the order of the move."""


def least_regret(moves: Moves, decision: Decision) -> int:
    """The index of the first choice that has no regret."""
    state = moves.program.source.bare(decision.position)
    return int(moves.choices(state, decision.view)[decision.offer.call].regrets.argmin())


class MoveByMove(Solution):
    @property
    @abstractmethod
    def moves(self) -> Moves: ...

    def advice(self, state: Hashable, seat: int | None = None) -> Advice:
        if seat is None and self.teams.views > 1:
            raise InputError(
                "with these teams, a state's choices depend on who is to move. Name the seat, as "
                "in advise(state, seat=1)."
            )
        rows = [
            (call, *choice)
            for call, choices in self.moves.choices(state, seat or 0).items()
            for choice in zip(*choices, strict=True)
        ]
        if not rows:
            raise InputError(f"there is nothing to choose at the state {name_of(state)}.")
        call, label, total, regret = zip(*rows, strict=True)
        value = self.objective.value_of(np.array(total), self.teams)
        regrets = np.array(regret) * self.objective.value_per_total(self.teams)
        # How often a choice is made depends on the whole chain, which is not known.
        unknown = [nan] * len(rows)
        return Advice(call, label, value, regrets, unknown, unknown)

    @property
    def rules(self) -> Rules[Any]:
        return self.moves.program.rules

    def best_choice(self, decision: Decision) -> int:
        return least_regret(self.moves, decision)
