"""A game as arrays: its states, and the transitions out of each in compressed sparse rows.

A *transition* is one outcome of one state. Two may join the same states and differ in what happened
on the way, so the transition matrix is derived from them. A *terminal* state has none. A *turn* is
one or more transitions, and a *round* is a turn for each player. A game's *length* is the number of
rounds that it has begun when it reaches a terminal state.

A transition can carry two kinds of mark. An *event* has an amount, such as 30 points, and its total
over a game is reported for every kind of game. A *label* has an index, such as the square landed
on, and is there for the quantities of one kind.

A *node* is a state, or a point within a move (see `moves.py`). In a *choice node* the mover picks
the transition, which is then a *choice*. A model without any is a Markov chain, whose nodes are all
states, and `induced` gives what a policy makes of one with them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.model.descriptions import Describe
from ludochain.model.endings import Ending
from ludochain.model.objective import Objective
from ludochain.model.payoffs import Payoffs
from ludochain.model.rows import offsets, owners
from ludochain.model.teams import Teams
from ludochain.model.unlisted import Unlisted

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from ludochain.model.classes import Classes
    from ludochain.policies.learning_record import LearningRecord
    from ludochain.policies.solution import Solution

# The sampler multiplies a state's total weight by up to twice its transitions, in 63 bits.
WEIGHT_BITS = 61
#: A model's rows count as long if they have more transitions than this on average.
LONG_ROW = 32


class Marks(NamedTuple):
    """Each time that one event or label is on a transition, with its amount or index there."""

    #: In rising order.
    transition: Ints
    value: Array
    #: A label's indices are under this.
    size: int = 0


class Offers(NamedTuple):
    """What the rules say of each choice, in the order of the transitions."""

    #: Its label, and the nested call that offers it, as indices among the `texts`.
    label: Ints
    call: Ints
    texts: Array
    #: The written policies, and a row of whole weights for each.
    policies: Array
    weights: Ints

    def at(self, choices: Ints) -> "Offers":
        label, call, weights = self.label[choices], self.call[choices], self.weights[:, choices]
        return self._replace(label=label, call=call, weights=weights)

    def renumbered(self) -> "Offers":
        """With the texts in the order in which the choices first use them, the labels' first."""
        uses = np.concatenate([self.label, self.call])
        first = np.full(len(self.texts), len(uses))
        np.minimum.at(first, uses, np.arange(len(uses)))
        order = np.argsort(first)[: np.count_nonzero(first < len(uses))]
        number = np.empty(len(self.texts), np.int32)
        number[order] = np.arange(len(order))
        texts = np.array(self.texts[order].tolist())
        return self._replace(label=number[self.label], call=number[self.call], texts=texts)


class Initial(NamedTuple):
    """The states in which a game may begin, with their chances, and whole weights in proportion."""

    states: Ints
    probability: Floats
    weight: Ints

    def mean(self, values: Array) -> float:
        """The mean of a value that is given for every state of the model."""
        return float(self.probability @ values[self.states])


