"""A Nominatim-compatible server that the user has named.

Nominatim's usage policy is kept: one request a second from all of a database's processes together, a
User-Agent that names the program, and answers that are stored. It is sent the address and a rough area.
"""

import asyncio
import json
import re
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import httpx2

from data.places.addresses import geocoder_answer, put_geocoder_answer
from dispatch.core.arguments import clean_text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.places.candidates import (
    IN_SEVERAL_PLACES,
    OFFERED,
    ONE_BUILDING_M,
    OTHER_POSTCODE,
    Candidate,
    Match,
)
from dispatch.places.coordinates import Point
from dispatch.places.folding import fold
from dispatch.places.map_files import maps_folder
from dispatch.places.matching.readings import Reader
from dispatch.places.messages import PlaceMessage
from dispatch.places.plausibility import SAME_COUNTRY_KM, anchors, metres_between
from dispatch.places.spelling import address_key, address_words, same_postcode, text_key
from solver.roads.fetch import new_client, run_with_pulse, take_turn

TIMEOUT_S = 10.0
EMPTY_KEPT = timedelta(days=7)  # the house may be mapped by then
VIEW_DEGREES = 0.5  # around the depots and the middle of the map
CREDIT = "Nominatim's locations are © OpenStreetMap contributors, ODbL."

_TOO_WIDE = {"country", "country_code", "state", "region", "province"}  # to confirm a house
_POSTCODE = re.compile(
    r"(?<![\w/])(?:\d{4} ?[a-z]{2}(?=,|$| [a-z]{3})"  # 2202 ET
    r"|\d{4,6}(?:-\d{3,4})?|\d{3} \d\d|\d\d-\d{3}|\d{3}-\d{4}"  # 9490, 01970-3714, 114 55, 00-950, 100-0001
    r"|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b"  # SW1A 2AA, K1A 0B1
)


class GeocoderError(DispatchError):
    pass


def geocode(desk: Desk, server: str, address: str) -> Match:
    key, near = address_key(address), anchors(desk)
    try:
        stored = _stored(desk, server, key)
        places = _ask(desk, server, address, near) if stored is None else stored
        offers = [_candidate(address, place, near) for place in places[:OFFERED]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise GeocoderError(PlaceMessage.GEOCODER_UNKNOWN()) from None
    if stored is None:
        put_geocoder_answer(desk.db, server, key, json.dumps(places or {"nothing_on": desk.today()}))
    houses = [each for each in offers if not each.doubt]
    if houses and all(metres_between(houses[0].point, each.point) <= ONE_BUILDING_M for each in houses):
        return Match(houses[0], [])
    for each in houses:
        each.doubt = IN_SEVERAL_PLACES
    return Match(None, offers)


def _stored(desk: Desk, server: str, key: str) -> list[Any] | None:
    """An answer is stored as its places, or as the date on which there were none. None: ask again."""
    match json.loads(geocoder_answer(desk.db, server, key) or "[]"):
        case [_, *_] as places:
            return list(places)
        case {"nothing_on": day} if date.fromisoformat(desk.today()) < date.fromisoformat(day) + EMPTY_KEPT:
            return []
    return None


def _candidate(address: str, place: Any, near: list[Point]) -> Candidate:
    label = clean_text(place["display_name"])[:200]
    found = Candidate(label=label, lat=float(place["lat"]), lon=float(place["lon"]), source="geocoder")
    found.doubt = _doubt(address, place)
    km = min((metres_between(found.point, anchor) / 1000 for anchor in near), default=0)
    if not found.doubt and km > SAME_COUNTRY_KM:
        found.doubt = f"{km:,.0f} km away"
    return found


def _doubt(address: str, place: Any) -> str | None:
    """Nominatim drops the parts of a question that do not fit, so each part is checked here."""
    parts = place.get("address") or {}
    number, street, postcode = (
        text_key(parts.get(name, "")) for name in ("house_number", "road", "postcode")
    )
    text, postcodes = _without_postcodes(address, number)
    words = address_words(text)
    if number not in words:
        return "not that very house"
    regions = {text_key(name) for part, name in parts.items() if part in _TOO_WIDE}
    towns = {text_key(name) for name in place["display_name"].split(",")} - regions
    towns |= {text_key(name) for part, name in parts.items() if part not in _TOO_WIDE}
    towns -= {number, street}
    reader = Reader({street}, towns | regions, lambda key: key not in towns)
    readings = [each for each in reader.readings(words) if each.street == street]
    if not (exact := [each for each in readings if each.number == number]):
        return "not that very house" if readings else "the street is spelt differently"
    same_district = postcode and any(same_postcode(postcode, each) for each in postcodes)
    if postcode and postcodes and not same_district:
        return OTHER_POSTCODE
    if not (whole := [each for each in exact if each.whole]):
        return "only part of the street's name matches"
    if same_district or any(each.towns for each in whole):
        return None
    if postcodes:
        return "its postcode is not known"
    return "not in the town given" if all(each.strays for each in whole) else None


def _without_postcodes(address: str, number: str) -> tuple[str, list[str]]:
    """The address with a comma for each, and their keys. A long house number looks like one."""
    text, postcodes = fold(address.replace("\n", ",")), []
    for written in _POSTCODE.findall(text):
        if address_words(written)[0] != number:
            text = text.replace(written, ",")
            postcodes.append(text_key(written))
    return text, postcodes


def _ask(desk: Desk, server: str, address: str, near: list[Point]) -> list[Any]:
    query = {"q": address, "format": "jsonv2", "addressdetails": "1", "limit": str(OFFERED)}
    if near:
        query["viewbox"] = _viewbox(near)
    try:
        base = httpx2.URL(server)
        path = base.path.rstrip("/").removesuffix("/search") + "/search"
        url = base.copy_with(path=path).copy_merge_params(query)
        response = run_with_pulse(_get(url, maps_folder(desk) / "geocoder.last"), desk.check_cancelled)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        cause = str(error) or f"no answer within {TIMEOUT_S:g} s"
        raise GeocoderError(PlaceMessage.GEOCODER_DOWN(cause=cause)) from error
    if response.status_code != 200:
        raise GeocoderError(
            PlaceMessage.GEOCODER_REFUSED(server=url.netloc.decode(), status=response.status_code)
        )
    if not isinstance(places := response.json(), list):
        raise TypeError
    return places


async def _get(url: httpx2.URL, stamp: Path) -> httpx2.Response:
    async with new_client() as client, take_turn(stamp), asyncio.timeout(TIMEOUT_S):
        return await client.get(url)


def _viewbox(near: list[Point]) -> str:
    """The area whose places come first. It is rounded, so that it does not give a depot away."""
    lats, lons = zip(*near, strict=True)
    west, east = max(min(lons) - VIEW_DEGREES, -180), min(max(lons) + VIEW_DEGREES, 180)
    south, north = max(min(lats) - VIEW_DEGREES, -90), min(max(lats) + VIEW_DEGREES, 90)
    return f"{west:.1f},{north:.1f},{east:.1f},{south:.1f}"
