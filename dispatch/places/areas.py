"""Whether a place is in a zone. Shapely is loaded only for a zone that has polygons."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from data.records.zones import Polygon, ZoneRow
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import point_fault
from dispatch.places.postcodes import comparable

if TYPE_CHECKING:
    import shapely


def inside(zone: ZoneRow, points: Sequence[Point], postcodes: Sequence[set[str]]) -> list[bool]:
    """For each place, given as its point and the keys of its postcode. The border is inside."""
    own = set(map(comparable, zone.postcodes))
    found = [not own.isdisjoint(keys) for keys in postcodes]
    if zone.polygons and points:
        import shapely

        for place in shapely.STRtree(shapely.points(points)).query(_shapes(zone), "intersects")[1].tolist():
            found[place] = True
    return found


@lru_cache(maxsize=256)
def _shapes(zone: ZoneRow) -> "list[shapely.Polygon]":
    import shapely

    return [shapely.Polygon(rings[0], rings[1:]) for rings in zone.polygons]


def polygon_fault(polygon: Polygon, near: Sequence[Point]) -> str | None:
    """Why it is no area, to follow its name in a sentence. `near` are places known to be right."""
    import shapely

    if not polygon or any(len(set(ring)) < 3 for ring in polygon):
        return "needs at least three different corners"
    for lat, lon in (corner for ring in polygon for corner in ring):
        if not (abs(lat) <= 90 and abs(lon) <= 180):
            return f"has the corner {lat}, {lon}, which is not a latitude and a longitude in degrees"
    shape = shapely.Polygon(polygon[0], polygon[1:])
    if not shape.is_valid:
        kind, *where = re.split(r"[\[ ](?=-?\d)", shapely.is_valid_reason(shape).removesuffix("]"))
        flaw = "crosses or touches itself" if "intersection" in kind else "has a misplaced hole"
        return f"{flaw} at {', '.join(f'{float(each):.6g}' for each in where)}"
    middle = round(shape.centroid.x, 5), round(shape.centroid.y, 5)
    if not any(shape.intersects(shapely.Point(each)) for each in near):
        return point_fault(middle, near)
    return None
