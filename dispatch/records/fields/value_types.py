"""For each type of value that a field can declare: how a caller gives it, and how it is stored and shown."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

import pydantic

from data.records.fields import Field, ValueType
from dispatch.core import arguments
from dispatch.core.arguments import Input, Time
from dispatch.core.clock import optional_clock, shift_end_after, to_clock, to_seconds
from dispatch.core.weekdays import (
    DayChoices,
    Weekdays,
    for_each_weekday,
    shown_day_choices,
    shown_shifts,
    shown_weekdays,
)


class Window(Input):
    start: Time | None = None
    end: Time | None = None

    def __str__(self) -> str:
        return f"{self.start or ''}-{self.end or ''}"


def _window(value: Any) -> Any:
    """Also take `["09:00", "12:00"]` and `"09:00-12:00"`."""
    ends = value.split("-") if isinstance(value, str) else value
    if isinstance(ends, list | tuple) and len(ends) == 2:
        return {"start": ends[0] or None, "end": ends[1] or None}
    return value


Windows = Annotated[list[Annotated[Window, pydantic.BeforeValidator(_window)]], pydantic.Field(max_length=20)]


def _shift(value: str) -> str:
    """Return it as `08:00-12:00`. One that runs through the night ends on the next day."""
    if len(ends := re.split("[-–]", value)) != 2:
        raise ValueError("should be a start and an end, such as 08:00-12:00")
    start, end = map(to_seconds, ends)
    return f"{to_clock(start)}-{to_clock(shift_end_after(start, end))}"


def _by_weekday(value: Any) -> Any:
    """As a person types them, such as `Fri 07:00-15:00, Sat 08:00-12:00`."""
    if not isinstance(value, str):
        return value
    pairs = re.findall(r"([^\d]+?)[\s:]*(\d[^,;]*)(?:[,;]\s*|$)", value.strip())
    if not pairs:
        raise ValueError("should be weekdays and their shifts, such as Sat 08:00-12:00")
    return dict(pairs)


Shifts = Annotated[
    dict[arguments.Id, Annotated[arguments.Id, pydantic.AfterValidator(_shift)]],
    pydantic.BeforeValidator(_by_weekday),
    pydantic.AfterValidator(for_each_weekday),
    pydantic.WithJsonSchema({"type": "object", "additionalProperties": {"type": "string"}}),
]


class Conversion(NamedTuple):
    """A value that needs no converting has no `store` and no `show`.

    Windows and details have no `store` either, since an edit of them is merged with what is stored.
    """

    given: Any  # the annotation of a tool's argument
    shown: Any  # the annotation in a result
    store: Callable[[Any], Any] | None = None
    show: Callable[[Any], Any] | None = None


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(values)))


def _pairs(mapping: Mapping[str, Any]) -> tuple[tuple[str, Any], ...]:
    return tuple(mapping.items())


def _stored_shifts(shifts: Mapping[str, str]) -> tuple[tuple[Any, ...], ...]:
    return tuple((weekday, *map(to_seconds, shift.split("-"))) for weekday, shift in shifts.items())


def _listed_shifts(shifts: Iterable[tuple[str, int, int]]) -> dict[str, str]:
    return {weekday: f"{to_clock(start)}-{to_clock(end)}" for weekday, start, end in shifts}


def _shown_windows(windows: Iterable[tuple[int | None, int | None]]) -> list[Window]:
    return [_shown_window(start, end) for start, end in windows]


@lru_cache(maxsize=4096)  # a day's orders share a few windows
def _shown_window(start: int | None, end: int | None) -> Window:
    return Window(start=optional_clock(start), end=optional_clock(end))


CONVERSIONS: dict[ValueType, Conversion] = {
    "id": Conversion(arguments.Id, str),
    "text": Conversion(arguments.Text, str),
    "choice": Conversion(str, str),
    "flag": Conversion(bool, bool, show=bool),
    "integer": Conversion(arguments.Integer, int),
    "count": Conversion(arguments.Count, int),
    "positive": Conversion(arguments.Positive, int),
    "number": Conversion(arguments.Number, float),
    "weight": Conversion(arguments.Kilograms, float),
    "minutes": Conversion(arguments.Minutes, float),
    "money": Conversion(arguments.Money, float),
    "cash": Conversion(arguments.Cash, float),
    "latitude": Conversion(arguments.Latitude, float),
    "longitude": Conversion(arguments.Longitude, float),
    "time": Conversion(Time, str, to_seconds, to_clock),
    "windows": Conversion(Windows, list[Window], show=_shown_windows),
    "date": Conversion(arguments.Date, str),
    "dates": Conversion(arguments.Dates, list[str], _distinct, list),
    "weekdays": Conversion(Weekdays, list[str], tuple, list),
    "day_choices": Conversion(
        DayChoices, list[list[str]], lambda sets: tuple(map(tuple, sets)), lambda sets: list(map(list, sets))
    ),
    "shifts": Conversion(Shifts, dict[str, str], _stored_shifts, _listed_shifts),
    "skills": Conversion(arguments.Skills, list[str], tuple, list),
    "ids": Conversion(list[arguments.Id], list[str], _distinct, list),
    "amounts": Conversion(arguments.Amounts, dict[str, float], _pairs, dict),
    "load": Conversion(arguments.Load, dict[str, float], _pairs, dict),
    "quantities": Conversion(arguments.Quantities, dict[str, float], _pairs, dict),
    "details": Conversion(arguments.Details, dict[str, str], show=dict),
}


def argument_fields(declarations: Mapping[str, Field]) -> dict[str, Any]:
    """Return pydantic's definitions for a record that a caller sends, in which every field is optional."""
    definitions = {}
    for name, field in declarations.items():
        given = Literal[field.choices] if field.choices else CONVERSIONS[field.type].given
        if field.limits:
            limits: dict[str, Any] = dict(field.limits)
            given = Annotated[given, pydantic.Field(**limits)]
        definitions[name] = given | None, pydantic.Field(None, description=field.help) if field.help else None
    return definitions


