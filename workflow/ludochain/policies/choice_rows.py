"""A model's choices as rows, for the table `by_choice` and for advice."""

from functools import cached_property

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.policies.played import Played
from ludochain.solve.absorbing import Absorbing


class ChoiceRows:
    """The rows are in the order of their states. Choices that read the same share one."""

    def __init__(self, played: Played, solved: Absorbing) -> None:
        """`solved` is of the chain that is played."""
        assert played.model.offers
        self.offers, self.chain = played.model.offers, solved.model
        self.began, node, offered, self.chances = played.within_moves()
        state, within = self.began[node], offered * self.chances
        self.state_visits = solved.visits_ever
        taken = np.where(within > 0, self.state_visits[state], 0) * within
        order = np.lexsort((self.offers.label, self.offers.call, state))
        firsts = _group_starts(state[order], self.offers.call[order], self.offers.label[order])
        choice, taken = order[firsts], np.add.reduceat(taken[order], firsts)
        order = np.lexsort((choice, state[choice]))
        #: For each row: one of its choices, its state, and how often its choices are taken.
        self.choice, self.state, self.visits = choice[order], state[choice[order]], taken[order]

    def texts(self, rows: Ints) -> tuple[Array, Array]:
        """The nested call and the label of each of these rows."""
        texts, choice = self.offers.texts.astype(object), self.choice[rows]
        return texts[self.offers.call[choice]], texts[self.offers.label[choice]]

    def busiest(self, most: int) -> Ints:
        """All the rows, or if they are more than `most`, those of the most visited states."""
        if len(self.choice) <= most:
            return np.arange(len(self.choice))
        order = np.argsort(-self.state_visits[self.state], kind="stable")
        kept = order[:most]
        return np.sort(kept[self.state[kept] != self.state[order[most]]])

    @cached_property
    def state_named(self) -> dict[str, int]:
        """The states that have choices, by their names."""
        states = np.unique(self.state)
        return dict(zip(self.chain.names(states), states.tolist(), strict=True))

    def at(self, state: int) -> Ints:
        """The rows of one state."""
        return np.arange(*self.state.searchsorted([state, state + 1]))


def _group_starts(*columns: Ints) -> Ints:
    """The rows that differ from the one before in any of these columns."""
    return np.flatnonzero(np.any([np.diff(column, prepend=-1) for column in columns], axis=0))
