"""A driver who has the route already gets a new one only for a real gain."""

from collections.abc import Collection, Sequence

from solver.budget import Budget
from solver.evaluation.rank import rank
from solver.evaluation.schedule import Schedule
from solver.insertion.solution import WorkingSolution
from solver.model.costs import prices_for
from solver.model.problem import Problem, Rates, Route, deliveries_of
from solver.repair import insert_unassigned

# For each driver who is disturbed, the larger of these.
REAL_GAIN_SHARE = 0.02
REAL_GAIN_M, REAL_GAIN_S = 500, 120


def keep_announced_routes(
    problem: Problem,
    old: Sequence[Schedule],
    new: Sequence[Schedule],
    announced: Collection[int],
    budget: Budget,
) -> list[Route]:
    """`new`, but with the `old` routes of each group of vehicles whose changes are not worth announcing."""
    prices, routes = prices_for(problem, new), [timed.route for timed in new]
    for group in _groups(old, new):
        disturbed = [vehicle for vehicle in group if vehicle in announced]
        before, after = [old[vehicle] for vehicle in group], [new[vehicle] for vehicle in group]
        served_before, served_after = (
            {each for timed in plan for each in deliveries_of(timed.route)} for plan in (before, after)
        )
        *lost_before, cost_before = rank(problem, prices, before, served_after - served_before)
        *lost_after, cost_after = rank(problem, prices, after, served_before - served_after)
        wanted = sum(_real_gain(prices.rates(problem.vehicles[each]), old[each]) for each in disturbed)
        if disturbed and (lost_before, cost_before) < (lost_after, cost_after + wanted):
            for vehicle in group:
                routes[vehicle] = old[vehicle].route
    if routes == [timed.route for timed in new]:
        return routes
    solution = WorkingSolution(problem, routes)
    insert_unassigned(solution, budget)
    return solution.routes


def _real_gain(rates: Rates, rest: Schedule) -> float:
    """Return the least saving for which the driver of this remaining route is disturbed."""
    ahead: float = rates.cost(rest.distance, rest.end - rest.departure, fixed=False)
    floor: float = rates.cost(REAL_GAIN_M, REAL_GAIN_S, fixed=False)
    return max(floor, REAL_GAIN_SHARE * ahead)


def _groups(old: Sequence[Schedule], new: Sequence[Schedule]) -> list[set[int]]:
    """The changed vehicles, together where deliveries passed between them."""
    owner = {each: vehicle for vehicle, timed in enumerate(old) for each in deliveries_of(timed.route)}
    groups: list[set[int]] = []
    for vehicle, timed in enumerate(new):
        if timed.route != old[vehicle].route:
            linked = {vehicle, *(owner[each] for each in deliveries_of(timed.route) if each in owner)}
            joined = linked.union(*(group for group in groups if group & linked))
            groups = [*(group for group in groups if not group & linked), joined]
    return groups
