"""The operations by which translated rules read a node and write its outcomes."""

from collections import defaultdict
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any

from numba import types

from ludochain.compiler import workspace as w
from ludochain.compiler.arithmetic import REAL, magnitude, number, real
from ludochain.compiler.searching import required
from ludochain.compiler.shapes import Fixed, Items, Shape, in_words, is_copied, width
from ludochain.compiler.values import (
    BOOL,
    FLOAT,
    INT,
    TEXT,
    WORD,
    Code,
    ItemsType,
    Operand,
    Typed,
    described,
    operation,
    refuse,
    shape_of,
    type_of,
)
from ludochain.model.rules import LARGEST_AMOUNT

#: A function is compiled once for each shape of its arguments, which might grow without end.
MOST_CALLS = 40


@dataclass
class Rows:
    """The kinds of row that the rules can write. They become known as the code is compiled."""

    #: A translated function's name and its arguments, for each kind from `FIRST_CALL` on.
    calls: list[tuple[str, Fixed]] = field(default_factory=list)
    labels: list[Shape] = field(default_factory=list)
    #: The kinds of label that each translated function offers.
    offered: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


ROWS: ContextVar[Rows] = ContextVar("rows")


def _kind_among(known: list[Any], kind: Any) -> int:
    if kind not in known:
        known.append(kind)
    return known.index(kind)


def _last(code: Code, column: int) -> Any:
    return code.builder.add(code.get(w.NEXT_OUTCOME), WORD(column - w.OUTCOME_SIZE))


def _increase(code: Code, offset: int, step: Any) -> None:
    code.put(offset, code.builder.add(code.get(offset), step))


def _begin(code: Code, weight: Any, label: Any) -> None:
    b, first = code.builder, code.reserve(w.NEXT_OUTCOME, WORD(w.OUTCOME_SIZE), w.ROWS)
    mark = code.get(w.NEXT_MARK)
    columns = {
        w.WEIGHT: b.bitcast(weight, WORD),
        w.LABEL: label,
        w.FIRST_MARK: mark,
        w.LAST_MARK: mark,
    }
    for column, word in columns.items():
        code.put(b.add(first, WORD(column)), word)


def _weight(code: Code, given: Operand) -> Any:
    b, weight = code.builder, real(code, given)
    code.require(
        b.and_(b.fcmp_ordered(">=", weight, REAL(0)), b.fcmp_ordered("<", weight, REAL(inf)))
    )
    code.require(b.fcmp_ordered("<", weight, REAL(w.LARGEST_WEIGHT)), w.Fault.OVERFLOW)
    return weight


def _by_value(shape: Shape) -> Shape:
    """A tuple from a table is copied like any other, so that equal tuples make equal rows."""
    if isinstance(shape, Fixed):
        return replace(shape, parts=tuple(map(_by_value, shape.parts)))
    return (
        replace(shape, constant=False)
        if isinstance(shape, Items) and shape.kind == "tuple"
        else shape
    )


def _for_row(code: Code, value: Operand) -> Operand:
    kind = type_of(_by_value(shape_of(value.type)))
    return Operand(kind, code.cast(value, kind))


def _pieces(code: Code, value: Operand) -> list[Any]:
    """The words of a row. A sequence that must be copied stands for its count and its items."""
    shape = shape_of(value.type)
    if not is_copied(shape):
        return code.words(value)
    if isinstance(shape, Fixed):
        return [piece for part in code.parts(value) for piece in _pieces(code, part)]
    assert isinstance(shape, Items)
    if shape.kind != "tuple" or is_copied(shape.item):
        refuse(f"{in_words(shape)} cannot be a label or an argument of a nested call")
    return [code.count(value), value]


def _row(code: Code, kind: Any, pieces: list[Any]) -> Any:
    b, size = code.builder, WORD(0)
    sizes = [
        b.mul(code.count(each), WORD(each.type.shape.stride))
        if isinstance(each, Operand)
        else WORD(1)
        for each in pieces
    ]
    for each in sizes:
        size = b.add(size, each)
    index = row = code.reserve(w.NEXT_ROW, b.add(size, WORD(1)), w.MARKS)
    for piece, words in zip(
        [b.or_(b.shl(kind, WORD(w.KIND_SHIFT)), size), *pieces], [WORD(1), *sizes], strict=True
    ):
        if isinstance(piece, Operand):
            code.fill(code.items(piece.type, code.at(code.work, index), words), WORD(0), piece)
        else:
            code.put(index, piece)
        index = b.add(index, words)
    return row


