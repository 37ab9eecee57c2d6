"""The area to which a large map's roads are clipped, and what lies outside it."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from data.places.addresses import MapRow, current_map
from data.records.fleet import all_vehicles
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.places.coordinates import Point
from dispatch.places.map_files import AREA, maps_folder
from dispatch.places.messages import PlaceMessage
from dispatch.places.served_places import Place

MARGIN_KM = 10  # around the known places, so that most new orders are inside
DETOUR_KM = 10  # roads are kept this far around the area, since the best way may leave it
_KM_PER_DEGREE = 111.2


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> Self:
        lats, lons = zip(*points, strict=True)
        return cls(min(lats), min(lons), max(lats), max(lons))

    @property
    def corners(self) -> list[Point]:
        return [(self.south, self.west), (self.north, self.east)]

    @property
    def size(self) -> str:
        width, height = (self.east - self.west) * self._narrowing, self.north - self.south
        return f"{width * _KM_PER_DEGREE:,.0f} by {height * _KM_PER_DEGREE:,.0f} km"

    @property
    def _narrowing(self) -> float:
        """A degree of longitude is this share of a degree of latitude."""
        return max(math.cos(math.radians((self.south + self.north) / 2)), 0.01)

    def holds(self, point: Point) -> bool:
        return self.south <= point[0] <= self.north and self.west <= point[1] <= self.east

    def grown(self, km: float) -> "Box":
        up = km / _KM_PER_DEGREE
        across = up / self._narrowing
        return Box(self.south - up, self.west - across, self.north + up, self.east + across)


class RoadArea(NamedTuple):
    box: Box
    whole: Box  # as far as the map's file reaches

    def leaves_out(self, point: Point) -> bool:
        """A point beyond the whole file does not count, since no wider area would reach it."""
        return not self.box.holds(point) and self.whole.holds(point)


def reach_of(loaded: MapRow) -> Box:
    """Return the box of the map's addresses and streets, with room for the roads that have no name."""
    return Box(loaded.south, loaded.west, loaded.north, loaded.east).grown(MARGIN_KM)


def save_area(folder: Path, box: Box) -> None:
    """A map's area never changes. A wider one belongs to a new map."""
    with (folder / AREA).open("x", encoding="ascii") as file:
        json.dump(box, file)


def saved_area(folder: Path) -> Box | None:
    with suppress(OSError, ValueError):
        return Box(*json.loads((folder / AREA).read_bytes()))
    return None


def map_for_roads(desk: Desk) -> MapRow | None:
    """Return the map in use, unless a road server serves every vehicle in its place."""
    if not (loaded := current_map(desk.db)) or not desk.settings.road_server:
        return loaded
    from dispatch.places.profiles import PLAIN, profile_of  # it loads numpy, which a save can do without

    return None if all(profile_of(row) in PLAIN for row in all_vehicles(desk.db).values()) else loaded


def road_area(desk: Desk) -> RoadArea | None:
    """Return None unless vehicles get their roads from a map that was clipped."""
    if (loaded := map_for_roads(desk)) and (box := saved_area(maps_folder(desk) / loaded.folder)):
        return RoadArea(box, reach_of(loaded))
    return None


def outside_notes(desk: Desk, places: Iterable[Place]) -> list[Message]:
    """Return a note that names the places outside the area, if there are any."""
    area = road_area(desk)
    if not area or not (names := dict.fromkeys(each.name for each in places if area.leaves_out(each.point))):
        return []
    note = PlaceMessage.OUTSIDE_AREA(names=some(names))
    return [
        note if desk.dispatcher else Message(f"{note.fact} The dispatcher can widen it.", None, note.code)
    ]
