"""`get_map`, `build_map`, `widen_map` and `remove_map`."""

import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from pydantic import Field

from data.day.plans import doubt_reasons, get_plan
from data.places.addresses import MapRow, current_map, set_map
from data.places.gazetteer import write_gazetteer
from data.records.deliveries import unfinished_dates
from dispatch.core.arguments import Number, Result, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.wording import counted
from dispatch.editing.locating import locate_waiting, waiting_points
from dispatch.files.folders import readable_file
from dispatch.places.extracts import awaits_area, delivery_area, keep_extract, share_file
from dispatch.places.graphs import NEEDS_THE_EXTRA, build_first_graphs, map_limits
from dispatch.places.map_files import BACKDROP, GAZETTEER, WHOLE, map_folder, maps_folder
from dispatch.places.messages import PlaceMessage
from dispatch.places.road_area import MARGIN_KM, Box, outside_notes, road_area, save_area
from dispatch.places.served_places import served_places
from solver.roads.router import RoadError

CREDIT = "Map data © OpenStreetMap contributors, ODbL."
_SERVER_FIRST = "The OSRM server that is set gives the distances, not this map."
_CLIPPED = "Its roads are clipped to an area of {size} around your depots and orders."
_NOT_YET_CLIPPED = "It is large, so the first plan will clip its roads to the area of your depots and orders."
_PREFIX = "map-"


class MapState(Result):
    summary: str
    name: str | None = None
    roads: bool = False
    addresses: int = 0
    clipped: bool = False
    needs_widening: bool = False  # a depot, a vehicle or an open order is outside the clipped area
    distance_source: str
    notes: list[Message]

    def saying(self, summary: str) -> "MapState":
        return self.model_copy(update={"summary": summary})


@tool("Get the map", dispatcher_only=True)
def get_map(desk: Desk) -> MapState:
    """The map in use, and where distances come from."""
    from dispatch.places.travel import distance_source

    source, loaded = distance_source(desk), current_map(desk.db)
    if loaded is None:
        return MapState(summary="No map is loaded", distance_source=source, notes=[])
    notes, outside = [Message(CREDIT)], outside_notes(desk, served_places(desk, recent_too=False))
    if source == "osrm":
        notes.append(Message(_SERVER_FIRST))
    if awaits_area(desk):
        notes.append(Message(_NOT_YET_CLIPPED))
    if area := road_area(desk):
        notes.append(Message(_CLIPPED.format(size=area.box.size)))
    return MapState(
        summary=f"The map is {loaded.name}: {'roads and ' * loaded.roads}{loaded.addresses:,} addresses",
        name=loaded.name,
        roads=loaded.roads,
        addresses=loaded.addresses,
        clipped=bool(area),
        needs_widening=bool(outside),
        distance_source=source,
        notes=notes + outside,
    )


