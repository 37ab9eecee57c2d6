"""The best plan of a small day, found by trying every route that the checker accepts."""

import math
from dataclasses import replace
from itertools import combinations, permutations, product

from solver.model.problem import Load, Pickup
from tests.solver.checker import (
    has_no_empty_trip,
    hours_of,
    least_work,
    leaves_from_depot,
    length,
    money,
    stretched,
    switches,
    visits,
    with_allowances,
)


def brute_force(problem, prices):
    """The best `score` of a day on which no vehicle has left."""
    count = len(problem.deliveries)
    plans = {frozenset(): (0, 0, 0)}
    for vehicle in range(len(problem.vehicles)):
        merged = {}
        for (served, cost), (more, extra) in product(
            plans.items(), _best_routes(problem, prices, vehicle).items()
        ):
            if not served & more:
                both = tuple(map(sum, zip(cost, extra, strict=True)))
                merged[served | more] = min(both, merged.get(served | more, both))
        plans = merged
    return min((*_left_out(problem, set(range(count)) - served), *cost) for served, cost in plans.items())


def score(problem, prices, solution):
    """Orders left out by falling priority, lateness, vehicles if they count, and distance, work or money."""
    costs = [
        _cost(problem, prices, at, timed.route, timed.work) for at, timed in enumerate(solution.schedules)
    ]
    return (*_left_out(problem, solution.unassigned), *map(sum, zip(*costs, strict=True)))


def _left_out(problem, deliveries):
    priorities = sorted({order.priority for order in problem.deliveries}, reverse=True)
    return (sum(problem.deliveries[index].priority == each for index in deliveries) for each in priorities)


def _cost(problem, prices, vehicle, route, work):
    van, wishes = problem.vehicles[vehicle], prices.switch * switches(problem, vehicle, route)
    if problem.has_buffers:
        wishes += prices.buffer * lateness(without_buffers(problem), van, route)
    late = lateness(problem, van, route) if problem.max_late or problem.max_overtime else 0
    if problem.objective in ("distance", "time"):
        return late, 0, wishes + (work if problem.objective == "time" else length(problem, van, route))
    return late, bool(route) * (problem.objective == "vehicles"), wishes + money(problem, van, route, work)


def _best_routes(problem, prices, vehicle):
    van, best, lenient = problem.vehicles[vehicle], {frozenset(): (0, 0, 0)}, with_allowances(problem)
    for size in range(1, len(problem.deliveries) + 1):
        for served in map(frozenset, combinations(range(len(problem.deliveries)), size)):
            for route in _every_route(problem, van, served):
                known = best.get(served, (math.inf,))
                if problem.objective == "distance" and (0, 0, length(problem, van, route)) >= known:
                    continue
                if (work := least_work(lenient, vehicle, route)) is not None:
                    if problem.max_late or problem.max_overtime or problem.has_buffers:
                        work = least_work(without_buffers(problem), vehicle, route, late=True)
                    best[served] = min(known, _cost(problem, prices, vehicle, route, work))
    return best


def _every_route(problem, van, served):
    pickups = [Pickup(index) for index in served if problem.deliveries[index].pickup]
    most_calls = van.max_trips - leaves_from_depot(van) + (not van.returns or van.end is not None)
    for steps in permutations([*served, *pickups]):
        if all(steps.index(each) < steps.index(each.delivery) for each in pickups):
            for gaps in (
                each for n in range(most_calls + 1) for each in combinations(range(len(steps) + 1), n)
            ):
                route = list(steps)
                for gap in reversed(gaps):
                    route.insert(gap, Load(van.depot))
                if has_no_empty_trip(van, route):
                    yield tuple(route)


def without_buffers(problem):
    """The day with each window closing as much earlier as its buffer. Lateness there is buffer used."""

    def earlier(activity):
        windows = tuple((opens, closes - activity.buffer) for opens, closes in activity.windows)
        return replace(activity, windows=windows, buffer=0)

    orders = [
        replace(earlier(each), pickup=each.pickup and earlier(each.pickup)) for each in problem.deliveries
    ]
    return replace(problem, deliveries=orders)


def lateness(problem, van, route):
    """At all stops and past the shift."""
    stops = visits(problem, van, route) if route else []
    longer = stretched(hours_of(problem, van), van, stops)
    ends = [(old[1][-1][1], new[1][-1][1]) for old, new in zip(stops, longer, strict=True)]
    return sum(reached - closes for closes, reached in ends if reached > closes)
