"""Hand edits: `move_delivery`, `pin_deliveries` and `reassign_deliveries`."""

from data.deliveries import DeliveryRow
from dispatch.clock import to_clock
from dispatch.day.model.day import Day
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.placement import place, place_anywhere, refuse_immovable
from dispatch.day.planning.reasons import unassigned
from dispatch.day.repository import open_day, store, trimmed, worked_out
from dispatch.day.tools.arguments import (
    Ids,
    OneOrMore,
    RouteId,
    date_of,
    open_deliveries,
    routed_vehicle,
    vehicle_of,
)
from dispatch.day.tools.view import add_remedies
from dispatch.day.views import wording
from dispatch.day.views.results import Change, Placement, Reassigned, Violation
from dispatch.day.views.wording import TIME_CAUSES, Mark
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.fields import Count, Date, Id, Positive, Time
from dispatch.messages import Message
from dispatch.tools import tool
from dispatch.wording import counted

_FORCEABLE = TIME_CAUSES | {"under_way"}


@tool(writes=True)
def move_delivery(
    desk: Desk,
    delivery_id: OneOrMore,
    route_id: RouteId | None = None,
    position: Positive | None = None,
    vehicle_id: Id | None = None,
    unassign: bool = False,
    force: bool = False,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """Move deliveries by hand to a route or vehicle (default: their own) at position (default: the best),
    or unassign them. dry_run shows cost and violations; force accepts lateness, which stays marked.
    """
    if unassign == bool(route_id or vehicle_id or position):
        raise DispatchError("Give where to (route_id, vehicle_id or position), or else unassign=true.")
    date = date_of(desk, date, route_id, delivery_id)
    names = wording.named(dict.fromkeys(delivery_id))

    def move(day: Day) -> tuple[str, list[Violation]]:
        rows = open_deliveries(day, delivery_id)
        if unassign:
            take_off_by_hand(day, rows)
            return f"Unassigned {names}", []
        if not (taker := vehicle_of(day, route_id, vehicle_id) or day.serving.get(rows[0].id)):
            raise DispatchError(f"{rows[0].id} is on no route. Give a route_id or vehicle_id.")
        if broken := place(day, rows, taker, position, redirect=True):
            _force(day, rows, taker, broken, force=force, dry_run=dry_run)
        stop = day.runs[taker].stop_of(rows[0].id)
        where = f"position {stop.position} of {taker}, ETA {to_clock(stop.eta_s)}"
        turned = wording.violations(taker, [mark for mark in broken if mark[0] == "under_way"])
        return f"{'Forced' if broken and force else 'Moved'} {names} to {where}", turned

    with worked_out(desk, date, now, move, dry_run, expected_revision) as (day, write, (summary, turned)):
        change = store(day, write, summary)
        change.violations += turned
        return trimmed(desk, change)


def take_off_by_hand(day: Day, rows: list[DeliveryRow]) -> None:
    for row in rows:
        refuse_immovable(day, row, None)
    day.take_off([row.id for row in rows])


def _force(
    day: Day, rows: list[DeliveryRow], vehicle_id: str, broken: list[Mark], *, force: bool, dry_run: bool
) -> None:
    forceable = all(mark[0] in _FORCEABLE for mark in broken)
    if not (force and forceable):
        advice = "Repeat with force=true to accept that." if forceable else "Only lateness can be forced."
        if not dry_run:
            raise DispatchError(
                f"Not moved: {wording.sentence(wording.violations(vehicle_id, broken))}. {advice}"
            )
        day.notes.append(Message(f"This move would be refused. {advice}", code="would_be_refused"))
    if day.runs[vehicle_id].marks:
        for delivery_id in {*(row.id for row in rows), *(mark[2] for mark in broken if mark[2])}:
            day.update(delivery_id, forced=True)


@tool(writes=True, idempotent=True)
def pin_deliveries(
    desk: Desk,
    date: Date | None = None,
    delivery_ids: Ids | None = None,
    vehicle_id: Id | None = None,
    route_ids: list[RouteId] | None = None,
    pinned: bool = True,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """Pin deliveries to vehicle_id (default: their own), moving planned ones there, or lock whole
    routes against planning. pinned=false releases.
    """
    if not delivery_ids and not route_ids:
        raise DispatchError("Give delivery_ids to pin, or route_ids to lock.")
    date = date_of(desk, date, route_ids[0] if route_ids else None, delivery_ids or [])
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date, now)
        vehicle_ids = [routed_vehicle(day, route_id) for route_id in route_ids or ()]
        rows, done = open_deliveries(day, delivery_ids or []), []
        if rows:
            _pin(day, rows, vehicle_id) if pinned else _unpin(day, rows)
            to = f" to {vehicle_id}" if pinned and vehicle_id else ""
            done.append(f"{'Pinned' if pinned else 'Unpinned'} {wording.named(row.id for row in rows)}{to}")
        if vehicle_ids:
            retime(day)
            for each in vehicle_ids:
                day.put(day.run(each).changed(locked=pinned), timed=True)
            done.append(f"{'Locked' if pinned else 'Unlocked'} the route of {some(vehicle_ids, 3)}")
        return trimmed(desk, store(day, write, ". ".join(done)))


def _pin(day: Day, rows: list[DeliveryRow], vehicle_id: str | None) -> None:
    moving = []
    for row in rows:
        if not (target := vehicle_id or day.serving.get(row.id)):
            raise DispatchError(f"{row.id} is on no route. Give the vehicle_id to pin it to.")
        day.working_vehicle(target)
        if day.serving.get(row.id) not in (None, target):
            refuse_immovable(day, row, target)
            moving.append(row.id)
        day.update(row.id, pinned_vehicle_id=target)
    day.forgotten.update(row.id for row in rows)
    if moving and vehicle_id:
        day.take_off(moving)
        place_anywhere(day, day.find(moving), [vehicle_id])
        if left_out := [each for each in moving if each not in day.serving]:
            day.notes.append(
                f"Now unassigned, for lack of a place on {vehicle_id}: {some(left_out)}. "
                "plan_routes may make room."
            )


def _unpin(day: Day, rows: list[DeliveryRow]) -> None:
    for row in rows:
        day.update(row.id, pinned_vehicle_id=None, forced=False)
    day.forgotten.update(row.id for row in rows)


@tool(writes=True)
def reassign_deliveries(
    desk: Desk,
    delivery_ids: Ids,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Reassigned:
    """Put these deliveries, such as a breakdown's orphans, where they cost least, with a handover at the
    stranded vehicle if needed. Other stops keep their vehicle.
    """
    date = date_of(desk, date, None, delivery_ids)

    def reassign(day: Day) -> list[DeliveryRow]:
        day.load_all()
        rows = open_deliveries(day, delivery_ids)
        if staying := {row.id for row in rows if row.id in day.serving and _stays(day, row)}:
            day.notes.append(f"Left in place, being loaded, next, forced or locked: {some(sorted(staying))}.")
        moving = [row.id for row in rows if row.id not in staying]
        day.take_off(moving)
        place_anywhere(day, day.find(moving), day.working())
        return rows

    with worked_out(desk, date, now, reassign, dry_run, expected_revision) as (day, write, rows):
        placed = [_placement(day, row.id) for row in rows if row.id in day.serving]
        vehicles = some(sorted({each.vehicle_id for each in placed}), 4) or "no vehicle"
        summary = f"Reassigned {len(placed)} of {counted(len(rows), 'delivery')} to {vehicles}"
        change = store(day, write, summary)
    left_out = [unassigned(reason) for reason in day.reasons.values()]
    add_remedies(day, left_out, day.working())
    return trimmed(desk, Reassigned(**dict(change), assigned=placed, unassigned=left_out))


def _stays(day: Day, row: DeliveryRow) -> bool:
    held = row.forced or day.runs[day.serving[row.id]].row.locked
    return bool(held) or day.is_loaded(row) or day.is_next(row.id)


def _placement(day: Day, delivery_id: str) -> Placement:
    run = day.runs[day.serving[delivery_id]]
    stop = run.stop_of(delivery_id)
    return Placement(
        delivery_id=delivery_id,
        route_id=run.row.id,
        vehicle_id=run.row.vehicle_id,
        position=stop.position,
        eta=to_clock(stop.eta_s),
    )
