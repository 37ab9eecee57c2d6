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


@pytest.mark.parametrize("slip", ["collected", "failed"])
def test_a_pickup_that_is_taken_back_later_is_the_next_stop_with_its_delivery(day, view, report, slip):
    shipment = {"id": "S", "pickup_lat": 52.09, "pickup_lon": 5.12, "lat": 52.09, "lon": 5.15}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=shipment)
    report("seen", edition=view().edition)
    report(slip, "S")
    report("delivered", "R1")
    report("taken_back", "S")
    stops = [(stop.kind, stop.delivery_id) for stop in day.route().stops]
    assert (stops[1], ("delivery", "S") in stops, view().changes.any) == (("pickup", "S"), True, False)


def test_an_order_that_was_once_taken_back_is_announced_when_it_returns(day, view, report):
    report("delivered", "R1")
    report("taken_back", "R1")
    day.do("update_delivery_status", delivery_id="R1", status="cancelled")
    report("seen", edition=view().edition)
    day.do("update_delivery_status", delivery_id="R1", status="pending")
    assert news(view)["R1"][0] == "New"


def test_a_load_keeps_its_number_with_its_parcels_and_a_new_one_is_announced(day, spool, report, clock):
    clock.set(f"{DATE} 07:00")
    day.do("save_vehicles", vehicles=[{"id": "BLUE", "capacity_kg": 5, "max_trips": 3}])
    day.do("pin_deliveries", date=DATE, delivery_ids=["B1", "B2"], vehicle_id="BLUE")
    windows = {"B1": ["08:00-08:40"], "B2": ["10:00-12:00"]}
    day.do("save_deliveries", date=DATE, deliveries=[{"id": k, "windows": v} for k, v in windows.items()])
    day.do("plan_routes", date=DATE, engine="savings")
    day.do("export_route_sheet", route_id=BLUE)
    urgent = {"id": "U", "lat": 52.08, "lon": 5.11, "weight_kg": 5, "windows": ["09:00-09:30"]}
    urgent["ready_at"] = "08:30"
    day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery=urgent)
    view = driver_view(day.desk, spool, day.link(BLUE))
    assert [(stop.line.label, stop.line.delivery_id) for stop in view.stops] == [
        *(("1", "B1"), ("4", ""), ("5", "U")),
        *(("2", ""), ("3", "B2")),
    ]
    assert view.changes.loads
