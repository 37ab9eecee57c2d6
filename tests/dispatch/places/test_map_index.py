"""What the address index makes of the ways in which places are mapped."""

import sqlite3
from contextlib import closing

import pytest

from dispatch.core.desk import Desk
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.locating import find_address, locate_deliveries, set_location
from dispatch.editing.maps import build_map
from dispatch.places.map_files import GAZETTEER, maps_folder
from tests.dispatch.places.test_locating import DATE, points
from tests.tiny_map import HOUSES, MapWriter

pytest.importorskip("osmium")

CHURCH, HALL, INN = (47.01, 9.01), (47.013, 9.01), (47.02, 9.02)
FLATS = {47.01: "20", 47.02: "30", 47.03: "30c", 47.04: "40", 47.05: "40 B"}


def address(street, number, **more):
    return {"addr:street": street, "addr:housenumber": number, **more}


def write_region(path):
    """The city Grossstadt, at the level of a county, and east of it the county of Kreisstadt."""
    region = MapWriter()
    region.boundary("Grossstadt", "6", 47.0, 9.0, 47.1, 9.2)
    region.node((47.05, 9.02), {"place": "city", "name": "Grossstadt"})
    region.node((47.05, 9.21), {"place": "village", "name": "Randdorf"})
    region.node((47.05, 9.19), address("Randweg", "1"))
    region.boundary("Kreisstadt", "6", 47.0, 9.2, 47.1, 9.6)
    region.node((47.05, 9.4), {"place": "town", "name": "Kreisstadt"})
    region.node((47.05, 9.55), {"place": "town", "name": "Oststadt"})
    region.node((47.05, 9.56), address("Ostweg", "1"))

    road = region.way([(47.03, 9.0), (47.03, 9.01)], {"highway": "residential", "name": "Rue Basse"})
    for number, tags in (("4", {"name": "Rue Haute"}), ("6", {})):
        door = region.node((47.031, 9 + int(number) / 1000), {"addr:housenumber": number})
        building = region.box(47.032, 9.0, 47.0322, 9.0002, {"addr:housenumber": f"{number}0"})
        members = [("w", road, "street"), ("n", door, "house"), ("w", building, "house")]
        region.relation(members, {"type": "associatedStreet", **tags})
    for lat, rule, ends in ((47.04, "odd", ("9", "1")), (47.041, "alphabetic", ("2a", "2e"))):
        line = [(lat, 9.0), (lat, 9.001), (lat, 9.004)]
        for point, number in zip(line[::2], ends, strict=True):
            region.node(point, address("Linienweg", number))
        region.way(line, {"addr:interpolation": rule})
    region.node((47.045, 9.0), address("Linienweg", "3"))
    region.node((47.06, 9.0), address("Listenweg", "11,13, 15"))
    region.node((47.061, 9.0), address("Listenweg", "20, 2"))
    region.node((47.07, 9.0), address("Dlouhá", "731/8", **{"addr:streetnumber": "8"}))
    region.node(
        (47.071, 9.0), {"addr:street": "Dlouhá", "addr:streetnumber": "9", "addr:conscriptionnumber": "12"}
    )
    region.node((47.08, 9.0), address("Postweg", "1", **{"addr:postcode": "1111"}))
    region.node((47.09, 9.1), address("Postweg", "2", **{"addr:postcode": "2222"}))

    for lat, number in FLATS.items():
        region.node((lat, 9.15), address("Treppenweg", number))
    region.node(CHURCH, address("Kirchweg", "9", name="Alte Kirche"))
    region.node(HALL, address("Kirchweg", "9", building="sports_hall"))
    region.node((47.0131, 9.01), {"leisure": "fitness_centre", "name": "Turnverein GmbH"})
    for lat in (47.015, 47.019):
        region.node((lat, 9.05), address("Zwillingsweg", "2"))
        region.node((lat, 9.06), {"shop": "supermarket", "name": "Kettenmarkt"})
    for lat, name in ((47.017, "Optiker Blick"), (47.0173, "Metzgerei Wolf")):
        region.node((lat, 9.07), address("Ladenweg", "5") | {"shop": "yes", "name": name})
    region.node(INN, {"tourism": "hotel", "name": "Gasthof Löwen"})
    return region.write(path)


