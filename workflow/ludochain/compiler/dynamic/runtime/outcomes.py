"""Reads a node's row, and writes what the rules yield as outcomes. `workspace.py` has the terms."""

from struct import pack, unpack

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.layout import Question
from ludochain.compiler.dynamic.marks import fallback, inlined, memory
from ludochain.compiler.dynamic.runtime.answers import ask_of
from ludochain.compiler.dynamic.runtime.choices import choice_at, choice_of
from ludochain.compiler.dynamic.runtime.containers import consumed, items_of
from ludochain.compiler.dynamic.runtime.heap import (
    EXACT,
    EXACT_BITS,
    INFINITY,
    MAGNITUDE,
    allocate,
    bits_of,
    count_of,
    freeze,
    integer,
    is_among,
    is_kind,
    is_number,
    is_text,
    is_whole,
    kind_of,
    move_words,
    pair,
    part,
    push,
    run_generator,
    spend,
    triple,
    whole,
    without_negative_zero,
)
from ludochain.compiler.dynamic.runtime.machine import (
    float_of,
    float_product,
    require,
    stop,
    truncated_quotient,
    unless_stopped,
    whole_part,
)
from ludochain.compiler.dynamic.runtime.operators import remainder
from ludochain.compiler.dynamic.runtime.spelling import (
    are_same_words,
    spell,
    spell_within,
    value_in,
)
from ludochain.model.endings import ONE_WINNER, SEVERAL_WINNERS
from ludochain.model.rules import LARGEST_AMOUNT

ONE, SMALLEST_AMOUNT_BITS, LARGEST_AMOUNT_BITS, LARGEST_WEIGHT_BITS = unpack(
    "4q", pack("4d", 1, 1 / LARGEST_AMOUNT, LARGEST_AMOUNT, w.LARGEST_WEIGHT)
)
#: The endings other than `Win` are numbered from 1, and have their kinds in the same order.
LAST_ENDING = v.FIRST_PLAIN_ENDING + ONE_WINNER - 2


def begin_node() -> None:
    memory[v.END], memory[v.SCALE], memory[v.OLDEST_CHANGED] = w.SIZE, 1, 0
    memory[v.STATE_VALUE] = v.UNSET
    unless_stopped()


def run_call() -> None:
    """Run a node that is a nested call."""
    begin_node()
    run_generator(value_in(w.NODE), 0)


@fallback
def yield_one(into: int, value: int) -> None:
    """A value that goes into a list is read only after the generator has gone on, so is frozen."""
    if into:
        push(into, freeze(value))
    else:
        require(is_among(value, 1 << v.TUPLE) and 2 <= count_of(value) <= 3)
        add_outcome(
            part(value, 0), part(value, 1), part(value, 2) if count_of(value) > 2 else v.NONE
        )


@inlined
def yield_three(into: int, weight: int, after: int, events: int) -> None:
    if into:
        yield_one(into, triple(weight, after, events))
    else:
        add_outcome(weight, after, events)


@inlined
def yield_two(into: int, weight: int, after: int) -> None:
    if into:
        yield_one(into, pair(weight, after))
    else:
        add_outcome(weight, after, v.NONE)


def yield_all(into: int, values: int) -> None:
    if is_kind(values, v.CALL):
        run_generator(values, into)
        return
    items = items_of(values)
    for index in range(count_of(items)):
        yield_one(into, part(items, index))


def add_outcome(weight: int, after: int, events: int) -> None:
    label, bits = 0, ONE
    memory[v.OUTCOMES_MADE] += 1
    if is_kind(weight, v.CHOICE):
        label = memory[w.NEXT_ROW]
        end_row(label, 0, spell_within(part(weight, 0), label + 1, w.MARKS, False))
        require(not memory[v.MET] & v.UNHASHABLE)
        memory[w.CHOICES] += 1
    else:
        bits = chance_of(weight)
        memory[w.ZEROS] += bits == 0
    outcome = memory[w.NEXT_OUTCOME]
    if outcome + w.OUTCOME_SIZE > w.ROWS:
        stop(w.Fault.FULL)
    memory[w.NEXT_OUTCOME] = outcome + w.OUTCOME_SIZE
    memory[outcome + w.WEIGHT], memory[outcome + w.LABEL] = bits, label
    memory[outcome + w.ENDS_TURN] = not (is_kind(after, v.AGAIN) or is_kind(after, v.CALL))
    memory[outcome + w.AFTER] = row_of(after)
    memory[outcome + w.FIRST_MARK] = memory[w.NEXT_MARK]
    if events != v.NONE:
        add_events(events)
    memory[outcome + w.LAST_MARK] = memory[w.NEXT_MARK]


