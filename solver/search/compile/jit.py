"""The compiler options of the search, in one place."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from solver.search.compile.cache import cache_folder, is_writable

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime a function cannot allocate, and in return counts no references to its arrays.
# The fastmath flags leave arithmetic exact, so that legs come out as numpy gives them to the schedule.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"nnan", "nsz"}, "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """For a small function that only compiled code calls."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def compiled(function: Function) -> Function:
    """For a larger function that only compiled code calls."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def entry(function: Function) -> Function:
    """For a function that Python calls. It lets other threads run, and its machine code is kept on disk."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        # Without a folder to write to, numba would choose one that is not named for the sources.
        return cast(Function, numba.njit(function, nogil=True, cache=is_writable(), **_OPTIONS))
    finally:
        numba.config.CACHE_DIR = usual


whole = cast(Callable[[float], int], np.int64)  # in compiled code, `int` leaves a narrow integer narrow
