"""`mark_vehicle_out_of_service` and `return_vehicle_to_service`."""

from data.day import plans
from data.records.deliveries import unfinished_dates
from data.records.fleet import (
    Outage,
    VehicleDay,
    all_outages,
    end_outages,
    put_outage,
    put_vehicle_day,
    put_vehicles,
    vehicle_days,
    vehicles_on,
)
from dispatch.core.arguments import Count, Date, Id, Latitude, Longitude, Text, Time
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk, Write
from dispatch.core.errors import DispatchError
from dispatch.core.lookup import find_vehicle
from dispatch.core.tools import tool
from dispatch.core.wording import counted, stated
from dispatch.day.changes import commit, open_day
from dispatch.day.model import progress
from dispatch.day.model.route import Point
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.repository import Now
from dispatch.day.views.results import Change, ServiceChange
from dispatch.places.plausibility import point_fault


@tool("Take a vehicle out of service", writes=True, idempotent=True, open_world=True)
def mark_vehicle_out_of_service(
    desk: Desk,
    vehicle_id: Id,
    reason: Text | None = None,
    date: Date | None = None,
    until: Date | None = None,
    lat: Latitude | None = None,
    lon: Longitude | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> ServiceChange:
    """Take a vehicle out of service, as for a breakdown. Then pass its orphaned_deliveries to
    reassign_deliveries.

    Args:
        date: First date; default at once
        until: Last date; default until it is returned
        lat: With lon, where it stands; default its last stop
    """
    if (lat is None) != (lon is None):
        raise DispatchError("A place needs both lat and lon.")
    with desk.write(dry_run=dry_run) as write:
        find_vehicle(desk, vehicle_id)
        since = date or _present_date(desk, vehicle_id, now)
        if until and until < since:
            raise DispatchError(f"`until` ({until}) is before the first date out of service ({since}).")
        outage = Outage(vehicle_id, since, until, reason or None)
        main = date or _main_date(desk, vehicle_id, _planned_dates(desk, outage), since)
        desk.expect_revision(main, expected_revision)
        return begin_outage(desk, write, outage, now, None if lat is None or lon is None else (lat, lon))


def begin_outage(desk: Desk, write: Write, outage: Outage, now: Now, point: Point | None) -> ServiceChange:
    """Store the outage and bring the plans that it reaches in step. `point` is where the vehicle stands."""
    put_outage(desk.db, outage)
    if desk.db.journal.changes():
        desk.touch(*filter(outage.covers, unfinished_dates(desk.db)))
    summary = f"{outage.vehicle_id} is out of service from {outage.since}"
    summary += f" to {outage.until}" if outage.until else ""
    summary += f" ({outage.reason})" if outage.reason else ""
    dates = _planned_dates(desk, outage)
    return _follow(desk, write, outage.vehicle_id, dates, stated(summary, write.dry_run), now, point)


def _planned_dates(desk: Desk, outage: Outage) -> list[str]:
    return [each for each in plans.open_plans(desk.db, outage.since) if outage.covers(each)]


@tool("Return a vehicle to service", writes=True, idempotent=True, open_world=True)
def return_vehicle_to_service(
    desk: Desk,
    vehicle_id: Id,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> ServiceChange:
    """Put a vehicle back in service. It delivers what it still holds.

    Args:
        date: Default at once
    """
    with desk.write(dry_run=dry_run) as write:
        vehicle = find_vehicle(desk, vehicle_id)
        since = date or _first_date_out(desk, vehicle_id, _present_date(desk, vehicle_id, now))
        dates = plans.open_plans(desk.db, since)
        desk.expect_revision(date or _main_date(desk, vehicle_id, dates, since), expected_revision)
        end_outages(desk.db, vehicle_id, since)
        if not date:
            end_outages(desk.db, vehicle_id, max(since, desk.today()))
        if not vehicles_on(desk.db, since)[vehicle_id].active:
            _keep_off_before(desk, vehicle_id, since)
            put_vehicles(desk.db, [vehicle._replace(active=True)])
            if exception := vehicle_days(desk.db, since).get(vehicle_id):
                put_vehicle_day(desk.db, exception._replace(active=None))
        if desk.db.journal.changes():
            desk.touch(*(each for each in unfinished_dates(desk.db) if each >= since))
        summary = f"{vehicle_id} is in service from {since}"
        return _follow(desk, write, vehicle_id, dates, stated(summary, dry_run), now, None)


def _keep_off_before(desk: Desk, vehicle_id: str, since: str) -> None:
    """Its own record speaks for every date, so the earlier plans that do without it get an exception."""
    for date in plans.open_plans(desk.db, first_open_date(desk)):
        usual = vehicle_days(desk.db, date).get(vehicle_id, VehicleDay(date, vehicle_id))
        if date < since and usual.active is None and not find_vehicle(desk, vehicle_id).active:
            put_vehicle_day(desk.db, usual._replace(active=False))


def _present_date(desk: Desk, vehicle_id: str, now: str | None) -> str:
    """The date in progress for this vehicle. A caller that gives the time means the route that it is on."""
    present = first_open_date(desk, vehicle_id)
    on_the_road = (
        now
        and vehicle_id not in plans.routes_on(desk.db, present)
        and plans.last_date_out(desk.db, vehicle_id)
    )
    return min(present, on_the_road or present)


def _first_date_out(desk: Desk, vehicle_id: str, present: str) -> str:
    outages = [outage for outage in all_outages(desk.db) if outage.vehicle_id == vehicle_id]
    starts = (max(present, outage.since) for outage in outages if outage.covers(max(present, outage.since)))
    return min(starts, default=present)


def _main_date(desk: Desk, vehicle_id: str, dates: list[str], default: str) -> str:
    """The date meant by `now`, the place and expected_revision: that of its current or next route."""
    routes = {date: row for date in sorted(dates) if (row := plans.routes_on(desk.db, date).get(vehicle_id))}
    on_the_road = [date for date, row in routes.items() if row.progress]
    present = first_open_date(desk, vehicle_id)
    return present if present in routes else next(iter([*on_the_road[-1:], *routes]), default)


def _follow(
    desk: Desk,
    write: Write,
    vehicle_id: str,
    dates: list[str],
    summary: str,
    now: Now,
    point: Point | None,
) -> ServiceChange:
    orphans: dict[str, list[str]] = {}
    changes: list[Change] = []
    main = _main_date(desk, vehicle_id, dates, "")
    for date in sorted(dates):
        plans.doubt_reasons(desk.db, date, plans.VEHICLE_REASONS)
        if vehicle_id not in plans.routes_on(desk.db, date):
            continue
        day = open_day(desk, date, now if date == main else None)
        if point and (fault := point_fault(point, [day.depot_point(vehicle_id)])):
            raise DispatchError(f"The place of the breakdown {fault}.")
        driving = not day.route(vehicle_id).stranded
        if found := follow_service(day, vehicle_id, point if date == main else None):
            orphans[date] = found
        if driving and day.routes[vehicle_id].stranded:
            day.put(progress.note_setback(day.routes[vehicle_id], ("breakdown", summary)), timed=True)
        changes.append(commit(desk, day, write, summary))
    if orphans:
        summary += f"; {counted(sum(map(len, orphans.values())), 'delivery')} to reassign"
    write.summary = summary
    return ServiceChange(
        vehicle_id=vehicle_id,
        dry_run=write.dry_run,
        summary=summary,
        orphaned_deliveries=orphans,
        changes=changes,
    )
