"""A stored plan as it stands, without travel or the solver."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from data import events, plans
from data.deliveries import DeliveryRow, deliveries_on
from data.fleet import vehicles_on
from data.plans import PlanRow, ReasonRow, SheetRow, StopRow
from dispatch.clock import optional_clock, to_clock
from dispatch.day.model.clock import LONG_OVERDUE_S, clock_on, left_with_sheet
from dispatch.day.model.route import StoredRoute
from dispatch.day.views import wording
from dispatch.day.views.results import Plan, Risk, Route, RouteDetail, RouteState, Stop, Totals, Unassigned
from dispatch.day.views.wording import kg, km, minutes
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some, unknown
from dispatch.messages import Message

NO_LOCATION = "It has no location. Give it coordinates or a map link, or look up its address."
_SETBACK_TOOLS = ("report_delay", "mark_vehicle_out_of_service")
_SETBACKS_LISTED = 5

Deliveries = Mapping[str, DeliveryRow]


@dataclass(frozen=True)
class PlanRows:
    """A plan whose routes have no stops yet, for a reader that shows few of them."""

    plan: Plan
    deliveries: dict[str, DeliveryRow]
    runs: dict[str, StoredRoute]  # by vehicle

    def stops(self, vehicle_id: str) -> list[Stop]:
        return [_stop(stop, vehicle_id, self.deliveries) for stop in self.runs[vehicle_id].stops]


def read_plan(desk: Desk, date: str, *, stops_up_to: int | None = None) -> Plan:
    """The whole plan. On a day of more than `stops_up_to` deliveries, the routes come without stops."""
    board = read_rows(desk, date)
    if stops_up_to is None or len(board.deliveries) <= stops_up_to:
        for route in board.plan.routes:
            route.stops = board.stops(route.vehicle_id)
    return board.plan


def read_rows(desk: Desk, date: str) -> PlanRows:
    with desk.read():
        stored = plans.get_plan(desk.db, date)
        vehicles, rows = vehicles_on(desk.db, date), plans.routes_on(desk.db, date)
        stops = plans.stops_of(desk.db, (row.id for row in rows.values()))
        deliveries = {row.id: row for row in deliveries_on(desk.db, date)}
        sheets, reasons = plans.sheets_on(desk.db, date), plans.reasons_on(desk.db, date)
        revision = desk.revision(date)
    plan, now = stored or PlanRow(date), clock_on(desk, date, vehicles.values())
    runs = [StoredRoute(row, stops[row.id]) for row in rows.values()]
    routes = [Route(**_summary(run, deliveries, sheets.get(run.row.vehicle_id), now)) for run in runs]
    at_risk = risks(runs, deliveries)
    listed = Plan(
        date=date,
        revision=revision,
        planned=stored is not None,
        closed=plan.closed,
        now=optional_clock(now),
        objective=plan.objective,
        traffic_factor=plan.traffic_factor,
        engine=stored.engine if stored else None,
        distance_source=stored.distance_source if stored else None,
        totals=_totals(plan, runs, routes, deliveries, len(at_risk)),
        routes=routes,
        unassigned=[
            _unassigned(row, reasons.get(row.id), planned=stored is not None)
            for row in sorted(deliveries.values(), key=lambda row: -row.priority)
            if row.status == "pending"
        ],
        at_risk=at_risk,
        notes=[Message(note) for note in _silence(runs, now)],
    )
    return PlanRows(listed, deliveries, {run.row.vehicle_id: run for run in runs})


def read_route(desk: Desk, route_id: str) -> RouteDetail:
    date, vehicle_id = split_route_id(route_id)
    with desk.read():
        plan, rows = plans.get_plan(desk.db, date), plans.routes_on(desk.db, date)
        if plan is None:
            raise DispatchError(
                f"There is no route '{route_id}': {date} has no plan. Call plan_routes first."
            )
        if vehicle_id not in rows:
            raise unknown("route", route_id, (row.id for row in rows.values()), "route_id")
        run = StoredRoute(rows[vehicle_id], plans.stops_of(desk.db, [route_id])[route_id])
        ids = [stop.delivery_id for stop in run.stops if stop.delivery_id]
        deliveries = {row.id: row for row in deliveries_on(desk.db, date, ids)}
        vehicles, sheet = vehicles_on(desk.db, date), plans.sheets_on(desk.db, date).get(vehicle_id)
        now = clock_on(desk, date, vehicles.values())
        return RouteDetail(
            **_summary(run, deliveries, sheet, now),
            stops=[_stop(stop, vehicle_id, deliveries) for stop in run.stops],
            revision=desk.revision(date),
            distance_source=plan.distance_source,
            total=len(run.stops),
            setbacks=[*_setbacks(desk, run), *_silence([run], now)] or None,
        )


def issue_sheets(desk: Desk, route_ids: Iterable[str], revision: int | None = None) -> None:
    """Note that the drivers have these routes on paper, as they stood at that revision or stand now."""
    with desk.db.transaction():
        plans.issue_sheets(desk.db, route_ids, revision)


def route_ids_on(desk: Desk, date: str) -> list[str]:
    return [row.id for row in plans.routes_on(desk.db, date).values()]


def split_route_id(route_id: str) -> tuple[str, str]:
    """Its date and its vehicle."""
    if not (match := re.fullmatch(r"(\d{4}-\d\d-\d\d)-(.+)", route_id)):
        message = (
            f"There is no route '{route_id}'. A route_id is a date and a vehicle, such as 2026-08-30-V1."
        )
        raise DispatchError(f"{message} get_plan lists them.", {"route_id": message})
    return match[1], match[2]


def not_planned(delivery: DeliveryRow) -> str:
    if delivery.aboard_vehicle_id:
        return f"Its parcel is in {delivery.aboard_vehicle_id}, which has broken down."
    return "It was added or taken off its route after the day was planned."


def risks(runs: Iterable[StoredRoute], deliveries: Deliveries) -> list[Risk]:
    """The latest first."""
    found = [
        Risk(
            delivery_id=stop.delivery_id,
            route_id=stop.route_id,
            eta=to_clock(stop.eta_s),
            window_end=to_clock(stop.eta_s - late),
            late_min=wording.minutes_over(late),
            customer=deliveries[stop.delivery_id].customer,
            account=deliveries[stop.delivery_id].account,
        )
        for run in runs
        for stop in run.ahead
        for cause, late in stop.violations
        if cause == "late" and stop.delivery_id
    ]
    return sorted(found, key=lambda risk: -risk.late_min)


def _setbacks(desk: Desk, run: StoredRoute) -> list[str]:
    """As the activity records them, oldest first."""
    broken = {stop.source_id for stop in run.stops if stop.kind == "handover"}
    broken |= {run.row.vehicle_id} if run.row.stranded else set()
    openings = (wording.DELAYED.format(run.row.vehicle_id), *map(wording.OUT_OF_SERVICE.format, broken))
    summaries = events.standing_summaries(desk.db, run.row.date, _SETBACK_TOOLS)
    return [summary for summary in summaries if summary.startswith(openings)][-_SETBACKS_LISTED:]


def _silence(runs: Iterable[StoredRoute], now: int | None) -> list[str]:
    """Stored ETAs move only with reports, so a route without them would pass for punctual."""
    silent = [
        f"{run.row.vehicle_id} (next stop due {to_clock(run.steps[0].eta_s)})"
        for run in runs
        if now and run.left and run.steps and now - run.steps[0].departure_s > LONG_OVERDUE_S
    ]
    return [f"No word from {some(silent)}, so ETAs may be out of date. Ask the driver."] if silent else []


def _summary(
    run: StoredRoute, deliveries: Deliveries, sheet: SheetRow | None, now: int | None
) -> dict[str, Any]:
    row = run.row
    served = [deliveries[stop.delivery_id] for stop in run.stops if stop.delivery_id]
    return {
        "route_id": row.id,
        "date": row.date,
        "vehicle_id": row.vehicle_id,
        "driver": row.driver,
        "depot_id": row.depot_id,
        "departure": to_clock(row.departure_s),
        "return_time": to_clock(row.return_s),
        "distance_km": km(row.distance_m),
        "duration_min": minutes(run.work_s),
        "deliveries": len(served),
        "finished": len(served) - len(run.open_ids),
        "peak_kg": kg(row.peak_g),
        "peak_units": row.peak_units,
        "unknown_weights": sum(delivery.weight_kg is None for delivery in served),
        "state": _state(run, sheet, now),
        "locked": row.locked,
        "sheet": "not_issued" if not sheet else "current" if sheet.edition == row.edition else "changed",
        "violations": wording.violations(row.vehicle_id, run.marks),
    }


def _state(run: StoredRoute, sheet: SheetRow | None, now: int | None) -> RouteState:
    if run.row.stranded:
        return "broken_down"
    if run.left:
        return "underway" if run.steps else "finished"
    return "underway" if left_with_sheet(run.row, sheet, now or 0) else "planned"


def _stop(stop: StopRow, vehicle_id: str, deliveries: Deliveries) -> Stop:
    delivery = deliveries[stop.delivery_id] if stop.delivery_id else None
    marks = [(*mark, stop.delivery_id) for mark in stop.violations]
    return Stop(
        position=stop.position,
        kind=stop.kind,
        delivery_id=stop.delivery_id,
        depot_id=stop.source_id if stop.kind == "load" else None,
        from_vehicle_id=stop.source_id if stop.kind == "handover" else None,
        arrival=to_clock(stop.arrival_s),
        eta=to_clock(stop.eta_s),
        departure=to_clock(stop.departure_s),
        wait_min=stop.eta_s // 60 - stop.arrival_s // 60,
        cumulative_kg=kg(stop.cumulative_g),
        cumulative_units=stop.cumulative_units,
        aboard_kg=kg(stop.aboard_g),
        aboard_units=stop.aboard_units,
        status=delivery.status if delivery else "done" if stop.done else "planned",
        violations=wording.violations(vehicle_id, marks) if marks else [],
        trip=stop.trip,
        address=delivery.address if delivery else None,
        window=wording.windows_of(delivery) if delivery else None,
        lat=stop.lat,
        lon=stop.lon,
        leg_km=km(stop.distance_m),
    )


def _unassigned(delivery: DeliveryRow, found: ReasonRow | None, *, planned: bool) -> Unassigned:
    code, reason = "not_planned", not_planned(delivery) if planned else "The day has not been planned."
    if delivery.lat is None:
        code, reason = "no_location", NO_LOCATION
    elif found:
        code, reason = found.reason_code, f"When last tried: {found.reason}" if found.stale else found.reason
    if delivery.carried_to:
        reason = f"{reason if found else 'It was not delivered.'} It was carried to {delivery.carried_to}."
    return Unassigned.model_validate({"delivery_id": delivery.id, "reason_code": code, "reason": reason})


def _totals(
    plan: PlanRow, runs: list[StoredRoute], routes: list[Route], deliveries: Deliveries, late: int
) -> Totals:
    statuses = Counter(delivery.status for delivery in deliveries.values())
    return Totals(
        deliveries=len(deliveries) - statuses["cancelled"],
        assigned=sum(route.deliveries for route in routes),
        unassigned=statuses["pending"],
        delivered=statuses["delivered"],
        failed=statuses["failed"],
        at_risk=late,
        vehicles_used=len(runs),
        distance_km=km(sum(run.row.distance_m for run in runs)),
        duration_min=minutes(sum(run.work_s for run in runs)),
        unknown_weights=sum(route.unknown_weights for route in routes),
        extra_km=km(plan.extra_m) if plan.objective == "balanced" else None,
    )
