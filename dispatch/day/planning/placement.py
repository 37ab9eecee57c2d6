"""Putting deliveries on routes by insertion, which leaves the other stops in their order."""

from collections.abc import Sequence

from data.records.orders import DeliveryRow
from dispatch.core.errors import DispatchError, for_each
from dispatch.day.messages import Say
from dispatch.day.model import progress
from dispatch.day.model.day import Day
from dispatch.day.model.route import RouteViolation, worsened
from dispatch.day.planning.apply_solution import apply_insertions, apply_route, retime
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reasons import offerable, reasons_for
from dispatch.day.views.wording import TURN_CAUSES


def refuse_immovable(day: Day, delivery: DeliveryRow, vehicle_id: str | None) -> None:
    """Refuse a move to that vehicle, or with None off its route, against a lock or a loaded parcel."""
    for each in (day.serving.get(delivery.id), vehicle_id):
        if each and day.route(each).row.locked:
            raise DispatchError(Say.LOCKED(route_id=day.routes[each].row.id))
    if day.is_loaded(delivery) and vehicle_id != delivery.aboard_vehicle_id:
        raise DispatchError(Say.ABOARD(delivery_id=delivery.id, vehicle_id=delivery.aboard_vehicle_id))


def refuse_misplaced(day: Day, rows: Sequence[DeliveryRow], vehicle_id: str) -> None:
    """Refuse those that may not go on that route, whatever room and time it has."""
    day.working_vehicle(vehicle_id)
    by_id, barred = {row.id: row for row in rows}, offerable(day, rows, [vehicle_id])[1]

    def check(delivery_id: str) -> None:
        refuse_immovable(day, by_id[delivery_id], vehicle_id)
        if reason := barred.get(delivery_id):
            if pin := reason.reason_code == "no_vehicle" and day.deliveries[delivery_id].pinned_vehicle_id:
                raise DispatchError(Say.PINNED(delivery_id=delivery_id, vehicle_id=pin))
            raise DispatchError(f"{delivery_id} cannot be placed. {reason.reason}")

    for_each(by_id, check)


def unassign(day: Day, rows: Sequence[DeliveryRow]) -> None:
    """By hand, which also takes back a promise."""
    for_each((row.id for row in rows), lambda each: refuse_immovable(day, day.deliveries[each], None))
    for row in rows:
        day.put_delivery(row._replace(promised=False))
    day.take_off([row.id for row in rows])


def place(
    day: Day,
    rows: Sequence[DeliveryRow],
    vehicle_id: str,
    position: int | None,
    *,
    redirect: bool = False,
    allowing: bool = False,
) -> list[RouteViolation]:
    """Put the deliveries on that route from `position` on, or at their best places. Returns what breaks.

    With `redirect` they may also displace the stop being driven to, which then counts as broken. With
    `allowing` they may use the lateness and overtime that the plan allows.
    """
    refuse_misplaced(day, rows, vehicle_id)
    before = day.fork()
    was_next = [row.id for row in rows if day.serving.get(row.id) == vehicle_id and day.is_next(row.id)]
    day.take_off([row.id for row in rows if row.id in day.serving])
    feasible, jumped = True, False
    for row in rows:
        retime(day)
        remaining = OpenProblem(day, [vehicle_id], [row])
        gap = None if position is None else _gap(remaining, position, redirect)
        if gap is not None and gap < 0:
            jumped = True
            day.put(progress.turn_round(day.routes[vehicle_id], day.clock.now))
            retime(day)
            remaining = OpenProblem(day, [vehicle_id], [row], hold=False)
            gap = remaining.gap_at(0, position or 0)
        allowed = remaining.solution.cheapest(remaining.offered[0], allowing=True) if allowing else None
        insertion = allowed or remaining.solution.least_bad(remaining.offered[0], 0, gap)
        feasible &= remaining.feasible(insertion, allowing=allowing)
        apply_route(remaining, 0, insertion.schedule.route)
        position = position and day.routes[vehicle_id].stop_of(row.id).position + 1
    old, new = before.routes[vehicle_id], day.routes[vehicle_id]
    turned = (was_next or jumped) and old.steps[0].delivery_id != new.steps[0].delivery_id
    broken = [RouteViolation("under_way", 1)] if turned else []
    # Insertion does not see whether a loaded parcel may follow the stop that is being driven to.
    if not feasible or any(each.cause in TURN_CAUSES for each in worsened(old.violations, new.violations)):
        before.untimed.add(vehicle_id)
        retime(before)
        broken += worsened(before.routes[vehicle_id].violations, new.violations)
    return broken


def place_next(day: Day, delivery_id: str, vehicle_id: str) -> None:
    """Make an order the vehicle's next stop, whatever that breaks, because a report says that it was."""
    retime(day)
    place(day, day.find([delivery_id]), vehicle_id, len(day.route(vehicle_id).passed) + 1, redirect=True)


def place_anywhere(day: Day, rows: Sequence[DeliveryRow], vehicle_ids: Sequence[str]) -> None:
    """Deliveries that are on no route go where they cost least. Those that fit nowhere get their reason."""
    offered, barred = offerable(day, rows, vehicle_ids)
    day.reasons |= barred
    if offered:
        retime(day)
        remaining = OpenProblem(day, vehicle_ids, offered)
        day.reasons |= reasons_for(remaining, remaining.solution.insert_all(remaining.offered))
        apply_insertions(remaining)


def place_loaded(day: Day, vehicle_id: str) -> None:
    """The open parcels in a vehicle that drives belong on its route, late or not, locked or not."""
    rows = [row for row in day.aboard(vehicle_id) if row.unfinished and day.serving.get(row.id) != vehicle_id]
    if rows := [row for row in day.find(row.id for row in rows) if row.located]:
        for row in rows:
            if row.pinned_vehicle_id != vehicle_id:
                day.put_delivery(row._replace(pinned_vehicle_id=None))
        day.take_off([row.id for row in rows])
        place_anywhere(day, rows, [vehicle_id])


def _gap(remaining: OpenProblem, position: int, redirect: bool) -> int:
    route = remaining.stored[0]
    last, gap = len(route.stops) + 1, remaining.gap_at(0, position)
    if position > last:
        raise DispatchError(
            f"Position {position} is past the end of route {route.row.id}: the last is {last}."
        )
    if position <= len(route.passed) or (gap < 0 and not redirect):
        first = next(each for each in range(1, last + 1) if remaining.gap_at(0, each) >= 0)
        raise DispatchError(
            f"Position {position} of route {route.row.id} is behind the vehicle or being driven to. "
            f"The first open one is {first}."
        )
    return gap
