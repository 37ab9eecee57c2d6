"""The time along a route, and what a stop or a break does to it."""

from typing import NamedTuple

from solver.search.compile.jit import inlined, whole
from solver.search.state.records import FAR, Activity, Prefix, Search, VehicleData


class Clock(NamedTuple):
    """The fields of a `Prefix`, as a value."""

    time: int
    late: int
    tardy: int
    busy: int
    latest_begin: int
    safe_begin: int


@inlined
def window_after(s: Search, stop: Activity, arrival: int) -> tuple[int, int]:
    """The first window that has not closed, or else the last."""
    if stop.windows:
        for index in range(stop.first_window, stop.first_window + stop.windows):
            if arrival <= s.windows[index].closes or s.windows[index].closes == stop.closes:
                return s.windows[index].opens, s.windows[index].closes
    return stop.opens, stop.closes


@inlined
def window_before(s: Search, stop: Activity, start: int) -> tuple[int, int]:
    """The last window that has opened, or else the first."""
    if stop.windows:
        for index in range(stop.first_window + stop.windows - 1, stop.first_window - 1, -1):
            if start >= s.windows[index].opens or s.windows[index].opens == stop.opens:
                return s.windows[index].opens, s.windows[index].closes
    return stop.opens, stop.closes


@inlined
def due_time(stop: Activity, closes: int) -> int:
    """Only the last window has a grace."""
    return min(closes, stop.closes - stop.grace)


@inlined
def loading(s: Search, at: int) -> tuple[int, int]:
    """The time from which a node can be served for its parcels' sake, and how long that takes."""
    if at < s.states[0].unserved:
        return s.routes[at].ready, s.routes[at].handling
    return 0, s.stops[at].service


@inlined
def first_clock(van: VehicleData, begin: int) -> Clock:
    latest = whole(begin) if van.fixed_begin and not van.underway else FAR
    return Clock(whole(begin), 0, 0, 0, latest, latest)


@inlined
def recall(prefix: Prefix) -> Clock:
    return Clock(
        whole(prefix.time),
        whole(prefix.late),
        whole(prefix.tardy),
        whole(prefix.busy),
        whole(prefix.latest_begin),
        whole(prefix.safe_begin),
    )


@inlined
def store(prefix: Prefix, clock: Clock) -> None:
    prefix.time, prefix.late, prefix.tardy = clock.time, min(clock.late, FAR), min(clock.tardy, FAR)
    prefix.busy, prefix.latest_begin = min(clock.busy, FAR), max(clock.latest_begin, -FAR)
    prefix.safe_begin = max(clock.safe_begin, -FAR)


@inlined
def serve(s: Search, past: Clock, drive: int, stop: Activity, ready: int, service: int) -> Clock:
    arrival, busy = past.time + drive, past.busy + drive
    opens, closes = window_after(s, stop, max(arrival, ready))
    wanted, due = max(arrival, opens, ready), due_time(stop, closes)
    start = min(wanted, closes)
    return Clock(
        start + service,
        past.late + wanted - start,
        past.tardy + max(start + stop.buffer - due, 0),
        busy + service,
        min(past.latest_begin, max(due, start) - busy),
        min(past.safe_begin, max(due - max(s.states[0].margin, stop.buffer), start) - busy),
    )


@inlined
def rest(past: Clock, drive: int, van: VehicleData) -> Clock:
    """After the drive, with the break taken on the way."""
    late, latest = max(past.time - van.break_latest_start, 0), van.break_latest_start - past.busy
    return Clock(
        max(past.time - late + drive + van.break_duration, van.break_earliest_end),
        past.late + late,
        past.tardy,
        past.busy + drive + van.break_duration,
        min(past.latest_begin, latest),
        min(past.safe_begin, latest),
    )


@inlined
def least_work_of(van: VehicleData, outcome: Clock) -> int:
    return max(outcome.busy, outcome.time - outcome.latest_begin) + van.worked


@inlined
def work_of(outcome: Clock) -> int:
    return max(outcome.busy, outcome.time - outcome.safe_begin)


@inlined
def figures_of(s: Search, index: int, outcome: Clock, usual_begin: int) -> tuple[int, int, int]:
    """Return how late and how tardy a route is, and its work. Where time is free, it begins as usual."""
    van, end = s.vans[index], s.stops[s.routes[index].end]
    least_work, usual_limit = least_work_of(van, outcome), van.max_work - s.states[0].max_overtime
    past_shift = max(outcome.time - due_time(end, end.closes), 0)
    begin = outcome.safe_begin if van.prices.work > 0 else usual_begin
    return (
        outcome.late + max(least_work - van.max_work, 0),
        outcome.tardy + max(min(least_work, van.max_work) - usual_limit - past_shift, 0),
        least_work if van.fixed_begin else max(least_work, min(outcome.time - begin, usual_limit)),
    )


@inlined
def note_outcome(s: Search, index: int, outcome: Clock, usual_begin: int) -> None:
    route = s.routes[index]
    if not route.stops and not s.vans[index].underway:
        route.late = route.tardy = route.buffer_used = route.work = 0
        return
    route.late, route.tardy, route.work = figures_of(s, index, outcome, usual_begin)
    if s.states[0].buffer_price:
        route.buffer_used, route.tardy = route.tardy, 0
