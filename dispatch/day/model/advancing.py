"""A stored route as of now. Every read and every change of a day starts from `advance`.

What is stored says what was planned and what was reported. The clock adds three things: a route with a sheet
leaves, stops that nobody reports are passed, and a stop that is overdue is put off. Nothing here asks for
roads or writes, and the result is the same however often the route was advanced before.
"""

from collections.abc import Mapping
from typing import NamedTuple

from data.day.plans import PlanRow, RouteRow, StopRow
from data.records.orders import DeliveryRow
from dispatch.core.settings import Settings
from dispatch.day.model import progress
from dispatch.day.model.clock import DayClock
from dispatch.day.model.copying import replacing
from dispatch.day.model.overdue_stops import put_off
from dispatch.day.model.route import StoredRoute, picks_up

Orders = Mapping[str, DeliveryRow]

_with_whereabouts = replacing(DeliveryRow, "status", "aboard_vehicle_id", "started_s")


class Present(NamedTuple):
    """The time, and what else a date's routes need to be advanced to it."""

    clock: DayClock
    plan: PlanRow  # the one by which the routes were timed
    settings: Settings
    issues: Mapping[str, int]  # by vehicle, how often its sheet went out

    def is_moving(self, route: RouteRow) -> bool:
        """Tell whether the clock runs and the route has left, as one with a sheet does at its departure."""
        if not self.clock.now:
            return False
        has_sheet = self.issues.get(route.vehicle_id, 0) > route.void_issue
        return route.progress is not None or (has_sheet and self.clock.now > route.departure_s)


class Advanced(NamedTuple):
    route: StoredRoute
    orders: dict[str, DeliveryRow]  # only those whose parcels have moved


def advance(route: StoredRoute, orders: Orders, present: Present) -> Advanced:
    """Return the route as of now, with those of `orders` that it has moved.

    If it is overdue, `orders` must hold those of the stops ahead. Any other may be left out.
    """
    clock, moved = present.clock, dict[str, DeliveryRow]()
    if not route.stops or not present.is_moving(route.row):
        return Advanced(route, moved)
    route = progress.as_last_heard(route)
    if not route.left:
        departure = route.row.departure_s
        route = progress.depart(route, "sheet", departure)
        moved |= _loaded(orders, route.trip_ids(1), route.vehicle_id, departure)
    passed_before, route = len(route.passed), progress.presume(route, clock.now)
    for stop in route.passed[passed_before:]:
        if stop.source_id:
            moved |= after_call(route, stop, {**orders, **moved})
        elif (
            stop.kind == "pickup" and (order := orders.get(stop.delivery_id or "")) and picks_up(stop, order)
        ):
            moved |= _loaded(orders, [order.id], route.vehicle_id, stop.departure_s)
    return Advanced(put_off(route, orders, clock, present.plan, present.settings), moved)


def after_call(route: StoredRoute, call: StopRow, orders: Orders) -> dict[str, DeliveryRow]:
    """Return the orders that a load or handover moves.

    The parcels of its trip come aboard. At a depot, those that have no open stop stay behind.
    """
    moved = _loaded(orders, route.trip_ids(call.trip), route.vehicle_id, call.departure_s)
    if call.kind == "load":
        vehicle_id, still_open = route.vehicle_id, set(route.open_ids)
        aboard = [row for row in orders.values() if row.aboard_vehicle_id == vehicle_id]
        moved |= {row.id: held_by(row, None) for row in aboard if row.id not in still_open}
    return moved


def held_by(order: DeliveryRow, holder: str | None, at: int | None = None) -> DeliveryRow:
    """Return the order with its parcel in that vehicle, or with None at a depot.

    `at` is when it sets out, unless it has done so before.
    """
    started = order.started_s or at if holder or order.attempts else None
    return order._replace(aboard_vehicle_id=holder, started_s=started)


def _loaded(orders: Orders, ids: list[str], vehicle_id: str, at: int) -> dict[str, DeliveryRow]:
    """Return these orders in the vehicle that has their stops, which puts the open ones in transit."""
    return {
        order.id: _with_whereabouts(
            order,
            "in_transit" if order.status == "assigned" else order.status,
            vehicle_id,
            order.started_s or at,
        )
        for order in filter(None, map(orders.get, ids))
    }
