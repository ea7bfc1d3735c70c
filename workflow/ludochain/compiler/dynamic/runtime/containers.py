"""Goes through containers, reads and changes their items, and makes one kind of another."""

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.marks import fallback, inlined, memory
from ludochain.compiler.dynamic.runtime.answers import ask, ask_of, ask_of_two
from ludochain.compiler.dynamic.runtime.choices import choice_of, choices_as_dict, target_of
from ludochain.compiler.dynamic.runtime.comparisons import key_index, less, member_index
from ludochain.compiler.dynamic.runtime.heap import (
    as_kind,
    boolean,
    copied,
    count_of,
    count_repeats,
    empty,
    families_within,
    family_of,
    first_of,
    freeze,
    header_of,
    insert_at,
    integer,
    is_among,
    is_kind,
    is_text,
    is_tuple_or_list,
    is_whole,
    kind_of,
    made,
    part,
    push,
    put,
    remove_at,
    section,
    spend,
    triple,
    whole,
    will_change,
    yielded_by,
)
from ludochain.compiler.dynamic.runtime.machine import require, stop, truncated_quotient

#: More items than this are sorted by Python.
MOST_SORTED = 200
NUMERIC = 1 << v.NUMBER | 1 << v.TUPLE


@inlined
def items_of(value: int) -> int:
    """A container whose words are what a loop goes through. A list is itself, and may change."""
    return value if is_tuple_or_list(value) else items_of_other(value)


@fallback
def items_of_other(value: int) -> int:
    if is_among(value, v.LISTED):
        return value
    if is_among(value, v.DICTS):
        return every_other(value, 0)
    if is_among(value, v.SETS):
        families = memory[header_of(value) + v.INDEX]
        if families & ~NUMERIC:
            families = families_within(value)
        # `in_fixed_order` in `model/names.py` sorts numbers as we hold them, and the rest as text.
        if count_of(value) < 2 or not families & ~NUMERIC:
            return copied(value, v.TUPLE)
        if not families >> v.OPAQUE & 1:
            keys = made(v.LIST, count_of(value))
            for index in range(count_of(value)):
                put(keys, index, ask_of(Question.TEXT_KEY, part(value, index)))
            return sort(copied(value, v.LIST), keys, False)
    elif is_kind(value, v.BAG):
        found = empty(v.LIST)
        for index in range(0, count_of(value), 2):
            for _ in range(whole(part(value, index + 1))):
                push(found, part(value, index))
        return found
    elif is_kind(value, v.ITERATOR):
        spend(value)
        return value
    elif is_kind(value, v.CALL):
        return yielded_by(freeze(value))
    return ask_of(Question.ITEMS, value)


@inlined
def consumed(value: int) -> int:
    """The items, for a reader that takes them all before anything else can happen."""
    return value if is_tuple_or_list(value) else consumed_other(value)


@fallback
def consumed_other(value: int) -> int:
    return yielded_by(value) if is_kind(value, v.CALL) else items_of(value)


def keys_of(table: int) -> int:
    return table if is_kind(table, v.CHOICES) else every_other(mapping_of(table), 0)


def every_other(table: int, first: int) -> int:
    found = made(v.TUPLE, count_of(table) >> 1)
    for index in range(count_of(found)):
        put(found, index, part(table, 2 * index + first))
    return found


def next_of(iterator: int, default: int) -> int:
    header = header_of(iterator)
    if not is_kind(iterator, v.ITERATOR) or memory[header + v.ROOM] == v.SPENT:
        stop(w.Fault.READ_TWICE)
    if not count_of(iterator):
        require(default != v.UNSET)
        return default
    memory[header + v.COUNT] -= 1
    memory[header + v.FIRST] += 1
    return part(iterator, -1)


@inlined
def unpacked(value: int, count: int) -> int:
    items = consumed(value)
    require(count_of(items) == count)
    return items


def as_sequence(value: int) -> int:
    """The items of what a sequence pattern can match, or else 0."""
    if value & v.TAG == v.OBJECT and ask_of(Question.IS_SEQUENCE, value) == v.TRUE:
        return items_of(value)
    return value if is_among(value, v.SEQUENCES | 1 << v.DEQUE) else 0


def argument(given: int, index: int, default: int) -> int:
    """One of the arguments that were passed with `*`."""
    found = part(given, index) if index < count_of(given) else default
    require(found != v.UNSET)
    return found


@inlined
def length(value: int) -> int:
    return integer(count_of(value)) if is_tuple_or_list(value) else length_of_other(value)


