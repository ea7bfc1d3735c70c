"""Expected totals over a game, up to the moment that it finishes or enters a trap.

A state's *value* is the expected sum of some reward from there to that moment.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ludochain.arrays import Array, Floats, Ints
from ludochain.model.checks import check_endings
from ludochain.model.model import Initial, Model
from ludochain.model.payoffs import NO_ENDING
from ludochain.model.underflow import LEAST_TRUSTED
from ludochain.solve.linear import Solver
from ludochain.solve.seated import Seated
from ludochain.solve.system import without_loops

#: States × columns, for a variance that takes a solve for each column.
VARIANCE_CELLS = 5_000_000
CANCELLED = 1e-14


class Absorbing:
    def __init__(self, model: Model) -> None:
        self.model, self.classes, self.players = model, model.classes, model.seats
        self.transient = np.flatnonzero(~self.classes.closed)

    @cached_property
    def solver(self) -> Solver:
        matrix, closed = self.model.matrix, self.classes.closed
        exits = (matrix @ closed.astype(np.float64))[self.transient]
        # The solver has no use for loops, and would copy the matrix to be rid of them.
        return Solver(without_loops(matrix[self.transient][:, self.transient]), exits)

    @cached_property
    def seated(self) -> Seated:
        return Seated(self.model, self.solver)

    def free_solvers(self) -> None:
        """Keep the answers by state, and drop the larger parts. They are made again if needed."""
        for part in "solver", "seated", "taken", "taken_ever":
            vars(self).pop(part, None)

    @property
    def error_bound(self) -> float:
        return max(self.solver.error_bound, self.seated.error_bound) if len(self.transient) else 0.0

    @property
    def certain(self) -> bool:
        """Whether the game is sure to finish."""
        return bool(self.classes.must_finish[self.model.initial.states].all())

    def totals(self, reward: Floats) -> Floats:
        """Each state's value, for a reward per visit to a transient state."""
        found = np.zeros(reward.shape)
        if len(self.transient):
            found[self.transient] = self.solver.totals(reward[self.transient])
        return found

    def values(self, amounts: Array) -> Floats:
        """Each state's value, for a reward on transitions."""
        return self.totals(self.model.expected(amounts))

    def totals_by_seat(self, reward: Floats) -> Floats:
        """`totals`, where the reward and the value have a column for each seat that is to move."""
        return self.seated.solve(reward, transposed=False) if reward.any() else reward

    @cached_property
    def visits_by_seat(self) -> Floats:
        """Expected visits to each transient state, with a column for each seat that is to move."""
        start = np.zeros((self.model.size, self.players))
        start[:, 0] = self.model.initial_vector() * ~self.classes.closed
        if not start.any():
            return start
        return self.seated.solve(start, transposed=True) * self.classes.reachable[:, None]

    @cached_property
    def visits(self) -> Floats:
        return np.asarray(self.visits_by_seat.sum(axis=1))

    @property
    def visits_ever(self) -> Floats:
        """`visits`, and infinity for the states within a trap that a game can enter."""
        return np.where(self.classes.stuck, np.inf, self.visits)

    @cached_property
    def taken(self) -> Floats:
        """How often each transition out of a transient state is expected to be taken."""
        return self.visits[self.model.origin] * self.model.probability

    def taken_by(self, seat: int) -> Floats:
        return np.asarray(self.visits_by_seat[self.model.origin, seat] * self.model.probability)

    @cached_property
    def taken_ever(self) -> Floats:
        """`taken`, and infinity for the transitions within a trap that a game can enter."""
        if self.certain:
            return self.taken
        return np.where(self.classes.stuck[self.model.origin], np.inf, self.taken)

    @cached_property
    def absorption(self) -> Floats:
        """The probability that each state is the first of a closed class to be reached."""
        entered = self.visits @ self.model.matrix + self.model.initial_vector()
        entered *= self.classes.closed
        check_endings(entered.sum())
        return np.asarray(entered / entered.sum())

    @cached_property
    def finish_probability(self) -> float:
        return 1.0 if self.certain else float(self.absorption[self.model.terminal].sum())

    @cached_property
    def _last_moves(self) -> tuple[Ints, Ints]:
        """The transitions into an ending, and which ending that is."""
        last = np.flatnonzero((self.model.ending != NO_ENDING)[self.model.target])
        return last, self.model.ending[self.model.target[last]]

    @cached_property
    def wins(self) -> Floats:
        """Each seat's probability of winning, which is the mean payoff of its team."""
        (last, ending), model = self._last_moves, self.model
        payoffs = model.payoffs.by_team
        reached = np.zeros(payoffs.shape[:2])
        taken = self.visits_by_seat[model.origin[last]] * model.probability[last, None]
        np.add.at(reached, ending, taken)
        reached[model.ending[model.start], 0] += 1  # A game may be over from the start.
        by_team = np.einsum("em,emt->t", reached, payoffs).clip(0, 1)
        return np.asarray(by_team[list(model.teams.of_seat)])

    def _team_wins(self, team: int) -> Floats:
        """A team's chance from each transient state, by the seat that is to move."""
        (last, ending), model = self._last_moves, self.model
        reward = np.zeros((model.size, self.players))
        payoff = model.payoffs.by_team[ending, :, team]
        np.add.at(reward, model.origin[last], model.probability[last, None] * payoff)
        return self.totals_by_seat(reward).clip(0, 1)

    @cached_property
    def chances(self) -> Floats:
        """Each team's chance of winning: by state, the mover's view, and place in that view."""
        model, teams = self.model, self.model.teams
        if teams.views == 1:
            # The first team is so many places after the mover if the mover is so many before it.
            found = self._team_wins(0)[:, None, -np.arange(teams.count) % self.players]
        else:
            by_team = np.stack([*map(self._team_wins, range(teams.count))], axis=2)
            views = [by_team[:, seat, teams.seen_from(seat)] for seat in range(teams.views)]
            found = np.stack(views, axis=1)
        ends = np.flatnonzero(model.ending != NO_ENDING)
        found[ends] = model.payoffs.by_view[model.ending[ends]]
        return found

    @property
    def mover_wins(self) -> Floats:
        """The mover's chance at each state. If it depends on their seat, its mean over visits."""
        own = self.chances[:, :, 0]
        if self.model.teams.views == 1:
            return own[:, 0]
        visits = self.visits_by_seat + np.finfo(float).tiny
        return np.asarray(np.average(own, axis=1, weights=visits))

    @cached_property
    def turns_left(self) -> Floats:
        """All players' turns together, until the game finishes or enters a trap."""
        return self.totals(self.model.turn_ends)

    @cached_property
    def turns_to_finish(self) -> Floats:
        return np.where(self.classes.must_finish, self.turns_left, np.inf)

    @cached_property
    def turns(self) -> tuple[float, float]:
        """The mean and standard deviation of all players' turns together."""
        if not self.certain:
            return np.inf, np.inf
        mean = self.model.initial.mean(self.turns_left)
        return mean, self._deviation(self.model.ends_turn, self.turns_left)

    @cached_property
    def mean_length(self) -> float:
        """Each round begins with the first seat's turn, so those are what is counted."""
        if not self.certain:
            return np.inf
        return float((self.visits_by_seat[:, 0] * self.model.turn_ends).sum())

    @cached_property
    def sd_length(self) -> float:
        if self.players == 1 or not self.certain:
            return self.turns[1]
        return next(self._deviations_by_seat(self.model.ends_turn))

    def _deviations_by_seat(self, amounts: Array) -> Iterator[float]:
        """Of each seat's own sum of amounts. The seats differ only in how far off the mover is."""
        model, players = self.model, self.players
        reward = np.zeros((model.size, players))
        reward[:, 0] = model.expected(amounts)
        first_seats = self.totals_by_seat(reward)
        for owner in range(players):
            value = np.roll(first_seats, owner, axis=1)
            transitions = (
                (
                    self.taken_by(seat),
                    amounts * (seat == owner),
                    value[model.origin, seat],
                    value[model.target, (model.ends_turn + np.int16(seat)) % players],
                )
                for seat in range(players)
            )
            yield deviation(model.initial, value[:, 0], transitions)

    @cached_property
    def mean_length_if_finished(self) -> float:
        if self.certain or not self.finish_probability:
            return self.mean_length if self.certain else np.nan
        model = self.model
        finishes = self.values(model.terminal[model.target]) + model.terminal
        # Iteration bounds an error against the largest entry, which says nothing of a tiny one.
        least = LEAST_TRUSTED if self.solver.method.direct else self.error_bound * 1e4
        if (chance := model.initial.mean(finishes)) <= least:
            return np.nan
        rounds = self.taken_by(0) * model.ends_turn
        return float(rounds @ finishes[model.target] / chance)

    def total(self, amounts: Array, with_deviation: bool = True) -> tuple[float, float]:
        """The mean sum of amounts on transitions over a game, and its standard deviation.

        The second is NaN if amounts recur for ever in a trap. So is the first if they have both
        signs.
        """
        mean = _mean(self.taken_ever, amounts)
        if not (with_deviation and np.isfinite(mean)):
            return mean, np.nan
        return mean, self._deviation(amounts, self.values(amounts))

    def total_by_seat(self, amounts: Array, with_deviation: bool) -> list[tuple[float, float]]:
        """`total` of each seat's own moves, until the game finishes or enters a trap."""
        means = [_mean(self.taken_by(seat), amounts) for seat in range(self.players)]
        sds = self._deviations_by_seat(amounts) if with_deviation else [np.nan] * self.players
        return list(zip(means, sds, strict=True))

    def _deviation(self, amounts: Array, value: Floats) -> float:
        model = self.model
        transitions = [(self.taken, amounts, value[model.origin], value[model.target])]
        return deviation(model.initial, value, transitions)

    def count_variance(self, counter: csr_array) -> Floats | None:
        """The variance of each column's count over a game. None past the work limit."""
        model, columns = self.model, counter.shape[1]
        if model.size * columns > VARIANCE_CELLS:
            return None
        (transition, column), count = counter.tocoo().coords, counter.tocoo().data
        reward = np.zeros((model.size, columns))
        np.add.at(reward, (model.origin[transition], column), model.probability[transition] * count)
        later = self.totals(reward)[model.target[transition], column]
        square = np.bincount(column, self.taken[transition] * count * (count + 2 * later), columns)
        variance = np.maximum(0, square - (self.taken @ counter) ** 2)
        return np.where(np.isinf(self.taken_ever @ counter), np.inf, variance)


