"""Finds the cheapest place for a stop: beside its neighbours, next to a depot, or on an idle vehicle."""

from typing import NamedTuple

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.costs import is_broken, opening_cost
from solver.search.evaluation.estimates import added_cost, new_trip_cost
from solver.search.evaluation.penalties import inherit_prices
from solver.search.state.chance import below, happens
from solver.search.state.legs import distance
from solver.search.state.records import NOWHERE, Search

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
    dropoff_before: int  # for a shipment
    new_trip: bool


@inlined
def blink(s: Search, thorough: bool) -> None:
    """Draws the gaps to overlook for the next order."""
    s.states[0].blink = NOWHERE if thorough else below(s.states[0], _BLINK + 1)


@inlined
def is_overlooked(s: Search, before: int) -> bool:
    return before & _BLINK == s.states[0].blink


@inlined
def cheapest_position(s: Search, index: int, bound: float, thorough: bool) -> Position:
    """The best place found that costs less than `bound`, if any."""
    state = s.states[0]
    # The constant gives plain days a loop of their own, without the code for the others.
    best = (
        _beside_neighbours(s, index, bound, True)
        if state.tracks_work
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
def _beside_neighbours(s: Search, index: int, cheapest: float, tracks_work: bool) -> Position:
    state, place, chosen = s.states[0], s.nodes[index].place, NOWHERE
    for rank in range(s.leaders.shape[1]):
        leader, follower = s.leaders[index, rank], s.followers[index, rank]
        if state.detour_price * (_FARTHER * min(leader.distance, follower.distance) - state.reach) > cheapest:
            break
        gap = s.nodes[leader.node]
        onward = distance(s, place, s.nodes[gap.next].place)
        cost = added_cost(s, index, leader.node, leader.distance, onward, cheapest, tracks_work)
        if cost < cheapest and not is_overlooked(s, leader.node):
            cheapest, chosen = cost, leader.node
        before = s.nodes[follower.node].prev
        gap = s.nodes[before]
        if gap.next == follower.node:  # or else the follower is off its route
            inward = distance(s, gap.place, place)
            cost = added_cost(s, index, before, inward, follower.distance, cheapest, tracks_work)
            if cost < cheapest and not is_overlooked(s, before):
                cheapest, chosen = cost, before
    return Position(cheapest, chosen, NOWHERE, False)


@compiled
def _on_all_routes(s: Search, index: int, best: Position, vehicle_types: int) -> Position:
    state = s.states[0]
    first = below(state, len(s.vehicle_types))
    for offset in range(vehicle_types):
        best = _on_idle(s, index, (first + offset) % len(s.vehicle_types), best)
    for entry in range(state.in_use):
        trip = s.in_use[entry]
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
        if state.reloads and (before == last or trip == route):
            best = _on_new_trip(s, whole(index), before, best)
    return best


@compiled
def _on_idle(s: Search, index: int, vehicle_type: int, best: Position) -> Position:
    idle = idle_vehicle(s, vehicle_type)
    if idle == NOWHERE or s.states[0].shrinking:
        return best
    best = _in_gap(s, index, idle, best)
    return _on_new_trip(s, whole(index), idle, best) if s.states[0].reloads else best


@inlined
def _in_gap(s: Search, index: int, before: int, best: Position) -> Position:
    state, gap, place = s.states[0], s.nodes[before], s.nodes[index].place
    inward, onward = distance(s, gap.place, place), distance(s, place, s.nodes[gap.next].place)
    fixed = opening_cost(s.routes[gap.route])
    cost = fixed + added_cost(s, index, before, inward, onward, best.cost - fixed, state.tracks_work)
    return (
        Position(cost, before, NOWHERE, False) if cost < best.cost and not is_overlooked(s, before) else best
    )


@compiled
def _on_new_trip(s: Search, index: int, before: int, best: Position) -> Position:
    route, van = s.routes[s.nodes[before].route], s.vans[s.nodes[before].route]
    if route.trips >= van.max_trips or (van.starts_at_depot and not route.stops):
        return best
    cost = opening_cost(route) + new_trip_cost(s, index, before, best.cost - opening_cost(route))
    return Position(cost, before, NOWHERE, True) if cost < best.cost else best


@inlined
def idle_vehicle(s: Search, number: int) -> int:
    """One of this type, if any is free."""
    kind = s.vehicle_types[number]
    for _ in range(kind.first, kind.last + 1):
        route = s.routes[kind.idle]
        if s.nodes[kind.idle].route == kind.idle and not route.stops:
            if not is_broken(route):
                inherit_prices(s, route)
            return whole(kind.idle)
        kind.idle = kind.idle + 1 if kind.idle < kind.last else kind.first
    return NOWHERE
