"""Which source of distances a desk uses: an OSRM server, its map, or else straight lines."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from data.places.addresses import current_map
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.settings import Settings
from dispatch.places.map_files import map_folder, maps_folder
from dispatch.places.messages import PlaceMessage, for_caller
from dispatch.places.plausibility import anchors
from solver.model.travel import Ints, StraightTravel, Travel
from solver.roads.router import Point, RoadError, Snap
from solver.roads.travel import Roads, RoadTravel

DistanceSource = Literal["straight_line", "osrm", "map"]


class RoadsDownError(DispatchError):
    pass


class SourcedTravel(NamedTuple):
    travel: Travel
    distance_source: DistanceSource


def distance_source(desk: Desk) -> DistanceSource:
    if desk.settings.road_server:
        return "osrm"
    loaded = current_map(desk.db)
    return "map" if loaded and loaded.roads else "straight_line"


def travel_for(desk: Desk, points: Sequence[Point], traffic_factor: float = 1.0) -> SourcedTravel:
    """Between (lat, lon) points, by their index. Roads are asked only when a leg is, and may refuse then."""
    source = distance_source(desk)
    if source == "straight_line":
        return SourcedTravel(straight_travel(desk.settings, points, traffic_factor), source)
    with _refusing(desk, source):
        travel = RoadTravel(roads_of(desk), points, traffic_factor, _pulse(desk))
    return SourcedTravel(_Refusing(travel, desk, source), source)


def straight_travel(settings: Settings, points: Sequence[Point], traffic_factor: float) -> Travel:
    return StraightTravel.on_earth(points, settings.detour_factor, settings.speed_kmh / traffic_factor)


def nearest_roads(desk: Desk, points: Sequence[Point]) -> list[Snap] | None:
    """None without a road source."""
    source = distance_source(desk)
    if source == "straight_line":
        return None
    with _refusing(desk, source):
        return roads_of(desk).router.snap(points, _pulse(desk)) if points else []


def _pulse(desk: Desk) -> Callable[[], None]:
    def pulse() -> None:
        desk.check_cancelled()

    return pulse


class _Refusing(NamedTuple):
    travel: Travel
    desk: Desk
    source: DistanceSource

    def legs(self, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        with _refusing(self.desk, self.source):
            return self.travel.legs(origins, destinations)


@contextmanager
def _refusing(desk: Desk, source: DistanceSource) -> Iterator[None]:
    try:
        yield
    except RoadError as error:
        message = PlaceMessage.SERVER_DOWN if source == "osrm" else PlaceMessage.GRAPH_BROKEN
        raise RoadsDownError(for_caller(desk, message(cause=error))) from error


def roads_of(desk: Desk) -> Roads:
    """Of a desk that has a road source. It and they raise `RoadError`."""
    caches, anchor = maps_folder(desk), tuple(anchors(desk)[:1])
    if url := desk.settings.road_server:
        return _on_server(url, caches, anchor)
    loaded = current_map(desk.db)
    assert loaded
    return _on_graph(map_folder(desk, loaded), caches, anchor)


def close_graph() -> None:
    """Let go of its files, which are mapped, so that Windows can delete them."""
    _on_graph.cache_clear()


@lru_cache(maxsize=2)
def _on_server(url: str, caches: Path, anchor: tuple[Point, ...]) -> Roads:
    from solver.roads.server import OsrmServer

    server = OsrmServer(url, caches / "osrm.last", anchor)
    return Roads(server, caches, hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16])


@lru_cache(maxsize=1)  # a new map closes the one before
def _on_graph(folder: Path, caches: Path, anchor: tuple[Point, ...]) -> Roads:
    try:
        from solver.roads.graph import OsrmGraph
    except ImportError:
        raise RoadError("The map's roads need Python 3.12 or later and the extra `roads`") from None
    return Roads(OsrmGraph(folder, anchor), caches, folder.name)
