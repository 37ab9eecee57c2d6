"""What time it is on a date, and which routes have left by then."""

import datetime
from collections.abc import Iterable

from data.fleet import VehicleRow
from data.plans import RouteRow, SheetRow
from dispatch.clock import DAY
from dispatch.desk import Desk

OVERRUN_S = 3 * 3600  # how long after its end a night shift still counts as running
LONG_OVERDUE_S = 45 * 60  # after this, a stop that is still unreported is worth a remark


def days_after(date: str, days: int) -> str:
    return (datetime.date.fromisoformat(date) + datetime.timedelta(days)).isoformat()


def clock_on(desk: Desk, date: str, vehicles: Iterable[VehicleRow]) -> int | None:
    """The clock's minute if `date` is in progress: today, or yesterday while its night shift runs."""
    moment = desk.clock()
    today, seconds = moment.date().isoformat(), moment.hour * 3600 + moment.minute * 60
    if date == today:
        return seconds
    last_end = max((vehicle.shift_end for vehicle in vehicles), default=0)
    if date == days_after(today, -1) and last_end >= DAY and seconds + DAY <= last_end + OVERRUN_S:
        return seconds + DAY
    return None


def left_with_sheet(route: RouteRow, sheet: SheetRow | None, now: int) -> bool:
    return sheet is not None and sheet.issue > route.void_issue and now > route.departure_s
