"""A stored plan as sheets. Reading a sheet does not issue it."""

import datetime
from collections.abc import Mapping
from dataclasses import replace

from data.deliveries import DeliveryRow, deliveries_on
from data.fleet import DepotRow, VehicleRow, all_depots, vehicles_on
from data.plans import RouteRow, routes_on
from data.sheets import instructions
from dispatch.day.views.read import read_route
from dispatch.day.views.results import Route, Stop
from dispatch.desk import Desk
from dispatch.sheets.model import Line, Point, Sheet


def read_sheet(desk: Desk, route_id: str) -> Sheet:
    with desk.read():
        route = read_route(desk, route_id)
        return sheets_of(desk, route.date, [route])[0]


def sheets_of(desk: Desk, date: str, routes: list[Route]) -> list[Sheet]:
    """Call it in the `desk.read()` in which the routes were read."""
    ids = [stop.delivery_id for route in routes for stop in route.stops or () if stop.delivery_id]
    deliveries = {row.id: row for row in deliveries_on(desk.db, date, ids)}
    depots, vehicles, revision = all_depots(desk.db), vehicles_on(desk.db, date), desk.revision(date)
    rows, told = routes_on(desk.db, date), instructions(desk.db, date, (route.vehicle_id for route in routes))
    depots |= {row.depot.id: row.depot for row in rows.values()}
    sheets = (
        _sheet(route, rows[route.vehicle_id], revision, deliveries, depots, vehicles) for route in routes
    )
    return [replace(sheet, instructions=tuple(told[sheet.vehicle_id])) for sheet in sheets]


def _sheet(
    route: Route,
    row: RouteRow,
    revision: int,
    deliveries: Mapping[str, DeliveryRow],
    depots: Mapping[str, DepotRow],
    vehicles: Mapping[str, VehicleRow],
) -> Sheet:
    lines = []
    trip_starts: dict[int | None, int] = {}
    for stop in route.stops or ():
        if stop.delivery_id:
            lines.append(_delivery(stop, deliveries[stop.delivery_id], trip_starts.get(stop.trip, 0)))
            continue
        if stop.kind != "break":
            trip_starts[stop.trip] = stop.position
        lines.append(_line(stop, name=_source(stop, depots, vehicles)))
    remarks = [f"{violation.message}." for violation in route.violations]
    if route.state == "broken_down":
        remarks.insert(0, "This vehicle is out of service.")
    if any(deliveries[line.delivery_id].sample for line in lines if line.delivery_id):
        remarks.insert(0, "Sample data: these deliveries are made up.")
    depot = row.depot
    return Sheet(
        route_id=route.route_id,
        date=datetime.date.fromisoformat(route.date),
        revision=revision,
        vehicle_id=route.vehicle_id,
        driver=route.driver or "",
        depot=depot.name or depot.id,
        depot_point=Point(depot.lat, depot.lon),
        departure=route.departure,
        end=route.return_time,
        returns=bool(row.vehicle.returns_to_depot) and route.state != "broken_down",
        distance_km=route.distance_km,
        duration_min=route.duration_min,
        lines=tuple(lines),
        remarks=tuple(remarks),
    )


def _line(stop: Stop, name: str) -> Line:
    return Line(
        position=stop.position,
        kind=stop.kind,
        eta=stop.eta,
        departure=stop.departure,
        point=None
        if stop.kind == "break" or stop.lat is None or stop.lon is None
        else Point(stop.lat, stop.lon),
        name=name,
        status=stop.status,
        alerts=tuple(violation.message for violation in stop.violations),
    )


def _delivery(stop: Stop, delivery: DeliveryRow, loaded_at: int) -> Line:
    attempt = delivery.attempt if stop.status in ("delivered", "failed") else delivery.next_attempt
    notes = [
        f"Attempt {attempt}." if attempt > 1 else None,
        f"Needs: {', '.join(delivery.skills)}." if delivery.skills else None,
        delivery.notes,
    ]
    return replace(
        _line(stop, name=delivery.customer or ""),
        delivery_id=delivery.id,
        window=(stop.window or "").replace("-", "–"),
        address=delivery.address or f"{delivery.lat}, {delivery.lon}",
        phone=delivery.phone or "",
        notes=" ".join(filter(None, notes)),
        weight_kg=delivery.weight_kg,
        units=delivery.units,
        loaded_at=loaded_at,
    )


def _source(stop: Stop, depots: Mapping[str, DepotRow], vehicles: Mapping[str, VehicleRow]) -> str:
    if depot := depots.get(stop.depot_id or ""):
        return depot.name or depot.id
    if (vehicle := vehicles.get(stop.from_vehicle_id or "")) and vehicle.driver:
        return f"{vehicle.id} ({vehicle.driver})"
    return stop.depot_id or stop.from_vehicle_id or ""
