"""Standing orders as callers send and receive them."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from data.records.standing import StandingRow, standing_orders
from dispatch.core.arguments import Date
from dispatch.core.clock import DateClock
from dispatch.core.desk import Desk
from dispatch.core.errors import unknown
from dispatch.core.weekdays import Weekdays
from dispatch.places.folding import fold
from dispatch.records.models import Delivery, DeliveryInput, Status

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


def found_standing_orders(
    desk: Desk, since: str, query: str | None = None, ids: Collection[str] | None = None
) -> list[StandingRow]:
    """Those that have not ended before `since`, and have every word of the query."""
    words = fold(query or "").split()
    rows = (row for row in standing_orders(desk.db, ids).values() if (row.until or since) >= since)
    return [row for row in rows if not words or all(map(_text(row).__contains__, words))]


def _text(row: StandingRow) -> str:
    order = row.order
    texts = order.id, order.customer, order.address, order.account, order.phone, order.email, order.notes
    return fold(" ".join(filter(None, (*texts, *row.weekdays))))
