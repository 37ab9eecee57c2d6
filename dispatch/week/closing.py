"""`close_day`: what failed or was not served goes to another date, or is given up."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import get_args

from data.records.deliveries import put_deliveries
from data.records.orders import DeliveryRow
from data.records.sample import has_real_orders
from data.reporting.reports import conflicts, waiting_reports
from dispatch.core.arguments import Count, Date, Time
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.core.tools import tool
from dispatch.core.wording import counted, did, in_counting_order
from dispatch.day.changes import commit
from dispatch.day.model import progress
from dispatch.day.model.day import Day
from dispatch.day.model.reports import report_as_planned
from dispatch.day.model.route import StoredRoute, delivery_ids
from dispatch.day.planning.apply_solution import retime
from dispatch.day.repository import load_day
from dispatch.day.tools.arguments import refuse_date_to_come
from dispatch.day.views.hand_in import hand_in, left_aboard
from dispatch.day.views.results import Closed, Remainder
from dispatch.records.messages import Say as Regulars
from dispatch.records.occurrences import count_awaited
from dispatch.records.rests import is_partly_taken
from dispatch.week.bookings import Rebooking, next_bookings
from dispatch.week.calendar import Calendar
from dispatch.week.leftovers import Fate, fates_of, write_off
from dispatch.week.messages import Say
from dispatch.week.remainders import remainders_of


@tool("Close the day", writes=True, idempotent=True, open_world=True)
def close_day(
    desk: Desk,
    date: Date,
    to_date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    leftovers: Fate | None = None,
    choices: dict[str, Fate] | None = None,
) -> Closed:
    """End a day. Its failed and unreported orders, and what customers returned, are carried to another date,
    written off, or counted as done as planned.

    Args:
        to_date: Default: each order's next allowed working day
        leftovers: Default carry. Required if a route went out and reported nothing: ask the user
        choices: Exceptions, by order id
    """
    if to_date and to_date <= date:
        raise DispatchError(f"What is left of {date} can only move to a later date.")
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = load_day(desk, date, now)
        went_out = [vehicle_id for vehicle_id in day.stored_rows if day.went_out(vehicle_id)]
        live, day.clock = day.clock.live, replace(day.clock, live=None)  # only what was reported counts
        day.load_all()
        if not day.deliveries:
            raise DispatchError(f"{date} has no deliveries, so there is nothing to close.")
        if not leftovers:
            _ask_after_silent_routes(map(day.route, went_out), choices or {})
        for vehicle_id in went_out:
            if not day.routes[vehicle_id].left:
                day.depart(vehicle_id, "sheet")
        fates = fates_of(day, leftovers or "carry", choices or {})
        rests = remainders_of(day, filter(is_partly_taken, day.find(fates)))
        rests_going = [rests[name] for name in rests if fates[name] == "carry"]
        to_carry, written_off, done = (
            [name for name in fates if fates[name] == each and name not in rests] for each in get_args(Fate)
        )
        if done and not now:
            refuse_date_to_come(desk, date)
        report_as_planned(day, done, desk.name, live)
        calendar = Calendar(desk, date)
        going = _by_next_date(desk, day, [*day.find(to_carry), *rests_going], to_date, calendar)
        _note_doubts(desk, day, [row for rows in going.values() for row in rows], fates)

        bookings = [each for later, rows in going.items() for each in next_bookings(desk, day, rows, later)]
        if to_date:
            bookings = [each.chosen_by_hand() for each in bookings]
        to_date = to_date or calendar.next_working_day()
        aboard = left_aboard(day.deliveries.values(), to_come=())
        end_routes(day)
        write_off(day, written_off)
        carried = [each for each in bookings if each.old.id in day.deliveries]
        for old, new in carried:
            day.put_delivery(day.deliveries[old.id]._replace(carried_to=new.date))
        day.plan = day.plan._replace(closed=True)
        remainders = _remainders(rests, bookings)
        told = _deeds(carried, written_off, done, remainders)
        summary = f"{did('close', dry_run)} {date}: {', '.join(told) or f'0 deliveries carried to {to_date}'}"
        change = commit(desk, day, write, summary)
        put_deliveries(desk.db, (new for _, new in bookings))
        hand_ins = (
            hand_in(day, name, aboard[name]).as_result() for name in sorted(day.routes, key=in_counting_order)
        )
        return Closed(
            **dict(change),
            to_date=to_date,
            carried=[each.as_result(to_date) for each in carried],
            written_off=written_off or None,
            done=done or None,
            remainders=remainders or None,
            hand_ins=list(filter(None, hand_ins)) or None,
        )


def _remainders(rests: Mapping[str, DeliveryRow], bookings: list[Rebooking]) -> list[Remainder]:
    booked = {old.id: new for old, new in bookings}
    return [
        Remainder(
            delivery_id=name,
            new_id=booked[rest.id].id if rest.id in booked else None,
            to_date=booked[rest.id].date if rest.id in booked else None,
            units=rest.units,
            items=dict(rest.items) or None,
            cash=rest.cash,
        )
        for name, rest in rests.items()
    ]


def _deeds(
    carried: list[Rebooking], written_off: list[str], done: list[str], remainders: list[Remainder]
) -> list[str]:
    """Say how many orders and remainders met each fate, and name the remainders."""
    counts = Counter(f"carried to {new.date}" for _, new in carried)
    counts |= {"written off": len(written_off), "done as planned": len(done)}
    rests = defaultdict(list)
    for each in remainders:
        rests[f"carried to {each.to_date}" if each.to_date else "written off"].append(each.delivery_id)
    return [
        *(f"{counted(number, 'delivery')} {deed}" for deed, number in counts.items()),
        *(f"the rest of {some(ids, 3)} {deed}" for deed, ids in rests.items()),
    ]


def end_routes(day: Day) -> None:
    """Each vehicle goes home from its last finished stop, and unloads."""
    for delivery_id, vehicle_id in day.serving.items():
        day.put_delivery(day.deliveries[delivery_id]._replace(last_vehicle_id=vehicle_id))
    for vehicle_id, route in list(day.routes.items()):
        if not any(stop.delivery_id for stop in route.done):
            day.clear(vehicle_id)
        elif route.open_ids:
            day.take_off(route.open_ids)
            day.put(progress.go_home(route))
    retime(day)
    for route in list(day.routes.values()):
        day.put(progress.presume(route, route.row.return_s), timed=True)
    for row in list(day.deliveries.values()):
        not_retried = row.unfinished and row.attempts and row.attempts[-1].status == "failed"
        day.put_delivery(row._replace(aboard_vehicle_id=None, status="failed" if not_retried else row.status))


def _ask_after_silent_routes(routes: Iterable[StoredRoute], choices: Mapping[str, Fate]) -> None:
    """Refuse to guess what became of a route that went out and of which no stop was reported."""
    unknown = {
        route.vehicle_id: len(ids)
        for route in routes
        if not delivery_ids(route.done) and (ids := set(route.open_ids).difference(choices))
    }
    if unknown:
        vehicles = some(sorted(unknown, key=in_counting_order))
        raise DispatchError(
            Say.WHAT_HAPPENED(vehicles=vehicles, orders=counted(sum(unknown.values()), "order"))
        )


def _by_next_date(
    desk: Desk, day: Day, rows: list[DeliveryRow], to_date: str | None, calendar: Calendar
) -> dict[str, list[DeliveryRow]]:
    """Unless a date is given, each goes to the next working day that its range and its weekdays allow."""
    going, usual = defaultdict(list), to_date or calendar.next_working_day()
    for row in rows:
        if not to_date and (row.has_range or row.weekdays):
            going[calendar.next_working_day(row._replace(pinned_vehicle_id=None))].append(row)
        else:
            going[usual].append(row)
    return {later: _that_can_go(desk, day, going[later], later) for later in sorted(going)}


def _that_can_go(desk: Desk, day: Day, rows: list[DeliveryRow], to_date: str) -> list[DeliveryRow]:
    """Leave out the sample deliveries if `to_date` has real ones."""
    if rows and date_is_closed(desk, to_date):
        raise DispatchError(f"{to_date} is closed too. Choose a later date to carry them to.")
    own = [row for row in rows if not row.sample]
    if own != rows and has_real_orders(desk.db, to_date):
        day.notes.append(Say.SAMPLES_NOT_CARRIED(date=to_date))
        return own
    return rows


def _note_doubts(desk: Desk, day: Day, carried: list[DeliveryRow], leftovers: Collection[str]) -> None:
    if awaited := count_awaited(desk, day.date):
        day.notes.append(Regulars.NEVER_ADDED(orders=counted(awaited, "standing order"), date=day.date))
    if unreported := [row.id for row in carried if row.id in day.serving]:
        day.notes.append(Say.NEVER_REPORTED(ids=some(unreported)))
    unapplied = conflicts(desk.db) + waiting_reports(desk.db)
    in_doubt = {report.delivery_id for report in unapplied if report.date == day.date}
    if unsettled := [name for name in leftovers if name in in_doubt]:
        day.notes.append(Say.REPORTS_UNSETTLED(ids=some(unsettled)))
