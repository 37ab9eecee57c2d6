"""Silence is not lateness, nor is a report that is forgotten or entered late."""

import pytest

from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, order, report, route_id

V1 = route_id("V1")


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


class TestAForgottenReport:
    @pytest.fixture
    def b_is_reported(self, under_way, office, clock):
        clock.set(f"{DATE} 08:18")
        return report(office, "B")

    def test_later_etas_have_no_drive_back_and_the_answers_say_so(self, b_is_reported, office):
        assert office.etas("V1") == {"B": "08:13", "A": "08:04", "C": "08:22"}
        for notes in (b_is_reported.notes, office.stored().notes):
            assert [(note.code, note.values["ids"]) for note in notes] == [("overtaken", "A")]
        assert (office.record("A").status, office.route("V1").return_time) == ("in_transit", "08:39")
        check(State.of(office))

    def test_it_stays_so_through_planning_and_later_reports(self, b_is_reported, office, clock):
        office.plan()
        clock.set(f"{DATE} 08:27")
        report(office, "C")
        assert (office.etas("V1")["A"], office.route("V1").return_time) == ("08:04", "08:39")

    def test_made_good_without_a_time_it_gets_its_planned_one(self, b_is_reported, office, clock):
        clock.set(f"{DATE} 08:20")
        report(office, "A")
        (attempt,) = office.record("A").attempts
        assert (attempt.at, attempt.time_source) == ("08:09", "assumed")
        stops = [(stop.eta, stop.leg_km, stop.aboard_kg) for stop in office.route("V1").stops]
        assert stops == [("08:04", 2, 20), ("08:13", 2, 10), ("08:22", 2, 0)]

    def test_a_driver_who_did_go_back_drives_on_from_there(self, b_is_reported, office, clock):
        clock.set(f"{DATE} 08:27")
        report(office, "A", at="08:27")
        assert office.etas("V1") == {"B": "08:13", "A": "08:22", "C": "08:35"}

    def test_a_stop_that_was_really_skipped_can_be_put_ahead_again(self, b_is_reported, office):
        office.move_delivery(delivery_id="A", vehicle_id="V1")
        assert office.etas("V1") == {"B": "08:13", "C": "08:22", "A": "08:35"}

    def test_its_parcel_is_still_aboard_after_a_breakdown(self, b_is_reported, office):
        assert office.mark_vehicle_out_of_service(vehicle_id="V1").orphaned_deliveries == {DATE: ["A", "C"]}

    def test_a_stop_for_which_there_was_no_time_stays_ahead(self, under_way, office, clock):
        clock.set(f"{DATE} 08:13")
        report(office, "B")
        assert office.etas("V1") == {"B": "08:08", "A": "08:17", "C": "08:30"}

    def test_so_it_is_found_among_reports_that_are_entered_late(self, under_way, office, clock):
        clock.set(f"{DATE} 10:00")
        report(office, "A", at="08:09")
        report(office, "C", at="08:27")
        assert (office.route("V1").return_time, office.stored().at_risk) == ("08:39", [])


@pytest.mark.parametrize(("entered", "eta"), [("08:12", "08:14"), ("08:18", "08:14"), ("08:30", "08:30")])
def test_a_late_entry_leaves_the_next_stop_its_time_unless_that_is_overdue(
    under_way, office, clock, entered, eta
):
    clock.set(f"{DATE} {entered}")
    report(office, "A", at="08:10")
    assert office.etas("V1")["B"] == eta
