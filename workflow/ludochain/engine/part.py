"""The arrays into which compiled rules are listed, a batch of states at a time."""

from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiler import workspace as w

#: A kernel returns after about so many transitions, for the limits to be checked.
BATCH = 2**18
#: For a batch and one more move, which can have a few more marks than outcomes.
ROOM = BATCH + (w.SCRATCH - w.MARKS) // w.MARK_SIZE

# The columns of a tally. It has a row for the nodes that are states and one for those that are
# calls.
NODES, TRANSITIONS, MARKS, CHOICES = range(4)


class Part(NamedTuple):
    """Some nodes in a row, with their transitions, marks and choices. While a kernel fills them,
    each array has the states' first and the calls' from `ROOM` on."""

    #: For each node: its transitions, and whether they are choices.
    width: Array
    choice: Array
    #: For each transition. A call is a negative target: the first one is -1.
    target: Array
    weight: Array
    ends_turn: Array
    #: For each mark. The transition is counted from the part's first.
    marked: Array
    name: Array
    amount: Array
    #: For each choice: offsets in the two `RowSet`s, and each policy's weight.
    label: Array
    call: Array
    answers: Array

    @classmethod
    def empty(cls, policies: int) -> "Part":
        kinds = "i4", "?", "i4", "f8", "?", "i4", "i4", "f8", "i4", "i4"
        columns = [np.empty(2 * ROOM, kind) for kind in kinds]
        return cls._make([*columns, np.empty((2 * ROOM, policies))])

    def filled(self, side: int, tally: Ints) -> "Part":
        """What a kernel has written for the states, on side 0, or for the calls."""
        sizes = zip(self, tally[side].repeat([2, 3, 3, 3]), strict=True)
        return Part._make(column[side * ROOM :][:size] for column, size in sizes)

    def shortened(self, transitions: int, marks: int) -> "Part":
        """With only the first so many."""
        return self._replace(
            target=self.target[:transitions],
            weight=self.weight[:transitions],
            ends_turn=self.ends_turn[:transitions],
            marked=self.marked[:marks],
            name=self.name[:marks],
            amount=self.amount[:marks],
        )
