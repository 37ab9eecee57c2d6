from dataclasses import replace

import pytest

from data.day import plans
from dispatch.core.errors import DispatchError, StaleRevisionError
from tests.contents import contents
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, Office, at, order, route_id, van

V1 = route_id("V1")


@pytest.fixture
def office(office):
    """V1 drives 2, 4 and 6 km east, and must be at A by 08:10. V2 is idle and takes one parcel."""
    orders = [order("A", 2, window_end="08:10"), order("B", 4), order("C", 6)]
    office.set_up([van("V1", capacity_kg=40), van("V2", capacity_kg=10)], orders)
    office.by_hand(V1="ABC")
    return office


def test_moving_reordering_and_unassigning_show_their_cost(office):
    assert office.move_delivery(delivery_id="B", position=3).changed_routes[0].reordered
    assert office.steps("V1") == ["A", "C", "B"]
    moved = office.move_delivery(delivery_id="C", vehicle_id="V2")
    assert [(each.vehicle_id, each.added_km) for each in moved.changed_routes] == [("V1", -4), ("V2", 12)]
    assert office.move_delivery(delivery_id="C", unassign=True).added_km == -12
    assert [route.vehicle_id for route in office.stored().routes] == ["V1"]

    (waiting,) = office.get_plan(date=DATE).unassigned
    assert (waiting.reason_code, waiting.remedies[0].kind) == ("not_planned", "insert")


def test_a_late_stop_is_shown_first_refused_and_if_forced_stays_marked(office):
    move = {"delivery_id": "A", "position": 3}
    before = contents(office.desk)
    assert [each.message for each in office.move_delivery(**move, dry_run=True).violations] == [
        "A is 20 min late"
    ]
    with pytest.raises(
        DispatchError, match=r"A is 20 min late\. To accept that, call move_delivery with force=true"
    ):
        office.move_delivery(**move)
    assert contents(office.desk) == before

    office.move_delivery(**move, force=True)
    assert office.route("V1").stops[2].violations[0].cause == "late"
    assert office.stored().totals.at_risk == 1


def test_planning_again_keeps_a_forced_delivery_on_its_vehicle(office):
    office.save_deliveries(date=DATE, deliveries=[order("LATE", 30, window_end="08:30")])
    office.move_delivery(delivery_id="LATE", route_id=V1, force=True)
    assert [risk.delivery_id for risk in office.plan().at_risk] == ["LATE"]


def test_an_overload_cannot_be_forced(office):
    with pytest.raises(DispatchError, match=r"10 kg over its capacity\. Only rules about times"):
        office.move_delivery(delivery_id=["B", "C"], vehicle_id="V2", force=True)


def test_redirecting_a_driver_needs_force_and_starts_from_now(office):
    office.report("A")
    with pytest.raises(DispatchError, match="already driving"):
        office.move_delivery(delivery_id="C", position=2)
    with pytest.raises(DispatchError, match="behind the vehicle or being driven to"):
        office.move_delivery(delivery_id="C", position=1, force=True)
    with pytest.raises(DispatchError, match="is delivered"):
        office.move_delivery(delivery_id="A", position=3, force=True)

    office.move_delivery(delivery_id="C", position=2, force=True, now="08:11")
    assert office.etas("V1") == {"A": "08:04", "C": "08:19", "B": "08:28"}


def test_a_pin_moves_the_delivery_and_holds_until_released(office):
    office.pin_deliveries(delivery_ids=["C"], vehicle_id="V2")
    assert office.steps("V2") == ["C"]
    with pytest.raises(DispatchError, match="pinned to V2"):
        office.move_delivery(delivery_id="C", route_id=V1)

    office.pin_deliveries(delivery_ids=["C"], pinned=False)
    assert len(office.plan().routes) == 1


