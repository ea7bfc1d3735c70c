"""A model with choices and an objective, put as a stochastic game for one of its teams."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.errors import InputError
from ludochain.model.discounting import stopped
from ludochain.model.model import Model
from ludochain.model.moves import seated, within_moves
from ludochain.model.objective import LENGTH, Objective
from ludochain.model.payoffs import NO_ENDING
from ludochain.solve.best.game import StochasticGame, Unbounded


class NoBestPlay(InputError):
    """The objective has no best value, or none that is finite."""


def chances_of(model: Model, weights: Ints) -> Floats:
    """The probability of each of a model's choices, from their weights."""
    nodes = model.origin[model.choice[model.origin]]
    return np.asarray(weights / np.bincount(nodes, weights)[nodes])


def graph_of(model: Model) -> StochasticGame:
    """The model as a game in which one side makes every choice, and nothing is earned."""
    return StochasticGame(
        indptr=model.indptr,
        target=model.target,
        probability=model.probability,
        reward=np.broadcast_to(0.0, len(model.target)),
        owner=model.choice.astype(np.int8),
        payoff=np.zeros(model.size),
        states=np.arange(model.size) < len(model.states),
    )


class Contest:
    """The model has a copy of each node for every seat that can move there.

    A *strategy* has a row for each seat, with a whole weight for each choice of the original model.
    """

    def __init__(self, model: Model, objective: Objective) -> None:
        self.unseated, self.objective, self.teams = model, objective, model.teams
        self.model, self.seat, self.node, source = seated(model)
        self.opponents = self.teams.count == 2
        self.choices = np.flatnonzero(self.model.choice[self.model.origin])
        #: For each choice, the seat that makes it, and the index of the choice that it copies.
        self.chooser = self.seat[self.model.origin[self.choices]]
        self.original = (np.cumsum(model.choice[model.origin]) - 1)[source[self.choices]]
        self.for_length = objective.event == LENGTH and LENGTH not in model.events

    def from_seats(self, by_seat: Array) -> Array:
        """A value for each choice, from a row for each seat or from one row for them all."""
        return np.asarray(by_seat[self.chooser % len(by_seat), self.original])

    def by_seat(self, values: Array) -> Array:
        """The reverse. Where a seat never makes a choice, its row has the first copy's value."""
        first = np.empty(self.original.max(initial=-1) + 1, values.dtype)
        first[self.original[::-1]] = values[::-1]
        rows = np.tile(first, (self.teams.seats, 1))
        rows[self.chooser, self.original] = values
        return rows

    def objective_value(self, total: Any) -> Any:
        """The value of the objective, for a total of the stochastic game."""
        return self.objective.value_of(total, self.teams)

    def made_by(self, seats: Collection[int]) -> Flags:
        """Whether each choice is made by one of these seats."""
        return np.isin(self.chooser, list(seats))

    def game(
        self, team: int, fixed: Ints, free: Collection[int], restricted: bool = False
    ) -> tuple[StochasticGame, Ints]:
        """The game in which this team maximises, and a weight for each transition of the model.

        The `free` seats choose, and the others follow the `fixed` strategy. If `restricted`, the
        free ones too take only choices that have a weight in it. The edges are the transitions that
        have a weight. Terminal nodes are added for the payoffs.
        """
        model, objective = stopped(self.model), self.objective
        mover = np.pad(self.seat, (0, model.size - len(self.seat)))
        side = np.array(self.teams.sides(team), np.int8)[mover]
        weight, probability = model.weight, model.probability
        if restricted or len(free) < self.teams.seats:
            weight, probability = weight.copy(), probability.copy()
            unlimited = self.made_by(() if restricted else free)
            weight[self.choices] = np.where(unlimited, 1, self.from_seats(fixed))
            probability[self.choices] = chances_of(self.model, weight[self.choices])
        target, reward, payoff = model.target, np.zeros(len(model.target)), np.zeros(model.size)
        if objective.event is None:
            target, payoff = self._with_payoffs(model, mover, team)
        else:
            amounts = model.ends_turn if self.for_length else model.amounts(objective.event)
            reward += objective.sign * side[model.origin] * amounts
        payoff = np.append(payoff, 0)  # This node is for `trapped_at`.
        added = (0, len(payoff) - model.size)
        # An endless game is infinitely long, even if it is all one turn.
        counts_length = self.for_length and not self.opponents
        game = StochasticGame(
            indptr=np.pad(model.indptr, added, "edge"),
            target=target,
            probability=probability,
            reward=reward,
            owner=np.pad(side * (model.choice & np.isin(mover, list(free))), added),
            payoff=payoff,
            states=np.pad(np.arange(model.size) < len(model.states), added, constant_values=True),
            must_end=objective.must_win or (counts_length and objective.sign < 0),
        )
        if objective.must_win:
            dead_ends = np.flatnonzero(self.model.terminal & ~self._won)
            game, weight = game.trapped_at(dead_ends), np.append(weight, 1)
        if not weight.all():
            game = game.only(weight > 0)
        if counts_length and objective.sign > 0:
            game = replace(game, reward=game.reward + game.end_components(game.every_edge)[0])
        return game, weight

    def _with_payoffs(self, model: Model, mover: Ints, team: int) -> tuple[Ints, Floats]:
        """The targets and each node's payoff, with a node added for each different payoff.

        An ending is one state for all seats, but what it pays depends on who reached it.
        """
        totals = model.payoffs.totals(team, self.objective)
        distinct, which = np.unique(totals, return_inverse=True)
        target = model.target.copy()
        last = np.flatnonzero((model.ending != NO_ENDING)[target])
        target[last] = model.size + which[model.ending[target[last]], mover[model.origin[last]]]
        return target, np.append(totals[model.ending, 0], distinct)

    @property
    def _won(self) -> Flags:
        return np.asarray(self.model.payoffs.are_won[self.model.ending])

    def timed(self) -> StochasticGame:
        """For one team, the game in which each round costs 1. It is not discounted."""
        model = self.model
        begins_round = model.ends_turn & (self.seat[model.origin] == 0)
        return replace(graph_of(model), reward=np.where(begins_round, -1.0, 0.0), must_end=True)

    def require_sure_win(self, policy: Ints, value: float) -> None:
        """Refuse a best policy, an edge for each node, that may never reach the finish."""
        game, event = graph_of(self.model), self.objective.event
        game = game.only(game.taken(policy[: game.size]))
        if game.leading_to(self._won, game.every_edge)[game.reached_from(self.model.start)].all():
            return
        if self.model.discount and np.isfinite(value):
            raise NoBestPlay(
                f"with this discount, the least {event} comes from putting the finish off for "
                "ever. Leave out the key finish to allow that."
            )
        raise NoBestPlay(
            f"no policy is sure to reach the finish, so the least {event} on the way there is not "
            'defined. "objective: win" gives the best chance of reaching it.'
        )

    def refusal(self, fault: Unbounded) -> NoBestPlay:
        state = within_moves(self.model, self.model.probability)[0][fault.node]
        [name], event = self.model.names(np.array([state])), self.objective.event
        if not fault.sign:
            result = f"with amounts of {event} of both signs, so the total is infinite or undefined"
        elif self.for_length:
            result = "so its length has no limit"
        else:
            result = f"with more {event} each time, so the total has no limit"
        return NoBestPlay(
            f"there is no best play: the game can come back to state {name} for ever, {result}. "
            "Give the rules a limit, such as a last round."
        )
