"""Saving imported standing orders."""

from collections import Counter, defaultdict
from itertools import count
from typing import Any

from data.records.standing import StandingRow, standing_orders
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.editing.outcome import Saved
from dispatch.editing.standing_orders import save_standing_orders
from dispatch.importing.rows.draft import Draft
from dispatch.importing.store.batch import NO_PLACE, Batch, reject_repeats
from dispatch.places.doors import same_door
from dispatch.records.identity import who_and_where
from dispatch.records.order_places import DOOR, PICKUP
from dispatch.records.standing import replacing


def store_standing_orders(batch: Batch) -> Saved:
    """A row without an id is known again by its customer and address, and among several by its weekdays."""
    stored = standing_orders(batch.desk.db)
    for draft in batch.wanted:
        if draft.placeless and draft.fields.get("id") not in stored:
            draft.faults["address"] = NO_PLACE
    reject_repeats(batch.drafts)
    given = {draft.fields.get("id") for draft in batch.drafts}
    known: dict[tuple[str, str], list[StandingRow]] = defaultdict(list)
    for row in stored.values():
        known[who_and_where(row.order._asdict())] += [row] * (row.id not in given)
    drafts = batch.wanted
    ids = {at: draft.fields["id"] for at, draft in enumerate(drafts) if draft.fields.get("id")}
    rows_at = Counter(who_and_where(draft.fields) for draft in batch.drafts)
    for same_days in (True, False):
        for at, draft in enumerate(drafts):
            key, days = who_and_where(draft.fields), tuple(draft.fields.get("weekdays") or ())
            others = known[key]
            alike = [
                row for row in others if (row.weekdays == days if same_days else len(others) <= rows_at[key])
            ]
            if at not in ids and alike:
                ids[at] = alike[0].id
                others.remove(alike[0])
    ids |= _respelt(drafts, ids, [row for rows in known.values() for row in rows])
    free = (name for number in count(1) if (name := f"SO-{number}") not in given and name not in stored)
    rows = (draft.fields | {"id": ids.get(at) or next(free)} for at, draft in enumerate(drafts))
    records: list[Any] = [_as_edit(row, stored.get(row["id"])) for row in rows]

    batch.remove_sample()
    batch.sent = drafts
    saved = save_standing_orders(batch.desk, records)
    listed = {record["id"] for record in records} | {
        each.fields.get("id") for each in batch.drafts if not each.aside
    }
    if absent := [name for name, row in stored.items() if name not in listed and not row.until]:
        step = Next("stop one", "remove_records", {"kind": "standing_orders"})
        batch.notes.append(Message(f"Still standing here, but not open in this sheet: {some(absent)}.", step))
    return saved


def _respelt(drafts: list[Draft], ids: dict[int, str], unmatched: list[StandingRow]) -> dict[int, str]:
    """Return the ids for rows that differ from a stored order only in the spelling of the address."""
    by_customer = defaultdict(list)
    for row in unmatched:
        by_customer[row.order.customer, row.weekdays].append(row.order)
    found = {}
    for at, draft in enumerate(drafts):
        orders = by_customer[draft.fields.get("customer"), tuple(draft.fields.get("weekdays") or ())]
        if at not in ids and draft.fields.get("customer"):
            alike = [order for order in orders if same_door(order._asdict(), draft.fields)]
            if len(alike) == 1:
                found[at] = alike[0].id
                orders.remove(alike[0])
    return found


def _as_edit(fields: dict[str, Any], stored: StandingRow | None) -> dict[str, Any]:
    """The sheet has the whole of each field. Empty coordinates beside an address leave its location alone."""
    if stored is None:
        return fields
    edit = replacing(stored, fields)
    for place in (DOOR, PICKUP):
        point = place.fields(None)
        if edit.get(f"{place.prefix}address") and all(edit.get(name) is None for name in point):
            edit = {name: value for name, value in edit.items() if name not in point}
    return edit
