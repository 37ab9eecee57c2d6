"""The rules of one date, checked on what the tools show, with none of the code that plans."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import pairwise
from types import SimpleNamespace

from tests.dispatch.day.days import DATE, KM_PER_DEGREE, Office, minute

FINISHED = ("delivered", "failed", "collected", "done")
OPEN = ("pending", "assigned", "in_transit")
RATES = ("cost_fixed", "cost_per_km", "cost_per_hour")
OVERLOADS = {"kg": "overweight", "units": "too_many_units"}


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
        tried_by = {name: each.attempts[-1].vehicle_id for name, each in self.orders.items() if each.attempts}
        found.sort(key=lambda pair: pair[0].vehicle_id == tried_by.get(pair[1].delivery_id))
        found.sort(key=lambda pair: pair[1].status not in FINISHED)
        return {stop.delivery_id: (route, stop) for route, stop in found}

    def picks_up(self, stop):
        return stop.kind == "pickup" and self.orders[stop.delivery_id].kind == "shipment"

    def readings(self, clock):
        """The first and the last true minute at which clocks show this: an hour apart when they go back."""
        wall = datetime.fromisoformat(self.plan.date) + timedelta(minutes=minute(clock))
        first, last = (wall.replace(tzinfo=self.zone, fold=fold).timestamp() // 60 for fold in (0, 1))
        assert first <= last, f"the clocks skip {clock}"
        return first, last

    def longest(self, start, end):
        """The most minutes that can lie between two times of day."""
        return self.readings(end)[1] - self.readings(start)[0]


def identity(order):
    """Its notes, and which part it is of an order that was split."""
    return order.notes, (order.details or {}).get("Part", "1").split()[0]


def ahead(route):
    return [stop for stop in route.stops if stop.status not in FINISHED]


def past(route):
    return [stop for stop in route.stops if stop.status in FINISHED]


def presumed(state, route, clock):
    """Whether that time has come on a route that has sent no report, or has reported a later stop."""
    silent = state.plan.now and route.state == "underway" and not route.finished
    return (silent and state.longest(clock, state.plan.now) >= 0) or overtaken(state, route, clock)


def overtaken(state, route, clock):
    """Whether a stop has been reported that began after that time."""
    return any(state.longest(clock, stop.eta) >= 0 for stop in past(route) if stop.delivery_id)


def presumed_calls(route):
    return [stop for stop in route.stops if stop.status == "presumed" and stop.kind != "break"]


def check(state):
    check_parcels(state)
    check_routes(state)


def check_parcels(state):
    """Each order has the stops that its status calls for, and its parcel is somewhere possible."""
    due, stops, routes = defaultdict(list), state.stops, state.routes
    for route in state.plan.routes:
        for stop in ahead(route):
            due[stop.delivery_id].append((route.vehicle_id, stop.kind))
    assert stops.keys() <= state.orders.keys()
    for order in state.orders.values():
        route, stop = stops.get(order.id, (None, None))
        holder = routes.get(order.aboard_vehicle_id)
        kinds = stops_needed(order) if order.status in ("assigned", "in_transit") else []
        assert due[order.id] == [(order.vehicle_id, kind) for kind in kinds], f"{order.id} is lost or doubled"
        assert (holder is not None) == (order.aboard_vehicle_id is not None)
        assert order.status != "delivered" or (
            route and (not holder or (holder is route and collected(order)))
        )
        assert not holder or order.status == "delivered" or order.kind != "pickup"
        assert not holder or "pickup" not in stops_needed(order) or order.kind == "pickup" or due[order.id]
        if due[order.id]:
            assert (order.route_id, order.position, order.eta) == (route.route_id, stop.position, stop.eta)
            assert order.status == stop.status and (order.status == "in_transit") == (holder is route)
            assert order.pinned_vehicle_id in (None, route.vehicle_id)
        if holder and order.status in OPEN and holder.state != "broken_down":
            assert holder is route and holder.state == "underway", f"{order.id} left the van that carries it"


def stops_needed(order):
    if order.kind == "shipment" and all(each.status != "collected" for each in order.attempts or ()):
        return ["pickup", "delivery"]
    return ["pickup" if order.kind == "pickup" else "delivery"]


def goods(order):
    return Counter({"kg": order.weight_kg, "units": order.units, **(order.amounts or {})})


def collected(order):
    return goods(order) if order.kind == "pickup" else Counter(order.collect)


def check_routes(state):
    for route in state.plan.routes:
        assert [stop.position for stop in route.stops] == list(range(1, len(route.stops) + 1))
        assert route.stops == past(route) + ahead(route)
        assert route.distance_km >= sum(stop.leg_km for stop in route.stops) - 0.005 * (len(route.stops) + 1)
        givers = {stop.from_vehicle_id for each in state.plan.routes for stop in each.stops}
        for last, stop in pairwise(past(route)) if route.vehicle_id not in givers else ():
            assert stop.kind != "break" or stop.aboard_kg == last.aboard_kg, "the load changes in a break"
        if ahead(route) and route.state != "finished":
            assert state.vehicles[route.vehicle_id].active, f"{route.vehicle_id} is out of service"
            check_loads(state, route)
            check_times(state, route)
            check_limits(state, route)
            check_turns(state, route)
            check_rides(state, route)
            check_breaks(state, route)


def check_loads(state, route):
    """Follow the parcels, and what is collected, from where they are now."""
    vehicle, stops, orders = state.vehicles[route.vehicle_id], ahead(route), state.orders
    trips = {stop.delivery_id: stop.trip for stop in stops if stop.delivery_id}
    held = {order.id for order in orders.values() if order.aboard_vehicle_id == vehicle.id}
    if not held and not past(route):  # it has not left, or has left by its sheet and not been touched since
        held = {name for name, trip in trips.items() if trip == 1}
        assert not any(orders[name].aboard_vehicle_id for name in held)
    returns = {name for name in held if orders[name].status == "delivered"}
    aboard = held - returns - {stop.delivery_id for stop in stops if state.picks_up(stop)}
    calls = presumed_calls(route)  # it has their parcels already, so its load is known from the last on
    if not calls:
        check_load(state, route, None, aboard, returns)
    for stop in stops:
        name = stop.delivery_id
        assert not name or set(orders[name].skills) <= set(vehicle.skills)
        if state.picks_up(stop):
            assert orders[name].aboard_vehicle_id in (None, vehicle.id)
            aboard.add(name)
        elif name:
            assert (name in aboard) == (stop.kind == "delivery"), f"{vehicle.id} does not have {name}"
            aboard.discard(name)
            returns |= {name} if collected(orders[name]) else set()
        elif stop.kind != "break":
            taken = {name for name, trip in trips.items() if trip == stop.trip}
            if stop in calls:
                assert taken <= held
            else:
                taken -= aboard
                to_unload = returns or any(orders[n].status not in OPEN for n in aboard)
                needed = stop.kind == "load" and (to_unload or parts_trips(state, route, stop))
                assert taken or needed, f"{vehicle.id} calls for nothing"
                assert {orders[name].aboard_vehicle_id for name in taken} <= {stop.from_vehicle_id}
                assert stop.kind != "load" or {orders[n].depot_id for n in taken} <= {None, stop.depot_id}
                aboard = taken | {n for n in aboard if orders[n].status in OPEN or stop.kind == "handover"}
            returns = set() if stop.kind == "load" else returns
        if not calls or stop.position >= calls[-1].position:
            check_load(state, route, stop, aboard, returns)
    if returns and not presumed(state, route, route.return_time):
        end, depots = end_of(state, vehicle), [(each.lat, each.lon) for each in state.depots.values()]
        assert end and (end.lat, end.lon) in depots, "it keeps what it collected"


def parts_trips(state, route, call):
    """Whether the doors on either side of a call may not share a trip."""
    before, after = (
        next((state.orders[stop.delivery_id] for stop in stops if stop.delivery_id), None)
        for stops in (route.stops[: call.position][::-1], route.stops[call.position :])
    )
    if not (before and after):
        return False
    outbound_next = state.vehicles[route.vehicle_id].deliveries_first and after.kind == "delivery"
    return before.sequence == "last" or after.sequence == "first" or outbound_next


def check_load(state, route, stop, aboard, returns):
    """On leaving that stop, or with None as it is now. A route that is home keeps the limits that it had."""
    vehicle, orders = state.vehicles[route.vehicle_id], state.orders
    load = sum([*(goods(orders[n]) for n in aboard), *(collected(orders[n]) for n in returns)], Counter())
    limits = {"kg": vehicle.capacity_kg, "units": vehicle.capacity_units, **(vehicle.capacities or {})}
    for name, limit in () if presumed(state, route, route.return_time) else limits.items():
        assert load[name] <= (limit or math.inf) + 1e-6 or OVERLOADS.get(name, "overload") in marked(route)
    if stop and (stop.kind, stop.status) != ("break", "presumed"):  # that has the load as it last was heard
        assert (round(stop.aboard_kg, 2), stop.aboard_units) == (round(load["kg"], 2), load["units"])
        assert stop.aboard_kg <= route.peak_kg and stop.aboard_units <= route.peak_units


def marked(route):
    return {violation.cause for violation in route.violations}


def check_limits(state, route):
    if presumed(state, route, route.return_time):  # a route that is home keeps the limits that it had
        return
    vehicle, plan = state.vehicles[route.vehicle_id], state.plan
    visits = sum(stop.delivery_id is not None for stop in route.stops)
    assert visits <= (vehicle.max_stops or math.inf) or "max_stops" in marked(route)
    assert route.distance_km <= (vehicle.max_km or math.inf) or "max_km" in marked(route)
    lateness = (each for stop in ahead(route) for each in stop.violations if each.allowed)
    assert all(each.amount <= (plan.max_late_min or 0) for each in lateness)
    overtime = (each for each in route.violations if each.allowed and each.cause in ("shift", "max_work"))
    assert all(each.amount <= (plan.max_overtime_min or 0) for each in overtime)


def expected(state, route):
    """The stops that are neither made nor presumed, and so are timed by today's records."""
    return [
        stop
        for stop in ahead(route)
        if stop.status != "presumed" and not presumed(state, route, stop.departure)
    ]


