"""The room in time and load between each two steps of a route.

Every figure errs on the hopeful side, so a gap that is ruled out here would also fail in the schedule.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.evaluation.schedule import Schedule, TimedStop, ride_room
from solver.evaluation.segments import NEVER, DurationSegment, best_of, driving, joined
from solver.model.amounts import NO_LIMIT, padded
from solver.model.problem import HORIZON, UNREACHABLE, Break, Load, Problem, Route, Vehicle, source_for

NO_DOOR = NO_SOURCE = -1
ROUTE_END = -2

_NUMBERS = (
    *("vehicle", "gap", "before", "after", "door_before", "door_after", "distance", "drive"),
    *("call_before", "call_after"),  # the source that the step is a call at
    "onward",  # 0 after the last stop of an open route
    "loaded",  # whether the vehicle has called at its depot
    "first_loading",  # the time that the first parcel from the depot would add
    *("ready_before", "ready_after"),  # of this trip's parcels that are delivered before and after the gap
    *("unloading_distance", "unloading_busy"),  # what a first collection adds to a route that ends elsewhere
    *("duration", "max_work", "break_duration", "break_opens", "break_closes"),
    *("break_after", "rest", "longest"),  # a repeated break, and the time that the route has in all
    "ride_room",  # how much longer the gap may take
)
# `head` ignores when this trip's parcels are ready. `trip` is its part from the last loading on.
# `rested` means with the break taken in that part.
_SEGMENTS = ("head", "trip", "tail", "rested_head", "rested_tail")
# The room in the gap, the least since and until the depot, what the depot would take off, and the rest.
_ROOMS = ("free", "room_before", "room_after", "riding_back", "to_deliver")
_IMPOSSIBLE = DurationSegment(0, NEVER, HORIZON, HORIZON)

Gaps = NDArray[np.void]


@cache
def gap_type(dimensions: int) -> np.dtype[np.void]:
    fields: list[Any] = [(name, np.int64) for name in _NUMBERS] + [(name, np.int64, 4) for name in _SEGMENTS]
    return np.dtype(fields + [(name, np.int64, (dimensions,)) for name in _ROOMS])


def segment(gaps: Gaps, name: str) -> DurationSegment:
    return DurationSegment(*gaps[name].T)


def with_break(ready: Any, duration: Any, opens: Any) -> Any:
    """What a trip's times count from if the break is taken by then: before its loading, or after."""
    return np.minimum(np.maximum(ready, opens + duration), ready + duration)


def gaps_of(problem: Problem, vehicle: int, current: Schedule) -> Gaps:
    """One record for each position at which a step could be added. Limits already broken are stretched."""
    own, route = problem.vehicles[vehicle], current.route
    stops = [stop for stop in current.stops if stop.step is not None]
    gaps = np.zeros(len(route) + 1, gap_type(problem.dimensions))
    gaps["vehicle"], gaps["gap"] = vehicle, np.arange(len(gaps))
    _note_legs(gaps, problem, own, current)
    doors = [None if isinstance(step, Load) else problem.activity(step).door for step in route]
    numbers = [NO_DOOR if door is None else door for door in doors]
    gaps["door_before"], gaps["door_after"] = [NO_DOOR, *numbers], [*numbers, NO_DOOR]
    calls = [step.source if isinstance(step, Load) else NO_SOURCE for step in route]
    gaps["call_before"] = [own.depot if own.starts_at_depot else NO_SOURCE, *calls]
    gaps["call_after"] = [*calls, ROUTE_END]
    cuts = [gap for gap, call in enumerate(calls, 1) if call == own.depot]
    trips = [slice(*ends) for ends in pairwise([0, *cuts, len(gaps)])]
    gaps["loaded"][0 if own.starts_at_depot else trips[0].stop :] = True
    if not own.ends_at_depot:
        _note_unloading(gaps[trips[-1]], problem, own)
    _note_room(gaps, problem, own, current, stops, trips)
    _note_loadings(gaps, problem, own, route, trips)
    _note_times(gaps, problem, own, current, _visits(problem, stops, gaps["ready_after"].tolist()))
    if problem.has_rides:
        gaps["ride_room"] = ride_room(problem, vehicle, route, gaps["drive"].tolist())
    return gaps


