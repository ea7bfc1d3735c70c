"""Makes values, and reads their parts. What a node makes is dropped when the next one is run."""

from struct import pack, unpack

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.marks import fallback, inlined, memory
from ludochain.compiler.dynamic.runtime.machine import (
    call_at,
    check_depth,
    float_of,
    require,
    stop,
)

#: A float holds every whole number up to this.
EXACT = 2**53
#: Without its sign, a float's bits are ordered as its size is.
MAGNITUDE = 2**63 - 1
INFINITY: int = unpack("q", pack("d", float("inf")))[0]
EXACT_BITS: int = unpack("q", pack("d", EXACT))[0]
LEAST_ROOM = 8


@inlined
def allocate(words: int) -> int:
    first = memory[w.NEXT_SCRATCH]
    if words > memory[v.END] - first:
        stop(w.Fault.FULL)
    memory[w.NEXT_SCRATCH] = first + words
    return first


@inlined
def move_words(source: int, target: int, count: int) -> None:
    for index in range(count):
        memory[target + index] = memory[source + index]


@inlined
def count_repeats(count: int) -> None:
    memory[v.REPEATS] += count


# Numbers


@inlined
def boolean(holds: int) -> int:
    return v.TRUE if holds else v.FALSE


@inlined
def integer(number: int) -> int:
    return number << v.TAG_BITS


@inlined
def is_whole(value: int) -> int:
    return value & v.TAG <= v.BOOL


@inlined
def is_number(value: int) -> int:
    return is_whole(value) or value & v.TAG == v.FLOAT


@inlined
def whole(value: int) -> int:
    """The number of a value that must be whole."""
    require(is_whole(value))
    return value >> v.TAG_BITS


@inlined
def real(bits: int) -> int:
    """The value of a float."""
    if bits & MAGNITUDE > INFINITY:
        stop(w.Fault.NOT_A_NUMBER)
    offset = allocate(1)
    memory[offset] = bits
    return offset << v.TAG_BITS | v.FLOAT


@inlined
def bits_of(number: int) -> int:
    """Any number as a float."""
    held = number >> v.TAG_BITS
    if number & v.TAG == v.FLOAT:
        return memory[held]
    if not -EXACT <= held <= EXACT:
        stop(w.Fault.OVERFLOW)
    return float_of(held)


@inlined
def without_negative_zero(bits: int) -> int:
    return bits if bits & MAGNITUDE else 0


@inlined
def is_text(value: int) -> int:
    return value & (v.TAG | v.IS_TEXT) == v.SYMBOL | v.IS_TEXT


# Containers


@inlined
def kind_of(container: int) -> int:
    return (container & v.FORM) >> v.TAG_BITS


@inlined
def is_kind(value: int, kind: int) -> int:
    return value & v.FORM == kind << v.TAG_BITS | v.CONTAINER


@inlined
def is_tuple_or_list(value: int) -> int:
    """Their kinds are 0 and 1. A `NamedTuple` does not count."""
    return value & v.FORM & ~(v.LIST << v.TAG_BITS) == v.CONTAINER


@inlined
def family_of(value: int) -> int:
    if value & v.TAG == v.CONTAINER:
        kind = kind_of(value)
        return kind if kind < v.FIRST_RECORD else v.RECORD if kind < v.FIRST_NAMED else v.TUPLE
    if is_number(value):
        return v.NUMBER
    return v.OPAQUE if value & v.TAG == v.OBJECT else v.SYMBOLIC


@inlined
def is_among(value: int, families: int) -> int:
    if not families >> v.NUMBER and value & v.TAG != v.CONTAINER:
        return False
    return families >> family_of(value) & 1


@inlined
def header_of(container: int) -> int:
    return container >> v.FORM_BITS


@inlined
def count_of(container: int) -> int:
    return memory[header_of(container) + v.COUNT]


@inlined
def first_of(container: int) -> int:
    return memory[header_of(container) + v.FIRST]


@inlined
def part(container: int, index: int) -> int:
    return memory[first_of(container) + index]


@inlined
def put(container: int, index: int, value: int) -> None:
    memory[first_of(container) + index] = value


@inlined
def made(kind: int, count: int) -> int:
    """A container whose items are yet to be put in."""
    header = allocate(v.HEADER_SIZE + count)
    memory[header + v.COUNT], memory[header + v.FIRST] = count, header + v.HEADER_SIZE
    memory[header + v.ROOM], memory[header + v.INDEX] = count, 0
    return header << v.FORM_BITS | kind << v.TAG_BITS | v.CONTAINER


@inlined
def empty(kind: int) -> int:
    found = made(kind, LEAST_ROOM)
    memory[header_of(found) + v.COUNT] = 0
    return found


def single(only: int) -> int:
    found = made(v.TUPLE, 1)
    put(found, 0, only)
    return found


@inlined
def pair(first: int, second: int) -> int:
    found = made(v.TUPLE, 2)
    put(found, 0, first)
    put(found, 1, second)
    return found


def triple(first: int, second: int, third: int) -> int:
    found = made(v.TUPLE, 3)
    put(found, 0, first)
    put(found, 1, second)
    put(found, 2, third)
    return found


