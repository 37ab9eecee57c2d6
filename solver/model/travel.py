"""Distances and driving times between places."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

UNREACHABLE = 2**29  # the distance and the duration of a leg that has no road
EARTH_RADIUS_M = 6_371_009
ROUND_UP = 1 - 1e-6
_LEGS_IN_A_BLOCK = 2**20
_LARGEST_KEPT = 4000  # places; their legs take 128 MB
_FEWEST_ROWS = 256  # a road engine repeats its work on the destinations for each block


class Travel(Protocol):
    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        """Distances and durations between two arrays of places, which broadcast against each other.

        Both are `UNREACHABLE` where there is no road, and 0 from a place to itself.
        """


def at_speed(durations: Ints, factor: float | Floats) -> Ints:
    """Driving times for a speed factor, or for one factor each, rounded up."""
    if isinstance(factor, float | int) and factor == 1:
        return durations
    return np.where(durations < UNREACHABLE, durations / factor + ROUND_UP, UNREACHABLE).astype(np.int64)


def row_blocks(travel: Travel, origins: Ints, destinations: Ints) -> Iterator[tuple[slice, Ints, Ints]]:
    """The distances and durations from all origins to all destinations, some rows at a time."""
    height = max(_FEWEST_ROWS, _LEGS_IN_A_BLOCK // max(1, len(destinations)))
    for first in range(0, len(origins), height):
        rows = slice(first, first + height)
        yield rows, *travel.legs(origins[rows, None], destinations[None, :])


@dataclass(frozen=True, slots=True, eq=False)
class MatrixTravel:
    distance: Ints
    duration: Ints

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        return self.distance[origins, destinations], self.duration[origins, destinations]


@dataclass(frozen=True, slots=True, eq=False)
class StraightTravel:
    """Legs computed from coordinates when asked for, so that a large day needs no matrix."""

    points: Floats  # a row each for x, y and z
    scale: float = 1.0
    rounding: float = 0.5  # added before a distance is truncated
    pace: float = 1.0  # duration for each unit of distance

    @classmethod
    def on_earth(cls, positions: Sequence[tuple[float, float]], detour: float, speed_kmh: float) -> Self:
        """Between (lat, lon) positions. Up to 300 km, the chord used is within 0.01% of the great circle."""
        lat, lon = np.radians(np.reshape(positions, (-1, 2))).T
        points = np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        return cls(points * EARTH_RADIUS_M, scale=detour, pace=3.6 / speed_kmh)

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        x, y, z = (axis[origins] - axis[destinations] for axis in self.points)
        distance = (np.sqrt(x * x + y * y + z * z) * self.scale + self.rounding).astype(np.int64)
        return distance, (distance * self.pace + ROUND_UP).astype(np.int64)


@dataclass(frozen=True, slots=True, eq=False)
class SlowedTravel:
    travel: Travel
    factor: float

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        distances, durations = self.travel.legs(origins, destinations)
        return distances, at_speed(durations, 1 / self.factor)


@dataclass(frozen=True, slots=True, eq=False)
class MixedTravel:
    """A row of legs, each on the roads that `chosen` has the number of."""

    networks: Sequence[Travel]
    chosen: Ints

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        distances, durations = np.empty((2, len(self.chosen)), np.int64)
        for number, network in enumerate(self.networks):
            if (own := self.chosen == number).any():
                ends = (places[own] if np.ndim(places) else places for places in (origins, destinations))
                distances[own], durations[own] = network.legs(*ends)
        return distances, durations


class Mover(Protocol):
    """What decides a vehicle's legs."""

    @property
    def speed_factor(self) -> float | Floats: ...

    @property
    def roads(self) -> int | Ints: ...


class Movers(NamedTuple):
    """Several vehicles as one `Mover`. A field is an array, or one value that all of them share."""

    speed_factor: float | Floats
    roads: int | Ints = 0

    @classmethod
    def of(cls, vehicles: Sequence[Mover]) -> Self:
        speeds = np.array([vehicle.speed_factor for vehicle in vehicles], float)
        roads = np.array([vehicle.roads for vehicle in vehicles], int)
        return cls(speeds if (speeds != 1).any() else 1.0, roads if roads.any() else 0)

    def at(self, numbers: Ints) -> "Movers":
        """Return the vehicles with these numbers, so that each leg of an array has its own."""
        speeds, roads = self
        return Movers(
            speeds if isinstance(speeds, float) else speeds[numbers],
            roads if isinstance(roads, int) else roads[numbers],
        )


@dataclass(slots=True, eq=False)
class VehicleTravel:
    """Legs as a vehicle drives them without traffic. Only this class decides how vehicles differ in that."""

    networks: Sequence[Travel]  # the vehicle's `roads` is a number among them
    vehicle: Mover

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        roads = self.vehicle.roads
        travel = self.networks[roads] if isinstance(roads, int) else MixedTravel(self.networks, roads)
        distances, durations = travel.legs(origins, destinations)
        return distances, at_speed(durations, self.vehicle.speed_factor)


def one_leg(travel: Travel, origin: int, destination: int) -> tuple[int, int]:
    """Return the metres and seconds between two places. Both are 0 where there is no road."""
    distances, durations = travel.legs(np.array([origin]), np.array([destination]))
    return (int(distances[0]), int(durations[0])) if durations[0] < UNREACHABLE else (0, 0)


def fetched(travel: Travel, places: Ints, pulse: Callable[[], object]) -> Travel:
    """The same travel, once every leg between these places is at hand, in memory if that is not too much."""
    if isinstance(travel, MatrixTravel | StraightTravel) or not len(places):
        return travel
    size = int(places.max()) + 1
    table = np.zeros((2, size, size), np.int32) if size <= _LARGEST_KEPT else None
    for rows, *legs in row_blocks(travel, places, places):
        pulse()
        if table is not None:
            table[:, places[rows, None], places] = legs
    return travel if table is None else MatrixTravel(*table)
