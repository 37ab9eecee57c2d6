"""Serving an order that is left out in place of orders of lower priority."""

from heapq import heapify, heappop, heappush

from solver.budget import Budget
from solver.evaluation.loads import without
from solver.evaluation.schedule import schedule
from solver.insertion.solution import WorkingSolution
from solver.model.problem import deliveries_of


def displace_lower(
    solution: WorkingSolution, left: list[int], budget: Budget | None, *, allowing: bool
) -> bool:
    """From the highest priority down, the displaced orders in their turn. Returns whether a route changed."""
    orders = solution.problem.deliveries
    waiting = [(-orders[delivery].priority, delivery) for delivery in left]
    if not waiting or max(orders[each].priority for each in left) <= min(order.priority for order in orders):
        return False
    heapify(waiting)
    displacement, changed = _Displacement(solution, budget, allowing), False
    while waiting and not (budget and budget.is_spent()):
        if (displaced := displacement.serve(heappop(waiting)[1])) is not None:
            changed = True
            for delivery in displaced:
                heappush(waiting, (-orders[delivery].priority, delivery))
    return changed


class _Displacement:
    """`bare` holds each route less its lowest orders, and is timed again only where their number changes."""

    def __init__(self, solution: WorkingSolution, budget: Budget | None, allowing: bool) -> None:
        self.solution, self.problem, self.budget, self.allowing = solution, solution.problem, budget, allowing
        self.bare = WorkingSolution(self.problem, [()] * len(solution.schedules), solution.prices)
        self.lower = [self._optional(vehicle) for vehicle in range(len(solution.schedules))]
        self.removed: dict[int, int] = {}

    def serve(self, delivery: int) -> list[int] | None:
        """The orders that made way for this one, or None if it fits nowhere."""
        orders, vehicles = self.problem.deliveries, []
        for vehicle in self.solution.takers(delivery):
            lower = self.lower[vehicle]
            while lower and orders[lower[-1]].priority >= orders[delivery].priority:
                lower.pop()
            if lower:
                self._strip(vehicle, len(lower))
                vehicles.append(vehicle)
        found = self.bare.cheapest(delivery, vehicles, allowing=self.allowing, budget=self.budget)
        return self._make_way(delivery, found.vehicle) if found else None

    def _make_way(self, delivery: int, vehicle: int) -> list[int] | None:
        """Takes off the lowest 1, 2, 4... until the order fits, and puts back those that still do."""
        solution, lower, old = self.solution, self.lower[vehicle], self.solution.schedules[vehicle]
        count, found = 0, None
        while not found and count < len(lower):
            self._strip(vehicle, count := min(len(lower), 2 * count or 1))
            found = self.bare.cheapest(delivery, [vehicle], allowing=self.allowing, budget=self.budget)
        if not found or not found.schedule.no_worse_than(old, allowing=self.allowing):
            return None
        solution.replace(vehicle, found.schedule)
        displaced = []
        for other in reversed(lower[:count]):
            if self.budget and self.budget.is_spent():
                solution.replace(vehicle, old)
                return None
            if again := solution.cheapest(other, allowing=self.allowing, budget=self.budget):
                solution.replace(again.vehicle, again.schedule)
                self._refresh(again.vehicle)
            else:
                displaced.append(other)
        self._refresh(vehicle)
        return displaced

    def _optional(self, vehicle: int) -> list[int]:
        """Of its route, the lowest priority first and of those the largest."""
        orders = self.problem.deliveries
        served = [
            each
            for each in deliveries_of(self.solution.schedules[vehicle].route)
            if not orders[each].required
        ]
        return sorted(served, key=lambda each: (orders[each].priority, [-part for part in orders[each].room]))

    def _refresh(self, vehicle: int) -> None:
        self.lower[vehicle] = self._optional(vehicle)
        self.removed.pop(vehicle, None)

    def _strip(self, vehicle: int, count: int) -> None:
        if self.removed.get(vehicle) != count:
            self.removed[vehicle], route = count, self.solution.schedules[vehicle].route
            route = without(self.problem, vehicle, route, set(self.lower[vehicle][:count]))
            self.bare.replace(vehicle, schedule(self.problem, vehicle, route))