@fallback
def length_of_other(value: int) -> int:
    if is_among(value, v.LISTED | v.SETS):
        return integer(count_of(value))
    if is_among(value, v.DICTS):
        return integer(count_of(value) >> 1)
    if is_text(value):
        return integer(count_of(ask_of(Question.ITEMS, value)))
    if not is_kind(value, v.BAG):
        return ask_of(Question.LENGTH, value)
    found = 0
    for index in range(1, count_of(value), 2):
        found += part(value, index)
    return found


@inlined
def range_length(first: int, end: int, step: int) -> int:
    require(step)
    return max(0, truncated_quotient(end - first + step - (1 if step > 0 else -1), step))


def is_in_range(value: int, first: int, end: int) -> int:
    if is_whole(value):
        return first <= value >> v.TAG_BITS < end
    found = empty(v.LIST)
    for number in range(first, end):
        push(found, integer(number))
    return ask_of_two(Question.CONTAINS, found, value) == v.TRUE


# Items


@inlined
def place_in(items: int, index: int) -> int:
    place = index >> v.TAG_BITS
    place += count_of(items) if place < 0 else 0
    require(0 <= place < count_of(items))
    return place


@inlined
def item(container: int, index: int) -> int:
    if is_whole(index) and is_tuple_or_list(container):
        return part(container, place_in(container, index))
    if is_kind(container, v.DICT):
        return item_of_dict(container, index)
    return item_of_other(container, index)


def item_of_dict(table: int, key: int) -> int:
    index = key_index(table, key)
    require(index >= 0)
    return part(table, index + 1)


@fallback
def item_of_other(container: int, key: int) -> int:
    if is_whole(key) and is_among(container, v.SEQUENCES | 1 << v.DEQUE):
        return part(container, place_in(container, key))
    if is_kind(container, v.CHOICES):
        return target_of(choice_of(container, key))
    if is_whole(key) and is_text(container):
        letters = ask_of(Question.ITEMS, container)
        return part(letters, place_in(letters, key))
    if not is_among(container, v.DICTS):
        return ask_of_two(Question.ITEM, container, key)
    index, kind = key_index(container, key), kind_of(container)
    if index >= 0:
        return part(container, index + 1)
    require(kind >= v.COUNTER)
    if kind == v.COUNTER:
        return integer(0)
    found = ask_of(Question.DEFAULT, integer(kind))
    set_item(container, key, found)
    return found


@inlined
def set_item(container: int, key: int, value: int) -> None:
    if is_kind(container, v.LIST) and is_whole(key):
        will_change(container)
        put(container, place_in(container, key), value)
    else:
        set_item_of_other(container, key, value)


@fallback
def set_item_of_other(container: int, key: int, value: int) -> None:
    if is_among(container, v.DICTS):
        will_change(container)
        set_key(container, key, value)
    else:
        ask(Question.SET_ITEM, triple(container, key, value))


@inlined
def set_key(table: int, key: int, value: int) -> None:
    index = key_index(table, key)
    if index < 0:
        push(table, key)
        push(table, value)
    else:
        put(table, index + 1, value)


def delete_item(container: int, key: int) -> None:
    if is_kind(container, v.LIST) and is_whole(key):
        will_change(container)
        remove_at(container, place_in(container, key), 1)
    elif is_among(container, v.DICTS) and key_index(container, key) >= 0:
        will_change(container)
        remove_at(container, key_index(container, key), 2)
    else:
        ask_of_two(Question.DELETE_ITEM, container, key)


@inlined
def slice_end(end: int, count: int, is_backward: int, default: int) -> int:
    if end == v.NONE:
        return default
    place = whole(end)
    return max(-is_backward, min(count - is_backward, place + count if place < 0 else place))


@inlined
def sliced(container: int, lower: int, upper: int, stride: int) -> int:
    is_large = lower & v.TAG == v.OBJECT or upper & v.TAG == v.OBJECT
    if is_large or stride != v.NONE or not is_tuple_or_list(container):
        return sliced_otherwise(container, lower, upper, stride)
    count = count_of(container)
    first, end = slice_end(lower, count, False, 0), slice_end(upper, count, False, count)
    return section(container, kind_of(container), first, max(0, end - first))


@fallback
def sliced_otherwise(container: int, lower: int, upper: int, stride: int) -> int:
    is_large = lower & v.TAG == v.OBJECT or upper & v.TAG == v.OBJECT or stride & v.TAG == v.OBJECT
    if is_large or not is_among(container, v.SEQUENCES):
        return ask_of_two(Question.SLICE, container, triple(lower, upper, stride))
    count, step = count_of(container), 1 if stride == v.NONE else whole(stride)
    first = slice_end(lower, count, step < 0, count - 1 if step < 0 else 0)
    end = slice_end(upper, count, step < 0, -1 if step < 0 else count)
    found = made(family_of(container), range_length(first, end, step))
    for index in range(count_of(found)):
        put(found, index, part(container, first + index * step))
    return found


