import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.solve import solve
from tests.solver import checker
from tests.solver.days import CONSTRAINTS, random_day

ENGINES = ("ortools", "savings")
seeds = st.integers(0, 2**32)
mixes = st.sets(st.sampled_from(CONSTRAINTS)) | st.just(set(CONSTRAINTS))
objectives = st.sampled_from(["distance", "time", "balanced"])


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_each_constraint_holds_alone(engine, constraint):
    problem = random_day(1, 24, 2, {constraint})
    solution = solve(problem, engine=engine, iterations=1000, threads=1)
    assert solution.engine == engine
    assert list(checker.faults(problem, solution)) == []


@pytest.mark.parametrize("engine", ENGINES)
@seeded(60)
@given(seeds, st.integers(0, 24), st.integers(1, 4), mixes, objectives)
def test_mixed_constraints_hold_and_nothing_that_fits_is_left_out(engine, seed, stops, vans, mix, objective):
    problem = random_day(seed, stops, vans, mix, objective)
    solution = solve(problem, engine=engine, iterations=1000, threads=1)
    assert list(checker.faults(problem, solution)) == []