def test_a_locked_route_takes_and_gives_nothing(office):
    office.pin_deliveries(route_ids=[V1])
    options = office.evaluate_insertion(date=DATE, new_delivery=order("U", 3)).options
    assert [(each.vehicle_id, each.why_not) for each in options] == [
        ("V2", None),
        ("V1", "the route of V1 is locked"),
    ]
    with pytest.raises(DispatchError, match="is locked"):
        office.move_delivery(delivery_id="B", vehicle_id="V2")


def test_of_two_people_editing_one_route_the_stale_one_is_refused(office):
    host = Office(replace(office.desk, actor="Claude", dispatcher=False))
    seen = host.get_plan(date=DATE).revision
    office.move_delivery(delivery_id="B", position=3, expected_revision=seen)
    with pytest.raises(StaleRevisionError, match="console: Moved B to position 3"):
        host.move_delivery(delivery_id="C", vehicle_id="V2", expected_revision=seen)

    stops = host.get_route_detail(route_id=V1).stops
    assert [(stop.delivery_id, stop.eta) for stop in stops] == [
        (each, office.record(each).eta) for each in "ACB"
    ]
    sheet = host.export_route_sheet(route_id=V1, format="csv").content
    assert sheet.index("A Street") < sheet.index("C Street") < sheet.index("B Street")


@pytest.mark.parametrize(
    ("tool", "records", "broke"),
    [
        ("deliveries", {"id": "A", **at(8)}, "A is 6 min late"),
        ("deliveries", {"id": "B", "weight_kg": 25}, "V1 is 5 kg over its capacity"),
        ("vehicles", {"id": "V1", "shift_end": "08:30", "date": DATE}, "V1 ends 9 min after its shift"),
        ("depots", {"id": "HUB", "load_min": 10}, "A is 4 min late"),
    ],
)
def test_an_edit_times_the_route_again_and_says_what_broke(office, tool, records, broke):
    (change,) = getattr(office, f"save_{tool}")(**{tool: [records]}).affected_plans

    assert [each.message for each in change.violations] == [broke]
    assert (office.steps("V1"), office.route("V1").violations) == (["A", "B", "C"], change.violations)
    assert not any(route.violations for route in office.plan().routes)


def test_cancelling_or_removing_a_planned_order_shortens_the_route(office):
    office.save_deliveries(deliveries=[{"id": "C", "status": "cancelled"}])
    assert office.route("V1").distance_km == 8
    office.remove_records(kind="deliveries", ids=["B"])
    assert office.route("V1").distance_km == 4
    check(State.of(office))


def test_a_reason_is_doubted_once_there_may_be_room(office):
    office.save_deliveries(date=DATE, deliveries=[order("BIG", 1, weight_kg=30, priority=-1)])
    assert office.plan().unassigned[0].reason_code == "fleet_full"
    office.report(["B", "C"], "cancelled")

    assert office.stored().unassigned[0].reason.startswith("When last tried:")
    assert office.get_plan(date=DATE).unassigned[0].reason.endswith("It fits V1 now.")


def test_straight_lines_are_not_mixed_into_a_plan_made_on_roads(office):
    with office.desk.write():
        plans.put_plan(office.desk.db, plans.get_plan(office.desk.db, DATE)._replace(distance_source="osrm"))
    with pytest.raises(DispatchError, match="Use the same map or road server"):
        office.move_delivery(delivery_id="B", position=3)
    office.save_deliveries(date=DATE, deliveries=[order("NEW", 1)])

    assert office.get_plan(date=DATE).distance_source == "osrm"
    assert office.plan().distance_source == "straight_line"


def test_clearing_the_sample_keeps_the_users_order_on_its_route(desk):
    office = Office(desk)
    route = office.plan(date="2026-08-30").routes[0]
    own = {"id": "MINE", "lat": 14.64, "lon": -90.5, "weight_kg": 1}
    office.commit_insertion(new_delivery=own, route_id=route.route_id)
    office.update_delivery_status(delivery_id=route.stops[0].delivery_id, status="delivered", date=route.date)
    office.clear_sample_data()

    (left,) = office.get_plan(date=route.date).routes
    assert [stop.delivery_id for stop in left.stops if stop.delivery_id] == ["MINE"]
