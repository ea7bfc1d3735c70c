"""Best play in a model with many transitions, by the interval iteration of `solve/large/`.

It needs no copy of the model for each seat, and takes a fraction of the time and the memory of
policy iteration. But it proves nothing where play can stall for ever, and then gives None.
"""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.compiled import hot, inner, prefetch, unchecked
from ludochain.engine.moves import TURNS
from ludochain.model.discounting import stopped
from ludochain.model.model import Model
from ludochain.model.objective import LENGTH, Objective
from ludochain.solve.large import blocks
from ludochain.solve.large.blocks import Block, SweepSettings, close_node
from ludochain.solve.large.bounds import LEAST_MARGIN, settled
from ludochain.solve.large.components import Components, components_of
from ludochain.solve.large.successors import Successors
from ludochain.solve.system import EPSILON

#: The relative error that is aimed for, and the most that is accepted.
ERROR, MOST_ERROR = 1e-11, 1e-9
#: The transitions that are copied into a block at once, unless one component has more.
BLOCK = 2**17
#: Each step towards a node's transitions is loaded so many nodes before the next step reads it.
AHEAD = 4


class Totals(NamedTuple):
    #: By node and copy.
    middle: Floats
    #: On the relative error of them all.
    error_bound: float


class _Copies(NamedTuple):
    """Each node has a copy for each seat, or one for all. These say how each copy is played."""

    #: Whether it chooses, and otherwise the weight of each of the model's choices.
    free: Flags
    weights: Ints
    #: What an amount is multiplied by, and what each ending adds.
    sign: Floats
    paid: Floats
    #: Whether a total changes its sign when the turn passes.
    alternates: bool
    #: Whether one that chooses takes only choices that have a weight.
    restricted: bool = False


class _Graph(NamedTuple):
    indptr: Ints
    target: Ints
    probability: Floats
    ends_turn: Flags
    amount: Floats
    ending: Ints
    #: For each node: its first choice among all the model's, or -1, and its place in the order.
    first_choice: Ints
    place: Ints


class Intervals:
    def __init__(self, model: Model, objective: Objective) -> None:
        self.model, self.objective, self.teams = stopped(model), objective, model.teams

    @cached_property
    def _components(self) -> Components:
        graph = Successors.of(np.diff(self.model.indptr), self.model.target)
        return components_of(graph).by_level()

    @cached_property
    def _graph(self) -> _Graph:
        model, event = self.model, self.objective.event
        if event in model.events:
            amount = model.amounts(str(event))
        elif event == LENGTH:
            amount = model.ends_turn.astype(np.float64)
        else:
            amount = np.zeros(len(model.target))
        place = np.empty(model.size, np.int32)
        place[self._components.order] = np.arange(model.size)
        columns = model.indptr, model.target, model.probability, model.ends_turn
        return _Graph(*columns, amount, model.ending, model.first_choices(), place)

    def optimal(self) -> Totals | None:
        """The mover's totals, for one team or for two that take turns."""
        assert self.teams.views == 1
        free, sign = np.ones(1, np.bool_), np.full(1, float(self.objective.sign))
        paid = self._paid(team=0)[:, :1].copy()
        return self._solved(
            _Copies(free, np.zeros((1, 0), np.int64), sign, paid, self.teams.count == 2)
        )

    def of_team(self, team: int, fixed: Ints, free: Collection[int]) -> Totals | None:
        """A team's totals, when these of its seats choose and the rest follow a strategy."""
        chooses = np.isin(np.arange(self.teams.seats), list(free))
        sign = self.objective.sign * np.array(self.teams.sides(team), np.float64)
        return self._solved(_Copies(chooses, fixed, sign, self._paid(team), False))

    def restricted(self, strategy: Ints, free: Collection[int]) -> Totals | None:
        """The movers' totals or the first team's, which are the same for the first seat.

        The `free` seats, which are that team's or all, pick among the choices that have a weight.
        """
        teams, sign = self.teams, float(self.objective.sign)
        chooses = np.isin(np.arange(teams.seats), list(free))
        if teams.count != 2:
            signs = sign * np.array(teams.sides(0), np.float64)
            return self._solved(_Copies(chooses, strategy, signs, self._paid(0), False, True))
        if teams.views > 1:
            return None
        paid = np.repeat(self._paid(0)[:, :1], teams.seats, axis=1)
        return self._solved(
            _Copies(chooses, strategy, np.full(teams.seats, sign), paid, True, True)
        )

    def of_choices(self, totals: Totals) -> Floats:
        """The mover's total after each choice, given what `optimal` found."""
        model, graph = self.model, self._graph
        choices = np.flatnonzero(model.choice[model.origin])
        target = model.target[choices]
        later = totals.middle[target, 0]
        if self.teams.count == 2:
            later[model.ends_turn[choices]] *= -1
        gain = self.objective.sign * graph.amount[choices] + self._paid(0)[model.ending[target], 0]
        return np.asarray(gain + later)

    def _paid(self, team: int) -> Floats:
        totals = self.model.payoffs.totals(team, self.objective)
        return np.array(totals if self.objective.event is None else 0 * totals, order="C")

    def _solved(self, copies: _Copies) -> Totals | None:
        graph, count = self._graph, len(copies.free)
        order, firsts, cyclic, level = self._components
        bounds = np.zeros((len(order) * count, 2))
        # Payoffs and amounts are all on the transitions, so a terminal node's total is 0.
        settings = SweepSettings(np.array([1, 1]), 0, TURNS, 1.0, int(firsts[0]) * count, 1.0)
        margin = max(LEAST_MARGIN, ERROR / max(1, len(np.unique(level[cyclic]))))
        edges = np.append(0, np.cumsum(np.diff(graph.indptr)[order]))[firsts] * count
        first = 0
        while first < len(cyclic):
            end = max(first + 1, int(edges.searchsorted(edges[first] + BLOCK, "right")) - 1)
            block = Block.empty(int(edges[end] - edges[first]), settings)
            _fill(graph, copies, order[firsts[first] : firsts[end]], block)
            rows = firsts[first : end + 1] * count
            if settled(block, settings, bounds, rows, cyclic[first:end], 0, margin) >= 0:
                return None
            first = end
        low, negated_high = bounds.T
        middle, error = (low - negated_high) / 2, -(low + negated_high) / 2
        bound = float((error / np.abs(middle).clip(1)).max()) + EPSILON
        return (
            Totals(middle.reshape(-1, count)[graph.place], bound) if bound <= MOST_ERROR else None
        )


