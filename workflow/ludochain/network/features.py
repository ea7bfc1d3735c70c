"""A state as a list of features, whatever its shape.

A *feature* is a key and a number. The key is a hash of the way down to one part of the state, and
the number is that part. Text, `None` and the like go into the key instead, with the number 1.

A tuple's items are known by their places, and a bag's counts by their items. The items of a set
have no places, so they share a key. A tuple whose length varies is read in both ways. Its items may
be entries, such as `(column, height)`, and then the last part is also known by the others.

Typed and dynamic code give a state the same features, in any process.
"""

from collections.abc import Iterator
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from ludochain.arrays import Floats, Ints
from ludochain.compiled import inner
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.codec import MOST_ATOMS
from ludochain.compiler.dynamic.numbering import atom_name, digest_of
from ludochain.compiler.shapes import Fixed, Shape
from ludochain.engine.dynamic_program import DynamicProgram
from ludochain.engine.nodes import real
from ludochain.engine.program import Program
from ludochain.engine.typed_program import TypedProgram
from ludochain.network.columns import NO_COLUMN, Columns, column_of

#: Any more are left out.
MOST_FEATURES = 2**13
#: The most words that an entry may have, with the one that counts them.
ENTRY_WORDS = 5

# The keys that do not come from the state: one that is always there, the mover's view, and in a
# game against other policies, how many teams after the mover's the learner's comes.
BIAS, VIEW, ROLE, STATE = 1, 2, 3, 4
# Steps down from a container, besides its places.
LENGTH, MEMBER, ENTRY = -1, -2, -3

# How a word of typed code is read.
WHOLE, FLOAT, TEXT = range(3)

#: `read` has met an atom or a class that the `Reader` has yet to be told of.
UNKNOWN = -1


@inner
def child(key: int, step: int) -> int:
    """It has 62 bits, so that Python's integers give what the processor's do."""
    return (key * 0x2545F4914F6CDD1D + step + 0x1000) & (2**62 - 1)


class Reader(NamedTuple):
    """How to read the rows of one program."""

    #: For each word of a typed state: its key, and how it is read. Empty for dynamic code.
    keys: Ints
    forms: Ints
    #: The program numbers atoms and classes as it meets them, so they are known here by digests.
    #: 0 stands for none yet.
    atoms: Ints
    classes: Ints
    #: The number that each atom is, as a `Fraction` is, or else NaN.
    atom_numbers: Floats

    @classmethod
    def of(cls, program: Program) -> Self:
        words: list[tuple[int, int]] = []
        if isinstance(program, TypedProgram):
            words = list(_typed_words(program.unit.state, STATE))[: MOST_FEATURES - 3]
        keys, forms = np.array(words, np.int64).reshape(-1, 2).T.copy()
        atoms, classes = np.zeros(2 * MOST_ATOMS, np.int64), np.zeros(v.KINDS, np.int64)
        reader = cls(keys, forms, atoms, classes, np.zeros(len(atoms)))
        reader.update(program)
        return reader

    def update(self, program: Program) -> None:
        """Take in the atoms and the classes that the program has met so far."""
        atoms: dict[int, Any]
        if isinstance(program, DynamicProgram):
            atoms = program.unit.codec.atoms.copy()
            for kind, (record, _) in program.unit.codec.records.copy().items():
                self.classes[kind] = digest_of(atom_name(record))
        else:
            atoms = {number: program.codec.text(number) for number in range(program.event_names)}
        for number, atom in atoms.items():
            if not self.atoms[number]:
                self.atom_numbers[number] = float(atom) if isinstance(atom, Real) else np.nan
                self.atoms[number] = digest_of(atom_name(atom))


def _typed_words(shape: Shape, key: int) -> Iterator[tuple[int, int]]:
    if isinstance(shape, Fixed):
        for place, part in enumerate(shape.parts):
            yield from _typed_words(part, child.py_func(key, place))  # type: ignore[attr-defined]
    else:
        yield key, {"float": FLOAT, "str": TEXT}.get(str(shape), WHOLE)


class Features(NamedTuple):
    """Room for one state's."""

    key: Ints
    number: Floats
    #: While a dynamic state is read: where each feature's part is in its row.
    offset: Ints

    @classmethod
    def empty(cls) -> Self:
        keys, offsets = np.zeros((2, MOST_FEATURES), np.int64)
        return cls(keys, np.zeros(MOST_FEATURES), offsets)


