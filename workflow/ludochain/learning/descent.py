"""Steps of gradient descent on a network, by Adam (Kingma and Ba, 2015).

A column's rows are changed as if its number were coded in three ways at once, each with weights of
its own: one-hot, which learns each number apart; as a thermometer, which shares what it learns
with the neighbours; and scaled to the range from -1 to 1, which shares it with all. Only the sum of
the three is kept, so playing costs no more than one.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.network.columns import add_terms
from ludochain.network.features import read
from ludochain.network.network import (
    Evaluator,
    Matrix,
    Network,
    activated,
    find_outputs,
    slope_of,
    with_terms,
)
from ludochain.network.vectors import Vector, load, square_root, store, zeros

#: The base rate falls as 1/√(1 + steps/SLOWING). If it stays high, most hidden units die.
RATE, SLOWING = 0.002, 400
#: Each coding's rate, as a multiple of that. The thermometer's is shared among its rows.
ONE_HOT, THERMOMETER, SCALED = 1.5, 4.0, 1.5
#: The share of a batch's mean error by which an offset for totals moves.
OFFSET_RATE = 0.02
MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-6
#: It keeps a decaying mean from becoming a subnormal float, which is slow.
TINY = 1e-20


class Examples(NamedTuple):
    state: Ints
    views: Ints
    roles: Ints
    #: What the network's outputs should be.
    target: Floats


class Moments(NamedTuple):
    """Adam's running means of a gradient and of its square, for each row of some weights."""

    mean: Matrix
    square: Matrix


class Adam(NamedTuple):
    one_hot: Moments
    #: A thermometer has no use for a column's first row, so the scaled number has that one.
    shared: Moments
    output: Moments


class Gradient(NamedTuple):
    """The sums over a batch. They are all 0 between steps."""

    table: Matrix
    is_touched: Flags
    output: Matrix
    offset: Floats


@hot
def descend(
    network: Network,
    adam: Adam,
    gradient: Gradient,
    examples: Examples,
    evaluator: Evaluator,
    batches: Ints,
    first_step: int,
) -> None:
    """A step for each row of examples' indices. The evaluator must know all their atoms."""
    for step in range(first_step, first_step + len(batches)):
        for example in batches[step - first_step]:
            _add_example(network, gradient, examples, example, evaluator)
        # The means start at 0, which Adam corrects for.
        correction = np.sqrt(1 - SQUARE_DECAY ** (step + 1.0)) / (1 - MEAN_DECAY ** (step + 1.0))
        rate = RATE / np.sqrt(1 + step / SLOWING) * correction
        for column in range(len(network.columns.keys)):
            _change_column(network, adam, gradient, column, rate)
        for row in range(len(network.offset)):
            change = _adam(load(gradient.output, row), adam.output, row) * rate
            store(network.output, row, load(network.output, row) - change)
            store(gradient.output, row, zeros())
            mean_error = network.scale * gradient.offset[row] / batches.shape[1]
            network.offset[row] -= OFFSET_RATE * mean_error
            gradient.offset[row] = 0


@inner
def _add_example(
    network: Network, gradient: Gradient, examples: Examples, example: int, evaluator: Evaluator
) -> None:
    """The loss is the cross-entropy after a softmax, and else the squared error."""
    columns, features, terms = network.columns, evaluator.features, evaluator.terms
    words, first = unchecked(examples.state), example * examples.state.shape[1] + 1
    view, role, count = examples.views[example], examples.roles[example], 0
    for each in range(read(words, first, view, role, evaluator.reader, columns, features)):
        count = add_terms(columns, features.key[each], features.number[each], 1.0, terms, count)
    hidden = with_terms(zeros(), network.table, terms, count)
    active, back = activated(hidden), zeros()
    find_outputs(active, network, evaluator.outputs)
    for row in range(len(network.offset)):
        error = (evaluator.outputs[row] - examples.target[example, row]) / network.scale
        back = back + load(network.output, row) * error
        store(gradient.output, row, load(gradient.output, row) + active * error)
        gradient.offset[row] += error
    back = back * slope_of(hidden)
    for term in range(count):
        row = terms.row[term]
        store(gradient.table, row, load(gradient.table, row) + back * terms.weight[term])
        gradient.is_touched[row] = True


@inner
def _adam(gradient: Vector, moments: Moments, row: int) -> Vector:
    """The change in one row, for a rate of 1."""
    mean = load(moments.mean, row) * MEAN_DECAY + gradient * (1 - MEAN_DECAY) + TINY
    square = load(moments.square, row) * SQUARE_DECAY + gradient * gradient * (1 - SQUARE_DECAY)
    store(moments.mean, row, mean)
    store(moments.square, row, square + TINY)
    return mean / (square_root(square) + EPSILON)


@inner
def _change_column(
    network: Network, adam: Adam, gradient: Gradient, column: int, rate: float
) -> None:
    first, end = network.columns.first[column], network.columns.first[column + 1]
    whole, slope, is_touched = zeros(), zeros(), False
    for row in range(first, end):
        if gradient.is_touched[row]:
            whole = whole + load(gradient.table, row)
            slope = slope + load(gradient.table, row) * _scaled(row, first, end)
            gradient.is_touched[row], is_touched = False, True
    if not is_touched:
        return
    is_ordered = end - first > 2 and not network.columns.is_mask[column]
    # Each part of the thermometer is -1/2 under its row, and 1/2 from there on.
    above, level = whole * 0.5, zeros()
    for row in range(first, end):
        own = load(gradient.table, row)
        if is_ordered and row > first:
            level = level + _adam(above, adam.shared, row) * (THERMOMETER / (end - first))
        above = above - own
        store(gradient.table, row, _adam(own, adam.one_hot, row) * ONE_HOT + level)
    tilt = _adam(slope, adam.shared, first) * SCALED if is_ordered else zeros()
    for row in range(first, end):
        change = load(gradient.table, row) - level * 0.5 + tilt * _scaled(row, first, end)
        store(network.table, row, load(network.table, row) - change * rate)
        store(gradient.table, row, zeros())


@inner
def _scaled(row: int, first: int, end: int) -> float:
    return (2 * row - first - end + 1) / max(1, end - first - 1)
