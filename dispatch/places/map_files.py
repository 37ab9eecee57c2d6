"""Where a database's maps and cached legs and paths are kept."""

from pathlib import Path

from data.places.addresses import MapRow, current_map
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.places.messages import PlaceMessage, for_caller

EXTRACT = "area.osm.pbf"
WHOLE = "whole.osm.pbf"  # only if it is so large that the extract is clipped from it
AREA = "area.json"  # to what it was clipped
GAZETTEER = "addresses.db"
BACKDROP = "backdrop.json"


def maps_folder(desk: Desk) -> Path:
    return desk.path.with_name(f"{desk.path.name}-maps")


def map_folder(desk: Desk, loaded: MapRow) -> Path:
    folder = maps_folder(desk) / loaded.folder
    if not (folder / GAZETTEER).is_file():
        raise DispatchError(for_caller(desk, PlaceMessage.MAP_MISSING(name=loaded.name, folder=folder)))
    return folder


def roads_file(folder: Path) -> Path:
    """Return the map's extract, or the whole file while that has yet to be clipped."""
    return folder / (EXTRACT if (folder / EXTRACT).exists() else WHOLE)


def road_sources(desk: Desk) -> tuple[str | None, dict[str, str], MapRow | None]:
    """The road servers and the map. What was drawn from them holds until one of them changes."""
    return desk.settings.road_server, desk.settings.further_servers, current_map(desk.db)
