"""The choices that greedy play on a network makes throughout a model.

This does on the model's arrays what `greedy.py` does within one open move, so that a learned policy
can be solved for like any other.
"""

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.model.model import Model
from ludochain.model.payoffs import NO_ENDING
from ludochain.network.greedy import TIE
from ludochain.network.network import Network
from ludochain.network.prediction import predicted
from ludochain.network.threads import ValuingThreads


def chosen_in(model: Model, threads: ValuingThreads, network: Network) -> Flags:
    """For each view, whether each of the model's choices is taken. It is the threads' program's."""
    rows, is_choice = _rows(model, threads), model.choice[model.origin]
    views = range(model.teams.views)
    return np.array([_taken(model, threads, network, rows, seat)[is_choice] for seat in views])


def _rows(model: Model, threads: ValuingThreads) -> Ints:
    program = threads.program
    if model.states.dtype.kind == "V":
        return np.ascontiguousarray(model.states).view(np.int64).reshape(len(model.states), -1)
    return program.state_rows([*map(program.source.bare, model.states)])


def _taken(model: Model, threads: ValuingThreads, network: Network, rows: Ints, seat: int) -> Flags:
    """Whether each transition is the one that this seat would choose at its node."""
    own, states = model.teams.of_seat[seat], len(rows)
    # The mover alone chooses within a move, so only what each value is worth to its team matters.
    liking, earned = threads.stakes.liking[own], np.zeros(len(model.target))
    if threads.goal.counts_turns:
        earned = liking[own] * model.ends_turn
    elif threads.objective.event:
        earned = liking[own] * model.amounts(threads.objective.event)
    worth = np.zeros((2, model.size))
    for passes in range(2):
        worth[passes, :states] = _after(model, threads, network, rows, seat, passes) @ liking
    stays = (model.players == 1) | ~model.ends_turn
    is_idle = (model.target == model.origin) & stays & (earned <= 0) & model.choice[model.origin]
    is_idle &= threads.stakes.discount == 1
    going = np.flatnonzero(~model.terminal)
    firsts, passes_on = model.indptr[going], model.ends_turn.astype(np.intp)
    # Each pass settles the calls that are one level further from the end of the move.
    while True:
        each = np.where(is_idle, -np.inf, worth[passes_on, model.target] + earned)
        most, found = np.zeros((2, model.size))
        most[going] = np.maximum.reduceat(each, firsts)
        found[going] = np.add.reduceat(np.where(is_idle, 0, each) * model.probability, firsts)
        found = np.where(model.choice, most, found)[states:]
        if np.array_equal(found, worth[0, states:], equal_nan=True):
            break
        worth[:, states:] = found
    tied = np.flatnonzero(each >= most[model.origin] - TIE * network.scale)
    taken = np.zeros(len(each), np.bool_)
    taken[tied[np.diff(model.origin[tied], prepend=-1) > 0]] = True
    return taken


def _after(
    model: Model, threads: ValuingThreads, network: Network, rows: Ints, seat: int, passes: int
) -> Floats:
    """Each state's value, when this seat's move leads to it."""
    ending = model.ending[: len(rows)]
    values = model.payoffs.by_team[ending, seat] * (threads.objective.event is None)
    playing = ending == NO_ENDING
    if threads.goal.counts_turns:  # The model has already counted the turn that a finish ends.
        playing &= ~model.terminal[: len(rows)]
    seats = np.full(playing.sum(), (seat + passes) % model.players)
    values[playing] = threads.stakes.discount * predicted(threads, network, rows[playing], seats)
    return values  # type: ignore[no-any-return]
