"""What a report does to a day: an attempt is recorded, stops are done, and parcels change hands."""

from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from data.day.plans import StopRow
from data.records.orders import AttemptRow, DeliveryRow, Outcome, TimeSource
from dispatch.day.messages import Say
from dispatch.day.model import progress
from dispatch.day.model.advancing import after_call
from dispatch.day.model.day import Day
from dispatch.day.model.loads import LoadChange, less
from dispatch.day.model.route import StoredRoute, delivery_ids, one_visit, point_of
from dispatch.records.exchange import Exchange, with_exchange
from solver.model.amounts import total


class Report(NamedTuple):
    """An assumed time comes from the plan, and is no later than `finished_s` if that is given."""

    status: Outcome
    time_source: TimeSource
    finished_s: int | None
    arrived_s: int | None = None
    note: str | None = None
    reporter: str | None = None
    finished_then: bool = False  # the time is assumed all the same, being given for several orders
    exchange: Exchange = Exchange()
    claimed_s: int | None = None  # the time that was reported, if that cannot be true
    implies_calls: bool = True  # the loads and handovers that were next are taken to have been made

    @property
    def reached_s(self) -> int | None:
        return self.finished_s if self.arrived_s is None else self.arrived_s


def report_aboard(day: Day, delivery_id: str, at: int | None) -> None:
    """The vehicle has left, and has made the calls that this parcel needs."""
    vehicle_id = day.serving[delivery_id]
    if not day.routes[vehicle_id].left:
        day.depart(vehicle_id, "dispatched", at)
    stop = day.routes[vehicle_id].stop_of(delivery_id)
    route = day.routes[vehicle_id]
    presumed = not route.silent and any(call.source_id and call.trip == stop.trip for call in route.presumed)
    if stop.trip and (presumed or day.deliveries[delivery_id].aboard_vehicle_id != vehicle_id):
        _make_calls(day, vehicle_id, stop, at, arrived=False)


def report_attempt(day: Day, delivery_id: str, report: Report) -> None:
    row = day.deliveries[delivery_id]
    attempt = AttemptRow(
        report.status,
        report.finished_s,
        report.arrived_s,
        report.time_source,
        note=report.note,
        reporter=report.reporter,
        claimed_s=report.claimed_s,
    )
    attempt = with_exchange(attempt, row, report.exchange)
    if row.status == "failed":  # it was delivered at a second visit
        _visit_again(day, row)
    if not (vehicle_id := day.serving.get(delivery_id)):  # it failed in a stranded vehicle
        day.put_delivery(row.attempted(attempt))
        return
    if not day.routes[vehicle_id].left:
        day.depart(vehicle_id, "reported")
    day.put(progress.as_last_heard(day.routes[vehicle_id]))
    planned = _stop_reported(day, vehicle_id, row, report)
    visit = _visit(day, day.routes[vehicle_id], planned, row.at(planned.kind), report)
    made_calls = _make_calls(day, vehicle_id, planned, visit.departure_s, arrived=report.implies_calls)
    assumed = report.time_source == "assumed"
    late = None if assumed else day.clock.lateness(row.at(planned.kind), visit.eta_s, visit.departure_s)
    route = day.routes[vehicle_id]
    skipped = sum(bool(stop.delivery_id) for stop in _steps_before(route, _open_like(route, planned)))
    attempt = attempt._replace(
        finished_s=visit.departure_s,
        late_s=late,
        vehicle_id=vehicle_id,
        doors_skipped=skipped,
        made_calls=made_calls,
    )
    day.put_delivery(row := day.deliveries[delivery_id].attempted(attempt))
    change = _change_hands(day, row, vehicle_id, visit.departure_s)
    planned = _open_like(route := day.routes[vehicle_id], planned)
    if day.clock.live is not None:
        route = progress.overtake(route, _skipped(day, route, planned), visit.eta_s)
    _complete(day, route, planned, visit._replace(attempt=len(row.attempts)), change)
    if report.status == "failed":  # at a shipment's pickup, that leaves its other stop without a purpose
        day.take_off([delivery_id])


def report_call(day: Day, vehicle_id: str, trip: int, at: int) -> None:
    """The vehicle finished, at this time, the load or handover that begins that trip."""
    if not day.routes[vehicle_id].left:
        day.depart(vehicle_id, "reported")
    day.hear_from(vehicle_id)
    leave_by(day, vehicle_id, at)
    for call in [stop for stop in day.routes[vehicle_id].steps if stop.source_id and stop.trip <= trip]:
        route = day.routes[vehicle_id]
        delay = max(0, at - call.departure_s) if call.trip == trip else 0
        _make_call(day, route, call, at, delay)


