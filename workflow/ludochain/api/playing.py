"""Play one game, for a user who wants to see that the rules do what was meant."""

from typing import Any

import pandas as pd
from pydantic import Field

from ludochain.api.calls import loaded, refuse_ambiguous
from ludochain.config import limits
from ludochain.config.keys import Keys, Whole
from ludochain.config.source import Source
from ludochain.errors import InputError
from ludochain.games.kinds import computation_of
from ludochain.games.loading import GameLike
from ludochain.sampling.transcript import Move, transcript

ROUNDS = 1_000


class _Options(Keys):
    seed: Whole = Field(ge=0, le=limits.SEED)
    cap: Whole = Field(ge=1, le=100_000)


def play(game: GameLike, seed: int = 1, *, cap: int = ROUNDS, **overrides: Any) -> pd.DataFrame:
    """One game, with a row for each move. It stops at the end, or after `cap` rounds."""
    resolved, source = loaded(game, overrides), Source("play")
    refuse_ambiguous(resolved, {"seed": seed != 1 or None, "cap": cap != ROUNDS or None}, source)
    options = source.accepted(_Options.read({"seed": seed, "cap": cap}, source))
    if not resolved.has_rules:
        raise InputError(f"this {resolved.kind} game can be simulated, but not shown move by move.")
    computation = computation_of(resolved)
    # Random and written policies need nothing to be worked out first.
    solution = computation.chain().solution if resolved.plays_best or resolved.learns else None
    with computation.running():
        rules = solution.rules if solution else computation.as_rules()
        moves = list(transcript(rules, solution, options.seed, options.cap))
    return pd.DataFrame(moves, columns=Move._fields)
