"""From proposed routes to a plan that the schedule accepts and that leaves out nothing that fits."""

from collections.abc import Iterable, Sequence

from solver.budget import Budget
from solver.evaluation.loads import without
from solver.evaluation.rank import Rank, rank
from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.violations import LATENESS
from solver.insertion.displacement import displace_lower
from solver.insertion.patterns import change_patterns
from solver.insertion.solution import WorkingSolution
from solver.model.costs import Prices
from solver.model.problem import Problem, Route, deliveries_of, served_by


def repair(
    problem: Problem, routes: Sequence[Route], prices: Prices | None = None, budget: Budget | None = None
) -> WorkingSolution:
    """The routes less the orders that break them, and with every required order.

    Offenders come out one by one, and ever more at once when the budget is spent.
    """
    solution = WorkingSolution(problem, routes, prices)
    for vehicle, route in enumerate(solution.schedules):
        if route.violations and not problem.vehicles[vehicle].locked:
            route, count = schedule(problem, vehicle, without(problem, vehicle, route.route)), 1
            while offenders := _offenders(problem, vehicle, route)[:count]:
                route = schedule(problem, vehicle, without(problem, vehicle, route.route, set(offenders)))
                count *= 4 if budget and budget.is_spent() else 1
            solution.replace(vehicle, route)
    solution.insert_all((index for index in missing(solution) if problem.deliveries[index].required), budget)
    return solution


def missing(solution: WorkingSolution) -> list[int]:
    """Return the orders that the plan should serve and does not."""
    served = served_by(solution.routes)
    settled = served | solution.problem.dormant(served)
    return [index for index in range(len(solution.problem.deliveries)) if index not in settled]


def _offenders(problem: Problem, vehicle: int, route: Schedule) -> list[int]:
    """Those that a violation names or, for one of the whole route, the lowest priorities from the end."""
    orders = problem.deliveries

    def is_optional(index: int) -> bool:
        return not orders[index].required or orders[index].vehicle != vehicle

    named = [violation.delivery for violation in route.violations]
    if offenders := [index for index in named if index is not None and is_optional(index)]:
        return offenders
    optional = filter(is_optional, reversed(deliveries_of(route.route))) if None in named else ()
    return sorted(optional, key=lambda index: orders[index].priority)


def insert_unassigned(
    solution: WorkingSolution, budget: Budget | None = None, *, allowing: bool = False
) -> list[int]:
    """Inserts what fits, also on other days or in place of lower priorities, and returns what is left out.

    With `allowing` it may use the lateness and overtime that the problem allows.
    """
    left = solution.insert_all(missing(solution), budget, allowing=allowing)
    if change_patterns(solution, left, budget, allowing=allowing):
        left = missing(solution)
    if displace_lower(solution, left, budget, allowing=allowing):
        return solution.insert_all(missing(solution), budget, allowing=allowing)
    return left


def relocate(solution: WorkingSolution, vehicles: Iterable[int], budget: Budget) -> None:
    """Moves each order of these routes to where it breaks the least, or else costs the least."""
    problem = solution.problem

    def ranked(routes: list[Schedule]) -> Rank:
        return rank(problem, solution.prices, routes, ())

    for vehicle in vehicles:
        for delivery in deliveries_of(solution.schedules[vehicle].route):
            if budget.is_spent():
                return
            before = list(solution.schedules)
            shorter = without(problem, vehicle, before[vehicle].route, {delivery})
            solution.replace(vehicle, schedule(problem, vehicle, shorter))
            found = solution.cheapest(delivery, allowing=bool(before[vehicle].penalties), budget=budget)
            found = found or solution.least_bad(delivery, vehicle)
            solution.replace(found.vehicle, found.schedule)
            touched = {vehicle, found.vehicle}
            old, new = ([routes[index] for index in touched] for routes in (before, solution.schedules))
            if ranked(new) >= ranked(old) or any(
                _newly_broken(problem, *pair) for pair in zip(old, new, strict=True)
            ):
                for index in touched:
                    solution.replace(index, before[index])


def _newly_broken(problem: Problem, old: Schedule, new: Schedule) -> bool:
    """Lateness may shift between parcels that must stay aboard; nothing else may start to break."""
    known = {violation._replace(amount=0) for violation in old.violations}
    return any(
        violation._replace(amount=0) not in known
        and (violation.cause not in LATENESS or not problem.deliveries[violation.delivery or 0].aboard)
        for violation in new.violations
    )
