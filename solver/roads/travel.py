"""Road legs, fetched when first asked for and never twice."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from solver.model.problem import UNREACHABLE
from solver.model.travel import ROUND_UP, Ints
from solver.roads.cache import MISSING, LegCache
from solver.roads.coordinates import Keys, keys_of, points_of
from solver.roads.paths import PathCache
from solver.roads.router import Legs, Point, Router

PAIRS_AT_ONCE = 100  # single legs that are fetched as one table
MAX_REMEMBERED = 200_000  # single legs
MAX_LINES = 256


class Roads:
    """A router behind its caches. It outlives a call, and knows points by their coordinates."""

    def __init__(self, router: Router, folder: Path, name: str) -> None:
        self.router = router
        self.cache = LegCache(folder / "legs", name)
        self.paths = PathCache(router, folder / "paths", name)
        self._remembered: dict[tuple[int, int], tuple[int, ...]] = {}

    def table(self, origins: Keys, destinations: Keys, pulse: Callable[[], None]) -> Legs:
        legs = self.cache.table(origins, destinations)
        pulse()
        missing = (legs[0] == MISSING) & (origins[:, None] != destinations)
        # New origins lack nearly all their legs; the others lack only those to new destinations.
        new = missing.sum(axis=1) * 2 > destinations.size
        for rows in (new, ~new & missing.any(axis=1)):
            columns = missing[rows].any(axis=0)
            if columns.any():
                fetched = self._fetch(origins[rows], destinations[columns], pulse)
                for whole, part in zip(legs, fetched, strict=True):
                    pulse()
                    whole[np.ix_(rows, columns)] = part
        legs[:, origins[:, None] == destinations] = 0
        return legs

    def around(self, point: Keys, others: Keys, pulse: Callable[[], None]) -> tuple[Legs, Legs]:
        """The legs from one point to the others, and from them to it."""
        out, back = self.cache.table(point, others)[:, 0], self.cache.table(others, point)[:, :, 0]
        out[:, others == point] = back[:, others == point] = 0
        missing = (out[0] == MISSING) | (back[0] == MISSING)
        if missing.any():
            ends, positions = np.unique(others[missing], return_inverse=True)
            row, column = self.router.around(_points(point)[0], _points(ends), pulse)
            self.cache.add(point, ends, row)
            self.cache.add(ends, point, column)
            out[:, missing], back[:, missing] = row[:, 0, positions], column[:, positions, 0]
            here = point.repeat(ends.size)  # routes through the new point are about to be timed
            self._remember(here, ends, row[:, 0])
            self._remember(ends, here, column[:, :, 0])
        return out, back

    def pairs(self, origins: Keys, destinations: Keys, pulse: Callable[[], None]) -> Legs:
        with_gaps = list(map(self._remembered.get, zip(origins.tolist(), destinations.tolist(), strict=True)))
        if None not in with_gaps:
            return np.array(with_gaps, np.int32).T
        legs = self.cache.pairs(origins, destinations)
        legs[:, origins == destinations] = 0
        missing = np.flatnonzero(legs[0] == MISSING)
        for start in range(0, missing.size, PAIRS_AT_ONCE):
            piece = missing[start : start + PAIRS_AT_ONCE]
            legs[:, piece] = self._fetch(origins[piece], destinations[piece], pulse).diagonal(0, 1, 2)
        self._remember(origins, destinations, legs)
        return legs

    def _remember(self, origins: Keys, destinations: Keys, legs: Legs) -> None:
        if len(self._remembered) > MAX_REMEMBERED:
            self._remembered.clear()
        pairs = zip(origins.tolist(), destinations.tolist(), strict=True)
        self._remembered.update(zip(pairs, zip(*legs.tolist(), strict=True), strict=True))

    def _fetch(self, origins: Keys, destinations: Keys, pulse: Callable[[], None]) -> Legs:
        starts, rows = np.unique(origins, return_inverse=True)
        ends, columns = np.unique(destinations, return_inverse=True)
        legs = self.router.table(_points(starts), _points(ends), pulse)
        self.cache.add(starts, ends, legs)
        pulse()
        return legs.take(rows, axis=1).take(columns, axis=2)


class RoadTravel:
    """Travel between one day's places."""

    def __init__(
        self,
        roads: Roads,
        points: Sequence[Point],
        traffic_factor: float = 1.0,
        pulse: Callable[[], None] = lambda: None,
    ) -> None:
        roads.cache.refresh()
        self._roads = roads
        self._keys = keys_of(points)
        self._traffic_factor = traffic_factor
        self._pulse = pulse
        self._lines: dict[int, tuple[Legs, Legs]] = {}

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        origins, destinations = np.asarray(origins), np.asarray(destinations)
        shape = np.broadcast(origins, destinations).shape
        distance, duration = self._flat(origins, destinations, shape).reshape(2, *shape)
        if self._traffic_factor != 1:
            slowed = np.minimum(duration * self._traffic_factor + ROUND_UP, UNREACHABLE).astype(np.int32)
            duration = np.where(duration == UNREACHABLE, duration, slowed)
        return distance, duration

    def _flat(self, origins: Ints, destinations: Ints, shape: tuple[int, ...]) -> Legs:
        keys = self._keys
        if 0 in shape:
            return np.empty((2, 0), np.int32)
        if origins.size == 1 < destinations.size:
            return self._around(origins.item())[0][:, destinations.ravel()]
        if destinations.size == 1 < origins.size:
            return self._around(destinations.item())[1][:, origins.ravel()]
        if shape == (origins.size, destinations.size) and origins.shape == (origins.size, 1):
            return self._roads.table(keys[origins.ravel()], keys[destinations.ravel()], self._pulse)
        if shape == (destinations.size, origins.size) and destinations.shape == (destinations.size, 1):
            return self._roads.table(keys[origins.ravel()], keys[destinations.ravel()], self._pulse).mT
        if origins.shape != destinations.shape:
            origins, destinations = np.broadcast_arrays(origins, destinations)
        return self._roads.pairs(keys[origins.ravel()], keys[destinations.ravel()], self._pulse)

    def _around(self, place: int) -> tuple[Legs, Legs]:
        """A place's whole row and column: whoever prices it against one route goes on to the others."""
        if place not in self._lines:
            if len(self._lines) >= MAX_LINES:
                self._lines.clear()
            self._lines[place] = self._roads.around(self._keys[[place]], self._keys, self._pulse)
        return self._lines[place]


def _points(keys: Keys) -> list[Point]:
    return [(lat, lon) for lat, lon in points_of(keys).tolist()]
