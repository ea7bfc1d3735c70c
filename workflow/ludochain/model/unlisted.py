"""A game without a model: why it has none, and what is known of it all the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ludochain.arrays import Floats
from ludochain.model.objective import Objective
from ludochain.model.rules import Rules

if TYPE_CHECKING:
    from ludochain.policies.learning_record import LearningRecord
    from ludochain.policies.solution import Solution


@dataclass(eq=False)
class TooLarge(Exception):
    """A game's states or transitions are too many to list."""

    #: The cause alone, and any remedy, in words that can follow "because".
    reason: str
    #: Whether its states might be few enough, and only its transitions are too many.
    few_states: bool = False


class Bounded(NamedTuple):
    """What the solver of large games found, besides best play."""

    states: int
    error_bound: float
    mean_length: float | None = None
    #: Each seat's chance, if the game can be won.
    wins: Floats | None = None


@dataclass(frozen=True, eq=False)
class Unlisted:
    """It stands in for the model. The fields that they share mean the same."""

    reason: str
    few_states: bool = False
    #: The wording and the topic of the note that tells the user.
    template: str = "The answers are simulated only, because {reason}"
    topic: str = "simulated_only"
    cautions: str = ""
    engine: str = ""
    team_of_seat: Sequence[int] = ()
    discount: Fraction | None = None
    #: What its choices are made for, if it has any.
    objective: Objective | None = None
    solution: "Solution | None" = None
    bounded: Bounded | None = None
    #: Whether its policy is yet to be learned, and once it is, how that went.
    awaits_learning: bool = False
    learning: "LearningRecord | None" = None

    @classmethod
    def of(cls, rules: Rules[Any], why: TooLarge) -> Self:
        return cls(
            why.reason,
            why.few_states,
            cautions="\n".join(rules.cautions()),
            team_of_seat=rules.team_of_seat,
            discount=rules.discount,
        )

    @property
    def note(self) -> str:
        return self.template.format(reason=self.reason)
