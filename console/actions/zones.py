"""Listing, adding and deleting zones."""

from console import entries
from console.actions.records import delete, refuse_taken
from console.dialogs.choose import Choose, choose_text
from console.dialogs.fill import Fill
from console.entries import Entry, Names
from console.keys import Call, command
from console.shell import Shell
from console.themes import MUTED
from console.widgets.form import Form
from console.widgets.table import Column
from console.widgets.text import Line, joined
from dispatch.core.errors import some
from dispatch.core.validation import validated
from dispatch.core.wording import counted
from dispatch.editing.outcome import Saved
from dispatch.editing.zones import ZoneInput, save_zones
from dispatch.records.models import Zone

_ID = Entry("id", "Name", "needed")
_POSTCODES = Names("postcodes", "Postcodes", "such as 9490, 9494, SW1A or 94*")
_CHANGE, _DELETE = "Change its postcodes", "Delete it"


@command("G", "Zones", Call("save_zones"), used=lambda day: day.zones)
async def zones(console: Shell) -> None:
    """List, add or delete the zones to which vehicles can be kept."""
    listed = console.day.zones

    def drivers(zone: Zone) -> Line:
        fleet = console.day.vehicles.values()
        return some((each.id for each in fleet if zone.id in (each.zones or ())), 4) or ("none", MUTED)

    columns: list[Column[Zone | str]] = [
        Column("Zone", lambda zone: zone if isinstance(zone, str) else zone.id, 10, fit=24),
        Column("Made of", lambda zone: "" if isinstance(zone, str) else _made_of(zone), 16, grow=1),
        Column("Vans", lambda zone: "" if isinstance(zone, str) else drivers(zone), 4, fit=24),
    ]
    intro = ["Edit a vehicle to keep it to zones. One without any may go anywhere."]
    rows: list[Zone | str] = [*listed, "+ New zone"]
    dialog = Choose("Zones", columns, rows, intro=intro)
    chosen = await console.ask(dialog) if listed else rows[0]
    if isinstance(chosen, str):
        await _edit(console, None)
    elif chosen:
        wish = await console.ask(choose_text(f"Zone {chosen.id}", "", [_CHANGE, _DELETE]))
        if wish == _CHANGE:
            await _edit(console, chosen)
        elif wish:
            await delete(console, "zones", [chosen.id])


def _made_of(zone: Zone) -> Line:
    return joined([counted(zone.polygons, "polygon") if zone.polygons else "", some(zone.postcodes)])


async def _edit(console: Shell, zone: Zone | None) -> None:
    form = [_POSTCODES] if zone else [_ID, _POSTCODES]

    async def submit(filled: Form) -> Saved:
        given = validated(ZoneInput, ({"id": zone.id} if zone else {}) | entries.read(form, filled.values))
        refuse_taken(given.id, not zone and any(each.id == given.id for each in console.day.zones))
        return await console.call(save_zones, [given])

    intro = [] if zone else ["For zones drawn on a map, import a GeoJSON file with i."]
    heading = f"Zone {zone.id}" if zone else "New zone"
    await console.fill(Fill(heading, entries.fields(form, zone), submit, intro=intro))
