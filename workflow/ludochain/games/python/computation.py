"""How a game that is written in Python is built, solved and simulated."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ludochain.engine.choice import Engine, model_of
from ludochain.errors import InputError, PrecisionError
from ludochain.games.choosing_computation import ChoosingComputation
from ludochain.games.python.first_move import FirstMoveKept
from ludochain.games.python.listing import Listing, first_choice
from ludochain.games.python.rulebook import Rulebook
from ludochain.games.python.spec import PythonGame
from ludochain.model.explore import Shortcut, explore
from ludochain.model.model import Built, Model
from ludochain.model.rules import Rules
from ludochain.model.unlisted import TooLarge, Unlisted
from ludochain.policies.built_in import LEARNED, RANDOM
from ludochain.policies.protocol import needs_a_model
from ludochain.sampling.engines import play_by_engine
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally
from ludochain.solve.large.attempts import with_length
from ludochain.tables.findings import Findings

if TYPE_CHECKING:
    from ludochain.engine.program import Program

#: In estimated transitions. Past about this, compiling takes less time than solving a model does.
WORTH_SKIPPING_THE_MODEL = 40_000


class PythonComputation(ChoosingComputation):
    game: PythonGame
    #: Whether best play has been tried without a model, and what that gave.
    _tried_alone = False
    _solved_alone: Unlisted | None = None
    #: The rules by which the game was found to be large.
    _estimated: Rules[Any] | None = None
    other_policies = (
        f'{RANDOM.name} or written policies, or if the rules compile, "policy: {LEARNED.name}"'
    )

    def as_rules(self) -> Rules[Any]:
        return Rulebook(self.game)

    def running(self) -> AbstractContextManager[None]:
        return self.game.running()

    def foreseen_engine(self) -> str:
        """A sentence on whether the rules will be compiled, which can take seconds to find."""
        with self.running():
            return Engine(self.as_rules(), "run").foreseen()

    def build(self) -> Built:
        with self.running():
            return model_of(Listing(self.game))

    def count_transitions(self, most: int) -> int:
        """List the model in Python. Raises `TooLarge` as soon as it has more than so many."""

        def give_up() -> None:
            raise TooLarge(f"the game has more than {most:,} transitions.")

        with self.running():
            return len(explore(Listing(self.game), [Shortcut[Model](most, give_up)]).target)

    def chain_until_learning(self) -> Built:
        if self.game.learns:  # Learning lists the game itself, since it needs the states' rows.
            return Unlisted("", awaits_learning=True)
        return (self.game.value_only and self._value_alone()) or super().chain_until_learning()

    def learn(self, built: Built) -> Built:
        if not (isinstance(built, Unlisted) and built.awaits_learning):
            return built
        from ludochain.games.python.learning import learned_chain  # It needs numba.

        game = self.game.with_learned_policy()
        return learned_chain(game, PythonComputation(game), None if self.game.learns else built)

    def as_played(self, chain: Built) -> PythonGame:
        return self.game.with_learned_policy() if chain.learning else self.game

    def chain_in_stages(self) -> tuple[Built, Callable[[], Built] | None]:
        # A program's own functions may be edited before they would be listed.
        if self.game.value_only or self.game.defined or not self._may_skip_the_model():
            return self.chain(), None
        with self.running():
            rules = Listing(self.game)
            # The estimate errs on the low side.
            most = min(WORTH_SKIPPING_THE_MODEL, Engine(rules, "listed").patience() // 2)
            is_large = (estimated := FirstMoveKept(self.game)).seems_larger(most)
            self._estimated = estimated if is_large else None
            found = self._value_alone() if is_large else None
            built = found or model_of(rules, self._value_alone)
        if not built.solution:
            return self.learn(self.choose(built)), None

        def chain() -> Built:
            with self.running():
                model = model_of(rules)
            return self.choose(model)

        return built, chain

    def _may_skip_the_model(self) -> bool:
        game = self.game
        all_best = game.plays_best and all(policy.plays_best for policy in game.lineup)
        return all_best and not needs_a_model(game.lineup, game.seating) and game.engine != "python"

    def _value_alone(self) -> Unlisted | None:
        """The game solved without a model or found to be out of reach, unless it needs a model."""
        if self._tried_alone or not self._may_skip_the_model():
            return None
        self._tried_alone = True
        with suppress(PrecisionError):
            solved = self.with_best_play(self.unlisted(TooLarge("value_only is set.", True)))
            # If it was only the compiled rules that failed, Python may yet list the game.
            if solved.solution or (solved.awaits_learning and not solved.few_states):
                self._solved_alone = solved
        return self._solved_alone

    def with_best_play(self, unlisted: Unlisted) -> Unlisted:
        from ludochain.policies.large import with_best_play  # It needs numba.

        if (alone := self._solved_alone) and alone.awaits_learning:
            return alone
        if alone:
            return replace(alone, reason=unlisted.reason, cautions=unlisted.cautions)
        may_give_way = self.game.may_learn and not self.game.learns
        when_large = _refuse_if_out_of_reach if may_give_way else None
        with self.running():
            rules, most_states = self._estimated or self.as_rules(), self.game.most_states
            objective = self.game.goal, self.objective_in
            solved = with_best_play(unlisted, rules, most_states, *objective, when_large)
            if may_give_way and not solved.solution and Engine(rules, "").compiles():
                return replace(solved, awaits_learning=True)
        return solved

    def blame(self, what: str) -> InputError:
        with self.running():
            return first_choice(self.game, what)

    def solve(self, model: Built, findings: Findings) -> None:
        super().solve(with_length(model, self.as_rules, self.running), findings)

    def play(self, model: Built, replicate: Replicate) -> Tally:
        if not isinstance(model, Unlisted):
            return super().play(model, replicate)
        with self.running():
            return play_by_engine(self.as_rules(), replicate, model.solution)


def _refuse_if_out_of_reach(program: "Program") -> None:
    # Few games should wait for all that it imports.
    from ludochain.learning.reach import refuse_if_out_of_reach

    refuse_if_out_of_reach(program)
