"""A model with choices, together with how a lineup makes them."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.errors import InputError
from ludochain.model.model import Model
from ludochain.model.moves import flattened, within_moves
from ludochain.solve.best.contest import Contest, chances_of


class WithinMoves(NamedTuple):
    #: For each node, the state at which its move began.
    began: Ints
    #: For each choice: its node, the chance that a move from that state offers it, and the chance
    #: that it is then taken.
    node: Ints
    offered: Floats
    chances: Floats


class Played(NamedTuple):
    """Where the seats play differently, the model has a copy of each node for each of them."""

    model: Model
    #: For each of its choices.
    weights: Ints
    #: What has those copies, or None if the seats play alike.
    contest: Contest | None

    @classmethod
    def by_seat(cls, contest: Contest, strategy: Ints) -> Self:
        firsts = len(contest.unseated.states)
        names = contest.unseated.names(np.arange(firsts))
        copies = slice(firsts, len(contest.model.states))
        for node, seat in zip(contest.node[copies], contest.seat[copies], strict=True):
            names.append(f"{names[node]} for seat {seat + 1}")
        model = replace(contest.model, states=np.array(names, object), name=str)
        if describe := contest.unseated.describe:
            originals = contest.node[: len(names)]
            model = replace(model, describe=cache(lambda: describe().of_copies(originals)))
        return cls(model, contest.from_seats(strategy), contest)

    @property
    def choices(self) -> Ints:
        """The transitions that are choices."""
        return np.flatnonzero(self.model.choice[self.model.origin])

    def within_moves(self) -> WithinMoves:
        model, choices = self.model, self.choices
        probability = model.probability.copy()
        probability[choices] = chances = chances_of(model, self.weights)
        began, reached = within_moves(model, probability)
        node = model.origin[choices]
        return WithinMoves(began, node, reached[node], chances)

    def chain(self) -> Model:
        """Raises `TooLarge`."""
        weight = np.zeros(len(self.model.target), np.int64)
        weight[self.choices] = self.weights
        return flattened(self.model.induced(weight))

    def of_choices(self, by_seat: Array, choices: Ints) -> Array:
        """The values of some choices, from a row for each seat or one for all, as in `BestPlay`."""
        if not (contest := self.contest):
            return np.asarray(by_seat[0, choices])
        seats = contest.chooser[choices] % len(by_seat)
        return np.asarray(by_seat[seats, contest.original[choices]])

    def copy_for(self, state: int, seat: int | None) -> int:
        """A state's copy at which this seat moves, or without a seat, the state itself."""
        if seat is None or not (contest := self.contest):
            return state
        copies = np.flatnonzero((contest.node == contest.node[state]) & (contest.seat == seat))
        if not len(copies):
            [name] = self.model.names(np.array([state]))
            raise InputError(f"seat {seat + 1} never moves at the state {name}.")
        return int(copies[0])
