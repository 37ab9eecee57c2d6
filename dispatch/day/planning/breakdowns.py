"""Keeping a route in step with whether its vehicle is in service."""

from dispatch.core.errors import some
from dispatch.day.messages import Say
from dispatch.day.model import progress
from dispatch.day.model.day import Day
from dispatch.day.model.reports import confirm_calls
from dispatch.day.model.route import Point, delivery_ids, point_of
from dispatch.day.planning.placement import place_loaded


def follow_service(day: Day, vehicle_id: str, point: Point | None = None) -> list[str]:
    """Returns the deliveries that the vehicle can no longer make. `point` is where it broke down."""
    route = day.route(vehicle_id)
    if day.vehicles[vehicle_id].active:
        if route.stranded:
            _drive_on(day, vehicle_id)
        return []
    orphans, parcels = route.open_ids, [row.id for row in day.aboard(vehicle_id)]
    at_a_depot = day.ends_at_a_depot(vehicle_id) and day.clock.now >= route.row.return_s
    if not route.left:
        day.clear(vehicle_id)
    elif orphans or route.stranded or (parcels and not at_a_depot):
        _strand(day, vehicle_id, point)
        orphans = orphans or [row.id for row in day.aboard(vehicle_id) if row.status == "pending"]
    else:
        day.move_parcels(parcels, None)
    if pinned := [row for row in day.find(orphans) if row.pinned_vehicle_id == vehicle_id]:
        day.notes.append(Say.UNPINNED(vehicle_id=vehicle_id, ids=some(row.id for row in pinned)))
    for row in pinned:
        day.put_delivery(row._replace(pinned_vehicle_id=None))
    return orphans


def standing_place(day: Day, vehicle_id: str) -> str | None:
    """Where a stranded vehicle is, if that is its depot or a door that it has been to."""
    route = day.route(vehicle_id)
    if route.origin == day.depot_point(vehicle_id):
        return f"depot {day.vehicles[vehicle_id].depot_id}"
    for stop in reversed(route.done):
        if stop.delivery_id and point_of(stop) == route.origin:
            row = day.deliveries[stop.delivery_id]
            return f"the stop of {row.id} ({row.at(stop.kind).address or 'no address'})"
    return None


def _strand(day: Day, vehicle_id: str, point: Point | None) -> None:
    if not day.routes[vehicle_id].stranded:
        confirm_calls(day, vehicle_id)
        route, now = day.routes[vehicle_id], day.clock.now
        stopped = route.progress.from_s if day.clock.live is None else max(route.last_known_s, now)
        if due := delivery_ids(stop for stop in route.unreported if stop.departure_s <= now):
            day.notes.append(Say.STILL_ABOARD(vehicle_id=vehicle_id, ids=some(due)))
        day.take_off(route.open_ids)
        day.put(
            progress.strand(route, stopped if route.steps else min(stopped, route.row.return_s)), timed=True
        )
        if not point:
            place = standing_place(day, vehicle_id) or "{}, {}".format(*route.origin)
            day.notes.append(Say.TAKEN_TO_STAND(vehicle_id=vehicle_id, place=place))
    if point and point != day.routes[vehicle_id].origin:
        day.put(progress.locate(day.routes[vehicle_id], point, day.metres_for(vehicle_id)), timed=True)
        day.untimed.update(day.serving[row.id] for row in day.aboard(vehicle_id) if row.id in day.serving)


def _drive_on(day: Day, vehicle_id: str) -> None:
    """It takes its parcels with it, so a rescue that has not reached it yet is called off."""
    parcels = [row.id for row in day.aboard(vehicle_id) if row.unfinished]
    if rescuers := sorted({day.serving[each] for each in parcels if each in day.serving}):
        day.notes.append(Say.HANDOVER_OFF(rescuers=some(rescuers), vehicle_id=vehicle_id))
    day.take_off(parcels)
    day.put(progress.drive_on(day.routes[vehicle_id], day.clock.now))
    place_loaded(day, vehicle_id)