def check_turns(state, route):
    """Each door has its crew, and nothing but a call or the same place lies beyond a first or a last one."""
    vehicle, stops = (
        state.vehicles[route.vehicle_id],
        [each for each in expected(state, route) if each.kind != "break"],
    )
    for stop in (each for each in stops if each.delivery_id):
        assert (state.orders[stop.delivery_id].crew or 1) <= (vehicle.crew or 1) or "crew" in marked(route)
    for stop, following in pairwise(stops):
        if not (stop.delivery_id and following.delivery_id):
            continue
        one, other = state.orders[stop.delivery_id], state.orders[following.delivery_id]
        together = (stop.lat, stop.lon) == (following.lat, following.lon) or state.picks_up(stop)
        if not (together and one.sequence == other.sequence):
            tried = any(each.status == "failed" for each in other.attempts or ())
            assert other.sequence != "first" or tried or "sequence" in marked(following), other.id
            assert one.sequence != "last" or state.picks_up(stop) or "sequence" in marked(stop), one.id
        if vehicle.deliveries_first and other.kind == "delivery" and one.kind != "delivery":
            assert "deliveries_first" in marked(stop), one.id


def check_rides(state, route):
    """A parcel rides from its pickup or its loading, also if it was handed over since."""
    loadings = {stop.trip: stop.departure for stop in route.stops if stop.kind == "load"} | {
        1: route.departure
    }
    pickups = {
        stop.delivery_id: stop.departure for stop in route.stops if stop.delivery_id and state.picks_up(stop)
    }
    for stop in (each for each in expected(state, route) if each.kind == "delivery"):
        order = state.orders[stop.delivery_id]
        fetched = [each.at for each in order.attempts or () if each.status == "collected"]
        if order.max_ride_min is None:
            continue
        since = loadings.get(stop.trip) or pickups.get(order.id) or [order.started_at, *fetched][-1]
        least, most = -state.longest(stop.eta, since), state.longest(since, stop.eta)
        if "max_ride" in marked(stop):
            assert most >= order.max_ride_min or not (stop.trip in loadings or order.id in pickups), order.id
        else:
            assert least <= order.max_ride_min, f"{order.id} rides {least} min"


