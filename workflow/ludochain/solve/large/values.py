"""What is found of a game that has no model: the value of best play, or its length and winners."""

from collections.abc import Callable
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
from ludochain.solve.large.graph import Order, ordered
from ludochain.solve.linear import TOLERANCE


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
    resolve_objective: Callable[[list[str], bool], Objective],
    when_large: Callable[[Program], None] | None = None,
) -> tuple[Objective, BestValues]:
    """Best play for one team, or for two.

    `resolve_objective` is given the events that happen, and whether the game can be won.
    """
    teams, discount = program.rules.teams, float(program.rules.discount or 1)
    with Threads(program, cores()) as threads:
        order = ordered(threads, most_states, when_large)
        check_finishes(program, order)
        events = [*map(program.codec.text, np.flatnonzero(order.happens).tolist())]
        payoffs, ending = _endings(order, teams)
        program.source.met(events, payoffs.has_winner)
        objective = resolve_objective(events, payoffs.has_winner)
        event, totals = NO_EVENT, np.zeros((len(ending), teams.views))
        if objective.event is None:
            for view in range(teams.views):
                totals[:, view] = payoffs.totals(teams.of_seat[view], objective)[ending, view - 1]
        elif objective.event == LENGTH and LENGTH not in events:
            event = TURNS
        else:
            event = program.codec.number(objective.event)
        # Each view has a quantity. When the turn passes, it is the next view's, or its negative.
        later = np.arange(1, teams.views + 1) % teams.views
        passed = np.repeat(2 * later + np.less(teams.passing_signs(), 0), 2)
        earning = len(passed) if event == NO_EVENT else 0
        settings = SweepSettings(
            passed, earning, event, float(objective.sign), order.terminals, discount
        )
        found = bounds(threads, order, settings, _as_bounds(totals))
    check_answer(program, order, settings, found)
    [total, *_], [error, *_] = _at_start(program, order, found)
    if order.terminals < len(order.states):
        total, error = total / discount, error / discount
    start = objective.value_of(total, teams)
    middle = found[:, ::2] - found[:, 1::2]
    middle /= 2
    return objective, BestValues(
        fields=order.states.table.fields,
        keys=order.states.keys,
        terminals=order.terminals,
        numbering=program.numbering(),
        distinct=program.count_distinct(order.states),
        values=middle,
        event=event,
        team_of_seat=np.array(teams.of_seat),
        start=start,
        error_bound=_bound([start], [error * objective.value_per_total(teams)]),
    )


def length_and_winners(program: Program, most_states: int) -> Bounded:
    """For rules without choices. Raises `PrecisionError` unless the game is sure to end."""
    teams, seats = program.rules.teams, program.rules.players
    with Threads(program, cores()) as threads:
        order = ordered(threads, most_states)
        check_finishes(program, order)
        payoffs, ending = _endings(order, teams)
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
        settings = SweepSettings(columns, 2 * len(passed), TURNS, 1.0, order.terminals, 1.0)
        found = bounds(threads, order, settings, _as_bounds(np.pad(ends, [(0, 0), (0, 1)])))
    check_answer(program, order, settings, found)
    value, error = _at_start(program, order, found)
    check_endings(value[-seats - 1 : -1].sum())
    # The last round lacks the turns of those who sit after the last mover.
    weights = np.append(np.arange(seats)[::-1], 1) / seats
    length, slack = weights @ value[-seats - 1 :], weights @ error[-seats - 1 :]
    bound = _bound([length, *value[: teams.count]], [slack, *error[: teams.count]])
    wins = value[list(teams.of_seat)].clip(0, 1) if payoffs.has_winner else None
    return Bounded(program.count_distinct(order.states), bound, float(length), wins)


def _endings(order: Order, teams: Teams) -> tuple[Payoffs, Ints]:
    """What the endings pay, and each terminal state's index among them."""
    endings, index = endings_numbered(order.states.kinds(order.terminals))
    return Payoffs(endings, teams), index


def _as_bounds(values: Floats) -> Floats:
    """Two columns for each: a lower bound on the value, and one on its negative."""
    return np.stack([values, -values], axis=2).reshape(len(values), 2 * values.shape[1])


def _at_start(program: Program, order: Order, found: Floats) -> tuple[Floats, Floats]:
    """Each quantity, and the most by which that can be out."""
    [start] = numbers_of(order.states.table, program.start[None])
    low, negated = found[start].reshape(-1, 2).T
    return (low - negated) / 2, -(low + negated) / 2


def _bound(values: list[float], errors: list[float]) -> float:
    bound = float(np.max(np.divide(errors, np.abs(values).clip(1)))) + float(np.finfo(float).eps)
    if not bound <= TOLERANCE:
        raise PrecisionError(
            f"the error of this large game's values could only be bounded by {bound:.1g}."
        )
    return bound
