"""A stored report reaches the day through the desk's own tools, once, or else is kept as a conflict."""

import logging
from dataclasses import replace
from functools import partial

from data.office import events
from data.reporting import links, proofs, reports
from data.reporting.reports import ReportRow
from data.store.errors import StoreError
from dispatch.core.clock import days_after
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, store_errors
from dispatch.day.planning.apply_solution import retime
from dispatch.day.repository import load_day
from dispatch.places.travel import RoadsDownError
from dispatch.records.links import LATE_DAYS
from dispatch.reporting.effects.doors import take_back, visit
from dispatch.reporting.effects.loading import finish_call, leave
from dispatch.reporting.effects.routes import break_down, delay
from dispatch.reporting.wording import described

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
        case "left" | "left_earlier" | "late" | "loaded" | "broken_down" if date_is_closed(desk, report.date):
            pass  # the route has ended, so there is nothing left for these to change
        case "left" | "left_earlier":
            leave(driver, report)
        case "late":
            delay(driver, report)
        case "broken_down":
            break_down(driver, report)
        case "loaded":
            finish_call(driver, report)
        case "taken_back":
            take_back(driver, report)
        case _:
            visit(driver, report)
    reports.set_state(desk.db, report, "applied", event_id=events.pending_event(desk.db))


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
