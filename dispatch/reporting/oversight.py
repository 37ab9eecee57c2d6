"""`list_reports` and `settle_report`: what the desk sees of the road, and what it does about a conflict."""

from typing import Any, Literal

from data.day import plans, sheets
from data.day.plans import RouteRow
from data.reporting import links, reports
from data.reporting.reports import ReportKind, ReportRow, ReportState
from dispatch.core.arguments import Date, Positive, Result
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.wording import did
from dispatch.day.views.sheets import needs_no_news
from dispatch.records.exchange import Exchange, listed_exchange
from dispatch.records.links import route_links
from dispatch.reporting.applying import enter_report
from dispatch.reporting.driver.editions import EDITION, changes_since
from dispatch.reporting.effects.context import order_of, route_of
from dispatch.reporting.effects.late_reports import has_ended
from dispatch.reporting.wording import described, time_of
from dispatch.week.moving import move_delivery
from dispatch.week.status import update_delivery_status

Seen = Literal["not_opened", "seen", "changed"]


class RoadReport(Result):
    report_id: int
    date: str
    at: str
    vehicle_id: str
    driver: str
    kind: ReportKind
    delivery_id: str | None = None
    summary: str
    state: ReportState
    cause: str | None = None
    proof: bool
    cash_received: float | None = None
    collected: dict[str, float] | None = None
    returned: dict[str, float] | None = None


class Road(Result):
    conflicts: list[RoadReport]  # of every date
    reports: list[RoadReport]  # the newest first
    pages: dict[str, Seen]  # by route, for those with a link; `changed` is a change that has not been seen
    notes: list[Message]


class Settled(Result):
    summary: str
    dry_run: bool


@tool("List drivers' reports")
def list_reports(desk: Desk, date: Date, limit: Positive = 200) -> Road:
    """What drivers have reported from their phones, newest first, and who has seen their route. `conflicts`
    were not applied: the dispatcher settles them in the console.
    """
    latest, conflicts = reports.latest_reports(desk.db, date, limit), reports.conflicts(desk.db)
    pictured = {
        each for day in {row.date for row in latest + conflicts} for each in reports.pictured(desk.db, day)
    }
    zone = desk.settings.zone

    def listed(row: ReportRow) -> RoadReport:
        proof = bool(row.signed_by) or row.id in pictured
        fields: dict[str, Any] = row._asdict() | dict.fromkeys(Exchange._fields) | listed_exchange(row)
        return RoadReport(
            **fields, report_id=row.id or 0, at=time_of(row, zone), summary=described(row), proof=proof
        )

    return Road(
        conflicts=list(map(listed, conflicts)),
        reports=list(map(listed, reversed(latest))),
        pages=pages_seen(desk, date),
        notes=[],
    )


def uses_pages(desk: Desk, date: str) -> bool:
    """Whether there is anything of them to show."""
    if desk.settings.public_url or links.has_links(desk.db, date):
        return True
    return bool(reports.latest_reports(desk.db, date, 1) or reports.conflicts(desk.db))


def pages_seen(desk: Desk, date: str) -> dict[str, Seen]:
    linked, seen = route_links(desk, date), reports.last_seen(desk.db, date)
    routes = [row for row in plans.routes_on(desk.db, date).values() if row.vehicle_id in linked]
    lines = sheets.instructions(desk.db, date, seen)
    reopenings = reports.reopenings(desk.db, date)

    def state(route: RouteRow) -> Seen:
        if not (report := seen.get(route.vehicle_id)):
            return "not_opened"
        edition, now = EDITION.validate_json(report.edition or "[]"), lines[route.vehicle_id]
        own = [report, *(row for row in reopenings if row.vehicle_id == route.vehicle_id)]
        own.sort(key=lambda row: row.id or 0)
        changes = changes_since(
            edition, now, sheets.lapsed(desk.db, date, now), own, left=bool(route.progress)
        )
        return "changed" if changes.any and not needs_no_news(desk, route) else "seen"

    return {row.id: state(row) for row in routes}


@tool("Settle a driver's report", writes=True, open_world=True, dispatcher_only=True)
def settle_report(desk: Desk, report_id: Positive, accept: bool, dry_run: bool = False) -> Settled:
    """Settle a driver's report that conflicts with the day, or was undone.

    With `accept`, the order is put back on that driver's route if need be, and the report is applied.
    Otherwise the day stays as it is. The report and its proof are kept in either case.
    """
    with desk.write(dry_run=dry_run) as change:
        report = reports.get_report(desk.db, report_id)
        if report is None or report.state == "applied":
            raise DispatchError(f"There is no report {report_id} to settle.")
        change.summary = (
            f"{did('accept' if accept else 'dismiss', dry_run)} {report.driver}'s report: {described(report)}"
        )
        if not accept:
            reports.set_state(desk.db, report, "dismissed", report.cause)
        else:
            if report.kind in (*reports.OUTCOMES, "retry"):
                _give_back(desk, report)
            enter_report(desk, report)
        return Settled(summary=change.summary, dry_run=dry_run)


def _give_back(desk: Desk, report: ReportRow) -> None:
    order = order_of(desk, report)
    if has_ended(order, closed=date_is_closed(desk, order.date)):
        return  # a late report puts it back by itself
    if order.status == "cancelled":
        update_delivery_status(desk, [order.id], "pending", date=order.date)
    if order_of(desk, report).unfinished and order.id not in route_of(desk, report).open_ids:
        move_delivery(desk, [order.id], vehicle_id=report.vehicle_id, date=order.date, force=True)