def check_breaks(state, route):
    """No stretch of work that lies wholly ahead is longer than allowed."""
    vehicle, stops = state.vehicles[route.vehicle_id], expected(state, route)
    limit = vehicle.break_after_min or (math.inf if vehicle.break_end else 360)
    if not stops or not vehicle.break_min or marked(route) & {"break", "shift"}:
        return
    rests = [stop for stop in stops if stop.kind == "break"]
    begins = [
        route.departure if route.state == "planned" else stops[0].arrival,
        *(each.departure for each in rests),
    ]
    for begin, end in zip(begins, [*(each.eta for each in rests), route.return_time], strict=True):
        assert -state.longest(end, begin) <= limit, f"{vehicle.id} works from {begin} to {end}"


def check_costs(state, settings):
    """Km and minutes are shown rounded."""
    for route in state.plan.routes:
        vehicle = state.vehicles[route.vehicle_id]
        fixed, per_km, per_hour = (
            getattr(settings, name) if (own := getattr(vehicle, name)) is None else own for name in RATES
        )
        cost = fixed + per_km * route.distance_km + per_hour * route.duration_min / 60
        assert abs(route.cost - cost) <= 0.01 + per_km / 100 + per_hour / 60, route.route_id


def drive_min(vehicle, first, second):
    """A little less than the drive takes, which allows for times that are shown in whole minutes."""
    km = KM_PER_DEGREE * math.dist((first.lat, first.lon), (second.lat, second.lon))
    return 2 * km / (vehicle.speed_factor or 1) * 0.999 - 1


def start_of(state, vehicle):
    home = SimpleNamespace(lat=vehicle.start_lat, lon=vehicle.start_lon)
    return state.depots[vehicle.depot_id] if home.lat is None else home


def end_of(state, vehicle):
    if vehicle.end_lat is not None:
        return SimpleNamespace(lat=vehicle.end_lat, lon=vehicle.end_lon)
    return state.depots[vehicle.depot_id] if vehicle.returns_to_depot else None


