"""Direct play by the engine that the rules ask for. A seed gives the same games in both."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ludochain.engine import choice
from ludochain.model.rules import Rules
from ludochain.policies.solution import Solution
from ludochain.sampling.direct import Player, tallied
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally

if TYPE_CHECKING:
    from ludochain.engine.program import Program


def play_by_engine(rules: Rules[Any], replicate: Replicate, solution: Solution | None) -> Tally:
    """The note on the engine is a key of the tally."""
    engine, player = choice.Engine(rules, "played"), Player(rules, replicate, solution)
    lineup = player.lineup
    learns = any(policy.learns for policy in lineup)

    def compiled(program: "Program") -> Tally:
        if learns:
            from ludochain.sampling.learned_play import LearnedPlayer

            assert solution
            return tallied(rules, LearnedPlayer(program, replicate, solution).play, replicate)
        from ludochain.sampling.machine import CompiledPlayer

        return tallied(rules, CompiledPlayer(program, replicate, solution).play, replicate)

    tally, written = None, [policy.name for policy in lineup]
    if only_in_python := [each.name for each in lineup if each.compiled_number(written) is None]:
        engine.obstacle = f"The policy {only_in_python[0]} has no compiled form."
    elif any(policy.plays_best for policy in lineup):
        assert solution
        tally = engine.require(compiled, solution.numbering)
    elif learns:
        tally = engine.insist(compiled, in_use=True)
    elif engine.asked == "compiled" or (
        engine.asked == "auto" and player.takes_more(replicate.games, engine.patience())
    ):
        tally = engine.attempt(compiled, in_use=True)
    tally = tally or tallied(rules, player.play, replicate.on_one_thread())
    return tally | ({f"fixed/engine/{note}": np.array(1)} if (note := engine.note()) else {})
