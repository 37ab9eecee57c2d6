"""Giving a route its times. Every stored stop passes through the schedule here."""

from collections.abc import Iterable, Iterator
from typing import Any

from data.plans import StopKind, StopRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute, numbered
from dispatch.day.planning.build_problem import DayProblem
from solver.evaluation.loads import AT_START, loadings, without
from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.violations import Violation
from solver.model.problem import NO_LIMIT, Load, Route


def cause_of(violation: Violation) -> str:
    return (
        violation.cause
        if violation.dimension is None
        else ("overweight", "too_many_units")[violation.dimension]
    )


def retime(day: Day, vehicle_ids: Iterable[str] = ()) -> None:
    """These routes, and any others that have changed."""
    wanted = sorted({*vehicle_ids, *day.untimed})
    day.load(wanted)
    for vehicle_id in wanted:
        if not day.runs[vehicle_id].exists:
            day.clear(vehicle_id)
    if runs := [run for each in wanted if (run := day.runs[each]).exists and not run.row.stranded]:
        numbers = DayProblem(day, runs, [delivery_id for run in runs for delivery_id in run.open_ids])
        for vehicle, route in enumerate(numbers.steps):
            adopt(numbers, vehicle, route)
    day.untimed.clear()


def adopt(numbers: DayProblem, vehicle: int, route: Route) -> None:
    """Make `route` all that lies ahead of the vehicle."""
    route = without(numbers.whole, vehicle, route)
    if route[:1] != numbers.steps[vehicle][:1]:
        numbers.catch_up(vehicle, route)
    day, run, van = numbers.day, numbers.runs[vehicle], numbers.whole.vehicles[vehicle]
    timed = schedule(numbers.whole, vehicle, route)
    stops = [*numbered(run.done), *_stops(numbers, vehicle, timed)]
    whole_route = list(timed.violations)
    for stop in timed.stops:
        for violation in stop.violations:
            whole_route.remove(violation)
    columns: dict[str, Any] = {
        "return_s": timed.end,
        "distance_m": sum(stop.distance_m for stop in run.done) + run.row.from_m + timed.distance,
        "depot_id": day.vehicles[run.row.vehicle_id].depot_id,
        "driver": day.vehicles[run.row.vehicle_id].driver,
        "capacity_g": None if van.capacity[0] == NO_LIMIT else van.capacity[0],
        "capacity_units": None if van.capacity[1] == NO_LIMIT else van.capacity[1],
        "violations": tuple((cause_of(violation), violation.amount) for violation in whole_route),
    }
    if not run.left:
        columns |= {"begin_s": timed.begin, "departure_s": timed.departure}
        columns |= {"start_g": timed.load[0], "start_units": timed.load[1]}
    run = run.changed(stops, **columns)
    day.put(_with_peaks(run), timed=True)
    if not timed.violations:
        for delivery_id in run.open_ids:
            if day.deliveries[delivery_id].forced:
                day.update(delivery_id, forced=False)


def _with_peaks(run: StoredRoute) -> StoredRoute:
    return run.changed(
        peak_g=max([run.row.start_g, *(stop.aboard_g for stop in run.stops)]),
        peak_units=max([run.row.start_units, *(stop.aboard_units for stop in run.stops)]),
    )


def _stops(numbers: DayProblem, vehicle: int, timed: Schedule) -> Iterator[StopRow]:
    run, problem = numbers.runs[vehicle], numbers.whole
    trip = max((stop.trip for stop in run.done), default=1)
    trips = _trips(numbers, vehicle, timed.route, trip)
    grams, units = (run.done[-1].cumulative_g, run.done[-1].cumulative_units) if run.done else (0, 0)
    unrecorded = run.row.from_m
    for position, stop in enumerate(timed.stops, len(run.done) + 1):
        kind: StopKind = "break"
        delivery_id = source_id = lat = lon = None
        distance, own_trip = stop.distance, trip
        if isinstance(stop.step, Load):
            kind = "handover" if problem.sources[stop.step.source].stranded else "load"
            source_id = numbers.calls[stop.step.source][1]
            own_trip = trip = trip + 1
        elif isinstance(stop.step, int):
            kind, delivery_id, own_trip = "delivery", numbers.ids[stop.step], trips.get(stop.step, trip)
            grams += problem.deliveries[stop.step].amount[0]
            units += problem.deliveries[stop.step].amount[1]
        if stop.step is not None:
            lat, lon = numbers.points[problem.place(stop.step)]
            distance, unrecorded = distance + unrecorded, 0
        yield StopRow(
            *(run.row.date, run.row.id, position, kind, delivery_id, source_id, lat, lon),
            *(stop.arrival, stop.start, stop.departure, distance, grams, units, stop.load[0], stop.load[1]),
            trip=own_trip,
            done=False,
            violations=tuple((cause_of(violation), violation.amount) for violation in stop.violations),
        )


def _trips(numbers: DayProblem, vehicle: int, route: Route, current: int) -> dict[int, int]:
    """The trip on which each delivery's parcel comes, or came, aboard."""
    taken = loadings(numbers.whole, vehicle, route)
    run = numbers.runs[vehicle]
    stored = numbers.day.stored_runs[run.row.vehicle_id]
    known = {stop.delivery_id: stop.trip for stop in (*stored.stops, *run.stops)} if run.left else {}
    trips = {step: min(current, known.get(numbers.ids[step], 1)) for step in taken.pop(AT_START)}
    for trip, steps in enumerate(taken.values(), current + 1):
        trips.update(dict.fromkeys(steps, trip))
    return trips
