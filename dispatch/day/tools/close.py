"""`close_day`: what failed or was not served moves to another date."""

from itertools import count

from data.deliveries import DeliveryRow, deliveries_on, delivery_ids, put_deliveries
from data.plans import get_plan
from dispatch.day.model.clock import days_after
from dispatch.day.model.day import Day
from dispatch.day.repository import store, trimmed
from dispatch.day.views.results import Carried, Closed
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.fields import Count, Date, Time
from dispatch.saving.sample import remove_sample_day
from dispatch.tools import tool
from dispatch.wording import counted

_FRESH = (
    *("status", "started_at", "finished_at", "pinned_vehicle_id", "aboard_vehicle_id", "forced", "ready_at"),
    "carried_to",
)


@tool(writes=True, destructive=True, idempotent=True)
def close_day(
    desk: Desk,
    date: Date,
    to_date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Closed:
    """End a day: failed and unreported deliveries move to to_date (default: the next) under the same id.
    The day's record stays.
    """
    to_date = to_date or days_after(date, 1)
    if to_date <= date:
        raise DispatchError(f"to_date must be after {date}.")
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = Day(desk, date, now)
        day.load_all()
        if not day.deliveries:
            raise DispatchError(f"{date} has no deliveries, so there is nothing to close.")
        rows = [
            row
            for row in day.deliveries.values()
            if row.unfinished or (row.status == "failed" and not row.carried_to)
        ]
        if rows and (target := get_plan(desk.db, to_date)) and target.closed:
            raise DispatchError(f"{to_date} is closed too. Give a later to_date.")
        rows = _apart_from_samples(day, rows, to_date)
        if unreported := [row.id for row in rows if row.id in day.serving and row.status != "failed"]:
            day.notes.append(
                f"On a route but never reported, so carried as not delivered: {some(unreported)}."
            )
        _end_routes(day)
        carried = _carry(day, rows, to_date)
        day.plan = day.plan._replace(closed=True)
        change = store(day, write, f"Closed {date}: {counted(len(rows), 'delivery')} carried to {to_date}")
        return trimmed(desk, Closed(**dict(change), to_date=to_date, carried=carried))


def _apart_from_samples(day: Day, rows: list[DeliveryRow], to_date: str) -> list[DeliveryRow]:
    """Sample deliveries do not move in with real ones, and make way for them."""
    own = [row for row in rows if not row.sample]
    if own != rows and any(not row.sample for row in deliveries_on(day.desk.db, to_date)):
        day.notes.append(f"The sample deliveries were not carried, since {to_date} has real ones.")
        return own
    if own and own == rows and remove_sample_day(day.desk, to_date):
        day.notes.append(f"Removed the sample deliveries of {to_date}.")
    return rows


def _end_routes(day: Day) -> None:
    """Each vehicle goes home from its last finished stop, and unloads."""
    day.now = 0
    for vehicle_id, run in list(day.runs.items()):
        if not any(stop.delivery_id for stop in run.done):
            day.clear(vehicle_id)
        elif run.steps:
            day.take_off(run.open_ids)
            day.put(run.changed(run.done, from_s=run.last_known_s, rested=True))
    for row in list(day.deliveries.values()):
        if row.aboard_vehicle_id:
            day.update(row.id, aboard_vehicle_id=None)


def _carry(day: Day, rows: list[DeliveryRow], to_date: str) -> list[Carried]:
    taken, moved = set(delivery_ids(day.desk.db, to_date)), []
    wanted = {row.id for row in rows}
    fresh = {name: DeliveryRow._field_defaults[name] for name in _FRESH}
    for row in rows:
        new_id = row.id
        if new_id in taken:
            names = (f"{row.id[:80]}-{day.date}" + (f"-{number}" if number else "") for number in count())
            new_id = next(name for name in names if name not in taken and name not in wanted)
        taken.add(new_id)
        attempt = row.attempt + (row.status == "failed")
        moved.append(row._replace(**fresh, date=to_date, id=new_id, attempt=attempt, carried_from=day.date))
        day.update(row.id, carried_to=to_date)
    put_deliveries(day.desk.db, moved)
    pairs = list(zip(rows, moved, strict=True))
    if renamed := [f"{old.id} is {new.id}" for old, new in pairs if old.id != new.id]:
        day.notes.append(f"{to_date} has other deliveries with these ids, so there {some(renamed, 3)}.")
    return [
        Carried(delivery_id=old.id, attempt=new.attempt, new_id=None if new.id == old.id else new.id)
        for old, new in pairs
    ]
