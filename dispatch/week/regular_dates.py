"""Finding one date of a standing order."""

from data.records.deliveries import deliveries_on
from data.records.standing import StandingRow, standing_orders
from dispatch.core.clock import days_after
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, unknown
from dispatch.records.occurrences import awaited_among

_DAYS_SEARCHED = 366


def next_due_date(desk: Desk, standing_id: str, first: str) -> str | None:
    """Return the first date from `first` on that is not closed, and on which the standing order is due."""
    with desk.read():
        row = _standing_order(desk, standing_id)
        dates = (days_after(first, days) for days in range(_DAYS_SEARCHED))
        due = (date for date in dates if row.is_due(date))
        return next((date for date in due if not date_is_closed(desk, date)), None)


def occurrence_id(desk: Desk, standing_id: str, date: str) -> str:
    """Return the id that the standing order has on that date, whether it has been booked there or not."""
    with desk.read():
        row = _standing_order(desk, standing_id)
        if awaited_among(desk, date, [standing_id]):
            return standing_id
        for order in deliveries_on(desk.db, date):
            if order.standing_id == standing_id and not order.carried_from:
                return order.id
    if row.is_due(date):
        raise DispatchError(
            f"{standing_id} has no order on {date} any more. It may have been moved or deleted."
        )
    raise DispatchError(f"{standing_id} is not due on {date}.")


def _standing_order(desk: Desk, standing_id: str) -> StandingRow:
    if row := standing_orders(desk.db, [standing_id]).get(standing_id):
        return row
    raise unknown("standing order", standing_id, standing_orders(desk.db))
