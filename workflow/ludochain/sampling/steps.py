"""One step of a game that compiled rules play: run a node, and draw one of its outcomes."""

import numpy as np

from ludochain.arrays import Ints
from ludochain.compiled import inner
from ludochain.compiler import workspace as w
from ludochain.engine.nodes import ask, begin_move, end_of, real, run
from ludochain.sampling.streams import draw


@inner
def copy_row(words: Ints, row: int, into: Ints, first: int) -> None:
    for index in range(end_of(words, row) - row):
        into[first + index] = words[row + index]


@inner
def outcomes(work: Ints, entries: Ints, row: int, policy: int) -> tuple[int, int, int]:
    """A status, and where the node's outcomes begin and end, with a written policy's weights."""
    if row == w.ROWS:
        begin_move(work)
    status = run(work, entries, row)
    if policy > 0 and work[w.CHOICES] and not status:
        status = ask(work, entries, policy)
    return status, work[w.FIRST], work[w.NEXT_OUTCOME]


@inner
def uniform(stream: np.uint64, position: int) -> float:
    """From 0 up to 1."""
    return np.int64(draw(stream, position) >> np.uint64(11)) * 2.0**-53


@inner
def drawn(work: Ints, begin: int, end: int, stream: np.uint64, draws: int) -> tuple[int, bool]:
    """An outcome by its weight, and whether there was more than one to draw from."""
    total, possible, found = 0.0, 0, begin
    for outcome in range(begin, end, w.OUTCOME_SIZE):
        weight = real(work[outcome + w.WEIGHT])
        total = total + weight
        possible = possible + (weight > 0)
        found = outcome if weight else found
    if possible == 1:
        return found, False
    point, passed, taken = uniform(stream, draws) * total, 0.0, begin
    for outcome in range(begin, found, w.OUTCOME_SIZE):
        passed += real(work[outcome + w.WEIGHT])
        taken += w.OUTCOME_SIZE * int(passed <= point)
    return taken, True
