"""What a route costs. Lateness and overload are allowed at a price, which each route has for itself."""

from solver.search.compile.jit import inlined
from solver.search.state.records import RouteState, Search, State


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
    """How many of a stop's orders would miss their preferred vehicle on this route."""
    if s.states[0].switch_price == 0:
        return 0
    return s.preferences[index].orders * (s.preferences[index].route != route)


@inlined
def opening_cost(route: RouteState) -> float:
    return 0.0 if route.stops else route.fixed_price


@inlined
def is_broken(route: RouteState) -> bool:
    return (route.late > 0) | (route.overload > 0)


@inlined
def reprice(state: State, route: RouteState) -> None:
    breaches = route.late_price * route.late + route.load_price * route.overload
    cost = plain_cost(state, route) + state.tardy_price * route.tardy + breaches
    state.change += cost - route.cost
    route.cost = cost
