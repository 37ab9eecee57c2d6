"""Periods, judged day by day with the checker and the brute force of single days."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from solver.evaluation.schedule import schedule
from solver.model.costs import prices_for
from solver.model.problem import Delivery, Rates, Vehicle, served_by
from solver.model.traffic import Traffic
from solver.period import DayChoice, Period, Visit
from solver.solve import Solution, solve
from tests.solver import checker, optimum
from tests.solver.days import CONSTRAINTS, random_day
from tests.solver.line import at, every_engine, line_day, routes, window
from tests.solver.test_properties import EXACT, mixes, seeds, small_day


def week_like(day, seed, length=3):
    """Return the day repeated with other rotas, traffic and loads, and some patterns for each order."""
    rng, days = random.Random(seed), []
    for number in range(length):
        vehicles = [replace(van, locked=rng.random() < 0.15) for van in day.vehicles]
        orders = [replace(each, service=each.service + 60 * (rng.random() < 0.2)) for each in day.deliveries]
        traffic = Traffic(tuple(factor * (1 + number / 4) for factor in day.traffic.factors))
        days.append(replace(day, vehicles=vehicles, deliveries=orders))
        days[-1] = replace(days[-1], traffic=traffic) if day.traffic.matters else days[-1]
    patterns = []
    for _ in day.deliveries:
        every = list(combinations(range(length), rng.choice((1, 1, 2))))
        patterns.append(rng.sample(every, rng.randint(1, len(every))))
    return days, patterns


def planned(days, patterns, **effort):
    """Return the routes of each day, in which an order has the number that it has in `patterns`."""
    offered = [
        [order for order, own in enumerate(patterns) if any(day in pattern for pattern in own)]
        for day in range(len(days))
    ]
    choices = [
        DayChoice([[Visit(day, offered[day].index(order)) for day in pattern] for pattern in own])
        for order, own in enumerate(patterns)
    ]
    problems = [only(day, orders) for day, orders in zip(days, offered, strict=True)]
    period = Period(problems, choices)
    return problems, offered, period.by_day(routes(solve(period.problem, **effort)))


def only(day, orders):
    return replace(day, deliveries=[day.deliveries[order] for order in orders])


def days_served(offered, plans, order):
    return {
        day
        for day, plan in enumerate(plans)
        if order in offered[day] and offered[day].index(order) in served_by(plan)
    }


@settings(max_examples=40)
@example(242, {"open_routes", "trips", "pins", "windows", "depots", "several_windows"}, "distance")
@given(
    seeds,
    mixes([name for name in EXACT if name not in ("priority", "preferences", "buffers", "allowances")]),
    st.sampled_from(["distance", "time", "cost", "vehicles"]),
)
def test_a_small_week_matches_brute_force(seed, mix, objective):
    days, patterns = week_like(small_day(seed, 4, 2, mix, objective), seed)
    prices = prices_for(days[0])

    @cache
    def best_day(number, orders):
        day = only(days[number], orders)
        day = replace(day, deliveries=[needing_work(order) for order in day.deliveries])
        day = replace(day, vehicles=[with_rota(van) for van in day.vehicles])
        return optimum.brute_force(day, prices) if orders else (0, 0, 0, 0)

    def best_week(chosen):
        due = [tuple(order for order, own in enumerate(chosen) if day in own) for day in range(len(days))]
        return tuple(map(sum, zip(*map(best_day, range(len(days)), due), strict=True)))

    problems, offered, plans = planned(days, patterns, iterations=20_000, threads=1)
    left_out = 0
    for order, own in enumerate(patterns):
        served = days_served(offered, plans, order)
        left_out += min(len(pattern) - len(served) for pattern in own if served <= set(pattern))
    scores = [
        optimum.score(day, prices, Solution(timed(day, plan), [], "search"))[-3:]
        for day, plan in zip(problems, plans, strict=True)
    ]
    found = left_out, *map(sum, zip(*scores, strict=True))
    best = min(map(best_week, product(*patterns)))
    assert found == pytest.approx(best, rel=2e-3 if "traffic" in mix else 1e-6)


def with_rota(van):
    """The brute force knows no locks, so a vehicle that is at work has a skill that every order needs."""
    return van if van.locked else replace(van, skills=van.skills | {"at work"})


def needing_work(order):
    return replace(order, skills=order.skills | {"at work"})


def timed(day, plan):
    return [schedule(day, vehicle, route) for vehicle, route in enumerate(plan)]


@pytest.mark.parametrize("engine", ["search", "ortools", "savings"])
@settings(max_examples=8)
@given(
    seeds,
    mixes([name for name in CONSTRAINTS if name != "underway"]),
    st.sampled_from(["distance", "cost", "vehicles", "balanced"]),
)
def test_a_period_keeps_every_constraint_and_one_pattern_of_each_choice(engine, seed, mix, objective):
    stops = 60 if engine == "search" else 12
    days, patterns = week_like(random_day(seed, stops, stops // 10 + 1, mix, objective), seed)
    effort = 3000 if engine == "search" else 20
    problems, offered, plans = planned(days, patterns, engine=engine, iterations=effort, threads=2)
    for day, plan in zip(problems, plans, strict=True):
        lenient = checker.with_allowances(day)
        for vehicle, route in enumerate(timed(day, plan)):
            assert checker.least_work(lenient, vehicle, route.route, claimed=route.begin) is not None
            assert not (route.route and day.vehicles[vehicle].locked)
    for order, own in enumerate(patterns):
        assert any(days_served(offered, plans, order) <= set(pattern) for pattern in own)


def test_crossing_plans_keeps_one_pattern_of_each_choice():
    days, patterns = week_like(random_day(3, 20, 4, {"units"}), 3, length=4)
    _, offered, plans = planned(days, patterns, iterations=150_000, threads=2)
    for order, own in enumerate(patterns):
        assert tuple(sorted(days_served(offered, plans, order))) in own


def two_days(first, second, van=Vehicle(0), **settings):  # noqa: B008
    return [line_day([van], orders, **settings) for orders in (first, second)]


EITHER_DAY = [[Visit(0, 0)], [Visit(1, 0)]]


@every_engine
def test_a_regular_takes_other_days_when_its_own_are_full(engine):
    days = two_days(
        [Delivery(5, (6,)), Delivery(9, (6,), priority=1)], [Delivery(5, (7,))], Vehicle(0, (10,))
    )
    period = Period(days, [DayChoice(EITHER_DAY)])
    solution = solve(period.problem, engine=engine, iterations=200)
    assert (period.by_day(routes(solution)), solution.unassigned) == ([[(1,)], [(0,)]], [])


@pytest.mark.parametrize(("place", "day"), [(51, 0), (120, 1)])
@pytest.mark.parametrize("second_service", [0, 60])
def test_a_planned_order_changes_its_day_only_for_a_real_saving(place, day, second_service):
    first, second = [Delivery(place), Delivery(50)], [Delivery(place, service=second_service), Delivery(130)]
    period = Period(two_days(first, second), [DayChoice(EITHER_DAY, is_planned=True)])
    start = period.joined([[(1, 0)], [(1,)]])
    assert 0 in period.by_day(routes(solve(period.problem, start, iterations=2000)))[day][0]

    free = Period(two_days(first, second), [DayChoice(EITHER_DAY)])
    assert 0 in free.by_day(routes(solve(free.problem, start, iterations=2000)))[1][0]


def test_each_day_has_its_own_traffic():
    order, van = Delivery(40, windows=window("8:00", "9:00")), Vehicle(0, shift_start=at("8:00"))
    for slow in (0, 1):
        days = two_days([order], [order], van)
        days[slow] = replace(days[slow], traffic=Traffic((2.0,)))
        period = Period(days, [DayChoice(EITHER_DAY)])
        assert period.by_day(routes(solve(period.problem, iterations=200)))[1 - slow] == [(0,)]


def test_balanced_makes_the_days_even():
    orders = [Delivery(10 + number, service=1800) for number in range(12)]
    choices = [DayChoice([[Visit(day, order)] for day in range(3)]) for order in range(12)]
    served = {}
    for objective in ("distance", "balanced"):
        period = Period([line_day([Vehicle(0)], orders, objective)] * 3, choices)
        served[objective] = sorted(map(len, routes(solve(period.problem, iterations=6000))))
    assert served == {"distance": [0, 0, 12], "balanced": [4, 4, 4]}


def test_each_day_does_with_the_fewest_vehicles():
    """The first day's one short route cannot go, which must not keep the second from losing one."""
    van, loads = Vehicle(0, (10,), rates=Rates(50, 1e-3)), [4, 4, 3, 3, 3, 3]
    packed = [Delivery(place, (load,)) for place, load in zip((90, 91, 10, 11, 12, 13), loads, strict=True)]
    days = [line_day([van] * 3, orders, "vehicles") for orders in ([Delivery(5, (1,))], packed)]
    period = Period(days, [])
    plans = period.by_day(routes(solve(period.problem, iterations=5000)))
    assert [sum(map(bool, plan)) for plan in plans] == [1, 2]