def _read(code: Code, kind: Any, pointer: Any) -> tuple[Operand, Any]:
    """A value from a row, and where the next one begins."""
    if not is_copied(shape := shape_of(kind)):
        return code.load(kind, pointer), code.at(pointer, width(shape))
    if isinstance(kind, ItemsType):
        found = code.items(kind, code.at(pointer, 1), count := code.builder.load(pointer))
        return found, code.address(found, count)
    parts = []
    for each in kind:
        part, pointer = _read(code, each, pointer)
        parts.append(part)
    return Operand(kind, code.tuple_of(kind, parts)), pointer


def _in_row(code: Code, kind: Any, row: Any) -> Operand:
    return _read(code, kind, code.at(code.at(code.work, row), 1))[0]


def _lead(code: Code, row: Any, ends_turn: Any) -> None:
    for at, word in (_last(code, w.AFTER), row), (_last(code, w.ENDS_TURN), ends_turn):
        code.put(at, word)


# What the rules are given


def _datum(code: Code, kind: Any, number: int) -> Operand:
    b = code.builder
    addresses = b.inttoptr(code.get(w.CONSTANTS), WORD.as_pointer())
    return code.load(kind, b.inttoptr(b.load(code.at(addresses, number)), WORD.as_pointer()))


@operation
def datum(kind: Any, number: Any) -> Typed:
    return kind.instance_type, lambda code, *_: _datum(
        code, kind.instance_type, number.literal_value
    )


@operation
def players() -> Typed:
    return INT, lambda code: _datum(code, INT, 0)


@operation
def unless_stopped() -> Typed:
    def write(code: Code) -> None:
        b = code.builder
        # A plain load would be moved out of the loop that it is to end.
        flag = b.load_atomic(b.inttoptr(code.get(w.STOPPED), WORD.as_pointer()), "monotonic", 8)
        code.require(b.icmp_unsigned("==", flag, WORD(0)), w.Fault.STOPPED)

    return types.none, write


@operation
def row_at(kind: Any, header: Any) -> Typed:
    """The value of the row that a word of the header points to."""
    return kind.instance_type, lambda code, _, at: _in_row(
        code, kind.instance_type, code.get(at.ir)
    )


@operation
def labels(kind: Any) -> Typed:
    """Those of the node's choices, whose weights are cleared for a policy to fill."""
    result = ItemsType(Items(shape_of(kind.instance_type), "view"))

    def write(code: Code, _: Operand) -> Operand:
        b, found = code.builder, code.allocated(result, code.get(w.CHOICES))
        with code.loop(code.count(found)) as index:
            label = _in_row(code, result.item, code.get(_of_choice(code, index, w.LABEL)))
            code.store(label, code.address(found, index))
            code.put(_of_choice(code, index, w.WEIGHT), b.bitcast(REAL(0), WORD))
        return found

    return result, write


def _of_choice(code: Code, index: Any, column: int) -> Any:
    b = code.builder
    return b.add(b.add(code.get(w.FIRST), b.mul(index, WORD(w.OUTCOME_SIZE))), WORD(column))


@operation
def answer(choices: Any, label: Any, weight: Any, site: Any) -> Typed:
    if isinstance(label, ItemsType) and label.shape.kind == "keys":
        refuse("a policy returns a table")
    number(weight, site)

    def write(code: Code, offered: Operand, chosen: Operand, given: Operand) -> None:
        column = _of_choice(code, required(code, offered, chosen), w.WEIGHT)
        code.put(column, code.builder.bitcast(_weight(code, given), WORD))

    return types.none, write


# How an outcome begins


@operation
def chance(weight: Any, site: Any) -> Typed:
    def write(code: Code, given: Operand) -> None:
        b = code.builder
        _begin(code, found := _weight(code, given), WORD(0))
        _increase(code, w.ZEROS, b.zext(b.fcmp_ordered("==", found, REAL(0)), WORD))

    number(weight, site)
    return types.none, write


@operation
def choice(label: Any, function: Any, site: Any) -> Typed:
    def write(code: Code, given: Operand, _: Operand) -> None:
        given = _for_row(code, given)
        kind = _kind_among(ROWS.get().labels, shape_of(given.type))
        ROWS.get().offered[function.literal_value].add(kind)
        _begin(code, REAL(1), _row(code, WORD(kind), _pieces(code, given)))
        _increase(code, w.CHOICES, WORD(1))

    return types.none, write


