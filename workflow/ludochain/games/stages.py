"""The four things done with any game, each by the module that the game names for it."""

from importlib import import_module
from typing import TYPE_CHECKING

from ludochain.games.game import Game

if TYPE_CHECKING:
    from ludochain.chains.chain import Built
    from ludochain.sampling.replicate import Replicate, Tally
    from ludochain.tables.findings import Findings


def build(game: Game) -> "Built":
    """The game's chain, or the reason why its states cannot be listed."""
    chain: Built = import_module(game.stages().rules).build(game)
    return chain


def solve(game: Game, chain: "Built", findings: "Findings") -> None:
    """Add the exact answers to `findings`."""
    import_module(game.stages().exact).solve(game, chain, findings)


def play(game: Game, chain: "Built", replicate: "Replicate") -> "Tally":
    """Simulate one replicate."""
    tally: Tally = import_module(game.stages().sampled).play(game, chain, replicate)
    return tally


def estimate(game: Game, tally: "Tally", findings: "Findings") -> None:
    """Add the estimates from one replicate's tally, or from the sum of several, to `findings`."""
    import_module(game.stages().sampled).estimate(game, tally, findings)
