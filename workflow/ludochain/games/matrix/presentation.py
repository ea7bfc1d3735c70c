"""How a chain that is given by its matrix is shown."""

from collections.abc import Sequence

from ludochain.figures import catalogue
from ludochain.figures.figure import FEW_STATES, Feature, Figure
from ludochain.games.game import Game
from ludochain.games.matrix.spec import Matrix
from ludochain.games.presentation import Presentation, StateWords


class MatrixPresentation(Presentation):
    game: Matrix
    report = "ludochain.games.matrix.report:describe"

    def figures(self, others: Sequence[Game]) -> list[Figure]:
        """The long run is drawn for a chain that ends, too."""
        return [*super().figures(others), catalogue.long_run, catalogue.distribution_over_time]

    def state_words(self, transient: bool = False) -> StateWords:
        return StateWords("the chain")

    def lacks(self) -> Feature:
        lacking = Feature.SEATS | (Feature.LONG_RUN if self.game.ends else Feature.END)
        lacking |= Feature.FEW_STATES if len(self.game.states) > FEW_STATES else Feature.NONE
        return lacking if self.game.rewards else lacking | Feature.EVENTS
