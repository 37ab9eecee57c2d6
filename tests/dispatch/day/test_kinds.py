"""Pickups, returns and shipments, from planning to closing."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, at, order, van


def shipment(name, from_km, to_km, **fields):
    pickup = {f"pickup_{axis}": value for axis, value in at(from_km).items()}
    return order(name, to_km, pickup_address=f"{name} Yard", **pickup, **fields)


def stops(office, vehicle_id="V1"):
    return [(stop.kind, stop.delivery_id, stop.aboard_kg) for stop in office.route(vehicle_id).stops]


class TestReturns:
    def test_the_load_holds_at_every_moment(self, office):
        orders = [order("P", 1, kind="pickup", weight_kg=30), order("D", 2, weight_kg=30, collect={"kg": 5})]
        office.set_up([van("V1", capacity_kg=35)], orders)
        office.plan()
        assert stops(office) == [("delivery", "D", 5), ("pickup", "P", 35)]

    def test_what_was_collected_takes_up_room_until_a_reload(self, office):
        office.set_up([van("V1", capacity_kg=30)], [order("P", 1, kind="pickup", weight_kg=30)])
        office.plan()
        assert office.report("P", at="08:07", now="08:07").summary == "P collected at 08:07"
        assert (office.record("P").status, office.record("P").aboard_vehicle_id) == ("delivered", "V1")

        more = order("Q", 2, kind="pickup", weight_kg=30)
        office.commit_insertion(date=DATE, new_delivery=more, vehicle_id="V1", now="08:07")
        assert stops(office) == [("pickup", "P", 30), ("load", None, 0), ("pickup", "Q", 30)]
        office.report("Q")
        assert office.record("P").aboard_vehicle_id is None

    @pytest.mark.parametrize(
        ("planned", "counted", "kg"),
        [
            ({"collect": {"kg": 5}}, {"collect": {"kg": 25}}, 25),
            ({}, {"collect": {"kg": 25}}, 25),
            ({"collect": {"kg": 5}}, {"collect": None}, 0),
            ({"kind": "pickup"}, {"weight_kg": 25}, 25),
        ],
    )
    def test_what_was_collected_can_be_corrected_afterwards(self, office, planned, counted, kg):
        office.set_up([van("V1")], [order("A", 1, **planned), order("B", 2), order("C", 3)])
        office.by_hand(V1="ABC")
        office.report(["A", "B"])
        assert not office.save_deliveries(date=DATE, deliveries=[{"id": "A", **counted}]).notes
        assert [load for *_, load in stops(office)] == [kg + 20, kg + 10, kg]
        assert office.record("A").aboard_vehicle_id == ("V1" if kg else None)

    def test_a_correction_ends_at_the_reload_and_none_follows_the_closing(self, office):
        office.set_up([van("V1", capacity_kg=30)], [order("P", 1, kind="pickup", weight_kg=30)])
        office.plan()
        office.report("P")
        office.commit_insertion(date=DATE, new_delivery=order("D", 2), vehicle_id="V1")
        office.report("D")
        office.save_deliveries(date=DATE, deliveries=[{"id": "P", "weight_kg": 12}])
        assert stops(office) == [("pickup", "P", 12), ("load", None, 10), ("delivery", "D", 0)]
        assert office.record("P").aboard_vehicle_id is None

        office.close_day(date=DATE)
        assert office.save_deliveries(date=DATE, deliveries=[{"id": "P", "weight_kg": 1}]).unchanged == 1

    def test_a_pickup_can_go_to_another_van_after_its_own_has_left(self, office):
        office.set_up([van("V1"), van("V2")], [order("D", 1), order("P", 2, kind="pickup")])
        office.by_hand(V1="DP")
        office.dispatch_routes(date=DATE)
        assert (office.record("D").status, office.record("P").status) == ("in_transit", "assigned")
        office.move_delivery(delivery_id="P", vehicle_id="V2")

    def test_a_failed_pickup_loads_nothing_and_can_be_tried_again(self, office):
        office.set_up([van("V1")], [order("P", 1, kind="pickup")])
        office.plan()
        office.report("P", "failed")
        office.report("P", "pending", window_start="14:00")
        assert stops(office) == [("pickup", "P", 0), ("pickup", "P", 10)]
        assert office.record("P").eta == "14:00"

    def test_a_van_that_ends_at_home_first_brings_back_what_it_collected(self, office, clock):
        home = {"end_lat": at(3)["lat"], "end_lon": at(3)["lon"]}
        office.set_up([van("V1", **home)], [order("P", 2, kind="pickup")])
        assert office.plan().totals.distance_km == 7
        assert stops(office) == [("pickup", "P", 10), ("load", None, 0)]

        clock.set(f"{DATE} 08:09")
        office.report("P")
        assert office.route("V1").state == "finished"
        clock.set(f"{DATE} 12:00")
        office.plan()
        assert (office.route("V1").return_time, office.record("P").aboard_vehicle_id) == ("08:19", None)

    def test_what_a_silent_van_is_presumed_to_have_collected_counts(self, office):
        orders = [order("P", 1, kind="pickup", weight_kg=25), order("D", 2, weight_kg=5, service_min=60)]
        office.set_up([van("V1", capacity_kg=30)], orders)
        office.by_hand(V1="PD")
        office.dispatch_routes(date=DATE)
        more = order("Q", 3, kind="pickup")
        office.commit_insertion(date=DATE, new_delivery=more, vehicle_id="V1", now="08:30")
        assert [stop[2] for stop in stops(office)] == [30, 25, 0, 10]


class TestShipments:
    @pytest.fixture
    def office(self, office):
        """V1 picks S up at 08:04 and delivers it at 08:17."""
        office.set_up([van("V1"), van("V2")], [shipment("S", 2, 6, pickup_windows=["08:00-08:30"])])
        office.by_hand(V1="S")
        return office

    def test_it_has_two_stops_each_with_its_own_place_and_window(self, office):
        assert [(s.kind, s.address, s.window, s.eta, s.aboard_kg) for s in office.route("V1").stops] == [
            ("pickup", "S Yard", "08:00-08:30", "08:04", 10),
            ("delivery", "S Street", None, "08:17", 0),
        ]
        record = office.record("S")
        assert (record.kind, record.pickup_eta, record.eta) == ("shipment", "08:04", "08:17")
        assert (office.route("V1").deliveries, office.stored().totals.assigned) == (1, 1)

    def test_it_is_in_transit_once_collected(self, office):
        office.dispatch_routes(date=DATE)
        assert office.record("S").status == "assigned"
        office.report("S", "in_transit", at="08:45")

        first, second = office.route("V1").stops
        assert (first.status, first.violations[0].message) == ("collected", "the pickup of S is 10 min late")
        assert (office.record("S").status, second.eta) == ("in_transit", "08:53")
        with pytest.raises(DispatchError, match="before its pickup at 08:45"):
            office.report("S", at="08:40")

    def test_a_delivery_implies_its_pickup(self, office):
        office.report("S", at="08:30")
        assert [(each.status, each.time_source) for each in office.record("S").attempts] == [
            ("collected", "assumed"),
            ("delivered", "reported"),
        ]
        assert (office.route("V1").distance_km, stops(office)[0][2]) == (12, 10)

    def test_one_that_fails_at_its_pickup_is_not_driven_on_and_is_carried_whole(self, office):
        assert "failed at the pickup" in office.report("S", "failed").notes[0]
        assert (stops(office), office.route("V1").distance_km) == ([("pickup", "S", 0)], 4)
        office.close_day(date=DATE)
        assert (office.record("S", NEXT).kind, office.record("S", NEXT).attempt) == ("shipment", 2)

    def test_one_that_was_collected_is_carried_from_the_depot(self, office):
        office.report("S", "in_transit")
        office.report("S", "failed")
        office.close_day(date=DATE)
        carried = office.record("S", NEXT)
        assert (carried.kind, carried.pickup_address, carried.depot_id) == ("delivery", None, "HUB")

    def test_after_a_breakdown_a_collected_one_is_handed_over_and_another_is_fetched(self, office):
        office.commit_insertion(date=DATE, new_delivery=shipment("T", 7, 8), vehicle_id="V1")
        office.report("S", "in_transit")
        office.mark_vehicle_out_of_service(vehicle_id="V1", now="08:10")
        office.reassign_deliveries(delivery_ids=["S", "T"], now="08:10")
        assert [stop[:2] for stop in stops(office, "V2")] == [
            *(("handover", None), ("delivery", "S")),
            *(("pickup", "T"), ("delivery", "T")),
        ]
        assert (office.route("V1").deliveries, office.route("V1").finished) == (0, 0)

    def test_the_pickup_being_driven_to_stays_when_the_day_is_planned_again(self, office):
        office.dispatch_routes(date=DATE)
        office.save_deliveries(date=DATE, deliveries=[shipment("T", 3, 5)])
        office.plan(now="08:02", engine="auto")
        assert [stop[:2] for stop in stops(office)] == [
            *(("pickup", "S"), ("pickup", "T")),
            *(("delivery", "T"), ("delivery", "S")),
        ]

    def test_a_what_if_gives_both_times_and_the_commit_keeps_them(self, office):
        new = shipment("T", 3, 5)
        best = office.evaluate_insertion(date=DATE, new_delivery=new).options[0]
        assert (best.vehicle_id, best.added_km, best.pickup_eta, best.eta) == ("V1", 0, "08:11", "08:20")
        office.commit_insertion(new_delivery=new, route_id=best.route_id, position=best.position)
        assert (office.record("T").pickup_eta, office.record("T").eta) == ("08:11", "08:20")

    def test_an_order_whose_kind_is_corrected_gets_the_stops_of_that_kind(self, office):
        office.save_deliveries(date=DATE, deliveries=[{"id": "S", "kind": "delivery"}])
        assert stops(office) == [("delivery", "S", 0)]

    def test_several_orders_of_one_route_can_change_their_kinds_at_once(self, office):
        office.save_deliveries(date=DATE, deliveries=[shipment("T", 7, 8)])
        office.move_delivery(date=DATE, delivery_id="T", vehicle_id="V1")
        office.save_deliveries(date=DATE, deliveries=[{"id": name, "kind": "delivery"} for name in "ST"])
        assert sorted(stop[:2] for stop in stops(office)) == [("delivery", "S"), ("delivery", "T")]

    @pytest.mark.parametrize(
        ("fields", "words"),
        [
            (
                shipment("X", 1, 2, pickup_windows=["14:00-15:00"], window_end="10:00"),
                "pickup opens at 14:00, after the delivery closes at 10:00",
            ),
            (order("X", 1, kind="shipment"), "pickup_address: is required"),
            (order("X", 1, kind="pickup", pickup_address="Yard"), "is for a shipment"),
            (order("X", 1, pickup_lat=0.5), "needs both pickup_lat and pickup_lon"),
        ],
    )
    def test_an_impossible_one_is_refused(self, office, fields, words):
        with pytest.raises(DispatchError, match=words):
            office.save_deliveries(date=DATE, deliveries=[fields])

    @pytest.mark.parametrize(
        ("fields", "code", "words"),
        [
            (order("X", 1, pickup_address="Nowhere"), "no_location", "Its pickup has no location"),
            (shipment("X", 9, 1, pickup_windows=["07:00-08:05"]), "pickup_window_unreachable", "08:18"),
            (
                shipment("X", 1, 2, ready_at="11:00", window_end="11:05"),
                "window_unreachable",
                "after its pick",
            ),
            (
                order("X", 1, kind="pickup", ready_at="11:00", window_end="10:00"),
                "window_unreachable",
                "ready",
            ),
        ],
    )
    def test_one_that_cannot_be_served_has_its_reason(self, office, fields, code, words):
        office.save_deliveries(date=DATE, deliveries=[fields])
        (left_out,) = office.plan().unassigned
        assert (left_out.reason_code, words in left_out.reason) == (code, True)


class TestWhatComesBack:
    def test_a_zero_is_nothing_to_collect(self, office):
        nothing = {"collect": {"units": 0, "kg": 0}}
        office.set_up([van("V1", returns_to_depot=False)], [order("A", 1, **nothing), order("B", 2)])
        office.by_hand(V1=["A", "B"])
        office.report("A", at="08:10")
        assert office.steps("V1") == ["A", "B"]
        office.save_deliveries(date=DATE, deliveries=[order("P", 1, kind="pickup", units=4, **nothing)])
        assert (office.record("P").weight_kg, office.record("P").units) == (10, 4)

    def test_a_break_that_was_planned_before_a_pickup_and_taken_after_has_it_aboard(self, office):
        rest = {"break_min": 30, "break_start": "08:05", "break_end": "08:45"}
        orders = [
            order("A", 1, window_end="08:05"),
            order("P", 30, kind="pickup"),
            order("D", 31, weight_kg=5),
        ]
        office.set_up([van("V1", **rest)], orders)
        office.by_hand(V1=["A", "P", "D"])
        office.report("A", at="08:07", now="08:07")
        office.report("P", at="08:12", now="08:50")
        assert stops(office)[1:3] == [("pickup", "P", 15), ("break", None, 15)]

    def test_closing_leaves_no_call_at_the_depot_ahead(self, office):
        office.set_up([van("V1", returns_to_depot=False)], [order("P", 1, kind="pickup")])
        office.plan()
        office.report("P", at="08:10")
        office.close_day(date=DATE)
        assert [stop.status for stop in office.route("V1").stops] == ["delivered", "done"]


class TestOnASilentRoute:
    @pytest.fixture(autouse=True)
    def _a_van_that_has_its_sheet(self, office, clock):
        office.set_up([van("V1")], [shipment("S", 2, 12), order("D", 14)])
        office.by_hand(V1=["S", "D"])
        clock.set(f"{DATE} 07:00")
        office.issue(f"{DATE}-V1")

    @pytest.mark.parametrize(("time", "carried_as"), [("08:15", "shipment"), ("08:35", "delivery")])
    def test_a_shipment_fails_at_its_pickup_until_it_is_due_at_its_door(
        self, office, clock, time, carried_as
    ):
        clock.set(f"{DATE} {time}")
        office.report("S", "failed")
        office.close_day(date=DATE)
        assert office.record("S", NEXT).kind == carried_as

    @pytest.mark.parametrize(
        ("edit", "kinds"), [({"kind": "pickup"}, ["pickup"]), (shipment("D", 13, 14), ["pickup", "delivery"])]
    )
    def test_an_order_of_another_kind_is_no_longer_presumed_aboard(self, office, clock, edit, kinds):
        clock.set(f"{DATE} 08:01")
        office.save_deliveries(date=DATE, deliveries=[edit | {"id": "D", "address": "D Street"}])
        assert [kind for kind, name, _ in stops(office) if name == "D"] == kinds
        assert (office.record("D").status, office.record("D").aboard_vehicle_id) == ("assigned", None)

    def test_a_parcel_that_is_aboard_is_not_pinned_to_another_vehicle(self, office, clock):
        office.save_vehicles(vehicles=[van("V2")])
        clock.set(f"{DATE} 08:01")
        saved = office.save_deliveries(date=DATE, deliveries=[{"id": "D", "pinned_vehicle_id": "V2"}])
        assert (office.record("D").vehicle_id, office.record("D").pinned_vehicle_id) == ("V1", None)
        assert "D is aboard V1" in saved.affected_plans[0].notes[0]
