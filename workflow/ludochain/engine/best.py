"""Best play within one move, given the value of every state. `solve/large/` finds those."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import inner
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import Move, amount, finds_all, open_move
from ludochain.engine.nodes import UNLISTED, real, total_weight
from ludochain.engine.states import States, Table


class Best(NamedTuple):
    table: Table
    #: For each state's mover. The states under the number `terminals` are terminal.
    values: Floats
    terminals: int
    #: What counts, and whether one player's gain is the other's loss.
    event: int
    sign: float
    opponents: bool
    #: Choices that differ by less than this, relative to their size, are tied.
    error_bound: float

    @classmethod
    def of(cls, solved: dict[str, Array], seats: int) -> "Best":
        table = States(solved["fields"], solved["keys"]).table
        aim = int(solved["terminals"]), int(solved["event"]), float(solved["sign"]), seats == 2
        return cls(table, solved["values"], *aim, float(solved["error_bound"]))


@inner
def outcome_value(work: Ints, outcome: int, move: Move, best: Best, node_values: Floats) -> float:
    """For the mover, given the `node_values` of the nodes that it may lead to."""
    target, passes = work[outcome + w.TARGET], work[outcome + w.ENDS_TURN] > 0
    if target < 0:
        later = node_values[-1 - target]
    else:
        passes |= move.states[target] < best.terminals
        later = best.values[move.states[target]] * (-1 if passes and best.opponents else 1)
    return later + best.sign * amount(work, outcome, best.event, passes)  # type: ignore[no-any-return]


@inner
def value_move(work: Ints, entries: Ints, move: Move, best: Best, node_values: Floats) -> int:
    """Open the move, and find the `node_values` of each of its nodes."""
    status = open_move(work, entries, move)
    if status:
        return status
    if not finds_all(work, best.table, move):
        return UNLISTED
    for node in range(move.counts[moves.NODES]):
        at, most, mean = node * moves.NODE_SIZE, -np.inf, 0.0
        begin, end = move.nodes[at + moves.FIRST], move.nodes[at + moves.END]
        for outcome in range(begin, end, w.OUTCOME_SIZE):
            value = outcome_value(work, outcome, move, best, node_values)
            most, mean = max(most, value), mean + real(work[outcome + w.WEIGHT]) * value
        is_choice = move.nodes[at + moves.CHOICE]
        node_values[node] = most if is_choice else mean / total_weight(work, begin, end)
    return 0


@inner
def is_tied(value: float, most: float, best: Best) -> bool:
    return value >= most - best.error_bound * max(1.0, abs(most))


@inner
def best_choice(
    work: Ints, outcome: int, node: int, move: Move, best: Best, node_values: Floats
) -> int:
    """The first of a node's outcomes, from this one on, that ties with the best."""
    while not is_tied(
        outcome_value(work, outcome, move, best, node_values), node_values[node], best
    ):
        outcome += w.OUTCOME_SIZE
    return outcome
