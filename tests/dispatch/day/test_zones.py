import json

import pytest

from dispatch.core.errors import DispatchError
from dispatch.places.postcodes import comparable, postcode_keys, zone_postcode
from tests.dispatch.day.days import DATE, at, order, van


def box(west, east, half=5):
    return [
        list(at(*corner).values()) for corner in ((west, -half), (east, -half), (east, half), (west, half))
    ]


def ring(*arguments):
    return [corner[::-1] for corner in box(*arguments)]


def feature(name, kind, coordinates):
    return {
        "type": "Feature",
        "properties": {"Name": name},
        "geometry": {"type": kind, "coordinates": coordinates},
    }


def reasons(plan):
    return {each.delivery_id: (each.reason_code, each.reason) for each in plan.unassigned}


@pytest.fixture
def zoned(office):
    office.save_zones(zones=[{"id": "East", "polygon": box(0, 10)}, {"id": "West", "polygon": box(-10, 0)}])
    office.set_up([van("E", zones=["East"]), van("W", zones=["West"])], [order("A", 1), order("B", -1)])
    return office


@pytest.mark.parametrize("engine", ["search", "ortools", "savings"])
def test_each_vehicle_keeps_to_its_zones(zoned, engine):
    across = order("ACROSS", 2, **{f"pickup_{axis}": value for axis, value in at(-2).items()})
    zoned.save_deliveries(date=DATE, deliveries=[order("FAR", 20), across, order("COLD", 3, skills=["cold"])])
    plan = zoned.plan(engine=engine, iterations=200)
    assert (zoned.steps("E"), zoned.steps("W")) == (["A"], ["B"])
    assert reasons(plan) == {
        "FAR": ("outside_zones", "It is in no zone, and no vehicle that could take it may go there."),
        "ACROSS": (
            "outside_zones",
            "Its pickup is in West and its door in East, and no vehicle that could take it may go to both.",
        ),
        "COLD": ("missing_skill", "No vehicle allowed has cold."),
    }


def test_a_vehicle_with_both_zones_takes_a_shipment_between_them_and_one_with_none_goes_anywhere(zoned):
    across = order("ACROSS", 2, **{f"pickup_{axis}": value for axis, value in at(-2).items()})
    zoned.save_deliveries(date=DATE, deliveries=[order("FAR", 20), across])
    zoned.save_vehicles(vehicles=[{"id": "E", "zones": ["West", "East"]}])
    (left_out,) = zoned.plan().unassigned
    assert left_out.delivery_id == "FAR" and "freedom to leave its zones" in left_out.remedies[0].description
    zoned.apply(left_out.remedies[0])
    assert zoned.stored().totals.unassigned == 0


def test_a_move_outside_is_refused_and_a_new_border_marks_the_route(zoned):
    zoned.plan()
    with pytest.raises(DispatchError, match="A is outside the zones of W"):
        zoned.move_delivery(delivery_id="A", vehicle_id="W", force=True)
    (change,) = zoned.save_zones(zones=[{"id": "East", "polygon": box(2, 10)}]).affected_plans
    assert [(each.cause, each.message) for each in change.violations] == [
        ("zone", "A is outside the zones of E")
    ]
    zoned.undo()
    assert not zoned.route("E").violations


def test_a_new_border_leaves_the_past_alone(zoned, clock):
    zoned.save_deliveries(date=DATE, deliveries=[order("C", 1.5)])
    zoned.plan()
    clock.set("2026-09-20 09:00")
    assert not zoned.save_zones(zones=[{"id": "East", "polygon": box(2, 10)}]).affected_plans
    zoned.report("C", at="09:00")
    assert not zoned.route("E").violations


def test_a_sheet_of_vehicles_gives_them_zones(zoned):
    zoned.import_table(kind="vehicles", content="Id,Zones\nE,East; West\nW,West")
    assert [each.zones for each in zoned.list_vehicles().vehicles] == [["East", "West"], ["West"]]


def test_zones_are_listed_and_one_in_use_stays(zoned):
    assert [(zone.id, zone.polygons) for zone in zoned.list_vehicles().zones] == [("East", 1), ("West", 1)]
    with pytest.raises(DispatchError, match="'East' is among the zones of E"):
        zoned.remove_records(kind="zones", ids=["East"])
    with pytest.raises(DispatchError, match=r"no zone 'east'. Did you mean 'East'"):
        zoned.save_vehicles(vehicles=[{"id": "W", "zones": ["east"]}])
    zoned.save_vehicles(vehicles=[{"id": "E", "zones": None}, {"id": "W", "zones": []}])
    zoned.remove_records(kind="zones", ids=["East", "West"])
    assert zoned.list_vehicles().zones is None


