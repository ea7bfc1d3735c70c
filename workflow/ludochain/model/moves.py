"""Models with nodes inside a move: putting those in order, copying them by seat, and removing them.

A *call node* stands for a nested call of the rules, and is numbered after all the states. Equal
calls share a node, so several transitions may enter it. They all belong to one move, and none ends
the turn. No call leads back to itself.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Flags, Floats, Ints
from ludochain.model.capacity import Memory
from ludochain.model.model import WEIGHT_BITS, Marks, Model
from ludochain.model.underflow import keep_positive
from ludochain.model.unlisted import TooLarge

# Limits on the nested calls within one move.
MOST_DEPTH, MOST_CALLS = 250, 200_000
#: The limit on the transitions of a game with choices.
MOST_WITH_CHOICES = 50_000_000
#: The least that a model takes while it is solved. Best play takes twice that for each seat.
BYTES_A_TRANSITION = 100


def copied(model: Model, nodes: Ints) -> tuple[Model, Ints]:
    """A model with a copy of each of these nodes, and the transition that each of its own copies.

    The caller renumbers the targets, and says which nodes are states.
    """
    counts = np.diff(model.indptr)[nodes]
    source, indptr = spans(model.indptr[nodes], counts), np.append(0, np.cumsum(counts))

    def moved(marks: dict[str, Marks]) -> dict[str, Marks]:
        return {n: marks_of(each, model.indptr, nodes, indptr[:-1]) for n, each in marks.items()}

    offers = model.offers
    if offers:
        offered = model.choice[model.origin]
        offers = offers.at((np.cumsum(offered) - 1)[source[offered[source]]])
    return replace(
        model,
        indptr=indptr,
        target=model.target[source],
        probability=model.probability[source],
        weight=model.weight[source],
        ends_turn=model.ends_turn[source],
        ending=model.ending[nodes],
        choice=model.choice[nodes],
        events=moved(model.events),
        labels=moved(model.labels),
        offers=offers,
    ), source


def renumbered(chain: Model, order: Ints) -> Model:
    """The same chain with its states in this order."""
    number = np.empty(len(order), np.int32)
    number[order] = np.arange(len(order))
    chain, _ = copied(chain, order)
    target, start = number[chain.target], int(number[chain.start])
    return replace(chain, target=target, states=chain.states.take(order, axis=0), start=start)


class Seated(NamedTuple):
    """A model with a copy of each node for every seat that can move there.

    Each state's first copy keeps its number, and a terminal state has no other.
    """

    model: Model
    #: For each node, the mover's seat from 0, and the node that it copies.
    seat: Ints
    node: Ints
    #: For each transition, the one that it copies.
    source: Ints


def seated(model: Model) -> Seated:
    size, states = model.size, len(model.states)
    if model.seats == 1:
        return Seated(model, np.zeros(size, np.int8), np.arange(size), np.arange(len(model.target)))
    moves = _moves_there(model)
    first = np.argmax(moves[:, :states], axis=0)
    moves[first, np.arange(states)] = moves[:, model.terminal] = False
    seat, node = np.nonzero(moves)
    later = np.argsort(node >= states, kind="stable")
    seat, node = np.append(first, seat[later]), np.append(np.arange(states), node[later])
    number = np.tile(np.arange(size, dtype=np.int32), (model.seats, 1))
    number[seat, node] = np.arange(len(node))
    copy, source = copied(model, node)
    next_seat = (np.repeat(seat, np.diff(copy.indptr)) + copy.ends_turn) % model.seats
    copy = replace(
        copy, target=number[next_seat, copy.target], states=model.states[node[node < states]]
    )
    return Seated(copy, seat.astype(np.int8), node, source)


def _moves_there(model: Model) -> Array:
    """Whether each seat (a row) can be the mover at each node (a column)."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    seats, size, edges = model.seats, model.size, len(model.target)
    rows = np.arange(seats, dtype=np.int32)[:, None]
    target = (model.target + (rows + model.ends_turn) % seats * size).ravel()
    indptr = np.append(model.indptr[:-1] + rows * edges, seats * edges).astype(np.int32)
    graph = csr_array((np.ones(len(target)), target, indptr), (seats * size,) * 2)
    moves = np.zeros((seats, size), np.bool_)
    moves.ravel()[breadth_first_order(graph, model.start, return_predecessors=False)] = True
    return moves if moves.any(axis=0).all() else np.ones_like(moves)


