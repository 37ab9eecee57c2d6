"""An edit without a date leaves the past as it was run."""

import pytest

from tests.dispatch.day.days import (
    DATE,
    NEXT,
    at,
    figure,
    line,
    minute,
    route_id,
    van,
)

V1 = route_id("V1")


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

    def test_planning_a_past_date_again_keeps_the_depot_that_a_route_has_left_from(self, office):
        office.report(["D1", "D2"])
        office.save_depots(depots=[{"id": "HUB", **at(-20)}])
        office.save_vehicles(vehicles=[van("V2")])
        office.save_deliveries(date=DATE, deliveries=[{"id": "N", **at(3)}])
        totals = office.plan().totals
        assert (totals.unassigned, totals.distance_km) == (0, pytest.approx(4 + 6, abs=0.1))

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
