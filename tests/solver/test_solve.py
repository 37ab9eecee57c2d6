from dataclasses import replace

import pytest

from solver.evaluation.schedule import schedule
from solver.model.problem import Activity, Delivery, Load, Pickup, Rates, Source, Underway, Vehicle
from solver.solve import solve
from tests.solver import checker
from tests.solver.days import random_day
from tests.solver.line import at, every_engine, line_day, routes, window


@every_engine
def test_no_number_of_lower_orders_outweighs_one_higher(engine):
    orders = [Delivery(1, (1,)) for _ in range(40)] + [Delivery(190, (40,), priority=1)]
    assert routes(solve(line_day([Vehicle(0, (40,))], orders), engine=engine, iterations=2000)) == [(40,)]


def test_more_orders_beat_a_shorter_route():
    orders = [Delivery(1, (100,)), Delivery(150, (50,)), Delivery(160, (50,))]
    assert solve(line_day([Vehicle(0, (100,))], orders), iterations=2000).unassigned == [0]


def test_a_fleet_with_no_room_to_spare_serves_everything():
    weights = [part for first in range(26, 38) for part in (first, 35, 65 - first)]
    orders = [Delivery(1 + 37 * index % 150, (grams,)) for index, grams in enumerate(weights)]
    assert solve(line_day([Vehicle(0, (100,))] * 12, orders), iterations=30_000, threads=1).unassigned == []


@every_engine
def test_one_door_is_split_only_if_capacity_forces_it(engine):
    orders = [Delivery(10, (30,), door=1), Delivery(10, (30,), door=1), *[Delivery(20, (80,), door=2)] * 2]
    solution = solve(line_day([Vehicle(0, (100,))] * 4, orders), engine=engine, iterations=2000)
    assert sorted(sorted(route) for route in routes(solution) if route) == [[0, 1], [2], [3]]


@every_engine
def test_a_locked_route_stays_and_a_pin_holds(engine):
    day = line_day(
        [Vehicle(0, locked=True), Vehicle(0), Vehicle(0)],
        [*map(Delivery, (30, 10, 20)), Delivery(5, vehicle=2)],
    )
    assert routes(solve(day, [(0, 1, 2), (), ()], engine=engine, iterations=500)) == [(0, 1, 2), (), (3,)]


def test_parcels_aboard_stay_and_are_put_in_the_order_that_is_least_late():
    van = Vehicle(0, underway=Underway(50, at("11:00"), at("08:00")))
    orders = [
        Delivery(100, windows=window("08:00", "16:00"), vehicle=0, aboard=True),
        Delivery(40, windows=window("08:00", "11:05"), vehicle=0, aboard=True),
    ]
    solution = solve(line_day([van, Vehicle(0)], orders), [(0, 1), ()], iterations=500)
    assert (routes(solution), solution.schedules[0].excess.seconds) == ([(1, 0), ()], 300)


def test_a_stranded_parcel_is_fetched_before_it_is_delivered():
    day = line_day([Vehicle(0)], [Delivery(10, source=1)], sources=[Source(0), Source(30, stranded=True)])
    assert routes(solve(day, iterations=100)) == [(Load(1), 0)]


@pytest.mark.parametrize("seed", range(5))
def test_balanced_evens_the_work_and_reports_what_it_adds(seed):
    day = random_day(seed, 20, 2, set(), "balanced")
    even, short = solve(day, iterations=20_000), solve(replace(day, objective="distance"), iterations=20_000)
    works = sorted(timed.work for timed in even.schedules)
    assert works[1] <= 1.1 * works[0]
    assert even.extra_distance == sum(
        a.distance - b.distance for a, b in zip(even.schedules, short.schedules, strict=True)
    )


@pytest.mark.parametrize("engine", ["search", "ortools"])
def test_a_watcher_can_stop_early_and_keep_a_whole_plan(engine):
    day = random_day(0, 60, 9, {"weight", "windows"})
    solution = solve(day, engine=engine, seconds=600, watch=lambda progress: progress.distance is not None)
    assert list(checker.faults(day, solution)) == []


