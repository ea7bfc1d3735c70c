"""A matrix as rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ludochain.config.values import number
from ludochain.games.matrix.entries import entry, whole_weights
from ludochain.games.matrix.spec import Matrix
from ludochain.model.rules import Mark, Outcome, Rules


class MatrixRules(Rules[str]):
    whole = True

    def __init__(self, game: Matrix) -> None:
        self.game, self.finish = game, set(game.finish or ())
        self.earned = defaultdict[str, list[Mark]](list)
        for event, amounts in game.rewards.items():
            for state, amount in amounts.items():
                self.earned[state].append((event, float(number(amount))))

    def start(self) -> str:
        return self.game.start or ""

    def roots(self) -> Iterable[str]:
        return self.game.states

    def step(self, state: str) -> Iterator[Outcome[str]]:
        if state in self.finish:
            return
        row, earned = self.game.row(state), self.earned.get(state, ())
        weights, _ = whole_weights([*map(entry, row.values())])
        for to, weight in zip(row, weights, strict=True):
            yield weight, to, earned, True


class Discounted(MatrixRules):
    """The chain, stopped after each step with chance 1 − `discount`.

    It survives k steps with chance `discount` to the power k. So an event's mean total here is its
    discounted total in the original chain.
    """

    whole = False
    #: No state of a matrix has an empty name.
    STOPPED = ""

    def step(self, state: str) -> Iterator[Outcome[str]]:
        assert self.game.discount
        going, of = self.game.discount.as_integer_ratio()
        outcomes = [] if state == self.STOPPED else [*super().step(state)]
        for weight, to, earned, ends_turn in outcomes:
            yield weight * going, to, earned, ends_turn
        if stopping := (of - going) * sum(weight for weight, *_ in outcomes):
            yield stopping, self.STOPPED, self.earned.get(state, ()), True
