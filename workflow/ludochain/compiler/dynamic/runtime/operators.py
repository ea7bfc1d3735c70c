"""Python's operators. Each does small whole numbers in line, and asks Python for what it cannot."""

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.marks import fallback, inlined, memory
from ludochain.compiler.dynamic.runtime.answers import ask_of, ask_of_two
from ludochain.compiler.dynamic.runtime.bags import bag_sum
from ludochain.compiler.dynamic.runtime.comparisons import (
    are_like_sequences,
    key_index,
    less,
    member_index,
)
from ludochain.compiler.dynamic.runtime.containers import add_member, consumed, item
from ludochain.compiler.dynamic.runtime.heap import (
    EXACT,
    EXACT_BITS,
    MAGNITUDE,
    bits_of,
    copied,
    count_of,
    count_repeats,
    empty,
    family_of,
    first_of,
    header_of,
    integer,
    is_among,
    is_kind,
    is_number,
    is_whole,
    kind_of,
    made,
    move_words,
    part,
    push,
    push_all,
    real,
    refill,
    will_change,
)
from ludochain.compiler.dynamic.runtime.machine import (
    float_difference,
    float_product,
    float_quotient,
    float_sum,
    product_overflows,
    require,
    stop,
    truncated_quotient,
    whole_part,
)

WORD_BITS = 64
#: The bits of an int from 0 to 2³², a few of which cannot overflow when added.
SMALL_INT = v.HALF_MASK << v.TAG_BITS


@inlined
def add(left: int, right: int) -> int:
    found = left + right
    if (left | right) & v.TAG or (left ^ found) & (right ^ found) < 0:
        return add_otherwise(left, right)
    return found


@fallback
def add_otherwise(left: int, right: int) -> int:
    if are_like_sequences(left, right):
        return joined(left, right, kind_of(left))
    return operate(Question.ADD, left, right)


@inlined
def joined(left: int, right: int, kind: int) -> int:
    found = made(kind, count_of(left) + count_of(right))
    move_words(first_of(left), first_of(found), count_of(left))
    move_words(first_of(right), first_of(found) + count_of(left), count_of(right))
    return found


@inlined
def subtract(left: int, right: int) -> int:
    found = left - right
    if (left | right) & v.TAG or (left ^ right) & (left ^ found) < 0:
        return operate(Question.SUBTRACT, left, right)
    return found


@inlined
def multiply(left: int, right: int) -> int:
    if (left | right) & v.TAG or product_overflows(left >> v.TAG_BITS, right):
        return operate(Question.MULTIPLY, left, right)
    return (left >> v.TAG_BITS) * right


@inlined
def floor_divide(left: int, right: int) -> int:
    if (left | right) & v.TAG or left < 0 or right <= 0:
        return operate(Question.FLOOR_DIVIDE, left, right)
    return integer(truncated_quotient(left, right))


@inlined
def remainder(left: int, right: int) -> int:
    if (left | right) & v.TAG or left < 0 or right <= 0:
        return operate(Question.REMAINDER, left, right)
    return left - truncated_quotient(left, right) * right


@fallback
def operate(operator: int, left: int, right: int) -> int:
    found = v.UNSET
    if is_whole(left) and is_whole(right) and operator != Question.DIVIDE:
        found = of_wholes(operator, left >> v.TAG_BITS, right >> v.TAG_BITS)
        if operator >= Question.AND:
            found |= left & right & v.BOOL
    elif is_number(left) and is_number(right):
        found = of_floats(operator, left, right)
    elif left & v.TAG == v.CONTAINER or right & v.TAG == v.CONTAINER:
        found = of_containers(operator, left, right)
    return ask_of_two(operator, left, right) if found == v.UNSET else found


def of_wholes(operator: int, left: int, right: int) -> int:
    found = v.INT_LIMIT
    if operator == Question.ADD:
        found = left + right
    elif operator == Question.SUBTRACT:
        found = left - right
    elif operator == Question.MULTIPLY and not product_overflows(left, right):
        found = left * right
    elif Question.FLOOR_DIVIDE <= operator <= Question.REMAINDER:
        require(right)
        found = truncated_quotient(left, right)
        found -= found * right != left and left ^ right < 0
        found = found if operator == Question.FLOOR_DIVIDE else left - found * right
    elif operator == Question.POWER and 0 <= right < WORD_BITS:
        found = 1
        for _ in range(right):
            if product_overflows(found, left):
                return v.UNSET
            found *= left
    elif operator == Question.SHIFT_LEFT and 0 <= right < WORD_BITS:
        found = left << right if left << right >> right == left else found
    elif operator == Question.SHIFT_RIGHT and right >= 0:
        found = left >> min(right, WORD_BITS - 1)
    elif operator == Question.AND:
        found = left & right
    elif operator == Question.OR:
        found = left | right
    elif operator == Question.XOR:
        found = left ^ right
    return integer(found) if -v.INT_LIMIT <= found < v.INT_LIMIT else v.UNSET


@inlined
def fits_a_float(number: int) -> int:
    return number & v.TAG == v.FLOAT or -EXACT <= number >> v.TAG_BITS <= EXACT


