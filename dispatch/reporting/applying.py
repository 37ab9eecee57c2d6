"""A stored report reaches the day through the desk's own tools, once, or else is kept as a conflict."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

from data.day import plans
from data.day.numbers import Numbering, numberings_on
from data.office import events
from data.records.deliveries import deliveries_on
from data.records.fleet import Outage, all_depots, vehicles_on
from data.records.orders import DeliveryRow, Status
from data.reporting import links, proofs, reports
from data.reporting.reports import ReportRow, last_at_a_stop
from data.store.errors import StoreError
from dispatch.core.clock import days_after, midnight_of
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some, store_errors
from dispatch.core.lookup import find_vehicle
from dispatch.day.changes import commit, open_day
from dispatch.day.model.day import Day
from dispatch.day.model.reports import report_call
from dispatch.day.model.route import Point, StoredRoute, route_id_of
from dispatch.day.planning.apply_solution import retime, retime_since_report
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.reporting import Reporting, TimedReport
from dispatch.day.repository import load_day
from dispatch.day.tools.arguments import routed_vehicle
from dispatch.day.tools.departure import dispatch, hold_up, leave_now
from dispatch.day.tools.outage import begin_outage
from dispatch.places.plausibility import point_fault
from dispatch.places.travel import RoadsDownError
from dispatch.records.links import LATE_DAYS
from dispatch.reporting.exchanges import add_exchange, cash_confirmed
from dispatch.reporting.late_reports import has_ended, reopened
from dispatch.reporting.wording import described
from dispatch.week.status import update_delivery_status

_STATUSES: dict[str, Status] = {"collected": "in_transit", "delivered": "delivered", "failed": "failed"}
_LEAST_STAY_S = 20  # an arrival that is tapped together with the outcome was not tapped on arriving
_log = logging.getLogger(__name__)


def apply_waiting(desk: Desk, limit: int | None = None) -> int:
    """The oldest first. Returns how many still wait, and raises if the roads or the disk hold one up."""
    waiting = reports.waiting_reports(desk.db)
    for report in waiting[:limit]:
        try:
            desk.prepared(partial(_apply_once, desk, report))
        except RoadsDownError as error:
            _mark(desk, report, "waiting", error.message.fact)
            raise
        except DispatchError as error:
            if isinstance(error.__cause__, StoreError):
                raise
            _mark(desk, report, "conflict", error.message.fact)
        except Exception:  # a fault of ours must not hold up every later report
            _log.exception("Report %s could not be applied.", report.id)
            _mark(desk, report, "conflict", "routedesk failed to apply it. Its log has the details.")
    return len(waiting) - len(waiting[:limit])


def forget_the_old(desk: Desk) -> None:
    """Pictures past the period that the user has set, and links that no longer serve for anything."""
    today = desk.today()
    with store_errors(), desk.db.transaction():
        proofs.delete_pictures_before(desk.db, days_after(today, -desk.settings.proof_days), today)
        links.delete_links_before(desk.db, days_after(today, -LATE_DAYS))


def enter_report(desk: Desk, report: ReportRow) -> None:
    """Inside a write: change the day as the report says, under the driver's name, and mark it applied."""
    driver = replace(desk, actor=report.driver)
    match report.kind:
        case kind if kind in reports.ONLY_NOTED:
            pass
        case "left" | "late" | "loaded" | "broken_down" if date_is_closed(desk, report.date):
            pass  # the route has ended, so there is nothing left for these to change
        case "left" | "late":
            _move_route(driver, report)
        case "broken_down":
            _break_down(driver, report)
        case "loaded":
            _finish_call(driver, report)
        case "taken_back":
            _take_back(driver, report)
        case _:
            _visit(driver, report)
    reports.set_state(desk.db, report, "applied", event_id=events.pending_event(desk.db))


def route_of(desk: Desk, report: ReportRow) -> StoredRoute:
    """The stops of the reporting vehicle, under a row that holds nothing but its ids."""
    route_id = route_id_of(report.date, report.vehicle_id)
    row = plans.RouteRow(route_id, report.date, report.vehicle_id)
    return StoredRoute(row, plans.stops_of(desk.db, [route_id])[route_id])


def order_of(desk: Desk, report: ReportRow) -> DeliveryRow:
    if not (found := deliveries_on(desk.db, report.date, [report.delivery_id or ""])):
        raise DispatchError(f"There is no order {report.delivery_id} on {report.date}.")
    return found[0]


