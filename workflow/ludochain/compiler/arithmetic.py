"""Arithmetic and comparison that give Python's result, or else stop with a fault.

A variable that is sometimes whole and sometimes a float is always a float to numba. That changes
no value under 2**53, so larger floats are faults too.
"""

import operator
from collections.abc import Callable
from math import inf
from typing import Any

from llvmlite import ir
from numba import types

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
    is_number,
    operation,
    refuse,
)
from ludochain.compiler.workspace import Fault

REAL = ir.DoubleType()
EXACT = 2.0**53
Binary = Callable[[Code, Any, Any], Any]


def magnitude(code: Code, number: Any) -> Any:
    return code.builder.call(code.builder.module.declare_intrinsic("llvm.fabs", [REAL]), [number])


def real(code: Code, value: Operand) -> Any:
    b, number = code.builder, code.cast(value, FLOAT)
    if value.type == FLOAT:
        size = magnitude(code, number)
        exact = b.or_(b.fcmp_ordered("<", size, REAL(EXACT)), b.fcmp_ordered("==", size, REAL(inf)))
    else:
        most = int(EXACT) - 1
        exact = b.icmp_unsigned("<=", b.add(code.cast(value, INT), WORD(most)), WORD(2 * most))
    code.require(exact, Fault.OVERFLOW)
    return number


def _numbas(function: Any, kind: Any, code: Code, *operands: Any) -> Any:
    return code.context.get_function(function, kind(kind, kind))(code.builder, operands)


def _unless_overflow(method: str) -> Binary:
    def write(code: Code, left: Any, right: Any) -> Any:
        b = code.builder
        found = getattr(b, f"{method}_with_overflow")(left, right)
        code.require(b.not_(b.extract_value(found, 1)), Fault.OVERFLOW)
        return b.extract_value(found, 0)

    return write


def _dividing(function: Any) -> Binary:
    def write(code: Code, left: Any, right: Any) -> Any:
        b = code.builder
        code.require(b.icmp_signed("!=", right, WORD(0)))
        code.require(b.icmp_signed("!=", left, WORD(-(2**63))), Fault.OVERFLOW)
        return _numbas(function, INT, code, left, right)

    return write


def _power(code: Code, base: Any, exponent: Any) -> Any:
    b, found = code.builder, code.variable(WORD(1))
    code.require(b.icmp_signed(">=", exponent, WORD(0)), Fault.POWER)
    # Past 64, only the powers of -1, 0 and 1 fit, and those repeat.
    alike = b.or_(WORD(64), b.and_(exponent, WORD(1)))
    with code.loop(b.select(b.icmp_signed("<", exponent, alike), exponent, alike)):
        b.store(_unless_overflow("smul")(code, b.load(found), base), found)
    return b.load(found)


def _shift_right(code: Code, number: Any, indices: Any) -> Any:
    b = code.builder
    code.require(b.icmp_signed(">=", indices, WORD(0)))
    return b.ashr(number, b.select(b.icmp_signed("<", indices, WORD(63)), indices, WORD(63)))


def _shift_left(code: Code, number: Any, indices: Any) -> Any:
    b = code.builder
    code.require(b.icmp_unsigned("<", indices, WORD(64)), Fault.OVERFLOW)
    found = b.shl(number, indices)
    code.require(b.icmp_signed("==", b.ashr(found, indices), number), Fault.OVERFLOW)
    return found


def arithmetic(function: Any, of_whole: Binary | None, left: Any, right: Any) -> Typed:
    """`function` is for floats, and `of_whole` for whole numbers. Either may be None."""
    if not (is_number(left) and is_number(right) and (function or FLOAT not in (left, right))):
        refuse(f"this arithmetic is not compiled for {described(left, right)}")
    if of_whole and FLOAT not in (left, right):
        return INT, lambda code, a, b: of_whole(code, code.cast(a, INT), code.cast(b, INT))

    def write(code: Code, *operands: Operand) -> Any:
        b, (first, second) = code.builder, [real(code, each) for each in operands]
        if function in (operator.truediv, operator.floordiv, operator.mod):
            code.require(b.fcmp_ordered("!=", second, REAL(0)))
        found = _numbas(function, FLOAT, code, first, second)
        if function is operator.pow:
            code.require(b.fcmp_ordered("<", magnitude(code, found), REAL(inf)))
        return real(code, Operand(FLOAT, found))

    return FLOAT, write


def add_numbers(left: Any, right: Any) -> Typed:
    return arithmetic(operator.add, _unless_overflow("sadd"), left, right)


def multiply_numbers(left: Any, right: Any) -> Typed:
    return arithmetic(operator.mul, _unless_overflow("smul"), left, right)


def _define(name: str, function: Any, of_whole: Binary | None) -> None:
    operation(lambda left, right, site: arithmetic(function, of_whole, left, right), name)


def _define_bitwise(name: str, method: str) -> None:
    def typer(left: Any, right: Any, site: Any) -> Typed:
        if left == right == BOOL:
            return BOOL, lambda code, a, b: getattr(code.builder, method)(a.ir, b.ir)
        return arithmetic(None, lambda code, a, b: getattr(code.builder, method)(a, b), left, right)

    operation(typer, name)


