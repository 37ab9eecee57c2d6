"""Putting deliveries on routes by insertion, which leaves the other stops in their order."""

from collections.abc import Sequence

from data.deliveries import DeliveryRow
from dispatch.day.model.day import Day
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reasons import reasons_for, screened
from dispatch.day.views import wording
from dispatch.day.views.wording import Mark
from dispatch.errors import DispatchError


def refuse_immovable(day: Day, delivery: DeliveryRow, vehicle_id: str | None) -> None:
    """Refuse a move to that vehicle, or with None off its route, against a lock or a loaded parcel."""
    for each in (day.serving.get(delivery.id), vehicle_id):
        if each and day.run(each).row.locked:
            raise DispatchError(
                f"Route {day.runs[each].row.id} is locked. Unlock it with pin_deliveries(pinned=false) first."
            )
    if day.is_loaded(delivery) and vehicle_id != (holder := delivery.aboard_vehicle_id):
        raise DispatchError(
            f"{delivery.id} is aboard {holder}, which has left, so it stays on that route. Mark it failed or "
            f"cancelled, or if {holder} has not really left, call dispatch_routes with left=false."
        )


def place(
    day: Day, rows: Sequence[DeliveryRow], vehicle_id: str, position: int | None, *, redirect: bool = False
) -> list[Mark]:
    """Put the deliveries on that route from `position` on, or at their best places. Returns what breaks.

    With `redirect` they may also displace the stop being driven to, which then counts as broken.
    """
    day.working_vehicle(vehicle_id)
    for row in rows:
        refuse_immovable(day, row, vehicle_id)
    for reason in screened(day, rows, [vehicle_id])[1].values():
        if pin := reason.reason_code == "no_vehicle" and day.deliveries[reason.delivery_id].pinned_vehicle_id:
            raise DispatchError(f"{reason.delivery_id} is pinned to {pin}. Change that with pin_deliveries.")
        raise DispatchError(f"{reason.delivery_id} cannot be placed. {reason.reason}")
    before = day.fork()
    was_next = [row.id for row in rows if day.serving.get(row.id) == vehicle_id and day.is_next(row.id)]
    day.take_off([row.id for row in rows])
    feasible, jumped = True, False
    for row in rows:
        rest = OpenProblem(day, [vehicle_id], [row])
        gap = None if position is None else _gap(rest, position, redirect)
        if gap is not None and gap < 0:
            jumped = True
            day.put(day.runs[vehicle_id].changed(from_s=max(day.runs[vehicle_id].row.from_s, day.now)))
            rest = OpenProblem(day, [vehicle_id], [row], hold=False)
            gap = rest.gap_at(0, position or 0)
        insertion = rest.fleet.least_bad(rest.offered[0], 0, gap)
        feasible &= rest.feasible(insertion)
        rest.adopt(0, insertion.schedule.route)
        position = position and day.runs[vehicle_id].stop_of(row.id).position + 1
    old, new = before.runs[vehicle_id], day.runs[vehicle_id]
    turned = (was_next or jumped) and old.steps[0].delivery_id != new.steps[0].delivery_id
    broken: list[Mark] = [("under_way", 1, None)] if turned else []
    if not feasible:
        retime(before, [vehicle_id])
        broken += wording.worsened(before.runs[vehicle_id].marks, new.marks)
    return broken


def place_anywhere(day: Day, rows: Sequence[DeliveryRow], vehicle_ids: Sequence[str]) -> None:
    """Deliveries that are on no route go where they cost least. Those that fit nowhere get their reason."""
    offered, barred = screened(day, rows, vehicle_ids)
    day.reasons |= barred
    if offered:
        rest = OpenProblem(day, vehicle_ids, offered)
        day.reasons |= reasons_for(rest, rest.fleet.insert_all(rest.offered))
        rest.adopt_changes()


def place_loaded(day: Day, vehicle_id: str) -> None:
    """The open parcels in a vehicle that drives belong on its route, late or not, locked or not."""
    rows = [row for row in day.aboard(vehicle_id) if row.unfinished and day.serving.get(row.id) != vehicle_id]
    if rows := [row for row in day.find(row.id for row in rows) if row.lat is not None]:
        day.take_off([row.id for row in rows])
        for row in rows:
            if row.pinned_vehicle_id != vehicle_id:
                day.update(row.id, pinned_vehicle_id=None)
        rest = OpenProblem(day, [vehicle_id], rows)
        rest.fleet.insert_all(rest.offered)
        rest.adopt_changes()


def _gap(rest: OpenProblem, position: int, redirect: bool) -> int:
    run = rest.runs[0]
    last, gap = len(run.stops) + 1, rest.gap_at(0, position)
    if position > last:
        raise DispatchError(f"Position {position} is past the end of route {run.row.id}: the last is {last}.")
    if position <= len(run.done) or (gap < 0 and not redirect):
        first = next(each for each in range(1, last + 1) if rest.gap_at(0, each) >= 0)
        raise DispatchError(
            f"Position {position} of route {run.row.id} is finished or being driven to. "
            f"The first open one is {first}."
        )
    return gap
