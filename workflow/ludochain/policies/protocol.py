"""What a policy is: a way of choosing, which gives a weight to each choice."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

from ludochain.model.rules import Offer
from ludochain.model.teams import Teams

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ludochain.policies.listed import ListedSolution
    from ludochain.policies.solution import Solution

# What compiled rules run for a policy, unless that is a written one, whose number counts from 1.
UNIFORM, GREEDY, BY_NETWORK = 0, -1, -2


class Decision(NamedTuple):
    """All that a policy sees when it must choose."""

    #: The choices, with their labels.
    offer: Offer
    #: Where the move began, in a form that only the `solution` can read.
    position: Hashable
    #: The mover's seat, or 0 if all seats see the same game (see `Teams.views`).
    view: int
    #: None in a game that is only simulated.
    solution: "Solution | None"

    def only(self, chosen: int) -> list[int]:
        """The weights of a policy that always takes the choice with this index."""
        return [int(choice == chosen) for choice in range(len(self.offer.labels))]


@dataclass(frozen=True)
class Policy(ABC):
    """A subclass needs only `weights`. The other methods are quicker ways to the same weights."""

    #: As the tables name it.
    name: str

    #: Whether the game must be solved before the policy can be played.
    plays_best: ClassVar[bool] = False
    #: Whether it is the best against the other seats' policies, and so depends on them.
    responds: ClassVar[bool] = False
    #: Whether it must be learned before it can be played.
    learns: ClassVar[bool] = False

    @abstractmethod
    def weights(self, decision: Decision) -> Sequence[int]:
        """A whole weight for each choice, not all 0. A decision always gets the same ones."""

    def checked_weights(self, decision: Decision) -> Sequence[int]:
        weights = self.weights(decision)
        are_whole = all(isinstance(weight, int) and weight >= 0 for weight in weights)
        if not (are_whole and any(weights) and len(weights) == len(decision.offer.labels)):
            raise ValueError(
                f"the policy {self.name} gave the weights {weights} to {decision.offer.labels}. "
                "Each choice needs a whole number from 0 up, and one must be above 0."
            )
        return weights

    def all_weights(self, solution: "ListedSolution", lineup: "Lineup", seat: int) -> "ArrayLike":
        """This seat's weights for all the choices of a model, in their order."""
        return [
            weight for each in solution.decisions(seat) for weight in self.checked_weights(each)
        ]

    def compiled_number(self, written: Sequence[str]) -> int | None:
        """What compiled rules with these written policies run for it. None leaves it to Python."""
        return None


#: A policy for each seat.
Lineup: TypeAlias = Sequence[Policy]


def with_policy(lineup: Lineup, learned: Policy) -> Lineup:
    """The lineup, with what was learned in each seat that learns."""
    return tuple(learned if policy.learns else policy for policy in lineup)


def needs_a_model(lineup: Lineup, teams: Teams) -> bool:
    """Whether its best play is more than the optimal play of one team or two."""
    if teams.count == 1 and all(policy.plays_best for policy in lineup):
        return False
    return teams.count > 2 or any(policy.responds for policy in lineup)
