"""The map of streets and addresses: loading, downloading, widening and removing it."""

from importlib.util import find_spec

from console.dialogs.choose import Choose, choose_text
from console.dialogs.files import PickFile
from console.dialogs.fill import Fill
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Field, Form
from console.widgets.table import Column
from dispatch.editing.map_downloads import MapOffer, MapOffers
from dispatch.editing.maps import MapState, get_map, remove_map

_WIDEN = "Widen the area to cover all depots and orders"
_MARGIN = "Give the area a wider margin"
_LOAD = "Load roads and addresses from a file"
_ADDRESSES = "Load only the addresses"
_DOWNLOAD = "Download a map"
_REMOVE = "Stop using the map"
_MARGINS_KM = {f"{km} km": km for km in (20, 40, 80, 160)}
_OFFER_COLUMNS: list[Column[MapOffer]] = [
    Column("Region", lambda offer: offer.name, 20, grow=1),
    Column("Size", lambda offer: offer.size, 8, right=True),
]


@command("O", "Street map", *map(Call, ("build_map", "find_maps", "download_map", "widen_map", "remove_map")))
async def build_map(console: Shell) -> None:
    """Download or load an OpenStreetMap file, to plan on real roads and to look addresses up offline."""
    state = await console.call(get_map)
    choices = [_LOAD, _ADDRESSES, _DOWNLOAD]
    if state.needs_widening:
        choices.insert(0, _WIDEN)
    if state.clipped:
        choices.append(_MARGIN)
    if state.name:
        choices.append(_REMOVE)
    choice = await console.ask(
        choose_text("Street map", "", choices, intro=[state.summary, *(note.fact for note in state.notes)])
    )
    if choice == _REMOVE:
        console.report(await console.call(remove_map))
    elif choice == _WIDEN:
        await _build(console, "Widening the map's area", "widen_map")
    elif choice == _MARGIN:
        title = "Beyond the depots and orders"
        if margin := await console.ask(choose_text("Margin", title, list(_MARGINS_KM))):
            await _build(console, "Widening the map's area", "widen_map", margin_km=_MARGINS_KM[margin])
    elif choice == _DOWNLOAD:
        await _download(console)
    elif choice and (file := await console.pick(PickFile("Street map", console.folder, [".pbf", ".osm"]))):
        await _build(console, "Building the map", "build_map", path=str(file), roads=choice == _LOAD)


async def _download(console: Shell) -> None:
    async def find(form: Form) -> MapOffers | None:
        arguments = {"region": form.values["region"].strip() or None}
        return await console.job("Looking for maps", "find_maps", arguments, MapOffers)

    region = Field("region", "Country or state", hint="the one that covers your depots and orders")
    intro = ["You will see the size before the map is downloaded."]
    if not (found := await console.ask(Fill(_DOWNLOAD, [region], find, "Look", intro=intro))):
        return
    intro = [*filter(None, [found.doubt]), f"Enter downloads the chosen map from {found.server}."]
    offers = Choose(_DOWNLOAD, _OFFER_COLUMNS, found.offers, intro=intro, detail=lambda each: [each.summary])
    if offer := await console.ask(offers):
        roads = bool(find_spec("osrm"))  # without it, the addresses are still of use
        await _build(console, "Downloading the map", "download_map", region=offer.region, roads=roads)


async def _build(console: Shell, heading: str, tool: str, **arguments: object) -> None:
    if built := await console.job(heading, tool, arguments, MapState):
        console.report(built)
