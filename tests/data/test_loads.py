"""Stored stops hold their loads in every dimension, also when the fleet's dimensions change."""

import pytest

from data.day.plans import ViolationRow, routes_on, stops_of
from tests.dispatch.day.days import DATE, Office, line, order, route_id, van


@pytest.fixture
def office(desk):
    office = Office(desk)
    office.set_up([van("V1", capacities={"m3": 2})], line(3, amounts={"m3": 0.4}))
    office.by_hand(V1=["D1", "D2", "D3"])
    return office


def stored(office):
    db = office.desk.db
    return routes_on(db, DATE)["V1"], stops_of(db, [route_id("V1")])[route_id("V1")]


def test_a_report_out_of_turn_moves_every_dimension(office):
    office.report("D2", at="08:10")
    route, stops = stored(office)
    assert (route.dimensions, route.start_load) == (("kg", "units", "m3"), (30_000, 3, 1200))
    assert [(stop.delivery_id, stop.cumulative, stop.aboard) for stop in stops] == [
        ("D2", (10_000, 1, 400), (20_000, 2, 800)),
        ("D1", (20_000, 2, 800), (10_000, 1, 400)),
        ("D3", (30_000, 3, 1200), (0, 0, 0)),
    ]


def test_loads_keep_their_meaning_when_the_fleet_gains_a_dimension(office):
    office.report("D1", at="08:10")
    office.save_vehicles(vehicles=[van("V2", capacities={"cages": 4})])
    assert office.route("V1").peak_amounts == {"m3": 1.2}
    office.report("D2", at="08:20")
    route, stops = stored(office)
    assert (route.dimensions, route.peak) == (("kg", "units", "cages", "m3"), (30_000, 3, 0, 1200))
    assert [stop.aboard[2:] for stop in stops] == [(0, 800), (0, 400), (0, 0)]


def test_a_stored_violation_is_read_with_named_fields(office):
    office.save_deliveries(date=DATE, deliveries=[order("X", 10, window_end="08:05")])
    office.move_delivery(date=DATE, delivery_id="X", vehicle_id="V1", position=1, force=True)
    (late,) = stored(office)[1][0].violations
    assert (type(late), late.cause, late.dimension, late.allowed) == (ViolationRow, "late", None, False)
