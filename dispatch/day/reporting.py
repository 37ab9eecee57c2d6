"""New statuses as they are given: which make sense, at what times, and what each does to the day."""

from data.day.plans import StopRow
from data.records.orders import DeliveryRow, Outcome, Status
from dispatch.core.arguments import Id, Input, Text, Time
from dispatch.core.clock import DAY, to_clock, to_seconds
from dispatch.core.dates import OVERRUN_S
from dispatch.core.errors import DispatchError, refusal_of, some
from dispatch.core.messages import Message
from dispatch.core.validation import refusal
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.model.reports import Report, fails_at_pickup, report_aboard, report_attempt
from dispatch.day.model.route import delivery_ids, one_visit
from dispatch.day.planning.apply_solution import retime_since_report
from dispatch.day.planning.placement import place_anywhere, place_loaded, unassign


class StatusReport(Input):
    delivery_id: Id
    status: Status
    at: Time | None = None
    arrived_at: Time | None = None
    note: Text | None = None


class Reporting:
    """One call's entries. They are `listed` if each came with a status and times of its own."""

    def __init__(self, day: Day, reporter: str, entries: list[StatusReport], *, listed: bool) -> None:
        self.day, self.reporter, self.entries, self.listed = day, reporter, entries, listed
        day.find(entry.delivery_id for entry in entries)
        self.heard_from: set[str] = set()  # the vehicles whose reports have a time of their own
        self.stops = [self._stop_of(entry) for entry in entries]
        sharing_a_time = [
            (stop, entry.delivery_id)
            for stop, entry in zip(self.stops, entries, strict=True)
            if self._outcome(entry) and not (listed and (entry.at or entry.arrived_at))
        ]
        first, *others = [stop for stop, _ in sharing_a_time] or [None]
        self.several_visits = not all(first and stop and one_visit(first, stop) for stop in others)
        in_order = sorted(sharing_a_time, key=lambda pair: _position(pair[0]))
        self.last_of_a_route = {*{day.serving.get(each): each for _, each in in_order}.values()}

    def apply(self) -> None:
        """In the order of the routes. Every entry that cannot stand is named."""
        causes, refused = {}, {}
        for index, entry in sorted(enumerate(self.entries), key=lambda pair: _position(self.stops[pair[0]])):
            try:
                self._apply(entry)
            except DispatchError as error:
                causes[f"reports.{index}.status"] = refused[entry.delivery_id] = error.message
        if refused:
            raise refusal(causes, refused) if self.listed else refusal_of(refused)
        for vehicle_id in sorted(self.heard_from):
            retime_since_report(self.day, vehicle_id)
        rows = self.day.find(entry.delivery_id for entry in self.entries)
        assumed = [row.id for row in rows if row.outcome and row.outcome.time_source == "assumed"]
        if assumed and self.day.clock.live is not None:
            self.day.notes.append(Say.TIMES_ASSUMED(ids=some(assumed)))

    def _stop_of(self, entry: StatusReport) -> StopRow | None:
        row = self.day.deliveries[entry.delivery_id]
        if not (route := self.day.routes.get(self.day.serving.get(row.id, ""))):
            return None
        failed_there = entry.status == "failed" and fails_at_pickup(self.day, row, None)
        at_pickup = entry.status == "in_transit" or failed_there
        return (route.open_pickup(row) if at_pickup else None) or route.stop_of(row.id)

    def _outcome(self, entry: StatusReport) -> Outcome | None:
        """That of the attempt that it reports, if any."""
        if entry.status == "delivered" or entry.status == "failed":
            return entry.status
        stop = self._stop_of(entry) if entry.status == "in_transit" else None
        return "collected" if stop and self.day.picks_up(stop) else None

    def _apply(self, entry: StatusReport) -> None:
        day, row, status = self.day, self.day.deliveries[entry.delivery_id], entry.status
        if refused := _why_not(day, row, status):
            raise DispatchError(refused)
        if outcome := self._outcome(entry):
            at, arrived = _time_of(day, row, entry.at), _time_of(day, row, entry.arrived_at)
            report = Report(outcome, "reported", at, arrived, entry.note or None, self.reporter)
            _refuse_before_pickup(day, row, report)
            report = self._timed(row, report)
            if outcome == "failed" and fails_at_pickup(day, row, report.reached_s):
                day.notes.append(Say.FAILED_AT_PICKUP(delivery_id=row.id))
            if report.time_source == "reported" and row.id in day.serving:
                self.heard_from.add(day.serving[row.id])
            report_attempt(day, row.id, report)
            return
        if entry.note is not None or status == "pending":
            day.put_delivery(row := row._replace(status_note=entry.note or None))
        if status == "cancelled":
            day.put_delivery(row._replace(status=status, promised=False))
            day.take_off([row.id])
        elif status == "pending" and not row.unfinished:
            _reopen(day, row)
        elif status == "pending":
            unassign(day, [row])
        elif status == "in_transit":
            report_aboard(day, row.id, _time_of(day, row, entry.at) or day.clock.live)

    def _timed(self, row: DeliveryRow, report: Report) -> Report:
        """One time cannot be that of several visits, nor the clock's that of a stop which is presumed."""
        clock, at, arrived = self.day.clock, report.finished_s, report.arrived_s
        own_time = (at, arrived) != (None, None) and (self.listed or not self.several_visits)
        route = self.day.routes.get(self.day.serving.get(row.id, ""))
        overtaken = route and row.id in delivery_ids(route.overtaken)
        if not own_time and (self.several_visits or overtaken or clock.live is None):
            return report._replace(
                time_source="assumed",
                finished_s=clock.live if at is None else at,
                arrived_s=None,
                finished_then=at is not None and row.id in self.last_of_a_route,
            )
        finished = at if at is not None or (self.listed and self.entries[1:] and arrived) else clock.live
        if arrived is not None and finished is not None and arrived > finished:
            times = {"arrived": clock.shown(arrived), "finished": clock.shown(finished)}
            raise DispatchError(Say.ARRIVED_AFTER(delivery_id=row.id, **times))
        return report._replace(time_source="reported" if own_time else "clock", finished_s=finished)


