"""Reports of leaving and of loading. Each names the parcels that the driver's loading list showed.

The office may have changed that list while the phone had no signal. What is aboard is what the driver saw.
"""

import json

from data.day.numbers import StopNumbers, numberings_on
from data.day.plans import ReasonRow
from data.reporting.reports import DEPARTURES, ReportRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.model.day import Day
from dispatch.day.model.reports import report_call
from dispatch.day.model.route import route_id_of
from dispatch.day.planning.apply_solution import retime_since_report
from dispatch.day.planning.placement import place_loaded
from dispatch.day.tools.arguments import routed_vehicle
from dispatch.day.tools.departure import dispatch, leave_now
from dispatch.reporting.effects.context import changing, route_of, seconds_of, sent_before


def leave(desk: Desk, report: ReportRow) -> None:
    """Let the route leave, as of when the report was made. Only the first such report says when."""
    repeated = any(row.kind in DEPARTURES and row.state == "applied" for row in sent_before(desk, report))
    with changing(desk, report, seconds_of(desk, report)) as day:
        vehicle_id = routed_vehicle(day, route_id_of(report.date, report.vehicle_id))
        (leave_now if report.kind == "left" and not repeated else dispatch)(day, vehicle_id)
        if not repeated and (route := day.routes[vehicle_id]).silent:
            _hold_to_the_list(desk, day, report, route.trip_ids(1), holder=None)


def finish_call(desk: Desk, report: ReportRow) -> None:
    """Record a load or handover, unless a report from a later door has shown it already.

    A page offers its calls in turn, so one that is still open before this one was not on the page.
    """
    vehicle_id, stops = report.vehicle_id, route_of(desk, report).stops
    numbered = zip(stops, _numbers(desk, report).of(stops), strict=True)
    if not (call := next((stop for stop, n in numbered if stop.source_id and n == report.stop), None)):
        raise DispatchError(f"{vehicle_id} has no load or handover at stop {report.stop}.")
    if call.state == "done":
        return
    with changing(desk, report) as day:
        day.load([vehicle_id])
        if day.routes[vehicle_id].left and report.parcels is not None:
            day.hear_from(vehicle_id)
            route = day.routes[vehicle_id]
            unseen = {stop.trip for stop in route.steps if stop.source_id and stop.trip < call.trip}
            _leave_behind(day, report, [name for trip in unseen for name in route.trip_ids(trip)])
            day.drop_stops(vehicle_id, lambda stop: bool(stop.source_id) and stop.trip in unseen)
        report_call(day, vehicle_id, call.trip, seconds_of(desk, report))
        holder = call.source_id if call.kind == "handover" else None
        _hold_to_the_list(desk, day, report, day.routes[vehicle_id].trip_ids(call.trip), holder)
        retime_since_report(day, vehicle_id)


def _hold_to_the_list(
    desk: Desk, day: Day, report: ReportRow, planned: list[str], holder: str | None
) -> None:
    """Put back the `planned` parcels that the list lacked, and take aboard the others that it had.

    `holder` is the stranded vehicle from which they came, if they did not come from a depot.
    """
    if report.parcels is None:
        return
    numbers = _numbers(desk, report)
    listed = [name for name in json.loads(report.parcels) if numbers.of_door("delivery", name)]
    unseen = [name for name in planned if name not in listed]
    day.move_parcels(unseen, holder)
    _leave_behind(day, report, unseen)
    others = day.find(row.id for row in day.records.deliveries(set(listed) - set(planned)))
    at_hand = [
        row for row in others if row.aboard_vehicle_id == holder and not (row.attempts or row.carried_to)
    ]
    if at_hand:
        day.take_off([row.id for row in at_hand if row.unfinished])
        day.move_parcels([row.id for row in at_hand], report.vehicle_id, seconds_of(desk, report))
        place_loaded(day, report.vehicle_id)


def _leave_behind(day: Day, report: ReportRow, ids: list[str]) -> None:
    day.take_off(ids)
    reason = f"{report.driver} drove on without having seen it on a loading list."
    day.reasons |= {name: ReasonRow(report.date, name, "not_planned", reason) for name in ids}


def _numbers(desk: Desk, report: ReportRow) -> StopNumbers:
    given = numberings_on(desk.db, report.date, report.vehicle_id).get(report.vehicle_id)
    return given or StopNumbers.by_position(route_of(desk, report).stops)