def within_moves(model: Model, chance: Floats) -> tuple[Ints, Floats]:
    """For each node: the state at which its move began, and the chance of getting there from it."""
    state = np.arange(model.size)
    reached = (state < len(model.states)).astype(np.float64)
    entering = np.flatnonzero(model.target >= len(model.states))
    # A node's chance is known once every transition into it has been counted.
    uncounted = np.bincount(model.target[entering], minlength=model.size)
    while len(entering):
        known = uncounted[model.origin[entering]] == 0
        now, entering = entering[known], entering[~known]
        origin, target = model.origin[now], model.target[now]
        state[target] = state[origin]
        np.add.at(reached, target, reached[origin] * chance[now])
        np.subtract.at(uncounted, target, 1)
    return state, reached


def flattened(model: Model, most_transitions: int = MOST_WITH_CHOICES) -> Model:
    """The chain with a transition for each way through a move, and so with no call nodes.

    Where calls are shared, the ways can be exponentially many. So those that lead to the same place
    with the same events are merged. Raises `TooLarge` if too many are left even then.
    """
    states = len(model.states)
    if states == model.size:
        return model
    shares_calls = bool((np.bincount(model.target)[states:] > 1).any())
    chain, _ = copied(model, np.arange(states))
    while (chain.target >= states).any():
        chain = _opened(chain, model, most_transitions)
        if shares_calls:
            chain = _merged(chain, model.size)
    return chain


def _merged(chain: Model, nodes: int) -> Model:
    """One transition stands for all of a state's that have the same target and totals of events.

    It is the first of them. The targets are among so many `nodes`. One with a label stays apart.
    """
    size = len(chain.target)
    key = (chain.origin.astype(np.int64) * nodes + chain.target) * 2 + chain.ends_turn
    for event in chain.events:
        totals, total = np.unique(chain.amounts(event), return_inverse=True)
        if int(key.max() + 1) * len(totals) >= 2**63:
            key = np.unique(key, return_inverse=True)[1]
        key = key * len(totals) + total
    for marks in chain.labels.values():
        key[marks.transition] = -1 - marks.transition
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    weight = np.zeros(len(first), np.int64)
    np.add.at(weight, group, chain.weight)
    probability = np.bincount(group, chain.probability).clip(max=1)
    order = np.argsort(first)
    kept = first[order]

    def of_kept(marks: dict[str, Marks]) -> dict[str, Marks]:
        singly, places = np.arange(size + 1), np.arange(len(kept))
        return {name: marks_of(each, singly, kept, places) for name, each in marks.items()}

    return replace(
        chain,
        indptr=np.searchsorted(kept, chain.indptr),
        target=chain.target[kept],
        probability=probability[order],
        weight=weight[order],
        ends_turn=chain.ends_turn[kept],
        events=of_kept(chain.events),
        labels=of_kept(chain.labels),
    )


def _check_size(chain: Model, opens: Flags, transitions: int, most: int) -> None:
    """Refuse a chain that would have so many `transitions` once it has opened these calls."""
    if transitions > most or np.bincount(chain.origin[opens]).max() > MOST_CALLS:
        raise TooLarge(
            f"the game has more than {MOST_CALLS:,} different ways through one move, or "
            f"{most:,} through all its moves. Again(state) can break a move into several.",
            few_states=True,
        )
    Memory().require(BYTES_A_TRANSITION * transitions, f"{transitions:,} ways through its moves")


