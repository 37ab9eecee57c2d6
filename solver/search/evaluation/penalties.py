"""Each route's prices for lateness and overload rise while it has them, and sink slowly while it has not."""

import math

from solver.search.compile.jit import compiled, inlined
from solver.search.evaluation.costs import reprice
from solver.search.state.records import FORBIDDEN, Search, State

_PULL = 0.12  # towards the typical price, as an exponent
_LOWEST = 0.09  # times the cost of as much driving, or of a stop


@compiled
def adapt_prices(s: Search) -> None:
    state = s.states[0]
    late_mean, load_mean = _typical_prices(s)
    for index in range(state.vans):
        route = s.routes[index]
        if s.nodes[index].route == index:
            pull = _PULL if route.stops else 1.0
            route.late_price = _adapted(
                state, route.late_price, route.late > 0, late_mean, pull, state.late_unit
            )
            route.load_price = _adapted(
                state, route.load_price, route.overload > 0, load_mean, pull, state.scale
            )
            reprice(state, route)
            s.kept_routes[index] = route
    state.change = 0.0


@inlined
def _typical_prices(s: Search) -> tuple[float, float]:
    """Geometric means over the routes in use."""
    late = load = 0.0
    count = 0
    for index in range(s.states[0].vans):
        route = s.routes[index]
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
