"""What a route costs. Lateness and overload are allowed at a price, which each route has for itself.

A fixed price would keep the number of routes as it is: no one change empties a route, and none can pay for
a new one. Early in a run a vehicle therefore gets `relief` from it, the more so the emptier it is. Heat
also spreads trips over more vehicles than pay, and a `surcharge` on each makes up for that.
"""

from solver.search.compile.jit import inlined
from solver.search.state.records import RouteState, Search, State

_FULL = 1.25  # times the stops of a usual route


@inlined
def work_cost(state: State, route: RouteState, work: int) -> float:
    over = max(work - state.fair_share, 0.0)
    return route.work_price * work + state.overwork_price * over * over


@inlined
def plain_cost(state: State, route: RouteState) -> float:
    fixed = route.fixed_price if route.stops else 0.0
    wishes = state.switch_price * route.switches + state.buffer_price * route.buffer_used
    return fixed + route.distance_price * route.distance + work_cost(state, route, route.work) + wishes


@inlined
def switches(s: Search, index: int, route: int) -> int:
    """How many of a stop's orders would miss their preferred vehicle, and their day, on this route."""
    if s.states[0].switch_price == 0:
        return 0
    wish = s.preferences[index]
    return wish.orders * (wish.route != route) + wish.day_orders * (wish.day != s.vans[route].day)


@inlined
def _vehicle_price(state: State, route: RouteState) -> float:
    return route.fixed_price * (1 + state.surcharge)


@inlined
def opening_cost(state: State, route: RouteState) -> float:
    return 0.0 if route.stops else _vehicle_price(state, route) * (1 - state.relief)


@inlined
def _emptiness(state: State, route: RouteState) -> float:
    return max(1 - route.stops / (_FULL * state.route_stops), 0.0)


@inlined
def relief_lost(state: State, route: RouteState) -> float:
    """By one more stop."""
    slope = 2 * _emptiness(state, route) / (_FULL * state.route_stops)
    return state.relief * _vehicle_price(state, route) * slope


@inlined
def is_broken(route: RouteState) -> bool:
    return (route.late > 0) | (route.overload > 0)


@inlined
def reprice(state: State, route: RouteState) -> None:
    breaches = route.late_price * route.late + route.load_price * route.overload
    cost = plain_cost(state, route) + state.tardy_price * route.tardy + breaches
    if state.relief and route.stops:
        spared = state.relief * _emptiness(state, route) ** 2
        cost += _vehicle_price(state, route) * (1 - spared) - route.fixed_price
    state.change += cost - route.cost
    route.cost = cost
