import pytest

from dispatch.core.clock import days_after
from tests.dispatch.day.days import DATE, NEXT, order

EAST = [order(f"E{n}", 5 + n / 2, 1, customer=f"East {n}") for n in range(4)]
WEST = [order(f"W{n}", -5 - n / 2, 1, customer=f"West {n}") for n in range(4)]


def drive(office, date, east="V2", west="V1"):
    office.save_deliveries(date=date, deliveries=EAST + WEST)
    for vehicle_id, orders in ((east, EAST), (west, WEST)):
        office.move_delivery(date=date, delivery_id=[each["id"] for each in orders], vehicle_id=vehicle_id)


def plan(office, east=(), **arguments):
    """The next day's orders have other ids. Returns the plan, and the vehicles that go east."""
    orders = [each | dict(east) for each in EAST] + WEST
    office.save_deliveries(date=NEXT, deliveries=[each | {"id": f"{each['id']}b"} for each in orders])
    planned = office.plan_routes(date=NEXT, iterations=200, **arguments)
    return planned, {office.record(f"{each['id']}b", NEXT).vehicle_id for each in EAST}


@pytest.fixture(autouse=True)
def _one_side_each(office):
    office.save_vehicles(vehicles=[{"id": name, "capacity_units": 4} for name in ("V1", "V2")])


@pytest.mark.parametrize(("east", "west"), [("V1", "V2"), ("V2", "V1")])
def test_doors_keep_their_driver_and_the_plan_says_so(office, east, west):
    drive(office, DATE, east, west)
    planned, vehicles = plan(office)
    assert vehicles == {east}
    assert (planned.with_usual_driver, planned.repeat_deliveries) == (8, 8)
    assert planned.summary.endswith("8 of 8 with their usual driver")


def test_doors_follow_their_driver_to_another_van(office, clock):
    drive(office, DATE)
    office.save_vehicles(
        vehicles=[{"id": "V1", "date": NEXT, "driver": "ben"}, {"id": "V2", "date": NEXT, "driver": "Ana"}]
    )
    assert plan(office)[1] == {"V1"}


@pytest.mark.parametrize("slip", [{"address": "Another spelling"}, {"lat": EAST[0]["lat"] + 0.0003}])
def test_a_door_is_known_by_its_point_or_by_its_address(office, slip):
    drive(office, DATE)
    assert plan(office, slip)[0].repeat_deliveries == 8


def test_a_stand_in_takes_the_vans_round_and_is_not_counted(office):
    drive(office, DATE)
    office.save_vehicles(vehicles=[{"id": "V2", "date": NEXT, "driver": "Cem"}])
    planned, vehicles = plan(office)
    assert (vehicles, planned.repeat_deliveries) == ({"V2"}, 4)


def test_one_unusual_day_does_not_change_the_usual_driver(office):
    for ago in (7, 3):
        drive(office, days_after(DATE, -ago))
    drive(office, DATE, "V1", "V2")
    assert plan(office)[1] == {"V2"}


@pytest.mark.parametrize("vehicle_id", ["V1", "V2"])
def test_a_preferred_vehicle_needs_no_history(office, vehicle_id):
    assert plan(office, {"preferred_vehicle_id": vehicle_id})[1] == {vehicle_id}


def test_a_preferred_vehicle_outranks_history(office):
    drive(office, DATE)
    office.save_deliveries(date=NEXT, deliveries=[each | {"preferred_vehicle_id": "V1"} for each in EAST])
    assert [route.vehicle_id for route in office.plan_routes(date=NEXT, iterations=200).routes] == ["V1"]


def test_history_settles_who_gets_a_vehicle_that_too_many_prefer(office):
    drive(office, DATE)
    for date in (DATE, NEXT):
        office.save_deliveries(
            date=date, deliveries=[each | {"preferred_vehicle_id": "V1"} for each in EAST + WEST]
        )
    assert office.plan_routes(date=NEXT, iterations=200).with_usual_driver == 8
    assert office.record("E0", NEXT).vehicle_id == "V2"


def test_the_usual_driver_gives_way_to_serving_an_order(office):
    drive(office, DATE)
    office.save_vehicles(vehicles=[{"id": "V1", "skills": ["cold"]}])
    planned, vehicles = plan(office, {"skills": ["cold"]})
    assert (vehicles, planned.totals.unassigned, planned.with_usual_driver) == ({"V1"}, 0, 0)


def test_nothing_is_said_without_regulars_or_when_it_is_turned_off(office):
    assert "driver" not in plan(office)[0].summary
    drive(office, DATE)
    assert plan(office, keep_drivers=False)[0].repeat_deliveries is None
