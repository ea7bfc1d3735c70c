"""A network's value for each choice in one move, from a state that a user or Python gives."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.compiler.obstacle import Obstacle
from ludochain.engine import moves
from ludochain.engine.dynamic_program import WIDEST, DynamicProgram
from ludochain.engine.moves import Move, open_move
from ludochain.engine.program import Program
from ludochain.engine.valued_moves import ValuedChoices, by_call
from ludochain.errors import InputError
from ludochain.model.names import shown
from ludochain.network.greedy import TIE, Mover, Stakes, Valuation, liked, value_nodes
from ludochain.network.network import Network
from ludochain.network.threads import Goal, ValuingThreads


class NetworkMoves:
    """Any state of the right form has a value, whether or not a game can reach it."""

    def __init__(self, program: Program, network: Network, goal: Goal) -> None:
        if isinstance(program, DynamicProgram):
            program = DynamicProgram(program.unit, WIDEST)
        self.program: Program = program
        self.network, self.threads = network, ValuingThreads(program, 1, goal)

    def choices(self, state: Hashable, view: int) -> dict[str, ValuedChoices]:
        """The choices by the nested call that offers them. Only the one taken has no regret."""
        program, (state, row) = self.program, self._with_its_row(state)
        program.work[w.ROWS : w.ROWS + len(row)] = row
        total, regret = np.empty((2, w.MOST_OUTCOMES + w.OUTCOMES))
        try:
            self.threads.run(_values, Mover(self.network, view, -1), total, regret)
        except Obstacle as obstacle:
            what = f"learned play cannot value this move: {obstacle.what}."
            raise InputError(program.source.blame(what, obstacle.line, (state,))) from None
        return by_call(program, self.threads.move, state, total, regret)

    def _with_its_row(self, given: Hashable) -> tuple[Hashable, Ints]:
        program = self.program
        try:
            state = _in_the_form_of(program.source.start, given)
            if isinstance(program, DynamicProgram):
                state = program.with_own_classes(state)
            [row] = program.state_rows([state])
            if program.state(row.tolist()) == state:
                return state, row
        except (TypeError, ValueError, LookupError, OverflowError, Obstacle):
            pass
        raise InputError(
            f"{shown(given)} is not a state of this game. Under learned play give the state "
            f"itself, such as {shown(program.source.start)}, and not its name."
        )


def _in_the_form_of(start: Any, state: Any) -> Any:
    """A user may write a plain tuple where the start has a named one."""
    if not (isinstance(start, tuple) and type(state) is tuple and len(state) == len(start)):
        return state
    parts = map(_in_the_form_of, start, state)
    return start._make(parts) if hasattr(start, "_make") else tuple(parts)


@hot
def _values(
    workspace: Ints,
    entries: Ints,
    move: Move,
    mover: Mover,
    total: Floats,
    regret: Floats,
    stakes: Stakes,
    valuation: Valuation,
) -> int:
    work = unchecked(workspace)
    status = open_move(work, entries, move) or value_nodes(work, move, mover, stakes, valuation)
    if status:
        return status
    for node in range(move.counts[moves.NODES]):
        at, chosen = node * moves.NODE_SIZE, valuation.chosen[node]
        if move.nodes[at + moves.CHOICE]:
            most = liked(work, chosen, move, mover, stakes, valuation.values)
            for outcome in range(
                move.nodes[at + moves.FIRST], move.nodes[at + moves.END], w.OUTCOME_SIZE
            ):
                own = liked(work, outcome, move, mover, stakes, valuation.values)
                # An idle choice may seem better than the one that is taken, but never is.
                least = (
                    0.0
                    if outcome == chosen or (outcome > chosen and own == most)
                    else TIE * mover.network.scale
                )
                total[outcome // w.OUTCOME_SIZE] = min(own, most)
                regret[outcome // w.OUTCOME_SIZE] = max(most - own, least)
    return 0
