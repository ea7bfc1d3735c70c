"""A strategy card for a game whose model is listed.

What a policy loses against best play is the sum, over decisions, of its regret there × its own
visits there. So a card is fitted to visits × regret, is played to see where it really leads, and is
fitted again with those visits added. This is AggreVaTe (Ross and Bagnell, 2014). The games are
simulated, but only guide the search: the card's loss is solved exactly.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.model.descriptions import Descriptions
from ludochain.model.moves import within_moves
from ludochain.model.parts import taken_apart
from ludochain.policies.cards.decision_list import DecisionList
from ludochain.policies.cards.features import (
    Feature,
    Reading,
    argument_readings,
    features_of,
    state_readings,
)
from ludochain.policies.cards.search import FeatureKind, Search
from ludochain.policies.cards.trials import MOST_STEPS_A_GAME, Trials
from ludochain.policies.cards.writing import Writer, can_be_written, value_in_words
from ludochain.policies.restricted import Restrictions
from ludochain.policies.words import call_in_words

#: How often a card is fitted, and what the earlier visits count for at each new fit.
FITS, EARLIER = 6, 0.6
#: The first games are of best play, in which the best choice is this much likelier than another.
FIRST_ODDS = 12
#: A fit is to so many decisions at most, which are drawn by their visits.
MOST_EXAMPLES = 8_000


class Card(NamedTuple):
    #: In words, with a line for each.
    rules: str
    #: What those words stand for at one position. Empty if they have no conditions.
    example: str
    #: Empty if the rules are not in Python, or a policy could not tell their labels by name.
    source: str
    loss: float


class _Visits(NamedTuple):
    """The mean visits in a game, by the row of regrets and the decision, in one flat array."""

    every: Floats
    #: Those in games that did not end.
    stalled: Floats


class CardMaker:
    """Arrays are by option and *decision*: a choice node, whether or not it has several choices."""

    def __init__(self, restrictions: Restrictions, described: Descriptions | None) -> None:
        """Only rules in Python have their states `described`."""
        model = self.model = restrictions.model
        assert model.offers
        self.restrictions, self.offers = restrictions, model.offers
        self.described = described
        self.nodes = np.flatnonzero(model.choice)
        counts = np.diff(model.indptr)[self.nodes]
        self.firsts = np.cumsum(counts) - counts
        labels, self.option = _numbered(self.offers.label)
        self.labels: list[str] = self.offers.texts[labels].tolist()
        #: For each choice, as `option` is.
        self.decision = np.repeat(np.arange(len(counts)), counts)
        #: The index of each choice among the model's, or -1.
        self.choice = np.full((len(labels), len(counts)), -1, np.int32)
        self.choice[self.option, self.decision] = np.arange(len(self.option))
        self.offered = self.choice >= 0
        self.trials = Trials(model)

    def card(self, lines: int) -> Card | None:
        """None if the first team never has a choice. Raises `NoBestPlay` or `PrecisionError`."""
        card, visits = self._best_list(most_rules=lines - 1)
        if not visits.any():
            return None
        writer = Writer(card, self._features, self.labels)
        is_left = self.offered.sum(axis=0) > 1
        for applies in card.applying(self._column, self.offered):
            is_left &= ~applies
        needed = np.unique(card.preferred(self.offered)[is_left]).tolist()
        in_python = self.described and can_be_written(self.labels)
        return Card(
            rules="\n".join(writer.lines(needed)),
            example=self._example(writer.readings, visits),
            source=writer.source() if in_python else "",
            loss=self.restrictions.loss(self._followed(card)),
        )

    # What the card can look at

    @cached_property
    def _states(self) -> Ints:
        """For each decision, the state at which its move began."""
        if self.nodes[-1] < len(self.model.states):
            return self.nodes
        return within_moves(self.model, self.model.probability)[0][self.nodes]

    @cached_property
    def _features(self) -> list[Feature]:
        in_python, states = self.described is not None, self._states
        if self.described:
            parts = self.described.parts
        else:
            distinct, states = np.unique(states, return_inverse=True)
            names = self.model.names(distinct)
            are_numbers = all(name.isdecimal() for name in names)
            parts = taken_apart([*map(int, names)] if are_numbers else names, "state")
        calls, call = _numbered(self.offers.call[self.firsts])
        is_simple = all(not part.steps for part in parts)
        parameters = self.described.parameters if self.described else {}
        arguments = argument_readings(
            self.offers.texts[calls].tolist(), call, parameters, is_simple, in_python
        )
        return features_of([*state_readings(parts, states, in_python), *arguments])

    def _column(self, feature: int) -> Floats:
        return self._features[feature].values(slice(None))

    def _followed(self, card: DecisionList) -> Flags:
        """Whether the card takes each of the model's choices."""
        return np.asarray(card.taken(self._column, self.offered)[self.decision] == self.option)

    # The search

    def _best_list(self, most_rules: int) -> tuple[DecisionList, Floats]:
        """Of those that are fitted, the one that does best in play; and its visits by decision."""
        strategy = self.restrictions.strategy.astype(np.float64)
        own_seats = self.restrictions.own_seats
        strategy[own_seats] = 1 + (FIRST_ODDS - 1) * strategy[own_seats]
        so_far, card = self._visits(strategy), DecisionList((), self._by_popularity())
        tried: dict[DecisionList, tuple[float, Floats]] = {}
        for _ in range(FITS):
            card = self._search(so_far).fitted(most_rules, card)
            strategy[own_seats] = self._followed(card)
            visits = self._visits(strategy)
            met = np.flatnonzero(visits.every)
            followed = strategy[0, self.choice[:, met % len(self.nodes)]]
            cost = float((self._costs(visits, met) * followed).sum())
            is_repeated = card in tried
            tried[card] = cost, visits.every.reshape(-1, len(self.nodes)).sum(axis=0)
            # A first card that comes again may yet change, as its own visits come to count more.
            if not cost or (is_repeated and len(tried) > 1):
                break
            for total, new in zip(so_far, visits, strict=True):
                total *= EARLIER
                total += new
        best = min(tried, key=lambda card: tried[card][0])
        return best, tried[best][1]

    def _by_popularity(self) -> tuple[int, ...]:
        """The options, by the share of their offers that best play takes. Ties keep this order."""
        is_taken = self.restrictions.strategy[0] > 0
        shares = np.bincount(self.option, is_taken) / np.bincount(self.option)
        return tuple(np.argsort(-shares, kind="stable").tolist())

    @cached_property
    def _regrets(self) -> tuple[Floats, float]:
        """They have a row for each seat, or one for all. Also gives the largest finite one."""
        regrets = self.restrictions.best.regret
        largest = float(regrets.max(where=np.isfinite(regrets), initial=0)) or 1.0
        return np.nan_to_num(regrets, nan=0, posinf=largest * MOST_STEPS_A_GAME), largest

    def _visits(self, strategy: Floats) -> _Visits:
        met, rows = self.trials.play(strategy), len(self._regrets[0])
        where = met.seat % rows * len(self.nodes) + self.nodes.searchsorted(met.node)
        counts = (
            np.bincount(at, minlength=rows * len(self.nodes)) for at in (where, where[met.stalled])
        )
        return _Visits(*(count / met.games for count in counts))

    def _costs(self, visits: _Visits, at: Ints) -> Floats:
        """Visits × regret at these places among the visits, and 0 for an option not on offer."""
        (regrets, largest), (row, decision) = self._regrets, np.divmod(at, len(self.nodes))
        choice = self.choice[:, decision]
        # A choice without regret can still go round for ever, which the best one does not.
        strays = self.restrictions.best.strategy[row, choice] == 0
        stalling = strays * visits.stalled[at] * largest / MOST_STEPS_A_GAME
        return np.asarray((regrets[row, choice] * visits.every[at] + stalling) * (choice >= 0))

    def _search(self, visits: _Visits) -> Search:
        at = np.flatnonzero(visits.every)
        kept_for = np.ones(len(at))
        if len(at) > MOST_EXAMPLES:
            # Priority sampling keeps every sum of visits right on average.
            weights = visits.every[at]
            priority = weights / (1 - np.random.default_rng(0).random(len(at)))
            threshold = np.partition(priority, -MOST_EXAMPLES - 1)[-MOST_EXAMPLES - 1]
            kept = priority > threshold
            at, kept_for = at[kept], np.maximum(1, threshold / weights[kept])
        decisions = at % len(self.nodes)
        features = self._features if len(at) else []
        return Search(
            [feature.values(decisions) for feature in features],
            [FeatureKind(not each.first.names, len(each.readings)) for each in features],
            self.offered[:, decisions],
            self._costs(visits, at) * kept_for,
        )

    def _example(self, readings: list[Reading], visits: Floats) -> str:
        """At a position that the card leads to, and where the readings can best be told apart."""
        if not (readings and len(met := np.flatnonzero(visits))):
            return ""
        values = np.array([reading.values[met] for reading in readings])
        different = (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0)
        at = met[np.lexsort((visits[met], (values != 0).sum(axis=0), different))[-1]]
        said = [
            f"{reading.words} is {value_in_words(reading, value)}"
            for reading in readings
            if not np.isnan(value := reading.values[at])
        ]
        state, call = self._states[[at]], str(self.offers.texts[self.offers.call[self.firsts[at]]])
        text = self.described.texts[state[0]] if self.described else self.model.names(state)[0]
        position = f"{text}\n{call_in_words(call)}" if call else text
        if said == [f"{readings[0].words} is {position}"]:
            return ""  # It would only say that 7 is 7.
        return f"For example, {'; '.join(said)} at this position:\n{position}"


def _numbered(indices: Ints) -> tuple[Ints, Ints]:
    """The distinct ones among some small whole numbers, and each one's place among those."""
    present = np.bincount(indices) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[indices]
