"""The best play of some seats in a model with choices, and the value of any strategy."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf, nan
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.model.model import Model
from ludochain.model.objective import LENGTH, Objective
from ludochain.solve import rational
from ludochain.solve.best.contest import Contest, NoBestPlay, graph_of
from ludochain.solve.best.game import StochasticGame, Unbounded
from ludochain.solve.best.intervals import Intervals
from ludochain.solve.best.optimum import Optimum, optimise
from ludochain.solve.best.rational import exact_values
from ludochain.solve.best.ties import has_ties, quickest

EQUILIBRIUM_ROUNDS = 20
FRACTION_TRANSITIONS = 50_000


class BoundedValue(NamedTuple):
    #: NaN where amounts of both signs can recur for ever.
    value: float
    error_bound: float
    fraction: Fraction | None = None


class BestPlay(NamedTuple):
    """It tells of the seats that it was found for.

    Its arrays have an entry for each of the model's choices, in a row for each seat or one for all.
    """

    strategy: Ints
    #: For the chooser, who takes this choice and plays best from then on.
    value: Floats
    regret: Floats
    #: In a small game, those values as fractions in hexadecimal. An infinite value has none.
    fractions: Array
    #: From the start, for the first of those seats, and the bound on the error of all these.
    start: float
    start_fraction: str
    error_bound: float

    @property
    def from_start(self) -> BoundedValue:
        return BoundedValue(self.start, self.error_bound, read_fraction(self.start_fraction))


def read_fraction(text: str) -> Fraction | None:
    if not text:
        return None
    numerator, denominator = (int(part, 16) for part in text.split("/"))
    return Fraction(numerator, denominator)


def _written(fraction: Fraction) -> str:
    """Hexadecimal has no limit on its digits, where decimal has."""
    return f"{fraction.numerator:x}/{fraction.denominator:x}"


def optimal_by_intervals(model: Model, intervals: Intervals) -> BestPlay | None:
    """The same as `optimal_play` for one team or two that take turns, unless it needs that."""
    objective, teams = intervals.objective, model.teams
    if not (totals := intervals.optimal()):
        return None
    total, choices = intervals.of_choices(totals), np.flatnonzero(model.choice[model.origin])
    firsts = np.flatnonzero(np.diff(model.origin[choices], prepend=-1))
    best = np.repeat(np.maximum.reduceat(total, firsts), np.diff(firsts, append=len(total)))
    tied = best - total <= 2 * totals.error_bound * np.abs(best).clip(1)
    strategy = tied
    if tied.sum() > len(firsts):
        if teams.count == 1 and not _all_as_long(model, objective):
            return None
        strategy = _nearest_an_end(model, choices, tied)
    regret = np.where(tied, 0, best - total) * objective.value_per_total(teams)
    rows = strategy.astype(np.int8), objective.value_of(total, teams), regret, np.empty(0, str)
    start = objective.value_of(totals.middle[model.start, 0], teams)
    return BestPlay._make([*(row[None] for row in rows), start, "", totals.error_bound])


def _nearest_an_end(model: Model, choices: Ints, tied: Flags) -> Flags:
    """At each node, the first of the tied choices that can reach an end in the fewest moves."""
    game = graph_of(model)
    live = game.every_edge.copy()
    live[choices] = tied
    chosen = game.towards(game.moves_to(game.terminal, live), live)
    return np.asarray(chosen[model.origin[choices]] == choices)


def optimal_play(contest: Contest) -> BestPlay:
    """Every team's best against the others' best. For three teams or more, an equilibrium."""
    teams, strategy = contest.teams, contest.by_seat(np.ones(len(contest.choices), np.int64))
    if teams.count <= 2:
        return best_play(contest, range(teams.seats), strategy)
    # Each team in turn responds to the rest, until every one keeps its strategy.
    for _ in range(EQUILIBRIUM_ROUNDS):
        before, found = strategy, []
        for members in map(teams.members, range(teams.count)):
            found.append(best_play(contest, members, strategy))
            strategy = strategy.copy()
            strategy[members] = found[-1].strategy[members]
        if (contest.from_seats(strategy) == contest.from_seats(before)).all():
            return combined(contest, [found[team] for team in teams.of_seat])
    sides = "seats" if teams.count == teams.seats else "teams"
    lineup = ", ".join("random" if team else "best_response" for team in teams.of_seat)
    raise NoBestPlay(
        f"optimal play has no single value for {teams.count} {sides}, and no equilibrium was "
        f'found. Give the other {sides} policies, as in "policy: [{lineup}]".'
    )


def best_play(contest: Contest, free: Collection[int], fixed: Ints) -> BestPlay:
    """The best play of the `free` seats, while any others follow the `fixed` strategy."""
    teams, start = contest.teams, contest.model.start
    game, weight = contest.game(teams.of_seat[min(free)], fixed, free)
    try:
        found = _optimum(contest, game, weight[weight > 0])
    except Unbounded as fault:
        raise contest.refusal(fault) from None
    exact = _exact(contest, game, weight[weight > 0], found)
    if teams.count == 1 and len(free) == teams.seats:
        found = _with_ties_settled(contest, game, found)
    if contest.objective.must_win:
        contest.require_sure_win(found.policy, found.value[start])
    # The choices that the solver made, and the edge of each.
    made = np.flatnonzero(contest.made_by(free))
    edges = (np.cumsum(weight > 0) - 1)[contest.choices[made]]
    side, target, reward = game.picker[edges], game.target[edges], game.reward[edges]
    strategy = np.zeros(len(contest.choices), np.int8)
    strategy[made] = found.policy[game.origin[edges]] == edges
    regret = np.zeros(len(strategy))
    regret[made] = found.regret[edges] * contest.objective.value_per_total(teams)
    value, fractions = np.full(len(strategy), nan), np.full(len(strategy), "", object)
    value[made] = contest.objective_value(side * (reward + found.value[target]))
    from_start, start_fraction = contest.objective_value(found.value[start]), ""
    if exact:
        for at, sign, gain, to in zip(made, side.tolist(), reward, target.tolist(), strict=True):
            if to in exact:
                value[at] = fraction = contest.objective_value(sign * (int(gain) + exact[to]))
                fractions[at] = _written(fraction)
        fraction = contest.objective_value(exact[start])
        from_start, start_fraction = float(fraction), _written(fraction)
    rows = [*map(contest.by_seat, (strategy, value, regret))]
    rows.append(contest.by_seat(fractions.astype(str)) if exact else np.empty((1, 0), str))
    return BestPlay._make([*rows, from_start, start_fraction, found.error_bound])


def combined(contest: Contest, by_seat: Sequence[BestPlay]) -> BestPlay:
    """Each seat's choices from its own best play, and the first seat's value from the start."""

    def own(part: str) -> Array:
        each = np.stack([contest.from_seats(getattr(play, part)) for play in by_seat])
        return contest.by_seat(each[contest.chooser, np.arange(len(contest.chooser))])

    exact = all(play.fractions.size for play in by_seat)
    return by_seat[0]._replace(
        strategy=own("strategy"),
        value=own("value"),
        regret=own("regret"),
        fractions=own("fractions") if exact else np.empty((1, 0), str),
        error_bound=max(play.error_bound for play in by_seat),
    )


def value_of(contest: Contest, strategy: Ints, team: int, fraction: bool = False) -> BoundedValue:
    """A team's value from the start, when every seat follows this strategy."""
    start, (game, weight) = contest.model.start, contest.game(team, strategy, free=())
    reached = game.reached_from(start)[game.origin]
    game, weight = game.only(reached), weight[weight > 0][reached]
    try:
        found = _optimum(contest, game, weight)
    except Unbounded:  # Gains recur for ever. So may losses.
        losing = (game.reward[game.end_components(game.every_edge)[0]] < 0).any()
        return BoundedValue(contest.objective_value(nan if losing else inf), 0.0)
    if fraction and (exact := _exact(contest, game, weight, found)):
        exactly = contest.objective_value(exact[start])
        return BoundedValue(float(exactly), found.error_bound, exactly)
    return BoundedValue(float(contest.objective_value(found.value[start])), found.error_bound)


