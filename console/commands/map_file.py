"""`routedesk map`."""

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from console.commands.options import Flag
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message

if TYPE_CHECKING:
    from dispatch.core.desk import Desk

_NAME = re.compile(r"\w[\w ,'/-]{0,99}")  # of a region, and not of a file with an ending
_COMMANDS = {
    "widen_map": "routedesk map --widen",
    "find_maps": "routedesk map --download REGION",
    "download_map": "routedesk map --download REGION --no-roads",
}


def map_file(
    file: Annotated[str | None, Parameter(name="FILE_OR_REGION")] = None,
    /,
    *,
    download: Flag = False,
    yes: Flag = False,
    roads: bool = True,
    widen: Flag = False,
    margin_km: float | None = None,
    remove: Flag = False,
) -> None:
    """Build roads and an address index from an OpenStreetMap file. Without a file, show the map in use.

    Parameters
    ----------
    file
        An extract such as region.osm.pbf, or with --download the name of a country or state.
    download
        Download the region named, or else the smallest that covers your depots and orders.
    yes
        Download without asking.
    roads
        With --no-roads, only addresses are indexed.
    widen
        Widen the area that a large map was clipped to, so that it covers all depots and orders.
    margin_km
        With --widen, how far the area reaches beyond them. By default 10.
    remove
        Stop using the map.
    """
    from console.commands.progress import progress_line
    from dispatch.core.desk import Desk
    from dispatch.editing.map_downloads import download_map
    from dispatch.editing.maps import build_map, get_map, remove_map, widen_map
    from dispatch.places.road_area import MARGIN_KM
    from dispatch.week.planning.tool import warm_up

    loading = bool(file or download)
    if loading and remove:
        raise DispatchError("Give a file or --remove, not both. A new map replaces the old one.")
    if (widen and (loading or remove)) or (margin_km is not None and not widen):
        raise DispatchError("Give --widen by itself, or with --margin-km.")
    if file and not download and _NAME.fullmatch(file) and not Path(file).exists():
        raise DispatchError(
            f"There is no file {file}. To download the region of that name, "
            f"run `routedesk map --download {shlex.quote(file)}`."
        )
    try:
        with Desk.open() as desk:
            region = _agreed_region(desk, file, yes) if download else None
            with progress_line(desk):
                if region:
                    state = download_map(desk, region, roads)
                elif file:
                    state = build_map(desk, file, roads)
                elif widen:
                    state = widen_map(desk, MARGIN_KM if margin_km is None else margin_km)
                else:
                    state = remove_map(desk) if remove else get_map(desk)
    except DispatchError as error:
        raise DispatchError(with_command(error.message)) from error
    if loading:  # the first plan is usually a few commands away
        warm_up(load=False)
    notes = map(with_command, state.notes)
    print(f"{state.summary}. Distance source: {state.distance_source}.", *notes, sep="\n")


def with_command(text: str) -> str:
    """Word a message's next step as a form of `routedesk map`, if it is one."""
    message = Message.of(text)
    if (step := message.next) and step.tool in _COMMANDS:
        return f"{message.fact} To {step.purpose}, run `{_COMMANDS[step.tool]}`."
    return text


def _agreed_region(desk: "Desk", name: str | None, yes: bool) -> str:
    """Show what would be downloaded, and return its key once the user has agreed."""
    from console.commands.progress import progress_line
    from dispatch.editing.map_downloads import find_maps

    with progress_line(desk):
        found = find_maps(desk, name)
    choices = [f"- {offer.summary}. Run `routedesk map --download {offer.region}`." for offer in found.offers]
    if found.doubt:
        raise DispatchError("\n".join([f"{found.doubt} Perhaps you mean:", *choices]))
    print(f"From {found.server}: {(best := found.offers[0]).summary}.")
    if choices[1:]:
        print("Other choices:", *choices[1:], sep="\n")
    try:
        if yes or input(f"Download {best.name}, {best.size}? [y/N] ").strip().lower() in ("y", "yes"):
            return best.region
    except EOFError:
        print()
        raise DispatchError("Nothing was downloaded. To agree without being asked, add --yes.") from None
    raise DispatchError("Nothing was downloaded.")
