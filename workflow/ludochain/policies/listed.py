"""The solution of a game whose model is listed. It can value any lineup."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.errors import InputError, PrecisionError
from ludochain.model.model import Model
from ludochain.model.model_rules import ModelRules
from ludochain.model.objective import Objective
from ludochain.model.rules import Rules
from ludochain.policies.built_in import RANDOM
from ludochain.policies.choice_rows import ChoiceRows
from ludochain.policies.played import Played
from ludochain.policies.protocol import Decision, Lineup, Policy
from ludochain.policies.solution import Advice, Solution
from ludochain.policies.state_names import name_among
from ludochain.solve.absorbing import Absorbing
from ludochain.solve.best import play
from ludochain.solve.best.contest import Contest, NoBestPlay
from ludochain.solve.best.intervals import Intervals, Totals
from ludochain.solve.best.play import BestPlay, BoundedValue

#: A model with more transitions is solved by interval iteration, wherever that can be done.
MANY_TRANSITIONS = 200_000

#: For each seat: a hash of its weights, or None if it optimises, and its side.
Roles = tuple[tuple[int | None, int], ...]


class ListedSolution(Solution):
    """A *strategy* has a row for each seat, with a whole weight for each of the model's choices."""

    model: Model
    is_exact = True

    def __init__(
        self, model: Model, objective: Objective, lineup: Lineup, known: dict[str, Array]
    ) -> None:
        """`known` is what `as_arrays` gave, so that it need not be solved again."""
        self.model, self.objective, self.lineup, self.teams = model, objective, lineup, model.teams
        self.written = model.offers.policies.tolist() if model.offers else []
        self._choices = len(model.offers.label) if model.offers else 0
        self._by_roles: dict[Roles, BoundedValue] = {}
        self._found = {
            key: BestPlay._make(known[f"{key}/{part}"][()] for part in BestPlay._fields)
            for key in dict.fromkeys(name.rpartition("/")[0] for name in known)
        }

    def as_arrays(self) -> dict[str, Array]:
        return {
            f"{key}/{part}": np.asarray(values)
            for key, found in self._found.items()
            for part, values in found._asdict().items()
        }

    @cached_property
    def contest(self) -> Contest:
        return Contest(self.model, self.objective)

    @cached_property
    def intervals(self) -> Intervals | None:
        is_large = len(self.model.target) > MANY_TRANSITIONS and self._choices
        if not is_large or self.objective.must_win:
            return None
        return Intervals(self.model, self.objective)

    # Best play

    def best_play(self, lineup: Lineup, seat: int) -> BestPlay:
        """For an optimal seat, the best against the best. For any other, its best response."""
        if _is_optimal(lineup[seat]):
            return self._once("optimal", self._optimal_play)
        optimising, others = _responding(lineup, seat)
        if len(optimising) == len(lineup):
            return self._once("optimal", self._optimal_play)
        return self._once(
            _key(optimising, others),
            lambda: play.best_play(self.contest, optimising, self.strategy(others)),
        )

    def _optimal_play(self) -> BestPlay:
        found = None
        if self.intervals and self.teams.count <= 2 and self.teams.views == 1:
            found = play.optimal_by_intervals(self.model, self.intervals)
        return found or play.optimal_play(self.contest)

    def _once(self, key: str, find: Callable[[], BestPlay]) -> BestPlay:
        if key not in self._found:
            self._found[key] = find()
        return self._found[key]

    @property
    def error_bound(self) -> float:
        return max((float(found.error_bound) for found in self._found.values()), default=0.0)

    # Strategies and their values

    def strategy(self, lineup: Lineup) -> Ints:
        strategy = np.empty((len(lineup), self._choices), np.int64)
        for seat, policy in enumerate(lineup):
            strategy[seat] = policy.all_weights(self, lineup, seat)
        return strategy

    def best_weights(self, lineup: Lineup, seat: int) -> Ints:
        strategy = self.best_play(lineup, seat).strategy
        return np.asarray(strategy[seat % len(strategy)])

    def written_weights(self, name: str) -> Ints:
        if not (offers := self.model.offers):
            return np.empty(0, np.int64)
        return np.asarray(offers.weights[self.written.index(name)])

    def decisions(self, seat: int) -> Iterator[Decision]:
        """Every decision in the model, as this seat would face it."""
        rules = ModelRules(self.model, self.lineup)
        for node in np.flatnonzero(self.model.choice).tolist():
            yield Decision(rules.offer(node), node, seat % self.teams.views, self)

    def value(self, lineup: Lineup, seat: int = 0, fraction: bool = False) -> BoundedValue:
        team = self.teams.of_seat[seat]
        if lineup[seat].responds:
            return self._response_value(lineup, seat)
        if team == 0 and all(map(_is_optimal, lineup)):
            return self.best_play(lineup, seat).from_start
        strategy = self.strategy(lineup)
        found = self._by_intervals(team, strategy, optimising=())
        return found or play.value_of(self.contest, strategy, team, fraction)

    def response_value(self, lineup: Lineup, seat: int) -> float:
        return self._response_value(lineup, seat).value

    def _response_value(self, lineup: Lineup, seat: int) -> BoundedValue:
        optimising, others = _responding(lineup, seat)
        if len(optimising) == len(lineup):
            return self._once("optimal", self._optimal_play).from_start
        if (key := _key(optimising, others)) in self._found:
            return self._found[key].from_start
        strategy = self.strategy(others)
        if found := self._by_intervals(self.teams.of_seat[seat], strategy, optimising):
            return found
        return self._once(
            key, lambda: play.best_play(self.contest, optimising, strategy)
        ).from_start

    def _by_intervals(
        self, team: int, strategy: Ints, optimising: Collection[int]
    ) -> BoundedValue | None:
        """None unless the model is one for interval iteration, and that succeeds."""
        if not self.intervals:
            return None
        # The value depends only on how each seat plays, and on whose side it is.
        plays = [None if n in optimising else hash(row.tobytes()) for n, row in enumerate(strategy)]
        roles = tuple(zip(plays, self.teams.sides(team), strict=True))
        if roles not in self._by_roles:
            totals = self.intervals.of_team(team, strategy, optimising)
            self._by_roles |= self._values_in(totals, roles) if totals else {}
        return self._by_roles.get(roles)

    def _values_in(self, totals: Totals, roles: Roles) -> dict[Roles, BoundedValue]:
        """Where teams take turns in order, one solve also tells of any other seat's starting."""
        teams, found = self.teams, {}
        for first in range(teams.seats if teams.views == 1 else 1):
            rotated = roles[first:] + roles[:first]
            found[rotated] = totals.middle[self.model.start, first]
            if teams.count == 2 and all(plays is not None for plays, _ in roles):
                found[tuple((plays, -side) for plays, side in rotated)] = -found[rotated]
        return {
            each: BoundedValue(float(self.objective.value_of(total, teams)), totals.error_bound)
            for each, total in found.items()
        }

    # The game as its own lineup plays it

    @cached_property
    def played(self) -> Played:
        strategy = self.strategy(self.lineup)
        alike = self.teams.views == 1 and len(set(self.lineup)) == 1
        if alike and (strategy == strategy[0]).all():
            return Played(self.model, strategy[0].copy(), None)
        return Played.by_seat(self.contest, strategy)

    def chain(self) -> Model:
        """The chain that the lineup makes of the model. Raises `TooLarge`."""
        return replace(self.played.chain(), objective=self.objective, solution=self)

    @cached_property
    def best_of_each_seat(self) -> BestPlay:
        """For each seat's choices, its own `best_play`. Raises `NoBestPlay` or `PrecisionError`."""
        by_seat = [self.best_play(self.lineup, seat) for seat in range(len(self.lineup))]
        if all(each is by_seat[0] for each in by_seat):
            return by_seat[0]
        return play.combined(self.contest, by_seat)

    @cached_property
    def _choice_rows(self) -> ChoiceRows:
        return ChoiceRows(self.played, Absorbing(self.played.chain()))

    def _best_for_advice(self) -> BestPlay:
        if not self._choices:
            raise InputError("these results have no advice, since there is nothing to choose.")
        try:
            return self.best_of_each_seat
        except (NoBestPlay, PrecisionError) as error:
            why = f"The choices are not valued, because {error}"
            raise InputError(f"these results have no advice. {why}") from None

    def valued(self, decision: Decision) -> tuple[Sequence[float], Sequence[float]]:
        assert decision.offer.node is not None
        best, own = self._best_for_advice(), self._rules.choices_at(decision.offer.node)
        at, played = np.arange(own.start, own.stop), self.played
        value, regret = played.of_choices(best.value, at), played.of_choices(best.regret, at)
        return value.tolist(), regret.tolist()

    def advice(self, state: Hashable, seat: int | None = None) -> Advice:
        best, rows, played = self._best_for_advice(), self._choice_rows, self.played
        own = rows.at(played.copy_for(rows.state_named[name_among(rows.state_named, state)], seat))
        at, (call, label) = rows.choice[own], rows.texts(own)
        value, regret = played.of_choices(best.value, at), played.of_choices(best.regret, at)
        return Advice(call, label, value, regret, rows.chances[at], rows.visits[own])

    @cached_property
    def _rules(self) -> ModelRules:
        return ModelRules(self.played.model, self.lineup)

    @property
    def rules(self) -> Rules[Any]:
        return self._rules

    def best_choice(self, decision: Decision) -> int:
        assert decision.offer.node is not None
        return int(self.played.weights[self._rules.choices_at(decision.offer.node)].argmax())


def _is_optimal(policy: Policy) -> bool:
    return policy.plays_best and not policy.responds


def _responding(lineup: Lineup, seat: int) -> tuple[list[int], Lineup]:
    """The seats that optimise when this one responds, and the lineup that they respond to."""
    responders = [each for each, policy in enumerate(lineup) if policy.responds]
    if responders and seat not in responders:
        return [seat], lineup  # Its own policy matters, since others respond to it.
    optimising = responders or [seat]
    return optimising, [RANDOM if each in optimising else p for each, p in enumerate(lineup)]


def _key(optimising: list[int], others: Lineup) -> str:
    return f"seats {optimising} against {[policy.name for policy in others]}"
