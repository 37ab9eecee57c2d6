"""A Nominatim-compatible server that the user has named.

Nominatim's usage policy is kept: one request a second from all of a database's processes together, a
User-Agent that names the program, and no question asked twice. Only the address is sent.
"""

import json
import time
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import httpx2
from filelock import FileLock

from data.places import geocoder_answer, put_geocoder_answer
from dispatch.desk import Desk
from dispatch.errors import DispatchError
from dispatch.fields import clean_text
from dispatch.places.candidates import OFFERED, ONE_BUILDING_M, Candidate, Match
from dispatch.places.map_files import maps_folder
from dispatch.places.plausibility import SAME_COUNTRY_KM, anchors, metres_between
from dispatch.places.spelling import address_key, address_words, name_key

GAP_S = 1.0
TIMEOUT_S = 10.0
CREDIT = "Nominatim's locations are © OpenStreetMap contributors, ODbL."


class GeocoderError(DispatchError):
    pass


def geocode(desk: Desk, server: str, address: str) -> Match:
    key = address_key(address)
    stored = geocoder_answer(desk.db, server, key)
    answer = stored or _ask(desk, server, address)
    try:
        offers = [_candidate(desk, address, place) for place in json.loads(answer)[:OFFERED]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise GeocoderError("The geocoder does not answer as Nominatim does. Check geocoder_url.") from None
    if stored is None:
        put_geocoder_answer(desk.db, server, key, answer)
    houses = [each for each in offers if not each.doubt]
    if houses and all(metres_between(houses[0].point, each.point) <= ONE_BUILDING_M for each in houses):
        return Match(houses[0], [])
    for each in houses:
        each.doubt = "this address is in more than one place"
    return Match(None, offers)


def _candidate(desk: Desk, address: str, place: Any) -> Candidate:
    label = clean_text(place["display_name"])[:200]
    found = Candidate(label=label, lat=float(place["lat"]), lon=float(place["lon"]), source="geocoder")
    parts, words = place.get("address") or {}, address_words(address)
    number, street = (name_key(address_words(parts.get(name, ""))) for name in ("house_number", "road"))
    near = [metres_between(found.point, anchor) / 1000 for anchor in anchors(desk)]
    if number not in words:
        found.doubt = "not that very house"
    elif not street or street not in name_key(words):
        found.doubt = "the street is spelt differently"
    elif near and min(near) > SAME_COUNTRY_KM:
        found.doubt = f"{min(near):,.0f} km away"
    return found


def _ask(desk: Desk, server: str, address: str) -> str:
    stamp = maps_folder(desk) / "geocoder.last"
    query = {"q": address, "format": "jsonv2", "addressdetails": "1", "limit": str(OFFERED)}
    headers = {"User-Agent": f"routedesk/{version('routedesk')} (delivery planning)"}
    try:
        base = httpx2.URL(server)
        url = base.copy_with(
            path=base.path.rstrip("/").removesuffix("/search") + "/search"
        ).copy_merge_params(query)
        stamp.parent.mkdir(mode=0o700, exist_ok=True)
        with FileLock(stamp.with_suffix(".lock"), timeout=2 * TIMEOUT_S):
            with suppress(FileNotFoundError):
                time.sleep(min(max(stamp.stat().st_mtime + GAP_S - time.time(), 0), GAP_S))
            try:
                response = httpx2.get(url, headers=headers, timeout=TIMEOUT_S)
            finally:
                stamp.touch()
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        raise GeocoderError(f"The geocoder cannot be reached ({error}). Check geocoder_url.") from error
    if response.status_code != 200:
        raise GeocoderError(
            f"The geocoder at {url.netloc.decode()} answered HTTP {response.status_code}. "
            "Check geocoder_url and its operator's terms, or try later."
        )
    return response.text
