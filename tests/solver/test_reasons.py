import pytest

from solver.insertion.reasons import Reason, explain
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Activity, Delivery, Source, Vehicle
from tests.solver.line import at, line_day, window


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
        (Delivery(1, (1, 1, 5)), Reason("too_large", 5, 4, "load", 0, dimension=2)),
        (
            Delivery(1, collect=(501,), collect_only=True),
            Reason("too_large", 501, 500, "load", 0, dimension=0),
        ),
        (
            Delivery(1, pickup=Activity(90, windows=window("08:00", "09:00"))),
            Reason("pickup_window_unreachable", at("09:30"), at("09:00"), "clock", 0),
        ),
        (
            Delivery(
                1, windows=window("08:00", "09:00"), pickup=Activity(2, windows=window("10:00", "11:00"))
            ),
            Reason("window_unreachable", at("10:01"), at("09:00"), "clock", 0),
        ),
    ],
)
def test_the_reason_names_the_obstacle_with_its_numbers(order, reason):
    van = Vehicle(0, (500, 10, 4), at("08:00"), at("17:00"))
    day = line_day([van], [Delivery(1, (300,), service=at("08:00")), order], sources=[Source(0), Source(5)])
    solution = WorkingSolution(day, [(0,)])
    assert solution.cheapest(1) is None
    assert explain(solution, [1]) == {1: reason}


@pytest.mark.parametrize(
    ("limit", "order", "reason"),
    [
        ({"max_stops": 2}, Delivery(9, pickup=Activity(8)), Reason("max_stops", 3, 2, "stops", 0)),
        ({"max_distance": 30_000}, Delivery(20), Reason("max_distance", 40_000, 30_000, "metres", 0)),
        ({"max_distance": 30_000}, Delivery(8, pickup=Activity(14), windows=window("00:00", "00:21")), None),
        (
            {"capacity": (10,)},
            Delivery(5, collect=(4,), collect_only=True),
            Reason("fleet_full", 4, 3, "load", 0, dimension=0),
        ),
    ],
)
def test_the_reason_names_a_vehicles_limit(limit, order, reason):
    solution = WorkingSolution(line_day([Vehicle(0, **limit)], [Delivery(10, collect=(7,)), order]), [(0,)])
    assert (None if solution.cheapest(1) else explain(solution, [1])[1]) == reason
