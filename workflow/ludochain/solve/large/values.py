"""What is found of a game that has no model: the value of best play, or its length and winners."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.engine.moves import NO_EVENT, TURNS
from ludochain.engine.program import Program
from ludochain.engine.states import numbers_of
from ludochain.engine.threads import Threads
from ludochain.errors import PrecisionError
from ludochain.model.capacity import cores
from ludochain.model.checks import check_endings
from ludochain.model.objective import LENGTH, Objective
from ludochain.model.payoffs import Payoffs, endings_numbered
from ludochain.model.teams import Teams
from ludochain.model.unlisted import Bounded
from ludochain.solve.large.blocks import SweepSettings
from ludochain.solve.large.bounds import bounds
from ludochain.solve.large.checks import check_answer, check_finishes
from ludochain.solve.large.graph import Listed, Search
from ludochain.solve.large.reached import Census
from ludochain.solve.large.stages import by_stages
from ludochain.solve.linear import TOLERANCE

#: Backward induction is tried if the moves have so many transitions on average.
WIDE_MOVE = 100


class BestValues(NamedTuple):
    """All that optimal play needs, as arrays and numbers that can be stored."""

    #: The states, as `engine/states.py` packs them. Those under `terminals` are terminal.
    fields: Ints
    keys: Ints
    terminals: int
    #: What the compiled rules need in order to give those states the same rows again.
    numbering: Ints
    #: How many states there are. Equal ones that are written differently have a row each.
    distinct: int
    #: The mover's total, by state and view.
    values: Floats
    #: The compiled rules' number for the objective's event.
    event: int
    team_of_seat: Ints
    #: The objective's value for the first seat, from the start.
    start: float
    error_bound: float


def best_values(
    program: Program,
    most_states: int,
    goal: Objective,
    resolve_objective: Callable[[list[str], bool], Objective],
    when_large: Callable[[Program], None] | None = None,
) -> tuple[Objective, BestValues]:
    """Best play for one team, or for two.

    `resolve_objective` says what the `goal` means, given the events that happen and whether the
    game can be won. `when_large` is called once if the search grows long, and may raise `TooLarge`.
    """
    teams = program.rules.teams

    def objective_of(listed: Listed) -> Objective:
        check_finishes(program, listed)
        events = _events(program, listed)
        has_winner = _endings(listed.states.kinds(listed.terminals), teams)[0].has_winner
        program.source.met(events, has_winner)
        return resolve_objective(events, has_winner)

    with Threads(program, cores()) as threads:
        once = when_large and cache(partial(when_large, program))
        search, objective, solved = Search(Census(threads, most_states, once)), goal.among(()), None
        if search.grows_long():
            solved = _by_stages(search, objective)
        # The goal turns out to mean something else if an event is named "win".
        if solved and objective_of(solved[0]) == objective:
            listed, found = solved
            settings = _settings(program, objective, listed)
        else:
            order = search.order()
            listed, objective = order.listed, objective_of(order.listed)
            settings = _settings(program, objective, listed)
            endings = _ending_bounds(teams, objective, listed.states.kinds(listed.terminals))
            found = bounds(threads, order, settings, endings)
    check_answer(program, listed, settings, found)
    [total, *_], [error, *_] = _at_start(program, listed, found)
    if listed.terminals < len(listed.states):
        total, error = total / settings.discount, error / settings.discount
    start = objective.value_of(total, teams)
    middle = found[:, ::2] - found[:, 1::2]
    middle /= 2
    return objective, BestValues(
        fields=listed.states.table.fields,
        keys=listed.states.keys,
        terminals=listed.terminals,
        numbering=program.numbering(),
        distinct=program.count_distinct(listed.states),
        values=middle,
        event=settings.event,
        team_of_seat=np.array(teams.of_seat),
        start=start,
        error_bound=_bound([start], [error * objective.value_per_total(teams)]),
    )


def _by_stages(search: Search, objective: Objective) -> tuple[Listed, Floats] | None:
    """Try backward induction, if the search so far shows that the moves take most of the time."""
    census, program = search.census, search.threads.program
    if census.transitions < WIDE_MOVE * census.done or objective.event == LENGTH:
        return None
    if program.rules.teams.views > 1:
        return None
    endings = partial(_ending_bounds, program.rules.teams, objective)
    anew = Census(search.threads, census.most_states, census.when_large)
    return by_stages(anew, _settings(program, objective), endings)


def _events(program: Program, listed: Listed) -> list[str]:
    return [*map(program.codec.text, np.flatnonzero(listed.happens).tolist())]


def _settings(
    program: Program, objective: Objective, listed: Listed | None = None
) -> SweepSettings:
    teams = program.rules.teams
    if objective.event is None:
        event = NO_EVENT
    elif objective.event == LENGTH and listed and LENGTH not in _events(program, listed):
        event = TURNS
    else:
        event = program.codec.number(objective.event)
    # Each view has a quantity. When the turn passes, it is the next view's, or its negative.
    later = np.arange(1, teams.views + 1) % teams.views
    passed = np.repeat(2 * later + np.less(teams.passing_signs(), 0), 2)
    return SweepSettings(
        passed=passed,
        first_earning=len(passed) if event == NO_EVENT else 0,
        event=event,
        sign=float(objective.sign),
        terminals=listed.terminals if listed else 0,
        discount=float(program.rules.discount or 1),
    )


def _ending_bounds(teams: Teams, objective: Objective, kinds: Ints) -> Floats:
    """For terminal states with these kinds of row."""
    totals = np.zeros((len(kinds), teams.views))
    if objective.event is None:
        payoffs, ending = _endings(kinds, teams)
        for view in range(teams.views):
            totals[:, view] = payoffs.totals(teams.of_seat[view], objective)[ending, view - 1]
    return _as_bounds(totals)


def length_and_winners(program: Program, most_states: int) -> Bounded:
    """For rules without choices. Raises `PrecisionError` unless the game is sure to end."""
    teams, seats = program.rules.teams, program.rules.players
    with Threads(program, cores()) as threads:
        order = Search(Census(threads, most_states)).order()
        check_finishes(program, listed := order.listed)
        payoffs, ending = _endings(listed.states.kinds(listed.terminals), teams)
        # The length in rounds depends on who moves last, so each seat's chance of that is found.
        apart = Teams.of(seats)
        ends = np.tile(np.eye(seats)[-1], (len(ending), 1))
        passed = apart.places_after_a_turn()
        paid = payoffs.by_view[ending].reshape(len(ending), teams.views * teams.count)
        # Usually the last to move is the winner. If not, the teams' payoffs are found too.
        if payoffs.has_winner and not (teams == apart and np.array_equal(paid, ends)):
            ends = np.hstack([paid, ends])
            passed = teams.places_after_a_turn() + [paid.shape[1] + place for place in passed]
        columns = 2 * np.repeat([*passed, len(passed)], 2)
        settings = SweepSettings(columns, 2 * len(passed), TURNS, 1.0, listed.terminals, 1.0)
        found = bounds(threads, order, settings, _as_bounds(np.pad(ends, [(0, 0), (0, 1)])))
    check_answer(program, listed, settings, found)
    value, error = _at_start(program, listed, found)
    check_endings(value[-seats - 1 : -1].sum())
    # The last round lacks the turns of those who sit after the last mover.
    weights = np.append(np.arange(seats)[::-1], 1) / seats
    length, slack = weights @ value[-seats - 1 :], weights @ error[-seats - 1 :]
    bound = _bound([length, *value[: teams.count]], [slack, *error[: teams.count]])
    wins = value[list(teams.of_seat)].clip(0, 1) if payoffs.has_winner else None
    return Bounded(program.count_distinct(listed.states), bound, float(length), wins)


def _endings(kinds: Ints, teams: Teams) -> tuple[Payoffs, Ints]:
    """What the endings pay, and each terminal state's index among them."""
    endings, index = endings_numbered(kinds)
    return Payoffs(endings, teams), index


def _as_bounds(values: Floats) -> Floats:
    """Two columns for each: a lower bound on the value, and one on its negative."""
    return np.stack([values, -values], axis=2).reshape(len(values), 2 * values.shape[1])


def _at_start(program: Program, listed: Listed, found: Floats) -> tuple[Floats, Floats]:
    """Each quantity, and the most by which that can be out."""
    [start] = numbers_of(listed.states.table, program.start[None])
    low, negated = found[start].reshape(-1, 2).T
    return (low - negated) / 2, -(low + negated) / 2


def _bound(values: list[float], errors: list[float]) -> float:
    bound = float(np.max(np.divide(errors, np.abs(values).clip(1)))) + float(np.finfo(float).eps)
    if not bound <= TOLERANCE:
        raise PrecisionError(
            f"the error of this large game's values could only be bounded by {bound:.1g}."
        )
    return bound
