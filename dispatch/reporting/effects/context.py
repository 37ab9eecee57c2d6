"""What a report refers to: its day, its route, its order, its time and the reports before it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from data.day import plans
from data.records.deliveries import deliveries_on
from data.records.orders import DeliveryRow
from data.reporting import reports
from data.reporting.reports import ReportRow
from dispatch.core.clock import midnight_of
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.changes import commit, open_day
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute, route_id_of
from dispatch.reporting.wording import described


def route_of(desk: Desk, report: ReportRow) -> StoredRoute:
    """The stops of the reporting vehicle, under a row that holds nothing but its ids."""
    route_id = route_id_of(report.date, report.vehicle_id)
    row = plans.RouteRow(route_id, report.date, report.vehicle_id)
    return StoredRoute(row, plans.stops_of(desk.db, [route_id])[route_id])


def order_of(desk: Desk, report: ReportRow) -> DeliveryRow:
    if not (found := deliveries_on(desk.db, report.date, [report.delivery_id or ""])):
        raise DispatchError(f"There is no order {report.delivery_id} on {report.date}.")
    return found[0]


@contextmanager
def changing(desk: Desk, report: ReportRow, now: int | None = None) -> Iterator[Day]:
    """Yield the report's day, and store what is done to it."""
    with desk.write(report.date) as write:
        yield (day := open_day(desk, report.date, now))
        commit(desk, day, write, described(report))


def sent_before(desk: Desk, report: ReportRow) -> list[ReportRow]:
    """Return the reports of the same route that came before this one."""
    sent = reports.reports_of_route(desk.db, report.date, report.vehicle_id)
    return list(takewhile(lambda row: row.id != report.id, sent))


def seconds_of(desk: Desk, report: ReportRow) -> int:
    """Return the minute in which the report was made, as seconds since its date's midnight."""
    seconds = report.made_at - int(midnight_of(report.date, desk.settings.zone).timestamp())
    if seconds < 0:
        raise DispatchError(f"It was made before {report.date} began.")
    return seconds // 60 * 60
