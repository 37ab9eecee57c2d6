import json
from datetime import timedelta
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import pytest

from data.places.addresses import put_geocoder_answer
from dispatch.editing.locating import find_address, locate_deliveries
from dispatch.office.preferences import update_settings
from dispatch.places import geocoder
from dispatch.places.spelling import address_key
from solver.roads import fetch
from tests.dispatch.places.test_locating import DATE, order, points


def place(road="Elm Street", number="5", town="Salem", lat="42.51", **parts):
    parts |= {"road": road, "town": town, "state": "Massachusetts"} | (
        {"house_number": number} if number else {}
    )
    return {"lat": lat, "lon": "-70.91", "display_name": ", ".join(parts.values()), "address": parts}


def question(request):
    return {name: values[0] for name, values in parse_qs(urlsplit(request.path).query).items()}


def nominatim(request):
    query = question(request)["q"]
    return 200, [place()] if query.startswith("5") else [place(number=None)] if "Elm" in query else []


@pytest.fixture
def geocoding(empty_desk, mock, monkeypatch):
    monkeypatch.setattr(fetch, "GAP_S", 0.1)
    mock.reply = nominatim
    order(empty_desk, "5 Elm St, Salem", "9 Elm St, Salem", "Nowhere 1")
    update_settings(empty_desk, geocoder_url=mock.url)
    return empty_desk


def test_there_is_no_geocoder_until_one_is_named(empty_desk):
    order(empty_desk, "5 Elm St, Salem")
    assert (locate_deliveries(empty_desk, DATE).located, empty_desk.settings.geocoder_url) == (0, None)


def test_a_geocoder_is_used_within_its_policy(geocoding, mock):
    for located in (1, 0):
        result = locate_deliveries(geocoding, DATE)
        assert result.located == located
        doubts = [[offer.doubt for offer in each.candidates] for each in result.unlocated]
        assert doubts == [["not that very house"], []]
    assert points(geocoding) == [(42.51, -70.91), None, None]
    assert len(mock.requests) == 3
    assert all(later.at - earlier.at > 0.09 for earlier, later in pairwise(mock.requests))
    assert mock.requests[0].headers["User-Agent"].startswith("routedesk/")


@pytest.mark.parametrize(
    ("reply", "cause"), [((429, []), "HTTP 429"), ((200, {"a": 1}), "does not answer as Nominatim")]
)
def test_a_geocoder_that_refuses_is_asked_no_more_and_earlier_answers_are_kept(geocoding, mock, reply, cause):
    mock.reply = lambda request: reply if mock.requests[1:] else nominatim(request)
    result = locate_deliveries(geocoding, DATE)
    assert (result.located, len(mock.requests)) == (1, 2)
    assert cause in result.notes[0].fact


def dutch(postcode):
    return place("Hoofdstraat", "15", "Noordwijk", postcode=postcode)


@pytest.mark.parametrize(
    ("typed", "answer", "doubt"),
    [
        ("Hoofdstraat 15, 2202ET", dutch("2171 AP"), "in another postcode"),
        ("Hoofdstraat 15, 2202 ET Noordwijk", dutch("2202 EV"), "in another postcode"),
        ("Hoofdstraat 15, 2202ET", dutch("2202 ET"), None),
        ("Hoofdstraat 15 2202 Noordwijk aan Zee", dutch("2202 ET"), None),
        ("Hoofdstraat 15, 2202ET", place("Hoofdstraat", "15"), "its postcode is not known"),
        ("5 Elm St SW1A 2AA", place(postcode="SW1A 2AA"), None),
        ("5 Elm St, Salem, SW1A 2AA", place(postcode="N1 9GU"), "in another postcode"),
        ("5 Elm St, Salem, MA 01970-3714", place(postcode="01970"), None),
        ("1600 Elm St, Salem", place(number="1600", postcode="01970"), None),
        ("1600 Elm St NW, Salem", place("Elm Street Northwest", "1600", postcode="01970"), None),
        ("Corner Shop, 5 Elm St, Apt 12", place(postcode="01970"), None),
        ("5 Elm St, Boston, Massachusetts", place(), "not in the town given"),
        ("9 Elm St, Apt 5, Salem", place(), "not that very house"),
        ("Old Elm St 5, Salem", place(), "only part of the street's name matches"),
        ("5 Elk St, Salem", place(), "the street is spelt differently"),
    ],
)
def test_a_house_is_taken_only_if_every_part_of_the_address_fits(geocoding, mock, typed, answer, doubt):
    mock.reply = lambda _: (200, [answer])
    assert [each.doubt for each in find_address(geocoding, typed).candidates] == [doubt]


def test_two_houses_with_one_label_are_told_apart(geocoding, mock):
    mock.reply = lambda _: (200, [place(), place(lat="42.53")])
    first, second = find_address(geocoding, "5 Elm St, Salem").candidates
    assert second.label == f"{first.label}, 2.2 km north of the first"


def test_the_area_around_the_depot_comes_first(geocoding, mock, add_van):
    find_address(add_van(geocoding), "Nowhere 1")
    assert question(mock.requests[0])["viewbox"] == "8.5,47.5,9.5,46.5"
    assert "bounded" not in question(mock.requests[0])


def test_an_empty_answer_is_kept_for_a_week(geocoding, mock):
    start = geocoding.clock()
    for days, asked in ((0, 1), (6, 1), (7, 2), (8, 2)):
        geocoding.clock = lambda days=days: start + timedelta(days=days)
        find_address(geocoding, "Nowhere 1")
        assert len(mock.requests) == asked


def test_answers_stored_by_version_one_are_read_and_empty_ones_asked_again(geocoding, mock):
    put_geocoder_answer(
        geocoding.db, mock.url, address_key("5 Elm St, Salem"), json.dumps([place(lat="42.6")])
    )
    put_geocoder_answer(geocoding.db, mock.url, address_key("Nowhere 1"), "[]")
    locate_deliveries(geocoding, DATE)
    assert points(geocoding)[0] == (42.6, -70.91)
    assert [question(each)["q"] for each in mock.requests] == ["9 Elm St, Salem", "Nowhere 1"]


def test_a_silent_geocoder_is_given_up_on(geocoding, mock, monkeypatch):
    monkeypatch.setattr(geocoder, "TIMEOUT_S", 0.2)
    mock.reply = lambda _: None
    assert "no answer within 0.2 s" in locate_deliveries(geocoding, DATE).notes[0]
