"""`move_delivery`: to another place on the day's routes, or to another date."""

from collections.abc import Sequence
from functools import partial

from data.day.plans import get_plan
from data.records.deliveries import bookings_of, deliveries_on, put_deliveries
from data.records.orders import DeliveryRow
from data.records.sample import has_real_orders
from dispatch.core.arguments import Count, Date, Id, Positive, Time
from dispatch.core.dates import date_is_closed, first_open_date, is_day_off
from dispatch.core.desk import Desk, Write
from dispatch.core.errors import DispatchError, refusal_of, some
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.wording import did
from dispatch.day.changes import commit
from dispatch.day.messages import Say as Routes
from dispatch.day.model.day import Day
from dispatch.day.repository import load_day
from dispatch.day.tools.arguments import Ids, RouteId, date_of
from dispatch.day.tools.move import move_on_routes
from dispatch.day.views.results import Carried, Change
from dispatch.day.views.wording import named
from dispatch.records.occurrences import book_named
from dispatch.week.bookings import Rebooking, next_bookings, replace_bookings, stays_listed, taken_back
from dispatch.week.messages import Say
from dispatch.week.status import update_delivery_status


class Moved(Change):
    to_date: str | None = None  # if the orders went to another date, like the next
    moved: list[Carried] | None = None


@tool("Move deliveries", writes=True, open_world=True)
def move_delivery(
    desk: Desk,
    delivery_id: Ids,
    route_id: RouteId | None = None,
    position: Positive | None = None,
    vehicle_id: Id | None = None,
    unassign: bool = False,
    force: bool = False,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    to_date: Date | None = None,
) -> Moved:
    """Move orders by hand to a route_id or vehicle_id, to a position in their own route, or to another day.
    dry_run shows cost and violations.

    Args:
        unassign: Take them off their route instead
        force: Accept wrong times or stop order
        to_date: Postpone or bring forward, which fixes the date; also a standing order's one `date`
    """
    if bool(route_id or vehicle_id or position or to_date) == unassign or (to_date and route_id):
        raise DispatchError(
            "Give where to (route_id, vehicle_id or position), or else to_date with or without a vehicle_id, "
            "or else unassign=true."
        )
    date, ids = date_of(desk, date, route_id, delivery_id), list(dict.fromkeys(delivery_id))
    place = partial(
        move_on_routes,
        desk,
        route_id=route_id,
        vehicle_id=vehicle_id,
        position=position,
        force=force,
        dry_run=dry_run,
    )
    if not to_date:
        return Moved(**dict(place(date, ids, now=now, expected_revision=expected_revision)))
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        moved = move_to_date(desk, write, date, ids, to_date, now)
        if vehicle_id or position:
            new_ids = [each.new_id or each.delivery_id for each in moved.moved or ()]
            _add_placing(moved, place(to_date, new_ids, now=None, expected_revision=None))
            write.summary = moved.summary
        return moved


def _add_placing(moved: Moved, placed: Change) -> None:
    """Make the result that of both dates, so that its price is that of the whole move."""
    moved.summary += f", at {placed.summary.rpartition(' to ')[2]}"
    moved.notes = [note for note in moved.notes if note.code != Say.TO_PLACE.code] + placed.notes
    for name in ("added_km", "added_min", "added_cost"):
        setattr(moved, name, round(getattr(moved, name) + getattr(placed, name), 2))
    for name in ("changed_routes", "violations", "at_risk", "reprint"):
        getattr(moved, name).extend(getattr(placed, name))


