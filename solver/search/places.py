"""Finds the cheapest place for a stop: beside its neighbours, at the ends of routes, or on an idle vehicle."""

from typing import NamedTuple

from solver.search.chance import below, happens
from solver.search.estimates import added_cost, new_trip_cost
from solver.search.jit import compiled, inlined, whole
from solver.search.legs import distance
from solver.search.records import Search

NOWHERE = -1


class Place(NamedTuple):
    cost: float
    before: int
    new_trip: bool


@inlined
def cheapest_place(s: Search, index: int, bound: float, everywhere: bool) -> Place:
    """The best place found that costs less than `bound`, if any."""
    state = s.states[0]
    best = Place(bound, NOWHERE, False)
    state.blink = below(state, whole(1 / state.knob[4])) if not everywhere else 64
    if state.intricate:
        best = _beside_neighbours(s, index, best, True)
    else:
        best = _beside_neighbours(s, index, best, False)
    dear = best.cost > state.knob[6] * state.detour_price * s.stops[index].remoteness
    if everywhere or happens(state, state.knob[7] if dear else state.knob[5]):
        return _everywhere(s, index, best, everywhere)
    if state.knob[23]:
        for entry in range(state.noted_routes):
            best = _at_ends(s, index, s.noted_routes[entry], best)
    if dear and happens(state, state.knob[24]):
        idle = idle_vehicle(s, below(state, len(s.models)))
        best = best if idle == NOWHERE else _in_gap(s, index, idle, best)
    return best


@inlined
def _beside_neighbours(s: Search, index: int, best: Place, intricate: bool) -> Place:
    state, place = s.states[0], s.nodes[index].place
    cheapest, chosen, blink, reach = best.cost, best.before, state.blink, state.reach
    for rank in range(s.leaders.shape[1]):
        leader, follower = s.leaders[index, rank], s.followers[index, rank]
        if state.detour_price * (min(leader.distance, follower.distance) * state.knob[26] - reach) > cheapest:
            break
        gap = s.nodes[leader.node]
        onward = distance(s, place, s.nodes[gap.next].place)
        cost = added_cost(s, index, gap, leader.distance, onward, cheapest, intricate)
        if cost < cheapest and leader.node & 63 != blink:
            cheapest, chosen = cost, leader.node
        before = s.nodes[follower.node].prev
        gap = s.nodes[before]
        if gap.next == follower.node:
            inward = distance(s, gap.place, place)
            cost = added_cost(s, index, gap, inward, follower.distance, cheapest, intricate)
            if cost < cheapest and before & 63 != blink:
                cheapest, chosen = cost, before
    return Place(cheapest, chosen, False)


@compiled
def _everywhere(s: Search, index: int, best: Place, everywhere: bool) -> Place:
    state = s.states[0]
    count = min(len(s.models), len(s.models) if everywhere else 4)
    first = below(state, len(s.models))
    for offset in range(count):
        idle = idle_vehicle(s, (first + offset) % len(s.models))
        if idle != NOWHERE:
            best = _in_gap(s, index, idle, best)
    for trip in range(state.unserved):
        route = s.nodes[trip].route
        if route < state.vans and (s.routes[route].stops or s.vans[route].underway):
            best = _at_ends(s, index, trip, best)
    return best


@inlined
def _at_ends(s: Search, index: int, trip: int, best: Place) -> Place:
    state, route = s.states[0], s.nodes[trip].route
    if route >= state.vans:
        return best
    last = s.nodes[s.routes[route].end if trip == route else trip].prev
    best = _in_gap(s, index, last, _in_gap(s, index, trip, best))
    if state.reloads and s.routes[route].trips < s.vans[route].max_trips:
        best = _on_new_trip(s, index, last, best)
        if trip == route and not s.vans[route].underway:
            best = _on_new_trip(s, index, trip, best)
    return best


@inlined
def _in_gap(s: Search, index: int, before: int, best: Place) -> Place:
    gap, place = s.nodes[before], s.nodes[index].place
    inward, onward = distance(s, gap.place, place), distance(s, place, s.nodes[gap.next].place)
    cost = added_cost(s, index, gap, inward, onward, best.cost, s.states[0].intricate)
    return (
        Place(cost, whole(before), False) if cost < best.cost and before & 63 != s.states[0].blink else best
    )


@inlined
def _on_new_trip(s: Search, index: int, before: int, best: Place) -> Place:
    cost = new_trip_cost(s, index, s.nodes[before], best.cost)
    return Place(cost, whole(before), True) if cost < best.cost else best


@inlined
def idle_vehicle(s: Search, number: int) -> int:
    model = s.models[number]
    for _ in range(model.first, model.last + 1):
        if s.nodes[model.idle].route == model.idle and not s.routes[model.idle].stops:
            return whole(model.idle)
        model.idle = model.idle + 1 if model.idle < model.last else model.first
    return NOWHERE


@inlined
def spare_reload(s: Search) -> int:
    state = s.states[0]
    count = whole(state.unserved) - whole(state.vans)
    first = below(state, count)
    for offset in range(count):
        index = state.vans + (first + offset) % count
        if s.nodes[index].route == state.unserved:
            return whole(index)
    return NOWHERE
