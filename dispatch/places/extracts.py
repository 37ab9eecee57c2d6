"""The file from which a map's road graphs are built: a small extract whole, or a large one clipped."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from data.places.addresses import MapRow, current_map
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.places.coordinates import Point
from dispatch.places.map_files import AREA, EXTRACT, WHOLE, maps_folder
from dispatch.places.road_area import (
    DETOUR_KM,
    MARGIN_KM,
    Box,
    map_for_roads,
    reach_of,
    save_area,
    saved_area,
)
from dispatch.places.served_places import served_places

LARGE_BYTES = 40_000_000  # building a graph takes about fifteen times the file's size in memory


def keep_extract(desk: Desk, osm_file: Path, folder: Path) -> None:
    """Put a copy in the map's folder, so that the map does not depend on the user's file.

    A small file becomes the `EXTRACT`. A large one is kept as `WHOLE`, from which that is clipped.
    """
    from dispatch.places.osm.clipping import convert
    from solver.roads.file_names import narrow

    whole = folder / WHOLE
    if osm_file.suffix != ".pbf":
        try:
            convert(narrow(osm_file), narrow(whole))
        except RuntimeError as error:
            raise DispatchError(f"The map cannot be written to {folder}: {error}.") from error
    elif osm_file.is_relative_to(maps_folder(desk).resolve()):
        share_file(osm_file, whole)
    else:
        shutil.copyfile(osm_file, whole)
    if whole.stat().st_size < LARGE_BYTES:
        whole.rename(folder / EXTRACT)


def share_file(source: Path, target: Path) -> None:
    """Give a file that never changes a second name. Where the disk has no hard links, it is copied."""
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def delivery_area(
    desk: Desk, loaded: MapRow, more: Iterable[Point] = (), margin_km: float = MARGIN_KM
) -> Box | None:
    """Return the box around the served places and `more`, or None if none of them is on the map."""
    points = [*(place.point for place in served_places(desk)), *more]
    on_map = list(filter(reach_of(loaded).holds, points))
    return Box.around(on_map).grown(margin_km) if on_map else None


def awaits_area(desk: Desk) -> bool:
    """Return whether the map is a large one that was loaded before any depot or order was on it."""
    if not (loaded := map_for_roads(desk)):
        return False
    folder = maps_folder(desk) / loaded.folder
    return (folder / WHOLE).exists() and not (folder / AREA).exists()


def settle_area(desk: Desk) -> None:
    """Give such a map its area, now that its roads are needed."""
    if awaits_area(desk) and (loaded := current_map(desk.db)):
        if not (area := delivery_area(desk, loaded)):
            raise DispatchError(f"None of your depots and orders is on the map {loaded.name}.")
        with suppress(FileExistsError):  # another process was first
            save_area(maps_folder(desk) / loaded.folder, area)


def clip_extract(folder: Path, stage: Callable[[float, str], Callable[[], None]]) -> None:
    """Clip the whole file to the folder's area, unless the extract is there. This may raise `RoadError`."""
    if (folder / EXTRACT).exists() or not (area := saved_area(folder)):
        return
    from dispatch.places.osm.clipping import clip_roads
    from solver.roads.file_names import narrow
    from solver.roads.router import RoadError

    pulse, draft = stage(0.0, "Clipping the roads to the delivery area"), folder / f"draft-{EXTRACT}"
    try:
        draft.unlink(missing_ok=True)  # left by a process that was killed
        clip_roads(narrow(folder / WHOLE), narrow(draft), area.grown(DETOUR_KM), pulse)
        draft.replace(folder / EXTRACT)
    except RuntimeError as error:
        raise RoadError(f"The map cannot be clipped in {folder}: {error}") from error
    finally:
        draft.unlink(missing_ok=True)
