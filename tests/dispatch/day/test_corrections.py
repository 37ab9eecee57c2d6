"""Any report can be corrected directly, also after later ones."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, NEXT, at, figure, line, order, outcomes, report, van


def attempts(office, name):
    return [(each.status, each.at, each.note) for each in office.record(name).attempts or ()]


def loads(office):
    return [(stop.aboard_kg, stop.cumulative_kg) for stop in office.route("V1").stops]


class TestAfterALaterReport:
    @pytest.fixture(autouse=True)
    def _a_and_b_are_delivered(self, under_way, office, clock):
        clock.set(f"{DATE} 08:09")
        report(office, "A", note="Left in the porch")
        clock.set(f"{DATE} 08:18")
        report(office, "B")
        clock.set(f"{DATE} 08:20")
        yield
        check(State.of(office))

    def test_a_delivery_becomes_a_failure_at_the_same_time(self, office):
        summary = report(office, "A", "failed", note="Shut").summary
        assert summary == "A corrected to failed at 08:09: Shut (was delivered at 08:09: Left in the porch)"
        assert (attempts(office, "A"), office.record("A").aboard_vehicle_id) == (
            [("failed", "08:09", "Shut")],
            "V1",
        )
        assert loads(office) == [(30, 0), (20, 10), (10, 20)]
        assert (figure(office, "km").counts["delivered"], office.etas("V1")["C"]) == (1, "08:22")

    def test_and_a_failure_a_delivery(self, office):
        report(office, "A", "failed")
        report(office, "A")
        assert (attempts(office, "A"), office.record("A").aboard_vehicle_id) == (
            [("delivered", "08:09", None)],
            None,
        )
        assert loads(office) == [(20, 10), (10, 20), (0, 30)]

    @pytest.mark.parametrize("status", ["pending", "assigned", "in_transit"])
    def test_a_delivery_that_was_never_made_is_still_to_be_made(self, office, status):
        report(office, "A", status)
        assert outcomes(office) == [("B", "delivered"), ("C", "in_transit"), ("A", "in_transit")]
        assert (attempts(office, "A"), loads(office)) == ([], [(20, 10), (10, 20), (0, 30)])
        assert [stop.leg_km for stop in office.route("V1").stops] == [4, 2, 4]

    def test_the_last_one_is_the_next_stop_again(self, office):
        report(office, "B", "in_transit")
        assert office.etas("V1") == {"A": "08:04", "B": "08:20", "C": "08:29"}

    def test_a_cancelled_one_rides_back(self, office):
        report(office, "A", "cancelled")
        record = office.record("A")
        assert (record.status, record.attempts, record.aboard_vehicle_id) == ("cancelled", None, "V1")
        assert (office.steps("V1"), loads(office)) == (["B", "C"], [(20, 10), (10, 20)])

    def test_a_new_time_moves_the_stop_and_its_lateness(self, office, clock):
        clock.set(f"{DATE} 09:16")
        report(office, "A", at="09:15")
        assert attempts(office, "A") == [("delivered", "09:15", "Left in the porch")]
        assert office.etas("V1") == {"B": "08:13", "A": "09:10", "C": "09:23"}
        assert (office.record("A").attempts[0].late_min, figure(office, "on_time_rate").value) == (10, 50)

    def test_a_new_note_leaves_the_time(self, office):
        report(office, "A", note="With the neighbour")
        assert attempts(office, "A") == [("delivered", "08:09", "With the neighbour")]

    @pytest.mark.parametrize(
        ("ids", "given"), [("A", {}), ("A", {"at": "08:09"}), (["A", "C"], {"at": "08:19"})]
    )
    def test_a_repeat_changes_no_time_and_its_refusal_does_not_advise_undo(self, office, ids, given):
        with pytest.raises(DispatchError, match="already delivered at 08:09") as refusal:
            report(office, ids, **given)
        assert "undo" not in str(refusal.value)

    @pytest.mark.parametrize("status", ["failed", "pending", "cancelled"])
    def test_it_is_one_step_for_undo_and_leaves_other_changes_alone(self, office, status):
        report(office, "C", "cancelled")
        before = office.record("A"), office.route("V1").stops
        report(office, "A", status)
        assert office.record("C").status == "cancelled"
        office.undo()
        assert (office.record("A"), office.route("V1").stops) == before

    def test_in_a_broken_van_the_parcel_waits_for_a_rescuer(self, office):
        office.mark_vehicle_out_of_service(vehicle_id="V1")
        report(office, "A", "pending")
        office.reassign_deliveries(delivery_ids=["A"], date=DATE)
        assert office.steps("V2") == ["handover", "A"]

    def test_a_closed_day_takes_no_correction(self, office):
        office.close_day(date=DATE)
        with pytest.raises(DispatchError, match="closed"):
            office.report("A", "failed")


class TestASlipThatIsTakenBack:
    """The route is as it was before the wrong report."""

    @pytest.fixture(autouse=True)
    def _a_route_with_two_trips(self, office, clock):
        office.set_up([van("V1", capacity_kg=30, max_trips=2)], line(5))
        office.by_hand(V1=["D3", "D1", "D2", "D4", "D5"])
        clock.set(f"{DATE} 08:00")
        office.dispatch_routes(date=DATE)
        yield
        check(State.of(office))

    @pytest.mark.parametrize("wrong", ["D1", "D2", "D4", "D5"])
    @pytest.mark.parametrize("now", ["08:12", "09:30"])
    @pytest.mark.parametrize("reports", [True, False])
    def test_whichever_stop_it_was(self, office, clock, wrong, now, reports):
        if reports:
            clock.set(f"{DATE} 08:11")
            report(office, "D3")
        clock.set(f"{DATE} {now}")
        before = office.route("V1").stops
        report(office, wrong)
        report(office, wrong, "assigned")
        assert office.route("V1").stops == before


class TestAFailureThatWasMovedToAnotherDate:
    @pytest.fixture(autouse=True)
    def _is_moved(self, under_way, office, clock):
        clock.set(f"{DATE} 08:09")
        report(office, "A", "failed", note="Shut")
        office.move_delivery(delivery_id="A", date=DATE, to_date=NEXT)
        office.save_deliveries(date=NEXT, deliveries=[{"id": "A", "phone": "555"}])

    def test_leaves_that_date_once_it_is_corrected_to_delivered(self, office):
        office.update_delivery_status(delivery_id="A", status="delivered", date=DATE)
        record = office.record("A")
        assert (record.status, record.carried_to, record.phone) == ("delivered", None, "555")
        assert office.list_deliveries(date=NEXT).deliveries == []
        office.undo()
        assert (office.record("A").carried_to, office.record("A", NEXT).attempt) == (NEXT, 2)

    def test_takes_a_new_note_along(self, office):
        office.update_delivery_status(delivery_id="A", status="failed", note="No money", date=DATE)
        assert (office.record("A").carried_to, office.record("A", NEXT).status_note) == (NEXT, "No money")

    def test_is_brought_back_before_it_is_taken_back(self, office):
        with pytest.raises(DispatchError, match="bring it back first, call move_delivery"):
            office.update_delivery_status(delivery_id="A", status="assigned", date=DATE)


@pytest.mark.parametrize(
    ("status", "given", "made"),
    [
        ("in_transit", {}, ["collected"]),
        ("delivered", {}, ["collected", "delivered"]),
        ("in_transit", {"at": "08:40"}, ["failed", "collected"]),
    ],
)
def test_a_shipment_that_failed_at_its_pickup_is_collected_after_all(office, clock, status, given, made):
    pickup = {f"pickup_{name}": value for name, value in at(2).items()}
    office.set_up([van("V1")], [order("S", 6, kind="shipment", **pickup)])
    office.plan()
    clock.set(f"{DATE} 08:45")
    report(office, "S", "failed", at="08:05")
    report(office, "S", status, **given)
    assert attempts(office, "S")[-1][1] == given.get("at", "08:05")
    assert (office.record("S").status, [each[0] for each in attempts(office, "S")]) == (status, made)
    check(State.of(office))


def test_a_departure_that_followed_a_mistyped_time_follows_the_right_one(under_way, office, clock):
    clock.set(f"{DATE} 08:10")
    report(office, "A", at="06:09")
    report(office, "A", at="08:09")
    assert (office.route("V1").departure, office.record("C").started_at) == ("08:00", "08:00")


def test_an_order_that_was_entered_as_delivered_can_be_opened(office):
    office.set_up([van("V1")], [order("A", 2, status="delivered")])
    office.report("A", "pending")
    assert (office.record("A").status, attempts(office, "A")) == ("pending", [])


class TestAShipment:
    @pytest.fixture(autouse=True)
    def _is_reported_collected(self, office, clock):
        pickup = {f"pickup_{name}": value for name, value in at(2).items()}
        office.set_up([van("V1")], [order("S", 6, kind="shipment", **pickup), order("A", 4)])
        office.plan()
        clock.set(f"{DATE} 08:30")
        report(office, "S", "in_transit", at="08:25")
        yield
        check(State.of(office))

    @pytest.mark.parametrize("later_report", [False, True])
    def test_its_pickup_can_be_taken_back(self, office, later_report):
        if later_report:
            report(office, "A")
        report(office, "S", "assigned")
        record = office.record("S")
        assert (record.status, record.attempts, record.aboard_vehicle_id) == ("assigned", None, None)
        assert [stop.kind for stop in office.route("V1").stops if stop.delivery_id == "S"] == [
            "pickup",
            "delivery",
        ]

    def test_the_time_of_its_pickup_can_be_corrected(self, office):
        report(office, "S", "in_transit", at="08:28")
        assert (attempts(office, "S"), office.record("S").status) == (
            [("collected", "08:28", None)],
            "in_transit",
        )
