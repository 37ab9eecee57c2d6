"""The file from which a map's road graphs are built: a small extract whole, or a large one clipped."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from data.places.addresses import MapRow, current_map
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.places.coordinates import Point
from dispatch.places.map_files import EXTRACT, WHOLE, maps_folder
from dispatch.places.road_area import DETOUR_KM, MARGIN_KM, Box, reach_of, save_area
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
        convert(narrow(osm_file), narrow(whole))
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


def clip_extract(folder: Path, area: Box, pulse: Callable[[], None]) -> None:
    from dispatch.places.osm.clipping import clip_roads
    from solver.roads.file_names import narrow

    draft = folder / f"unfinished-{EXTRACT}"
    try:
        draft.unlink(missing_ok=True)
        clip_roads(narrow(folder / WHOLE), narrow(draft), area.grown(DETOUR_KM), pulse)
        save_area(folder, area)
        draft.replace(folder / EXTRACT)
    except (OSError, RuntimeError) as error:
        raise DispatchError(f"The map cannot be clipped in {folder}: {error}.") from error


def awaits_clipping(desk: Desk) -> bool:
    """Return whether the map is a large one that was loaded before any depot or order was on it."""
    if not (loaded := current_map(desk.db)):
        return False
    folder = maps_folder(desk) / loaded.folder
    return (folder / WHOLE).exists() and not (folder / EXTRACT).exists()
