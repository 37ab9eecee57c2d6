"""Rides, repeated breaks, sequences, crews, early starts and unloading at the end."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings

from solver.evaluation.schedule import schedule
from solver.evaluation.violations import Violation
from solver.insertion.reasons import Reason, explain
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Activity, Break, Delivery, Load, Pickup, Rates, Source, Underway, Vehicle
from solver.solve import solve
from tests.solver import checker
from tests.solver.days import CONSTRAINTS, HOUR, RULES, random_day
from tests.solver.line import at, every_engine, line_day, routes, window
from tests.solver.search.test_evaluation import routes_met
from tests.solver.test_properties import ENGINES, matches_brute_force, mixes, objectives, seeds, small_day

MINUTE = 60
VAN = Vehicle(0, shift_start=at("08:00"), shift_end=at("20:00"))
PAID = replace(VAN, rates=Rates(per_second=1))
# What each rule needs in order to bind.
COMPANY = {
    "rides": {"windows", "shipments"},
    "rests": {"windows", "shifts"},
    "sequences": {"pickups"},
    "deliveries_first": {"pickups", "shipments"},
    "crews": {"weight"},
    "early_starts": {"windows", "max_work", "breaks"},
    "depot_ends": {"homes", "returns"},
}


def starts(timed):
    return [(stop.step, stop.start) for stop in timed.stops]


def breaks(timed):
    return [stop.start for stop in timed.stops if stop.step is None]


def reasons(day):
    solution = solve(day, iterations=500, threads=1)
    return list(explain(WorkingSolution(day, routes(solution)), solution.unassigned).values())


def test_a_meal_is_loaded_later_so_that_it_does_not_wait_aboard():
    orders = [Delivery(10), Delivery(20, windows=window("12:00", "13:00"), max_ride=HOUR)]
    timed = schedule(line_day([VAN], orders, sources=[Source(0, 300)]), 0, (0, 1))
    assert (timed.begin, timed.departure, timed.violations) == (at("10:55"), at("11:00"), ())


def test_putting_off_one_pickup_puts_off_the_one_before_it():
    first = Delivery(30, pickup=Activity(10), max_ride=25 * MINUTE)
    second = Delivery(40, windows=window("12:00", "13:00"), pickup=Activity(20), max_ride=30 * MINUTE)
    timed = schedule(line_day([VAN], [first, second]), 0, (Pickup(0), Pickup(1), 0, 1))
    assert [start for _, start in starts(timed)] == [*map(at, ("11:15", "11:30", "11:40", "12:00"))]


def test_a_parcel_aboard_counts_its_ride_from_its_loading():
    van = replace(VAN, underway=Underway(5, at("09:00"), at("08:00")))
    meal = Delivery(30, vehicle=0, aboard=True, max_ride=HOUR, riding_since=at("08:10"))
    assert schedule(line_day([van], [meal]), 0, (0,)).violations == (Violation("max_ride", 15 * MINUTE, 0),)


@every_engine
def test_meals_that_one_trip_would_let_go_cold_take_another(engine):
    meals = [Delivery(10 + n, service=20 * MINUTE, max_ride=40 * MINUTE) for n in range(4)]
    solution = solve(line_day([replace(VAN, max_trips=2)], meals), engine=engine, iterations=500)
    assert (solution.unassigned, routes(solution)[0][2]) == ([], Load(0))


def test_a_break_is_kept_out_of_a_ride_that_has_no_time_for_it():
    van = replace(VAN, break_=Break(30 * MINUTE, after=2 * HOUR), leaves_at_shift_start=True)
    orders = [Delivery(100), Delivery(140, pickup=Activity(110), max_ride=40 * MINUTE)]
    timed = schedule(line_day([replace(van, returns=False)], orders), 0, (0, Pickup(1), 1))
    assert starts(timed)[1:] == [(None, at("09:50")), (Pickup(1), at("10:20")), (1, at("10:50"))]


@pytest.mark.parametrize(("stops", "expected"), [(3, []), (5, ["11:04"]), (9, ["11:04", "14:37"])])
def test_a_day_has_as_many_breaks_as_it_needs(stops, expected):
    van = replace(VAN, break_=Break(30 * MINUTE, after=4 * HOUR))
    day = line_day([van], [Delivery(1 + n, service=HOUR) for n in range(stops)])
    assert breaks(schedule(day, 0, tuple(range(stops)))) == [*map(at, expected)]


def test_a_long_drive_is_interrupted_and_a_wait_is_used():
    van = replace(VAN, break_=Break(15 * MINUTE, after=HOUR), returns=False)
    assert breaks(schedule(line_day([van], [Delivery(150)]), 0, (0,))) == [at("09:00"), at("10:15")]
    orders = [
        Delivery(1, windows=window("08:00", "08:05")),
        Delivery(2, windows=window("08:30", "09:00")),
        Delivery(50),
    ]
    timed = schedule(line_day([van], orders), 0, (0, 1, 2))
    assert (breaks(timed), timed.end) == ([at("08:15")], at("09:18"))


def test_breaks_stay_where_they_were_planned_while_the_route_runs_on_time():
    compared = 0
    for seed in range(12):
        day = random_day(seed, 12, 1, {"rests", "windows", "early_starts"})
        (planned,), (van,) = solve(day, iterations=0).schedules, day.vehicles
        rule = van.break_ and replace(van.break_, since=planned.begin)
        for done, stop in enumerate(planned.stops, 1):
            if stop.step is None:
                rule = rule.once_taken(stop.departure)
                continue
            ahead = planned.route[planned.route.index(stop.step) + 1 :]
            left = replace(
                van, break_=rule, underway=Underway(day.place(stop.step), stop.departure, planned.begin)
            )
            aboard = [replace(order, aboard=True, vehicle=0) for order in day.deliveries]
            timed = schedule(replace(day, vehicles=[left], deliveries=aboard), 0, ahead)
            assert starts(timed) == starts(planned)[done:]
            compared += bool(breaks(timed))
    assert compared > 30


def test_of_two_departures_that_differ_only_by_the_break_the_early_one_wins():
    van = replace(PAID, shift_start=at("10:00"), break_=Break(HOUR, at("12:00"), at("13:00")))
    day = line_day([van], [Delivery(90)], "cost")
    assert solve(day, iterations=100).schedules[0].begin == at("10:00")
    hurried = replace(day, vehicles=[replace(van, max_work=3 * HOUR)])
    assert solve(hurried, iterations=100).schedules[0].begin == at("13:00")


def test_a_vehicle_that_leaves_at_its_shift_start_waits_at_the_door():
    day = line_day(
        [replace(PAID, leaves_at_shift_start=True)], [Delivery(10, windows=window("11:00", "12:00"))], "cost"
    )
    timed = schedule(day, 0, (0,))
    assert (timed.departure, timed.waiting) == (at("08:00"), 170 * MINUTE)


@every_engine
def test_the_first_and_the_last_keep_their_places_in_a_long_route(engine):
    orders = [Delivery(1 + n) for n in range(120)]
    orders[60], orders[119] = replace(orders[60], sequence="first"), replace(orders[119], sequence="last")
    (route,) = routes(solve(line_day([VAN], orders), engine=engine, iterations=500))
    assert (len(route), route[0], route[-1]) == (120, 60, 119)


def test_a_trip_that_is_under_way_takes_no_new_first_order_and_none_after_its_last():
    jobs = [Delivery(10, collect_only=True, sequence="first"), Delivery(10, collect_only=True)]

    def causes(trip, job):
        van = replace(VAN, underway=Underway(5, at("09:00"), at("08:00"), trip=trip))
        return [each.cause for each in schedule(line_day([van], jobs), 0, (job,)).violations]

    assert [causes("fresh", 0), causes("begun", 1)] == [[], []]
    assert [causes("begun", 0), causes("ended", 1)] == [["sequence"], ["sequence"]]


@every_engine
def test_a_route_that_ends_at_a_depot_unloads_there(engine):
    van, empties = replace(VAN, end=12), [Delivery(13, collect=(1,), collect_only=True)]
    for vehicle, metres in ((van, 38_000), (replace(van, end_is_depot=True), 14_000)):
        assert (
            solve(line_day([vehicle], empties), engine=engine, iterations=100).schedules[0].distance == metres
        )


def test_each_rule_gives_its_own_reason():
    def left_out(*orders, **van):
        return reasons(line_day([replace(VAN, **van)], orders))

    assert left_out(Delivery(5, crew=2)) == [Reason("crew", 2, 1, "people", 0)]
    assert left_out(Delivery(50, max_ride=1800)) == [Reason("max_ride", 3000, 1800, "seconds", 0)]
    assert left_out(*[Delivery(n, service=1800, max_ride=1800) for n in (5, 6)]) == [Reason("max_ride")]
    assert left_out(*[Delivery(n, sequence="first") for n in (5, 6)]) == [Reason("sequence")]
    early, late = window("08:00", "09:00"), window("11:00", "12:00")
    jobs = Delivery(5, windows=early, collect_only=True), Delivery(6, windows=late)
    assert left_out(*jobs, deliveries_first=True) == [Reason("deliveries_first")]
    tiring = Break(1800, after=2 * HOUR)
    assert left_out(Delivery(5, service=3 * HOUR), break_=tiring) == [Reason("break", vehicle=0)]
    jobs = Delivery(5, service=70 * MINUTE), Delivery(6, service=70 * MINUTE)
    assert left_out(*jobs, break_=tiring, shift_end=at("10:40")) == [Reason("break")]


@settings(max_examples=30)
@given(seeds, mixes(RULES), mixes(CONSTRAINTS), objectives)
def test_the_times_of_any_plan_keep_every_rule(seed, rules, mix, objective):
    day = random_day(seed, 14, 3, rules | mix, objective)
    solution = solve(day, engine=ENGINES[seed % 3], iterations=300, threads=1)
    for vehicle, timed in enumerate(solution.schedules):
        if timed.violations:
            assert day.vehicles[vehicle].underway
        else:
            assert list(checker.replay(checker.with_allowances(day), vehicle, timed)) == []


@settings(max_examples=25)
@given(
    seeds, mixes(RULES), mixes(["windows", "shipments", "pickups", "trips", "doors", "underway", "traffic"])
)
def test_the_screen_for_insertion_hides_no_place_that_keeps_the_rules(seed, rules, mix):
    day = random_day(seed, 9, 1, rules | mix | {"rides"})
    solution = solve(day, iterations=0)
    (timed,) = solution.schedules
    for delivery in solution.unassigned if not timed.violations else ():
        for route in checker.with_delivery(day, day.vehicles[0], timed.route, delivery):
            assert schedule(day, 0, route).violations


def test_the_schedule_accepts_a_route_exactly_if_some_timetable_keeps_the_rules():
    verdicts = []
    for seed in range(40):
        rng, rules = random.Random(seed), {"rides", "rests", RULES[seed % len(RULES)]}
        mix = rules | {"windows", "shipments", *rng.sample(["breaks", "max_work", "ready", "underway"], 2)}
        day = random_day(seed, 6, 1, mix)
        for _ in range(5):
            orders = sorted(rng.sample(range(6), 2 + seed % 2), key=lambda each: day.deliveries[each].windows)
            route = (*(Pickup(each) for each in orders if day.deliveries[each].pickup), *orders)
            verdicts.append(not schedule(day, 0, route).violations)
            assert verdicts[-1] == (checker.least_work(day, 0, route) is not None)
    assert 30 < sum(verdicts) < len(verdicts) - 30


@pytest.mark.parametrize("rule", RULES)
def test_the_search_and_the_schedule_agree_on_what_is_valid(rule):
    days = (random_day(seed, 14, 3, {rule, "trips", "rates", *COMPANY[rule]}, "cost") for seed in range(3))
    met = [
        (bool(record["late"] or record["overload"]), timed)
        for day in days
        for record, timed, _ in routes_met(day)
    ]
    assert all(broken == bool(timed.violations) for broken, timed in met)
    assert sum(bool(timed.route) and not broken for broken, timed in met) >= 8


@pytest.mark.parametrize("rule", RULES)
def test_the_search_matches_brute_force_under_each_rule(rule):
    for seed, objective in enumerate(("distance", "distance" if rule == "rests" else "cost")):
        assert matches_brute_force(small_day(seed, 4, 2, {rule, *COMPANY[rule]}, objective))


@settings(max_examples=15)
@given(seeds, mixes(RULES), mixes(["windows", "shipments", "pickups", "trips", "shifts", "breaks", "weight"]))
def test_the_search_matches_brute_force_under_mixed_rules(seed, rules, mix):
    assert matches_brute_force(small_day(seed, 3, 1 + seed % 2, rules | mix, "distance"))
