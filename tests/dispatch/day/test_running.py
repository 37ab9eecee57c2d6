import pytest

from dispatch.core.errors import DispatchError
from tests.contents import contents
from tests.dispatch.day.days import DATE, NEXT, line, minute, order, route_id, van

V1 = route_id("V1")


@pytest.fixture
def office(office):
    """V1 reaches A at 08:04, B at 08:13 and C at 08:22, eight minutes before its window closes."""
    office.set_up([van("V1"), van("V2")], [order("A", 2), order("B", 4), order("C", 6, window_end="08:30")])
    office.by_hand(V1="ABC")
    return office


def test_dispatching_puts_the_parcels_aboard_and_can_be_taken_back(office):
    assert office.dispatch_routes(date=DATE).held == [V1]
    assert (office.record("B").status, office.record("B").aboard_vehicle_id) == ("in_transit", "V1")
    with pytest.raises(DispatchError, match="B is aboard V1"):
        office.move_delivery(delivery_id="B", vehicle_id="V2")

    office.dispatch_routes(date=DATE, route_ids=[V1], left=False)
    assert (office.record("B").status, office.route("V1").state) == ("assigned", "planned")
    office.move_delivery(delivery_id="B", vehicle_id="V2")


def test_a_late_dispatch_moves_the_etas(office, clock):
    clock.set(f"{DATE} 08:15")
    (risk,) = office.dispatch_routes(date=DATE).at_risk
    assert (office.route("V1").departure, risk.delivery_id, risk.eta) == ("08:15", "C", "08:37")


def test_a_report_moves_later_etas_and_lists_the_windows_at_risk(office):
    change = office.report("A", at="08:30")

    assert office.etas("V1") == {"A": "08:25", "B": "08:34", "C": "08:43"}
    assert [(each.delivery_id, each.window_end, each.late_min) for each in change.at_risk] == [
        ("C", "08:30", 13)
    ]
    assert (office.record("A").finished_at, office.route("V1").state) == ("08:30", "underway")
    assert office.stored().at_risk == change.at_risk


def test_on_the_day_a_report_is_timed_by_the_clock_and_never_in_the_future(office, clock):
    clock.set(f"{DATE} 08:40")
    with pytest.raises(DispatchError, match="in the future"):
        office.report("A", at="09:00")
    office.report("C")
    assert office.route("V1").stops[0].violations[0].message == "C is 5 min late"


def test_a_failed_parcel_rides_on_and_takes_up_room(office):
    office.report("A", "failed", note="Nobody home")
    assert [stop.aboard_kg for stop in office.route("V1").stops] == [30, 20, 10]
    assert (office.record("A").status_note, office.record("A").aboard_vehicle_id) == ("Nobody home", "V1")

    office.report("A", at="08:12")
    assert [stop.aboard_kg for stop in office.route("V1").stops] == [30, 20, 10, 0]


def test_reports_in_any_order_give_the_route_as_it_was_driven(office):
    office.report("A", at="08:40")
    office.report("C", at="08:15")
    assert office.etas("V1") == {"C": "08:10", "A": "08:35", "B": "08:44"}
    assert [(stop.leg_km, stop.aboard_kg) for stop in office.route("V1").stops] == [(6, 20), (4, 10), (2, 0)]
    assert office.route("V1").distance_km == 16


def test_a_delay_moves_the_etas_before_and_after_departure(office):
    assert office.report_delay(route_id=V1, minutes=5).at_risk == []
    assert (office.route("V1").state, office.etas("V1")["A"]) == ("planned", "08:09")

    office.report("A")
    (risk,) = office.report_delay(route_id=V1, minutes=20).at_risk
    assert office.etas("V1") == {"A": "08:09", "B": "08:38", "C": "08:47"}
    assert risk.late_min == 17


@pytest.mark.parametrize(
    ("first", "then", "words"),
    [
        ("delivered", "delivered", "already delivered at 08:09"),
        ("cancelled", "delivered", 'status="pending"'),
        ("pending", "delivered", "on no route"),
        ("in_transit", "assigned", "left=false"),
        ("in_transit", "pending", "aboard V1"),
    ],
)
def test_a_status_change_that_makes_no_sense_is_refused_and_a_slip_can_be_undone(office, first, then, words):
    start = contents(office.desk)
    office.report("A", first)
    with pytest.raises(DispatchError, match=words):
        office.report("A", then)
    office.undo()
    assert contents(office.desk) == start


def test_undoing_a_breakdown_leaves_no_open_parcel_aboard_without_a_stop(office):
    office.dispatch_routes(date=DATE)
    office.report("B", "cancelled")
    office.mark_vehicle_out_of_service(vehicle_id="V1", date=DATE)
    breakdown = office.list_activity(limit=1).events[0].event_id
    office.report("B", "pending")

    with pytest.raises(DispatchError, match="later work depends on it"):
        office.undo(event_id=breakdown)


def test_a_time_on_the_wrong_clock_is_refused(office):
    with pytest.raises(DispatchError, match="24-hour clock"):
        office.report("A", at="2:30")


def test_a_cancelled_parcel_stays_aboard_and_can_be_delivered_after_all(office):
    office.dispatch_routes(date=DATE)
    office.report("B", "cancelled")
    assert [(stop.delivery_id, stop.aboard_kg) for stop in office.route("V1").stops] == [("A", 20), ("C", 10)]

    office.report("B", "pending")
    assert (office.record("B").status, office.record("B").vehicle_id) == ("in_transit", "V1")


