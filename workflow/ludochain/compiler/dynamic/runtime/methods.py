"""The commonest methods of containers. Each gives UNSET if Python is to be asked instead.

`method_pop_1` is `pop` with one argument, and so on.
"""

from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.marks import fallback, inlined
from ludochain.compiler.dynamic.runtime.comparisons import (
    equal,
    index_in,
    key_index,
    member_index,
    plain_count,
)
from ludochain.compiler.dynamic.runtime.containers import (
    add_member,
    as_set,
    consumed,
    item,
    place_in,
    set_item,
    slice_end,
)
from ludochain.compiler.dynamic.runtime.heap import (
    copied,
    count_of,
    count_repeats,
    insert_at,
    integer,
    is_among,
    is_kind,
    is_whole,
    kind_of,
    part,
    push,
    push_all,
    refill,
    remove_at,
    whole,
    will_change,
)
from ludochain.compiler.dynamic.runtime.machine import require
from ludochain.compiler.dynamic.runtime.operators import of_sets

LISTS = 1 << v.LIST | 1 << v.DEQUE


@inlined
def method_count_1(items: int, wanted: int) -> int:
    found = plain_count(items, wanted)
    return integer(found) if found >= 0 else count_otherwise(items, wanted)


@fallback
def count_otherwise(items: int, wanted: int) -> int:
    if is_kind(items, v.BAG):
        index = key_index(items, wanted)
        return part(items, index + 1) if index >= 0 else 0
    if not is_among(items, v.SEQUENCES):
        return v.UNSET
    found = 0
    count_repeats(count_of(items) >> 2)
    for index in range(count_of(items)):
        found += equal(part(items, index), wanted) != 0
    return integer(found)


def method_index_1(items: int, wanted: int) -> int:
    if not is_among(items, v.SEQUENCES):
        return v.UNSET
    index = index_in(items, wanted, 1)
    require(index >= 0)
    return integer(index)


@inlined
def method_get_2(table: int, key: int, default: int) -> int:
    if not is_among(table, v.DICTS):
        return choice_or(table, key, default) if is_kind(table, v.CHOICES) else v.UNSET
    index = key_index(table, key)
    return part(table, index + 1) if index >= 0 else default


@fallback
def choice_or(choices: int, label: int, default: int) -> int:
    return item(choices, label) if index_in(choices, label, 1) >= 0 else default


def method_get_1(table: int, key: int) -> int:
    return method_get_2(table, key, v.NONE)


def method_setdefault_2(table: int, key: int, default: int) -> int:
    if is_among(table, v.DICTS) and key_index(table, key) < 0:
        set_item(table, key, default)
    return method_get_2(table, key, default)


def method_copy_0(container: int) -> int:
    return copied(container, kind_of(container)) if is_among(container, v.MUTABLE) else v.UNSET


@inlined
def method_append_1(items: int, last: int) -> int:
    if not is_among(items, LISTS):
        return v.UNSET
    will_change(items)
    push(items, last)
    return v.NONE


def method_extend_1(items: int, more: int) -> int:
    if not is_among(items, LISTS):
        return v.UNSET
    will_change(items)
    push_all(items, consumed(more))
    return v.NONE


def method_insert_2(items: int, index: int, new: int) -> int:
    if not is_kind(items, v.LIST) or not is_whole(index):
        return v.UNSET
    will_change(items)
    insert_at(items, slice_end(index, count_of(items), False, 0), new)
    return v.NONE


def method_pop_1(container: int, key: int) -> int:
    if is_among(container, v.DICTS):
        found = method_pop_2(container, key, v.UNSET)
        require(found != v.UNSET)
        return found
    if not is_kind(container, v.LIST) or not is_whole(key):
        return v.UNSET
    will_change(container)
    index = place_in(container, key)
    found = part(container, index)
    remove_at(container, index, 1)
    return found


def method_pop_0(items: int) -> int:
    return method_pop_1(items, integer(-1)) if is_kind(items, v.LIST) else v.UNSET


def method_pop_2(table: int, key: int, default: int) -> int:
    if not is_among(table, v.DICTS):
        return v.UNSET
    found = method_get_2(table, key, default)
    if key_index(table, key) >= 0:
        will_change(table)
        remove_at(table, key_index(table, key), 2)
    return found


def method_remove_1(container: int, unwanted: int) -> int:
    if is_kind(container, v.SET):
        index = member_index(container, unwanted)
    elif is_among(container, LISTS):
        index = index_in(container, unwanted, 1)
    else:
        return v.UNSET
    require(index >= 0)
    will_change(container)
    remove_at(container, index, 1)
    return v.NONE


def method_discard_1(members: int, unwanted: int) -> int:
    if not is_kind(members, v.SET):
        return v.UNSET
    return method_remove_1(members, unwanted) if member_index(members, unwanted) >= 0 else v.NONE


def method_add_1(members: int, new: int) -> int:
    if not is_kind(members, v.SET):
        return v.UNSET
    will_change(members)
    add_member(members, new)
    return v.NONE


def method_union_1(members: int, others: int) -> int:
    if not is_among(members, v.SETS):
        return v.UNSET
    return of_sets(Question.OR, members, as_set(others, v.SET))


def method_difference_1(members: int, others: int) -> int:
    if not is_among(members, v.SETS):
        return v.UNSET
    return of_sets(Question.SUBTRACT, members, as_set(others, v.SET))


def method_update_1(container: int, more: int) -> int:
    if is_kind(container, v.SET):
        refill(container, method_union_1(container, more))
    elif is_kind(container, v.DICT) and is_among(more, v.DICTS):
        for index in range(0, count_of(more), 2):
            set_item(container, part(more, index), part(more, index + 1))
    else:
        return v.UNSET
    return v.NONE


def method_bit_count_0(number: int) -> int:
    if not is_whole(number):
        return v.UNSET
    found, bits = 0, max(whole(number), -whole(number))
    while bits:
        found, bits = found + 1, bits & bits - 1
    return integer(found)
