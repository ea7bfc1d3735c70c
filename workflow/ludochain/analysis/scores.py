"""The total of each event over a game, for all players together and for each seat."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ludochain.analysis.quantity import Exact, General, Quantity, Section
from ludochain.arrays import Array, Floats
from ludochain.errors import PrecisionError
from ludochain.model.model import Model
from ludochain.model.moves import Seated, seated
from ludochain.sampling import estimates
from ludochain.sampling.estimates import Estimate
from ludochain.sampling.tallies import MOST_TOTALS, merged_moments
from ludochain.solve import totals
from ludochain.solve.absorbing import VARIANCE_CELLS
from ludochain.solve.totals import Distribution
from ludochain.tables.schema import QUANTILES
from ludochain.tables.wording import listed

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis
    from ludochain.analysis.sample import Sample

#: For distributions, in transitions × totals so far. The events share each equally.
MOST_WORK, MOST_WORK_BY_SEAT = 50_000_000, 20_000_000
#: In place of a seat: all players together.
ALL = 0

LEVELS = {
    name.replace("length", "total"): QUANTILES[name]
    for name in ("length_q025", "length_q25", "median_length", "length_q75", "length_q975")
}


def _keys(event: str, seat: int) -> dict[str, Any]:
    return {"event": event} | ({"seat": seat} if seat else {})


class ExactScores:
    def __init__(self, analysis: "Analysis") -> None:
        self.analysis, self.model, self.lone = analysis, analysis.model, analysis.absorbing
        #: Whether one chain holds the whole game. Independent players get only the overall mean.
        self.joint = analysis.game is self.lone
        self.seats = range(1, self.model.seats + 1) if self.joint else range(0)

    @cached_property
    def overall(self) -> dict[str, Exact]:
        """Each event's mean, with its standard deviation."""
        model, deviations = self.model, self._deviations_fit(1)
        found = {event: self.analysis.total(event, deviations) for event in model.events}
        for event, (mean, _) in found.items():
            if self.joint and not np.isfinite(mean):
                self._note_endless(event, mean)
        return {event: self._mean(event, ALL, *total) for event, total in found.items()}

    @cached_property
    def by_seat(self) -> list[Exact]:
        deviations, found = self._deviations_fit(len(self.seats)), []
        for event, overall in self.overall.items() if self.seats else ():
            each: Any = [(overall.value, overall.sd)]
            if len(self.seats) > 1:
                each = self.lone.total_by_seat(self.model.amounts(event), deviations)
            for seat, (mean, sd) in zip(self.seats, each, strict=True):
                if len(self.seats) > 1 and (for_ever := self._for_ever(event, seat)):
                    mean, sd = for_ever, np.nan
                found.append(self._mean(event, seat, mean, sd))
        return found

    def _deviations_fit(self, seats: int) -> bool:
        if not (fit := self.model.size * len(self.model.events) * seats <= VARIANCE_CELLS):
            most = f"{VARIANCE_CELLS:,} states × events" + " × seats" * (seats > 1)
            self.analysis.note("sd_count", f"The deviations of counts are found up to {most}.")
        return fit

    def _mean(self, event: str, seat: int, mean: float, sd: float) -> Exact:
        sizes = np.abs(self.model.amounts(event))
        taken = self.lone.taken_by(seat - 1) if seat else self.lone.taken
        gross = float(taken @ sizes)
        # A known deviation answers for large amounts that are too rare to be seen.
        unit = taken @ sizes**2 / gross if gross and np.isfinite(sd) else sizes.max(initial=0)
        return Exact(mean, sd, gross=gross, unit=float(unit), **_keys(event, seat))

    def _note_endless(self, event: str, mean: float) -> None:
        verdict = "undefined" if np.isnan(mean) else "infinite"
        what = "amounts of both signs recur" if np.isnan(mean) else "it recurs"
        self.analysis.note(
            "totals",
            f"The mean total of “{event}” is {verdict}, and it has no deviation or distribution: "
            f"the {self.analysis.trial} can get stuck, and then {what} for ever.",
        )

    @cached_property
    def _seated(self) -> Seated:
        return seated(self.model)

    def _amounts(self, event: str, seat: int) -> tuple[Model, Floats]:
        """A chain, and what each of its transitions adds to this seat's total."""
        amounts = self.model.amounts(event)
        if seat == ALL:
            return self.model, amounts
        copy = self._seated
        return copy.model, amounts[copy.source] * (copy.seat[copy.model.origin] == seat - 1)

    def _for_ever(self, event: str, seat: int) -> float:
        """What traps add to a mean total: 0, an infinity, or NaN for both."""
        if np.isfinite(self.overall[event].value):
            return 0.0
        model, amounts = self._amounts(event, seat)
        signs = np.unique(np.sign(amounts[model.classes.stuck[model.origin]])).tolist()
        return float(sum(sign * np.inf for sign in signs if sign))

    def deviations(self, means: list[Exact]) -> list[Exact]:
        return [Exact(each.deviation if self.joint else np.nan, **each.keys) for each in means]

    @cached_property
    def distributions(self) -> dict[tuple[str, int], Distribution]:
        found, left_out = {}, []
        wanted = self.joint and self.analysis.findings.detailed
        for event, mean in self.overall.items() if wanted else ():
            if np.isfinite(mean.value) and totals.is_whole(self.model.amounts(event)):
                if one := self._distribution(event, ALL, MOST_WORK / len(self.overall)):
                    found[event, ALL] = one
                else:
                    left_out.append(f"“{event}”")
        if left_out:
            self.analysis.note(
                "totals",
                f"The exact distribution of {listed(left_out)} is left out: the events share a "
                f"work limit of {MOST_WORK:,} transitions × totals, and each may have "
                f"{MOST_TOTALS:,} totals.",
            )
        return found

    @cached_property
    def distributions_by_seat(self) -> dict[tuple[str, int], Distribution]:
        overall, seats = self.distributions, len(self.seats)
        if seats <= 1:
            return {(event, 1): found for (event, _), found in overall.items()}
        # Each seat takes a chain with a copy of every state for each seat.
        if seats**2 * sum(found.work for found in overall.values()) <= MOST_WORK_BY_SEAT:
            keys = [(event, seat) for event, _ in overall for seat in self.seats]
            found = {key: self._distribution(*key, MOST_WORK / len(keys)) for key in keys}
            if len(kept := {key: one for key, one in found.items() if one}) == len(keys):
                return kept
        self.analysis.note(
            "totals",
            "The exact distributions of each seat's totals are left out: their work limit is "
            f"{MOST_WORK_BY_SEAT:,} transitions × totals × seats².",
        )
        return {}

    def _distribution(self, event: str, seat: int, work: float) -> Distribution | None:
        # Each scoring transition takes a solve. What is plainly too much is not begun.
        mean = self.overall[event]
        count = mean.gross / mean.unit if mean.gross else 0
        solves = 1 + count + 5 * min(count, np.nan_to_num(mean.deviation) / (mean.unit or 1))
        if solves * max(totals.LEAST_WORK, len(self.model.target)) > work:
            return None
        try:
            found = totals.distribution(*self._amounts(event, seat), work)
        except PrecisionError:
            return None
        return found if found and len(found.total) <= MOST_TOTALS else None

    def probabilities(self, by_seat: bool) -> list[Exact]:
        found = self.distributions_by_seat if by_seat else self.distributions
        return [Exact(d.probability, total=d.total, **_keys(*key)) for key, d in found.items()]

    def quantiles(self, level: float) -> list[Exact]:
        return [Exact(d.quantile(level), event=e) for (e, _), d in self.distributions.items()]


