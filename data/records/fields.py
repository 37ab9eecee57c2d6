"""The declaration of a field, which a row type carries beside the field's stored type and its default.

    cash: Annotated[float | None, Field("cash", "Cash", on_sheet=True)] = None

The tools' arguments and results, the console's forms and cards, export columns, import readers and searching
all follow from it. A field of a row that has no declaration is bookkeeping, which no user edits.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

ValueType = Literal[
    "id",  # a short name, such as that of another record
    "text",
    "choice",  # one of the texts in the `Literal` that is the field's stored type
    "flag",
    "integer",
    "count",  # a whole number from 0
    "positive",  # a whole number from 1
    "number",  # within the field's `limits`
    "weight",
    "minutes",
    "money",  # a price or a rate
    "cash",  # an amount that is paid, and so exact to the cent
    "latitude",
    "longitude",
    "time",  # of day, stored as seconds from midnight
    "windows",
    "date",
    "dates",
    "weekdays",
    "day_choices",  # sets of weekdays
    "shifts",  # a start and an end, by weekday
    "skills",
    "ids",
    "amounts",  # by further dimension, such as m3
    "load",  # by dimension, which may also be kg or units
    "quantities",  # by any name, such as a product's
    "details",  # texts by label
]
MAPPING_TYPES = ("amounts", "load", "quantities", "details")


class Field(NamedTuple):
    type: ValueType
    label: str
    unit: str = ""
    help: str = ""  # describes it in a tool's schema
    hint: str = ""  # shown in a form while the field is empty
    limits: tuple[tuple[str, float], ...] = ()  # of a number, by pydantic's names: gt, ge, lt and le
    planned: bool = False  # a route's times or loads rest on it
    on_sheet: bool = False  # the driver is told it, so a change outdates a sheet
    reset_when_carried: bool = False
    searched: bool = False
    of_customer: bool = False  # a form offers it again for the same customer's next order
    always_listed: bool = False  # a result has it even when it is at its default

    # `declared_fields` takes these from the row type.
    name: str = ""
    default: Any = None
    choices: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """The label with its unit, as a form or a spreadsheet's header has it."""
        return f"{self.label} ({self.unit})" if self.unit else self.label


def declared_fields(row_type: Any) -> dict[str, Field]:
    """Return the declarations of a named tuple's fields by name, in the order of the fields."""
    fields = {}
    for name, annotation in row_type.__annotations__.items():
        if get_origin(annotation) is Annotated:
            stored_type, field = get_args(annotation)
            default, choices = row_type._field_defaults.get(name), tuple(_choices(stored_type))
            fields[name] = field._replace(name=name, default=default, choices=choices)
    return fields


def _choices(stored_type: Any) -> Iterator[str]:
    if get_origin(stored_type) is Literal:
        yield from get_args(stored_type)
    else:
        for part in get_args(stored_type):
            yield from _choices(part)
