"""A rough time for the work that compiled rules do, from counts of it and never from a clock.

What rules cost varies a hundredfold, but follows the words of memory that they make for their
tuples and lists. On fourteen games, of 1.5 to 300 µs a move, these figures were within a factor of
two of the time on one core.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler import workspace as w
from ludochain.engine import moves
from ludochain.engine.moves import Move, open_call, open_move
from ludochain.engine.nodes import MORE_NODES, kind_of, run
from ludochain.engine.program import Program
from ludochain.engine.threads import Threads
from ludochain.engine.typed_program import TypedProgram
from ludochain.network.greedy import WHOLE_MOVE
from ludochain.policies.protocol import UNIFORM
from ludochain.sampling.steps import copy_row, drawn, outcomes

# In seconds: an outcome that is yielded, a word that is made, and an outcome that is valued.
AN_OUTCOME, A_WORD_MADE, AN_OUTCOME_VALUED = 80e-9, 3.5e-9, 5e-9
# A state that is valued, and each of its words in typed code and in dynamic code.
A_STATE, A_TYPED_WORD, A_DYNAMIC_WORD = 100e-9, 8e-9, 20e-9
# An example that is learned from, and each of its words.
AN_EXAMPLE, AN_EXAMPLES_WORD = 600e-9, 120e-9

SAMPLED_MOVES = 256
SECONDS, STATES, OUTCOMES = range(3)


class Cost(NamedTuple):
    """In seconds."""

    #: A greedy move that is opened at its start, and one that is opened at its first choice.
    whole_move: float
    move: float
    #: Learning from a move once.
    example: float
    #: For each outcome that the rules yield in greedy play.
    outcome: float


def cost_of(program: Program, states: Ints) -> Cost:
    """From a sample of the rows of some states that games reach."""
    rows = states[np.linspace(0, len(states) - 1, SAMPLED_MOVES).astype(int)]
    counts = np.zeros((2, 3))
    # A new thread has a new workspace, in which no results are kept from earlier work.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(Threads(program, 1).run, _count, rows, counts).result()
    counts /= len(rows)
    # A dynamic row may have any number of zeros after its state.
    words = 1 + np.flatnonzero(np.append(True, rows[:, 1:].any(axis=0)))[-1]
    a_word = A_TYPED_WORD if isinstance(program, TypedProgram) else A_DYNAMIC_WORD
    whole, from_choice = counts[:, SECONDS] + counts[:, STATES] * (A_STATE + a_word * words)
    return Cost(
        whole_move=whole,
        move=from_choice,
        example=AN_EXAMPLE + AN_EXAMPLES_WORD * words,
        outcome=max(whole / counts[0, OUTCOMES], from_choice / counts[1, OUTCOMES]),
    )


@inner
def seconds_of_node(work: Ints) -> float:
    """For the node that was run last."""
    made = max(0, work[w.NEXT_SCRATCH] - w.SCRATCH)
    return AN_OUTCOME * _outcomes_of_node(work) + A_WORD_MADE * made


@inner
def _outcomes_of_node(work: Ints) -> int:
    return 1 + (work[w.NEXT_OUTCOME] - work[w.FIRST]) // w.OUTCOME_SIZE  # type: ignore[no-any-return]


@hot
def _count(workspace: Ints, entries: Ints, move: Move, rows: Ints, counts: Floats) -> int:
    """A row of counts for whole moves, and one for moves from their first choice."""
    work = unchecked(workspace)
    counts[:] = 0
    for way in range(2):
        for index in range(len(rows)):
            copy_row(rows[index], 0, work, w.ROWS)
            row = _first_choice(work, entries, np.uint64(index), counts[way]) if way else w.ROWS
            if not row:
                continue
            status = open_call(work, entries, move, row) if way else open_move(work, entries, move)
            if status == MORE_NODES and len(move.states) < WHOLE_MOVE + moves.FEW:
                return status
            if status:  # It is very large, or has a fault that playing it will explain.
                counts[way, STATES] += WHOLE_MOVE
                counts[way, OUTCOMES] += WHOLE_MOVE
            else:
                _count_open_move(work, entries, move, counts[way])
    return 0


@inner
def _first_choice(work: Ints, entries: Ints, stream: np.uint64, counts: Floats) -> int:
    """Play a move until there is something to choose. Gives that node's row, or else 0."""
    row, draws = w.ROWS, 0
    while not draws or kind_of(work, row) >= w.FIRST_CALL:
        status, begin, end = outcomes(work, entries, row, UNIFORM)
        counts[SECONDS] += seconds_of_node(work)
        counts[OUTCOMES] += _outcomes_of_node(work)
        if status or begin == end:
            break
        if work[w.CHOICES] > 1:
            return row
        row, draws = work[drawn(work, begin, end, stream, draws)[0] + w.AFTER], draws + 1
    return 0


@inner
def _count_open_move(work: Ints, entries: Ints, move: Move, counts: Floats) -> None:
    """Each node that the next move would not reuse is run again, to see what it costs."""
    is_reused = move.counts[moves.REUSABLE] > 0
    counts[SECONDS] += AN_OUTCOME_VALUED * move.counts[moves.EDGES]
    counts[STATES] += move.counts[moves.STATES]
    for each in range(move.counts[moves.READERS if is_reused else moves.NODES]):
        node = move.readers[each] if is_reused else each * moves.NODE_SIZE
        run(work, entries, move.nodes[node + moves.OWN_ROW])
        counts[SECONDS] += seconds_of_node(work)
        counts[OUTCOMES] += _outcomes_of_node(work)
