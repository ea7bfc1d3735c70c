"""List the states that a game's rules lead to, breadth first.

Within a move, nested calls with equal keys are one node.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import gcd, inf
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ludochain.model import merging
from ludochain.model.budget import CHECKED_EVERY, Budget
from ludochain.model.checks import check_transitions
from ludochain.model.descriptions import MOST_DESCRIBED
from ludochain.model.endings import Ending
from ludochain.model.model import WEIGHT_BITS, Built, Marks, Model, Offers
from ludochain.model.moves import (
    MOST_CALLS,
    MOST_DEPTH,
    copied,
    flattened,
)
from ludochain.model.payoffs import NO_ENDING, endings_among
from ludochain.model.rules import Call, Offer, Outcome, Rules
from ludochain.model.underflow import keep_positive
from ludochain.model.unlisted import TooLarge, Unlisted

Other = TypeVar("Other", bound=Built)


class Shortcut(NamedTuple, Generic[Other]):
    """Something to try once, after so many outcomes. If it gives None, the listing goes on."""

    after: int
    attempt: Callable[[], Other | None]


def too_nested(rules: Rules[Any], state: Any) -> TooLarge:
    return TooLarge(
        f"the move from {rules.name(state)} has more than {MOST_CALLS:,} nested calls, or nests "
        f"them more than {MOST_DEPTH} deep. Again(state) can break it into several, or repeat a "
        "part of it.",
        few_states=True,
    )


def explore(rules: Rules[Any], shortcuts: Sequence[Shortcut[Other]] = ()) -> Model | Other:
    """The model of all that the rules' roots lead to, or what a shortcut gives. Raises `TooLarge`.

    The shortcuts are in the order in which they are tried.
    """
    untried = list(shortcuts)
    states = list(dict.fromkeys(rules.roots()))
    index = {state: i for i, state in enumerate(states)}
    indptr, targets, weights = array("q", [0]), array("i"), array("q")
    probabilities, turn_ends = array("d"), array("b")
    # Pairs of a transition and an amount or index.
    marks: defaultdict[str, array[Any]] = defaultdict(lambda: array("d"))
    marks |= {label: array("i") for label in rules.labels}
    nodes, offered = _Nodes(rules, states), _Offered()
    budget, rounded, transition, repeats, unchecked = Budget(rules), False, 0, 0, 0
    for outcomes in nodes:
        row = []
        if type(outcomes) is Offer:
            offered.add(len(indptr) - 1, outcomes)
        elif rules.merges and type(outcomes) is list and len(outcomes) > merging.FEW_OUTCOMES:
            given, outcomes = outcomes, merging.merged(outcomes)
            repeats += len(given) - len(outcomes)
        for weight, after, marked, ends_turn in outcomes:
            if (target := index.get(after)) is None:
                if type(after) is Call:
                    target = nodes.number(after)
                else:
                    target = index[after] = len(states)
                    states.append(after)
            row.append(weight)
            targets.append(target)
            turn_ends.append(ends_turn)
            for name, value in marked:
                marks[name].extend((transition, value))
            transition += 1
        total = sum(row)
        probabilities.extend([weight / total for weight in row])
        if (total * len(row)) >> WEIGHT_BITS:
            row, inexact = shrunk(row)
            rounded |= inexact
        weights.extend(row)
        indptr.append(transition)
        if (read := transition + repeats) > unchecked or len(states) > rules.max_states:
            budget.check(len(states), transition, read)
            while untried and read > untried[0].after:
                if instead := untried.pop(0).attempt():
                    return instead
                if not untried and any(policy.plays_best for policy in rules.lineup):
                    budget.allow_the_most()
            next_try = untried[0].after if untried else inf
            room = budget.transitions - budget.spent(transition, read)
            unchecked = int(min(read + min(CHECKED_EVERY, room), next_try))
    size = len(indptr) - 1
    model = Model(
        indptr=np.asarray(indptr).view(np.int64),
        target=np.asarray(targets),
        probability=np.asarray(probabilities),
        weight=np.asarray(weights).view(np.int64),
        ends_turn=np.asarray(turn_ends).view(np.bool_),
        states=rules.packed(states),
        ending=np.full(size, NO_ENDING, np.int32),
        endings=(),
        choice=np.bincount(offered.nodes, minlength=size) > 0,
        start=index[rules.start()],
        rounded=rounded or offered.rounded,
        events={name: _marks(pairs) for name, pairs in marks.items()},
        name=rules.name,
        offers=offered.offers(),
    )
    model = nodes.states_first(model)
    ends = np.flatnonzero(model.terminal).tolist()
    endings, model.ending[ends] = endings_among([states[end] for end in ends])
    model = replace(model, endings=endings)
    if rules.start_weights:
        model = _with_start_weights(model, [rules.start_weights.get(each, 0) for each in states])
    return completed(model, rules, lambda: states)


def _with_start_weights(model: Model, weights: list[int]) -> Model:
    total, (fitting, rounded) = sum(weights), shrunk(weights)
    return replace(
        model,
        start_probability=np.array([weight / total for weight in weights]),
        start_weight=np.array(fitting, np.int64),
        rounded=model.rounded or rounded,
    )


def check_move(rules: Rules[Any], state: Any) -> None:
    """Open the move from one state, and raise whatever `explore` would raise there."""
    nodes = _Nodes(rules, [state])
    for outcomes in nodes:
        for _, after, _, _ in outcomes:
            if type(after) is Call:
                nodes.number(after)


def or_too_large(rules: Rules[Any], listing: Callable[[], Built]) -> Built:
    """The model that a listing of these rules gives, or else what stands in for it."""
    try:
        return listing()
    except TooLarge as error:
        return Unlisted.of(rules, error)


def completed(model: Model, rules: Rules[Any], states: Callable[[], Sequence[Any]]) -> Model:
    """From either engine's listing, in which the labels are still among the events.

    `states` gives the states themselves, which the model may keep only in a packed form.
    """
    if model.offers or len(model.states) <= MOST_DESCRIBED:
        playing = ~model.terminal[: len(model.states)]
        model = replace(model, describe=rules.describer(states, playing))
    events, none = dict(sorted(model.events.items())), Marks(np.empty(0, int), np.empty(0))
    labels = {name: events.pop(name, none) for name in rules.labels}
    model = replace(
        model,
        # The engines number the texts in their own ways, and tables follow that order.
        offers=model.offers and model.offers.renumbered(),
        rounded=model.rounded or rules.rounded,
        players=rules.players,
        team_of_seat=rules.team_of_seat,
        independent=rules.independent,
        whole=rules.whole,
        discount=rules.discount,
        cautions="\n".join(rules.cautions()),
        events={name: Marks(at.astype(np.int64), value) for name, (at, value, _) in events.items()},
        labels={
            name: Marks(
                at.astype(np.int32, copy=False),
                index.astype(np.int32, copy=False),
                rules.labels[name],
            )
            for name, (at, index, _) in labels.items()
        },
    )
    check_transitions(model)
    keep_positive(model.probability)
    # The end of the game is the end of its turn, even after Again.
    if not model.ends_turn.all():
        model.ends_turn[model.terminal[model.target]] = True
    return model if model.offers else flattened(model, Budget(rules).transitions)


class _Nodes:
    """The outcomes of each state, and after each state those of the calls within its move."""

    def __init__(self, rules: Rules[Any], states: list[Any]) -> None:
        self.rules, self.states, self.calls = rules, states, 0
        #: Where the calls came among all the nodes.
        self.places = array("q")
        #: In this move: the calls that are yet to be run, and the number of each call by its key.
        self.waiting: list[Call] = []
        self.numbers: dict[Hashable, int] = {}
        #: For each of its calls, the numbers of the calls that it makes.
        self.callees: list[list[int]] = []
        #: The same for the node that is being read.
        self.latest: list[int] = []
        #: Whether any call in this move was met twice.
        self.shares = False

    def number(self, call: Call) -> int:
        """The call's number is negative for now, since the states are yet to be counted."""
        number = self.calls
        if call.key is not None:
            number = self.numbers.setdefault(call.key, number)
        if number == self.calls:
            self.waiting.append(call)
            self.calls += 1
        else:
            self.shares = True
        self.latest.append(number)
        return -1 - number

    def __iter__(self) -> Iterator[Iterable[Outcome[Any]]]:
        step, places = self.rules.step, self.places
        for number, state in enumerate(self.states, start=1):
            yield () if isinstance(state, Ending) else step(state)
            if not self.waiting:
                continue
            depth, first = 0, len(places)
            while self.waiting:
                level, self.waiting, depth = self.waiting, [], depth + 1
                for call in level:
                    if depth > MOST_DEPTH or self.calls - first > MOST_CALLS:
                        raise too_nested(self.rules, state)
                    places.append(number + len(places))
                    self.latest = []
                    self.callees.append(self.latest)
                    yield call.outcomes()
            # A shared call may also be reached by a longer way than the first, or from itself.
            if self.shares and _longest_chain(self.callees, first) > MOST_DEPTH:
                raise too_nested(self.rules, state)
            self.numbers.clear()
            self.callees.clear()
            self.shares = False

    def states_first(self, model: Model) -> Model:
        if not self.calls:
            return model
        model, _ = copied(
            model, np.append(np.delete(np.arange(model.size), self.places), self.places)
        )
        calls = len(self.states) - 1 - model.target
        return replace(model, target=np.where(model.target < 0, calls, model.target))


