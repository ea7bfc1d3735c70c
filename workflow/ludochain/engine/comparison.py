"""Runs the same moves in Python and in compiled code, and requires the same outcomes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf, isclose
from random import Random
from typing import Any

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import hot, unchecked
from ludochain.compiler import workspace as w
from ludochain.compiler.obstacle import Obstacle
from ludochain.engine import nodes
from ludochain.engine.program import Program
from ludochain.engine.states import States
from ludochain.errors import CheckError
from ludochain.model.endings import Ending
from ludochain.model.explore import too_nested
from ludochain.model.names import name_of
from ludochain.model.rules import Call, Offer, Outcome

SAMPLED_STATES = 32
NODES_A_STATE = 8
#: A node with more outcomes than this is *wide*, and costs Python as much as many others.
WIDE = 64
#: Wide nodes are compared for about this share of the game's transitions, and at least so many.
WIDE_SHARE, LEAST_WIDE_OUTCOMES = 0.002, 1_000


@dataclass(eq=False, slots=True)
class Node:
    """A node of a move as Python runs it. A nested call is replaced by that call's own `Node`."""

    outcomes: list[Outcome[Any]]
    is_choice: bool


def compare(program: Program, states: Iterable[Sequence[int]], whole: bool = False) -> None:
    """Some or all of the move from each of these rows. Raises Python's error, or `Obstacle`."""
    for row in states:
        _Move(program, row).compare(inf if whole else NODES_A_STATE)


def compare_among(
    program: Program, states: States, transitions: int, also: Sequence[int] = ()
) -> None:
    """Compare some states that are spread evenly through the list, and those with these numbers.

    Each state adds to the allowance for wide nodes, so those are spread through the list too.
    """
    rows, allowance = _spread(states, also), 0.0
    for row in rows:
        allowance += max(LEAST_WIDE_OUTCOMES, WIDE_SHARE * transitions) / len(rows)
        move = _Move(program, row)
        move.compare(NODES_A_STATE, skips_wide=allowance <= 0)
        allowance -= move.wide_outcomes


def compare_narrow_nodes(program: Program, states: States) -> None:
    """The same for a caller that goes on to open whole moves, with their wide nodes, in Python."""
    for row in _spread(states, also=()):
        _Move(program, row).compare(NODES_A_STATE, skips_wide=True)


def _spread(states: States, also: Sequence[int]) -> list[list[int]]:
    spread = np.linspace(0, len(states) - 1, SAMPLED_STATES).astype(np.int64).tolist()
    return states.rows(np.unique([*spread, *also])).tolist()  # type: ignore[no-any-return]


def compare_along_a_game(program: Program) -> None:
    """For states that are not listed."""
    row, random = (start := program.start.tolist()), Random(0)
    for _ in range(SAMPLED_STATES):
        row = random.choice(_Move(program, row).compare(NODES_A_STATE) or [start])


def opened_in_python(program: Program, row: Sequence[int], compares: bool) -> list[Node]:
    """The whole move from this row. Each node comes after all that it calls.

    Unless it `compares` the two, the compiled rules only say which calls are equal, so that each of
    those is run once.
    """
    return _Move(program, row).opened(compares)


def explained(program: Program, status: int) -> Exception:
    """Why this thread's kernel stopped in the move that it was making. Raises Python's error."""
    move = _Move(program, program.row(w.ROWS))
    if status == nodes.TOO_NESTED:
        return too_nested(program.rules, move.state)
    name = program.rules.name(move.state)
    if status == nodes.UNLISTED:
        return CheckError(f"the move from {name} leads to a state that was not listed")
    if status == nodes.WRONG_SUM:
        return CheckError(f"the chances in the move from {name} do not sum to 1")
    found = program.obstacle(status, move.state)
    if status % w.FAULTS == w.Fault.ERROR:
        move.compare(inf)
    return found


@hot
def _run(workspace: Ints, entries: Ints, row: int, policy: int) -> int:
    work = unchecked(workspace)
    if policy:
        return nodes.ask(work, entries, policy)
    if row == w.ROWS:
        nodes.begin_move(work)
    return nodes.run(work, entries, row)


