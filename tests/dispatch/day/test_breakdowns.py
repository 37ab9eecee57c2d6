import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, NEXT, at, line, minute, order, van

EIGHT = [f"D{km}" for km in range(1, 9)]


@pytest.fixture
def office(office):
    """V1 has eight stops to the east, and V2 two to the north."""
    orders = [*line(8), order("N1", 0, 4, service_min=30), order("N2", 0, 5)]
    office.set_up([van("V1"), van("V2", capacity_kg=100)], orders)
    office.by_hand(V1=EIGHT, V2=["N1", "N2"])
    return office


def break_down_after_three(office, **arguments):
    office.dispatch_routes(date=DATE)
    office.report(EIGHT[:3])
    return office.mark_vehicle_out_of_service(vehicle_id="V1", now="08:25", **arguments).orphaned_deliveries


def handover(office):
    (stop,) = [stop for stop in office.route("V2").stops if stop.kind == "handover"]
    return stop


def test_a_rescuer_drives_to_the_van_before_delivering_the_other_five(office):
    assert break_down_after_three(office, reason="Flat tyre") == {DATE: EIGHT[3:]}
    assert "in V1, which has broken down" in office.stored().unassigned[0].reason
    result = office.reassign_deliveries(delivery_ids=EIGHT[3:], date=DATE, now="08:25")

    assert [(stop.delivery_id, stop.status) for stop in office.route("V1").stops] == [
        (each, "delivered") for each in EIGHT[:3]
    ]
    assert (office.route("V1").state, office.route("V1").distance_km) == ("broken_down", 3)
    stop = handover(office)
    assert (stop.from_vehicle_id, stop.lon) == ("V1", at(3)["lon"])
    assert [each.delivery_id for each in result.assigned if each.position > stop.position] == EIGHT[3:]
    check(State.of(office))

    office.report("D6", "in_transit")
    assert {office.record(each).aboard_vehicle_id for each in EIGHT[3:]} == {"V2"}


def test_planning_again_rescues_too_at_the_place_given(office):
    break_down_after_three(office, **at(3, 2))
    assert office.plan(now="08:25").totals.unassigned == 0
    assert (handover(office).lat, office.route("V1").distance_km) == (at(3, 2)["lat"], 5)

    office.mark_vehicle_out_of_service(vehicle_id="V1", **at(3, 3))
    assert handover(office).lat == at(3, 3)["lat"]


def test_the_rescuer_keeps_within_its_capacity(office):
    office.save_vehicles(vehicles=[van("V2", capacity_kg=30)])
    break_down_after_three(office)
    result = office.reassign_deliveries(delivery_ids=EIGHT[3:], date=DATE)

    assert (len(result.assigned), office.route("V2").peak_kg, result.violations) == (5, 30, [])
    check(State.of(office))


def test_no_handover_comes_before_the_breakdown(office):
    office.save_vehicles(vehicles=[van("V3")])
    office.dispatch_routes(date=DATE)
    office.mark_vehicle_out_of_service(vehicle_id="V1", now="13:00")
    assigned = office.reassign_deliveries(delivery_ids=EIGHT, date=DATE).assigned
    assert min(minute(each.eta) for each in assigned) > minute("13:00")


def test_a_vehicle_not_yet_loaded_needs_no_handover(office):
    office.pin_deliveries(delivery_ids=["D1"])
    orphans = office.mark_vehicle_out_of_service(vehicle_id="V1").orphaned_deliveries[DATE]
    assert [each.id for each in office.list_vehicles(date=DATE, only_active=True).vehicles] == ["V2"]
    office.save_vehicles(vehicles=[van("V2", capacity_kg=90)])
    result = office.reassign_deliveries(delivery_ids=orphans, date=DATE)

    assert [route.vehicle_id for route in office.stored().routes] == ["V2"]
    assert {stop.kind for stop in office.route("V2").stops} == {"delivery"}
    (left_out,) = result.unassigned
    assert (left_out.reason_code, left_out.remedies[0].kind) == ("fleet_full", "extra_trip")


def test_back_in_service_it_delivers_what_it_still_holds(office):
    break_down_after_three(office)
    office.reassign_deliveries(delivery_ids=EIGHT[3:], date=DATE)
    (change,) = office.return_vehicle_to_service(vehicle_id="V1", now="09:00").changes

    assert sorted(office.steps("V1")) == EIGHT and office.steps("V2") == ["N1", "N2"]
    assert min(minute(stop.eta) for stop in office.route("V1").stops[3:]) > minute("09:00")
    assert "called off" in change.notes[0]
    check(State.of(office))


