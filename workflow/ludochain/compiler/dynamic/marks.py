"""What the runtime's modules use to tell `lowering.py` how to compile a function."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

#: The workspace. The runtime is only ever compiled, so in Python this stays empty.
memory: list[int] = []


def inlined(function: Function) -> Function:
    """Mark a short function that is to be copied into each of its callers."""
    vars(function)["is_inlined"] = True
    return function


def fallback(function: Function) -> Function:
    """Mark a function for the cases that one in line leaves, which are to be kept off its path."""
    vars(function)["is_fallback"] = True
    return function


def llvm(*lines: str) -> Callable[[Function], Function]:
    """Give a function's body as LLVM's text, in which its parameters are `%p0` and so on."""

    def mark(function: Function) -> Function:
        vars(function)["llvm"] = lines
        return function

    return mark