class _Move:
    def __init__(self, program: Program, row: Sequence[int]) -> None:
        self.program, self.state, self.work = program, program.state(row), program.work
        self.work[w.ROWS : w.ROWS + len(row)] = row
        #: How many outcomes of wide nodes have been compared.
        self.wide_outcomes = 0

    def compare(self, most: float, skips_wide: bool = False) -> list[list[int]]:
        """Depth first, so that a few nodes reach the end of a long move. Gives the next states."""
        program, random, onward, seen = self.program, Random(str(self.state)), [], set()
        if isinstance(self.state, Ending):
            return []
        waiting: list[tuple[int, Callable[[], Iterable[Outcome[Any]]]]]
        waiting = [(w.ROWS, lambda: program.rules.step(self.state))]
        while waiting and (most := most - 1) >= 0:
            row, outcomes = waiting.pop()
            if skips_wide and len(self._outcomes(row, 0)) > WIDE:
                continue
            calls = []
            for (_, after, *_), offset in self._node(row, outcomes()):
                if type(after) is not Call:
                    onward.append(program.row(offset))
                elif (key := tuple(program.row(offset))) not in seen:
                    seen.add(key)
                    calls.append((offset, after.outcomes))
            waiting += random.sample(calls, len(calls))
        return onward

    def opened(self, compares: bool) -> list[Node]:
        program, calls = self.program, dict[tuple[int, ...], Node]()

        def node_at(row: int, given: Iterable[Outcome[Any]]) -> Node:
            if compares:
                pairs = self._node(row, given)
                outcomes, offsets = [each for each, _ in pairs], [offset for _, offset in pairs]
            else:
                outcomes, offsets = list(given), self._outcomes(row, 0)[:, w.AFTER].tolist()
            self._require(len(offsets) == len(outcomes))
            for index, (weight, after, marks, ends_turn) in enumerate(outcomes):
                if type(after) is Call:
                    if (key := tuple(program.row(offsets[index]))) not in calls:
                        calls[key] = node_at(offsets[index], after.outcomes())
                    outcomes[index] = weight, calls[key], marks, ends_turn
            return Node(outcomes, type(given) is Offer)

        first = node_at(w.ROWS, program.rules.step(self.state))
        nodes = [*calls.values(), first]
        calls.clear()  # `node_at` refers to itself, so they would wait for the garbage collector.
        return nodes

    def _node(self, row: int, given: Iterable[Outcome[Any]]) -> list[tuple[Outcome[Any], int]]:
        """Python's outcomes, each with the row that the compiled one leads to."""
        expected, program = list(given), self.program
        found, reals = self._outcomes(row, 0), self.work.view(np.float64)
        self._require(len(found) == len(expected), type(given) is Offer or not self.work[w.CHOICES])
        state_in: Callable[[tuple[int, ...]], Hashable] = program.state
        if len(expected) > WIDE:
            self.wide_outcomes += len(expected)
            state_in = cache(state_in)  # A wide node leads to the same states many times.
        self._require_in_proportion([weight for weight, *_ in expected], found)
        for (_, after, marks, ends_turn), outcome in zip(expected, found.tolist(), strict=True):
            target = tuple(program.row(outcome[w.AFTER]))
            if target[0] >> w.KIND_SHIFT >= w.FIRST_CALL:
                self._require(type(after) is Call)
            else:
                self._require(program.source.bare(after) == state_in(target))
            own_marks = [
                (program.codec.text(self.work.item(at + w.NAME)), reals.item(at + w.AMOUNT))
                for at in range(outcome[w.FIRST_MARK], outcome[w.LAST_MARK], w.MARK_SIZE)
            ]
            self._require(list(marks) == own_marks, ends_turn == outcome[w.ENDS_TURN])
        if type(given) is Offer:
            self._offer(row, given, found)
        return list(zip(expected, found[:, w.AFTER].tolist(), strict=True))

    def _offer(self, row: int, offer: Offer, found: Ints) -> None:
        program = self.program
        self._require(self.work[w.CHOICES] > 0)
        labels = [name_of(program.label(program.row(each))) for each in found[:, w.LABEL]]
        call = program.call_name(program.row(row), self.state) if row != w.ROWS else ""
        self._require(labels == list(offer.labels), call == offer.call)
        for number, title in enumerate(program.policies, 1):
            answered = self._outcomes(row, number)
            self._require(title in offer.policies)
            self._require_in_proportion(offer.policies[title], answered)

    def _outcomes(self, row: int, policy: int) -> Ints:
        program, work = self.program, self.work
        if status := _run(work, program.entries, row, policy):
            raise program.obstacle(status, self.state)
        return work[work[w.FIRST] : work[w.NEXT_OUTCOME]].reshape(-1, w.OUTCOME_SIZE)

    def _require_in_proportion(self, weights: Sequence[int], outcomes: Ints) -> None:
        found, total = outcomes.view(np.float64)[:, w.WEIGHT].tolist(), sum(weights)
        own = sum(found)
        self._require(
            *(
                isclose(a / total, b / own, rel_tol=1e-12)
                for a, b in zip(weights, found, strict=True)
            )
        )

    def _require(self, *conditions: object) -> None:
        if not all(conditions):
            what = "the compiled rules differ from Python's"
            raise Obstacle(what, state=(self.state,))
