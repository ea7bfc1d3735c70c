"""Best play in a model with many transitions, by the interval iteration of `solve/large/`.

It needs no copy of the model for each seat, and takes a fraction of the time and the memory of
policy iteration. But it proves nothing where play can stall for ever, and then gives None.
"""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import few_turns, hot, inner, prefetch, unchecked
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
    #: For each node, its first choice among all the model's, or -1.
    first_choice: Ints


class _Order(NamedTuple):
    """Of the copies, which are numbered by node and within that by seat."""

    components: Components
    #: The node and the seat of each copy in their order, and each copy's place in it.
    nodes: Ints
    seats: Ints
    place: Ints
    #: How many transitions come before each component, and then how many there are.
    edges: Ints


class Intervals:
    def __init__(self, model: Model, objective: Objective) -> None:
        self.model, self.objective, self.teams = stopped(model), objective, model.teams
        self._orders: dict[int, _Order] = {}

    @cached_property
    def _graph(self) -> _Graph:
        model, event = self.model, self.objective.event
        if event in model.events:
            amount = model.amounts(str(event))
        elif event == LENGTH:
            amount = model.ends_turn.astype(np.float64)
        else:
            amount = np.zeros(len(model.target))
        columns = model.indptr, model.target, model.probability, model.ends_turn
        return _Graph(*columns, amount, model.ending, model.first_choices())

    def _order(self, count: int) -> _Order:
        """For so many copies of each node. Those of one component often fall into several, each of
        which settles in fewer sweeps alone."""
        if count not in self._orders:
            model, seats = self.model, np.arange(count, dtype=np.int32)[:, None]
            origins = model.origin * count + seats
            targets = model.target * count + (seats + model.ends_turn) % count
            graph = Successors.of(model.size * count, origins.ravel(), targets.ravel())
            found = components_of(graph).by_level()
            place = np.empty_like(found.order)
            place[found.order] = np.arange(len(place))
            nodes, seats = np.divmod(found.order, count)
            edges = np.append(0, np.cumsum(np.diff(model.indptr)[nodes]))
            self._orders[count] = _Order(found, nodes, seats, place, edges[found.firsts])
        return self._orders[count]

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
        count = len(copies.free)
        (_, firsts, cyclic, level), nodes, seats, place, edges = self._order(count)
        bounds = np.zeros((len(nodes), 2))
        # Payoffs and amounts are all on the transitions, so a terminal node's total is 0.
        settings = SweepSettings(np.array([1, 1]), 0, TURNS, 1.0, int(firsts[0]), 1.0)
        margin = max(LEAST_MARGIN, ERROR / max(1, len(np.unique(level[cyclic]))))
        first, block = 0, Block.empty(BLOCK, settings)
        while first < len(cyclic):
            end = max(first + 1, int(edges.searchsorted(edges[first] + BLOCK, "right")) - 1)
            block = block.with_room(int(edges[end] - edges[first]), settings)
            rows, own = firsts[first : end + 1], slice(firsts[first], firsts[end])
            _fill(self._graph, copies, place, nodes[own], seats[own], block)
            if settled(block, settings, bounds, rows, cyclic[first:end], 0, margin) >= 0:
                return None
            first = end
        middle = np.empty((len(nodes) // count, count))
        bound = _take_middles(bounds, place, middle.ravel()) + EPSILON
        return Totals(middle, bound) if bound <= MOST_ERROR else None


@hot
def _take_middles(bounds: Floats, place: Ints, middle: Floats) -> float:
    """Gives the greatest relative error."""
    greatest = 0.0
    for copy in range(len(middle)):
        low, negated_high = bounds[place[copy], 0], bounds[place[copy], 1]
        middle[copy] = (low - negated_high) / 2
        error = -(low + negated_high) / 2 / max(1.0, abs(middle[copy]))
        greatest = np.inf if np.isnan(error) else max(greatest, error)
    return greatest


@inner
def _expect(
    graph: _Graph, copies: _Copies, place: Ints, nodes: Ints, seats: Ints, index: int
) -> None:
    """Start loading what later nodes will read, since a component's lie all over the model."""
    count, weights = len(copies.free), copies.weights
    far, near, next_up = nodes[index + 3 * AHEAD], nodes[index + 2 * AHEAD], nodes[index + AHEAD]
    seat = seats[index + 2 * AHEAD]
    prefetch(unchecked(graph.indptr), far)
    prefetch(unchecked(graph.first_choice), far)
    first = graph.indptr[near]
    prefetch(unchecked(graph.target), first)
    prefetch(unchecked(graph.probability), first)
    prefetch(unchecked(graph.ends_turn), first)
    prefetch(unchecked(graph.amount), first)
    prefetch(unchecked(weights), seat * weights.shape[1] + graph.first_choice[near])
    for each in range(graph.indptr[next_up], graph.indptr[next_up + 1]):
        few_turns()
        prefetch(unchecked(place), graph.target[each] * count)
        prefetch(unchecked(graph.ending), graph.target[each])


@hot
def _fill(
    graph: _Graph, copies: _Copies, place: Ints, nodes: Ints, seats: Ints, block: Block
) -> None:
    """Put these copies in the block, each as if it were a state."""
    count, edge = len(copies.free), 0
    for index in range(len(nodes)):
        if index + 3 * AHEAD < len(nodes):
            _expect(graph, copies, place, nodes, seats, index)
        node, seat = nodes[index], seats[index]
        first, end = graph.indptr[node], graph.indptr[node + 1]
        choice = graph.first_choice[node] - first
        chooses = graph.first_choice[node] >= 0 and copies.free[seat]
        follows, total = graph.first_choice[node] >= 0 and not chooses, 0
        flags = blocks.IS_STATE | (blocks.IS_CHOICE if chooses else 0)
        chance = block.filled[blocks.CHANCES]
        for each in range(first, end if follows else first):
            few_turns()
            total += copies.weights[seat, choice + each]
        for each in range(first, end):
            probability, to = graph.probability[each], graph.target[each]
            if chooses and copies.restricted and not copies.weights[seat, choice + each]:
                continue
            # A strategy may have no weights at a node where this seat never moves.
            if total:
                probability = copies.weights[seat, choice + each] / total
                if not probability:
                    continue
            passes = graph.ends_turn[each]
            row = place[to * count + (0 if seat + passes == count else seat + passes)]
            block.targets[edge] = 2 * row + (passes and copies.alternates)
            paid = copies.paid[graph.ending[to], seat]
            block.rewards[edge] = copies.sign[seat] * graph.amount[each] + paid
            flags |= blocks.HAS_REWARDS if block.rewards[edge] else 0
            edge += 1
            if not chooses:
                block.chances[chance] = probability
                chance += 1
        close_node(block, index, edge, flags)
