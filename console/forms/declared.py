"""The entries of a form that follow from the declarations of a record's fields."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from console.entries import (
    Amount,
    Cash,
    Choice,
    Clock,
    Date,
    Dates,
    DayChoices,
    Detail,
    Entry,
    Flag,
    Names,
    NewAmount,
    NewDetail,
    NewItems,
    Number,
    Shifts,
    Weekdays,
    Windows,
)
from console.widgets.form import YES_NO
from dispatch.records.fields.declarations import MAPPING_TYPES, Field, ValueType

NO_CHOICE = ""

_NUMBERS: tuple[ValueType, ...] = (
    *("integer", "count", "positive", "number"),
    *("weight", "minutes", "money", "latitude", "longitude"),
)
_PLAIN: dict[ValueType, Callable[[str, str, str], Entry]] = {
    "id": Entry,
    "text": Entry,
    "time": Clock,
    "cash": Cash,
    "weekdays": Weekdays,
    "day_choices": DayChoices,
    "shifts": Shifts,
    "skills": Names,
    "ids": Names,
    **dict.fromkeys(_NUMBERS, Number),
}


def entry_for(field: Field, today: str = "", currency: str | None = None) -> Entry:
    """Return the entry for a field. For a mapping, that is the entry which adds a key to it."""
    name, hint = field.name, field.hint
    title = f"{field.label} ({currency})" if field.type in ("money", "cash") and currency else field.title
    match field.type:
        case "choice":
            choices = field.choices if field.default else (NO_CHOICE, *field.choices)
            return Choice(name, title, choices=choices, default=field.default)
        case "flag":
            return Flag(name, title, choices=YES_NO, default=bool(field.default))
        case "date":
            return Date(name, title, hint, today=today)
        case "dates":
            return Dates(name, title, hint, today=today)
        case "windows":
            return Windows(name.removesuffix("s"), title, hint)
        case "details":
            return NewDetail(name, f"New {field.label.lower().removesuffix('s')}", hint)
        case "quantities":
            return NewItems(name, f"New {field.label.lower()}", "such as 12 Rye loaf; 3 Baguette")
        case other if other in MAPPING_TYPES:
            return NewAmount(name, f"Other {field.label.lower()}", "a number and its name, such as 8 m3")
    return _PLAIN[field.type](name, title, hint)


def parts_for(field: Field, keys: Iterable[str], unit_name: str = "units") -> list[Entry]:
    """Return an entry for each of these keys of a mapping."""
    if field.type == "details":
        return [Detail.of(field.name, key, key) for key in dict.fromkeys(keys)]
    labels = {key: f"{field.label} ({unit_name if key == 'units' else key})" for key in keys}
    return [Amount.of(field.name, key, label, field.hint) for key, label in labels.items()]


def with_examples(entry: Entry, examples: str) -> Entry:
    return replace(entry, hint=f"{entry.hint}; or {examples}")