def of_floats(operator: int, left: int, right: int) -> int:
    if operator > Question.DIVIDE or not (fits_a_float(left) and fits_a_float(right)):
        return v.UNSET
    left, right = bits_of(left), bits_of(right)
    if operator == Question.ADD:
        return real(float_sum(left, right))
    if operator == Question.SUBTRACT:
        return real(float_difference(left, right))
    if operator == Question.MULTIPLY:
        return real(float_product(left, right))
    require(right & MAGNITUDE)
    return real(float_quotient(left, right))


def of_containers(operator: int, left: int, right: int) -> int:
    families, sign = 1 << family_of(left) | 1 << family_of(right), 0
    if operator <= Question.SUBTRACT:
        sign = 1 if operator == Question.ADD else -1
    if sign > 0 and is_among(left, v.SEQUENCES) and family_of(left) == family_of(right):
        return joined(left, right, family_of(left))
    if operator == Question.MULTIPLY and families & v.SEQUENCES:
        if is_whole(left) or is_whole(right):
            return repeated(right, left) if is_whole(left) else repeated(left, right)
    elif not families & ~v.SETS and (sign < 0 or operator >= Question.AND):
        return of_sets(operator, left, right)
    elif sign and families == 1 << v.COUNTER:
        return counter_sum(operator, left, right)
    elif sign and families >> v.BAG & 1 and is_for_a_bag(left) and is_for_a_bag(right):
        return bag_sum(left, right, sign)
    return v.UNSET


@inlined
def is_for_a_bag(value: int) -> int:
    return is_kind(value, v.BAG) or is_kind(value, v.TUPLE)


def repeated(items: int, times: int) -> int:
    count, times = count_of(items), max(0, times >> v.TAG_BITS)
    if times > w.SIZE:
        stop(w.Fault.FULL)
    found = made(family_of(items), count * times)
    for turn in range(times):
        move_words(first_of(items), first_of(found) + turn * count, count)
    return found


def of_sets(operator: int, left: int, right: int) -> int:
    """Of two equal members, such as 1 and True, an intersection has that of the smaller set."""
    found = empty(kind_of(left))
    if operator == Question.AND and count_of(right) <= count_of(left):
        left, right = right, left
    memory[header_of(found) + v.INDEX] = memory[header_of(left) + v.INDEX]
    for index in range(count_of(left)):
        member = part(left, index)
        if operator == Question.OR or (member_index(right, member) >= 0) == (
            operator == Question.AND
        ):
            push(found, member)
    if operator >= Question.OR:
        for index in range(count_of(right)):
            if member_index(left, part(right, index)) < 0:
                add_member(found, part(right, index))
    return found


@inlined
def added_or_taken(operator: int, left: int, right: int) -> int:
    return add(left, right) if operator == Question.ADD else subtract(left, right)


def counter_sum(operator: int, left: int, right: int) -> int:
    """Only the counts above zero are kept."""
    found = empty(v.COUNTER)
    for index in range(0, count_of(left), 2):
        count = added_or_taken(operator, part(left, index + 1), item(right, part(left, index)))
        if less(0, count, False):
            push(found, part(left, index))
            push(found, count)
    for index in range(0, count_of(right), 2):
        count = added_or_taken(operator, 0, part(right, index + 1))
        if less(0, count, False) and key_index(left, part(right, index)) < 0:
            push(found, part(right, index))
            push(found, count)
    return found


def in_place(operator: int, left: int, right: int) -> int:
    """As `+=` and the like are, for a container that can be changed."""
    if operator == Question.ADD and is_among(left, 1 << v.LIST | 1 << v.DEQUE):
        will_change(left)
        push_all(left, consumed(right))
        return left
    return refill(left, operate(operator, left, right))


def negated(value: int) -> int:
    return multiply(integer(-1), value) if is_number(value) else ask_of(Question.NEGATE, value)


def absolute(value: int) -> int:
    if value & v.TAG == v.FLOAT:
        return real(bits_of(value) & MAGNITUDE)
    if not is_whole(value):
        return ask_of(Question.ABSOLUTE, value)
    return subtract(0, value) if value < 0 else add(0, value)


def as_int(value: int) -> int:
    if is_whole(value):
        return value & ~v.TAG
    if value & v.TAG == v.FLOAT and bits_of(value) & MAGNITUDE < EXACT_BITS:
        return integer(whole_part(bits_of(value)))
    return ask_of(Question.INTEGER, value)


@inlined
def total(items: int, start: int) -> int:
    if count_of(items) > v.SHORT:
        return total_otherwise(items, start)
    found, bits = start, start
    for index in range(count_of(items)):
        found, bits = found + part(items, index), bits | part(items, index)
    return total_otherwise(items, start) if bits & ~SMALL_INT else found


@fallback
def total_otherwise(items: int, start: int) -> int:
    """How Python sums floats depends on its version, so it is asked."""
    found = start
    count_repeats(count_of(items) >> 2)
    for index in range(count_of(items)):
        if found & v.TAG == v.FLOAT or part(items, index) & v.TAG == v.FLOAT:
            return ask_of_two(Question.SUM, copied(items, v.TUPLE), start)
        found = add(found, part(items, index))
    return found