_define("subtract", operator.sub, _unless_overflow("ssub"))
_define("divide", operator.truediv, None)
_define("floor_divide", operator.floordiv, _dividing(operator.floordiv))
_define("remainder", operator.mod, _dividing(operator.mod))
_define("power", operator.pow, _power)
_define("shift_left", None, _shift_left)
_define("shift_right", None, _shift_right)
_define_bitwise("bit_and", "and_")
_define_bitwise("bit_or", "or_")
_define_bitwise("bit_xor", "xor")


@operation
def number(given: Any, site: Any) -> Typed:
    if not is_number(given):
        refuse(f"a number is needed, not {described(given)}")
    return FLOAT if given == FLOAT else INT, lambda code, value: value


@operation
def whole(given: Any, site: Any) -> Typed:
    if not is_number(given) or given == FLOAT:
        refuse(f"a whole number is needed, not {described(given)}")
    return INT, lambda code, value: value


@operation
def range_end(given: Any, site: Any) -> Typed:
    """numba subtracts a range's ends, and adds to the counter of `enumerate`, without a check."""

    def write(code: Code, value: Operand) -> Any:
        b, end = code.builder, code.cast(value, INT)
        code.require(b.icmp_unsigned("<", b.add(end, WORD(2**61)), WORD(2**62)), Fault.OVERFLOW)
        return end

    return whole(given, site)[0], write


@operation
def as_float(given: Any, site: Any) -> Typed:
    number(given, site)
    return FLOAT, real


@operation
def as_int(given: Any, site: Any) -> Typed:
    def write(code: Code, value: Operand) -> Operand:
        size = magnitude(code, value.ir)
        code.require(code.builder.fcmp_ordered("<", size, REAL(EXACT)), Fault.OVERFLOW)
        return value

    return (INT, write) if given == FLOAT else whole(given, site)


@operation
def truth(given: Any) -> Typed:
    def unless_none(code: Code, value: Operand) -> Any:
        found, write = code.variable(ir.IntType(1)(0)), truth(given.type)[1]
        code.unless_none(value, lambda held: code.builder.store(write(code, held), found))
        return code.builder.load(found)

    if isinstance(given, types.Optional):
        return BOOL, unless_none
    if is_number(given):
        return BOOL, lambda code, value: code.context.is_true(code.builder, *value)
    if given == types.none:
        return BOOL, lambda code, value: ir.IntType(1)(0)
    if not isinstance(given, types.BaseTuple | ItemsType):
        refuse(f"whether {described(given)} is true is not compiled")
    return BOOL, lambda code, value: code.builder.icmp_signed("!=", code.count(value), WORD(0))


@operation
def compare(left: Any, sign: Any, right: Any, site: Any) -> Typed:
    return BOOL, lambda code, a, _, b: holds(code, a, sign.literal_value, b)


def holds(code: Code, left: Operand, sign: str, right: Operand) -> Any:
    b = code.builder
    if is_number(left.type) and is_number(right.type):
        if FLOAT in (left.type, right.type):
            return b.fcmp_ordered(sign, real(code, left), real(code, right))
        return b.icmp_signed(sign, code.cast(left, INT), code.cast(right, INT))
    return b.icmp_signed(sign, _order(code, left, right, sign not in ("==", "!=")), WORD(0))


def _family(kind: Any) -> str:
    described(kind)
    if isinstance(kind, ItemsType):
        return kind.shape.kind
    return (
        "tuple" if isinstance(kind, types.BaseTuple) else "number" if is_number(kind) else str(kind)
    )


def _order(code: Code, left: Operand, right: Operand, ranked: bool) -> Any:
    """Negative, zero or positive. Unless they are `ranked`, only zero has a meaning."""
    b, families = code.builder, {_family(left.type), _family(right.type)}
    if families == {"number"}:
        less, more = (b.zext(holds(code, left, sign, right), WORD) for sign in "<>")
        return b.sub(more, less)
    if families in ({"tuple"}, {"list"}):
        return _lexicographic(code, left, right, ranked)
    if ranked or families & {"keys", "view"}:
        refuse(f"this comparison of {described(left.type, right.type)} is not compiled")
    return b.sub(left.ir, right.ir) if left.type == right.type == TEXT else WORD(len(families) - 1)


def _lexicographic(code: Code, left: Operand, right: Operand, ranked: bool) -> Any:
    b, found = code.builder, code.variable(WORD(0))
    counts = code.count(left), code.count(right)
    shared = b.select(b.icmp_signed("<", *counts), *counts)

    def part(value: Operand, position: Any) -> Operand:
        return (
            code.item(value, position)
            if isinstance(value.type, ItemsType)
            else code.parts(value)[position.constant]
        )

    def compare_at(position: Any) -> None:
        undecided = b.icmp_signed("==", b.load(found), WORD(0))
        with b.if_then(b.and_(undecided, b.icmp_signed("<", position, shared))):
            b.store(_order(code, part(left, position), part(right, position), ranked), found)

    if all(getattr(each.type, "item", True) for each in (left, right)):
        if lengths := [len(v.type) for v in (left, right) if isinstance(v.type, types.BaseTuple)]:
            for position in range(min(lengths)):
                compare_at(WORD(position))
        else:
            with code.loop(shared) as index:
                compare_at(index)
    return b.select(b.icmp_signed("==", b.load(found), WORD(0)), b.sub(*counts), b.load(found))
