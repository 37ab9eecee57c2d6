"""Opening a day to change it, and committing the change with an account of what it comes to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk, Write
from dispatch.core.errors import DispatchError, some
from dispatch.core.wording import in_counting_order
from dispatch.day.messages import Say, in_dry_run
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute, delivery_ids, worsened
from dispatch.day.model.units import km, minutes, money
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.learned import Learner
from dispatch.day.repository import Now, load_day, store_day
from dispatch.day.views import wording
from dispatch.day.views.outlook import assumptions, risks
from dispatch.day.views.results import Change, RouteChange
from dispatch.day.views.sheets import sheet_states
from dispatch.places.road_notes import notes_on_roads
from dispatch.places.travel import distance_source

T = TypeVar("T")


def open_day(desk: Desk, date: str, now: Now = None) -> Day:
    """For a change to the stored routes. Roads that have become available replace straight lines."""
    day = load_day(desk, date, now)
    refuse_closed(day)
    source = distance_source(desk)
    if source not in (day.plan.distance_source, "straight_line") and date >= first_open_date(desk):
        day.use_distances(source)
        day.notes.append(Say.TIMED_ON_ROADS(source=source))
    return day


@contextmanager
def prepare_write(
    desk: Desk,
    date: str,
    now: str | None,
    work: Callable[[Day], T],
    dry_run: bool,
    expected_revision: int | None,
) -> Iterator[tuple[Day, Write, T]]:
    """Does `work` on the day before taking the write lock, so that nobody waits for its roads and pricing.

    If anyone has written meanwhile it is done again inside the write, by which time the roads are cached.
    """
    version = desk.data_version()
    with desk.read():
        desk.expect_revision(date, expected_revision)
        outcome = work(day := Learner(desk).ready(open_day(desk, date, now)))
        retime(day)
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        if desk.data_version() != version:
            outcome = work(day := Learner(desk).ready(open_day(desk, date, now)))
        yield day, write, outcome


def refuse_closed(day: Day) -> None:
    if day.plan.closed:
        raise DispatchError(Say.CLOSED(date=day.date))


def commit(desk: Desk, day: Day, write: Write, summary: str) -> Change:
    """Time what has changed, store it, and say what it comes to."""
    retime(day)
    pairs = store_day(desk, day)
    write.summary = summary
    issued = [new for _, new in pairs if new.vehicle_id in day.issues]
    if withdrawn := [route.vehicle_id for route in issued if not route.exists]:
        day.notes.append(Say.TAKE_BACK_SHEET(vehicles=some(sorted(withdrawn, key=in_counting_order))))
    if day.plan.distance_source != "straight_line":
        day.notes += notes_on_roads(
            desk, (new.row.vehicle for _, new in pairs if new.exists and not new.left)
        )
    sheets = sheet_states(desk, day.date, (route.row for route in issued if route.exists))
    return Change(
        date=day.date,
        revision=desk.revision(day.date),
        dry_run=write.dry_run,
        summary=summary,
        distance_source=day.plan.distance_source,
        added_km=km(sum(new.row.distance_m - old.row.distance_m for old, new in pairs)),
        added_min=minutes(sum(new.work_s - old.work_s for old, new in pairs)),
        added_cost=money(sum(new.row.cost - old.row.cost for old, new in pairs)),
        changed_routes=[_route_change(day, old, new) for old, new in pairs if old.stops != new.stops],
        violations=[
            violation
            for old, new in pairs
            for violation in wording.violations(new.vehicle_id, worsened(old.violations, new.violations))
        ],
        at_risk=risks((new for _, new in pairs), day.deliveries, day.clock.date),
        reprint=[day.routes[each].row.id for each, state in sheets.items() if state == "changed"],
        held=sorted(route.row.id for route in day.routes.values() if route.left),
        notes=[*(map(in_dry_run, day.notes) if write.dry_run else day.notes), *assumptions(day)],
    )


def _route_change(day: Day, old: StoredRoute, new: StoredRoute) -> RouteChange:
    before, after = delivery_ids(old.stops), delivery_ids(new.stops)
    common = {*before} & {*after}
    return RouteChange(
        route_id=new.row.id,
        vehicle_id=new.vehicle_id,
        deliveries=len(after),
        gained=len(after) - len(common),
        lost=len(before) - len(common),
        reordered=[each for each in before if each in common] != [each for each in after if each in common],
        added_km=km(new.row.distance_m - old.row.distance_m),
        added_min=minutes(new.work_s - old.work_s),
        return_time=day.clock.shown(new.row.return_s) if new.exists else None,
    )
