"""What is recorded of a day is true: its past, its reports, its parcels and its sheets."""

import pytest

from dispatch.errors import DispatchError
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, NEXT, at, line, minute, order, route_id, van

EVE = "2026-09-06"
V1 = route_id("V1")


def figure(office, metric, time_range=DATE):
    return office.query_data(metric=metric, time_range=time_range)


def report(office, delivery_id, status="delivered", **arguments):
    """With no date, as it comes from the road."""
    return office.update_delivery_status(delivery_id=delivery_id, status=status, **arguments)


def outcomes(office):
    return [(stop.delivery_id, stop.status) for stop in office.route("V1").stops if stop.delivery_id]


@pytest.fixture
def three_stops(office):
    """V1 leaves at 08:00, and is due at A at 08:04, at B at 08:13 and at C at 08:22."""
    orders = [order(name, km, window_end="09:00") for name, km in (("A", 2), ("B", 4), ("C", 6))]
    office.set_up([van("V1", capacity_kg=100), van("V2")], orders)
    office.by_hand(V1="ABC")


@pytest.fixture
def under_way(three_stops, office, clock):
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)


class TestThePast:
    TODAY = "2026-09-10"

    @pytest.fixture(autouse=True)
    def _two_days_that_were_printed_and_never_closed(self, office, clock):
        office.set_up([van("V1", capacity_kg=100)], line(2))
        for date in (DATE, NEXT, self.TODAY):
            office.save_deliveries(date=date, deliveries=line(2))
            office.plan(date=date)
            office.export_route_sheet(route_id=f"{date}-V1")
        clock.set(f"{self.TODAY} 07:00")

    def past(self, office):
        routes = [office.get_plan(date=date).routes for date in (DATE, NEXT)]
        sheet = routes[0] and office.export_route_sheet(route_id=V1, preview=True).content
        metrics = [figure(office, name, f"{DATE}..{NEXT}").value for name in ("km", "hours", "utilisation")]
        return metrics, routes, sheet

    @pytest.mark.parametrize(
        ("tool", "arguments"),
        [
            ("mark_vehicle_out_of_service", {"vehicle_id": "V1"}),
            ("save_depots", {"depots": [{"id": "HUB", **at(-20)}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "capacity_kg": 1000}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "shift_start": "10:00"}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "returns_to_depot": False}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "driver": "Ana"}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "active": False}]}),
            ("update_settings", {"speed_kmh": 10}),
            ("update_settings", {"detour_factor": 2}),
            ("update_settings", {"service_min": 30}),
        ],
    )
    def test_an_edit_without_a_date_changes_today_and_not_the_past(self, office, tool, arguments):
        def today():
            return office.get_plan(date=self.TODAY).routes, figure(office, "utilisation", self.TODAY).value

        past, present = self.past(office), today()
        getattr(office, tool)(**arguments)
        assert self.past(office) == past
        assert today() != present

    def test_a_late_report_is_timed_with_the_depot_and_the_speed_of_its_date(self, office):
        office.save_depots(depots=[{"id": "HUB", **at(-20)}])
        office.update_settings(speed_kmh=10)
        office.report(office.steps("V1")[0], at="08:30")
        assert office.route("V1").distance_km == 4
        assert minute(office.route("V1").return_time) <= minute("08:41")

    def test_a_past_order_keeps_the_service_time_of_its_date(self, office):
        office.update_settings(service_min=30)
        assert [office.record("D1", date).service_min for date in (DATE, self.TODAY)] == [5, 30]

    def test_an_outage_that_names_a_past_date_reaches_that_date_alone(self, office):
        outage = office.mark_vehicle_out_of_service(vehicle_id="V1", date=NEXT, until=NEXT)
        assert list(outage.orphaned_deliveries) == [NEXT]
        assert [figure(office, "km", date).value for date in (DATE, self.TODAY)] == [4, 4]

    def test_a_return_to_service_leaves_the_days_of_the_outage_alone(self, office):
        office.mark_vehicle_out_of_service(vehicle_id="V1", date=NEXT)
        office.return_vehicle_to_service(vehicle_id="V1")
        active = [office.list_vehicles(date=date).vehicles[0].active for date in (DATE, NEXT, self.TODAY)]
        assert active == [True, False, True]


