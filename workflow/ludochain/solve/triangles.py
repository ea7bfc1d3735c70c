"""Substitution with I − T, for a strictly triangular T."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from ludochain.arrays import Array, Floats
from ludochain.compiled import hot, inner


class Triangle(NamedTuple):
    """Compressed rows. Indices are unsigned, which spares the kernels a test for wrapping round."""

    indptr: Array
    column: Array
    value: Floats
    lower: bool

    @classmethod
    def empty(cls, size: int, entries: int, like: Array, lower: bool) -> "Triangle":
        """Pages that are never filled are never touched, and so cost no memory."""
        indptr, column = np.zeros(size + 1, np.uint32), np.empty(entries, np.uint32)
        return cls(indptr, column, np.empty(entries, like.dtype), lower)

    def substitute(self, vector: Floats, transposed: bool) -> Floats:
        """Solve in place."""
        kernel = (_scatter if transposed else _gather)[vector.dtype.kind]
        kernel(self, vector)
        return vector


def real_and_complex(function: Any) -> dict[str, Callable[..., None]]:
    """A kernel for each kind of number. Two signatures of one function could race in the cache."""
    twin = FunctionType(function.__code__, function.__globals__, f"{function.__name__}_complex")
    twin.__qualname__ = twin.__name__
    return {"f": hot(function), "c": hot(twin)}


@inner
def row_times(triangle: Triangle, row: int, vector: Floats) -> Any:
    total = vector.dtype.type(0)
    for entry in range(triangle.indptr[np.uint32(row)], triangle.indptr[np.uint32(row + 1)]):
        total += triangle.value[entry] * vector[triangle.column[entry]]
    return total


@inner
def add_row(triangle: Triangle, row: int, multiple: Any, vector: Floats) -> None:
    for entry in range(triangle.indptr[np.uint32(row)], triangle.indptr[np.uint32(row + 1)]):
        vector[triangle.column[entry]] += triangle.value[entry] * multiple


@real_and_complex
def _gather(triangle: Triangle, vector: Floats) -> None:
    for count in range(len(vector)):
        row = count if triangle.lower else len(vector) - 1 - count
        vector[row] += row_times(triangle, row, vector)


@real_and_complex
def _scatter(triangle: Triangle, vector: Floats) -> None:
    for count in range(len(vector)):
        row = len(vector) - 1 - count if triangle.lower else count
        add_row(triangle, row, vector[row], vector)
