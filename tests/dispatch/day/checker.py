"""The rules of one date, checked on what the tools show, with none of the code that plans."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo

from tests.dispatch.day.days import DATE, KM_PER_DEGREE, Office, minute

FINISHED = ("delivered", "failed", "done")
OPEN = ("pending", "assigned", "in_transit")


@dataclass
class State:
    plan: object
    orders: dict
    vehicles: dict
    depots: dict
    zone: tzinfo

    @classmethod
    def of(cls, office, date=DATE, zone=UTC):
        office = Office(replace(office.desk, result_chars=None))
        fleet = office.list_vehicles(date=date)
        records = office.list_deliveries(date=date).deliveries, fleet.vehicles, fleet.depots
        by_id = ({each.id: each for each in listed} for listed in records)
        return cls(office.get_plan(date=date, only="routes"), *by_id, zone)

    @property
    def routes(self):
        return {route.vehicle_id: route for route in self.plan.routes}

    @property
    def stops(self):
        """The last stop of each order, with its route."""
        found = [(route, stop) for route in self.plan.routes for stop in route.stops if stop.delivery_id]
        found.sort(key=lambda pair: pair[1].status not in FINISHED)
        return {stop.delivery_id: (route, stop) for route, stop in found}

    def readings(self, clock):
        """The first and the last true minute at which clocks show this: an hour apart when they go back."""
        wall = datetime.fromisoformat(self.plan.date) + timedelta(minutes=minute(clock))
        first, last = (wall.replace(tzinfo=self.zone, fold=fold).timestamp() // 60 for fold in (0, 1))
        assert first <= last, f"the clocks skip {clock}"
        return first, last

    def longest(self, start, end):
        """The most minutes that can lie between two times of day."""
        return self.readings(end)[1] - self.readings(start)[0]


def ahead(route):
    return [stop for stop in route.stops if stop.status not in FINISHED]


def past(route):
    return [stop for stop in route.stops if stop.status in FINISHED]


def presumed(state, route, clock):
    """Whether that time has come on a route that has sent no report, and so is taken to be on plan."""
    silent = state.plan.now and route.state == "underway" and not route.finished
    return silent and state.longest(clock, state.plan.now) >= 0


def presumed_calls(route):
    return [stop for stop in route.stops if stop.status == "presumed" and stop.kind != "break"]


def check(state):
    check_parcels(state)
    check_routes(state)


def check_parcels(state):
    """Each order has the stop that its status calls for, and its parcel is somewhere possible."""
    due = Counter(stop.delivery_id for route in state.plan.routes for stop in ahead(route))
    stops, routes = state.stops, state.routes
    assert stops.keys() <= state.orders.keys()
    for order in state.orders.values():
        route, stop = stops.get(order.id, (None, None))
        holder = routes.get(order.aboard_vehicle_id)
        assert due[order.id] == (order.status in ("assigned", "in_transit")), f"{order.id} is lost or doubled"
        assert (holder is not None) == (order.aboard_vehicle_id is not None)
        assert order.status != "delivered" or (route and not holder)
        if due[order.id]:
            assert (order.route_id, order.position, order.eta) == (route.route_id, stop.position, stop.eta)
            assert order.status == stop.status and (order.status == "in_transit") == (holder is route)
            assert order.pinned_vehicle_id in (None, route.vehicle_id)
        if holder and order.status in OPEN and holder.state != "broken_down":
            assert holder is route and holder.state == "underway", f"{order.id} left the van that carries it"


def check_routes(state):
    for route in state.plan.routes:
        assert [stop.position for stop in route.stops] == list(range(1, len(route.stops) + 1))
        assert route.stops == past(route) + ahead(route)
        assert route.distance_km >= sum(stop.leg_km for stop in route.stops) - 0.005 * (len(route.stops) + 1)
        assert sum(stop.kind == "break" for stop in route.stops) <= 1
        if ahead(route) and route.state != "finished":
            assert state.vehicles[route.vehicle_id].active, f"{route.vehicle_id} is out of service"
            check_loads(state, route)
            check_times(state, route)


def check_loads(state, route):
    """Follow the parcels from where they are now."""
    vehicle, stops, orders = state.vehicles[route.vehicle_id], ahead(route), state.orders
    trips = {stop.delivery_id: stop.trip for stop in stops if stop.delivery_id}
    aboard = {order.id for order in orders.values() if order.aboard_vehicle_id == vehicle.id}
    if not aboard and not past(route):  # it has not left, or has left by its sheet and not been touched since
        aboard = {name for name, trip in trips.items() if trip == 1}
        assert not any(orders[name].aboard_vehicle_id for name in aboard)
    marked = {violation.cause for violation in route.violations}
    if calls := presumed_calls(route):  # it has their parcels, and none for the stops before the last
        assert all(name in aboard for name, trip in trips.items() if trip <= calls[-1].trip)
        aboard -= {stop.delivery_id for stop in stops if stop.position < calls[-1].position}
        stops = [stop for stop in stops if stop.position > calls[-1].position]
    for stop in [None, *stops]:
        if stop and stop.delivery_id:
            assert stop.delivery_id in aboard, f"{vehicle.id} does not have {stop.delivery_id}"
            assert set(orders[stop.delivery_id].skills) <= set(vehicle.skills)
            aboard.remove(stop.delivery_id)
        elif stop and stop.kind != "break":
            taken = {name for name, trip in trips.items() if trip == stop.trip} - aboard
            assert taken and {orders[name].aboard_vehicle_id for name in taken} == {stop.from_vehicle_id}
            assert stop.kind != "load" or {orders[name].depot_id for name in taken} <= {None, stop.depot_id}
            aboard = taken | {n for n in aboard if orders[n].status in OPEN or stop.kind == "handover"}
        weight, units = (sum(getattr(orders[n], amount) for n in aboard) for amount in ("weight_kg", "units"))
        assert weight <= (vehicle.capacity_kg or math.inf) or "overweight" in marked
        assert units <= (vehicle.capacity_units or math.inf) or "too_many_units" in marked
        assert stop is None or (stop.aboard_kg, stop.aboard_units) == (weight, units)


def drive_min(first, second):
    """A little less than the drive takes, which allows for times that are shown in whole minutes."""
    return 2 * KM_PER_DEGREE * math.dist((first.lat, first.lon), (second.lat, second.lon)) * 0.999 - 1


def in_a_window(order, clock):
    """A window in the small hours may mean the night that follows."""
    windows = [(each.start, each.end) for each in order.windows or ()]
    return any(
        minute(opens or "00:00") <= minute(clock) - night <= (minute(closes) if closes else math.inf)
        for opens, closes in windows or [(order.window_start, order.window_end)]
        for night in (0, 1440)
    )


def check_times(state, route):
    vehicle = state.vehicles[route.vehicle_id]
    marked = {violation.cause for violation in route.violations}
    depot = state.depots[vehicle.depot_id]
    last, free = depot if route.state == "planned" else None, route.departure
    assert last is None or minute(free) >= minute(vehicle.shift_start)
    for stop in (stop for stop in ahead(route) if stop.kind != "break"):
        one_visit = last and (last.lat, last.lon) == (stop.lat, stop.lon)
        assert last is None or one_visit or state.longest(free, stop.arrival) >= drive_min(last, stop)
        last, free = stop, stop.departure
        late = "late" in {violation.cause for violation in stop.violations}
        assert late or not stop.delivery_id or in_a_window(state.orders[stop.delivery_id], stop.eta)
    way_home = drive_min(last, depot) if vehicle.returns_to_depot else 0
    assert state.longest(free, route.return_time) >= way_home or presumed(state, route, route.return_time)
    assert minute(route.return_time) <= minute(vehicle.shift_end) or "shift" in marked
    assert route.duration_min <= (vehicle.max_work_min or math.inf) or "max_work" in marked


def check_step(before, after):
    """What any change but an undo must respect."""

    def record(route):
        return [(stop.kind, stop.delivery_id, stop.eta, stop.departure, stop.trip) for stop in past(route)]

    for vehicle_id, old in before.routes.items():
        if any(stop.delivery_id for stop in past(old)):
            kept = record(old)
            now = [stop for stop in record(after.routes[vehicle_id]) if stop in kept]
            assert not Counter(kept) - Counter(now), f"the finished stops of {vehicle_id} moved"
    earlier = before.stops
    for name, (route, stop) in after.stops.items():
        old_route, old = earlier.get(name, (None, None))
        stayed = old and old_route.vehicle_id == route.vehicle_id
        on_plan = stayed and route.state == "underway" and not route.finished
        if (
            after.plan.now
            and stop.status not in FINISHED
            and not on_plan
            and (not old or old.eta != stop.eta)
        ):
            assert after.longest(after.plan.now, stop.eta) >= 0, f"{name} got a time in the past"
        holder = before.orders[name].aboard_vehicle_id if name in before.orders else None
        has_it = stop.status in ("in_transit", *FINISHED)
        was = before.routes.get(route.vehicle_id)
        on_record = was and (stop.kind, name, stop.eta, stop.departure, stop.trip) in record(was)
        if (
            has_it
            and not on_record
            and holder != route.vehicle_id
            and (not old or old.status not in FINISHED)
        ):
            calls = [each for each in past(route) + presumed_calls(route) if each.trip == stop.trip]
            sources = [each.from_vehicle_id for each in calls if each.kind in ("load", "handover")]
            assert (sources or [None] * (stop.trip == 1)) == [holder], f"{route.vehicle_id} never had {name}"
