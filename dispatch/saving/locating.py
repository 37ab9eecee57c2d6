"""`locate_deliveries`, `set_location` and `find_address`."""

import time
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from data.deliveries import DeliveryRow, deliveries_on, unfinished_dates
from data.places import book_entries_starting, current_map
from dispatch.day.views.results import Change
from dispatch.desk import Desk
from dispatch.errors import DispatchError
from dispatch.fields import Count, Date, Id, Result
from dispatch.lookup import find_delivery
from dispatch.messages import Message
from dispatch.paging import Page, fitting, next_offset
from dispatch.places.address_book import from_book, locate, map_matcher
from dispatch.places.candidates import OFFERED, Candidate, Match
from dispatch.places.coordinates import Point, is_point, read_point
from dispatch.places.plausibility import anchors, point_fault
from dispatch.places.road_checks import road_warnings
from dispatch.places.spelling import address_key
from dispatch.records import DeliveryInput
from dispatch.saving.deliveries import save_deliveries
from dispatch.saving.outcome import Saved
from dispatch.tools import tool
from dispatch.wording import counted

if TYPE_CHECKING:
    from dispatch.places.matching.matcher import Matcher

HOST_SECONDS = 30  # of asking a geocoder in one call, since hosts give up after a minute

Location = Annotated[str, Field(max_length=4000, description="'lat, lon', or a map link")]


class Unlocated(Result):
    delivery_id: str
    address: str | None = None
    candidates: list[Candidate]


class Located(Page):
    summary: str
    located: int
    unlocated: list[Unlocated]  # `total` counts these
    notes: list[str]
    affected_plans: list[Change]


class Candidates(Result):
    candidates: list[Candidate]  # one without `doubt` is beyond doubt
    notes: list[str]


@tool(writes=True, idempotent=True)
def locate_deliveries(desk: Desk, date: Date, offset: Count = 0) -> Located:
    """Look up the addresses of a date's deliveries that lack a location. Doubtful matches are only offered:
    let the user choose, then call set_location."""
    addresses = list(dict.fromkeys(row.address for row in _unlocated(desk, date) if row.address))
    found = locate(desk, addresses)
    notes: list[str] = []
    remote = _from_geocoder(desk, [address for address in addresses if address not in found], notes)
    found |= {address: match.sure for address, match in remote.items() if match.sure}
    with desk.write() as change:
        saved = _give_locations(
            desk, _unlocated(desk, date), {name: each.point for name, each in found.items()}
        )
        left = _unlocated(desk, date)
        change.summary = f"Located {counted(saved.updated, 'delivery')} on {date}"
    if not current_map(desk.db) and not desk.settings.geocoder_url and left:
        notes.append(
            "Only the address book was searched. `routedesk map FILE.osm.pbf` loads a map to search."
        )
    with map_matcher(desk) as matcher:
        listed = fitting(desk, _with_offers(desk, left[offset:], matcher, remote))
    notes += road_warnings(desk, {address: each.point for address, each in found.items()})
    return Located(
        summary=change.summary + (f"; {len(left):,} still without a location" if left else ""),
        located=saved.updated,
        unlocated=listed,
        total=len(left),
        next_offset=next_offset(offset, len(listed), len(left)),
        notes=notes,
        affected_plans=saved.affected_plans,
    )


@tool(writes=True, idempotent=True)
def set_location(desk: Desk, delivery_id: Id, location: Location, date: Date | None = None) -> Saved:
    """Give a delivery its location. Its address is remembered, for this and later orders."""
    point = pasted_point(desk, location)
    warnings = road_warnings(desk, {"That location": point})
    with desk.write() as change:
        row = find_delivery(desk, delivery_id, date)
        key = address_key(row.address or "")
        others = [
            each
            for each in _unlocated(desk)
            if key and each != row and address_key(each.address or "") == key
        ]
        saved = save_deliveries(desk, [_placed(each, point) for each in (row, *others)])
        change.summary = saved.summary = f"Located {row.id} at {point[0]}, {point[1]}" + (
            f", and {len(others)} more at its address" if others else ""
        )
        saved.notes += map(Message.of, warnings)
        return saved


@tool(writes=True, idempotent=True, dispatcher_only=True)  # it stores a geocoder's answers
def find_address(desk: Desk, address: Location) -> Candidates:
    """The places that an address, coordinates or a map link may mean, the likeliest first."""
    notes: list[str] = []
    return Candidates(candidates=_candidates(desk, address, notes), notes=notes)


