"""A day laid out on a flat sheet, in km east and south, ready for the map to draw at any size."""

from collections.abc import Mapping, Sequence

import numpy as np

from console.themes import BAD, PLAIN, WARN
from console.widgets.scene import MARKS, TONES, Scene
from dispatch.day.views.board import Board
from dispatch.places.plane import Plane
from dispatch.records.models import Depot

_OUTCOMES = {"delivered": "✓", "failed": "✗"}


def lay_out(
    board: Board,
    bases: Mapping[str, Depot],
    tones: Mapping[str, str],
    outlines: Mapping[str, Sequence[Sequence[tuple[float, float]]]],
) -> Scene:
    """Its routes go straight from stop to stop, until a `Tracer` has found their streets."""
    lines = [d for d in board.deliveries.values() if d.status not in ("cancelled", "moved")]
    doors, pickups = [d for d in lines if d.lat is not None], [d for d in lines if d.pickup_lat is not None]
    located = doors + pickups
    points = [(d.lat, d.lon) for d in doors] + [(d.pickup_lat, d.pickup_lon) for d in pickups]
    degrees = np.array(points, dtype=float)
    plane = Plane.amid(degrees)
    vehicles = [route.vehicle_id for route in board.plan.routes]
    numbers: dict[str | None, int] = {vehicle_id: number for number, vehicle_id in enumerate(vehicles)}
    route_tones = np.array([*(TONES.index(tones[v]) for v in vehicles), TONES.index(PLAIN)])
    courses = list(map(board.course, vehicles))
    stop_routes = np.array([numbers.get(d.vehicle_id, -1) for d in located], dtype=int)
    troubles = {order.delivery_id: "?" for order in board.plan.unassigned if board.plan.planned}
    troubles |= {delivery_id: "+" if late.allowed else "!" for delivery_id, late in board.late.items()}
    signs = [_OUTCOMES.get(d.status) or troubles.get(d.id, "↑" if d.kind == "pickup" else "•") for d in doors]
    signs += [_OUTCOMES.get(d.status, "↑") if d.awaits_pickup else "✓" for d in pickups]
    marks = np.array([MARKS.index(sign) for sign in signs], int)
    stop_tones = route_tones[stop_routes]
    for mark, tone in (("✗", BAD), ("!", BAD), ("+", WARN), ("?", WARN)):
        stop_tones[marks == MARKS.index(mark)] = TONES.index(tone)
    return Scene(
        plane=plane,
        vehicles=vehicles,
        route_tones=route_tones,
        courses=courses,
        lines=[plane.flat(course.points) for course in courses],
        ids=[delivery.id for delivery in located],
        stops=plane.flat(degrees),
        stop_routes=stop_routes,
        stop_tones=stop_tones,
        marks=marks,
        depots=plane.flat([(depot.lat, depot.lon) for depot in bases.values()]),
        homes=plane.flat([place for r in board.plan.routes for place in (r.start, r.end) if place]),
        zones={name: list(map(plane.flat, rings)) for name, rings in outlines.items()},
    )
