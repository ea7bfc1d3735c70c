"""Run one node of compiled rules, and read what it wrote. `compiler/workspace.py` has the terms."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ludochain.arrays import Ints
from ludochain.compiled import few_turns, inner
from ludochain.compiler.workspace import (
    CHOICES,
    FIRST,
    FIRST_CALL,
    FIRST_MARK,
    KIND_SHIFT,
    LABEL,
    LAST_MARK,
    LENGTH_MASK,
    MARK_SIZE,
    MARKS,
    NAME,
    NEXT_MARK,
    NEXT_OUTCOME,
    NEXT_ROW,
    NEXT_SCRATCH,
    NODE,
    OPENED,
    OUTCOME_SIZE,
    OUTCOMES,
    PLAYING,
    ROWS,
    SCRATCH,
    STATE,
    WEIGHT,
    ZEROS,
    Fault,
)
from ludochain.engine.rows import hashed, same

# A kernel gives 0, a fault from the rules, or one of these. The first four ask for more room.
MORE_STATES, WIDER_STATES, MORE_ROWS, MORE_NODES, TOO_NESTED = -1, -2, -3, -4, -5
# These are failed checks: a move leads to a state that was not listed, or its chances are wrong.
UNLISTED, WRONG_SUM = -6, -7
ERROR = int(Fault.ERROR)
#: In place of the name of a mark whose outcome had no weight.
DROPPED = -1


@intrinsic  # type: ignore[untyped-decorator]
def _enter(_: Any, address: Any, work: Any) -> Any:
    """Call an entry in numba's convention: room for a result and for an exception come first."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        words = operands[1]
        kind = ir.FunctionType(ir.IntType(32), [words.type] * 3).as_pointer()
        with builder.goto_entry_block():
            unread = builder.alloca(words.type.pointee)
        return builder.call(builder.inttoptr(operands[0], kind), [unread, unread, words])

    return types.int32(address, work), generate


@inner
def real(word: int) -> float:
    return np.int64(word).view(np.float64)


@inner
def kind_of(work: Ints, row: int) -> int:
    return work[row] >> KIND_SHIFT  # type: ignore[no-any-return]


@inner
def end_of(work: Ints, row: int) -> int:
    return row + 1 + (work[row] & LENGTH_MASK)  # type: ignore[no-any-return]


@inner
def begin_move(work: Ints) -> None:
    """From the state that has been written as the first row."""
    work[STATE], work[NEXT_ROW], work[OPENED] = ROWS, end_of(work, ROWS), 0
    work[NEXT_OUTCOME], work[NEXT_MARK] = OUTCOMES, MARKS


@inner
def run(work: Ints, entries: Ints, row: int) -> int:
    """Add a node's outcomes, from `work[FIRST]` on. Those of no weight are dropped."""
    kind, first = kind_of(work, row), work[NEXT_OUTCOME]
    work[NODE], work[FIRST], work[CHOICES], work[ZEROS] = row, first, 0, 0
    if PLAYING < kind < FIRST_CALL:
        return 0
    work[NEXT_SCRATCH] = SCRATCH
    status = _enter(entries[kind, 0], work)
    if status > 0:
        return status  # type: ignore[no-any-return]
    if work[CHOICES] and work[CHOICES] * OUTCOME_SIZE != work[NEXT_OUTCOME] - first:
        return ERROR
    if work[CHOICES] > 1 and _may_repeat_a_label(work, first) and _repeats_a_label(work, first):
        return ERROR
    if work[ZEROS]:
        kept = first
        for outcome in range(first, work[NEXT_OUTCOME], OUTCOME_SIZE):
            if real(work[outcome + WEIGHT]) > 0:
                for column in range(OUTCOME_SIZE):
                    work[kept + column] = work[outcome + column]
                kept += OUTCOME_SIZE
            else:
                for mark in range(work[outcome + FIRST_MARK], work[outcome + LAST_MARK], MARK_SIZE):
                    work[mark + NAME] = DROPPED
        work[NEXT_OUTCOME] = kept
    return ERROR if work[NEXT_OUTCOME] == first and (work[ZEROS] or kind != PLAYING) else 0


@inner
def _may_repeat_a_label(work: Ints, outcome: int) -> bool:
    """Most labels are small numbers or texts, whose last words already tell them apart."""
    seen, repeated, end = 0, 0, work[NEXT_OUTCOME]
    while outcome < end:
        few_turns()
        bit = 1 << (work[end_of(work, work[outcome + LABEL]) - 1] & 63)
        seen, repeated, outcome = seen | bit, repeated | seen & bit, outcome + OUTCOME_SIZE
    return repeated != 0


@inner
def _repeats_a_label(work: Ints, first: int) -> bool:
    """A bit for each label's hash saves nearly all the comparing."""
    seen = 0
    for outcome in range(first, work[NEXT_OUTCOME], OUTCOME_SIZE):
        row = work[outcome + LABEL]
        bit = 1 << (hashed(work, row, end_of(work, row)) & 63)
        if seen & bit:
            for earlier in range(first, outcome, OUTCOME_SIZE):
                if same(work, row, end_of(work, row), work, work[earlier + LABEL]):
                    return True
        seen |= bit
    return False


@inner
def ask(work: Ints, entries: Ints, policy: int) -> int:
    """Put a policy's weights on the choices of the node that the workspace's header describes."""
    if work[CHOICES] == 1:
        return 0
    work[NEXT_SCRATCH] = SCRATCH
    status = _enter(entries[kind_of(work, work[NODE]), policy], work)
    if status > 0:
        return status  # type: ignore[no-any-return]
    end = work[FIRST] + work[CHOICES] * OUTCOME_SIZE
    return 0 if total_weight(work, work[FIRST], end) else ERROR


@inner
def total_weight(work: Ints, first: int, end: int) -> float:
    total = 0.0
    while first < end:
        few_turns()
        total, first = total + real(work[first + WEIGHT]), first + OUTCOME_SIZE
    return total