def test_what_was_handed_over_stays_with_the_rescuer(office):
    break_down_after_three(office)
    office.reassign_deliveries(delivery_ids=EIGHT[3:], date=DATE)
    office.report("D4", "in_transit")
    office.return_vehicle_to_service(vehicle_id="V1")
    assert (office.steps("V1"), office.route("V1").state) == (EIGHT[:3], "finished")


def test_an_outage_covers_only_its_dates(office):
    for date in (NEXT, "2026-09-09"):
        office.save_deliveries(date=date, deliveries=[order("X", 1)])
        office.commit_insertion(delivery_id="X", date=date, vehicle_id="V1")
    result = office.mark_vehicle_out_of_service(vehicle_id="V1", date=NEXT, until=NEXT)
    assert result.orphaned_deliveries == {NEXT: ["X"]}

    office.return_vehicle_to_service(vehicle_id="V1")
    office.commit_insertion(delivery_id="X", date=NEXT, vehicle_id="V1")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"vehicle_id": "V11"}, "Did you mean 'V1'"),
        ({"date": NEXT, "until": DATE}, "before the first date"),
        ({"lat": 0.5}, "both lat and lon"),
        ({"lat": 30, "lon": 0.5}, "swapped"),
        ({"expected_revision": 1}, "not 1"),
    ],
)
def test_a_bad_breakdown_is_refused(office, arguments, words):
    with pytest.raises(DispatchError, match=words):
        office.mark_vehicle_out_of_service(**{"vehicle_id": "V1"} | arguments)
    assert office.steps("V1") == EIGHT


def test_a_vehicle_mended_after_the_last_delivery_drives_home(office):
    break_down_after_three(office)
    office.reassign_deliveries(delivery_ids=EIGHT[3:], date=DATE)
    office.report([*EIGHT[3:], "N1", "N2"])
    office.return_vehicle_to_service(vehicle_id="V1", now="12:00")
    assert (office.route("V1").state, office.route("V1").return_time) == ("finished", "12:06")


def test_stops_that_were_due_but_not_reported_are_named(office):
    office.report("D1")
    (change,) = office.mark_vehicle_out_of_service(vehicle_id="V1", now="08:25").changes
    assert "not reported, so taken to be still in V1: D2, D3." in change.notes[0]


def test_a_route_says_what_has_set_it_back(office):
    break_down_after_three(office, reason="Flat tyre")
    office.reassign_deliveries(delivery_ids=EIGHT[3:], date=DATE, now="08:25")
    office.save_deliveries(deliveries=[{"id": "N2", "window_end": "09:30", "account": "acme"}])
    office.report_delay(route_id=f"{DATE}-V2", minutes=5, note="A slip")
    office.undo()
    (late,) = office.report_delay(route_id=f"{DATE}-V2", minutes=90, note="Road closed").at_risk

    assert (late.delivery_id, late.account) == ("N2", "acme")
    breakdown, delay = office.route("V2").setbacks
    assert ("Flat tyre" in breakdown, delay) == (True, "V2 is delayed by 90 min: Road closed")
    assert office.route("V1").setbacks == [breakdown]


def test_a_route_without_reports_does_not_pass_for_punctual(office, clock):
    office.dispatch_routes(date=DATE)
    clock.set(f"{DATE} 08:30")
    assert office.get_plan(date=DATE).notes == []

    clock.set(f"{DATE} 09:00")
    (note,) = office.get_plan(date=DATE).notes
    assert note.startswith("No word from V1 (next stop due 08:02), so")
    assert (office.route("V1").setbacks, office.route("V2").setbacks) == ([note], None)


def test_only_the_rescuer_needs_a_new_sheet(office):
    for vehicle_id in ("V1", "V2"):
        office.export_route_sheet(route_id=f"{DATE}-{vehicle_id}")
    break_down_after_three(office)
    assert office.reassign_deliveries(delivery_ids=EIGHT[3:], now="08:25").reprint == [f"{DATE}-V2"]
    assert office.route("V1").sheet == "current"


def test_a_report_from_before_the_shift_is_remarked_on(office):
    assert office.report("D1", at="07:10").notes[0].startswith("07:10 is before the shift of V1")
    assert [note.code for note in office.report("N1", at="08:01").notes] == ["rehearsed"]
