"""A network with one hidden layer, from a state to each team's value.

Its first layer is a *table*, and a state's hidden units are the sum of its features' rows there.
They are rectified and squared, which gives products of features, such as of two tokens' squares.
The outputs are for the teams in the mover's order, the mover's own first. They are chances from a
softmax, whose last class is that nobody wins, or else totals.
"""

from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import inner
from ludochain.network.columns import Columns, Terms, add_terms
from ludochain.network.features import MOST_FEATURES, UNKNOWN, Features, Reader, read
from ludochain.network.vectors import UNITS, Vector, load, store, total, where_positive, zeros

#: Rows of `UNITS` columns.
Matrix: TypeAlias = NDArray[np.float32]

#: Adding this and taking it away rounds a 32-bit float under 32 to a multiple of 2⁻¹⁷.
ROUNDER = 96.0
#: A unit passes on this share of itself besides its square, so one that is under 0 can still learn.
LEAK = 0.1
#: A mask has at most so many bits, and any other feature has at most four rows.
MOST_BITS = 53


class Network(NamedTuple):
    columns: Columns
    table: Matrix
    #: An output is `offset + scale * (row of this) · (hidden units)`, before any softmax.
    output: Matrix
    offset: Floats
    scale: float
    has_softmax: bool

    def as_arrays(self) -> dict[str, Array]:
        own = {name: np.asarray(value) for name, value in list(self._asdict().items())[1:]}
        return self.columns._asdict() | own

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> Self:
        # numba compiles anew for an array that is read-only, as stored ones are.
        own = {name: array.copy() if array.ndim else array.item() for name, array in arrays.items()}
        columns = Columns._make(own[name] for name in Columns._fields)
        return cls._make([columns, *(own[name] for name in cls._fields[1:])])


class Evaluator(NamedTuple):
    """One thread's room to value states.

    The states of one move have most of their features in common. So it remembers two, one for each
    mover, and adds only the rows in which the next differs. The rows are rounded so that those sums
    are exact, and a state's value does not depend on the states before it.
    """

    reader: Reader
    features: Features
    terms: Terms
    #: For each remembered state: how many features it has, those features, and their sum.
    size: Ints
    key: Ints
    number: Floats
    hidden: Matrix
    #: Those of the last state.
    outputs: Floats

    @classmethod
    def empty(cls, reader: Reader, teams: int) -> Self:
        most_terms = 2 * MOST_BITS * MOST_FEATURES
        return cls(
            reader,
            Features.empty(),
            Terms(np.zeros(most_terms, np.int64), np.zeros(most_terms)),
            size=np.zeros(2, np.int64),
            key=np.zeros((2, MOST_FEATURES), np.int64),
            number=np.zeros((2, MOST_FEATURES)),
            hidden=np.zeros((2, UNITS), np.float32),
            outputs=np.zeros(teams + 1),
        )


@inner
def forget(evaluator: Evaluator) -> None:
    """This must come before the evaluator is used with another network."""
    for memory in range(2):
        evaluator.size[memory] = 0
        store(evaluator.hidden, memory, zeros())


@inner
def evaluate(
    words: Ints,
    first: int,
    view: int,
    role: int,
    network: Network,
    evaluator: Evaluator,
    memory: int,
) -> bool:
    """Put a state's values in `evaluator.outputs`. False if the reader must be updated first."""
    columns, new, terms = network.columns, evaluator.features, evaluator.terms
    count = read(words, first, view, role, evaluator.reader, columns, new)
    if count == UNKNOWN:
        return False
    before, changes = evaluator.size[memory], 0
    for index in range(max(count, before)):
        key, number = evaluator.key[memory, index], evaluator.number[memory, index]
        if index < min(count, before) and key == new.key[index] and number == new.number[index]:
            continue
        if index < before:
            changes = add_terms(columns, key, number, -1.0, terms, changes)
        if index < count:
            key, number = new.key[index], new.number[index]
            evaluator.key[memory, index], evaluator.number[memory, index] = key, number
            changes = add_terms(columns, key, number, 1.0, terms, changes)
    evaluator.size[memory] = count
    hidden = with_terms(load(evaluator.hidden, memory), network.table, terms, changes)
    store(evaluator.hidden, memory, hidden)
    find_outputs(activated(hidden), network, evaluator.outputs)
    return True


@inner
def with_terms(hidden: Vector, table: Matrix, terms: Terms, count: int) -> Vector:
    for term in range(count):
        hidden = hidden + (load(table, terms.row[term]) * terms.weight[term] + ROUNDER - ROUNDER)
    return hidden


@inner
def activated(hidden: Vector) -> Vector:
    return where_positive(hidden, hidden * hidden * 0.5) + hidden * LEAK


@inner
def slope_of(hidden: Vector) -> Vector:
    """The derivative of `activated`."""
    return where_positive(hidden, hidden) + LEAK


@inner
def find_outputs(active: Vector, network: Network, outputs: Floats) -> None:
    """From the hidden units, once they are activated."""
    count, most = len(network.offset), -np.inf
    for each in range(count):
        product = total(active * load(network.output, each))
        outputs[each] = network.offset[each] + network.scale * product
        most = max(most, outputs[each])
    if network.has_softmax:
        whole = 0.0
        for each in range(count):
            outputs[each] = np.exp(outputs[each] - most)
            whole += outputs[each]
        for each in range(count):
            outputs[each] /= whole
