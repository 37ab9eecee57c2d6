"""The visits that were made for an order before its present date."""

from collections.abc import Iterable

from data.records.deliveries import bookings_of
from data.records.orders import DeliveryRow
from dispatch.core.clock import date_clock
from dispatch.core.desk import Desk
from dispatch.records.models import Attempt


def earlier_attempts(desk: Desk, rows: Iterable[DeliveryRow]) -> dict[str, list[Attempt]]:
    """Return them by the order's id, for those of one date's orders that have any."""
    carried = {row.order_key: row for row in rows if row.carried_from}
    if not carried:
        return {}
    found: dict[str, list[Attempt]] = {}
    zone = desk.settings.zone
    for key, bookings in bookings_of(desk.db, carried).items():
        for booking in (each for each in bookings if each.date < carried[key].date):
            for row in booking.attempts:
                attempt = Attempt.of(row, date_clock(booking.date, zone))
                attempt.date = booking.date
                found.setdefault(carried[key].id, []).append(attempt)
    return found
