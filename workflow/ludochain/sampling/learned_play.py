"""Direct play of compiled rules, in which some seats are greedy on a network's values."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ludochain.arrays import Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import CLOSED, Move
from ludochain.engine.program import Program
from ludochain.network.greedy import Mover, Stakes, Valuation, reach_node
from ludochain.network.network import Network
from ludochain.network.threads import ValuingThreads
from ludochain.policies.learned import ByNetwork
from ludochain.policies.protocol import BY_NETWORK
from ludochain.policies.solution import Solution
from ludochain.sampling import machine
from ludochain.sampling.machine import NEW_EVENT, Best, CompiledPlayer, Plan, Record, Step
from ludochain.sampling.replicate import Replicate


class _Greedy(NamedTuple):
    network: Network
    #: Whether a move is opened at its start, and not at its first choice.
    whole: bool


class LearnedPlayer(CompiledPlayer):
    def __init__(self, program: Program, replicate: Replicate, solution: Solution) -> None:
        super().__init__(program, replicate, solution)
        policy = next(each for each in solution.lineup if isinstance(each, ByNetwork))
        self.threads = ValuingThreads(program, 1, policy.goal)
        self.learned = _Greedy(policy.network, policy.opens_whole)

    def _run(self, plan: Plan, record: Record, best: Best | None) -> int:
        kernel: Callable[..., int] = _play_with_best if best else _play
        return self.threads.run(kernel, plan, record, best, self.learned, handled=NEW_EVENT)


def _games_beside(other_outcomes: Callable[..., Step]) -> Callable[..., int]:
    """The loop that plays games, given what runs a node for the seats that have not learned."""

    @inner
    def outcomes_of(
        work: Ints,
        entries: Ints,
        move: Move,
        row: int,
        node: int,
        policy: int,
        seat: int,
        known: Any,
    ) -> Step:
        best, learned, stakes, valuation = known
        if policy != BY_NETWORK:
            return other_outcomes(work, entries, move, row, node, policy, seat, best)
        if node == CLOSED:
            mover = Mover(learned.network, seat, -1)
            status, node = reach_node(
                work, entries, move, row, learned.whole, mover, stakes, valuation
            )
            if status or node == CLOSED:
                return status, CLOSED, work[w.FIRST], work[w.NEXT_OUTCOME]
        at = node * moves.NODE_SIZE
        if move.nodes[at + moves.CHOICE]:
            return 0, node, valuation.chosen[node], valuation.chosen[node] + w.OUTCOME_SIZE
        return 0, node, move.nodes[at + moves.FIRST], move.nodes[at + moves.END]

    return machine.games_by(outcomes_of)


_games, _games_with_best = map(_games_beside, (machine.plain_outcomes, machine.best_outcomes))


@hot
def _play(
    work: Ints,
    entries: Ints,
    move: Move,
    plan: Plan,
    record: Record,
    best: None,
    learned: _Greedy,
    stakes: Stakes,
    valuation: Valuation,
) -> int:
    known = best, learned, stakes, valuation
    return _games(unchecked(work), entries, move, plan, record, known)


@hot
def _play_with_best(
    work: Ints,
    entries: Ints,
    move: Move,
    plan: Plan,
    record: Record,
    best: Best,
    learned: _Greedy,
    stakes: Stakes,
    valuation: Valuation,
) -> int:
    known = best, learned, stakes, valuation
    return _games_with_best(unchecked(work), entries, move, plan, record, known)