def _position(stop: StopRow | None) -> int:
    return stop.position if stop else 0


def _refuse_before_pickup(day: Day, row: DeliveryRow, report: Report) -> None:
    for pickup in (each.finished_s for each in row.attempts if each.status == "collected"):
        if pickup and report.finished_s is not None and report.finished_s < pickup:
            times = {"time": day.clock.shown(report.finished_s), "pickup": day.clock.shown(pickup)}
            raise DispatchError(Say.BEFORE_ITS_PICKUP(delivery_id=row.id, status=report.status, **times))


def _reopen(day: Day, row: DeliveryRow) -> None:
    """A vehicle that drives with the parcel takes it to the door, and one that came in vain comes again."""
    day.put_delivery(row._replace(status="pending"))
    if (holder := row.aboard_vehicle_id) and day.is_loaded(row):
        place_loaded(day, holder)
    elif row.outcome and (row.kind == "pickup" or row.awaits_pickup):
        visitor = [each for each in day.working() if each == row.outcome.vehicle_id]
        place_anywhere(day, day.find([row.id]), visitor)
        if row.id not in day.serving:
            day.reasons.pop(row.id)  # it speaks of that one vehicle
            day.notes.append(Say.WAITS(delivery_id=row.id, where="at its door"))
    elif holder or row.attempts:
        where = f"in {holder}, which has broken down" if holder else "at the depot"
        day.notes.append(Say.WAITS(delivery_id=row.id, where=where))


def _why_not(day: Day, row: DeliveryRow, status: Status) -> Message | None:
    values = {"delivery_id": row.id, "status": status}
    if row.carried_to:
        return Say.CARRIED(**values, date=row.carried_to)
    if not row.unfinished:
        after_all = status == "delivered" and row.outcome and row.outcome.vehicle_id and not row.awaits_pickup
        if row.status != "delivered" and (status == "pending" or after_all):
            return None
        finished = row.outcome and row.outcome.finished_s
        state = row.status + (f" at {day.clock.shown(finished)}" if finished else "")
        return (Say.ALREADY if row.status == "delivered" else Say.PENDING_FIRST)(**values, now=state)
    if status in ("cancelled", "pending") or (status == "failed" and row.aboard_vehicle_id):
        return None
    if row.id not in day.serving:
        return Say.ON_NO_ROUTE(**values)
    if status == "assigned" and row.aboard_vehicle_id == day.serving[row.id]:
        return Say.VEHICLE_HAS_LEFT(**values)
    return None


def _time_of(day: Day, row: DeliveryRow, given: str | None) -> int | None:
    """A time well before its vehicle's shift is on the next day, if the shift or the clock reaches it."""
    if given is None:
        return None
    wall, clock = to_seconds(given), day.clock
    vehicle = day.vehicles.get(day.serving.get(row.id) or row.aboard_vehicle_id or "")
    if vehicle and wall < vehicle.shift_start - OVERRUN_S:
        wall += DAY
        if wall > max(vehicle.shift_end + OVERRUN_S, clock.date.wall(clock.now)):
            shift = f"{to_clock(vehicle.shift_start)} to {to_clock(vehicle.shift_end)}"
            raise DispatchError(Say.WRONG_CLOCK(time=given, vehicle_id=vehicle.id, shift=shift))
    at = clock.date.elapsed(wall, up_to=clock.live)
    if clock.live is not None and at > clock.live:
        raise DispatchError(Say.IN_THE_FUTURE(time=to_clock(wall), now=clock.shown(clock.live)))
    return at
