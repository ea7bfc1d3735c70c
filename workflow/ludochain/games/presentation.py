"""How a game's answers are shown: which figures it has, and its words for things.

Planning a run asks for the figures, so a kind's presentation imports no numpy. It names the
functions that draw and write, which are imported when they are called.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ludochain.figures.catalogue import GENERAL
from ludochain.figures.figure import Feature, Figure
from ludochain.games.game import Game

if TYPE_CHECKING:
    from ludochain.analysis.quantity import Quantity
    from ludochain.report.blocks import Block
    from ludochain.tables.views import Experiment

Declared = Mapping[tuple[str, str], "Quantity[Any, Any]"]


class StateWords(NamedTuple):
    """The two parts of a phrase such as "the game's state"."""

    owner: str = "the game"
    noun: str = "state"


class Presentation:
    """What figures and the report ask of a game, besides its tables."""

    #: The function of an `Experiment` that gives the game's section of the report.
    report: ClassVar[str] = "ludochain.report.general:describe"

    def __init__(self, game: Game, declared: Callable[[], Declared]) -> None:
        """`declared` gives the game's quantities, by table and name."""
        self.game, self.declared = game, declared

    def summary_quantities(self) -> dict[str, "Quantity[Any, Any]"]:
        """The quantities of the table `summary`, by name."""
        return {name: q for (table, name), q in self.declared().items() if table == "summary"}

    def describe(self, experiment: "Experiment") -> Iterable["Block"]:
        """The game's section of the report."""
        blocks: Iterable[Block] = resolve_name(self.report)(experiment)
        return blocks

    def figures(self, others: Sequence[Game]) -> list[Figure]:
        """The figures of an experiment whose named variants are this game and then the others."""
        lacks = self.lacks() | (Feature.NONE if self.game.chooses else Feature.CHOICES)
        if not self.game.may_learn:
            lacks |= Feature.LEARNING
        return [figure for figure, needs in GENERAL.items() if not needs & lacks]

    def lacks(self) -> Feature:
        """What the game is known not to have before it is solved. This only saves drawing jobs."""
        return Feature.NONE

    def state_words(self, transient: bool = False) -> StateWords:
        """What figures and the report call a state, or with `transient`, one that is visited."""
        return StateWords()

    def glossary(self) -> Mapping[str, str]:
        """The kind's own words for a unit, a swept key, or the `games` that are simulated."""
        return {}

    def meaning_of(self, key: str, value: object) -> str:
        """A sentence on a swept key's value, if the words of `setting` need one."""
        return ""

    def setting(self, key: str, value: object) -> str:
        """A swept key's value in words that can follow "with", as in "3 players"."""
        name, text = key.replace("_", " "), str(value).replace("_", " ")
        if key == "players":
            return f"{value} {'player' if value == 1 else 'players'}"
        if text.lower() in ("true", "false"):
            return f"{name} {'on' if text.lower() == 'true' else 'off'}"
        return f"{text} {name}" if text.replace(" ", "").isalpha() else f"{name} {text}"
