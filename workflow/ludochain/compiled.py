"""Compile a function with numba, cached in a way that cannot go stale.

numba checks only a function's own file before it reuses machine code, so an edit to a callee in
another file would go unnoticed. Here the cache's folder is named after all the code that the
function's module imports, which lets kernels be split across files like any other code.
"""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
import platformdirs
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

from ludochain.fingerprint import digest, imports_digest
from ludochain.home import PACKAGE
from ludochain.numba_compilers import InliningCompiler, QuickCompiler

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """`numba.njit`, cached and free of the GIL. Call it with one signature only."""
    return _compile(function)


def hot(function: Function) -> Function:
    """Compile an inner loop, which must create no array and return none.

    numba counts references to every array that is passed to a function, with atomic instructions
    that can cost several times a loop's own work. Here that is switched off.
    """
    return _compile(function, _nrt=False)


def inner(function: Function) -> Function:
    """Compile a part of a `hot` loop. Only compiled code can call it, which saves compiling."""
    dispatcher = inlined(function)
    template_for = dispatcher.get_call_template

    def without_literals(arguments: Any, keywords: Any) -> Any:
        """numba would compile it anew for each constant argument. Inlining makes use of those."""
        return template_for([*map(numba.types.unliteral, arguments)], keywords)

    dispatcher.get_call_template = without_literals
    return cast(Function, dispatcher)


def inlined(function: Callable[..., Any]) -> Any:
    """A function that has no machine code of its own, since it is copied into each caller."""
    return _without_wrappers(function, InliningCompiler)


def called_by_address(function: Callable[..., Any]) -> Any:
    """A function whose machine code only other machine code calls."""
    return _without_wrappers(function, QuickCompiler)


def _without_wrappers(function: Callable[..., Any], compiler: type) -> Any:
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(
        function,
        error_model="numpy",
        _nrt=False,
        forceinline=True,
        pipeline_class=compiler,
        **wrappers,
    )


@intrinsic  # type: ignore[untyped-decorator]
def unchecked(_: Any, array: Any) -> Any:
    """In compiled code, an array's address. Indexing it skips the test for a negative index."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return context.make_array(array)(context, builder, operands[0]).data

    return numba.types.CPointer(array.dtype)(array), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, pointer: Any, index: Any) -> Any:
    """In compiled code, start loading an item that will be read soon. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        address, small = (
            builder.bitcast(builder.gep(operands[0], [operands[1]]), cgutils.voidptr_t),
            cgutils.int32_t,
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, small, small, small])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, small(0), small(3), small(1)])

    return numba.types.none(pointer, index), generate


@intrinsic  # type: ignore[untyped-decorator]
def few_turns(_: Any) -> Any:
    """In compiled code, keep the loop around this from being unrolled. It makes no instruction.

    LLVM prepares for many turns, which costs more than all the work of a loop that makes a few.
    """

    return numba.types.none(), lambda context, builder, *_: write_few_turns(builder)


def write_few_turns(builder: Any) -> None:
    """LLVM unrolls a loop that has a convergent call only if it knows the number of turns."""
    kind = ir.FunctionType(ir.VoidType(), [])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.sideeffect")
    builder.call(function, [], attrs=["convergent"])


def _compile(function: Function, **options: bool) -> Function:
    usual, folder = numba.config.CACHE_DIR, cache_folder(imports_digest(function.__module__))
    numba.config.CACHE_DIR = str(folder)
    try:
        jit = numba.njit(
            cache=bool(folder),
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            pipeline_class=QuickCompiler,
            **options,
        )
        return cast(Function, jit(function))
    finally:
        numba.config.CACHE_DIR = usual


@cache
def cache_folder(code: str) -> Path | None:
    """A writable folder for the machine code of the source with this digest, if there is any.

    numba numbers its files as it writes them. Two kinds of processor that shared a folder could
    take the same number at once, so each kind has its own.
    """
    name = f"numba-{digest(code, _processor())}"
    for parent in _cache_parents():
        with suppress(OSError):
            (folder := parent / name).mkdir(parents=True, exist_ok=True)
            # Given a folder in which it cannot write, numba would silently use one of its own.
            for each in folder, *folder.glob("*/"):
                tempfile.TemporaryFile(dir=each).close()
            _remove_truncated(folder)
            return folder
    return None


def _processor() -> list[str | None]:
    chosen = numba.config.CPU_NAME, numba.config.CPU_FEATURES
    return [llvmlite.binding.get_host_cpu_name(), get_host_cpu_features(), *chosen]


def _cache_parents() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR)
    yield PACKAGE / "__pycache__"
    if (personal := platformdirs.user_cache_path("ludochain")).is_absolute():
        yield personal
    with suppress(OSError):
        private = Path(tempfile.gettempdir(), f"ludochain-{os.getuid()}")
        private.mkdir(mode=0o700, exist_ok=True)
        # What is found there gets run, so nobody else may be able to write in it.
        if (found := private.lstat()).st_uid == os.getuid() and not found.st_mode & 0o022:
            yield private


def _remove_truncated(folder: Path) -> None:
    """numba's files are pickles. It compiles again if one is missing, but not if one is short."""
    for path in folder.glob("*/*.nb[ic]"):
        with suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            if file.read() != pickle.STOP:
                path.unlink()
