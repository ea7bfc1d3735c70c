"""What is known exactly of a game's choices, whichever solver found it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ludochain.arrays import Array
from ludochain.model.model import Model
from ludochain.model.objective import Objective
from ludochain.model.rules import Rules
from ludochain.model.teams import Teams
from ludochain.policies.protocol import Decision, Lineup

if TYPE_CHECKING:
    from ludochain.engine.best import StateValues
    from ludochain.solve.best.play import BoundedValue


class Advice(NamedTuple):
    """The choices of one move. Each field is a column of the table `by_choice`."""

    call: Sequence[str] | Array
    choice: Sequence[str] | Array
    value: Sequence[float] | Array
    regret: Sequence[float] | Array
    probability: Sequence[float] | Array
    visits: Sequence[float] | Array


class Solution(ABC):
    """A method gives None for what its solver cannot find, and never a guess."""

    objective: Objective
    teams: Teams
    #: The game's own policies.
    lineup: Lineup
    #: The model with its choices, if it is listed, and the names of the written policies in it.
    model: Model | None = None
    written: Sequence[str] = ()
    #: Whether its advice is solved. If not, the values are estimates, and no choice is called best.
    is_exact = False

    @abstractmethod
    def value(self, lineup: Lineup, seat: int = 0, fraction: bool = False) -> "BoundedValue | None":
        """The objective's value for a seat from the start, with a `fraction` if that is cheap."""

    @abstractmethod
    def response_value(self, lineup: Lineup, seat: int) -> float | None:
        """The same if this seat alone changes to the best response."""

    @property
    @abstractmethod
    def error_bound(self) -> float:
        """A bound on the error of all the best play that has been found."""

    @abstractmethod
    def advice(self, state: Hashable, seat: int | None = None) -> Advice:
        """The choices in the move from a state, as a user gives it. Raises `InputError`."""

    def valued(self, decision: Decision) -> tuple[Sequence[float], Sequence[float]]:
        """The value and the regret of each choice that the `rules` offer. Raises `InputError`."""
        source, offer = self.rules.source(), decision.offer
        state = source.bare(decision.position) if source else decision.position
        advice = self.advice(state, decision.view)
        row_of = {key: row for row, key in enumerate(zip(advice.call, advice.choice, strict=True))}
        rows = [row_of[offer.call, label] for label in offer.labels]
        return [advice.value[row] for row in rows], [advice.regret[row] for row in rows]

    @property
    @abstractmethod
    def rules(self) -> Rules[Any]:
        """The game, in a form whose decisions `best_choice` knows."""

    @abstractmethod
    def best_choice(self, decision: Decision) -> int:
        """The index of the choice that best play makes."""

    @property
    def state_values(self) -> "StateValues | None":
        """Each state's value, in the form on which compiled rules can be greedy."""
        return None

    @property
    def numbering(self) -> Array:
        """The `Program.numbering` of the compiled rules that wrote those states."""
        raise NotImplementedError

    @abstractmethod
    def as_arrays(self) -> dict[str, Array]:
        """What was found, for a file."""
