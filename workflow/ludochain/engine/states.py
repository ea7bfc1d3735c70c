"""A set of states, each packed into as few bits as its numbers need, and numbered as it is added.

A *field* is the kind of a state's row, or one of its words. Nothing says in advance how large the
numbers get. So when one does not fit its field, all the states are packed again in wider ones.

Rows and keys are passed to the functions here as `unchecked` addresses, so each is compiled once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ludochain.arrays import Array, Ints
from ludochain.compiled import few_turns, hot, inner, prefetch, unchecked
from ludochain.compiler.workspace import KIND_SHIFT, PLAYING
from ludochain.engine.nodes import MORE_STATES, kind_of
from ludochain.engine.rows import GOLDEN, same

# The columns of `StateTable.fields`: a field holds a number less LOW, at SHIFT in a key's WORD.
LOW, MASK, WORD, SHIFT = range(4)
TAG_MASK = 2**32 - 1
FULLEST = 0.6
FEWEST_SLOTS, CACHED_SLOTS = 2**12, 2**16
#: A field gets at most so many bits more than it needs.
MOST_SPARE_BITS = 64


class StateTable(NamedTuple):
    fields: Ints
    #: The packed states one after another, each of `width` words, and then room for more.
    keys: Ints
    width: int
    #: A hash table with linear probing. A slot has 32 bits. The low ones, as many as index a slot,
    #: hold a key's number plus one. The rest are a *tag* from its hash, to save reading most keys.
    slots: Array
    #: In an array of one, for kernels to change.
    size: Ints


@inner
def pack(fields: Ints, work: Ints, row: int, keys: Ints, first: int, width: int) -> bool:
    """Whether the state fits. An ending has only its kind."""
    kind, word, bits = kind_of(work, row), 0, 0
    fits = np.uint64(kind) <= np.uint64(fields[0, MASK])
    if kind != PLAYING:
        for each in range(width):
            keys[first + each] = 0 if each else kind
        return fits  # type: ignore[return-value]
    for field in range(1, len(fields)):
        code = work[row + field] - fields[field, LOW]
        fits &= np.uint64(code) <= np.uint64(fields[field, MASK])
        if fields[field, WORD] != word:
            keys[first + word], word, bits = bits, word + 1, 0
        bits |= code << fields[field, SHIFT]
    keys[first + word] = bits
    return fits  # type: ignore[return-value]


@inner
def unpack(fields: Ints, keys: Ints, first: int, work: Ints, row: int) -> None:
    kind = keys[first] & fields[0, MASK]
    work[row] = kind << KIND_SHIFT | (len(fields) - 1 if kind == PLAYING else 0)
    for field in range(1, len(fields)):
        code = keys[first + fields[field, WORD]] >> fields[field, SHIFT] & fields[field, MASK]
        work[row + field] = code + fields[field, LOW]


@inner
def _hash(keys: Ints, first: int, width: int) -> int:
    """From 0 to 2⁶³, since it gives both a slot and a tag."""
    bits = np.uint64(keys[first]) * GOLDEN
    for index in range(first + 1, first + width):
        few_turns()
        bits = ((bits >> np.uint64(29)) ^ bits ^ np.uint64(keys[index])) * GOLDEN
    return np.int64((((bits >> np.uint64(32)) ^ bits) * GOLDEN) >> np.uint64(1))  # type: ignore[return-value]


@inner
def _slot_of(table: StateTable, keys: Ints, first: int) -> tuple[int, int]:
    """Where the key is or would go, and what marks it there."""
    slots, held, width = unchecked(table.slots), unchecked(table.keys), table.width
    code, last = _hash(keys, first, width), len(table.slots) - 1
    slot, tag = code >> 31 & last, code & TAG_MASK & ~last
    while slots[slot]:
        if slots[slot] & ~last == tag:
            theirs = ((slots[slot] & last) - 1) * width
            if keys[first] == held[theirs] and (
                width == 1 or same(keys, first, first + width, held, theirs)
            ):
                break
        slot = (slot + 1) & last
    return slot, tag


@inner
def find(table: StateTable, keys: Ints, first: int) -> int:
    """The key's number, or -1."""
    return _number_in(table, _slot_of(table, keys, first)[0])


