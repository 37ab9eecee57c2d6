"""A date's occurrences of the standing orders.

An occurrence is awaited until it is booked, which planning does, as does any edit that names it. It is booked
once, and from then on is an order like any other.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from data.day.plans import get_plan
from data.records.deliveries import count_deliveries, deliveries_on, put_deliveries, unfinished_dates
from data.records.fleet import all_depots, all_vehicles
from data.records.orders import DeliveryRow
from data.records.standing import StandingRow, awaited_on, count_due, given_on, put_given, standing_orders
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.wording import counted
from dispatch.places.address_book import look_up
from dispatch.records.identity import (
    Likeness,
    for_one_door,
    id_with_suffix,
    likeness,
)
from dispatch.records.messages import Say
from dispatch.records.order_places import unlocated_places


class Copies(NamedTuple):
    rows: list[DeliveryRow]
    standing_ids: list[str]  # also of those that the date has in another way
    notes: list[Message]


def awaited_orders(desk: Desk, date: str) -> list[StandingRow]:
    rows = awaited_on(desk.db, date)
    return rows if rows and _takes_more(desk, date) else []


def unbooked_occurrences(desk: Desk, date: str) -> list[DeliveryRow]:
    """Return the awaited occurrences as orders of the date, but for any whose id another order has."""
    due = awaited_orders(desk, date)
    unbooked = awaited_among(desk, date, (row.id for row in due)) if due else []
    return [row.order_on(date) for row in unbooked]


def standing_orders_of(desk: Desk, date: str) -> list[DeliveryRow]:
    """Those that the date is to serve, whether it has been given them yet or not."""
    if not count_due(desk.db, date):
        return []
    given = (row for row in deliveries_on(desk.db, date) if is_occurrence(row))
    return [*(row for row in given if row.unfinished), *(row.order for row in awaited_orders(desk, date))]


def count_awaited(desk: Desk, date: str) -> int:
    """How many planning would add."""
    with desk.read():
        if not count_due(desk.db, date, awaited=True):
            return 0
        awaited = awaited_orders(desk, date)
        return len(awaited) - len(
            _brought(awaited, deliveries_on(desk.db, date, (row.id for row in awaited)))
        )


def _takes_more(desk: Desk, date: str) -> bool:
    """A past date that was planned is a record."""
    plan = get_plan(desk.db, date)
    return not plan or not (plan.closed or (plan.planned_revision and date < first_open_date(desk)))


def copies_of(desk: Desk, date: str, awaited: list[StandingRow], present: Collection[DeliveryRow]) -> Copies:
    """Make the orders that these standing orders come to, beside those that are `present` on the date."""
    brought = _brought(awaited, present)
    wanted = [row.order_on(date) for row in awaited if row.id not in brought]
    held = {row.id for row in present}
    taken, rows = held | {order.id for order in wanted}, []
    for order in wanted:
        if order.id in held:
            order = order._replace(id=id_with_suffix(order.id, "standing", taken), own_id=order.id)
            taken.add(order.id)
        rows.append(order)
    others = [row for row in present if row.unfinished and not is_occurrence(row) and row.id not in brought]
    findings = {
        Say.BROUGHT_ALREADY: brought,
        Say.ID_TAKEN: [row.id for row in rows if row.own_id],
        Say.SECOND_ORDER: [f"{copy.id} and {other.id}" for other, copy in for_one_door(others, rows)],
    }
    notes = [say(date=date, ids=some(ids)) for say, ids in findings.items() if ids]
    return Copies(_usable(desk, rows), [row.id for row in awaited], notes)


def book_occurrences(desk: Desk, date: str, awaited: list[StandingRow]) -> Copies:
    """Store the occurrences of these standing orders on that date. It needs a write in progress."""
    copies = copies_of(desk, date, awaited, deliveries_on(desk.db, date) if awaited else [])
    put_deliveries(desk.db, copies.rows)
    if awaited:
        put_given(desk.db, date, given_on(desk.db, date).union(copies.standing_ids))
    return copies


def book_named(desk: Desk, date: str, ids: Iterable[str]) -> None:
    """Book the awaited occurrences among these ids, so that a change can be made to them as to any order."""
    book_occurrences(desk, date, awaited_among(desk, date, ids))


def awaited_among(desk: Desk, date: str, ids: Iterable[str]) -> list[StandingRow]:
    """Return the awaited standing orders that these ids mean, since no order of the date has them."""
    due = {name: row for name, row in standing_orders(desk.db, ids).items() if row.is_due(date)}
    if not due or not _takes_more(desk, date):
        return []
    taken = given_on(desk.db, date).union(row.id for row in deliveries_on(desk.db, date, due))
    return [row for name, row in due.items() if name not in taken]


def is_occurrence(row: DeliveryRow) -> bool:
    """Whether it is its own date's occurrence, and not one that came from another date."""
    return bool(row.standing_id) and not row.carried_from


def _brought(awaited: list[StandingRow], present: Iterable[DeliveryRow]) -> list[str]:
    """Return the ids of the standing orders that the date has already, entered under the same id."""
    own = {row.id: row for row in present if not (row.standing_id or row.carried_from or row.sample)}
    return [
        row.id
        for row in awaited
        if row.id in own and likeness(row.order._asdict(), own[row.id]._asdict()) >= Likeness.SAME
    ]


def _usable(desk: Desk, rows: list[DeliveryRow]) -> list[DeliveryRow]:
    """With the places that have been found since, and without a vehicle or depot that has gone."""
    vehicles, depots = all_vehicles(desk.db), all_depots(desk.db)
    lost = [(at, place) for at, row in enumerate(rows) if not row.located for place in unlocated_places(row)]
    matches = look_up(desk, (place.addressee(rows[at]) for at, place in lost)) if lost else {}
    for at, place in lost:
        if found := matches[place.addressee(rows[at])].sure:
            rows[at] = rows[at]._replace(**place.fields(found.point))
    for at, row in enumerate(rows):
        if row.pinned_vehicle_id and row.pinned_vehicle_id not in vehicles:
            rows[at] = row = row._replace(pinned_vehicle_id=None)
        if row.depot_id and row.depot_id not in depots:
            rows[at] = row._replace(depot_id=None)
    return rows


def what_is_lacking(desk: Desk, date: str) -> Message | None:
    """A note on a date that has yet to get its standing orders, or has no orders at all."""
    if awaited := count_awaited(desk, date):
        return Say.AWAITED(orders=counted(awaited, "standing order"))
    if count_deliveries(desk.db, date):
        return None
    if dates := unfinished_dates(desk.db):
        return Message(f"This date has no deliveries. Unfinished ones are on {some(dates[::-1])}.")
    return Message("This date has no deliveries.")
