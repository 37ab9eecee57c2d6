"""The fields of the forms: how a record's values are shown in them, and how what was typed is read back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from console import wording
from console.widgets.form import YES_NO, Field
from dispatch.clock import to_clock, to_seconds
from dispatch.errors import DispatchError
from dispatch.importing.values.dates import read_date
from dispatch.importing.values.numbers import read_quantity
from dispatch.importing.values.times import read_clock, read_windows
from dispatch.places.coordinates import read_point

Values = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """Text, which the tool layer checks. An empty field stands for None."""

    name: str
    label: str
    hint: str = ""
    choices: Sequence[str] = ()
    note: str = ""

    def names(self) -> Sequence[str]:
        return [self.name]

    def shown(self, record: Any) -> str:
        value = getattr(record, self.name, None)
        return "" if value is None else str(value).removesuffix(".0") if type(value) is float else str(value)

    def read(self, text: str) -> Values:
        return {self.name: self.value(text) if text else None}

    def value(self, text: str) -> Any:
        return text


class Number(Entry):
    def value(self, text: str) -> float:
        size = read_quantity(text.removeprefix("-"), None if "," in text else ".", {"": 1})
        return -size if text.startswith("-") else size


class Clock(Entry):
    def value(self, text: str) -> str:
        return to_clock(to_seconds(text)) if "+" in text else to_clock(read_clock(text).minutes * 60)


class Date(Entry):
    def value(self, text: str) -> str:
        return read_date(text, None).isoformat()


class Flag(Entry):
    def shown(self, record: Any) -> str:
        return YES_NO[not getattr(record, self.name, True)]

    def value(self, text: str) -> bool:
        return text == YES_NO[0]


class Names(Entry):
    def shown(self, record: Any) -> str:
        return ", ".join(getattr(record, self.name, []))

    def value(self, text: str) -> list[str]:
        return [name.strip() for name in text.split(",") if name.strip()]


class Location(Entry):
    def names(self) -> Sequence[str]:
        return ["lat", "lon"]

    def shown(self, record: Any) -> str:
        return "" if getattr(record, "lat", None) is None else f"{record.lat:.6f}, {record.lon:.6f}"

    def read(self, text: str) -> Values:
        return dict(zip(self.names(), read_point(text) if text else (None, None), strict=True))


class Period(Entry):
    """`name`_start and `name`_end in one field."""

    def names(self) -> Sequence[str]:
        return [f"{self.name}_start", f"{self.name}_end"]

    def shown(self, record: Any) -> str:
        return wording.between(*(getattr(record, name, None) for name in self.names()))

    def read(self, text: str) -> Values:
        spans = _spans(text) or [(None, None)]
        if len(spans) > 1:
            raise ValueError("should be one period, such as 08:00-17:00")
        return dict(zip(self.names(), spans[0], strict=True))


class Windows(Entry):
    def names(self) -> Sequence[str]:
        return ["windows", "window_start", "window_end"]

    def shown(self, record: Any) -> str:
        return wording.windows(record) if record else ""

    def read(self, text: str) -> Values:
        return {"windows": [{"start": start, "end": end} for start, end in _spans(text)] or None}


def _spans(text: str) -> list[tuple[str | None, str | None]]:
    def clock(minutes: int | None) -> str | None:
        return None if minutes is None else to_clock(minutes * 60)

    return [(clock(start), clock(end)) for start, end in read_windows(text)] if text else []


def fields(entries: Sequence[Entry], record: Any = None, **start: str) -> list[Field]:
    """`start` gives first values in place of the record's."""
    return [
        Field(e.name, e.label, start.get(e.name, e.shown(record)), e.hint, e.choices, e.note, e.names())
        for e in entries
    ]


def read(entries: Sequence[Entry], typed: Mapping[str, str]) -> Values:
    """The values of the entries that are in `typed`. Refuses with every field that cannot be read."""
    values: Values = {}
    faults = {}
    for entry in entries:
        try:
            values |= entry.read(typed[entry.name]) if entry.name in typed else {}
        except ValueError as error:
            faults[entry.name] = f"{error}."
    if faults:
        raise DispatchError("Some fields cannot be read.", faults)
    return values


def given(entries: Sequence[Entry], typed: Mapping[str, str]) -> Values:
    """Without what was left empty."""
    return {name: value for name, value in read(entries, typed).items() if value is not None}