def _candidates(desk: Desk, address: str, notes: list[str]) -> list[Candidate]:
    if is_point(address) or "://" in address:
        lat, lon = pasted_point(desk, address)
        return [Candidate(label=f"{lat}, {lon}", lat=lat, lon=lon, source="pasted")]
    if sure := locate(desk, [address]).get(address):
        return [sure]
    remote = _from_geocoder(desk, [address], notes).get(address)
    if remote and remote.sure:
        return [remote.sure]
    with map_matcher(desk) as matcher:
        return _offers(desk, address, matcher, remote)


def pasted_point(desk: Desk, text: str) -> Point:
    """Coordinates or a map link as a point that makes sense here."""
    try:
        point = read_point(text)
    except ValueError as error:
        raise DispatchError(f"That {error}.", {"location": f"{error}."}) from None
    if fault := point_fault(point, anchors(desk)):
        raise DispatchError(f"That location {fault}.", {"location": f"{fault}."})
    return point


def locate_waiting(desk: Desk) -> tuple[int, int]:
    """Inside a write, without a network: how many unfinished deliveries were located, and how many not."""
    rows = [row for row in _unlocated(desk) if not row.sample]
    found = locate(desk, (row.address for row in rows if row.address))
    located = _give_locations(desk, rows, {address: each.point for address, each in found.items()}).updated
    return located, len(rows) - located


def _unlocated(desk: Desk, date: str | None = None) -> list[DeliveryRow]:
    dates = [date] if date else unfinished_dates(desk.db)
    return [
        row for each in dates for row in deliveries_on(desk.db, each) if row.lat is None and row.unfinished
    ]


def _give_locations(desk: Desk, rows: list[DeliveryRow], points: Mapping[str, Point]) -> Saved:
    return save_deliveries(
        desk, [_placed(row, points[row.address]) for row in rows if row.address and row.address in points]
    )


def _placed(row: DeliveryRow, point: Point) -> DeliveryInput:
    return DeliveryInput(id=row.id, date=row.date, lat=point[0], lon=point[1])


def _from_geocoder(desk: Desk, addresses: list[str], notes: list[str]) -> dict[str, Match]:
    server = desk.settings.geocoder_url
    if not server or not addresses:
        return {}
    from dispatch.places.geocoder import CREDIT, GeocoderError, geocode

    matches: dict[str, Match] = {}
    started = time.monotonic()
    for done, address in enumerate(addresses):
        stop = desk.progress(done / len(addresses), f"Asking the geocoder: {done} of {len(addresses)}")
        if stop or (not desk.dispatcher and time.monotonic() - started > HOST_SECONDS):
            notes.append(
                f"The geocoder has yet to be asked for {len(addresses) - done} more. Run this again."
            )
            break
        try:
            matches[address] = geocode(desk, server, address)
        except GeocoderError as error:
            notes.append(str(error))
            break
    notes += [CREDIT] if matches else []
    return matches


def _with_offers(
    desk: Desk, rows: list[DeliveryRow], matcher: "Matcher | None", remote: Mapping[str, Match]
) -> Iterator[Unlocated]:
    for row in rows:
        offers = _offers(desk, row.address, matcher, remote.get(row.address)) if row.address else []
        yield Unlocated(delivery_id=row.id, address=row.address, candidates=offers)


def _offers(desk: Desk, address: str, matcher: "Matcher | None", remote: Match | None) -> list[Candidate]:
    offers = [*(matcher.match(address).offers if matcher else ()), *(remote.offers if remote else ())]
    return (_like_in_book(desk, address) + offers)[:OFFERED]


def _like_in_book(desk: Desk, address: str) -> list[Candidate]:
    from rapidfuzz import fuzz, process

    key = address_key(address)
    entries = book_entries_starting(desk.db, key[:3]) if key else []
    numbers = [word for word in key.split() if word[0].isdigit()][:1]
    alike = [entry for entry in entries if set(numbers) <= set(entry.key.split())]
    close = process.extract(
        key, [entry.key for entry in alike], scorer=fuzz.partial_ratio, score_cutoff=90, limit=2
    )
    return [from_book(alike[index], "an address like it was located before") for _, _, index in close]
