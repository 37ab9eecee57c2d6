"""What a customer is shown. It holds no text that anyone typed but the order's id and the office's phone."""

from typing import NamedTuple

from data.day import plans
from data.records.deliveries import deliveries_on
from data.records.orders import DeliveryRow, Window
from dispatch.core.clock import to_clock, to_seconds
from dispatch.core.desk import Desk
from dispatch.core.weekdays import day_in_words
from dispatch.day.model.clock import DayClock
from dispatch.day.views.read import Reading
from dispatch.day.views.route_view import Visit
from dispatch.records.links import Link

EITHER_SIDE_S = 30 * 60  # of the ETA, where a stop has no range of its own
_STEP_S = 5 * 60


class CustomerView(NamedTuple):
    delivery_id: str
    date: str
    status: str
    office_phone: str | None
    between: tuple[str, str] | None = None
    stops_before: int | None = None  # from when the vehicle leaves until it is taken to have passed
    overdue: bool = False  # the range is over


def customer_view(desk: Desk, link: Link) -> CustomerView | None:
    with desk.read():
        if not (found := deliveries_on(desk.db, link.date, [link.delivery_id or ""])):
            return None
        order = found[0]
        view = CustomerView(order.id, order.date, "Booked", desk.settings.office_phone)
        if not order.unfinished:
            return view._replace(status=_outcome(order))
        for vehicle_id in plans.vehicles_serving(desk.db, order.date, [order.id]):
            reading = Reading(desk, order.date, vehicle_id)
            route = reading.routes[vehicle_id]
            if order.id not in route.open_ids:
                continue
            own, clock = route.stop_of(order.id), reading.day_clock
            between = arrival_range(reading.visit(own, vehicle_id), order, clock)
            view = view._replace(between=between, overdue=to_seconds(between[1]) < clock.date.wall(clock.now))
            if not route.left:
                return view._replace(status="Planned")
            on_plan_until = clock.now if route.silent else 0
            to_come = [stop for stop in route.awaited if stop.departure_s > on_plan_until]
            ahead = [stop for stop in to_come if stop.delivery_id and stop.position < own.position]
            places = {(stop.lat, stop.lon, stop.eta_s) for stop in ahead} - {(own.lat, own.lon, own.eta_s)}
            with_sender = any(stop.delivery_id == order.id for stop in ahead)
            status = "Waiting for pickup" if with_sender else "On its way"
            return view._replace(status=status, stops_before=len(places) if own in to_come else None)
    return view


def arrival_range(visit: Visit, order: DeliveryRow, clock: DayClock) -> tuple[str, str]:
    """Return what is left of the range in which the driver is expected, or all of it once it is over."""
    if chance := visit.chance:
        earliest, latest = chance.earliest_s // 60 * 60, chance.latest_s // 60 * 60
    else:
        earliest, latest = _around(visit.eta_s // 60 * 60, clock.wall_windows(order))
    now = clock.date.wall(clock.now)
    return to_clock(now if earliest < now < latest else earliest), to_clock(latest)


def _around(eta: int, windows: tuple[Window, ...]) -> tuple[int, int]:
    """A driver who is early waits for the window, and one who is on time is not announced as late."""
    rounded = round(eta / _STEP_S) * _STEP_S
    earliest = max([rounded - EITHER_SIDE_S, 0, *(opens for opens, _ in windows if opens and opens <= eta)])
    closings = (closes for _, closes in windows if closes and closes >= eta and closes > earliest)
    return earliest, min([rounded + EITHER_SIDE_S, *closings])


def in_words(time: str) -> str:
    return time.replace("+1", " the next day")


def _outcome(order: DeliveryRow) -> str:
    if order.carried_to:
        return f"Moved to {day_in_words(order.carried_to)}"
    if order.status == "cancelled":
        return "Cancelled"
    done = "collected" if order.kind == "pickup" else "delivered"
    return done.capitalize() if order.status == "delivered" else f"Could not be {done}"
