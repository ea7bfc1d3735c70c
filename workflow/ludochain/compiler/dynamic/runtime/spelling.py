"""Spells values as runs of words, and reads them back. `layout.py` has the format."""

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.marks import inlined, memory
from ludochain.compiler.dynamic.runtime.heap import (
    EXACT_BITS,
    MAGNITUDE,
    allocate,
    bits_of,
    count_of,
    families_in,
    families_within,
    family_of,
    first_of,
    header_of,
    integer,
    is_among,
    is_whole,
    kind_of,
    made,
    move_words,
    part,
    real,
    without_negative_zero,
)
from ludochain.compiler.dynamic.runtime.machine import check_depth, float_of, stop, whole_part

GOLDEN = 0x9E3779B97F4A7C15 - 2**64
HASH_MASK = 2**34 - 1
#: A constant dict of more words than this gets a hash table.
SMALL_DICT = 16

# How `read` makes containers.
CHANGEABLE, FROZEN, CONSTANT = range(3)


@inlined
def spell(value: int, at: int, refers: int) -> int:
    """Write a value from this offset on, and give its end.

    Unless it `refers` to constants by their ordinals, it is a state or a label, and has no -0.0.
    """
    if at + 2 > memory[v.LIMIT]:
        stop(w.Fault.FULL)
    tag = value & v.TAG
    if tag == v.FLOAT:
        bits = bits_of(value) if refers else without_negative_zero(bits_of(value))
        memory[at] = bits >> v.HALF_BITS << v.TAG_BITS | v.FLOAT
        memory[at + 1] = (bits & v.HALF_MASK) << v.TAG_BITS | v.FLOAT
        return at + 2
    if tag != v.CONTAINER:
        memory[at] = value
        return at + 1
    return spell_container(value, at, refers)


def spell_container(value: int, at: int, refers: int) -> int:
    header, count, first = header_of(value), count_of(value), first_of(value)
    if refers and header >= v.CONSTANTS and (count > v.LONG or is_among(value, v.MUTABLE)):
        memory[at] = memory[header + v.ORDINAL] << v.TAG_BITS | v.REFERENCE
        return at + 1
    check_depth()
    memory[v.MET] |= 1 << family_of(value)
    memory[at], at, limit = count << v.FORM_BITS | value & v.FORM, at + 1, memory[v.LIMIT]
    for index in range(count):
        item = memory[first + index]
        if item & v.TAG < v.FLOAT and at < limit:
            memory[at], at = item, at + 1
        else:
            at = spell(item, at, refers)
    return at


@inlined
def spell_within(value: int, at: int, limit: int, refers: int) -> int:
    memory[v.LIMIT], memory[v.MET] = limit, 0
    return spell(value, at, refers)


def read(how: int) -> int:
    """The value that is spelt at the cursor, which is left after it."""
    at = memory[v.CURSOR]
    word, memory[v.CURSOR] = memory[at], at + 1
    tag = word & v.TAG
    if tag == v.FLOAT:
        memory[v.CURSOR] = at + 2
        return real(word >> v.TAG_BITS << v.HALF_BITS | memory[at + 1] >> v.TAG_BITS)
    if tag == v.REFERENCE:
        return memory[memory[v.SHARED] + (word >> v.TAG_BITS)]
    if word == v.THE_STATE:
        state = the_state()
        memory[v.CURSOR] = at + 1
        return state
    if tag != v.CONTAINER:
        return word
    count = word >> v.FORM_BITS
    found = made(kind_of(word), count)
    header, first, at = header_of(found), first_of(found), at + 1
    if how == CONSTANT:
        memory[header + v.ORDINAL] = memory[v.SHARED_COUNT]
        memory[memory[v.SHARED] + memory[v.SHARED_COUNT]] = found
        memory[v.SHARED_COUNT] += 1
    for index in range(count):
        if memory[at] & v.TAG < v.FLOAT:
            memory[first + index], at = memory[at], at + 1
        else:
            memory[first + index] = read_at(at, how)
            at = memory[v.CURSOR]
    memory[v.CURSOR] = at
    if how != CHANGEABLE:
        memory[header + v.ROOM] = v.READ_ONLY
    if is_among(found, v.SETS):
        memory[header + v.INDEX] = families_within(found)
    elif how == CONSTANT and count > SMALL_DICT and is_among(found, v.DICTS):
        index_keys(found)
    return found


def read_at(at: int, how: int) -> int:
    memory[v.CURSOR] = at
    return read(how)


def value_in(header: int) -> int:
    """The value of the row that a word of the workspace's header points to."""
    return read_at(memory[header] + 1, FROZEN)


def the_state() -> int:
    """The state at which the move began."""
    if memory[v.STATE_VALUE] == v.UNSET:
        memory[v.STATE_VALUE] = value_in(w.STATE)
    return memory[v.STATE_VALUE]


def are_same_words(first: int, second: int, count: int) -> int:
    index = 0
    while index < count and memory[first + index] == memory[second + index]:
        index += 1
    return index == count


@inlined
def mixed(code: int, word: int) -> int:
    return (code >> 29 ^ code ^ word) * GOLDEN


@inlined
def finished(code: int) -> int:
    return mixed(code, 0) >> 30 & HASH_MASK


def hash_of(value: int) -> int:
    """Equal values have equal hashes, unless there is an OBJECT in them."""
    if is_whole(value):
        return value & ~v.TAG
    if value & v.TAG == v.FLOAT:
        bits = without_negative_zero(bits_of(value))
        if bits & MAGNITUDE <= EXACT_BITS and float_of(whole_part(bits)) == bits:
            return integer(whole_part(bits))
        return bits
    if value & v.TAG != v.CONTAINER:
        return value
    code = 1
    for index in range(count_of(value)):
        code = mixed(code, hash_of(part(value, index)))
    return code


def index_keys(table: int) -> None:
    """The index is a mask, and then slots that each hold the index of a value, or 0."""
    size = SMALL_DICT
    while size < count_of(table):
        size *= 2
    slots = allocate(1 + size) + 1
    memory[slots - 1] = size - 1
    for slot in range(size):
        memory[slots + slot] = 0
    for index in range(0, count_of(table), 2):
        if families_in(part(table, index)) >> v.OPAQUE & 1:
            return
        slot = finished(hash_of(part(table, index))) & size - 1
        while memory[slots + slot]:
            slot = slot + 1 & size - 1
        memory[slots + slot] = index + 1
    memory[header_of(table) + v.INDEX] = slots


def load_constants() -> None:
    """Python has spelt a tuple of them at the cursor, and said where they are to go."""
    constants = read(CONSTANT)
    move_words(first_of(constants), v.POOL, count_of(constants))
