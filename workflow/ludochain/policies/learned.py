"""The two forms of a policy that has been learned, and the solution of a game that has no other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.engine.choice import restored_program
from ludochain.engine.program import Program
from ludochain.model.objective import Objective
from ludochain.model.rules import Rules
from ludochain.model.teams import Teams
from ludochain.network.advice import NetworkMoves
from ludochain.network.network import Network
from ludochain.network.threads import Goal
from ludochain.policies.built_in import LEARNED, Learned
from ludochain.policies.move_by_move import MoveByMove, least_regret
from ludochain.policies.protocol import BY_NETWORK, Decision, Lineup

if TYPE_CHECKING:
    from ludochain.policies.listed import ListedSolution


@dataclass(frozen=True, eq=False)
class Tabulated(Learned):
    """In a model, where all its choices have been made."""

    #: For each view, whether it takes each of the model's choices.
    taken: Flags

    def weights(self, decision: Decision) -> Sequence[int]:
        assert decision.solution
        return decision.only(decision.solution.best_choice(decision))

    def all_weights(self, solution: "ListedSolution", lineup: Lineup, seat: int) -> Flags:
        return self.taken[seat % len(self.taken)]  # type: ignore[no-any-return]

    def as_arrays(self) -> dict[str, Array]:
        return {"taken": self.taken}


@dataclass(frozen=True, eq=False)
class ByNetwork(Learned):
    """Without a model. It values each move as it comes."""

    network: Network
    goal: Goal
    #: Whether it is quicker to open a move at its start than at its first choice.
    opens_whole: bool
    #: The `Program.numbering` of the rules as they were compiled, and what compiles them so again.
    numbering: Ints
    program: Callable[[], Program] = field(repr=False)

    @cached_property
    def moves(self) -> NetworkMoves:
        return NetworkMoves(self.program(), self.network, self.goal)

    def weights(self, decision: Decision) -> Sequence[int]:
        return decision.only(least_regret(self.moves, decision))

    def compiled_number(self, written: Sequence[str]) -> int:
        return BY_NETWORK

    def as_arrays(self) -> dict[str, Array]:
        flags = np.array([self.goal.counts_turns, self.opens_whole])
        return self.network.as_arrays() | {"flags": flags, "numbering": self.numbering}


def restored(
    arrays: dict[str, Array], objective: Objective, rules: Callable[[], Rules[Any]]
) -> Learned:
    """From `as_arrays`."""
    if "taken" in arrays:
        return Tabulated(LEARNED.name, arrays["taken"])
    (counts_turns, opens_whole), numbering = arrays["flags"].tolist(), arrays["numbering"]
    return ByNetwork(
        LEARNED.name,
        Network.from_arrays(arrays),
        Goal(objective, counts_turns),
        opens_whole,
        numbering,
        lambda: restored_program(rules(), numbering),
    )


class LearnedSolution(MoveByMove):
    """Nothing is solved. Its advice is the network's opinion."""

    def __init__(self, lineup: Lineup, teams: Teams) -> None:
        self.policy = next(each for each in lineup if isinstance(each, ByNetwork))
        self.lineup, self.teams, self.objective = lineup, teams, self.policy.goal.objective

    @property
    def moves(self) -> NetworkMoves:
        return self.policy.moves

    def value(self, lineup: Lineup, seat: int = 0, fraction: bool = False) -> None:
        return None

    def response_value(self, lineup: Lineup, seat: int) -> None:
        return None

    @property
    def error_bound(self) -> float:
        return 0.0

    def as_arrays(self) -> dict[str, Array]:
        return {"team_of_seat": np.array(self.teams.of_seat)}