class TestTheDateOfAReport:
    def test_an_id_that_repeats_daily_means_todays_order(self, under_way, office, clock):
        office.save_deliveries(date=NEXT, deliveries=[order("B", 3)])
        office.plan(date=NEXT)
        clock.set(f"{DATE} 08:30")
        report(office, "B", "failed", date=DATE)
        report(office, "B")
        assert (office.record("B").status, office.record("B", NEXT).status) == ("delivered", "assigned")
        assert office.get_plan(date=NEXT).routes[0].state == "planned"

    @pytest.mark.parametrize("status", ["delivered", "failed"])
    def test_a_report_never_lands_on_a_date_to_come(self, three_stops, office, clock, status):
        clock.set(f"{EVE} 15:00")
        with pytest.raises(DispatchError, match=DATE):
            report(office, "A", status)
        assert (office.record("A").status, office.route("V1").state) == ("assigned", "planned")

    def test_a_date_to_come_can_be_rehearsed_with_now(self, three_stops, office):
        office.report("A", now="08:20")
        assert office.record("A").finished_at == "08:20"

    def test_an_order_of_a_date_to_come_can_be_cancelled(self, three_stops, office):
        report(office, "A", "cancelled")
        assert office.steps("V1") == ["B", "C"]


class TestLateness:
    @pytest.fixture
    def long_visit(self, office, clock):
        office.set_up([van("V1")], [order("A", 3.5, windows=["08:00-08:20"], service_min=40)])
        office.plan()
        clock.set(f"{DATE} 10:00")

    @pytest.mark.parametrize(
        ("times", "late_min"),
        [
            ({"at": "08:47"}, 0),
            ({"at": "09:00"}, 0),
            ({"at": "09:10"}, 10),
            ({"at": "09:30", "arrived_at": "08:15"}, 0),
            ({"at": "08:47", "arrived_at": "08:25"}, 5),
        ],
    )
    def test_it_is_judged_by_the_start_of_service(self, long_visit, office, times, late_min):
        report(office, "A", **times)
        (stop,) = office.route("V1").stops
        assert [each.amount for each in stop.violations] == [late_min] * bool(late_min)
        assert figure(office, "on_time_rate").value == (0 if late_min else 100)
        assert (office.record("A").attempts[0].late_min or 0) == late_min

    def test_an_arrival_after_the_finish_is_refused(self, long_visit, office):
        with pytest.raises(DispatchError, match="08:50"):
            report(office, "A", at="08:47", arrived_at="08:50")

    def test_orders_reported_together_keep_their_planned_times(self, office, clock):
        office.set_up([van("V1")], line(10, window_end="10:00"))
        office.plan()
        planned = office.etas("V1")
        clock.set(f"{DATE} 11:20")
        report(office, list(planned))

        assert office.etas("V1") == planned
        rate = figure(office, "on_time_rate")
        assert (rate.value, rate.counts["delivered"], rate.counts["late"]) == (None, 10, 0)
        assert {office.record(name).attempts[0].time_source for name in planned} == {"assumed"}

    def test_assumed_times_stay_out_of_the_on_time_rate(self, under_way, office, clock):
        clock.set(f"{DATE} 09:30")
        report(office, ["A", "B"])
        report(office, "C")
        rate = figure(office, "on_time_rate")
        assert (rate.value, rate.counts["late"]) == (0, 1)

    def test_a_report_on_a_past_date_without_a_time_is_assumed(self, three_stops, office, clock):
        clock.set("2026-09-10 09:00")
        office.report("A")
        assert (office.record("A").finished_at, figure(office, "on_time_rate").value) == ("08:09", None)
        assert office.record("A").attempts[0].time_source == "assumed"

    def test_an_assumed_time_is_never_in_the_future(self, under_way, office, clock):
        clock.set(f"{DATE} 08:15")
        report(office, ["A", "B", "C"])
        assert max(office.record(name).finished_at for name in "ABC") <= "08:15"


