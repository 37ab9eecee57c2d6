"""The legs between points, for each vehicle on its own roads."""

import atexit
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data.records.fleet import VehicleRow, all_vehicles
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.settings import Settings
from dispatch.places.graphs import NEEDS_THE_EXTRA, graph_folder, require_graph
from dispatch.places.map_files import maps_folder
from dispatch.places.messages import PlaceMessage, for_caller
from dispatch.places.networks import STRAIGHT_LINES, Network, network_for
from dispatch.places.networks import distance_source as distance_source
from dispatch.places.plausibility import anchors
from dispatch.places.profiles import VAN, Profile, profile_of
from dispatch.places.road_area import DETOUR_KM, saved_area
from solver.model.problem import UNREACHABLE
from solver.model.travel import Ints, StraightTravel, Travel
from solver.roads.router import Point, RoadError, Snap
from solver.roads.travel import Roads, RoadTravel

NEAR_A_ROAD_M = 250  # nineteen real addresses in twenty are within 40 m


class RoadsDownError(DispatchError):
    pass


def network_of(desk: Desk, profile: Profile) -> Network:
    with _refusing(desk, server=False):
        return network_for(desk, profile)


def travel_on(
    desk: Desk, network: Network, points: Sequence[Point], settings: Settings, traffic_factor: float = 1.0
) -> Travel:
    """Between (lat, lon) points, by their index. Roads are asked only when a leg is, and may refuse then."""
    if network == STRAIGHT_LINES:
        return straight_travel(settings, points, traffic_factor)
    with _refusing(desk, server=bool(network.server)):
        slowed = traffic_factor if network.has_motor else 1.0
        travel = _Refusing(RoadTravel(roads_of(desk, network), points, slowed, _pulse(desk)), desk, network)
    if network.map_folder and (area := saved_area(network.map_folder)):
        trusted = area.grown(DETOUR_KM / 2)
        if any(beyond := [not trusted.holds(point) for point in points]):
            return _Clipped(travel, np.array(beyond))
    return travel


def straight_travel(settings: Settings, points: Sequence[Point], traffic_factor: float) -> Travel:
    """At a van's speed. All vehicles share it, and differ by `speed_on`."""
    return StraightTravel.on_earth(points, settings.detour_factor, settings.speed_kmh / traffic_factor)


def speed_on(network: Network, vehicle: VehicleRow, settings: Settings, traffic_factor: float) -> float:
    """Return the factor by which the vehicle is quicker than the legs of its network."""
    if network == STRAIGHT_LINES:
        return vehicle.speed_factor * profile_of(vehicle).straight_speed(settings, traffic_factor)
    return vehicle.speed_factor


def nearest_roads(desk: Desk, points: Sequence[Point]) -> list[Snap] | None:
    """Return for each point a road close by that some vehicle may use, or else the nearest of them."""
    snaps: dict[int, Snap] = {}
    networks = [network for network in fleet_networks(desk) if network != STRAIGHT_LINES]
    for network in networks:
        far = [at for at in range(len(points)) if at not in snaps or snaps[at].metres > NEAR_A_ROAD_M]
        with _refusing(desk, server=bool(network.server)):
            found = (
                roads_of(desk, network).router.snap([points[at] for at in far], _pulse(desk)) if far else []
            )
        for at, snap in zip(far, found, strict=True):
            snaps[at] = min(snaps.get(at, snap), snap, key=lambda each: each.metres)
    return list(snaps.values()) if networks else None


def require_graphs(desk: Desk, vehicles: Iterable[VehicleRow]) -> None:
    """Build ahead of time the graphs that these vehicles will need."""
    for network in {network_of(desk, profile) for profile in set(map(profile_of, vehicles))}:
        if network.map_folder and network.rules:
            require_graph(desk, network.map_folder, network.rules)


def fleet_networks(desk: Desk) -> list[Network]:
    profiles = dict.fromkeys(map(profile_of, all_vehicles(desk.db).values())) or [VAN]
    return list(dict.fromkeys(network_of(desk, profile) for profile in profiles))


def _pulse(desk: Desk) -> Callable[[], None]:
    def pulse() -> None:
        desk.check_cancelled()

    return pulse


class _Refusing(NamedTuple):
    travel: Travel
    desk: Desk
    network: Network

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        with _refusing(self.desk, server=bool(self.network.server)):
            return self.travel.legs(origins, destinations)


class _Clipped(NamedTuple):
    """No leg reaches a point near the edge of clipped roads, where the nearest road may be the wrong one."""

    travel: Travel
    beyond: NDArray[np.bool_]

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        metres, seconds = self.travel.legs(origins, destinations)
        cut = (self.beyond[origins] | self.beyond[destinations]) & (metres > 0)
        return np.where(cut, UNREACHABLE, metres), np.where(cut, UNREACHABLE, seconds)


@contextmanager
def _refusing(desk: Desk, *, server: bool) -> Iterator[None]:
    try:
        yield
    except RoadError as error:
        message = PlaceMessage.SERVER_DOWN if server else PlaceMessage.GRAPH_BROKEN
        raise RoadsDownError(for_caller(desk, message(cause=error))) from error


def roads_of(desk: Desk, network: Network) -> Roads:
    """Return the router of a server or a graph, which is built if need be. Both may raise `RoadError`."""
    caches, anchor = maps_folder(desk), tuple(anchors(desk)[:1])
    if network.server:
        return _on_server(network.server, caches, anchor)
    assert network.map_folder
    folder, name = network.map_folder, network.map_folder.name
    if network.rules:
        require_graph(desk, folder, network.rules)
        folder, name = graph_folder(folder, network.rules), f"{name}-{network.rules.name}"
    opened = _open_graphs(network.map_folder, anchor)
    if name not in opened:
        try:
            from solver.roads.graph import OsrmGraph
        except ImportError:
            raise RoadError(NEEDS_THE_EXTRA) from None
        opened[name] = Roads(OsrmGraph(folder, anchor), caches, name)
    return opened[name]


@atexit.register  # the bindings complain of a graph that is still open then
def close_graph() -> None:
    """Let go of the map's graphs, whose files are mapped, so that Windows can delete them."""
    _open_graphs.cache_clear()


@lru_cache(maxsize=1)  # a new map closes those of the one before
def _open_graphs(map_folder: Path, anchor: tuple[Point, ...]) -> dict[str, Roads]:
    return {}


@lru_cache(maxsize=8)
def _on_server(url: str, caches: Path, anchor: tuple[Point, ...]) -> Roads:
    from solver.roads.server import OsrmServer

    server = OsrmServer(url, caches / "osrm.last", anchor)
    return Roads(server, caches, hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16])
