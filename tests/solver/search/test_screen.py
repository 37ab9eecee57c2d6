"""The screen prices many gaps at once. It must never hide the cheapest."""

import numpy as np
import pytest

from solver.evaluation.schedule import schedule
from solver.model.costs import prices_for
from solver.search.operators.construction import insert_orders, set_routes
from solver.search.state import geography
from tests.solver.days import random_day
from tests.solver.search.proposals import first_plan, task_for


def cost_of(day, routes):
    schedules = [schedule(day, vehicle, route) for vehicle, route in enumerate(routes)]
    return None if any(each.violations for each in schedules) else sum(map(prices_for(day).cost, schedules))


def with_order_anywhere(routes, order):
    for vehicle, route in enumerate(routes):
        for gap in range(len(route) + 1):
            yield [*routes[:vehicle], (*route[:gap], order, *route[gap:]), *routes[vehicle + 1 :]]


@pytest.mark.parametrize("largest_matrix", [0, 500])
@pytest.mark.parametrize(
    ("constraints", "objective"),
    [
        (["weight"], "distance"),
        (["weight", "windows", "skills"], "distance"),
        (["weight", "windows", "asymmetric"], "distance"),
        (["weight", "units", "returns", "speeds", "windows"], "distance"),
        (["windows", "shifts"], "time"),
    ],
)
def test_an_order_goes_to_the_cheapest_valid_gap(constraints, objective, largest_matrix, monkeypatch):
    monkeypatch.setattr(geography, "_LARGEST_MATRIX", largest_matrix)
    task = task_for(random_day(2, 30, 4, constraints, objective))
    search, layout, _ = first_plan(task)
    day, whole = task.problem, layout.routes(search.nodes["next"])
    served = [order for route in whole for order in route]
    assert len(served) > 15
    for order in served[::2]:
        rest = [tuple(step for step in route if step != order) for route in whole]
        set_routes(search, layout.links(rest))
        insert_orders(search, np.array([layout.node_of[order]], np.uint32), False)
        cheapest = min(filter(None, (cost_of(day, each) for each in with_order_anywhere(rest, order))))
        assert cost_of(day, layout.routes(search.nodes["next"])) == pytest.approx(cheapest)
