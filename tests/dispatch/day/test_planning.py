from dataclasses import replace

import pytest

from benchmarks.days import make_day
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, StaleRevisionError
from dispatch.core.limits import RESULT_CHARS
from tests.contents import contents
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, Office, at, line, minute, order, route_id, van


def reasons(plan):
    return {each.delivery_id: each.reason_code for each in plan.unassigned}


def test_a_route_has_the_times_and_loads_that_follow_by_hand(office):
    first = order("A", 2, weight_kg=30, units=2, window_start="09:00", window_end="09:30")
    office.set_up([van("V1")], [first, order("B", 5, weight_kg=12.5, window_start="09:30")], load_min=15)
    (route,) = office.plan(objective="distance").routes

    assert (route.departure, route.return_time) == ("08:56", "09:45")
    assert (route.distance_km, route.duration_min, route.peak_kg) == (10, 64, 42.5)
    assert [(s.delivery_id, s.arrival, s.eta, s.wait_min, s.departure) for s in route.stops] == [
        ("A", "09:00", "09:00", 0, "09:05"),
        ("B", "09:11", "09:30", 19, "09:35"),
    ]
    assert [(s.cumulative_kg, s.cumulative_units, s.aboard_kg) for s in route.stops] == [
        (30, 2, 12.5),
        (42.5, 3, 0),
    ]
    assert (office.record("B").status, office.record("B").eta) == ("assigned", "09:30")


def test_the_sample_day_is_planned_and_read_back_the_same(desk):
    office = Office(desk)
    planned = office.plan(date="2026-08-30")
    stored = office.get_plan(date="2026-08-30")

    assert list(reasons(planned).values()) == ["too_heavy", "outside_shift", "missing_skill", "no_location"]
    assert (stored.routes, stored.unassigned, stored.totals) == (
        planned.routes,
        planned.unassigned,
        planned.totals,
    )
    assert all(route.stops for route in planned.routes)
    assert (stored.revision, stored.distance_source, stored.engine) == (1, "straight_line", "savings")


def test_one_order_is_too_heavy_and_another_finds_the_fleet_full(office):
    orders = [order("A", 1, weight_kg=600), order("B", 2, weight_kg=300), order("C", 3, weight_kg=300)]
    office.set_up([van("V1", capacity_kg=500)], orders)
    heavy, full = office.plan().unassigned

    assert (heavy.delivery_id, heavy.reason_code) == ("A", "too_heavy")
    assert "600 kg, 100 kg more" in heavy.reason
    assert full.reason_code == "fleet_full"
    assert "300 kg" in full.reason and "200 kg" in full.reason
    for each in (heavy, full):
        priced = office.evaluate_insertion(date=DATE, delivery_id=each.delivery_id)
        assert [(option.feasible, option.capacity_ok) for option in priced.options] == [(False, False)]


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        (
            {"window_start": "21:00", "window_end": "22:00"},
            "outside_shift",
            "265 min after its shift ends at 17:00",
        ),
        ({"window_end": "08:05"}, "window_unreachable", "earliest arrival is 08:20 (V1), 15 min too late"),
        ({"units": 99}, "too_many_units", "99 units, 49 units more"),
        ({"skills": ["crane"]}, "missing_skill", "crane"),
        ({"lat": None, "lon": None}, "no_location", "coordinates or a map link"),
        ({"depot_id": "FAR"}, "no_vehicle", "depot FAR"),
        ({"service_min": 480, "priority": -1}, "no_time_left", "480 min of service"),
    ],
)
def test_one_bad_order_is_explained_and_blocks_no_other(office, fields, code, words):
    orders = [*line(20, north_km=1), order("BAD", 10, **fields)]
    office.set_up([van("V1", capacity_units=50)], orders, [{"id": "FAR", **at(9, 9)}])
    plan = office.plan()

    assert plan.totals.assigned == 20
    assert reasons(plan) == {"BAD": code}
    assert words in plan.unassigned[0].reason
    assert office.stored().unassigned[0].reason == plan.unassigned[0].reason


def test_swapped_coordinates_that_came_in_before_the_depot_are_never_planned(office):
    office.save_deliveries(date=DATE, deliveries=[{"id": "A", "lat": 30.01, "lon": 0.5}])
    office.set_up([van("V1")], line(2))
    (swapped,) = office.plan().unassigned

    assert swapped.reason_code == "no_location"
    assert "swapped" in swapped.reason and "0.5, 30.01" in swapped.reason


def test_a_far_order_goes_to_the_idle_van(office):
    office.set_up([van("V1"), van("V2")], [*line(8, service_min=50), order("FAR", -120)])
    assert office.plan().totals.unassigned == 0


