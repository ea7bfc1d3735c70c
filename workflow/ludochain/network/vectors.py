"""A row of the network's weights as one value of compiled code, and what is done with such rows."""

from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ludochain.vector_types import VectorType, call_llvm, shuffled

#: The network's hidden units, and so the length of every vector.
UNITS = 128

#: `UNITS` floats of 32 bits. It exists only in compiled code.
Vector: TypeAlias = Any

_VECTOR = VectorType(types.float32, UNITS)
_ZEROS = _VECTOR.ir(None)


def _address(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, operands[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.ir.as_pointer()), [operands[1]])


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
        return call_llvm(builder, "sqrt", _VECTOR, operands[0])

    return _VECTOR(_VECTOR), generate


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's items, by adding its halves again and again."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        sums, size = operands[0], UNITS
        while size := size // 2:
            low = shuffled(builder, sums, list(range(size)))
            high = shuffled(builder, sums, list(range(size, 2 * size)))
            sums = builder.fadd(low, high)
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(_VECTOR), generate
