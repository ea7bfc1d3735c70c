"""The policies that every game with choices has, and those that are written with its rules.

To add one, subclass `Policy` here and put it in `BUILT_IN`. The key `policy` then takes its name.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ludochain.policies.protocol import GREEDY, UNIFORM, Decision, Lineup, Policy

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ludochain.arrays import Array
    from ludochain.policies.listed import ListedSolution


class Random(Policy):
    """It takes each choice equally often."""

    def weights(self, decision: Decision) -> Sequence[int]:
        return [1] * len(decision.offer.labels)

    def all_weights(self, solution: "ListedSolution", lineup: Lineup, seat: int) -> "ArrayLike":
        return 1

    def compiled_number(self, written: Sequence[str]) -> int:
        return UNIFORM


class Written(Policy):
    """It is a function in the rules, which ask it whenever they offer choices."""

    def weights(self, decision: Decision) -> Sequence[int]:
        return decision.offer.policies[self.name]

    def all_weights(self, solution: "ListedSolution", lineup: Lineup, seat: int) -> "ArrayLike":
        return solution.written_weights(self.name)

    def compiled_number(self, written: Sequence[str]) -> int:
        return 1 + written.index(self.name)


class Greedy(Policy):
    """It takes the choice to which the game's solution gives the best value."""

    plays_best = True

    def weights(self, decision: Decision) -> Sequence[int]:
        assert decision.solution
        return decision.only(decision.solution.best_choice(decision))

    def all_weights(self, solution: "ListedSolution", lineup: Lineup, seat: int) -> "ArrayLike":
        return solution.best_weights(lineup, seat)

    def compiled_number(self, written: Sequence[str]) -> int:
        return GREEDY


class Response(Greedy):
    """It is greedy on the values against the other seats' own policies, not against their best."""

    responds = True


class Learned(Policy):
    """It keeps a seat for the policy that is yet to be learned, which is of a subclass."""

    learns = True

    def weights(self, decision: Decision) -> Sequence[int]:
        raise NotImplementedError

    def as_arrays(self) -> "dict[str, Array]":
        """What was learned, for a file."""
        raise NotImplementedError


OPTIMAL, BEST_RESPONSE, RANDOM = Greedy("optimal"), Response("best_response"), Random("random")
LEARNED = Learned("learned")

BUILT_IN = {policy.name: policy for policy in (OPTIMAL, BEST_RESPONSE, RANDOM, LEARNED)}
#: A function in the rules is used in place of a built-in policy of its name, except for these.
RESERVED = {OPTIMAL.name, BEST_RESPONSE.name, RANDOM.name}