class SampledScores:
    def __init__(self, sample: "Sample") -> None:
        self.sample, self.tally, self.games = sample, sample.tally, sample.games

    def _columns(self, by_seat: bool) -> Iterator[tuple[str, int]]:
        """Each event and seat whose total was counted, and is final in every game played."""
        for event in self.sample.events:
            if (moments := self.tally.get(f"moments/{event}")) is not None and self._final(event):
                seats = range(1, moments.shape[1]) if by_seat else [ALL]
                yield from ((event, seat) for seat in seats)

    def _final(self, event: str) -> bool:
        if self.games.capped or not self.sample.listed:
            return bool(self.games.all_finished)
        model = self.sample.model
        return not model.amounts(event)[model.classes.stuck[model.origin]].any()

    def _moments(self, event: str, seat: int) -> Array:
        """Games that were played directly have a total of 0 for an event that they never met."""
        seen, unseen = self.tally[f"moments/{event}"][:, seat], np.zeros(5)
        unseen[0] = self.games.played - seen[0]
        return merged_moments(seen, unseen)

    def means(self, by_seat: bool) -> list[Estimate]:
        found = [
            estimates.mean_of(self._moments(*key)).by(**_keys(*key))
            for key in self._columns(by_seat)
        ]
        if found or by_seat:
            return found
        # A sampler may count its totals only by block.
        each = {event: self.sample.total(f"total/{event}") for event in self.sample.events}
        return [mean.by(event=event) for event, mean in each.items() if mean]

    def deviations(self, by_seat: bool) -> list[Estimate]:
        return [
            estimates.deviation_of(self._moments(*key)).by(**_keys(*key))
            for key in self._columns(by_seat)
        ]

    @property
    def has_amounts(self) -> bool:
        """Whether the events are more than counts."""
        if not self.sample.listed:
            return bool(self.tally.get("amounts", False))
        return any((marks.value != 1).any() for marks in self.sample.model.events.values())

    def _histograms(self, by_seat: bool) -> Iterator[tuple[dict[str, Any], Array, Array]]:
        """The keys, the totals that were seen, and in how many games."""
        for event, seat in self._columns(by_seat):
            rows = self.tally[f"histogram/{event}"]
            whole = not self.sample.listed or totals.is_whole(self.sample.model.amounts(event))
            if whole and len(rows):
                total, index = np.unique(np.append(rows[:, 0], 0), return_inverse=True)
                counts = rows[:, 1 + seat]
                games = np.bincount(index, np.append(counts, self.games.played - counts.sum()))
                yield _keys(event, seat), total[games > 0], games[games > 0]

    def probabilities(self, by_seat: bool) -> list[Estimate]:
        found = self._histograms(by_seat)
        return [self.games.share(games).by(total=total, **keys) for keys, total, games in found]

    def quantiles(self, level: float) -> list[Estimate]:
        return [
            estimates.quantile(games, self.games.played, level, total).by(**keys)
            for keys, total, games in self._histograms(by_seat=False)
        ]


