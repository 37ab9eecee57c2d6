"""Saving imported vehicles and depots."""

from collections.abc import Container
from typing import Any

from data.records.fleet import all_depots
from data.records.zones import all_zones
from dispatch.core.errors import some
from dispatch.core.language import LANGUAGES
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.outcome import Saved
from dispatch.importing.store.batch import Batch, reject_repeats
from dispatch.places.address_book import locate
from dispatch.places.folding import fold

NOT_FOUND = "was not found; add its latitude and longitude, or load a map first"


def store_depots(batch: Batch) -> Saved:
    _require_ids(batch, "name")
    _locate(batch, "", all_depots(batch.desk.db))
    return save_depots(batch.desk, _records(batch))


def store_vehicles(batch: Batch) -> Saved:
    _require_ids(batch, "driver")
    depots = all_depots(batch.desk.db).values()
    names = {fold(name): row.id for row in depots if not row.sample for name in (row.id, row.name) if name}
    for draft in batch.wanted:
        for prefix in ("start_", "end_"):
            if depot := names.get(fold(draft.fields.get(f"{prefix}address") or "")):
                draft.fields[f"{prefix}address"] = None
                draft.fields["depot_id"] = draft.fields.get("depot_id") or depot
    unread = [] if all_zones(batch.desk.db) else [each.fields.pop("zones", None) for each in batch.wanted]
    if any(unread):
        batch.notes.append("There are no zones yet, so those of the vehicles were not read.")
    _drop_other_languages(batch)
    _locate(batch, "start_", ())
    _locate(batch, "end_", ())
    return save_vehicles(batch.desk, _records(batch))


def _drop_other_languages(batch: Batch) -> None:
    others = [draft for draft in batch.wanted if draft.fields.get("language") not in (None, *LANGUAGES)]
    if names := some(dict.fromkeys(draft.fields["language"] for draft in others)):
        batch.notes.append(f"routedesk does not speak {names}. Those drivers get the usual language.")
    for draft in others:
        draft.fields["language"] = None


def _require_ids(batch: Batch, instead: str) -> None:
    for draft in batch.wanted:
        draft.fields["id"] = draft.fields.get("id") or draft.fields.get(instead)
        if not draft.fields["id"]:
            draft.faults["id"] = "is missing: each row needs an id or a name"
    reject_repeats(batch.drafts)


def _locate(batch: Batch, prefix: str, located: Container[str]) -> None:
    name = f"{prefix}address"
    lost = [draft for draft in batch.wanted if draft.fields.get(name) and not draft.point(prefix)]
    found = locate(batch.desk, [draft.fields[name] for draft in lost])
    for draft in lost:
        if place := found.get(draft.fields[name]):
            draft.fields |= {f"{prefix}lat": place.lat, f"{prefix}lon": place.lon}
        elif draft.fields["id"] not in located:
            draft.faults[name] = NOT_FOUND


def _records(batch: Batch) -> list[Any]:
    batch.remove_sample()
    batch.sent = batch.wanted
    return [
        {name: value for name, value in draft.fields.items() if not name.endswith("address")}
        for draft in batch.sent
    ]
