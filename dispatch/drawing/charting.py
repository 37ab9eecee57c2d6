"""A stored plan as a chart."""

import datetime
import math
from typing import NamedTuple

import numpy as np

from data.records.fleet import DepotRow, all_depots, all_vehicles
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.wording import counted, in_counting_order
from dispatch.day.model.route import StoredRoute
from dispatch.day.views.read import Reading, route_reading
from dispatch.day.views.results import Plan, Route
from dispatch.day.views.route_view import course_of
from dispatch.drawing.chart import Chart, Lane, Path, Place, Span, Spot
from dispatch.drawing.lanes import ALL_DAY, minute_of, route_lane, spots_of, waiting_lanes
from dispatch.drawing.tracing import CREDIT, Trace, trace
from dispatch.places.backdrop import backdrop_of
from dispatch.places.plane import Plane, Points
from solver.roads.coordinates import simplify

_MOST_ROUTE_POINTS = 60_000
_MOST_ROAD_POINTS = 15_000
_FINEST_KM = 0.003
_LEAST_SPAN_M = 600
_MOST_TOWNS = 300
_OFFICE_HOURS = 8 * 60, 17 * 60


class _Backdrop(NamedTuple):
    roads: list[list[Path]]
    towns: list[Place]


def read_chart(desk: Desk, date: str, route_id: str | None = None) -> Chart:
    """Of the day, or of one route alone."""
    with desk.read():
        reading = route_reading(desk, route_id) if route_id else Reading(desk, date)
        fleet = sorted(all_vehicles(desk.db), key=in_counting_order)
        bases = {route.row.depot.id: route.row.depot for route in reading.routes.values()}
        bases = bases or all_depots(desk.db)
    plan, orders = reading.plan(), [row for row in reading.deliveries.values() if not row.called_off]
    if not orders and not plan.routes:
        raise DispatchError(f"There are no deliveries on {date} to show.")
    depots = _in_use(list(bases.values()), sample=any(row.sample for row in orders))
    doors = [(row.lat, row.lon) for row in orders if row.lat is not None and row.lon is not None]
    plane = Plane.amid(doors or [(depot.lat, depot.lon) for depot in depots])
    routes = [reading.routes[route.vehicle_id] for route in plan.routes]
    tracing = trace(desk, [course_of(route) for route in routes])
    colours = {vehicle_id: number for number, vehicle_id in enumerate(fleet)}
    lanes = [
        route_lane(reading.view(each.vehicle_id), plane, colours.get(each.vehicle_id, 0)) for each in routes
    ]
    lanes = _with_lines(lanes, routes, tracing.traces, plane)
    lanes += [] if route_id else waiting_lanes(reading, plan, plane)
    places = list(map(Place, (each.name or each.id for each in depots), spots_of(plane, depots)))
    bounds = _bounds(lanes, places)
    roads, towns = _backdrop(desk, plane, bounds)
    notes = [note.fact for note in plan.notes] + tracing.notes
    if unlocated := sum(not row.located for row in orders):
        notes.append(f"Not on the map, for want of a location: {counted(unlocated, 'delivery')}.")
    day = f"{datetime.date.fromisoformat(plan.date):%A} {plan.date}"
    return Chart(
        name=route_id or date,
        title=f"{lanes[0].name} · {day}" if route_id else day,
        summary=_summary(plan, lanes, plan.routes[0] if route_id else None),
        one_route=bool(route_id),
        lanes=lanes,
        hours=_hours(lanes),
        now=minute_of(plan.now) if plan.now else None,
        bounds=bounds,
        depots=places,
        towns=towns,
        roads=roads,
        credit=CREDIT * (any(roads) or any(each.streets for each in tracing.traces)),
        notes=notes,
    )


def _in_use(depots: list[DepotRow], *, sample: bool) -> list[DepotRow]:
    """The sample's depot may be half the world away from real orders."""
    return [depot for depot in depots if depot.sample == sample] or depots