def _apply_once(desk: Desk, report: ReportRow) -> None:
    if report.kind not in reports.ONLY_NOTED and (desk.settings.road_server or desk.settings.further_servers):
        _fetch_roads(desk, report)
    driver = replace(desk, actor=report.driver, dispatcher=False, tool=events.DRIVER_REPORT)
    with driver.write() as change:
        if _still_waits(desk, report):
            enter_report(driver, report)
            change.summary = described(report)


def _fetch_roads(desk: Desk, report: ReportRow) -> None:
    """Before the write, so that a slow road server keeps nobody else from writing."""
    with desk.read():
        day = load_day(desk, report.date)
        if report.vehicle_id in day.stored_rows:
            day.load([report.vehicle_id])
            day.untimed = {report.vehicle_id}
            retime(day)


def _still_waits(desk: Desk, report: ReportRow) -> bool:
    """Another server on the same database, or the dispatcher, may have been first."""
    stored = reports.get_report(desk.db, report.id)
    return stored is not None and (stored.client_id, stored.state) == (report.client_id, "waiting")


def _mark(desk: Desk, report: ReportRow, state: reports.ReportState, cause: str) -> None:
    with store_errors(), desk.db.transaction():
        if _still_waits(desk, report):
            reports.set_state(desk.db, report, state, cause)


def _move_route(desk: Desk, report: ReportRow) -> None:
    """Let the route leave, or hold it up, as of when the report was made."""
    route_id = route_id_of(report.date, report.vehicle_id)
    with _changing(desk, report, _time(desk, report)) as day:
        if report.kind == "left":
            earlier = reports.reports_of_route(desk.db, report.date, report.vehicle_id)
            repeated = any((each.kind, each.state) == ("left", "applied") for each in earlier)
            (dispatch if repeated else leave_now)(day, routed_vehicle(day, route_id))
        else:
            hold_up(day, route_id, report.minutes or 0, report.note)


def _break_down(desk: Desk, report: ReportRow) -> None:
    """Take the vehicle out of service for this date alone, which is all that the link opens.

    If it is out of service already, the report can only say where it stands.
    """
    point = _position(desk, report)
    vehicle = vehicles_on(desk.db, report.date).get(report.vehicle_id)
    if vehicle is None or vehicle.active:
        outage = Outage(report.vehicle_id, report.date, report.date, report.note or "Broken down")
        with desk.write() as write:
            begin_outage(desk, write, outage, _time(desk, report), point)
    elif point and report.vehicle_id in plans.routes_on(desk.db, report.date):
        with _changing(desk, report) as day:
            follow_service(day, report.vehicle_id, point)


def _position(desk: Desk, report: ReportRow) -> Point | None:
    """Return where the phone was. A position that cannot be true must not hold up the breakdown itself."""
    depot = all_depots(desk.db)[find_vehicle(desk, report.vehicle_id).depot_id]
    if report.lat is None or report.lon is None:
        return None
    return None if point_fault(point := (report.lat, report.lon), [(depot.lat, depot.lon)]) else point


def _finish_call(desk: Desk, report: ReportRow) -> None:
    """Record a load or handover, unless a report from a later door has shown it already."""
    stops = route_of(desk, report).stops
    given = numberings_on(desk.db, report.date, report.vehicle_id).get(report.vehicle_id)
    numbered = zip(stops, (given or Numbering.by_position(stops)).of(stops), strict=True)
    if not (call := next((stop for stop, n in numbered if stop.source_id and n == report.stop), None)):
        raise DispatchError(f"{report.vehicle_id} has no load or handover at stop {report.stop}.")
    if call.state != "done":
        with _changing(desk, report) as day:
            day.load([report.vehicle_id])
            report_call(day, report.vehicle_id, call.trip, _time(desk, report))
            retime_since_report(day, report.vehicle_id)


def _take_back(desk: Desk, report: ReportRow) -> None:
    """Undo the driver's last visit to the order, if the record still has it as the driver reported it."""
    visits = [row for row in _earlier(desk, report) if row.kind in reports.OUTCOMES]
    slip = next((row for row in reversed(visits) if row.delivery_id == report.delivery_id), None)
    if slip and slip.state == "conflict":
        reports.set_state(desk.db, slip, "dismissed", "The driver took it back.")
        return
    if slip and slip.state != "applied":
        return
    order = order_of(desk, report)
    last = order.attempts[-1] if order.attempts else None
    if not slip or not last or last.vehicle_id != report.vehicle_id:
        raise DispatchError(f"The last visit to {order.id} is not one that this driver reported.")
    if last.reporter != slip.driver and report.state == "waiting":
        raise DispatchError(f"{last.reporter} has recorded {order.id} as {last.status}.")
    update_delivery_status(desk, [order.id], "assigned", date=order.date)


