"""A model with choices as rules again, for policies that are known only by its nodes."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ludochain.model.endings import Ending
from ludochain.model.model import Model
from ludochain.model.payoffs import NO_ENDING
from ludochain.model.rules import Call, Offer, Outcome, Rules

if TYPE_CHECKING:
    from ludochain.policies.protocol import Lineup


class ModelRules(Rules[int]):
    """A state is its number in the model."""

    def __init__(self, model: Model, lineup: "Lineup") -> None:
        self.model, self.lineup, self.players = model, lineup, model.players
        self.independent, self.team_of_seat = model.independent, model.team_of_seat
        self._choices = np.flatnonzero(model.choice[model.origin])

    def start(self) -> int:
        return self.model.start

    def step(self, node: int) -> list[Outcome[Any]] | Offer:
        return self.offer(node) if self.model.choice[node] else self._outcomes(node)

    def name(self, state: int) -> str:
        return self.model.name(*self.model.states[[state]].tolist())

    def show(self, state: int) -> str:
        return self.model.describe().texts[state] if self.model.describe else self.name(state)

    def cautions(self) -> list[str]:
        note = self.model.describe().note if self.model.describe else ""
        return [note] if note else []

    def ending(self, state: int) -> Ending | None:
        index = self.model.ending[state]
        return None if index == NO_ENDING else self.model.endings[index]

    def choices_at(self, node: int) -> slice:
        """Where a node's choices are among all the model's."""
        first, end = self._choices.searchsorted(self.model.indptr[node : node + 2]).tolist()
        return slice(first, end)

    def offer(self, node: int) -> Offer:
        offers, own = self.model.offers, self.choices_at(node)
        assert offers
        labels, call = offers.texts[offers.label[own]], offers.texts[offers.call[own.start]]
        written = dict(zip(offers.policies.tolist(), offers.weights[:, own].tolist(), strict=True))
        return Offer(self._outcomes(node), labels.tolist(), str(call), written, node)

    def _outcomes(self, node: int) -> list[Outcome[Any]]:
        return [*map(self._outcome, self.model.transitions_from(node))]

    def _outcome(self, transition: int) -> Outcome[Any]:
        model, to = self.model, int(self.model.target[transition])
        marks = []
        for name, event in model.events.items():
            first, end = event.transition.searchsorted([transition, transition + 1])
            marks += [(name, amount) for amount in event.value[first:end].tolist()]
        after = to if to < len(model.states) else Call(partial(self.step, to))
        return int(model.weight[transition]), after, marks, bool(model.ends_turn[transition])
