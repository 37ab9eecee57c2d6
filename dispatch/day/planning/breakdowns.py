"""Keeping a route in step with whether its vehicle is in service."""

from dispatch.day.model.day import Day
from dispatch.day.model.progress import metres
from dispatch.day.model.route import Point
from dispatch.day.planning.placement import place_loaded
from dispatch.errors import some


def follow_service(day: Day, vehicle_id: str, point: Point | None = None) -> list[str]:
    """Returns the deliveries that the vehicle can no longer make. `point` is where it broke down."""
    if day.vehicles[vehicle_id].active:
        if day.run(vehicle_id).row.stranded:
            _drive_on(day, vehicle_id)
        return []
    run = day.run(vehicle_id)
    orphans = run.open_ids
    if run.left and (orphans or run.row.stranded):
        _strand(day, vehicle_id, point)
        orphans = orphans or [row.id for row in day.aboard(vehicle_id) if row.status == "pending"]
    elif not run.left:
        day.clear(vehicle_id)
    if pinned := [each for each in orphans if day.deliveries[each].pinned_vehicle_id == vehicle_id]:
        day.notes.append(f"No longer pinned to {vehicle_id}: {some(pinned)}.")
    for delivery_id in pinned:
        day.update(delivery_id, pinned_vehicle_id=None)
    return orphans


def _strand(day: Day, vehicle_id: str, point: Point | None) -> None:
    run = day.runs[vehicle_id]
    if not run.row.stranded:
        stopped = run.row.from_s if day.clock is None else max(run.last_known_s, day.now)
        if due := [
            stop.delivery_id for stop in run.ahead if stop.delivery_id and stop.departure_s <= day.now
        ]:
            day.notes.append(
                f"Due before now but not reported, so taken to be still in {vehicle_id}: {some(due)}. "
                "If the driver has made any of them, undo this, report them, and repeat it."
            )
        day.take_off(run.open_ids)
        run = run.changed(
            run.done, stranded=True, locked=False, violations=(), from_s=stopped, return_s=stopped
        )
    if point and point != run.origin:
        run = run.changed(
            from_lat=point[0], from_lon=point[1], from_m=run.row.from_m + metres(day, run.origin, point)
        )
        day.find(row.id for row in day.aboard(vehicle_id))
        day.untimed.update(day.serving[row.id] for row in day.aboard(vehicle_id) if row.id in day.serving)
    day.put(run.changed(distance_m=run.row.from_m + sum(stop.distance_m for stop in run.stops)), timed=True)


def _drive_on(day: Day, vehicle_id: str) -> None:
    """It takes its parcels with it, so a rescue that has not reached it yet is called off."""
    run = day.runs[vehicle_id]
    parcels = day.find(row.id for row in day.aboard(vehicle_id) if row.unfinished)
    if rescuers := sorted({day.serving[row.id] for row in parcels if row.id in day.serving}):
        day.notes.append(
            f"The handover to {some(rescuers)} is called off: {vehicle_id} still has the parcels."
        )
    day.take_off([row.id for row in parcels])
    day.put(run.changed(stranded=False, from_s=max(run.row.from_s, day.now)))
    place_loaded(day, vehicle_id)
