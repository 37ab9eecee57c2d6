"""The visits that drivers reported for an order, and how each stands with the record."""

from dataclasses import dataclass, field

from data.records.deliveries import bookings_of, deliveries_on
from data.records.orders import AttemptRow, DeliveryRow
from data.reporting import proofs, reports
from data.reporting.proofs import Subject
from data.reporting.reports import ReportRow
from dispatch.core.clock import midnight_of
from dispatch.core.desk import Desk
from dispatch.records.exchange import own_goods, to_collect


@dataclass
class ReportedVisit:
    report: ReportRow
    subject: Subject
    order_removed: bool
    added: list[ReportRow] = field(default_factory=list)  # the proof that came afterwards
    taken_back: bool = False
    attempt: AttemptRow | None = None  # the one that the record has for it


def keep_subject(desk: Desk, report: ReportRow) -> None:
    """Note what the order is now, if this new report can make a proof. Later edits then leave that alone."""
    if not report.id or report.kind not in (*reports.OUTCOMES, "proof"):
        return
    for order in deliveries_on(desk.db, report.date, [report.delivery_id or ""]):
        settings = desk.settings
        subject = Subject(
            *(order.order_key, order.kind, order.customer, order.address, order.pickup_address),
            *(tuple(own_goods(order).items()), order.items, tuple(to_collect(order).items()), order.cash),
            *(settings.currency, settings.unit_name, settings.business_name),
        )
        proofs.put_subject(desk.db, report.id, subject)


def visits_of(desk: Desk, date: str, delivery_id: str) -> list[ReportedVisit]:
    """Return those of all the order's dates. A report outlives an order that was removed."""
    bookings = [DeliveryRow(date, delivery_id)]
    for row in deliveries_on(desk.db, date, [delivery_id]):
        bookings = bookings_of(desk.db, [row.order_key])[row.order_key]
    return [visit for booking in bookings for visit in _with_attempts(desk, booking, _visits(desk, booking))]


def _visits(desk: Desk, order: DeliveryRow) -> list[ReportedVisit]:
    visits: list[ReportedVisit] = []
    for report in reports.reports_of_order(desk.db, order.date, order.id):
        subject = proofs.kept_for(desk.db, report.id).subject
        if order.order_key and subject.order_key not in (None, order.order_key):
            continue  # it was about a removed order that had the same id
        own = [each for each in visits if each.report.vehicle_id == report.vehicle_id and not each.taken_back]
        if report.kind in reports.OUTCOMES:
            visits.append(ReportedVisit(report, subject, not order.order_key))
        elif report.kind == "taken_back" and report.state == "applied" and own:
            own[-1].taken_back = True
        elif report.kind == "proof" and own:
            own[-1].added.append(report)
        elif report.kind == "proof":  # the visit itself was recorded at the desk
            outcomes = [each.status for each in order.attempts if each.vehicle_id == report.vehicle_id]
            as_visit = report._replace(kind=outcomes[-1] if outcomes else "delivered")
            visits.append(ReportedVisit(as_visit, subject, not order.order_key))
    return visits


def _with_attempts(desk: Desk, order: DeliveryRow, visits: list[ReportedVisit]) -> list[ReportedVisit]:
    """Give each of the order's attempts to the visit of that outcome which is nearest in time."""
    midnight = midnight_of(order.date, desk.settings.zone).timestamp()
    for attempt in order.attempts:
        at = midnight + (attempt.claimed_s or attempt.finished_s or 0)
        if fitting := [visit for visit in visits if not visit.attempt and _fits(visit, attempt)]:
            min(fitting, key=lambda visit: abs(visit.report.made_at - at)).attempt = attempt
    return visits


def _fits(visit: ReportedVisit, attempt: AttemptRow) -> bool:
    report = visit.report
    if visit.taken_back or report.state != "applied":
        return False
    collected = visit.subject.kind == "pickup" and "failed" not in (report.kind, attempt.status)
    all_returned = bool(report.returned) and (attempt.status, attempt.reporter) == ("failed", report.driver)
    return collected or all_returned or report.kind == attempt.status
