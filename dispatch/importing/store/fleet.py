"""Saving imported vehicles and depots."""

from collections.abc import Container
from typing import Any

from data.fleet import all_depots
from data.zones import all_zones
from dispatch.importing.store.attempt import Attempt, reject_repeats
from dispatch.places.address_book import locate
from dispatch.places.folding import fold
from dispatch.saving.fleet import save_depots, save_vehicles
from dispatch.saving.outcome import Saved


def store_depots(attempt: Attempt) -> Saved:
    _require_ids(attempt, "name")
    _locate(attempt, "", all_depots(attempt.desk.db))
    return save_depots(attempt.desk, _records(attempt))


def store_vehicles(attempt: Attempt) -> Saved:
    _require_ids(attempt, "driver")
    depots = all_depots(attempt.desk.db).values()
    names = {fold(name): row.id for row in depots if not row.sample for name in (row.id, row.name) if name}
    for draft in attempt.wanted:
        for group in ("start_", "end_"):
            if depot := names.get(fold(draft.fields.get(f"{group}address") or "")):
                draft.fields[f"{group}address"] = None
                draft.fields["depot_id"] = draft.fields.get("depot_id") or depot
    unread = [] if all_zones(attempt.desk.db) else [each.fields.pop("zones", None) for each in attempt.wanted]
    if any(unread):
        attempt.notes.append("There are no zones yet, so those of the vehicles were not read.")
    _locate(attempt, "start_", ())
    _locate(attempt, "end_", ())
    return save_vehicles(attempt.desk, _records(attempt))


def _require_ids(attempt: Attempt, instead: str) -> None:
    for draft in attempt.wanted:
        draft.fields["id"] = draft.fields.get("id") or draft.fields.get(instead)
        if not draft.fields["id"]:
            draft.faults["id"] = "is missing: each row needs an id or a name"
    reject_repeats(attempt.drafts)


def _locate(attempt: Attempt, group: str, located: Container[str]) -> None:
    name = f"{group}address"
    lost = [draft for draft in attempt.wanted if draft.fields.get(name) and not draft.point(group)]
    found = locate(attempt.desk, [draft.fields[name] for draft in lost])
    for draft in lost:
        if place := found.get(draft.fields[name]):
            draft.fields |= {f"{group}lat": place.lat, f"{group}lon": place.lon}
        elif draft.fields["id"] not in located:
            draft.faults[name] = "was not found; add its latitude and longitude, or load a map first"


def _records(attempt: Attempt) -> list[Any]:
    attempt.remove_sample()
    attempt.sent = attempt.wanted
    return [
        {name: value for name, value in draft.fields.items() if not name.endswith("address")}
        for draft in attempt.sent
    ]