@dataclass(frozen=True, eq=False)
class Model:
    #: The transitions out of node `i` are `indptr[i]:indptr[i + 1]`. These are 64-bit.
    indptr: Ints
    target: Ints
    probability: Floats
    #: Whole numbers in proportion to a state's probabilities: exactly so, unless `rounded`.
    weight: Ints
    ends_turn: Flags
    #: Each state as `Rules.packed` keeps it.
    states: Array
    #: For each node, its index among the `endings`, or `NO_ENDING`.
    ending: Ints
    endings: tuple[Ending, ...]
    #: Whether each node is a choice node.
    choice: Flags
    start: int = 0
    #: If a game may begin in several states, each state's chance and whole weight; otherwise empty.
    #: `start` is then the likeliest of them, and what depends on the start must use `initial`.
    start_probability: Floats = field(default_factory=lambda: np.empty(0))
    start_weight: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    rounded: bool = False
    #: A state lists the players from the mover, and the mover's seat follows from the turns taken.
    players: int = 1
    #: Empty if each seat is its own team.
    team_of_seat: Sequence[int] = ()
    #: Whether a state is one player's alone. Each follows a copy, and the first to finish wins.
    independent: bool = False
    #: Whether it is studied as a Markov chain in its own right: the states that the start does not
    #: lead to are counted, and the long run is given even if the game ends.
    whole: bool = False
    #: What an amount is worth for each move that comes before it (see `discounting.py`).
    discount: Fraction | None = None
    #: The rules' cautions, a line each.
    cautions: str = ""
    #: A note on whether its rules were compiled.
    engine: str = ""
    events: dict[str, Marks] = field(default_factory=dict)
    labels: dict[str, Marks] = field(default_factory=dict)
    name: Callable[[Any], str] = str
    #: What gives the states as a person reads them, unless their names are all that there is.
    describe: Describe | None = None
    #: Every model with choices has these.
    offers: Offers | None = None
    #: The chain that policies make of such a model has these: what they play for, and how well.
    objective: Objective | None = None
    solution: "Solution | None" = None
    #: How learning went, if any of those policies was learned.
    learning: "LearningRecord | None" = None

    @property
    def size(self) -> int:
        return len(self.indptr) - 1

    @property
    def seats(self) -> int:
        """How many players take turns within one state."""
        return 1 if self.independent else self.players

    @cached_property
    def teams(self) -> Teams:
        """Those of the `seats`."""
        return Teams.of(self.seats, self.team_of_seat)

    @cached_property
    def payoffs(self) -> Payoffs:
        return Payoffs(self.endings, self.teams)

    @property
    def table_sizes(self) -> list[int]:
        """The numbers of players for which the seats' chances are found."""
        return sorted({*range(2, 7), self.players} - {1}) if self.independent else [self.players]

    @property
    def initial(self) -> "Initial":
        """The distribution of the state in which a game begins."""
        if not len(self.start_weight):
            return Initial(np.array([self.start]), np.ones(1), np.ones(1, np.int64))
        states = np.flatnonzero(self.start_weight)
        return Initial(states, self.start_probability[states], self.start_weight[states])

    def initial_vector(self) -> Floats:
        """Each state's chance of being the one in which a game begins."""
        states, probability, _ = self.initial
        return np.bincount(states, probability, self.size).astype(np.float64, copy=False)

    @cached_property
    def terminal(self) -> Flags:
        return np.asarray(np.diff(self.indptr) == 0)

    @property
    def endless(self) -> bool:
        """Whether it has no terminal state. In a whole chain, those out of reach do not count."""
        return not (self.terminal & self.classes.reachable if self.whole else self.terminal).any()

    @cached_property
    def origin(self) -> Ints:
        """The state that each transition leaves."""
        return owners(self.indptr)

    def first_choices(self) -> Ints:
        """For each node, the index of its first choice among all the model's, or -1."""
        choices = np.diff(self.indptr) * self.choice
        return np.where(self.choice, np.cumsum(choices) - choices, -1)

    def transitions_from(self, state: int) -> range:
        return range(self.indptr[state], self.indptr[state + 1])

    def names(self, states: Ints) -> list[str]:
        return [*map(self.name, self.states[states].tolist())]

    def matrix_of(self, values: Array) -> "csr_array":
        """The from-by-to matrix that sums a value over the transitions between two states."""
        from scipy.sparse import csr_array, eye_array  # Building a model does not need scipy.

        # scipy would widen the targets to match 64-bit offsets, and multiply more slowly.
        indptr = self.indptr.astype(np.int32) if len(values) < 2**31 else self.indptr
        matrix = csr_array((values, self.target, indptr), (self.size, self.size))
        # Long rows mostly repeat their targets, and a product adds those up without sorting them.
        if len(values) > LONG_ROW * self.size:
            matrix = matrix @ eye_array(self.size, dtype=values.dtype, format="csr")
        else:
            matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def matrix(self) -> "csr_array":
        """The transition matrix, in which a terminal state's row is empty."""
        assert not self.choice.any(), "a model with choices needs a policy first"
        return self.matrix_of(self.probability)

    @cached_property
    def classes(self) -> "Classes":
        from ludochain.model.classes import Classes

        return Classes(self.matrix, self.terminal, self.initial.states)

    def expected(self, values: Array) -> Floats:
        """For each state, the mean of a value on transitions over the next one."""
        found, playing = np.zeros(self.size), ~self.terminal
        found[playing] = np.add.reduceat(self.probability * values, self.indptr[:-1][playing])
        return found

    @cached_property
    def turn_ends(self) -> Floats:
        """The probability that each state's transition ends the turn."""
        if self.ends_turn.all():
            return (~self.terminal).astype(np.float64)
        return self.expected(self.ends_turn)

    def amounts(self, mark: str) -> Floats:
        """For each transition, the sum of an event's amounts, or how often it has a label."""
        marks = self.events.get(mark) or self.labels[mark]
        amount = marks.value if mark in self.events else None
        return np.bincount(marks.transition, amount, len(self.target)).astype(np.float64)

    def counter(self, label: str | Marks) -> "csr_array":
        """How often each transition (a row) has a label with each index (a column)."""
        from scipy.sparse import csr_array

        transition, index, size = self.labels[label] if isinstance(label, str) else label
        rows = np.ones(len(index)), index.copy(), offsets(transition, len(self.target))
        (counter := csr_array(rows, (len(self.target), size))).sum_duplicates()
        return counter

    def state_counter(self, states: Ints) -> "csr_array":
        """The counter of one state for each transition: its `origin`, or its `target`."""
        return self.counter(Marks(np.arange(len(states)), states, self.size))

    def induced(self, policy: Ints) -> "Model":
        """The chain in which choices are made with these whole weights, one for each transition."""
        chosen = self.choice[self.origin]
        weight = np.where(chosen, policy, self.weight)
        totals = np.bincount(self.origin, weight, self.size)
        assert totals[self.choice].all(), "the policy must choose something at every choice node"
        kept = weight > 0
        before = np.append(0, np.cumsum(kept))

        def renumbered(marks: dict[str, Marks]) -> dict[str, Marks]:
            return {
                name: Marks(before[transition[kept[transition]]], value[kept[transition]], size)
                for name, (transition, value, size) in marks.items()
            }

        return replace(
            self,
            indptr=before[self.indptr],
            target=self.target[kept],
            probability=np.where(chosen, weight / totals[self.origin], self.probability)[kept],
            weight=weight[kept],
            ends_turn=self.ends_turn[kept],
            choice=np.zeros(self.size, np.bool_),
            events=renumbered(self.events),
            labels=renumbered(self.labels),
            offers=None,
        )


Built = Model | Unlisted