Score: TypeAlias = "Quantity[Analysis, Sample]"


def _quantile(name: str, level: float) -> Score:
    return Quantity(
        "by_score",
        name,
        "median total" if level == 0.5 else f"{100 * level:g}% total at most",
        "number",
        f"The least total that {100 * level:g}% of games do not exceed, from `by_total`.",
        lambda s: s.scores.quantiles(level),
        lambda s: s.scores.quantiles(level),
        deferred=True,
    )


SCORES: General = Section(
    "A game that can end, and has events",
    lambda s: s.ends and s.events,
    [
        Quantity(
            "by_event", "mean_count", "mean total in a game", "number",
            "The mean of the event's total over a game and over all players.",
            lambda s: list(s.scores.overall.values()),
            lambda s: s.scores.means(by_seat=False),
            own_solve=True,
        ),
        Quantity(
            "by_event", "sd_count", "standard deviation of the total", "number",
            "The standard deviation of that total. Where every amount is 1, its estimate is in "
            "`by_score` alone.",
            lambda s: s.scores.deviations(list(s.scores.overall.values())),
            lambda s: s.scores.deviations(by_seat=False) if s.scores.has_amounts else None,
            own_solve=True,
        ),
        Quantity(
            "by_score", "sd_count", "standard deviation of the total", "number",
            "The same, with its estimate for any event.",
            lambda s: s.scores.deviations(list(s.scores.overall.values())),
            lambda s: s.scores.deviations(by_seat=False),
            own_solve=True,
        ),
        *(_quantile(name, level) for name, level in LEVELS.items()),
        Quantity(
            "by_seat_and_event", "mean_count", "mean total in a game", "number",
            "The mean of what is credited to the seat, which is all that its own moves bring.",
            lambda s: s.scores.by_seat,
            lambda s: s.scores.means(by_seat=True),
            deferred=True,
        ),
        Quantity(
            "by_seat_and_event", "sd_count", "standard deviation of the total", "number",
            "The standard deviation of that total.",
            lambda s: s.scores.deviations(s.scores.by_seat),
            lambda s: s.scores.deviations(by_seat=True),
            deferred=True,
        ),
        Quantity(
            "by_total", "probability", "chance of this total", "probability",
            "Over all players, for an event whose amounts are whole numbers.",
            lambda s: s.scores.probabilities(by_seat=False),
            lambda s: s.scores.probabilities(by_seat=False),
            deferred=True,
        ),
        Quantity(
            "by_seat_and_total", "probability", "chance of this total", "probability",
            "The same, for each seat's own total.",
            lambda s: s.scores.probabilities(by_seat=True),
            lambda s: s.scores.probabilities(by_seat=True),
            deferred=True,
        ),
    ],
)  # fmt: skip