class TestAttempts:
    def test_an_attempt_keeps_its_time_outcome_note_and_reporter(self, under_way, office, clock):
        clock.set(f"{DATE} 08:20")
        report(office, "A", "failed", at="08:10", arrived_at="08:06", note="Shop shut")
        report(office, "B")

        (first,), (second,) = office.record("A").attempts, office.record("B").attempts
        assert (first.status, first.arrived_at, first.at) == ("failed", "08:06", "08:10")
        assert (first.note, first.reporter, first.vehicle_id) == ("Shop shut", "console", "V1")
        assert (first.time_source, second.time_source, second.at) == ("reported", "clock", "08:20")
        assert not office.record("C").attempts

    def test_a_list_of_reports_is_one_change_with_a_time_for_each(self, under_way, office, clock):
        clock.set(f"{DATE} 10:00")
        office.update_delivery_status(
            reports=[
                {"delivery_id": "A", "status": "delivered", "at": "09:30"},
                {"delivery_id": "C", "status": "failed", "at": "08:20", "note": "Dog"},
                {"delivery_id": "B", "status": "delivered", "at": "08:40"},
            ]
        )
        assert outcomes(office) == [("C", "failed"), ("B", "delivered"), ("A", "delivered")]
        assert (office.record("C").status_note, figure(office, "on_time_rate").value) == ("Dog", 50)
        office.undo()
        assert outcomes(office) == [(name, "in_transit") for name in "ABC"]

    def test_a_list_with_one_bad_report_stores_none(self, under_way, office, clock):
        clock.set(f"{DATE} 10:00")
        reports = [{"delivery_id": name, "status": "delivered"} for name in ("A", "Z9")]
        with pytest.raises(DispatchError, match="Z9"):
            office.update_delivery_status(reports=reports)
        assert office.record("A").status == "in_transit"

    def test_a_delivery_after_a_failure_is_judged_by_its_own_time(self, under_way, office, clock):
        clock.set(f"{DATE} 10:00")
        report(office, "A", "failed", at="08:09")
        report(office, "A", at="09:35", date=DATE)
        assert (office.record("A").finished_at, figure(office, "on_time_rate").value) == ("09:35", 0)
        assert [each.status for each in office.record("A").attempts] == ["failed", "delivered"]


class TestTryingAgain:
    @pytest.fixture(autouse=True)
    def _a_has_failed(self, under_way, office, clock):
        clock.set(f"{DATE} 08:09")
        report(office, "A", "failed", note="Back at ten")

    def test_the_van_that_holds_the_parcel_calls_again_in_the_new_window(self, office, clock):
        office.report("A", "pending", window_start="10:00", window_end="11:00")
        assert outcomes(office) == [("A", "failed"), *((name, "in_transit") for name in "BCA")]
        assert office.steps("V1") == ["A", "B", "C", "A"]
        assert (office.record("A").eta, office.record("A").aboard_vehicle_id) == ("10:00", "V1")

        clock.set(f"{DATE} 10:05")
        report(office, "A")
        attempts = [(each.status, each.at) for each in office.record("A").attempts]
        assert attempts == [("failed", "08:09"), ("delivered", "10:05")]
        assert (figure(office, "deliveries").value, figure(office, "on_time_rate").value) == (3, 100)
        assert [each.delivery_id for each in office.close_day(date=DATE).carried] == ["B", "C"]

    def test_planning_leaves_the_second_call_with_that_van(self, office):
        office.report("A", "pending")
        office.plan(engine="auto", iterations=50)
        assert office.steps("V1").count("A") == 2
        assert office.stored().totals.deliveries == 3

    def test_an_order_that_fails_twice_is_carried_once(self, office, clock):
        office.report("A", "pending")
        clock.set(f"{DATE} 08:50")
        report(office, "A", "failed")
        office.close_day(date=DATE)
        assert [each.id for each in office.list_deliveries(date=NEXT).deliveries] == ["A", "B", "C"]
        assert (len(office.record("A").attempts), office.record("A", NEXT).attempts or None) == (2, None)

    def test_undo_takes_back_the_second_call_and_its_window(self, office):
        before = office.record("A"), office.route("V1").stops
        office.report("A", "pending", window_start="10:00", window_end="11:00")
        office.undo()
        assert (office.record("A"), office.route("V1").stops) == before

    def test_in_a_broken_van_the_parcel_waits_for_a_handover(self, office):
        office.mark_vehicle_out_of_service(vehicle_id="V1")
        office.report("A", "pending")
        assert (office.record("A").status, office.record("A").aboard_vehicle_id) == ("pending", "V1")
        office.reassign_deliveries(delivery_ids=["A"], date=DATE)
        assert (office.steps("V1"), office.steps("V2")) == (["A"], ["handover", "A"])

    def test_a_broken_vans_route_ends_after_a_parcel_that_is_handed_over_after_all(self, office, clock):
        office.mark_vehicle_out_of_service(vehicle_id="V1", **at(5))
        clock.set(f"{DATE} 10:00")
        office.report("A")
        route = office.route("V1")
        assert route.return_time >= route.stops[-1].departure
        assert route.distance_km >= sum(stop.leg_km for stop in route.stops)


