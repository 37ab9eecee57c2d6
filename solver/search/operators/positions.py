"""Finds the cheapest place for a stop: beside its neighbours, next to a depot, or on an idle vehicle."""

from typing import NamedTuple

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.estimates import added_cost, new_trip_cost
from solver.search.state.chance import below, happens
from solver.search.state.legs import distance
from solver.search.state.records import Search

NOWHERE = -1

_BLINK = 127  # as a mask on node numbers: one gap in 128 is overlooked
_DEAR = 0.85  # times the distance from the depot
_ALL_ROUTES = 0.02  # how often every route's ends are tried
_ALL_ROUTES_IF_DEAR = 0.17
_IDLE_IF_DEAR = 0.45
_TYPES_TRIED = 4
_FARTHER = 1.4  # a place beside a neighbour at distance d adds at least about this times d, less `reach`


class Position(NamedTuple):
    cost: float
    before: int
    new_trip: bool


@inlined
def cheapest_position(s: Search, index: int, bound: float, thorough: bool) -> Position:
    """The best place found that costs less than `bound`, if any."""
    state = s.states[0]
    state.blink = NOWHERE if thorough else below(state, _BLINK + 1)
    # The constant gives plain days a loop of their own, without the code for the others.
    best = (
        _beside_neighbours(s, index, bound, True)
        if state.needs_full_rebuild
        else _beside_neighbours(s, index, bound, False)
    )
    dear = best.cost > _DEAR * state.detour_price * s.stops[index].remoteness
    if thorough or happens(state, _ALL_ROUTES_IF_DEAR if dear else _ALL_ROUTES):
        return _on_all_routes(
            s, index, best, len(s.vehicle_types) if thorough else min(len(s.vehicle_types), _TYPES_TRIED)
        )
    for note in range(state.noted_routes):
        best = _next_to_depot(s, index, s.noted_routes[note], best)
    if dear and happens(state, _IDLE_IF_DEAR):
        best = _on_idle(s, index, below(state, len(s.vehicle_types)), best)
    return best


@inlined
def _beside_neighbours(s: Search, index: int, cheapest: float, needs_full_rebuild: bool) -> Position:
    state, place, chosen = s.states[0], s.nodes[index].place, NOWHERE
    for rank in range(s.leaders.shape[1]):
        leader, follower = s.leaders[index, rank], s.followers[index, rank]
        if state.detour_price * (_FARTHER * min(leader.distance, follower.distance) - state.reach) > cheapest:
            break
        gap = s.nodes[leader.node]
        onward = distance(s, place, s.nodes[gap.next].place)
        cost = added_cost(s, index, gap, leader.distance, onward, cheapest, needs_full_rebuild)
        if cost < cheapest and leader.node & _BLINK != state.blink:
            cheapest, chosen = cost, leader.node
        before = s.nodes[follower.node].prev
        gap = s.nodes[before]
        if gap.next == follower.node:  # or else the follower is off its route
            inward = distance(s, gap.place, place)
            cost = added_cost(s, index, gap, inward, follower.distance, cheapest, needs_full_rebuild)
            if cost < cheapest and before & _BLINK != state.blink:
                cheapest, chosen = cost, before
    return Position(cheapest, chosen, False)


@compiled
def _on_all_routes(s: Search, index: int, best: Position, vehicle_types: int) -> Position:
    state = s.states[0]
    first = below(state, len(s.vehicle_types))
    for offset in range(vehicle_types):
        best = _on_idle(s, index, (first + offset) % len(s.vehicle_types), best)
    for trip in range(state.unserved):
        route = s.nodes[trip].route
        if route < state.vans and (s.routes[route].stops or s.vans[route].underway):
            best = _next_to_depot(s, index, trip, best)
    return best


@inlined
def _next_to_depot(s: Search, index: int, trip: int, best: Position) -> Position:
    """First on this trip, or last on the one before it; for a first trip, last on the route."""
    state, route = s.states[0], s.nodes[trip].route
    if route >= state.vans:
        return best
    last = s.nodes[s.routes[route].end if trip == route else trip].prev
    for before in (whole(trip), whole(last)):
        best = _in_gap(s, index, before, best)
        if (
            state.reloads
            and s.routes[route].trips < s.vans[route].max_trips
            and (before == last or (trip == route and not s.vans[route].underway))
        ):
            cost = new_trip_cost(s, index, before, best.cost)
            best = Position(cost, before, True) if cost < best.cost else best
    return best


@inlined
def _on_idle(s: Search, index: int, vehicle_type: int, best: Position) -> Position:
    idle = idle_vehicle(s, vehicle_type)
    return best if idle == NOWHERE else _in_gap(s, index, idle, best)


@inlined
def _in_gap(s: Search, index: int, before: int, best: Position) -> Position:
    state, gap, place = s.states[0], s.nodes[before], s.nodes[index].place
    inward, onward = distance(s, gap.place, place), distance(s, place, s.nodes[gap.next].place)
    cost = added_cost(s, index, gap, inward, onward, best.cost, state.needs_full_rebuild)
    return Position(cost, before, False) if cost < best.cost and before & _BLINK != state.blink else best


@inlined
def idle_vehicle(s: Search, number: int) -> int:
    vehicle_type = s.vehicle_types[number]
    for _ in range(vehicle_type.first, vehicle_type.last + 1):
        if s.nodes[vehicle_type.idle].route == vehicle_type.idle and not s.routes[vehicle_type.idle].stops:
            return whole(vehicle_type.idle)
        vehicle_type.idle = (
            vehicle_type.idle + 1 if vehicle_type.idle < vehicle_type.last else vehicle_type.first
        )
    return NOWHERE


@inlined
def spare_reload(s: Search) -> int:
    state = s.states[0]
    count = whole(state.unserved) - state.vans
    first = below(state, count)
    for offset in range(count):
        index = state.vans + (first + offset) % count
        if s.nodes[index].route == state.unserved:
            return index
    return NOWHERE
