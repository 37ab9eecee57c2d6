"""A stored report reaches the day through the desk's own tools, once, or else is kept as a conflict."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from data.day import plans
from data.office import events
from data.records.deliveries import deliveries_on
from data.records.fleet import Outage, vehicles_on
from data.records.orders import DeliveryRow, Status
from data.reporting import links, reports
from data.reporting.reports import ReportRow
from data.store.errors import StoreError
from dispatch.core.clock import days_after, midnight_of
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some, store_errors
from dispatch.core.lookup import find_vehicle
from dispatch.day.changes import commit, open_day
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute, route_id_of
from dispatch.day.planning.apply_solution import retime
from dispatch.day.reporting import Reporting, TimedReport
from dispatch.day.repository import load_day
from dispatch.day.tools.arguments import routed_vehicle
from dispatch.day.tools.departure import dispatch, hold_up, leave_now
from dispatch.day.tools.outage import begin_outage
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
    with store_errors(), desk.db.transaction():
        reports.delete_pictures_before(desk.db, days_after(desk.today(), -desk.settings.proof_days))
        links.delete_links_before(desk.db, days_after(desk.today(), -LATE_DAYS))


def enter_report(desk: Desk, report: ReportRow) -> None:
    """Inside a write: change the day as the report says, under the driver's name, and mark it applied."""
    driver = replace(desk, actor=report.driver)
    match report.kind:
        case "seen" | "arrived":
            pass
        case "left" | "late" | "broken_down" if date_is_closed(desk, report.date):
            pass  # the route has ended, so there is nothing left for these to change
        case "left" | "late":
            _move_route(driver, report)
        case "broken_down":
            _break_down(driver, report)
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
    """Take the vehicle out of service for this date alone, which is all that the link opens."""
    find_vehicle(desk, report.vehicle_id)
    vehicle = vehicles_on(desk.db, report.date).get(report.vehicle_id)
    if vehicle is None or vehicle.active:
        outage = Outage(report.vehicle_id, report.date, report.date, report.note or "Broken down")
        with desk.write() as write:
            begin_outage(desk, write, outage, _time(desk, report), None)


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
    """That of the driver's report before this one about the same order, if it was one of arriving."""
    about_it = reports.reports_of_order(desk.db, report.date, report.delivery_id or "")
    own = [each for each in about_it if each.vehicle_id == report.vehicle_id]
    before = own[: [each.id for each in own].index(report.id)]
    if before and before[-1].kind == "arrived" and before[-1].made_at + _LEAST_STAY_S <= report.made_at:
        with suppress(DispatchError):
            return _time(desk, before[-1])
    return None


def _time(desk: Desk, report: ReportRow) -> int:
    """Return the minute in which the report was made, as seconds since its date's midnight."""
    seconds = report.made_at - int(midnight_of(report.date, desk.settings.zone).timestamp())
    if seconds < 0:
        raise DispatchError(f"It was made before {report.date} began.")
    return seconds // 60 * 60
