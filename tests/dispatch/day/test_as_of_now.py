"""A day is always seen as of now, by every read and every write."""

import csv
import socket
from pathlib import Path

import pytest

from data.day import plans
from dispatch.core.errors import DispatchError
from dispatch.day.planning.apply_solution import retime
from dispatch.day.repository import load_day
from dispatch.day.views.board import Board
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, at, order, report, route_id, van

V1 = route_id("V1")


def shown(office):
    state = State.of(office)
    routes = [
        route.model_dump(exclude={"sheet": True, "stops": {"__all__": {"phone"}}})
        for route in state.plan.routes
    ]
    orders = {name: (each.status, each.eta, each.aboard_vehicle_id) for name, each in state.orders.items()}
    return routes, orders, [(risk.delivery_id, risk.late_min) for risk in office.stored().at_risk]


def ids(office, status):
    return [each.id for each in office.list_deliveries(date=DATE, status=status).deliveries]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("save_deliveries", {"date": DATE, "deliveries": [{"id": "A", "phone": "555 0100"}]}),
        ("save_vehicles", {"vehicles": [{"id": "V1", "driver": "Ana"}]}),
    ],
)
def test_an_edit_of_words_does_not_time_a_route_by_a_later_objective(office, tool, arguments):
    orders = [order("A", 2, window_end="14:00"), order("B", 4, window_start="11:00")]
    office.set_up([van("V1"), van("V2")], [each | {"pinned_vehicle_id": "V1"} for each in orders])
    office.plan(objective="time", vehicle_ids=["V1"])
    office.plan(objective="distance", vehicle_ids=["V2"])
    before = office.route("V1").departure
    getattr(office, tool)(**arguments)
    assert office.route("V1").departure == before


class TestAReloadThatIsNotReported:
    @pytest.fixture(autouse=True)
    def _twenty_minutes_after_it(self, office, clock):
        """V1 reports A at 08:19, reloads from 08:23 to 08:33, and is due at B at 09:03."""
        orders = [order("A", 2, weight_kg=90), order("B", 15, window_end="09:10", weight_kg=40)]
        orders.append(order("C", 16, window_end="09:20", weight_kg=40))
        office.set_up([van("V1", capacity_kg=100, max_trips=2), van("V2")], orders, load_min=10)
        office.save_deliveries(date=DATE, deliveries=[{"id": "A", "window_end": "08:15"}])
        office.plan(vehicle_ids=["V1"])
        clock.set(f"{DATE} 08:19")
        report(office, "A")
        assert office.etas("V1") == {"A": "08:14", "load": "08:23", "B": "09:03", "C": "09:10"}
        clock.set(f"{DATE} 08:53")

    def test_the_parcels_are_aboard(self, office):
        assert (office.record("B").aboard_vehicle_id, ids(office, "in_transit")) == ("V1", ["B", "C"])
        assert (ids(office, "assigned"), office.route("V1").stops[1].status) == ([], "presumed")
        assert load_day(office.desk, DATE).find(["C"])[0].aboard_vehicle_id == "V1"
        check(State.of(office))

    def test_an_urgent_order_is_priced_with_the_way_back_to_the_depot(self, office):
        priced = office.evaluate_insertion(date=DATE, new_delivery=order("U", 5))
        (option,) = (each for each in priced.options if each.vehicle_id == "V1")
        assert (option.added_km, option.pickup) == (10, "depot HUB")

    def test_a_parcel_of_that_trip_cannot_go_to_a_van_at_the_depot(self, office):
        with pytest.raises(DispatchError, match="aboard V1"):
            office.move_delivery(delivery_id="C", vehicle_id="V2")

    def test_a_rescuer_fetches_the_parcels_from_the_van(self, office):
        office.mark_vehicle_out_of_service(vehicle_id="V1", **at(10))
        office.save_deliveries(date=DATE, deliveries=[{"id": name, "window_end": "12:00"} for name in "BC"])
        office.reassign_deliveries(delivery_ids=["B", "C"], date=DATE)
        assert office.steps("V2")[0] == "handover"
        check(State.of(office))

    def test_editing_a_phone_number_changes_nothing_else(self, office):
        before = shown(office)
        office.save_deliveries(date=DATE, deliveries=[{"id": "C", "phone": "555 0100"}])
        assert shown(office) == before
        assert (office.etas("V1")["B"], office.stored().at_risk) == ("09:03", [])

    def test_a_driver_who_is_held_up_before_the_depot_has_yet_to_load(self, office):
        office.report_delay(route_id=V1, minutes=40)
        assert (office.etas("V1")["load"], office.record("B").status) == ("09:03", "assigned")

    def test_the_next_report_confirms_it(self, office, clock):
        office.save_deliveries(date=DATE, deliveries=[{"id": "C", "notes": "Ring twice"}])
        clock.set(f"{DATE} 09:08")
        report(office, "B")
        stops = [(stop.status, stop.eta, stop.aboard_kg, stop.leg_km) for stop in office.route("V1").stops]
        assert stops[1:3] == [("done", "08:23", 80, 2), ("delivered", "09:03", 40, 15)]


