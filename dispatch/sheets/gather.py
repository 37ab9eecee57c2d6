"""A stored plan as sheets. Reading a sheet does not issue it."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from data.day.sheets import Instruction, instructions
from data.records.fleet import DepotRow, LanguageCode, VehicleRow, all_depots, vehicles_on
from data.records.orders import DeliveryRow
from dispatch.core.clock import DateClock
from dispatch.core.desk import Desk
from dispatch.core.settings import Settings
from dispatch.core.wording import vehicle_and_driver
from dispatch.day.model.rides import deliver_by, put_off_for_rides
from dispatch.day.model.route import depot_at
from dispatch.day.model.units import seconds_up
from dispatch.day.views.hand_in import hand_in
from dispatch.day.views.read import Reading, route_reading
from dispatch.day.views.route_view import Goods, RouteView, Visit, course_of
from dispatch.sheets.handovers import stranded_at
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Sheet


def read_sheet(desk: Desk, route_id: str) -> Sheet:
    with desk.read():
        reading = route_reading(desk, route_id)
        reading.number_for_paper()
        return sheets_of(desk, reading, reading.routes)[0]


def sheets_of(desk: Desk, reading: Reading, vehicle_ids: Iterable[str]) -> list[Sheet]:
    """Return the sheets of these vehicles. Call it in the `desk.read()` in which the reading was made."""
    depots = all_depots(desk.db) | {row.depot.id: row.depot for row in reading.rows.values()}
    sources = {stop.source_id or "" for route in reading.routes.values() for stop in route.stops}
    vehicles, settings = vehicles_on(desk.db, reading.date, only={*reading.rows, *sources}), desk.settings
    sheets = []
    for vehicle_id, told in instructions(desk.db, reading.date, vehicle_ids).items():
        view = reading.view(vehicle_id)
        plain = _lines(view, reading.clock, depots, vehicles, settings.currency)
        lines = [_located(desk, reading.date, line) for line in plain]
        language = vehicles.get(vehicle_id, view.stored.row.vehicle).language or settings.language
        sheets.append(_sheet(reading, view, lines, told, settings, language))
    return sheets


def _located(desk: Desk, date: str, line: SheetLine) -> SheetLine:
    """Tell a rescuer where the vehicle of a handover is."""
    visit = line.visit
    if visit.kind != "handover" or not visit.source_id or not visit.point:
        return line
    return replace(line, stranded=stranded_at(desk, date, visit.source_id, visit.point))


def _in_step(stored: list[Instruction], stops: list[Visit]) -> tuple[Instruction, ...]:
    """Give the lines the positions that their stops have now, since the clock can move the breaks."""
    visits = iter([0, *(stop.position for stop in stops if stop.kind != "break")])
    rests = (stop.position for stop in stops if stop.kind == "break")
    placed = ((line, next(rests if line.subject == "break" else visits, None)) for line in stored)
    return tuple(sorted(line._replace(position=at) for line, at in placed if at is not None))


def _sheet(
    reading: Reading,
    view: RouteView,
    lines: list[SheetLine],
    told: list[Instruction],
    settings: Settings,
    language: LanguageCode,
) -> Sheet:
    route, row, course = view.summary, view.stored.row, course_of(view.stored)
    depot_point, begin = (row.depot.lat, row.depot.lon), reading.clock.shown(row.begin_s)
    loads = any(line.visit.kind == "delivery" and line.loaded_at == 0 for line in lines)
    loading_s = seconds_up(row.depot.load_min) if loads else 0
    loading = reading.clock.shown(max(row.begin_s, row.departure_s - loading_s))
    takes_cash = any(visit.order and visit.order.cash for visit in view.visits)
    arrives = not view.stored.stranded and view.stored.end is not None
    if course.points[0] != depot_point:
        at = reading.clock.wall(row.departure_s)
        lines.insert(0, SheetLine(Visit(row.vehicle_id, 0, "start", *course.points[0], at, at, at)))
    return Sheet(
        route_id=route.route_id,
        date=datetime.date.fromisoformat(route.date),
        revision=reading.revision,
        vehicle_id=route.vehicle_id,
        driver=route.driver or "",
        depot=row.depot.name or row.depot.id,
        depot_point=depot_point,
        departure=route.departure,
        end=route.return_time,
        returns=arrives and course.points[-1] == depot_point,
        distance_km=route.distance_km,
        duration_min=route.duration_min,
        lines=tuple(lines),
        course=course,
        begin="" if begin == loading else begin,
        loading="" if loading == route.departure else loading,
        office_phone=settings.office_phone or "",
        language=language,
        business_name=settings.business_name or "",
        unit_name=settings.unit_name,
        currency=settings.currency,
        cash_due=hand_in(reading, row.vehicle_id).cash_due if takes_cash else 0,
        vehicle=row.vehicle,
        stranded=bool(view.stored.stranded),
        broken=view.stored.violations,
        instructions=_in_step(told, view.visits),
        numbering=view.numbering,
    )


def _lines(
    view: RouteView,
    clock: DateClock,
    depots: Mapping[str, DepotRow],
    vehicles: Mapping[str, VehicleRow],
    currency: str | None,
) -> Iterator[SheetLine]:
    """Yield a line for each stop, and one for an end away from the vehicle's own depot."""
    route = view.stored
    trip_starts: dict[int, int | None] = {0: None}
    loaded_trips = {visit.trip for visit in view.visits if visit.kind == "delivery"}
    seen: Counter[str] = Counter()
    collected: list[Goods] = []
    put_off = put_off_for_rides(route, [visit.order for visit in view.visits if visit.order])
    for visit in view.visits:
        waits = visit.position in put_off
        if order := visit.order:
            attempt = _attempt(order, visit.vehicle_id, seen[order.id])
            seen[order.id] += 1
            collected += visit.brought_back
            due = deliver_by(order, route) if visit.kind == "delivery" and not visit.done else None
            loaded_at, by = trip_starts.get(visit.trip, 0), "" if due is None else clock.shown(due)
            yield SheetLine(
                visit, attempt=attempt, loaded_at=loaded_at, deliver_by=by, waits=waits, currency=currency
            )
            continue
        if visit.kind != "break":
            trip_starts.setdefault(visit.trip, visit.position)
        unloads: tuple[Goods, ...] = ()
        if visit.kind == "load" and visit.source_id == view.summary.depot_id:
            unloads, collected = tuple(collected), []
        source, only_unloads = (
            _source(visit, depots, vehicles),
            bool(unloads) and visit.trip not in loaded_trips,
        )
        yield SheetLine(visit, source=source, unloads=unloads, only_unloads=only_unloads, waits=waits)
    if not route.stranded and (end := route.end) and end != (route.row.depot.lat, route.row.depot.lon):
        at, depot = clock.wall(route.row.return_s), depot_at(end, depots.values())
        last = Visit(route.vehicle_id, len(view.visits) + 1, "end", *end, at, at, at)
        yield (
            SheetLine(last, source=depot.name or depot.id, unloads=tuple(collected))
            if depot
            else SheetLine(last)
        )


def _attempt(delivery: DeliveryRow, vehicle_id: str, visit: int) -> int:
    """The number of this vehicle's first, second or later visit for the order. Only a failure adds one."""
    own = [at for at, attempt in enumerate(delivery.attempts) if attempt.vehicle_id == vehicle_id]
    before = delivery.attempts[: own[visit]] if visit < len(own) else delivery.attempts
    return delivery.attempt + sum(attempt.status == "failed" for attempt in before)


def _source(visit: Visit, depots: Mapping[str, DepotRow], vehicles: Mapping[str, VehicleRow]) -> str:
    name = visit.source_id or ""
    if visit.kind == "load" and name in depots:
        return depots[name].name or name
    if visit.kind == "handover" and name in vehicles:
        name, *driver = vehicle_and_driver(name, vehicles[name].driver)
        return f"{name} ({driver[0]})" if driver else name
    return name