def test_a_night_shift_serves_windows_on_both_sides_of_midnight(office):
    orders = [
        order("A", 3, window_start="23:30", window_end="00:30"),
        order("B", 6, window_start="01:00", window_end="02:00"),
    ]
    office.set_up([van("V1", shift_start="22:00", shift_end="06:00")], orders)
    office.plan(objective="distance")

    assert office.etas("V1") == {"A": "23:30", "B": "01:00+1"}
    assert office.report("A", at="00:10").summary == "A delivered at 00:10+1"
    assert not office.route("V1").stops[0].violations


def test_yesterdays_night_shift_is_still_the_day_in_progress(office, clock):
    office.set_up([van("V1", shift_start="22:00", shift_end="06:00")], line(2))
    clock.set("2026-09-08 01:30")
    plan = office.plan()
    assert (plan.now, plan.routes[0].departure) == ("01:30+1", "01:30+1")


def test_orders_at_one_door_are_one_visit_with_the_longest_service(office):
    door = [
        order("A", 3, address="Tower 1", service_min=4),
        order("B", 3, address=" tower  1", service_min=12),
        order("C", 3, address="TOWER 1"),
    ]
    office.set_up([van("V1"), van("V2")], [*door, order("NEXT DOOR", 3)])
    (route,) = office.plan().routes

    assert len({(stop.eta, stop.departure) for stop in route.stops if stop.delivery_id in "ABC"}) == 1
    assert route.duration_min == 6 + 12 + 5 + 6


def test_balanced_evens_the_working_time_and_shows_its_extra_km(office):
    office.set_up([van("V1"), van("V2")], [*line(10, 1), *line(10, -1, "E")])
    shortest, balanced = office.plan(dry_run=True), office.plan(objective="balanced")
    short, long = sorted(route.duration_min for route in balanced.routes)

    assert long <= 1.1 * short
    assert balanced.totals.extra_km == pytest.approx(
        balanced.totals.distance_km - shortest.totals.distance_km, abs=0.02
    )
    assert balanced.totals.extra_km > 0 and shortest.totals.extra_km is None


def test_the_time_objective_leaves_later_to_save_the_wait(office):
    orders = [order("A", 1, window_end="12:00"), order("B", 2, window_start="12:00", window_end="12:10")]
    office.set_up([van("V1")], orders)
    assert office.plan(objective="distance").routes[0].duration_min > 240
    assert office.plan(objective="time").routes[0].duration_min == 21  # B keeps its margin


def test_only_the_route_that_spans_lunch_has_a_break(office):
    lunch = {"break_min": 45, "break_start": "12:00", "break_end": "14:00"}
    orders = [*line(3, prefix="E"), *line(8, skills=["slow"], service_min=50)]
    office.set_up([van("V1", **lunch), van("V2", skills=["slow"], **lunch)], orders)
    office.pin_deliveries(date=DATE, delivery_ids=["E1", "E2", "E3"], vehicle_id="V1")
    office.plan()

    assert "break" not in office.steps("V1")
    (rest,) = [stop for stop in office.route("V2").stops if stop.kind == "break"]
    assert minute("12:00") <= minute(rest.eta) == minute(rest.departure) - 45 <= minute("13:15")


def test_a_second_trip_waits_for_its_parcel_and_takes_loading_time(office):
    orders = [
        order("A", 5, weight_kg=80, window_end="09:00"),
        order("B", 5, 1, weight_kg=80, ready_at="11:00"),
    ]
    office.set_up([van("V1", capacity_kg=100, max_trips=2)], orders, load_min=10)
    office.plan()

    assert office.etas("V1") == {"A": "08:50", "load": "11:00", "B": "11:20"}
    assert [stop.trip for stop in office.route("V1").stops] == [1, 2, 2]


def test_several_windows_an_open_route_and_a_longest_working_time(office):
    orders = [order("A", 10, windows=["07:00-08:05", "10:00-11:00"]), order("B", 40, priority=-1)]
    office.set_up([van("V1", returns_to_depot=False, max_work_min=60)], orders)
    plan = office.plan()

    assert (plan.routes[0].distance_km, plan.routes[0].return_time) == (10, "10:05")
    assert "takes 85 min; V1 may work 60 min" in plan.unassigned[0].reason


def test_no_number_of_lower_orders_outweighs_a_higher_one(office):
    office.set_up([van("V1", capacity_kg=50)], [*line(5), order("VIP", 9, weight_kg=45, priority=1)])
    office.plan()
    assert office.steps("V1") == ["VIP"]


