"""A row of the network's weights as one value of compiled code, with the usual arithmetic.

numba keeps an array in memory, and cannot vectorise a sum without being free to reorder it. A
`Vector` stays in the processor's registers, and its sums have one order on every machine.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

#: The network's hidden units, and so the length of every vector.
UNITS = 128

#: `UNITS` floats of 32 bits. It exists only in compiled code.
Vector: TypeAlias = Any

_FLOATS = ir.VectorType(ir.FloatType(), UNITS)
_ZEROS = ir.Constant(_FLOATS, None)
_INDEX = ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Vector")


_VECTOR = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(
        vector, vector, ir.Constant(ir.VectorType(_INDEX, len(places)), places)
    )


def _broadcast(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    return _shuffled(builder, builder.insert_element(_ZEROS, number, _INDEX(0)), [0] * UNITS)


def _define(operation: Any, instruction: str) -> None:
    """Let a vector be the left operand, with a vector or a number on the right."""

    @type_callable(operation)  # type: ignore[untyped-decorator]
    def _(context: Any) -> Any:
        return lambda left, right: _VECTOR if left == _VECTOR else None

    @lower_builtin(operation, _VectorType, types.Any)  # type: ignore[untyped-decorator]
    def _(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        right = _broadcast(context, builder, operands[1], signature.args[1])
        return getattr(builder, instruction)(operands[0], right)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, operands[0]).data
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [operands[1]])


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, matrix: Any, row: Any) -> Any:
    """A row of a matrix that has `UNITS` columns of 32-bit floats."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.load(_address(context, builder, signature, operands), align=4)

    return _VECTOR(matrix, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, matrix: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        builder.store(operands[2], _address(context, builder, signature, operands), align=4)

    return types.none(matrix, types.int64, _VECTOR), generate


@intrinsic  # type: ignore[untyped-decorator]
def zeros(_: Any) -> Any:
    return _VECTOR(), lambda *_: _ZEROS


@intrinsic  # type: ignore[untyped-decorator]
def where_positive(_: Any, test: Any, vector: Any) -> Any:
    """The vector, with 0 wherever `test` is not above 0."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", operands[0], _ZEROS), operands[1], _ZEROS)

    return _VECTOR(_VECTOR, _VECTOR), generate


@intrinsic  # type: ignore[untyped-decorator]
def square_root(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        kind, name = ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.sqrt.v{UNITS}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)

    return _VECTOR(_VECTOR), generate


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's items, by adding its halves again and again."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        sums, size = operands[0], UNITS
        while size := size // 2:
            low = _shuffled(builder, sums, list(range(size)))
            high = _shuffled(builder, sums, list(range(size, 2 * size)))
            sums = builder.fadd(low, high)
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_VECTOR), generate
