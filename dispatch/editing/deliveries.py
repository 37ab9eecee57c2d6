"""`save_deliveries`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import itemgetter

from data.records.deliveries import deliveries_on, put_deliveries
from data.records.fields import Field
from data.records.orders import ORDER_DECLARATIONS, DeliveryRow
from dispatch.core.arguments import Count, Date
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.day.following import follow_edits, make_way
from dispatch.editing.outcome import Saved, summary_of
from dispatch.editing.targets import stored_under, targets_of, with_dates
from dispatch.records.delivery_rows import Edit
from dispatch.records.fields.differences import Difference, differences
from dispatch.records.fields.merging import Records, refuse_repeats
from dispatch.records.locations import locate_edits, remember_places
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import Key, edits_of
from dispatch.week.bookings import reschedule
from dispatch.week.calendar import next_working_day
from dispatch.week.messages import Say
from dispatch.week.moving import move_to_date
from dispatch.week.ranges import FirstDays, is_newly_outside

_NEW_IDS_LISTED = 200
_TOLD_FIELDS = {"status": Field("choice", "Status", name="status"), **ORDER_DECLARATIONS}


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
    plan_routes or commit_insertion, and replace their date's sample deliveries. A standing order's id edits
    that one date of it. One with a range needs no date.

    Args:
        date: For those that give none
    """
    with desk.write(dry_run=dry_run) as change:
        deliveries, dates, remarks = with_dates(desk, deliveries, date)
        if expected_revision is not None:
            if len(set(dates)) > 1:
                raise refusal(
                    {"expected_revision": "belongs to one date, and these deliveries have several."}
                )
            for each_date in set(dates):
                desk.expect_revision(each_date, expected_revision)
        keys, notes = targets_of(desk, deliveries, dates)
        saved = store_deliveries(desk, deliveries, keys)
        saved.notes += remarks + notes + _move_to_fixed_dates(desk, deliveries, keys, date, saved)
        change.summary = saved.summary
        return saved


def store_deliveries(
    desk: Desk,
    deliveries: list[DeliveryInput],
    keys: list[Key],
    once_stored: Callable[[], None] = lambda: None,
) -> Saved:
    """Lay each delivery over the order with its key. The caller has made sure that it is that order.

    `once_stored` is called while each still has its key, which its range of dates may then change.
    """
    with desk.write() as change:
        refuse_repeats("deliveries", keys)
        stored = stored_under(desk, keys)
        notes = _make_way(desk, deliveries, keys, stored)
        edits = locate_edits(desk, edits_of(desk, deliveries, keys, stored, notes), notes)
        changed = [edit for edit in edits if edit.new != edit.old]
        put_deliveries(desk.db, (edit.new for edit in changed))
        remember_places(desk, changed)

        added = [edit.new.id for edit in changed if edit.old is None]
        updated = [edit.new.id for edit in changed if edit.old is not None]
        change.summary = summary_of("delivery", added, updated, change.dry_run)
        plans = follow_edits(
            desk,
            deliveries=[(edit.new.date, edit.new.id) for edit in changed if edit.old],
            affects_timing=any(edit.affects_timing for edit in changed),
        )
        once_stored()
        passed_on = _keep_in_range(desk, edits, notes)
        new = [edit.new for edit in changed if not edit.old and edit.new[:2] not in passed_on]
        passed_on |= _pass_on_from_closed_dates(desk, new, notes)
        if dates := {passed_on.get((edit.new.date, edit.new.id), edit.new.date) for edit in changed}:
            change.summary += f" on {some(sorted(dates), 3)}"
        saved = Saved.of(change, len(deliveries), added, updated, plans, notes)
        new_ids = [edit.new.id for edit in edits if edit.given.id is None]
        saved.new_ids = new_ids[:_NEW_IDS_LISTED] or None
        if len(new_ids) > _NEW_IDS_LISTED:
            saved.notes.append(
                Message(f"The new ids go on to {new_ids[-1]}.", Next("see them all", "list_deliveries"))
            )
        return saved.tell_differences(change, _differences(changed), _TOLD_FIELDS)


def _differences(edits: list[Edit]) -> Iterator[Difference]:
    for edit in edits:
        if edit.old:
            yield from differences(_TOLD_FIELDS.values(), edit.old, edit.new, edit.new.date)


def _keep_in_range(desk: Desk, edits: list[Edit], notes: list[str]) -> dict[Key, str]:
    """Move the orders whose new range does not allow their date. Return the date that each has got."""
    dates = FirstDays(desk).new_dates(edits)
    rows = stored_under(desk, list(dates))
    moved = reschedule(desk, [(rows[key], date) for key, date in dates.items()])
    edited = {edit.new[:2] for edit in edits if edit.old}
    if named := [f"{new.id} ({new.date})" for old, new in moved if old[:2] in edited]:
        notes.append(Say.RESCHEDULED(ids=some(named, 5)))
    if kept := [edit.new.id for edit in edits if edit.new[:2] not in dates and is_newly_outside(edit)]:
        notes.append(Say.FIXED_OUTSIDE(ids=some(kept)))
    added, today = (edit.new for edit in edits if not edit.old and edit.new.unfinished), desk.today()
    if late := [f"{row.id} ({row.latest_date})" for row in added if (row.latest_date or today) < today]:
        notes.append(Say.ALREADY_OVERDUE(ids=some(late, 5)))
    return dates


def _move_to_fixed_dates(
    desk: Desk, deliveries: list[DeliveryInput], keys: list[Key], default: str | None, saved: Saved
) -> list[Message]:
    """Move the flexible orders that were fixed to another date than the one that planning had chosen.

    One that was carried from that date since stays where it is.
    """
    moves: dict[tuple[str, str], list[str]] = defaultdict(list)
    notes = []
    for delivery, (date, name) in zip(deliveries, keys, strict=True):
        if delivery.date_fixed and (to_date := delivery.date or default) and to_date != date:
            rows = deliveries_on(desk.db, date, [name])
            moves[date, to_date] += (row.id for row in rows if not (row.carried_from and date > to_date))
    for (date, to_date), ids in filter(itemgetter(1), moves.items()):
        with desk.write() as write:
            saved.affected_plans.append(moved := move_to_date(desk, write, date, ids, to_date))
        notes.append(Message(f"{moved.summary}."))
    return notes


def _pass_on_from_closed_dates(desk: Desk, added: list[DeliveryRow], notes: list[str]) -> dict[Key, str]:
    """No plan is made for a closed date again, so its new orders go on. Return the date that each has got."""
    passed_on: dict[Key, str] = {}
    for date in sorted({row.date for row in added}):
        ids = [row.id for row in added if row.date == date and row.unfinished]
        if ids and date_is_closed(desk, date):
            to_date = next_working_day(desk, date)
            with desk.write() as write:
                moved = move_to_date(desk, write, date, ids, to_date)
            notes += [Say.BOOKED_LATER(date=date, to_date=to_date, ids=some(ids)), *moved.notes]
            passed_on |= {(date, name): to_date for name in ids}
    return passed_on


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