def _visit(desk: Desk, report: ReportRow) -> None:
    order, route = order_of(desk, report), route_of(desk, report)
    is_open, is_late = order.id in route.open_ids, has_ended(order, closed=date_is_closed(desk, order.date))
    own_outcome = (
        order.outcome.status if order.outcome and order.outcome.vehicle_id == route.vehicle_id else None
    )
    if not (is_open or own_outcome or is_late):
        raise DispatchError(_elsewhere(desk, order))
    kind = "delivered" if (report.kind, order.kind) == ("collected", "pickup") else report.kind
    if own_outcome == "delivered" and kind in ("failed", "retry") and report.state == "waiting":
        raise DispatchError(f"{order.id} is recorded as delivered.")  # only the desk corrects that
    if kind == "retry":
        if not is_open and not is_late:
            update_delivery_status(desk, [order.id], "pending", date=order.date)
    elif kind != own_outcome and not _is_known(desk, report._replace(kind=kind), order):
        at = _time(desk, report)
        with reopened(desk, report, order, at) if is_late else _changing(desk, report) as day:
            _record_visit(desk, day, report._replace(kind=kind))
    elif kind == own_outcome == "delivered":
        add_exchange(desk, report, order)


@contextmanager
def _changing(desk: Desk, report: ReportRow, now: int | None = None) -> Iterator[Day]:
    """Yield the report's day, and store what is done to it."""
    with desk.write(report.date) as write:
        yield (day := open_day(desk, report.date, now))
        commit(desk, day, write, described(report))


def _record_visit(desk: Desk, day: Day, report: ReportRow) -> None:
    day.load([report.vehicle_id])
    (order,) = day.find([report.delivery_id or ""])
    if order.awaits_pickup:  # a page reports each pickup, so one that it has not is still to be made
        day.hear_from(report.vehicle_id)
    at, arrived = _time(desk, report), _arrival(desk, report)
    entry = TimedReport(
        delivery_id=order.id,
        status=_STATUSES[report.kind],
        at=day.clock.shown(at),
        at_s=at,
        arrived_at=None if arrived is None else day.clock.shown(arrived),
        arrived_s=arrived,
        note=report.note,
        cash_received=cash_confirmed(report, order),
        collected=dict(report.collected) or None,
        returned=dict(report.returned) or None,
        accepted=report.state != "waiting",
    )
    Reporting(day, desk.name, [entry], listed=False).apply()


def _is_known(desk: Desk, report: ReportRow, order: DeliveryRow) -> bool:
    """A pickup happens once. A failure may have been phoned in, and tried again, while its report waited."""
    if report.kind == "collected":
        return not order.awaits_pickup
    return any(
        (each.status, each.vehicle_id) == (report.kind, report.vehicle_id)
        and each.reporter != desk.name
        and (each.finished_s or 0) >= _time(desk, report)
        for each in order.attempts
    )


def _elsewhere(desk: Desk, order: DeliveryRow) -> str:
    if order.status == "cancelled":
        return f"{order.id} is cancelled."
    others = plans.vehicles_serving(desk.db, order.date, [order.id]) if order.status != "pending" else ()
    return (
        f"{order.id} is on the route of {some(sorted(others))}." if others else f"{order.id} is on no route."
    )


def _arrival(desk: Desk, report: ReportRow) -> int | None:
    """Return when the driver arrived for this visit, if that was their last report at any stop."""
    last = last_at_a_stop(_earlier(desk, report))
    if (
        last
        and (last.kind, last.delivery_id) == ("arrived", report.delivery_id)
        and last.made_at + _LEAST_STAY_S <= report.made_at
    ):
        with suppress(DispatchError):
            return _time(desk, last)
    return None


def _earlier(desk: Desk, report: ReportRow) -> list[ReportRow]:
    """Return the reports of the same route that came before this one."""
    sent = reports.reports_of_route(desk.db, report.date, report.vehicle_id)
    return list(takewhile(lambda row: row.id != report.id, sent))


def _time(desk: Desk, report: ReportRow) -> int:
    """Return the minute in which the report was made, as seconds since its date's midnight."""
    seconds = report.made_at - int(midnight_of(report.date, desk.settings.zone).timestamp())
    if seconds < 0:
        raise DispatchError(f"It was made before {report.date} began.")
    return seconds // 60 * 60
