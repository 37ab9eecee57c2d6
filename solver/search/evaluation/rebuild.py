"""Works out everything about a route from its links: trips, loads, times, the break and the cost."""

from typing import NamedTuple

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.costs import overload, reprice
from solver.search.state.journal import edit_node, edit_route
from solver.search.state.links import is_reload, is_stop, link, release
from solver.search.state.records import FAR, INFINITE, Activity, Search, VehicleData


class Prefix(NamedTuple):
    """A route up to some point."""

    time: int
    late: int
    busy: int
    latest_begin: int


@compiled
def rebuild(s: Search, index: int) -> None:
    state = s.states[0]
    if state.reloads:
        _drop_empty_trips(s, index)
    allowed = _load_trips(s, index)
    _time_forward(s, index)
    _time_backward(s, index)
    reprice(state, s.routes[index])
    if not allowed:  # by skills, pins or the number of trips; at this cost the iteration is dropped
        s.routes[index].cost = state.change = INFINITE


@inlined
def _drop_empty_trips(s: Search, index: int) -> None:
    at, end = s.nodes[index].next, s.routes[index].end
    while at != end:
        before, after = s.nodes[at].prev, s.nodes[at].next
        if is_reload(s, at) and (not is_stop(s, after) or (before == index and not s.vans[index].underway)):
            link(s, before, after)
            release(s, at)
        at = after


@inlined
def _load_trips(s: Search, index: int) -> bool:
    state, van, route = s.states[0], s.vans[index], edit_route(s, index)
    route.stops = route.distance = route.trips = 0
    route.overload = 0.0
    allowed, at = True, index
    while at != route.end:
        head, trip = at, edit_route(s, at)
        grams, units, ready = van.grams, van.units, 0
        if head != index:
            trip.trip_class = van.trip_class
            s.nodes[head].place = van.depot
            link(s, s.nodes[head].prev, head)
            link(s, head, s.nodes[head].next)
        while at == head or is_stop(s, at):
            node, stop = edit_node(s, at), s.stops[at]
            node.route, node.trip = index, head
            grams, units, ready = grams - stop.grams, units - stop.units, max(ready, stop.ready)
            allowed &= (at == head) | s.allowed[stop.kind, trip.trip_class]
            route.stops += at != head
            at = node.next
        trip.spare_grams, trip.spare_units, trip.ready = grams, units, ready
        route.overload += overload(state, grams, units)
        route.trips += 1
    edit_node(s, route.end)
    return allowed and route.trips <= van.max_trips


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
def _loading(s: Search, route: int, at: int) -> tuple[int, int]:
    """The time from which a node can be served for its parcels' sake, and how long that takes."""
    if at < s.states[0].unserved:
        return s.routes[at].ready, (s.stops[at].service if at == route else s.vans[route].handling)
    return 0, s.stops[at].service


@inlined
def _served(s: Search, past: Prefix, drive: int, stop: Activity, ready: int, service: int) -> Prefix:
    arrival, busy = past.time + drive, past.busy + drive
    opens, closes = window_after(s, stop, arrival)
    start = max(arrival, opens, ready)
    late = past.late + max(start - closes, 0)
    return Prefix(min(start, closes) + service, late, busy + service, min(past.latest_begin, closes - busy))


@inlined
def _rested(past: Prefix, drive: int, van: VehicleData) -> Prefix:
    """After the drive, with the break taken on the way."""
    late = max(past.time - van.break_latest_start, 0)
    time = max(past.time - late + drive + van.break_duration, van.break_earliest_end)
    latest_begin = min(past.latest_begin, van.break_latest_start - past.busy)
    return Prefix(time, past.late + late, past.busy + drive + van.break_duration, latest_begin)


@inlined
def _is_better(one: Prefix, other: Prefix) -> bool:
    if one.late != other.late:
        return one.late < other.late
    return one.time < other.time or (one.time == other.time and one.latest_begin > other.latest_begin)


@inlined
def _time_forward(s: Search, index: int) -> None:
    van, route = s.vans[index], s.routes[index]
    working = Prefix(whole(s.stops[index].opens), 0, 0, FAR)
    rested = Prefix(FAR, FAR, 0, FAR)
    at, drive, length = index, 0, 0
    while True:
        node, stop = s.nodes[at], s.stops[at]
        ready, service = _loading(s, index, at)
        if van.break_duration:
            rested = _served(s, rested, drive, stop, ready, service)
            if working.time <= van.break_latest_start or rested.late > working.late:
                fresh = _served(s, _rested(working, drive, van), 0, stop, ready, service)
                rested = fresh if _is_better(fresh, rested) else rested
        working = _served(s, working, drive, stop, ready, service)
        node.departure, node.busy_before = working.time, min(working.busy, FAR)
        node.latest_begin = max(working.latest_begin, -FAR)
        node.rested_departure = min(rested.time + rested.late - working.late, FAR)
        if at == route.end:
            break
        at, drive, length = node.next, node.drive, length + node.leg
    route.distance, route.stop_late = length, working.late
    excused = working.time <= van.break_latest_start or (
        working.latest_begin >= van.break_earliest_end and not van.underway
    )
    _note_outcome(s, index, working if excused or not van.break_duration else rested)


@inlined
def _note_outcome(s: Search, index: int, outcome: Prefix) -> None:
    van, route = s.vans[index], s.routes[index]
    least_work = max(outcome.busy, outcome.time - outcome.latest_begin) + van.worked
    route.late, route.work = outcome.late + max(least_work - van.max_work, 0), least_work
    if not route.stops and not van.underway:
        route.late = route.work = 0
    elif not s.states[0].shortest_work and not van.underway:
        start = s.nodes[index]
        first_door = s.nodes[start.next].departure - s.stops[start.next].service
        begin = first_door - start.drive - s.stops[index].service
        route.work = max(least_work, min(outcome.time - begin, van.max_work))


@inlined
def _time_backward(s: Search, index: int) -> None:
    van, at = s.vans[index], s.routes[index].end
    latest, rested, busy, end, drive = FAR, -FAR, 0, -FAR, 0
    while True:
        node, stop = s.nodes[at], s.stops[at]
        ready, service = _loading(s, index, at)
        if van.break_duration:
            if latest >= van.break_earliest_end and at != s.routes[index].end:
                rested = max(rested, min(latest - van.break_duration, van.break_latest_start + drive))
            rested -= drive + service
            opens, closes = _window_before(s, stop, rested)
            rested = min(rested, closes) if rested >= max(opens, ready) else -FAR
        latest, busy = latest - drive - service, busy + drive + service
        opens, closes = _window_before(s, stop, latest)
        latest, end = min(max(latest, opens, ready), closes), max(end, max(stop.opens, ready) + busy)
        node.latest, node.rested_latest = latest, rested
        node.busy_after, node.earliest_end = min(busy, FAR), min(end, FAR)
        if at == index:
            break
        at = node.prev
        drive = s.nodes[at].drive