def test_an_id_used_on_two_dates_needs_its_date(office):
    office.save_deliveries(date=NEXT, deliveries=[order("A", 1)])
    with pytest.raises(DispatchError, match=f"{NEXT}, {DATE}"):
        office.update_delivery_status(delivery_id="A", status="delivered")


def test_the_break_is_taken_once(office):
    office.save_vehicles(
        vehicles=[van("V1", break_min=30, break_start="08:05", break_end="08:55", cost_per_hour=0)]
    )
    office.save_deliveries(date=DATE, deliveries=[{"id": "C", "window_end": None}])
    planned = office.etas("V1")
    office.report(["A", "B", "C"])

    assert office.etas("V1") == planned
    assert [stop.status for stop in office.route("V1").stops if stop.kind == "break"] == ["done"]


class TestPlanningAgain:
    def test_at_eleven_the_ten_done_stops_stay_and_the_totals_cover_the_day(self, office):
        office.save_deliveries(date=DATE, deliveries=line(27, 1, service_min=12))
        office.mark_vehicle_out_of_service(vehicle_id="V2")
        office.plan()
        ids = office.steps("V1")
        office.report(ids[:10])
        before = office.route("V1").stops
        plan = office.plan(now="11:00")
        after = office.route("V1").stops

        assert after[:10] == before[:10]
        assert after[10].delivery_id == ids[10]
        assert min(minute(stop.eta) for stop in after[10:]) == minute("11:00")
        assert (plan.totals.assigned, plan.totals.delivered, plan.held) == (30, 10, [V1])
        assert plan.totals.distance_km > sum(stop.leg_km for stop in after) > 27

    def test_loaded_parcels_stay_in_their_van_even_when_late(self, office):
        office.report("A")
        plan = office.plan(now="10:00")
        assert (len(plan.routes), [risk.delivery_id for risk in plan.at_risk]) == (1, ["C"])

    @pytest.mark.parametrize(("detour_km", "changes"), [(0.1, False), (3, True)])
    def test_a_drivers_order_changes_only_for_a_real_gain(self, office, detour_km, changes):
        orders = [order("P", -10), order("Q", -10 - detour_km), order("R", -20), order("S", -10, 10)]
        office.save_deliveries(date=DATE, deliveries=[order("O", -1), *orders])
        office.by_hand(V2="OQPRS")
        office.issue(V1, route_id("V2"))
        office.dispatch_routes(date=DATE)
        plan = office.plan()

        assert (office.steps("V2") != list("OQPRS")) == changes
        assert plan.reprint == [route_id("V2")] * changes
        assert [route.sheet for route in plan.routes] == ["current", "changed" if changes else "current"]

    def test_a_route_whose_sheet_is_out_has_left_once_its_departure_passes(self, office, clock):
        office.issue(V1)
        clock.set(f"{DATE} 07:59")
        assert office.plan().held == []
        clock.set(f"{DATE} 08:01")
        plan = office.plan()
        assert plan.held == [V1] and "left=false" in plan.notes[0]

        office.dispatch_routes(date=DATE, left=False)
        clock.set(f"{DATE} 08:03")
        assert (office.plan().held, office.route("V1").departure) == ([], "08:03")


def test_a_sheet_is_outdated_by_edits_but_not_by_progress(office):
    office.issue(V1)
    assert office.report("B", at="08:20").reprint == office.report_delay(route_id=V1, minutes=9).reprint == []
    saved = office.save_deliveries(date=DATE, deliveries=[{"id": "C", "phone": "555 0101"}])
    assert (saved.affected_plans[0].reprint, office.route("V1").sheet) == ([V1], "changed")
    office.undo()
    assert office.route("V1").sheet == "current"


class TestClosing:
    def test_a_failed_delivery_moves_to_tomorrow_and_todays_record_stays(self, office):
        office.report("A")
        office.report("B", "failed", note="Shop shut")
        closed = office.close_day(date=DATE)

        assert [(each.delivery_id, each.attempt) for each in closed.carried] == [("B", 2), ("C", 1)]
        today, tomorrow = office.record("B"), office.record("B", NEXT)
        assert (today.status, today.attempt, today.carried_to) == ("failed", 1, NEXT)
        assert (tomorrow.status, tomorrow.carried_from, tomorrow.status_note) == (
            "pending",
            DATE,
            "Shop shut",
        )
        assert (office.steps("V1"), office.route("V1").distance_km) == (["A", "B"], 8)
        assert "never reported" in closed.notes[0]
        assert office.commit_insertion(delivery_id="C", vehicle_id="V1").date == NEXT

    def test_a_closed_day_refuses_changes_until_the_closing_is_undone(self, office):
        before = contents(office.desk)
        office.close_day(date=DATE)
        assert office.close_day(date=DATE).carried == []
        with pytest.raises(DispatchError, match="is closed"):
            office.plan()
        office.undo()
        assert contents(office.desk) == before

    def test_an_id_that_tomorrow_uses_for_another_order_is_not_overwritten(self, office):
        office.save_deliveries(date=NEXT, deliveries=[order("A", 9, customer="Someone else")])
        carried = office.close_day(date=DATE).carried[0]

        assert office.record("A", NEXT).customer == "Someone else"
        assert office.record(carried.new_id, NEXT).address == "A Street"


def test_a_result_names_the_vehicle_whose_silence_its_etas_rest_on(office):
    office.dispatch_routes(date=DATE)
    soon, late = (
        office.evaluate_insertion(date=DATE, new_delivery=order("U", 1), now=now)
        for now in ("08:05", "11:00")
    )
    assert soon.notes is None and "No word from V1" in late.notes[0]
