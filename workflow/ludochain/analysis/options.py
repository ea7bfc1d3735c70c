"""The tables `by_option` and `by_card`. An *option* is all the choices that have one label."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ludochain.analysis.quantity import Exact
from ludochain.arrays import Array
from ludochain.errors import PrecisionError
from ludochain.policies.cards.card import CardMaker
from ludochain.policies.listed import ListedSolution
from ludochain.policies.restricted import Restrictions
from ludochain.solve.best.contest import NoBestPlay
from ludochain.tables.schema import CARD_LINES, MOST_OPTIONS

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis

#: Options × seats × transitions, since each option's loss takes a solve. For a sweep's point, less.
MOST_WORK, MOST_WORK_SWEPT = 50_000_000, 2_000_000


class Options:
    def __init__(self, analysis: "Analysis") -> None:
        solution = analysis.model.solution
        assert isinstance(solution, ListedSolution)
        assert solution.model.offers
        self.analysis, self.solution, self.offers = analysis, solution, solution.model.offers
        #: Each option's index among the model's texts.
        self.labels = np.flatnonzero(np.bincount(self.offers.label))
        self.are_few = len(self.labels) <= MOST_OPTIONS
        if not self.are_few:
            analysis.note(
                "options",
                f"The choices have {len(self.labels):,} different labels, which are too many to "
                f"name. Past {MOST_OPTIONS}, there is no strategy card and no table of options.",
            )

    def _exact(self, values: Array | list[float]) -> Exact:
        return Exact(values, choice=self.offers.texts[self.labels].tolist())

    def times(self, what: str) -> Exact | None:
        """The mean times in a game that each option is among the `offers`, `plays` or `forced`."""
        return self._exact(self._times[what]) if self.are_few else None

    @cached_property
    def _times(self) -> dict[str, Array]:
        played = self.solution.played
        assert played.model.offers
        began, node, offered, chances = played.within_moves()
        visits = self.analysis.absorbing.visits_ever[began[node]]
        within_move = {
            "offers": offered,
            "plays": offered * chances,
            "forced": offered * (np.diff(played.model.indptr)[node] == 1),
        }
        label = played.model.offers.label
        return {
            # A state may have infinite visits, and those count for nothing where the chance is 0.
            what: np.bincount(label, np.where(chance, visits, 0) * chance)[self.labels]
            for what, chance in within_move.items()
        }

    def losses(self) -> Exact | None:
        s, model = self.analysis, self.solution.model
        if not self.are_few:
            return None
        most, where = (MOST_WORK, "") if s.findings.detailed else (MOST_WORK_SWEPT, " in a sweep")
        if len(self.labels) * model.seats * len(model.target) > most:
            limit = f"{most:,} options × players × transitions{where}"
            s.note("options", f"The loss without each option is solved up to {limit}.")
            return None
        try:
            _ = s.restrictions.best
        except (NoBestPlay, PrecisionError) as error:
            s.note("options", f"The loss without each option is not solved, because {error}")
            return None
        return self._exact(list(self._losses(s.restrictions)))

    def card(self) -> Exact | None:
        s, model = self.analysis, self.solution.model
        if not self.are_few:
            return None
        if model.seats * len(model.target) > MOST_WORK:
            s.note("card", f"A strategy card is made up to {MOST_WORK:,} players × transitions.")
            return None
        try:
            described = s.model.describe() if s.model.describe else None
            card = CardMaker(s.restrictions, described).card(CARD_LINES)
        except (NoBestPlay, PrecisionError) as error:
            s.note("card", f"There is no strategy card, because {error}")
            return None
        if not card:
            return None
        return Exact([card.loss], rules=[card.rules], note=[card.example], policy=[card.source])

    def _losses(self, restrictions: Restrictions) -> Iterator[float]:
        model = self.solution.model
        counts = np.diff(model.indptr)[model.choice]
        is_forced = np.repeat(counts == 1, counts)
        for label in self.labels:
            loss = np.nan
            with suppress(PrecisionError):
                loss = restrictions.loss(is_forced | (self.offers.label != label))
            yield loss
