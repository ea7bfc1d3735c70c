"""A game's simulated sample: what its tally says, read in the light of its model."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from ludochain.analysis.quantity import Sections, that_apply
from ludochain.analysis.scores import SampledScores
from ludochain.analysis.subject import Subject
from ludochain.analysis.tension import SampledTension, estimated_tension
from ludochain.arrays import Floats
from ludochain.errors import PrecisionError
from ludochain.model.model import Built
from ludochain.model.names import renamed
from ludochain.model.transient import Transient
from ludochain.sampling import tallies
from ludochain.sampling.estimates import Blocks, Estimate, Games, share
from ludochain.sampling.tallies import Tally
from ludochain.solve.long_run import DEVIATION_STATES, LongRun
from ludochain.tables.findings import Findings
from ludochain.tables.schema import TABLES

#: Walks are believed only if the long run that they aimed for is this close to the exact one.
APPARENT_ERROR = 1e-7
#: Past this many states, visits are not estimated.
MOST_VISITED_STATES = 100_000


class Sample(Subject):
    """It is made blank, once for a game, and `of` gives a copy for each tally."""

    tally: Tally
    #: The replicate's number, or 0 for all together.
    seed: int
    #: The sample that it is a copy of, which has no tally and so has found nothing from one.
    blank: Self

    def __init__(self, model: Built, findings: Findings, trial: str = "game") -> None:
        super().__init__(model, findings, trial)
        self._long_run = LongRun(self.model) if self.listed else None

    def of(self, tally: Tally, findings: Findings, seed: int = 0) -> Self:
        sample = copy(self)
        sample.tally, sample.findings, sample.seed, sample.blank = tally, findings, seed, self
        return sample

    def estimate(self, sections: Sections, replicates: Iterable[Tally]) -> None:
        """Add every estimate that applies to the findings: of all seeds, and some of each."""
        together = self.of(tallies.pool(self._each_seed(sections, replicates)), self.findings)
        for key in [key for key in together.tally if key.startswith("fixed/engine/")]:
            self.note("engine", key.removeprefix("fixed/engine/"))
        for quantity in that_apply(sections, together):
            if "seed" not in TABLES[quantity.table].keys:
                self.findings.add(quantity.table, *quantity.estimated(together))

    def _each_seed(self, sections: Sections, replicates: Iterable[Tally]) -> Iterator[Tally]:
        for seed, tally in enumerate(replicates, start=1):
            # Its notes would repeat those of all seeds together, so they are dropped.
            own, summary = self.of(tally, Findings(self.findings.detailed), seed), []
            for quantity in that_apply(sections, own):
                if quantity.table == "summary":
                    summary += quantity.estimated(own)
                elif "seed" in TABLES[quantity.table].keys:
                    self.findings.add(quantity.table, *quantity.estimated(own))
            keys = {"seed": seed, "samples": max((block["trials"] for block in summary), default=0)}
            self.findings.add("by_seed", *(keys | block for block in summary))
            yield tally

    @property
    def long_run(self) -> LongRun:
        assert self._long_run
        return self._long_run

    # Games

    @cached_property
    def ends(self) -> bool:
        if self.endless or "game/lengths" not in self.tally:
            return False
        trial = self.trial
        if self.games.capped:
            self.note(
                "cut_off",
                f"{self.games.capped:,} of {self.games.played:,} simulated {trial}s were still "
                "going at the cap. They count as longer than it in shares and quantiles; means "
                f"over all {trial}s are not estimated.",
            )
        if "abandoned" in self.tally:
            self.note(
                "abandoned",
                f"None of a replicate's first {tallies.HOPELESS_GAMES} {trial}s ended by the cap, "
                f"so it played no more. If the {trial} does end, raise the cap.",
            )
        return True

    @cached_property
    def games(self) -> Games:
        return Games(self.tally)

    @cached_property
    def tables(self) -> list[Games]:
        """The games at each size of table that was played."""
        if not self.independent:
            return [self.games]
        names = (f"table of {players}" for players in self.model.table_sizes)
        return [Games(self.tally, name) for name in names if f"{name}/wins" in self.tally]

    @property
    def has_winners(self) -> bool:
        return self.ends and (self.independent or bool(self.games.wins.any()))

    @property
    def players(self) -> int:
        return len(self.games.wins)

    @cached_property
    def tension(self) -> SampledTension:
        return estimated_tension(self)

    @cached_property
    def totals(self) -> Blocks | None:
        """Of turns, and of each event and label, in a game. None unless all games finished."""
        counted = "games/blocks" in self.tally and self.games.all_finished
        return Blocks(self.tally, "games") if counted else None

    @cached_property
    def discounted(self) -> Self | None:
        """The sample of the games that a `discount` may stop after each move, if there is one."""
        tally = tallies.part_of(self.tally, "discounted")
        return self.blank.of(tally, Findings()) if tally else None

    def total(self, name: str) -> Estimate | None:
        return self.totals and self.totals.mean(name).at(0)

    @property
    def events(self) -> list[str]:
        """Without a model, those that were seen."""
        seen = self.totals.names("total") if self.totals else []
        return list(self.model.events) if self.listed else seen

    @cached_property
    def scores(self) -> SampledScores:
        return SampledScores(self)

    def token_mean(self, name: str) -> Estimate | None:
        """Of what one token counts. None if it was not counted, or if the cap cut any short."""
        if "tokens/blocks" not in self.tally or self.tally["tokens/capped"]:
            return None
        return Blocks(self.tally, "tokens").mean(name)

    def label_counts(self, label: str) -> Estimate | None:
        """At each index. NaN where a trap repeats it for ever."""
        if (found := self.token_mean(f"label/{label}")) is None:
            return None
        for_ever = self.model.classes.stuck[self.model.origin] @ self.model.counter(label)
        unknown = np.where(for_ever, np.nan, 0)
        return found._replace(value=found.value + unknown, stderr=found.stderr + unknown)

    def visits(self) -> Estimate | None:
        if (found := self.token_mean("visits")) is None:
            return None
        classes = self.model.classes
        states = np.flatnonzero(~classes.closed & (classes.reachable | self.whole))
        if len(states) > MOST_VISITED_STATES:
            return None
        return found.at(states).by(**self.states(states))

    @cached_property
    def _ends(self) -> tuple[Floats, int] | None:
        """How many tokens stopped on each state, and how many were played."""
        if "tokens/ends" not in self.tally:
            return None
        ends = np.zeros(self.model.size)
        ends[self.model.classes.closed] = self.tally["tokens/ends"]
        return ends, int(self.tally["tokens/blocks"][1])

    def endings(self) -> Estimate | None:
        if self._ends:
            (ends, tokens), terminal = self._ends, np.flatnonzero(self.model.terminal)
            if not self.few_endings(len(terminal)):
                return None
            found = share(ends[terminal], tokens).untested(self.tally["tokens/capped"])
            return found.by(**self.states(terminal))
        keys = sorted(key for key in self.tally if key.startswith("ending/"))
        if not keys or not self.few_endings(len(keys)):
            return None
        # Without a model the endings have no numbers, and are counted in the order of their names.
        names, exact = zip(*(key.removeprefix("ending/").split("\n") for key in keys), strict=True)
        unique = dict(enumerate(names)) | renamed(names, exact.__getitem__)
        found = self.games.share([self.tally[key] for key in keys])
        return found.by(state=np.arange(len(keys)), name=list(unique.values()))

    def absorption_by_state(self) -> Estimate | None:
        if not (self._ends and self.whole) or self.tally["tokens/capped"]:
            return None
        ends, tokens = self._ends
        return share(ends * self.long_run.absorbing, tokens).by(**self.states())

    def absorption_by_class(self) -> Estimate | None:
        if not self._ends or self.tally["tokens/capped"]:
            return None
        ends, tokens = self._ends
        entered = np.bincount(self.long_run.number, ends)[1:]
        return share(entered, tokens).by(closed_class=np.arange(len(entered)) + 1)

    # Walks

    @property
    def has_long_run(self) -> bool:
        return self.endless or self.whole

    @cached_property
    def walks(self) -> Blocks | None:
        """None, with a note if that is a surprise, unless the walks can be believed."""
        tally = self.tally
        if not any(key.startswith("fixed/walks/") for key in tally):
            return None
        if not self._walks_forgot_their_start():
            return None
        if "fixed/walks/rarest" in tally:
            self.note(
                "walks",
                "The long run is not simulated: too few walks would enter the closed class whose "
                f"chance is {float(tally['fixed/walks/rarest']):.2g}.",
            )
            return None
        # Without an exact deviation to fall back on, a rare state that is slow to leave, or a class
        # that few walks happened to enter, could pass for a disagreement.
        quick = float(tally["fixed/walks/burn-in"]) <= tallies.SHORT_BURN_IN
        one_class = len(self.model.classes.reached) == 1
        return Blocks(tally, "walks", one_class and (self.model.size <= DEVIATION_STATES or quick))

    def _walks_forgot_their_start(self) -> bool:
        why = "The long run is not simulated: walks this short would not forget their start."
        try:
            shares = self.long_run.shares
        except PrecisionError:
            self.note("walks", why)
            return False
        apparent = self.tally.get("fixed/walks/long run", np.inf)
        if np.abs(apparent - shares).sum() / 2 <= APPARENT_ERROR:
            return True
        if not self.seed:
            chain = Transient(self.model)
            burn_in = max(
                chain.settling_time(shares, tallies.FORGOTTEN), min(chain.period, 10**300)
            )
            needed = burn_in * tallies.FEWEST_BURN_INS
            self.note(
                "walks", why + f" It would take {needed:,.0f} steps a seed." * (needed < 1e15)
            )
        return False

    def long_run_shares(self) -> Estimate | None:
        # Where every game ends in a state that it never leaves, that is also the long run.
        if self.whole and self._ends and all(len(each) == 1 for each in self.model.classes.reached):
            return self.absorption_by_state()
        return self.walks and self.walks.mean("states").by(**self.states())

    def event_rates(self) -> list[Estimate]:
        if self.walks is None:
            return []
        return [self.walks.per_turn(f"total/{event}").by(event=[event]) for event in self.events]

    def shares_of_paths(self) -> Estimate | None:
        if (counts := self.tally.get("paths/counts")) is None:
            return None
        found = share(counts.ravel(), int(counts[0].sum()))
        return found.by(**self.steps_and_states(self.tally["fixed/steps"]))
