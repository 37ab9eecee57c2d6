"""What a further stop would cost a route in lateness and in working time."""

from typing import NamedTuple

from solver.search.compile.jit import inlined, whole
from solver.search.evaluation.clock import due_time, loading, window_after
from solver.search.evaluation.costs import work_cost
from solver.search.state.legs import in_traffic
from solver.search.state.records import FAR, Activity, Search, VehicleData


class Lead(NamedTuple):
    """A route up to a gap, as it would be after a change before the gap."""

    departure: int
    late: int  # more than now, like `tardy`
    tardy: int
    busy: int
    latest_begin: int
    rested_departure: int


@inlined
def lead_for(s: Search, stop: Activity, before: int, trip: int, tracks_work: bool) -> Lead:
    """The trip that is to take the stop may have to wait for its parcel, or to load for the first time."""
    gap = s.nodes[before]
    if not tracks_work:
        return Lead(whole(gap.departure), 0, 0, 0, 0, 0)
    state, working, rested = s.states[0], s.timings[before].working, s.timings[before].rested
    leaves, late, busy, begin = whole(gap.departure), 0, whole(working.busy), whole(working.latest_begin)
    if state.needs_full_rebuild and trip != state.unserved:
        head, handling = s.nodes[trip], s.routes[trip].handling
        if stop.ready > s.routes[trip].ready:
            loaded = min(stop.ready, head.latest) + handling
            late = max(stop.ready - max(head.latest, head.departure - handling), 0)
            leaves = max(leaves, loaded + busy - s.timings[trip].working.busy)
        if stop.from_depot and not handling:
            handling = s.stops[trip].service
            leaves, busy, begin = leaves + handling, busy + handling, begin - handling
    return Lead(leaves, late, 0, busy, begin, whole(rested.time) + rested.late - working.late)


@inlined
def legs_in_traffic(
    s: Search, route: int, stop: Activity, departure: int, there: int, back: int
) -> tuple[int, int]:
    """The drives to a stop and on from it. What the delay does to later legs is left to `retime`."""
    if not s.states[0].traffic:
        return there, back
    traffic = s.vans[route].traffic
    there = in_traffic(s, traffic, departure, there)
    return there, in_traffic(s, traffic, max(departure + there, stop.opens) + stop.service, back)


@inlined
def pass_through(s: Search, route: int, lead: Lead, drive: int, at: int, tracks_work: bool) -> Lead:
    """The lead after one more node, with all of that node's lateness added."""
    stop, arrival = s.stops[at], lead.departure + drive
    if not tracks_work:
        start = min(max(arrival, stop.opens), stop.closes)
        return Lead(start + stop.service, lead.late + max(arrival - start, 0), 0, 0, 0, 0)
    ready, service = loading(s, at)
    opens, closes = window_after(s, stop, arrival)
    start, busy = min(max(arrival, opens, ready), closes), lead.busy + drive
    rested = max(_rested_arrival(s.vans[route], lead, drive), start)
    return Lead(
        start + service,
        lead.late + max(arrival - closes, 0),
        lead.tardy + max(start + stop.buffer - due_time(stop, closes), 0),
        busy + service,
        min(lead.latest_begin, closes - busy),
        rested + service if rested <= stop.closes else FAR,
    )


@inlined
def pass_along(s: Search, lead: Lead, drive: int, before: int, tracks_work: bool) -> Lead:
    """The lead after the node that now follows `before`, less the lateness that it has already."""
    gap = s.nodes[before]
    new = pass_through(s, gap.route, lead, drive, gap.next, tracks_work)
    late = max(gap.departure + gap.drive - s.stops[gap.next].closes, 0)
    tardy = s.timings[gap.next].working.tardy - s.timings[before].working.tardy if tracks_work else 0
    return Lead(
        new.departure, new.late - late, new.tardy - tardy, new.busy, new.latest_begin, new.rested_departure
    )


