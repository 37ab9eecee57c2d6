"""Hand edits of a day's routes: moving orders, and `pin_deliveries`."""

from data.records.orders import DeliveryRow
from dispatch.core.arguments import Count, Date, Id, Time
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, for_each, some
from dispatch.core.tools import tool
from dispatch.core.wording import did
from dispatch.day.changes import commit, open_day, prepare_write
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.model.route import RouteViolation, StoredRoute
from dispatch.day.planning import placement
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.placement import place, place_anywhere, refuse_immovable
from dispatch.day.repository import add_standing_orders
from dispatch.day.tools.arguments import (
    Ids,
    RouteId,
    date_of,
    open_deliveries,
    routed_vehicle,
    vehicle_of,
)
from dispatch.day.views import wording
from dispatch.day.views.results import Change, Violation
from dispatch.day.views.wording import FORCEABLE_CAUSES
from dispatch.records.occurrences import awaited_among, book_named


def move_on_routes(
    desk: Desk,
    date: str,
    delivery_ids: list[str],
    *,
    route_id: str | None,
    vehicle_id: str | None,
    position: int | None,
    force: bool,
    now: str | None,
    dry_run: bool,
    expected_revision: int | None,
) -> Change:
    """Put the orders on that route or at that position. With neither, take them off their routes."""
    names = wording.named(delivery_ids)

    def move(day: Day) -> tuple[str, list[Violation]]:
        if awaited_among(desk, date, delivery_ids):
            add_standing_orders(desk, day)
        rows = open_deliveries(day, delivery_ids)
        if not (route_id or vehicle_id or position):
            placement.unassign(day, rows)
            return f"{did('unassign', dry_run)} {names}", []
        if not (taker := vehicle_of(day, route_id, vehicle_id) or day.serving.get(rows[0].id)):
            raise DispatchError(f"{rows[0].id} is on no route, so it needs a vehicle first.")
        if broken := place(day, rows, taker, position, redirect=True):
            _force(day, rows, taker, broken, force=force, dry_run=dry_run)
        stop = day.routes[taker].stop_of(rows[0].id)
        where = f"position {stop.position} of {taker}, ETA {day.clock.shown(stop.eta_s)}"
        turned = wording.violations(taker, [each for each in broken if each.cause == "under_way"])
        return f"{did('force' if broken and force else 'move', dry_run)} {names} to {where}", turned

    with prepare_write(desk, date, now, move, dry_run, expected_revision) as (day, write, (summary, turned)):
        change = commit(desk, day, write, summary)
        change.violations += turned
        return change


def _force(
    day: Day,
    rows: list[DeliveryRow],
    vehicle_id: str,
    broken: list[RouteViolation],
    *,
    force: bool,
    dry_run: bool,
) -> None:
    forceable = all(violation.cause in FORCEABLE_CAUSES for violation in broken)
    if not (force and forceable):
        refusal = Say.CAN_BE_FORCED if forceable else Say.CANNOT_BE_FORCED
        if not dry_run:
            raise DispatchError(refusal(violations=wording.sentence(vehicle_id, broken)))
        day.notes.append((Say.WOULD_NEED_FORCE if forceable else Say.WOULD_BE_REFUSED)())
    if day.routes[vehicle_id].violations:
        for row in day.find(
            [*(row.id for row in rows), *(each.delivery_id for each in broken if each.delivery_id)]
        ):
            day.put_delivery(row._replace(forced=True))


@tool("Pin deliveries or lock routes", writes=True, idempotent=True, open_world=True)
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
    """Pin orders to a vehicle, moving planned ones there, or lock whole routes against planning.

    Args:
        vehicle_id: Default: their own
        route_ids: To lock
        pinned: false releases
    """
    if not delivery_ids and not route_ids:
        raise DispatchError("Give delivery_ids to pin, or route_ids to lock.")
    date = date_of(desk, date, route_ids[0] if route_ids else None, delivery_ids or [])
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        book_named(desk, date, delivery_ids or [])
        day = open_day(desk, date, now)
        vehicle_ids = [routed_vehicle(day, route_id) for route_id in route_ids or ()]
        rows, done = open_deliveries(day, delivery_ids or []), []
        if rows:
            day.forgotten.update(row.id for row in rows)
            if pinned:
                _pin(day, rows, vehicle_id)
            else:
                _unpin(day, rows)
            to = f" to {vehicle_id}" if pinned and vehicle_id else ""
            verb = did("pin" if pinned else "unpin", dry_run)
            done.append(f"{verb} {wording.named(row.id for row in rows)}{to}")
        if vehicle_ids:
            retime(day)
            for route in map(day.route, vehicle_ids):
                day.put(StoredRoute(route.row._replace(locked=pinned), route.stops), timed=True)
            done.append(f"{did('lock' if pinned else 'unlock', dry_run)} the route of {some(vehicle_ids, 3)}")
        return commit(desk, day, write, ". ".join(done))


def _pin(day: Day, rows: list[DeliveryRow], vehicle_id: str | None) -> None:
    moving = []

    def pin(delivery_id: str) -> None:
        row = day.deliveries[delivery_id]
        if not (target := vehicle_id or day.serving.get(row.id)):
            raise DispatchError(f"{row.id} is on no route, so it has no vehicle of its own to be pinned to.")
        day.working_vehicle(target)
        if day.serving.get(row.id) not in (None, target):
            refuse_immovable(day, row, target)
            moving.append(row.id)
        day.put_delivery(row._replace(pinned_vehicle_id=target))

    for_each((row.id for row in rows), pin)
    if moving and vehicle_id:
        day.take_off(moving)
        place_anywhere(day, day.find(moving), [vehicle_id])
        if left_out := [each for each in moving if each not in day.serving]:
            day.notes.append(Say.NO_PLACE_FOR_PINNED(vehicle_id=vehicle_id, ids=some(left_out)))


def _unpin(day: Day, rows: list[DeliveryRow]) -> None:
    for row in rows:
        day.put_delivery(row._replace(pinned_vehicle_id=None, forced=False))
