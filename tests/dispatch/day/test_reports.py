"""A report is a fact: its date, its time, and the attempts that it leaves."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import (
    DATE,
    NEXT,
    at,
    figure,
    line,
    order,
    outcomes,
    report,
    route_id,
    van,
)

V1 = route_id("V1")

EVE = "2026-09-06"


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

    @pytest.mark.parametrize("times", [{}, {"at": "08:20"}])
    def test_nor_does_one_that_names_it_beside_a_day_in_progress(self, three_stops, office, clock, times):
        office.save_deliveries(date=EVE, deliveries=[order("A", 1)])
        clock.set(f"{EVE} 15:00")
        with pytest.raises(DispatchError, match="still to come"):
            office.report("A", **times)
        office.report("A", now="08:20")

    def test_a_rehearsal_says_that_it_is_one(self, three_stops, office):
        assert [note.code for note in office.report("A").notes] == ["rehearsed"]

    def test_a_date_to_come_is_closed_only_with_nothing_done(self, three_stops, office):
        for done in ({"leftovers": "done"}, {"choices": {"A": "done"}}):
            with pytest.raises(DispatchError, match="still to come"):
                office.close_day(date=DATE, **done)
        assert len(office.close_day(date=DATE).carried) == 3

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