# Weights


def weight_of(number: int) -> int:
    require(is_number(number))
    bits = without_negative_zero(bits_of(number))
    require(0 <= bits < INFINITY)
    if bits >= LARGEST_WEIGHT_BITS:
        stop(w.Fault.OVERFLOW)
    return bits


@inlined
def chance_of(weight: int) -> int:
    """All of a node's weights are multiplied by the least number that makes its fractions whole."""
    if weight & v.TAG == v.INT and 0 <= weight <= integer(EXACT) and memory[v.SCALE] == 1:
        return float_of(whole(weight))
    return chance_of_other(weight)


@fallback
def chance_of_other(weight: int) -> int:
    if weight & v.TAG == v.OBJECT:
        ratio = ask_of(Question.RATIO, weight)
        if not is_whole(part(ratio, 0)) or not is_whole(part(ratio, 1)):
            stop(w.Fault.OVERFLOW)
        denominator = whole(part(ratio, 1))
        rescale(truncated_quotient(denominator, common_factor(denominator, memory[v.SCALE])))
        return scaled(weight_of(part(ratio, 0)), truncated_quotient(memory[v.SCALE], denominator))
    return scaled(weight_of(weight), memory[v.SCALE])


def common_factor(first: int, second: int) -> int:
    while second:
        first, second = second, first - truncated_quotient(first, second) * second
    return first


@inlined
def scaled(bits: int, factor: int) -> int:
    if factor == 1:
        return bits
    found = float_product(bits, float_of(factor))
    if found >= EXACT_BITS or float_of(whole_part(bits)) != bits:
        stop(w.Fault.OVERFLOW)
    return found


def rescale(factor: int) -> None:
    if factor > 1:
        memory[v.SCALE] = whole_part(scaled(float_of(memory[v.SCALE]), factor))
        # A policy is asked when all the node's outcomes are there, and perhaps later ones too.
        end = choice_at(memory[w.CHOICES]) if memory[w.CHOICES] else memory[w.NEXT_OUTCOME]
        for outcome in range(memory[w.FIRST], end, w.OUTCOME_SIZE):
            memory[outcome + w.WEIGHT] = scaled(memory[outcome + w.WEIGHT], factor)


# Rows


@inlined
def end_row(row: int, kind: int, end: int) -> int:
    if end >= w.MARKS:
        stop(w.Fault.FULL)
    memory[row], memory[w.NEXT_ROW] = kind << w.KIND_SHIFT | end - row - 1, end
    return row


@inlined
def is_of_outcomes(value: int) -> int:
    """Whether it is a `Choice`, an `Again` or an ending."""
    return value & v.TAG == v.CONTAINER and v.CHOICE <= kind_of(value) <= LAST_ENDING


@inlined
def row_of(after: int) -> int:
    row = memory[w.NEXT_ROW]
    if is_kind(after, v.CALL):
        return call_row(after, row)
    if is_kind(after, v.AGAIN):
        after = part(after, 0)
    elif is_kind(after, v.WIN):
        return end_row(row, win_number(part(after, 0)), row + 1)
    elif is_of_outcomes(after) and kind_of(after) != v.CHOICE:
        return end_row(row, 1 + kind_of(after) - v.FIRST_PLAIN_ENDING, row + 1)
    require(not is_of_outcomes(after))
    if after & v.TAG == v.SYMBOL and after != v.NONE and not is_text(after):
        require(ask_of(Question.IS_STATE, after) == v.TRUE)
    if memory[v.MERGES]:
        after = ask_of(Question.FIRST_EQUAL, after)
    end, padded = spell_within(after, row + 1, w.MARKS, False), row + 1 + memory[v.WIDTH]
    require(not memory[v.MET] & v.UNHASHABLE)
    if end > padded:
        memory[v.NEEDED] = end - row - 1
        stop(w.Fault.LENGTH)
    end_row(row, w.PLAYING, padded)
    for index in range(end, padded):
        memory[index] = 0
    return row


