"""Recording what a driver has done: stops move from ahead to done, and parcels change hands."""

from itertools import takewhile

import numpy as np

from data.plans import StopRow
from dispatch.clock import to_clock
from dispatch.day.model.day import Day
from dispatch.day.model.route import Point, StoredRoute, numbered
from dispatch.day.planning.build_problem import break_of, point_of, solver_windows
from dispatch.day.planning.open_problem import one_visit
from solver.model.problem import UNREACHABLE


def metres(day: Day, origin: Point, destination: Point) -> int:
    distance = day.travel([origin, destination]).legs(np.array([0]), np.array([1]))[0]
    return int(distance[0]) % UNREACHABLE


def bring_aboard(day: Day, delivery_id: str, at: int | None, *, arrived: bool) -> None:
    """A report shows that the vehicle has left, and has made the calls that this parcel needs.

    Once it has `arrived`, it has also made those that were next in any case.
    """
    vehicle_id = day.serving[delivery_id]
    if not day.runs[vehicle_id].left:
        day.leave(vehicle_id, "reported", None if arrived else at)
    run = day.runs[vehicle_id]
    if at is not None and at < run.row.departure_s:
        early = run.row.departure_s - at
        if at < (opens := day.vehicles[vehicle_id].shift_start):
            day.notes.append(
                f"{to_clock(at)} is before the shift of {vehicle_id} starts at {to_clock(opens)}, "
                "so its route now begins then. If that is a slip, undo it."
            )
        run = run.changed(
            begin_s=run.row.begin_s - early, departure_s=at, from_s=run.row.from_s if run.done else at
        )
        day.put(run)
    target = run.stop_of(delivery_id)
    before = [stop for stop in run.steps if stop.position < target.position]
    in_order = arrived and not any(stop.delivery_id for stop in before)
    for call in before:
        if not call.delivery_id and (in_order or call.trip <= target.trip):
            _make_call(day, vehicle_id, call.trip, at)


def finish(day: Day, delivery_id: str, *, delivered: bool, at: int | None) -> int:
    """Without `at` the stop was made as planned. Returns the time recorded."""
    bring_aboard(day, delivery_id, at, arrived=True)
    vehicle_id, delivery = day.serving[delivery_id], day.deliveries[delivery_id]
    run = day.runs[vehicle_id]
    stop = planned = run.stop_of(delivery_id)
    if at is not None:
        stop = stop._replace(arrival_s=at, eta_s=at, departure_s=at)
    elif any(one_visit(stop, other) for other in run.steps if other != stop):
        stop = stop._replace(departure_s=stop.eta_s)
    late = stop.eta_s - solver_windows(day.windows(delivery))[-1][1]
    stop = stop._replace(violations=(("late", late),) if late >= 60 else ())
    run = _after_break(day, run, planned, stop.eta_s)
    dropped = (day.grams(delivery), delivery.units) if delivered else (0, 0)
    day.put(_with_done(day, run, planned, stop, dropped, (0, 0)))
    return stop.eta_s


def _make_call(day: Day, vehicle_id: str, trip: int, at: int | None) -> None:
    run = day.runs[vehicle_id]
    call = planned = next(stop for stop in run.steps if stop.trip == trip and not stop.delivery_id)
    if at is not None:
        latest = max(at, run.last_known_s)
        arrival, eta, departure = (
            min(time, latest) for time in (call.arrival_s, call.eta_s, call.departure_s)
        )
        call = call._replace(arrival_s=arrival, eta_s=eta, departure_s=departure)
    run = _after_break(day, run, planned, call.eta_s)
    taken = [day.deliveries[stop.delivery_id] for stop in run.steps if stop.delivery_id and stop.trip == trip]
    returned = [row for row in day.aboard(vehicle_id) if not row.unfinished and call.kind == "load"]
    for row in taken:
        day.update(row.id, aboard_vehicle_id=vehicle_id, started_at=row.started_at or call.departure_s)
    for row in returned:
        day.update(row.id, aboard_vehicle_id=None)
    grams = sum(map(day.grams, taken)) - sum(map(day.grams, returned))
    units = sum(row.units for row in taken) - sum(row.units for row in returned)
    day.put(_with_done(day, run, planned, call._replace(violations=()), (0, 0), (grams, units)))


def _after_break(day: Day, run: StoredRoute, next_stop: StopRow, at: int) -> StoredRoute:
    """Nobody reports a break. It counts as taken if it was due by this stop and there was time for it."""
    rest = break_of(day.vehicles[run.row.vehicle_id])
    if rest is None or run.row.rested:
        return run
    planned = next((stop for stop in run.ahead if stop.kind == "break"), None)
    due = at > rest.latest_start or (planned and planned.position < next_stop.position)
    earliest = max(run.last_known_s, rest.opens)
    if not due or earliest + rest.duration > at:
        return run
    if planned is None:
        return run.changed(rested=True)
    start = max(earliest, min(planned.eta_s, at - rest.duration))
    taken = planned._replace(arrival_s=start, eta_s=start, departure_s=start + rest.duration, violations=())
    return _with_done(day, run.changed(rested=True), planned, taken, (0, 0), (0, 0))


def _with_done(
    day: Day,
    run: StoredRoute,
    planned: StopRow,
    stop: StopRow,
    dropped: tuple[int, int],
    loaded: tuple[int, int],
) -> StoredRoute:
    """`stop` joins the done ones in the order of time, since a report may come after those of later stops."""

    def later(other: StopRow) -> bool:
        own_call = other.kind in ("load", "handover") and other.trip <= stop.trip
        return stop.kind == "delivery" and other.eta_s > stop.eta_s and not own_call

    def moved(other: StopRow, state: tuple[int, int, int, int]) -> StopRow:
        return other._replace(
            done=True,
            cumulative_g=state[0] + dropped[0],
            cumulative_units=state[1] + dropped[1],
            aboard_g=max(0, state[2] + loaded[0] - dropped[0]),
            aboard_units=max(0, state[3] + loaded[1] - dropped[1]),
        )

    count = len(run.done) - len(list(takewhile(later, reversed(run.done))))
    before = run.done[:count]
    after = [moved(other, _loads(other)) for other in run.done[count:]]
    stop = moved(stop, _loads(before[-1]) if before else (0, 0, run.row.start_g, run.row.start_units))
    following = next((index for index, other in enumerate(after) if other.kind != "break"), None)
    if stop.kind != "break" and following is None:
        stop = stop._replace(distance_m=run.row.from_m + metres(day, run.origin, point_of(stop)))
        free = max([stop.departure_s, *(other.departure_s for other in after)])
        run = run.changed(from_lat=stop.lat, from_lon=stop.lon, from_s=free, from_m=0)
    elif following is not None:
        places = [
            day.depot_point(run.row.vehicle_id),
            *(point_of(other) for other in before if other.kind != "break"),
        ]
        stop = stop._replace(distance_m=metres(day, places[-1], point_of(stop)))
        onward = metres(day, point_of(stop), point_of(after[following]))
        after[following] = after[following]._replace(distance_m=onward)
    ahead = [other for other in run.ahead if other.position != planned.position]
    return run.changed([*numbered([*before, stop, *after]), *ahead])


def _loads(stop: StopRow) -> tuple[int, int, int, int]:
    return stop.cumulative_g, stop.cumulative_units, stop.aboard_g, stop.aboard_units