@tool("Build a map", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def build_map(desk: Desk, path: Text, roads: bool = True) -> MapState:
    """Build the road graph and the address index from an OpenStreetMap file (.osm.pbf), and use them.

    With `roads` false, only addresses are indexed. Deliveries that lack a location are looked up.
    """
    osm_file = readable_file(desk, path)
    check_extra(PlaceMessage.NO_ROUTING(path=path) if roads else None)
    with working_on_maps(desk):
        return load_file(desk, osm_file, roads)


@tool("Widen the map's area", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def widen_map(desk: Desk, margin_km: Annotated[Number, Field(ge=0, le=1000)] = MARGIN_KM) -> MapState:
    """Clip a large map's roads anew, so that they cover all depots and orders. Nothing is downloaded.

    Args:
        margin_km: How far the area reaches beyond them
    """
    with working_on_maps(desk):
        loaded, area = current_map(desk.db), road_area(desk)
        if not loaded or not area:
            return get_map(desk).saying("No map's roads are clipped to an area, so there is nothing to widen")
        wanted = delivery_area(desk, loaded, margin_km=margin_km) or area.box
        if all(map(area.box.holds, wanted.corners)):
            return get_map(desk).saying("The map's area is wide enough already")
        wider, source = Box.around(area.box.corners + wanted.corners), map_folder(desk, loaded)
        check_extra(PlaceMessage.GRAPH_BROKEN(cause=NEEDS_THE_EXTRA))
        with _new_folder(desk) as folder:
            for name in (WHOLE, GAZETTEER, BACKDROP):
                share_file(source / name, folder / name)
            save_area(folder, wider)
            _read_limits(desk, folder)
            _build_roads(desk, folder)
            summary = f"Widened the map's area from {area.box.size} to {wider.size}"
            with desk.write() as change:
                change.summary = summary
                for date in unfinished_dates(desk.db):
                    doubt_reasons(desk.db, date, ["unreachable"])
                return _use(desk, loaded._replace(folder=folder.name), summary).saying(summary)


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


@contextmanager
def working_on_maps(desk: Desk) -> Iterator[Path]:
    """Give the maps' folder to one process at a time."""
    from filelock import FileLock, Timeout

    maps = maps_folder(desk)
    try:
        maps.mkdir(mode=0o700, exist_ok=True)
        with FileLock(maps / "building.lock", timeout=0):
            yield maps
    except Timeout:
        raise DispatchError("Another map is being built. Wait until it is done.") from None
    except OSError as error:
        raise DispatchError(f"The map cannot be written to {maps}: {error.strerror}.") from error


def load_file(desk: Desk, osm_file: Path, roads: bool) -> MapState:
    """Build a map from the file and use it. Call this inside `working_on_maps`."""
    with _new_folder(desk) as folder:
        built = _index(desk, osm_file, folder)._replace(roads=roads)
        if roads:
            keep_extract(desk, osm_file, folder)
            _read_limits(desk, folder)
            if not (folder / WHOLE).exists():
                _build_roads(desk, folder)
            elif area := delivery_area(desk, built, waiting_points(desk, folder)):
                save_area(folder, area)
                _build_roads(desk, folder)
        return _use(desk, built, f"Loaded the map {built.name}")


@contextmanager
def _new_folder(desk: Desk) -> Iterator[Path]:
    """Make a map's folder, and delete it again unless that map comes into use."""
    maps, before = maps_folder(desk), current_map(desk.db)
    folder = maps / f"{_PREFIX}{uuid.uuid4().hex[:12]}"
    try:
        folder.mkdir()
        yield folder
        _delete_maps(maps, but={folder.name, *([before.folder] if before else ())})  # one stays for undo
    finally:
        if not (loaded := current_map(desk.db)) or loaded.folder != folder.name:
            shutil.rmtree(folder, ignore_errors=True)


def _delete_maps(maps: Path, but: set[str]) -> None:
    """On Windows, the graph that another process has open stays until the next build."""
    from dispatch.places.travel import close_graph

    close_graph()
    for old in maps.glob(f"{_PREFIX}*"):
        if old.name not in but:
            shutil.rmtree(old, ignore_errors=True)


def check_extra(without_routing: Message | None = None) -> None:
    """Refuse unless maps can be read. Given a message, also refuse with it unless graphs can be built."""
    if not find_spec("osmium"):
        raise DispatchError(
            "Maps need the extra `roads`. Install routedesk again with it, as its README shows."
        )
    if without_routing and not find_spec("osrm"):
        raise DispatchError(without_routing)


def _stage(desk: Desk, fraction: float, message: str) -> Callable[[], None]:
    def pulse() -> None:
        desk.progress(fraction, message)
        desk.check_cancelled()

    pulse()
    return pulse


def _index(desk: Desk, osm_file: Path, folder: Path) -> MapRow:
    """All of the file is indexed, so that an address is found even where the roads will be clipped away."""
    from dispatch.places.osm.entries import read_entries
    from dispatch.places.osm.main_roads import read_main_roads
    from solver.roads.file_names import narrow

    stage = partial(_stage, desk)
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
    return MapRow(folder.name, osm_file.name, False, addresses, *bounds)


def _read_limits(desk: Desk, folder: Path) -> None:
    """In a large file this takes a while, which no later write or host should have to wait for."""
    _stage(desk, 0.22, "Reading height and weight limits")
    with suppress(RoadError):  # building a graph reports it
        map_limits(folder)


def _build_roads(desk: Desk, folder: Path) -> None:
    try:
        build_first_graphs(desk, folder, partial(_stage, desk))
    except RoadError as error:
        raise DispatchError(f"{error}. The map in use is unchanged.") from error


def _use(desk: Desk, built: MapRow, summary: str) -> MapState:
    _stage(desk, 0.95, "Locating deliveries")
    with desk.write() as change:
        set_map(desk.db, built)
        located, left = locate_waiting(desk)
        state = get_map(desk)
        if built.roads and any(get_plan(desk.db, date) for date in unfinished_dates(desk.db)):
            state.notes.append(PlaceMessage.OLD_DISTANCES())
        done = counted(located, "waiting delivery")
        if left:
            state.notes.append(PlaceMessage.STILL_UNLOCATED(located=done, left=left))
        elif located:
            state.notes.append(Message(f"Located {done}."))
        change.summary = summary
        return state
