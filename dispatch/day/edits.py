"""Keeping plans in step with edits of deliveries, vehicles, depots and settings, inside the edit's write."""

from collections.abc import Collection

from data.day import plans
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.wording import did
from dispatch.day.changes import commit, open_day
from dispatch.day.messages import Say
from dispatch.day.model.costs import at_new_rates
from dispatch.day.model.day import Day
from dispatch.day.model.progress import as_last_heard
from dispatch.day.model.reports import correct_collected
from dispatch.day.model.route import StoredRoute, numbered
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.planning.placement import place_anywhere, place_loaded
from dispatch.day.repository import load_day
from dispatch.day.views.results import Change
from dispatch.places.travel import distance_source


def follow_edit(
    desk: Desk,
    date: str,
    deliveries: Collection[str],
    vehicles: Collection[str],
    depots: Collection[str],
    *,
    every_route: bool,
) -> Change | None:
    """Re-time the routes that use the edited records. Stops keep their order, and what broke is marked."""
    day = open_day(desk, date)
    if every_route:
        day.use_distances(distance_source(desk))
    if vehicles or depots or every_route:
        plans.doubt_reasons(desk.db, date, plans.VEHICLE_REASONS)
    _follow_deliveries(day, deliveries)
    for vehicle_id in day.stored_rows:
        if every_route or vehicle_id in vehicles or day.vehicles[vehicle_id].depot_id in depots:
            _follow_vehicle(day, vehicle_id)
    _take_off_what_cannot_be_loaded(day)
    with desk.write() as write:
        change = commit(desk, day, write, "")
    broke = "; ".join(violation.message for violation in change.violations[:3])
    summary = f"{did('time', write.dry_run)} the routes of {date} again"
    change.summary = f"{summary}: {broke}" if broke else summary
    worth_telling = change.changed_routes or change.added_cost or change.violations or change.reprint
    return change if worth_telling or day.notes else None


def follow_rewording(
    desk: Desk, date: str, deliveries: Collection[str], vehicles: Collection[str]
) -> Change | None:
    """Follow edits that do not affect timing. They are worth telling of only if they outdate a sheet."""
    day = load_day(desk, date)
    day.touched.update(day.serving[row.id] for row in day.find(deliveries) if row.id in day.serving)
    for route in map(day.route, day.stored_rows.keys() & vehicles):
        if _is_at_work(day, route):
            row = route.row._replace(vehicle=day.vehicles[route.vehicle_id])
            day.put(StoredRoute(row, route.stops), timed=route.vehicle_id not in day.untimed)
    with desk.write() as write:
        change = commit(desk, day, write, "")
    change.summary = f"The routes of {date} keep their times"
    return change if change.reprint else None


def drop_deliveries(desk: Desk, date: str, delivery_ids: Collection[str]) -> None:
    """Take them off their routes, finished or not, before their records are deleted."""
    day, gone = load_day(desk, date), set(delivery_ids)
    day.find(delivery_ids)
    day.take_off(gone)
    for route in list(map(as_last_heard, day.routes.values())):
        vehicle_id = route.vehicle_id
        kept = [stop for stop in route.stops if stop.delivery_id not in gone]
        if not any(stop.delivery_id for stop in kept) and not route.stranded:
            day.clear(vehicle_id)
        elif kept != route.stops:
            day.put(StoredRoute(route.row, numbered(kept)))
    day.move_parcels(gone, None)
    with desk.write() as write:
        commit(desk, day, write, "")


def _follow_deliveries(day: Day, delivery_ids: Collection[str]) -> None:
    rows = day.find(delivery_ids)
    day.forgotten.update(delivery_ids)
    for row in rows:
        if row.status == "delivered":
            correct_collected(day, row)
    routed = [row for row in rows if row.id in day.serving]
    day.untimed.update(day.serving[row.id] for row in routed)
    day.touched.update(day.serving[row.id] for row in routed)
    day.take_off([row.id for row in routed if not row.unfinished or not row.located])
    if lost := [row.id for row in routed if row.unfinished and not row.located]:
        day.notes.append(Say.LOST_LOCATION(ids=some(lost)))
    _follow_kinds_and_pins(day, day.find(row.id for row in routed if row.id in day.serving))
    for holder in {row.aboard_vehicle_id for row in rows if row.aboard_vehicle_id and day.is_loaded(row)}:
        place_loaded(day, holder)
        if day.routes[holder].unreported:
            day.untimed.add(holder)


def _follow_kinds_and_pins(day: Day, rows: list[DeliveryRow]) -> None:
    """Place anew those that now need other stops, or another vehicle. All come off their routes first."""
    takers = {row.id: row.pinned_vehicle_id or day.serving[row.id] for row in rows if _is_misplaced(day, row)}
    day.take_off(list(takers))
    for delivery_id, taker in takers.items():
        place_anywhere(day, day.find([delivery_id]), [taker] if day.vehicles[taker].active else [])
        if delivery_id not in day.serving:
            day.notes.append(Say.NO_PLACE_FOR_PINNED(vehicle_id=taker, ids=delivery_id))


def _is_misplaced(day: Day, row: DeliveryRow) -> bool:
    """A loaded parcel loses its new pin instead. A kind can change only while loading is just presumed."""
    vehicle_id = day.serving[row.id]
    kinds = [stop.kind for stop in day.routes[vehicle_id].unreported if stop.delivery_id == row.id]
    at_door = "pickup" if row.kind == "pickup" else "delivery"
    needed = ["pickup", at_door] if row.awaits_pickup else [at_door]
    elsewhere = row.pinned_vehicle_id not in (None, vehicle_id)
    if kinds != needed:
        day.move_parcels([row.id], None)
    elif elsewhere and day.is_loaded(row):
        day.put_delivery(row._replace(pinned_vehicle_id=None))
        day.notes.append(Say.ABOARD(delivery_id=row.id, vehicle_id=vehicle_id))
        return False
    return kinds != needed or elsewhere


def _follow_vehicle(day: Day, vehicle_id: str) -> None:
    if orphans := follow_service(day, vehicle_id):
        day.notes.append(Say.TO_REASSIGN(vehicle_id=vehicle_id, ids=some(orphans, 50)))
    if (route := day.routes[vehicle_id]).exists:
        timed = not _is_at_work(day, route) and vehicle_id not in day.untimed
        day.put(at_new_rates(route, day.vehicles[vehicle_id], day.settings), timed=timed)


def _is_at_work(day: Day, route: StoredRoute) -> bool:
    """Tell whether it has still to be driven, or to come home. Any other keeps its vehicle as it was."""
    return bool(route.steps) or 0 < day.clock.now < route.row.return_s


def _take_off_what_cannot_be_loaded(day: Day) -> None:
    """A vehicle loads only at its own depot."""
    elsewhere = [
        row.id
        for delivery_id, vehicle_id in day.serving.items()
        if not (row := day.deliveries[delivery_id]).aboard_vehicle_id
        and row.depot_id not in (None, day.vehicles[vehicle_id].depot_id)
    ]
    if elsewhere:
        day.take_off(elsewhere)
        day.notes.append(Say.AT_ANOTHER_DEPOT(ids=some(elsewhere)))
