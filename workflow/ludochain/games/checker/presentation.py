"""How a model checker's model is shown."""

from ludochain.figures.figure import FEW_STATES, Feature
from ludochain.games.checker.spec import CheckerModel
from ludochain.games.presentation import Presentation, StateWords


class CheckerPresentation(Presentation):
    game: CheckerModel

    def state_words(self, transient: bool = False) -> StateWords:
        return StateWords("the model")

    def lacks(self) -> Feature:
        contents = self.game.contents
        many = Feature.FEW_STATES if contents.states > FEW_STATES else Feature.NONE
        return Feature.SEATS | many | (Feature.NONE if contents.rewards else Feature.EVENTS)
