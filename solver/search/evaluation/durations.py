"""The times of a route with its working time, its break, several windows and allowed lateness."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import (
    Clock,
    first_clock,
    least_work_of,
    loading,
    note_outcome,
    recall,
    rest,
    serve,
    store,
    window_before,
    work_of,
)
from solver.search.evaluation.departures import with_best_departure
from solver.search.evaluation.rules.judge import rejudge
from solver.search.evaluation.steps import step, usual_leg
from solver.search.evaluation.traffic import outcome_in_traffic
from solver.search.state.journal import edit_node
from solver.search.state.legs import in_traffic
from solver.search.state.records import FAR, Search, VehicleData


@compiled
def retime(s: Search, index: int, before: int, after: int) -> None:
    """After a change that lies between these two nodes."""
    # The constants give routes without traffic or a break loops of their own.
    if s.states[0].traffic:
        _retime_in_traffic(s, index, before)
    elif s.vans[index].one_break:
        _time_backward(s, index, after, True)
        _time_forward(s, index, before, True, False)
    else:
        _time_backward(s, index, after, False)
        _time_forward(s, index, before, False, False)
    if s.states[0].judged:
        rejudge(s, index)


@compiled
def _retime_in_traffic(s: Search, index: int, before: int) -> None:
    """Every later leg may change. Latest times take the legs as they are now, which is only an estimate."""
    has_break = s.vans[index].one_break
    edit_node(s, before)
    _time_forward(s, index, before, has_break, True)
    _time_backward(s, index, s.routes[index].end, has_break)


@inlined
def time_ends(s: Search, index: int) -> None:
    """The two nodes that `retime` can always go on from."""
    route, first, last = s.routes[index], s.timings[index], s.timings[s.routes[index].end]
    fresh = first_clock(s.vans[index], s.stops[index].opens)
    store(first.working, serve(s, fresh, 0, s.stops[index], route.ready, route.handling))
    rested = serve(s, rest(fresh, 0, s.vans[index]), 0, s.stops[index], route.ready, route.handling)
    store(first.rested, rested)
    s.nodes[index].departure = first.working.time
    s.nodes[route.end].latest = s.stops[route.end].closes
    last.punctual_latest = s.stops[route.end].closes - s.stops[route.end].grace
    last.busy_after, last.earliest_end, last.rested_latest = 0, 0, -FAR


@inlined
def _time_forward(s: Search, index: int, at: int, has_break: bool, traffic: bool) -> None:
    van, route, node = s.vans[index], s.routes[index], s.nodes[at]
    working, rested = recall(s.timings[at].working), recall(s.timings[at].rested)
    while at != route.end:
        usual = usual_leg(s, at) if traffic else whole(node.drive)
        if traffic:
            node.drive = in_traffic(s, van.traffic, working.time, usual)
        at = node.next
        node = edit_node(s, at)
        working, rested = step(s, van, at, usual, (working, rested), has_break, traffic)
        if has_break:
            store(s.timings[at].rested, rested)
        store(s.timings[at].working, working)
        node.departure = working.time
    route.stop_late = working.late
    resting = has_break and _needs_break(s, van, working, rested)
    outcome = rested if resting else working
    start = s.nodes[index]
    begin = s.nodes[start.next].departure - loading(s, start.next)[1] - start.drive - route.handling
    if traffic:
        note_outcome(s, index, outcome_in_traffic(s, index, working, rested), begin)
    else:
        note_outcome(s, index, with_best_departure(s, index, outcome, resting), begin)
    # As the estimates see them, which compare with these figures.
    route.least_work = least_work_of(van, outcome) * (route.stops > 0 or van.underway)
    route.waiting = max(route.least_work - van.worked - outcome.busy, 0)
    route.rest_time = van.break_duration * resting


@inlined
def _needs_break(s: Search, van: VehicleData, working: Clock, rested: Clock) -> bool:
    """A route needs none if it ends before the break, or begins after it.

    It begins after it to keep a rule, to end no later, or to save more than just the break.
    """
    if working.time <= van.break_latest_start:
        return False
    if van.underway or working.latest_begin < van.break_earliest_end:
        return True
    if rested.late or least_work_of(van, rested) > van.max_work:
        return False
    if working.safe_begin < van.break_earliest_end:
        return True
    is_worse = rested.tardy > working.tardy or work_of(rested) > van.max_work - s.states[0].max_overtime
    ends_later = van.break_earliest_end + working.busy > rested.time
    return ends_later and not is_worse and work_of(rested) <= work_of(working) + van.break_duration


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
            opens, closes = window_before(s, stop, rested - onward)
            rested = min(rested - onward, closes) if rested - onward >= max(opens, ready) else -FAR
            timing.rested_latest = rested
        opens, closes = window_before(s, stop, latest - onward)
        latest, busy = min(max(latest - onward, opens, ready), closes), busy + onward
        punctual = max(min(punctual - onward, stop.closes - stop.grace - stop.buffer), stop.opens)
        end = max(end, max(stop.opens, ready) + busy)
        node.latest, timing.punctual_latest = latest, punctual
        timing.busy_after, timing.earliest_end = min(busy, FAR), min(end, FAR)
