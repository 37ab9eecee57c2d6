"""`routedesk map`."""

from pathlib import Path

from console.commands.options import Flag
from dispatch.core.errors import DispatchError


def map_file(
    file: Path | None = None,
    /,
    *,
    roads: bool = True,
    remove: Flag = False,
) -> None:
    """Build roads and an address index from an OpenStreetMap file. Without a file, show the map in use.

    Parameters
    ----------
    file
        An extract of your region, such as region.osm.pbf.
    roads
        With --no-roads, only addresses are indexed.
    remove
        Stop using the map.
    """
    from console.commands.progress import progress_line
    from dispatch.core.desk import Desk
    from dispatch.editing.maps import build_map, get_map, remove_map
    from dispatch.week.planning.tool import warm_up

    if file and remove:
        raise DispatchError("Give a file or --remove, not both. A new map replaces the old one.")
    with Desk.open() as desk, progress_line(desk):
        state = build_map(desk, str(file), roads) if file else remove_map(desk) if remove else get_map(desk)
    if file:  # the first plan is usually a few commands away
        warm_up(load=False)
    print(f"{state.summary}. Distance source: {state.distance_source}.", *state.notes, sep="\n")