def call_row(call: int, row: int) -> int:
    """The spelt call is followed by where each of its items ends, which speeds up naming it.

    Calls that only hand the state on have the same row in every move, and so one name.
    """
    spend(call)
    number, count, at = whole(part(call, 0)), count_of(call), row + 2
    ends, memory[v.LIMIT], memory[v.MET] = allocate(count), w.MARKS - count, 0
    for index in range(count):
        at = spell_argument(part(call, index), at, index == memory[v.STATE_PLACES + number])
        memory[ends + index] = at - row
    if memory[v.MET] & v.READ_ONCE:
        stop(w.Fault.READ_TWICE)
    memory[row + 1] = count << v.FORM_BITS | call & v.FORM
    move_words(ends, at, count)
    return end_row(row, w.FIRST_CALL + number, at + count)


@inlined
def spell_argument(value: int, at: int, may_be_state: int) -> int:
    if may_be_state and value == memory[v.STATE_VALUE] and at < memory[v.LIMIT]:
        memory[at] = v.THE_STATE
        return at + 1
    end = spell(value, at, True)
    is_short = may_be_state and end - at <= memory[v.WIDTH]
    if is_short and are_same_words(at, memory[w.STATE] + 1, end - at):
        memory[at] = v.THE_STATE
        return at + 1
    return end


def seat_of(after: int) -> int:
    return whole(remainder(integer(whole(after)), integer(memory[v.PLAYERS])))


def win_number(after: int) -> int:
    if is_whole(after):
        return ONE_WINNER + seat_of(after)
    require(not is_among(after, v.DICTS))
    seats, winners, seat = consumed(after), 0, 0
    require(count_of(seats))
    for index in range(count_of(seats)):
        seat = seat_of(part(seats, index))
        if seat >= w.MOST_SEATS_SHARING:
            stop(w.Fault.SHARED)
        winners |= 1 << seat
    return ONE_WINNER + seat if winners == 1 << seat else SEVERAL_WINNERS + winners


# Events


@inlined
def add_events(events: int) -> None:
    if is_kind(events, v.DICT) or is_among(events, v.DICTS):
        for index in range(0, count_of(events), 2):
            amount = amount_of(part(events, index + 1))
            add_mark(part(events, index), amount)
    elif is_among(events, v.SEQUENCES):
        for index in range(count_of(events)):
            add_mark(part(events, index), ONE)
    else:
        add_mark(events, ONE)


@inlined
def amount_of(given: int) -> int:
    if is_whole(given):
        return bits_of(given)
    bits = bits_of(given if is_number(given) else ask_of(Question.REAL, given))
    require(not bits & MAGNITUDE or SMALLEST_AMOUNT_BITS <= bits & MAGNITUDE <= LARGEST_AMOUNT_BITS)
    return bits


@inlined
def add_mark(name: int, amount: int) -> None:
    name = name if is_text(name) else ask_of(Question.AS_TEXT, name)
    number, mark = name >> v.TAG_BITS, memory[w.NEXT_MARK]
    if number >= v.EVENT_NAMES or mark + w.MARK_SIZE > w.SCRATCH:
        stop(w.Fault.FULL)
    require(is_text(name))
    memory[mark + w.NAME], memory[mark + w.AMOUNT] = number, amount
    memory[w.NEXT_MARK] = mark + w.MARK_SIZE


# Policies


def answer(choices: int, given: int) -> None:
    if not is_among(given, v.DICTS):
        memory[choice_of(choices, given) + w.WEIGHT] = ONE
        return
    for index in range(0, count_of(given), 2):
        bits = chance_of(part(given, index + 1))
        memory[choice_of(choices, part(given, index)) + w.WEIGHT] = bits
