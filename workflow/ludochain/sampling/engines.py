"""Direct play by the engine that the rules ask for. A seed gives the same games in both."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ludochain.arrays import Array
from ludochain.engine import choice
from ludochain.model.rules import Rules
from ludochain.sampling.direct import Player, tallied
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally

if TYPE_CHECKING:
    from ludochain.engine.program import Program


def play_by_engine(rules: Rules[Any], replicate: Replicate, solved: dict[str, Array]) -> Tally:
    """`solved` has what optimal play needs, if there is any. The note on the engine is a key."""
    engine, player = choice.Engine(rules, "played"), Player(rules, replicate)

    def compiled(program: "Program") -> Tally:
        from ludochain.sampling.machine import CompiledPlayer

        return tallied(rules, CompiledPlayer(program, replicate, solved).play, replicate)

    tally = None
    if "values" in solved:
        tally = engine.require(compiled)
    elif engine.asked == "compiled" or (
        engine.asked == "auto" and player.takes_more(replicate.games, choice.WORTH_COMPILING)
    ):
        tally = engine.attempt(compiled, in_use=True)
    tally = tally or tallied(rules, player.play, replicate.on_one_thread())
    return tally | ({f"fixed/engine/{note}": np.array(1)} if (note := engine.note()) else {})