@pytest.fixture(scope="module")
def region_file(tmp_path_factory):
    return write_region(tmp_path_factory.mktemp("region") / "region.osm.pbf")


@pytest.fixture(scope="module")
def region(region_file):
    with Desk.open(region_file.with_name("routedesk.db"), sample=False) as desk:
        build_map(desk, str(region_file), roads=False)
        yield desk


@pytest.fixture
def in_region(empty_desk, region_file):
    build_map(empty_desk, str(region_file), roads=False)
    return empty_desk


@pytest.mark.parametrize(
    ("typed", "point"),
    [
        ("Randweg 1, Grossstadt", (47.05, 9.19)),
        ("Ostweg 1, Oststadt", (47.05, 9.56)),
        ("4 Rue Haute, Grossstadt", (47.031, 9.004)),
        ("40 Rue Haute, Grossstadt", (47.0321, 9.0001)),
        ("6 Rue Basse, Grossstadt", (47.031, 9.006)),
        ("Linienweg 5, Grossstadt", (47.04, 9.002)),
        ("Linienweg 7, Grossstadt", (47.04, 9.001)),
        ("Linienweg 3, Grossstadt", (47.045, 9.0)),
        ("Linienweg 2d, Grossstadt", (47.041, 9.003)),
        ("Listenweg 11, Grossstadt", (47.06, 9.0)),
        ("Listenweg 15, Grossstadt", (47.06, 9.0)),
        ("Dlouhá 8, Grossstadt", (47.07, 9.0)),
        ("Dlouhá 731/8, Grossstadt", (47.07, 9.0)),
        ("Dlouhá 9, Grossstadt", (47.071, 9.0)),
        ("Dlouhá 12/9, Grossstadt", (47.071, 9.0)),
        ("Postweg 1, 1111 Grossstadt", (47.08, 9.0)),
        ("Gasthof Loewen, Grossstadt", INN),
        ("Alte Kirche, Kirchweg 9, Grossstadt", CHURCH),
    ],
)
def test_a_place_is_found_however_it_is_mapped(region, typed, point):
    assert [(each.point, each.doubt) for each in find_address(region, typed).candidates] == [(point, None)]


@pytest.mark.parametrize(
    ("typed", "label", "doubt"),
    [
        ("Randweg 1, Randdorf", "Randweg 1, Grossstadt", "not in the town given"),
        ("Ostweg 1, Kreisstadt", "Ostweg 1, Oststadt", "not in the town given"),
        ("Linienweg 4, Grossstadt", "Linienweg 2a, Grossstadt", "the map lacks that number"),
        ("Listenweg 2, Grossstadt", "Listenweg 20, 2, Grossstadt", "the map lacks that number"),
        ("Postweg 1, 2222 Grossstadt", "Postweg 1, Grossstadt", "in another postcode"),
        ("Gasthof Löwen", "Gasthof Löwen, Grossstadt", "no town was given"),
        ("Gasthof Löwen, Oststadt", "Gasthof Löwen, Grossstadt", "not in the town given"),
        ("Behind Gasthof Löwen, Grossstadt", "Gasthof Löwen, Grossstadt", "only the name matches"),
        ("Löwen, Grossstadt", "Gasthof Löwen, Grossstadt", "the name is only alike"),
        ("Kettenmarkt, Grossstadt", "Kettenmarkt, Grossstadt", "this name is in more than one place"),
    ],
)
def test_what_may_be_another_place_is_only_offered(region, typed, label, doubt):
    first, *others = find_address(region, typed).candidates
    assert (first.label, first.doubt) == (label, doubt)
    assert all(each.doubt for each in others)


@pytest.mark.parametrize(
    ("typed", "endings"),
    [
        ("Kirchweg 9, Grossstadt", [" (Alte Kirche)", " (sports hall)"]),
        ("Zwillingsweg 2, Grossstadt", ["", ", 440 m north of the first"]),
    ],
)
def test_choices_with_one_address_show_what_tells_them_apart(region, typed, endings):
    assert [each.label for each in find_address(region, typed).candidates] == [typed + end for end in endings]


def order_for(desk, customers, date=DATE, address="Kirchweg 9, Grossstadt"):
    save_deliveries(desk, [{"id": name, "customer": name, "address": address} for name in customers], date)