@pytest.mark.parametrize(
    ("polygon", "words"),
    [
        (box(0, 10)[:2], "needs at least three different corners"),
        ([box(0, 10)[at] for at in (0, 2, 1, 3)], "crosses or touches itself at 0.5, 30.04"),
        (ring(0, 10), "is 4,5.* km away: latitude and longitude look swapped"),
        ([[95, 0], [96, 1], [97, 0]], "has the corner 95.0, 0.0"),
    ],
)
def test_a_bad_polygon_is_named(zoned, polygon, words):
    with pytest.raises(DispatchError, match=f"zones.0.polygon: the polygon of 'Odd' {words}"):
        zoned.save_zones(zones=[{"id": "Odd", "polygon": polygon}])


def test_geojson_brings_holes_and_islands_and_names_a_bad_feature(office, tmp_path):
    office.set_up([van("V")], [order("IN", 1), order("HOLE", 5), order("ISLAND", 21), order("SEA", 15)])
    features = [
        feature("Süd", "MultiPolygon", [[ring(0, 10), ring(4, 6, 1)], [[[*at, 400] for at in ring(20, 22)]]]),
        feature("Knot", "Polygon", [[ring(0, 10)[at] for at in (0, 2, 1, 3)]]),
        feature("Depot", "Point", [30, 0.5]),
    ]
    file = tmp_path / "zones.geojson"
    file.write_text(json.dumps({"type": "FeatureCollection", "features": features}), "utf-8-sig")
    imported = office.import_table(kind="zones", path=str(file))
    assert imported.summary == "Imported 1 zone, with 1 rejected"
    assert imported.rejected[0].cause.startswith("the polygon of 'Knot' crosses")
    office.save_vehicles(vehicles=[{"id": "V", "zones": ["Süd"]}])
    assert reasons(office.plan()).keys() == {"HOLE", "SEA"}
    assert office.import_table(kind="zones", path=str(file)).unchanged == 1


@pytest.mark.parametrize(
    "table",
    [
        "PLZ;Ort;Gebiet\nFL-9490;Vaduz;North\n9494;Schaan;North\n9496;Balzers;South",
        'Zone,Postcodes\nNorth,"9490, 9494"\nSouth,9496',
        "Zone,Postcodes\nNorth,9490,9494\nSouth,9496",
        "North,9490\n,9494\nSouth,9496",
    ],
)
def test_a_table_of_postcodes_makes_zones(office, table):
    orders = [
        order("A", 1, address="Städtle 5, 9490 Vaduz"),
        order("B", 2, address="Egerta 9490, 9496 Balzers"),
    ]
    office.set_up([van("V")], orders)
    office.import_table(kind="zones", content=table)
    assert [zone.postcodes for zone in office.list_vehicles().zones] == [["9490", "9494"], ["9496"]]
    office.save_vehicles(vehicles=[{"id": "V", "zones": ["North"]}])
    assert reasons(office.plan()).keys() == {"B"}


@pytest.mark.parametrize(
    ("address", "its", "not_its"),
    [
        ("10 Downing St, London SW1A 2AA", ["sw1a 2aa", "SW1A", "SW1*"], ["SW1", "10"]),
        ("5 Kings Rd, London SW10 0AB", ["SW10"], ["SW1"]),
        ("Kerkstraat 12, 2202 ET Noordwijk", ["2202ET", "2202", "22*"], ["2202EX"]),
        ("12345 Main St, Salem, MA 01970-3714", ["01970", "1970", "01970-3714"], ["12345"]),
        ("9490 Main Street, Salem", [], ["9490"]),
        ("9490 Vaduz, Städtle 5", ["9490"], ["949"]),
        ("Städtle 5, FL-9490 Vaduz, Postfach 1234", ["9490"], ["1234"]),
    ],
)
def test_the_postcode_is_found_in_the_address(address, its, not_its):
    matching = [code for code in its + not_its if comparable(zone_postcode(code)) in postcode_keys(address)]
    assert matching == its
