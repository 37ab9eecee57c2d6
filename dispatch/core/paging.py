"""Lists cut to what a host can take in, never silently."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from dispatch.core.arguments import Result
from dispatch.core.desk import Desk
from dispatch.core.messages import Message

T = TypeVar("T")

LEFT_OUT = "left_out"  # the code of every note that says what a result does not list

_RESERVE_CHARS = 1_000  # for the fields beside the list
_NOTE_CHARS = 250


class Page(Result):
    """The base of a result that holds part of a list."""

    total: int
    next_offset: int | None = None  # set when there is more: repeat the call with this `offset`


def fitting(desk: Desk, items: Iterable[T], limit: int | None = None, *, share: float = 1.0) -> list[T]:
    """The first items, at least one, that fit `share` of a result. Pass a generator, to build no others."""
    items = islice(items, limit)
    if desk.result_chars is None:
        return list(items)
    return _first(items, (desk.result_chars - _RESERVE_CHARS) * share)


def next_offset(offset: int, shown: int, total: int) -> int | None:
    return offset + shown if offset + shown < total else None


def fit(result: BaseModel, room: float) -> None:
    """Shorten the longest lists of a result, and of the results in them, until it takes `room` characters.

    A list is cut only where its record has notes in which to say so. The record's `THE_REST`, if it has
    one, is the next step of that note. A page is left to its offset.
    """
    if isinstance(result, Page) or _size(result) <= room:
        return
    lists = {name: items for name, items in result if isinstance(items, list)}
    notes = lists.pop("notes", None)
    sizes = {name: _size(items) for name, items in lists.items()}
    room -= _size(result) - sum(sizes.values()) + _NOTE_CHARS
    cut = []
    for place, name in enumerate(sorted(lists, key=sizes.__getitem__)):
        items, share = lists[name], room / (len(lists) - place)
        if sizes[name] > share:
            for item in items:
                if isinstance(getattr(item, "notes", None), list):
                    fit(item, share / len(items) - 1)
            if notes is not None and len(kept := _first(items, share)) < len(items):
                cut.append(f"{len(kept)} of {len(items)} {name}")
                setattr(result, name, kept)
        room -= _size(getattr(result, name))
    if notes is not None and cut:
        notes.append(Message(f"Listed only {', '.join(cut)}.", getattr(result, "THE_REST", None), LEFT_OUT))


def _first(items: Iterable[T], room: float) -> list[T]:
    kept: list[T] = []
    for item in items:
        room -= _size(item) + 1
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def _size(value: object) -> int:
    return len(to_json(value, exclude_none=True).decode())