def _with_lines(
    lanes: list[Lane], routes: list[StoredRoute], traces: list[Trace], plane: Plane
) -> list[Lane]:
    """Each route's line is cut at its last finished stop. A large day's lines are coarser."""
    halves = []
    for route, own in zip(routes, traces, strict=True):
        over = route.left and not route.open_ids
        passed = len(own.legs) if over else sum(stop.kind != "break" for stop in route.done)
        halves += [plane.flat(Trace(legs).line) for legs in (own.legs[:passed], own.legs[passed:])]
    lines, tolerance = [line for line in halves if len(line)], _FINEST_KM
    most = _MOST_ROUTE_POINTS + sum(len(own.legs) for own in traces)
    while any(own.streets for own in traces) and sum(map(len, lines := simplify(lines, tolerance))) > most:
        tolerance *= 3
    drawn = iter(lines)
    paths = [_path(next(drawn)) if len(line) else [] for line in halves]
    return [lane._replace(driven=paths[2 * at], ahead=paths[2 * at + 1]) for at, lane in enumerate(lanes)]


def _path(flat: Points) -> Path:
    path: Path = np.rint(flat * 1000).astype(int).ravel().tolist()
    return path


def _bounds(lanes: list[Lane], depots: list[Place]) -> tuple[Spot, Spot]:
    spots = [mark.spot for lane in lanes for mark in lane.marks if mark.spot] + [each.spot for each in depots]
    paths = (np.reshape(lane.driven + lane.ahead, (-1, 2)) for lane in lanes)
    points = np.concatenate([np.array(spots or [(0, 0)]), *paths])
    low, high = points.min(axis=0), points.max(axis=0)
    short = np.maximum(_LEAST_SPAN_M - (high - low), 0) / 2
    (west, north), (east, south) = np.array([low - short, high + short]).astype(int).tolist()
    return (west, north), (east, south)


def _backdrop(desk: Desk, plane: Plane, bounds: tuple[Spot, Spot]) -> _Backdrop:
    """Wide enough for a frame of any shape."""
    if not (backdrop := backdrop_of(desk)):
        return _Backdrop([], [])
    low, high = np.array(bounds) / 1000
    middle, reach = (low + high) / 2, 1.2 * (high - low).max() + 1
    corners, tolerance = np.array([middle - reach, middle + reach]), max(_FINEST_KM, reach / 8000)
    roads = backdrop.roads_in(plane, corners, tolerance, _MOST_ROAD_POINTS)
    near = np.abs(plane.flat([town[1:] for town in backdrop.settlements]) - middle).max(axis=1) < reach
    towns = [backdrop.settlements[at] for at in np.flatnonzero(near)[:_MOST_TOWNS]]
    places = map(Place, (town.name for town in towns), spots_of(plane, towns))
    return _Backdrop([list(map(_path, lines)) for lines in roads], list(places))


def _hours(lanes: list[Lane]) -> Span:
    """Whole ones around the routes, or else around the windows and an ordinary day."""
    times = [time for lane in lanes if lane.colour is not None for span in lane.spans for time in span]
    if not times:
        times = [time for lane in lanes for span in lane.spans for time in span if time not in ALL_DAY]
        times += _OFFICE_HOURS
    first, last = min(times) // 60, math.ceil(max(times) / 60)
    return first * 60, max(last, first + 1) * 60


def _summary(plan: Plan, lanes: list[Lane], route: Route | None) -> str:
    totals, looks = plan.totals, [mark.look for lane in lanes for mark in lane.marks]
    if route:
        whole = f"{counted(route.deliveries, 'delivery')}, {route.distance_km:,.1f} km"
        whole += f", {route.departure} to {route.return_time}"
        failed = looks.count("failed")
        counts = {"done": route.finished - failed, "failed": failed}
    elif plan.planned:
        whole = f"{totals.assigned:,} of {counted(totals.deliveries, 'delivery')}"
        whole += f" on {counted(totals.vehicles_used, 'route')}, {totals.distance_km:,.1f} km"
        counts = {"done": totals.delivered, "failed": totals.failed, "unassigned": totals.unassigned}
    else:
        return f"{counted(totals.deliveries, 'delivery')}, not planned yet."
    counts["expected late"] = totals.at_risk
    news = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count > 0)
    return f"{whole}." + (f" At {plan.now}: {news}." if plan.now else f" {news}.") * bool(news)