def keep_aboard(day: Day, delivery_id: str, vehicle_id: str) -> None:
    """The driver still has this failed parcel, so a call at the depot that was only presumed is not made."""
    stop = day.route(vehicle_id).stop_of(delivery_id)
    day.hear_from(vehicle_id)
    unloaded = any(each.kind == "load" for each in day.routes[vehicle_id].done[stop.position :])
    if stop.kind == "delivery" and not unloaded and day.vehicles[vehicle_id].active:
        day.move_parcels([delivery_id], vehicle_id)


def report_as_planned(day: Day, ids: Collection[str], reporter: str, now: int | None) -> None:
    """Their open stops succeeded, at assumed times: the planned ones, but none after `now`."""
    wanted = set(ids)
    for stop in [stop for route in day.routes.values() for stop in route.unreported]:
        if stop.delivery_id and stop.delivery_id in wanted:
            outcome: Outcome = "collected" if day.picks_up(stop) else "delivered"
            report_attempt(day, stop.delivery_id, Report(outcome, "assumed", now, reporter=reporter))


def correct_collected(day: Day, row: DeliveryRow) -> None:
    """After an edit of a delivered order: its vehicle took on what the order now says."""
    route = day.routes.get((row.outcome and row.outcome.vehicle_id) or "")
    if not route or row.id not in delivery_ids(route.done):
        return
    route = progress.as_last_heard(route)
    vehicle_id, stop = route.vehicle_id, route.stop_of(row.id)
    unloaded = any(each.kind == "load" for each in route.passed[stop.position :])
    holds_goods = route.stranded or day.vehicles[vehicle_id].active
    aboard = bool(row.aboard_vehicle_id) or (holds_goods and not unloaded)
    day.move_parcels([row.id], vehicle_id if aboard and day.cargo.comes_back(row) else None)
    corrected = progress.correct_collected(route, stop, day.cargo.collected(row), aboard=aboard)
    if corrected != route or day.deliveries[row.id] != row:
        day.put(corrected)


def fails_at_pickup(day: Day, row: DeliveryRow, at: int | None) -> bool:
    """A shipment does unless it was reported collected, or its vehicle is presumed to be at its door."""
    if not row.awaits_pickup or row.id not in day.serving:
        return False
    door = day.routes[day.serving[row.id]].stop_of(row.id)
    return not row.aboard_vehicle_id or (day.clock.now if at is None else at) < door.arrival_s


def _stop_reported(day: Day, vehicle_id: str, row: DeliveryRow, report: Report) -> StopRow:
    """A shipment that has reached its door must have been picked up."""
    if pickup := day.routes[vehicle_id].open_pickup(row):
        if report.status == "collected":
            return pickup
        if report.status == "failed" and fails_at_pickup(day, row, report.reached_s):
            return pickup
        report_attempt(
            day, row.id, Report("collected", "assumed", report.reached_s, reporter=report.reporter)
        )
    return day.routes[vehicle_id].stop_of(row.id)


def _skipped(day: Day, route: StoredRoute, reported: StopRow) -> list[StopRow]:
    """The doors that were to come before it, up to a stop at which the parcels of others come aboard."""

    def is_another_door(stop: StopRow) -> bool:
        return bool(stop.delivery_id) and not day.picks_up(stop) and point_of(stop) != point_of(reported)

    return list(takewhile(is_another_door, _steps_before(route, reported)))


def _steps_before(route: StoredRoute, stop: StopRow) -> list[StopRow]:
    return route.steps[: route.steps.index(stop)] if stop.state == "ahead" else []


def load_change(day: Day, row: DeliveryRow) -> LoadChange:
    """Return what the order's last attempt left at the door and took aboard."""
    if row.attempts[-1].status == "collected":
        return LoadChange(loaded=day.cargo.goods(row))
    if row.status == "delivered":
        return LoadChange(less(day.cargo.brought(row), day.cargo.not_taken(row)), day.cargo.collected(row))
    return LoadChange()


def _change_hands(day: Day, row: DeliveryRow, vehicle_id: str, at: int) -> LoadChange:
    if row.attempts[-1].status == "collected":
        day.move_parcels([row.id], vehicle_id, at)
    elif row.status == "delivered":
        day.move_parcels([row.id], vehicle_id if day.cargo.comes_back(row) else None, at)
    return load_change(day, row)


def _open_like(route: StoredRoute, stop: StopRow) -> StopRow:
    return next(
        each for each in route.unreported if (each.kind, each.delivery_id) == (stop.kind, stop.delivery_id)
    )


