"""A report of a visit that arrives after its order was carried or moved, or its date was closed.

The order is opened again in memory and put back on the driver's route, so that the report is recorded like
any other. What it delivers leaves its new date. Everything else ends again as it had.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from data.records.orders import DeliveryRow
from data.reporting.reports import ReportRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.changes import commit
from dispatch.day.following import set_out
from dispatch.day.model.day import Day
from dispatch.day.planning.placement import place_anywhere, place_next
from dispatch.day.repository import load_day
from dispatch.reporting.wording import described
from dispatch.week.bookings import later_bookings, refuse_if_tried_since, tell_later_date
from dispatch.week.closing import end_routes
from dispatch.week.leftovers import WRITTEN_OFF


def has_ended(order: DeliveryRow, *, closed: bool) -> bool:
    """Whether a report about it is late. One that the office cancelled is a conflict at any time."""
    if order.status == "cancelled":
        return closed and order.status_note == WRITTEN_OFF
    return bool(order.carried_to) or (closed and order.status == "failed")


@contextmanager
def reopened(desk: Desk, report: ReportRow, order: DeliveryRow, at: int) -> Iterator[Day]:
    """Yield the report's day with the order open on the driver's route, and store what is done to it."""
    later = later_bookings(desk, order)
    _refuse(desk, report, order, later)
    with desk.write(order.date) as write:
        day = load_day(desk, order.date, at)
        (order,) = day.find([order.id])
        others = _restore_route(day, report.vehicle_id) if day.plan.closed else []
        _put_on_route(day, order, report.vehicle_id)
        yield day

        visited = day.deliveries[order.id]
        day.take_off([order.id])
        if day.plan.closed:
            end_routes(day)
        for row in others:
            if row.id != order.id:
                day.put_delivery(row)
        row = day.deliveries[order.id]
        if row.unfinished:  # a shipment that was only collected
            row = row._replace(status=order.status)
        day.put_delivery(row if row.status == "delivered" else row._replace(carried_to=order.carried_to))
        commit(desk, day, write, described(report))
        if later:
            tell_later_date(desk, day, visited, later[0])


def _refuse(desk: Desk, report: ReportRow, order: DeliveryRow, later: list[DeliveryRow]) -> None:
    """The dispatcher may accept what a driver's word alone does not settle."""
    refuse_if_tried_since(order, later)
    if order.status == "failed" and order.awaits_pickup and report.kind != "failed":
        raise DispatchError(f"{order.id} is recorded as not collected, and its day has ended.")
    if report.state != "waiting":
        return
    visitor = order.attempts[-1].vehicle_id if order.attempts else None
    if report.vehicle_id not in (order.last_vehicle_id, visitor):
        raise DispatchError(
            f"{order.id} was not on the route of {report.vehicle_id} when it left {order.date}."
        )
    for booking in later:
        if set_out(desk, booking.date, [booking.id]):
            raise DispatchError(f"{order.id} was carried to {booking.date}, and has gone out again.")


def _restore_route(day: Day, vehicle_id: str) -> list[DeliveryRow]:
    """Make the route again, with its whole load, if closing removed it. Returns its orders as stored."""
    if day.route(vehicle_id).exists:
        return []
    day.load_all()
    rows = [row for row in day.deliveries.values() if row.last_vehicle_id == vehicle_id and not row.outcome]
    for row in rows:
        day.put_delivery(row._replace(status="pending", carried_to=None))
    with day.as_of(0):
        place_anywhere(day, day.find(row.id for row in rows), [vehicle_id])
    day.reasons.clear()
    return rows


def _put_on_route(day: Day, order: DeliveryRow, vehicle_id: str) -> None:
    """Make it the vehicle's next stop. One that failed has its stop already."""
    if order.id in day.serving:
        return
    day.put_delivery(order._replace(status="failed" if order.outcome else "pending", carried_to=None))
    route = day.route(vehicle_id)
    if route.left and order.kind != "pickup" and not order.awaits_pickup:
        day.move_parcels([order.id], vehicle_id)
    if not order.outcome:
        place_next(day, order.id, vehicle_id)
