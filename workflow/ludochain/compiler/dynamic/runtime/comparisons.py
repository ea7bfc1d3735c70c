"""Truth, equality and order, as Python has them, and the search of a container for a value."""

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.marks import fallback, inlined, memory
from ludochain.compiler.dynamic.runtime.answers import ask_of, ask_of_two
from ludochain.compiler.dynamic.runtime.heap import (
    MAGNITUDE,
    bits_of,
    count_of,
    count_repeats,
    families_in,
    family_of,
    first_of,
    header_of,
    is_among,
    is_kind,
    is_number,
    is_text,
    is_tuple_or_list,
    is_whole,
    kind_of,
    part,
)
from ludochain.compiler.dynamic.runtime.machine import check_depth, float_is_less, require, stop
from ludochain.compiler.dynamic.runtime.spelling import finished, hash_of

#: In place of an order, when `plain_order` cannot tell it.
UNDECIDED = 2


@inlined
def truth(value: int) -> int:
    return value >> v.TAG_BITS != 0 if is_whole(value) else truth_of_other(value)


@fallback
def truth_of_other(value: int) -> int:
    tag = value & v.TAG
    if tag == v.CONTAINER:
        return count_of(value) > 0 or is_among(value, v.READ_ONCE | 1 << v.RECORD)
    if tag == v.SYMBOL:
        return value > v.EMPTY_TEXT
    if tag == v.FLOAT:
        return bits_of(value) & MAGNITUDE != 0
    return ask_of(Question.TRUTH, value) == v.TRUE


def number_order(left: int, right: int) -> int:
    """Negative, zero or positive."""
    if is_whole(left) and is_whole(right):
        return (left >> v.TAG_BITS) - (right >> v.TAG_BITS)
    left, right = bits_of(left), bits_of(right)
    return float_is_less(right, left) - float_is_less(left, right)


@inlined
def equal(left: int, right: int) -> int:
    if left == right:
        return True
    # Two whole numbers, or two symbols, are equal only if they are the same word.
    return ((left ^ right) & v.TAG or left & v.TAG > v.SYMBOL) and equal_otherwise(left, right)


@inlined
def are_like_sequences(left: int, right: int) -> int:
    """Whether they are both plain tuples, or both lists."""
    return is_tuple_or_list(left) and (left ^ right) & v.FORM == 0


@fallback
def equal_otherwise(left: int, right: int) -> int:
    if are_like_sequences(left, right):
        return count_of(left) == count_of(right) and equal_items(left, right) == count_of(left)
    family, other = family_of(left), family_of(right)
    both = 1 << family | 1 << other
    if both & (1 << v.OPAQUE | 1 << v.DEQUE | v.VIEWS | v.DICTS):
        return truth(ask_of_two(Question.EQUAL, left, right))
    if not both & ~v.SETS:
        return count_of(left) == count_of(right) and is_subset(left, right)
    if family != other or both & (1 << v.SYMBOLIC | v.READ_ONCE):
        return False
    if family == v.NUMBER:
        return number_order(left, right) == 0
    if count_of(left) != count_of(right) or (family == v.RECORD and (left ^ right) & v.FORM):
        return False
    return equal_items(left, right) == count_of(left)


@inlined
def equal_items(left: int, right: int) -> int:
    """How many items two containers begin with that are equal."""
    check_depth()
    index, count = 0, min(count_of(left), count_of(right))
    while index < count and equal(part(left, index), part(right, index)):
        index += 1
    return index


def identical(left: int, right: int) -> int:
    """Whether equal tuples or numbers are one object is Python's own affair."""
    if left == right or is_among(left, v.UNHASHABLE | 1 << v.SYMBOLIC):
        return left == right
    if (left ^ right) & v.TAG == 0 and equal(left, right):
        stop(w.Fault.IDENTITY)
    return False


def plain_order(left: int, right: int) -> int:
    """The order of two like sequences as -1, 0 or 1, if the first items that differ are ints."""
    for index in range(min(count_of(left), count_of(right))):
        ours, theirs = part(left, index), part(right, index)
        if ours != theirs:
            if (ours | theirs) & v.TAG == v.INT:
                return -1 if ours < theirs else 1
            if not are_like_sequences(ours, theirs):
                return UNDECIDED
            check_depth()
            order = plain_order(ours, theirs)
            if order:
                return order
    return (count_of(left) > count_of(right)) - (count_of(left) < count_of(right))


@inlined
def less(left: int, right: int, or_equal: int) -> int:
    if (left | right) & v.TAG:
        return less_otherwise(left, right, or_equal)
    return left <= right if or_equal else left < right


@fallback
def less_otherwise(left: int, right: int, or_equal: int) -> int:
    if are_like_sequences(left, right):
        order = plain_order(left, right)
        if order != UNDECIDED:
            return order < or_equal
    if is_number(left) and is_number(right):
        return number_order(left, right) < or_equal
    if is_among(left, v.SEQUENCES) and family_of(left) == family_of(right):
        index = equal_items(left, right)
        if index < min(count_of(left), count_of(right)):
            return less(part(left, index), part(right, index), or_equal)
        return count_of(left) < count_of(right) + or_equal
    if is_among(left, v.SETS) and is_among(right, v.SETS):
        return count_of(left) < count_of(right) + or_equal and is_subset(left, right)
    return truth(ask_of_two(Question.AT_MOST if or_equal else Question.LESS, left, right))


