"""How much to simulate."""

from typing import Any

from pydantic import Field

from ludochain.config import limits
from ludochain.config.keys import Keys, Truth, Whole
from ludochain.games.game import Game


class Effort(Keys):
    """The options under a study's `simulate`. Each kind of game has its own defaults."""

    seeds: Whole = Field(4, ge=1, le=limits.SEEDS, description="Independent replicates.")
    games: Whole | None = Field(None, ge=1, le=limits.GAMES, description="Games for each seed.")
    steps: Whole | None = Field(
        None, ge=1, le=limits.STEPS, description="Steps for each seed, in a game without an end."
    )
    cap: Whole | None = Field(
        None, ge=1, le=limits.CAP, description="The length at which a game is cut off."
    )
    lengths_only: Truth | None = Field(
        None, description="Count nothing but lengths, several times as fast, on other streams."
    )

    def for_game(self, game: Game, scale: int = 1) -> dict[str, Any]:
        """The options of one replicate: the game's defaults, with those given here on top."""
        usual = dict(game.default_effort())
        given = self.model_dump(exclude={"seeds"}, exclude_none=True)
        if idle := [key for key in given if key not in usual]:
            raise ValueError(
                f"{idle[0]} does not apply to this game, which takes {', '.join(usual)}."
            )
        each = usual | given
        for key, limit in ("games", limits.GAMES), ("steps", limits.STEPS):
            if key in each:
                each[key] *= scale
                if each[key] > limit:
                    raise ValueError(f"{each[key]:,} {key} are over the limit of {limit:,}.")
        return each
