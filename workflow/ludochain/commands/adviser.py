"""What `ludochain play` says of the choices. It calls one best only if the values are exact."""

import ast
import inspect
from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import EnumMeta
from itertools import compress
from typing import Any

import pandas as pd

from ludochain.api.advice import best_first
from ludochain.errors import InputError
from ludochain.model.rules import Rules
from ludochain.policies.protocol import Decision
from ludochain.policies.solution import Solution
from ludochain.policies.words import call_in_words
from ludochain.tables.decisions import Aim
from ludochain.tables.wording import PERCENT, Value, counted, difference, listed

#: A look-up gives the choices of so many nested calls.
MOST_CALLS = 12


class Adviser:
    def __init__(
        self, rules: Rules[Any], written: Rules[Any], solution: Solution | None, seat: int
    ) -> None:
        """`rules` are those that are played, which may be a model of the `written` ones."""
        self.rules, self.solution, self.seat = rules, solution, seat
        self.is_exact = bool(solution and solution.is_exact)
        source = rules.source() or written.source()
        #: What the names in a typed position stand for.
        self.names = inspect.unwrap(source.step).__globals__ if source else {}
        self.decisions, self.costs = 0, list[float]()

    @property
    def aim(self) -> Aim:
        assert self.solution
        return Aim.of(self.solution.objective, self.solution.teams, bool(self.rules.discount))

    def advice(self, decision: Decision) -> Iterator[str]:
        labels = decision.offer.labels
        try:
            yield from self._rows(labels, *self._solution().valued(decision))
        except InputError as error:
            policy = (self.solution.lineup if self.solution else self.rules.lineup)[self.seat]
            taken = [f"“{label}”" for label in compress(labels, policy.checked_weights(decision))]
            yield f"The policy {policy.name} would take {listed(taken, 'or')}. {error}"
            return
        yield self._meaning()
        yield f"This position is written {self.rules.name(decision.position)}"

    def _solution(self) -> Solution:
        if not self.solution:
            raise InputError("The choices have no values, since the game is only simulated.")
        return self.solution

    def _meaning(self) -> str:
        meaning = f"A value is the policy's own estimate of the mover's {self.aim.words}."
        if self.is_exact:
            meaning = f"A value is the mover's {self.aim.words}, if they play best from then on."
        if self.aim.unit == PERCENT and self.rules.teams.count == 2:
            meaning += " A draw counts half."
        return meaning

    def _rows(
        self, labels: Sequence[str], values: Sequence[float], regrets: Sequence[float]
    ) -> Iterator[str]:
        width, top = max(map(len, labels)), "best" if self.is_exact else "rated highest"
        for row in sorted(range(len(labels)), key=regrets.__getitem__):
            value, regret = values[row], regrets[row]
            worth = (
                self.aim.amount(value) if self.is_exact else f"about {self.aim.amount(value, 3)}"
            )
            cost = f"costs {self._cost(regret)}" if regret else top
            yield f"  {labels[row]:<{width}}  {worth:>9}  {cost}"

    def _cost(self, regret: float) -> str:
        if self.is_exact:
            return difference(Value(regret), self.aim.unit)
        return f"about {difference(Value(regret), self.aim.unit, 2)}"

    def verdict(self, decision: Decision, chosen: int) -> list[str]:
        """What a choice cost, if anything. It is counted for the `summary`."""
        labels = decision.offer.labels
        if len(labels) == 1:
            return []
        try:
            _, regrets = self._solution().valued(decision)
        except InputError:
            return []
        self.decisions += 1
        if not regrets[chosen]:
            return []
        self.costs.append(regrets[chosen])
        pairs = zip(labels, regrets, strict=True)
        better = listed([f"“{label}”" for label, regret in pairs if not regret], "or")
        if self.is_exact:
            return [f"That cost {self._cost(regrets[chosen])}: {better} was best."]
        return [f"The policy prefers {better}, by {self._cost(regrets[chosen])} in its estimate."]

    def summary(self) -> list[str]:
        if not self.decisions:
            return []
        decisions, cost = counted(self.decisions, "decisions"), self._cost(sum(self.costs))
        if not self.costs:
            how = "made no mistakes" if self.is_exact else "agreed with the policy"
            return [f"You {how} in {decisions}."]
        if self.is_exact:
            mistakes = counted(len(self.costs), "mistakes")
            return [f"You made {mistakes} in {decisions}, costing {cost} in all."]
        times = counted(len(self.costs), "times")
        return [f"You differed from the policy {times} in {decisions}, by {cost} in its estimate."]

    def looked_up(self, typed: str) -> list[str]:
        """The choices at a position, which is typed as the arguments of `advise` are."""
        try:
            solution = self._solution()
            state, arguments = _position(typed, self.names)
            seat = self.seat if solution.model else self.seat % solution.teams.views
            choices = best_first([pd.DataFrame(solution.advice(state, seat)._asdict())], arguments)
        except InputError as error:
            return [str(error)]
        lines, calls = [], choices.groupby("call", sort=False)
        for call, rows in list(calls)[:MOST_CALLS]:
            if call:
                lines.append(f"At “{call_in_words(str(call))}”:")
            lines += self._rows(
                *(rows[column].tolist() for column in ("choice", "value", "regret"))
            )
        if calls.ngroups > MOST_CALLS:
            lines.append(
                f"These are {MOST_CALLS} of {calls.ngroups:,} calls. To pick one, put its "
                "arguments after the position, as in “? POSITION, pips=3”."
            )
        return [*lines, self._meaning()]


def _position(typed: str, names: Mapping[str, Any]) -> tuple[Hashable, dict[str, Any]]:
    """A state and a call's arguments. Text that cannot be read so is taken for a state's name."""
    try:
        match ast.parse(f"advise({typed})", mode="eval").body:
            case ast.Call(ast.Name("advise"), [_, *_] as given, keywords):
                parts = tuple(_value(each, names) for each in given)
                hash(parts)
                arguments = {str(each.arg): _value(each.value, names) for each in keywords}
                return parts if parts[1:] else parts[0], arguments
    except Exception:  # A class of the rules may raise anything.
        pass
    return typed, {}


def _value(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """A literal, in which the rules' own classes may be used. Nothing else is run."""
    match node:
        case ast.Tuple(items):
            return tuple(_value(item, names) for item in items)
        case ast.Attribute(ast.Name(name), member) if isinstance(names.get(name), EnumMeta):
            return names[name][member]
        case ast.Call(ast.Name(name), given, keywords):
            kind = frozenset if name == "frozenset" else names[name]
            if isinstance(kind, type):
                named = {str(each.arg): _value(each.value, names) for each in keywords}
                return kind(*(_value(each, names) for each in given), **named)
    return ast.literal_eval(node)
