"""A *block*: the transitions of some states, in the compact form that `sweeps.py` reads.

The array of values has a row for each state, and then spare rows for the calls of one move on each
thread. Each quantity has two columns: a lower bound on it, and a lower bound on its negative. So
every step rounds down, and the two bounds of a player who maximises are the other's, swapped.
"""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats, Ints
from ludochain.compiled import inner, unchecked
from ludochain.engine.moves import NO_EVENT

# A node: its flags, its transitions, and where their chances begin. Nodes may share both.
FLAGS, FIRST, END, FIRST_CHANCE, NODE_SIZE = range(5)
# A state's own node is the last of its move. Only a node with rewards has any to be read.
IS_CHOICE, IS_STATE, HAS_REWARDS = 1, 2, 4
# These are for `side_by_side.py`. A repeat is a reused move, without the nodes that it shares.
READS_STATE, MAKES_CALLS, IS_REPEAT = 8, 16, 32
# How much of a block is filled, where the chances of its last chance node begin, and the number of
# its last move if that can be reused.
STATES, NODES, EDGES, CHANCES, LAST_CHANCES, LAST_MOVE, FILLED_SIZE = range(7)
#: A value is asked for so many transitions before it is read, so a block has as many to spare.
AHEAD = 48


class SweepSettings(NamedTuple):
    """What is summed over a game."""

    #: For each column, the one that it is read from when the turn passes.
    passed: Ints
    #: The event whose amounts add to the quantities from this column on, and their sign.
    first_earning: int
    event: int
    sign: float
    #: The states under this number are terminal.
    terminals: int
    #: Any other state's value is kept times this, which is what it is worth a move before.
    discount: float


class Block(NamedTuple):
    nodes: Array
    #: For each transition: twice the row that it leads to, plus one if it reads `passed` columns.
    targets: Array
    chances: Floats
    #: For each transition, if there is an event.
    rewards: Floats
    filled: Ints

    @classmethod
    def empty(cls, edges: int, settings: SweepSettings) -> "Block":
        """It has room for so many transitions, even if each is a node's only one."""
        return cls(
            nodes=np.empty(edges * NODE_SIZE, np.int32),
            targets=np.empty(edges + AHEAD, np.int32),
            chances=np.empty(edges),
            rewards=np.empty(0 if settings.event == NO_EVENT else edges),
            filled=np.zeros(FILLED_SIZE, np.int64),
        )

    def with_room(self, edges: int, settings: SweepSettings) -> "Block":
        """An empty block. It is this one if that will do, since new memory is slow to write."""
        if len(self.chances) < edges:
            return Block.empty(edges, settings)
        self.filled[:] = 0
        return self

    def trimmed(self) -> "Block":
        nodes, edges, chances = self.filled[[NODES, EDGES, CHANCES]]
        sizes = nodes * NODE_SIZE, edges + AHEAD, chances, edges, FILLED_SIZE
        return Block._make(each[:size].copy() for each, size in zip(self, sizes, strict=True))


@inner
def close_node(block: Block, node: int, end: int, flags: int) -> None:
    """Make a node of the transitions that have been written after those that are filled.

    Unless it is a choice, their chances have been written in the same way.
    """
    nodes, filled, at = unchecked(block.nodes), unchecked(block.filled), node * NODE_SIZE
    first = filled[EDGES]
    if end - first == 1:
        flags |= IS_CHOICE  # The best of one is found sooner than its mean, and with no rounding.
    if not flags & IS_CHOICE and not _repeats_the_chances(block, end - first):
        filled[LAST_CHANCES] = filled[CHANCES]
        filled[CHANCES] += end - first
    nodes[at + FLAGS] = flags
    nodes[at + FIRST] = first
    nodes[at + END] = filled[EDGES] = end
    nodes[at + FIRST_CHANCE] = filled[LAST_CHANCES]


@inner
def _repeats_the_chances(block: Block, count: int) -> bool:
    """Most chance nodes throw the same dice as the one before."""
    chances, new, last = unchecked(block.chances), block.filled[CHANCES], block.filled[LAST_CHANCES]
    if new - last != count:
        return False
    for index in range(count):  # noqa: SIM110
        if chances[new + index] != chances[last + index]:
            return False
    return True
