"""numba's compiler, without some work that changes nothing in the machine code that is run.

`compiled.py` passes these as a function's `pipeline_class`. They save a third of the wait.
"""

import gc
from collections.abc import Callable
from typing import Any

import llvmlite.binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class QuickCompiler(Compiler):  # type: ignore[misc]
    """It pauses the garbage collector, whose passes would find little to free."""

    def compile_extra(self, function: Any) -> Any:
        if not gc.isenabled():
            return super().compile_extra(function)
        gc.disable()
        try:
            return _with_room_for_frames(super().compile_extra, function)
        finally:
            gc.enable()


class InliningCompiler(QuickCompiler):
    """It is for a function that is only ever inlined, and so is optimised with its callers."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _InlinedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _InlinedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """numba's own library would optimise the code and make machine code of it, and do so again at
    every level of nesting. It has no setting for this, so two private methods are overridden."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        for_callers = self._get_module_for_linking()
        # All that numba needs to load is the variable in which it keeps a function's environment.
        variables = [each for each in for_callers.global_variables if "NumbaEnv" in each.name]
        self._final_module = llvmlite.binding.parse_assembly("\n".join(map(str, variables)))
        super()._finalize_final_module()


def _with_room_for_frames(call: Callable[[Any], Any], argument: Any) -> Any:
    """Make a call from a frame so large that CPython leaves a megabyte for the frames within it.

    It keeps frames in chunks of 16 kB, and may ask the system for a new one each time that a call
    crosses the end of a chunk. In numba's deep recursion that can be a tenth of the time. See
    https://github.com/python/cpython/issues/142183.
    """
    return call(argument)


_with_room_for_frames.__code__ = _with_room_for_frames.__code__.replace(co_stacksize=2**17)
