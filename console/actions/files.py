"""Exporting the day, and the map of streets and addresses."""

from typing import get_args

from console.dialogs.choose import choose_text
from console.dialogs.files import PickFile
from console.keys import Call, command, worded
from console.shell import Shell
from dispatch.editing.maps import MapState, get_map, remove_map
from dispatch.office.exporting import Exported, Format

_LOAD, _ADDRESSES, _REMOVE = (
    "Load roads and addresses from a file",
    "Load only the addresses",
    "Stop using the map",
)


@command("x", "Export", Call("export_day"))
async def export(console: Shell) -> None:
    """Write the day's deliveries, with their routes, ETAs and outcomes, as CSV, Excel or GeoJSON."""
    period = console.selection.chosen_period()
    heading = f"Export {' to '.join(period.values())}"
    if (format := await console.ask(choose_text(heading, "As", get_args(Format)))) and (
        exported := await console.job("Exporting", "export_day", period | {"format": format}, Exported)
    ):
        await console.show_files(exported.summary, [exported.path], exported.notes)


@command("O", "Street map", Call("build_map"), Call("remove_map"))
async def build_map(console: Shell) -> None:
    """Load an OpenStreetMap file, to plan on real roads and to look addresses up offline."""
    state = await console.call(get_map)
    choices = [_LOAD, _ADDRESSES, *[_REMOVE] * bool(state.name)]
    choice = await console.ask(
        choose_text("Street map", "", choices, intro=[state.summary, *map(worded, state.notes)])
    )
    if choice == _REMOVE:
        console.report(await console.call(remove_map))
    elif choice and (file := await console.pick(PickFile("Street map", console.folder, [".pbf", ".osm"]))):
        arguments = {"path": str(file), "roads": choice == _LOAD}
        if built := await console.job("Building the map", "build_map", arguments, MapState):
            console.report(built)
