"""The latest moves, as examples to learn from.

A state's target is its λ-return (Sutton, 1988), made of gains that are free of luck. For a move
that was valued whole, the first term is thus the expected value over all that might have happened.
The returns are worked out afresh each time, so that they hold what has been learned since.
"""

from collections.abc import Sequence

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.learning import games as g
from ludochain.learning.descent import Examples
from ludochain.learning.games import Segment
from ludochain.network.greedy import role_of
from ludochain.network.network import Network
from ludochain.network.prediction import predicted
from ludochain.network.threads import ValuingThreads

TRACE = 0.9


def examples_from(
    segments: Sequence[Segment], learners: Ints, threads: ValuingThreads, network: Network
) -> Examples:
    """The segments are all of the same boards, whose `learners` are given."""
    segment = Segment._make(map(np.concatenate, zip(*segments, strict=True)))
    stakes, length = threads.stakes, segment.sequel.shape[1]
    learners, states = (
        np.tile(learners, len(segments)),
        segment.state.reshape(segment.seat.size, -1),
    )
    movers = segment.seat.ravel(), np.repeat(learners, length + 1)
    values = predicted(threads, network, states, *movers).reshape(*segment.seat.shape, -1)
    seat, learner = segment.seat[:, :-1].ravel(), np.repeat(learners, length)
    returns = _returns(segment, values, stakes.discount).reshape(len(seat), -1)
    target = np.take_along_axis(returns, stakes.seen_from[seat], axis=1)
    if network.has_softmax:
        target = np.column_stack([target, 1 - target.sum(axis=1)])
    role = role_of.py_func(stakes, seat, learner)  # type: ignore[attr-defined]
    return Examples(segment.state[:, :-1].reshape(len(seat), -1), seat % stakes.views, role, target)


def _returns(segment: Segment, values: Floats, discount: float) -> Floats:
    """After a random choice, the later moves say nothing of greedy play."""
    trace = np.where(segment.sequel == g.GOES_ON, discount * TRACE, 0)[..., None]
    rest = np.where(segment.sequel < g.ENDED, discount, 0)[..., None] - trace
    returns, later = segment.gain + rest * values[:, 1:], values[:, -1]
    for step in reversed(range(returns.shape[1])):
        later = returns[:, step] = returns[:, step] + trace[:, step] * later
    return returns  # type: ignore[no-any-return]
