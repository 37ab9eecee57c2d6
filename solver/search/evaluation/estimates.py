"""What adding a stop to a gap would cost, in constant time. Where only windows matter the figure is exact."""

from solver.search.compile.jit import inlined, whole
from solver.search.evaluation.costs import relief_lost, switches
from solver.search.evaluation.loads import added_overload, beyond_limits, lone_overload
from solver.search.evaluation.rules.judge import judged_cost, needs_judging
from solver.search.evaluation.rules.sequence import added_out_of_turn, out_of_turn
from solver.search.evaluation.rules.visits import new_call
from solver.search.evaluation.time_estimates import lead_for, legs_in_traffic, time_cost
from solver.search.state.legs import distance, drive, slowed
from solver.search.state.records import INFINITE, NOWHERE, Search


@inlined
def added_cost(
    s: Search, index: int, before: int, inward: int, onward: int, bound: float, tracks_work: bool
) -> float:
    """With the two new legs given. Once the cost passes `bound`, any figure above it may be returned."""
    state, stop, gap = s.states[0], s.stops[index], s.nodes[before]
    detour, trip = inward + onward - gap.leg, s.routes[gap.trip]
    if state.distance_price * detour >= bound or not s.allowed[stop.kind, trip.trip_class]:
        return INFINITE
    route, unloading = s.routes[gap.route], 0
    if tracks_work and stop.collects:
        further, unloading = way_to_unload(s, index, before)
        detour += further
    cost = detour_cost(s, index, gap.route, stop.orders, detour)
    overload = added_overload(s, index, before, trip)
    cost += route.load_price * overload + route.size_price * (stop.size - overload)
    if tracks_work and state.sequenced:
        cost += route.load_price * added_out_of_turn(s, gap.route, before, index, gap.next)
    if not state.timed or (tracks_work and cost >= bound):
        return cost
    place = s.nodes[index].place
    there = drive(s, gap.route, gap.place, place, inward)
    back = drive(s, gap.route, place, s.nodes[gap.next].place, onward) + unloading
    lead = lead_for(s, stop, before, gap.trip, tracks_work)
    if tracks_work:
        there, back = legs_in_traffic(s, gap.route, stop, lead.departure, there, back)
    estimate = cost + time_cost(s, stop, before, lead, there, back, tracks_work)
    if tracks_work and estimate < bound and not stop.partner and needs_judging(s, gap.route, index):
        return cost + judged_cost(s, gap.route, (whole(index), whole(before)), (NOWHERE, NOWHERE))
    return estimate


@inlined
def detour_cost(s: Search, stop: int, index: int, orders: int, detour: int) -> float:
    route = s.routes[index]
    cost = route.distance_price * detour
    if s.states[0].relief:
        cost += relief_lost(s.states[0], route)
    if s.states[0].switch_price:
        cost += s.states[0].switch_price * switches(s, stop, index)
    if s.states[0].limited:
        beyond = beyond_limits(s, index, route.orders + orders, route.distance + detour)
        cost += route.load_price * (beyond - beyond_limits(s, index, route.orders, route.distance))
    return cost


@inlined
def way_to_unload(s: Search, index: int, before: int) -> tuple[int, int]:
    """The distance that a last call at the depot adds, if a collection here needs one, and its time."""
    gap = s.nodes[before]
    van, end = s.vans[gap.route], s.nodes[s.routes[gap.route].end]
    if van.ends_at_depot or s.nodes[end.prev].trip != gap.trip:
        return 0, 0
    last = s.nodes[index if end.prev == before else end.prev].place
    further = time = 0
    for origin, destination, sign in ((last, van.depot, 1), (van.depot, end.place, 1), (last, end.place, -1)):
        length = distance(s, gap.route, origin, destination)
        further, time = (
            further + sign * length,
            time + sign * drive(s, gap.route, origin, destination, length),
        )
    return further, (time + van.handling) * (end.prev == before)


@inlined
def new_trip_cost(s: Search, index: int, before: int, bound: float) -> float:
    """Of a further trip that begins or, at the start from the depot, ends with this stop."""
    gap = s.nodes[before]
    stop, van, route = s.stops[index], s.vans[gap.route], s.routes[gap.route]
    place, after = s.nodes[index].place, s.nodes[gap.next].place
    first = before == gap.route and van.starts_at_depot
    fetch, inward = distance(s, gap.route, gap.place, van.depot), distance(s, gap.route, van.depot, place)
    onward = distance(s, gap.route, place, van.depot if first else after)
    further, unloading = way_to_unload(s, index, before) if stop.collects and not first else (0, 0)
    cost = detour_cost(
        s, index, gap.route, stop.orders, fetch + inward + onward + further - gap.leg * (not first)
    )
    if cost >= bound or not s.allowed[stop.kind, van.trip_class]:
        return INFINITE
    cost += route.load_price * lone_overload(s, index, gap.route)
    if s.states[0].sequenced and not first:
        cost += route.load_price * out_of_turn(s, gap.route, index, gap.next)
    lead = lead_for(s, stop, before, s.states[0].unserved, True)
    fetching = (
        slowed(s, gap.route, lead.departure, drive(s, gap.route, gap.place, van.depot, fetch)) + van.handling
    )
    loaded = max(0 if first else fetching, stop.ready + van.handling - lead.departure)
    there = drive(s, gap.route, van.depot, place, inward)
    back = drive(s, gap.route, place, van.depot if first else after, onward)
    there, back = legs_in_traffic(s, gap.route, stop, lead.departure + loaded, there, back)
    back += van.handling + gap.drive if first else unloading
    estimate = cost + time_cost(s, stop, before, lead, loaded + there, back, True)
    if estimate < bound and needs_judging(s, gap.route, index):
        one, other = (whole(index), new_call(s)) if first else (new_call(s), whole(index))
        return cost + judged_cost(s, gap.route, (one, whole(before)), (other, one))
    return estimate
