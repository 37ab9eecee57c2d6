"""Booking an order on another date. Closing, moving by hand and late reports all go through here.

The order stays the same one, with its link and its attempts. Its old booking ends, and says where it went.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from data.records.deliveries import bookings_of, delivery_ids, put_deliveries
from data.records.orders import BOOKING_FIELDS, RESET_WHEN_CARRIED, DeliveryRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.day.following import follow_edits, make_way, remove_deliveries
from dispatch.day.model.day import Day
from dispatch.day.views.results import Carried
from dispatch.records.delivery_rows import NO_PICKUP
from dispatch.records.identity import for_one_door, id_with_suffix
from dispatch.records.messages import Say as Regulars
from dispatch.records.occurrences import standing_orders_of
from dispatch.records.rests import is_partly_taken
from dispatch.week.messages import Say
from dispatch.week.remainders import remainders_of

_DEFAULTS = DeliveryRow._field_defaults
_NEW_BOOKING = {
    name: _DEFAULTS[name]
    for name in (*BOOKING_FIELDS, "attempts")
    if name not in ("date", "id", "order_key", "sample")
}
_RESET = {name: _DEFAULTS[name] for name in RESET_WHEN_CARRIED}
_CHANGED_BY_CARRYING = (*RESET_WHEN_CARRIED, *NO_PICKUP, "kind", "depot_id")
_TOLD_BY_A_VISIT = ("attempt", "status_note", *NO_PICKUP, "kind", "depot_id")


class Rebooking(NamedTuple):
    old: DeliveryRow
    new: DeliveryRow

    def chosen_by_hand(self) -> "Rebooking":
        """Return it with the new date fixed, so that planning leaves the order there."""
        return Rebooking(self.old, self.new._replace(date_fixed=self.new.has_range))

    def as_result(self, usual_date: str) -> Carried:
        new_id = None if self.new.id == self.old.id else self.new.id
        to_date = None if self.new.date == usual_date else self.new.date
        return Carried(delivery_id=self.old.id, attempt=self.new.attempt, new_id=new_id, to_date=to_date)


def next_bookings(desk: Desk, day: Day, rows: Sequence[DeliveryRow], to_date: str) -> list[Rebooking]:
    """Work out how these orders of the day will be booked on `to_date`. The day gets the notes on that.

    Only the sample deliveries of that date are touched: they make way for the user's own.
    """
    if not rows:
        return []
    if not any(row.sample for row in rows):
        day.notes += make_way(desk, [to_date])
    regulars = standing_orders_of(desk, to_date)
    held = {*delivery_ids(desk.db, to_date), *(row.id for row in regulars)}
    bookings = [
        Rebooking(row, booked_anew(desk, day, row, to_date)._replace(**ids))
        for row, ids in zip(rows, _ids_beside(held, rows), strict=True)
    ]
    if twice := [row.id for row, _ in for_one_door(rows, regulars)]:
        day.notes.append(Regulars.CARRIED_BESIDE_STANDING(date=to_date, ids=some(dict.fromkeys(twice))))
    if renamed := [f"{old.id} is {new.id}" for old, new in bookings if new.id != old.id]:
        day.notes.append(Say.RENAMED(date=to_date, names=some(renamed, 3)))
    return bookings


def rescheduled(rows: Sequence[DeliveryRow], to_date: str, held: Iterable[str]) -> list[DeliveryRow]:
    """Return flexible orders as they would be on another of their days, whose orders have the ids `held`.

    Unlike a carried order, each stays as it is, since nobody had counted on its date.
    """
    anew: dict[str, Any] = {"date": to_date, "status": "pending", "forced": False, "not_before_s": None}
    return [row._replace(**anew, **ids) for row, ids in zip(rows, _ids_beside(held, rows), strict=True)]


def reschedule(desk: Desk, to_dates: Iterable[tuple[DeliveryRow, str]]) -> list[Rebooking]:
    """Book flexible orders on other dates, and take them off the routes that they are on."""
    by_date = defaultdict(list)
    bookings: list[Rebooking] = []
    for row, to_date in to_dates:
        by_date[to_date].append(row)
    if not by_date:
        return []
    make_way(desk, by_date)
    for to_date, rows in by_date.items():
        held = [*delivery_ids(desk.db, to_date), *(row.id for row in standing_orders_of(desk, to_date))]
        bookings += map(Rebooking, rows, rescheduled(rows, to_date, held))
    replace_bookings(desk, bookings)
    return bookings


def _ids_beside(others: Iterable[str], rows: Sequence[DeliveryRow]) -> Iterator[dict[str, Any]]:
    """Yield the `id` and `own_id` that each order gets on a date whose orders have these other ids."""
    held = set(others)
    taken = held | {row.own_id or row.id for row in rows}
    for row in rows:
        name = own_id = row.own_id or row.id
        if name in held:
            keeps_its_suffix = row.own_id and row.id not in taken
            name = row.id if keeps_its_suffix else id_with_suffix(own_id, row.date, taken)
        held.add(name)
        taken.add(name)
        yield {"id": name, "own_id": None if name == own_id else own_id}


def stays_listed(desk: Desk, day: Day, row: DeliveryRow) -> bool:
    """Whether the date keeps a line for an order that leaves it. A date to come just loses the order."""
    return bool(row.aboard_vehicle_id or row.attempts) or day.plan.closed or day.date <= desk.today()


def replace_bookings(desk: Desk, bookings: Sequence[Rebooking]) -> None:
    """Store each new booking in the place of the old one, which leaves no trace on its date."""
    history = bookings_of(desk.db, (old.order_key for old, _ in bookings if old.carried_from))
    put_deliveries(
        desk.db,
        (
            earlier._replace(carried_to=new.date)
            for old, new in bookings
            for earlier in history.get(old.order_key, ())
            if earlier.carried_to == old.date
        ),
    )
    put_deliveries(desk.db, (new for _, new in bookings))
    for date in sorted({old.date for old, _ in bookings}):
        remove_deliveries(desk, date, [old.id for old, _ in bookings if old.date == date])


def later_bookings(desk: Desk, row: DeliveryRow) -> list[DeliveryRow]:
    return [each for each in bookings_of(desk.db, [row.order_key])[row.order_key] if each.date > row.date]


def refuse_if_tried_since(row: DeliveryRow, later: Sequence[DeliveryRow]) -> None:
    for booking in later:
        if booking.attempts or booking.carried_to:
            raise DispatchError(f"{row.id} has been tried again or carried on since, on {booking.date}.")


def tell_later_date(desk: Desk, day: Day, visited: DeliveryRow, later: DeliveryRow) -> None:
    """Follow news of a visit to an order that had gone on. If it was delivered, it leaves its later date.

    A part that was not taken goes there in its place, if no closing is left to offer that.
    """
    if visited.status == "delivered":
        replace_bookings(desk, [Rebooking(later, taken_back(day.deliveries[visited.id], later))])
        if day.plan.closed and is_partly_taken(visited):
            rests = list(remainders_of(day, [visited]).values())
            put_deliveries(desk.db, (new for _, new in next_bookings(desk, day, rests, later.date)))
    elif later.unfinished and not later.attempts:
        anew = booked_anew(desk, day, visited, later.date)
        put_deliveries(desk.db, [later._replace(**{name: getattr(anew, name) for name in _TOLD_BY_A_VISIT})])
        if anew.kind != later.kind:
            follow_edits(desk, deliveries=[(later.date, later.id)])


def taken_back(earlier: DeliveryRow, latest: DeliveryRow) -> DeliveryRow:
    """Return the earlier booking as if the order had not gone on, but with what has been edited since."""
    as_then = {name: getattr(earlier, name) for name in (*BOOKING_FIELDS, "attempts", *_CHANGED_BY_CARRYING)}
    return latest._replace(**as_then)._replace(carried_to=None)


def booked_anew(desk: Desk, day: Day, row: DeliveryRow, to_date: str) -> DeliveryRow:
    """Return the order as it begins on `to_date`, under the id that it has now."""
    note = row.note or (row.attempts[-1].note if row.attempts else None)
    fields: dict[str, Any] = _NEW_BOOKING | {
        "date": to_date,
        "attempt": row.next_attempt,
        "status_note": note,
    }
    if stays_listed(desk, day, row):
        fields |= _RESET | _whereabouts(day, row) | {"carried_from": day.date}
    elif (origin := row.carried_from or day.date) != to_date:
        fields["carried_from"] = origin
    return row._replace(**fields)


def _whereabouts(day: Day, row: DeliveryRow) -> dict[str, Any]:
    """A parcel that has been in a vehicle waits at that vehicle's depot, and is delivered from there."""
    last_visitor = row.attempts[-1].vehicle_id if row.attempts else None
    holder = day.vehicles.get(row.aboard_vehicle_id or last_visitor or "")
    if row.kind == "pickup" or row.awaits_pickup or not holder:
        return {}
    return NO_PICKUP | {"kind": "delivery", "depot_id": holder.depot_id}