def restricted_value(contest: Contest, strategy: Ints, free: Collection[int]) -> BoundedValue:
    """The first team's value, if the `free` seats pick among the choices that have a weight."""
    start, (game, weight) = contest.model.start, contest.game(0, strategy, free, restricted=True)
    reached = game.reached_from(start)
    edges = reached[game.origin]
    game = replace(game.only(edges), owner=game.owner * reached)
    try:
        found = _optimum(contest, game, weight[weight > 0][edges])
    except Unbounded:
        return BoundedValue(nan, 0.0)
    return BoundedValue(float(contest.objective_value(found.value[start])), found.error_bound)


def _optimum(contest: Contest, game: StochasticGame, weight: Ints) -> Optimum:
    return optimise(game, None if contest.model.rounded else weight)


def _all_as_long(model: Model, objective: Objective) -> bool:
    """Whether all the best policies have the same mean length, since that is the objective."""
    for_length = objective.event == LENGTH and LENGTH not in model.events
    return for_length and model.seats == 1 and not model.discount


def _with_ties_settled(contest: Contest, game: StochasticGame, found: Optimum) -> Optimum:
    if _all_as_long(contest.unseated, contest.objective) or not has_ties(game, found):
        return found
    return quickest(game, found, contest.timed())


def _exact(
    contest: Contest, game: StochasticGame, weight: Ints, found: Optimum
) -> dict[int, Fraction] | None:
    model = contest.unseated
    small = rational.affordable(model, np.arange(len(model.states)))
    if not small or len(game.target) > FRACTION_TRANSITIONS:
        return None
    if (game.reward % 1).any() or not np.isfinite(found.value[contest.model.start]):
        return None
    return exact_values(game, weight, found)
