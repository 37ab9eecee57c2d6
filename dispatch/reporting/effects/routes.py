"""Reports about a whole route: it is delayed, or has broken down."""

from data.day import plans
from data.records.fleet import Outage, all_depots, vehicles_on
from data.reporting.reports import ReportRow
from dispatch.core.desk import Desk
from dispatch.core.lookup import find_vehicle
from dispatch.day.model.route import Point, route_id_of
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.tools.departure import hold_up
from dispatch.day.tools.outage import begin_outage
from dispatch.places.plausibility import point_fault
from dispatch.reporting.effects.context import changing, seconds_of


def delay(desk: Desk, report: ReportRow) -> None:
    """Hold the route up, as of when the report was made."""
    with changing(desk, report, seconds_of(desk, report)) as day:
        hold_up(day, route_id_of(report.date, report.vehicle_id), report.minutes or 0, report.note)


def break_down(desk: Desk, report: ReportRow) -> None:
    """Take the vehicle out of service for this date alone, which is all that the link opens.

    If it is out of service already, the report can only say where it stands.
    """
    point = _position(desk, report)
    vehicle = vehicles_on(desk.db, report.date).get(report.vehicle_id)
    if vehicle is None or vehicle.active:
        outage = Outage(report.vehicle_id, report.date, report.date, report.note or "Broken down")
        with desk.write() as write:
            begin_outage(desk, write, outage, seconds_of(desk, report), point)
    elif point and report.vehicle_id in plans.routes_on(desk.db, report.date):
        with changing(desk, report) as day:
            follow_service(day, report.vehicle_id, point)


def _position(desk: Desk, report: ReportRow) -> Point | None:
    """Return where the phone was. A position that cannot be true must not hold up the breakdown itself."""
    depot = all_depots(desk.db)[find_vehicle(desk, report.vehicle_id).depot_id]
    if report.lat is None or report.lon is None:
        return None
    return None if point_fault(point := (report.lat, report.lon), [(depot.lat, depot.lon)]) else point
