"""The worth of each choice in one move of compiled rules, given the value of every state."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.compiler.obstacle import Obstacle
from ludochain.engine import moves
from ludochain.engine.best import StateValues, is_tied, outcome_value, value_move
from ludochain.engine.moves import Move
from ludochain.engine.program import Program
from ludochain.engine.states import numbers_of
from ludochain.engine.threads import Threads
from ludochain.errors import InputError
from ludochain.model.names import name_of, shown


class ValuedChoices(NamedTuple):
    labels: list[str]
    #: The mover's, as `model/objective.py` has them.
    totals: Floats
    regrets: Floats


class ValuedMoves:
    def __init__(self, program: Program, known: StateValues) -> None:
        self.program, self.known, self.threads = program, known, Threads(program, 1)

    def choices(self, state: Hashable, view: int) -> dict[str, ValuedChoices]:
        """The choices by the nested call that offers them, in the order of the move."""
        program, row = self.program, self._row(state)
        program.work[w.ROWS : w.ROWS + len(row)] = row
        of_nodes, total, regret = (np.empty(w.MOST_OUTCOMES + w.OUTCOMES) for _ in range(3))
        self.threads.run(_values, self.known, view, of_nodes, total, regret)
        return by_call(program, self.threads.move, state, total, regret)

    def _row(self, state: Hashable) -> Ints:
        program, given = self.program, state
        try:
            state = program.as_listed(state, self.known.table)
            [row] = rows = program.state_rows([state])
            listed = program.state(row.tolist())
            is_known = listed == state and numbers_of(self.known.table, rows)[0] >= 0
        except (TypeError, ValueError, LookupError, OverflowError, Obstacle):
            is_known = False
        if not is_known:
            raise InputError(
                f"{shown(given)} is not a state that the game reaches. For a large game give the "
                f"state itself, such as {shown(program.source.start)}, and not its name."
            )
        # Compiled rules keep no classes, so they take one named tuple for an equal one.
        if _classes_differ(given, listed):
            raise InputError(
                f"{name_of(given)} is not a state that the game reaches. {name_of(listed)} is."
            )
        return row  # type: ignore[no-any-return]


def by_call(
    program: Program, move: Move, state: Hashable, total: Floats, regret: Floats
) -> dict[str, ValuedChoices]:
    """The choices of an open move. The arrays are indexed by an outcome's offset over its size."""
    found = {}
    nodes = move.nodes.reshape(-1, moves.NODE_SIZE)[: move.counts[moves.NODES]][::-1]
    for first, end, _, own in nodes[nodes[:, moves.CHOICE] > 0, : moves.OWN_ROW + 1].tolist():
        rows = program.work[first + w.LABEL : end : w.OUTCOME_SIZE]
        labels = [name_of(program.label(program.row(each))) for each in rows]
        at = np.arange(first, end, w.OUTCOME_SIZE) // w.OUTCOME_SIZE
        call = program.call_name(program.row(own), state) if own != w.ROWS else ""
        found[call] = ValuedChoices(labels, total[at], regret[at])
    return found


def _classes_differ(one: Any, other: Any) -> bool:
    """Whether two equal values have named tuples of different classes in the same place."""
    if not (isinstance(one, tuple) and isinstance(other, tuple)):
        return False
    named = {type(each).__name__ for each in (one, other) if type(each) is not tuple}
    return len(named) > 1 or any(map(_classes_differ, one, other))


@hot
def _values(
    workspace: Ints,
    entries: Ints,
    move: Move,
    known: StateValues,
    view: int,
    of_nodes: Floats,
    total: Floats,
    regret: Floats,
) -> int:
    """Fill the last two, at each outcome's offset divided by its size."""
    work = unchecked(workspace)
    status = value_move(work, entries, move, known, view, of_nodes)
    if status:
        return status
    for node in range(move.counts[moves.NODES]):
        at, most = node * moves.NODE_SIZE, of_nodes[node]
        first, end = move.nodes[at + moves.FIRST], move.nodes[at + moves.END]
        for outcome in range(first, end, w.OUTCOME_SIZE):
            own = outcome_value(work, outcome, move, known, view, of_nodes)
            total[outcome // w.OUTCOME_SIZE] = own
            regret[outcome // w.OUTCOME_SIZE] = 0 if is_tied(own, most, known) else most - own
    return 0
