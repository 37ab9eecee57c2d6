"""Where a database's maps and cached legs are kept."""

from pathlib import Path

from data.places import MapRow
from dispatch.desk import Desk
from dispatch.errors import DispatchError
from dispatch.places.messages import PlaceMessage, for_caller

GAZETTEER = "addresses.db"


def maps_folder(desk: Desk) -> Path:
    return desk.path.with_name(f"{desk.path.name}-maps")


def map_folder(desk: Desk, loaded: MapRow) -> Path:
    folder = maps_folder(desk) / loaded.folder
    if not (folder / GAZETTEER).is_file():
        raise DispatchError(for_caller(desk, PlaceMessage.MAP_MISSING(name=loaded.name, folder=folder)))
    return folder
