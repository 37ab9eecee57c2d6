"""What adding a stop to a gap would cost, in constant time. On a plain day the figure is exact."""

from solver.search.compile.jit import inlined, whole
from solver.search.evaluation.costs import overload, work_cost
from solver.search.evaluation.rebuild import window_after
from solver.search.state.legs import distance, drive
from solver.search.state.records import FAR, INFINITE, Activity, Node, Search, VehicleData


@inlined
def added_cost(
    s: Search, index: int, gap: Node, inward: int, onward: int, bound: float, needs_full_rebuild: bool
) -> float:
    """With the two new legs given. Once the cost passes `bound`, any figure above it may be returned."""
    state, stop, trip = s.states[0], s.stops[index], s.routes[gap.trip]
    cost = state.distance_price * (inward + onward - gap.leg)
    if cost >= bound or not s.allowed[stop.kind, trip.trip_class]:
        return INFINITE
    route, after, place = s.routes[gap.route], s.nodes[gap.next], s.nodes[index].place
    cost += route.load_price * overload(
        state, max(trip.spare_grams, 0) - stop.grams, max(trip.spare_units, 0) - stop.units
    )
    if not state.timed:
        return cost
    there, back = drive(s, gap.place, place, inward), drive(s, place, after.place, onward)
    if needs_full_rebuild:
        return cost + _time_cost(s, stop, gap, there, back, gap.trip) if cost < bound else cost
    late = _through(gap.departure + there, stop.opens, stop.closes, stop.service + back, after.latest)[0]
    return cost + route.late_price * (late - max(gap.departure + gap.drive - after.latest, 0))


@inlined
def new_trip_cost(s: Search, index: int, before: int, bound: float) -> float:
    """Of a trip for this stop alone, in a gap next to the depot."""
    gap = s.nodes[before]
    state, stop, van, route = s.states[0], s.stops[index], s.vans[gap.route], s.routes[gap.route]
    place, after = s.nodes[index].place, s.nodes[gap.next].place
    first = before == gap.route and not van.underway
    fetch, inward = distance(s, gap.place, van.depot), distance(s, van.depot, place)
    onward = distance(s, place, van.depot if first else after)
    cost = state.distance_price * (fetch + inward + onward - gap.leg * (not first))
    if cost >= bound or not s.allowed[stop.kind, van.trip_class]:
        return INFINITE
    cost += route.load_price * overload(state, van.grams - stop.grams, van.units - stop.units)
    there = drive(s, van.depot, place, inward)
    if first:
        back = drive(s, place, van.depot, onward) + van.handling + gap.drive
    else:
        there += drive(s, gap.place, van.depot, fetch) + van.handling
        back = drive(s, place, after, onward)
    wait = max(stop.ready + van.handling + drive(s, van.depot, place, inward) - gap.departure - there, 0)
    return cost + _time_cost(s, stop, gap, there + wait, back, state.unserved)


@inlined
def _time_cost(s: Search, stop: Activity, gap: Node, there: int, back: int, trip: int) -> float:
    state, van, route, after = s.states[0], s.vans[gap.route], s.routes[gap.route], s.nodes[gap.next]
    leaves, late = whole(gap.departure), route.stop_late - max(gap.departure + gap.drive - after.latest, 0)
    if stop.ready > s.routes[trip].ready and trip != state.unserved:
        head = s.nodes[trip]
        loaded = min(stop.ready, head.latest) + van.handling
        held = max(stop.ready - max(head.latest, head.departure - van.handling), 0)
        leaves, late = max(leaves, loaded + gap.busy_before - head.busy_before), late + held
    opens, closes = window_after(s, stop, leaves + there)
    missed, arrival = _through(leaves + there, opens, closes, stop.service + back, after.latest)
    late += missed
    reach = gap.busy_before + there
    busy = reach + stop.service + back + after.busy_after
    end = max(min(arrival, after.latest) + after.busy_after, after.earliest_end)
    begin = min(gap.latest_begin, closes - reach, after.latest - busy + after.busy_after)
    if (
        van.break_duration
        and end > van.break_latest_start
        and (van.underway or begin < van.break_earliest_end)
    ):
        late += min(
            max(_missed_with_break(s, stop, gap, van, leaves, there, back) - missed, 0), van.break_duration
        )
        busy += van.break_duration
    work = max(busy, end - begin) + van.worked
    cost = route.late_price * (late + max(work - van.max_work, 0) - route.late)
    if state.overwork_price > 0 and route.stops:
        work = route.work + max(end - s.nodes[route.end].departure, there + stop.service + back - gap.drive)
    return cost + work_cost(state, work) - work_cost(state, route.work)


@inlined
def _through(arrival: int, opens: int, closes: int, onward: int, latest: int) -> tuple[int, int]:
    """The lateness at the stop and after it, and the arrival at the next node."""
    next_arrival = min(max(arrival, opens), closes) + onward
    return max(arrival - closes, 0) + max(next_arrival - latest, 0), next_arrival


@inlined
def _missed_with_break(
    s: Search, stop: Activity, gap: Node, van: VehicleData, leaves: int, there: int, back: int
) -> int:
    """The least lateness with the break before the gap, on either new leg, or after the gap."""
    after, onward = s.nodes[gap.next], stop.service + back
    here = (
        max(leaves + there + van.break_duration, van.break_earliest_end)
        if leaves <= van.break_latest_start
        else FAR
    )
    arrival = min(max(gap.rested_departure, leaves) + there, here)
    opens, closes = window_after(s, stop, arrival)
    before = _through(arrival, opens, closes, onward, after.latest)[0]
    latest = whole(after.rested_latest)
    if after.latest >= van.break_earliest_end:
        latest = max(latest, min(after.latest - van.break_duration, van.break_latest_start + back))
    opens, closes = window_after(s, stop, leaves + there)
    return min(before, _through(leaves + there, opens, closes, onward, latest)[0])