@inlined
def plain_count(items: int, wanted: int) -> int:
    """How often a short tuple or list holds a value, or -1 unless comparing words can tell.

    The loop has no branch on the items, which the processor would often guess wrong.
    """
    if wanted & v.TAG > v.SYMBOL or not is_tuple_or_list(items) or count_of(items) > v.SHORT:
        return -1
    found, differences = 0, 0
    for index in range(count_of(items)):
        found += part(items, index) == wanted
        differences |= part(items, index) ^ wanted
    return -1 if differences & v.TAG else found


def index_in(items: int, wanted: int, step: int) -> int:
    """The index of the first equal word, among every `step`-th, or -1."""
    first = first_of(items)
    count_repeats(count_of(items) >> 3)
    for index in range(0, count_of(items), step):
        if equal(memory[first + index], wanted):
            return index
    return -1


@inlined
def key_index(table: int, key: int) -> int:
    """The index of a key in a dict or a bag, or -1."""
    if key & v.TAG > v.SYMBOL or memory[header_of(table) + v.INDEX]:
        return key_index_otherwise(table, key)
    index, count, first = 0, count_of(table), first_of(table)
    while index < count and memory[first + index] != key:
        if (memory[first + index] ^ key) & v.TAG:
            return key_index_otherwise(table, key)
        index += 2
    return index if index < count else -1


@fallback
def key_index_otherwise(table: int, key: int) -> int:
    slots, families = memory[header_of(table) + v.INDEX], families_in(key)
    require(not families & v.UNHASHABLE)
    if not slots or families >> v.OPAQUE & 1:
        return index_in(table, key, 2)
    slot = finished(hash_of(key)) & memory[slots - 1]
    while memory[slots + slot] and not equal(part(table, memory[slots + slot] - 1), key):
        slot = slot + 1 & memory[slots - 1]
    return memory[slots + slot] - 1


@inlined
def set_order(left: int, right: int) -> int:
    """The order in which a set holds its members: numbers, atoms, and containers by their kinds.

    `Codec.set_order` is the same in Python.
    """
    if (left | right) & v.TAG == v.INT:
        return (left >> v.TAG_BITS) - (right >> v.TAG_BITS)
    return 0 if left == right else set_order_otherwise(left, right)


def set_order_otherwise(left: int, right: int) -> int:
    if not are_like_sequences(left, right):
        if rank_of(left) != rank_of(right):
            return rank_of(left) - rank_of(right)
        if left & v.TAG != v.CONTAINER:
            return number_order(left, right) if is_number(left) else left - right
    for index in range(min(count_of(left), count_of(right))):
        order = set_order(part(left, index), part(right, index))
        if order:
            return order
    return count_of(left) - count_of(right)


@inlined
def rank_of(value: int) -> int:
    if value & v.TAG != v.CONTAINER:
        return -2 if is_number(value) else -1
    return v.TUPLE if kind_of(value) >= v.FIRST_NAMED else kind_of(value)


def member_index(members: int, wanted: int) -> int:
    """The index of a set's member. If there is none, -1 less the index that it would get.

    Then `MET` has the families in the value.
    """
    low, high = 0, count_of(members)
    while low < high:
        # Members are often added in order, so the last is tried first.
        middle = high - 1 if high == count_of(members) else low + high >> 1
        order = set_order(part(members, middle), wanted)
        if not order:
            return middle
        if order < 0:
            low = middle + 1
        else:
            high = middle
    # A value that was found is like a member in every part, so only now can it be unhashable.
    families = families_in(wanted)
    require(not families & v.UNHASHABLE)
    # An OBJECT is not sorted next to the values that it equals.
    if (families | memory[header_of(members) + v.INDEX]) >> v.OPAQUE & 1:
        index = index_in(members, wanted, 1)
        if index >= 0:
            return index
    memory[v.MET] = families
    return -1 - low


def is_subset(members: int, others: int) -> int:
    index = 0
    while index < count_of(members) and member_index(others, part(members, index)) >= 0:
        index += 1
    return index == count_of(members)


@inlined
def contains(container: int, wanted: int) -> int:
    if is_kind(container, v.DICT):
        return key_index(container, wanted) >= 0
    count = plain_count(container, wanted)
    return count > 0 if count >= 0 else other_contains(container, wanted)


@fallback
def other_contains(container: int, wanted: int) -> int:
    if is_among(container, v.LISTED):
        return index_in(container, wanted, 1) >= 0
    if is_among(container, v.SETS):
        return member_index(container, wanted) >= 0
    if is_among(container, v.PAIRED):
        return key_index(container, wanted) >= 0
    if is_text(container) and is_text(wanted) and count_of(ask_of(Question.ITEMS, wanted)) == 1:
        return index_in(ask_of(Question.ITEMS, container), wanted, 1) >= 0
    return ask_of_two(Question.CONTAINS, container, wanted) == v.TRUE
