"""Reports from a door: a visit, another try, and a slip that is taken back."""

from contextlib import suppress

from data.day import plans
from data.records.orders import DeliveryRow, Status
from data.reporting import reports
from data.reporting.reports import ReportRow, last_at_a_stop
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.day.model.day import Day
from dispatch.day.model.reports import keep_aboard
from dispatch.day.planning.placement import place_next
from dispatch.day.reporting import Reporting, TimedReport
from dispatch.reporting.effects.context import changing, order_of, route_of, seconds_of, sent_before
from dispatch.reporting.effects.exchanges import add_exchange, cash_confirmed
from dispatch.reporting.effects.late_reports import has_ended, reopened
from dispatch.week.status import update_delivery_status

_STATUSES: dict[str, Status] = {"collected": "in_transit", "delivered": "delivered", "failed": "failed"}
_LEAST_STAY_S = 20  # an arrival that is tapped together with the outcome was not tapped on arriving


def visit(desk: Desk, report: ReportRow) -> None:
    order, route = order_of(desk, report), route_of(desk, report)
    is_open, is_late = order.id in route.open_ids, has_ended(order, closed=date_is_closed(desk, order.date))
    own_outcome = (
        order.outcome.status if order.outcome and order.outcome.vehicle_id == route.vehicle_id else None
    )
    if not (is_open or own_outcome or is_late):
        raise DispatchError(_elsewhere(desk, order))
    kind = "delivered" if (report.kind, order.kind) == ("collected", "pickup") else report.kind
    if own_outcome == "delivered" and kind in ("failed", "retry") and report.state == "waiting":
        raise DispatchError(f"{order.id} is recorded as delivered.")  # only the desk corrects that
    if kind == "retry":
        if not is_open and not is_late:
            _try_again(desk, report, order)
    elif kind != own_outcome and not _is_known(desk, report._replace(kind=kind), order):
        at = seconds_of(desk, report)
        with reopened(desk, report, order, at) if is_late else changing(desk, report) as day:
            _record_visit(desk, day, report._replace(kind=kind))
    elif kind == own_outcome == "delivered":
        add_exchange(desk, report, order)


def _try_again(desk: Desk, report: ReportRow, order: DeliveryRow) -> None:
    """Make a failed stop the next one, as the page does. A parcel that stayed at the depot waits there."""
    with changing(desk, report) as day:
        keep_aboard(day, order.id, report.vehicle_id)
        day.put_delivery(day.deliveries[order.id]._replace(status="pending", status_note=None))
        _make_next(day, order.id, report.vehicle_id)


def _make_next(day: Day, delivery_id: str, vehicle_id: str) -> None:
    route, (row,) = day.route(vehicle_id), day.find([delivery_id])
    at_hand = row.aboard_vehicle_id == vehicle_id or row.kind == "pickup" or row.awaits_pickup
    if at_hand and day.vehicles[vehicle_id].active:
        day.hear_from(vehicle_id)
        with day.as_of(route.last_known_s):  # before any load was due
            place_next(day, delivery_id, vehicle_id)


def take_back(desk: Desk, report: ReportRow) -> None:
    """Undo the driver's last visit to the order, if the record still has it as the driver reported it."""
    visits = [row for row in sent_before(desk, report) if row.kind in reports.OUTCOMES]
    slip = next((row for row in reversed(visits) if row.delivery_id == report.delivery_id), None)
    if slip and slip.state == "conflict":
        reports.set_state(desk.db, slip, "dismissed", "The driver took it back.")
        return
    if slip and slip.state != "applied":
        return
    order = order_of(desk, report)
    last = order.attempts[-1] if order.attempts else None
    if not slip or not last or last.vehicle_id != report.vehicle_id:
        raise DispatchError(f"The last visit to {order.id} is not one that this driver reported.")
    if last.reporter != slip.driver and report.state == "waiting":
        raise DispatchError(f"{last.reporter} has recorded {order.id} as {last.status}.")
    *_, latest = (stop for stop in route_of(desk, report).done if stop.kind != "break")
    update_delivery_status(desk, [order.id], "assigned", date=order.date)
    if latest.delivery_id != order.id or order.id not in route_of(desk, report).open_ids:
        with changing(desk, report) as day:
            _make_next(day, order.id, report.vehicle_id)


def _record_visit(desk: Desk, day: Day, report: ReportRow) -> None:
    day.load([report.vehicle_id])
    (order,) = day.find([report.delivery_id or ""])
    if order.awaits_pickup:  # a page reports each pickup, so one that it has not is still to be made
        day.hear_from(report.vehicle_id)
    earlier = sent_before(desk, report)
    at, arrived = seconds_of(desk, report), _arrival(desk, report, earlier)
    entry = TimedReport(
        delivery_id=order.id,
        status=_STATUSES[report.kind],
        at=day.clock.shown(at),
        at_s=at,
        arrived_at=None if arrived is None else day.clock.shown(arrived),
        arrived_s=arrived,
        note=report.note,
        cash_received=cash_confirmed(report, order),
        collected=dict(report.collected) or None,
        returned=dict(report.returned) or None,
        accepted=report.state != "waiting",
        reports_calls=any(row.parcels for row in earlier),
    )
    Reporting(day, desk.name, [entry], listed=False).apply()


def _is_known(desk: Desk, report: ReportRow, order: DeliveryRow) -> bool:
    """A pickup happens once. A failure may have been phoned in, and tried again, while its report waited."""
    if report.kind == "collected":
        return not order.awaits_pickup
    return any(
        (each.status, each.vehicle_id) == (report.kind, report.vehicle_id)
        and each.reporter != desk.name
        and (each.finished_s or 0) >= seconds_of(desk, report)
        for each in order.attempts
    )


def _elsewhere(desk: Desk, order: DeliveryRow) -> str:
    if order.status == "cancelled":
        return f"{order.id} is cancelled."
    others = plans.vehicles_serving(desk.db, order.date, [order.id]) if order.status != "pending" else ()
    return (
        f"{order.id} is on the route of {some(sorted(others))}." if others else f"{order.id} is on no route."
    )


def _arrival(desk: Desk, report: ReportRow, earlier: list[ReportRow]) -> int | None:
    """Return when the driver arrived for this visit, if that was their last report at any stop."""
    last = last_at_a_stop(earlier)
    if (
        last
        and (last.kind, last.delivery_id) == ("arrived", report.delivery_id)
        and last.made_at + _LEAST_STAY_S <= report.made_at
    ):
        with suppress(DispatchError):
            return seconds_of(desk, last)
    return None
