"""Several plans that are crossed, and one plan searched in regions."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from solver.model.problem import Delivery, Pickup, Vehicle, deliveries_of
from solver.search import loader
from solver.search.anneal import anneal
from solver.search.cooling import Cooling
from solver.search.operators.construction import set_routes
from solver.search.operators.graft import graft
from solver.search.parallel import crossover
from solver.search.parallel.plans import Plan, differing_part
from solver.search.parallel.population import plans_for
from solver.search.parallel.regions import Regions
from solver.search.parallel.team import Team
from tests.solver.days import CONSTRAINTS, random_day
from tests.solver.line import line_day
from tests.solver.search.proposals import first_plan, proposal, task_for


def plan_of(search, links):
    set_routes(search, links)
    search.states["best_missing"] = np.iinfo(np.int64).max
    anneal(search, 0)
    return Plan.best_of(search)


def test_crossing_keeps_the_better_plan_in_each_region(monkeypatch):
    monkeypatch.setattr(crossover, "_EMPTYING", 0)
    monkeypatch.setattr(crossover, "_EFFORT", 0)  # so that only the donor's routes can help
    day = line_day([Vehicle(0, (2,))] * 4, [Delivery(place, (1,)) for place in (1, 2, 8, 9, 51, 52, 58, 59)])
    search, layout, rounds = first_plan(task_for(day), 5000)
    routes = [(0, 1), (2, 3), (4, 6), (5, 7)], [(0, 2), (1, 3), (4, 5), (6, 7)]
    plans = [plan_of(search, layout.links(each)) for each in routes]
    cooling, team = Cooling(search, 5000, warm=True), Team(search, 1, None, repeatable=True)
    best = crossover.Crossover(plans, team, cooling, rounds).best_plan(np.random.default_rng(0))
    assert sorted(layout.routes(best.links)) == [(0, 1), (2, 3), (4, 5), (6, 7)]


def test_equal_plans_differ_in_no_part():
    search, _, _ = first_plan(task_for(random_day(0, 20, 4, ["weight"])))
    assert differing_part(Plan.best_of(search), Plan.best_of(search), np.random.default_rng(0)) is None


@pytest.mark.parametrize("seed", range(4))
def test_a_graft_doubles_no_stop_and_divides_no_shipment(seed):
    day = random_day(seed, 40, 6, ["shipments", "returns", "trips", "weight", "windows"])
    search, layout, _ = first_plan(task_for(day))
    donor, chance = Plan.best_of(search), np.random.default_rng(seed)
    search.states["temperature"] *= 30
    anneal(search, 3000)
    plan = plan_of(search, search.nodes["next"].copy())
    for _ in range(10):
        part = differing_part(plan, donor, chance)
        set_routes(search, plan.links)
        graft(search, part.own, donor.links, part.other)
        routes = layout.routes(search.nodes["next"])
        served = [order for route in routes for order in deliveries_of(route)]
        assert len(served) == len(set(served))
        for route in routes:
            shipments = {order for order in deliveries_of(route) if day.deliveries[order].pickup}
            assert shipments == {step.delivery for step in route if isinstance(step, Pickup)}


@pytest.mark.parametrize("seed", range(6))
def test_crossed_plans_keep_every_constraint_and_repeat_exactly(seed):
    mix = random.Random(seed).sample([name for name in CONSTRAINTS if name != "no_road"], 12)
    task, threads = task_for(random_day(seed, 12, 4, [*mix, "rates"], "cost")), 1 + seed % 2
    assert plans_for(40_000, 2 * len(task.problem.deliveries), threads) > 1
    first, again = (proposal(task, 40_000, threads=threads) for _ in range(2))
    assert first == again
    served = [order for timed in first for order in deliveries_of(timed.route)]
    assert len(set(served)) == len(served) > 5
    assert not any(timed.violations for timed in first)


def test_an_idle_vehicle_gets_the_prices_that_the_regions_have_reached():
    task = task_for(random_day(0, 120, 16, ["windows", "weight"]))
    search, _, _ = first_plan(task)
    Cooling(search, 1000, warm=False).set(search, 0.0)
    before, chance = search.states["late_price"].item(), np.random.default_rng(0)
    with ThreadPoolExecutor(2) as pool:
        regions = Regions(search, chance.random((120, 2)), Team(search, 2, pool, repeatable=True), chance)
        for _ in range(10):
            regions.anneal(2000)
    typical = np.exp(np.log(search.routes["late_price"][search.routes["stops"] > 0]).mean())
    assert abs(np.log(search.states["late_price"].item() / typical)) < abs(np.log(before / typical)) / 2


def test_warming_up_reaches_the_crossing_so_that_no_plan_has_to_compile_it(monkeypatch):
    grafts = []
    monkeypatch.setattr(crossover, "graft", lambda *arguments: grafts.append(graft(*arguments)))
    loader._warm_up()
    assert grafts
