"""The fields of the forms: how a record's values are shown in them, and how what was typed is read back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from console import wording
from console.typed_dates import named_date, typed_date
from console.widgets.form import YES_NO, Field
from dispatch.core.clock import to_clock, to_seconds
from dispatch.core.errors import DispatchError
from dispatch.core.money import typed_money
from dispatch.core.weekdays import shown_day_choices, shown_shifts, shown_weekdays
from dispatch.importing.values.goods import UNNAMED, read_goods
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
    folded: bool = False
    only_if: tuple[str, str] | None = None

    def folded_unless(self, used: object) -> Self:
        return replace(self, folded=not used)

    def names(self) -> Sequence[str]:
        return [self.name]

    def shown(self, record: Any) -> str:
        return _text(getattr(record, self.name, None))

    def read(self, text: str) -> Values:
        return {self.name: self.value(text) if text else None}

    def value(self, text: str) -> Any:
        return text


class Number(Entry):
    def value(self, text: str) -> float:
        return _number(text)


class Cash(Entry):
    def shown(self, record: Any) -> str:
        amount = getattr(record, self.name, None)
        return "" if amount is None else f"{amount:.2f}"

    def value(self, text: str) -> float:
        return typed_money(text)


class Clock(Entry):
    def value(self, text: str) -> str:
        return to_clock(to_seconds(text)) if "+" in text else to_clock(read_clock(text).minutes * 60)


@dataclass(frozen=True, kw_only=True)
class Date(Entry):
    today: str
    after: str | None = None
    """A weekday means the first one after this date, by default after today."""

    def value(self, text: str) -> str:
        return typed_date(text, self.today, self.after)


class Dates(Date):
    def shown(self, record: Any) -> str:
        return ", ".join(getattr(record, self.name, None) or ())

    def read(self, text: str) -> Values:
        return {self.name: [self.value(each) for each in text.split(",") if each.strip()] or None}


class DateRange(Date):
    """As the figures take it, with a word for either end or for a single day."""

    def value(self, text: str) -> str:
        ends = re.split(r"\s*(?:\.\.|\sto\s)\s*", text)
        return "..".join(named_date(end, self.today, self.after) or end for end in ends)


@dataclass(frozen=True)
class Choice(Entry):
    default: str | None = None

    def shown(self, record: Any) -> str:
        return super().shown(record) or self.default or ""


class Weekdays(Entry):
    def shown(self, record: Any) -> str:
        return shown_weekdays(getattr(record, self.name, None) or ())


class DayChoices(Entry):
    def shown(self, record: Any) -> str:
        return shown_day_choices(getattr(record, self.name, None) or ())


class Shifts(Entry):
    def shown(self, record: Any) -> str:
        return shown_shifts(getattr(record, self.name, None) or {})


@dataclass(frozen=True)
class Flag(Entry):
    default: bool = True

    def shown(self, record: Any) -> str:
        value = getattr(record, self.name, None)
        return YES_NO[not (self.default if value is None else value)]

    def value(self, text: str) -> bool:
        return text == YES_NO[0]


class Names(Entry):
    def shown(self, record: Any) -> str:
        return ", ".join(getattr(record, self.name, None) or ())

    def value(self, text: str) -> list[str]:
        return [name.strip() for name in text.split(",") if name.strip()]


class Factors(Entry):
    """Such as `7: 1.4, sat 10: 1,2`. It replaces the whole mapping."""

    def shown(self, record: Any) -> str:
        return ", ".join(f"{name}: {factor:g}" for name, factor in getattr(record, self.name).items())

    def value(self, text: str) -> Values:
        factors = {}
        for part in filter(None, map(str.strip, re.split(r";|,\s|,$|,(?=[^,;]*[:=])(?!\d+\s*[,;])", text))):
            if not (found := re.fullmatch(r"(.*?\d)\s*[:=x×\s]\s*(\d+(?:[.,]\d+)?)", part)):
                raise ValueError("should be hours and their factors, such as 7: 1.4, 8: 1.6, sat 10: 1.2")
            factors[found[1]] = float(found[2].replace(",", "."))
        return factors


class Location(Entry):
    """`location` stands for lat and lon, `pickup_location` for pickup_lat and pickup_lon, and so on."""

    def names(self) -> Sequence[str]:
        return [self.name.replace("location", axis) for axis in ("lat", "lon")]

    def shown(self, record: Any) -> str:
        lat, lon = (getattr(record, name, None) for name in self.names())
        return "" if lat is None else f"{lat:.6f}, {lon:.6f}"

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
        return [f"{self.name}s", f"{self.name}_start", f"{self.name}_end"]

    def shown(self, record: Any) -> str:
        return wording.windows(record, pickup=self.name == "pickup_window") if record else ""

    def read(self, text: str) -> Values:
        return {f"{self.name}s": [{"start": start, "end": end} for start, end in _spans(text)] or None}


@dataclass(frozen=True)
class Part(Entry):
    """One value of a mapping, such as the `Floor` of `details`. The others stay as they are."""

    whole: str = ""
    key: str = ""

    @classmethod
    def of(cls, whole: str, key: str, label: str, hint: str = "", *, folded: bool = False) -> Self:
        name = f"{whole}_{key}".replace(".", "·")  # a dot separates the parts of an error's path
        return cls(name, label, hint, folded=folded, whole=whole, key=key)

    def shown(self, record: Any) -> str:
        return _text((getattr(record, self.whole, None) or {}).get(self.key))

    def read(self, text: str) -> Values:
        return {self.whole: {self.key: self.value(text) if text else None}}


class Amount(Part, Number):
    pass


class Detail(Part):
    """A save merges details into those stored, so one that was emptied is sent as empty text."""

    def read(self, text: str) -> Values:
        return {self.whole: {self.key: text}}


class NewKey(Entry):
    """Adds a key to the mapping of its name."""

    def shown(self, record: Any) -> str:
        return ""

    def read(self, text: str) -> Values:
        return super().read(text) if text else {}


class NewDetail(NewKey):
    def value(self, text: str) -> Values:
        label, _, said = map(str.strip, text.partition(":"))
        if not (label and said):
            raise ValueError("should be a label, a colon and a text, such as Floor: 3")
        return {label: said}


class NewAmount(NewKey):
    def value(self, text: str) -> Values:
        number, name = r"(?P<number>\d[\d.,']*)", r"(?P<name>[^\W\d][\w ]*?)"
        found = re.fullmatch(f"{number} *{name}", text) or re.fullmatch(f"{name}[ :=]+{number}", text)
        if not found:
            raise ValueError("should be one amount and its name, such as 8 m3")
        return {found["name"]: _number(found["number"])}


class NewItems(NewKey):
    def value(self, text: str) -> Values:
        if UNNAMED in (items := read_goods(text)):
            raise ValueError("should name the product too, such as 12 Rye loaf")
        return items


def _number(text: str) -> float:
    size = read_quantity(text.removeprefix("-"), None if "," in text else ".", {"": 1})
    return -size if text.startswith("-") else size


def _text(value: object) -> str:
    return "" if value is None else str(value).removesuffix(".0") if type(value) is float else str(value)


def _spans(text: str) -> list[tuple[str | None, str | None]]:
    def clock(minutes: int | None) -> str | None:
        return None if minutes is None else to_clock(minutes * 60)

    return [(clock(start), clock(end)) for start, end in read_windows(text)] if text else []


def fields(entries: Sequence[Entry], record: Any = None, **start: str) -> list[Field]:
    """`start` gives first values in place of the record's."""
    return [
        Field(
            *(e.name, e.label, start.get(e.name, e.shown(record)), e.hint, e.choices, e.note, e.names()),
            folded=e.folded,
            only_if=e.only_if,
        )
        for e in entries
    ]


def read(entries: Sequence[Entry], typed: Mapping[str, str], record: Any = None) -> Values:
    """The values of the entries that are in `typed`. Refuses with every field that cannot be read.

    An amount comes with the others of its mapping in `record`, since a save replaces them all.
    """
    values: Values = {}
    faults = {}
    for entry in entries:
        try:
            found = entry.read(typed[entry.name]) if entry.name in typed else {}
        except ValueError as error:
            faults[entry.name] = f"{error}."
            continue
        for name, value in found.items():
            if isinstance(value, dict):
                stored = None if isinstance(entry, Detail | NewDetail) else getattr(record, name, None)
                whole = values.get(name, stored) or {}
                value = {key: part for key, part in (whole | value).items() if part is not None} or None
            values[name] = value
    if faults:
        raise DispatchError("Some fields cannot be read.", faults)
    return values


def given(entries: Sequence[Entry], typed: Mapping[str, str]) -> Values:
    """Without what was left empty."""
    return {name: value for name, value in read(entries, typed).items() if value is not None}
