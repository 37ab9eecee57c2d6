"""Where a database's maps and cached legs are kept."""

from pathlib import Path

from data.places import MapRow
from dispatch.desk import Desk
from dispatch.errors import DispatchError

GAZETTEER = "addresses.db"


def maps_folder(desk: Desk) -> Path:
    return desk.path.with_name(f"{desk.path.name}-maps")


def map_folder(desk: Desk, loaded: MapRow) -> Path:
    folder = maps_folder(desk) / loaded.folder
    if not (folder / GAZETTEER).is_file():
        raise DispatchError(
            f"The files of the map {loaded.name} are missing from {folder}. Build it again with "
            "`routedesk map FILE.osm.pbf`, or do without it: `routedesk map --remove`."
        )
    return folder
