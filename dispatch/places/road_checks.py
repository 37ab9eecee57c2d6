"""Points that lie far from every road, and their likely mend."""

from collections.abc import Mapping

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.places.coordinates import Point
from dispatch.places.extracts import awaits_area
from dispatch.places.map_files import road_sources
from dispatch.places.road_area import road_area

LISTED = 10


def road_warnings(desk: Desk, points: Mapping[str, Point]) -> list[str]:
    """A sentence for each such point, by its name, the farthest first. There are none without roads."""
    if not points or not any(road_sources(desk)):
        return []
    if awaits_area(desk):  # asking for a road would clip the map before these points are stored
        return []
    if area := road_area(desk):  # saving says that the others are outside it
        points = {name: point for name, point in points.items() if not area.leaves_out(point)}
    from dispatch.places.networks import STRAIGHT_LINES
    from dispatch.places.travel import NEAR_A_ROAD_M, fleet_networks, nearest_roads
    from solver.roads.router import OFF_ROAD_M

    try:
        snaps = dict(zip(points, nearest_roads(desk, list(points.values())) or (), strict=False))
        far = sorted(
            (name for name in snaps if snaps[name].metres > NEAR_A_ROAD_M),
            key=lambda name: -snaps[name].metres,
        )
        turned = {name: points[name][::-1] for name in far[:LISTED] if abs(points[name][1]) <= 90}
        swapped = dict(zip(turned, nearest_roads(desk, list(turned.values())) or (), strict=False))
    except DispatchError as error:
        cause = f"{error.__cause__}." if error.__cause__ else error.message.fact
        return [f"Locations were not checked against the roads. {cause}"]
    warnings = []
    fate = "will not be planned"
    if far and STRAIGHT_LINES in fleet_networks(desk):
        fate = "can go only to a vehicle whose legs are estimated"
    for name in far[:LISTED]:
        snap = snaps[name]
        if snap.metres <= OFF_ROAD_M:
            warnings.append(
                f"{name} is {snap.metres:.0f} m from a road; the vehicle stops at {snap.lat}, {snap.lon}."
            )
            continue
        if name in swapped and swapped[name].metres <= NEAR_A_ROAD_M:
            mend = "Latitude and longitude look swapped; it is probably {}, {}.".format(*turned[name])
        else:
            mend = (
                f"Correct it, use a map that covers it, or give it the nearest road's {snap.lat}, {snap.lon}."
            )
        warnings.append(f"{name} is {snap.metres / 1000:,.1f} km from any road and {fate}. {mend}")
    if far[LISTED:]:
        warnings.append(f"{len(far) - LISTED:,} more are over {NEAR_A_ROAD_M} m from a road.")
    return warnings