def move_to_date(
    desk: Desk, write: Write, date: str, ids: Sequence[str], to_date: str, now: str | None = None
) -> Moved:
    """Take the orders off their date and its routes, and book them on `to_date`."""
    _refuse_date(desk, date, to_date)
    book_named(desk, date, ids)
    day = load_day(desk, date, now)
    rows = day.find(ids)
    history = bookings_of(desk.db, (row.order_key for row in rows))
    causes = {row.id: _why_it_stays(desk, day, history[row.order_key], to_date) for row in rows}
    if refused := {name: cause for name, cause in causes.items() if cause}:
        raise refusal_of(refused)

    were_there = {
        each.order_key: each for row in rows for each in history[row.order_key] if each.date == to_date
    }
    returning = [
        Rebooking(row, taken_back(were_there[row.order_key], row)).chosen_by_hand()
        for row in rows
        if row.order_key in were_there
    ]
    going = [row for row in rows if row.order_key not in were_there]
    bookings = [each.chosen_by_hand() for each in next_bookings(desk, day, going, to_date)]
    _end_bookings(day, rows, to_date)
    change = commit(desk, day, write, f"{did('move', write.dry_run)} {named(ids)} from {date} to {to_date}")

    put_deliveries(desk.db, (new for old, new in bookings if stays_listed(desk, day, old)))
    replace_bookings(desk, [each for each in bookings if not stays_listed(desk, day, each.old)])
    if returning:
        _reopen(desk, returning, to_date)
    change.notes += _notes_on(desk, to_date, [new for _, new in bookings + returning])
    return Moved(
        **dict(change), to_date=to_date, moved=[each.as_result(to_date) for each in bookings + returning]
    )


def _refuse_date(desk: Desk, date: str, to_date: str) -> None:
    if to_date == date:
        raise DispatchError(Say.SAME_DATE(date=date))
    if date_is_closed(desk, to_date):
        raise DispatchError(Say.DATE_IS_CLOSED(date=to_date))
    if to_date < first_open_date(desk) <= date:
        raise DispatchError(Say.DATE_IS_OVER(date=to_date))


def _why_it_stays(desk: Desk, day: Day, bookings: list[DeliveryRow], to_date: str) -> Message | None:
    """An order's bookings stay in the order of their dates, so it cannot go to before one that is kept."""
    row = day.deliveries[next(each.id for each in bookings if each.date == day.date)]
    if row.carried_to:
        return Say.GONE_ON(delivery_id=row.id, date=row.date, to_date=bookings[-1].date)
    if row.status in ("delivered", "cancelled"):
        return Say.NOT_OPEN(delivery_id=row.id, date=row.date, status=row.status)
    if (route := day.routes.get(day.serving.get(row.id, ""))) and route.row.locked:
        return Routes.LOCKED(route_id=route.row.id)
    if row.sample and has_real_orders(desk.db, to_date):
        return Say.SAMPLES_STAY(date=to_date)
    kept = bookings if stays_listed(desk, day, row) else bookings[:-1]
    if kept and to_date < kept[-1].date:
        return Say.ONLY_LATER(delivery_id=row.id, date=kept[-1].date)
    return None


def _end_bookings(day: Day, rows: Sequence[DeliveryRow], to_date: str) -> None:
    """A failed order stays failed on its date. A parcel that is in a vehicle rides on until the depot."""
    for row in rows:
        ended = row._replace(carried_to=to_date, last_vehicle_id=day.serving.get(row.id), promised=False)
        day.put_delivery(ended._replace(status="moved") if row.unfinished else ended)
    day.take_off([row.id for row in rows])
    aboard = {
        row.id: row.aboard_vehicle_id for row in day.find(row.id for row in rows) if row.aboard_vehicle_id
    }
    if aboard:
        day.notes.append(Say.STILL_ABOARD(vehicles=some(sorted({*aboard.values()})), ids=some(aboard)))


def _reopen(desk: Desk, returning: Sequence[Rebooking], date: str) -> None:
    """These come back to a date that still lists them, and a vehicle that still has one takes it along."""
    replace_bookings(desk, returning)
    update_delivery_status(desk, [new.id for _, new in returning], "pending", date=date)


def _notes_on(desk: Desk, to_date: str, rows: list[DeliveryRow]) -> list[Message]:
    notes, ids = [], [row.id for row in rows]
    if outside := [row.id for row in rows if not row.may_go_on(to_date)]:
        notes.append(Say.OUTSIDE_THEIR_DAYS(date=to_date, ids=some(outside)))
    waiting = [row.id for row in deliveries_on(desk.db, to_date, ids) if row.status == "pending"]
    if waiting and get_plan(desk.db, to_date):
        notes.append(Say.TO_PLACE(date=to_date, ids=some(waiting)))
    if is_day_off(desk, to_date):
        notes.append(Say.NO_WORKING_DAY(date=to_date))
    return notes
