"""Saving imported orders: only what the sheet has changed since its last import."""

from typing import Any

from data.records.orders import DeliveryRow
from dispatch.core.arguments import Input
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.core.validation import validated
from dispatch.core.wording import did
from dispatch.editing.deliveries import store_deliveries
from dispatch.editing.outcome import Saved
from dispatch.importing.columns.header import read_header
from dispatch.importing.rows.draft import Draft
from dispatch.importing.rows.states import ASIDES
from dispatch.importing.store.batch import NO_PLACE, Batch, reject_repeats
from dispatch.importing.store.identity import match_rows
from dispatch.importing.store.matches import KnownOrders, Match, give_ids, remember_rows
from dispatch.importing.store.moves import match_moves, move_orders
from dispatch.importing.store.parts import LOADS, other_parts, parts_of, shared_out
from dispatch.importing.store.regulars import book_those_meant
from dispatch.importing.values.goods import listed_items
from dispatch.importing.values.numbers import is_an_amount
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import Key

_AS_STORED = ("address", "lat", "lon", "weight_kg", "units", "service_min", "customer", "phone", "notes")
_IDENTIFYING = ("id", "date", "status", "customer", "address")


class _Deliveries(Input):
    deliveries: list[DeliveryInput]


def store_orders(batch: Batch) -> Saved:
    desk, notes = batch.desk, batch.notes
    batch.remove_sample()
    known = KnownOrders(desk.db)
    matches = _matches(batch, known)
    if edited := [match.order_id for match in matches if _edited_here(match)]:
        notes.append(
            f"Changes made here to {some(edited)} were kept, since the sheet has not changed those cells."
        )
    notes += _disagreements(batch.drafts, matches, known)
    batch.sent = [match.draft for match in matches]
    families = [parts_of(match, known) for match in matches]
    moved = move_orders(desk, [*matches, *other_parts(matches, families, known)])
    verb = did("move", desk.dry_run)
    notes += [f"{verb} from {old} to {new}: {some(ids)}." for (old, new), ids in moved.items()]
    changes = list(map(_changed, matches))
    edits = [
        (match, key, edit)
        for match, change, parts in zip(matches, changes, families, strict=True)
        for key, edit in _edits(match, change, parts, known)
    ]
    batch.sent = [match.draft for match, _, _ in edits]
    records = validated(_Deliveries, {"deliveries": [edit for _, _, edit in edits]}).deliveries
    saved = store_deliveries(
        desk, records, [key for _, key, _ in edits], lambda: remember_rows(desk.db, matches)
    )
    batch.sent = [match.draft for match in matches]
    untouched = [match for match, change in zip(matches, changes, strict=True) if len(change) == 2]
    only_moved = sum(match.moves for match in untouched)
    saved.added -= sum(bool(match.draft.aside) and not match.order for match in matches)
    saved.updated += only_moved
    saved.unchanged -= only_moved + sum(bool(match.draft.aside) and not match.moves for match in untouched)
    return saved


def _edits(
    match: Match, change: dict[str, Any], parts: list[DeliveryRow], known: KnownOrders
) -> list[tuple[Key, dict[str, Any]]]:
    """Return the row's change to its order, or to each part of it, under the date and id that it has now."""
    if not match.order:
        return [((match.date, match.order_id), change)]
    is_shared = bool(parts) and len(change) > 2
    listed = parts if is_shared else [match.order.row]
    present = list(map(known.as_booked_now, listed))
    edits = shared_out(change, present) if is_shared else [change]
    return [
        ((now.date, now.id) if then.carried_to else (match.date, edit["id"]), edit)
        for then, now, edit in zip(listed, present, edits, strict=True)
    ]