class TestSilence:
    @pytest.mark.parametrize("time", ["08:02", "08:11", "08:20"])
    def test_a_delay_moves_what_lies_ahead_by_its_own_length(self, under_way, office, clock, time):
        clock.set(f"{DATE} {time}")
        office.report_delay(route_id=V1, minutes=30)
        assert (office.etas("V1")["C"], office.route("V1").return_time) == ("08:52", "09:09")

    def test_so_it_does_for_a_van_that_left_with_its_sheet(self, three_stops, office, clock):
        office.export_route_sheet(route_id=V1)
        clock.set(f"{DATE} 08:20")
        office.report_delay(route_id=V1, minutes=30)
        assert office.etas("V1")["C"] == "08:52"

    def test_waiting_absorbs_a_delay(self, under_way, office, clock):
        office.save_deliveries(date=DATE, deliveries=[{"id": "C", "windows": ["08:42-10:00"]}])
        clock.set(f"{DATE} 08:11")
        office.report_delay(route_id=V1, minutes=30)
        assert (office.etas("V1")["B"], office.etas("V1")["C"]) == ("08:43", "08:52")

    def test_a_change_does_not_make_a_silent_van_late(self, under_way, office, clock):
        planned = office.etas("V1")
        clock.set(f"{DATE} 08:55")
        office.save_vehicles(vehicles=[{"id": "V1", "capacity_kg": 200}])
        assert office.plan().at_risk == []
        assert office.etas("V1") == planned

    def test_a_what_if_takes_a_silent_van_to_be_on_plan_and_says_so(self, under_way, office, clock):
        clock.set(f"{DATE} 08:20")
        priced = office.evaluate_insertion(date=DATE, new_delivery=order("U", 1))
        (option,) = (each for each in priced.options if each.vehicle_id == "V1")
        assert option.eta == "08:41"  # back at the depot at 08:39, as planned
        assert any("V1" in note for note in priced.notes)


class TestAParcelIsSomewhere:
    def test_an_order_taken_back_waits_in_the_broken_van_for_a_handover(self, under_way, office, clock):
        clock.set(f"{DATE} 08:20")
        report(office, "A", at="08:09")
        report(office, "B", at="08:18")
        report(office, "C", "cancelled")
        office.mark_vehicle_out_of_service(vehicle_id="V1")
        office.report("C", "pending")

        waiting = office.record("C")
        assert (waiting.status, waiting.aboard_vehicle_id, waiting.eta) == ("pending", "V1", None)
        office.reassign_deliveries(delivery_ids=["C"], date=DATE)
        assert office.steps("V2") == ["handover", "C"]

    def test_a_van_that_changes_depot_gives_up_what_waits_at_the_old_one(self, under_way, office):
        office.commit_insertion(date=DATE, vehicle_id="V1", new_delivery=order("U", 1, depot_id="HUB"))
        office.save_depots(depots=[{"id": "FAR", **at(9)}])
        office.save_vehicles(vehicles=[{"id": "V1", "depot_id": "FAR"}])
        assert (office.steps("V1"), office.record("U").status) == (["A", "B", "C"], "pending")
        check(State.of(office))

    def test_a_silent_van_is_presumed_to_have_reloaded_and_says_so(self, under_way, office, clock):
        office.commit_insertion(date=DATE, vehicle_id="V1", position=4, new_delivery=order("U", -20))
        office.save_deliveries(date=DATE, deliveries=[{"id": "A", "status": "cancelled"}])
        clock.set(f"{DATE} 08:50")
        office.save_deliveries(date=DATE, deliveries=[{"id": "U", "weight_kg": 25}])
        load = office.route("V1").stops[-2]
        assert (load.kind, load.status, load.aboard_kg) == ("load", "presumed", 25)
        assert [office.record(name).aboard_vehicle_id for name in "AU"] == [None, "V1"]

    def test_a_parcel_cancelled_after_that_reload_stayed_at_the_depot(self, under_way, office, clock):
        office.commit_insertion(date=DATE, vehicle_id="V1", position=4, new_delivery=order("U", -20))
        clock.set(f"{DATE} 08:50")
        report(office, "A", "cancelled")
        assert (office.record("A").aboard_vehicle_id, office.route("V1").stops[-1].aboard_kg) == (None, 0)

    def test_a_van_that_returns_tomorrow_stays_stranded_today(self, under_way, office):
        office.save_vehicles(vehicles=[{"id": "V1", "active": False}])
        office.return_vehicle_to_service(vehicle_id="V1", date=NEXT)
        assert [State.of(office, date).vehicles["V1"].active for date in (DATE, NEXT)] == [False, True]

    def test_a_presumed_stop_shows_a_corrected_weight(self, under_way, office, clock):
        clock.set(f"{DATE} 08:20")
        office.save_deliveries(date=DATE, deliveries=[{"id": "B", "weight_kg": 25}])
        assert [stop.aboard_kg for stop in office.route("V1").stops] == [35, 10, 0]
        office.save_deliveries(date=DATE, deliveries=[{"id": "A", "weight_kg": 70}])
        assert [violation.cause for violation in office.route("V1").violations] == ["overweight"]

    def test_a_broken_van_drives_no_further_when_a_failure_is_made_good(self, under_way, office, clock):
        clock.set(f"{DATE} 08:10")
        report(office, "A", "failed")
        office.mark_vehicle_out_of_service(vehicle_id="V1")
        report(office, "A")
        route = office.route("V1")
        assert ([stop.leg_km for stop in route.stops], route.distance_km) == ([2, 0], 2)

    def test_a_cancelled_parcel_rides_on_at_its_corrected_weight(self, under_way, office):
        report(office, "A", "cancelled")
        office.save_deliveries(date=DATE, deliveries=[{"id": "A", "weight_kg": 25}])
        assert [stop.aboard_kg for stop in office.route("V1").stops] == [35, 25]

    def test_a_return_to_service_is_not_undone_under_a_later_plan(self, under_way, office):
        office.mark_vehicle_out_of_service(vehicle_id="V1")
        office.return_vehicle_to_service(vehicle_id="V1")
        returned = office.list_activity().events[0].event_id
        office.save_deliveries(date=NEXT, deliveries=line(1))
        office.plan(date=NEXT, vehicle_ids=["V1"])
        with pytest.raises(DispatchError, match=f"Planned {NEXT}"):
            office.undo(event_id=returned)

    def test_a_report_is_not_undone_under_the_closing_of_its_date(self, under_way, office, clock):
        clock.set(f"{DATE} 09:00")
        for name, time in (("A", "08:09"), ("C", "08:40"), ("B", "08:50")):
            report(office, name, at=time)
        last = office.list_activity().events[0].event_id
        office.close_day(date=DATE)
        with pytest.raises(DispatchError, match="Closed"):
            office.undo(event_id=last)


