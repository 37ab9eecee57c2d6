from dataclasses import replace

import numpy as np

from solver.budget import Budget
from solver.model.costs import prices_for
from solver.model.problem import Delivery, Problem, Source, Vehicle, deliveries_of
from solver.model.travel import StraightTravel
from solver.search.run import propose
from tests.solver.line import line_day
from tests.solver.search.proposals import proposal, task_for


def overbooked_day(seed):
    """Eight vans lack 12 to 19 units of room, and the doors also give empties back."""
    random = np.random.default_rng(seed)
    sizes, empties = random.integers(1, 11, 120).tolist(), random.integers(0, 10, 120).tolist()
    orders = [Delivery(at + 1, (sizes[at],), collect=(empties[at],)) for at in range(120)]
    vans = [Vehicle(0, ((sum(sizes) - 12) // 8,))] * 8
    towns = random.uniform(0, 20_000, (3, 10))[:, random.integers(10, size=121)]
    points = (towns + random.normal(0, 400, towns.shape)) * [[1], [1], [0]]
    return Problem(StraightTravel(points), [Source(0)], vans, orders)


def test_orders_that_cannot_fit_do_not_spoil_the_routes_of_the_others():
    with_them = without_them = 0
    for seed in range(4):
        task = task_for(overbooked_day(seed))
        schedules, day = proposal(task, 30_000, threads=2), task.problem
        served = [day.deliveries[index] for timed in schedules for index in deliveries_of(timed.route)]
        assert len(day.deliveries) - len(served) <= 3
        with_them += sum(timed.distance for timed in schedules)
        alone = proposal(task_for(replace(day, deliveries=served)), 30_000, threads=2)
        without_them += sum(timed.distance for timed in alone)
    assert with_them < 1.05 * without_them


def test_a_start_that_the_search_has_no_time_to_mend_is_returned_as_it_was():
    day = line_day([Vehicle(0, (1,))], [Delivery(place, (1,)) for place in (1, 2, 3)])
    task = replace(task_for(day), start=[(0, 1)])
    assert propose(task, prices_for(task.problem), Budget(-10.0)) == [(0, 1)]
