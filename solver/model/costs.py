"""What makes one plan better than another."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from solver.evaluation.schedule import Schedule
from solver.model.problem import Problem

TIE_BREAK = 1e-3  # of two plans that take as long, the shorter wins
EVEN_WITHIN = 0.05  # this far over the mean, a further second of work costs as much as a second's driving


class Prices(NamedTuple):
    """A route costs its distance, its work, and the square of its work past `fair_share`."""

    distance: float = 1.0
    work: float = 0.0
    overwork: float = 0.0
    fair_share: float = 0.0

    def cost(self, distance: Any, work: Any) -> Any:
        """Of one route, or of arrays of routes."""
        over = np.maximum(work - self.fair_share, 0.0)
        return self.distance * distance + self.work * work + self.overwork * over * over


def prices_for(problem: Problem, schedules: Sequence[Schedule] = ()) -> Prices:
    """`balanced` takes its fair share from the plan so far, and without one prices distance alone."""
    if problem.objective == "time":
        return Prices(distance=TIE_BREAK, work=1.0)
    work = sum(route.work for route in schedules)
    if problem.objective == "distance" or not work:
        return Prices()
    share = work / len(schedules)
    speed = max(1, sum(route.distance for route in schedules)) / max(1, sum(r.driving for r in schedules))
    return Prices(overwork=speed / (2 * EVEN_WITHIN * share), fair_share=share)


def rank(
    problem: Problem, prices: Prices, schedules: Sequence[Schedule], unassigned: Collection[int]
) -> tuple[float, ...]:
    """Lower is better: violations, the deliveries left out at each priority from the highest down, cost."""
    left_out = Counter(problem.deliveries[delivery].priority for delivery in unassigned)
    priorities = sorted({delivery.priority for delivery in problem.deliveries}, reverse=True)
    cost = sum(prices.cost(route.distance, route.work) for route in schedules)
    return (sum(route.excess for route in schedules), *(left_out[priority] for priority in priorities), cost)
