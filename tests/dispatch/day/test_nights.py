"""One clock: days that run past midnight, and nights on which the clocks change."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, minute, order, route_id, van

NIGHT = {"shift_start": "22:00", "shift_end": "06:00"}
SPRING, AUTUMN = "2026-03-28", "2026-10-24"  # in Amsterdam, the clocks change in the nights that follow


class TestPastMidnight:
    @pytest.fixture(autouse=True)
    def _an_evening_route_that_is_out(self, office, clock):
        evening = van("V1", shift_start="18:00", shift_end="23:45")
        office.set_up([evening], [order("A", 2, windows=["22:30-23:30"])])
        office.plan()
        clock.set(f"{DATE} 22:26")
        office.dispatch_routes(date=DATE)
        clock.set(f"{NEXT} 00:10")

    def test_a_report_is_timed_by_the_clock(self, office):
        office.update_delivery_status(delivery_id="A", status="delivered")
        assert office.record("A").finished_at == "00:10+1"
        assert office.query_data(metric="on_time_rate", time_range=DATE).value == 0

    def test_a_time_without_its_day_is_the_latest_that_has_been(self, office):
        office.report("A", at="00:05")
        assert office.record("A").finished_at == "00:05+1"

    def test_no_eta_is_offered_in_the_past(self, office):
        priced = office.evaluate_insertion(date=DATE, new_delivery=order("U", 1))
        for offer in [*priced.options, *(priced.other_windows or ())]:
            assert minute(offer.eta) >= minute("00:10+1")
        assert not any(option.feasible for option in priced.options)

    def test_an_id_means_the_route_that_is_out_and_not_the_new_days_order(self, office):
        office.save_deliveries(date=NEXT, deliveries=[order("A", 3)])
        office.plan(date=NEXT)
        office.update_delivery_status(delivery_id="A", status="delivered")
        assert (office.record("A").status, office.record("A", NEXT).status) == ("delivered", "assigned")

    @pytest.mark.parametrize(("time", "now"), [("00:10", "00:10+1"), ("11:59", "11:59+1"), ("12:01", None)])
    def test_the_date_is_in_progress_until_noon(self, office, clock, time, now):
        clock.set(f"{NEXT} {time}")
        assert office.get_plan(date=DATE).now == now

    def test_closing_ends_it_sooner(self, office):
        office.close_day(date=DATE, leftovers="carry")
        assert office.get_plan(date=DATE).now is None

    def test_a_second_call_next_morning_gets_no_time_in_the_past(self, office, clock):
        office.report("A", "failed", at="22:40")
        clock.set(f"{NEXT} 10:00")
        office.report("A", "pending")
        now = office.get_plan(date=DATE).now
        assert now is None or minute(office.record("A").eta) >= minute(now)

    def test_undoing_its_last_report_next_morning_does_not_put_it_back_in_progress(self, office, clock):
        office.report("A", at="22:40")
        clock.set(f"{NEXT} 10:00")
        office.undo()
        assert (office.record("A").status, office.get_plan(date=DATE).now) == ("in_transit", None)
        office.undo()
        office.undo()
        assert not office.get_plan(date=DATE).planned

    def test_undoing_its_closing_does(self, office):
        office.close_day(date=DATE, leftovers="carry")
        office.undo()
        assert office.get_plan(date=DATE).now == "00:10+1"

    def test_an_outage_reaches_it(self, office):
        assert office.mark_vehicle_out_of_service(vehicle_id="V1").orphaned_deliveries == {DATE: ["A"]}


def test_a_date_whose_routes_never_left_ends_at_midnight(office, clock):
    office.set_up([van("V1")], [order("A", 2)])
    office.plan()
    clock.set(f"{NEXT} 00:10")
    assert office.get_plan(date=DATE).now is None


@pytest.mark.parametrize("plan_again", [False, True])
def test_another_van_does_not_change_the_day_of_a_window_in_the_small_hours(office, plan_again):
    office.set_up([van("V1", **NIGHT)], [order("A", 2, windows=["01:00-02:00"])])
    office.plan()
    office.save_vehicles(vehicles=[van("EARLY", shift_start="00:30", shift_end="07:00")])
    if plan_again:
        office.plan()
    else:
        office.report_delay(route_id=route_id("V1"), minutes=1)
    assert office.stored().at_risk == []
    assert "01:00+1" <= office.record("A").eta <= "01:01+1" and office.record("A").eta.endswith("+1")


def test_a_window_offered_in_the_small_hours_is_committed_on_the_day_that_was_meant(office):
    dawn = van("DAWN", shift_start="00:30", shift_end="08:00", skills=["cold"])
    office.set_up([van("V1", **NIGHT)], [order("A", 2, windows=["01:00-02:00"])])
    office.plan()
    office.save_vehicles(vehicles=[dawn])
    urgent = order("U", 3, windows=["09:00-10:00"], skills=["cold"])
    offers = office.evaluate_insertion(date=DATE, new_delivery=urgent).other_windows
    assert [offer.window_start for offer in offers] == ["07:00"]  # an earlier one would mean the next night
    for offer in offers:
        office.apply(offer)
        assert office.record("U").eta == offer.eta
        office.undo()


class TestAClockChange:
    def night(self, office, clock, date, **second):
        """A route of 30 minutes that reaches A at 01:50, and B 13 minutes later."""
        clock.set(f"{date} 12:00")
        office.set_up([van("V1", **NIGHT)], [order("X", 1)])
        office.update_settings(timezone="Europe/Amsterdam")
        orders = [order("A", 1, windows=["01:50+1-05:00+1"]), order("B", 5, **second)]
        office.save_deliveries(date=date, deliveries=orders)
        office.move_delivery(delivery_id=["A", "B"], vehicle_id="V1", position=1, date=date)
        return lambda: office.get_route_detail(route_id=f"{date}-V1")

    def test_in_spring_no_eta_falls_in_the_missing_hour(self, office, clock):
        route = self.night(office, clock, SPRING)()
        assert [stop.eta for stop in route.stops] == ["01:50+1", "03:03+1"]
        assert (route.departure, route.return_time, route.duration_min) == ("01:48+1", "03:18+1", 30)

    @pytest.mark.parametrize(("date", "fits"), [(SPRING, False), ("2026-06-06", True)])
    def test_in_spring_the_shift_is_an_hour_shorter(self, office, clock, date, fits):
        self.night(office, clock, date)
        office.move_delivery(delivery_id=["A", "B"], unassign=True, date=date)
        office.remove_records(kind="deliveries", ids=["A"], date=date)
        office.save_deliveries(date=date, deliveries=[{"id": "B", "service_min": 7 * 60}])
        assert office.plan(date=date).totals.assigned == fits

    def test_in_autumn_a_delay_before_leaving_has_its_true_length(self, office, clock):
        route = self.night(office, clock, AUTUMN)
        office.save_deliveries(date=AUTUMN, deliveries=[{"id": "A", "windows": ["03:00+1-05:00+1"]}])
        office.report_delay(route_id=f"{AUTUMN}-V1", minutes=1)
        assert route().stops[0].eta == "03:01+1"
        office.move_delivery(delivery_id=["A", "B"], unassign=True, date=AUTUMN)
        office.move_delivery(delivery_id="A", vehicle_id="V1", date=AUTUMN)
        assert route().stops[0].eta == "03:01+1"

    def test_in_autumn_a_wait_has_its_true_length(self, office, clock):
        route = self.night(office, clock, AUTUMN, windows=["04:00+1-05:00+1"])
        office.save_deliveries(date=AUTUMN, deliveries=[{"id": "A", "windows": ["01:50+1-01:50+1"]}])
        assert (route().stops[1].eta, route().stops[1].wait_min) == ("04:00+1", 177)

    def test_in_autumn_a_delay_into_the_repeated_hour_is_not_lost(self, office, clock):
        route = self.night(office, clock, AUTUMN)
        office.report_delay(route_id=route().route_id, minutes=122)
        assert route().stops[1].eta == "03:05+1"  # so it is the second 02:52
        assert route().stops[0].eta == "02:52+1"

    def test_in_autumn_reports_by_the_clock_keep_their_order(self, office, clock):
        route = self.night(office, clock, AUTUMN)
        for name, moment in (("A", "02:50+02:00"), ("B", "02:10+01:00")):
            clock.set(f"2026-10-25 {moment}")
            office.update_delivery_status(delivery_id=name, status="delivered", date=AUTUMN)
        finished = [(stop.delivery_id, stop.departure) for stop in route().stops]
        assert finished == [("A", "02:50+1"), ("B", "02:10+1")]

    def test_in_autumn_a_time_is_its_latest_reading_that_has_been(self, office, clock):
        route = self.night(office, clock, AUTUMN)
        clock.set("2026-10-25 02:20+01:00")
        for name, time in (("B", "02:10"), ("A", "02:50")):
            office.update_delivery_status(delivery_id=name, status="delivered", at=time, date=AUTUMN)
        assert [stop.delivery_id for stop in route().stops] == ["A", "B"]


def test_the_time_zone_turns_an_instant_into_the_date_and_time_shown(office, clock):
    office.set_up([van("V1")], [order("A", 2)])
    office.update_settings(timezone="Pacific/Auckland")
    clock.set("2026-09-06 20:30+00:00")
    assert office.get_plan(date=DATE).now == "08:30"
    assert office.query_data(metric="deliveries", time_range="today").value == 1


def test_an_unknown_time_zone_is_refused_by_name(office):
    with pytest.raises(DispatchError, match="Europe/Atlantis"):
        office.update_settings(timezone="Europe/Atlantis")
