"""Each route's prices for lateness and overload rise while it has them, and sink slowly while it has not."""

import math

from solver.search.compile.jit import compiled, inlined
from solver.search.evaluation.costs import is_broken, reprice
from solver.search.state.records import FORBIDDEN, RouteState, Search, State

_PULL = 0.12  # towards the typical price, as an exponent
_LOWEST = 0.2  # times the cost of as much driving, or of a stop
_OVER_TARDY = 20  # keeps lateness that is forbidden dearer than lateness that is allowed


@compiled
def adapt_prices(s: Search) -> None:
    state = s.states[0]
    state.late_price, state.load_price = late_mean, load_mean = _typical_prices(s)
    for entry in range(state.in_use):
        index = s.in_use[entry]
        route = s.routes[index]
        if index < state.vans and s.nodes[index].route == index:
            pull = _PULL if route.stops else 1.0
            route.late_price = _adapted(
                state,
                route.late_price,
                route.late > 0,
                late_mean,
                pull,
                state.late_unit + _OVER_TARDY * state.tardy_price,
            )
            route.load_price = _adapted(
                state, route.load_price, route.overload > 0, load_mean, pull, state.scale
            )
            reprice(state, route)
            s.kept_routes[index] = route
    state.change = 0.0


@inlined
def inherit_prices(s: Search, idle: RouteState) -> None:
    """Those of a typical route or of one just changed, so that a breach cannot escape to an idle vehicle."""
    state = s.states[0]
    late, load = state.late_price, state.load_price
    for note in range(state.noted_routes):
        route = s.kept_routes[s.noted_routes[note]]
        if is_broken(route):
            late, load = max(late, route.late_price), max(load, route.load_price)
    idle.late_price, idle.load_price = late, load


@inlined
def _typical_prices(s: Search) -> tuple[float, float]:
    """Geometric means over the routes in use."""
    late = load = 0.0
    count = 0
    for entry in range(s.states[0].in_use):
        route = s.routes[s.in_use[entry]]
        if route.stops:
            late, load, count = (
                late + math.log(route.late_price),
                load + math.log(route.load_price),
                count + 1,
            )
    return (math.exp(late / count), math.exp(load / count)) if count else (FORBIDDEN, FORBIDDEN)


@inlined
def _adapted(state: State, price: float, broken: bool, typical: float, pull: float, unit: float) -> float:
    price *= state.rise if broken else state.fall * (typical / price) ** pull
    return min(max(price, _LOWEST * unit), FORBIDDEN)