@inlined
def time_cost(
    s: Search, stop: Activity, before: int, lead: Lead, there: int, back: int, tracks_work: bool
) -> float:
    """With the drive to the stop, and from it to the node after `before`."""
    gap = s.nodes[before]
    route, latest, arrival = s.routes[gap.route], s.nodes[gap.next].latest, lead.departure + there
    opens, closes = window_after(s, stop, arrival) if tracks_work else (stop.opens, stop.closes)
    missed, next_arrival = _through(arrival, opens, closes, stop.service + back, latest)
    late = lead.late + missed - max(gap.departure + gap.drive - latest, 0)
    if not tracks_work:
        return route.late_price * late
    state, van, after = s.states[0], s.vans[gap.route], s.timings[gap.next]
    busy = lead.busy + there + stop.service + back + after.busy_after
    end = max(min(next_arrival, latest) + after.busy_after, after.earliest_end)
    begin = min(lead.latest_begin, closes - lead.busy - there, latest - busy + after.busy_after)
    longer = busy - after.busy_after - s.timings[before].working.busy - gap.drive
    if van.one_break and end > van.break_latest_start and (van.underway or begin < van.break_earliest_end):
        late += min(
            max(_missed_with_break(s, stop, before, lead, there, back) - missed, 0), van.break_duration
        )
        busy += van.break_duration
    elif van.one_break:
        busy += min(route.rest_time, max(van.max_work - busy, 0))
    elif route.rest_time:  # its breaks are placed only when it is judged, but they must fit into its day
        longest = min(s.stops[route.end].closes - s.stops[gap.route].opens, van.max_work - van.worked)
        late = max(late, min(busy + route.rest_time - longest, route.rest_time) - route.stop_late)
    work = max(busy, end - begin) + van.worked
    cost = route.late_price * (route.stop_late + late + max(work - van.max_work, 0) - route.late)
    tardy_price = state.tardy_price + state.buffer_price
    if tardy_price > 0:
        tardy = lead.tardy + max(min(max(arrival, opens), closes) + stop.buffer - due_time(stop, closes), 0)
        pushed = next_arrival - max(after.punctual_latest, gap.departure + gap.drive)
        overtime = work - max(van.max_work - state.max_overtime, route.least_work)
        cost += tardy_price * (tardy + max(pushed, overtime, 0))
    if state.overwork_price > 0 and route.stops:
        work = route.work + max(end - s.nodes[route.end].departure, longer)
        return cost + work_cost(state, route, work) - work_cost(state, route, route.work)
    return cost + work_cost(state, route, work) - route.work_price * route.least_work


@inlined
def _through(arrival: int, opens: int, closes: int, onward: int, latest: int) -> tuple[int, int]:
    """The lateness at the stop and after it, and the arrival at the next node."""
    next_arrival = min(max(arrival, opens), closes) + onward
    return max(arrival - closes, 0) + max(next_arrival - latest, 0), next_arrival


@inlined
def _rested_arrival(van: VehicleData, lead: Lead, drive: int) -> int:
    """With the break taken before the gap or on this drive."""
    arrival = max(lead.rested_departure, lead.departure) + drive
    if lead.departure > van.break_latest_start:
        return arrival
    return min(arrival, max(lead.departure + drive + van.break_duration, van.break_earliest_end))


@inlined
def _missed_with_break(s: Search, stop: Activity, before: int, lead: Lead, there: int, back: int) -> int:
    """The least lateness with the break before the gap, on either new leg, or after the gap."""
    gap = s.nodes[before]
    van, latest, onward = s.vans[gap.route], s.nodes[gap.next].latest, stop.service + back
    arrival = _rested_arrival(van, lead, there)
    opens, closes = window_after(s, stop, arrival)
    earlier = _through(arrival, opens, closes, onward, latest)[0]
    unrested = whole(s.timings[gap.next].rested_latest)
    if latest >= van.break_earliest_end:
        unrested = max(unrested, min(latest - van.break_duration, van.break_latest_start + back))
    opens, closes = window_after(s, stop, lead.departure + there)
    return min(earlier, _through(lead.departure + there, opens, closes, onward, unrested)[0])