def _note_legs(gaps: Gaps, problem: Problem, vehicle: Vehicle, current: Schedule) -> None:
    path = problem.path(vehicle, current.route)
    gaps["before"], gaps["after"] = path[:-1], path[1:]
    gaps["onward"] = 1
    gaps["onward"][-1] = problem.end_place(vehicle) is not None
    if current.used:
        legs = problem.legs(vehicle, gaps["before"], gaps["after"])
        gaps["distance"], gaps["drive"] = (leg * (leg < UNREACHABLE) for leg in legs)


def _note_unloading(last_trip: Gaps, problem: Problem, vehicle: Vehicle) -> None:
    depot, last = problem.sources[vehicle.depot], last_trip[-1]
    path = np.array([last["before"], depot.place, last["after"] if last["onward"] else depot.place])
    distances, drives = problem.legs(vehicle, path[:-1], path[1:])
    handling = problem.handling(vehicle, vehicle.depot)
    last_trip["unloading_distance"] = distances.sum() - last["distance"]
    last_trip["unloading_busy"] = problem.lightest_traffic.quickest(drives).sum() + handling
    last_trip["unloading_busy"] -= problem.lightest_traffic.quickest(last_trip["drive"][-1:])


def _note_room(
    gaps: Gaps,
    problem: Problem,
    vehicle: Vehicle,
    current: Schedule,
    stops: Sequence[TimedStop],
    trips: list[slice],
) -> None:
    size = problem.dimensions
    loads = np.array([current.load, *(stop.load for stop in stops)], np.int64)
    gaps["free"] = free = np.maximum(padded(vehicle.capacity, size, NO_LIMIT), loads.max(axis=0)) - loads
    collected = np.zeros_like(loads)
    collected[0] = padded(vehicle.underway.load if vehicle.underway else (), size)
    for gap, step in enumerate(current.route, 1):
        if isinstance(step, int) and (collect := problem.deliveries[step].collect):
            collected[gap] = padded(collect, size)
    for trip in trips:
        gaps["room_before"][trip] = np.minimum.accumulate(free[trip])
        gaps["room_after"][trip] = np.minimum.accumulate(free[trip][::-1])[::-1]
        gaps["riding_back"][trip] = collected[trip].cumsum(axis=0)
    gaps["to_deliver"] = loads - gaps["riding_back"]


def _note_loadings(gaps: Gaps, problem: Problem, vehicle: Vehicle, route: Route, trips: list[slice]) -> None:
    def ready(step: object) -> int:
        order = problem.deliveries[step] if isinstance(step, int) else None
        if order and order.from_source and source_for(vehicle, order) == vehicle.depot:
            return order.ready
        return NEVER

    for trip in trips:
        times = [ready(step) for step in route[trip.start : trip.stop - 1]]
        earliest = vehicle.shift_start if vehicle.starts_at_depot else NEVER
        gaps["ready_before"][trip] = list(accumulate(times, max, initial=earliest))
        gaps["ready_after"][trip] = list(accumulate(reversed(times), max, initial=NEVER))[::-1]
        if vehicle.starts_at_depot and not trip.start and max(times, default=NEVER) == NEVER:
            gaps["first_loading"][trip] = problem.sources[vehicle.depot].handling


def _visits(problem: Problem, stops: Sequence[TimedStop], ready: list[int]) -> list[DurationSegment]:
    """At a shared door, each order after the first adds only the service that exceeds the others'."""
    visits = []
    door, longest = None, 0
    for following, stop in enumerate(stops, 1):
        if stop.step is None or isinstance(stop.step, Load):
            handling, door = stop.departure - stop.start, None
            visits.append(DurationSegment(handling, min(ready[following], stop.start) + handling, HORIZON))
            continue
        activity = problem.activity(stop.step)
        longest = longest if door is not None and door == activity.door else 0
        service, closes = activity.service, max(activity.windows[-1][1], stop.start)
        visits.append(
            DurationSegment(max(0, service - longest), activity.windows[0][0] + service, closes + longest)
        )
        door, longest = activity.door, max(longest, service)
    return visits


