"""How a race is shown."""

from collections.abc import Mapping, Sequence

from ludochain.figures.figure import FEW_STATES, Feature, Figure
from ludochain.games.game import Game
from ludochain.games.presentation import Presentation, StateWords
from ludochain.games.race import words
from ludochain.games.race.figures import catalogue as own
from ludochain.games.race.spec import Race


class RacePresentation(Presentation):
    game: Race
    report = "ludochain.games.race.report:describe"

    def figures(self, others: Sequence[Game]) -> list[Figure]:
        if not self.game.has_lone_token:
            return [*super().figures(others), own.board]
        board = [own.board, own.board_by_turn, own.board_animation]
        if self.game.chooses:
            return [*super().figures(others), *board, own.landings]
        squares = [own.landings, own.turns_to_finish, own.first_roll, own.added_jumps]
        if self.game.jumps:
            squares.append(own.jump_effects)
        return [*super().figures(others), *board, *squares]

    def lacks(self) -> Feature:
        many = (
            Feature.FEW_STATES
            if self.game.squares - len(self.game.jumps) > FEW_STATES
            else Feature.NONE
        )
        alone = Feature.OPPONENTS if self.game.players == 1 else Feature.NONE
        return Feature.LONG_RUN | Feature.EVENTS | many | alone

    def state_words(self, transient: bool = False) -> StateWords:
        """With bumping, only the visits are to states of all the tokens together."""
        together = not self.game.has_lone_token or (transient and self.game.tokens_meet)
        return StateWords() if together else StateWords("a lone token", "square")

    def setting(self, key: str, value: object) -> str:
        return words.setting(key, value) or super().setting(key, value)

    def meaning_of(self, key: str, value: object) -> str:
        return words.MEANINGS.get((key, str(value)), "")

    def glossary(self) -> Mapping[str, str]:
        return {"dice": "sides of the die or spinner"}
