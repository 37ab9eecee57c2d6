"""`locate_deliveries`, `set_location` and `find_address`."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from data.places.addresses import current_map
from data.places.gazetteer import open_gazetteer
from data.records.standing import standing_orders
from dispatch.core.arguments import Count, Date, Id, Result, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.core.lookup import find_delivery
from dispatch.core.messages import Message
from dispatch.core.paging import Page, fitting, next_offset
from dispatch.core.tools import tool
from dispatch.core.wording import counted
from dispatch.day.tools.arguments import Ids
from dispatch.day.views.results import Change
from dispatch.editing.outcome import Saved
from dispatch.editing.placing import (
    Sought,
    accept_offers,
    choose,
    first_offers,
    save_matches,
    save_points,
    sought_on,
    unlocated_on,
)
from dispatch.places.address_book import look_up
from dispatch.places.candidates import Addressee, Candidate
from dispatch.places.coordinates import Point, is_point, read_point
from dispatch.places.map_files import GAZETTEER
from dispatch.places.messages import PlaceMessage, for_caller
from dispatch.places.plausibility import anchors, point_fault
from dispatch.places.road_checks import road_warnings
from dispatch.places.search import Search
from dispatch.records.occurrences import book_named
from dispatch.records.order_places import DOOR, PICKUP, places_of, unlocated_places

Location = Annotated[str, Field(max_length=4000, description="'lat, lon', or a map link")]


class Unlocated(Result):
    delivery_id: str
    address: str | None = None
    pickup: bool | None = None  # it is the shipment's pickup address
    candidates: list[Candidate]


class Located(Page):
    summary: str
    located: int
    unlocated: list[Unlocated]  # `total` counts these
    notes: list[Message]
    affected_plans: list[Change]


class Candidates(Result):
    candidates: list[Candidate]  # one without `doubt` is beyond doubt
    notes: list[Message]


@tool("Look up addresses", writes=True, only_adds=True, idempotent=True, open_world=True)
def locate_deliveries(desk: Desk, date: Date, offset: Count = 0, accept: Ids | None = None) -> Located:
    """Look up the addresses of a date's deliveries that lack a location. Doubtful matches are only offered:
    let the user choose, then call set_location.

    Args:
        accept: Ids that take their first candidate
    """
    sought = sought_on(desk, date)
    search = Search(desk, (each.addressee for each in sought))
    accepted = first_offers(search, [each for each in sought if each.row.id in (accept or ())])
    found = {each: match.sure.point for each, match in search.matches.items() if match.sure}
    with desk.write() as change:
        book_named(desk, date, [each.row.id for each in sought if each.addressee in found])
        book_named(desk, date, [name for name, _ in accepted])
        before = unlocated_on(desk, date)
        chosen = accept_offers(desk, before, accepted)
        saved = save_matches(desk, before, search.matches, chosen)
        left = sought_on(desk, date)
        dates = f"{date} and other dates" if saved.updated > len(sought) else date
        change.summary = f"Located {counted(saved.updated, 'delivery')} on {dates}"
    notes = search.notes
    taken = {name for name, _ in accepted} | {each.row.id for each in sought if each.addressee in found}
    if passed_over := [name for name in accept or () if name not in taken]:
        notes.append(PlaceMessage.NOTHING_TO_ACCEPT(ids=some(passed_over), date=date))
    if left and not current_map(desk.db) and not desk.settings.geocoder_url:
        notes.append(for_caller(desk, PlaceMessage.NO_MAP()))
    with closing(search.offers(each.addressee for each in left[offset:])) as offers:
        listed = fitting(desk, map(_with_offers, left[offset:], offers))
    placed = {each.address: point for each, point in found.items()}
    placed |= {addressee.address: point for (_, addressee), point in accepted.items()}
    notes += map(Message.of, road_warnings(desk, placed))
    return Located(
        summary=change.summary + (f"; {len(left):,} still without a location" if left else ""),
        located=saved.updated,
        unlocated=listed,
        total=len(left),
        next_offset=next_offset(offset, len(listed), len(left)),
        notes=notes,
        affected_plans=saved.affected_plans,
    )


@tool("Set a location", writes=True, idempotent=True, open_world=True)
def set_location(
    desk: Desk, delivery_id: Id, location: Location, date: Date | None = None, pickup: bool = False
) -> Saved:
    """Give an order its location. Its address is remembered, for this and later orders.

    Args:
        pickup: It is a shipment's pickup address
    """
    point = pasted_point(desk, location)
    warnings = road_warnings(desk, {"That location": point})
    with desk.write() as change:
        if date:
            book_named(desk, date, [delivery_id])
        row = find_delivery(desk, delivery_id, date)
        chosen = Sought(row, PICKUP if pickup else DOOR)
        if chosen.place not in places_of(row):
            raise DispatchError(f"{row.id} is not a shipment that waits to be picked up.")
        others = choose(desk, chosen, point, unlocated_on(desk))
        saved = save_points(desk, [(each, point) for each in (chosen, *others)])
        summary = f"Located {row.id} at {point[0]}, {point[1]}"
        if (before := chosen.place.point(row)) and before != point:
            summary += f" instead of {before[0]}, {before[1]}"
        if others:
            summary += f", and {len(others)} more at its address"
        change.summary = saved.summary = summary
        saved.notes += map(Message.of, warnings)
        return saved


# It stores a geocoder's answers.
@tool("Find an address", writes=True, only_adds=True, idempotent=True, open_world=True, dispatcher_only=True)
def find_address(desk: Desk, address: Location, name: Text | None = None) -> Candidates:
    """The places that an address, a shop's name, coordinates or a map link may mean, the likeliest first.

    `name` is the customer's, which may tell apart the places that share an address.
    """
    if is_point(address) or "://" in address:
        lat, lon = pasted_point(desk, address)
        pasted = Candidate(label=f"{lat}, {lon}", lat=lat, lon=lon, source="pasted")
        return Candidates(candidates=[pasted], notes=[])
    addressee = Addressee(address, name)
    search = Search(desk, [addressee])
    sure = search.matches[addressee].sure
    (candidates,) = [[sure]] if sure else search.offers([addressee])
    return Candidates(candidates=candidates, notes=search.notes)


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
    sought = [each for each in unlocated_on(desk) if not each.row.sample]
    matches = look_up(desk, (each.addressee for each in sought))
    left = {(each.row.date, each.row.id) for each in sought if not matches[each.addressee].sure}
    return save_matches(desk, sought, matches).updated, len(left)


def waiting_points(desk: Desk, folder: Path) -> list[Point]:
    """Return where the map being built in that folder puts the orders that have only an address."""
    from dispatch.places.matching.matcher import Matcher

    regulars = (row.order for row in standing_orders(desk.db).values())
    sought = [
        *unlocated_on(desk),
        *(Sought(row, place) for row in regulars for place in unlocated_places(row)),
    ]
    with open_gazetteer(folder / GAZETTEER) as gazetteer:
        match = partial(Matcher(gazetteer).match, offer=False)
        matches = map(match, {each.addressee for each in sought if not each.row.sample})
        return [each.sure.point for each in matches if each.sure]


def _with_offers(sought: Sought, offers: list[Candidate]) -> Unlocated:
    return Unlocated(
        delivery_id=sought.row.id,
        address=sought.addressee.address or None,
        pickup=sought.place == PICKUP or None,
        candidates=offers,
    )
