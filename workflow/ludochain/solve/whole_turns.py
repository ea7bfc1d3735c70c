"""A smaller chain in which each transition is a whole turn.

In a game such as Pig, nearly every state lies within a turn. What is asked only at the ends of
turns, such as the distribution of length, needs just the few in which a turn can begin.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components

from ludochain.arrays import Ints
from ludochain.model.model import Model
from ludochain.model.underflow import LEAST_TRUSTED

#: It is made for a model of so many states, if turns begin in no more than this share of them.
LEAST_STATES, LARGEST_SHARE = 20_000, 0.25
#: It is given up past so many multiplications for each of the model's transitions.
MOST_WORK = 20
#: A product of matrices also takes the time of one multiplication for every so many states.
STATES_A_MULTIPLICATION = 10


class WholeTurns(NamedTuple):
    """The `model` has chances alone: no weights, events or labels."""

    model: Model
    #: Its states, by their numbers in the original.
    kept: Ints


def whole_turns(model: Model) -> WholeTurns | None:
    """None if it would save little, or cannot be found cheaply."""
    if model.size < LEAST_STATES or model.ends_turn.all() or model.classes.trapped.any():
        return None
    is_kept = model.terminal.copy()
    is_kept[model.target[model.ends_turn]] = is_kept[model.initial.states] = True
    kept = np.flatnonzero(is_kept)
    if len(kept) > LARGEST_SHARE * model.size or (matrix := _turn_matrix(model, kept)) is None:
        return None
    several_starts = kept if len(model.start_weight) else slice(0)
    smaller = replace(
        model,
        indptr=matrix.indptr.astype(np.int64),
        target=matrix.indices.astype(np.int32),
        probability=matrix.data,
        weight=np.empty(0, np.int64),
        ends_turn=np.ones(matrix.nnz, np.bool_),
        states=model.states[kept],
        ending=model.ending[kept],
        choice=model.choice[kept],
        start=int(np.searchsorted(kept, model.start)),
        start_probability=model.start_probability[several_starts],
        start_weight=model.start_weight[several_starts],
        events={},
        labels={},
    )
    return WholeTurns(smaller, kept)


def _turn_matrix(model: Model, kept: Ints) -> csr_array | None:
    """The chances among the kept states. All turns are followed at once, a transition at a time."""
    within = model.matrix_of(model.probability * ~model.ends_turn)
    if within.diagonal().any() or connected_components(within, connection="strong")[0] < model.size:
        return None  # A turn can return to a state, and so go on for ever.
    ending = model.matrix_of(model.probability * model.ends_turn)[:, kept]
    going = eye_array(model.size, format="csr")[kept]
    found, work, widths = csr_array((len(kept), len(kept))), 0, np.diff(model.indptr)
    rarest = model.probability.min()
    while going.nnz:
        work += widths[going.indices].sum() + model.size // STATES_A_MULTIPLICATION
        # A product that underflowed would be dropped, and might be the only way to some state.
        if work > MOST_WORK * len(model.target) or going.data.min() * rarest < LEAST_TRUSTED:
            return None
        found, going = found + going @ ending, going @ within
    return found
