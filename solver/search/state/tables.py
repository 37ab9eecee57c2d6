"""Allocating and copying the arrays of a search."""

from typing import Any, get_type_hints

import numpy as np

from solver.search.state.records import Search

BY_NODE = ("nodes", "timings", "rooms")  # with `routes`, these hold the plan
_PRIVATE = Search._fields[: Search._fields.index("halt")]


def table(record: type, shape: int | tuple[int, int]) -> Any:
    return _aligned(_dtype(record), shape)


def table_like(other: Any) -> Any:
    copy = _aligned(other.dtype, other.shape)
    copy[:] = other
    return copy


def fork(search: Search) -> Any:
    """A search that can go its own way from here."""
    return search._replace(**{name: table_like(getattr(search, name)) for name in _PRIVATE})


def copy_rows(target: Any, source: Any, which: Any = slice(None)) -> None:
    """As plain numbers, which numpy copies many times faster than records."""
    if source.size:
        to, numbers = (each.view(np.uint64).reshape(len(each), -1) for each in (target, source))
        to[which] = numbers[which]


def copy_plan(target: Search, source: Search) -> None:
    for name in (*BY_NODE, "routes"):
        copy_rows(getattr(target, name), getattr(source, name))


def _dtype(record: type) -> np.dtype[Any]:
    hints = get_type_hints(record, include_extras=True).items()
    fields = [
        (name, _dtype(hint) if isinstance(hint, type) else hint.__metadata__[0]) for name, hint in hints
    ]
    return np.dtype(fields, align=True)


def _aligned(dtype: np.dtype[Any], shape: int | tuple[int, int]) -> Any:
    """It starts on a cache line and shares none with other data, which another thread might be writing."""
    size = int(np.prod(shape)) * dtype.itemsize
    memory = np.zeros(size + 128, np.uint8)
    offset = -memory.ctypes.data % 64
    return memory[offset : offset + size].view(dtype).reshape(shape)
