"""Driving times by the hour. On the line, place `n` is `n` minutes out when the roads are empty."""

import random
from dataclasses import replace

import numpy as np
import pytest

from solver.evaluation.moments import Visit
from solver.evaluation.rides import Ride
from solver.evaluation.schedule import schedule
from solver.evaluation.timing import Itinerary
from solver.insertion.solution import WorkingSolution
from solver.model.problem import ALWAYS, HORIZON, Break, Delivery, Vehicle
from solver.model.traffic import HOUR, NO_TRAFFIC, Traffic
from solver.solve import solve
from tests.solver import checker
from tests.solver.days import random_day
from tests.solver.line import at, every_engine, line_day, routes, window

RUSH = Traffic((1,) * 8 + (2, 1))  # from 8:00 to 9:00


def timed(vehicle, orders, objective="distance", traffic=RUSH, **settings):
    day = line_day([vehicle], orders, objective, traffic=traffic, **settings)
    return schedule(day, 0, tuple(range(len(orders))))


def test_a_leg_is_slow_only_for_its_part_in_the_rush():
    assert RUSH.arrival(at("7:50"), 1200) == at("8:20")
    assert RUSH.arrival(at("7:50"), HOUR) == at("9:20")
    assert RUSH.departure(at("9:20"), HOUR) == at("7:50")
    assert NO_TRAFFIC.arrival(100_000, 7) == 100_007


def test_leaving_later_never_arrives_earlier_and_the_departure_is_the_last_that_is_in_time():
    rng = random.Random(0)
    traffic = Traffic(tuple(rng.uniform(0.3, 4) for _ in range(72)))
    for _ in range(2000):
        time, drive = rng.randrange(80 * HOUR), rng.choice((0, 1, 300, 20_000))
        assert traffic.arrival(time, drive) == checker.driven(traffic.factors, time, drive)
        assert time <= traffic.arrival(time, drive) <= traffic.arrival(time + 1, drive)
        last = traffic.departure(time, drive)
        assert traffic.arrival(last, drive) <= time < traffic.arrival(last + 1, drive)


def test_many_legs_at_once_end_when_each_would_by_itself():
    rng = np.random.default_rng(0)
    traffic = Traffic(tuple(rng.uniform(0.3, 4, 48)))
    departures, drives = rng.integers(-HOUR, 50 * HOUR, 500), rng.choice((0, 300, 20_000), 500)
    one_by_one = list(map(traffic.arrival, departures.tolist(), drives.tolist()))
    assert traffic.arrivals(departures, drives) == pytest.approx(one_by_one, abs=1)


@pytest.mark.parametrize("factors", [(), (1, 0), (-1,), (float("nan"),), (float("inf"),)])
def test_factors_must_be_positive_numbers(factors):
    with pytest.raises(ValueError, match="above 0"):
        Traffic(factors)


def test_the_speed_factor_and_the_traffic_both_count():
    route = timed(Vehicle(0, shift_start=at("8:00"), speed_factor=0.5), [Delivery(10)])
    assert (route.stops[0].arrival, route.end, route.driving) == (at("8:40"), at("9:10"), 4200)


def test_a_break_on_a_leg_lets_the_rush_go_by():
    van = Vehicle(0, shift_start=at("7:30"), break_=Break(HOUR, at("8:00"), at("9:00")), returns=False)
    route = timed(van, [Delivery(60)])
    assert (route.end, route.driving, route.waiting) == (at("9:30"), HOUR, 0)


def test_a_departure_is_put_off_by_what_the_traffic_leaves_of_the_waiting():
    orders = [Delivery(10), Delivery(20, windows=window("8:50", "8:55"))]
    route = timed(Vehicle(0, shift_start=at("6:00")), orders, "time")
    assert (route.departure, route.waiting, route.stops[1].start) == (at("8:10"), 0, at("8:50"))


def test_putting_off_keeps_the_margin_in_traffic():
    orders = [Delivery(10, windows=window("6:00", "8:30")), Delivery(20, windows=window("11:00", "12:00"))]
    route = timed(Vehicle(0, shift_start=at("6:00")), orders, "time", margin=600)
    assert (route.departure, route.stops[0].start) == (at("8:00"), at("8:20"))


def test_a_paid_vehicle_lets_a_rush_pass_but_does_not_wait_an_hour_to_save_minutes():
    van, orders = Vehicle(0, shift_start=at("8:00")), [Delivery(30)]
    assert timed(van, orders, "time").departure == at("9:00")
    assert timed(van, orders, "distance").departure == at("8:00")
    assert timed(van, orders, "time", Traffic((1.1,) * 9 + (1,))).departure == at("8:00")
    assert timed(van, [Delivery(30, windows=window("8:00", "9:15"))], "time").departure == at("8:00")


def test_a_vehicle_lets_a_rush_pass_to_keep_its_longest_working_time():
    route = timed(Vehicle(0, shift_start=at("8:00"), max_work=HOUR), [Delivery(30)])
    assert (route.departure, route.violations) == (at("9:00"), ())


def test_the_search_spends_the_rush_at_a_door_and_not_on_the_road():
    orders = [Delivery(5, service=HOUR), Delivery(60, service=60)]
    van = Vehicle(0, shift_start=at("7:55"), shift_end=at("11:20"))
    early = replace(van, shift_start=at("6:04"), shift_end=at("9:30"))
    for vehicle, best in ((van, (0, 1)), (early, (1, 0))):
        solution = solve(line_day([vehicle], orders, "time", traffic=RUSH), iterations=200, threads=1)
        assert (routes(solution), solution.schedules[0].driving) == ([best], 2 * HOUR)


@every_engine
def test_an_order_that_the_rush_puts_out_of_reach_is_left_out(engine):
    orders = [Delivery(20, windows=window("8:00", "8:30")), Delivery(10, windows=window("8:00", "8:30"))]
    day = line_day([Vehicle(0, shift_start=at("8:00"))], orders, traffic=RUSH)
    assert solve(day, engine=engine, iterations=100, threads=1).unassigned == [0]


@pytest.mark.parametrize("seed", range(20))
def test_the_screen_rules_out_no_gap_that_the_schedule_accepts(seed):
    mix = {
        "traffic",
        "windows",
        *random.Random(seed).sample(["breaks", "max_work", "speeds", "ready", "doors"], 2),
    }
    day = random_day(seed, 14, 1, mix, "time")
    route = solve(day, iterations=0).schedules[0].route
    for order in route:
        rest = tuple(step for step in route if step != order)
        found = WorkingSolution(day, [rest]).placements(order, [0])
        gaps = range(len(route))
        valid = {gap for gap in gaps if not schedule(day, 0, (*rest[:gap], order, *rest[gap:])).violations}
        assert set() < valid <= set(found.gap[found.late == 0].tolist())


def test_a_ride_that_cannot_be_kept_is_not_traded_for_a_late_pickup_second_by_second():
    pickup, door = Visit(900, ((32400, 34200),), 720), Visit(1000, ((50400, 54000),), 1200)
    visits = [Visit(0, ALWAYS, 0), pickup, door, Visit(0, ALWAYS, 0)]
    itinerary = Itinerary(visits, None, rides=[Ride(1, 2, 1800)])

    timing = itinerary.best(28800, HORIZON, shortest=True)

    assert timing.moments[1].start == 34200
    assert len(itinerary._known) < 10
