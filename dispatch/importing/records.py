"""Drafts made ready to save, and saved, for each kind of record."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from data.deliveries import DeliveryRow, deliveries_on
from data.fleet import all_depots
from data.imports import imported_rows, put_imported_rows
from dispatch.desk import Desk
from dispatch.errors import some
from dispatch.importing.drafts import Draft
from dispatch.importing.identity import give_ids, reject_repeats, step_aside
from dispatch.importing.vocabulary import Kind
from dispatch.places.address_book import locate
from dispatch.places.coordinates import Point
from dispatch.places.folding import fold
from dispatch.places.plausibility import anchors, middle, point_fault
from dispatch.sample import remove_sample
from dispatch.saving.deliveries import save_deliveries
from dispatch.saving.fleet import save_depots, save_vehicles
from dispatch.saving.outcome import Saved

_NAMING = {"vehicles": "driver", "depots": "name"}  # what stands in for a missing id
_AS_STORED = ("address", "lat", "lon", "weight_kg", "units", "service_min", "customer", "phone", "notes")


def check_points(desk: Desk, drafts: list[Draft]) -> None:
    """Before saving does, since a latitude past 90 would be refused without its likely mend."""
    placed = [draft for draft in drafts if draft.point and not draft.faults]
    points = [draft.point for draft in placed if draft.point]
    near = anchors(desk) or middle(_with_their_day(desk, placed, points))
    for draft, point in zip(placed, points, strict=True):
        if fault := point_fault(point, near):
            draft.faults["lat"] = f"the location {fault}"


def _with_their_day(desk: Desk, drafts: list[Draft], points: list[Point]) -> list[Point]:
    """A few late rows are judged by the many stored. A whole sheet may be their correction, and is not."""
    rows = (
        row
        for date in {draft.fields["date"] for draft in drafts} - {None}
        for row in deliveries_on(desk.db, date)
    )
    stored = [
        (row.lat, row.lon) for row in rows if row.lat is not None and row.lon is not None and not row.sample
    ]
    return stored if len(stored) > 2 * len(points) else points


class Saving:
    """One attempt, inside a write. `sent` are the drafts whose positions a refusal names."""

    def __init__(self, desk: Desk, kind: Kind, drafts: list[Draft]) -> None:
        self._desk, self._kind, self._drafts = desk, kind, drafts
        self.sent: list[Draft] = []
        self.notes: list[str] = []

    def run(self) -> Saved:
        self._resolve_depots()
        if self._kind != "deliveries":
            self._name_fleet()
        if self._kind == "depots":
            self._locate_depots()
        self._remove_sample()
        if self._kind == "vehicles":
            return save_vehicles(self._desk, self._sound(lambda draft: draft.fields))
        if self._kind == "depots":
            return save_depots(self._desk, self._sound(lambda draft: _without(draft.fields, "address")))
        return self._deliveries()

    def _name_fleet(self) -> None:
        for draft in self._drafts:
            draft.fields["id"] = draft.fields.get("id") or draft.fields.get(_NAMING[self._kind])
            if not draft.fields["id"] and not draft.faults:
                draft.faults["id"] = "is missing: each row needs an id or a name"
        reject_repeats(self._drafts)

    def _remove_sample(self) -> None:
        """Before saving, or an imported V1 would inherit the fields of the sample's V1."""
        sound = [draft.fields for draft in self._drafts if draft.sound]
        named = {fields["depot_id"] for fields in sound if fields.get("depot_id")}
        if sound and (removed := remove_sample(self._desk, keep_depots=named)):
            self.notes.append(f"{removed.summary}.")

    def _sound(self, record: Callable[[Draft], dict[str, Any]]) -> list[Any]:
        self.sent = [draft for draft in self._drafts if draft.sound]
        return list(map(record, self.sent))

    def _resolve_depots(self) -> None:
        """A sheet may call a depot by its name, or by its id in another case."""
        depots = all_depots(self._desk.db)
        ids = {fold(depot.name): depot.id for depot in depots.values() if depot.name}
        ids |= {fold(name): name for name in depots}
        for draft in self._drafts:
            if (name := draft.fields.get("depot_id")) and name not in depots:
                draft.fields["depot_id"] = ids.get(fold(name), name)

    def _locate_depots(self) -> None:
        stored = all_depots(self._desk.db)
        lost = [
            draft for draft in self._drafts if draft.sound and not draft.point and draft.fields.get("address")
        ]
        found = locate(self._desk, [draft.fields["address"] for draft in lost])
        for draft in lost:
            if place := found.get(draft.fields["address"]):
                draft.fields |= {"lat": place.lat, "lon": place.lon}
            elif draft.fields["id"] not in stored:
                draft.faults["address"] = "was not found; add columns lat and lon, or load a map first"

    def _deliveries(self) -> Saved:
        db = self._desk.db
        by_date = defaultdict(list)
        for draft in self._drafts:
            if draft.fields["date"] and not draft.waiting:
                by_date[draft.fields["date"]].append(draft)
        before: dict[str, dict[str, dict[str, Any]]] = {}
        edited = []
        for date, drafts in by_date.items():
            stored = {row.id: row for row in deliveries_on(db, date)}
            before[date] = imported_rows(db, date)
            if renamed := step_aside(drafts, stored, before[date]):
                self.notes.append(
                    f"Orders carried over to {date} keep their ids, so these are new: {some(renamed)}."
                )
            give_ids(drafts, date, before[date], stored)
            edited += [
                name
                for draft in drafts
                if (name := draft.fields["id"]) in before[date]
                and _edited_here(stored[name], before[date][name], draft.fields)
            ]
        reject_repeats(self._drafts)
        if edited:
            self.notes.append(
                f"Changes made here to {some(edited)} were kept, since the sheet has not changed those cells."
            )

        def last_time(draft: Draft) -> dict[str, Any]:
            return before[draft.fields["date"]].get(draft.fields["id"], {})

        records = self._sound(lambda draft: _changed(last_time(draft), draft.fields))
        saved = save_deliveries(self._desk, records)
        put_imported_rows(
            db,
            (
                (record["date"], record["id"], _without(last_time(draft) | record, "date", "id"))
                for draft, record in zip(self.sent, records, strict=True)
                if len(record) > 2
            ),
        )
        return saved


def _changed(last_time: Mapping[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """The date, the id, and what the sheet says differently now. A place changes as a whole."""
    changed = {name: value for name, value in fields.items() if value != last_time.get(name)}
    if "lat" in fields and not changed.keys().isdisjoint(("address", "lat", "lon")):
        changed["lat"], changed["lon"] = fields["lat"], fields["lon"]
    return changed


def _edited_here(stored: DeliveryRow, last_time: Mapping[str, Any], fields: Mapping[str, Any]) -> bool:
    as_before = (name for name in _AS_STORED if last_time.get(name) == fields.get(name) is not None)
    return any(fields[name] != getattr(stored, name) for name in as_before)


def _without(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