def test_rounding_never_overloads_nor_refuses_an_exact_fit(office):
    weights = {"A": 0.1, "B": 0.2, "C": 0.0004}
    orders = [order(name, 1, weight_kg=kg, priority=int(kg * 10)) for name, kg in weights.items()]
    office.set_up([van("V1", capacity_kg=0.3)], orders)
    assert reasons(office.plan()) == {"C": "fleet_full"}


def test_an_unknown_weight_counts_as_the_mean_and_is_reported(office):
    orders = [order("A", 1, weight_kg=20), order("B", 2, weight_kg=40), order("C", 3, weight_kg=None)]
    office.set_up([van("V1", capacity_kg=90)], orders)
    plan = office.plan()

    assert (plan.routes[0].peak_kg, plan.totals.unknown_weights) == (90, 1)
    assert "1 weight is unknown, counted as 30 kg each" in plan.notes[0]
    assert office.record("C").weight_kg is None


@pytest.mark.parametrize("capacity_kg", [90, None])
def test_a_day_without_weights_is_warned_of_only_if_a_vehicle_has_a_limit(office, capacity_kg):
    office.set_up([van("V1", capacity_kg=capacity_kg)], [order("A", 1, weight_kg=None)])
    assert any("weight is unknown" in note for note in office.plan().notes) == bool(capacity_kg)


def test_the_traffic_factor_stays_with_the_plan(office):
    office.set_up([van("V1")], [order("A", 10)])
    office.plan(traffic_factor=1.5)
    assert office.etas("V1") == {"A": "08:30"}
    assert office.evaluate_insertion(date=DATE, new_delivery=order("B", 20)).options[0].added_min == 65
    assert office.plan().traffic_factor == 1.5


def test_a_pin_and_a_lock_hold_and_the_pin_leaves_the_position_free(office):
    office.set_up([van("V1"), van("V2")], [*line(4), *line(3, 5, "E")])
    office.by_hand(V1=["D3", "D1", "D2"], V2=["E1", "E3", "E2"])
    office.pin_deliveries(date=DATE, delivery_ids=["D4"], vehicle_id="V2", route_ids=[route_id("V1")])
    office.save_deliveries(date=DATE, deliveries=[order("NEW", 2.5)])
    office.plan()

    assert office.steps("V1") == ["D3", "D1", "D2"]
    shortest = ["E1", "E2", "E3", "D4", "NEW"]
    assert office.steps("V2") in (shortest, shortest[::-1])


def test_planning_some_vehicles_leaves_the_others_and_speaks_of_those_given(office):
    vehicles = [van("V1", capacity_kg=20), van("V2", capacity_kg=900)]
    office.set_up(vehicles, [*line(4), order("BIG", 1, 1, weight_kg=100)])
    office.by_hand(V2=["D3", "D1", "D4"])
    plan = office.plan(vehicle_ids=["V1"])

    assert (office.steps("V1"), office.steps("V2")) == (["D2"], ["D3", "D1", "D4"])
    assert "(V1, 20 kg)" in plan.unassigned[0].reason


def test_planning_again_never_stores_a_worse_plan(office):
    day = make_day(60, DATE, seed=3)
    day.save(office.desk)
    better = office.plan(engine="ortools", time_limit_s=0.5).totals
    again = office.plan().totals
    assert (again.unassigned, again.distance_km) <= (better.unassigned, better.distance_km)


