"""The compiler options of the search, in one place."""

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from solver.search.compile.cache import cache_folder, is_writable

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime a function cannot allocate, and in return counts no references to its arrays.
# The fastmath flags leave arithmetic exact, so that legs come out as numpy gives them to the schedule.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"nnan", "nsz"}, "no_cfunc_wrapper": True}


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    """Code that is optimised and turned into machine code only as a part of the entry that calls it."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InnerCompiler(Compiler):  # type: ignore[misc]
    """By itself numba would optimise a function again for each level of calls above it."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        codegen = copy(self.state.targetctx.codegen())
        codegen.set_env = lambda name, environment: None  # it would write into the machine code
        self.state.library = _LinkedOnly(codegen, "inner")


class _InnerFunction(CPUDispatcher):  # type: ignore[misc]
    """Compiled once, where numba would do it for each width of integer and each constant that it is given."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        widened = [
            types.int64 if isinstance(each, types.Integer) else types.unliteral(each) for each in arguments
        ]
        return super().get_call_template(widened, keywords)


def _inner(function: Function, *, inline: bool) -> Function:
    options = _OPTIONS | {"nopython": True, "no_cpython_wrapper": True, "forceinline": inline}
    return cast(Function, _InnerFunction(function, targetoptions=options, pipeline_class=_InnerCompiler))


def inlined(function: Function) -> Function:
    """For a small function that only compiled code calls."""
    return _inner(function, inline=True)


def compiled(function: Function) -> Function:
    """For a larger function that only compiled code calls."""
    return _inner(function, inline=False)


def entry(function: Function) -> Function:
    """For a function that Python calls. It lets other threads run, and its machine code is kept on disk."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        # Without a folder to write to, numba would choose one that is not named for the sources.
        return cast(Function, numba.njit(function, nogil=True, cache=is_writable(), **_OPTIONS))
    finally:
        numba.config.CACHE_DIR = usual


whole = cast(Callable[[float], int], np.int64)  # in compiled code, `int` leaves a narrow integer narrow
unsigned = cast(Callable[[int], int], np.uint64)  # as an index, which spares the test for a negative one
