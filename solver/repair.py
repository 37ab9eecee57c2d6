"""From proposed routes to a plan that the schedule accepts and that leaves out nothing that fits."""

from collections.abc import Iterable, Sequence

from solver.budget import Budget, Progress
from solver.evaluation.loads import without
from solver.evaluation.rank import Rank, rank
from solver.evaluation.schedule import Schedule, schedule
from solver.insertion.solution import WorkingSolution
from solver.model.costs import Prices
from solver.model.problem import Problem, Route, deliveries_of


def repair(problem: Problem, routes: Sequence[Route], prices: Prices | None = None) -> WorkingSolution:
    """The routes less the deliveries that break them, and with every required delivery."""
    fleet = WorkingSolution(problem, routes, prices)
    for vehicle, route in enumerate(fleet.schedules):
        if route.violations and not problem.vehicles[vehicle].locked:
            while (offender := _offender(problem, vehicle, route)) is not None:
                route = schedule(problem, vehicle, without(problem, vehicle, route.route, {offender}))
            fleet.replace(vehicle, route)
    fleet.insert_all(index for index in missing(fleet) if problem.deliveries[index].required)
    return fleet


def missing(fleet: WorkingSolution) -> list[int]:
    served = {step for route in fleet.routes for step in route}
    return [index for index in range(len(fleet.problem.deliveries)) if index not in served]


def _offender(problem: Problem, vehicle: int, route: Schedule) -> int | None:
    orders = problem.deliveries
    optional = [
        i for i in deliveries_of(route.route) if not orders[i].required or orders[i].vehicle != vehicle
    ]
    for violation in route.violations:
        if violation.delivery in optional:
            return violation.delivery
    if optional and any(violation.delivery is None for violation in route.violations):
        return min(reversed(optional), key=lambda index: orders[index].priority)
    return None


def insert_unassigned(fleet: WorkingSolution) -> list[int]:
    """Inserts what fits, also in place of lower priorities, and returns the deliveries left out."""
    orders = fleet.problem.deliveries
    left = fleet.insert_all(missing(fleet))
    displaced = False
    for priority in sorted({order.priority for order in orders}, reverse=True)[:-1]:
        if waiting := [index for index in left if orders[index].priority == priority]:
            displaced |= _displace_lower(fleet, waiting, priority)
            left = missing(fleet)
    return fleet.insert_all(left) if displaced else left


def _displace_lower(fleet: WorkingSolution, waiting: list[int], priority: int) -> bool:
    problem = fleet.problem
    lower = {
        i for i, order in enumerate(problem.deliveries) if order.priority < priority and not order.required
    }
    bare = WorkingSolution(
        problem, [without(problem, v, route, lower) for v, route in enumerate(fleet.routes)], fleet.prices
    )
    displaced = False
    for delivery in waiting:
        found = bare.cheapest(delivery)
        if found and found.schedule.no_worse_than(fleet.schedules[found.vehicle]):
            bare.replace(found.vehicle, found.schedule)
            fleet.replace(found.vehicle, found.schedule)
            displaced = True
    return displaced


def relocate(fleet: WorkingSolution, vehicles: Iterable[int], budget: Budget) -> None:
    """Moves each delivery of these routes to where it breaks the least, or else costs the least."""
    problem = fleet.problem

    def worth(*routes: Schedule) -> Rank:
        return rank(problem, fleet.prices, routes, ())

    for vehicle in vehicles:
        for delivery in deliveries_of(fleet.schedules[vehicle].route):
            if budget.used() >= 1 or budget.watch(Progress("searching", budget.used())):
                return
            before = list(fleet.schedules)
            shorter = without(problem, vehicle, before[vehicle].route, {delivery})
            fleet.replace(vehicle, schedule(problem, vehicle, shorter))
            found = fleet.cheapest(delivery) or fleet.least_bad(delivery, vehicle)
            fleet.replace(found.vehicle, found.schedule)
            touched = {vehicle, found.vehicle}
            old, new = ([routes[index] for index in touched] for routes in (before, fleet.schedules))
            if worth(*new) >= worth(*old) or any(
                _newly_broken(problem, *pair) for pair in zip(old, new, strict=True)
            ):
                for index in touched:
                    fleet.replace(index, before[index])


def _newly_broken(problem: Problem, old: Schedule, new: Schedule) -> bool:
    """Lateness may shift between parcels that must stay aboard; nothing else may start to break."""
    known = {(cause, delivery) for cause, _, delivery, _ in old.violations}
    return any(
        (cause, delivery) not in known and (cause != "late" or not problem.deliveries[delivery or 0].aboard)
        for cause, _, delivery, _ in new.violations
    )