def test_a_van_that_starts_at_home_has_its_parcels_once_their_loading_was_due(office, clock):
    home = {f"start_{name}": value for name, value in at(-2).items()}
    office.set_up([van("V1", **home), van("V2")], [order("A", 15)], load_min=10)
    office.by_hand(V1="A")
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)
    assert office.record("A").aboard_vehicle_id is None
    clock.set(f"{DATE} 08:34")
    assert office.record("A").aboard_vehicle_id == "V1"
    office.mark_vehicle_out_of_service(vehicle_id="V1", **at(10))
    office.reassign_deliveries(delivery_ids=["A"], date=DATE)
    assert office.steps("V2") == ["handover", "A"]


class TestAVanThatGoesQuiet:
    @pytest.fixture(autouse=True)
    def _for_two_hours(self, under_way, office, clock):
        clock.set(f"{DATE} 08:09")
        report(office, "A")
        clock.set(f"{DATE} 10:09")

    def test_every_read_shows_its_stops_late(self, office):
        risks = [(risk.delivery_id, risk.eta, risk.late_min) for risk in office.get_plan(date=DATE).at_risk]
        assert risks == [("C", "10:18", 78), ("B", "10:09", 69)]
        assert office.record("B").eta == office.etas("V1")["B"] == "10:09"
        assert Board(office.desk, DATE).late["B"].minutes == 69
        assert "10:18" in office.export_route_sheet(route_id=V1, format="csv", preview=True).content
        with Path(office.export_day(date=DATE).path).open(encoding="utf-8-sig") as file:
            assert [row["eta"] for row in csv.DictReader(file)] == ["08:04", "10:09", "10:18"]
        assert [note.values["vehicles"] for note in office.stored().notes] == ["V1 (next stop due 08:13)"]

    @pytest.mark.parametrize(
        ("tool", "arguments"),
        [
            ("save_deliveries", {"date": DATE, "deliveries": [{"id": "C", "phone": "555 0100"}]}),
            ("save_vehicles", {"vehicles": [{"id": "V1", "capacity_units": 50}]}),
            ("pin_deliveries", {"date": DATE, "delivery_ids": ["C"]}),
            ("plan_routes", {"date": DATE, "engine": "savings"}),
        ],
    )
    def test_a_write_shows_the_same_and_leaves_no_mark_on_later_reads(self, office, clock, tool, arguments):
        clock.set(f"{DATE} 10:12")
        later = shown(office)
        clock.set(f"{DATE} 10:09")
        before = shown(office)
        getattr(office, tool)(**arguments)
        assert shown(office) == before
        clock.set(f"{DATE} 10:12")
        assert shown(office) == later

    def test_reports_that_come_late_count_from_their_own_times(self, office):
        office.pin_deliveries(route_ids=[V1])
        report(office, "C", at="08:27")
        assert (office.etas("V1")["B"], office.route("V1").return_time) == ("08:13", "08:39")

    def test_a_read_writes_nothing_and_needs_no_roads(self, office, monkeypatch):
        db = office.desk.db
        with socket.create_server(("127.0.0.1", 0)) as ours:
            port = ours.getsockname()[1]
        monkeypatch.setenv("OSRM_URL", f"http://127.0.0.1:{port}")
        plans.put_plan(db, plans.get_plan(db, DATE)._replace(distance_source="osrm"))
        written = db.execute("SELECT total_changes()").fetchone()
        assert (len(office.get_plan(date=DATE).at_risk), office.record("C").eta) == (2, "10:18")
        assert db.execute("SELECT total_changes()").fetchone() == written


