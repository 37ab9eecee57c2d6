"""A stored plan as sheets. Reading a sheet does not issue it."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from data.day.plans import RouteRow, get_plan, routes_on
from data.day.sheets import Instruction, instructions
from data.records.deliveries import deliveries_on
from data.records.fleet import DepotRow, VehicleRow, all_depots, vehicles_on
from data.records.orders import DeliveryRow
from dispatch.core.clock import optional_clock
from dispatch.core.dates import clock_of
from dispatch.core.desk import Desk
from dispatch.day.model.route import end_of
from dispatch.day.views.course import course_of
from dispatch.day.views.read import read_route
from dispatch.day.views.results import Route, Stop
from dispatch.records.sheet_fields import details_for_driver, remarks_for_driver
from dispatch.sheets.loads import Load
from dispatch.sheets.model import Kind, Line, Point, Sheet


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
    clock, phone = clock_of(desk, date, get_plan(desk.db, date)), desk.settings.office_phone or ""
    return [
        replace(
            sheet,
            instructions=_in_step(told[sheet.vehicle_id], route.stops or []),
            loading=""
            if (begin := clock.shown(rows[sheet.vehicle_id].begin_s)) == sheet.departure
            else begin,
            office_phone=phone,
        )
        for sheet, route in zip(sheets, routes, strict=True)
    ]


def _in_step(stored: list[Instruction], stops: list[Stop]) -> tuple[Instruction, ...]:
    """Give the lines the positions that their stops have now, since the clock can move a break."""
    visits = iter([0, *(stop.position for stop in stops if stop.kind != "break")])
    rest = next((stop.position for stop in stops if stop.kind == "break"), None)
    lines = (
        line._replace(position=rest or line.position if line.subject == "break" else next(visits))
        for line in stored
    )
    return tuple(sorted(lines))


def _sheet(
    route: Route,
    row: RouteRow,
    revision: int,
    deliveries: Mapping[str, DeliveryRow],
    depots: Mapping[str, DepotRow],
    vehicles: Mapping[str, VehicleRow],
) -> Sheet:
    lines = list(_stops(route, deliveries, depots, vehicles))
    remarks = [f"{violation.message}." for violation in route.violations]
    remarks += remarks_for_driver(row.vehicle)
    if route.state == "broken_down":
        remarks.insert(0, "This vehicle is out of service.")
    if any(deliveries[line.delivery_id].sample for line in lines if line.delivery_id):
        remarks.insert(0, "Sample data: these deliveries are made up.")
    depot, depot_point = row.depot, Point(row.depot.lat, row.depot.lon)
    course = course_of(row, route.stops or ())
    arrives = route.state != "broken_down" and end_of(row.vehicle, depot_point) is not None
    start, end = Point(*course[0]), Point(*course[-1])
    if start != depot_point:
        lines.insert(0, _away(0, "start", route.departure, start))
    if arrives and end != depot_point:
        lines.append(_away(len(route.stops or ()) + 1, "end", route.return_time, end))
    return Sheet(
        route_id=route.route_id,
        date=datetime.date.fromisoformat(route.date),
        revision=revision,
        vehicle_id=route.vehicle_id,
        driver=route.driver or "",
        depot=depot.name or depot.id,
        depot_point=depot_point,
        departure=route.departure,
        end=route.return_time,
        returns=arrives and end == depot_point,
        distance_km=route.distance_km,
        duration_min=route.duration_min,
        lines=tuple(lines),
        course=course,
        remarks=tuple(remarks),
    )


def _stops(
    route: Route,
    deliveries: Mapping[str, DeliveryRow],
    depots: Mapping[str, DepotRow],
    vehicles: Mapping[str, VehicleRow],
) -> Iterator[Line]:
    trip_starts: dict[int | None, int | None] = {0: None}
    loaded_trips = {stop.trip for stop in route.stops or () if stop.kind == "delivery"}
    visits: Counter[str] = Counter()
    collected: list[Load] = []
    for stop in route.stops or ():
        if stop.delivery_id:
            delivery = deliveries[stop.delivery_id]
            attempt = _attempt(delivery, route.vehicle_id, visits[delivery.id])
            visits[delivery.id] += 1
            yield (door := _door(stop, delivery, attempt, trip_starts.get(stop.trip, 0)))
            collected += door.brought_back
            continue
        if stop.kind != "break":
            trip_starts.setdefault(stop.trip, stop.position)
        unloads: tuple[Load, ...] = ()
        if stop.depot_id == route.depot_id:
            unloads, collected = tuple(collected), []
        yield Line(
            position=stop.position,
            kind=stop.kind,
            eta=stop.eta,
            departure=stop.departure,
            point=None if stop.kind == "break" else _point(stop.lat, stop.lon),
            name=_source(stop, depots, vehicles),
            status=stop.status,
            alerts=_alerts(stop),
            unloads=unloads,
            only_unloads=bool(unloads) and stop.trip not in loaded_trips,
        )


def _door(stop: Stop, delivery: DeliveryRow, attempt: int, loaded_at: int | None) -> Line:
    """A shipment's phone, and what comes back, belong to the door where it is delivered."""
    pickup, shipment = stop.kind == "pickup", delivery.kind == "shipment"
    address = delivery.address or f"{delivery.lat}, {delivery.lon}"
    other = (delivery.pickup_address or f"{delivery.pickup_lat}, {delivery.pickup_lon}") if shipment else ""
    at_sender = pickup and shipment
    notes = [
        f"Attempt {attempt}." if attempt > 1 else None,
        f"Ready at {optional_clock(delivery.ready_at)}." if pickup and delivery.ready_at else None,
        f"Needs: {', '.join(delivery.skills)}." if delivery.skills else None,
        delivery.notes,
    ]
    weight = {} if delivery.weight_kg is None else {"kg": delivery.weight_kg}
    return Line(
        position=stop.position,
        kind=stop.kind,
        eta=stop.eta,
        departure=stop.departure,
        point=_point(stop.lat, stop.lon),
        name=delivery.customer or "",
        delivery_id=delivery.id,
        shipment=shipment,
        window=(stop.window or "").replace("-", "–"),
        address=other if at_sender else address,
        other_address=address if at_sender else other,
        phone="" if at_sender else delivery.phone or "",
        notes=" ".join(filter(None, notes)),
        details=details_for_driver(delivery),
        load={"units": delivery.units, **weight, **dict(delivery.amounts)},
        collect={} if at_sender else {name: amount for name, amount in delivery.collect if amount},
        status="collected" if pickup and stop.status == "delivered" else stop.status,
        alerts=_alerts(stop),
        loaded_at=loaded_at,
    )


