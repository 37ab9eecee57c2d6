"""An edition is what a route still asks of its driver. Comparing two says what the driver has not seen."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from pydantic import TypeAdapter

from data.day.sheets import Instruction

Edition = list[tuple[str, int]]  # each line's subject, and a checksum of its text

EDITION = TypeAdapter(Edition)
_DEPARTURE = "departure"


class Changes(NamedTuple):
    marks: dict[int, str]  # `New` or `Changed`, by position
    removed: list[str]  # ids of orders
    reordered: bool
    heading: bool  # its driver, depot, start, end or time of departure

    @property
    def any(self) -> bool:
        return any(self)


def edition_of(lines: Sequence[Instruction], *, left: bool) -> Edition:
    """Times drift, so only the departure counts, and only until the route has left."""
    departure = [] if left else [(_DEPARTURE, line.minute) for line in lines[:1]]
    return departure + [_entry(line) for line in _open(lines)]


def changes_since(seen: Edition, lines: Sequence[Instruction], lapsed: set[str], *, left: bool) -> Changes:
    known, subjects = set(seen), dict.fromkeys(subject for subject, _ in seen)
    marks = {
        line.position: "Changed" if line.subject in subjects else "New"
        for line in _open(lines)
        if _entry(line) not in known
    }
    departure_moved = any(entry not in known for entry in edition_of(lines[:1], left=left))
    marks.pop(0, None)
    ahead = dict.fromkeys(line.subject for line in _open(lines) if _order_of(line.subject))
    gone = subjects.keys() - {line.subject for line in lines} - lapsed
    removed = dict.fromkeys(_order_of(subject) for subject in subjects if subject in gone)
    reordered = [each for each in subjects if each in ahead] != [each for each in ahead if each in subjects]
    return Changes(marks, list(filter(None, removed)), reordered, departure_moved)


def _open(lines: Sequence[Instruction]) -> list[Instruction]:
    return [line for line in lines if not line.done and line.subject != "break"]


def _entry(line: Instruction) -> tuple[str, int]:
    return line.subject, crc32(line.text.encode())


def _order_of(subject: str) -> str:
    kind, _, name = subject.partition(" ")
    return name if kind in ("delivery", "pickup") else ""
