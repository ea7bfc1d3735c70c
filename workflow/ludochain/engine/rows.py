"""Hash and compare runs of words, such as the workspace's rows, four words at a time.

Most rows are a few words long, and a loop over so few would cost several times their own work.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ludochain.arrays import Ints
from ludochain.compiled import few_turns, inner

LANES = 4
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
#: Odd numbers with mixed bits, one for each half of each word. They are the first of the fractional
#: parts of the primes' square roots.
FACTORS = [int(prime**0.5 % 1 * 2**32) | 1 for prime in (2, 3, 5, 7, 11, 13, 17, 19)]

_WORD, _HALF = ir.IntType(64), ir.IntType(32)
_WORDS = ir.VectorType(_WORD, LANES)


def _loaded(builder: Any, words: Any, first: Any, count: Any) -> Any:
    """So many words from the first on, and zeros in the other lanes, whose memory is not read."""
    zeros, flags = _WORDS(None), ir.VectorType(ir.IntType(1), LANES)
    counts = builder.insert_element(zeros, count, _HALF(0))
    counts = builder.shuffle_vector(counts, counts, ir.VectorType(_HALF, LANES)(None))
    wanted = builder.icmp_signed("<", _WORDS(list(range(LANES))), counts)
    address = builder.gep(words, [first])
    kind = ir.FunctionType(_WORDS, [address.type, _HALF, flags, _WORDS])
    load = cgutils.get_or_insert_function(builder.module, kind, "llvm.masked.load.v4i64.p0")
    return builder.call(load, [address, _HALF(8), wanted, zeros])


def _reduced(builder: Any, operation: str, vector: Any) -> Any:
    kind, name = ir.FunctionType(_WORD, [_WORDS]), f"llvm.vector.reduce.{operation}.v4i64"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


@intrinsic  # type: ignore[untyped-decorator]
def _weighted_sum(_: Any, words: Any, first: Any, count: Any) -> Any:
    """The sum of each half word times its factor, over up to four words."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        found = _loaded(builder, *operands)
        low, high = builder.and_(found, _WORDS(2**32 - 1)), builder.lshr(found, _WORDS(32))
        products = map(builder.mul, (low, high), (_WORDS(FACTORS[:LANES]), _WORDS(FACTORS[LANES:])))
        return _reduced(builder, "add", builder.add(*products))

    return types.uint64(words, types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _differ(_: Any, words: Any, first: Any, others: Any, theirs: Any, count: Any) -> Any:
    """Whether any of up to four words differs."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        runs = (_loaded(builder, operands[at], operands[at + 1], operands[4]) for at in (0, 2))
        return builder.icmp_unsigned("!=", _reduced(builder, "or", builder.xor(*runs)), _WORD(0))

    return types.boolean(words, types.int64, others, types.int64, types.int64), generate


@inner
def hashed(words: Ints, first: int, end: int) -> int:
    """A number from 0 to 2³², given an `unchecked` address."""
    bits = _weighted_sum(words, first, end - first) * GOLDEN
    while end - first > LANES:
        few_turns()
        first += LANES
        bits = (bits + _weighted_sum(words, first, end - first)) * GOLDEN
    return np.int64(bits >> np.uint64(32))  # type: ignore[return-value]


@inner
def same(words: Ints, first: int, end: int, others: Ints, theirs: int) -> bool:
    """Both are `unchecked` addresses."""
    while not _differ(words, first, others, theirs, end - first):
        if end - first <= LANES:
            return True
        first, theirs = first + LANES, theirs + LANES
    return False
