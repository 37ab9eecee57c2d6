"""Among plans of equal cost, the one that a driver expects."""

import numpy as np
import pytest

from solver.budget import Budget
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Delivery, Problem, Rates, Source, Vehicle
from solver.model.travel import MatrixTravel
from solver.polish import serve_at_first_pass
from solver.solve import solve
from tests.solver.line import at, every_engine, line_day, routes, window


def street(*metres):
    """Places along one street. Legs are rounded, so the way back is a metre shorter past place 2."""
    legs = abs(np.subtract.outer(metres, metres))
    legs[2, 0] -= 1
    return MatrixTravel(legs, legs // 10)


@every_engine
def test_houses_of_one_street_are_served_in_a_row_on_the_way_out(engine):
    day = Problem(
        street(0, 1900, 1920, 3000, 5000), [Source(0)], [Vehicle(0)], [*map(Delivery, (1, 2, 3, 4))]
    )
    assert routes(solve(day, engine=engine, iterations=2000)) == [(0, 1, 2, 3)]


def test_a_door_that_is_not_yet_open_waits_for_the_second_pass():
    orders = [
        Delivery(10, windows=window("10:00", "12:00")),
        Delivery(20),
        Delivery(60, windows=window("09:00", "09:10")),
    ]
    solution = WorkingSolution(line_day([Vehicle(0, shift_start=at("08:00"))], orders), [(2, 1, 0)])
    serve_at_first_pass(solution, Budget(600))
    assert solution.routes == [(1, 2, 0)]


@every_engine
@pytest.mark.parametrize("objective", ["distance", "time", "cost", "vehicles"])
@pytest.mark.parametrize("car", [0, 1])
def test_the_smaller_vehicle_is_taken(engine, objective, car):
    vehicles = [
        Vehicle(0, (100 if index == car else 1000,), rates=Rates(20, 4e-4, 0.007)) for index in range(2)
    ]
    solution = solve(line_day(vehicles, [Delivery(10, (20,))], objective), engine=engine, iterations=200)
    assert routes(solution)[car] == (0,)


def test_a_larger_vehicle_is_taken_if_it_costs_less_and_keeps_a_route_that_it_has():
    truck, car = Vehicle(0, (1000,), rates=Rates(20, 4e-4)), Vehicle(0, (100,), rates=Rates(21, 4e-4))
    orders = [Delivery(10, (20,))]
    assert routes(solve(line_day([truck, car], orders, "cost"), iterations=200)) == [(0,), ()]
    assert routes(solve(line_day([truck, car], orders), [(0,), ()], iterations=200)) == [(0,), ()]


def test_doors_with_two_windows_that_touch_need_only_one_van():
    hours = window("09:00", "10:00"), window("10:00", "11:00")
    orders = [Delivery(place, (), 300, each, door=place) for place in (10, 12, 14) for each in hours]
    solution = solve(line_day([Vehicle(0)] * 3, orders), iterations=5000)
    assert [timed.distance for timed in solution.schedules if timed.route] == [28_000]
