"""A day laid out on a flat sheet, in km east and south, ready for the map to draw at any size."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from console.themes import BAD, FAINT, MUTED, PLAIN, ROUTE_TONES, STRONG, WARN
from console.widgets.braille import Points
from dispatch.day.views.results import Route
from dispatch.records import DeliveryRow

if TYPE_CHECKING:
    from console.day import Day

TONES = [PLAIN, FAINT, MUTED, STRONG, WARN, BAD, *ROUTE_TONES]
MARKS = "✓•✗!?"  # a later one covers an earlier one
_KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Scene:
    """Tones and marks are places in TONES and MARKS; routes are places in `vehicles`, or -1."""

    vehicles: list[str]
    ids: list[str]
    stops: Points
    stop_routes: NDArray[np.int_]
    stop_tones: NDArray[np.int_]
    marks: NDArray[np.int_]
    starts: Points
    ends: Points
    leg_routes: NDArray[np.int_]
    leg_tones: NDArray[np.int_]
    depots: Points
    far_ends: dict[int, tuple[Points, int]]
    """Where each route's label goes, and its tone."""
    middle: Points
    span: Points

    def point_of(self, delivery_id: str | None) -> Points | None:
        return self.stops[self.ids.index(delivery_id)] if delivery_id in self.ids else None


def lay_out(day: "Day") -> Scene:
    located = [d for d in day.rows if d.lat is not None and d.status != "cancelled"]
    degrees = np.array([(d.lon, d.lat) for d in located]).reshape(-1, 2)
    origin = np.median(degrees, axis=0) if located else np.zeros(2)
    stretch = _KM_PER_DEGREE * np.array([np.cos(np.radians(origin[1])), -1])

    def flat(points: object) -> Points:
        from_origin: Points = (np.array(points, dtype=float).reshape(-1, 2) - origin + 180) % 360 - 180
        return np.asarray(from_origin * stretch, dtype=np.float64)

    vehicles = list(day.routes)
    numbers: dict[str | None, int] = {vehicle_id: number for number, vehicle_id in enumerate(vehicles)}
    route_tones = np.array([*(TONES.index(day.tones[v]) for v in vehicles), TONES.index(PLAIN)])
    paths = [flat(_path(day, route)) for route in day.routes.values()]
    leg_routes = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
    stop_routes = np.array([numbers.get(day.vehicle_of(d.id), -1) for d in located], dtype=int)
    marks = np.array([MARKS.index(_mark(day, d)) for d in located], dtype=int)
    stop_tones = route_tones[stop_routes]
    for mark, tone in (("✗", BAD), ("!", BAD), ("?", WARN)):
        stop_tones[marks == MARKS.index(mark)] = TONES.index(tone)
    stops, depots = flat(degrees), flat([(depot.lon, depot.lat) for depot in day.depots.values()])
    everything = np.concatenate([stops, *paths, np.zeros((1, 2))])
    low, high = everything.min(axis=0), everything.max(axis=0)
    return Scene(
        vehicles=vehicles,
        ids=[delivery.id for delivery in located],
        stops=stops,
        stop_routes=stop_routes,
        stop_tones=stop_tones,
        marks=marks,
        starts=np.concatenate([flat([]), *(path[:-1] for path in paths)]),
        ends=np.concatenate([flat([]), *(path[1:] for path in paths)]),
        leg_routes=leg_routes,
        leg_tones=route_tones[leg_routes],
        depots=depots,
        far_ends={
            number: (path[np.linalg.norm(path - path[0], axis=1).argmax()], route_tones[number])
            for number, path in enumerate(paths)
        },
        middle=(low + high) / 2,
        span=high - low,
    )


def _path(day: "Day", route: Route) -> list[tuple[float | None, float | None]]:
    depot = day.depots[route.depot_id]
    returns = day.vehicles[route.vehicle_id].returns_to_depot and route.state != "broken_down"
    stops = [(stop.lon, stop.lat) for stop in day.board.runs[route.vehicle_id].stops if stop.lat is not None]
    return [(depot.lon, depot.lat), *stops, *[(depot.lon, depot.lat)] * returns]


def _mark(day: "Day", delivery: DeliveryRow) -> str:
    if delivery.status in ("delivered", "failed"):
        return "✓" if delivery.status == "delivered" else "✗"
    if delivery.id in day.risks:
        return "!"
    return "?" if day.plan.planned and delivery.id in day.unassigned else "•"
