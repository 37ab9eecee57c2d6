"""Keeping plans in step with edits of deliveries, vehicles, depots and settings, inside the edit's write."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from data import plans
from dispatch.day.model.day import Day
from dispatch.day.model.route import numbered
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.planning.placement import place_loaded
from dispatch.day.repository import open_day, store, trimmed
from dispatch.day.views import wording
from dispatch.day.views.results import Change
from dispatch.desk import Desk
from dispatch.errors import some

Key = tuple[str, str]  # a delivery's date and id


def follow_edits(
    desk: Desk,
    *,
    deliveries: Sequence[Key] = (),
    vehicles: Sequence[str] = (),
    depots: Sequence[str] = (),
    all_plans: bool = False,
) -> list[Change]:
    """Re-time the routes that use the edited records. Stops keep their order, and what broke is marked."""
    edited, changes = _by_date(deliveries), []
    fleet_edited = bool(vehicles or depots or all_plans)
    for date in sorted({*edited, *(plans.running_dates(desk.db) if fleet_edited else ())}):
        if not (plan := plans.get_plan(desk.db, date)) or plan.closed:
            continue
        day = open_day(desk, date, None)
        if all_plans:
            day.adopt_distance_source()
        if fleet_edited:
            plans.doubt_reasons(desk.db, date, plans.VEHICLE_REASONS)
        _follow_deliveries(day, edited[date])
        for vehicle_id in day.stored_rows:
            if all_plans or vehicle_id in vehicles or day.vehicles[vehicle_id].depot_id in depots:
                _follow_vehicle(day, vehicle_id)
        with desk.write() as write:
            change = store(day, write, "")
        if change.changed_routes or change.violations or change.reprint:
            broke = wording.sentence(change.violations[:3])
            change.summary = f"Timed the routes of {date} again" + (f": {broke}" if broke else "")
            changes.append(change)
    return [trimmed(desk, change, share=0.6 / len(changes)) for change in changes]


def drop_deliveries(desk: Desk, deliveries: Sequence[Key]) -> None:
    """Take them off their routes, finished or not, before their records are deleted."""
    for date, ids in _by_date(deliveries).items():
        day, gone = Day(desk, date), set(ids)
        day.find(ids)
        day.take_off(gone)
        for vehicle_id, run in list(day.runs.items()):
            kept = [stop for stop in run.stops if stop.delivery_id not in gone]
            if not any(stop.delivery_id for stop in kept) and not run.row.stranded:
                day.clear(vehicle_id)
            elif kept != run.stops:
                day.put(run.changed(numbered(kept)))
        for delivery_id in ids:
            day.update(delivery_id, aboard_vehicle_id=None)
        with desk.write() as write:
            store(day, write, "")


def _by_date(deliveries: Iterable[Key]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for date, delivery_id in deliveries:
        ids[date].append(delivery_id)
    return ids


def _follow_deliveries(day: Day, delivery_ids: list[str]) -> None:
    rows = day.find(delivery_ids)
    day.forgotten.update(delivery_ids)
    ahead = {delivery_id for run in day.runs.values() for delivery_id in run.open_ids}
    routed = [row for row in rows if row.id in ahead]
    day.untimed.update(day.serving[row.id] for row in routed)
    day.reworded.update(day.serving[row.id] for row in routed)
    day.take_off([row.id for row in routed if not row.unfinished or row.lat is None])
    if lost := [row.id for row in routed if row.unfinished and row.lat is None]:
        day.notes.append(f"Now unassigned, having no location: {some(lost)}.")
    for holder in {row.aboard_vehicle_id for row in rows if row.aboard_vehicle_id and day.is_loaded(row)}:
        place_loaded(day, holder)


def _follow_vehicle(day: Day, vehicle_id: str) -> None:
    if orphans := follow_service(day, vehicle_id):
        day.notes.append(f"{vehicle_id} is out of service. To reassign: {some(orphans, 50)}.")
    if day.runs[vehicle_id].steps:
        day.untimed.add(vehicle_id)
