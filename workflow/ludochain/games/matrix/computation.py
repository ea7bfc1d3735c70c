"""How a chain that is given by its matrix is solved and simulated."""

from typing import Any

from ludochain.analysis.exact.analysis import Analysis
from ludochain.analysis.quantity import Sections
from ludochain.games.computation import Computation
from ludochain.games.matrix.quantities import sections
from ludochain.games.matrix.rules import MatrixRules
from ludochain.games.matrix.spec import Matrix
from ludochain.model.model import Built, Model
from ludochain.model.rules import Rules
from ludochain.sampling.replicate import Replicate
from ludochain.sampling.tallies import Tally
from ludochain.tables.findings import Findings


class MatrixComputation(Computation):
    game: Matrix

    def as_rules(self) -> Rules[Any]:
        return MatrixRules(self.game)

    def quantities(self) -> Sections:
        return [*super().quantities(), *sections(self.game)]

    def solve(self, model: Built, findings: Findings) -> None:
        Analysis(model, findings, self.game.horizon, self.game.trial).solve(self.quantities())

    def play(self, model: Built, replicate: Replicate) -> Tally:
        if not isinstance(model, Model):
            return super().play(model, replicate)
        from ludochain.sampling.walks import play_model  # It needs numba.

        return play_model(model, replicate, self.game.horizon)
