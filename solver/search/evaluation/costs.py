"""What a route costs. Lateness and overload are allowed at a price, which each route has for itself."""

from solver.search.compile.jit import inlined
from solver.search.state.records import RouteState, State


@inlined
def work_cost(state: State, work: int) -> float:
    over = max(work - state.fair_share, 0.0)
    return state.work_price * work + state.overwork_price * over * over


@inlined
def plain_cost(state: State, route: RouteState) -> float:
    return state.distance_price * route.distance + work_cost(state, route.work)


@inlined
def overload(state: State, spare_grams: int, spare_units: int) -> float:
    return max(-spare_grams, 0) * state.gram_weight + max(-spare_units, 0) * state.unit_weight


@inlined
def is_broken(route: RouteState) -> bool:
    return (route.late > 0) | (route.overload > 0)


@inlined
def reprice(state: State, route: RouteState) -> None:
    cost = plain_cost(state, route) + route.late_price * route.late + route.load_price * route.overload
    state.change += cost - route.cost
    route.cost = cost
