"""Finds the cheapest place for a stop: beside its neighbours, next to a depot, or on an idle vehicle."""

import math
from typing import NamedTuple

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.compile.lanes import lanes_of, lowest, where
from solver.search.evaluation.costs import is_broken, opening_cost
from solver.search.evaluation.estimates import added_cost, new_trip_cost
from solver.search.evaluation.penalties import inherit_prices
from solver.search.evaluation.screen import least_costs, list_gaps
from solver.search.state.chance import below, happens
from solver.search.state.journal import note_fresh
from solver.search.state.legs import distance
from solver.search.state.links import any_taker, count_takers, taker
from solver.search.state.records import NOWHERE, Search

_BLINK = 127  # as a mask on node numbers: one gap in 128 is overlooked
_DEAR = 0.85  # times the distance from the depot
_ALL_ROUTES = 0.02  # how often every route's ends are tried
_ALL_ROUTES_IF_DEAR = 0.1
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
    best = _beside_neighbours(s, index, bound, state.screen_is_exact and not thorough)
    dear = best.cost > _DEAR * state.detour_price * s.stops[index].remoteness
    has_turn = state.sequenced and s.rules[index].turn > 0  # its place is next to a depot
    if thorough or has_turn or happens(state, _ALL_ROUTES_IF_DEAR if dear else _ALL_ROUTES):
        types = count_takers(s, index)
        return _on_all_routes(s, index, best, types if thorough else min(types, _TYPES_TRIED))
    for note in range(state.noted_routes * state.reloads):
        best = _next_to_depot(s, index, s.noted_routes[note], best)
    if dear and happens(state, _IDLE_IF_DEAR):
        best = _on_idle(s, index, any_taker(s, index), best)
    return best


@compiled
def _beside_neighbours(s: Search, index: int, bound: float, trusting: bool) -> Position:
    """Or in a fresh gap. It stops where the neighbours are too far to beat the best."""
    state, best, rank = s.states[0], Position(bound, NOWHERE, NOWHERE, False), 0
    while True:
        rank = list_gaps(s, index, rank)
        best = _in_listed_gaps(s, index, best, trusting)
        if rank == s.leaders.shape[1]:
            return best
        nearest = min(s.leaders[index, rank].distance, s.followers[index, rank].distance)
        if state.detour_price * (_FARTHER * nearest - state.reach) > best.cost:
            return best


@inlined
def _in_listed_gaps(s: Search, index: int, best: Position, trusting: bool) -> Position:
    """They are priced in full in the order of what they cost at least, unless the screen is trusted."""
    gaps = lanes_of(s.gaps[0].before)
    costs = where(is_overlooked(s, gaps), math.inf, least_costs(s, index))
    while True:
        least, before = lowest(costs, gaps)
        if least >= best.cost:
            return best
        if trusting:
            return Position(least, before, NOWHERE, False)
        best, costs = _in_gap(s, index, before, best), where(gaps == before, math.inf, costs)


@compiled
def random_position(s: Search, index: int) -> Position:
    """Before or after a near stop, whatever that seems to cost."""
    state, near = s.states[0], s.nearest[index]
    beside = near[below(state, len(near))].node if len(near) else state.unserved
    before = whole(s.nodes[beside].prev if happens(state, 0.5) else beside)
    allowed = s.allowed[s.stops[index].kind, s.routes[s.nodes[before].trip].trip_class]
    return Position(0.0, before if allowed else NOWHERE, NOWHERE, False)


@inlined
def note_ends(s: Search) -> None:
    """Makes the gaps next to the depot fresh ones, on the routes that this iteration has changed."""
    state = s.states[0]
    for note in range(state.noted_routes):
        trip = s.noted_routes[note]
        note_fresh(s, trip, s.routes[trip].end if trip < state.vans else trip)


@compiled
def _on_all_routes(s: Search, index: int, best: Position, vehicle_types: int) -> Position:
    state, types = s.states[0], count_takers(s, index)
    first = below(state, types)
    for offset in range(vehicle_types):
        best = _on_idle(s, index, taker(s, index, (first + offset) % types), best)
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
    inward, onward = (
        distance(s, gap.route, gap.place, place),
        distance(s, gap.route, place, s.nodes[gap.next].place),
    )
    fixed = opening_cost(state, s.routes[gap.route])
    cost = fixed + added_cost(s, index, before, inward, onward, best.cost - fixed, state.tracks_work)
    return (
        Position(cost, before, NOWHERE, False) if cost < best.cost and not is_overlooked(s, before) else best
    )


@compiled
def _on_new_trip(s: Search, index: int, before: int, best: Position) -> Position:
    route, van = s.routes[s.nodes[before].route], s.vans[s.nodes[before].route]
    if route.trips >= van.max_trips or (van.starts_at_depot and not route.stops):
        return best
    fixed = opening_cost(s.states[0], route)
    cost = fixed + new_trip_cost(s, index, before, best.cost - fixed)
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
