"""Reports about a whole route: it has left, is delayed, has loaded or has broken down."""

from data.day import plans
from data.day.numbers import StopNumbers, numberings_on
from data.records.fleet import Outage, all_depots, vehicles_on
from data.reporting import reports
from data.reporting.reports import ReportRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.lookup import find_vehicle
from dispatch.day.model.reports import report_call
from dispatch.day.model.route import Point, route_id_of
from dispatch.day.planning.apply_solution import retime_since_report
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.tools.arguments import routed_vehicle
from dispatch.day.tools.departure import dispatch, hold_up, leave_now
from dispatch.day.tools.outage import begin_outage
from dispatch.places.plausibility import point_fault
from dispatch.reporting.effects.context import changing, route_of, seconds_of


def move_route(desk: Desk, report: ReportRow) -> None:
    """Let the route leave, or hold it up, as of when the report was made."""
    route_id = route_id_of(report.date, report.vehicle_id)
    with changing(desk, report, seconds_of(desk, report)) as day:
        if report.kind == "left":
            earlier = reports.reports_of_route(desk.db, report.date, report.vehicle_id)
            repeated = any((each.kind, each.state) == ("left", "applied") for each in earlier)
            (dispatch if repeated else leave_now)(day, routed_vehicle(day, route_id))
        else:
            hold_up(day, route_id, report.minutes or 0, report.note)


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


def finish_call(desk: Desk, report: ReportRow) -> None:
    """Record a load or handover, unless a report from a later door has shown it already."""
    stops = route_of(desk, report).stops
    given = numberings_on(desk.db, report.date, report.vehicle_id).get(report.vehicle_id)
    numbered = zip(stops, (given or StopNumbers.by_position(stops)).of(stops), strict=True)
    if not (call := next((stop for stop, n in numbered if stop.source_id and n == report.stop), None)):
        raise DispatchError(f"{report.vehicle_id} has no load or handover at stop {report.stop}.")
    if call.state != "done":
        with changing(desk, report) as day:
            day.load([report.vehicle_id])
            report_call(day, report.vehicle_id, call.trip, seconds_of(desk, report))
            retime_since_report(day, report.vehicle_id)
