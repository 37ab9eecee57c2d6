import random
from dataclasses import replace

import pytest

from solver.budget import Budget
from solver.evaluation.rank import rank
from solver.model.costs import prices_for
from solver.model.problem import Activity, Delivery, Load, Pickup, Rates, Source, Vehicle, deliveries_of
from solver.repair import insert_unassigned, repair
from solver.search.cooling import Cooling
from solver.search.run import propose
from tests.solver.days import CONSTRAINTS, random_day
from tests.solver.line import at, line_day, window
from tests.solver.search.proposals import proposal, task_for

# An order that no vehicle can reach by itself is left to insertion.
MODELLED = [name for name in CONSTRAINTS if name != "no_road"]


def routes_for(day):
    return [timed.route for timed in proposal(task_for(day))]


def check_against_insertion(day, **budget):
    task = task_for(day)
    problem, prices, schedules = task.problem, prices_for(day), proposal(task, **budget)
    served = [delivery for timed in schedules for delivery in deliveries_of(timed.route)]
    assert len(served) == len(set(served))
    assert [violation for timed in schedules for violation in timed.violations] == []
    greedy = repair(problem, task.start)
    left_out = insert_unassigned(greedy, allowing=True)
    ours = rank(problem, prices, schedules, set(range(len(problem.deliveries))) - set(served))
    theirs = rank(problem, prices, greedy.schedules, left_out)
    assert ours <= theirs._replace(cost=theirs.cost * 1.001)


@pytest.mark.parametrize("constraint", MODELLED)
def test_the_proposal_is_valid_and_no_worse_than_insertion_under_each_constraint(constraint):
    check_against_insertion(random_day(1, 16, 3, [constraint, "rates"], "cost"))


@pytest.mark.parametrize("seed", range(12))
def test_the_proposal_is_valid_and_no_worse_than_insertion_under_mixed_constraints(seed):
    constraints = ["rates", *random.Random(seed).sample(MODELLED, 9)]
    day = random_day(seed, 20, 5, constraints, ("distance", "cost", "vehicles")[seed % 3])
    check_against_insertion(day, iterations=6000)


def test_threads_keep_shipments_and_reloads_whole():
    day = random_day(3, 120, 14, ["shipments", "returns", "trips", "homes", "windows", "rates"], "cost")
    check_against_insertion(day, iterations=6000, threads=2)


def test_a_full_van_delivers_before_it_collects():
    orders = [Delivery(1, collect=(5,), collect_only=True), Delivery(2, (10,)), Delivery(3, collect=(5,))]
    assert routes_for(line_day([Vehicle(0, (10,))], orders))[0] in [(1, 2, 0), (1, 0, 2)]


def test_a_reload_makes_room_by_unloading_what_was_collected():
    orders = [Delivery(place, collect=(10,), collect_only=True) for place in (1, 2)]
    [route] = routes_for(line_day([Vehicle(0, (10,), max_trips=2)], orders))
    assert route in [(0, Load(0), 1), (1, Load(0), 0)]


def test_a_van_kept_at_home_calls_at_its_depot_to_load_and_to_unload():
    day = line_day([Vehicle(0, start=9, end=9)], [Delivery(5, (1,), collect=(1,))])
    assert routes_for(day) == [(Load(0), 0, Load(0))]


def test_shipments_that_do_not_fit_together_are_carried_one_after_the_other():
    orders = [Delivery(4, (10,), pickup=Activity(1)), Delivery(6, (10,), pickup=Activity(3))]
    assert routes_for(line_day([Vehicle(0, (10,))], orders)) == [(Pickup(0), 0, Pickup(1), 1)]


@pytest.mark.parametrize(("place", "taker"), [(5, 0), (50, 1)])
def test_a_dear_vehicle_with_cheap_kilometres_is_taken_only_for_a_long_route(place, taker):
    vans = [Vehicle(0, rates=Rates(10, 0.001)), Vehicle(0, rates=Rates(30, 0.0005))]
    assert routes_for(line_day(vans, [Delivery(place)], "cost"))[taker] == (0,)


def test_far_orders_go_on_one_large_vehicle_where_several_small_ones_cost_more():
    small, large = Vehicle(0, (2,), rates=Rates(10, 0.001)), Vehicle(0, (8,), rates=Rates(45, 0.002))
    orders = [Delivery(place, (1,)) for place in range(90, 98)]
    routes = routes_for(line_day([small] * 8 + [large], orders, "cost"))
    assert [len(route) for route in routes] == [0] * 8 + [8]


def test_the_fewest_vehicles_are_used_even_where_more_would_drive_less():
    vans = [Vehicle(0, rates=Rates(0, 0.001)), Vehicle(1, rates=Rates(0, 0.001))]
    day = line_day(vans, [Delivery(1), Delivery(99)], "cost", (Source(0), Source(100)))
    assert sum(map(bool, routes_for(day))) == 2
    assert sum(map(bool, routes_for(replace(day, objective="vehicles")))) == 1


def test_allowed_lateness_is_as_little_as_will_do():
    orders = [Delivery(10, windows=window("8:00", "9:00")), Delivery(30, windows=window("8:00", "8:25"))]
    orders[0] = replace(orders[0], service=300)
    day = replace(line_day([Vehicle(0, shift_start=at("8:00"))], orders), max_late=1800)
    [timed] = proposal(task_for(day))
    assert (timed.route, timed.penalty) == ((1, 0), 300)


@pytest.mark.parametrize(("max_late", "route"), [(300, (0,)), (299, ())])
def test_a_stop_may_be_as_late_as_allowed_and_not_a_second_later(max_late, route):
    day = line_day([Vehicle(0)], [Delivery(15, windows=window("0:00", "0:10"))], max_late=max_late)
    assert routes_for(day) == [route]


def test_annealing_finds_shorter_plans_than_accepting_only_improvements(monkeypatch):
    """It gains about 2.5%. One day's gain varies by as much, so many days are summed."""
    tasks = [task_for(random_day(seed, 150, 20, ["windows", "units"])) for seed in range(16)]
    set_cooling = Cooling.set

    def set_without_heat(cooling, search, cooled):
        set_cooling(cooling, search, cooled)
        search.states["temperature"] = 0

    def total_distance():
        return sum(timed.distance for task in tasks for timed in proposal(task, 10_000))

    annealed = total_distance()
    monkeypatch.setattr(Cooling, "set", set_without_heat)
    assert annealed < 0.995 * total_distance()


def test_with_no_time_at_all_a_small_day_is_still_planned():
    task = task_for(random_day(0, 30, 4, []))
    assert sum(map(len, propose(task, prices_for(task.problem), Budget(0.0)))) == 30


def test_a_cancel_is_noticed_before_there_is_a_first_plan():
    def cancel(progress):
        assert progress.distance is None
        raise KeyboardInterrupt

    task = task_for(random_day(0, 600, 30, ["windows"]))
    with pytest.raises(KeyboardInterrupt):
        propose(task, prices_for(task.problem), Budget(3600.0, watch=cancel))


def test_a_stopped_search_returns_a_valid_plan():
    task = task_for(random_day(0, 100, 20, ["windows", "breaks", "weight"]))
    schedules = proposal(task, 10**12, watch=lambda progress: progress.distance is not None)
    assert sum(len(timed.route) for timed in schedules) > 90
    assert not any(timed.violations for timed in schedules)