@inner
def read(
    words: Ints, first: int, view: int, role: int, reader: Reader, columns: Columns, found: Features
) -> int:
    """Read the state whose words begin at `first`. Gives its number of features, or `UNKNOWN`."""
    found.key[0], found.key[1], found.key[2] = BIAS, child(VIEW, view), child(ROLE, role)
    found.number[0] = found.number[1] = found.number[2] = 1.0
    if not len(reader.keys):
        return _read_spelt(words, first, reader, columns, found, 3)
    for index in range(len(reader.keys)):
        key, word = reader.keys[index], words[first + index]
        number = real(word) if reader.forms[index] == FLOAT else float(word)
        if reader.forms[index] == TEXT:
            key, number = child(key, reader.atoms[word]), 1.0
        found.key[3 + index], found.number[3 + index] = key, number
    return 3 + len(reader.keys)


@inner
def _read_spelt(
    words: Ints, first: int, reader: Reader, columns: Columns, found: Features, done: int
) -> int:
    """Breadth first. Each part gives one feature, so the list of features is also the queue."""
    found.key[done], found.offset[done] = STATE, first
    count = done + 1
    while done < count:
        key, at = found.key[done], found.offset[done]
        tag, held = words[at] & v.TAG, words[at] >> v.TAG_BITS
        number = float(held)
        if tag == v.CONTAINER:
            kind = (words[at] & v.FORM) >> v.TAG_BITS
            if v.FIRST_RECORD <= kind < v.FIRST_NAMED:
                if not reader.classes[kind]:
                    return UNKNOWN
                key = child(key, reader.classes[kind])
            count = _queue_items(words, at, key, reader, columns, found, count)
            if count == UNKNOWN:
                return UNKNOWN
            key, number = child(key, LENGTH), float(words[at] >> v.FORM_BITS)
        elif tag == v.FLOAT:
            number = real(held << v.HALF_BITS | words[at + 1] >> v.TAG_BITS)
        elif _is_atom(words[at]):
            if not reader.atoms[held]:
                return UNKNOWN
            number = reader.atom_numbers[held]
            if np.isnan(number):
                key, number = child(key, reader.atoms[held]), 1.0
        found.key[done], found.number[done] = key, number
        done += 1
    return count


@inner
def _queue_items(
    words: Ints, at: int, key: int, reader: Reader, columns: Columns, found: Features, count: int
) -> int:
    kind, size = (words[at] & v.FORM) >> v.TAG_BITS, words[at] >> v.FORM_BITS
    has_places = kind != v.FROZENSET
    # Only what varies gets a column.
    varies = kind == v.TUPLE and column_of(columns, child(key, LENGTH)) != NO_COLUMN
    item = at + 1
    for place in range(size // 2 if kind == v.BAG else size):
        end = _end_of(words, item)
        if kind == v.BAG:
            name = _name(words, item, end, reader)
            if not name:
                return UNKNOWN
            count = _queued(found, count, child(key, name), end)
            item = end + 1
            continue
        if has_places:
            count = _queued(found, count, child(key, place), item)
        if varies or not has_places:
            count = _queued(found, count, child(key, MEMBER), item)
            if 2 < end - item <= ENTRY_WORDS and words[end - 1] & v.TAG != v.FLOAT:
                name = _name(words, item, end - 1, reader)
                if not name:
                    return UNKNOWN
                count = _queued(found, count, child(child(key, ENTRY), name), end - 1)
        item = end
    return count


@inner
def _queued(found: Features, count: int, key: int, offset: int) -> int:
    """What there is no room for is left out."""
    if count == MOST_FEATURES:
        return count
    found.key[count], found.offset[count] = key, offset
    return count + 1


@inner
def _is_atom(word: int) -> bool:
    return word & v.TAG == v.SYMBOL or word & v.TAG == v.OBJECT


@inner
def _end_of(words: Ints, at: int) -> int:
    """Where the value that is spelt from this word on ends."""
    values = 1
    while values:
        tag = words[at] & v.TAG
        values += (words[at] >> v.FORM_BITS if tag == v.CONTAINER else 0) - 1
        at += 2 if tag == v.FLOAT else 1
    return at


@inner
def _name(words: Ints, first: int, end: int, reader: Reader) -> int:
    """A hash of some words, or 0 if they have an unknown atom."""
    name = 1
    for at in range(first, end):
        step = words[at]
        if _is_atom(step):
            step = reader.atoms[step >> v.TAG_BITS]
            if not step:
                return 0
        elif step & v.TAG == v.CONTAINER:
            step >>= v.FORM_BITS
        name = child(name, step)
    return name
