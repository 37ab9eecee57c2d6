"""Correcting a report. The order's last attempt is replaced or taken back, and the day follows from that."""

from data.day.plans import StopRow
from data.records.orders import AttemptRow, DeliveryRow
from dispatch.day.model import amending, progress
from dispatch.day.model.day import Day
from dispatch.day.model.loads import less
from dispatch.day.model.reports import Report, leave_by, load_change
from dispatch.day.model.route import StoredRoute, delivery_ids, point_of
from dispatch.records.exchange import with_exchange
from solver.model.amounts import Amount


def replace_attempt(day: Day, row: DeliveryRow, report: Report) -> None:
    """Give the last attempt the report's outcome, and the times, the note and the exchange that it states."""
    status, at, arrived, note = report.status, report.finished_s, report.arrived_s, report.note
    wrong = row.attempts[-1]
    if note is None and status == wrong.status:
        note = wrong.note
    right = wrong._replace(status=status, note=note or None, reporter=report.reporter)
    if (at, arrived) != (None, None):
        right = _with_times(right, at, arrived)
    right, row = with_exchange(right, row, report.exchange), _without_last_attempt(row)
    if not (vehicle_id := wrong.vehicle_id):
        day.put_delivery(row.attempted(right))
        return
    stop = _stop_of_attempt(day, vehicle_id, row, times_change=right.finished_s != wrong.finished_s)
    visit = stop
    if (at, arrived) != (None, None) and (finish := right.finished_s) is not None:
        place = row.at(stop.kind)
        start = finish - day.service_s(place) if right.arrived_s is None else right.arrived_s
        visit = stop._replace(arrival_s=start, eta_s=start, departure_s=finish)
        right = right._replace(late_s=day.clock.lateness(place, start, finish))
    day.put_delivery(row := day.deliveries[row.id]._replace(attempts=row.attempts).attempted(right))
    if (status, right.collected, right.returned) != (wrong.status, wrong.collected, wrong.returned):
        _follow_outcome(day, row, vehicle_id, stop)
    route = day.routes[vehicle_id]
    day.put(amending.replace_stop(route, stop, visit, load_change(day, row), day.metres_for(vehicle_id)))
    if visit != stop:
        _follow_first_time(day, vehicle_id, stop.departure_s)


def take_back_attempt(day: Day, row: DeliveryRow) -> None:
    """The last attempt was never made, so the order is open and its parcel is where it was before.

    If nothing was reported after it, its route is as before the report. Otherwise it is left on no route.
    """
    reported, wrong, row = row, row.attempts[-1], _without_last_attempt(row)
    if not (vehicle_id := wrong.vehicle_id):
        day.put_delivery(row)
        return
    stop = _stop_of_attempt(day, vehicle_id, row, times_change=True)
    day.put_delivery(row)
    day.take_off([row.id] if _comes_later(day, vehicle_id, row, stop) else [])
    route = day.routes[vehicle_id]
    is_last = _is_last(route, stop) and day.vehicles[vehicle_id].active and not route.stranded
    has_parcel = stop.kind == "delivery" and (route.stranded or day.vehicles[vehicle_id].active)
    day.move_parcels([row.id], vehicle_id if has_parcel else None, route.row.departure_s)
    if is_last and (row.id in day.serving or not row.awaits_pickup):
        route, calls = amending.reopen_stop(route, stop, wrong, day.metres_for(vehicle_id))
        day.leave_at_sources(route, calls)
        day.put(route)
        if any(call.kind == "load" for call in calls):
            _keep_returns(day, route)
    else:
        gained = less(_held(day, day.deliveries[row.id], vehicle_id), _held(day, reported, vehicle_id))
        day.put(amending.remove_stop(route, stop, gained, day.metres_for(vehicle_id)))


def _keep_returns(day: Day, route: StoredRoute) -> None:
    """A call at the depot was not made after all, so what came from the doors before it is still aboard."""
    for stop in route.done:
        for row in day.find(delivery_ids([stop])):
            if row.outcome and stop.attempt == len(row.attempts) and not row.carried_to:
                _follow_outcome(day, row, route.vehicle_id, stop)


def _held(day: Day, row: DeliveryRow, vehicle_id: str) -> Amount:
    return day.cargo.aboard(row) if row.aboard_vehicle_id == vehicle_id else ()


def _without_last_attempt(row: DeliveryRow) -> DeliveryRow:
    return row._replace(attempts=row.attempts[:-1], status="pending")


def _with_times(attempt: AttemptRow, at: int | None, arrived: int | None) -> AttemptRow:
    """An arrival that was recorded stays, unless the new finish is before it."""
    finish = attempt.finished_s if at is None else at
    if (
        arrived is None
        and attempt.arrived_s is not None
        and finish is not None
        and attempt.arrived_s <= finish
    ):
        arrived = attempt.arrived_s
    return attempt._replace(finished_s=finish, arrived_s=arrived, time_source="reported", claimed_s=None)


def _stop_of_attempt(day: Day, vehicle_id: str, row: DeliveryRow, *, times_change: bool) -> StopRow:
    """Return the stop of the attempt that `row` has lost, and take back what the clock had made of it."""
    route = progress.as_last_heard(day.route(vehicle_id))
    day.put(route)
    stop = next(
        each for each in route.done if (each.delivery_id, each.attempt) == (row.id, len(row.attempts) + 1)
    )
    if times_change and _is_last(route, stop):
        day.hear_from(vehicle_id)
    return stop


def _is_last(route: StoredRoute, stop: StopRow) -> bool:
    return not any(each.kind != "break" for each in route.done[stop.position :])


def _comes_later(day: Day, vehicle_id: str, row: DeliveryRow, pickup: StopRow) -> bool:
    """Tell whether a shipment needs both its stops anew, since its pickup cannot simply be the next again."""
    return row.id in day.serving and (
        day.serving[row.id] != vehicle_id or not _is_last(day.routes[vehicle_id], pickup)
    )


def _follow_outcome(day: Day, row: DeliveryRow, vehicle_id: str, stop: StopRow) -> None:
    """Put what the vehicle now has from that door aboard, unless it has been to the depot since."""
    route = day.routes[vehicle_id]
    unloaded = any(each.kind == "load" for each in route.passed[stop.position :])
    holds_goods = (route.stranded or day.vehicles[vehicle_id].active) and not unloaded
    leaves_with = day.cargo.comes_back(row) if row.status == "delivered" else stop.kind == "delivery"
    day.move_parcels([row.id], vehicle_id if holds_goods and leaves_with else None)


def _follow_first_time(day: Day, vehicle_id: str, wrong_time: int) -> None:
    """Keep the departure before the first report. One that rested on the wrong time follows the right one."""
    route = day.routes[vehicle_id]
    first = next(stop for stop in route.done if stop.kind != "break")
    if route.row.departure_s == wrong_time < first.departure_s:
        drive = day.leg(vehicle_id, route.start, point_of(first))[1]
        departure = max(wrong_time, day.traffic_of(vehicle_id).departure(first.arrival_s, drive))
        day.put(progress.depart_at(route, departure))
        for row in [row for row in day.deliveries.values() if row.started_s == wrong_time]:
            day.put_delivery(row._replace(started_s=departure))
    leave_by(day, vehicle_id, min(stop.departure_s for stop in route.done if stop.delivery_id))
