"""The exact answers about a game's choices. Each is found when a quantity first needs it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import isinf, isnan, nan

import numpy as np

from ludochain.analysis.quantity import Exact
from ludochain.errors import PrecisionError
from ludochain.policies.built_in import BEST_RESPONSE, BUILT_IN, OPTIMAL, RESERVED, Written
from ludochain.policies.protocol import Policy
from ludochain.policies.solution import Solution
from ludochain.solve.best.contest import NoBestPlay
from ludochain.solve.best.play import BoundedValue

#: Match-ups times the transitions of the model, which has them once for each seat.
MATCHUP_WORK = 400_000_000


class ChoiceValues:
    def __init__(self, solution: Solution, note: Callable[[str, str], None], trial: str) -> None:
        self.solution, self.note, self.trial = solution, note, trial
        self.lineup, self.objective = solution.lineup, solution.objective
        self.teams = solution.teams
        if OPTIMAL in self.lineup and self.teams.count > 2:
            side = "seat" if self.teams.count == self.teams.seats else "team"
            self.note(
                "equilibrium",
                f"Optimal play for {self.teams.count} {side}s is an equilibrium: it was checked "
                f"that no {side} gains by changing its policy alone. There may be others, with "
                "other values.",
            )

    @cached_property
    def _value(self) -> BoundedValue | None:
        found = self.solution.value(self.lineup, fraction=True)
        if found and (isnan(found.value) or isinf(found.value)):
            self.note("value", self._why_not_finite(found.value))
        return found

    def _why_not_finite(self, value: float) -> str:
        event = self.objective.event
        if isnan(value):
            return (
                f"Amounts of {event} of both signs can recur for ever, so its mean total is "
                "infinite or undefined."
            )
        if self.objective.must_win:
            return (
                f"As it is played, the {self.trial} may never reach its finish, so its {event} on "
                "the way there counts as infinite."
            )
        how = "Whatever is chosen" if self.lineup[0].plays_best else "As it is played"
        return f"{how}, the {self.trial} may go on for ever, and its {event} has no limit."

    @property
    def value(self) -> Exact | None:
        if not (found := self._value):
            return None
        # One game's payoff lies between 0 and 1, which bounds its deviation.
        chance = min(1, max(0, found.value))
        deviation = nan if self.objective.event else (chance * (1 - chance)) ** 0.5
        return Exact(found.value, deviation, fraction=found.fraction)

    @property
    def error_bound(self) -> float:
        return max(self._value.error_bound if self._value else 0, self.solution.error_bound)

    # Seats

    @cached_property
    def _seat_values(self) -> list[float] | None:
        if not self._value:
            return None
        by_team = [self._value.value]
        if self.teams.count == 2:
            by_team.append(self.objective.constant_sum - by_team[0])
        for seat in self.teams.first_seats[len(by_team) :]:
            found = self.solution.value(self.lineup, seat)
            by_team.append(found.value if found else nan)
        return [by_team[team] for team in self.teams.of_seat]

    def _by_player(self, values: list[float]) -> Exact:
        names = [policy.name for policy in self.lineup]
        return Exact(values, seat=np.arange(len(names)) + 1, policy=names)

    def seat_values(self) -> Exact | None:
        return self._by_player(self._seat_values) if self._seat_values else None

    def losses(self) -> Exact | None:
        if not (values := self._seat_values):
            return None
        return self._by_player([self._loss(seat, value) for seat, value in enumerate(values)])

    def _loss(self, seat: int, actual: float) -> float:
        """What the seat would gain by the best response."""
        all_best = all(policy.plays_best for policy in self.lineup)
        any_responds = any(policy.responds for policy in self.lineup)
        if self.lineup[seat].responds or (all_best and (self.teams.count <= 2 or not any_responds)):
            return 0.0
        with suppress(NoBestPlay, PrecisionError):
            if (best := self.solution.response_value(self.lineup, seat)) == actual:
                return 0.0
            if best is not None:
                return float(np.maximum(0, self.objective.sign * (best - actual)))
        return nan

    # Match-ups

    def matchups(self) -> Exact | None:
        """Each policy in each seat's team, when all the other teams play one policy."""
        if not (model := self.solution.model):
            return None
        teams, tried = self.teams, self._policies_tried()
        pairs: list[tuple[Policy, Policy | None]] = [(policy, None) for policy in tried]
        if teams.count > 1:
            pairs = list(product([BEST_RESPONSE, *tried], tried))
        if teams.count * len(pairs) * teams.seats * len(model.target) > MATCHUP_WORK:
            self.note(
                "matchups", f"Match-ups are found up to {MATCHUP_WORK:,} match-ups × transitions."
            )
            return None
        found: dict[tuple[int, Policy, Policy | None], float] = {}
        for team, (policy, against) in product(range(teams.count), pairs):
            played = policy
            if teams.count == 2 and (policy, against) == (BEST_RESPONSE, OPTIMAL):
                played = OPTIMAL
            if teams.count == 2 and team == 1 and against and not played.responds:
                value = self.objective.constant_sum - found[0, against, played]
            else:
                value = self._matchup(team, played, against or played)
            found[team, policy, against] = value
        rows = list(product(range(teams.seats), pairs))
        return Exact(
            [found[teams.of_seat[seat], *pair] for seat, pair in rows],
            seat=[seat + 1 for seat, _ in rows],
            policy=[policy.name for _, (policy, _) in rows],
            against=[against.name if against else "" for _, (_, against) in rows],
        )

    def _policies_tried(self) -> list[Policy]:
        """Optimal play if it has one value, the written policies, and the other built-in ones."""
        optimal = [OPTIMAL] if self.teams.count <= 2 or OPTIMAL in self.lineup else []
        written = [Written(name) for name in self.solution.written if name not in RESERVED]
        taken = {policy.name for policy in written}
        learned = [policy for policy in self.lineup if policy.learns][:1]
        others = [p for p in BUILT_IN.values() if not (p.plays_best or p.learns or p.name in taken)]
        return [*optimal, *learned, *written, *others]

    def _matchup(self, team: int, policy: Policy, against: Policy) -> float:
        lineup = [policy if own == team else against for own in self.teams.of_seat]
        with suppress(NoBestPlay, PrecisionError):
            if found := self.solution.value(lineup, self.teams.first_seats[team]):
                return found.value
        return nan
