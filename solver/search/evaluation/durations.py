"""The times of a route with its working time, its break, several windows and allowed lateness."""

from typing import NamedTuple

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.state.journal import edit_node
from solver.search.state.records import FAR, Activity, Prefix, Search, VehicleData


class Clock(NamedTuple):
    """The fields of a `Prefix`, as a value."""

    time: int
    late: int
    tardy: int
    busy: int
    latest_begin: int
    safe_begin: int


@compiled
def retime(s: Search, index: int, before: int, after: int) -> None:
    """After a change that lies between these two nodes."""
    # The constant gives routes without a break loops of their own.
    if s.vans[index].break_duration:
        _time_forward(s, index, before, True)
        _time_backward(s, index, after, True)
    else:
        _time_forward(s, index, before, False)
        _time_backward(s, index, after, False)


@inlined
def time_ends(s: Search, index: int) -> None:
    """The two nodes that `retime` can always go on from."""
    route, first, last = s.routes[index], s.timings[index], s.timings[s.routes[index].end]
    fresh = Clock(whole(s.stops[index].opens), 0, 0, 0, FAR, FAR)
    _store(first.working, _serve(s, fresh, 0, s.stops[index], route.ready, route.handling))
    rested = _serve(s, _rest(fresh, 0, s.vans[index]), 0, s.stops[index], route.ready, route.handling)
    _store(first.rested, rested)
    s.nodes[index].departure = first.working.time
    s.nodes[route.end].latest = s.stops[route.end].closes
    last.punctual_latest = s.stops[route.end].closes - s.stops[route.end].grace
    last.busy_after, last.earliest_end, last.rested_latest = 0, 0, -FAR


@inlined
def window_after(s: Search, stop: Activity, arrival: int) -> tuple[int, int]:
    """The first window that has not closed, or else the last."""
    if stop.windows:
        for index in range(stop.first_window, stop.first_window + stop.windows):
            if arrival <= s.windows[index].closes or s.windows[index].closes == stop.closes:
                return s.windows[index].opens, s.windows[index].closes
    return stop.opens, stop.closes


@inlined
def _window_before(s: Search, stop: Activity, start: int) -> tuple[int, int]:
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
def _load(prefix: Prefix) -> Clock:
    return Clock(
        whole(prefix.time),
        whole(prefix.late),
        whole(prefix.tardy),
        whole(prefix.busy),
        whole(prefix.latest_begin),
        whole(prefix.safe_begin),
    )


@inlined
def _store(prefix: Prefix, clock: Clock) -> None:
    prefix.time, prefix.late, prefix.tardy = clock.time, min(clock.late, FAR), min(clock.tardy, FAR)
    prefix.busy, prefix.latest_begin = min(clock.busy, FAR), max(clock.latest_begin, -FAR)
    prefix.safe_begin = max(clock.safe_begin, -FAR)


@inlined
def _serve(s: Search, past: Clock, drive: int, stop: Activity, ready: int, service: int) -> Clock:
    arrival, busy = past.time + drive, past.busy + drive
    opens, closes = window_after(s, stop, arrival)
    wanted, due = max(arrival, opens, ready), due_time(stop, closes)
    start = min(wanted, closes)
    return Clock(
        start + service,
        past.late + wanted - start,
        past.tardy + max(start - due, 0),
        busy + service,
        min(past.latest_begin, max(due, start) - busy),
        min(past.safe_begin, max(due - s.states[0].margin, start) - busy),
    )


@inlined
def _rest(past: Clock, drive: int, van: VehicleData) -> Clock:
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
def _is_better(one: Clock, other: Clock) -> bool:
    if one.late != other.late:
        return one.late < other.late
    if one.tardy != other.tardy:
        return one.tardy < other.tardy
    return one.time < other.time or (one.time == other.time and one.latest_begin > other.latest_begin)


@inlined
def _time_forward(s: Search, index: int, at: int, has_break: bool) -> None:
    van, route, node = s.vans[index], s.routes[index], s.nodes[at]
    working, rested = _load(s.timings[at].working), _load(s.timings[at].rested)
    while at != route.end:
        at, drive = node.next, node.drive
        node, stop = edit_node(s, at), s.stops[at]
        ready, service = loading(s, at)
        if has_break:
            rested = _serve(s, rested, drive, stop, ready, service)
            if working.time <= van.break_latest_start or rested.late > working.late:
                fresh = _serve(s, _rest(working, drive, van), 0, stop, ready, service)
                rested = fresh if _is_better(fresh, rested) else rested
            _store(s.timings[at].rested, rested)
        working = _serve(s, working, drive, stop, ready, service)
        _store(s.timings[at].working, working)
        node.departure = working.time
    route.stop_late = working.late
    _note_outcome(s, index, rested if has_break and _needs_break(van, working, rested) else working)


@inlined
def _needs_break(van: VehicleData, working: Clock, rested: Clock) -> bool:
    """Not if the route ends before it or begins after it. Only need makes it give up a margin for that."""
    if working.time <= van.break_latest_start:
        return False
    if van.underway or working.latest_begin < van.break_earliest_end:
        return True
    fits = not rested.late and _least_work(van, rested) <= van.max_work
    return fits and working.safe_begin < van.break_earliest_end


@inlined
def _least_work(van: VehicleData, outcome: Clock) -> int:
    return max(outcome.busy, outcome.time - outcome.latest_begin) + van.worked


@inlined
def _note_outcome(s: Search, index: int, outcome: Clock) -> None:
    van, route, end = s.vans[index], s.routes[index], s.stops[s.routes[index].end]
    if not route.stops and not van.underway:
        route.late = route.tardy = route.work = route.least_work = 0
        return
    least_work = _least_work(van, outcome)
    usual_limit = van.max_work - s.states[0].max_overtime
    past_shift = max(outcome.time - due_time(end, end.closes), 0)
    route.late = outcome.late + max(least_work - van.max_work, 0)
    route.tardy = outcome.tardy + max(min(least_work, van.max_work) - usual_limit - past_shift, 0)
    begin = outcome.safe_begin
    if van.prices.work == 0:
        start = s.nodes[index]
        begin = s.nodes[start.next].departure - loading(s, start.next)[1] - start.drive - route.handling
    route.least_work = least_work
    route.work = least_work if van.underway else max(least_work, min(outcome.time - begin, usual_limit))


@inlined
def _time_backward(s: Search, index: int, at: int, has_break: bool) -> None:
    van, node, timing = s.vans[index], s.nodes[at], s.timings[at]
    latest, rested, punctual = whole(node.latest), whole(timing.rested_latest), whole(timing.punctual_latest)
    busy, end = whole(timing.busy_after), whole(timing.earliest_end)
    while at != index:
        at = node.prev
        node, stop, timing = edit_node(s, at), s.stops[at], s.timings[at]
        ready, service = loading(s, at)
        onward = whole(node.drive) + service
        if has_break:
            if latest >= van.break_earliest_end:
                rested = max(rested, min(latest - van.break_duration, van.break_latest_start + node.drive))
            opens, closes = _window_before(s, stop, rested - onward)
            rested = min(rested - onward, closes) if rested - onward >= max(opens, ready) else -FAR
            timing.rested_latest = rested
        opens, closes = _window_before(s, stop, latest - onward)
        latest, busy = min(max(latest - onward, opens, ready), closes), busy + onward
        punctual = max(min(punctual - onward, stop.closes - stop.grace), stop.opens)
        end = max(end, max(stop.opens, ready) + busy)
        node.latest, timing.punctual_latest = latest, punctual
        timing.busy_after, timing.earliest_end = min(busy, FAR), min(end, FAR)
