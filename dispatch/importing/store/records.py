"""Drafts made ready to save, and saved, for each kind of record."""

from collections.abc import Callable, Mapping
from typing import Any

from data.deliveries import deliveries_on
from data.fleet import all_depots
from dispatch.desk import Desk
from dispatch.errors import some
from dispatch.fields import Input
from dispatch.importing.questions import Answers
from dispatch.importing.rows.drafts import Draft
from dispatch.importing.store.identity import match_rows
from dispatch.importing.store.matches import KnownOrders, Match, give_ids, reject_repeats, remember_rows
from dispatch.importing.store.moves import match_moves, move_orders
from dispatch.importing.vocabulary import Kind
from dispatch.places.address_book import locate
from dispatch.places.coordinates import Point
from dispatch.places.folding import fold
from dispatch.places.plausibility import anchors, middle, point_fault
from dispatch.records import DeliveryInput
from dispatch.saving.deliveries import store_deliveries
from dispatch.saving.fleet import save_depots, save_vehicles
from dispatch.saving.outcome import Saved
from dispatch.saving.sample import remove_sample
from dispatch.validation import validated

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

    def __init__(self, desk: Desk, kind: Kind, drafts: list[Draft], answers: Answers) -> None:
        self._desk, self._kind, self._drafts, self._answers = desk, kind, drafts, answers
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
        reject_repeats(self._drafts)
        matches = [Match(draft) for draft in self._drafts if draft.fields["date"] and not draft.waiting]
        known = KnownOrders(self._desk.db)
        match_rows(matches, known, self._answers)
        match_moves(self._desk, matches, known, self._answers)
        renamed = give_ids(matches, known)
        if renamed:
            self.notes.append(f"Other orders of that date keep their ids, so these are new: {some(renamed)}.")
        matches = [match for match in matches if match.draft.sound]
        if edited := [match.order_id for match in matches if _edited_here(match)]:
            self.notes.append(
                f"Changes made here to {some(edited)} were kept, since the sheet has not changed those cells."
            )
        moved = move_orders(self._desk, matches)
        self.notes += [f"Moved from {old} to {new}: {some(ids)}." for (old, new), ids in moved.items()]
        self.sent = [match.draft for match in matches]
        records = validated(_Deliveries, {"deliveries": list(map(_changed, matches))}).deliveries
        saved = store_deliveries(self._desk, records, [(match.date, match.order_id) for match in matches])
        only_moved = sum(match.moves and len(_changed(match)) == 2 for match in matches)
        saved.updated, saved.unchanged = saved.updated + only_moved, saved.unchanged - only_moved
        remember_rows(self._desk.db, matches)
        return saved


class _Deliveries(Input):
    deliveries: list[DeliveryInput]


def _changed(match: Match) -> dict[str, Any]:
    """The date, the id, and what the sheet says differently now. A place changes as a whole."""
    fields, last_time = match.draft.fields, match.last_time
    changed = {name: value for name, value in fields.items() if value != last_time.get(name)}
    if "lat" in fields and not changed.keys().isdisjoint(("address", "lat", "lon")):
        changed["lat"], changed["lon"] = fields["lat"], fields["lon"]
    return changed | {"id": match.order_id}


def _edited_here(match: Match) -> bool:
    fields, last_time = match.draft.fields, match.last_time
    as_before = (name for name in _AS_STORED if last_time.get(name) == fields.get(name) is not None)
    return bool(match.order and any(fields[name] != getattr(match.order.row, name) for name in as_before))


def _without(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
