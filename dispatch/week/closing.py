"""`close_day`: what failed or was not served moves to another date."""

from dataclasses import replace
from itertools import count
from typing import Any, get_args

from data.records.deliveries import deliveries_on, delivery_ids, put_deliveries
from data.records.orders import DeliveryRow
from data.reporting.reports import conflicts, waiting_reports
from dispatch.core.arguments import Count, Date, Time
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.core.tools import tool
from dispatch.core.wording import counted, did
from dispatch.day.changes import commit
from dispatch.day.following import remove_sample_day
from dispatch.day.messages import Say
from dispatch.day.model import progress
from dispatch.day.model.day import Day
from dispatch.day.model.reports import report_as_planned
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.leftovers import Fate, fates_of, write_off
from dispatch.day.repository import load_day
from dispatch.day.tools.arguments import refuse_date_to_come
from dispatch.day.views.results import Carried, Closed
from dispatch.records.delivery_rows import NO_PICKUP
from dispatch.records.messages import Say as Regulars
from dispatch.records.occurrences import count_awaited, doubles, standing_orders_of
from dispatch.week.calendar import next_working_day

_FRESH = (
    *("status", "started_s", "attempts", "pinned_vehicle_id", "aboard_vehicle_id", "forced", "ready_at"),
    *("carried_to", "promised", "not_before_s"),
)


@tool("Close the day", writes=True, idempotent=True, open_world=True)
def close_day(
    desk: Desk,
    date: Date,
    to_date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    leftovers: Fate = "carry",
    choices: dict[str, Fate] | None = None,
) -> Closed:
    """End a day. Its failed and unreported orders are carried to another date under the same id, written off,
    or counted as done as planned.

    Args:
        to_date: Default: the next working day
        leftovers: What becomes of them
        choices: Exceptions, by order id
    """
    if to_date and to_date <= date:
        raise DispatchError(f"What is left of {date} can only move to a later date.")
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = load_day(desk, date, now)
        live, day.clock = day.clock.live, replace(day.clock, live=None)  # only what was reported counts
        day.load_all()
        if not day.deliveries:
            raise DispatchError(f"{date} has no deliveries, so there is nothing to close.")
        to_date = to_date or next_working_day(desk, date, day.deliveries.values())
        fates = fates_of(day, leftovers, choices or {})
        to_carry, written_off, done = (
            [name for name in fates if fates[name] == each] for each in get_args(Fate)
        )
        if awaited := count_awaited(desk, date):
            day.notes.append(Regulars.NEVER_ADDED(orders=counted(awaited, "standing order"), date=date))
        if done and not now:
            refuse_date_to_come(desk, date)
        report_as_planned(day, done, desk.name, live)
        rows = day.find(to_carry)
        if rows and date_is_closed(desk, to_date):
            raise DispatchError(f"{to_date} is closed too. Choose a later date to carry them to.")
        rows = _apart_from_samples(desk, day, rows, to_date)
        if unreported := [row.id for row in rows if row.id in day.serving]:
            day.notes.append(Say.NEVER_REPORTED(ids=some(unreported)))
        in_doubt = {
            each.delivery_id for each in conflicts(desk.db) + waiting_reports(desk.db) if each.date == date
        }
        if unsettled := [name for name in fates if name in in_doubt]:
            day.notes.append(Say.REPORTS_UNSETTLED(ids=some(unsettled)))
        _end_routes(day)
        write_off(day, written_off)
        carried = _carry(desk, day, rows, to_date)
        day.plan = day.plan._replace(closed=True)
        deeds = {
            f"carried to {to_date}": [row.id for row in rows],
            "written off": written_off,
            "done as planned": done,
        }
        told = [f"{counted(len(ids), 'delivery')} {deed}" for deed, ids in deeds.items() if ids]
        summary = f"{did('close', dry_run)} {date}: {', '.join(told) or f'0 deliveries carried to {to_date}'}"
        change = commit(desk, day, write, summary)
        return Closed(
            **dict(change),
            to_date=to_date,
            carried=carried,
            written_off=written_off or None,
            done=done or None,
        )


def _apart_from_samples(desk: Desk, day: Day, rows: list[DeliveryRow], to_date: str) -> list[DeliveryRow]:
    """Sample deliveries do not move in with real ones, and make way for them."""
    own = [row for row in rows if not row.sample]
    if own != rows and any(not row.sample for row in deliveries_on(desk.db, to_date)):
        day.notes.append(Say.SAMPLES_NOT_CARRIED(date=to_date))
        return own
    if own and own == rows and remove_sample_day(desk, to_date):
        day.notes.append(Say.SAMPLES_REMOVED(date=to_date))
    return rows


def _end_routes(day: Day) -> None:
    """Each vehicle goes home from its last finished stop, and unloads."""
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


def _from_the_depot(day: Day, shipment: DeliveryRow) -> dict[str, Any]:
    """One that was collected spends the night at the depot of the vehicle that had it last."""
    holder = day.vehicles.get(shipment.aboard_vehicle_id or shipment.attempts[-1].vehicle_id or "")
    return NO_PICKUP | {"kind": "delivery", "depot_id": holder and holder.depot_id}


def _carry(desk: Desk, day: Day, rows: list[DeliveryRow], to_date: str) -> list[Carried]:
    standing = standing_orders_of(desk, to_date) if rows else []
    taken, moved = {*delivery_ids(desk.db, to_date), *(row.id for row in standing)}, []
    wanted = {row.id for row in rows}
    fresh = {name: DeliveryRow._field_defaults[name] for name in _FRESH}
    for row in rows:
        new_id = row.id
        if new_id in taken:
            names = (f"{row.id[:80]}-{day.date}" + (f"-{number}" if number else "") for number in count())
            new_id = next(name for name in names if name not in taken and name not in wanted)
        taken.add(new_id)
        history: dict[str, Any] = fresh | {
            "carried_from": day.date,
            "status_note": day.deliveries[row.id].note,
        }
        if row.kind == "shipment" and not row.awaits_pickup:
            history |= _from_the_depot(day, row)
        moved.append(row._replace(**history, date=to_date, id=new_id, attempt=row.next_attempt))
        day.put_delivery(day.deliveries[row.id]._replace(carried_to=to_date))
    put_deliveries(desk.db, moved)
    pairs = list(zip(rows, moved, strict=True))
    if twice := [row.id for row, _ in doubles(rows, standing)]:
        day.notes.append(Regulars.CARRIED_BESIDE_STANDING(date=to_date, ids=some(dict.fromkeys(twice))))
    if renamed := [f"{old.id} to {new.id}" for old, new in pairs if old.id != new.id]:
        day.notes.append(Say.RENAMED(date=to_date, names=some(renamed, 3)))
    return [
        Carried(delivery_id=old.id, attempt=new.attempt, new_id=None if new.id == old.id else new.id)
        for old, new in pairs
    ]
