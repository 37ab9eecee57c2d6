"""What a route would cost on a smaller or a larger vehicle.

Costs jump from one size of vehicle to the next, which would keep each route at the size it began with. Early
in a run a vehicle is therefore priced partly as the next smaller one, the more so the emptier it is.
"""

from solver.search.compile.jit import inlined
from solver.search.state.records import INFINITE, RouteState, Search


@inlined
def _slack(s: Search, index: int, other: int) -> float:
    """The free capacity of this route on another vehicle, in loads of an average stop. It may be negative."""
    state, least = s.states[0], INFINITE
    for dimension in range(state.dimensions):
        larger = s.vans[other].capacity[dimension] - s.vans[index].capacity[dimension]
        least = min(least, state.load_weights[dimension] * (s.routes[index].spare[dimension] + larger))
    return least


@inlined
def _blend(s: Search, index: int, slack: float) -> float:
    """The weight of the smaller vehicle's prices."""
    return s.states[0].blending * min(max(slack, 0.0) / s.vans[index].size_step, 1.0)


@inlined
def _step_cost(s: Search, index: int, route: RouteState) -> float:
    step = s.vans[index].price_step
    return step.fixed + step.distance * route.distance + step.work * route.work


@inlined
def blend_prices(s: Search, index: int) -> None:
    van, route = s.vans[index], s.routes[index]
    slack = _slack(s, index, index) if route.stops else 0.0
    blend = _blend(s, index, slack)
    route.fixed_price = van.prices.fixed - blend * van.price_step.fixed
    route.distance_price = van.prices.distance - blend * van.price_step.distance
    route.work_price = van.prices.work - blend * van.price_step.work
    fills = route.stops and slack < van.size_step
    route.size_price = s.states[0].blending * _step_cost(s, index, route) / van.size_step if fills else 0.0


@inlined
def cost_on(s: Search, index: int, other: int) -> float:
    """Of this route's stops on another vehicle that differs only in size and prices, lateness aside."""
    route, prices, slack = s.routes[index], s.vans[other].prices, _slack(s, index, other)
    cost = prices.fixed + prices.distance * route.distance + prices.work * route.work
    return cost - _blend(s, other, slack) * _step_cost(s, other, route) + route.load_price * max(-slack, 0.0)
