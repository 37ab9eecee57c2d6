import pytest

from dispatch.day.views.read import read_plan
from tests.dispatch.day.days import DATE, at, minute, order, van
from tests.dispatch.learning.village import (
    PAST,
    PLACES,
    SLOW_DOOR,
    driven,
    finish_times,
    open_village,
    save_orders,
    send,
)


def stops_of(plan):
    return {stop.delivery_id: stop for route in plan.routes for stop in route.stops}


def at_the_door(stop):
    return minute(stop.departure) - minute(stop.eta)


def mean_error(plan):
    arrivals = {each["delivery_id"]: each["arrived_at"] for route in plan.routes for each in driven(route)}
    return sum(abs(arrivals[name] - minute(stop.eta)) for name, stop in stops_of(plan).items()) / len(
        arrivals
    )


def test_etas_come_true_until_learning_is_turned_off(village):
    save_orders(village, DATE)
    assert "learned from 10 days" in village.plan().timed_with
    learned = village.stored()
    village.update_settings(learning=False)
    plain = village.stored()
    assert mean_error(learned) < mean_error(plain) / 3
    assert (plain.timed_with, stops_of(plain)[SLOW_DOOR].eta_from) == (None, None)
    village.undo()
    assert village.stored().routes == learned.routes


def test_what_the_user_states_wins(village):
    village.update_settings(traffic_by_hour={"8": 1})
    save_orders(village, DATE, **{SLOW_DOOR: {"service_min": 2}})
    plan = village.plan()
    first = plan.routes[0].stops[0]
    assert minute(first.eta) - minute(plan.routes[0].departure) == pytest.approx(2 * first.leg_km, abs=1)
    assert at_the_door(stops_of(plan)[SLOW_DOOR]) == 2


def test_a_plan_keeps_its_figures_when_the_history_changes(village):
    save_orders(village, DATE)
    before = village.plan()
    village.desk.db.execute("UPDATE attempts SET time_source = 'assumed'")
    village.update_settings(margin_min=11)
    assert village.stored().routes == before.routes
    assert village.plan().timed_with is None


def test_a_past_day_does_not_shift_with_a_late_edit(village):
    before = read_plan(village.desk, PAST[-1])
    village.update_settings(traffic_by_hour={"10": 3, "11": 3}, learning=False)
    village.save_deliveries(date=PAST[-1], deliveries=[{"id": SLOW_DOOR, "weight_kg": 3}])
    after = read_plan(village.desk, PAST[-1])
    assert [route.return_time for route in after.routes] == [route.return_time for route in before.routes]
    assert after.timed_with == before.timed_with is not None


def test_open_stops_of_a_past_day_are_timed_again_as_they_were(village, clock):
    village.update_settings(traffic_by_hour={"9": 2})
    save_orders(village, DATE)
    village.plan()
    clock.set("2026-09-10 06:00")
    before = [route.stops for route in village.stored().routes]
    village.update_settings(traffic_by_hour={"10": 3}, learning=False, speed_kmh=20, service_min=9)
    village.save_deliveries(date=DATE, deliveries=[{"id": SLOW_DOOR, "window_end": "23:00"}])
    after = [route.stops for route in village.stored().routes]
    assert [[(stop.eta, stop.eta_to) for stop in stops] for stops in after] == [
        [(stop.eta, stop.eta_to) for stop in stops] for stops in before
    ]


def test_an_order_that_comes_after_planning_has_its_doors_time(village):
    save_orders(village, DATE, **{SLOW_DOOR: {"status": "cancelled"}})
    village.plan()
    village.commit_insertion(date=DATE, vehicle_id="V3", new_delivery={"id": "U1", **at(*PLACES[SLOW_DOOR])})
    assert at_the_door(stops_of(village.stored())["U1"]) == pytest.approx(16, abs=2)


def test_a_range_narrows_as_reports_come_in(village, clock):
    def width(stop):
        return minute(stop.eta_to) - minute(stop.eta_from)

    save_orders(village, DATE)
    route = village.plan().routes[0]
    assert all(stop.eta_from <= stop.eta <= stop.eta_to for stop in route.stops)
    assert village.route(route.vehicle_id).stops == route.stops
    reports = finish_times(driven(route))[:-1]
    clock.set(f"{DATE} {round(reports[-1]['at']) // 60:02}:{round(reports[-1]['at']) % 60:02}")
    send(village, DATE, reports)
    *done, last = village.route(route.vehicle_id).stops
    assert width(last) < width(route.stops[-1]) / 2
    assert not any(stop.eta_from for stop in done)


