"""The table `by_choice`, for a game whose model is listed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ludochain.analysis.quantity import Exact
from ludochain.arrays import Array
from ludochain.errors import PrecisionError
from ludochain.model.model import Model
from ludochain.policies.choice_rows import ChoiceRows
from ludochain.policies.listed import ListedSolution
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.best.contest import NoBestPlay
from ludochain.solve.best.play import BestPlay, read_fraction

MOST_CHOICES = 1_000_000


class ChoiceTable:
    def __init__(self, chain: Model, played: Absorbing, note: Callable[[str, str], None]) -> None:
        solution = chain.solution
        assert isinstance(solution, ListedSolution)
        self.solution, self.note = solution, note
        self.all = ChoiceRows(solution.played, played)
        self.rows = self.all.busiest(MOST_CHOICES)
        if len(self.rows) < len(self.all.choice):
            note(
                "choices",
                f"Only the choices at the most visited states are listed, up to {MOST_CHOICES:,}.",
            )
        self.choice, offers = self.all.choice[self.rows], self.all.offers
        states, place = np.unique(self.all.state[self.rows], return_inverse=True)
        # Each quantity repeats these texts, so they are put in the tables' own form only once.
        names, texts = pd.array(chain.names(states), "str"), pd.array(offers.texts, "str")
        self.keys: dict[str, Any] = {
            "state": states[place],
            "name": names[place],
            "call": texts[offers.call[self.choice]],
            "choice": texts[offers.label[self.choice]],
        }

    @cached_property
    def best(self) -> BestPlay | None:
        try:
            return self.solution.best_of_each_seat
        except (NoBestPlay, PrecisionError) as error:
            self.note("advice", f"The choices are not valued, because {error}")
            return None

    def values(self) -> Exact | None:
        if not (best := self.best):
            return None
        fractions: Any = None
        if best.fractions.size:
            fractions = [*map(read_fraction, self._of_rows(best.fractions))]
        return Exact(self._of_rows(best.value), fraction=fractions, **self.keys)

    def regrets(self) -> Exact | None:
        return Exact(self._of_rows(self.best.regret), **self.keys) if self.best else None

    def _of_rows(self, by_seat: Array) -> Array:
        return self.solution.played.of_choices(by_seat, self.choice)

    def chances(self) -> Exact:
        return Exact(self.all.chances[self.choice], **self.keys)

    def visits(self) -> Exact:
        return Exact(self.all.visits[self.rows], **self.keys)
