"""New statuses as they are given: which make sense, at what times, and what each does to the day."""

from data.day.plans import StopRow
from data.records.orders import AttemptRow, DeliveryRow, Outcome, Status
from dispatch.core.arguments import Cash, Id, Input, Load, Quantities, Text, Time
from dispatch.core.clock import DAY, to_clock, to_seconds
from dispatch.core.dates import OVERRUN_S
from dispatch.core.errors import DispatchError, refusal_of, some
from dispatch.core.messages import Message
from dispatch.core.money import shown_money
from dispatch.core.validation import refusal
from dispatch.day.exchanges import ExchangeCheck
from dispatch.day.impossible_times import believable
from dispatch.day.messages import Say
from dispatch.day.model.corrections import replace_attempt, take_back_attempt
from dispatch.day.model.day import Day
from dispatch.day.model.reports import Report, fails_at_pickup, report_aboard, report_attempt
from dispatch.day.model.rides import ridden_too_long_s
from dispatch.day.model.route import delivery_ids, one_visit
from dispatch.day.planning.apply_solution import retime_since_report
from dispatch.day.planning.placement import place_anywhere, place_loaded, place_next, unassign
from dispatch.records.exchange import Exchange, cash_is_assumed, cash_taken, exchange_in_words, with_exchange

NOTHING_TAKEN = "Nothing was taken"


class StatusReport(Input):
    delivery_id: Id
    status: Status
    at: Time | None = None
    arrived_at: Time | None = None
    note: Text | None = None
    cash_received: Cash | None = None
    collected: Load | None = None
    returned: Quantities | None = None

    @property
    def exchange(self) -> Exchange:
        goods = (None if each is None else tuple(each.items()) for each in (self.collected, self.returned))
        return Exchange(self.cash_received, *goods)


class TimedReport(StatusReport):
    """A report whose times are seconds since the date's midnight, which no change of the clocks blurs."""

    at_s: int
    arrived_s: int | None = None
    accepted: bool = False  # the dispatcher takes it, although its goods may no longer fit the order
    reports_calls: bool = False  # its driver reports each load and handover


