import pytest

from dispatch.reporting.driver.view import driver_view
from tests.dispatch.reporting.small_day import BLUE, DATE, RED


@pytest.fixture
def view(day, spool):
    return lambda: driver_view(day.desk, spool, day.link(RED))


def news(view):
    return {each.delivery_id: [each.what, *each.sentences] for each in view().news}


def test_before_leaving_a_driver_is_told_where_each_order_went(day, view, report, clock):
    clock.set(f"{DATE} 08:05")
    report("seen", edition=view().edition)
    day.do("move_delivery", delivery_id="R2", vehicle_id="BLUE", force=True)
    day.do("move_delivery", delivery_id="R3", to_date="2026-05-05")
    day.do("remove_records", kind="deliveries", ids=["R4"], date=DATE)
    edit = {"id": "R5", "windows": ["12:00-14:00"], "items": {"Rye": 2}, "clear": ["phone"]}
    day.do("save_deliveries", date=DATE, deliveries=[edit])

    unload = "Leave its goods at the depot. If you have loaded them, take them out."
    assert news(view) == {
        "R2": ["Taken off", "It goes with BLUE · Bram.", unload],
        "R3": ["Taken off", "It is moved to Tuesday 5 May.", unload],
        "R4": ["Cancelled", unload],
        "R5": [
            "Changed",
            "Window: now 12:00–14:00, in place of 12:00–13:00",
            "Phone: no longer +31 (0)30 555 0105",
            "Items: now 2\u00a0×\u00a0Rye",
        ],
    }
    assert [(each.label, each.name) for each in view().news][2] == ("4", "Café Ledig Erf")


def test_a_second_visit_is_news_only_if_the_office_asks_for_it(day, view, report):
    for name in ("R1", "R2"):
        report("failed", name)
    report("seen", edition=view().edition)
    report("retry", "R1")
    assert (view().changes.any, day.road().pages[RED]) == (False, "seen")
    day.do("update_delivery_status", delivery_id="R2", status="pending", note="Back from lunch")
    assert news(view) == {
        "R2": ["Try again", "The office asks you to try this stop again.", "The office says: Back from lunch"]
    }
    assert sorted(stop.line.label for stop in view().stops) == list("123456")


def test_a_driver_cannot_take_back_what_the_office_has_corrected(day, view, report):
    report("delivered", "R1")
    day.do("update_delivery_status", delivery_id="R1", status="failed")
    assert not view().stop("1").own_report
    report("taken_back", "R1")
    (conflict,) = day.road().conflicts
    assert (day.order("R1").status, conflict.cause.endswith("has recorded R1 as failed.")) == ("failed", True)


def test_taking_back_a_report_that_is_in_conflict_settles_it(day, report):
    day.do("update_delivery_status", delivery_id="R1", status="cancelled")
    report("delivered", "R1")
    report("taken_back", "R1")
    assert (day.road().conflicts, day.order("R1").status) == ([], "cancelled")


def test_an_arrival_counts_only_if_the_driver_did_nothing_else_in_between(day, report, clock):
    report("arrived", "R1")
    clock.set(f"{DATE} 09:10")
    report("delivered", "R2")
    clock.set(f"{DATE} 09:30")
    report("delivered", "R1")
    assert day.attempts("R1")[0].arrived_at is None


def test_a_position_that_cannot_be_true_does_not_hold_up_a_breakdown(day, report):
    report("delivered", "R1")
    report("broken_down", lat=0, lon=0)
    assert (day.route().state, day.road().conflicts) == ("broken_down", [])


def test_a_failed_parcel_can_be_tried_again_until_the_driver_reports_the_reload(day, report, clock):
    clock.set(f"{DATE} 07:00")
    day.do("save_vehicles", vehicles=[{"id": "BLUE", "capacity_kg": 5, "max_trips": 2}])
    day.do("pin_deliveries", date=DATE, delivery_ids=["B1", "B2"], vehicle_id="BLUE")
    day.do("plan_routes", date=DATE, engine="savings")
    first = day.route(BLUE).stops[0].delivery_id
    clock.set(f"{DATE} 08:30")
    report("failed", first, by=BLUE)
    clock.set(f"{DATE} 09:30")  # the reload was due long ago
    report("retry", first, by=BLUE)
    assert (day.order(first).status, day.order(first).aboard_vehicle_id) == ("in_transit", "BLUE")
