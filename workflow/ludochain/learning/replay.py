"""The latest moves, as examples to learn from.

A state's target is its λ-return (Sutton, 1988), made of gains that are free of luck. For a move
that was valued whole, the first term is thus the expected value over all that might have happened.
The returns are worked out afresh each time, so that they hold what has been learned since.
"""

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.learning import games as g
from ludochain.learning.descent import Examples
from ludochain.learning.games import Segment
from ludochain.network.greedy import role_of
from ludochain.network.network import Network
from ludochain.network.prediction import predicted
from ludochain.network.threads import ValuingThreads

#: How many moves are kept. Older ones were chosen by a worse network.
REPLAY = 16_384
TRACE = 0.9


class Replay:
    def __init__(self, threads: ValuingThreads, segment: Segment, learners: Ints) -> None:
        """Every later segment is of the same boards."""
        self.threads, self.boards, self.added = threads, len(learners), 0
        copies = max(1, REPLAY // segment.sequel.size)
        self.kept = Segment._make(np.concatenate([each] * copies) for each in segment)
        self.learners = np.tile(learners, copies)

    def add(self, segment: Segment) -> None:
        first = self.added % len(self.learners)
        for kept, new in zip(self.kept, segment, strict=True):
            kept[first : first + self.boards] = new
        self.added += self.boards

    @property
    def states(self) -> Ints:
        return self.kept.state[: self.added].reshape(-1, self.kept.state.shape[-1])

    def examples(self, network: Network, count: int, random: np.random.Generator) -> Examples:
        """About so many, or all that there are."""
        stakes, length = self.threads.stakes, self.kept.sequel.shape[1]
        rows = random.permutation(min(self.added, len(self.learners)))[: -(-count // length)]
        segment, learners = Segment._make(each[rows] for each in self.kept), self.learners[rows]
        states = segment.state.reshape(segment.seat.size, -1)
        movers = segment.seat.ravel(), np.repeat(learners, length + 1)
        values = predicted(self.threads, network, states, *movers).reshape(*segment.seat.shape, -1)
        seat, learner = segment.seat[:, :-1].ravel(), np.repeat(learners, length)
        returns = _returns(segment, values, stakes.discount).reshape(len(seat), -1)
        target = np.take_along_axis(returns, stakes.seen_from[seat], axis=1)
        if network.has_softmax:
            target = np.column_stack([target, 1 - target.sum(axis=1)])
        role = role_of.py_func(stakes, seat, learner)  # type: ignore[attr-defined]
        state = segment.state[:, :-1].reshape(len(seat), -1)
        return Examples(state, seat % stakes.views, role, target)


def _returns(segment: Segment, values: Floats, discount: float) -> Floats:
    """After a random choice, the later moves say nothing of greedy play."""
    trace = np.where(segment.sequel == g.GOES_ON, discount * TRACE, 0)[..., None]
    rest = np.where(segment.sequel < g.ENDED, discount, 0)[..., None] - trace
    returns, later = segment.gain + rest * values[:, 1:], values[:, -1]
    for step in reversed(range(returns.shape[1])):
        later = returns[:, step] = returns[:, step] + trace[:, step] * later
    return returns  # type: ignore[no-any-return]
