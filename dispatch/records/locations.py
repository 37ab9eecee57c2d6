"""The locations of deliveries that are being saved."""

from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.core.validation import refusal
from dispatch.places.address_book import look_up, remember
from dispatch.places.doors import adds_detail
from dispatch.places.messages import PlaceMessage
from dispatch.places.plausibility import point_faults
from dispatch.places.road_area import outside_notes
from dispatch.places.served_places import order_places
from dispatch.records.chosen_points import WrongPoints, keeps_point_when_respelt
from dispatch.records.delivery_rows import Edit
from dispatch.records.order_places import OrderPlace, places_of, unlocated_places


def locate_edits(desk: Desk, edits: list[Edit], notes: list[str]) -> list[Edit]:
    """Refuse a point that cannot be meant, and look up the addresses that came without one."""
    edits = _without_wrong_points(desk, edits, notes)
    places = [(index, edit, place) for index, edit in enumerate(edits) for place in places_of(edit.new)]
    points = {
        f"deliveries.{index}.{place.prefix}lat": point
        for index, edit, place in places
        if (point := place.point(edit.new)) and point != place.point(edit.old)
    }
    if faults := point_faults(desk, list(points.values())):
        paths = list(points)
        raise refusal({paths[at]: f"the location {why}." for at, why in faults.items()})
    wanted, respelt = [], []
    for index, edit, place in places:
        if not _must_find(edit, place):
            continue
        if edit.old and keeps_point_when_respelt(desk, place, edit.old, edit.new):
            respelt.append(edit.new.id)
        else:
            wanted.append((index, place, place.addressee(edit.new)))
    if respelt:
        notes.append(f"The location of {some(respelt)} stays, since the address is only spelt differently.")
    matches = look_up(desk, (addressee for _, _, addressee in wanted))
    for index, place, addressee in wanted:
        row = edits[index].new
        old_point, found = place.point(row), matches[addressee].sure
        if not found and old_point and row.aboard_vehicle_id:
            notes.append(PlaceMessage.STILL_TO_OLD_LOCATION(delivery_id=row.id))
            continue
        if not found and old_point:
            notes.append(f"{row.id} has a new address, so its location {old_point} does not hold.")
        new = row._replace(**place.fields(found.point if found else None))
        by_name = edits[index].found_by_name or bool(found and matches[addressee].shared)
        edits[index] = edits[index]._replace(new=new, found_by_name=by_name)
    moved = (new for _, old, new, _ in edits if any(at.point(new) != at.point(old) for at in places_of(new)))
    notes[:0] = outside_notes(desk, order_places(moved))
    if lost := [edit.new.id for edit in edits if edit.new != edit.old and unlocated_places(edit.new)]:
        notes.insert(0, PlaceMessage.NO_LOCATION(ids=some(lost)))
    return edits


def _without_wrong_points(desk: Desk, edits: list[Edit], notes: list[str]) -> list[Edit]:
    """Keep an order's location where the edit would bring back one that a person has corrected."""
    known, edits, kept = WrongPoints(desk), list(edits), []
    for index, (_, old, new, _) in enumerate(edits if known else ()):
        for place in places_of(new) if old and new != old else ():
            stored, given = place.point(old), place.point(new)
            if stored and given != stored and known.matching(place.addressee(new), given):
                edits[index] = edits[index]._replace(new=edits[index].new._replace(**place.fields(stored)))
                kept.append(new.id)
    if kept:
        fact = f"The location of {some(kept)} stays as it was corrected here."
        notes.append(Message(fact, Next("move it back", "set_location")))
    return edits


def remember_places(desk: Desk, edits: list[Edit]) -> None:
    """Only what is news: a place that a form sends back unchanged must not overwrite a later correction.

    A place that a name picked from several is not that of all who have its address.
    """
    news = [
        (addressee, point)
        for _, old, new, found_by_name in edits
        for place in places_of(new)
        if not new.sample
        and not found_by_name
        and (addressee := place.addressee(new)).address
        and (point := place.point(new))
        if old is None or (place.addressee(old).address, place.point(old)) != (addressee.address, point)
    ]
    remember(desk, news)


def _must_find(edit: Edit, place: OrderPlace) -> bool:
    """Not so an address that only gains a detail, such as a flat's number: that is the same building."""
    given, old, new = edit.given, edit.old, edit.new
    address = place.addressee(new).address
    if not address or not new.unfinished or place.is_given(given):
        return False
    if not place.point(new):
        return True
    before = place.addressee(old).address if old else ""
    return bool(before) and not adds_detail(before, address)