def in_a_window(state, stop):
    """A window in the small hours may mean the night that follows."""
    order, pickup = state.orders[stop.delivery_id], state.picks_up(stop)
    windows = [(each.start, each.end) for each in (order.pickup_windows if pickup else order.windows) or ()]
    first, last = state.readings(stop.eta)  # in a repeated hour, 02:02 can come after a window opens at 02:55
    return any(
        minute(opens or "00:00") <= minute(stop.eta) + last - first - night
        and minute(stop.eta) - night <= (minute(closes) if closes else math.inf)
        for opens, closes in windows or [(None, None) if pickup else (order.window_start, order.window_end)]
        for night in (0, 1440)
    )


def check_times(state, route):
    vehicle = state.vehicles[route.vehicle_id]
    last, free = start_of(state, vehicle) if route.state == "planned" else None, route.departure
    assert last is None or minute(free) >= minute(vehicle.shift_start)
    for stop in (stop for stop in ahead(route) if stop.kind != "break"):
        one_visit = last and (last.lat, last.lon) == (stop.lat, stop.lon)
        if last and not one_visit and not presumed(state, route, stop.departure):
            assert state.longest(free, stop.arrival) >= drive_min(vehicle, last, stop)
        last, free = None if overtaken(state, route, stop.departure) else stop, stop.departure
        if order := state.orders.get(stop.delivery_id):
            place = (order.pickup_lat, order.pickup_lon) if state.picks_up(stop) else (order.lat, order.lon)
            assert (stop.lat, stop.lon) == place or presumed(state, route, stop.departure)
            late = "late_pickup" if state.picks_up(stop) else "late"
            assert late in marked(stop) or in_a_window(state, stop)
    way_home = drive_min(vehicle, last, end) if last and (end := end_of(state, vehicle)) else 0
    assert state.longest(free, route.return_time) >= way_home or presumed(state, route, route.return_time)
    assert minute(route.return_time) <= minute(vehicle.shift_end) or "shift" in marked(route)
    assert route.duration_min <= (vehicle.max_work_min or math.inf) or "max_work" in marked(route)


def check_step(before, after, *, news_of_earlier=False, corrected=()):
    """What any change but an undo must respect. After `news_of_earlier`, a stop may be under way already.

    The visits of the `corrected` orders may change, and with them the calls that nobody reported.
    """

    def record(route):
        return [(stop.kind, stop.delivery_id, stop.eta, stop.departure, stop.trip) for stop in past(route)]

    for vehicle_id, old in before.routes.items():
        if any(stop.delivery_id for stop in past(old)):
            is_corrected = any(stop.delivery_id in corrected for stop in past(old))
            only_doors = is_corrected or (before.plan.now and not after.plan.now)  # the clock passes calls
            kept = [stop for stop in record(old) if stop[1] not in corrected and (stop[1] or not only_doors)]
            now = [stop for stop in record(after.routes[vehicle_id]) if stop in kept] if kept else []
            assert not Counter(kept) - Counter(now), f"the finished stops of {vehicle_id} moved"
    earlier = before.stops
    for name, (route, stop) in after.stops.items():
        if name in corrected:
            continue
        old_route, old = earlier.get(name, (None, None))
        stayed = old and old_route.vehicle_id == route.vehicle_id
        on_plan = stayed and route.state == "underway" and not route.finished
        if (
            after.plan.now
            and stop.status not in FINISHED
            and not on_plan
            and (not old or old.eta != stop.eta)
        ):
            was_overdue = stayed and old.eta == before.plan.now
            begun = (news_of_earlier or was_overdue) and stayed and route.state == "underway"
            ahead = stop.departure if begun else stop.eta
            passed_by = stayed and overtaken(after, route, stop.departure)
            assert passed_by or after.longest(after.plan.now, ahead) >= 0, f"{name} got a time in the past"
        holder = before.orders[name].aboard_vehicle_id if name in before.orders else None
        has_it = stop.status in ("in_transit", *FINISHED)
        was = before.routes.get(route.vehicle_id)
        on_record = was and (stop.kind, name, stop.eta, stop.departure, stop.trip) in record(was)
        fetched = any(each.kind == "pickup" and each.delivery_id == name for each in route.stops)
        if (
            has_it
            and not (fetched and stop.trip == 0)
            and not on_record
            and holder != route.vehicle_id
            and (not old or old.status not in FINISHED)
        ):
            calls = [each for each in past(route) + presumed_calls(route) if each.trip == stop.trip]
            sources = [each.from_vehicle_id for each in calls if each.kind in ("load", "handover")]
            assert (sources or [None] * (stop.trip == 1)) == [holder], f"{route.vehicle_id} never had {name}"
