"""Random days, judged by a checker that shares no logic with the solver."""

import random
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.budget import Budget
from solver.engine_choice import engine_for
from solver.engines.contract import features_of
from solver.evaluation.loads import with_unloading
from solver.evaluation.rank import rank
from solver.evaluation.schedule import schedule
from solver.insertion.reasons import explain
from solver.insertion.solution import WorkingSolution
from solver.model.costs import prices_for
from solver.model.problem import Load, Objective, Pickup, Source, deliveries_of
from solver.model.travel import MatrixTravel
from solver.repair import repair
from solver.solve import solve
from tests.solver import checker, optimum
from tests.solver.days import CONSTRAINTS, never_easing, random_day

ENGINES = ("search", "ortools", "savings")
seeds = st.integers(0, 2**32)
objectives = st.sampled_from(get_args(Objective))


def mixes(constraints=CONSTRAINTS):
    return st.lists(st.booleans(), min_size=len(constraints), max_size=len(constraints)).map(
        lambda chosen: {name for name, used in zip(constraints, chosen, strict=True) if used}
    )


def day_with(constraint, travel, stops=24):
    """With whatever the constraint needs in order to bind."""
    company = {"allowances": {"windows", "shifts"}, "margin": {"windows", "rates"}, "speeds": {"windows"}}
    company |= {"traffic": {"windows"}, "buffers": {"windows"}}
    mix = {constraint, travel} | company.get(constraint, set())
    return plausible(random_day(1, stops, 2, mix, "cost" if "rates" in mix else "distance"))


def plausible(problem):
    """Insertion screens the ends of a shipment apart, so it misses one that only fits as a shortcut."""
    return without_shortcuts(problem) if any(order.pickup for order in problem.deliveries) else problem


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("travel", ["straight", "asymmetric"])
@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_each_constraint_holds_alone(engine, travel, constraint):
    problem = day_with(constraint, travel)
    solution = solve(problem, engine=engine, iterations=1000, threads=1)
    assert solution.engine == engine
    assert list(checker.faults(problem, solution)) == []


@pytest.mark.parametrize("name", ENGINES)
@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_an_engines_own_proposal_keeps_what_it_models_and_serves_many(name, constraint):
    problem = replace(day_with(constraint, "straight"), max_late=0, max_overtime=0)
    engine, start = engine_for(name, 1000, lambda progress: False), repair(problem, [(), ()])
    subproblem = engine.subproblem(start)
    if not subproblem.vehicles:
        assert not features_of(problem) <= engine.models
        return
    own = subproblem.problem
    routes = engine.propose(subproblem, prices_for(problem), Budget(0, iterations=2000))
    served = [delivery for route in routes for delivery in deliveries_of(route)]
    by_insertion = len(own.deliveries) - len(solve(own, iterations=0).unassigned)
    assert len(set(served)) == len(served) >= (0.6 if name == "search" else 0.3) * by_insertion > 0
    if features_of(own) | ({"traffic"} & features_of(problem)) <= engine.models:
        for vehicle, route in zip(
            subproblem.vehicles,
            map(subproblem.in_day(routes, start.routes).__getitem__, subproblem.vehicles),
            strict=True,
        ):
            assert checker.least_work(problem, vehicle, route) is not None


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=30)
@given(seeds, st.integers(0, 24), st.integers(1, 4), mixes(), objectives)
def test_mixed_constraints_hold_and_nothing_that_fits_is_left_out(engine, seed, stops, vans, mix, objective):
    problem = plausible(random_day(seed, stops, vans, mix, objective))
    solution = solve(problem, engine=engine, iterations=1000, threads=1)
    assert list(checker.faults(problem, solution)) == []


@settings(max_examples=150)
@given(seeds, mixes(), objectives)
def test_the_schedule_and_the_checker_agree_on_any_route(seed, mix, objective):
    problem, rng = random_day(seed, 6, 1, mix, objective), random.Random(seed)
    for _ in range(20):
        orders = rng.sample(range(6), rng.randrange(1, 4))
        steps = [*orders, *(Pickup(each) for each in orders if problem.deliveries[each].pickup)]
        steps += [Load(problem.vehicles[0].depot)] * rng.randrange(2)
        route = tuple(rng.sample(steps, len(steps)))
        if route[0] != Load(problem.vehicles[0].depot) or not problem.vehicles[0].starts_at_depot:
            timed = schedule(problem, 0, route)
            assert bool(timed.violations or timed.penalties) == (
                checker.least_work(problem, 0, route, claimed=timed.begin) is None
            )


@settings(max_examples=40)
@given(seeds, mixes(["several_windows", "breaks", "doors", "trips", "ready", "shifts"]))
def test_leaving_later_saves_work_and_takes_nothing_from_the_margin(seed, mix):
    day = random_day(seed, 12, 1, mix | {"windows"})
    (early,) = solve(day, iterations=0).schedules
    late = schedule(replace(day, objective="time", margin=600), 0, early.route)
    assert (late.violations, late.work <= early.work) == ((), True)
    starts = {stop.step: stop.start for stop in early.stops}
    for stop in late.stops:
        if isinstance(stop.step, int) and stop.start > starts[stop.step]:
            assert any(
                opens <= stop.start <= closes - 600 for opens, closes in day.deliveries[stop.step].windows
            )


@settings(max_examples=4)
@given(seeds, mixes(), objectives)
def test_threads_keep_every_constraint_and_repeat_exactly(seed, mix, objective):
    problem = random_day(seed, 100, 12, mix, objective)
    first, again = (solve(problem, iterations=3000, threads=2, seed=seed) for _ in range(2))
    assert first == again
    assert list(checker.faults(problem, first)) == []


