"""Which roads each vehicle gets: a server's, a graph of the map, or else straight lines."""

from pathlib import Path
from typing import Literal, NamedTuple

from data.places.addresses import current_map
from dispatch.core.desk import Desk
from dispatch.places.graphs import rules_for
from dispatch.places.map_files import map_folder, roads_file
from dispatch.places.profiles import PLAIN, Profile
from solver.roads.profiles import GraphRules

DistanceSource = Literal["straight_line", "osrm", "map"]


class Network(NamedTuple):
    """Where legs come from. With neither a server nor a map, they are straight lines."""

    server: str | None = None
    map_folder: Path | None = None
    rules: GraphRules | None = None  # None for the car graph of a map that has no extract
    has_motor: bool = True  # the plan's `traffic_factor` stretches its legs


STRAIGHT_LINES = Network()


def distance_source(desk: Desk) -> DistanceSource:
    settings = desk.settings
    if settings.road_server:
        return "osrm"
    if (loaded := current_map(desk.db)) and loaded.roads:
        return "map"
    return "osrm" if settings.further_servers else "straight_line"


def network_for(desk: Desk, profile: Profile) -> Network:
    """Return the best roads that the desk has for that profile. This may raise `RoadError`."""
    settings = desk.settings
    if url := settings.further_servers.get(profile.name):
        return Network(url, has_motor=profile.has_motor)
    if settings.road_server and profile in PLAIN:
        return Network(settings.road_server)
    loaded = current_map(desk.db)
    folder = map_folder(desk, loaded) if loaded and loaded.roads else None
    if folder and roads_file(folder).is_file():
        return Network(None, folder, rules_for(folder, profile), profile.has_motor)
    if not profile.has_motor:
        return STRAIGHT_LINES
    return Network(settings.road_server) if settings.road_server else Network(map_folder=folder)
