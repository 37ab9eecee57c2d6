"""Standing orders as callers send and receive them."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_jsonable_python

from data.records import fields as declarations
from data.records.listing import searched_texts
from data.records.orders import ORDER_DECLARATIONS
from data.records.standing import StandingRow, standing_orders
from dispatch.core.arguments import Date, Dates, Id, Positive
from dispatch.core.clock import DateClock
from dispatch.core.desk import Desk
from dispatch.core.errors import unknown
from dispatch.core.weekdays import DayChoices, Weekdays, for_each_weekday
from dispatch.places.folding import fold
from dispatch.records.fields.differences import Difference, differences
from dispatch.records.fields.merging import replacing_details
from dispatch.records.fields.value_types import shown_value
from dispatch.records.models import Delivery, DeliveryInput, Status

_CALENDAR_FIELDS = (
    declarations.Field("weekdays", "Weekdays", hint="Mon,Wed,Fri or Mon-Sat", name="weekdays"),
    declarations.Field("day_choices", "Or any one of", hint="such as Mon,Thu or Tue,Fri", name="day_choices"),
    declarations.Field(
        "positive", "Every (weeks)", hint="1; 2 is fortnightly", name="every_weeks", default=1
    ),
    declarations.Field("date", "In the week of", hint="the week with fewer visits", name="week_of"),
    declarations.Field("date", "First date", hint="any", name="from_date"),
    declarations.Field("date", "Last date", hint="none", name="until"),
    declarations.Field("dates", "Skip dates", hint="such as fri, 2027-12-24", name="skip_dates"),
)
CALENDAR = tuple(field.name for field in _CALENDAR_FIELDS)
_BY_WEEKDAY = declarations.Field("details", "By weekday", name="by_weekday")
STANDING_DECLARATIONS = ORDER_DECLARATIONS | {field.name: field for field in (*_CALENDAR_FIELDS, _BY_WEEKDAY)}
OF_ONE_DATE = ("date", "status", "earliest_date", "latest_date", "date_fixed")
MOST_WEEKS = 52

ByWeekday = Annotated[
    dict[Id, DeliveryInput], AfterValidator(for_each_weekday), WithJsonSchema({"type": "object"})
]


class StandingOrderInput(DeliveryInput):
    date: SkipJsonSchema[Date | None] = None  # known only to be refused with its cause, like the next four
    status: SkipJsonSchema[Status | None] = None
    earliest_date: SkipJsonSchema[Date | None] = None
    latest_date: SkipJsonSchema[Date | None] = None
    date_fixed: SkipJsonSchema[bool | None] = None
    weekdays: Weekdays | None = None
    day_choices: DayChoices | None = Field(
        default=None,
        description='In place of weekdays, for planning to choose: [["mon","thu"],["tue","fri"]]',
    )
    every_weeks: Annotated[Positive, Field(le=MOST_WEEKS)] | None = Field(
        default=None, description="2: fortnightly"
    )
    week_of: Date | None = Field(default=None, description="In a week of a visit. Default: spread evenly")
    by_weekday: ByWeekday | None = Field(default=None, description='Such as {"fri": {"units": 9}}')
    from_date: Date | None = None
    until: Date | None = None
    skip_dates: Dates | None = Field(default=None, description="Such as holidays. Added to those stored")
    unskip_dates: Dates | None = Field(default=None, description="To take out of skip_dates")

    def order(self) -> DeliveryInput:
        given = self.model_fields_set.difference(CALENDAR, ["unskip_dates", "by_weekday"])
        return DeliveryInput.model_construct(given, **{name: getattr(self, name) for name in given})


def standing_fields(row: StandingRow, only: Collection[str] | None = None) -> dict[str, Any]:
    """With the fields that it can be saved with, less those that are empty."""
    order = Delivery.of(row.order, 0, DateClock(), ())
    fields = order.model_dump(include=DeliveryInput.model_fields.keys() - OF_ONE_DATE, exclude_none=True)
    fields |= {"service_min": row.order.service_min, "by_weekday": _shown_by_weekday(row)}
    for field in _CALENDAR_FIELDS:
        stored = getattr(row, field.name)
        fields[field.name] = None if stored == field.default else shown_value(field, stored)
    for name in set(only or ()) - StandingOrderInput.model_fields.keys():
        raise unknown("field", name, StandingOrderInput.model_fields, "fields")
    wanted = fields if only is None else {"id", *only}
    return {name: value for name, value in fields.items() if name in wanted and value not in (None, [])}


def _shown_by_weekday(row: StandingRow) -> dict[str, dict[str, Any]] | None:
    shown = {
        weekday: {name: shown_value(ORDER_DECLARATIONS[name], value) for name, value in fields}
        for weekday, fields in row.by_weekday
    }
    return to_jsonable_python(shown) or None


def replacing(stored: StandingRow, fields: dict[str, Any]) -> dict[str, Any]:
    """Return the edit after which these fields are exactly as given, even those that a save merges."""
    edit = dict(fields)
    for name, field in ORDER_DECLARATIONS.items():
        if field.type == "details" and name in fields:
            edit[name] = replacing_details(getattr(stored.order, name), fields[name])
    if wanted := fields.get("skip_dates"):
        edit["unskip_dates"] = sorted(set(stored.skip_dates).difference(wanted))
    elif "skip_dates" in fields:
        edit["skip_dates"] = None
    return edit


def standing_differences(old: StandingRow, new: StandingRow) -> Iterator[Difference]:
    yield from differences(_CALENDAR_FIELDS, old, new)
    yield from differences(ORDER_DECLARATIONS.values(), old.order, new.order)
    before, after = _shown_by_weekday(old) or {}, _shown_by_weekday(new) or {}
    for day in (day for day in before | after if before.get(day) != after.get(day)):
        yield Difference(id=new.id, field=f"by_weekday.{day}", before=before.get(day), after=after.get(day))


def found_standing_orders(
    desk: Desk, since: str, query: str | None = None, ids: Collection[str] | None = None
) -> list[StandingRow]:
    """Those that have not ended before `since`, and have every word of the query."""
    words = fold(query or "").split()
    rows = (row for row in standing_orders(desk.db, ids).values() if (row.until or since) >= since)
    return [row for row in rows if not words or all(map(_text(row).__contains__, words))]


def _text(row: StandingRow) -> str:
    return fold(" ".join((*searched_texts(row.order), *row.weekdays)))
