"""Bags, and the hands that are picked from a few items. Those seldom repeat.

Bags and draws behave as `model/bag.py` and `model/dice.py` say.
"""

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.marks import memory
from ludochain.compiler.dynamic.runtime.answers import ask_of, ask_of_two
from ludochain.compiler.dynamic.runtime.comparisons import key_index
from ludochain.compiler.dynamic.runtime.containers import consumed, length
from ludochain.compiler.dynamic.runtime.heap import (
    as_kind,
    copied,
    count_of,
    empty,
    header_of,
    insert_at,
    integer,
    is_among,
    is_kind,
    is_tuple_or_list,
    iterator_over,
    part,
    push,
    put,
    remove_at,
    triple,
    whole,
)
from ludochain.compiler.dynamic.runtime.machine import require, truncated_quotient
from ludochain.config.limits import BAG_ITEMS

#: Python is asked for a larger draw than this, and checks its limits.
MOST_DRAWN, MOST_DISTINCT, LARGEST_BAG = 3, 52, 10_000
#: It is also asked for the combinations of more items than this.
MOST_COMBINED = 8


def bag_order(left: int, right: int) -> int:
    if not (left | right) & v.TAG:
        return (left > right) - (left < right)
    return whole(ask_of_two(Question.BAG_ORDER, left, right))


def put_in(bag: int, new: int, count: int) -> None:
    """Add to a bag that is being made. The count is a value."""
    low, high = 0, count_of(bag) >> 1
    while low < high:
        middle = low + high >> 1
        order = bag_order(part(bag, 2 * middle), new)
        if not order:
            put(bag, 2 * middle + 1, part(bag, 2 * middle + 1) + count)
            return
        if order < 0:
            low = middle + 1
        else:
            high = middle
    insert_at(bag, 2 * low, count)
    insert_at(bag, 2 * low, new)


def take_out(bag: int, index: int, count: int) -> None:
    require(index >= 0 and part(bag, index + 1) >= count)
    put(bag, index + 1, part(bag, index + 1) - count)
    if not part(bag, index + 1):
        remove_at(bag, index, 2)


def as_bag(value: int) -> int:
    if is_kind(value, v.BAG):
        return value
    if not is_among(value, v.SEQUENCES | v.READ_ONCE):
        return ask_of(Question.AS_BAG, value)
    found, items = empty(v.BAG), consumed(value)
    for index in range(count_of(items)):
        put_in(found, part(items, index), integer(1))
    return found


def bag_sum(left: int, right: int, sign: int) -> int:
    """Each is a bag or a plain tuple."""
    found, other = copied(as_bag(left), v.BAG), as_bag(right)
    for index in range(0, count_of(other), 2):
        if sign > 0:
            put_in(found, part(other, index), part(other, index + 1))
        else:
            take_out(found, key_index(found, part(other, index)), part(other, index + 1))
    require(whole(length(found)) <= BAG_ITEMS)
    return found


def draws(items: int, drawn: int) -> int:
    """UNSET if Python is to be asked."""
    if not is_among(items, v.SEQUENCES | 1 << v.BAG) or drawn & v.TAG:
        return v.UNSET
    bag, count = as_bag(items), whole(drawn)
    size = whole(length(bag))
    if not 0 <= count <= min(size, MOST_DRAWN) or size > LARGEST_BAG:
        return v.UNSET
    if count > 1 and count_of(bag) > 2 * MOST_DISTINCT:
        return v.UNSET
    found = empty(v.LIST)
    add_hands(found, bag, 0, count, 1, empty(v.LIST))
    return as_kind(found, v.TUPLE)


def add_hands(found: int, bag: int, first: int, needed: int, ways: int, hand: int) -> None:
    """Add each way to complete the hand with the bag's items from the index `first` on."""
    if not needed:
        push(found, triple(integer(ways), copied(hand, v.TUPLE), bag))
        return
    size = count_of(hand)
    for index in range(first, count_of(bag), 2):
        held = whole(part(bag, index + 1))
        count = min(held, needed)
        while count:
            rest, more = copied(bag, v.BAG), ways
            take_out(rest, index, integer(count))
            for taken in range(count):
                push(hand, part(bag, index))
                more = truncated_quotient(more * (held - taken), taken + 1)
            add_hands(
                found, rest, index if count == held else index + 2, needed - count, more, hand
            )
            memory[header_of(hand) + v.COUNT] = size
            count -= 1


def combinations(items: int, size: int) -> int:
    """As in `itertools`. UNSET if Python is to be asked."""
    if not is_tuple_or_list(items) or size & v.TAG or not 0 <= size <= integer(MOST_COMBINED):
        return v.UNSET
    if count_of(items) > MOST_COMBINED or memory[w.NEXT_SCRATCH] > v.CROWDED:
        return v.UNSET
    found = empty(v.LIST)
    add_combinations(found, items, 0, whole(size), empty(v.LIST))
    return iterator_over(found)


def add_combinations(found: int, items: int, first: int, needed: int, hand: int) -> None:
    """Add each way to complete the hand with the items from the index `first` on."""
    if not needed:
        push(found, copied(hand, v.TUPLE))
        return
    for index in range(first, count_of(items) - needed + 1):
        push(hand, part(items, index))
        add_combinations(found, items, index + 1, needed - 1, hand)
        memory[header_of(hand) + v.COUNT] -= 1