def _opened(chain: Model, model: Model, most_transitions: int) -> Model:
    """Each transition into a call node is replaced by that node's own."""
    opens = chain.target >= chain.size
    counts = np.where(opens, np.diff(model.indptr)[chain.target], 1)
    _check_size(chain, opens, int(counts.sum()), most_transitions)
    outer = np.repeat(np.arange(len(opens)), counts)
    inner = spans(np.where(opens, model.indptr[chain.target], -1), counts)
    indptr = np.append(0, np.cumsum(counts))[chain.indptr]

    def innermost(within: Array, otherwise: Array | int) -> Array:
        return np.where(inner >= 0, within[inner], otherwise)

    def joined(before: dict[str, Marks], after: dict[str, Marks]) -> dict[str, Marks]:
        singly, entered = np.arange(len(opens) + 1), np.flatnonzero(opens)
        calls, firsts = chain.target[entered], (np.cumsum(counts) - counts)[entered]
        return {
            name: _both(
                marks_of(before[name], singly, outer, np.arange(len(outer))),
                marks_of(after[name], model.indptr, calls, firsts),
            )
            for name in before
        }

    probability = chain.probability[outer] * innermost(model.probability, 1)
    keep_positive(probability)
    weights = chain.weight[outer], innermost(model.weight, 1)
    totals = innermost(_by_row(np.add, model.weight, model.indptr), 1)
    weight, rounded = _products(*weights, totals, probability, indptr)
    return replace(
        chain,
        indptr=indptr,
        target=innermost(model.target, chain.target[outer]),
        probability=probability,
        weight=weight,
        ends_turn=innermost(model.ends_turn, chain.ends_turn[outer]),
        rounded=chain.rounded or rounded,
        events=joined(chain.events, model.events),
        labels=joined(chain.labels, model.labels),
    )


def _products(
    outer: Ints, inner: Ints, total: Ints, probability: Floats, indptr: Ints
) -> tuple[Ints, bool]:
    """Whole weights in proportion to outer × inner / total, and whether any had to be rounded."""
    multiple = _by_row(np.lcm, total, indptr)
    most = 2.0**WEIGHT_BITS / np.repeat(np.diff(indptr), np.diff(indptr))
    # A multiple that has overflowed is caught by not being one.
    sums = _by_row(np.add, outer * (multiple / total) * inner, indptr)
    fits = _by_row(np.logical_and, (multiple > 0) & (multiple % total == 0), indptr) & (sums < most)
    near = np.maximum(1, (probability * most / 2).astype(np.int64))
    weight = np.where(fits, outer * (multiple // total) * inner, near)
    return weight // _by_row(np.gcd, weight, indptr), not fits.all()


def _by_row(operation: np.ufunc, values: Array, indptr: Ints) -> Array:
    """For each transition, an operation over all those of its node."""
    counts = np.diff(indptr)
    return np.repeat(operation.reduceat(values, indptr[:-1][counts > 0]), counts[counts > 0])


def spans(starts: Ints, counts: Ints) -> Ints:
    """The runs of consecutive numbers with these starts and lengths, one after another."""
    starts, counts = starts[counts > 0], counts[counts > 0]
    # The sum of steps of 1 within a run and of a jump between two needs no second array.
    steps = np.ones(counts.sum(), np.int64)
    steps[np.cumsum(counts) - counts] = starts - np.append(0, starts + counts - 1)[:-1]
    return np.cumsum(steps, out=steps)


def marks_of(marks: Marks, indptr: Ints, rows: Ints, firsts: Ints) -> Marks:
    """The marks of copies of some rows of transitions. Each copy begins at one of `firsts`."""
    before = np.searchsorted(marks.transition, indptr.astype(marks.transition.dtype))
    counts = np.diff(before)[rows]
    own = spans(before[rows], counts)
    transition = marks.transition[own]
    transition += np.repeat((firsts - indptr[rows]).astype(transition.dtype), counts)
    return marks._replace(transition=transition, value=marks.value[own])


def _both(first: Marks, second: Marks) -> Marks:
    transition = np.append(first.transition, second.transition)
    order = np.argsort(transition, kind="stable")
    value = np.append(first.value, second.value)
    return first._replace(transition=transition[order], value=value[order])
