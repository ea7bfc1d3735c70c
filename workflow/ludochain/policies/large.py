"""The solution of a game without a model. It knows best play's values, and values no other."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ludochain.arrays import Array
from ludochain.engine.best import StateValues
from ludochain.engine.choice import restored_program
from ludochain.engine.program import Program
from ludochain.engine.states import States
from ludochain.engine.valued_moves import ValuedMoves
from ludochain.model.objective import Objective
from ludochain.model.rules import Rules
from ludochain.model.teams import Teams
from ludochain.model.unlisted import Bounded, Unlisted
from ludochain.policies.built_in import OPTIMAL
from ludochain.policies.move_by_move import MoveByMove
from ludochain.policies.protocol import Lineup, needs_a_model
from ludochain.solve.best.play import BoundedValue
from ludochain.solve.large.attempts import attempted
from ludochain.solve.large.values import BestValues, best_values


class LargeSolution(MoveByMove):
    is_exact = True

    def __init__(
        self,
        found: BestValues,
        objective: Objective,
        lineup: Lineup,
        program: Callable[[], Program],
    ) -> None:
        self.found, self.objective, self.lineup, self._program = found, objective, lineup, program
        self.teams = Teams.of(len(lineup), found.team_of_seat.tolist())

    @classmethod
    def restored(
        cls,
        arrays: dict[str, Array],
        objective: Objective,
        lineup: Lineup,
        rules: Callable[[], Rules[Any]],
    ) -> Self:
        found = BestValues._make(arrays[part][()] for part in BestValues._fields)
        return cls(found, objective, lineup, lambda: restored_program(rules(), found.numbering))

    def as_arrays(self) -> dict[str, Array]:
        return {part: np.asarray(values) for part, values in self.found._asdict().items()}

    def value(self, lineup: Lineup, seat: int = 0, fraction: bool = False) -> BoundedValue | None:
        if not all(policy.plays_best for policy in lineup):
            return None
        value = float(self.found.start)
        if self.teams.of_seat[seat]:
            value = self.objective.constant_sum - value
        return BoundedValue(value, self.error_bound)

    def response_value(self, lineup: Lineup, seat: int) -> float | None:
        found = self.value([OPTIMAL if n == seat else p for n, p in enumerate(lineup)], seat)
        return found.value if found else None

    @property
    def error_bound(self) -> float:
        return float(self.found.error_bound)

    @cached_property
    def state_values(self) -> StateValues:
        found, teams = self.found, self.teams
        return StateValues(
            table=States(found.fields, found.keys).table,
            values=found.values.ravel(),
            terminals=int(found.terminals),
            event=int(found.event),
            sign=float(self.objective.sign),
            passing_signs=np.array(teams.passing_signs(), np.float64),
            error_bound=self.error_bound,
        )

    @property
    def numbering(self) -> Array:
        return self.found.numbering

    @cached_property
    def moves(self) -> ValuedMoves:
        return ValuedMoves(self._program(), self.state_values)


def with_best_play(
    game: Unlisted,
    rules: Rules[Any],
    most_states: int,
    goal: Objective,
    resolve_objective: Callable[[list[str], bool], Objective],
    when_large: Callable[[Program], None] | None,
) -> Unlisted:
    """The game with its solution. If that cannot be found, its reason says why.

    The last arguments are those of `best_values`.
    """
    if not (game.few_states or most_states > rules.max_states) or not rules.source():
        return game
    lineup = rules.lineup
    if needs_a_model(lineup, rules.teams):
        only = f"Without a model, only {OPTIMAL.name} play for one or two teams is solved."
        return replace(game, reason=f"{game.reason} {only}")

    def solve(program: Program) -> Unlisted:
        objective, found = best_values(program, most_states, goal, resolve_objective, when_large)
        # The program has its own copy of the rules' tables, so a later edit changes no advice.
        solution = LargeSolution(found, objective, lineup, lambda: program)
        bounded = Bounded(int(found.distinct), solution.error_bound)
        cautions = game.cautions or "\n".join(rules.cautions())
        return replace(
            game, cautions=cautions, objective=objective, solution=solution, bounded=bounded
        )

    return attempted(game, rules, solve, "Best play is solved, and the other answers are")
