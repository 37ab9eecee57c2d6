"""The office changes a route while its driver, without a signal, loads by the list on the phone."""

import json

import pytest

from dispatch.reporting.driver.view import driver_view
from tests.dispatch.reporting.small_day import BLUE, DATE

NEAR = {"lat": 52.08, "lon": 5.11, "weight_kg": 1}


@pytest.fixture
def lists(day, spool, clock):
    """BLUE serves B1, loads at stop 2, and serves B2. Gives the page's two loading lists."""
    clock.set(f"{DATE} 07:00")
    day.do("save_vehicles", vehicles=[{"id": "BLUE", "capacity_kg": 7, "max_trips": 4}])
    windows = {"B1": ["08:00-08:40"], "B2": ["10:00-12:00"]}
    day.do("save_deliveries", date=DATE, deliveries=[{"id": k, "windows": v} for k, v in windows.items()])
    day.do("pin_deliveries", date=DATE, delivery_ids=[*windows], vehicle_id="BLUE")
    day.do("plan_routes", date=DATE, engine="savings")
    day.do("pin_deliveries", date=DATE, delivery_ids=[*windows], pinned=False)
    view = driver_view(day.desk, spool, day.link(BLUE))
    assert (view.parcels(0), view.parcels(2)) == (["B1"], ["B2"])
    clock.set(f"{DATE} 07:55")
    return json.dumps(["B1"]), json.dumps(["B2"])


def stops(day):
    return [(stop.delivery_id or stop.kind, stop.status) for stop in day.route(BLUE).stops]


def insert(day, position, **order):
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "U", **NEAR, **order}])
    day.do("move_delivery", delivery_id="U", vehicle_id="BLUE", position=position, force=True)


def test_an_order_that_joined_the_first_trip_is_not_taken_to_be_aboard(day, lists, report):
    insert(day, 1)
    day.do("export_route_sheet", route_id=BLUE)
    report("left", by=BLUE, parcels=lists[0])
    (waiting,) = day.do("get_plan", date=DATE).unassigned
    assert waiting.delivery_id == "U" and "Bram drove on without having seen it" in waiting.reason
    assert [day.order(name).aboard_vehicle_id for name in ("U", "B1")] == [None, "BLUE"]


@pytest.mark.parametrize("where", [{"vehicle_id": "RED"}, {"vehicle_id": "BLUE", "position": 2}])
def test_a_parcel_that_was_loaded_stays_with_its_driver_wherever_the_office_had_put_it(
    day, lists, report, where
):
    day.do("move_delivery", delivery_id="B1", force=True, **where)
    report("left", by=BLUE, parcels=lists[0])
    assert (day.order("B1").aboard_vehicle_id, day.order("B2").aboard_vehicle_id) == ("BLUE", None)
    report("delivered", "B1", by=BLUE)
    assert (day.order("B1").status, day.order("B2").aboard_vehicle_id) == ("delivered", None)
    assert day.road().conflicts == []


def test_a_load_that_the_driver_never_saw_is_not_made_by_a_later_one(day, lists, report, clock):
    report("left", by=BLUE, parcels=lists[0])
    urgent = {"id": "U", **NEAR, "weight_kg": 6, "windows": ["08:30-09:30"]}
    day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery=urgent)
    clock.set(f"{DATE} 08:25")
    report("delivered", "B1", by=BLUE)
    assert [name for name, _ in stops(day)] == ["B1", "load", "U", "load", "B2"]
    clock.set(f"{DATE} 08:50")
    report("loaded", by=BLUE, stop=2, parcels=lists[1])
    assert stops(day) == [("B1", "delivered"), ("load", "done"), ("B2", "in_transit")]
    assert (day.order("U").status, day.order("U").aboard_vehicle_id) == ("pending", None)


def test_a_door_does_not_imply_a_load_that_the_office_has_put_before_it(day, lists, report, clock):
    report("left", by=BLUE, parcels=lists[0])
    clock.set(f"{DATE} 08:25")
    report("delivered", "B1", by=BLUE)
    clock.set(f"{DATE} 08:50")
    report("loaded", by=BLUE, stop=2, parcels=lists[1])
    day.do(
        "commit_insertion",
        date=DATE,
        vehicle_id="BLUE",
        new_delivery={"id": "U", **NEAR, "windows": ["09:00-09:40"]},
    )
    assert [name for name, _ in stops(day)][2:] == ["load", "U", "B2"]
    clock.set(f"{DATE} 10:05")
    report("delivered", "B2", by=BLUE)
    assert stops(day)[2:] == [("B2", "delivered"), ("load", "planned"), ("U", "assigned")]


def test_a_load_that_the_driver_reported_stays_done_when_the_next_door_is_taken_back(
    day, lists, report, clock
):
    report("left", by=BLUE, parcels=lists[0])
    clock.set(f"{DATE} 08:25")
    report("delivered", "B1", by=BLUE)
    clock.set(f"{DATE} 08:50")
    report("loaded", by=BLUE, stop=2, parcels=lists[1])
    clock.set(f"{DATE} 10:05")
    report("delivered", "B2", by=BLUE)
    report("taken_back", "B2", by=BLUE)
    assert stops(day) == [("B1", "delivered"), ("load", "done"), ("B2", "in_transit")]