def test_a_day_too_large_for_a_matrix_is_planned_on_the_same_legs():
    day = random_day(0, 2100, 150, {"windows", "weight", "open_routes"})
    solution = solve(day, iterations=2000)
    assert not any(timed.violations for timed in solution.schedules)
    assert sum(map(len, routes(solution))) == 2100 - len(solution.unassigned) > 1900


@every_engine
def test_a_van_kept_at_home_calls_at_its_depot_to_load_and_to_unload(engine):
    van = Vehicle(0, start=30, end=30)
    days = [Delivery(10)], [Delivery(10, collect=(1,))], [Delivery(10, pickup=Activity(20))]
    found = [routes(solve(line_day([van], orders), engine=engine, iterations=200))[0] for orders in days]
    assert found == [(Load(0), 0), (Load(0), 0, Load(0)), (Pickup(0), 0)]


def test_a_vehicle_under_way_collects_without_going_home_and_goes_home_when_full():
    van = Vehicle(
        0, (10,), max_trips=9, underway=Underway(50, at("11:00"), at("08:00"), (6,), collected=True)
    )
    orders = [[Delivery(60, collect=(weight,), collect_only=True)] for weight in (4, 5)]
    assert [routes(solve(line_day([van], each), iterations=200)) for each in orders] == [
        [(0,)],
        [(Load(0), 0)],
    ]


@every_engine
def test_the_fewest_vehicles_may_cost_more(engine):
    small, large = Vehicle(0, (1,), rates=Rates(1, 1e-4)), Vehicle(0, (2,), rates=Rates(500, 1e-4))
    days = (line_day([small, small, large], [Delivery(10, (1,))] * 2, each) for each in ("cost", "vehicles"))
    cheapest, fewest = (solve(day, engine=engine, iterations=2000).schedules for day in days)
    assert [timed.cost for timed in fewest] == [0, 0, 502]
    assert engine != "search" or [timed.cost for timed in cheapest] == [3, 3, 0]


EARLY = [
    Delivery(30, service=120, windows=window("00:00", "00:30")),
    Delivery(31, service=300, windows=window("00:00", "00:31")),
]


@every_engine
def test_lateness_is_used_only_to_serve_more_and_as_little_as_will_do(engine):
    one, two = (
        solve(line_day([Vehicle(0)] * n, EARLY, max_late=900), engine=engine, iterations=2000) for n in (1, 2)
    )
    assert [(stop.step, stop.late) for stop in one.schedules[0].stops] == [(0, 0), (1, 120)]
    assert (one.schedules[0].violations, one.unassigned) == ((), [])
    assert [(len(timed.route), timed.penalty) for timed in two.schedules] == [(1, 0), (1, 0)]


@pytest.mark.parametrize(("max_late", "penalties", "violations"), [(300, 1, 0), (299, 0, 1)])
def test_a_second_past_the_allowed_lateness_is_a_violation(max_late, penalties, violations):
    day = line_day([Vehicle(0)], [Delivery(15, windows=window("00:00", "00:10"))], max_late=max_late)
    timed = schedule(day, 0, (0,))
    assert (len(timed.penalties), len(timed.violations)) == (penalties, violations)


@every_engine
def test_overtime_serves_an_order_only_within_its_allowance(engine):
    day = line_day([Vehicle(0, shift_end=at("01:00"))], [Delivery(35), Delivery(41)], max_overtime=1200)
    solution = solve(day, engine=engine, iterations=2000)
    assert (solution.unassigned, solution.schedules[0].overtime) == ([1], 600)


def test_a_route_keeps_its_accepted_lateness_and_insertion_adds_none():
    orders = [*EARLY, Delivery(5, service=60, windows=window("00:00", "00:10")), Delivery(5, service=60)]
    solution = solve(line_day([Vehicle(0)], orders, max_late=900), [(0, 1)], iterations=0)
    assert (routes(solution), solution.schedules[0].penalty, solution.unassigned) == ([(0, 1, 3)], 120, [2])
