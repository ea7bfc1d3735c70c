"""Greedy play within one move of compiled rules, on a network's values for the states after it.

A *value* has a number for each team, in the teams' own order: its payoff, or its total of the
objective's event. The mover takes the choice whose value its team likes best.
"""

from typing import NamedTuple, Self

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.compiled import inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import CLOSED, Move, amount, open_call, open_move
from ludochain.engine.nodes import (
    MORE_NODES,
    TOO_NESTED,
    begin_move,
    end_of,
    kind_of,
    real,
    run,
    total_weight,
)
from ludochain.engine.rows import same
from ludochain.network.network import Evaluator, Network, evaluate, forget

# A kernel asks to be told of the atoms that the rules have made, or of an ending's payoffs.
NEW_ATOM, NEW_ENDING = -10, -11
#: A move with more nodes and next states than this is opened only from its first choice.
WHOLE_MOVE = 4_000
#: A later choice is taken only if it is better by this share of the network's scale.
TIE = 1e-7


class Stakes(NamedTuple):
    """Who plays for what."""

    team_of_seat: Ints
    #: For each seat, the teams in its order; and how many different views the seats have.
    seen_from: Ints
    views: int
    #: For each team, what it multiplies each team's number by to judge a value.
    liking: Floats
    #: The program's number for the objective's event, as `moves.amount` takes it.
    event: int
    discount: float
    #: By the ending's number, the seat that moved last, and team; and which are filled in.
    payoffs: Floats
    has_payoffs: Flags


class Valuation(NamedTuple):
    """One thread's room for the values in an open move."""

    evaluator: Evaluator
    #: A row for each *place*: each of the move's nodes, and then each next state twice, with the
    #: same mover and with the next.
    values: Floats
    is_valued: Flags
    #: For each node whose outcomes are choices, the one that is taken.
    chosen: Ints

    @classmethod
    def empty(cls, evaluator: Evaluator, teams: int) -> Self:
        most = 2 * w.MOST_OUTCOMES + 1
        chosen = np.zeros(w.MOST_OUTCOMES, np.int64)
        return cls(evaluator, np.zeros((most, teams)), np.zeros(most, np.bool_), chosen)


class Mover(NamedTuple):
    network: Network
    seat: int
    #: The team that is learning to play against the others, or -1 if all play alike.
    learner: int


@inner
def role_of(stakes: Stakes, seat: int, learner: int) -> int:
    """1 more than how many teams after the seat's the learner's comes, or 0 if there is none."""
    after = (learner - stakes.team_of_seat[seat]) % len(stakes.liking)
    return (learner >= 0) * (1 + after)  # type: ignore[no-any-return]


@inner
def next_seat(stakes: Stakes, seat: int, passes: int) -> int:
    return 0 if seat + passes == len(stakes.team_of_seat) else seat + passes


@inner
def reach_node(
    work: Ints,
    entries: Ints,
    move: Move,
    row: int,
    whole: bool,
    mover: Mover,
    stakes: Stakes,
    valuation: Valuation,
) -> tuple[int, int]:
    """Run a node of a move that is not open yet. Gives a status, and the node's index or `CLOSED`.

    The move is opened and valued from its first real choice on. If `whole`, it is from its start,
    unless it is too large, as a deal of many cards is.
    """
    status, is_open = 0, False
    if whole and row == w.ROWS:
        status = open_move(work, entries, move)
        if status == MORE_NODES and len(move.states) < WHOLE_MOVE + moves.FEW:
            return status, CLOSED
        is_open = not status and move.counts[moves.NODES] + move.counts[moves.STATES] <= WHOLE_MOVE
        if status in (MORE_NODES, TOO_NESTED) or status % w.FAULTS == w.Fault.FULL:
            status = 0
    if not (status or is_open):
        if row == w.ROWS:
            begin_move(work)
        status = run(work, entries, row)
        if status or work[w.CHOICES] < 2:
            return status, CLOSED
        status = open_call(work, entries, move, row)
    status = status or value_nodes(work, move, mover, stakes, valuation)
    return status, move.counts[moves.NODES] - 1


@inner
def value_nodes(work: Ints, move: Move, mover: Mover, stakes: Stakes, valuation: Valuation) -> int:
    """Find the value of each node of an open move, and the choice that is taken at each."""
    nodes, count = unchecked(move.nodes), move.counts[moves.NODES]
    forget(valuation.evaluator)
    for place in range(count + 2 * move.counts[moves.STATES]):
        valuation.is_valued[place] = place < count
    for node in range(count):
        first = nodes[node * moves.NODE_SIZE + moves.FIRST]
        end = nodes[node * moves.NODE_SIZE + moves.END]
        for outcome in range(first, end, w.OUTCOME_SIZE):
            place = place_of(work, outcome, move)
            if not valuation.is_valued[place]:
                status = _value_state(work, outcome, place, mover, stakes, valuation)
                if status:
                    return status
        if nodes[node * moves.NODE_SIZE + moves.CHOICE]:
            first = valuation.chosen[node] = _best(work, node, move, mover, stakes, valuation)
            end = first + w.OUTCOME_SIZE
        _value_mean(work, first, end, node, move, mover, stakes, valuation.values)
    return 0


