"""A small chain's canonical form, and the matrices that Kemeny and Snell derive from it.

Q holds the transitions among the transient states, and R those from them into closed classes. The
*fundamental matrix* N = (I − Q)⁻¹ gives the mean visits to each transient state from each, and
B = NR the chance that each state is the first of a closed class to be reached.

Every entry is wanted, so the matrices are dense, and are reduced by halves. Nothing is subtracted,
so a float is accurate relative to its own size. Unlike `elimination.py`, the same code runs on
arrays of fractions.
"""

from functools import cached_property

import numpy as np
from flint import fmpq

from ludochain.arrays import Array, Flags, Ints
from ludochain.model.model import Model

MOST_STATES = 150
FRACTION_STATES = 30
FRACTION_DENOMINATOR = 10**9


class CanonicalForm:
    """Of these states, from which no transition leads to another. Indices are places among them."""

    def __init__(self, model: Model, states: Ints) -> None:
        self.is_closed = closed = model.classes.closed[states]
        self.states, self.label = states, model.classes.label[states]
        self.transient, self.closed = np.flatnonzero(~closed), np.flatnonzero(closed)
        transitions = np.flatnonzero(np.isin(model.origin, states))
        origin, target = (
            np.searchsorted(states, end[transitions]) for end in (model.origin, model.target)
        )
        totals = np.bincount(origin, model.weight[transitions], len(states))
        self.exact = (
            len(states) <= FRACTION_STATES
            and not model.rounded
            and totals.max() <= FRACTION_DENOMINATOR
        )
        chances, self.one = model.probability[transitions], fmpq(1) if self.exact else 1.0
        if self.exact:
            pairs = zip(model.weight[transitions].tolist(), totals[origin].tolist(), strict=True)
            chances = np.array([fmpq(weight, int(total)) for weight, total in pairs], object)
        # A terminal state leads to itself. `turns` is the mean length of each state's transition.
        self.turns = model.terminal[states].astype(int).astype(chances.dtype) * self.one
        self.matrix = np.diag(self.turns) * self.one
        np.add.at(self.matrix, (origin, target), chances)
        ends = model.ends_turn[transitions]
        np.add.at(self.turns, origin[ends], chances[ends])

    @property
    def number(self) -> Ints:
        """Each state's class, from 1: the transient ones first, in the order of their states."""
        _, first, label = np.unique(self.label, return_index=True, return_inverse=True)
        return np.asarray(np.argsort(np.lexsort((first, self.is_closed[first])))[label] + 1)

    @property
    def q(self) -> Array:
        return np.asarray(self.matrix[np.ix_(self.transient, self.transient)])

    @property
    def r(self) -> Array:
        return np.asarray(self.matrix[np.ix_(self.transient, self.closed)])

    @property
    def recurrent(self) -> Array:
        return np.asarray(self.matrix[np.ix_(self.closed, self.closed)])

    @cached_property
    def n(self) -> Array:
        return _fundamental(self.q, self.r.sum(axis=1)) if len(self.transient) else self.q

    @cached_property
    def b(self) -> Array:
        return np.asarray(self.n @ self.r)

    @cached_property
    def first_passage(self) -> tuple[Array, Flags]:
        """The mean turns from each state until it next is in each, and whether that is certain."""
        times, inner = self.matrix * 0, self.transient
        for label in np.unique(self.label[self.closed]):
            group = np.flatnonzero(self.label == label)
            within = _passage(self.matrix[np.ix_(group, group)], self.turns[group])
            times[np.ix_(group, group)] = within
            if len(inner):
                entry = self.b[:, np.searchsorted(self.closed, group)]
                times[np.ix_(inner, group)] = _onward(self.n @ self.turns[inner], entry, within)
        certain = self._certain()
        if certain[np.ix_(inner, inner)].any():
            # Starting again after absorption makes one class, and changes no certain passage.
            again = np.full(len(inner) + 1, self.one / (len(inner) + 1))
            renewed = np.vstack([np.column_stack([self.q, self.r.sum(axis=1)]), again])
            times[np.ix_(inner, inner)] = _passage(renewed, np.append(self.turns[inner], 0))[
                :-1, :-1
            ]
        return times, certain

    def _certain(self) -> Flags:
        """A state is missed from those that can reach another closed class without passing it."""
        linked = (self.matrix != 0).astype(np.float32)
        others = ~np.eye(len(linked), dtype=np.bool_)
        missed = np.zeros_like(others)
        missed[self.closed] = self.label[self.closed, None] != self.label
        while ((wider := missed | (linked @ missed > 0) & others) != missed).any():
            missed = wider
        return np.asarray(linked @ missed == 0)


def _halves(size: int) -> tuple[slice, slice]:
    return slice(size // 2), slice(size // 2, size)


def _fundamental(q: Array, exits: Array) -> Array:
    """(I − Q)⁻¹, where `exits` is what each row of Q lacks of summing to 1."""
    if len(q) == 1:
        return np.asarray(1 / exits[:, None])
    a, b = _halves(len(q))
    in_b = _fundamental(q[b, b], exits[b] + q[b, a].sum(axis=1))
    through, back = q[a, b] @ in_b, in_b @ q[b, a]
    in_a = _fundamental(q[a, a] + through @ q[b, a], exits[a] + through @ exits[b])
    return np.block([[in_a, in_a @ through], [back @ in_a, in_b + back @ in_a @ through]])


def _passage(matrix: Array, turns: Array) -> Array:
    """Mean first-passage times in one closed class, with the times of return on the diagonal."""
    if len(matrix) == 1:
        return turns[:, None]
    times, halves = matrix * 0, _halves(len(matrix))
    for a, b in halves, halves[::-1]:
        # Watch the chain only while it is in one half, and add the time that it spends away.
        in_b = _fundamental(matrix[b, b], matrix[b, a].sum(axis=1))
        away, back = in_b @ turns[b], in_b @ matrix[b, a]
        times[a, a] = _passage(matrix[a, a] + matrix[a, b] @ back, turns[a] + matrix[a, b] @ away)
        times[b, a] = _onward(away, back, times[a, a])
    return times


def _onward(until: Array, entry: Array, within: Array) -> Array:
    """Passage times into a set: the time until it is entered, and that from where it is entered."""
    onward = within.copy()
    np.fill_diagonal(onward, 0)
    return np.asarray(until[:, None] + entry @ onward)
