"""`save_standing_orders`, and removing them."""

from itertools import count

from data.records import standing
from data.records.sample import sample_dates
from data.records.standing import StandingRow
from dispatch.core.desk import Desk
from dispatch.core.errors import some, unknown
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.day.following import make_way
from dispatch.editing.outcome import Saved, summary_of
from dispatch.editing.standing_calendar import merged_calendar, with_weekday_fields
from dispatch.records.delivery_rows import Edit
from dispatch.records.fields.merging import (
    Records,
    convert_all,
    faults_under,
    notes_on_ignored,
    refuse_repeats,
)
from dispatch.records.locations import locate_edits, remember_places
from dispatch.records.messages import Say
from dispatch.records.order_edits import edits_of
from dispatch.records.standing import (
    STANDING_DECLARATIONS,
    StandingOrderInput,
    standing_differences,
)
from dispatch.week.kept_weeks import with_kept_weeks
from dispatch.week.occurrences import follow_standing_orders
from dispatch.week.rhythms import with_rhythms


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
        calendars = convert_all("orders", pairs, lambda pair: merged_calendar(*pair))
        remarks = notes_on_ignored(orders)
        edits = _edits(desk, orders, ids, stored, remarks)
        rows = [calendar._replace(order=edit.new) for calendar, edit in zip(calendars, edits, strict=True)]
        rows = _completed(desk, orders, rows, stored)
        changed = {row.id: row for row in rows if row != stored.get(row.id)}
        notes: list[Message] = []
        changed = with_kept_weeks(desk, stored, changed, notes)
        standing.put_standing_orders(desk.db, changed.values())
        remember_places(desk, [edit for edit in edits if edit.new != edit.old])

        due = (day for day in sample_dates(desk.db) if any(row.is_due(day) for row in changed.values()))
        notes += make_way(desk, due)
        if lost := [row.id for row in changed.values() if not row.order.located]:
            notes.append(Say.NOT_LOCATED(ids=some(lost)))
        weeks = zip(rows, calendars, strict=True)
        if first := [f"{row.id} on {row.week_of}" for row, given in weeks if row.week_of != given.week_of]:
            notes.append(Say.FIRST_VISITS(visits=some(first, 5)))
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


def _completed(
    desk: Desk,
    orders: list[StandingOrderInput],
    rows: list[StandingRow],
    stored: dict[str, StandingRow],
) -> list[StandingRow]:
    """Return the rows with their fields by weekday, and with the days and weeks that were left open."""
    rows = convert_all(
        "orders", range(len(rows)), lambda at: with_weekday_fields(desk, orders[at], rows[at], f"orders.{at}")
    )
    saved = {row.id for row in rows}
    others = [row for row in stored.values() if row.id not in saved and (row.until or "9999") >= desk.today()]
    return with_rhythms(desk, rows, others)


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
