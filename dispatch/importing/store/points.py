"""Coordinates that cannot be meant: swapped in the whole table, or wrong in one row."""

from data.records.deliveries import deliveries_on
from dispatch.core.desk import Desk
from dispatch.importing.rows.draft import Draft
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import SAME_COUNTRY_KM, anchors, metres_between, middle, point_fault

INHABITED = (-60, 80)  # latitudes
FAR_M = 500_000


def check_points(desk: Desk, drafts: list[Draft], notes: list[str]) -> None:
    """Before saving does, since a latitude past 90 would be refused without its likely mend."""
    known = anchors(desk)
    for prefix in ("", "pickup_"):
        placed = [(draft, point) for draft in drafts if not draft.faults and (point := draft.point(prefix))]
        if _are_swapped([point for _, point in placed], known):
            placed = [(draft, (lon, lat)) for draft, (lat, lon) in placed]
            for draft, (lat, lon) in placed:
                draft.fields |= {f"{prefix}lat": lat, f"{prefix}lon": lon}
            notes.append("Latitude and longitude were swapped in the whole table, and were put right.")
        near = known or middle(_with_their_day(desk, placed))
        for draft, point in placed:
            if fault := point_fault(point, near):
                draft.faults[f"{prefix}lat"] = f"the location {fault}"


def _are_swapped(points: list[Point], near: list[Point]) -> bool:
    """Most make sense only the other way round, and none only as it stands."""

    def away(point: Point) -> float:
        return min((metres_between(point, anchor) for anchor in near), default=FAR_M)

    def only_swapped(point: Point) -> bool:
        south, north = INHABITED
        other = point[1], point[0]
        if not south < other[0] < north:
            return False
        return not south < point[0] < north or (away(other) < SAME_COUNTRY_KM * 1000 and away(point) > FAR_M)

    some = points[:: len(points) // 200 + 1]
    if len(some) < 2 or sum(map(only_swapped, some)) * 2 <= len(some):
        return False
    return not any(only_swapped((lon, lat)) for lat, lon in points)


def _with_their_day(desk: Desk, placed: list[tuple[Draft, Point]]) -> list[Point]:
    """A few late rows are judged by the many stored. A whole sheet may be their correction, and is not."""
    dates = {draft.fields.get("date") for draft, _ in placed}
    rows = (row for date in dates if date for row in deliveries_on(desk.db, date))
    stored = [
        (row.lat, row.lon) for row in rows if row.lat is not None and row.lon is not None and not row.sample
    ]
    return stored if len(stored) > 2 * len(placed) else [point for _, point in placed]
