import pytest

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.listing import list_deliveries
from dispatch.editing.locating import find_address, locate_deliveries, set_location
from dispatch.editing.maps import build_map
from dispatch.editing.standing_orders import save_standing_orders
from dispatch.office.history import undo
from dispatch.places.coordinates import read_point
from dispatch.places.plausibility import point_fault
from dispatch.places.spelling import address_key
from tests.tiny_map import HOUSES

DATE = "2027-03-15"


def order(desk, *addresses, date=DATE):
    save_deliveries(desk, [{"id": str(n), "address": each} for n, each in enumerate(addresses, 1)], date)


def points(desk, date=DATE):
    return [each.lat and (each.lat, each.lon) for each in list_deliveries(desk, date).deliveries]


@pytest.fixture(scope="module")
def indexed(osm_file, tmp_path_factory):
    with Desk.open(tmp_path_factory.mktemp("indexed") / "routedesk.db", sample=False) as desk:
        build_map(desk, str(osm_file), roads=False)
        yield desk


@pytest.mark.parametrize(
    ("typed", "house"),
    [
        ("Hauptstrasse 1, Altdorf", "Hauptstrasse 1, Altdorf"),
        ("HAUPTSTR. 1 NEUDORF", "Hauptstrasse 1, Neudorf"),
        ("Haupt-Straße 12 A, 9490 Neudorf", "Hauptstrasse 12a, Neudorf"),
        ("Neudorf, Hauptstr 12a", "Hauptstrasse 12a, Neudorf"),
        ("Hauptstrase 1, Nuedorf", "Hauptstrasse 1, Neudorf"),
        ("Muehlenweg 3", "Mühlenweg 3, Altdorf"),
        ("Bäckerei Süd, Muhlenweg Nr. 3, Apt 2, Altdorf", "Mühlenweg 3, Altdorf"),
        ("7 Mühlenweg, Altdorf", "Mühlenweg 5-7, Altdorf"),
        ("Inselweg, 2, Neudorf", "Inselweg 2, Neudorf"),
    ],
)
def test_an_address_is_found_however_it_is_typed(indexed, typed, house):
    (found,) = find_address(indexed, typed).candidates
    assert (found.point, found.doubt) == (HOUSES[house], None)


@pytest.mark.parametrize(
    ("typed", "doubt"),
    [
        ("Hauptstrasse 1", "more than one place"),
        ("Hauptstrasse 12a", "no town was given"),
        ("Mühlenweg 3, Neudorf", "not in the town given"),
        ("Mühlenweg 3, Zürich", "not on the map"),
        ("Hauptstrasse 12, Neudorf", "lacks that number"),
        ("Mühlensteg 3, Altdorf", "lacks that number"),
        ("Verlängerte Hauptstrasse 12a, Neudorf", "part of the street's name"),
        ("Mühlenwerg 3, Altdorf", "spelt differently"),
        ("Inselweg, Neudorf", "no house number"),
    ],
)
def test_a_doubtful_match_is_offered_and_not_taken(indexed, typed, doubt):
    offers = find_address(indexed, typed).candidates
    assert doubt in offers[0].doubt
    assert all(each.doubt for each in offers)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("6a Avenida 12-34, Zona 10", "6 AV. 12 - 34 zona 10", True),
        ("C/ de Alcalá, 5", "calle alcala 5", True),
        ("12 W 34th Street", "12 West 34 St.", True),
        ("12 E St", "12e St", False),
        ("Elm St 1 23", "Elm St 12 3", False),
        ("Elm St 12a", "Elm St 12", False),
        ("東京都港区1-2", "東京都北区1-2", False),
    ],
)
def test_which_spellings_are_one_address(one, other, same):
    assert (address_key(one) == address_key(other)) == same


def test_a_doubtful_delivery_is_kept_and_offered_its_candidates(mapped_desk):
    order(mapped_desk, "Mühlenweg 3", "Hauptstrasse 1")
    assert points(mapped_desk) == [HOUSES["Mühlenweg 3, Altdorf"], None]
    (left,) = locate_deliveries(mapped_desk, DATE).unlocated
    assert {each.point for each in left.candidates} == {
        HOUSES[f"Hauptstrasse 1, {town}dorf"] for town in ("Alt", "Neu")
    }


def test_a_pasted_location_serves_the_same_address_now_and_later(empty_desk):
    order(empty_desk, "5 Elm Street, Salem", "5 elm st salem", "7 Elm Street, Salem")
    set_location(empty_desk, "1", "https://maps.example/@42.51,-70.91,17z")
    order(empty_desk, "5 Elm St., SALEM", "5 Elm Street", date="2027-03-16")
    assert points(empty_desk) == [(42.51, -70.91), (42.51, -70.91), None]
    assert points(empty_desk, "2027-03-16") == [(42.51, -70.91), None]
    assert locate_deliveries(empty_desk, "2027-03-16").unlocated[0].candidates[0].source == "address_book"


def test_an_address_that_stands_for_several_doors_locates_nothing(empty_desk):
    save_deliveries(
        empty_desk, [{"address": "Zona 10", "lat": lat, "lon": -90.5} for lat in (14.59, 14.6)], DATE
    )
    order(empty_desk, "Zona 10", date="2027-03-16")
    assert points(empty_desk, "2027-03-16") == [None]


