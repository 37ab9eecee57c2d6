"""Whether a house is in the town that an address names."""

import math
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from data.places.gazetteer import Gazetteer, Town
from dispatch.places.coordinates import Point
from dispatch.places.osm.boundaries import Outline
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import text_key

NEAR_M = {"quarter": 1000, "postcode": 1500}  # these have a middle but no outline
SHORTEST_MISSPELT = 5


class Towns:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.keys = set(gazetteer.town_keys())
        self.named = cache(gazetteer.towns)
        self.misspelt = cache(self._misspelt)
        self._key_of = cache(text_key)
        self.at = cache(self._name_at)
        self._outlines = cache(self._read_outlines)

    def is_region(self, key: str) -> bool:
        """A country or a province says too little to confirm a house."""
        return all(town.kind == "region" for town in self.named(key))

    def is_postcode(self, key: str) -> bool:
        return all(town.kind == "postcode" for town in self.named(key))

    def holds(self, key: str, point: Point, city: str | None = None, postcode: str | None = None) -> bool:
        """`city` and `postcode` are what the map itself says of that point."""
        city_key = self._key_of(city or "")
        if key in (postcode, city_key):
            return True
        if self._outlines(key):
            return self._inside(key, point)
        towns = self.named(key)
        if self._outlines(city_key):
            towns = [town for town in towns if self._inside(city_key, town.point)]
        return any(self._around(town, point) for town in towns if not (town.kind == "postcode" and postcode))

    def _around(self, town: Town, point: Point) -> bool:
        if town.kind == "settlement":
            return self.at(point) == town.name
        return metres_between(point, town.point) < NEAR_M.get(town.kind, 0)

    def _name_at(self, point: Point) -> str | None:
        """The nearest settlement that no town's boundary separates from the point."""
        near = self._gazetteer.nearest_settlements(*point, math.cos(math.radians(point[0])))
        if home := next((town for town in near if self._inside(town.key, point)), None):
            return next((town for town in near if self._inside(home.key, town.point)), home).name
        unbounded = (town for town in near if not self._inside(town.key, town.point))
        return next(unbounded, near[0]).name if near else None

    def _inside(self, key: str, point: Point) -> bool:
        return any(outline.holds(point) for outline in self._outlines(key))

    def _read_outlines(self, key: str) -> list[Outline]:
        return [Outline(town.outline) for town in self.named(key) if town.outline]

    def _misspelt(self, key: str) -> str | None:
        """The one town that is a single slip away."""
        if len(key) < SHORTEST_MISSPELT or not key.isalpha():
            return None
        close = process.extract(key, self.keys, scorer=OSA.distance, score_cutoff=1, limit=2)
        return close[0][0] if len(close) == 1 else None
