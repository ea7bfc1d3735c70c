"""A decision list in words for a person, and in Python as a policy."""

import ast
import json
from collections.abc import Sequence

from ludochain.policies.cards.decision_list import (
    AT_LEAST,
    AT_MOST,
    EQUAL,
    UNEQUAL,
    Condition,
    DecisionList,
)
from ludochain.policies.cards.features import Feature, Reading

NAME = "rule_of_thumb"
SIGNS = {AT_MOST: "≤", AT_LEAST: "≥", EQUAL: "=", UNEQUAL: "≠"}
VERBS = {EQUAL: "is", UNEQUAL: "is not"}
REVERSED = {AT_MOST: AT_LEAST, AT_LEAST: AT_MOST, EQUAL: EQUAL}


class Writer:
    def __init__(self, card: DecisionList, features: Sequence[Feature], labels: list[str]) -> None:
        self.card, self.features, self.labels = card, features, labels
        used = [features[each.feature] for rule in card.rules for each in rule.conditions]
        by_source = {(r.argument, r.words): r for feature in used for r in feature.readings}
        #: Those that the card's conditions look at.
        self.readings = sorted(by_source.values(), key=lambda reading: reading.words)
        self._arguments = list(dict.fromkeys(r.argument for r in self.readings if r.argument))
        self._state = "state"
        while self._state in self._arguments:
            self._state += "_before"

    def lines(self, needed: Sequence[int]) -> list[str]:
        """A sentence for each rule, and one for the options that are `needed` when none applies."""
        lines = []
        for conditions, option in self.card.rules:
            when = self._as_range(conditions) or " and ".join(map(self._in_words, conditions))
            lines.append(f"If {when or 'you can'}: {self.labels[option]}")
        order = [self.labels[option] for option in self.card.otherwise if option in needed]
        start = "Otherwise" if lines else "Always"
        if len(order) > 1:
            return [*lines, f"{start} the first on offer of: {', '.join(order)}"]
        return [*lines, f"{start}: {order[0]}"] if order else lines

    def _as_range(self, conditions: Sequence[Condition]) -> str:
        """Two bounds on one feature, as in "pot is from 4 to 9". Empty for other conditions."""
        bounds = {each.comparison: each.value for each in conditions}
        if bounds.keys() != {AT_LEAST, AT_MOST} or conditions[0].feature != conditions[1].feature:
            return ""
        if bounds[AT_LEAST] == bounds[AT_MOST]:
            return self._in_words(conditions[0]._replace(comparison=EQUAL))
        feature = self.features[conditions[0].feature]
        low, high = (value_in_words(feature.first, bounds[each]) for each in (AT_LEAST, AT_MOST))
        return f"{_amount_in_words(feature)} is from {low} to {high}"

    def _in_words(self, condition: Condition) -> str:
        feature, comparison, value = self._turned(condition)
        first, second, sign = feature
        if first.names:
            return f"{first.words} {VERBS[comparison]} {value_in_words(first, value)}"
        if second and sign < 0 and value in (0, 1):
            relation = ">" if (comparison, value) == (AT_LEAST, 1) else SIGNS[comparison]
            if not value or relation == ">":
                return f"{first.words} {relation} {second.words}"
        return f"{_amount_in_words(feature)} {SIGNS[comparison]} {value_in_words(first, value)}"

    def _turned(self, condition: Condition) -> tuple[Feature, str, float]:
        """The same condition, with a difference turned round if its bound is negative."""
        feature = self.features[condition.feature]
        if feature.second and feature.sign < 0 and condition.value < 0:
            turned = Feature(feature.second, feature.first, -1)
            return turned, REVERSED[condition.comparison], -condition.value
        return feature, condition.comparison, condition.value

    def source(self) -> str:
        """It begins with blank lines, so that it can be appended to the rules as it is."""
        by_text = not all(map(_is_text, self.labels))
        offered = "offered" if by_text else "choices"
        while offered in self._arguments:
            offered += "_here"
        body = ['"""A strategy card: the first rule that applies is followed."""']
        if by_text:
            body.append(f"{offered} = {{{self._label_as_text()}: label for label in choices}}")

        def take(option: int, tests: list[str] | None) -> list[str]:
            label = json.dumps(self.labels[option], ensure_ascii=False)
            taken = f"return {offered}[{label}]" if by_text else f"return {label}"
            if tests is None:
                return [taken]
            return [f"if {' and '.join([f'{label} in {offered}', *tests])}:", f"    {taken}"]

        for conditions, option in self.card.rules:
            tests = [test for each in conditions for test in self._in_python(each)]
            body += take(option, list(dict.fromkeys(tests)))
        for option in self.card.otherwise:
            body += take(option, None if option == self.card.otherwise[-1] else [])
        head = f"def {NAME}({', '.join([self._state, 'choices', *self._arguments])}):"
        return "\n".join(["", "", head, *(f"    {line}" for line in body), ""])

    def _label_as_text(self) -> str:
        """The model knows a label only by its name, which 1 and "1" would share."""
        if all(_is_text(label) or _is_literal(label) for label in self.labels):
            return "str(label)"
        return "label if isinstance(label, str) else repr(label)"

    def _in_python(self, condition: Condition) -> list[str]:
        """Tests that must all hold. The first ones make sure that the call has the argument."""
        feature, comparison, value = self._turned(condition)
        first, second, sign = feature
        guards = [
            f"{each.argument} is not None" for each in feature.readings if each.may_be_missing
        ]
        amount = first.source(self._state)
        if second:
            amount += f" {'+' if sign > 0 else '-'} {second.source(self._state)}"
        bound = first.names[int(value)][1] if first.names else _number(value)
        return [*guards, f"{amount} {comparison} {bound}"]


def _amount_in_words(feature: Feature) -> str:
    return f" {'+' if feature.sign > 0 else '−'} ".join(each.words for each in feature.readings)


def value_in_words(reading: Reading, value: float) -> str:
    return reading.names[int(value)][0] if reading.names else _number(value).replace("-", "−")


def _number(value: float) -> str:
    return str(int(value)) if value == int(value) else repr(float(value))


def _is_literal(label: str) -> bool:
    try:
        ast.literal_eval(label)
    except (SyntaxError, ValueError):
        return False
    return True


def _is_text(label: str) -> bool:
    """Whether only text could have this name."""
    return not (_is_literal(label) or label.endswith((")", ">")))


def can_be_written(labels: Sequence[str]) -> bool:
    """Whether a policy can tell the labels by their names, which are not quoted or cut short."""
    return not any(label.startswith(("'", '"')) or "…" in label for label in labels)