def test_a_dry_run_shows_the_plan_and_stores_nothing(office):
    office.set_up([van("V1")], line(3))
    before = contents(office.desk)
    tried = office.plan(dry_run=True)

    assert contents(office.desk) == before
    assert (tried.routes, tried.changed_routes) == (office.plan().routes, tried.changed_routes[:1])
    assert (tried.added_km, tried.changed_routes[0].gained) == (6, 3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"vehicle_id": ["V1"]}, "vehicle_ids"),
        ({"vehicle_ids": ["V7"]}, "no vehicle 'V7'"),
        ({"vehicle_ids": ["OFF"]}, "OFF is out of service"),
        ({"date": "2026-02-30"}, "not a date"),
        ({"traffic_factor": 0}, "traffic_factor"),
        ({"objective": "cheap"}, "distance"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(office, arguments, words):
    office.set_up([van("V1"), van("OFF", active=False)], line(2))
    before = contents(office.desk)
    with pytest.raises(DispatchError, match=words):
        office.plan(**arguments)
    assert contents(office.desk) == before


def test_a_date_without_deliveries_says_so_and_gets_no_plan(office):
    office.set_up([van("V1")], line(1))
    plan = office.plan(date="2026-09-20")
    assert not plan.planned and "has no deliveries" in plan.notes[0]


def test_a_large_plan_fits_a_result_and_says_how_to_get_the_rest(office):
    orders = [order(f"D{n}", n % 20, n // 20) for n in range(300)]
    office.set_up([van(f"V{n}", capacity_kg=20) for n in range(100)], orders)
    plan = office.plan()

    assert len(plan.model_dump_json(exclude_none=True)) <= RESULT_CHARS
    assert "get_route_detail" in plan.notes[1] and f"{len(plan.routes)} of 100 routes" in plan.notes[-1]
    for name in ("routes", "unassigned"):
        seen = []
        while page := getattr(office.get_plan(date=DATE, only=name, offset=len(seen)), name):
            seen += [each.route_id if name == "routes" else each.delivery_id for each in page]
        assert len(seen) == len(set(seen)) == 100


def test_a_long_route_comes_in_pages(office):
    office.set_up([van("V1")], [order(f"D{n}", n / 100, service_min=1) for n in range(150)])
    office.plan()
    first = office.get_route_detail(route_id=route_id("V1"))
    second = office.get_route_detail(route_id=route_id("V1"), offset=first.next_offset)

    assert len(first.model_dump_json(exclude_none=True)) <= RESULT_CHARS
    assert (first.total, second.stops[0].position) == (150, len(first.stops) + 1)


class TestWhileTheSolverRuns:
    @pytest.fixture
    def plan_while(self, office, database, clock):
        """Plans while another desk does something at the first report of progress."""

        def plan(action, **arguments):
            pending, answers = [action], []

            def progress(fraction, message):
                if pending:
                    with Desk.open(database, clock=clock, actor="Other") as other:
                        answers.append(pending.pop()(Office(other)))
                return answers == [True]

            result = Office(replace(office.desk, progress=progress)).plan(**arguments)
            assert not pending
            check(State.of(office))
            return result

        office.set_up([van("V1", capacity_kg=60), van("V2", capacity_kg=60)], [*line(5), *line(5, -6, "E")])
        return plan

    def test_cancelling_stores_nothing(self, office, plan_while):
        def cancel(other):
            raise KeyboardInterrupt

        before = contents(office.desk)
        with pytest.raises(KeyboardInterrupt):
            plan_while(cancel)
        assert contents(office.desk) == before

    def test_stopping_keeps_the_best_so_far(self, plan_while):
        assert plan_while(lambda other: True, engine="ortools", time_limit_s=600).totals.assigned == 10

    def test_reports_from_the_road_are_kept(self, office, plan_while):
        office.by_hand(V1=["D1", "D5", "D2", "D4", "D3"])
        office.dispatch_routes(date=DATE)
        plan = plan_while(lambda other: other.report("D1", at="08:09"))

        assert office.steps("V1")[:2] == ["D1", "D5"]
        assert (office.etas("V1")["D1"], plan.totals.delivered, plan.totals.unassigned) == ("08:04", 1, 0)

    def test_new_edited_and_cancelled_orders_are_taken_in(self, office, plan_while):
        edits = [order("NEW", 2, 2), {"id": "D1", "status": "cancelled"}, {"id": "E2", "weight_kg": 61}]
        plan = plan_while(lambda other: other.save_deliveries(date=DATE, deliveries=edits))

        assert reasons(plan) == {"E2": "too_heavy"}
        assert (office.record("NEW").status, office.record("D1").status) == ("assigned", "cancelled")

    def test_a_hand_edit_is_not_overwritten(self, office, plan_while):
        office.plan()
        wrong_way = "V1" if "D1" in office.steps("V2") else "V2"
        plan_while(lambda other: other.move_delivery(date=DATE, delivery_id="D1", vehicle_id=wrong_way))
        assert "D1" in office.steps(wrong_way)

    def test_a_vehicle_that_breaks_down_gets_no_route(self, plan_while):
        plan = plan_while(lambda other: other.mark_vehicle_out_of_service(vehicle_id="V2"))
        assert [(route.vehicle_id, route.deliveries) for route in plan.routes] == [("V1", 6)]

    def test_another_plan_is_a_real_conflict(self, office, plan_while):
        with pytest.raises(DispatchError, match="Someone else planned"):
            plan_while(lambda other: other.plan(objective="time"))
        assert office.stored().objective == "time"


def test_a_stale_revision_is_refused_before_any_search(office):
    office.set_up([van("V1")], line(2))
    seen = office.plan().revision
    office.move_delivery(delivery_id="D1", unassign=True)
    with pytest.raises(StaleRevisionError, match="Unassigned D1"):
        office.plan(expected_revision=seen)
