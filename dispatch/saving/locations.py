"""The locations of deliveries that are being saved."""

from data.deliveries import DeliveryRow
from dispatch.desk import Desk
from dispatch.errors import some
from dispatch.places.address_book import locate, remember
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import point_faults
from dispatch.places.spelling import address_key
from dispatch.saving.delivery_rows import Edit
from dispatch.validation import refusal


def located(desk: Desk, edits: list[Edit], notes: list[str]) -> list[Edit]:
    """Refuse a point that cannot be meant, and look up the addresses that came without one."""
    points = {index: point for index, edit in enumerate(edits) if (point := _new_point(edit))}
    if faults := point_faults(desk, list(points.values())):
        indexes = list(points)
        raise refusal({f"deliveries.{indexes[at]}.lat": f"the location {why}." for at, why in faults.items()})
    wanted = {index: address for index, edit in enumerate(edits) if (address := _address_to_find(edit))}
    found = locate(desk, wanted.values())
    edits = list(edits)
    for index, address in wanted.items():
        row = edits[index].new
        if place := found.get(address):
            row = row._replace(lat=place.lat, lon=place.lon)
        elif row.lat is not None and row.aboard_vehicle_id:
            notes.append(f"{row.id} is on its way to the old location. Give lat and lon of the new address.")
        elif row.lat is not None:
            notes.append(f"{row.id} has a new address, so its location ({row.lat}, {row.lon}) was dropped.")
            row = row._replace(lat=None, lon=None)
        edits[index] = edits[index]._replace(new=row)
    if lost := [new.id for _, old, new in edits if new.lat is None and new.unfinished and new != old]:
        notes.insert(0, f"No location for {some(lost)}: give lat and lon, or it cannot be planned.")
    return edits


def remember_places(desk: Desk, edits: list[Edit]) -> None:
    """Only what is news: a place that a form sends back unchanged must not overwrite a later correction."""
    remember(
        desk,
        (
            (new.address, *point)
            for _, old, new in edits
            if new.address and not new.sample and (point := _point(new))
            if old is None or (old.address, _point(old)) != (new.address, point)
        ),
    )


def _point(row: DeliveryRow | None) -> Point | None:
    return None if row is None or row.lat is None or row.lon is None else (row.lat, row.lon)


def _new_point(edit: Edit) -> Point | None:
    point = _point(edit.new)
    return None if point == _point(edit.old) else point


def _address_to_find(edit: Edit) -> str | None:
    """Not so an address that only gains a detail, such as a flat's number: that is the same building."""
    given, old, new = edit
    if not new.address or not new.unfinished or given.lat is not None or given.lon is not None:
        return None
    if new.lat is None:
        return new.address
    if old is None or not old.address or old.address == new.address:
        return None
    return None if f" {address_key(old.address)} " in f" {address_key(new.address)} " else new.address
