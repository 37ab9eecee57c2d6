"""A day laid out on a flat sheet, in km east and south, ready for the map to draw at any size."""

from collections.abc import Mapping, Sequence

import numpy as np

from console.themes import BAD, PLAIN, WARN
from console.widgets.braille import Points
from console.widgets.scene import MARKS, TONES, Scene
from dispatch.day.views.board import Board
from dispatch.day.views.results import Route
from dispatch.records import Depot, Vehicle

_KM_PER_DEGREE = 111.2
_OUTCOMES = {"delivered": "✓", "failed": "✗"}


def lay_out(
    board: Board,
    fleet: Mapping[str, Vehicle],
    bases: Mapping[str, Depot],
    tones: Mapping[str, str],
    outlines: Mapping[str, Sequence[Sequence[tuple[float, float]]]],
) -> Scene:
    lines = [d for d in board.deliveries.values() if d.status != "cancelled"]
    doors, pickups = [d for d in lines if d.lat is not None], [d for d in lines if d.pickup_lat is not None]
    located = doors + pickups
    points = [(d.lon, d.lat) for d in doors] + [(d.pickup_lon, d.pickup_lat) for d in pickups]
    degrees = np.array(points).reshape(-1, 2)
    origin = np.median(degrees, axis=0) if located else np.zeros(2)
    stretch = _KM_PER_DEGREE * np.array([np.cos(np.radians(origin[1])), -1])

    def flat(points: object) -> Points:
        from_origin: Points = (np.array(points, dtype=float).reshape(-1, 2) - origin + 180) % 360 - 180
        return np.asarray(from_origin * stretch, dtype=np.float64)

    vehicles = [route.vehicle_id for route in board.plan.routes]
    numbers: dict[str | None, int] = {vehicle_id: number for number, vehicle_id in enumerate(vehicles)}
    route_tones = np.array([*(TONES.index(tones[v]) for v in vehicles), TONES.index(PLAIN)])
    paths = [flat(_path(board, r, fleet[r.vehicle_id], bases[r.depot_id])) for r in board.plan.routes]
    leg_routes = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
    stop_routes = np.array([numbers.get(d.vehicle_id, -1) for d in located], dtype=int)
    troubles = {order.delivery_id: "?" for order in board.plan.unassigned if board.plan.planned}
    troubles |= {delivery_id: "+" if late.allowed else "!" for delivery_id, late in board.late.items()}
    signs = [_OUTCOMES.get(d.status) or troubles.get(d.id, "↑" if d.kind == "pickup" else "•") for d in doors]
    signs += [_OUTCOMES.get(d.status, "↑") if d.awaits_pickup else "✓" for d in pickups]
    marks = np.array([MARKS.index(sign) for sign in signs], int)
    stop_tones = route_tones[stop_routes]
    for mark, tone in (("✗", BAD), ("!", BAD), ("+", WARN), ("?", WARN)):
        stop_tones[marks == MARKS.index(mark)] = TONES.index(tone)
    stops, depots = flat(degrees), flat([(depot.lon, depot.lat) for depot in bases.values()])
    zones = {name: [flat(np.flip(ring, 1)) for ring in rings] for name, rings in outlines.items()}
    rings = [ring for own in zones.values() for ring in own]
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
        homes=flat([place[::-1] for r in board.plan.routes for place in (r.start, r.end) if place]),
        far_ends={
            number: (path[np.linalg.norm(path - path[0], axis=1).argmax()], route_tones[number])
            for number, path in enumerate(paths)
        },
        borders=np.concatenate(
            [np.zeros((0, 2, 2)), *(np.stack([ring, np.roll(ring, 1, 0)], 1) for ring in rings)]
        ),
        zones={name: _middle(own[0], low, high) for name, own in zones.items()},
        middle=(low + high) / 2,
        span=high - low,
    )


def _middle(ring: Points, low: Points, high: Points) -> Points:
    """Of the part that the day covers, if there is one."""
    first, last = ring.min(axis=0), ring.max(axis=0)
    middle: Points = (np.clip(low, first, last) + np.clip(high, first, last)) / 2
    return middle


def _path(
    board: Board, route: Route, vehicle: Vehicle, depot: Depot
) -> list[tuple[float | None, float | None]]:
    start, end = ((at[1], at[0]) if at else (depot.lon, depot.lat) for at in (route.start, route.end))
    ends_there = bool(route.end or vehicle.returns_to_depot) and route.state != "broken_down"
    stops = [(visit.lon, visit.lat) for visit in board.visits(vehicle.id) if visit.lat is not None]
    return [start, *stops, *[end] * ends_there]
