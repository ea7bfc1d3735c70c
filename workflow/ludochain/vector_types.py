"""Several floats as one value of compiled code, with the usual arithmetic on each.

numba keeps an array in memory, and cannot vectorise a sum without being free to reorder it. A
vector stays in the processor's registers, and its sums have one order on every machine.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any, size: int) -> None:
        self.item, self.size = item, size
        self.ir = ir.VectorType(ir.FloatType() if item == types.float32 else ir.DoubleType(), size)
        super().__init__(f"Vector({item}, {size})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.ir)


def shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(places))(places))


def call_llvm(builder: Any, name: str, kind: VectorType, vector: Any) -> Any:
    """Apply one of LLVM's own functions, such as `sqrt`, to each item."""
    name = f"llvm.{name}.v{kind.size}f{kind.item.bitwidth}"
    signature = ir.FunctionType(kind.ir, [kind.ir])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [vector])


def _define(operation: Any, instruction: str) -> None:
    """Let a vector be the left operand, with a vector or a number on the right."""

    @type_callable(operation)  # type: ignore[untyped-decorator]
    def _(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, VectorType) else None

    @lower_builtin(operation, VectorType, types.Any)  # type: ignore[untyped-decorator]
    def _(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        (left, right), (kind, other) = operands, signature.args
        if other != kind:
            number = context.cast(builder, right, other, kind.item)
            first = builder.insert_element(kind.ir(None), number, _INDEX(0))
            right = shuffled(builder, first, [0] * kind.size)
        return getattr(builder, instruction)(left, right)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@type_callable(abs)  # type: ignore[untyped-decorator]
def _type_abs(context: Any) -> Any:
    return lambda vector: vector if isinstance(vector, VectorType) else None


@lower_builtin(abs, VectorType)  # type: ignore[untyped-decorator]
def _abs(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return call_llvm(builder, "fabs", signature.return_type, operands[0])


def _chooser(sign: str) -> Any:
    def choose(_: Any, one: Any, other: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
            return builder.select(builder.fcmp_ordered(sign, *operands), *operands)

        return one(one, one), generate

    return intrinsic(choose)


#: Of two floats, or of each pair of items in two vectors.
greater, lesser = _chooser(">"), _chooser("<")