@inner
def _expect(graph: _Graph, copies: _Copies, nodes: Array, index: int) -> None:
    """Start loading what later nodes will read, since a component's lie all over the model."""
    far, near, next_up = nodes[index + 3 * AHEAD], nodes[index + 2 * AHEAD], nodes[index + AHEAD]
    prefetch(unchecked(graph.indptr), far)
    prefetch(unchecked(graph.first_choice), far)
    first = graph.indptr[near]
    prefetch(unchecked(graph.target), first)
    prefetch(unchecked(graph.probability), first)
    prefetch(unchecked(graph.ends_turn), first)
    prefetch(unchecked(graph.amount), first)
    weights = copies.weights
    for copy in range(len(weights)):
        prefetch(unchecked(weights), copy * weights.shape[1] + graph.first_choice[near])
    for each in range(graph.indptr[next_up], graph.indptr[next_up + 1]):
        prefetch(unchecked(graph.place), graph.target[each])
        prefetch(unchecked(graph.ending), graph.target[each])


@hot
def _fill(graph: _Graph, copies: _Copies, nodes: Array, block: Block) -> None:
    """Put every copy of these nodes in the block, each as if it were a state."""
    count, filled, edge = len(copies.free), 0, 0
    for index in range(len(nodes)):
        if index + 3 * AHEAD < len(nodes):
            _expect(graph, copies, nodes, index)
        node = nodes[index]
        first, end = graph.indptr[node], graph.indptr[node + 1]
        choice = graph.first_choice[node] - first
        for copy in range(count):
            chooses = graph.first_choice[node] >= 0 and copies.free[copy]
            follows, total = graph.first_choice[node] >= 0 and not chooses, 0
            flags = blocks.IS_STATE | (blocks.IS_CHOICE if chooses else 0)
            chance = block.filled[blocks.CHANCES]
            for each in range(first, end if follows else first):
                total += copies.weights[copy, choice + each]
            for each in range(first, end):
                probability, to = graph.probability[each], graph.target[each]
                if chooses and copies.restricted and not copies.weights[copy, choice + each]:
                    continue
                # A strategy may have no weights at a node where this seat never moves.
                if total:
                    probability = copies.weights[copy, choice + each] / total
                    if not probability:
                        continue
                passes = graph.ends_turn[each]
                row = graph.place[to] * count + (0 if copy + passes == count else copy + passes)
                block.targets[edge] = 2 * row + (passes and copies.alternates)
                paid = copies.paid[graph.ending[to], copy]
                block.rewards[edge] = copies.sign[copy] * graph.amount[each] + paid
                flags |= blocks.HAS_REWARDS if block.rewards[edge] else 0
                edge += 1
                if not chooses:
                    block.chances[chance] = probability
                    chance += 1
            close_node(block, filled, edge, flags)
            filled += 1
