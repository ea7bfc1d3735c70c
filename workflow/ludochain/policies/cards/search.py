"""A search for a decision list with little cost on given examples.

The search is greedy: it inserts the rule that saves most, then fits each rule anew in its place.
An example gives a cost for each option and not one right answer, so ties cost nothing either way.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.compiled import hot
from ludochain.policies.cards.decision_list import COMPARISONS, Condition, DecisionList, Rule

#: A number is tested for equality only if it has up to so many values.
FEW_VALUES = 24
#: How many options are tried for a rule, and on how many features its first condition.
OPTIONS_TRIED, FEATURES_TRIED = 3, 3
#: How often each option is moved to its best place in the order of preference.
ORDER_PASSES = 2
#: The search keeps to so many features: those that say most of which option is best.
MOST_FEATURES = 30
#: A rule must save this share of the list's cost, and a second condition this share of the rule's.
WORTH_A_RULE, WORTH_A_CONDITION = 0.02, 0.03
#: Nothing is changed to save less than this share of what choosing at random costs.
NEGLIGIBLE = 5e-5
#: What is lost of a condition's gain for each part that it reads, so that plain ones win ties.
PLAINNESS = 0.002


class FeatureKind(NamedTuple):
    #: If not, its values only stand for names.
    is_number: bool
    #: How many parts it is made of.
    parts: int


class Conditions:
    """Every condition on some features that tells the examples apart. Each value is a *bin*."""

    def __init__(self, columns: dict[int, Floats], kinds: Sequence[FeatureKind]) -> None:
        values, bins, first = [], [], 0
        for column in columns.values():
            distinct, index = np.unique(column, return_inverse=True)
            values.append(distinct)
            bins.append(first + index)
            first += len(distinct)
        sizes = np.array([*map(len, values)])
        #: By example and feature.
        self.bins = np.stack(bins, axis=1).astype(np.int32)
        self.value, self.feature = np.concatenate(values), np.repeat(list(columns), sizes)
        self.firsts = np.cumsum(sizes) - sizes
        self.first, self.last = (np.repeat(self.firsts + end, sizes) for end in (0, sizes - 1))
        self.known = ~np.isnan(self.value)
        is_number, parts = np.array([kinds[feature] for feature in self.feature]).T
        ordered, few = is_number > 0, np.repeat(sizes <= FEW_VALUES, sizes)
        #: By comparison and bin: whether that is a condition, and what its gain counts for.
        self.allowed = self.known & np.array([ordered, ordered, few | ~ordered, ~ordered])
        self.worth = 1 - PLAINNESS * parts

    def gains(self, rows: Ints, gain: Floats) -> Floats:
        """By comparison and bin: the sum of a gain over those of the rows where it holds."""
        equal = np.zeros(len(self.value))
        _add_to_bins(self.bins, rows, gain, equal)
        equal *= self.known
        below = np.append(0, np.cumsum(equal))
        at_most, every = below[1:] - below[self.first], below[self.last + 1] - below[self.first]
        gains = np.array([at_most, every - at_most + equal, equal, every - equal])
        return np.where(self.allowed, gains * self.worth, -np.inf)

    def at(self, index: int) -> Condition:
        """The condition at this place in the flattened `gains`."""
        comparison, at = divmod(int(index), len(self.value))
        return Condition(
            int(self.feature[at]), list(COMPARISONS)[comparison], float(self.value[at])
        )

    def best(self, rows: Ints, gain: Floats) -> tuple[float, Condition]:
        gains = self.gains(rows, gain)
        return float(gains.max()), self.at(int(gains.argmax()))

    def splits(self, rows: Ints, gain: Floats) -> tuple[Floats, Floats]:
        """How well each condition, and each feature, parts the high gains from the low."""
        sizes = np.abs(gain)
        # Gains and losses count alike in all, however rare either is.
        centred = gain - sizes * (gain[rows].sum() / sizes[rows].sum())
        scores = self.gains(rows, centred)
        return scores, np.maximum.reduceat(scores.max(axis=0), self.firsts)

    def promising(self, rows: Ints, gain: Floats) -> Iterator[Condition]:
        """For each of the most telling features, its best condition."""
        scores, by_feature = self.splits(rows, gain)
        for first in self.firsts[np.argsort(-by_feature, kind="stable")[:FEATURES_TRIED]]:
            own = np.where(self.first == first, scores, -np.inf)
            if np.isfinite(own.max()):
                yield self.at(int(own.argmax()))


@hot
def _add_to_bins(bins: Array, rows: Ints, gain: Floats, sums: Floats) -> None:
    for row in rows:
        for feature in range(bins.shape[1]):
            sums[bins[row, feature]] += gain[row]


class Search:
    def __init__(
        self, columns: Sequence[Floats], kinds: Sequence[FeatureKind], offered: Flags, costs: Floats
    ) -> None:
        """`offered` and `costs` are by option and example, and `columns` by feature and example."""
        self.columns, self.kinds, self.offered, self.costs = columns, kinds, offered, costs
        self.examples = np.arange(costs.shape[1])
        #: What each example costs if it is chosen at random.
        self.mean_cost = (costs * offered).sum(axis=0) / offered.sum(axis=0)
        self.negligible = NEGLIGIBLE * self.mean_cost.sum()
        self.conditions = self._telling_conditions() if columns else None

    def _telling_conditions(self) -> Conditions:
        every = Conditions(dict(enumerate(self.columns)), self.kinds)
        if len(self.columns) <= MOST_FEATURES:
            return every
        telling = np.zeros(len(self.columns))
        for gain in (self.mean_cost - self.costs) * self.offered:
            if len(rows := np.flatnonzero(gain)):
                telling += every.splits(rows, gain)[1].clip(0)
        # Many sums and differences echo one telling part, and must not crowd out the other parts.
        order = np.argsort(-telling, kind="stable").tolist()
        single = [each for each in order if self.kinds[each].parts == 1][: MOST_FEATURES // 2]
        kept = sorted(list(dict.fromkeys([*single, *order]))[:MOST_FEATURES])
        return Conditions({feature: self.columns[feature] for feature in kept}, self.kinds)

    def cost(self, card: DecisionList) -> float:
        taken = card.taken(self.columns.__getitem__, self.offered)
        return float(self.costs[taken, self.examples].sum())

    def fitted(self, most_rules: int, start: DecisionList) -> DecisionList:
        """A list with up to so many rules, found by improving on `start`."""
        card = self._refitted(start)
        if len(card.rules) == most_rules > 0:  # The weakest rule may do more elsewhere.
            fewer = min(map(card.without, range(most_rules)), key=self.cost)
            card = min(card, self._grown(fewer) or card, key=self.cost)
        while len(card.rules) < most_rules and (grown := self._grown(card)):
            card = grown
        return self._pruned(card if start.rules else self._refitted(card))

    def _reordered(self, order: tuple[int, ...], rows: Ints) -> tuple[int, ...]:
        """Each option in turn moves to its best place, for the examples that no rule decides."""
        offered, costs = self.offered[:, rows], self.costs[:, rows]
        for option in order * ORDER_PASSES:
            others, own = [each for each in order if each != option], offered[option]
            if not (others and own.any()):
                continue
            # An example has several options, so one of the others is on offer too.
            rank = offered[others][:, own].argmax(axis=0)
            saving = costs[np.array(others)[rank], own] - costs[option, own]
            by_place = np.cumsum(np.bincount(rank, saving, len(order))[::-1])[::-1]
            if by_place.max() > by_place[order.index(option)] + self.negligible:
                others.insert(int(by_place.argmax()), option)
                order = tuple(others)
        return order

    def _is_worth_a_rule(self, saving: float, cost: float) -> bool:
        return saving > max(WORTH_A_RULE * cost, self.negligible)

    def _grown(self, card: DecisionList) -> DecisionList | None:
        """With the rule that saves most, in its best place. None if that is too little."""
        if (cost := self.cost(card)) <= self.negligible:
            return None
        found = [self._best_rule(card, place) for place in range(len(card.rules) + 1)]
        # Of places that save as much, the last is taken, so that the weightiest rules come first.
        place = max(range(len(found)), key=lambda place: (float(f"{found[place][0]:.9g}"), place))
        saving, rule = found[place]
        return card.with_rule(place, rule) if self._is_worth_a_rule(saving, cost) else None

    def _refitted(self, card: DecisionList) -> DecisionList:
        for place, rule in enumerate(card.rules):
            others = card.without(place)
            refitted = others.with_rule(place, self._best_rule(others, place, rule)[1])
            card = min(refitted, card, key=self.cost)
        applying = card.applying(self.columns.__getitem__, self.offered)
        left = np.flatnonzero(~np.any([np.zeros(len(self.examples)), *applying], axis=0))
        return card._replace(otherwise=self._reordered(card.otherwise, left))

    def _pruned(self, card: DecisionList) -> DecisionList:
        for place in reversed(range(len(card.rules))):
            cost = self.cost(card.without(place))
            if not self._is_worth_a_rule(cost - self.cost(card), cost / 2):
                card = card.without(place)
        return card

    def _best_rule(
        self, card: DecisionList, place: int, hint: Rule | None = None
    ) -> tuple[float, Rule]:
        """The best rule found to insert at this place, and what it saves."""
        column = self.columns.__getitem__
        reaches = np.ones(len(self.examples), np.bool_)
        for applies in card._replace(rules=card.rules[:place]).applying(column, self.offered):
            reaches &= ~applies
        paid = self.costs[card.taken(column, self.offered), self.examples]
        gains = (paid - self.costs) * (self.offered & reaches)
        at_most = gains.clip(0).sum(axis=1)
        options = np.argsort(-at_most, kind="stable")[:OPTIONS_TRIED].tolist()
        best = 0.0, hint or Rule((), options[0])
        for option in dict.fromkeys([hint.option, *options] if hint else options):
            if at_most[option] > best[0]:
                hints = hint.conditions if hint and hint.option == option else ()
                saving, conditions = self._best_conditions(gains[option], hints)
                if saving > best[0]:
                    best = saving, Rule(conditions, option)
        return best

    def _best_conditions(
        self, gain: Floats, hints: Sequence[Condition]
    ) -> tuple[float, tuple[Condition, ...]]:
        """Those under which the sum of a gain is greatest, and that sum."""
        best: tuple[float, tuple[Condition, ...]] = float(gain.sum()), ()
        if not (conditions := self.conditions):
            return best
        rows = np.flatnonzero(gain)

        def best_with(given: Condition) -> tuple[float, Condition]:
            return conditions.best(rows[given.holds(self.columns[given.feature][rows])], gain)

        saving, single = conditions.best(rows, gain)
        if saving > best[0]:
            best = saving, (single,)
        needed = best[0] + WORTH_A_CONDITION * abs(best[0])
        for seed in dict.fromkeys([*hints, single, *conditions.promising(rows, gain)]):
            _, second = best_with(seed)
            saving, first = best_with(second)
            if saving > max(needed, best[0]):
                best = saving, tuple(sorted({first, second}))
        return best
