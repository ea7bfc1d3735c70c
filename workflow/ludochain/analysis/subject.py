"""What an exact analysis and a simulated sample of a game have in common."""

from typing import Any

import numpy as np

from ludochain.arrays import Ints
from ludochain.config import limits
from ludochain.model.model import Built, Model
from ludochain.model.teams import Teams
from ludochain.tables.findings import Findings


class Subject:
    """Quantities apply according to `ends`, `has_long_run` and the like, never to the kind."""

    def __init__(self, model: Built, findings: Findings, trial: str = "game") -> None:
        """`trial` is what the notes call one game."""
        self.built, self.findings, self.trial = model, findings, trial
        self.listed = isinstance(model, Model)
        self.endless = self.listed and self.model.endless
        self.whole = self.listed and self.model.whole
        self.independent = self.listed and self.model.independent
        self.discount, self.objective = model.discount, model.objective
        #: What the solver of large games found, if the game has no model.
        self.bounded = None if isinstance(model, Model) else model.bounded
        for caution in model.cautions.splitlines():
            self.note("rules", caution)
        if model.engine:
            self.note("engine", model.engine)

    @property
    def model(self) -> Model:
        assert isinstance(self.built, Model)
        return self.built

    @property
    def players(self) -> int:
        return self.model.players

    @property
    def teams(self) -> Teams:
        return Teams.of(self.players, self.built.team_of_seat)

    def note(self, topic: str, text: str) -> None:
        self.findings.note(topic, text)

    def states(self, states: Ints | None = None) -> dict[str, Any]:
        """The keys of a table with a row for each of these states, or for every one."""
        states = np.arange(self.model.size) if states is None else states
        return {"state": states, "name": self.model.names(states)}

    def steps_and_states(self, steps: Ints) -> dict[str, Any]:
        """The keys of `by_turn_and_state`."""
        every = self.states()
        return {
            "turn": np.repeat(steps, self.model.size),
            "state": np.tile(every["state"], len(steps)),
            "name": every["name"] * len(steps),
        }

    def few_endings(self, endings: int) -> bool:
        if endings > limits.ENDINGS:
            many = f"more than {limits.ENDINGS:,} states"
            self.note("endings", f"The {self.trial} can end in {many}, so they are not listed.")
        return endings <= limits.ENDINGS


def seat_keys(players: int) -> dict[str, Any]:
    return {"players": players, "seat": np.arange(players) + 1}
