"""The search keeps its figures up to date step by step. They must be those of the exact schedule."""

import random

import numpy as np
import pytest

from solver.evaluation.schedule import schedule
from solver.model.costs import prices_for
from solver.model.problem import HORIZON
from solver.search.anneal import anneal
from solver.search.cooling import Cooling, settle
from tests.solver.days import CONSTRAINTS, never_easing, random_day
from tests.solver.search.proposals import first_plan, task_for

# The search is knowingly pessimistic about orders at one door.
EXACT = [name for name in CONSTRAINTS if name != "doors"]


def routes_met(day):
    """Each route of a hot search, broken ones too, at several moments: its record and its schedule."""
    task = task_for(day)
    if not task.vehicles:
        return
    search, layout, rounds = first_plan(task)
    Cooling(search, 600, warm=False).set(search, 0.0)
    search.states["blending"] = search.states["relief"] = 0
    for turn in range(4):
        anneal(search, 150)
        if turn == 3:
            settle(search, rounds)
        routes = layout.routes(search.nodes["next"])
        for record, vehicle in zip(search.routes, layout.vehicles, strict=False):
            yield record, schedule(task.problem, vehicle, routes[vehicle]), task.problem.vehicles[vehicle]


def count_agreeing(day):
    """Of the valid routes with stops. Fails at the first route that does not agree."""
    valid, day = 0, never_easing(day)
    several = any(len(order.windows) > 1 for order in day.deliveries)
    for record, exact, vehicle in routes_met(day):
        assert bool(record["late"] or record["overload"]) == bool(exact.violations)
        if exact.route and not exact.violations:
            valid += 1
            assert (record["distance"], record["tardy"]) == (exact.distance, exact.penalty)
            if (
                day.traffic.matters
                and (several or (vehicle.break_ and exact.waiting))
                and record["work"] > exact.work
            ):
                continue  # there the search tries neither a later window nor another leg for the break
            assert record["switches"] == exact.switches
            if day.has_buffers and (day.tolerated_lateness or vehicle.break_ or vehicle.max_work < HORIZON):
                continue  # there it only estimates how much of the buffers is used
            assert record["buffer_used"] == exact.buffer_used
            if day.pays_for_time(vehicle):
                rounding = 60 if day.margin else 10 if day.traffic.matters else 1
                assert record["work"] == pytest.approx(exact.work, abs=rounding)
            if not vehicle.underway and not exact.penalty and not day.margin:
                assert record["cost"] == pytest.approx(
                    prices_for(day).cost(exact), rel=2e-3 if day.traffic.matters else 1e-4
                )
    return valid


@pytest.mark.parametrize("constraint", EXACT)
@pytest.mark.parametrize("objective", ["distance", "cost"])
def test_times_and_costs_are_the_schedules_under_each_constraint(constraint, objective):
    constraints = [constraint, "rates", "windows"]
    assert sum(count_agreeing(random_day(seed, 14, 3, constraints, objective)) for seed in range(2)) >= 4


@pytest.mark.parametrize("objective", ["distance", "cost", "time", "vehicles"])
def test_times_and_costs_are_the_schedules_under_mixed_constraints(objective):
    days = (random_day(seed, 16, 4, random.Random(seed).sample(EXACT, 10), objective) for seed in range(15))
    assert sum(map(count_agreeing, days)) >= 60


def test_in_traffic_that_comes_and_goes_it_knows_what_is_valid_and_nearly_always_when_to_set_out():
    days = (random_day(seed, 14, 3, ["traffic", "windows", "breaks", "speeds"], "time") for seed in range(10))
    met = [(record.copy(), exact) for day in days for record, exact, _ in routes_met(day)]
    assert all(bool(record["late"]) == bool(exact.violations) for record, exact in met)
    gains = [record["work"] - exact.work for record, exact in met if exact.route and not exact.violations]
    assert np.mean(np.abs(gains) <= 10) >= 0.95