class TestSheets:
    def test_undoing_a_report_that_the_sheet_shows_outdates_it(self, under_way, office, clock):
        clock.set(f"{DATE} 08:09")
        report(office, "A")
        reported = office.list_activity().events[0].event_id
        office.export_route_sheet(route_id=V1)
        office.undo(event_id=reported)
        assert office.route("V1").sheet == "changed"

    @pytest.mark.parametrize(
        ("tool", "arguments"),
        [
            ("save_depots", {"depots": [{"id": "HUB", **at(0, 5)}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "returns_to_depot": False}]}),
            ("save_deliveries", {"date": DATE, "deliveries": [{"id": "C", "phone": "555 0100"}]}),
            ("update_delivery_status", {"delivery_id": "C", "status": "cancelled"}),
        ],
    )
    def test_other_instructions_outdate_a_sheet_until_they_are_undone(
        self, under_way, office, tool, arguments
    ):
        office.export_route_sheet(route_id=V1)
        getattr(office, tool)(**arguments)
        assert office.route("V1").sheet == "changed"
        office.undo()
        assert office.route("V1").sheet == "current"

    def test_a_change_and_its_opposite_leave_a_sheet_current(self, three_stops, office):
        office.export_route_sheet(route_id=V1)
        office.by_hand(V1="CBA")
        office.by_hand(V1="ABC")
        assert office.route("V1").sheet == "current"

    def test_reports_and_delays_leave_a_sheet_current(self, under_way, office, clock):
        office.export_route_sheet(route_id=V1)
        clock.set(f"{DATE} 08:15")
        report(office, "A")
        office.report_delay(route_id=V1, minutes=10)
        assert office.route("V1").sheet == "current"

    def test_undo_after_issuing_refuses_and_names_what_it_would_revert(self, three_stops, office):
        office.save_vehicles(vehicles=[{"id": "V3"}])
        older = office.list_activity().events[0]
        office.export_route_sheet(route_id=V1)
        with pytest.raises(DispatchError, match="cannot be undone") as refusal:
            office.undo()
        assert older.summary in str(refusal.value) and str(older.event_id) in str(refusal.value)
        assert office.list_vehicles().total == 3

        office.undo(event_id=older.event_id)
        assert (office.list_vehicles().total, office.route("V1").sheet) == (2, "current")


def test_a_neighbours_order_does_not_replace_a_carried_one_at_the_same_address(office):
    office.set_up([van("V1")], [order("A", 1, customer="Dentist")])
    office.close_day(date=DATE)
    with pytest.raises(DispatchError, match="carried over"):
        office.save_deliveries(date=NEXT, deliveries=[order("A", 1, customer="Notary", weight_kg=3)])
    office.save_deliveries(date=NEXT, deliveries=[order("A", 1, customer="Notary")])
    assert office.record("A", NEXT).customer == "Notary"
