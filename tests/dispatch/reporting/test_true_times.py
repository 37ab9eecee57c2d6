"""A report from a phone keeps its true time, and never changes one that is recorded."""

import pytest

from data.day import plans
from data.records.deliveries import deliveries_on
from dispatch.records.links import find_link
from dispatch.reporting.customer_view import customer_view
from dispatch.reporting.driver.view import driver_view
from tests.dispatch.reporting.small_day import DATE, RED

MINUTE_MS = 60_000


@pytest.mark.parametrize(
    ("kind", "state"), [("delivered", "applied"), ("failed", "conflict"), ("retry", "conflict")]
)
def test_a_late_report_leaves_a_recorded_delivery_as_it_is(day, report, clock, kind, state):
    day.do("update_delivery_status", delivery_id="R1", status="delivered", at="08:20")
    before = day.attempts("R1")
    clock.set(f"{DATE} 08:50")
    report(kind, "R1")
    assert (day.road().reports[0].state, day.attempts("R1")) == (state, before)


def test_the_pages_of_a_quiet_van_show_the_times_that_the_desk_sees(day, report, spool, clock):
    report("delivered", "R1")
    clock.set(f"{DATE} 12:00")
    assert driver_view(day.desk, spool, day.link(RED)).next_stop().line.eta == "12:00"
    assert customer_view(day.desk, day.link("R2")).between == ("12:00", "12:30")


@pytest.mark.parametrize(("offset", "elapsed_h"), [("+02:00", 2.5), ("+01:00", 3.5)])
class TestInTheHourThatIsRepeated:
    """A report is made at 02:30, at its first or its second pass, and sent 150 minutes later."""

    NIGHT = "2026-10-25"

    @pytest.fixture
    def send(self, day, report, clock, offset):
        clock.set(f"{self.NIGHT} 00:10+02:00")
        night_shift = {"id": "RED", "date": self.NIGHT, "shift_start": "01:00", "shift_end": "09:00"}
        day.do("save_vehicles", vehicles=[night_shift])
        orders = [{"id": "N", "lat": 52.1, "lon": 5.9, "service_min": 200, "pinned_vehicle_id": "RED"}]
        day.do("save_deliveries", date=self.NIGHT, deliveries=orders)
        day.do("plan_routes", date=self.NIGHT, engine="savings")
        url = day.do("get_links", date=self.NIGHT).routes[0].url
        clock.set(f"{self.NIGHT} 05:00{offset}")
        link = find_link(day.desk, url.rpartition("/")[2])
        return lambda *what, minutes_ago=150, **more: report(
            *what, by=link, age_ms=minutes_ago * MINUTE_MS, **more
        )

    def route(self, day):
        return plans.routes_on(day.desk.db, self.NIGHT)["RED"]

    def test_a_visit_and_its_arrival(self, day, send, elapsed_h):
        send("arrived", "N", minutes_ago=160)
        send("delivered", "N")
        (attempt,) = deliveries_on(day.desk.db, self.NIGHT)[0].attempts
        assert (attempt.arrived_s, attempt.finished_s) == (elapsed_h * 3600 - 600, elapsed_h * 3600)

    def test_a_departure(self, day, send, elapsed_h):
        send("left")
        assert self.route(day).departure_s == elapsed_h * 3600

    def test_a_breakdown(self, day, send, elapsed_h):
        send("left", minutes_ago=170)
        send("broken_down")
        assert self.route(day).progress.from_s == elapsed_h * 3600
