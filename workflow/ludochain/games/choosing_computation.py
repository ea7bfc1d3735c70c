"""How the choices of a `Choosing` game are made, whatever its kind."""

from dataclasses import replace

from ludochain.config.source import unknown
from ludochain.errors import InputError
from ludochain.games.choosing import Choosing
from ludochain.games.computation import Computation
from ludochain.model.model import Built
from ludochain.model.objective import LENGTH, Objective
from ludochain.model.unlisted import TooLarge, Unlisted
from ludochain.policies.built_in import RANDOM


class ChoosingComputation(Computation):
    game: Choosing
    #: Those that need no solution, in words.
    other_policies = f"{RANDOM.name} or written policies"

    def chain_until_learning(self) -> Built:
        return self.choose(self.build()) if self.game.chooses else self.build()

    def choose(self, model: Built) -> Built:
        """The chain that the seats' policies make of a model with choices."""
        if isinstance(model, Unlisted):
            return self.choose_unlisted(model)
        if not (model.offers or self.game.objective or model.payoffs.has_winner):
            return model  # These settings leave nothing to choose, and nothing to play for.
        from ludochain.policies.listed import ListedSolution  # It needs numba.

        objective = self.objective_in(list(model.events), model.payoffs.has_winner)
        try:
            return ListedSolution(model, objective, self.game.lineup, {}).chain()
        except TooLarge as error:  # The policies leave too many ways through the moves.
            unlisted = self.unlisted(error, model.cautions)
        return self.choose_unlisted(unlisted)

    def unlisted(self, why: TooLarge, cautions: str = "") -> Unlisted:
        with self.running():
            return replace(Unlisted.of(self.as_rules(), why), cautions=cautions)

    def choose_unlisted(self, unlisted: Unlisted) -> Unlisted:
        if not self.game.plays_best:
            return replace(unlisted, objective=self.game.goal)
        solved = self.with_best_play(unlisted)
        if solved.solution or solved.awaits_learning:
            return solved
        best = min(policy.name for policy in self.game.lineup if policy.plays_best)
        raise InputError(
            f"{best} play needs every state, and they cannot be listed, because {solved.reason} "
            f"The game can still be simulated under {self.other_policies}."
        )

    def with_best_play(self, unlisted: Unlisted) -> Unlisted:
        """The game with a solution that needs no model, or awaiting learning, if either can be."""
        return unlisted

    def objective_in(self, happen: list[str], is_won: bool) -> Objective:
        """The objective, checked against the events that happen and whether anyone can win."""
        objective = self.game.goal.among(happen)
        event, events = objective.event, list(dict.fromkeys([*happen, LENGTH]))
        if event is None and objective.sign < 0 and self.game.seating.count > 1:
            raise InputError(
                "objective: the least chance of winning is for one player or team. To make the "
                "rules' winner the loser, yield Lose() in place of Win()."
            )
        if event is None and not is_won:
            verb = "maximise" if happen else "minimise"
            raise self.blame(
                "there is nothing to choose for, since the game is never won. Give it an "
                f'objective, such as "objective: {{{verb}: {events[0]}}}".'
            )
        if event is not None and event not in events:
            raise self.blame(f"the objective has an {unknown('event', event, events)}")
        return objective

    def blame(self, what: str) -> InputError:
        """An error about the choices. A kind may add the line at which its rules offer them."""
        return InputError(what)
