"""Random days, judged by a checker that shares no logic with the solver."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.evaluation.rank import rank
from solver.insertion.reasons import explain
from solver.insertion.solution import WorkingSolution
from solver.model.costs import prices_for
from solver.model.travel import MatrixTravel
from solver.solve import solve
from tests.solver import checker
from tests.solver.days import CONSTRAINTS, random_day

ENGINES = ("search", "ortools", "savings")
seeds = st.integers(0, 2**32)
objectives = st.sampled_from(["distance", "time", "balanced"])


def mixes(constraints=CONSTRAINTS):
    return st.lists(st.booleans(), min_size=len(constraints), max_size=len(constraints)).map(
        lambda chosen: {name for name, used in zip(constraints, chosen, strict=True) if used}
    )


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("travel", ["straight", "asymmetric"])
@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_each_constraint_holds_alone(engine, travel, constraint):
    problem = random_day(1, 24, 2, {constraint, travel})
    solution = solve(problem, engine=engine, iterations=1000, threads=1)
    assert solution.engine == engine
    assert list(checker.faults(problem, solution)) == []


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=70)
@given(seeds, st.integers(0, 24), st.integers(1, 4), mixes(), objectives)
def test_mixed_constraints_hold_and_nothing_that_fits_is_left_out(engine, seed, stops, vans, mix, objective):
    problem = random_day(seed, stops, vans, mix, objective)
    solution = solve(problem, engine=engine, iterations=1000, threads=1)
    assert list(checker.faults(problem, solution)) == []


@settings(max_examples=8)
@given(seeds, mixes(), objectives)
def test_threads_keep_every_constraint_and_repeat_exactly(seed, mix, objective):
    problem = random_day(seed, 100, 12, mix, objective)
    first, again = (solve(problem, iterations=3000, threads=2, seed=seed) for _ in range(2))
    assert first == again
    assert list(checker.faults(problem, first)) == []


def without_shortcuts(problem):
    """The same day where no detour is shorter or quicker than the direct leg, as on real roads."""
    if not isinstance(problem.travel, MatrixTravel):
        return problem
    tables = [problem.travel.distance, problem.travel.duration]
    for via in range(len(tables[0])):
        tables = [np.minimum(table, table[:, [via]] + table[[via]]) for table in tables]
    return replace(problem, travel=MatrixTravel(*tables))


@settings(max_examples=60)
@given(
    seeds,
    st.integers(1, 7),
    st.integers(1, 3),
    mixes([name for name in CONSTRAINTS if name not in ("doors", "no_road", "underway")]),
    st.sampled_from(["distance", "time"]),
)
def test_the_search_matches_brute_force(seed, stops, vans, mix, objective):
    if objective == "time" or mix & {"max_work", "breaks"}:  # the search does not set out for a later window
        mix = mix - {"several_windows"}
    slow = "trips" in mix or objective == "time"
    problem = without_shortcuts(random_day(seed, min(stops, 5) if slow else stops, vans, mix, objective))
    solution = solve(problem, iterations=10_000, threads=1)
    cost = sum(route.work if objective == "time" else route.distance for route in solution.schedules)
    assert checker.score(problem, solution.unassigned, cost) == checker.brute_force(problem)


@settings(max_examples=30)
@given(seeds, mixes(), st.sampled_from(["distance", "time"]), st.sampled_from(ENGINES))
def test_planning_again_is_never_worse(seed, mix, objective, engine):
    problem = random_day(seed, 30, 3, mix, objective)
    old = solve(problem, iterations=3000, threads=1)
    new = solve(problem, [route.route for route in old.schedules], engine=engine, iterations=1, seed=1)
    new_rank, old_rank = (rank(problem, prices_for(problem), s.schedules, s.unassigned) for s in (new, old))
    assert new_rank <= old_rank


@settings(max_examples=40)
@given(seeds, mixes([name for name in CONSTRAINTS if name not in ("no_road", "underway")]))
def test_a_reason_blames_the_other_orders_only_if_the_order_could_be_served_alone(seed, mix):
    problem = random_day(seed, 20, 2, mix - {"breaks"})
    solution = solve(problem, iterations=300, threads=1)
    fleet = WorkingSolution(problem, [route.route for route in solution.schedules])
    for delivery, reason in explain(fleet, solution.unassigned).items():
        alone = any(checker.least_work(problem, van, (delivery,)) is not None for van in range(2))
        assert alone == (reason.code in ("fleet_full", "no_time_left"))
        if reason.measure and reason.code != "no_time_left":
            assert reason.needed > reason.available
