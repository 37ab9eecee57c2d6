"""Opening a day to change it, and storing what changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import TypeVar

from pydantic import BaseModel

from data import events, plans
from data.deliveries import put_deliveries
from data.fleet import VehicleDay, put_vehicle_day, put_vehicles, vehicle_days
from dispatch import desk as desks
from dispatch.clock import to_clock
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute
from dispatch.day.planning.apply_solution import retime
from dispatch.day.views import wording
from dispatch.day.views.read import risks
from dispatch.day.views.results import Change, RouteChange
from dispatch.day.views.wording import km, minutes
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.messages import Message
from dispatch.paging import LEFT_OUT

R = TypeVar("R", bound=BaseModel)
T = TypeVar("T")


def open_day(desk: Desk, date: str, now: str | None) -> Day:
    """For a change to the stored routes. Roads that have become available replace straight lines."""
    day = Day(desk, date, now)
    refuse_closed(day)
    if day.distance_source != day.plan.distance_source and day.distance_source != "straight_line":
        day.adopt_distance_source()
        day.notes.append(f"Every route was timed again on roads ({day.distance_source}).")
    return day


@contextmanager
def worked_out(
    desk: Desk,
    date: str,
    now: str | None,
    work: Callable[[Day], T],
    dry_run: bool,
    expected_revision: int | None,
) -> Iterator[tuple[Day, desks.Change, T]]:
    """Does `work` on the day before taking the write lock, so that nobody waits for its roads and pricing.

    If anyone has written meanwhile it is done again inside the write, by which time the roads are cached.
    """
    version = desk.data_version()
    with desk.read():
        desk.expect_revision(date, expected_revision)
        outcome = work(day := open_day(desk, date, now))
        retime(day)
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        if desk.data_version() != version:
            outcome = work(day := open_day(desk, date, now))
        yield day, write, outcome


def refuse_closed(day: Day) -> None:
    if day.plan.closed:
        raise DispatchError(f"{day.date} is closed. To reopen it, undo its close_day (see list_activity).")


def store(day: Day, write: desks.Change, summary: str) -> Change:
    """Time what has changed, write it, and say what it comes to."""
    retime(day)
    db, pairs = day.desk.db, list(_changed_runs(day))
    reprint = {new.row.vehicle_id for old, new in pairs if _sheet_differs(day, old, new)}
    _store_vehicles(day)
    _store_deliveries(day, pairs)
    if day.stored_plan or day.plan.closed or day.reasons or any(new.exists for _, new in pairs):
        plans.put_plan(db, day.plan)
    edition = events.revision(db, day.date) + 1
    for old, new in pairs:
        _store_run(day, old, new.changed(edition=edition) if new.row.vehicle_id in reprint else new)
    _store_reasons(day, pairs)
    write.summary = summary
    issued = [new for _, new in pairs if new.row.vehicle_id in reprint & day.sheets.keys()]
    if withdrawn := [run.row.vehicle_id for run in issued if not run.exists]:
        day.notes.append(f"Take back the sheet of {some(withdrawn)}: there is no route any more.")
    return Change(
        date=day.date,
        revision=day.desk.revision(day.date),
        dry_run=write.dry_run,
        summary=summary,
        distance_source=day.plan.distance_source,
        added_km=km(sum(new.row.distance_m - old.row.distance_m for old, new in pairs)),
        added_min=minutes(sum(new.work_s - old.work_s for old, new in pairs)),
        changed_routes=[_route_change(old, new) for old, new in pairs if old.stops != new.stops],
        violations=[
            violation
            for old, new in pairs
            for violation in wording.violations(new.row.vehicle_id, wording.worsened(old.marks, new.marks))
        ],
        at_risk=risks((new for _, new in pairs), day.deliveries),
        reprint=[run.row.id for run in issued if run.exists],
        held=sorted(run.row.id for run in day.runs.values() if run.left),
        notes=[Message.of(note) for note in day.notes + day.assumptions()],
    )


def trimmed(desk: Desk, result: R, share: float = 1.0) -> R:
    """Shorten the longest lists until a host can take the result in, and say so in its notes."""
    lists = {name: value for name, value in result if isinstance(value, list) and name != "notes"}
    totals = {name: len(items) for name, items in lists.items()}

    def size(names: set[str] | None = None) -> int:
        return len(result.model_dump_json(exclude_none=True, include=names))

    room = desk.result_chars and desk.result_chars * share - 500
    while room and size() > room and (long := [name for name, items in lists.items() if len(items) > 1]):
        items = lists[max(long, key=lambda name: size({name}))]
        del items[len(items) * 3 // 4 :]
    if cut := [
        f"{len(items)} of {totals[name]} {name}" for name, items in lists.items() if len(items) < totals[name]
    ]:
        vars(result)["notes"].append(Message(f"Listed only {', '.join(cut)}.", Change.THE_REST, LEFT_OUT))
    return result


def _changed_runs(day: Day) -> Iterator[tuple[StoredRoute, StoredRoute]]:
    for vehicle_id, new in sorted(day.runs.items()):
        old = day.stored_runs[vehicle_id]
        if (old.exists or new.exists) and (old != new or vehicle_id in day.reworded):
            yield old, new


def _sheet_differs(day: Day, old: StoredRoute, new: StoredRoute) -> bool:
    """Once a vehicle has left, its times drift and its stops get done without any new paper."""
    if new.row.stranded:
        return False
    if new.row.vehicle_id in day.reworded or new.row.driver != old.row.driver:
        return True
    if not new.left:
        before, after = ([(s.kind, s.delivery_id, s.eta_s // 60) for s in run.stops] for run in (old, new))
        return before != after
    done = {(stop.kind, stop.delivery_id or stop.trip) for stop in new.done}
    still_due = [stop for stop in old.steps if (stop.kind, stop.delivery_id or stop.trip) not in done]
    planned, ahead = (
        [(s.delivery_id, s.source_id, s.lat, s.lon) for s in stops] for stops in (still_due, new.steps)
    )
    return planned != ahead


def _store_vehicles(day: Day) -> None:
    put_vehicles(day.desk.db, day.hired)
    for vehicle_id, columns in day.adjusted.items():
        usual = vehicle_days(day.desk.db, day.date).get(vehicle_id, VehicleDay(day.date, vehicle_id))
        put_vehicle_day(day.desk.db, usual._replace(**columns))


def _store_deliveries(day: Day, pairs: list[tuple[StoredRoute, StoredRoute]]) -> None:
    """The status of an unfinished delivery follows from where its stop and its parcel are."""
    for delivery_id in {each for pair in pairs for run in pair for each in run.open_ids}:
        row, vehicle_id = day.deliveries[delivery_id], day.serving.get(delivery_id)
        if row.status in ("pending", "assigned", "in_transit"):
            on_its_way = "in_transit" if row.aboard_vehicle_id == vehicle_id else "assigned"
            day.update(delivery_id, status=on_its_way if vehicle_id else "pending")
    changed = (row for row in day.deliveries.values() if row != day.stored_deliveries.get(row.id))
    put_deliveries(day.desk.db, changed)


def _store_run(day: Day, old: StoredRoute, new: StoredRoute) -> None:
    if not new.exists:
        plans.delete_route(day.desk.db, new.row.id)
        return
    plans.put_route(day.desk.db, new.row)
    same = takewhile(lambda pair: pair[0] == pair[1], zip(old.stops, new.stops, strict=False))
    plans.replace_stops(day.desk.db, new.row.id, new.stops, kept=len(list(same)))


def _store_reasons(day: Day, pairs: list[tuple[StoredRoute, StoredRoute]]) -> None:
    db = day.desk.db
    if day.adjusted or any({*old.open_ids} - {stop.delivery_id for stop in new.stops} for old, new in pairs):
        plans.doubt_reasons(db, day.date, plans.VEHICLE_REASONS if day.adjusted else plans.ROOM_REASONS)
    was_waiting = (row.id for row in day.stored_deliveries.values() if row.status == "pending")
    settled = {each for each in was_waiting if day.deliveries[each].status != "pending"}
    plans.delete_reasons(db, day.date, settled | day.forgotten)
    plans.put_reasons(db, day.reasons.values())


def _route_change(old: StoredRoute, new: StoredRoute) -> RouteChange:
    before, after = ([stop.delivery_id for stop in run.stops if stop.delivery_id] for run in (old, new))
    common = {*before} & {*after}
    return RouteChange(
        route_id=new.row.id,
        vehicle_id=new.row.vehicle_id,
        deliveries=len(after),
        gained=len(after) - len(common),
        lost=len(before) - len(common),
        reordered=[each for each in before if each in common] != [each for each in after if each in common],
        added_km=km(new.row.distance_m - old.row.distance_m),
        added_min=minutes(new.work_s - old.work_s),
        return_time=to_clock(new.row.return_s) if new.exists else None,
    )