@inner
def _number_in(table: StateTable, slot: int) -> int:
    return (unchecked(table.slots)[slot] & len(table.slots) - 1) - 1  # type: ignore[no-any-return]


@inner
def expect(table: StateTable, keys: Ints, first: int, count: int) -> None:
    """Start loading what finding so many keys will read. A large table is mostly not in the cache,
    and loads that are made together wait together."""
    slots, last, width = unchecked(table.slots), len(table.slots) - 1, table.width
    if last < CACHED_SLOTS:
        return
    for key in range(first, first + count * width, width):
        prefetch(slots, _hash(keys, key, width) >> 31 & last)
    for key in range(first, first + count * width, width):
        number = _number_in(table, _hash(keys, key, width) >> 31 & last)
        prefetch(unchecked(table.keys), number * width)


@inner
def add_key(table: StateTable, keys: Ints, first: int) -> int:
    """The key's number, or `MORE_STATES`."""
    slot, tag = _slot_of(table, keys, first)
    if not table.slots[slot]:
        size = table.size[0]
        if (size + 2) * table.width > len(table.keys):
            return MORE_STATES
        for word in range(table.width):
            table.keys[size * table.width + word] = keys[first + word]
        table.slots[slot], table.size[0] = tag | size + 1, size + 1
    return _number_in(table, slot)


@hot
def _find_rows(table: StateTable, rows: Ints, key: Ints, numbers: Ints) -> None:
    words, packed = unchecked(rows), unchecked(key)
    for index in range(len(numbers)):
        fits = pack(table.fields, words, index * len(table.fields), packed, 0, table.width)
        numbers[index] = find(table, packed, 0) if fits else -1


def numbers_of(table: StateTable, rows: Ints) -> Ints:
    """The number of the state in each row, or -1 if it is not in the table."""
    numbers = np.empty(len(rows), np.int64)
    _find_rows(table, rows.ravel(), np.empty(table.width, np.int64), numbers)
    return numbers


@hot
def _index(table: StateTable) -> None:
    slots, keys = unchecked(table.slots), unchecked(table.keys)
    for number in range(table.size[0]):
        ahead = min(number + 16, table.size[0] - 1) * table.width
        prefetch(slots, _hash(keys, ahead, table.width) >> 31 & len(table.slots) - 1)
        slot, tag = _slot_of(table, keys, number * table.width)
        table.slots[slot] = tag | number + 1


@hot
def _unpack_rows(table: StateTable, numbers: Ints, rows: Ints) -> None:
    for index in range(len(numbers)):
        first, row = numbers[index] * table.width, index * len(table.fields)
        unpack(table.fields, table.keys, first, unchecked(rows), row)


