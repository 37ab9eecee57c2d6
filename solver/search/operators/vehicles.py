"""Giving a route's stops to another vehicle."""

from solver.search.compile.jit import compiled, inlined
from solver.search.evaluation.sizes import cost_on
from solver.search.operators.edits import exchange_tails
from solver.search.operators.positions import idle_vehicle
from solver.search.state.chance import below, happens
from solver.search.state.journal import edit_route
from solver.search.state.links import any_taker
from solver.search.state.records import INFINITE, NOWHERE, Search

_WITH_IDLE = 0.4  # of the exchanges
_WITH_NEIGHBOUR = 0.5  # of the others


@inlined
def exchange_with_any(s: Search, seed: int) -> None:
    """The seed's route changes vehicles with an idle one, a route nearby, or any route."""
    state, route = s.states[0], s.nodes[seed].route
    if happens(state, _WITH_IDLE):
        other = idle_vehicle(s, any_taker(s, seed))
    elif s.nearest.shape[1] and happens(state, _WITH_NEIGHBOUR):
        other = s.nodes[s.nearest[seed, below(state, s.nearest.shape[1])].node].route
    else:
        other = s.nodes[s.in_use[below(state, state.in_use)]].route
    if 0 <= other < state.vans and s.vans[other].trip_class != s.vans[route].trip_class:
        _exchange(s, route, other)


@compiled
def resize(s: Search, index: int) -> None:
    """Moves an overloaded route to a larger idle vehicle, or another to a smaller, if that costs less."""
    state, route = s.states[0], s.routes[index]
    if not route.stops or state.change >= INFINITE:
        return
    cost, other = cost_on(s, index, index), index
    while True:
        size = s.vans[other].larger if route.overload else s.vans[other].smaller
        if size == NOWHERE or cost_on(s, index, s.vehicle_types[size].first) >= cost:
            return
        other, idle = s.vehicle_types[size].first, idle_vehicle(s, size)
        if idle != NOWHERE:
            _exchange(s, index, idle)
            return


@compiled
def _match(s: Search, one: int, other: int) -> None:
    """Exchanges the vehicles of two routes, if that costs less."""
    first, second = s.vans[one], s.vans[other]
    if first.family != second.family or first.trip_class == second.trip_class:
        return
    if s.routes[one].stops and s.routes[other].stops and s.states[0].change < INFINITE:
        exchanged = cost_on(s, one, other) + cost_on(s, other, one)
        if exchanged < cost_on(s, one, one) + cost_on(s, other, other):
            _exchange(s, one, other)


@inlined
def refit_changed(s: Search) -> None:
    """Gives the routes that this iteration has changed the vehicles that suit them."""
    state = s.states[0]
    for note in range(state.noted_routes):
        for earlier in range(note):
            if max(s.noted_routes[note], s.noted_routes[earlier]) < state.vans:
                _match(s, s.noted_routes[note], s.noted_routes[earlier])
    for note in range(state.noted_routes):
        if s.noted_routes[note] < state.vans:
            resize(s, s.noted_routes[note])


@inlined
def _exchange(s: Search, one: int, other: int) -> None:
    """The prices of lateness and overload go with the stops."""
    first, second = edit_route(s, one), edit_route(s, other)
    first.late_price, second.late_price = second.late_price, first.late_price
    first.load_price, second.load_price = second.load_price, first.load_price
    exchange_tails(s, one, other)
