"""The rules of a day, checked on what the reads show, with none of the code that plans."""

import math
from typing import NamedTuple

from data.deliveries import deliveries_on
from data.fleet import all_depots, vehicles_on
from tests.dispatch.day.days import DATE, KM_PER_DEGREE, minute

FINISHED = ("delivered", "failed", "done")


class State(NamedTuple):
    plan: object
    orders: dict
    vehicles: dict
    depots: dict

    @classmethod
    def of(cls, office):
        db = office.desk.db
        orders = {row.id: row for row in deliveries_on(db, DATE)}
        return cls(office.stored(), orders, vehicles_on(db, DATE), all_depots(db))

    @property
    def routes(self):
        return {route.vehicle_id: route for route in self.plan.routes}

    @property
    def stops(self):
        return {s.delivery_id: (route, s) for route in self.plan.routes for s in route.stops if s.delivery_id}


def ahead(route):
    return [stop for stop in route.stops if stop.status not in FINISHED]


def past(route):
    return [stop for stop in route.stops if stop.status in FINISHED]


def check(state):
    check_each_once(state)
    for route in state.plan.routes:
        assert [stop.position for stop in route.stops] == list(range(1, len(route.stops) + 1))
        assert route.stops == past(route) + ahead(route)
        assert route.distance_km >= sum(stop.leg_km for stop in route.stops) - 0.005 * (len(route.stops) + 1)
        assert sum(stop.kind == "break" for stop in route.stops) <= 1
        if ahead(route) and route.state != "finished":
            assert state.vehicles[route.vehicle_id].active
            check_loads(state, route)
            check_times(state, route)


def check_each_once(state):
    listed = [stop.delivery_id for route in state.plan.routes for stop in route.stops if stop.delivery_id]
    assert len(listed) == len(set(listed)), "a delivery is on two stops"
    waiting = {each.delivery_id for each in state.plan.unassigned}
    for order in state.orders.values():
        route, _ = state.stops.get(order.id, (None, None))
        holder = state.routes.get(order.aboard_vehicle_id)
        assert (order.id in waiting) == (order.status == "pending")
        assert (holder is not None) == (order.aboard_vehicle_id is not None)
        if order.status in ("pending", "cancelled"):
            assert route is None
        elif order.status != "failed":
            assert route is not None, f"{order.id} is lost"
        if order.status in ("assigned", "in_transit"):
            assert (order.status == "in_transit") == (holder is route)
            assert order.pinned_vehicle_id in (None, route.vehicle_id)
        if holder and order.unfinished and holder.state != "broken_down":
            assert holder is route and holder.state == "underway", f"{order.id} left the van that carries it"


def check_loads(state, route):
    """Follow the parcels from where they are now."""
    vehicle, stops = state.vehicles[route.vehicle_id], ahead(route)
    due = [state.orders[stop.delivery_id] for stop in stops if stop.delivery_id]
    trips = {stop.delivery_id: stop.trip for stop in stops}
    aboard = {order for order in state.orders.values() if order.aboard_vehicle_id == vehicle.id}
    if not aboard and not past(route):  # it has not left, or has left by its sheet and not been touched since
        aboard = {order for order in due if trips[order.id] == 1}
        assert not any(order.aboard_vehicle_id for order in aboard)
    marked = {violation.cause for violation in route.violations}
    for stop in [None, *stops]:
        if stop and stop.delivery_id:
            order = state.orders[stop.delivery_id]
            assert order in aboard, f"{vehicle.id} does not have {order.id}"
            assert set(order.skills) <= set(vehicle.skills)
            aboard.remove(order)
        elif stop and stop.kind != "break":
            taken = {order for order in due if trips[order.id] == stop.trip}
            assert taken and {order.aboard_vehicle_id for order in taken} == {stop.from_vehicle_id}
            assert all(order.depot_id in (None, stop.depot_id) for order in taken if stop.kind == "load")
            aboard = taken | {order for order in aboard if order.unfinished or stop.kind == "handover"}
        weight, units = sum(order.weight_kg for order in aboard), sum(order.units for order in aboard)
        assert weight <= (vehicle.capacity_kg or math.inf) or "overweight" in marked
        assert units <= (vehicle.capacity_units or math.inf) or "too_many_units" in marked
        assert stop is None or (stop.aboard_kg, stop.aboard_units) == (weight, units)


def drive_min(first, second):
    """A little less than the drive takes, which allows for times that are shown in whole minutes."""
    return 2 * KM_PER_DEGREE * math.dist((first.lat, first.lon), (second.lat, second.lon)) * 0.999 - 1


def check_times(state, route):
    vehicle = state.vehicles[route.vehicle_id]
    marked = {violation.cause for violation in route.violations}
    depot = state.depots[vehicle.depot_id]
    last, free = (depot, minute(route.departure)) if route.state == "planned" else (None, 0)
    assert last is None or free * 60 >= vehicle.shift_start // 60 * 60
    for stop in (stop for stop in ahead(route) if stop.kind != "break"):
        one_visit = last and (last.lat, last.lon) == (stop.lat, stop.lon)
        assert last is None or one_visit or minute(stop.arrival) >= free + drive_min(last, stop)
        last, free = stop, minute(stop.departure)
        windows = state.orders[stop.delivery_id].windows if stop.delivery_id else ()
        inside = any(
            (opens or 0) <= minute(stop.eta) * 60 <= (closes or math.inf) for opens, closes in windows
        )
        assert inside or not windows or "late" in {violation.cause for violation in stop.violations}
    assert minute(route.return_time) >= free + (drive_min(last, depot) if vehicle.returns_to_depot else 0)
    assert minute(route.return_time) * 60 <= vehicle.shift_end or "shift" in marked
    assert route.duration_min <= (vehicle.max_work_min or math.inf) or "max_work" in marked


def check_step(before, after, now):
    """What any change but an undo must respect."""

    def record(route):
        return [(stop.kind, stop.delivery_id, stop.eta, stop.departure, stop.trip) for stop in past(route)]

    for vehicle_id, old in before.routes.items():
        if any(stop.kind != "break" for stop in past(old)):
            kept = record(old)
            assert [stop for stop in record(after.routes[vehicle_id]) if stop in kept] == kept, (
                "the past moved"
            )
    for delivery_id, (route, stop) in after.stops.items():
        _, old = before.stops.get(delivery_id, (None, None))
        if stop.status not in FINISHED and (old is None or old.eta != stop.eta):
            assert minute(stop.eta) >= now, f"{delivery_id} got a time in the past"
        was = before.orders.get(delivery_id)
        holder = was.aboard_vehicle_id if was else None
        has_it = stop.status in ("in_transit", *FINISHED)
        if has_it and holder != route.vehicle_id and (old is None or old.status not in FINISHED):
            calls = [
                call for call in past(route) if call.trip == stop.trip and call.kind in ("load", "handover")
            ]
            sources = [call.from_vehicle_id for call in calls] or [None] * (stop.trip == 1)
            assert sources == [holder], f"{route.vehicle_id} never fetched {delivery_id}"
