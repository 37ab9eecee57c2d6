"""Standing orders as callers send and receive them."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from data.standing import StandingRow
from dispatch.clock import DateClock
from dispatch.errors import unknown
from dispatch.fields import Date
from dispatch.records import Delivery, DeliveryInput, Status
from dispatch.weekdays import Weekdays

CALENDAR = ("weekdays", "from_date", "until", "skip_dates")
OF_ONE_DATE = ("date", "status")


class StandingOrderInput(DeliveryInput):
    date: SkipJsonSchema[Date | None] = None  # known only to be refused with its cause, like `status`
    status: SkipJsonSchema[Status | None] = None
    weekdays: Weekdays | None = None
    from_date: Date | None = None
    until: Date | None = None
    skip_dates: Annotated[list[Date], Field(max_length=1000, description="Such as holidays")] | None = None

    def order(self) -> DeliveryInput:
        given = self.model_fields_set.difference(CALENDAR)
        return DeliveryInput.model_construct(given, **{name: getattr(self, name) for name in given})


def standing_fields(row: StandingRow, only: Collection[str] | None = None) -> dict[str, Any]:
    """With the fields that it can be saved with, less those that are empty."""
    order = Delivery.of(row.order, 0, DateClock(), ())
    fields = order.model_dump(include=DeliveryInput.model_fields.keys() - OF_ONE_DATE, exclude_none=True)
    fields |= {"service_min": row.order.service_min, "weekdays": list(row.weekdays)}
    fields |= {"from_date": row.from_date, "until": row.until, "skip_dates": list(row.skip_dates)}
    for name in set(only or ()) - StandingOrderInput.model_fields.keys():
        raise unknown("field", name, StandingOrderInput.model_fields, "fields")
    wanted = fields if only is None else {"id", *only}
    return {name: value for name, value in fields.items() if name in wanted and value not in (None, [])}
