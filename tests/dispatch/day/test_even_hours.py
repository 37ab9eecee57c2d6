"""Planning again under `balanced`, after the sheets have gone out."""

import math

import pytest

from tests.dispatch.day.days import DATE, order, van

RING = [order(f"D{n}", 5 * math.cos(n * math.tau / 24), 5 * math.sin(n * math.tau / 24)) for n in range(24)]


def plan(office, **arguments):
    """Return the vehicle of each order."""
    office.plan(engine="search", iterations=1000, **arguments)
    return {each.id: each.vehicle_id for each in office.list_deliveries(date=DATE).deliveries}


def printed(office, vehicles, objective):
    office.set_up([van(f"V{n}") for n in range(vehicles)], RING)
    drivers = plan(office, objective=objective)
    office.issue(*(route.route_id for route in office.stored().routes))
    return drivers


def test_with_one_driver_off_only_that_drivers_customers_change_hands(office):
    before = printed(office, 4, "balanced")
    office.save_vehicles(vehicles=[{"id": "V0", "date": DATE, "active": False}])
    after = plan(office, objective="balanced")
    assert set(after.values()) == {"V1", "V2", "V3"}
    assert {before[each] for each in before if before[each] != after[each]} == {"V0"}


@pytest.mark.parametrize(("first", "vehicles"), [("balanced", 2), ("cost", 3)])
def test_hours_are_evened_when_a_vehicle_is_added_or_that_is_newly_asked_for(office, first, vehicles):
    printed(office, vehicles, first)
    office.save_vehicles(vehicles=[van("V2")])
    drivers = list(plan(office, objective="balanced").values())
    assert [drivers.count(f"V{n}") for n in range(3)] == [8, 8, 8]
