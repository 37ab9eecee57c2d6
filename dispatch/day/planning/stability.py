"""A driver who has the route already gets a new one only for a real gain."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from solver.budget import Budget
from solver.evaluation.rank import rank
from solver.evaluation.schedule import Schedule
from solver.insertion.solution import WorkingSolution
from solver.model.costs import prices_for
from solver.model.problem import Problem, Rates, Route, deliveries_of, served_by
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
    *,
    was_balanced: bool,
) -> list[Route]:
    """`new`, but with the `old` routes of each group of vehicles whose changes are not worth announcing.

    The price of uneven hours is so steep that it would justify any change. So in a plan that was balanced
    already, a driver gives up orders only to serve more, to break less, or to give a further vehicle work.
    """
    prices, routes = prices_for(problem, new), [timed.route for timed in new]
    for group in _groups(problem, old, new):
        disturbed = [vehicle for vehicle in group if vehicle in announced]
        before, after = [old[vehicle] for vehicle in group], [new[vehicle] for vehicle in group]
        *lost_before, cost_before = rank(problem, prices, before, _lacking(problem, before, after))
        *lost_after, cost_after = rank(problem, prices, after, _lacking(problem, after, before))
        wanted = sum(_real_gain(prices.rates(problem.vehicles[each]), old[each]) for each in disturbed)
        takes_away = any(_loses_orders(old[each], new[each]) for each in disturbed)
        if was_balanced and takes_away and all(old[each].used or not new[each].used for each in group):
            wanted = math.inf
        if disturbed and (lost_before, cost_before) < (lost_after, cost_after + wanted):
            for vehicle in group:
                routes[vehicle] = old[vehicle].route
    if routes == [timed.route for timed in new]:
        return routes
    solution = WorkingSolution(problem, routes)
    insert_unassigned(solution, budget)
    return solution.routes


def _lacking(problem: Problem, plan: Sequence[Schedule], other: Sequence[Schedule]) -> set[int]:
    """Return the deliveries that only the other plan serves, and that this one serves on no other day."""
    served, by_other = (served_by(timed.route for timed in each) for each in (plan, other))
    return by_other - served - (problem.dormant(served) if served & problem.choice_of.keys() else set())


def _loses_orders(old: Schedule, new: Schedule) -> bool:
    return not {*deliveries_of(old.route)} <= {*deliveries_of(new.route)}


def _real_gain(rates: Rates, rest: Schedule) -> float:
    """Return the least saving for which the driver of this remaining route is disturbed."""
    ahead: float = rates.cost(rest.distance, rest.end - rest.departure, fixed=False)
    floor: float = rates.cost(REAL_GAIN_M, REAL_GAIN_S, fixed=False)
    return max(floor, REAL_GAIN_SHARE * ahead)


def _groups(problem: Problem, old: Sequence[Schedule], new: Sequence[Schedule]) -> list[set[int]]:
    """The changed vehicles, together where deliveries passed between them, or a customer changed days."""
    links: dict[tuple[str, int], set[int]] = defaultdict(set)
    for vehicle, (before, after) in enumerate(zip(old, new, strict=True)):
        if after.route != before.route:
            links["vehicle", vehicle].add(vehicle)
            for each in {*deliveries_of(before.route)} ^ {*deliveries_of(after.route)}:
                choice = problem.choice_of.get(each)
                links[("delivery", each) if choice is None else ("choice", choice)].add(vehicle)
    groups: list[set[int]] = []
    for linked in dict.fromkeys(map(frozenset, links.values())):
        joined = {*linked}.union(*(group for group in groups if group & linked))
        groups = [*(group for group in groups if not group & linked), joined]
    return groups
