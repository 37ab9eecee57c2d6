"""`find_maps` and `download_map`."""

from itertools import compress
from typing import TYPE_CHECKING

from dispatch.core.arguments import Result, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.core.tools import tool
from dispatch.editing.maps import MapState, check_extra, load_file, working_on_maps
from dispatch.files.folders import file_name
from dispatch.places.messages import PlaceMessage
from dispatch.places.served_places import served_places

if TYPE_CHECKING:
    from dispatch.places.downloads.regions import Region


class MapOffer(Result):
    region: str  # as `download_map` takes it
    name: str
    size: str  # such as 290 MB
    summary: str


class MapOffers(Result):
    server: str
    offers: list[MapOffer]  # the best first
    doubt: str | None = None  # why the first may not be what was meant


@tool("Find maps to download", open_world=True, dispatcher_only=True)
def find_maps(desk: Desk, region: Text | None = None) -> MapOffers:
    """List the extracts that cover the depots and orders, with their sizes. No extract is downloaded.

    Args:
        region: Look for a country or state of this name instead
    """
    check_extra()
    from dispatch.places.downloads.regions import covering
    from dispatch.places.downloads.transfer import DownloadServer, megabytes

    places = list(served_places(desk))
    if not region and not places:
        raise DispatchError(PlaceMessage.NOTHING_TO_COVER())
    desk.progress(0, "Reading the list of regions")
    regions = _regions(desk)
    found, doubt = _by_name(regions, region) if region else (covering(regions, places), None)
    if not found:
        raise DispatchError(PlaceMessage.NOTHING_COVERS())
    server, offers = DownloadServer(desk.check_cancelled), []
    for each in found:
        size = megabytes(server.size_of(each.url))
        missed = compress(places, each.misses([place.point for place in places]))
        left = dict.fromkeys(place.name for place in missed)
        summary = f"{each.name} ({each.key}), {size}"
        if left:
            summary += f". It does not cover {some(left, 3)}"
        offers.append(MapOffer(region=each.key, name=each.name, size=size, summary=summary))
    return MapOffers(server=found[0].url.host, offers=offers, doubt=doubt)


@tool("Download a map", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def download_map(desk: Desk, region: Text, roads: bool = True) -> MapState:
    """Download a region that `find_maps` lists, verify it, and use it as `build_map` does.

    A download that broke off goes on from there.
    """
    check_extra(PlaceMessage.NO_ROUTING_TO_DOWNLOAD(region=region) if roads else None)
    from dispatch.places.downloads.transfer import DownloadServer, megabytes

    desk.progress(0, "Reading the list of regions")
    found, doubt = _by_name(_regions(desk), region)
    if doubt:
        raise DispatchError(f"{doubt} Choose among {some(each.key for each in found)}.")
    chosen = found[0]

    def pulse() -> None:
        if server.size:
            amounts = f"{megabytes(server.received)} of {megabytes(server.size)}"
            desk.progress(server.received / server.size, f"Downloading {chosen.name}: {amounts}")
        desk.check_cancelled()

    server = DownloadServer(pulse)
    name = f"{file_name(chosen.key.rpartition('/')[2])}.osm.pbf"
    with working_on_maps(desk) as maps:
        return load_file(desk, server.download(chosen.url, maps.resolve() / "download", name), roads)


def _regions(desk: Desk) -> "list[Region]":
    import httpx2

    from dispatch.places.downloads.regions import INDEX_URL, read_regions
    from dispatch.places.downloads.transfer import DownloadServer

    try:
        url = httpx2.URL(desk.settings.map_index_url or INDEX_URL)
    except httpx2.InvalidURL as error:
        raise DispatchError(f"The setting for map downloads is no usable address: {error}.") from None
    if not url.path.endswith(".json"):
        url = url.copy_with(path=f"{url.path.rstrip('/')}/index-v1.json")
    return read_regions(DownloadServer(desk.check_cancelled).read(url), url)


def _by_name(regions: "list[Region]", name: str) -> "tuple[list[Region], str | None]":
    """Return the regions that may be meant and, unless the name is just one's, the reason for doubt."""
    from dispatch.places.downloads.regions import named, named_alike

    if found := named(regions, name):
        return found, f"Several regions are called '{name}'." if found[1:] else None
    if found := named_alike(regions, name):
        return found, f"No region is called exactly '{name}'."
    raise DispatchError(
        f"No region is called '{name}'. Give your country's English name, or in a large country your state."
    )
