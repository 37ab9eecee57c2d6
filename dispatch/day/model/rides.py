"""When the ride of a parcel begins, and by when it must therefore be delivered."""

from collections.abc import Iterable, Sequence

from data.records.orders import DeliveryRow
from dispatch.day.model.route import StoredRoute
from solver.model.problem import HORIZON


def ride_limit_s(order: DeliveryRow) -> int:
    """Return its longest ride. A pickup goes to no door, and so has no limit."""
    return HORIZON if order.max_ride_min is None or order.kind == "pickup" else int(order.max_ride_min * 60)


def ride_begins(order: DeliveryRow, routes: Sequence[StoredRoute]) -> int:
    """Return the end of its last loading or pickup, by the first of the routes that has a stop for it.

    A ride goes on through a breakdown and a handover. It begins anew when a depot loads the parcel again.
    """
    pickups = [each.finished_s for each in order.attempts if each.status == "collected"]
    begins = (pickups[-1] if pickups else order.started_s) or 0
    for route in routes:
        if own := [stop for stop in route.stops if stop.delivery_id == order.id]:
            loadings = {stop.trip: stop.departure_s for stop in route.stops if stop.kind == "load"}
            loadings[1] = route.row.departure_s
            fetched = [stop.departure_s for stop in own if stop.kind == "pickup"] or [begins]
            return max(fetched[-1], loadings.get(own[-1].trip, 0))
    return begins


def put_off_for_rides(route: StoredRoute, orders: Iterable[DeliveryRow]) -> set[int]:
    """Return the positions of open pickups and reloads that begin a limited ride after a wait or break."""
    limited = {order.id for order in orders if ride_limit_s(order) < HORIZON}
    trips = {stop.trip for stop in route.unreported if stop.delivery_id in limited}
    after_breaks = {stop.position + 1 for stop in route.stops if stop.kind == "break"}
    return {
        stop.position
        for stop in route.unreported
        if (stop.kind == "pickup" and stop.delivery_id in limited)
        or (stop.kind == "load" and stop.trip in trips)
        if stop.eta_s > stop.arrival_s or stop.position in after_breaks
    }


def ridden_too_long_s(order: DeliveryRow, route: StoredRoute) -> int:
    """Return by how much the ride of an order that this route delivered was too long, in whole minutes.

    As with a window, a time that is only assumed is not judged.
    """
    if order.status != "delivered" or (due := deliver_by(order, route)) is None:
        return 0
    if any(each.time_source == "assumed" for each in order.attempts if each.status != "failed"):
        return 0
    return max(0, route.stop_of(order.id).eta_s - due) // 60 * 60


def deliver_by(order: DeliveryRow, route: StoredRoute) -> int | None:
    """Return the latest start of its delivery on that route, if its ride has a limit."""
    limit = ride_limit_s(order)
    return ride_begins(order, [route]) + limit if limit < HORIZON else None
