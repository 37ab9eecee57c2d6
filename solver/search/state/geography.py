"""The places of a search: stops in an order that keeps near ones together, then the ends of routes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from solver.budget import Progress, Watch
from solver.model.problem import UNREACHABLE, Pickup, Problem
from solver.model.travel import Floats, Ints, StraightTravel, Travel, row_blocks
from solver.search.state import records
from solver.search.state.tables import table

_LARGEST_MATRIX = 500  # places; a larger one outgrows the CPU's cache, and a square root is quicker
_LANDMARKS = 4
_SMALLEST_CELL = 8


@dataclass(frozen=True, slots=True)
class Geography:
    steps: list[int | Pickup]  # the one at each stop
    stop_places: Ints  # the visits to one door share a place
    positions: Floats  # of the stops, a row each, in a space where near means near
    remoteness: Ints
    extent: int  # the distance from the depots to the farthest stop or end of a route
    terminals: dict[int | None, int]  # the search's place for one of the day's; None is next to everywhere
    straight: bool
    points: Any
    distances: Ints
    drives: Ints
    rounding: float
    pace: float
    connected: bool
    first_rows: dict[int, int]  # in `distances` and `drives`, for each of the roads that vehicles use
    slowest_pace: float  # on any of those roads


class _Shortest(NamedTuple):
    """The least of each leg on any of several networks."""

    networks: list[Travel]

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        distances, drives = np.min([each.legs(origins, destinations) for each in self.networks], axis=0)
        return distances, drives


def geography_of(problem: Problem, watch: Watch) -> Geography:
    """Tabulate the legs at the standard speed. `legs.drive` applies a vehicle's own in compiled code.

    With several networks, the first rows have the least of each leg, and each network's rows follow.
    """
    networks = {roads: problem.networks[roads] for roads in sorted(problem.roads_in_use)}
    travel, *others = networks.values()
    travel = _Shortest([travel, *others]) if others else travel
    steps: list[int | Pickup] = [*range(len(problem.deliveries))]
    steps += [Pickup(index) for index, order in enumerate(problem.deliveries) if order.pickup]
    doors = np.array([problem.place(step) for step in steps])
    depots = np.unique([problem.sources[van.depot].place for van in problem.vehicles])
    own = [*map(problem.start_place, problem.vehicles), *map(problem.end_place, problem.vehicles)]
    ends = [place for place in dict.fromkeys([*depots.tolist(), *own]) if place is not None]
    reach = travel.legs(depots[:, None], np.concatenate([doors, ends])[None, :])[0].min(axis=0)
    remoteness, extent = reach[: len(doors)], int(reach.max(initial=1, where=reach < UNREACHABLE))
    positions = _positions(travel, doors, remoteness)
    order = np.concatenate(_cells(positions, np.arange(len(doors))))
    numbers = {door: number for number, door in enumerate(dict.fromkeys(doors[order].tolist()))}
    places, stop_places = np.array([*numbers, *ends]), np.array([numbers[door] for door in doors[order]])
    terminals = {place: len(numbers) + at for at, place in enumerate([*ends, None])}
    known = [steps[at] for at in order], stop_places, positions[order], remoteness[order], extent, terminals
    if isinstance(travel, StraightTravel) and len(numbers) > _LARGEST_MATRIX:
        points = table(records.Point, len(places) + 1)
        points["x"][:-1], points["y"][:-1], points["z"][:-1] = travel.points[:, places]
        points["scale"][:-1] = travel.scale
        unused = np.zeros((1, 1), np.int32)
        return Geography(
            *known,
            True,
            points,
            unused,
            unused,
            travel.rounding,
            travel.pace,
            True,
            dict.fromkeys(networks, 0),
            travel.pace,
        )
    tables = _tables(list(networks.values()), places, watch)
    paces = [_pace(*legs) for legs in tables.swapaxes(0, 1)]
    distances, drives = tables.reshape(2, -1, len(places) + 1)
    drives = distances if paces[0] == 1 and np.array_equal(distances, drives) else drives
    first_rows = {roads: (at + bool(others)) * (len(places) + 1) for at, roads in enumerate(networks)}
    points, connected = table(records.Point, 0), int(distances.max()) < UNREACHABLE
    return Geography(
        *known, False, points, distances, drives, 0.0, paces[0], connected, first_rows, max(paces)
    )


def _tables(networks: list[Travel], places: Ints, watch: Watch) -> Ints:
    """Return the distances and the drives on each network, after the least of them if there are several."""
    several = len(networks) > 1
    tables = np.zeros((2, len(networks) + several, len(places) + 1, len(places) + 1), np.int32)
    for layer, travel in enumerate(networks, several):
        for rows, *legs in row_blocks(travel, places, places):
            watch(Progress("searching", 0.0))  # roads can take a while, so let the user cancel
            tables[0, layer, :-1, :-1][rows], tables[1, layer, :-1, :-1][rows] = legs
    if several:
        tables[:, 0] = tables[:, 1:].min(axis=1)
    return tables


def _pace(distances: Ints, drives: Ints) -> float:
    sample = distances[::7, ::5], drives[::7, ::5]
    length, time = (max(1, int(legs.sum(where=sample[0] < UNREACHABLE))) for legs in sample)
    return time / length


def rough_points(points: Any) -> Any:
    rough = table(records.RoughPoint, len(points))
    for axis in "xyz":
        rough[axis] = points[axis] - points[axis][:1]
    rough["scale"] = points["scale"]
    return rough


def _positions(travel: Travel, doors: Ints, remoteness: Ints) -> Floats:
    """The distances from a few stops that lie far apart serve as coordinates, also where there are none."""
    columns = []
    nearest = np.where(remoteness < UNREACHABLE, remoteness, 0)
    for _ in range(_LANDMARKS):
        reach = travel.legs(doors[np.argmax(nearest)], doors)[0]
        columns.append(np.where(reach < UNREACHABLE, reach, 0))
        nearest = np.minimum(nearest, columns[-1]) if columns[1:] else columns[-1]
    return np.array(columns, np.float64).T


def _cells(positions: Floats, stops: Ints) -> list[Ints]:
    """Halves the stops along their widest extent, again and again."""
    if len(stops) <= _SMALLEST_CELL:
        return [stops]
    own = positions[stops]
    ordered = stops[np.argsort(own[:, np.ptp(own, axis=0).argmax()], kind="stable")]
    return _cells(positions, ordered[: len(stops) // 2]) + _cells(positions, ordered[len(stops) // 2 :])
