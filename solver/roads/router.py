"""What a source of road distances offers, and how OSRM's answers are read."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from solver.model.problem import UNREACHABLE
from solver.roads.coordinates import Polyline, decode_polyline

Point = tuple[float, float]  # lat, lon
Legs = NDArray[np.int32]  # along the first axis: metres, then seconds
Tile = tuple[slice, slice]
Drive = list[Polyline | None]  # the streets of each leg; None for one with an end far from every road

OFF_ROAD_M = 1000  # a point farther than this from every road cannot be reached
NO_WAY = "NoRoute", "NoSegment"  # the codes with which OSRM refuses a drive that the roads do not allow


class RoadError(Exception):
    """The road source gave no usable answer."""


class Snap(NamedTuple):
    """The nearest spot on a road."""

    lat: float
    lon: float
    metres: float


class Router(Protocol):
    """OSRM moves a point from a cut-off road to the main network, unless the whole request is on that road.

    So a router is made with an anchor, such as the depot, which it adds to every request. A point then gets
    the same road in a check and in a plan, whichever other points come with it.
    """

    def table(
        self, origins: Sequence[Point], destinations: Sequence[Point], pulse: Callable[[], None]
    ) -> Legs:
        """Every leg from an origin to a destination. `pulse` is called now and then, and may raise."""

    def around(self, point: Point, others: Sequence[Point], pulse: Callable[[], None]) -> tuple[Legs, Legs]:
        """The tables from one point to the others, and from them to it."""

    def snap(self, points: Sequence[Point], pulse: Callable[[], None]) -> list[Snap]: ...

    def drive(self, points: Sequence[Point], pulse: Callable[[], None]) -> Drive | None:
        """From each point to the next, turning round at will as a table does. None if a leg has no way."""


def tiles(origins: int, destinations: int, height: int, width: int) -> Iterator[Tile]:
    for row, column in product(range(0, origins, height), range(0, destinations, width)):
        yield slice(row, row + height), slice(column, column + width)


def read_legs(answer: Any) -> Legs:
    """OSRM moves a point to the nearest road however far that is, so the length of the move is checked."""
    tables = [[list(row) for row in answer[name]] for name in ("distances", "durations")]
    legs = np.array(tables, dtype=np.float64)
    legs[0] = np.rint(legs[0])
    legs[1] = np.ceil(legs[1])
    legs[:, np.isnan(legs[0] + legs[1])] = UNREACHABLE
    for side, lines in (("sources", legs), ("destinations", legs.mT)):
        if off_road := [line for line, spot in enumerate(answer[side]) if spot["distance"] > OFF_ROAD_M]:
            lines[:, off_road] = UNREACHABLE
    return legs.clip(0, UNREACHABLE).astype(np.int32)


def read_drive(answer: Any) -> Drive:
    """OSRM gives one line, which is cut where it first reaches each point's spot on the road."""
    line, spots = decode_polyline(answer["routes"][0]["geometry"]), list(answer["waypoints"])
    legs: Drive = []
    for start, end in pairwise(spots):
        lon, lat = end["location"]
        cut = int(np.abs(line - (lat, lon)).sum(axis=1).argmin())
        on_roads = max(start["distance"], end["distance"]) <= OFF_ROAD_M
        legs.append((line[: cut + 1] if cut else line[[0, 0]]) if on_roads else None)
        line = line[cut:]
    return legs


def read_snaps(answer: Any) -> list[Snap]:
    spots = ((spot["location"][1], spot["location"][0], spot["distance"]) for spot in answer["sources"])
    return [Snap(*map(float, spot)) for spot in spots]