# Where it leads


@operation
def to_state(state: Any, ends_turn: Any, start: Any, site: Any) -> Typed:
    wanted = shape_of(start.instance_type)

    def words(code: Code, given: Operand, shape: Shape) -> list[Any]:
        found = shape_of(given.type)
        if found == shape:
            return code.words(given)
        parts, is_sequence = None, isinstance(found, Items) and found.kind == "tuple" and found.item
        if isinstance(found, Fixed) and isinstance(shape, Fixed) and found.name == shape.name:
            parts = code.parts(given) if len(found.parts) == len(shape.parts) else None
        elif is_sequence and isinstance(shape, Fixed) and not shape.name:
            same = code.builder.icmp_signed("==", code.count(given), WORD(len(shape.parts)))
            code.require(same, w.Fault.LENGTH)
            parts = [code.item(given, WORD(index)) for index in range(len(shape.parts))]
        if parts is None or not isinstance(shape, Fixed):
            refuse(f"this state is {described(state)}, and the first is {in_words(wanted)}")
        return [
            word for each in zip(parts, shape.parts, strict=True) for word in words(code, *each)
        ]

    def write(code: Code, given: Operand, ends: Operand, _: Operand) -> None:
        row = _row(code, WORD(w.PLAYING), words(code, given, wanted))
        _lead(code, row, code.builder.zext(code.cast(ends, BOOL), WORD))

    return types.none, write


def end_with(code: Code, number: Any) -> None:
    """Lead the last outcome to the ending with this number."""
    _lead(code, _row(code, number, []), WORD(1))


@operation
def to_call(function: Any, arguments: Any, site: Any) -> Typed:
    def write(code: Code, _: Operand, given: Operand) -> None:
        given = _for_row(code, given)
        kind = _kind_among(ROWS.get().calls, (function.literal_value, shape_of(given.type)))
        if kind == MOST_CALLS:
            refuse("the arguments of this call keep changing shape")
        _lead(code, _row(code, WORD(w.FIRST_CALL + kind), _pieces(code, given)), WORD(0))

    return types.none, write


# What happens on the way


def _mark(code: Code, name: Operand, amount: Operand) -> None:
    if name.type != TEXT:
        refuse(f"an event's name is text, not {described(name.type)}")
    number(amount.type, None)
    b, found = code.builder, real(code, amount)
    if amount.type == FLOAT:  # No whole number is too small or too large.
        size = magnitude(code, found)
        is_tiny = b.fcmp_ordered("<", size, REAL(1 / LARGEST_AMOUNT))
        is_tiny = b.and_(is_tiny, b.fcmp_ordered(">", size, REAL(0)))
        code.require(b.and_(b.not_(is_tiny), b.fcmp_ordered("<=", size, REAL(LARGEST_AMOUNT))))
    first = code.reserve(w.NEXT_MARK, WORD(w.MARK_SIZE), w.SCRATCH)
    code.put(b.add(first, WORD(w.NAME)), name.ir)
    code.put(b.add(first, WORD(w.AMOUNT)), b.bitcast(found, WORD))
    code.put(_last(code, w.LAST_MARK), b.add(first, WORD(w.MARK_SIZE)))


@operation
def mark(name: Any, amount: Any, site: Any) -> Typed:
    return types.none, _mark


def _for_each(code: Code, given: Operand, write: Any) -> None:
    if isinstance(given.type, types.BaseTuple):
        for part in code.parts(given):
            write(part)
    elif not isinstance(given.type, ItemsType) or given.type.shape.kind not in ("tuple", "list"):
        refuse(f"events are not compiled as {described(given.type)}")
    elif given.type.item:
        with code.loop(code.count(given)) as index:
            write(code.item(given, index))


@operation
def events(names: Any, site: Any) -> Typed:
    def write(code: Code, given: Operand) -> None:
        if isinstance(given.type, types.Optional):
            code.unless_none(given, partial(write, code))
        elif given.type == TEXT:
            _mark(code, given, Operand(INT, WORD(1)))
        elif given.type != types.none:
            _for_each(code, given, lambda name: _mark(code, name, Operand(INT, WORD(1))))

    return types.none, write


@operation
def marks(pairs: Any, site: Any) -> Typed:
    return types.none, lambda code, v: _for_each(
        code, v, lambda pair: _mark(code, *code.parts(pair))
    )
