"""A stored report reaches the day through the desk's own tools, once, or else is kept as a conflict."""

import logging
from contextlib import suppress
from dataclasses import replace

from data.day import plans
from data.office import events
from data.records.deliveries import deliveries_on
from data.records.fleet import vehicles_on
from data.records.orders import DeliveryRow, Status
from data.reporting import links, reports
from data.reporting.reports import ReportRow
from data.store.errors import StoreError
from dispatch.core.clock import days_after, midnight_of
from dispatch.core.dates import clock_of
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some, store_errors
from dispatch.day.changes import commit, open_day
from dispatch.day.model.route import StoredRoute, route_id_of
from dispatch.day.planning.apply_solution import retime
from dispatch.day.reporting import Reporting, StatusReport
from dispatch.day.repository import load_day
from dispatch.day.tools.departure import dispatch_routes, report_delay
from dispatch.day.tools.outage import mark_vehicle_out_of_service
from dispatch.day.tools.status import update_delivery_status
from dispatch.places.travel import RoadsDownError, distance_source
from dispatch.records.links import LATE_DAYS
from dispatch.reporting.wording import described

_STATUSES: dict[str, Status] = {"collected": "in_transit", "delivered": "delivered", "failed": "failed"}
_log = logging.getLogger(__name__)


def apply_waiting(desk: Desk, limit: int | None = None) -> int:
    """The oldest first. Returns how many still wait, and raises if the roads or the disk hold one up."""
    waiting = reports.waiting_reports(desk.db)
    for report in waiting[:limit]:
        try:
            _apply_once(desk, report)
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
    driver, route_id = replace(desk, actor=report.driver), route_id_of(report.date, report.vehicle_id)
    match report.kind:
        case "seen" | "arrived":
            pass
        case "left":
            dispatch_routes(driver, report.date, [route_id], now=_time(desk, report))
        case "late":
            report_delay(driver, route_id, report.minutes or 0, report.note, now=_time(desk, report))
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
    if report.kind not in reports.ONLY_NOTED and distance_source(desk) == "osrm":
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


def _break_down(desk: Desk, report: ReportRow) -> None:
    """For this date alone, which is all that the link opens."""
    vehicle = vehicles_on(desk.db, report.date).get(report.vehicle_id)
    if vehicle is None or vehicle.active:
        date, now = report.date, _time(desk, report)
        mark_vehicle_out_of_service(
            desk, report.vehicle_id, report.note or "Broken down", date, date, now=now
        )


def _visit(desk: Desk, report: ReportRow) -> None:
    order, route = order_of(desk, report), route_of(desk, report)
    is_open = order.id in route.open_ids
    own_outcome = (
        order.outcome.status if order.outcome and order.outcome.vehicle_id == route.vehicle_id else None
    )
    if not is_open and not own_outcome:
        raise DispatchError(_elsewhere(desk, order))
    kind = "delivered" if (report.kind, order.kind) == ("collected", "pickup") else report.kind
    if kind == "retry":
        if not is_open:
            update_delivery_status(desk, [order.id], "pending", date=order.date)
    elif kind != own_outcome and not _is_known(desk, report._replace(kind=kind), order):
        entry = StatusReport(
            delivery_id=order.id,
            status=_STATUSES[kind],
            at=_time(desk, report),
            arrived_at=_arrival(desk, report),
            note=report.note,
        )
        with desk.write(order.date) as write:
            day = open_day(desk, order.date)
            day.load([report.vehicle_id])
            if order.awaits_pickup:  # a page reports each pickup, so one that it has not is still to be made
                day.hear_from(report.vehicle_id)
            Reporting(day, desk.name, [entry], listed=False).apply()
            commit(desk, day, write, described(report))


def _is_known(desk: Desk, report: ReportRow, order: DeliveryRow) -> bool:
    """A pickup happens once. A failure may have been phoned in, and tried again, while its report waited."""
    if report.kind == "collected":
        return not order.awaits_pickup
    return any(
        (each.status, each.vehicle_id) == (report.kind, report.vehicle_id)
        and each.reporter != desk.name
        and (each.finished_s or 0) >= _seconds(desk, report) // 60 * 60
        for each in order.attempts
    )


def _elsewhere(desk: Desk, order: DeliveryRow) -> str:
    if order.status == "cancelled":
        return f"{order.id} is cancelled."
    if order.carried_to:
        return f"{order.id} was carried to {order.carried_to}."
    others = plans.vehicles_serving(desk.db, order.date, [order.id]) if order.status != "pending" else ()
    return (
        f"{order.id} is on the route of {some(sorted(others))}." if others else f"{order.id} is on no route."
    )


def _arrival(desk: Desk, report: ReportRow) -> str | None:
    """That of the driver's report before this one about the same order, if it was one of arriving."""
    about_it = reports.reports_of_order(desk.db, report.date, report.delivery_id or "")
    own = [each for each in about_it if each.vehicle_id == report.vehicle_id]
    before = own[: [each.id for each in own].index(report.id)]
    if before and before[-1].kind == "arrived" and before[-1].made_at <= report.made_at:
        with suppress(DispatchError):
            return _time(desk, before[-1])
    return None


def _time(desk: Desk, report: ReportRow) -> str:
    if (seconds := _seconds(desk, report)) < 0:
        raise DispatchError(f"It was made before {report.date} began.")
    return clock_of(desk, report.date, plans.get_plan(desk.db, report.date)).shown(seconds)


def _seconds(desk: Desk, report: ReportRow) -> int:
    return report.made_at - int(midnight_of(report.date, desk.settings.zone).timestamp())
