"""What is drawn behind the routes: a map's main roads and the names of its towns."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from data.places.addresses import current_map
from dispatch.core.desk import Desk
from dispatch.places.map_files import BACKDROP, maps_folder
from dispatch.places.plane import Plane, Points
from solver.roads.coordinates import simplify


class Settlement(NamedTuple):
    name: str
    lat: float
    lon: float


@dataclass(frozen=True, eq=False)
class Backdrop:
    roads: list[BaseGeometry]  # in lat and lon; the lines of each class, from motorways down
    settlements: list[Settlement]  # the largest first

    def save(self, file: Path) -> None:
        stored = {"roads": [each.wkb_hex for each in self.roads], "settlements": self.settlements}
        file.write_text(json.dumps(stored), "ascii")

    def roads_in(self, plane: Plane, corners: Points, tolerance_km: float, most: int) -> list[list[Points]]:
        """On the plane, by class. The lesser classes are left out once there are over `most` points."""
        box = np.sort(plane.degrees(corners), axis=0).ravel().tolist()
        classes: list[list[Points]] = []
        for roads in self.roads:
            parts = shapely.get_parts(shapely.clip_by_rect(roads, *box))
            points, ends = plane.flat(shapely.get_coordinates(parts)), shapely.get_num_coordinates(parts)
            lines = simplify(np.split(points, ends.cumsum())[:-1], tolerance_km)
            most -= sum(map(len, lines))
            if most < 0 and any(classes):
                break
            classes.append(lines)
        return classes


def backdrop_of(desk: Desk) -> Backdrop | None:
    """None without a map, or with one that was built before maps had a backdrop."""
    if loaded := current_map(desk.db):
        with suppress(OSError, ValueError):
            return _load(maps_folder(desk) / loaded.folder / BACKDROP)
    return None


@lru_cache(maxsize=1)
def _load(file: Path) -> Backdrop:
    stored = json.loads(file.read_bytes())
    roads = [shapely.from_wkb(bytes.fromhex(each)) for each in stored["roads"]]
    return Backdrop(roads, list(map(Settlement._make, stored["settlements"])))
