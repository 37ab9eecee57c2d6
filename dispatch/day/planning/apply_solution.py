"""The solver's routes as a day's stops. Every stop ahead gets its times from the schedule here."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import is_

from data.day.plans import StopKind, StopRow
from dispatch.day.model import progress
from dispatch.day.model.day import Day
from dispatch.day.model.loads import less
from dispatch.day.model.route import RouteViolation, StoredRoute, delivery_ids, numbered
from dispatch.day.planning.build_problem import DayProblem, presumed_collected
from dispatch.day.planning.open_problem import OpenProblem
from solver.evaluation.loads import AT_START, loadings, without
from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.violations import Violation
from solver.model.amounts import Amount, largest, total
from solver.model.problem import NO_LIMIT, Load, Pickup, Problem, Route, Vehicle


def retime(day: Day) -> None:
    """Time the routes that have changed, as of now. Their stops keep their order."""
    wanted, turned = sorted(day.untimed), set[str]()
    day.load(wanted)
    for vehicle_id in wanted:
        if not day.routes[vehicle_id].exists:
            day.clear(vehicle_id)
        day.routes[vehicle_id] = progress.as_last_heard(day.routes[vehicle_id])
    if routes := [route for each in wanted if (route := day.routes[each]).exists and not route.stranded]:
        built = DayProblem(day, routes, [delivery_id for route in routes for delivery_id in route.ids_ahead])
        for vehicle, steps in enumerate(built.steps):
            own = built.whole.vehicles[vehicle]
            # One that has been given a start of its own must now load first. A needless call is dropped.
            loading = () if own.start is None else (Load(own.depot),)
            steps = without(built.whole, vehicle, (*loading, *steps))
            if call := _call_in_vain(built, vehicle, steps):
                day.drop_stops(built.vehicle_ids[vehicle], partial(is_, call))
                turned.add(built.vehicle_ids[vehicle])
            elif timed := _undisturbed(built, vehicle, steps):
                _put_timed(built, vehicle, built.stored[vehicle], timed)
            else:
                _apply(built, vehicle, steps, redirected=True)
    day.untimed &= turned
    if turned:
        retime(day)
    for route in list(day.routes.values()):
        if route.left and not route.silent and route.steps and not route.before_overdue:
            day.advance(route.vehicle_id)


def retime_since_report(day: Day, vehicle_id: str) -> None:
    """Time a route as of its last report. If that came late, the vehicle may be past later stops by now."""
    route = day.routes[vehicle_id]
    if route.left and not route.silent and route.steps and route.progress.from_s < day.clock.now:
        retime_as_last_heard(day, vehicle_id)
        day.advance(vehicle_id)


def retime_as_last_heard(day: Day, vehicle_id: str) -> None:
    """Time one route that has left, with the clock put back to when its vehicle was last free."""
    untimed, day.untimed = day.untimed, {vehicle_id}
    with day.as_of(day.routes[vehicle_id].progress.from_s):
        retime(day)
    day.untimed = untimed


def apply_route(remaining: OpenProblem, vehicle: int, route: Route) -> None:
    """Make `route` all that lies after the stop being driven to."""
    overdue = remaining.day.routes[remaining.vehicle_ids[vehicle]].before_overdue
    if overdue and route == remaining.routes[vehicle]:
        return  # storing the same stops would make their times final
    if route or remaining.steps[vehicle]:
        steps = without(remaining.whole, vehicle, (*remaining.heads[vehicle], *route))
        _apply(remaining, vehicle, steps, redirected=steps[:1] != remaining.steps[vehicle][:1])


def apply_insertions(remaining: OpenProblem) -> None:
    """Those that have been made in its `solution`."""
    for vehicle, route in enumerate(remaining.solution.routes):
        if route != remaining.routes[vehicle]:
            apply_route(remaining, vehicle, route)


def _call_in_vain(built: DayProblem, vehicle: int, steps: Route) -> StopRow | None:
    """Return the call that the vehicle is driving to, if these steps no longer begin with it."""
    route = built.stored[vehicle]
    if not (route.left and route.steps and route.steps[0].source_id):
        return None
    kept = steps and steps[:1] == built.route_of(route.vehicle_id, route.steps[:1])
    return None if kept else route.steps[0]


def _undisturbed(built: DayProblem, vehicle: int, steps: Route) -> Schedule | None:
    """Return the schedule that leaves the clock out of it, if the route then goes on as it was to.

    Otherwise any edit would put off a route that has not left on time, or a stop that is being served.
    """
    route, own, clock = built.stored[vehicle], built.vehicles[vehicle], built.day.clock
    if route.left:
        timed = schedule(built.whole, vehicle, steps)
        if route.silent or clock.now <= route.progress.from_s:  # the clock has nothing to add
            return timed
        arrivals = [stop.arrival for stop in timed.stops if stop.step is not None][:1]
        return timed if arrivals == [stop.arrival_s for stop in route.steps[:1]] else None
    shift_start = clock.elapsed(built.day.vehicles[route.vehicle_id].shift_start)
    if not shift_start <= route.row.begin_s < clock.now:
        return None
    timed = schedule(
        _with_vehicle(built, vehicle, replace(own, shift_start=route.row.begin_s)), vehicle, steps
    )
    times = [(stop.start, stop.departure) for stop in timed.stops]
    return timed if times == [(stop.eta_s, stop.departure_s) for stop in route.stops] else None


def _with_vehicle(built: DayProblem, vehicle: int, own: Vehicle) -> Problem:
    if own == built.vehicles[vehicle]:
        return built.whole
    return replace(built.whole, vehicles=[*built.vehicles[:vehicle], own, *built.vehicles[vehicle + 1 :]])


def _apply(built: DayProblem, vehicle: int, steps: Route, *, redirected: bool) -> None:
    """Time these steps and put them in the day. A vehicle is `redirected` if its next stop is timed anew."""
    route, own = built.stored[vehicle], built.vehicles[vehicle]
    if redirected:
        route, own = built.heading_to(vehicle, steps[:1])
    _put_timed(built, vehicle, route, schedule(_with_vehicle(built, vehicle, own), vehicle, steps))


def _put_timed(built: DayProblem, vehicle: int, route: StoredRoute, timed: Schedule) -> None:
    day, problem = built.day, built.whole
    loads = _presumed_loads(day, route, timed.load)
    route = StoredRoute(route.row, numbered([*route.done, *_presumed_stops(day, route, loads[1:])]))
    stops = [*route.stops, *_stops(built, vehicle, route, timed)]
    capacity = problem.vehicles[vehicle].capacity
    row, record = route.row, day.vehicles[route.vehicle_id]
    if not route.left:
        lat, lon = built.points[problem.start_place(problem.vehicles[vehicle])]
        row = row._replace(begin_s=timed.begin, departure_s=timed.departure, start_lat=lat, start_lon=lon)
        row = row._replace(start_load=timed.load)
    # A further dimension may have been added since it left. Its finished stops then have nothing of it.
    earlier = (0, 0, *row.peak[2:]) if route.left else ()
    peak = largest([row.start_load, earlier, *(stop.aboard for stop in stops)])
    limits = zip(peak, capacity, strict=True)
    broken = _of_the_route(built, vehicle, timed, largest(loads[:-1]), capacity)
    row = row._replace(
        return_s=timed.end,
        distance_m=route.passed_m + timed.distance,
        peak=peak,
        fullness=max((most / limit for most, limit in limits if 0 < limit < NO_LIMIT), default=None),
        violations=tuple(each.row for each in broken),
        vehicle=record,
        depot=day.depots[record.depot_id],
    )
    day.put(route := StoredRoute(row, stops), timed=True)
    for delivery_id in () if timed.violations else route.ids_ahead:
        if day.deliveries[delivery_id].forced:
            day.put_delivery(day.deliveries[delivery_id]._replace(forced=False))


def _of_the_route(
    built: DayProblem, vehicle: int, timed: Schedule, presumed: Amount, capacity: Amount
) -> list[RouteViolation]:
    """The breaches that belong to no stop ahead. `presumed` is the most that was aboard before those."""
    violations = list(timed.violations)
    for stop in timed.stops:
        for violation in stop.violations:
            violations.remove(violation)
    for dimension, (load, limit) in enumerate(zip(presumed, capacity, strict=False)):
        if load > limit:
            violations.append(Violation("overload", load - limit, None, dimension))
    overtime = (each for each in timed.penalties if each.delivery is None)
    return built.by_id(vehicle, violations) + built.by_id(vehicle, overtime, allowed=True)


def _presumed_loads(day: Day, route: StoredRoute, last: Amount) -> list[Amount]:
    """What is aboard before the presumed stops and after each, worked back from after the last."""
    loads, cargo, presumed = [last], day.cargo, route.presumed
    for at, stop in reversed(list(enumerate(presumed))):
        left: Amount = ()
        if stop.delivery_id and not day.picks_up(stop):
            row = day.deliveries[stop.delivery_id]
            left, taken = cargo.brought(row), cargo.collected(row)
        else:
            ids = route.trip_ids(stop.trip) if stop.source_id else delivery_ids([stop])
            taken = total(cargo.goods(day.deliveries[each]) for each in ids)
            left = presumed_collected(day, presumed[:at]) if stop.kind == "load" else ()
        loads.append(less(total([loads[-1], left]), taken))
    return loads[::-1]


def _presumed_stops(day: Day, route: StoredRoute, loads: list[Amount]) -> Iterator[StopRow]:
    delivered = _delivered(day, route.done)
    for stop, load in zip(route.presumed, loads, strict=True):
        if stop.kind == "delivery":
            delivered = total([delivered, day.cargo.brought(day.deliveries[stop.delivery_id or ""])])
        yield stop._replace(cumulative=delivered, aboard=load)


def _delivered(day: Day, passed: list[StopRow]) -> Amount:
    return passed[-1].cumulative if passed else (0,) * len(day.dimensions)


def _stops(built: DayProblem, vehicle: int, route: StoredRoute, timed: Schedule) -> Iterator[StopRow]:
    problem, passed = built.whole, route.passed
    trip = max([1, *(stop.trip for stop in passed)])
    trips = _trips(built, vehicle, timed.route, trip)
    delivered = _delivered(built.day, passed)
    unrecorded = route.progress.from_m if route.left else 0
    for position, stop in enumerate(timed.stops, len(passed) + 1):
        kind: StopKind = "break"
        delivery_id = source_id = lat = lon = None
        distance, own_trip = stop.distance, trip
        if isinstance(stop.step, Load):
            kind = "handover" if problem.sources[stop.step.source].stranded else "load"
            source_id = built.calls[stop.step.source][1]
            own_trip = trip = trip + 1
        elif isinstance(stop.step, Pickup):
            kind, delivery_id, own_trip = "pickup", built.ids[stop.step.delivery], 0
        elif stop.step is not None:
            order, delivery_id = problem.deliveries[stop.step], built.ids[stop.step]
            kind = "pickup" if order.collect_only else "delivery"
            own_trip = 0 if order.collect_only or order.pickup else trips.get(stop.step, trip)
            delivered = total([delivered, order.amount])
        broken = built.by_id(vehicle, stop.violations) if stop.violations else []
        if 0 < stop.late <= problem.max_late:
            cause = "late_pickup" if isinstance(stop.step, Pickup) else "late"
            broken.append(RouteViolation(cause, stop.late, allowed=True))
        if stop.step is not None:
            lat, lon = built.points[problem.place(stop.step)]
            distance, unrecorded = distance + unrecorded, 0
        yield StopRow(
            *(route.row.date, route.row.id, position, kind, delivery_id, source_id, lat, lon),
            *(stop.arrival, stop.start, stop.departure, distance, delivered, stop.load),
            trip=own_trip,
            violations=tuple(each.row for each in broken),
        )


def _trips(built: DayProblem, vehicle: int, steps: Route, current: int) -> dict[int, int]:
    """The trip on which each delivery's parcel comes, or came, aboard."""
    taken, route = loadings(built.whole, vehicle, steps), built.stored[vehicle]
    before = built.day.stored_routes[route.vehicle_id]
    known = {stop.delivery_id: stop.trip for stop in (*before.stops, *route.stops)} if route.left else {}
    trips = {step: min(current, known.get(built.ids[step], 1)) for step in taken.pop(AT_START)}
    calls = (loaded for at, loaded in taken.items() if isinstance(steps[at], Load))
    for trip, loaded in enumerate(calls, current + 1):
        trips.update(dict.fromkeys(loaded, trip))
    return trips
