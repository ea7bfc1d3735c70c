"""The labels of choices and the calls that offer them, kept once each while states are listed."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import hot, inner, unchecked
from ludochain.compiler.obstacle import Obstacle
from ludochain.compiler.shapes import Fixed, is_copied, width
from ludochain.compiler.workspace import FIRST_CALL, KIND_SHIFT, LENGTH_MASK, ROWS, SCRATCH, SIZE
from ludochain.engine.nodes import MORE_ROWS, end_of, kind_of
from ludochain.engine.program import Program
from ludochain.engine.rows import LANES, hashed, same
from ludochain.model.names import name_of

if TYPE_CHECKING:
    from ludochain.engine.typed_program import TypedProgram

# A call's name leaves out an argument that is the state. In place of that argument's offset: it
# cannot be the state, or only Python can tell.
NEVER, UNSURE = -1, -2


class RowSet(NamedTuple):
    #: The first word says how many are in use, and the second how many rows they hold.
    words: Ints
    slots: Ints

    @classmethod
    def empty(cls, size: int = 2**10) -> "RowSet":
        return cls(np.append([2, 0], np.zeros(4 * size, np.int64)), np.zeros(size, np.int64))

    def grown(self) -> "RowSet":
        _add_all(larger := RowSet.empty(4 * len(self.slots)), self.words)
        return larger

    def rows(self) -> dict[int, list[int]]:
        """By their offsets."""
        words, found, row = self.words[: self.words[0]].tolist(), {}, 2
        while row < len(words):
            found[row] = words[row : row + 1 + (words[row] & LENGTH_MASK)]
            row += len(found[row])
        return found


@inner
def add_row(rows: RowSet, work: Ints, row: int) -> int:
    """Its offset in the set, or `MORE_ROWS`."""
    words, slots, end = unchecked(rows.words), rows.slots, end_of(work, row)
    slot = hashed(work, row, end) & len(slots) - 1
    while slots[slot] and not same(work, row, end, words, slots[slot]):
        slot = (slot + 1) & len(slots) - 1
    if not slots[slot]:
        # A comparison may read a few words past the last row.
        if words[0] + end - row + LANES > len(rows.words) or 2 * words[1] > len(slots):
            return MORE_ROWS
        for index in range(end - row):
            words[words[0] + index] = work[row + index]
        slots[slot], words[0], words[1] = words[0], words[0] + end - row, words[1] + 1
    return slots[slot]  # type: ignore[no-any-return]


@hot
def _add_all(rows: RowSet, words: Ints) -> None:
    row = 2
    while row < words[0]:
        add_row(rows, unchecked(words), row)
        row = end_of(words, row)


@inner
def add_call(calls: RowSet, work: Ints, row: int, state_at: Ints) -> int:
    """Calls that differ only in the state share a row. Its last word says that it was blanked."""
    offset = state_at[kind_of(work, row)]
    size = end_of(work, row) - row
    state = end_of(work, ROWS) - ROWS
    if size + state >= SIZE - SCRATCH:
        return MORE_ROWS
    for index in range(size):
        work[SCRATCH + index] = work[row + index]
    blanked = offset >= 0 and same(work, ROWS + 1, ROWS + state, work, row + 1 + offset)
    for index in range(state - 1 if blanked else 0):
        work[SCRATCH + 1 + offset + index] = 0
    for index in range(state if offset == UNSURE else 0):
        work[SCRATCH + size] = work[ROWS + index]
        size += 1
    work[SCRATCH + size] = blanked
    work[SCRATCH] = kind_of(work, row) << KIND_SHIFT | size
    return add_row(calls, work, SCRATCH)


def state_offsets(program: "TypedProgram") -> Ints:
    """For each kind of call, where its row may hold the state."""
    found = np.full(len(program.entries), NEVER)
    for kind, (_, shape) in enumerate(program.rows.calls, FIRST_CALL):
        if names := program.parameters(kind):
            index = names.index(program.source.state_argument(names))
            before = Fixed(shape.parts[:index])
            if carried := program.generator(kind).carried:
                found[kind] = NEVER if carried == {names[index]} else UNSURE
            elif shape.parts[index] == program.unit.state and not is_copied(before):
                found[kind] = width(before)
            elif shape.parts[index] == program.unit.state or "Items" in repr(shape.parts[index]):
                found[kind] = UNSURE
    return found


def named(program: Program, labels: RowSet, calls: RowSet) -> tuple[Array, Ints, Ints]:
    """All their texts, and for each offset in either set its index among those."""
    given = {offset: program.label(row) for offset, row in labels.rows().items()}
    names = {offset: name_of(label) for offset, label in given.items()}
    if len(set(names.values())) != len(set(given.values())) or len(set(given.values())) < len(
        given
    ):
        raise Obstacle("two labels are equal or read the same, as 1 and 1.0 do. Give them one type")
    state_at, size = program.state_offsets, len(program.start)

    def call_name(row: list[int]) -> str:
        state: Hashable = object()
        if (offset := state_at[row[0] >> KIND_SHIFT]) == UNSURE:
            state = program.state(row[-1 - size : -1])
        elif row[-1]:
            state = program.state([0, *row[1 + offset :]])
        return program.call_name(row[:-1], state)

    called = {0: ""} | {offset: call_name(row) for offset, row in calls.rows().items()}
    texts, indices = np.unique([*names.values(), *called.values()], return_inverse=True)
    label, call = np.zeros(labels.words[0], np.int32), np.zeros(calls.words[0], np.int32)
    label[list(names)], call[list(called)] = np.split(indices, [len(names)])
    return texts, label, call
