"""What an operations manager asks, each in one call and in the words that come naturally."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, at, line, order, route_id, van

PHONE = "555 0101"


@pytest.fixture
def office(office, clock):
    """At 08:00 on the day, Ana and Beto have left."""
    due = order("DUE", 4, customer="Rosa Peña", phone=PHONE, window_end="09:00")
    heavy = order("HEAVY", 1, customer="Mill", phone="555 0202", weight_kg=5000)
    fleet = [van("V1", driver="Ana", capacity_kg=100), van("V2", driver="Beto", capacity_kg=100)]
    office.set_up(fleet, [*line(3), due, heavy, order("N1", 0, 4, service_min=30)])
    office.by_hand(V1=["D1", "D2", "D3", "DUE"], V2=["N1"])
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date="today")
    return office


def test_where_is_a_customers_order(office):
    (found,) = office.list_deliveries(date="Today", query="rosa pena").deliveries
    assert (found.id, found.driver, found.eta) == ("DUE", "Ana", office.etas("V1")["DUE"])


def test_the_id_can_be_asked_for_as_other_tools_call_it(office):
    listed = office.list_deliveries(date="today", query="rosa", fields=["delivery_id", "phone"])
    assert listed.deliveries == [{"id": "DUE", "phone": PHONE}]


def test_what_yesterday_cost(office, clock):
    cost = office.get_plan(date="today").totals.cost
    clock.set(f"{NEXT} 15:00")
    assert office.query_data(metric="cost", time_range="yesterday").value == cost


def test_an_order_sought_on_the_wrong_date_is_pointed_to(office):
    note = office.list_deliveries(date="tomorrow", query="rosa").note
    assert note.startswith(f"None on {NEXT}, but some on {DATE}.")
    assert office.list_deliveries(date="today", query="nobody").note is None
    assert f"Unfinished ones are on {DATE}" in office.get_plan(date="yesterday").notes[0]


def test_who_is_late_and_whom_to_ring(office):
    delay = office.report_delay(route_id="V1", minutes=60)
    plan = office.get_plan(date="today")
    assert delay.at_risk == plan.at_risk
    assert [(each.customer, each.phone, each.driver) for each in plan.at_risk] == [
        ("Rosa Peña", PHONE, "Ana")
    ]
    assert [(each.customer, each.phone) for each in plan.unassigned] == [("Mill", "555 0202")]
    assert delay.held == [route_id("V1")] and "have left" in delay.model_dump()["held_means"]


def test_what_failed_and_why(office, clock):
    clock.set(f"{DATE} 08:30")
    office.update_delivery_status(delivery_id="DUE", status="failed", note="Shop shut")
    stop = next(each for each in office.get_route_detail(route_id="V1").stops if each.status == "failed")
    assert (stop.customer, stop.phone, stop.note) == ("Rosa Peña", PHONE, "Shop shut")


def test_who_fetches_the_parcels_of_a_broken_van(office):
    orphans = office.mark_vehicle_out_of_service(vehicle_id="V1", **at(1)).orphaned_deliveries[DATE]
    (handover,) = office.reassign_deliveries(delivery_ids=orphans).handovers
    stop = office.route("V2").stops[handover.position - 1]
    assert (handover.driver, handover.from_vehicle_id, handover.lon) == ("Beto", "V1", at(1)["lon"])
    assert (stop.kind, stop.eta) == ("handover", handover.eta)
    assert sorted(handover.delivery_ids) == sorted(orphans)


def test_a_date_in_a_record_can_be_named_and_a_vehicle_means_its_route_on_the_date_given(office):
    office.save_deliveries(deliveries=[order("T1", 1, date="tomorrow")])
    office.commit_insertion(delivery_id="T1", route_id="V2", date="tomorrow")
    assert office.record("T1", NEXT).route_id == f"{NEXT}-V2"
    with pytest.raises(DispatchError, match="should be a date"):
        office.get_plan(date="monday")  # the last one, or the next?


def test_a_plan_that_is_too_long_gives_up_phones_before_customers_and_stops(office):
    office.save_deliveries(
        deliveries=[{"id": f"D{n}", "customer": "Shop " * 20, "phone": "5" * 40} for n in (1, 2, 3)],
        date=DATE,
    )
    kept = []
    for office.desk.result_chars in range(5000, 1500, -50):
        first = (office.get_plan(date=DATE).routes[0].stops or [None])[0]
        kept.append((bool(first), bool(first and first.customer), bool(first and first.phone)))
    assert list(dict.fromkeys(map(sum, kept))) == [3, 2, 1, 0]
    assert (True, False, True) not in kept
