"""`build_map` and `remove_map`."""

import shutil
import uuid
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from data.day.plans import get_plan
from data.places.addresses import MapRow, current_map, set_map
from data.places.gazetteer import write_gazetteer
from data.records.deliveries import unfinished_dates
from dispatch.core.arguments import Result, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.wording import counted
from dispatch.editing.locating import locate_waiting
from dispatch.files.folders import readable_file
from dispatch.places.map_files import BACKDROP, EXTRACT, GAZETTEER, maps_folder
from dispatch.places.messages import PlaceMessage

CREDIT = "Map data © OpenStreetMap contributors, ODbL."
_SERVER_FIRST = "The OSRM server that is set gives the distances, not this map."
_PREFIX = "map-"


class MapState(Result):
    summary: str
    name: str | None = None
    roads: bool = False
    addresses: int = 0
    distance_source: str
    notes: list[Message]


@tool("Get the map", dispatcher_only=True)
def get_map(desk: Desk) -> MapState:
    """The map in use, and where distances come from."""
    from dispatch.places.travel import distance_source

    source, loaded = distance_source(desk), current_map(desk.db)
    if loaded is None:
        return MapState(summary="No map is loaded", distance_source=source, notes=[])
    return MapState(
        summary=f"The map is {loaded.name}: {'roads and ' * loaded.roads}{loaded.addresses:,} addresses",
        name=loaded.name,
        roads=loaded.roads,
        addresses=loaded.addresses,
        distance_source=source,
        notes=[Message(CREDIT), *([Message(_SERVER_FIRST)] if source == "osrm" else [])],
    )


@tool("Build a map", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def build_map(desk: Desk, path: Text, roads: bool = True) -> MapState:
    """Build the road graph and the address index from an OpenStreetMap file (.osm.pbf), and use them.

    With `roads` false, only addresses are indexed. Deliveries that lack a location are looked up.
    """
    from filelock import FileLock, Timeout

    osm_file = readable_file(desk, path)
    _check_extra(path, roads)
    maps, before = maps_folder(desk), current_map(desk.db)
    folder = maps / f"{_PREFIX}{uuid.uuid4().hex[:12]}"
    try:
        maps.mkdir(mode=0o700, exist_ok=True)
        with FileLock(maps / "building.lock", timeout=0):
            folder.mkdir()
            state = _use(desk, _build(desk, osm_file, folder, roads))
            _delete_maps(maps, but={folder.name, *([before.folder] if before else ())})  # one stays for undo
            return state
    except Timeout:
        raise DispatchError("Another map is being built. Wait until it is done.") from None
    except OSError as error:
        raise DispatchError(f"The map cannot be written to {maps}: {error.strerror}.") from error
    finally:
        if not (loaded := current_map(desk.db)) or loaded.folder != folder.name:
            shutil.rmtree(folder, ignore_errors=True)


@tool("Remove the map", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def remove_map(desk: Desk) -> MapState:
    """Stop using the map. Locations already found stay."""
    with desk.write() as change:
        loaded = current_map(desk.db)
        set_map(desk.db, None)
        state = get_map(desk)
        if loaded:
            change.summary = state.summary = f"Stopped using the map {loaded.name}"
        return state


def _delete_maps(maps: Path, but: set[str]) -> None:
    """On Windows, the graph that another process has open stays until the next build."""
    from dispatch.places.travel import close_graph

    close_graph()
    for old in maps.glob(f"{_PREFIX}*"):
        if old.name not in but:
            shutil.rmtree(old, ignore_errors=True)


def _check_extra(path: str, roads: bool) -> None:
    if not find_spec("osmium"):
        raise DispatchError(
            "Maps need the extra `roads`. Install routedesk again with it, as its README shows."
        )
    if roads and not find_spec("osrm"):
        raise DispatchError(PlaceMessage.NO_ROUTING(path=path))


def _build(desk: Desk, osm_file: Path, folder: Path, roads: bool) -> MapRow:
    from dispatch.places.osm.entries import read_entries
    from dispatch.places.osm.main_roads import read_main_roads
    from solver.roads.file_names import narrow
    from solver.roads.router import RoadError

    def stage(fraction: float, message: str) -> Callable[[], None]:
        def pulse() -> None:
            desk.progress(fraction, message)
            desk.check_cancelled()

        pulse()
        return pulse

    try:
        entries = read_entries(narrow(osm_file), stage(0, "Indexing addresses"))
        addresses, bounds = write_gazetteer(folder / GAZETTEER, entries)
        read_main_roads(narrow(osm_file), stage(0.2, "Tracing main roads")).save(folder / BACKDROP)
    except RuntimeError as error:
        raise DispatchError(
            f"{osm_file.name} is not a whole OpenStreetMap file such as region.osm.pbf: {error}"
        ) from None
    if bounds is None:
        raise DispatchError(f"{osm_file.name} holds no named roads and no addresses.")
    if roads:
        from dispatch.places.graphs import build_first_graphs
        from dispatch.places.osm.clipping import write_extract

        write_extract(narrow(osm_file), narrow(folder / EXTRACT))
        try:
            build_first_graphs(desk, folder, stage)
        except RoadError as error:
            raise DispatchError(f"{error}. The map in use is unchanged.") from error
    stage(0.95, "Locating deliveries")
    return MapRow(folder.name, osm_file.name, roads, addresses, *bounds)


def _use(desk: Desk, built: MapRow) -> MapState:
    with desk.write() as change:
        set_map(desk.db, built)
        state = get_map(desk)
        if built.roads and any(get_plan(desk.db, date) for date in unfinished_dates(desk.db)):
            state.notes.append(PlaceMessage.OLD_DISTANCES())
        located, left = locate_waiting(desk)
        done = counted(located, "waiting delivery")
        if left:
            state.notes.append(PlaceMessage.STILL_UNLOCATED(located=done, left=left))
        elif located:
            state.notes.append(Message(f"Located {done}."))
        change.summary = f"Loaded the map {built.name}"
        return state