def _attempt(delivery: DeliveryRow, vehicle_id: str, visit: int) -> int:
    """The number of this vehicle's first, second or later visit for the order. Only a failure adds one."""
    own = [at for at, attempt in enumerate(delivery.attempts) if attempt.vehicle_id == vehicle_id]
    before = delivery.attempts[: own[visit]] if visit < len(own) else delivery.attempts
    return delivery.attempt + sum(attempt.status == "failed" for attempt in before)


def _alerts(stop: Stop) -> tuple[str, ...]:
    return tuple(violation.message for violation in stop.violations)


def _away(position: int, kind: Kind, time: str, point: Point) -> Line:
    address = f"{point.lat:.5f}, {point.lon:.5f}"
    return Line(position=position, kind=kind, eta=time, departure=time, point=point, address=address)


def _point(lat: float | None, lon: float | None) -> Point | None:
    return None if lat is None or lon is None else Point(lat, lon)


def _source(stop: Stop, depots: Mapping[str, DepotRow], vehicles: Mapping[str, VehicleRow]) -> str:
    if depot := depots.get(stop.depot_id or ""):
        return depot.name or depot.id
    if (vehicle := vehicles.get(stop.from_vehicle_id or "")) and vehicle.driver:
        return f"{vehicle.id} ({vehicle.driver})"
    return stop.depot_id or stop.from_vehicle_id or ""
