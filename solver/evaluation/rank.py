"""What makes one plan better than another."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from solver.evaluation.schedule import Schedule
from solver.evaluation.violations import Excess, total_excess
from solver.model.costs import Prices
from solver.model.problem import Problem


class Rank(NamedTuple):
    """Of two plans, the one that sorts first is better."""

    excess: Excess
    left_out: list[int]  # the priority of each order, from the highest down
    penalty: int  # seconds of allowed lateness and overtime
    vehicles: int  # counted only if the objective is the fewest
    cost: float


def rank(
    problem: Problem, prices: Prices, schedules: Sequence[Schedule], unassigned: Collection[int]
) -> Rank:
    return Rank(
        total_excess(route.excess for route in schedules),
        sorted((problem.deliveries[delivery].priority for delivery in unassigned), reverse=True),
        sum(route.penalty for route in schedules),
        sum(route.used for route in schedules) if prices.vehicle else 0,
        sum(map(prices.cost, schedules)),
    )
