from dataclasses import replace

import pytest

from solver.evaluation.schedule import schedule
from solver.evaluation.violations import Excess, Violation
from solver.model.problem import Activity, Break, Delivery, Load, Pickup, Rates, Source, Underway, Vehicle
from tests.solver.line import at, line_day, window

VAN = {"depot": 0, "shift_start": at("08:00"), "shift_end": at("17:00")}
LUNCH = Break(1800, at("12:00"), at("14:00"))
MORNING_AND_AFTERNOON = [
    Delivery(10, service=300, windows=window("09:00", "11:00")),
    Delivery(20, service=300, windows=window("15:00", "16:00")),
]


def test_a_vehicle_leaves_just_late_enough_not_to_wait_at_the_first_door():
    timed = schedule(line_day([Vehicle(**VAN)], MORNING_AND_AFTERNOON), 0, (0, 1))
    assert (timed.departure, timed.end, timed.distance) == (at("08:50"), at("15:25"), 40_000)
    assert [(stop.arrival, stop.start) for stop in timed.stops] == [
        (at("09:00"), at("09:00")),
        (at("09:15"), at("15:00")),
    ]


def test_the_time_objective_leaves_as_late_as_saves_waiting():
    assert schedule(line_day([Vehicle(**VAN)], MORNING_AND_AFTERNOON, "time"), 0, (0, 1)).departure == at(
        "10:50"
    )


def test_a_longest_working_time_delays_the_departure_no_more_than_it_must():
    timed = schedule(line_day([Vehicle(**VAN, max_work=at("06:00"))], MORNING_AND_AFTERNOON), 0, (0, 1))
    assert (timed.departure, timed.violations) == (at("09:25"), ())


def test_only_a_route_that_spans_lunch_has_a_break():
    day = line_day([Vehicle(**VAN, break_=LUNCH)], MORNING_AND_AFTERNOON)
    breaks = [
        [stop.start for stop in schedule(day, 0, r).stops if stop.step is None] for r in ((0,), (1,), (0, 1))
    ]
    assert breaks == [[], [], [at("12:00")]]


def test_violations_have_a_cause_and_an_amount():
    orders = [Delivery(60, (700, 2), windows=window("08:00", "08:45"), skills=frozenset({"cold"}))]
    timed = schedule(line_day([Vehicle(0, (500, 1), at("08:00"), at("09:50"))], orders), 0, (0,))
    assert set(timed.violations) == {
        Violation("overload", 200, dimension=0),
        Violation("overload", 1, dimension=1),
        Violation("late", 900, 0),
        Violation("skill", 1, 0),
        Violation("shift", 600),
    }


def test_orders_at_one_door_share_the_longest_service_time():
    orders = [Delivery(10, service=seconds, door=1) for seconds in (300, 600, 120)]
    timed = schedule(line_day([Vehicle(**VAN)], orders), 0, (0, 1, 2))
    assert {(stop.start, stop.departure) for stop in timed.stops} == {(at("08:10"), at("08:20"))}


def test_an_order_does_not_wait_for_another_at_its_door_whose_window_opens_later():
    orders = [
        Delivery(10, (), 600, window("08:00", "10:00"), door=1),
        Delivery(10, (), 60, window("10:00", "11:00"), door=1),
    ]
    timed = schedule(line_day([Vehicle(**VAN)], orders), 0, (0, 1))
    assert [(stop.start, stop.departure) for stop in timed.stops] == [
        (at("08:10"), at("08:20")),
        (at("10:00"), at("10:01")),
    ]


def test_a_second_trip_waits_for_its_parcel_and_takes_time_to_load():
    orders = [Delivery(10, (80,)), Delivery(10, (80,), ready=at("10:00"))]
    day = line_day([Vehicle(**VAN, capacity=(100,), max_trips=2)], orders, sources=[Source(0, 900)])
    timed = schedule(day, 0, (0, Load(0), 1))
    assert [(stop.start, *stop.load) for stop in timed.stops] == [
        (at("08:25"), 0),
        (at("10:00"), 80),
        (at("10:25"), 0),
    ]
    assert timed.violations == ()


def test_a_vehicle_underway_must_fetch_a_parcel_and_sheds_returns_when_it_does():
    van = Vehicle(**VAN, underway=Underway(30, at("11:00"), at("08:00"), load=(40,)))
    day = line_day([van], [Delivery(35, (10,))])
    assert schedule(day, 0, (0,)).violations == (Violation("not_aboard", 1, 0),)
    timed = schedule(day, 0, (Load(0), 0))
    assert (*timed.load, *timed.stops[0].load, timed.stops[1].start) == (40, 10, at("12:05"))


def test_a_stop_that_is_open_is_served_before_the_van_waits_for_its_break():
    van = Vehicle(
        **VAN, break_=Break(1800, at("11:30"), at("13:30")), underway=Underway(10, at("10:10"), at("08:00"))
    )
    orders = [Delivery(13, windows=window("08:00", "12:00")), Delivery(20, windows=window("14:00", "15:00"))]
    orders = [replace(order, vehicle=0, aboard=True) for order in orders]
    stops = schedule(line_day([van], orders), 0, (0, 1)).stops
    assert [(stop.step, stop.start) for stop in stops] == [
        (0, at("10:13")),
        (None, at("11:30")),
        (1, at("14:00")),
    ]


@pytest.mark.parametrize(("max_work", "departure"), [("09:00", "10:40"), ("04:40", "10:45")])
def test_a_later_departure_leaves_a_margin_unless_the_working_time_forbids(max_work, departure):
    day = line_day([Vehicle(**VAN, max_work=at(max_work))], MORNING_AND_AFTERNOON, "time", margin=600)
    timed = schedule(day, 0, (0, 1))
    assert (timed.departure, timed.violations) == (at(departure), ())


def test_a_reload_unloads_what_was_collected_but_not_a_shipment():
    orders = [Delivery(10, (5,), collect=(7,)), Delivery(20, (2,), pickup=Activity(5)), Delivery(30, (4,))]
    timed = schedule(line_day([Vehicle(0, (8,), max_trips=2)], orders), 0, (0, Pickup(1), Load(0), 1, 2))
    assert [timed.load, *(stop.load for stop in timed.stops)] == [(5,), (7,), (9,), (6,), (4,), (0,)]
    assert timed.stops[1].violations == timed.violations == (Violation("overload", 1, dimension=0),)


def test_a_route_costs_its_vehicles_rates_with_what_was_driven_already():
    underway = Underway(10, at("09:00"), at("08:00"), distance=15_000)
    van = Vehicle(**VAN, rates=Rates(20, 0.4 / 1000, 30 / 3600), speed_factor=0.5, underway=underway)
    assert schedule(line_day([van], []), 0, ()).cost == pytest.approx(20 + 0.4 * 25 + 30 * 80 / 60)


def test_a_breach_of_load_and_one_of_time_are_kept_apart():
    orders = [Delivery(10, (1500,), windows=window("08:00", "08:05"))]
    assert schedule(line_day([Vehicle(**VAN, capacity=(1000,))], orders), 0, (0,)).excess == Excess(
        0, 0.5, 300
    )
