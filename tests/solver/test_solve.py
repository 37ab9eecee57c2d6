from dataclasses import replace

import pytest

from solver.insertion.reasons import Reason, explain
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Delivery, Load, Source, Underway, Vehicle
from solver.solve import solve
from tests.solver import checker
from tests.solver.days import random_day
from tests.solver.line import at, line_day, window

every_engine = pytest.mark.parametrize("engine", ["search", "ortools", "savings"])


def routes(solution):
    return [timed.route for timed in solution.schedules]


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


@every_engine
def test_a_watcher_that_raises_cancels(engine):
    def cancel(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(random_day(0, 30, 3, set()), engine=engine, seconds=600, watch=cancel)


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


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (Delivery(1, (600,)), Reason("too_large", 600, 500, "load", 0, dimension=0)),
        (Delivery(1, (1, 11)), Reason("too_large", 11, 10, "load", 0, dimension=1)),
        (Delivery(1, (300,)), Reason("fleet_full", 300, 200, "load", 0, dimension=0)),
        (Delivery(1, skills=frozenset("x")), Reason("missing_skill", vehicle=0, skills=frozenset("x"))),
        (Delivery(1, source=1), Reason("no_vehicle")),
        (
            Delivery(90, windows=window("08:00", "09:00")),
            Reason("window_unreachable", at("09:30"), at("09:00"), "clock", 0),
        ),
        (
            Delivery(10, windows=window("21:00", "22:00")),
            Reason("outside_shift", at("21:10"), at("17:00"), "clock", 0),
        ),
        (Delivery(1, service=at("02:00")), Reason("no_time_left", at("02:00"), measure="seconds")),
    ],
)
def test_the_reason_names_the_obstacle_with_its_numbers(order, reason):
    van = Vehicle(0, (500, 10), at("08:00"), at("17:00"))
    day = line_day([van], [Delivery(1, (300,), service=at("08:00")), order], sources=[Source(0), Source(5)])
    fleet = WorkingSolution(day, [(0,)])
    assert fleet.cheapest(1) is None
    assert explain(fleet, [1]) == {1: reason}
