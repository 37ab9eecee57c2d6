"""What results say beside their figures, so that a reader draws no wrong conclusion."""

import pytest

from dispatch.day.model.units import km, money
from dispatch.drawing.tool import show_plan
from tests.dispatch.day.days import DATE, at, order, van


@pytest.fixture
def one_too_many(office):
    orders = [order("A", 2, priority=1), order("B", 4)]
    office.set_up([van("V1", capacity_kg=10, cost_per_km=0.6), van("V2")], orders)
    office.mark_vehicle_out_of_service(vehicle_id="V2", date=DATE)
    return office.plan()


def remarks(office):
    return {
        mark.order: mark.remark for lane in show_plan(office.desk, DATE).chart.lanes for mark in lane.marks
    }


def test_an_order_that_fits_only_now_keeps_the_reason_why_it_was_left_out(office, one_too_many):
    office.dispatch_routes(date=DATE)
    before = f"When last tried: {one_too_many.unassigned[0].reason}"
    assert remarks(office)["B"] == before
    assert office.get_plan(date=DATE).unassigned[0].reason == f"{before} It fits V1 now."


def test_a_plan_that_leaves_orders_out_names_the_vehicles_out_of_service(office, one_too_many):
    assert f"Out of service on {DATE}, and so not used: V2." in [note.fact for note in one_too_many.notes]
    office.report("B", "cancelled")
    assert "planned_without" not in [note.code for note in office.plan().notes]


def test_only_the_default_rates_that_were_used_are_named(one_too_many):
    assert one_too_many.notes[-1].fact.endswith("default rates: 20 for a vehicle, 25 per hour.")


def test_a_page_of_one_list_counts_the_others(office, one_too_many):
    assert office.get_plan(date=DATE, only="at_risk").notes[0].endswith("some: routes (1), unassigned (1).")


def test_a_parcel_sets_out_no_later_than_its_route_is_marked_gone(office, three_stops, clock):
    clock.set(f"{DATE} 07:30")
    office.dispatch_routes(date=DATE)
    assert office.record("A").started_at == "07:30"


def test_a_report_from_before_the_departure_moves_the_start_of_every_parcel(office, three_stops):
    office.dispatch_routes(date=DATE)
    office.report("A", at="07:50")
    office.report("B", at="07:40")
    assert [office.record(each).started_at for each in "ABC"] == ["07:40"] * 3


def test_an_insertion_says_when_the_parcel_must_be_fetched(office, under_way):
    done = office.commit_insertion(date=DATE, vehicle_id="V1", new_delivery=order("U", 5))
    assert done.summary.endswith(f"must first fetch it from depot HUB at {office.etas('V1')['load']}")


def test_a_call_at_the_depot_does_not_take_the_time_of_a_door_at_the_same_point(office):
    orders = [order("A", 2), order("B", 0, ready_at="08:05")]
    office.set_up([van("V1")], orders, load_min=0)
    office.by_hand(V1="A")
    office.dispatch_routes(date=DATE)
    _, call, door = office.commit_insertion(delivery_id="B", vehicle_id="V1").route.stops
    assert (call.kind, call.departure, door.eta, door.departure) == ("load", "08:13", "08:13", "08:18")


def test_a_failure_is_drawn_with_its_time_and_a_retry_gives_its_eta(office, under_way, clock):
    clock.set(f"{DATE} 08:12")
    office.report("A", "failed", at="08:11")
    assert remarks(office)["A"] == "Failed at 08:11"
    again = office.report("A", "pending")
    assert again.summary == f"A to be tried again by V1, ETA {office.record('A').eta}"


@pytest.mark.parametrize(
    ("done", "point", "place"),
    [("", {}, "depot HUB"), ("A", {}, "the stop of A (A Street)"), ("A", at(3), None)],
)
def test_a_breakdown_and_its_handover_name_the_place(office, under_way, clock, done, point, place):
    clock.set(f"{DATE} 08:10")
    if done:
        office.report(done)
    (change,) = office.mark_vehicle_out_of_service(vehicle_id="V1", **point).changes
    assumed = [note.values["place"] for note in change.notes if note.code == "taken_to_stand"]
    assert assumed == ([place] if place else [])
    assert office.reassign_deliveries(delivery_ids=["C"]).handovers[0].place == place


def test_a_stand_in_driver_is_confirmed(office, three_stops):
    saved = office.save_vehicles(vehicles=[{"id": "V1", "date": DATE, "driver": "Urs"}])
    assert saved.summary == f"Changed vehicle V1 for {DATE}: driver from none to Urs"


def test_orders_on_no_route_make_no_group_of_kilometres(office, one_too_many):
    figure = office.query_data(metric="km", time_range=DATE, group_by="vehicle")
    assert ([group.name for group in figure.groups], figure.total) == (["V1"], 1)


def test_a_tiny_saving_is_not_minus_zero():
    assert str(km(-2)) == str(money(-0.001)) == "0.0"