def _mean(taken: Floats, amounts: Array) -> float:
    """Gains and losses that cancel to within rounding give 0."""
    marked = np.flatnonzero(amounts)
    terms = taken[marked] * amounts[marked]
    with np.errstate(invalid="ignore"):
        mean = float(terms.sum())
    return 0.0 if abs(mean) < CANCELLED * np.abs(terms).sum() else mean


def deviation(
    initial: Initial, value: Floats, transitions: Iterable[tuple[Floats, Array, Floats, Floats]]
) -> float:
    """The standard deviation of a sum of amounts over a game, whose mean from a state is `value`.

    Each group of transitions gives how often each is taken, its amount, and the value before it and
    after. E[X²] − E[X]² loses its digits in a game that varies little. But each transition revises
    the expected sum, and the revisions are uncorrelated, so their squares add up to the variance
    too. That sum in turn loses its digits in a very long game, so both are made. Amounts of both
    signs can cancel in E[X²] too, and always get the second.
    """
    mean = initial.mean(value)
    scale = abs(mean) if abs(mean) > 1e-100 else 1.0
    square = least = most = 0.0
    # Drawing the start is the first revision.
    revised = initial.probability @ ((value[initial.states] - mean) / scale) ** 2
    for taken, amounts, before, after in transitions:
        least, most = amounts.min(initial=least), amounts.max(initial=most)
        later = (amounts + after) / scale
        square += np.einsum("i,i,i", taken, amounts / scale, later + after / scale)
        later -= before / scale
        revised += np.einsum("i,i,i", taken, later, later)
    varies = square > 1.1 and not least < 0 < most
    return float(scale * np.sqrt(square - (mean / scale) ** 2 if varies else revised))