@pytest.mark.parametrize("map_first", [True, False])
def test_the_customers_name_picks_its_building_and_nobody_elses(empty_desk, region_file, map_first):
    for step in sorted(["map", "order"], reverse=not map_first):
        if step == "map":
            build_map(empty_desk, str(region_file), roads=False)
        else:
            order_for(empty_desk, ["Alte Kirche"])
    order_for(empty_desk, ["Alte Kirche", "Someone", "Turnverein"], "2027-03-16")
    assert points(empty_desk) == [CHURCH]
    assert points(empty_desk, "2027-03-16") == [CHURCH, None, HALL]


def test_customers_in_one_building_have_the_same_points_every_day(in_region):
    for date in (DATE, "2027-03-16"):
        order_for(in_region, ["Metzgerei Wolf", "Optiker Blick"], date, "Ladenweg 5, Grossstadt")
    assert all(points(in_region))
    assert points(in_region) == points(in_region, "2027-03-16")


def test_a_choice_at_a_shared_address_holds_for_that_customer_alone(in_region):
    order_for(in_region, ["Anna", "Bert"])
    set_location(in_region, "Anna", "47.013, 9.01")
    order_for(in_region, ["Alte Kirche", "Anna", "Bert"], "2027-03-16")
    assert points(in_region) == [HALL, None]
    assert points(in_region, "2027-03-16") == [CHURCH, HALL, None]


def test_an_address_that_the_map_lacks_is_offered_the_customers_premises(in_region):
    order_for(in_region, ["Gasthof Löwen"], address="Kirchweg 999, Grossstadt")
    (left,) = locate_deliveries(in_region, DATE).unlocated
    assert (left.candidates[0].point, left.candidates[0].doubt) == (INN, "only the customer's name matches")


def test_an_index_built_by_version_one_still_finds_its_houses(mapped_desk):
    with closing(sqlite3.connect(next(maps_folder(mapped_desk).glob(f"map-*/{GAZETTEER}")))) as index:
        index.executescript(
            "DROP TABLE landmarks; ALTER TABLE houses DROP about; ALTER TABLE houses DROP interpolated"
        )
    (found,) = find_address(mapped_desk, "Mühlenweg 3, Altdorf", "Anna").candidates
    assert (found.point, found.doubt) == (HOUSES["Mühlenweg 3, Altdorf"], None)
    assert len(find_address(mapped_desk, "Hauptstrasse 1", "Anna").candidates) == 2
    assert find_address(mapped_desk, "Gasthof Löwen").candidates == []


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *(
            (f"Treppenweg 20{flat}", "20")
            for flat in (" C 9", " c 9", "C 9", " C9", " C as. 9", " as 9", "/3")
        ),
        *((f"Treppenweg 20{flat}", "20") for flat in ("/3/7", " Apt 4", " Top 5", ", 2. OG", ", Wohnung 12")),
        ("Treppenweg 20 C 9, 1111 Grossstadt", "20"),
        ("Unit 4/20 Treppenweg", "20"),
        ("20 Treppenweg Top 5", "20"),
        ("Treppenweg 30 A 9", "30"),
        ("Treppenweg 30c 9", "30c"),
        ("Treppenweg 30 c 9", "30c"),
        ("Treppenweg 30 C, 2. OG", "30c"),
        ("Treppenweg 40 B 9", "40 B"),
    ],
)
def test_a_number_with_a_stair_or_a_flat_takes_its_building(region, typed, number):
    (found,) = find_address(region, typed).candidates
    assert (FLATS[found.lat], found.doubt) == (number, None)


@pytest.mark.parametrize(
    ("typed", "doubts"),
    [
        ("Treppenweg 30 C 9", ["there is also a house 30c", "C may be a stair"]),
        *(
            (f"Treppenweg {house}", ["the map lacks that number"])
            for house in ("20c 9", "20 C", "20 C 2. OG", "20 C 1111 Grossstadt", "20 C 114 55 Grossstadt")
        ),
        ("Dlouhá 9/4", ["the map lacks that number"]),
    ],
)
def test_a_letter_or_a_slash_that_may_name_another_house_is_only_offered(region, typed, doubts):
    assert [each.doubt for each in find_address(region, typed).candidates] == doubts
