"""Coordinates that cannot be what was meant, and their likely mend."""

import math
from collections.abc import Sequence

from data.places.addresses import current_map
from data.records.fleet import all_depots
from dispatch.core.desk import Desk
from dispatch.places.coordinates import Point

EARTH_RADIUS_M = 6_371_000  # the solver's own would load numpy for every save
FAR_KM = 500  # Alexandria is Cairo swapped, and 180 km from it
MEND_GAIN = 5  # how many times nearer a mend must bring a point
SAME_COUNTRY_KM = 300


def metres_between(first: Point, second: Point) -> float:
    lat1, lon1, lat2, lon2 = map(math.radians, (*first, *second))
    half = (
        math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    )
    return 2 * EARTH_RADIUS_M * math.asin(min(1, math.sqrt(half)))


def anchors(desk: Desk) -> list[Point]:
    """Where the user is known to work: the depots that are not samples, then the middle of the map."""
    known = [(depot.lat, depot.lon) for depot in all_depots(desk.db).values() if not depot.sample]
    if loaded := current_map(desk.db):
        known.append(((loaded.south + loaded.north) / 2, (loaded.west + loaded.east) / 2))
    return known


def middle(points: Sequence[Point]) -> list[Point]:
    """An anchor from the points themselves, if most of them are together."""
    if len(points) < 3:
        return []
    median = sorted(points)[len(points) // 2]
    some = points[:: len(points) // 200 + 1]
    near = sum(metres_between(point, median) < SAME_COUNTRY_KM * 1000 for point in some)
    return [median] if near * 2 > len(some) and _on_globe(median) and not _null(median) else []


def point_fault(point: Point, near: Sequence[Point]) -> str | None:
    """Why the point is a mistake, to follow its name in a sentence. `near` are places known to be right."""
    if _null(point):
        return "is 0, 0, which programs write for an unknown place; leave it empty or give the real location"
    away = _km_from(point, near) if _on_globe(point) else math.inf
    if _on_globe(point) and (not near or away < FAR_KM):
        return None
    for mend, slip in _mends(point):
        if _on_globe(mend) and (not near or _km_from(mend, near) < min(away / MEND_GAIN, SAME_COUNTRY_KM)):
            where = f"is {away:,.0f} km away" if away < math.inf else "is not on the globe"
            return f"{where}: {slip}; it is probably {mend[0]}, {mend[1]}"
    if not _on_globe(point):
        return (
            f"is not on the globe: {'latitude runs to 90' if abs(point[0]) > 90 else 'longitude runs to 180'}"
        )
    return None


def point_faults(desk: Desk, points: Sequence[Point]) -> dict[int, str]:
    """The faults of points that arrive together, by their position."""
    near = anchors(desk) or middle(points)
    return {index: fault for index, point in enumerate(points) if (fault := point_fault(point, near))}


def _mends(point: Point) -> list[tuple[Point, str]]:
    lat, lon = point
    sign = "a minus sign looks missing or extra"
    swap = (lon, lat), "latitude and longitude look swapped"
    return [swap, ((lat, -lon), sign), ((-lat, lon), sign), ((-lat, -lon), sign)]


def _km_from(point: Point, near: Sequence[Point]) -> float:
    return min((metres_between(point, anchor) for anchor in near), default=0) / 1000


def _on_globe(point: Point) -> bool:
    return abs(point[0]) <= 90 and abs(point[1]) <= 180


def _null(point: Point) -> bool:
    return abs(point[0]) < 0.01 and abs(point[1]) < 0.01