def _longest_chain(callees: list[list[int]], first: int) -> float:
    """The most calls that lie one within another, or infinity if a call leads back to itself.

    The calls are numbered from `first`.
    """
    callers = [0] * len(callees)
    for own in callees:
        for callee in own:
            callers[callee - first] += 1
    level, length = [call for call, count in enumerate(callers) if not count], 0
    while level:
        deeper = []
        for call in level:
            for callee in callees[call]:
                callers[callee - first] -= 1
                if not callers[callee - first]:
                    deeper.append(callee - first)
        level, length = deeper, length + 1
    return inf if any(callers) else length


class _Offered:
    """Collects the `Offers`."""

    def __init__(self) -> None:
        self.nodes, self.label, self.call, self.rounded = array("q"), array("i"), array("i"), False
        self.texts: defaultdict[str, int] = defaultdict(lambda: len(self.texts))
        self.weights: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, node: int, offer: Offer) -> None:
        self.nodes.append(node)
        self.label.extend(map(self.texts.__getitem__, offer.labels))
        self.call.extend([self.texts[offer.call]] * len(offer.labels))
        for name, row in offer.policies.items():
            if (sum(row) * len(row)) >> WEIGHT_BITS:
                row, inexact = shrunk(list(row))
                self.rounded |= inexact
            self.weights[name].extend(row)

    def offers(self) -> Offers | None:
        """A policy that did not answer everywhere is left out."""
        if not self.nodes:
            return None
        whole = {name: row for name, row in self.weights.items() if len(row) == len(self.label)}
        weights = np.array(list(whole.values()), np.int64).reshape(len(whole), len(self.label))
        texts, names = np.array(list(self.texts)), np.array(list(whole), str)
        return Offers(np.asarray(self.label), np.asarray(self.call), texts, names, weights)


def _marks(pairs: "array[Any]") -> Marks:
    transition, value = np.asarray(pairs).reshape(-1, 2).T
    return Marks(transition if pairs.typecode == "i" else transition.astype(np.int64), value)


def shrunk(weights: list[int]) -> tuple[list[int], bool]:
    """Weights that fit the sampler, and whether they had to be rounded."""
    shared = gcd(*weights)
    weights = [weight // shared for weight in weights]
    excess = max(0, (sum(weights) * len(weights)).bit_length() - WEIGHT_BITS)
    return [max(1, weight >> excess) if weight else 0 for weight in weights], excess > 0
