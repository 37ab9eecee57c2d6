"""Whether a house is in the town that an address names."""

import math
from functools import cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from data.gazetteer import Gazetteer, Town
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_words, name_key

NEAR_M = {"quarter": 1000, "postcode": 1500}  # these have a middle but no outline
SHORTEST_MISSPELT = 5


class Towns:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.keys = set(gazetteer.town_keys())
        self.named = cache(gazetteer.towns)
        self.misspelt = cache(self._misspelt)
        self.nearest = cache(self._nearest)

    def is_region(self, key: str) -> bool:
        """A country or a province says too little to confirm a house."""
        return all(town.kind == "region" for town in self.named(key))

    def holds(self, key: str, point: Point, city: str | None = None, postcode: str | None = None) -> bool:
        """`city` and `postcode` are what the map itself says of that point."""
        city_key = name_key(address_words(city or ""))
        if key in (postcode, city_key):
            return True
        towns = self.named(key)
        if areas := [town for town in towns if town.outline]:
            return any(_inside(point, area) for area in areas)
        if cities := [town for town in self.named(city_key) if town.outline]:
            towns = [town for town in towns if any(_inside((town.lat, town.lon), area) for area in cities)]
        return any(self._around(town, point) for town in towns if not (town.kind == "postcode" and postcode))

    def _around(self, town: Town, point: Point) -> bool:
        if town.kind == "settlement":
            nearest = self.nearest(point)
            return nearest is not None and nearest.name == town.name
        return metres_between(point, (town.lat, town.lon)) < NEAR_M.get(town.kind, 0)

    def _nearest(self, point: Point) -> Town | None:
        return self._gazetteer.nearest_settlement(*point, math.cos(math.radians(point[0])))

    def _misspelt(self, key: str) -> str | None:
        """The one town that is a single slip away."""
        if len(key) < SHORTEST_MISSPELT or not key.isalpha():
            return None
        close = process.extract(key, self.keys, scorer=OSA.distance, score_cutoff=1, limit=2)
        return close[0][0] if len(close) == 1 else None


def _inside(point: Point, area: Town) -> bool:
    """A ray from the point crosses the outline an odd number of times."""
    lat, lon = point
    edges = np.frombuffer(area.outline or b"", np.float32).reshape(-1, 4)
    lat1, lon1, lat2, lon2 = edges[(edges[:, 0] > lat) != (edges[:, 2] > lat)].T.astype(float)
    return bool(np.count_nonzero(lon < lon1 + (lat - lat1) * (lon2 - lon1) / (lat2 - lat1)) % 2)
