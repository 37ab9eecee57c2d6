"""The running day: `dispatch_routes`, `update_delivery_status` and `report_delay`."""

from typing import Annotated

from pydantic import Field

from data.deliveries import DeliveryRow, Status
from dispatch.clock import DAY, optional_clock, optional_seconds, to_clock
from dispatch.day.model.clock import OVERRUN_S
from dispatch.day.model.day import Day
from dispatch.day.model.progress import bring_aboard, finish
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.build_problem import seconds_up
from dispatch.day.planning.placement import place_loaded
from dispatch.day.repository import open_day, store, trimmed
from dispatch.day.tools.arguments import OneOrMore, RouteId, date_of, routed_vehicle
from dispatch.day.tools.move import take_off_by_hand
from dispatch.day.views.results import Change
from dispatch.day.views.wording import DELAYED, named
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.fields import Count, Date, Number, Text, Time
from dispatch.tools import tool


@tool(writes=True, idempotent=True)
def dispatch_routes(
    desk: Desk,
    date: Date,
    route_ids: list[RouteId] | None = None,
    left: bool = True,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """Record that routes (default: all) are loaded and gone, so their parcels stay aboard. left=false
    frees a route that has not really left.
    """
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date, now)
        if not day.stored_rows:
            raise DispatchError(f"{date} has no routes. Call plan_routes first.")
        vehicle_ids = list(
            day.stored_rows if route_ids is None else {routed_vehicle(day, each): 0 for each in route_ids}
        )
        day.load(vehicle_ids)
        if left:
            done = [vehicle_id for vehicle_id in vehicle_ids if _dispatch(day, vehicle_id)]
        else:
            done = [vehicle_id for vehicle_id in vehicle_ids if _free(day, vehicle_id, named=bool(route_ids))]
        summary = f"{'Dispatched' if left else 'Freed'} {some(done) or 'no further route'}"
        return trimmed(desk, store(day, write, summary))


def _dispatch(day: Day, vehicle_id: str) -> bool:
    run = day.runs[vehicle_id]
    if run.row.left_by == "sheet":
        day.put(run.changed(left_by="dispatched"), timed=vehicle_id not in day.untimed)
    elif not run.left:
        day.leave(vehicle_id, "dispatched", max(run.row.departure_s, day.now))
    return run.row.left_by in (None, "sheet")


def _free(day: Day, vehicle_id: str, *, named: bool) -> bool:
    run = day.runs[vehicle_id]
    if run.row.stranded or any(stop.kind != "break" for stop in run.done):
        if named:
            why = "has broken down" if run.row.stranded else "has finished stops"
            raise DispatchError(f"{vehicle_id} {why}, so it has left. undo reverts a report made by mistake.")
        return False
    for row in day.aboard(vehicle_id):
        day.update(row.id, aboard_vehicle_id=None, started_at=None)
    at_home = run.changed(run.steps, left_by=None, void_issue=day.issues(vehicle_id), rested=False)
    day.put(at_home.changed(from_lat=0, from_lon=0, from_s=0, from_m=0) if run.left else at_home)
    return run.left


@tool(writes=True)
def update_delivery_status(
    desk: Desk,
    delivery_id: OneOrMore,
    status: Status,
    at: Time | None = None,
    note: Text | None = None,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """Report deliveries delivered, failed (say why in note), in_transit or cancelled, `at` a time
    (default: now); pending takes back a cancellation. Moves later ETAs and lists the windows at risk.
    """
    date = date_of(desk, date, None, delivery_id)
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date, now)
        rows = day.find(delivery_id)
        for row in sorted(rows, key=lambda row: _position(day, row)):
            _change_status(day, day.deliveries[row.id], status, optional_seconds(at))
            if note is not None or status == "pending":
                day.update(row.id, status_note=note or None)
        times = {day.deliveries[row.id].finished_at for row in rows}
        when = optional_clock(times.pop()) if len(times) == 1 else None
        summary = f"{named(row.id for row in rows)} {status.replace('_', ' ')}"
        summary += (f" at {when}" if when else "") + (f": {note}" if note else "")
        return trimmed(desk, store(day, write, summary))


def _position(day: Day, row: DeliveryRow) -> int:
    return day.runs[day.serving[row.id]].stop_of(row.id).position if row.id in day.serving else 0


