"""Finds the cheapest two places for a shipment, on the routes just changed and those of its neighbours."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.costs import opening_cost
from solver.search.evaluation.estimates import added_cost, detour_cost, way_to_unload
from solver.search.evaluation.loads import added_overload, carried_overload
from solver.search.evaluation.rules.judge import judged_cost, needs_judging
from solver.search.evaluation.rules.sequence import added_out_of_turn, out_of_turn
from solver.search.evaluation.time_estimates import (
    lead_for,
    legs_in_traffic,
    pass_along,
    pass_through,
    time_cost,
)
from solver.search.operators.positions import Position, idle_vehicle, is_overlooked
from solver.search.state.chance import below, happens
from solver.search.state.legs import distance, drive, slowed
from solver.search.state.links import count_takers, taker
from solver.search.state.records import FAR, INFINITE, NOWHERE, Search

_NEIGHBOURS = 5  # of each of its stops, before and after
_IDLE = 0.3  # how often an idle vehicle is tried
_SHARED = 0.75  # together the stops cost at least about this much of what they do alone, if time counts


@compiled
def cheapest_pair(s: Search, pickup: int, bound: float, thorough: bool) -> Position:
    """The best found that costs less than `bound`, if any."""
    state, best = s.states[0], Position(bound, NOWHERE, NOWHERE, False)
    state.looks += 1
    for note in range(state.noted_routes):
        best = _on_route(s, pickup, whole(s.noted_routes[note]), best)
    for rank in range(min(_NEIGHBOURS, s.leaders.shape[1])):
        for index in (pickup, whole(s.stops[pickup].partner)):
            for neighbour in (s.leaders[index, rank].node, s.followers[index, rank].node):
                route = whole(s.nodes[neighbour].route)
                if route < state.vans and s.routes[route].seen != state.looks:
                    best = _on_route(s, pickup, route, best)
    if thorough:
        for entry in range(state.in_use):
            route = whole(s.in_use[entry])
            if route < state.vans and (s.routes[route].stops or s.vans[route].underway):
                best = _on_route(s, pickup, route, best)
    if state.shrinking:
        return best
    types = count_takers(s, pickup)
    first = below(state, types)
    for offset in range(types if thorough else whole(happens(state, _IDLE))):
        best = _on_route(s, pickup, idle_vehicle(s, taker(s, pickup, (first + offset) % types)), best)
    return best


@compiled
def _on_route(s: Search, pickup: int, index: int, best: Position) -> Position:
    state = s.states[0]
    if not 0 <= index < state.vans or s.nodes[index].route != index or s.routes[index].seen == state.looks:
        return best
    route = s.routes[index]
    route.seen = state.looks
    if not s.allowed[s.stops[pickup].kind, route.trip_class]:
        return best
    fixed = opening_cost(state, route)
    found = (
        _scan(s, pickup, index, best.cost - fixed, True)
        if state.tracks_work
        else _scan(s, pickup, index, best.cost - fixed, False)
    )
    return (
        best
        if found.before == NOWHERE
        else Position(found.cost + fixed, found.before, found.dropoff_before, False)
    )


@inlined
def _scan(s: Search, pickup: int, index: int, bound: float, tracks_work: bool) -> Position:
    """From the end backwards, so that the cheapest later gap for the dropoff alone is known."""
    best, dropoff = Position(bound, NOWHERE, NOWHERE, False), whole(s.stops[pickup].partner)
    at, later = whole(s.routes[index].end), INFINITE
    while at != index:
        at = whole(s.nodes[at].prev)
        first, second = (
            _alone(s, pickup, at, best.cost, tracks_work),
            _alone(s, dropoff, at, best.cost, tracks_work),
        )
        apart = first + later if not tracks_work else max(first, later, _SHARED * (first + later))
        if min(max(first, second), apart) < best.cost and not is_overlooked(s, at):
            best = _with_pickup_after(s, pickup, at, best, apart < best.cost, tracks_work)
        later = min(later, second)
    return best


@inlined
def _alone(s: Search, index: int, before: int, bound: float, tracks_work: bool) -> float:
    """What one of the two stops costs in a gap. Its window rules out most gaps at a glance."""
    gap, stop, place = s.nodes[before], s.stops[index], s.nodes[index].place
    after, route = s.nodes[gap.next], s.routes[gap.route]
    late = max(gap.departure - stop.closes, stop.opens + stop.service - after.latest) - route.late
    if late > 0 and s.states[0].timed and route.late_price * late >= bound:
        return INFINITE
    inward, onward = distance(s, gap.route, gap.place, place), distance(s, gap.route, place, after.place)
    return added_cost(s, index, before, inward, onward, bound, tracks_work)


@inlined
def _with_pickup_after(
    s: Search, pickup: int, before: int, best: Position, apart: bool, tracks_work: bool
) -> Position:
    """Tries the dropoff straight after the pickup and, if `apart`, in each later gap."""
    state, gap, dropoff = s.states[0], s.nodes[before], s.stops[pickup].partner
    index, stop, door = gap.route, s.stops[dropoff], s.nodes[dropoff].place
    route, place = s.routes[index], s.nodes[pickup].place
    length = distance(s, index, gap.place, place)
    lead = lead_for(s, s.stops[pickup], before, gap.trip, tracks_work)
    driving = slowed(s, index, lead.departure, drive(s, index, gap.place, place, length))
    lead = pass_through(s, index, lead, driving, pickup, tracks_work)
    at, detour, carried = before, length, 0.0  # the detour is that on reaching `place`
    busy_by = lead.busy + (s.rules[dropoff].max_ride if tracks_work and state.rides else FAR)
    while True:
        gap = s.nodes[at]
        after, carried = s.nodes[gap.next].place, max(carried, carried_overload(s, pickup, at))
        inward, onward = distance(s, index, place, door), distance(s, index, door, after)
        further, unloading = way_to_unload(s, dropoff, at) if tracks_work and stop.collects else (0, 0)
        cost = detour_cost(s, dropoff, index, 2 * stop.orders, detour + inward + onward + further - gap.leg)
        cost += route.load_price * carried
        if stop.collects:
            cost += route.load_price * added_overload(s, dropoff, at, s.routes[gap.trip])
        if tracks_work and state.sequenced:
            cost += route.load_price * _out_of_turn(s, pickup, before, at)
        dropoff_before = pickup if at == before else at
        if state.timed and cost < best.cost:
            there, back = drive(s, index, place, door, inward), drive(s, index, door, after, onward)
            there, back = legs_in_traffic(s, index, stop, lead.departure, there, back)
            timing = time_cost(s, stop, at, lead, there, back + unloading, tracks_work)
            if tracks_work and needs_judging(s, index, dropoff):
                timing += route.late_price * max(lead.busy + there - busy_by, 0)
                if cost + timing < best.cost:
                    timing = judged_cost(s, index, (pickup, before), (whole(dropoff), dropoff_before))
            cost += timing
        if cost < best.cost:
            best = Position(cost, before, dropoff_before, False)
        if gap.next == route.end or not apart:
            return best
        driving = whole(gap.drive)
        if at == before:
            length = distance(s, index, place, after)
            detour += length - gap.leg
            driving = slowed(s, index, lead.departure, drive(s, index, place, after, length))
        lead, at, place = pass_along(s, lead, driving, at, tracks_work), whole(gap.next), after
        late = (lead.late + max(lead.departure - stop.closes, lead.busy - busy_by, 0)) * state.timed
        if route.distance_price * detour + route.load_price * carried + route.late_price * late >= best.cost:
            return best


@compiled
def _out_of_turn(s: Search, pickup: int, before: int, at: int) -> int:
    """Count the rules of sequence that a shipment breaks, if its stops follow `before` and `at`."""
    route, dropoff = s.nodes[before].route, whole(s.stops[pickup].partner)
    if at == before:
        return out_of_turn(s, route, before, pickup) + out_of_turn(s, route, dropoff, s.nodes[at].next)
    broken = added_out_of_turn(s, route, at, dropoff, s.nodes[at].next)
    return broken + added_out_of_turn(s, route, before, pickup, s.nodes[before].next)
