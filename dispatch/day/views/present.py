"""A date's routes and orders as of now, for a reader that changes nothing."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from data.day import plans, sheets
from data.day.plans import PlanRow, RouteRow, StopRow
from data.day.usage import Placement, placements
from data.records.deliveries import deliveries_on
from data.records.orders import DeliveryRow
from dispatch.core.dates import clock_of, in_progress, seconds_on
from dispatch.core.desk import Desk
from dispatch.day.model.advancing import Advanced, Present, advance
from dispatch.day.model.clock import DayClock
from dispatch.day.model.overdue_stops import is_overdue
from dispatch.day.model.route import StoredRoute


def present_of(desk: Desk, date: str, plan: PlanRow | None) -> Present:
    now = seconds_on(desk, date) if in_progress(desk, date) else None
    clock = DayClock(clock_of(desk, date, plan), plan.night if plan else (), now)
    return Present(clock, plan or PlanRow(date), desk.settings, sheets.issues_on(desk.db, date))


def read_routes(desk: Desk, rows: Iterable[RouteRow]) -> list[StoredRoute]:
    rows = list(rows)
    stops = plans.stops_of(desk.db, (row.id for row in rows))
    return [StoredRoute(row, stops[row.id]) for row in rows]


def orders_by_id(desk: Desk, date: str, ids: Iterable[str] | None = None) -> dict[str, DeliveryRow]:
    return {row.id: row for row in deliveries_on(desk.db, date, ids)}


def with_moves(orders: Mapping[str, DeliveryRow], routes: Iterable[Advanced]) -> dict[str, DeliveryRow]:
    """Return the stored orders as these routes have left them."""
    moved = dict(orders)
    for each in routes:
        moved.update(each.orders)
    return moved


class Placed(NamedTuple):
    order: DeliveryRow
    stops: list[Placement]


def placed_now(
    desk: Desk, present: Present, routes: Mapping[str, RouteRow], rows: Iterable[DeliveryRow]
) -> Iterator[Placed]:
    """Yield each stored order as of now, with its stops. A route is read when an order first needs it."""
    orders = {row.id: row for row in rows}
    stored = placements(desk.db, present.plan.date, orders)
    moving = {vehicle_id for vehicle_id, row in routes.items() if present.is_moving(row)}

    @cache
    def advanced(vehicle_id: str) -> Advanced:
        return _advanced(desk, present, read_routes(desk, [routes[vehicle_id]]), orders)[0]

    for name, row in orders.items():
        stops = stored.get(name, [])
        involved = {row.aboard_vehicle_id, *(stop.vehicle_id for stop in stops if row.unfinished)}
        for vehicle_id in sorted(moving & involved):
            route, moved = advanced(vehicle_id)
            row, stops = moved.get(name, row), [stop for stop in stops if stop.vehicle_id != vehicle_id]
            stops += (placement(route, stop) for stop in route.stops if stop.delivery_id == name)
        yield Placed(row, sorted(stops))


def _advanced(
    desk: Desk, present: Present, routes: list[StoredRoute], orders: dict[str, DeliveryRow]
) -> list[Advanced]:
    """Advance the routes for the sake of some orders, reading as few others as possible."""
    late = (route for route in routes if is_overdue(route, present.clock.now))
    others = {name for route in late for name in route.ids_ahead} - orders.keys()
    if others:
        orders = orders | orders_by_id(desk, present.plan.date, others)
    return [advance(route, orders, present) for route in routes]


def placement(route: StoredRoute, stop: StopRow) -> Placement:
    return Placement(route.row.id, route.vehicle_id, stop.position, stop.eta_s, stop.kind, stop.attempt)


def gone_in_transit(desk: Desk, date: str, assigned: list[str]) -> set[str]:
    """Return those of the orders, which are stored as assigned, whose parcels are aboard by now."""
    present = present_of(desk, date, plans.get_plan(desk.db, date))
    moving = [row for row in plans.routes_on(desk.db, date).values() if present.is_moving(row)]
    serving = plans.vehicles_serving(desk.db, date, assigned) if moving else set()
    if not (routes := read_routes(desk, (row for row in moving if row.vehicle_id in serving))):
        return set()
    advanced = _advanced(desk, present, routes, orders_by_id(desk, date, assigned))
    return {row.id for each in advanced for row in each.orders.values() if row.status == "in_transit"}
