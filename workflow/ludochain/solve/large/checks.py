"""Checks of a large game's values, which share neither the listing nor the solver's transitions.

Some games are played by the rules in Python. At each state that they meet, the value must be what
the move from there leads to: the mean at a chance node, and the best at a choice. This is the
Bellman equation, which right values always meet. So no luck, rare outcome or game that is cut off
can fail a right answer, and one wrong state on the way is enough to fail a wrong one.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from operator import mul
from random import Random
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine.comparison import Node, compare, opened_in_python
from ludochain.engine.moves import NO_EVENT, TURNS
from ludochain.engine.nodes import begin_move, run
from ludochain.engine.program import Program
from ludochain.engine.states import StateTable, numbers_of, unpack
from ludochain.errors import CheckError
from ludochain.model.rules import Mark
from ludochain.solve.large.blocks import SweepSettings
from ludochain.solve.large.graph import Listed

#: Work is counted in outcomes, of which Python runs this share of the game's, within these limits.
SHARE, LEAST_WORK, MOST_WORK = 0.001, 4_000, 500_000
#: What a move costs besides its outcomes.
WORK_A_MOVE = 30
#: The moves are also compared with the compiled ones, outcome by outcome, for so much of the work.
COMPARED_WORK = 1_000
#: A game is cut off after so many moves, or this share of the work.
MOST_MOVES, MOST_SHARE = 200, 1 / 16
#: The fractional parts of its multiples are spread evenly, however many are taken.
GOLDEN_RATIO = (1 + 5**0.5) / 2
#: For the rounding in one move's sums, relative to the largest value or amount in them.
ROUNDING = 1e-9

#: A value, and the most by which it can be out.
Estimate = tuple[float, float]


def check_answer(program: Program, listed: Listed, settings: SweepSettings, bounds: Floats) -> None:
    """Raise `CheckError` if the `bounds` on each state's values do not fit the rules."""
    referee = _Referee(program, listed, settings, bounds)
    budget = np.clip(SHARE * listed.transitions, LEAST_WORK, MOST_WORK)
    [start] = referee.numbers([program.source.start])
    games = 0
    while referee.has_time(budget):
        # Every other game begins elsewhere, for the states that are rare or come late.
        place = (games + 1) // 2 * GOLDEN_RATIO % 1
        number = int(place * len(listed.states)) if games % 2 else start
        limit = referee.work + MOST_SHARE * budget
        for _ in range(MOST_MOVES):
            if number < listed.terminals or referee.work >= limit or not referee.has_time(budget):
                break
            number = referee.next_state(number)
        games, referee.work = games + 1, referee.work + WORK_A_MOVE


def check_finishes(program: Program, listed: Listed) -> None:
    """Every state that was listed as a plain finish must have no outcomes."""
    plain = np.flatnonzero(listed.states.kinds(listed.terminals) == w.PLAYING)
    if len(plain) and program.run(_any_goes_on, listed.states.table, plain):
        name = program.rules.name(program.state(program.row(w.ROWS)))
        raise CheckError(f"{name} was listed as a finish, but the game goes on from there")
    # Python runs one of them too, since such a finish may deserve a caution.
    compare(program, listed.states.rows(plain[:1]).tolist())


@hot
def _any_goes_on(workspace: Ints, entries: Ints, table: StateTable, numbers: Ints) -> int:
    """The first state that does is left as the first row."""
    work = unchecked(workspace)
    for number in numbers:
        unpack(table.fields, table.keys, number * table.width, work, w.ROWS)
        begin_move(work)
        if run(work, entries, w.ROWS) or work[w.NEXT_OUTCOME] > work[w.FIRST]:
            return 1
    return 0


class _Onward(NamedTuple):
    """Where a move leads under the best choices."""

    numbers: list[int]
    chances: list[float]


