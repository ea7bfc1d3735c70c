"""Sweep states that do not lead to each other, and evaluate the calls that they share only once.

The block has a reused move in full, and then for each repeat only the nodes that read the state.
Every other node leads only to calls, in the same way for all. So it is evaluated on vectors with an
item for each state, by the same code as for one, which gives the same digits.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from ludochain.arrays import Floats
from ludochain.compiled import few_turns, hot, inner, unchecked
from ludochain.solve.large.blocks import (
    END,
    FIRST,
    FLAGS,
    IS_REPEAT,
    IS_STATE,
    MAKES_CALLS,
    NODE_SIZE,
    NODES,
    READS_STATE,
    Block,
    SweepSettings,
)
from ludochain.solve.large.sweeps import backed_up, discounted, sweep_rows
from ludochain.vector_types import VectorType

#: The states that are evaluated at once.
LANES = 8
#: With one quantity, a node has two bounds.
ONE_QUANTITY = 2, 0, 0


def sweep_side_by_side(
    block: Block, settings: SweepSettings, values: Floats, own: int, call_rows: int
) -> None:
    """The values are of one quantity. The calls' rows come first, and the states' from `own`."""
    # The processor loads a vector from a multiple of its size.
    room = np.zeros((2 * call_rows + 1) * LANES)
    lanes = room[-room.ctypes.data // room.itemsize % LANES :]
    _sweep(block, settings, values, own, call_rows, lanes)


@intrinsic  # type: ignore[untyped-decorator]
def _as_vectors(_: Any, floats: Any) -> Any:
    kind = VectorType(types.float64, LANES)

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.bitcast(operands[0], kind.ir.as_pointer())

    return types.CPointer(kind)(floats), generate


@hot
def _sweep(
    block: Block, settings: SweepSettings, values: Floats, own: int, call_rows: int, room: Floats
) -> None:
    nodes, value, lanes = unchecked(block.nodes), unchecked(values), unchecked(room)
    node, end = 0, block.filled[NODES] * NODE_SIZE
    while node < end:
        whole = node
        _, node = sweep_rows(block, settings, value, 2, own, own + 1, 0, whole)
        own, after = own + 1, node
        while node < end and nodes[node + FLAGS] & IS_REPEAT:
            size, count = NODE_SIZE, 1
            while not nodes[node + size - NODE_SIZE + FLAGS] & IS_STATE:
                size += NODE_SIZE
            while count < LANES and node + count * size < end:
                if not nodes[node + count * size + FLAGS] & IS_REPEAT:
                    break
                count += 1
            repeats = node, size, count
            _evaluate(block, settings, value, lanes, (whole, after), repeats, own, call_rows)
            node, own = node + count * size, own + count


@inner
def _evaluate(
    block: Block,
    settings: SweepSettings,
    value: Floats,
    lanes: Floats,
    whole: tuple[int, int],
    repeats: tuple[int, int, int],
    own: int,
    call_rows: int,
) -> None:
    """`whole` has the offsets of the full move's nodes. `repeats` has the offset of the first
    repeat's, how far apart the repeats are, and their number."""
    nodes, vectors = unchecked(block.nodes), _as_vectors(lanes)
    (reader, size, count), index = repeats, 0
    for node in range(whole[0], whole[1], NODE_SIZE):
        if not nodes[node + FLAGS] & READS_STATE:
            vectors[index], vectors[index + 1] = backed_up(block, node, vectors, ONE_QUANTITY, True)
            index += 2
            continue
        for lane in range(count):
            few_turns()
            at = reader + lane * size
            if nodes[at + FLAGS] & MAKES_CALLS:
                _take_calls(block, at, lanes, lane, value, call_rows)
            low, negated = backed_up(block, at, value, ONE_QUANTITY, True)
            lanes[index * LANES + lane], lanes[(index + 1) * LANES + lane] = low, negated
            if nodes[at + FLAGS] & IS_STATE:
                row = 2 * (own + lane)
                value[row], value[row + 1] = (
                    discounted(low, settings),
                    discounted(negated, settings),
                )
        reader, index = reader + NODE_SIZE, index + 2


@inner
def _take_calls(
    block: Block, node: int, lanes: Floats, lane: int, value: Floats, call_rows: int
) -> None:
    """Copy one state's values of the calls that this node makes to the calls' own rows."""
    for edge in range(block.nodes[node + FIRST], block.nodes[node + END]):
        index = block.targets[edge]
        if index < 2 * call_rows:
            value[index] = lanes[index * LANES + lane]
            value[index + 1] = lanes[(index + 1) * LANES + lane]