class Reporting:
    """One call's entries. They are `listed` if each came with a status and times of its own."""

    def __init__(self, day: Day, reporter: str, entries: list[StatusReport], *, listed: bool) -> None:
        self.day, self.reporter, self.listed = day, reporter, listed
        day.find(entry.delivery_id for entry in entries)
        self.entries = entries = list(map(self._as_meant, entries))
        self.heard_from: set[str] = set()  # the vehicles that the entries bring news of
        self.doubted: list[str] = []  # the orders whose reported times no vehicle could have kept
        self.corrected: dict[str, str] = {}  # by order, what its record said before
        self.stops = [self._stop_of(entry) for entry in entries]
        sharing_a_time = [
            (stop, entry.delivery_id)
            for stop, entry in zip(self.stops, entries, strict=True)
            if self._outcome(entry)
            and not (listed and (entry.at or entry.arrived_at))
            and day.deliveries[entry.delivery_id].unfinished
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
        for row in self.day.find(each.delivery_id for each in self.entries):
            _note_long_ride(self.day, row)
            note_cash(self.day, row)
        if self.doubted:
            self.day.notes.append(Say.TIMES_IMPOSSIBLE(ids=some(self.doubted)))
        explained = {*self.corrected, *self.doubted}
        rows = self.day.find(each.delivery_id for each in self.entries if each.delivery_id not in explained)
        assumed = [row.id for row in rows if row.outcome and row.outcome.time_source == "assumed"]
        if assumed and self.day.clock.live is not None:
            self.day.notes.append(Say.TIMES_ASSUMED(ids=some(assumed)))

    def _check(self, entry: StatusReport) -> ExchangeCheck:
        day, lenient = self.day, isinstance(entry, TimedReport) and entry.accepted
        order = day.deliveries[entry.delivery_id]
        return ExchangeCheck(order, day.dimensions, day.settings.units_called, lenient=lenient)

    def _as_meant(self, entry: StatusReport) -> StatusReport:
        """A delivery of which everything is returned has failed."""
        if entry.status != "delivered" or not self._check(entry).means_failure(entry.exchange):
            return entry
        self.day.notes.append(Say.NOTHING_TAKEN(delivery_id=entry.delivery_id))
        return entry.model_copy(update={"status": "failed", "note": entry.note or NOTHING_TAKEN})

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
        self._check(entry).checked(entry.exchange, self._outcome(entry) or status)
        if row.carried_to and not (row.outcome and self._correction(row, entry)):
            say = Say.CARRIED if status in ("pending", "cancelled") else Say.CARRIED_FROM_THE_ROAD
            raise DispatchError(say(delivery_id=row.id, status=status, date=row.carried_to))
        if row.status == "failed" and row.awaits_pickup and status in ("in_transit", "delivered"):
            entry = self._fetch_after_all(row, entry)
            row = day.deliveries[row.id]
        elif self._correct(row, entry):
            return
        if refused := _why_not(day, row, status):
            raise DispatchError(refused)
        if outcome := self._outcome(entry):
            self._record(row, entry, self._report(row, entry, outcome))
            return
        if entry.note is not None or status == "pending":
            day.put_delivery(row := row._replace(status_note=entry.note or None))
        if status == "cancelled":
            _cancel(day, row)
        elif status == "pending" and not row.unfinished:
            _reopen(day, row)
        elif status == "pending":
            unassign(day, [row])
        elif status == "in_transit":
            report_aboard(day, row.id, _times_of(day, row, entry)[0] or day.clock.live)

    def _report(self, row: DeliveryRow, entry: StatusReport, outcome: Outcome) -> Report:
        exchange = self._check(entry).checked(entry.exchange, entry.status)
        times = _times_of(self.day, row, entry)
        report = Report(outcome, "reported", *times, entry.note, self.reporter, exchange=exchange)
        return report._replace(implies_calls=not (isinstance(entry, TimedReport) and entry.reports_calls))

    def _record(self, row: DeliveryRow, entry: StatusReport, report: Report) -> None:
        day = self.day
        _refuse_before_pickup(day, row, report)
        report = self._timed(row, report._replace(note=report.note or None))
        if report.status == "failed" and fails_at_pickup(day, row, report.reached_s):
            day.notes.append(Say.FAILED_AT_PICKUP(delivery_id=row.id))
        if (vehicle_id := day.serving.get(row.id)) and (stop := self._stop_of(entry)):
            report, earlier = believable(day, vehicle_id, stop, report)
            self.doubted += [*earlier, row.id] if report.claimed_s is not None else []
        report_attempt(day, row.id, report)
        self.heard_from.update(filter(None, [day.deliveries[row.id].attempts[-1].vehicle_id]))

    def _correct(self, row: DeliveryRow, entry: StatusReport) -> bool:
        """Apply the entry if it says that the order's last report was wrong. Returns whether it does."""
        day, last = self.day, _last_report(row)
        if not last:
            return False
        before = standing(day, row)
        if _takes_back(day, row, entry.status):
            take_back_attempt(day, row)
            if entry.status == "cancelled":
                _cancel(day, day.deliveries[row.id]._replace(status_note=entry.note or None))
            else:
                _resume(day, day.deliveries[row.id], last.vehicle_id)
            if entry.status == "in_transit" and row.id in day.serving:
                report_aboard(day, row.id, day.clock.live)
        elif report := self._correction(row, entry):
            replace_attempt(day, row, report)
        else:
            return False
        self.corrected[row.id] = before
        self.heard_from.update(filter(None, [last.vehicle_id]))
        return True

    def _fetch_after_all(self, row: DeliveryRow, entry: StatusReport) -> StatusReport:
        """Open a shipment that failed at its pickup, as its vehicle's next stop. Return the entry to record.

        Unless the entry has a later time of its own, the failure was a mistake and gives the entry its time.
        """
        day, failure = self.day, row.attempts[-1]
        if _is_later_visit(failure, self._report(row, entry, "collected")):
            day.put_delivery(row._replace(status="pending"))
        else:
            self.corrected[row.id] = standing(day, row)
            take_back_attempt(day, row)
            if not entry.at and (at := failure.finished_s) is not None:
                entry = TimedReport.model_validate(dict(entry) | {"at": day.clock.shown(at), "at_s": at})
        if failure.vehicle_id:
            place_next(day, row.id, failure.vehicle_id)
        return entry

    def _correction(self, row: DeliveryRow, entry: StatusReport) -> Report | None:
        """Return what the entry puts in the place of the order's last report, if anything.

        A time that was given for several orders is nobody's own, so it changes none that is recorded.
        """
        last = row.attempts[-1]
        outcome = "collected" if entry.status == "in_transit" else entry.status
        if outcome != "delivered" and outcome != "failed" and outcome != "collected":
            return None
        at_door = last.status != "collected" and not row.awaits_pickup and outcome != "collected"
        stranded_parcel = last.vehicle_id is None and row.aboard_vehicle_id
        if outcome != last.status and (not at_door or stranded_parcel):
            return None
        report = self._report(row, entry, outcome)
        if not self.listed and self.entries[1:]:
            report = report._replace(finished_s=None, arrived_s=None)
        if outcome == last.status and _repeats(row, report):
            return None
        if (last.status, outcome) == ("failed", "delivered") and _is_later_visit(last, report):
            return None
        _refuse_before_pickup(self.day, row._replace(attempts=row.attempts[:-1]), report)
        _refuse_arrival_after(self.day, row, report.arrived_s, report.finished_s or last.finished_s)
        return report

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
        _refuse_arrival_after(self.day, row, arrived, finished)
        return report._replace(time_source="reported" if own_time else "clock", finished_s=finished)


def _note_long_ride(day: Day, row: DeliveryRow) -> None:
    vehicle_id = row.max_ride_min and row.outcome and row.outcome.vehicle_id
    if vehicle_id and (excess := ridden_too_long_s(row, day.route(vehicle_id))):
        day.notes.append(Say.RODE_TOO_LONG(delivery_id=row.id, minutes=excess // 60, limit=row.max_ride_min))


def note_cash(day: Day, row: DeliveryRow) -> None:
    if (received := cash_taken(row)) is None:
        return
    due = shown_money(row.cash or 0, day.settings.currency)
    if received != (row.cash or 0):
        day.notes.append(Say.OTHER_CASH(delivery_id=row.id, received=shown_money(received), due=due))
    elif cash_is_assumed(row) and row.attempts[-1].returned:
        day.notes.append(Say.WHOLE_CASH_ASSUMED(delivery_id=row.id, due=due))


def _position(stop: StopRow | None) -> int:
    return stop.position if stop else 0


def _last_report(row: DeliveryRow) -> AttemptRow | None:
    """Return the attempt that made the order what it is: delivered, failed, or a collected shipment."""
    collected = row.unfinished and row.attempts and row.attempts[-1].status == "collected"
    return row.attempts[-1] if collected else row.outcome


def _takes_back(day: Day, row: DeliveryRow, status: Status) -> bool:
    """Tell whether the status says that the order's last report was of a visit that has not been made.

    `pending` after a failure does not: it asks for another visit.
    """
    if row.status == "delivered":
        return status not in ("delivered", "failed")
    if row.status == "failed":
        return status in ("assigned", "in_transit")
    return status == "assigned" or (status == "pending" and day.is_loaded(row))


def _repeats(row: DeliveryRow, report: Report) -> bool:
    """Tell whether the report states no time, note or exchange other than those of the last attempt."""
    attempt = row.attempts[-1]
    if with_exchange(attempt, row, report.exchange) != attempt:
        return False
    times = (report.finished_s, attempt.finished_s), (report.arrived_s, attempt.arrived_s)
    given = [(new, old) for new, old in times if new is not None]
    same_times = all(attempt.time_source != "assumed" and new == old for new, old in given)
    same_times |= attempt.claimed_s is not None and report.finished_s == attempt.claimed_s
    return same_times and (report.note is None or (report.note or None) == attempt.note)


def states_only_cash(day: Day, entry: StatusReport) -> bool:
    """Tell whether the entry gives a delivered order's cash, and otherwise says what is recorded."""
    (row,) = day.find([entry.delivery_id])
    if entry.cash_received is None or not entry.status == row.status == "delivered":
        return False
    goods = ExchangeCheck(row, day.dimensions, day.settings.units_called).checked(entry.exchange)
    report = Report("delivered", "reported", *_times_of(day, row, entry), entry.note)
    return _repeats(row, report._replace(exchange=goods._replace(cash_received=None)))


def _is_later_visit(failure: AttemptRow, report: Report) -> bool:
    """A delivery with a time of its own after the failure's was made at a second visit."""
    reached = report.finished_s or report.arrived_s
    return bool(failure.vehicle_id and reached and reached > (failure.finished_s or 0))


def standing(day: Day, row: DeliveryRow) -> str:
    """Say what the record of a corrected order holds."""
    attempt = _last_report(row)
    if not attempt:
        return "cancelled" if row.status == "cancelled" else "not yet visited"
    when = "" if attempt.finished_s is None else f" at {day.clock.shown(attempt.finished_s)}"
    return attempt.status + when + exchanged(day, attempt) + (f": {attempt.note}" if attempt.note else "")


def exchanged(day: Day, attempt: AttemptRow) -> str:
    """Return the end of a sentence about the attempt, such as ` [cash 40.00]`, or an empty text."""
    words = exchange_in_words(Exchange.of(attempt), day.settings.units_called)
    return f" [{words}]" if words else ""


def _refuse_arrival_after(day: Day, row: DeliveryRow, arrived: int | None, finished: int | None) -> None:
    if arrived is not None and finished is not None and arrived > finished:
        times = {"arrived": day.clock.shown(arrived), "finished": day.clock.shown(finished)}
        raise DispatchError(Say.ARRIVED_AFTER(delivery_id=row.id, **times))


def _refuse_before_pickup(day: Day, row: DeliveryRow, report: Report) -> None:
    for pickup in (each.finished_s for each in row.attempts if each.status == "collected"):
        if pickup and report.finished_s is not None and report.finished_s < pickup:
            times = {"time": day.clock.shown(report.finished_s), "pickup": day.clock.shown(pickup)}
            raise DispatchError(Say.BEFORE_ITS_PICKUP(delivery_id=row.id, status=report.status, **times))


def _cancel(day: Day, row: DeliveryRow) -> None:
    day.put_delivery(row._replace(status="cancelled", promised=False))
    day.take_off([row.id])


def _reopen(day: Day, row: DeliveryRow) -> None:
    """Open a failed or cancelled order again."""
    came_in_vain = row.outcome.vehicle_id if row.outcome else None
    day.put_delivery(row := row._replace(status="pending"))
    _resume(day, row, came_in_vain)


def _resume(day: Day, row: DeliveryRow, visitor: str | None) -> None:
    """Give an open order its stops, if it has none.

    A vehicle that drives with the parcel takes it to the door. A `visitor` that was to fetch it comes again.
    """
    if row.id in day.serving:
        return
    if (holder := row.aboard_vehicle_id) and day.is_loaded(row):
        place_loaded(day, holder)
    elif visitor and (row.kind == "pickup" or row.awaits_pickup):
        place_anywhere(day, day.find([row.id]), [each for each in day.working() if each == visitor])
        if row.id not in day.serving:
            day.reasons.pop(row.id)  # it speaks of that one vehicle
            day.notes.append(Say.WAITS(delivery_id=row.id, where="at its door"))
    elif holder or visitor or row.attempts:
        where = f"in {holder}, which has broken down" if holder else "at the depot"
        day.notes.append(Say.WAITS(delivery_id=row.id, where=where))


def _why_not(day: Day, row: DeliveryRow, status: Status) -> Message | None:
    """Return why the order cannot take a status that corrects no report."""
    values = {"delivery_id": row.id, "status": status}
    if not row.unfinished:
        visited = row.outcome and row.outcome.vehicle_id and not row.awaits_pickup
        if status != row.status and (
            status in ("pending", "cancelled") or (status == "delivered" and visited)
        ):
            return None
        finished = row.outcome and row.outcome.finished_s
        state = row.status + (f" at {day.clock.shown(finished)}" if finished else "")
        return (Say.ALREADY if status == row.status != "cancelled" else Say.PENDING_FIRST)(
            **values, now=state
        )
    if status in ("cancelled", "pending") or (status == "failed" and row.aboard_vehicle_id):
        return None
    if row.id not in day.serving:
        return Say.ON_NO_ROUTE(**values)
    if status == "assigned" and row.aboard_vehicle_id == day.serving[row.id]:
        return Say.VEHICLE_HAS_LEFT(**values)
    return None


def _times_of(day: Day, row: DeliveryRow, entry: StatusReport) -> tuple[int | None, int | None]:
    """Return when the entry says that the visit was finished, and when the vehicle arrived."""
    if isinstance(entry, TimedReport):
        return _time_of(day, row, entry.at, entry.at_s), _time_of(day, row, entry.arrived_at, entry.arrived_s)
    return _time_of(day, row, entry.at), _time_of(day, row, entry.arrived_at)


def _time_of(day: Day, row: DeliveryRow, given: str | None, exact: int | None = None) -> int | None:
    """A time well before its vehicle's shift is on the next day, if the shift or the clock reaches it."""
    if given is None:
        return None
    wall, clock = to_seconds(given), day.clock
    visitor = row.attempts[-1].vehicle_id if row.attempts else None
    vehicle = day.vehicles.get(day.serving.get(row.id) or row.aboard_vehicle_id or visitor or "")
    if vehicle and wall < vehicle.shift_start - OVERRUN_S:
        wall += DAY
        if exact is not None or wall > max(vehicle.shift_end + OVERRUN_S, clock.date.wall(clock.now)):
            shift = f"{to_clock(vehicle.shift_start)} to {to_clock(vehicle.shift_end)}"
            raise DispatchError(Say.WRONG_CLOCK(time=given, vehicle_id=vehicle.id, shift=shift))
    at = clock.date.elapsed(wall, up_to=clock.live) if exact is None else exact
    if clock.live is not None and at > clock.live:
        raise DispatchError(Say.IN_THE_FUTURE(time=to_clock(wall), now=clock.shown(clock.live)))
    return at
