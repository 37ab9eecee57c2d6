"""The solver's routes as a day's stops. Every stop ahead gets its times from the schedule here."""

from collections.abc import Iterator
from dataclasses import replace

from data.plans import StopKind, StopRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute, numbered
from dispatch.day.planning.build_problem import DayProblem
from dispatch.day.planning.open_problem import OpenProblem
from solver.evaluation.loads import AT_START, loadings, without
from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.violations import Violation
from solver.model.problem import NO_LIMIT, Load, Route


def retime(day: Day) -> None:
    """The routes that have changed. Their stops keep their order."""
    wanted = sorted(day.untimed)
    day.load(wanted)
    for vehicle_id in wanted:
        if not day.routes[vehicle_id].exists:
            day.clear(vehicle_id)
    if routes := [route for each in wanted if (route := day.routes[each]).exists and not route.stranded]:
        built = DayProblem(day, routes, [delivery_id for route in routes for delivery_id in route.ids_ahead])
        for vehicle, steps in enumerate(built.steps):
            _apply(built, vehicle, steps)
    day.untimed.clear()


def apply_route(remaining: OpenProblem, vehicle: int, route: Route) -> None:
    """Make `route` all that lies after the stop being driven to."""
    if route or remaining.steps[vehicle]:
        _apply(remaining, vehicle, (*remaining.heads[vehicle], *route))


def apply_insertions(remaining: OpenProblem) -> None:
    """Those that have been made in its `solution`."""
    for vehicle, route in enumerate(remaining.solution.routes):
        if route != remaining.routes[vehicle]:
            apply_route(remaining, vehicle, route)


def _apply(built: DayProblem, vehicle: int, steps: Route) -> None:
    day, problem, route = built.day, built.whole, built.stored[vehicle]
    steps = without(problem, vehicle, steps)
    if steps[:1] != built.steps[vehicle][:1]:
        route, own = built.heading_to(vehicle, steps[:1])
        if own != problem.vehicles[vehicle]:
            problem = replace(
                problem, vehicles=[*problem.vehicles[:vehicle], own, *problem.vehicles[vehicle + 1 :]]
            )
    timed = schedule(problem, vehicle, steps)
    loads = _presumed_loads(day, route, *timed.load[:2])
    presumed = (
        stop._replace(aboard_g=grams, aboard_units=units)
        for stop, (grams, units) in zip(route.presumed, loads[1:], strict=True)
    )
    stops = [*numbered([*route.done, *presumed]), *_stops(built, vehicle, route, timed)]
    whole_route = list(timed.violations)
    for stop in timed.stops:
        for violation in stop.violations:
            whole_route.remove(violation)
    for dimension, limit in enumerate(problem.vehicles[vehicle].capacity):
        if (over := max((load[dimension] for load in loads[:-1]), default=0) - limit) > 0:
            whole_route.append(Violation("overload", over, None, dimension))
    row, record = route.row, day.vehicles[route.vehicle_id]
    if not route.left:
        lat, lon = built.points[problem.start_place(problem.vehicles[vehicle])]
        row = row._replace(begin_s=timed.begin, departure_s=timed.departure, start_lat=lat, start_lon=lon)
        row = row._replace(start_g=timed.load[0], start_units=timed.load[1])
    peaks = (
        max([row.start_g, *(stop.aboard_g for stop in stops)]),
        max([row.start_units, *(stop.aboard_units for stop in stops)]),
    )
    limits = zip(peaks, problem.vehicles[vehicle].capacity, strict=True)
    row = row._replace(
        return_s=timed.end,
        distance_m=route.passed_m + timed.distance,
        peak_g=peaks[0],
        peak_units=peaks[1],
        fullness=max((peak / limit for peak, limit in limits if 0 < limit < NO_LIMIT), default=None),
        violations=tuple(each[:2] for each in built.named(whole_route)),
        vehicle=record,
        depot=day.depots[record.depot_id],
    )
    day.put(route := StoredRoute(row, stops), timed=True)
    for delivery_id in () if timed.violations else route.ids_ahead:
        if day.deliveries[delivery_id].forced:
            day.put_delivery(day.deliveries[delivery_id]._replace(forced=False))


def _presumed_loads(day: Day, route: StoredRoute, grams: int, units: int) -> list[tuple[int, int]]:
    """What is aboard before the presumed stops and after each, worked back from after the last."""
    loads = [(grams, units)]
    for stop in reversed(route.presumed):
        loaded = dict.fromkeys(route.trip_ids(stop.trip), -1) if stop.source_id else {}
        for delivery_id, sign in ({stop.delivery_id: 1} if stop.delivery_id else loaded).items():
            grams += sign * day.grams(day.deliveries[delivery_id])
            units += sign * day.deliveries[delivery_id].units
        loads.append((grams, units))
    return loads[::-1]


def _stops(built: DayProblem, vehicle: int, route: StoredRoute, timed: Schedule) -> Iterator[StopRow]:
    problem, passed = built.whole, route.passed
    trip = max((stop.trip for stop in passed), default=1)
    trips = _trips(built, vehicle, timed.route, trip)
    grams, units = (passed[-1].cumulative_g, passed[-1].cumulative_units) if passed else (0, 0)
    unrecorded = route.progress.from_m if route.left else 0
    for position, stop in enumerate(timed.stops, len(passed) + 1):
        kind: StopKind = "break"
        delivery_id = source_id = lat = lon = None
        distance, own_trip = stop.distance, trip
        if isinstance(stop.step, Load):
            kind = "handover" if problem.sources[stop.step.source].stranded else "load"
            source_id = built.calls[stop.step.source][1]
            own_trip = trip = trip + 1
        elif isinstance(stop.step, int):
            kind, delivery_id, own_trip = "delivery", built.ids[stop.step], trips.get(stop.step, trip)
            grams += problem.deliveries[stop.step].amount[0]
            units += problem.deliveries[stop.step].amount[1]
        if stop.step is not None:
            lat, lon = built.points[problem.place(stop.step)]
            distance, unrecorded = distance + unrecorded, 0
        yield StopRow(
            *(route.row.date, route.row.id, position, kind, delivery_id, source_id, lat, lon),
            *(stop.arrival, stop.start, stop.departure, distance, grams, units, stop.load[0], stop.load[1]),
            trip=own_trip,
            violations=tuple(each[:2] for each in built.named(stop.violations)) if stop.violations else (),
        )


def _trips(built: DayProblem, vehicle: int, steps: Route, current: int) -> dict[int, int]:
    """The trip on which each delivery's parcel comes, or came, aboard."""
    taken, route = loadings(built.whole, vehicle, steps), built.stored[vehicle]
    before = built.day.stored_routes[route.vehicle_id]
    known = {stop.delivery_id: stop.trip for stop in (*before.stops, *route.stops)} if route.left else {}
    trips = {step: min(current, known.get(built.ids[step], 1)) for step in taken.pop(AT_START)}
    for trip, loaded in enumerate(taken.values(), current + 1):
        trips.update(dict.fromkeys(loaded, trip))
    return trips
