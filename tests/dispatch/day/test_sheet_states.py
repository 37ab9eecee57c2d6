"""A sheet is out of date when the driver would now be told something else."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import (
    DATE,
    at,
    report,
    route_id,
)

V1 = route_id("V1")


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
            ("save_deliveries", {"date": DATE, "deliveries": [{"id": "C", "window_end": "10:00"}]}),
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

    def test_a_stop_taken_off_outdates_a_sheet_only_until_the_van_is_back(self, under_way, office, clock):
        office.export_route_sheet(route_id=V1)
        clock.set(f"{DATE} 08:18")
        report(office, ["A", "B"])
        assert report(office, "C", "cancelled").reprint == [V1]
        clock.set(f"{DATE} 09:00")
        assert (office.route("V1").state, office.route("V1").sheet) == ("finished", "current")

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
