"""Decision lists, which are what a strategy card says.

A *decision list* (Rivest, 1987) is rules in order, of which the first that applies is followed.
Here a rule is an option and up to two conditions, and applies if they hold and the option is on
offer. Where none applies, the options are taken in an order of preference.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints

AT_MOST, AT_LEAST, EQUAL, UNEQUAL = "<=", ">=", "==", "!="
COMPARISONS = {
    AT_MOST: operator.le,
    AT_LEAST: operator.ge,
    EQUAL: operator.eq,
    UNEQUAL: operator.ne,
}


class Condition(NamedTuple):
    feature: int
    comparison: str
    value: float

    def holds(self, values: Floats) -> Flags:
        """For these values of its feature. NaN is a missing one, of which nothing holds."""
        return np.asarray(COMPARISONS[self.comparison](values, self.value) & ~np.isnan(values))


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    option: int


#: Gives a feature's values at some decisions.
Column = Callable[[int], Floats]


class DecisionList(NamedTuple):
    rules: tuple[Rule, ...]
    #: All the options, in the order of preference.
    otherwise: tuple[int, ...]

    def applying(self, column: Column, offered: Flags) -> list[Flags]:
        """For each rule, where it applies. `offered` is by option and decision."""
        found = []
        for conditions, option in self.rules:
            applies = offered[option].copy()
            for condition in conditions:
                applies &= condition.holds(column(condition.feature))
            found.append(applies)
        return found

    def preferred(self, offered: Flags) -> Ints:
        """The option that each decision takes if no rule applies."""
        taken = np.zeros(offered.shape[1], np.int64)
        for option in reversed(self.otherwise):
            taken[offered[option]] = option
        return taken

    def taken(self, column: Column, offered: Flags) -> Ints:
        """The option that each decision takes."""
        taken = self.preferred(offered)
        for rule, applies in zip(
            self.rules[::-1], self.applying(column, offered)[::-1], strict=True
        ):
            taken[applies] = rule.option
        return taken

    def without(self, place: int) -> "DecisionList":
        return self._replace(rules=self.rules[:place] + self.rules[place + 1 :])

    def with_rule(self, place: int, rule: Rule) -> "DecisionList":
        return self._replace(rules=(*self.rules[:place], rule, *self.rules[place:]))
