"""`save_standing_orders`, and removing them."""

from itertools import count
from typing import Any

from data.records import standing
from data.records.orders import DeliveryRow
from data.records.sample import sample_dates
from data.records.standing import StandingRow
from dispatch.core.desk import Desk
from dispatch.core.errors import some, unknown
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.weekdays import code_on
from dispatch.day.following import make_way
from dispatch.editing.occurrences import follow_standing_orders
from dispatch.editing.outcome import Saved, summary_of
from dispatch.records.delivery_rows import Edit
from dispatch.records.fields.merging import (
    FieldError,
    Records,
    convert_all,
    faults_under,
    notes_on_ignored,
    refuse_repeats,
)
from dispatch.records.identity import refuse_replacement
from dispatch.records.locations import locate_edits, remember_places
from dispatch.records.messages import Say
from dispatch.records.order_edits import edits_of
from dispatch.records.standing import (
    CALENDAR,
    OF_ONE_DATE,
    STANDING_DECLARATIONS,
    StandingOrderInput,
    standing_differences,
)


# Not idempotent: an order without an id is added each time.
@tool("Save standing orders", writes=True, open_world=True)
def save_standing_orders(desk: Desk, orders: Records[StandingOrderInput], dry_run: bool = False) -> Saved:
    """Add orders that repeat on `weekdays`, or update the fields given, by id. plan_routes adds a date's
    once. An edit reaches the coming dates whose copy is unchanged.

    Args:
        orders: Other fields as in save_deliveries
    """
    with desk.write(dry_run=dry_run) as change:
        stored = standing.standing_orders(desk.db)
        ids = _ids(orders, stored)
        refuse_repeats("orders", ids)
        pairs = zip(orders, map(stored.get, ids), strict=True)
        calendars = convert_all("orders", pairs, lambda pair: _calendar(*pair))
        remarks = notes_on_ignored(orders)
        edits = _edits(desk, orders, ids, stored, remarks)
        rows = [calendar._replace(order=edit.new) for calendar, edit in zip(calendars, edits, strict=True)]
        changed = {row.id: row for row in rows if row != stored.get(row.id)}
        standing.put_standing_orders(desk.db, changed.values())
        remember_places(desk, [edit for edit in edits if edit.new != edit.old])

        due = (
            day
            for day in sample_dates(desk.db)
            if any(row.is_due(day, code_on(day)) for row in changed.values())
        )
        notes = make_way(desk, due)
        if lost := [row.id for row in changed.values() if not row.order.located]:
            notes.append(Say.NOT_LOCATED(ids=some(lost)))
        remarks = [each for each in remarks if Message.of(each).code != "no_location"]  # said just above
        before = {name: stored[name] for name in changed if name in stored}
        plans = follow_standing_orders(desk, before, changed, notes)
        added = [name for name in changed if name not in stored]
        change.summary = summary_of("standing order", added, list(before), change.dry_run)
        saved = Saved.of(change, len(orders), added, list(before), plans, [*notes, *remarks])
        saved.new_ids = [name for name, order in zip(ids, orders, strict=True) if not order.id] or None
        found = (each for name, old in before.items() for each in standing_differences(old, changed[name]))
        return saved.tell_differences(change, found, STANDING_DECLARATIONS)


def remove_standing_orders(desk: Desk, ids: list[str]) -> list[Message]:
    """Inside a write. Their unchanged copies on the coming dates go too."""
    stored = standing.standing_orders(desk.db)
    for name in ids:
        if name not in stored:
            raise unknown("standing order", name, stored)
    standing.delete_standing_orders(desk.db, ids)
    notes: list[Message] = []
    follow_standing_orders(desk, {name: stored[name] for name in ids}, {}, notes)
    return notes


def _ids(orders: list[StandingOrderInput], stored: dict[str, StandingRow]) -> list[str]:
    taken = {*stored, *(order.id for order in orders)}
    free = (name for number in count(1) if (name := f"SO-{number}") not in taken)
    return [order.id or next(free) for order in orders]


def _calendar(given: StandingOrderInput, stored: StandingRow | None) -> StandingRow:
    for name in OF_ONE_DATE:
        if getattr(given, name):
            raise FieldError(name, "is for the order of one date. A standing order has weekdays.")
    refuse_replacement(stored.order if stored else None, given)
    fields: dict[str, Any] = {
        name: getattr(given, name) for name in CALENDAR if name in given.model_fields_set
    }
    fields["skip_dates"] = _skip_dates(given, stored.skip_dates if stored else ())
    row = (stored or StandingRow(DeliveryRow("", "")))._replace(**fields)
    if not row.weekdays:
        raise FieldError("weekdays", "is required, such as Mon,Wed,Fri.")
    if row.from_date and row.until and row.until < row.from_date:
        raise FieldError("until", f"is {row.until}, before the first date, {row.from_date}.")
    return row._replace(weekdays=tuple(row.weekdays))


def _skip_dates(given: StandingOrderInput, stored: tuple[str, ...]) -> tuple[str, ...]:
    """Return the stored dates with those given, unless the field is cleared, and without the unskipped."""
    cleared = "skip_dates" in given.model_fields_set and given.skip_dates is None
    added, removed = set(given.skip_dates or ()), set(given.unskip_dates or ())
    if both := added & removed:
        raise FieldError("unskip_dates", f"has {min(both)}, which is also given in skip_dates.")
    return () if cleared else tuple(sorted(added.union(stored) - removed))


def _edits(
    desk: Desk,
    orders: list[StandingOrderInput],
    ids: list[str],
    stored: dict[str, StandingRow],
    notes: list[str],
) -> list[Edit]:
    """Check and locate the orders as deliveries that have no date."""
    known = {("", name): row.order for name, row in stored.items()}
    with faults_under("orders", instead_of="deliveries"):
        edits = edits_of(desk, [order.order() for order in orders], [("", name) for name in ids], known, [])
        return locate_edits(desk, edits, notes)