def _note_times(
    gaps: Gaps, problem: Problem, vehicle: Vehicle, current: Schedule, visits: list[DurationSegment]
) -> None:
    deadline, max_work = _limits(vehicle, current)
    handling = problem.handling(vehicle, vehicle.depot)
    first_handling = problem.sources[vehicle.depot].handling
    if vehicle.underway:
        origin = DurationSegment(0, vehicle.underway.time, vehicle.underway.time)
    else:
        loading = first_handling * vehicle.starts_at_depot - int(gaps["first_loading"][0])
        origin = DurationSegment(loading, vehicle.shift_start + loading, HORIZON)
    # In traffic, legs count at their quickest, but the earliest and latest times follow the hours.
    traffic, usual = problem.traffic_of(vehicle) if problem.has_traffic else None, gaps["drive"].tolist()
    gaps["drive"] = problem.lightest_traffic.quickest(gaps["drive"])
    drives, readies = gaps["drive"].tolist(), gaps["ready_before"].tolist()
    due = None if any(violation.cause == "break" for violation in current.violations) else vehicle.break_
    head, trip, rested = origin, driving(first_handling), _IMPOSSIBLE
    heads = [*head, *trip, *rested]
    for drive, leg, visit, ready, step in zip(drives, usual, visits, readies, current.route, strict=False):
        onward = driving(drive).then(visit)
        if reloads := isinstance(step, Load) and step.source == vehicle.depot:
            head = _not_before(head, ready + trip.busy)
            if due:
                rested = _not_before(rested, int(with_break(ready, due.duration, due.opens)) + trip.busy)
        if traffic:
            onward = _not_before(onward, traffic.arrival(head.earliest_end, leg) + visit.busy)
        if due:
            rested = best_of(rested.then(onward), head.then(driving(drive, due)).then(visit))
        head, trip = head.then(onward), driving(handling) if reloads else trip.then(onward)
        heads += *head, *trip, *rested
    gaps["head"], gaps["trip"], gaps["rested_head"] = np.array(heads).reshape(-1, 3, 4).swapaxes(0, 1)

    end = tail = DurationSegment(0, NEVER, deadline)
    tails = [*tail, *(rested := _IMPOSSIBLE)]
    for drive, leg, visit in zip(reversed(drives), reversed(usual), reversed(visits), strict=False):
        onward = visit.then(driving(drive))
        if traffic:
            latest = traffic.departure(tail.latest_start, leg) - visit.busy
            onward = onward._replace(latest_start=min(onward.latest_start, latest))
        if due:
            rested = best_of(onward.then(rested), visit.then(driving(drive, due)).then(tail))
        tails += *(tail := onward.then(tail)), *rested
    gaps["tail"], gaps["rested_tail"] = np.array(tails).reshape(-1, 2, 4)[::-1].swapaxes(0, 1)

    whole = _not_before(head, readies[-1] + trip.busy).then(driving(drives[-1]))
    gaps["duration"], gaps["max_work"] = whole.then(end).duration * current.used, max_work
    if traffic and current.used:  # each gap's own bound, so that what a detour adds is not hidden
        gaps["duration"] = joined(
            [segment(gaps, "head"), driving(gaps["drive"]), segment(gaps, "tail")]
        ).duration
    if due:
        _note_break(gaps, due, min(max_work, deadline - origin.earliest_end + origin.busy))


def _note_break(gaps: Gaps, due: Break, longest: int) -> None:
    if due.has_window:
        gaps["break_duration"] = due.duration
        gaps["break_opens"], gaps["break_closes"] = due.opens, due.closes
    if due.after < HORIZON:
        gaps["break_after"], gaps["rest"], gaps["longest"] = due.after, due.duration, longest


def _limits(vehicle: Vehicle, current: Schedule) -> tuple[int, int]:
    """Return the latest end and the longest work. With a fixed beginning, the first covers the second."""
    deadline, max_work = max(vehicle.shift_end, current.end), max(vehicle.max_work, current.work)
    if vehicle.has_fixed_begin:
        return min(deadline, current.begin + max_work), HORIZON
    return deadline, max_work


def _not_before(head: DurationSegment, end: int) -> DurationSegment:
    return head._replace(earliest_end=max(head.earliest_end, end))
