"""A game's exact analysis. Each part is found when a quantity first needs it."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

from ludochain.analysis.exact.ending import ExactEnding
from ludochain.analysis.exact.long_run import ExactLongRun
from ludochain.analysis.exact.structure import ExactStructure
from ludochain.analysis.quantity import Sections, that_apply
from ludochain.analysis.scores import ExactScores
from ludochain.analysis.state_texts import state_texts
from ludochain.analysis.subject import Subject
from ludochain.analysis.tension import ExactTension
from ludochain.arrays import Ints
from ludochain.errors import PrecisionError
from ludochain.model.checks import check_transitions
from ludochain.model.model import Built
from ludochain.model.underflow import refuse_if_decisive
from ludochain.model.unlisted import Unlisted
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.independent import Independent
from ludochain.tables.findings import Block, Findings

if TYPE_CHECKING:
    from ludochain.analysis.choice_table import ChoiceTable
    from ludochain.analysis.options import Options
    from ludochain.analysis.play import ChoiceValues
    from ludochain.policies.restricted import Restrictions

#: Of the solved chain, these tables need only the visits.
OF_CHOICES = "by_choice", "by_option", "by_card", "by_matchup", "state_texts", "moves"


class Analysis(Subject):
    tabulates_entropy = True

    def __init__(
        self, model: Built, findings: Findings, horizon: int | None = None, trial: str = "game"
    ) -> None:
        """The transient distribution is listed to the `horizon`, or else until it has settled."""
        super().__init__(model, findings, trial)
        self.horizon = horizon
        self._totals: dict[str, tuple[float, float]] = {}
        self._own_solves: list[Callable[[], list[Block]]] = []
        if isinstance(model, Unlisted):
            self.note(model.topic, model.note)

    def solve(self, sections: Sections) -> None:
        """Add every exact value that applies to the findings."""
        if self.listed:
            check_transitions(self.model)
            refuse_if_decisive(self.model)
        if self.ends:
            _ = self.absorbing.absorption  # Finding the chances of the endings checks their sum.
        for quantity in that_apply(sections, self):
            find: Callable[[], list[Block]] = partial(quantity.solved, self)
            if quantity.own_solve:
                self._own_solves.append(find := cache(find))
            if quantity.deferred or quantity.own_solve:
                self.findings.defer(quantity.table, quantity.name, find)
            else:
                self.findings.add(quantity.table, *find())
        if self.listed and self.findings.detailed:
            if self.model.describe:
                self.findings.defer("state_texts", "text", partial(state_texts, self))
            if (solution := self.model.solution) and solution.model and solution.model.offers:
                self.findings.defer("moves", "data", self._moves)
                self.findings.postpone(OF_CHOICES, self._free_solvers)

    def _free_solvers(self) -> None:
        """The chain's solvers and the work on its choices each take about as much as the model."""
        self.absorbing.free_solvers()
        for part in "ending", "tension":
            vars(self).pop(part, None)

    def _moves(self) -> list[Block]:
        from ludochain.analysis.move_table import move_table  # It needs numba.

        return move_table(self.model, self.choice_table)

    # Which quantities apply

    @cached_property
    def ends(self) -> bool:
        if not self.listed or self.endless:
            return False
        game = self.absorbing
        # A whole chain has its long run to report, even if its length is beyond the solvers.
        return not self.whole or self._solvable(
            "length", f"The length of the {self.trial}", lambda: (game.turns_left, game.absorption)
        )

    @cached_property
    def has_long_run(self) -> bool:
        return (self.endless or self.whole) and self._solvable(
            "long_run", "The long run", lambda: self.long_run.shares
        )

    def _solvable(self, topic: str, what: str, solve: Callable[[], object]) -> bool:
        try:
            solve()
        except PrecisionError as error:
            self.note(topic, f"{what} is not given: {error}")
            return False
        return True

    @cached_property
    def has_winners(self) -> bool:
        return self.ends and (self.independent or self.model.payoffs.has_winner)

    @property
    def events(self) -> list[str]:
        return list(self.model.events)

    # What the parts share

    @cached_property
    def absorbing(self) -> Absorbing:
        """Where the players are independent, this is one of them alone. `game` is them all."""
        return Absorbing(self.model)

    @cached_property
    def game(self) -> Absorbing | Independent:
        return self.ending.table_of(self.model.players)

    def total(self, mark: str, with_deviation: bool = True) -> tuple[float, float]:
        """An event's or a label's mean total in a game, and its standard deviation."""
        if mark not in self._totals:
            self._totals[mark] = self.game.total(self.model.amounts(mark), with_deviation)
        return self._totals[mark]

    def positions(self) -> Ints | None:
        """For entropy: a number for each state, shared by those that count as one position."""
        return None

    @cached_property
    def every_state(self) -> dict[str, Any]:
        return self.states()

    @property
    def error_bound(self) -> float:
        for find in self._own_solves:
            find()
        return max(self.absorbing.error_bound, self.play.error_bound if self.built.solution else 0)

    # The parts

    @cached_property
    def structure(self) -> ExactStructure:
        return ExactStructure(self)

    @cached_property
    def ending(self) -> ExactEnding:
        return ExactEnding(self)

    @cached_property
    def long_run(self) -> ExactLongRun:
        return ExactLongRun(self)

    @cached_property
    def tension(self) -> ExactTension:
        return ExactTension(self)

    @cached_property
    def scores(self) -> ExactScores:
        return ExactScores(self)

    @cached_property
    def play(self) -> "ChoiceValues":
        """What the choices are worth, in a game that has a solution."""
        from ludochain.analysis.play import ChoiceValues  # It needs numba, which is slow to load.

        assert self.built.solution
        return ChoiceValues(self.built.solution, self.note, self.trial)

    @cached_property
    def choice_table(self) -> "ChoiceTable":
        from ludochain.analysis.choice_table import ChoiceTable  # It needs numba too.

        return ChoiceTable(self.model, self.absorbing, self.note)

    @cached_property
    def options(self) -> "Options":
        from ludochain.analysis.options import Options  # It needs numba too.

        return Options(self)

    @cached_property
    def restrictions(self) -> "Restrictions":
        from ludochain.policies.restricted import Restrictions  # It needs numba too.

        return Restrictions(self.options.solution)