@hot
def _pack_rows(fields: Ints, rows: Ints, keys: Ints, width: int) -> None:
    for index in range(len(rows) // len(fields)):
        pack(fields, unchecked(rows), index * len(fields), unchecked(keys), index * width, width)


class States:
    #: How many are unpacked at once.
    BATCH = 2**18

    def __init__(self, fields: Ints, keys: Ints) -> None:
        """`keys` has a row for each state."""
        #: The rows for which the fields were widened. They may not have been added yet.
        self._misfits: list[list[int]] = []
        self._hold(fields, keys, 2 * len(keys) if len(keys) < self.BATCH else len(keys))

    @classmethod
    def of(cls, rows: Ints) -> "States":
        """These states, which must all differ."""
        fields = _fields(
            rows[:, 1:].min(axis=0), rows[:, 1:].max(axis=0), int(rows[:, 0].max()) >> KIND_SHIFT
        )
        return cls(fields, _packed(fields, rows))

    def _hold(self, fields: Ints, keys: Ints, room: int) -> None:
        slots = max(FEWEST_SLOTS, 1 << int((room + 2) / FULLEST).bit_length())
        held = np.empty(int(slots * FULLEST) * keys.shape[1], np.int64)
        held[: keys.size] = keys.ravel()
        self.table = StateTable(
            fields, held, keys.shape[1], np.zeros(slots, np.uint32), np.array([len(keys)])
        )
        _index(self.table)

    def __len__(self) -> int:
        return int(self.table.size[0])

    @property
    def keys(self) -> Ints:
        return self.table.keys[: len(self) * self.table.width].reshape(-1, self.table.width)

    def rows(self, numbers: Ints) -> Ints:
        rows = np.empty((len(numbers), len(self.table.fields)), np.int64)
        _unpack_rows(self.table, numbers.astype(np.int64), rows.ravel())
        return rows

    def kinds(self, count: int) -> Ints:
        """The kind of row of each of the first so many."""
        return np.asarray(self.keys[:count, 0] & self.table.fields[0, MASK])

    def clear(self) -> None:
        self._hold(self.table.fields, self.keys[:0], 0)

    def batches(self) -> Iterator[Ints]:
        for first in range(0, len(self), self.BATCH):
            yield np.arange(first, min(len(self), first + self.BATCH), dtype=np.int32)

    def grow(self) -> None:
        """To twice the room."""
        fields, keys, room = self.table.fields, self.keys, len(self.table.slots)
        del self.table  # Two tables at once would be a large game's peak of memory.
        self._hold(fields, keys, room)

    def extent(self) -> tuple[Ints, Ints, int]:
        """The least and the greatest of each word, and the greatest kind."""
        ends, kind = [], PLAYING
        for rows in map(self.rows, self.batches()):
            kind = max(kind, int((kinds := rows[:, 0] >> KIND_SHIFT).max()))
            if len(words := rows[kinds == PLAYING, 1:].T.copy().T):
                ends += [words.min(axis=0), words.max(axis=0)]
        return np.min(ends, axis=0), np.max(ends, axis=0), kind

    def widen(self, row: list[int]) -> None:
        """Make this state fit too, along with every one for which room was made before."""
        self._misfits.append(row)
        # Without its slots, the table leaves room for the new keys.
        self.table = self.table._replace(slots=np.empty(0, np.uint32))
        low, high, kind = self.extent()
        for head, *words in self._misfits:
            kind = max(kind, head >> KIND_SHIFT)
            if head >> KIND_SHIFT == PLAYING:
                low, high = np.minimum(low, words), np.maximum(high, words)
        fields = _fields(low, high, kind)
        keys = np.empty((len(self), fields[-1, WORD] + 1), np.int64)
        for batch in self.batches():
            keys[batch] = _packed(fields, self.rows(batch))
        del self.table
        self._hold(fields, keys, len(keys) + 1)


def _packed(fields: Ints, rows: Ints) -> Ints:
    keys = np.empty((len(rows), fields[-1, WORD] + 1), np.int64)
    _pack_rows(fields, rows.ravel(), keys.ravel(), keys.shape[1])
    return keys


def _fields(low: Ints, high: Ints, kind: int) -> Ints:
    """The bits that a word has to spare are shared among its fields, which saves most repacking."""
    ends = list(zip([0, *low.tolist()], [max(kind, 3), *high.tolist()], strict=True))
    words: list[list[int]] = [[]]
    for least, most in ends:
        # A number that has gone below zero may go further.
        bits = min(64, max(1, (most - least).bit_length()) + (least < 0))
        if sum(words[-1]) + bits > 64:
            words.append([])
        words[-1].append(bits)
    fields: list[tuple[int, ...]] = []
    for word, widths in enumerate(words):
        growing = len(widths) - (word == 0)
        shift, extra = 0, min(MOST_SPARE_BITS, (64 - sum(widths)) // max(1, growing))
        for needed in widths:
            least, most = ends[len(fields)]
            bits = needed + extra if fields else needed  # The first field, the kind, gets no more.
            # A field starts at zero if it can. Otherwise it has room to go either way.
            from_zero = least >= 0 and most < 2**bits
            below = least if from_zero else (2**bits - 1 - most + least) // 2
            fields.append(((least - below) % 2**64, 2**bits - 1, word, shift))
            shift += bits
    return np.array(fields, np.uint64).view(np.int64)
