"""Reports about a whole route: it has left, is delayed, has loaded or has broken down."""

from data.day import plans
from data.day.numbers import StopNumbers, numberings_on
from data.records.fleet import Outage, all_depots, vehicles_on
from data.reporting import reports
from data.reporting.reports import ReportRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.lookup import find_vehicle
from dispatch.day.model.day import Day
from dispatch.day.model.reports import report_call
from dispatch.day.model.route import Point, route_id_of
from dispatch.day.planning.apply_solution import retime_since_report
from dispatch.day.planning.breakdowns import follow_service
from dispatch.day.tools.arguments import routed_vehicle
from dispatch.day.tools.departure import dispatch, hold_up, leave_now
from dispatch.day.tools.outage import begin_outage
from dispatch.places.plausibility import point_fault
from dispatch.reporting.driver.editions import last_told
from dispatch.reporting.effects.context import changing, route_of, seconds_of, sent_before


def move_route(desk: Desk, report: ReportRow) -> None:
    """Let the route leave, or hold it up, as of when the report was made."""
    route_id = route_id_of(report.date, report.vehicle_id)
    with changing(desk, report, seconds_of(desk, report)) as day:
        if report.kind == "left":
            earlier = reports.reports_of_route(desk.db, report.date, report.vehicle_id)
            repeated = any((each.kind, each.state) == ("left", "applied") for each in earlier)
            vehicle_id = routed_vehicle(day, route_id)
            if not repeated:
                _leave_unseen_behind(desk, day, report, trip=1)
            (dispatch if repeated else leave_now)(day, vehicle_id)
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
            _leave_unseen_behind(
                desk, day, report, call.trip, call.source_id if call.kind == "handover" else None
            )
            retime_since_report(day, report.vehicle_id)


def _leave_unseen_behind(
    desk: Desk, day: Day, report: ReportRow, trip: int, holder: str | None = None
) -> None:
    """Take off a trip the parcels that were on neither the driver's page nor their paper when they loaded.

    Those joined it while the phone had no signal. They are still at the depot, or with the stranded `holder`.
    """
    route = day.route(report.vehicle_id)
    told = last_told(desk.db, report.date, report.vehicle_id, [*sent_before(desk, report), report])
    known = {line.subject for edition in told for line in edition}
    unseen = [name for name in route.trip_ids(trip) if f"delivery {name}" not in known]
    if not told or not unseen or unseen == route.open_ids or (trip == 1 and route.left and not route.silent):
        return
    day.move_parcels(unseen, holder)
    day.take_off(unseen)
    reason = f"{report.driver} loaded and left without having seen it on the route."
    day.reasons |= {name: plans.ReasonRow(report.date, name, "not_planned", reason) for name in unseen}
