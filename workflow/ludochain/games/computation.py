"""How a game's answers are found. This is all general, and a kind overrides what it does otherwise.

The compiled samplers need numba, which is slow to load. They are imported where they are called, so
that solving a small game does not wait for it.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from ludochain.analysis.exact.analysis import Analysis
from ludochain.analysis.quantities import GENERAL
from ludochain.analysis.quantity import Quantity, Sections
from ludochain.analysis.sample import Sample
from ludochain.games.game import Game
from ludochain.model.explore import explore, or_too_large
from ludochain.model.model import Built
from ludochain.model.rules import Rules
from ludochain.model.unlisted import Unlisted
from ludochain.sampling.direct import play_directly
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally
from ludochain.tables.findings import Findings


class Computation:
    """A game's rules, and the steps from them to its answers."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def as_rules(self) -> Rules[Any]:
        """The game's start and its step. This is all that a kind must write."""
        raise NotImplementedError

    def running(self) -> AbstractContextManager[None]:
        """The context in which the rules are made and used."""
        return nullcontext()

    def quantities(self) -> Sections:
        """What may be asked of the game. A kind adds its own to the general ones."""
        return GENERAL

    def declared(self) -> dict[tuple[str, str], Quantity[Any, Any]]:
        """The game's quantities, by table and name."""
        return {(q.table, q.name): q for section in self.quantities() for q in section.quantities}

    def build(self) -> Built:
        """The model of the rules. If they have a `source`, a kind calls `model_of` instead."""
        rules = self.as_rules()
        return or_too_large(rules, lambda: explore(rules))

    def chain(self) -> Built:
        """The model with any choices made, which is what is solved and simulated."""
        return self.learn(self.chain_until_learning())

    def chain_until_learning(self) -> Built:
        """The chain, or what stands in for it while it `awaits_learning`."""
        return self.build()

    def learn(self, built: Built) -> Built:
        """The chain, given the result of `chain_until_learning`."""
        return built

    def as_played(self, chain: Built) -> Game:
        """The game with the policy that its chain has, which may not be the one that it named."""
        return self.game

    def chain_in_stages(self) -> tuple[Built, Callable[[], Built] | None]:
        """The chain; or a game of which only the value is known, and what gives its chain later."""
        return self.chain(), None

    def solve(self, model: Built, findings: Findings) -> None:
        """Add the exact value of each quantity to the findings."""
        Analysis(model, findings, trial=self.game.trial).solve(self.quantities())

    def play(self, model: Built, replicate: Replicate) -> Tally:
        """Simulate one seed's games, and count what happens in them."""
        if isinstance(model, Unlisted):
            return play_directly(self.as_rules(), replicate)
        from ludochain.sampling.walks import play_model

        return play_model(model, replicate, horizon=None)

    def estimate(self, model: Built, tallies: Iterable[Tally], findings: Findings) -> None:
        """Add an estimate of each quantity to the findings."""
        Sample(model, findings, self.game.trial).estimate(self.quantities(), tallies)
