"""`save_zones`, and removing zones."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema

from data.records.fleet import all_vehicles
from data.records.zones import Polygon, ZoneRow, all_zones, delete_zones, put_zones
from dispatch.core.arguments import Id, Input, Number
from dispatch.core.dates import touch_open_dates
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some, unknown
from dispatch.core.limits import check_count
from dispatch.core.tools import tool
from dispatch.day.following import follow_edits
from dispatch.editing.outcome import Saved, counted_ids, summary_of
from dispatch.places.areas import polygon_fault
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import anchors
from dispatch.places.postcodes import zone_postcode
from dispatch.records.fields.merging import FieldError, Records, convert_all, refuse_repeats

MOST_ZONES, MOST_CORNERS = 1000, 200_000  # in all

_PAIRS = WithJsonSchema({"type": "array", "items": {"type": "array", "items": {"type": "number"}}})


class ZoneInput(Input):
    id: Id
    polygon: Annotated[list[tuple[Number, Number]], Field(max_length=MOST_CORNERS), _PAIRS] | None = Field(
        None, description="[[lat, lon], ...]"
    )
    postcodes: list[Annotated[Id, AfterValidator(zone_postcode)]] | None = Field(
        None, description="Whole, or a beginning such as 94*"
    )


@tool("Save zones", writes=True, idempotent=True, open_world=True)
def save_zones(desk: Desk, zones: Records[ZoneInput], dry_run: bool = False) -> Saved:
    """Add zones, or replace their polygon or postcodes. A vehicle with `zones` serves only orders in them."""
    refuse_repeats("zones", [zone.id for zone in zones])
    with desk.write(dry_run=dry_run) as change:
        saved = store_zones(
            desk, convert_all("zones", zones, partial(_zone_row, all_zones(desk.db), anchors(desk)))
        )
        change.summary = saved.summary
        return saved


def store_zones(desk: Desk, rows: Sequence[ZoneRow]) -> Saved:
    """Of rows that have been checked. Routes on dates that are not past are judged again."""
    with desk.write() as change:
        stored = all_zones(desk.db)
        changed = {row.id: row for row in rows if row != stored.get(row.id)}
        check_count(len(stored | changed), MOST_ZONES, "zones")
        check_corners(polygon for row in (stored | changed).values() for polygon in row.polygons)
        put_zones(desk.db, changed.values())
        added, updated = [id for id in changed if id not in stored], [id for id in changed if id in stored]
        fleet = all_vehicles(desk.db).values()
        if kept_to := [vehicle.id for vehicle in fleet if changed.keys() & vehicle.zones]:
            touch_open_dates(desk)
        notes = []
        if added and not any(vehicle.zones for vehicle in fleet):
            notes.append("No vehicle has zones yet, so each may go anywhere.")
        change.summary = summary_of("zone", added, updated, change.dry_run)
        return Saved.of(change, len(rows), added, updated, follow_edits(desk, vehicles=kept_to), notes)


def check_corners(polygons: Iterable[Polygon]) -> None:
    check_count(sum(len(ring) for polygon in polygons for ring in polygon), MOST_CORNERS, "corners of zones")


def remove_zones(desk: Desk, ids: list[str]) -> str:
    """A vehicle that lost its last zone would go anywhere, so a zone in use stays."""
    zones, vehicles = all_zones(desk.db), all_vehicles(desk.db).values()
    for zone_id in ids:
        if zone_id not in zones:
            raise unknown("zone", zone_id, zones)
        if users := [vehicle.id for vehicle in vehicles if zone_id in vehicle.zones]:
            raise DispatchError(f"Zone '{zone_id}' is among the zones of {some(users)}. Change those first.")
    delete_zones(desk.db, ids)
    return counted_ids("zone", ids)


def _zone_row(stored: dict[str, ZoneRow], near: list[Point], zone: ZoneInput) -> ZoneRow:
    row = stored.get(zone.id, ZoneRow(zone.id))
    if "polygon" in zone.model_fields_set:
        row = row._replace(polygons=((tuple(zone.polygon),),) if zone.polygon else ())
        if row.polygons and (fault := polygon_fault(row.polygons[0], near)):
            raise FieldError("polygon", f"the polygon of '{zone.id}' {fault}.")
    if "postcodes" in zone.model_fields_set:
        row = row._replace(postcodes=tuple(sorted(set(zone.postcodes or ()))))
    if not row.polygons and not row.postcodes:
        raise FieldError("polygon", f"is missing: '{zone.id}' needs a polygon or postcodes.")
    return row
