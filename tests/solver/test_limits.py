"""The limit and cancelling, measured in work: the clock here moves only when a stop is timed or screened."""

import random
import time
from dataclasses import replace
from itertools import pairwise

import pytest

from solver.budget import Budget
from solver.evaluation import schedule
from solver.insertion.candidates import InsertionFilter
from solver.insertion.reasons import explain
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Break, Delivery, Vehicle
from solver.repair import insert_unassigned
from solver.solve import solve
from tests.solver.days import random_day
from tests.solver.line import at, every_engine, line_day, routes

STOP_S, SCREEN_S = 1e-4, 5e-3


class Work:
    seconds = 0.0


@pytest.fixture
def work(monkeypatch):
    done, timing, placements = Work(), schedule._timing, InsertionFilter.placements

    def timed(problem, vehicle, itinerary):
        done.seconds += STOP_S * len(itinerary.visits)
        return timing(problem, vehicle, itinerary)

    def screened(self, gaps):
        done.seconds += SCREEN_S
        return placements(self, gaps)

    monkeypatch.setattr(schedule, "_timing", timed)
    monkeypatch.setattr(InsertionFilter, "placements", screened)
    monkeypatch.setattr(time, "perf_counter", lambda: done.seconds)
    return done


def crowded_day(count, priorities):
    """Close orders of two minutes that are ready at three times, for two vans with a break."""
    rng, lunch = random.Random(1), Break(1800, at("11:30"), at("14:00"))
    readies = at("07:00"), at("09:00"), at("10:00")
    orders = [
        Delivery(
            rng.randrange(1, 6), (1,), 120, priority=rng.randrange(priorities), ready=rng.choice(readies)
        )
        for _ in range(count)
    ]
    return line_day([Vehicle(0, (), at("08:00"), at("13:00"), break_=lunch)] * 2, orders)


@pytest.mark.parametrize("priorities", [3, 10**6])
@pytest.mark.parametrize("options", [{"engine": "savings"}, {"iterations": 0}])
def test_a_day_with_too_many_orders_ends_within_its_limit_and_says_so(work, priorities, options):
    solution = solve(crowded_day(500, priorities), seconds=2, **options)
    assert 1.5 < work.seconds < 2 * 1.1 + 0.5
    assert "Time ran out" in solution.note
    assert any(routes(solution))
    assert not any(timed.violations for timed in solution.schedules)


def test_no_phase_works_for_long_without_asking_the_watcher(work):
    asked = [0.0]

    def watch(progress):
        asked.append(work.seconds)

    day = crowded_day(300, 3)
    broken = [tuple(range(120)), ()]
    solution = solve(day, broken, engine="savings", seconds=20, watch=watch)
    explain(WorkingSolution(day, routes(solution)), solution.unassigned, Budget(0, watch=watch))
    assert work.seconds > 4
    assert max(later - earlier for earlier, later in pairwise([*asked, work.seconds])) < 0.5


def test_many_priorities_cost_little_more_than_few(work):
    spent = []
    for priorities in (3, 10**6):
        day = random_day(0, 400, 8, {"weight"})
        rng = random.Random(0)
        vans = [replace(van, capacity=(100_000,)) for van in day.vehicles]
        orders = [replace(order, priority=rng.randrange(priorities)) for order in day.deliveries]
        work.seconds = 0
        insert_unassigned(WorkingSolution(replace(day, vehicles=vans, deliveries=orders), [()] * 8))
        spent.append(work.seconds)
    assert spent[1] < 1.5 * spent[0]


def test_the_time_starts_once_travel_times_are_in(work):
    day = random_day(0, 60, 4, {"asymmetric"})

    class SlowRoads:
        def legs(self, origins, destinations):
            work.seconds += 10
            return day.travel.legs(origins, destinations)

    slow, quick = (
        solve(each, engine="savings", seconds=5) for each in (replace(day, travel=SlowRoads()), day)
    )
    assert slow == quick


@every_engine
@pytest.mark.parametrize("iterations", [None, 0])
def test_a_watcher_that_raises_cancels(engine, iterations):
    def cancel(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(random_day(0, 30, 3, set()), engine=engine, seconds=600, iterations=iterations, watch=cancel)


def test_stopping_at_once_still_gives_a_plan(work):
    day = random_day(0, 300, 30, set())
    assert solve(day, engine="savings", seconds=600, watch=lambda progress: True).unassigned == []
