"""A stochastic game in long decimals, for when floating point cannot prove its values.

If a play can last N steps, the rounding of each value is counted N times in the proof, and a choice
that doubles the total may gain only one part in N at each step. So the values need more digits than
N has. The method and the proof stay the same: only the arithmetic differs, and is far slower.
"""

import heapq
from collections import defaultdict
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from ludochain.arrays import Array, Flags, Ints
from ludochain.errors import PrecisionError
from ludochain.solve.best.game import CHANCE, StochasticGame
from ludochain.solve.system import EPSILON

#: Multiplications in the evaluation of one policy.
MOST_WORK = 20_000_000
#: Floats hold every whole number up to this.
LARGEST_WHOLE = 2**53
#: The relative error that is allowed for in a chance or a reward that came as a float.
DOUBT = Decimal(4 * EPSILON)


def decimals(values: Array) -> Array:
    """The same numbers exactly, in an array of objects."""
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(values.astype(object)))


@dataclass(frozen=True, eq=False)
class PreciseGame(StochasticGame):
    """Its chances, rewards and values are decimals, in a context of twice `digits` digits."""

    #: How many digits are trusted. The rest absorb the rounding of a policy's evaluation.
    digits: int = 0
    #: Whether the chances are only as good as floats.
    rounded: bool = True

    @classmethod
    def of(cls, game: StochasticGame, weight: Ints | None, digits: int) -> "PreciseGame":
        """The chances are in proportion to `weight`, or else are the game's own floats."""
        given = decimals(game.probability if weight is None else weight)
        parts = {field.name: getattr(game, field.name) for field in fields(game)}
        parts["probability"] = given / _node_sums(game, given)
        parts["reward"] = decimals(game.reward)
        return cls(**parts, digits=digits, rounded=weight is None)

    @property
    def epsilon(self) -> Any:
        return Decimal(10) ** -self.digits

    @cached_property
    def _reward_error(self) -> Array:
        """A reward that is not a whole number may have been rounded to a float."""
        size = np.abs(self.reward)
        inexact = (size >= LARGEST_WHOLE) | (np.minimum(size, LARGEST_WHOLE) % 1 != 0)
        return np.asarray(size * np.where(inexact, DOUBT + self.epsilon, self.epsilon))

    def gains(self, value: Array) -> tuple[Array, Array]:
        """The bound also covers what was lost when the chances and rewards became floats."""
        change = value[self.target] - value[self.origin]
        gain, rounding = self.reward + change, self._reward_error + self.epsilon * np.abs(change)
        chance = self.picker == CHANCE
        if self.rounded:
            rounding[chance] += DOUBT * np.abs(gain[chance])
        for part in gain, rounding:
            part[chance] = _node_sums(self, self.probability * part)[chance]
        return gain, rounding

    def evaluated(self, taken: Flags, known: Array, unknown: Ints) -> Array:
        """The values when these edges are taken: as `known`, except at the `unknown` nodes."""
        value, work = decimals(known), 0
        label, order = self.components(taken)
        chance = np.where(self.picker == CHANCE, self.probability, 1)
        for _, members in groupby(order[np.isin(order, unknown)].tolist(), label.__getitem__):
            equations = {node: _Equation() for node in members}
            for node, equation in equations.items():
                for edge in range(self.indptr[node], self.indptr[node + 1]):
                    if not taken[edge]:
                        continue
                    equation.total += chance[edge] * self.reward[edge]
                    if (after := int(self.target[edge])) in equations:
                        equation.onward[after] += chance[edge]
                    else:
                        equation.exit += chance[edge]
                        equation.total += chance[edge] * value[after]
            work += _solve(equations, value, MOST_WORK - work)
        return value


class _Equation:
    """A node's value is `total`, plus each `onward` node's value times the chance of that node."""

    def __init__(self) -> None:
        self.onward = defaultdict[int, Decimal](Decimal)
        self.exit = self.total = Decimal(0)

    def remove_loop(self, node: int) -> None:
        """The chance of leaving is found as a sum, so that nothing cancels."""
        self.onward.pop(node, None)
        leaving = sum(self.onward.values(), self.exit)
        if not leaving:
            raise PrecisionError("a chance is beyond floating point.")
        self.exit, self.total = self.exit / leaving, self.total / leaving
        for after in self.onward:
            self.onward[after] /= leaving

    def substitute(self, node: int, other: "_Equation") -> None:
        through = self.onward.pop(node)
        self.exit += through * other.exit
        self.total += through * other.total
        for after, chance in other.onward.items():
            self.onward[after] += through * chance


def _solve(equations: dict[int, _Equation], value: Array, most_work: int) -> int:
    """Fill in these nodes' values by elimination, the cheapest node first. Returns the work."""
    before = defaultdict[int, set[int]](set)
    for node, equation in equations.items():
        for after in equation.onward:
            before[after].add(node)
    waiting, eliminated, work = [(0, node) for node in sorted(equations)], [], 0
    while waiting:
        expected, node = heapq.heappop(waiting)
        equation = equations[node]
        if (cost := len(before[node]) * len(equation.onward)) > expected:
            heapq.heappush(waiting, (cost, node))
            continue
        if (work := work + cost) > most_work:
            raise PrecisionError("the game is too large to solve in long decimals.")
        equation.remove_loop(node)
        earlier = before.pop(node) - {node}
        for other in earlier:
            equations[other].substitute(node, equation)
        for after in equation.onward:
            before[after].remove(node)
            before[after] |= earlier
        eliminated.append(node)
    for node in reversed(eliminated):
        equation = equations[node]
        onward = (chance * value[after] for after, chance in equation.onward.items())
        value[node] = sum(onward, equation.total)
    return work


def _node_sums(game: StochasticGame, values: Array) -> Array:
    """For each edge, the sum of a value over all the edges of its node."""
    sums = np.zeros(game.size, object)
    sums[~game.terminal] = np.add.reduceat(values, game.indptr[:-1][~game.terminal])
    return np.asarray(sums[game.origin])