# Fields


@inlined
def field_index(cache: int, question: int, value: int, name: int) -> int:
    """The index of a field, or -1. Each place in the code keeps that for the last class it met."""
    if memory[cache] != value & v.FORM or value & v.TAG != v.CONTAINER:
        return new_field_index(cache, question, value, name)
    return memory[cache + 1]


@fallback
def new_field_index(cache: int, question: int, value: int, name: int) -> int:
    if value & v.TAG != v.CONTAINER:
        return -1
    index = whole(ask_of_two(question, integer(kind_of(value)), name))
    memory[cache], memory[cache + 1] = value & v.FORM, index
    return index


@inlined
def attribute(cache: int, value: int, name: int) -> int:
    index = field_index(cache, Question.FIELD_INDEX, value, name)
    return part(value, index) if index >= 0 else ask_of_two(Question.ATTRIBUTE, value, name)


def replaced(cache: int, record: int, name: int, new: int) -> int:
    """A copy with one field changed. UNSET if only Python can make that, or the record is UNSET."""
    index = field_index(cache, Question.REPLACED_INDEX, record, name)
    if index < 0:
        return v.UNSET
    found = copied(record, kind_of(record))
    put(found, index, new)
    return found


def type_of(value: int) -> int:
    if value & v.TAG == v.CONTAINER:
        return ask_of(Question.TYPE_OF_KIND, integer(kind_of(value)))
    return ask_of(Question.TYPE, value & v.TAG if is_whole(value) else value)


# Conversions


def add_member(members: int, new: int) -> None:
    index = member_index(members, new)
    if index < 0:
        memory[header_of(members) + v.INDEX] |= memory[v.MET]
        insert_at(members, -1 - index, new)


def as_set(value: int, kind: int) -> int:
    if is_among(value, v.SETS):
        return copied(value, kind)
    found, items = empty(kind), consumed(value)
    for index in range(count_of(items)):
        add_member(found, part(items, index))
    return found


def as_dict(value: int) -> int:
    if is_among(value, v.DICTS):
        return copied(value, v.DICT)
    if not is_among(value, v.SEQUENCES | v.SETS | v.READ_ONCE):
        return ask_of(Question.AS_DICT, value)
    found, items = empty(v.DICT), consumed(value)
    for index in range(count_of(items)):
        both = unpacked(part(items, index), 2)
        set_key(found, part(both, 0), part(both, 1))
    return found


@inlined
def mapping_of(value: int) -> int:
    """A dict with the `items()` of a value, which is not to be changed."""
    if is_among(value, v.DICTS):
        return value
    return choices_as_dict(value) if is_kind(value, v.CHOICES) else ask_of(Question.MAPPING, value)


def as_counter(value: int) -> int:
    if is_among(value, v.DICTS):
        return copied(value, v.COUNTER)
    if value & v.TAG != v.CONTAINER:
        return ask_of(Question.AS_COUNTER, value)
    found, items = empty(v.COUNTER), consumed(value)
    for index in range(count_of(items)):
        place = key_index(found, part(items, index))
        if place < 0:
            push(found, part(items, index))
            push(found, integer(1))
        else:
            put(found, place + 1, part(found, place + 1) + integer(1))
    return found


def sort(items: int, keys: int, reverse: int) -> int:
    """Sort a new list, by another or by itself. Sets are only partly ordered, so how matters."""
    count, first, first_key = count_of(items), first_of(items), first_of(keys)
    if count > MOST_SORTED or (count > 1 and families_within(keys) & v.SETS):
        order = ask_of_two(Question.SORTED_ORDER, keys, boolean(reverse))
        found = made(v.LIST, count)
        for index in range(count):
            put(found, index, part(items, whole(part(order, index))))
        return found
    count_repeats(count * count >> 3)
    for last in range(1, count):
        moved, key, index = memory[first + last], memory[first_key + last], last
        while index:
            before = memory[first_key + index - 1]
            if not (less(before, key, False) if reverse else less(key, before, False)):
                break
            memory[first + index], memory[first_key + index] = memory[first + index - 1], before
            index -= 1
        memory[first + index], memory[first_key + index] = moved, key
    return as_kind(items, v.LIST)