def _change_status(day: Day, row: DeliveryRow, status: Status, at: int | None) -> None:
    if refusal := _senseless(day, row, status):
        raise DispatchError(f"{row.id} cannot become {status}: {refusal}")
    if status == "cancelled":
        day.take_off([row.id])
        day.update(row.id, status=status)
    elif status == "pending" and row.status == "cancelled":
        day.update(row.id, status=status)
        if row.aboard_vehicle_id and day.is_loaded(row):
            place_loaded(day, row.aboard_vehicle_id)
    elif status == "pending":
        take_off_by_hand(day, [row])
    elif status == "in_transit":
        bring_aboard(day, row.id, _time_of(day, row, at), arrived=False)
    elif status != "assigned":
        _finish(day, row, status, _time_of(day, row, at))


def _finish(day: Day, row: DeliveryRow, status: Status, at: int | None) -> None:
    if row.status == "failed":  # it was handed over after all
        day.untimed.update(filter(None, [row.aboard_vehicle_id]))
        at = row.finished_at if at is None else at
    elif row.id in day.serving:
        at = finish(day, row.id, delivered=status == "delivered", at=at)
    holder = None if status == "delivered" else day.deliveries[row.id].aboard_vehicle_id
    day.update(row.id, status=status, finished_at=at, aboard_vehicle_id=holder, forced=False)


def _senseless(day: Day, row: DeliveryRow, status: Status) -> str | None:
    if row.carried_to:
        return f"it was carried to {row.carried_to}. Give that date."
    if not row.unfinished:
        after_all = (row.status, status) == ("failed", "delivered") and row.id in day.serving
        if after_all or (row.status, status) == ("cancelled", "pending"):
            return None
        when = f" at {to_clock(row.finished_at)}" if row.finished_at is not None else ""
        hint = {"cancelled": "Set it to pending first.", "failed": "close_day carries it to the next date."}
        return f"it is already {row.status}{when}. {hint.get(row.status, 'undo reverts a slip.')}"
    if status in ("cancelled", "pending") or (status == "failed" and row.aboard_vehicle_id):
        return None
    if row.id not in day.serving:
        return "it is on no route. Place it with commit_insertion or reassign_deliveries first."
    if status == "assigned" and row.aboard_vehicle_id == day.serving[row.id]:
        return "its vehicle has left. If it has not, call dispatch_routes with left=false."
    return None


def _time_of(day: Day, row: DeliveryRow, at: int | None) -> int | None:
    """When a report happened. None means as planned."""
    if at is None:
        return day.clock
    if row.id in day.serving:
        vehicle = day.vehicles[day.serving[row.id]]
        if at < vehicle.shift_start - OVERRUN_S:
            if at + DAY > vehicle.shift_end + OVERRUN_S:
                shift = f"{to_clock(vehicle.shift_start)} to {to_clock(vehicle.shift_end)}"
                raise DispatchError(
                    f"at={to_clock(at)} is hours before the shift of {vehicle.id} ({shift}). "
                    "Use the 24-hour clock, and HH:MM+1 for the next day."
                )
            at += DAY
    if day.clock is not None and at > day.clock:
        raise DispatchError(f"at={to_clock(at)} is in the future: it is {to_clock(day.clock)} now.")
    return at


@tool(writes=True)
def report_delay(
    desk: Desk,
    route_id: RouteId,
    minutes: Annotated[Number, Field(gt=0, le=1440)],
    note: Text | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """A route is held up (say why in note), before or after leaving. Moves its ETAs and lists the
    windows at risk.
    """
    date = date_of(desk, None, route_id, [])
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date, now)
        vehicle = day.working_vehicle(routed_vehicle(day, route_id))
        row, delay = day.run(vehicle.id).row, seconds_up(minutes)
        if row.left_by:
            retime(day, [vehicle.id])
            day.put(day.runs[vehicle.id].changed(from_s=day.runs[vehicle.id].row.from_s + delay))
        elif (start := max(row.begin_s, day.now) + delay) < vehicle.shift_end:
            day.adjust(vehicle.id, shift_start=start, shift_end=vehicle.shift_end)
            day.notes.append(
                f"{vehicle.id} has not left, so its shift on this date now starts at {to_clock(start)}."
            )
        else:
            raise DispatchError(
                f"{vehicle.id} would start after its shift ends. Call mark_vehicle_out_of_service instead."
            )
        summary = f"{DELAYED.format(vehicle.id)} {minutes:g} min" + (f": {note}" if note else "")
        return trimmed(desk, store(day, write, summary))
