"""`update_delivery_status`: reports from the road, cancellations, and trying again."""

from typing import Annotated, Any

from pydantic import Field

from data.records.deliveries import count_deliveries
from data.records.orders import Status
from dispatch.core.arguments import Cash, Count, Date, Load, Quantities, Text, Time
from dispatch.core.clock import optional_seconds
from dispatch.core.dates import date_is_closed, first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.limits import PLAN_DELIVERIES
from dispatch.core.tools import tool
from dispatch.core.wording import stated
from dispatch.day.changes import commit, open_day
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.remedies.apply import checked_windows
from dispatch.day.reporting import Reporting, StatusReport, exchanged, standing
from dispatch.day.repository import load_day
from dispatch.day.tools.arguments import Ids, date_of
from dispatch.day.views.results import Change
from dispatch.day.views.wording import named
from dispatch.records.occurrences import book_named
from dispatch.week.bookings import later_bookings, refuse_if_tried_since, tell_later_date
from dispatch.week.late_cash import correct_cash
from dispatch.week.messages import Say as Week

__all__ = ["StatusReport", "update_delivery_status"]

_FROM_THE_ROAD = ("delivered", "failed", "in_transit")
_CORRECTIONS_NAMED = 5


@tool("Update a delivery's status", writes=True, open_world=True)
def update_delivery_status(
    desk: Desk,
    delivery_id: Ids | None = None,
    status: Status | None = None,
    at: Time | None = None,
    note: Text | None = None,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    arrived_at: Time | None = None,
    reports: Annotated[list[StatusReport], Field(min_length=1, max_length=PLAN_DELIVERIES)] | None = None,
    window_start: Time | None = None,
    window_end: Time | None = None,
    cash_received: Cash | None = None,
    collected: Load | None = None,
    returned: Quantities | None = None,
) -> Change:
    """Report orders delivered, failed or cancelled, and move later ETAs. A collected pickup is delivered; a
    collected shipment is in_transit. pending takes back a cancellation, or tries a failed order again. To
    correct a report, give the right values; assigned takes it back.

    Args:
        at: When it was finished; default now
        note: Such as why it failed
        reports: In place of delivery_id and status: each with its own time
        window_start: With window_end, a new window for pending
        cash_received: This and the next two default to as ordered
        collected: What really came back, like collect
        returned: Not taken: by item, or {"units": 2}
    """
    exchange: dict[str, Any] = {"cash_received": cash_received, "collected": collected, "returned": returned}
    given = [name for name, value in exchange.items() if value is not None]
    if given and len(set(delivery_id or ())) > 1:
        raise DispatchError(f"{given[0]} is about one order. For several, give reports.")
    if reports and not (delivery_id or status or at or arrived_at or note or given):
        entries = reports
    elif delivery_id and status and not reports:
        entries = [
            StatusReport(delivery_id=each, status=status, at=at, arrived_at=arrived_at, note=note, **exchange)
            for each in dict.fromkeys(delivery_id)
        ]
    else:
        raise DispatchError("Give delivery_id and status, or else only reports.")
    if (window_start or window_end) and status != "pending":
        raise DispatchError("A new window is for a delivery that becomes pending, to be tried again.")
    ids, named_date = [entry.delivery_id for entry in entries], date
    date = date_of(desk, date, None, ids)
    rehearsal = date > desk.today() and any(each.status in _FROM_THE_ROAD for each in entries)
    if rehearsal and not now and (not named_date or count_deliveries(desk.db, first_open_date(desk))):
        raise DispatchError(Say.DATE_TO_COME(date=date))  # beside a day in progress it is probably a slip
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        if any(each.cash_received is not None for each in entries) and date_is_closed(desk, date):
            day = load_day(desk, date, now)
            corrected = correct_cash(desk, day, entries, listed=bool(reports))
            return commit(desk, day, write, stated(_summary(day, entries, corrected), dry_run))
        book_named(desk, date, ids)
        day = open_day(desk, date, now)
        for row in day.find(ids) if window_start or window_end else ():
            window = optional_seconds(window_start), optional_seconds(window_end)
            day.put_delivery(row._replace(windows=checked_windows([window])))
        gone_on = {row.id: later_bookings(desk, row) for row in day.find(ids) if row.carried_to}
        reporting = Reporting(day, desk.name, entries, listed=bool(reports))
        reporting.apply()
        if rehearsal:
            day.notes.append(Say.REHEARSED(date=date))
        for row in day.find(gone_on):
            if row.status == "delivered":
                refuse_if_tried_since(row, gone_on[row.id])
                day.put_delivery(row._replace(carried_to=None))
                day.notes.append(Week.LEAVES_LATER_DATE(delivery_id=row.id, date=row.carried_to))
        change = commit(
            desk, day, write, stated(_summary(day, reporting.entries, reporting.corrected), dry_run)
        )
        for row in day.find(gone_on):
            tell_later_date(desk, day, row, gone_on[row.id][0])
        return change


def _summary(day: Day, entries: list[StatusReport], corrected: dict[str, str]) -> str:
    parts = _news(day, [entry for entry in entries if entry.delivery_id not in corrected])
    for delivery_id, before in list(corrected.items())[:_CORRECTIONS_NAMED]:
        parts.append(
            f"{delivery_id} corrected to {standing(day, day.deliveries[delivery_id])} (was {before})"
        )
    if (more := len(corrected) - _CORRECTIONS_NAMED) > 0:
        parts.append(f"{more} more corrected")
    return "; ".join(parts)


def _news(day: Day, entries: list[StatusReport]) -> list[str]:
    parts = []
    for status in dict.fromkeys(entry.status for entry in entries):
        alike = [entry for entry in entries if entry.status == status]
        rows = day.find(entry.delivery_id for entry in alike)
        times = {
            row.outcome.finished_s for row in rows if row.outcome and row.outcome.time_source != "assumed"
        }
        when = f" at {day.clock.shown(time)}" if len(times) == 1 and (time := times.pop()) else ""
        note = f": {alike[0].note}" if alike[0].note and len({entry.note for entry in alike}) == 1 else ""
        again = status == "pending" and all(row.attempts for row in rows)
        outcome = "to be tried again" if again else status.replace("_", " ")
        if again and len(rows) == 1 and (vehicle_id := day.serving.get(rows[0].id)):
            eta = day.routes[vehicle_id].stop_of(rows[0].id).eta_s
            outcome += f" by {vehicle_id}, ETA {day.clock.shown(eta)}"
        if all((row.kind, status) in (("pickup", "delivered"), ("shipment", "in_transit")) for row in rows):
            outcome = "collected"
        if len(rows) == 1 and rows[0].outcome:
            when += exchanged(day, rows[0].outcome)
        parts.append(f"{named(row.id for row in rows)} {outcome}{when}{note}")
    return parts
