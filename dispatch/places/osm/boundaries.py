"""Administrative boundaries: whether a point is inside one, and which are those of towns."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from data.places.gazetteer import Town
from dispatch.places.coordinates import Point

TOWN_LEVELS = {"7", "8", "9", "10"}
WIDER_LEVELS = {"4", "5", "6"}  # mostly states and counties, but also cities that belong to none


def edges_of(area: Any) -> bytes:
    """Return the edges of an osmium area, ring after ring, in the form that the address index stores."""
    rings = [ring for outer in area.outer_rings() for ring in (outer, *area.inner_rings(outer))]
    edges = [edge for ring in rings for edge in pairwise([(node.lat, node.lon) for node in ring])]
    return np.array(edges, np.float32).tobytes()


class Outline:
    """A boundary, which may have several parts and holes."""

    def __init__(self, edges: bytes) -> None:
        starts, ends = np.frombuffer(edges, np.float32).reshape(-1, 2, 2).swapaxes(0, 1)
        firsts = np.flatnonzero((starts[1:] != ends[:-1]).any(axis=1)) + 1
        self._rings = np.array([shapely.Polygon(ring) for ring in np.split(starts, firsts)])
        shapely.prepare(self._rings)
        self._south, self._west, self._north, self._east = shapely.total_bounds(self._rings).tolist()

    def holds(self, point: Point) -> bool:
        """The edges do not say which rings are holes, but a point in a hole is in an even number of rings."""
        lat, lon = point
        near = self._south <= lat <= self._north and self._west <= lon <= self._east
        return bool(near and np.count_nonzero(shapely.intersects_xy(self._rings, lat, lon)) % 2)


class BoundaryReader:
    def __init__(self) -> None:
        self._settlements: list[tuple[Town, bool]] = []  # and whether it is more than a village
        self._municipalities: list[Town] = []
        self._wider: list[list[Town]] = []

    def note_settlement(self, town: Town, place: str) -> None:
        self._settlements.append((town, place != "village"))

    def towns(self, area: Any, names: Mapping[str, str]) -> list[Town]:
        """A wider boundary is kept for `cities`."""
        level = area.tags.get("admin_level")
        if level not in TOWN_LEVELS | WIDER_LEVELS:
            return []
        if not names or not (edges := edges_of(area)):
            return []
        towns = [Town(key, name, "area", 0, 0, edges) for key, name in names.items()]
        if level in WIDER_LEVELS:
            self._wider.append(towns)
            return []
        if level in ("7", "8"):
            self._municipalities += towns
        return towns

    def cities(self) -> Iterator[Town]:
        """The wider boundaries around a settlement of their own name, and around no other town.

        A county named after its seat has other towns in it, or a municipality with a boundary of its own.
        """
        for towns in self._wider:
            outline = Outline(towns[0].outline or b"")
            inside = [(town, large) for town, large in self._settlements if outline.holds(town.point)]
            own = {town.name for town, _ in inside if town.key in {each.key for each in towns}}
            if not own or any(large and town.name not in own for town, large in inside):
                continue
            keys = {town.key for town, _ in inside}
            namesakes = (Outline(each.outline or b"") for each in self._municipalities if each.key in keys)
            if not any(each.holds(town.point) for each in namesakes for town, _ in inside):
                spellings = {town.key for town, _ in inside if town.name in own} | {
                    each.key for each in towns
                }
                yield from (towns[0]._replace(key=key) for key in spellings)
