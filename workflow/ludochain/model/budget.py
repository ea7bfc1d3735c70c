"""How large a model may grow while it is listed."""

from typing import Any

from ludochain.model.capacity import Memory, Progress
from ludochain.model.moves import BYTES_A_TRANSITION, MOST_WITH_CHOICES
from ludochain.model.rules import Rules
from ludochain.model.unlisted import TooLarge

TRANSITIONS_A_STATE = 10
TRANSITIONS_ALWAYS_ALLOWED = 20_000_000
MOST_TRANSITIONS = 500_000_000
CHECKED_EVERY = 200_000
#: An outcome that is merged into another takes time but no memory. So many count as a transition.
REPEATS_A_TRANSITION = 10


class Budget:
    """The limits on a listing, by either engine. It also tells how a long one is going."""

    def __init__(self, rules: Rules[Any]) -> None:
        # The solver holds every transition once for each seat, so a limit on states is not enough.
        seats = self.seats = 1 if rules.independent else rules.players
        most = max(TRANSITIONS_ALWAYS_ALLOWED, TRANSITIONS_A_STATE * rules.max_states)
        most = min(most, MOST_WITH_CHOICES if rules.lineup else MOST_TRANSITIONS)
        self.states, self.transitions = rules.max_states, most // seats
        self.bytes = BYTES_A_TRANSITION * (2 * seats if rules.lineup else 1)
        self.progress, self.memory = Progress(), Memory()

    def allow_the_most(self) -> None:
        """For best play in rules that do not compile, which has no answer without a model."""
        self.transitions = MOST_WITH_CHOICES // self.seats

    @staticmethod
    def spent(transitions: int, outcomes: int) -> int:
        """What counts against the limit, if so many outcomes were merged into these transitions."""
        return transitions + (outcomes - transitions) // REPEATS_A_TRANSITION

    def check_limits(self, states: int, spent: float) -> None:
        if states > self.states or spent > self.transitions:
            raise TooLarge(
                f"the game has more than {self.states:,} states or {self.transitions:,} "
                "transitions between them. To raise both limits, allow more states with the key "
                "max_states.",
                few_states=states <= self.states,
            )

    def check(self, states: int, transitions: int, outcomes: int) -> None:
        """Check the limits and the memory, once so much has been listed."""
        self.check_limits(states, self.spent(transitions, outcomes))
        if outcomes >= CHECKED_EVERY:
            reached = f"{states:,} states and {transitions:,} transitions"
            self.memory.require(self.bytes * transitions, reached)
            self.progress(f"{reached} are listed so far.")