def _matches(batch: Batch, known: KnownOrders) -> list[Match]:
    """The rows to save, each with its order."""
    drafts = [draft for draft in batch.drafts if draft.fields["date"] and _is_recorded(draft)]
    for draft in drafts:
        if draft.aside and draft.faults and not draft.order_id:  # it can still call off an order that is here
            draft.fields = {name: value for name in _IDENTIFYING if (value := draft.fields.get(name))}
            draft.faults, draft.placeless = {}, True
    reject_repeats(drafts)
    matches = [Match(draft) for draft in drafts if not draft.waiting]
    book_those_meant(batch.desk, matches, batch.answers.given)
    match_rows(matches, known, batch.answers)
    match_moves(batch.desk, matches, known, batch.answers, batch.notes)
    for match in matches:
        if match.draft.placeless and match.draft.valid and not match.order:
            match.draft.faults["address"] = NO_PLACE
    if renamed := give_ids(matches, known):
        batch.notes.append(f"Other orders of that date keep their ids, so these are new: {some(renamed)}.")
    return [match for match in matches if match.draft.valid]


def _is_recorded(draft: Draft) -> bool:
    """What was delivered on a day that the sheet does not name belongs to no day here."""
    return draft.aside in (None, "cancelled") or (draft.aside == "delivered" and draft.dated)


def _disagreements(drafts: list[Draft], matches: list[Match], known: KnownOrders) -> list[str]:
    """An import never reopens an order, and closes one only by cancelling it."""
    closed = {
        (draft.fields["date"], draft.fields.get("id")): ASIDES[draft.aside]
        for draft in drafts
        if draft.aside and draft.fields["date"] and not _is_recorded(draft)
    }
    still_open = [
        f"{order.row.id} ({closed[date, order.given_id]})"
        for date in sorted({date for date, _ in closed})
        for order in known[date]
        if (date, order.given_id) in closed and order.row.unfinished and not order.taken
    ]
    reopened = [
        match.order_id
        for match in matches
        if match.order and match.order.row.status == match.last_time.get("status") == "cancelled"
        if not match.draft.aside
    ]
    notes = {
        "Still open here, but not in the sheet": still_open,
        "Cancelled here, but open in the sheet": reopened,
    }
    step = Next("change that", "update_delivery_status")
    return [Message(f"{fact}: {some(ids)}.", step) for fact, ids in notes.items() if ids]


def _changed(match: Match) -> dict[str, Any]:
    """The date, the id, and what the sheet says differently now. A place changes as a whole."""
    fields, last_time = match.draft.fields, match.last_time
    changed = {name: value for name, value in fields.items() if value != last_time.get(name)}
    if match.order and match.order.row.status == "delivered":  # what it owes now is not what was due
        changed.pop("cash", None)
    for prefix in ("", "pickup_") if last_time else ():
        address, *point = (prefix + name for name in ("address", "lat", "lon"))
        if fields.get(point[0]) is not None and not changed.keys().isdisjoint((address, *point)):
            changed |= {name: fields[name] for name in point}
    for name in changed.keys() & {"details", "office_details"}:  # saving merges them, and "" removes one
        changed[name] = dict.fromkeys(last_time.get(name) or (), "") | (changed[name] or {})
    if match.order and (outdated := _texts_replaced(match.order.row, changed)):
        changed["details"] = dict.fromkeys(outdated, "") | (changed.get("details") or {})
    return changed | {"id": match.order_id}


def _texts_replaced(row: DeliveryRow, changed: dict[str, Any]) -> list[str]:
    """Return the labels of the order's details that state its cash or its items, if the row gives those."""
    return [
        label
        for label, text in row.details
        if (changed.get("cash") and read_header(label).has("cash") and is_an_amount(text))
        or (changed.get("items") and read_header(label).has("item") and listed_items(text))
    ]


def _edited_here(match: Match) -> bool:
    fields, last_time = match.draft.fields, match.last_time
    as_before = (name for name in _AS_STORED if last_time.get(name) == fields.get(name) is not None)
    if match.order and match.order.row.part_of:
        as_before = (name for name in as_before if name not in LOADS)
    return bool(match.order and any(fields[name] != getattr(match.order.row, name) for name in as_before))