def _visit_again(day: Day, row: DeliveryRow) -> None:
    """An open stop like that of its failed attempt, as the next of that route."""
    day.hear_from(vehicle_id := day.route(row.attempts[-1].vehicle_id or "").vehicle_id)
    route = day.routes[vehicle_id]
    failed = route.stop_of(row.id)
    again = failed._replace(state="ahead", attempt=None, position=len(route.passed))
    day.put(StoredRoute(route.row, [*route.passed, again, *route.ahead]))


def _visit(day: Day, route: StoredRoute, planned: StopRow, row: DeliveryRow, report: Report) -> StopRow:
    """The open stop, at the times that the report shows."""
    finish = report.finished_s
    shared = [stop for stop in route.unreported if stop is not planned and one_visit(planned, stop)]
    service = planned.departure_s - planned.eta_s if shared else day.service_s(row)
    if report.time_source == "assumed" and not report.finished_then:
        start = planned.eta_s if planned in route.overtaken else max(planned.eta_s, route.last_known_s)
        end = start if shared else start + service
        end = end if finish is None else min(end, finish)
        return planned._replace(arrival_s=min(planned.arrival_s, end), eta_s=min(start, end), departure_s=end)
    start = (finish or 0) - service if report.arrived_s is None else report.arrived_s
    return planned._replace(
        arrival_s=start, eta_s=start, departure_s=start + service if finish is None else finish
    )


def leave_by(day: Day, vehicle_id: str, time: int) -> None:
    """A report shows that the vehicle was on the road at this time, so it had left by then."""
    route = day.routes[vehicle_id]
    if time >= route.row.departure_s:
        return
    if time < (opens := day.clock.elapsed(day.vehicles[vehicle_id].shift_start)):
        times = {"time": day.clock.shown(time), "start": day.clock.shown(opens)}
        day.notes.append(Say.BEFORE_THE_SHIFT(vehicle_id=vehicle_id, **times))
    day.put(route := progress.depart_at(route, time))
    for row in day.find([*delivery_ids(route.done), *(each.id for each in day.aboard(vehicle_id))]):
        day.put_delivery(row._replace(started_s=row.started_s and min(row.started_s, time)))


def move_departure(day: Day, vehicle_id: str, time: int) -> None:
    """Give a route that has left another departure, and the parcels that set out with it too."""
    route = day.routes[vehicle_id]
    day.put(progress.depart_at(route, time))
    for row in day.find(delivery_ids(stop for stop in route.stops if stop.trip == 1)):
        if row.started_s and row.started_s <= route.row.departure_s:
            day.put_delivery(row._replace(started_s=time))


def confirm_calls(day: Day, vehicle_id: str) -> None:
    """Hear from the vehicle, and record the loads and handovers that were due as made."""
    due = sum(bool(stop.source_id) for stop in day.routes[vehicle_id].presumed)
    day.hear_from(vehicle_id)
    for call in [stop for stop in day.routes[vehicle_id].steps if stop.source_id][:due]:
        _make_call(day, day.routes[vehicle_id], call, None)


def _make_calls(day: Day, vehicle_id: str, stop: StopRow, by: int | None, *, arrived: bool) -> bool:
    """Make the calls that the stop's parcel needs and, once it has `arrived`, those that were next anyway.

    Return whether there were any.
    """
    day.hear_from(vehicle_id)
    if by is not None:
        leave_by(day, vehicle_id, by)
    route = day.routes[vehicle_id]
    target = _open_like(route, stop)
    before = _steps_before(route, target)
    in_order = arrived and not any(each.delivery_id for each in before)
    calls = [call for call in before if call.source_id and (in_order or call.trip <= target.trip)]
    for call in calls:
        _make_call(day, day.routes[vehicle_id], call, by)
    return bool(calls)


def _make_call(day: Day, route: StoredRoute, planned: StopRow, by: int | None, delay: int = 0) -> None:
    call = planned
    if by is not None:
        latest = max(by, route.last_known_s)
        arrival, eta, departure = (
            min(time + delay, latest) for time in (call.arrival_s, call.eta_s, call.departure_s)
        )
        call = call._replace(arrival_s=arrival, eta_s=eta, departure_s=departure)
    day.deliveries |= after_call(route, call, day.deliveries)
    aboard, before = total(map(day.cargo.aboard, day.aboard(route.vehicle_id))), route.last_loads(route.done)
    _complete(day, route, planned, call, LoadChange(loaded=less(aboard, before.aboard)))


def _complete(day: Day, route: StoredRoute, planned: StopRow, stop: StopRow, change: LoadChange) -> None:
    route = progress.take_breaks(route, day.break_of(route.vehicle_id), planned, stop.eta_s)
    day.put(progress.complete_stop(route, planned, stop, change, day.metres_for(route.vehicle_id)))
