"""A parcel is somewhere, whatever comes in whatever order."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import (
    DATE,
    NEXT,
    at,
    line,
    order,
    report,
    route_id,
    van,
)

V1 = route_id("V1")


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
        clock.set(f"{DATE} 08:20")
        report(office, "A", at="08:20")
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


def test_a_neighbours_order_does_not_replace_a_carried_one_at_the_same_address(office):
    office.set_up([van("V1")], [order("A", 1, customer="Dentist")])
    office.close_day(date=DATE)
    with pytest.raises(DispatchError, match="carried over"):
        office.save_deliveries(date=NEXT, deliveries=[order("A", 1, customer="Notary", weight_kg=3)])
    office.save_deliveries(date=NEXT, deliveries=[order("A", 1, customer="Notary")])
    assert office.record("A", NEXT).customer == "Notary"