@pytest.mark.parametrize(
    "text",
    [
        "14.6125, -90.5125",
        "(14.6125 -90.5125)",
        "14,6125; -90,5125",
        "14,6125, −90,5125",
        "14°36'45\"N 90°30'45\"W",
        "W 90° 30.75′, N 14° 36.75′",
        "Lat: 14.6125 Long: -90.5125",
        "POINT(-90.5125 14.6125)",
        "geo:14.6125,-90.5125?z=17",
        "https://www.google.com/maps/place/X/@14.7,-90.6,17z/data=!3m1!8m2!3d14.6125!4d-90.5125",
        "https://www.google.com/maps/search/?api=1&query=14.6125%2C-90.5125",
        "https://www.openstreetmap.org/?mlat=14.6125&mlon=-90.5125#map=17/14.7/-90.6",
        "https://www.openstreetmap.org/#map=17/14.6125/-90.5125",
        "https://waze.com/ul?ll=14.6125,-90.5125&navigate=yes",
        "https://www.google.com/maps/search/14.6125,+-90.5125/@14.7,-90.6,12z",
        "https://www.google.com/maps/dir/14.5,-90.4/14.6125,-90.5125/@14.7,-90.6,12z/data=!3m1!4b1",
        "https://www.google.com/maps/dir/?api=1&origin=14.5,-90.4&destination=14.6125,-90.5125",
        "https://www.openstreetmap.org/directions?engine=car&route=14.5%2C-90.4%3B14.6125%2C-90.5125#map=9/14.7/-90.6",
        "https://www.openstreetmap.org/directions?from=&to=14.6125%2C-90.5125#map=12/14.7/-90.6",
        "https://www.openstreetmap.org/?mlon=-90.5125&mlat=14.6125#map=17/14.7/-90.6",
        "https://www.bing.com/maps?cp=14.7~-90.6&lvl=12&sp=point.14.6125_-90.5125_Our%20shop",
        "https://www.bing.com/maps?cp=14.7~-90.6&rtp=pos.14.5_-90.4_A~pos.14.6125_-90.5125_B",
        "https://www.bing.com/maps?cp=14.6125%7E-90.5125&lvl=17",
        "https://maps.apple.com/?q=Our%20shop&ll=14.6125,-90.5125",
    ],
)
def test_pasted_coordinates_and_links(text):
    assert read_point(text) == (14.6125, -90.5125)


@pytest.mark.parametrize(
    "link",
    [
        "https://www.google.com/maps/search/bakery/@14.7,-90.6,12z",
        "https://www.google.com/maps/search/bakery/@14.7,-90.6,12z/data=!4m4!2m3!3d14.5!4d-90.4",
        "https://www.google.com/maps/place/Our+shop/@14.7,-90.6,12z",
        "https://www.google.com/maps/dir/14.5,-90.4/Our+shop/@14.7,-90.6,12z",
        "https://maps.google.com/?q=12,+5th+Avenue&ll=14.7,-90.6",
        "https://www.openstreetmap.org/directions?route=14.5%2C-90.4%3B#map=12/14.7/-90.6",
        "https://www.openstreetmap.org/search?query=bakery#map=12/14.7/-90.6",
        "https://www.openstreetmap.org/node/12#map=12/14.7/-90.6",
        "https://www.bing.com/maps?q=bakery&cp=14.7~-90.6",
        "https://www.bing.com/maps?cp=14.7~-90.6&sp=point.14.5_-90.4_A~point.14.6_-90.5_B",
    ],
)
def test_the_middle_of_the_view_never_stands_in_for_the_place_that_a_link_is_about(link):
    with pytest.raises(ValueError, match="only the middle of the map"):
        read_point(link)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9.01, 47.0", "probably 47.0, 9.01"),
        ("0, 0", "unknown place"),
        ("https://maps.app.goo.gl/abc", "no coordinates in it"),
        ("47,141", "neither coordinates"),
    ],
)
def test_a_pasted_mistake_is_refused_with_its_mend(empty_desk, add_van, text, cause):
    order(add_van(empty_desk), "Elm St 5")
    with pytest.raises(DispatchError, match=cause):
        set_location(empty_desk, "1", text)


def test_only_a_point_that_a_mend_brings_home_is_a_mistake():
    guatemala, cairo = (14.6, -90.5), (30.04, 31.24)
    assert "minus sign" in point_fault((14.61, 90.52), [guatemala])
    assert point_fault((19.4, -99.1), [guatemala]) is None
    assert point_fault((31.2, 29.92), [cairo]) is None


def test_a_respelt_address_is_looked_up_again_unless_its_point_was_chosen(mapped_desk):
    order(mapped_desk, "Mühlenweg 3, Altdorf")
    order(mapped_desk, "Mühlenberg 3, Altdorf")
    assert points(mapped_desk) == [HOUSES["Mühlenberg 3, Altdorf"]]
    set_location(mapped_desk, "1", "47.003, 9.0002")
    order(mapped_desk, "Mühlenberg 3, Altdorff")
    assert points(mapped_desk) == [(47.003, 9.0002)]


def test_offered_matches_are_accepted_together_also_for_a_standing_order(mapped_desk):
    order(mapped_desk, "Hauptstrasse 12a", "Mühlenweg 3, Neudorf", "Hauptstrasse 1", "Nowhere 1")
    save_standing_orders(mapped_desk, [{"id": "S", "address": "Inselweg, Neudorf", "weekdays": ["mon"]}])
    offered = locate_deliveries(mapped_desk, DATE).unlocated
    first = {each.delivery_id: each.candidates[0].point for each in offered if each.candidates}
    result = locate_deliveries(mapped_desk, DATE, accept=["1", "2", "4", "S"])
    assert points(mapped_desk) == [first["1"], first["2"], None, None, first["S"]]
    assert [note.fact for note in result.notes] == [f"No match is on offer on {DATE} for 4."]
    assert locate_deliveries(mapped_desk, "2027-03-22").unlocated == []
    undo(mapped_desk)
    assert locate_deliveries(mapped_desk, DATE).unlocated == offered
