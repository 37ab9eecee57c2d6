"""Preferred vehicles and buffers have a price, and give way to serving an order."""

from dataclasses import replace

import pytest

from solver.evaluation.schedule import schedule
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Delivery, Rates, Vehicle, deliveries_of
from solver.solve import solve
from tests.solver.days import random_day
from tests.solver.line import at, every_engine, line_day, routes, window


def plan(day, start=None, engine="search"):
    return solve(day, start, engine=engine, iterations=3000, threads=1)


def served(solution):
    return [sorted(route) for route in routes(solution)]


@every_engine
@pytest.mark.parametrize("vehicle", range(3))
def test_of_equal_vehicles_the_preferred_one_drives(engine, vehicle):
    day = line_day([Vehicle(0)] * 3, [Delivery(5, preferred=vehicle), Delivery(6)])
    assert served(plan(day, engine=engine))[vehicle] == [0, 1]


def test_a_preferred_vehicle_is_not_exchanged_for_a_smaller_one():
    day = line_day([Vehicle(0, (5,)), Vehicle(0, (50,))], [Delivery(5, (1,), preferred=1)])
    assert routes(plan(day)) == [(), (0,)]


def test_routes_that_start_on_each_others_vehicles_are_exchanged():
    orders = [Delivery(place, (1,), preferred=place // 50) for place in (10, 11, 12, 60, 61, 62)]
    day = line_day([Vehicle(0, (3,))] * 2, orders)
    assert served(plan(day, [(3, 4, 5), (0, 1, 2)])) == [[0, 1, 2], [3, 4, 5]]


@every_engine
def test_a_preference_gives_way_to_serving_an_order(engine):
    vans = [Vehicle(0, (1,), skills=frozenset("a")), Vehicle(0, (1,))]
    orders = [Delivery(5, (1,), preferred=1), Delivery(6, (1,), preferred=1)]
    solution = plan(line_day(vans, orders), engine=engine)
    assert (solution.unassigned, sum(route.switches for route in solution.schedules)) == ([], 1)


def test_the_search_moves_a_regular_to_make_room_for_an_order_that_needs_its_vehicle():
    vans = [Vehicle(0, (1,), skills=frozenset("a")), Vehicle(0, (1,))]
    orders = [Delivery(5, (1,), preferred=0), Delivery(6, (1,), skills=frozenset("a"))]
    assert routes(plan(line_day(vans, orders), [(0,), ()])) == [(1,), (0,)]


def test_a_preference_is_worth_a_small_detour_but_not_a_long_one():
    def day(place):
        pinned = [Delivery(20, vehicle=0), Delivery(190, vehicle=1)]
        return line_day([Vehicle(0)] * 2, [*pinned, Delivery(place, preferred=0), *[Delivery(5)] * 3])

    assert [2 in routes(plan(day(place)))[0] for place in (21, 180)] == [True, False]
    fleet = [WorkingSolution(day(place), [(0,), (1,)]) for place in (21, 180)]
    assert [each.cheapest(2).vehicle for each in fleet] == [0, 1]


def test_neither_price_is_in_the_money_that_a_route_reports():
    plain = Delivery(5, windows=window("0:00", "0:06"))
    vans = [Vehicle(0, rates=Rates(20, 0.001, 0.01))] * 2
    wishful = replace(plain, preferred=1, buffer=600)
    one, other = (schedule(line_day(vans, [order], "cost"), 0, (0,)) for order in (plain, wishful))
    assert (other.cost, other.switches, other.buffer_used) == (one.cost, 1, 540)


@every_engine
def test_a_buffer_moves_a_stop_away_from_the_end_of_its_window(engine):
    orders = [Delivery(10, service=1500), Delivery(12, windows=window("0:00", "0:40"), buffer=900)]
    day = line_day([Vehicle(0)], orders)
    assert routes(plan(day, [(0, 1)], engine)) == [(1, 0)]


def test_a_buffer_is_given_up_where_keeping_it_costs_too_much():
    orders = [Delivery(100, service=300, windows=window("0:00", "1:47"), buffer=300)] * 2
    assert sorted(served(plan(line_day([Vehicle(0)] * 2, orders)))) == [[], [0, 1]]


@every_engine
def test_a_buffer_leaves_out_no_order_and_makes_none_late(engine):
    day = line_day([Vehicle(0)], [Delivery(30, windows=window("0:20", "0:30"), buffer=100_000)])
    [route] = plan(day, engine=engine).schedules
    assert (route.route, route.violations, route.penalties, route.stops[0].late) == ((0,), (), (), 0)


def test_putting_off_a_departure_keeps_the_buffer():
    orders = [
        Delivery(10, windows=window("8:00", "9:00"), buffer=900),
        Delivery(20, windows=window("12:00", "13:00")),
    ]
    route = schedule(line_day([Vehicle(0)], orders, "time", margin=300), 0, (0, 1))
    assert (route.stops[0].start, route.buffer_used) == (at("8:45"), 0)


def test_hundreds_of_zones_as_skills_keep_each_order_to_its_vehicles():
    day = random_day(1, 300, 30, [])
    orders = [replace(order, skills=frozenset([str(index)])) for index, order in enumerate(day.deliveries)]
    zones = [{zone for zone in range(300) if index in (zone % 30, zone // 10)} for index in range(30)]
    vans = [
        replace(van, skills=frozenset(map(str, own))) for van, own in zip(day.vehicles, zones, strict=True)
    ]
    solution = plan(replace(day, vehicles=vans, deliveries=orders))
    assert solution.unassigned == []
    assert all(set(deliveries_of(route)) <= own for route, own in zip(routes(solution), zones, strict=True))