def test_an_eta_and_its_range_hold_after_a_forgotten_report(village, clock):
    save_orders(village, DATE)
    route = village.plan().routes[0]
    _, *reports, following = driven(route)[:6]
    clock.set(f"{DATE} {round(reports[-1]['at']) // 60:02}:{round(reports[-1]['at']) % 60:02}")
    send(village, DATE, finish_times(reports))
    stop = stops_of(village.stored())[following["delivery_id"]]
    assert minute(stop.eta_from) - 1 <= following["arrived_at"] <= minute(stop.eta_to) + 1
    assert following["arrived_at"] == pytest.approx(minute(stop.eta), abs=2)


def test_a_range_allows_for_a_forgotten_report_where_the_eta_does_not(village, clock):
    save_orders(village, DATE)
    _, second, third, *_ = village.plan().routes[0].stops
    clock.set(f"{DATE} {second.eta}")
    village.report(second.delivery_id, arrived_at=village.stored().routes[0].departure)
    skipped, stop = village.stored().routes[0].stops[1:3]
    assert stop.delivery_id == third.delivery_id
    assert minute(stop.eta_from) < minute(skipped.departure)


def test_a_stop_at_the_edge_of_its_window_is_doubtful(village):
    save_orders(village, DATE)
    village.plan()
    village.dispatch_routes(date=DATE)
    first, *_, edge = village.stored().routes[0].stops
    windows = [
        {"id": edge.delivery_id, "window_end": edge.eta_from},
        {"id": first.delivery_id, "window_end": "16:00"},
    ]
    village.save_deliveries(date=DATE, deliveries=windows)
    late = village.stored()
    assert stops_of(late)[edge.delivery_id].on_time_chance < 0.25
    assert (late.doubtful, late.totals.at_risk) == (None, 1)
    closes = minute(edge.eta) + 1
    village.save_deliveries(
        date=DATE, deliveries=[{"id": edge.delivery_id, "window_end": f"{closes // 60}:{closes % 60:02}"}]
    )
    plan = village.stored()
    assert [each.delivery_id for each in plan.doubtful] == [edge.delivery_id]
    assert stops_of(plan)[first.delivery_id].on_time_chance == 1


def test_planning_leaves_earlier_to_keep_slack(village):
    village.update_settings(margin_min=0)
    orders = [{"id": "D1", "windows": ["10:00-10:30"]}, {"id": "D2", "window_start": "13:00"}]
    village.save_deliveries(date=DATE, deliveries=[each | at(*PLACES[each["id"]]) for each in orders])
    village.save_vehicles(vehicles=[{"id": name, "active": False} for name in ("V2", "V3")])
    assert stops_of(village.plan())["D1"].eta < "10:30"
    village.update_settings(learning=False)
    assert stops_of(village.stored())["D1"].eta == "10:30"


def test_the_first_option_of_a_what_if_is_the_best_also_in_traffic(office):
    office.set_up([van(f"V{n}") for n in range(8)], [])
    office.update_settings(traffic_by_hour={"8": 0.5, "9": 3, "11": 0.4})
    for n in range(8):
        office.save_deliveries(
            date=DATE, deliveries=[order(f"D{n}", 4 * n + 2, n % 3, window_start=f"{8 + n % 4}:20")]
        )
        office.by_hand(**{f"V{n}": [f"D{n}"]})
    for east in (3, 14, 27):
        asked = {"date": DATE, "new_delivery": order("U1", east, 5)}
        first, best = (office.evaluate_insertion(**asked, limit=limit).options[0] for limit in (1, 8))
        assert first == best


def test_a_business_without_history_sees_nothing_new(office):
    save_orders(open_village(office.desk), DATE, D1={"window_end": "12:00"})
    shown = office.plan().model_dump_json(exclude_none=True)
    assert not [name for name in ("eta_from", "on_time_chance", "doubtful", "timed_with") if name in shown]
    assert "ETA error" not in office.generate_report(report_type="daily").content