@inlined
def as_kind(container: int, kind: int) -> int:
    """The same words as another kind. Nothing may use them as the first kind afterwards."""
    return container & ~v.FORM | kind << v.TAG_BITS | v.CONTAINER


@inlined
def section(container: int, kind: int, first: int, count: int) -> int:
    found = made(kind, count)
    move_words(first_of(container) + first, first_of(found), count)
    return found


@inlined
def copied(container: int, kind: int) -> int:
    found = section(container, kind, 0, count_of(container))
    if v.SETS >> min(kind, v.RECORD) & 1:
        memory[header_of(found) + v.INDEX] = memory[header_of(container) + v.INDEX]
    return found


@inlined
def converted(container: int, kind: int) -> int:
    """A tuple or a list with the items of a container that has just been made."""
    if is_tuple_or_list(container) and memory[header_of(container) + v.ROOM] >= 0:
        return as_kind(container, kind)
    return copied(container, kind)


def iterator_over(items: int) -> int:
    """The items must not change."""
    found = made(v.ITERATOR, 0)
    memory[header_of(found) + v.COUNT] = count_of(items)
    memory[header_of(found) + v.FIRST] = first_of(items)
    return found


@inlined
def families_in(value: int) -> int:
    """The families of a value and of all that it holds."""
    if value & v.TAG != v.CONTAINER:
        return 1 << family_of(value)
    return 1 << family_of(value) | families_within(value)


def families_within(container: int) -> int:
    check_depth()
    found = 0
    for index in range(count_of(container)):
        item = part(container, index)
        if item & v.TAG == v.INT:
            found |= 1 << v.NUMBER
        elif is_kind(item, v.TUPLE) and count_of(item) and holds_only_ints(item):
            found |= 1 << v.NUMBER | 1 << v.TUPLE
        else:
            found |= families_in(item)
    return found


@inlined
def holds_only_ints(container: int) -> int:
    tags = 0
    for index in range(count_of(container)):
        tags |= part(container, index)
    return tags & v.TAG == v.INT


# Changing them


@fallback
def make_room(container: int, count: int) -> None:
    header = header_of(container)
    first = allocate(2 * count)
    move_words(memory[header + v.FIRST], first, memory[header + v.COUNT])
    memory[header + v.FIRST], memory[header + v.ROOM] = first, 2 * count


@inlined
def push(container: int, value: int) -> None:
    """Add to the end of a container that is known to be changeable."""
    header = header_of(container)
    count = memory[header + v.COUNT]
    if count == memory[header + v.ROOM]:
        make_room(container, count + 2)
    memory[memory[header + v.FIRST] + count], memory[header + v.COUNT] = value, count + 1


def push_all(container: int, items: int) -> None:
    for index in range(count_of(items)):
        push(container, part(items, index))


def insert_at(container: int, index: int, value: int) -> None:
    push(container, value)
    at, first = count_of(container) - 1, first_of(container)
    while at > index:
        memory[first + at] = memory[first + at - 1]
        at -= 1
    memory[first + index] = value


def remove_at(container: int, index: int, count: int) -> None:
    first, left = first_of(container) + index, count_of(container) - count
    move_words(first + count, first, left - index)
    memory[header_of(container) + v.COUNT] = left


@inlined
def will_change(container: int) -> None:
    """Every change that the rules make to a container begins here."""
    header = header_of(container)
    if memory[header + v.ROOM] < 0:
        stop(w.Fault.READ_ONLY)
    memory[v.OLDEST_CHANGED] = min(memory[v.OLDEST_CHANGED], header)


def refill(container: int, contents: int) -> int:
    """Give a container the contents of another, which nothing else uses."""
    will_change(container)
    own = copied(contents, kind_of(container))
    move_words(header_of(own), header_of(container), v.ORDINAL)
    return container


def freeze(value: int) -> int:
    """Forbid any change within a value, because a copy of it would not follow the change."""
    if value & v.TAG == v.CONTAINER and header_of(value) < v.KEPT:
        check_depth()
        if is_among(value, v.MUTABLE):
            memory[header_of(value) + v.ROOM] = v.READ_ONLY
        for index in range(count_of(value)):
            freeze(part(value, index))
    return value


# Generators


def spend(once: int) -> None:
    """An iterator is read all at once, so what a second reader would find is not known."""
    if memory[header_of(once) + v.ROOM] == v.SPENT:
        stop(w.Fault.READ_TWICE)
    memory[header_of(once) + v.ROOM] = v.SPENT


def run_generator(call: int, into: int) -> None:
    """What it yields goes into a list, or is an outcome if `into` is 0."""
    spend(call)
    call_at(memory[v.GENERATORS + whole(part(call, 0))], into, call)


def yielded_by(call: int) -> int:
    """The generator is run to its end, before its reader has seen any of this list."""
    found, outer = empty(v.LIST), memory[v.OLDEST_CHANGED]
    memory[v.OLDEST_CHANGED] = header_of(found)
    run_generator(call, found)
    if memory[v.OLDEST_CHANGED] < header_of(found):
        stop(w.Fault.READ_ONLY)
    memory[v.OLDEST_CHANGED] = outer
    return found
