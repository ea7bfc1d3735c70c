"""A network that is being fitted to examples, and the average of its recent weights."""

import numpy as np

from ludochain.arrays import Array
from ludochain.learning.descent import Adam, Examples, Gradient, Moments, descend
from ludochain.learning.survey import ONLY_BIAS
from ludochain.network.columns import Columns
from ludochain.network.network import Evaluator, Matrix, Network
from ludochain.network.vectors import UNITS

BATCH = 256
#: The average is mostly of this last share of the rounds so far.
AVERAGED = 0.1
#: At first nobody is expected to win with about e to this power times a team's chance.
NOBODY = -3.0


def blank_network(teams: int, has_softmax: bool) -> Network:
    """It gives every state the same value."""
    offset = np.append(np.zeros(teams), NOBODY) if has_softmax else np.zeros(teams)
    return Network(ONLY_BIAS, _zeros(1), _zeros(len(offset)), offset, 1.0, has_softmax)


def _zeros(rows: int) -> Matrix:
    return np.zeros((rows, UNITS), np.float32)


def _copy(network: Network) -> Network:
    table, output, offset = network.table.copy(), network.output.copy(), network.offset.copy()
    return network._replace(table=table, output=output, offset=offset)


class Fitting:
    def __init__(self, network: Network, random: np.random.Generator) -> None:
        self.network, self._average, self.random = network, _copy(network), random
        rows = len(network.table), len(network.table), len(network.output)
        self.adam = Adam._make(Moments(_zeros(each), _zeros(each)) for each in rows)
        self.gradient = self._no_gradient()
        self.steps = self.rounds = 0

    def _no_gradient(self) -> Gradient:
        rows, outputs = len(self.network.table), len(self.network.output)
        return Gradient(_zeros(rows), np.zeros(rows, np.bool_), _zeros(outputs), np.zeros(outputs))

    @property
    def latest(self) -> Network:
        return _copy(self.network)

    @property
    def average(self) -> Network:
        """It plays better than the latest, whose weights wander with each batch."""
        return _copy(self._average)

    def randomise(self) -> None:
        """Make the hidden units differ: each starts as a random linear function of the features."""
        columns = self.network.columns
        size = 1.5 / np.sqrt(len(columns.keys))
        for column, is_mask in enumerate(columns.is_mask):
            rows = self.network.table[columns.rows(column)]
            if is_mask or len(rows) == 1:
                rows[:] = self.random.normal(0, size / np.sqrt(len(rows)), rows.shape)
            else:
                rows[:] = np.outer(
                    np.linspace(-1, 1, len(rows)), self.random.normal(0, size, UNITS)
                )
        self._average = _copy(self.network)

    def change_columns(self, new: Columns) -> None:
        """The network gives about the same values as before."""
        old = self.network.columns
        if all(map(np.array_equal, old, new)):
            return
        lower, upper, weights = _interpolation(old, new)

        def moved(matrix: Matrix) -> Matrix:
            return matrix[lower] * weights[:, :1] + matrix[upper] * weights[:, 1:]

        self.network = self.network._replace(columns=new, table=moved(self.network.table))
        self._average = self._average._replace(columns=new, table=moved(self._average.table))
        one_hot, shared = (Moments._make(map(moved, each)) for each in self.adam[:2])
        self.adam, self.gradient = Adam(one_hot, shared, self.adam.output), self._no_gradient()

    def train(self, examples: Examples, evaluator: Evaluator) -> None:
        """Learn from each example once, in a random order."""
        steps = max(1, len(examples.state) // BATCH)
        order = self.random.permutation(len(examples.state))
        batches = order[: len(order) // steps * steps].reshape(steps, -1)
        if not self.network.has_softmax:
            scale = float(examples.target.std()) or self.network.scale
            self.network, self._average = (
                _rescaled(n, scale) for n in (self.network, self._average)
            )
        arrays = self.network, self.adam, self.gradient, examples, evaluator
        descend(*arrays, batches, self.steps)
        self.steps, self.rounds = self.steps + steps, self.rounds + 1
        part = 1 / (1 + AVERAGED * (self.rounds - 1))
        for name in "table", "output", "offset":
            average = getattr(self._average, name)
            average += part * (getattr(self.network, name) - average)


def _rescaled(network: Network, scale: float) -> Network:
    """The same function. Totals are learned in units of their spread, whatever their own are."""
    return network._replace(output=network.output * np.float32(network.scale / scale), scale=scale)


def _interpolation(old: Columns, new: Columns) -> tuple[Array, Array, Array]:
    """For each new row: two old rows, and their weights. Those are 0 for what is wholly new."""
    lower, weights = np.zeros(len(new.knots), np.int64), np.zeros((len(new.knots), 2), np.float32)
    before = {key: column for column, key in enumerate(old.keys.tolist())}
    for column, key in enumerate(new.keys.tolist()):
        if key not in before or old.is_mask[before[key]] != new.is_mask[column]:
            continue
        rows, theirs = new.rows(column), old.rows(before[key])
        places = np.interp(new.knots[rows], old.knots[theirs], np.arange(theirs.start, theirs.stop))
        lower[rows] = places
        weights[rows] = np.column_stack([1 - places % 1, places % 1])
        if new.is_mask[column]:
            weights[rows][theirs.stop - theirs.start :] = 0
    return lower, np.minimum(lower + 1, len(old.knots) - 1), weights
