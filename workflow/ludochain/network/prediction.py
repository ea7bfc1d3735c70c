"""A network's values for many states at once."""

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.engine.moves import Move
from ludochain.network.greedy import NEW_ATOM, Stakes, Valuation, role_of
from ludochain.network.network import Network, evaluate, forget
from ludochain.network.threads import ValuingThreads


def predicted(
    threads: ValuingThreads, network: Network, rows: Ints, seats: Ints, learners: Ints | int = -1
) -> Floats:
    """A value for each state's row, if that seat is to move. `Mover` explains the `learners`."""
    values = np.empty((len(rows), threads.teams.count))
    movers = np.column_stack(np.broadcast_arrays(seats, learners)).astype(np.int64)
    threads.run(_predict, network, np.ascontiguousarray(rows), movers, values)
    return values


@hot
def _predict(
    work: Ints,
    entries: Ints,
    move: Move,
    network: Network,
    rows: Ints,
    movers: Ints,
    values: Floats,
    stakes: Stakes,
    valuation: Valuation,
) -> int:
    words, evaluator = unchecked(rows), valuation.evaluator
    forget(evaluator)
    for state in range(len(rows)):
        seat, first = movers[state, 0], state * rows.shape[1] + 1
        view, role = seat % stakes.views, role_of(stakes, seat, movers[state, 1])
        if not evaluate(words, first, view, role, network, evaluator, seat % 2):
            return NEW_ATOM
        for each in range(values.shape[1]):
            values[state, stakes.seen_from[seat, each]] = evaluator.outputs[each]
    return 0
