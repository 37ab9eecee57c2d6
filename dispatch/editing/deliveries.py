"""`save_deliveries`."""

from collections import defaultdict

from data.records.deliveries import deliveries_on, deliveries_with_id, put_deliveries
from data.records.orders import DeliveryRow
from dispatch.core.arguments import Count, Date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.day.following import follow_edits, make_way
from dispatch.editing.outcome import Saved, summary_of
from dispatch.records.identity import refuse_replacement
from dispatch.records.locations import locate_edits, remember_places
from dispatch.records.merging import FieldError, Records, convert_all, refuse_repeats
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import Key, edits_of, keys_of

_NEW_IDS_LISTED = 200


# Not idempotent: a delivery without an id is added each time.
@tool("Save deliveries", writes=True, open_world=True)
def save_deliveries(
    desk: Desk,
    deliveries: Records[DeliveryInput],
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
) -> Saved:
    """Add orders, or update the fields given, by date and id. Re-times their routes. New ones wait for
    plan_routes or commit_insertion, and replace their date's sample deliveries.

    Args:
        date: For those that give none
    """
    with desk.write(dry_run=dry_run) as change:
        dates = convert_all("deliveries", deliveries, lambda delivery: _date_of(desk, delivery, date))
        if expected_revision is not None:
            if len(set(dates)) > 1:
                raise refusal(
                    {"expected_revision": "belongs to one date, and these deliveries have several."}
                )
            for each_date in set(dates):
                desk.expect_revision(each_date, expected_revision)
        keys = keys_of(desk, deliveries, dates)
        stored = _stored(desk, keys)
        pairs = zip(keys, deliveries, strict=True)
        convert_all("deliveries", pairs, lambda pair: refuse_replacement(stored.get(pair[0]), pair[1]))
        saved = store_deliveries(desk, deliveries, keys)
        change.summary = saved.summary
        return saved


def store_deliveries(desk: Desk, deliveries: list[DeliveryInput], keys: list[Key]) -> Saved:
    """Lay each delivery over the order with its key. The caller has made sure that it is that order."""
    with desk.write() as change:
        refuse_repeats("deliveries", keys)
        stored = _stored(desk, keys)
        notes = _make_way(desk, deliveries, keys, stored)
        edits = locate_edits(desk, edits_of(desk, deliveries, keys, stored, notes), notes)
        changed = [edit for edit in edits if edit.new != edit.old]
        put_deliveries(desk.db, (edit.new for edit in changed))
        remember_places(desk, changed)

        added = [edit.new.id for edit in changed if edit.old is None]
        updated = [edit.new.id for edit in changed if edit.old is not None]
        change.summary = summary_of("delivery", added, updated, change.dry_run)
        if changed:
            change.summary += f" on {some(sorted({edit.new.date for edit in changed}), 3)}"
        plans = follow_edits(desk, deliveries=[(edit.new.date, edit.new.id) for edit in changed])
        saved = Saved.of(change, len(deliveries), added, updated, plans, notes)
        new_ids = [edit.new.id for edit in edits if edit.given.id is None]
        saved.new_ids = new_ids[:_NEW_IDS_LISTED] or None
        if len(new_ids) > _NEW_IDS_LISTED:
            saved.notes.append(
                Message(f"The new ids go on to {new_ids[-1]}.", Next("see them all", "list_deliveries"))
            )
        return saved


def _date_of(desk: Desk, delivery: DeliveryInput, default: str | None) -> str:
    if date := delivery.date or default:
        return date
    rows = deliveries_with_id(desk.db, delivery.id) if delivery.id else []
    dates = [row.date for row in rows if row.unfinished]
    if len(dates) != 1:
        raise FieldError("date", f"is required: this id is on {some(dates)}." if dates else "is required.")
    return dates[0]


def _stored(desk: Desk, keys: list[Key]) -> dict[Key, DeliveryRow]:
    ids = defaultdict(list)
    for date, delivery_id in keys:
        ids[date].append(delivery_id)
    return {(date, row.id): row for date in ids for row in deliveries_on(desk.db, date, ids[date])}


def _make_way(
    desk: Desk, deliveries: list[DeliveryInput], keys: list[Key], stored: dict[Key, DeliveryRow]
) -> list[str]:
    """Remove the sample deliveries of each date that gets one of the user's own, from `stored` too."""
    dates = {key[0] for each, key in zip(deliveries, keys, strict=True) if _is_new(each, stored.get(key))}
    for key in [key for key, row in stored.items() if row.sample and row.date in dates]:
        del stored[key]
    return [*make_way(desk, sorted(dates))]


def _is_new(delivery: DeliveryInput, stored: DeliveryRow | None) -> bool:
    """An order for another door that only shares its id with a sample is no edit of that sample."""
    if stored is None:
        return True
    if not stored.sample or delivery.address == stored.address or delivery.customer == stored.customer:
        return False
    moved = stored.lat is not None and delivery.lat not in (None, stored.lat)
    return bool(delivery.address) or moved