def without_shortcuts(problem):
    """The same day where no detour is shorter or quicker than the direct leg, as on real roads."""

    def direct(travel):
        if not isinstance(travel, MatrixTravel):
            return travel
        tables = [travel.distance, travel.duration]
        for via in range(len(tables[0])):
            tables = [np.minimum(table, table[:, [via]] + table[[via]]) for table in tables]
        return MatrixTravel(*tables)

    return problem.with_roads(direct)


def matches_brute_force(problem):
    prices = prices_for(problem)
    found = optimum.score(problem, prices, solve(problem, iterations=20_000, threads=1))
    rounded = problem.traffic.matters or (problem.objective == "time" and prices.switch + prices.buffer)
    return found == pytest.approx(optimum.brute_force(problem, prices), rel=2e-3 if rounded else 1e-6)


def small_day(seed, stops, vans, mix, objective):
    if mix & {"traffic", "allowances"}:
        mix = mix - {"several_windows"}  # there the search does not set out for a later window
    if "buffers" in mix:
        mix = mix - {"allowances", "several_windows"}  # the search gives up buffers before it is late
    if mix & {"allowances", "buffers"}:
        mix = mix - {"max_work", "breaks"}  # as `optimum.lateness` needs
    most = 3 if "shipments" in mix else 4 if mix & {"trips", "homes"} else 6 if objective == "distance" else 5
    mix = mix if objective in ("distance", "time") else mix | {"rates"}
    day = without_shortcuts(random_day(seed, min(stops, most), vans, mix, objective))
    return day if objective == "distance" and "max_work" not in mix else never_easing(day)


EXACT = [name for name in CONSTRAINTS if name not in ("doors", "no_road", "underway", "margin")]


@pytest.mark.parametrize("constraint", EXACT)
def test_the_search_matches_brute_force_on_each_constraint(constraint):
    mix = {constraint} | (
        {"windows", "shifts"} if constraint in ("allowances", "traffic", "buffers") else set()
    )
    for seed, objective in enumerate(("distance", "cost", "vehicles")):
        assert matches_brute_force(small_day(seed, 5, 2, mix, objective))


@pytest.mark.parametrize("objective", ["distance", "time", "cost"])
@pytest.mark.parametrize("company", [(), ("windows", "shifts"), ("max_work", "returns"), ("trips", "ready")])
def test_the_search_matches_brute_force_with_several_windows_and_breaks(objective, company):
    mix = {"several_windows", "breaks", *company}
    days = [small_day(seed, 5, 1 + seed % 2, mix, objective) for seed in range(2, 5)]
    assert sum(len(order.windows) > 1 for day in days for order in day.deliveries) >= 3
    assert all(map(matches_brute_force, days))


@settings(max_examples=60)
@given(
    seeds,
    st.integers(1, 7),
    st.integers(1, 3),
    mixes(EXACT),
    st.sampled_from(["distance", "time", "cost", "vehicles"]),
)
def test_the_search_matches_brute_force(seed, stops, vans, mix, objective):
    assert matches_brute_force(small_day(seed, stops, vans, mix, objective))


@settings(max_examples=12)
@given(seeds, mixes(), st.sampled_from(["distance", "time", "cost", "vehicles"]), st.sampled_from(ENGINES))
def test_planning_again_is_never_worse(seed, mix, objective, engine):
    problem = random_day(seed, 30, 3, mix, objective)
    old = solve(problem, iterations=3000, threads=1)
    new = solve(problem, [route.route for route in old.schedules], engine=engine, iterations=1, seed=1)
    new_rank, old_rank = (rank(problem, prices_for(problem), s.schedules, s.unassigned) for s in (new, old))
    assert new_rank <= old_rank


@settings(max_examples=40)
@given(seeds, mixes([name for name in CONSTRAINTS if name not in ("no_road", "underway", "allowances")]))
def test_a_reason_blames_the_other_orders_only_if_the_order_could_be_served_alone(seed, mix):
    problem = without_shortcuts(random_day(seed, 20, 2, mix - {"breaks"}))
    solution = solve(problem, iterations=300, threads=1)
    fleet = WorkingSolution(problem, [route.route for route in solution.schedules])
    for delivery, reason in explain(fleet, solution.unassigned).items():
        alone = any(
            checker.least_work(problem, index, route, claimed=schedule(problem, index, route).begin)
            is not None
            for index, van in enumerate(problem.vehicles)
            for route in checker.with_delivery(problem, van, (), delivery)
        )
        assert reason.code in ("max_stops", "max_distance") or alone == (
            reason.code in ("fleet_full", "no_time_left")
        )
        if reason.measure and reason.code != "no_time_left":
            assert reason.needed > reason.available


@settings(max_examples=40)
@given(
    seeds,
    mixes([name for name in CONSTRAINTS if name not in ("no_road", "depots", "allowances")]),
    objectives,
)
def test_a_stranded_parcel_is_left_out_only_if_no_route_can_fetch_it(seed, mix, objective):
    day = without_shortcuts(random_day(seed, 8, 2, mix, objective))
    orders = [
        replace(order, source=1) if order.from_source and index % 2 else order
        for index, order in enumerate(day.deliveries)
    ]
    day = replace(day, sources=[*day.sources, Source(3, 300, stranded=True)], deliveries=orders)
    solution = solve(day, iterations=300, threads=1)
    for vehicle, timed in enumerate(solution.schedules):
        assert not timed.violations or day.vehicles[vehicle].underway
        route, gaps = timed.route, range(len(timed.route) + 1)
        for delivery in (
            each for each in solution.unassigned if orders[each].source == 1 and not timed.violations
        ):
            for call, door in combinations_with_replacement(gaps, 2):
                steps = (*route[:call], Load(1), *route[call:door], delivery, *route[door:])
                assert schedule(day, vehicle, with_unloading(day, day.vehicles[vehicle], steps)).violations