@pytest.mark.parametrize("now", ["08:40", "09:35", "11:50", "12:10", "13:20", "16:50"])
def test_an_overdue_route_has_the_times_that_the_solver_gives_it(office, clock, now):
    """The route has a break, a wait, two windows, a shared door, a shipment, rush hours and limits."""
    vehicle = van(
        "V1", break_min=30, break_start="12:00", break_end="13:00", speed_factor=0.8, max_work_min=420
    )
    pickup = {f"pickup_{name}": value for name, value in at(9, 3).items()}
    orders = [order("A", 2), order("B", 6, windows=["08:00-09:00", "10:00-11:00"])]
    orders += [order("C", 8, 4, window_end="12:00"), order("D", 8, 4, address="C Street", service_min=9)]
    orders += [order("E", 12, windows=["13:00-14:00"]), order("S", 3, 3, kind="shipment", **pickup)]
    office.set_up([vehicle], orders)
    office.update_settings(traffic_by_hour={"9": 1.6, "12": 1.3, "17": 2})
    office.plan(max_late_min=20, max_overtime_min=30)
    first = office.route("V1").stops[0]
    clock.set(f"{DATE} {first.departure}")
    report(office, first.delivery_id, "in_transit" if first.kind == "pickup" else "delivered")
    clock.set(f"{DATE} {max(now, first.departure)}")

    day = load_day(office.desk, DATE)
    advanced = day.route("V1")
    day.routes["V1"] = type(advanced)(advanced.row, advanced.stops)
    day.untimed.add("V1")
    retime(day)
    timed = day.routes["V1"]
    assert [stop[:11] + stop[-3:] for stop in timed.stops] == [
        stop[:11] + stop[-3:] for stop in advanced.stops
    ]
    assert (timed.row.return_s, timed.row.violations) == (advanced.row.return_s, advanced.row.violations)


class TestARouteOnPaper:
    def test_it_has_left_once_its_departure_has_passed(self, three_stops, office, clock):
        office.issue(V1)
        clock.set(f"{DATE} 08:00")
        assert (office.route("V1").state, ids(office, "in_transit")) == ("planned", [])
        clock.set(f"{DATE} 08:01")
        assert (office.route("V1").state, ids(office, "in_transit")) == ("underway", ["A", "B", "C"])
        day = load_day(office.desk, DATE)
        assert (day.find(["B"])[0].aboard_vehicle_id, day.routes["V1"].left) == ("V1", True)

    @pytest.mark.parametrize("has_sheet", [True, False])
    def test_a_note_changes_no_time_after_its_departure(self, three_stops, office, clock, has_sheet):
        office.issue(*[V1][:has_sheet])
        clock.set(f"{DATE} 08:15")
        before = shown(office)
        office.save_deliveries(date=DATE, deliveries=[{"id": "C", "notes": "Ring twice"}])
        assert shown(office) == before

    def test_without_a_sheet_a_new_time_at_the_door_starts_it_from_now(self, three_stops, office, clock):
        clock.set(f"{DATE} 08:15")
        office.save_deliveries(date=DATE, deliveries=[{"id": "C", "service_min": 9}])
        assert office.route("V1").departure == "08:15"