@inner
def place_of(work: Ints, outcome: int, move: Move) -> int:
    """The row of `Valuation.values` for what an outcome leads to."""
    target = work[outcome + w.TARGET]
    if target < 0:
        return -1 - target  # type: ignore[no-any-return]
    return move.counts[moves.NODES] + 2 * target + (work[outcome + w.ENDS_TURN] > 0)  # type: ignore[no-any-return]


@inner
def earned(work: Ints, outcome: int, stakes: Stakes) -> float:
    """What an outcome adds to the mover's total."""
    return amount(work, outcome, stakes.event, work[outcome + w.ENDS_TURN] > 0)


@inner
def has_payoffs(work: Ints, ending: int, stakes: Stakes) -> bool:
    """If not, the ending is left as `work[NODE]`."""
    if not stakes.has_payoffs[ending]:
        work[w.NODE] = ending
        return False
    return True


@inner
def _value_state(
    work: Ints, outcome: int, place: int, mover: Mover, stakes: Stakes, valuation: Valuation
) -> int:
    row, values, evaluator = work[outcome + w.AFTER], valuation.values, valuation.evaluator
    ending, passes = kind_of(work, row), int(work[outcome + w.ENDS_TURN] > 0)
    if ending != w.PLAYING:
        if not has_payoffs(work, ending, stakes):
            return NEW_ENDING
        for team in range(len(stakes.liking)):
            values[place, team] = stakes.payoffs[ending, mover.seat, team]
    else:
        seat = next_seat(stakes, mover.seat, passes)
        view, role = seat % stakes.views, role_of(stakes, seat, mover.learner)
        if not evaluate(work, row + 1, view, role, mover.network, evaluator, passes):
            return NEW_ATOM
        for each in range(len(stakes.liking)):
            values[place, stakes.seen_from[seat, each]] = stakes.discount * evaluator.outputs[each]
    valuation.is_valued[place] = True
    return 0


@inner
def liked(
    work: Ints, outcome: int, move: Move, mover: Mover, stakes: Stakes, values: Floats
) -> float:
    """What a choice is worth to the mover's team."""
    own, place = stakes.team_of_seat[mover.seat], place_of(work, outcome, move)
    worth = stakes.liking[own, own] * earned(work, outcome, stakes)
    for team in range(len(stakes.liking)):
        worth += stakes.liking[own, team] * values[place, team]
    return worth  # type: ignore[no-any-return]


@inner
def is_idle(work: Ints, outcome: int, node: int, move: Move, mover: Mover, stakes: Stakes) -> bool:
    """Whether a choice changes and gains nothing. A policy that took it once would do so for ever.

    Its value is that of the state itself, so the network cannot tell it from the best choice.
    With a discount it can, and putting off a cost may well be best.
    """
    own, passes = stakes.team_of_seat[mover.seat], int(work[outcome + w.ENDS_TURN] > 0)
    return (
        stakes.discount == 1
        and move.nodes[node * moves.NODE_SIZE + moves.OWN_ROW] == w.ROWS
        and next_seat(stakes, mover.seat, passes) == mover.seat
        and same(work, w.ROWS, end_of(work, w.ROWS), work, work[outcome + w.AFTER])
        and stakes.liking[own, own] * earned(work, outcome, stakes) <= 0
    )


@inner
def _best(
    work: Ints, node: int, move: Move, mover: Mover, stakes: Stakes, valuation: Valuation
) -> int:
    at = node * moves.NODE_SIZE
    best, most = move.nodes[at + moves.FIRST], -np.inf
    for outcome in range(best, move.nodes[at + moves.END], w.OUTCOME_SIZE):
        worth = liked(work, outcome, move, mover, stakes, valuation.values)
        is_better = worth > most + TIE * mover.network.scale
        if is_better and not is_idle(work, outcome, node, move, mover, stakes):
            best, most = outcome, worth
    return best  # type: ignore[no-any-return]


@inner
def _value_mean(
    work: Ints,
    first: int,
    end: int,
    node: int,
    move: Move,
    mover: Mover,
    stakes: Stakes,
    values: Floats,
) -> None:
    """A node's value is the mean of these outcomes' values, by their weights."""
    whole = total_weight(work, first, end) or 1.0
    for team in range(len(stakes.liking)):
        is_own, mean = team == stakes.team_of_seat[mover.seat], 0.0
        for outcome in range(first, end, w.OUTCOME_SIZE):
            value = values[place_of(work, outcome, move), team]
            if is_own:
                value += earned(work, outcome, stakes)
            mean += real(work[outcome + w.WEIGHT]) * value
        values[node, team] = mean / whole
