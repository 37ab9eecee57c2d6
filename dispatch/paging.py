"""Lists cut to what a host can take in, never silently."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel

from dispatch.desk import Desk
from dispatch.fields import Result

M = TypeVar("M", bound=BaseModel)

_RESERVE_CHARS = 1_000  # for the fields beside the list


class Page(Result):
    """The base of a result that holds part of a list."""

    total: int
    next_offset: int | None = None  # set when there is more: repeat the call with this `offset`


def fitting(desk: Desk, items: Iterable[M], limit: int | None = None, *, share: float = 1.0) -> list[M]:
    """The first items, at least one, that fit `share` of a result. Pass a generator, to build no others."""
    items = islice(items, limit)
    if desk.result_chars is None:
        return list(items)
    room = (desk.result_chars - _RESERVE_CHARS) * share
    kept: list[M] = []
    for item in items:
        room -= len(item.model_dump_json(exclude_none=True)) + 1
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def next_offset(offset: int, shown: int, total: int) -> int | None:
    return offset + shown if offset + shown < total else None