class _Referee:
    def __init__(
        self, program: Program, listed: Listed, settings: SweepSettings, bounds: Floats
    ) -> None:
        self.program, self.listed, self.settings, self.bounds = program, listed, settings, bounds
        self.random, self.work = Random(0), 0
        #: For each state whose value has been checked.
        self.onward: dict[int, _Onward] = {}
        self.event = program.codec.text(settings.event) if settings.event >= 0 else None

    def has_time(self, budget: float) -> bool:
        """Whether another move would fit, if it were like those so far. The first always does."""
        return self.work + self.work / max(1, len(self.onward)) <= budget

    def numbers(self, states: Iterable[Hashable]) -> list[int]:
        bare = [*map(self.program.source.bare, states)]
        found: list[int] = numbers_of(
            self.listed.states.table, self.program.state_rows(bare)
        ).tolist()
        if -1 in found:
            name = self.program.rules.name(bare[found.index(-1)])
            raise CheckError(f"the game reaches {name}, which was not listed")
        return found

    def next_state(self, number: int) -> int:
        """Check the move from this state, and play it with the best choices."""
        self.work += WORK_A_MOVE
        if number not in self.onward:
            [row] = self.listed.states.rows(np.array([number])).tolist()
            try:
                self.onward[number] = self._check(number, row)
            except CheckError:
                # If the compiled rules are what is wrong, Python can take over from them.
                opened_in_python(self.program, row, compares=True)
                raise
        return self.random.choices(*self.onward[number])[0]

    def _check(self, number: int, row: list[int]) -> _Onward:
        nodes = opened_in_python(self.program, row, compares=self.work < COMPARED_WORK)
        if not nodes[-1].outcomes:
            raise CheckError(
                f"the game ends at {self._name(row)}, which was not listed as a finish"
            )
        targets = [outcome[1] for node in nodes for outcome in node.outcomes]
        self.work += len(targets)
        states = dict.fromkeys(each for each in targets if type(each) is not Node)
        numbers = dict(zip(states, self.numbers(states), strict=True))
        columns = self.bounds[[number, *numbers.values()]].T.tolist()
        for column in range(0, len(columns), 2):
            # When the turn passes, a quantity is another, or between opponents its own negative.
            passed = self.settings.passed[column]
            (own, error), *staying = _middles(columns[column], columns[column + 1])
            _, *passing = _middles(columns[passed], columns[passed ^ 1])
            later = dict(zip(numbers, zip(staying, passing, strict=True), strict=True))
            expected, slack, best = self._backed_up(nodes, numbers, later, column)
            expected *= self.settings.discount
            if not abs(expected - own) <= error + slack:
                raise CheckError(
                    f"a value of {self._name(row)} was solved as {own:.9g}, but the move from "
                    f"there gives {expected:.9g}"
                )
        return _onward(nodes, numbers, best)

    def _backed_up(
        self,
        nodes: list[Node],
        numbers: dict[Hashable, int],
        later: dict[Hashable, tuple[Estimate, Estimate]],
        column: int,
    ) -> tuple[float, float, dict[Node, int]]:
        """The move's value, the most by which that can be out, and the best outcome of each choice.

        `later` has each next state's value if the turn stays, and if it passes.
        """
        values, best = dict[Node, float](), dict[Node, int]()
        earns = self.settings.event != NO_EVENT and column >= self.settings.first_earning
        most_error, largest = 0.0, 1.0
        for node in nodes:
            terms = []
            for _, after, marks, ends_turn in node.outcomes:
                if type(after) is Node:
                    term = values[after]
                else:
                    ends_turn = ends_turn or numbers[after] < self.listed.terminals
                    term, error = later[after][ends_turn]
                    most_error = max(most_error, error)
                terms.append(term + self._reward(marks, ends_turn) if earns else term)
            largest = max(largest, *map(abs, terms))
            if node.is_choice:
                values[node] = max(terms)
                best[node] = terms.index(values[node])
            else:
                values[node] = sum(map(mul, _chances(node), terms))
        return values[nodes[-1]], most_error + ROUNDING * largest, best

    def _reward(self, marks: Iterable[Mark], ends_turn: bool) -> float:
        if self.settings.event == TURNS:
            return self.settings.sign * ends_turn
        return self.settings.sign * sum([amount for name, amount in marks if name == self.event])

    def _name(self, row: list[int]) -> str:
        return self.program.rules.name(self.program.state(row))


def _middles(lows: list[float], negated: list[float]) -> list[Estimate]:
    """From lower bounds on some values, and on their negatives."""
    return [((a - b) / 2, abs(a + b) / 2) for a, b in zip(lows, negated, strict=True)]


def _onward(nodes: list[Node], numbers: dict[Hashable, int], best: dict[Node, int]) -> _Onward:
    reached = defaultdict[Hashable, float](float, {nodes[-1]: 1.0})
    for node in reversed(nodes):
        if not (chance := reached.pop(node, 0)):
            continue
        if node.is_choice:
            reached[node.outcomes[best[node]][1]] += chance
            continue
        for share, outcome in zip(_chances(node), node.outcomes, strict=True):
            reached[outcome[1]] += chance * share
    return _Onward([numbers[state] for state in reached], list(reached.values()))


def _chances(node: Node) -> list[float]:
    weights = [outcome[0] for outcome in node.outcomes]
    total = sum(weights)
    return [weight / total for weight in weights]