def result_fields(declarations: Mapping[str, Field]) -> dict[str, Any]:
    """Return pydantic's definitions for a record that a tool returns."""
    definitions = {}
    for name, field in declarations.items():
        shown = Literal[field.choices] if field.choices else CONVERSIONS[field.type].shown
        definitions[name] = (shown, ...) if field.always_listed else (shown | None, None)
    return definitions


def lister(declarations: Mapping[str, Field]) -> Callable[[Any], dict[str, Any]]:
    """Return a function that gives a row's fields as a result has them, with None for those left out."""
    special = [
        (name, show, field.default, field.always_listed)
        for name, field in declarations.items()
        if (show := CONVERSIONS[field.type].show) or not (field.default is None or field.always_listed)
    ]

    def listed(row: Any) -> dict[str, Any]:
        values: dict[str, Any] = row._asdict()
        for name, show, default, always_listed in special:
            if values[name] == default and not always_listed:
                values[name] = None
            elif show:
                values[name] = show(values[name])
        return values

    return listed


def shown_value(field: Field, stored: Any) -> Any:
    """Return a stored value as the tools spell it, or None if it is empty."""
    if stored is None or stored == ():
        return None
    show = CONVERSIONS[field.type].show
    return show(stored) if show else stored


def in_words(field: Field, shown: Any) -> str:
    """Return a value of a result as a person reads it, such as `12.5 kg`, `Mon-Fri` or `yes`."""
    if field.type == "weekdays":
        return shown_weekdays(shown)
    if field.type == "day_choices":
        return shown_day_choices(shown)
    if field.type == "shifts":
        return shown_shifts(shown)
    if field.type in ("money", "cash") and round(shown, 2) == shown:
        return f"{shown:.2f}"
    return f"{plain_text(shown)} {field.unit}".rstrip()


def plain_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {plain_text(part)}" for name, part in value.items())
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def labelled_texts(fields: Iterable[Field], row: Any) -> tuple[tuple[str, str], ...]:
    """Return the label and the text of each of these fields that is not at its default in the row."""
    return tuple(
        (field.label, in_words(field, shown))
        for field in fields
        if (stored := getattr(row, field.name)) != field.default
        and (shown := shown_value(field, stored)) is not None
    )
