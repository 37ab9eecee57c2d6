"""Adding, editing and deleting vehicles and depots."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from console import entries
from console.actions.records import delete, refuse_taken
from console.bulk import Bulk, Done
from console.dialogs.fill import Fill
from console.entries import Entry
from console.forms.vehicles import FOR_ONE_DATE, depot_entries, vehicle_entries
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.core.errors import DispatchError, some
from dispatch.core.validation import validated
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_vehicles
from dispatch.editing.locating import find_address
from dispatch.editing.maps import get_map
from dispatch.editing.outcome import Saved
from dispatch.places.coordinates import read_point
from dispatch.records.models import Depot, DepotInput, Vehicle, VehicleInput

ID = Entry("id", "Id", "a short name, needed")
_VARIES = "(varies)"


@command("V", "New vehicle", Call("save_vehicles"))
async def new_vehicle(console: Shell) -> None:
    """Add a vehicle to the fleet."""
    if not console.day.depots:
        await _add_depot(console, ["A vehicle needs a depot to leave from, so that comes first."])
        await console.catch_up()
    if console.day.depots:
        await _add_vehicle(console, None)


def _free_id(prefix: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{prefix}{number}") not in taken)


@command("c", "Copy vehicle")
async def copy_vehicle(console: Shell) -> None:
    """Add a vehicle like this one."""
    await _add_vehicle(console, *await _as_usual(console, [console.vehicle().id]))


async def _add_vehicle(console: Shell, like: Vehicle | None) -> None:
    form = [ID, *vehicle_entries(console.day, console.today)]

    async def submit(filled: Form) -> Saved:
        new = validated(VehicleInput, entries.given(form, await _with_points(console, filled.values)))
        refuse_taken(new.id, new.id in console.day.vehicles)
        return await console.call(save_vehicles, [new])

    own_first = sorted(console.day.depots.values(), key=lambda depot: depot.sample)
    start = entries.fields(
        form,
        like,
        id=_free_id("V", console.day.vehicles),
        driver="",
        phone="",
        email="",
        language="",
        depot_id=like.depot_id if like else own_first[0].id,
    )
    await console.fill(Fill("New vehicle", start, submit))


async def _as_usual(console: Shell, ids: Sequence[str]) -> list[Vehicle]:
    """Without what differs on the date shown."""
    return [vehicle for vehicle in (await console.call(list_vehicles)).vehicles if vehicle.id in ids]


@command("e", "Edit")
async def edit_vehicle(console: Shell) -> None:
    """Change the vehicle, or all that are marked, for every date."""
    vehicles = await _as_usual(console, console.vehicle_ids().ids)
    await _edit_vehicles(console, vehicles, vehicle_entries(console.day, console.today))


@command("t", "This date only")
async def vehicle_today(console: Shell) -> None:
    """Give the vehicle, or all that are marked, another shift, a stand-in or the day off, on this date."""
    vehicles = [console.day.vehicles[each] for each in console.vehicle_ids().ids]
    await _edit_vehicles(console, vehicles, FOR_ONE_DATE, date=console.day.date)


async def _edit_vehicles(console: Shell, vehicles: list[Vehicle], form: list[Entry], **fixed: str) -> None:
    """Only what is typed over is sent, so each keeps its own value in the other fields."""
    varying = [entry.name for entry in form if len(set(map(entry.shown, vehicles))) > 1]
    form = [_varying(entry) if entry.name in varying else entry for entry in form]

    async def submit(filled: Form) -> Done[Saved]:
        typed = await _with_points(console, filled.changes)
        edits = {
            each.id: validated(VehicleInput, {"id": each.id, **fixed, **entries.read(form, typed, each)})
            for each in vehicles
        }
        return await Bulk(list(edits)).run(lambda ids: console.call(save_vehicles, [edits[id] for id in ids]))

    ids = some((vehicle.id for vehicle in vehicles), 4)
    heading = f"Vehicle{'s' * bool(vehicles[1:])} {ids}" + (f" on {fixed['date']} only" if fixed else "")
    intro: list[Line] = [f"What you change here changes all {len(vehicles)}."] if vehicles[1:] else []
    start = entries.fields(form, vehicles[0], **dict.fromkeys(varying, _VARIES))
    await console.fill(Fill(heading, start, submit, intro=intro))


def _varying(entry: Entry) -> Entry:
    return replace(entry, choices=[_VARIES, *entry.choices]) if entry.choices else entry


@command("delete", "Delete")
async def delete_vehicles(console: Shell) -> None:
    """Delete a vehicle that has never had a route."""
    await delete(console, "vehicles", console.vehicle_ids().ids)


@command("H", "New depot", Call("save_depots"))
async def new_depot(console: Shell) -> None:
    """Add a place that vehicles load at and leave from."""
    await _add_depot(console, [])


async def _with_points(console: Shell, typed: Mapping[str, str]) -> Mapping[str, str]:
    """A location may be typed as an address, if it is one that is known beyond doubt."""
    places = {name: text for name, text in typed.items() if text and name.endswith("location")}
    return {**typed, **{name: await _point(console, name, text) for name, text in places.items()}}


async def _point(console: Shell, name: str, text: str) -> str:
    with suppress(ValueError):
        read_point(text)
        return text
    found = await console.call(find_address, text)
    if sure := next((place for place in found.candidates if not place.doubt), None):
        return f"{sure.lat:.7f}, {sure.lon:.7f}"
    if "://" in text or not any(map(str.isalpha, text)):  # not meant as an address
        return text
    if found.candidates:
        likeliest = found.candidates[0]
        cause = f"is in doubt ({likeliest.doubt}). The nearest match is {likeliest.label}."
    elif (await console.call(get_map)).name:
        cause = "is not on the street map. Paste coordinates or a map link."
    else:
        cause = "needs a street map to be found: close this and press O. Or paste coordinates or a map link."
    raise DispatchError(f"That address {cause}", {name: cause})


async def _add_depot(console: Shell, intro: list[Line]) -> None:
    form = [ID, *depot_entries(console.day, console.today)]

    async def submit(filled: Form) -> Saved:
        new = validated(DepotInput, entries.given(form, await _with_points(console, filled.values)))
        refuse_taken(new.id, new.id in console.day.depots)
        return await console.call(save_depots, [new])

    await console.fill(
        Fill(
            "New depot",
            entries.fields(form, id=_free_id("DEPOT", console.day.depots)),
            submit,
            intro=intro,
        )
    )


def _depot(console: Shell) -> Depot:
    if depot := console.selection.chosen_depot():
        return depot
    raise DispatchError("There is no depot yet. Press H to add one.")


@command("e", "Edit")
async def edit_depot(console: Shell) -> None:
    """Change the depot."""
    depot, form = _depot(console), depot_entries(console.day, console.today)

    async def submit(filled: Form) -> Saved:
        edit = validated(
            DepotInput, {"id": depot.id, **entries.read(form, await _with_points(console, filled.changes))}
        )
        return await console.call(save_depots, [edit])

    not_given = {"load_min": ""} if depot.assumed_reload_min else {}
    await console.fill(Fill(f"Depot {depot.id}", entries.fields(form, depot, **not_given), submit))


@command("delete", "Delete")
async def delete_depot(console: Shell) -> None:
    """Delete a depot that nothing uses."""
    await delete(console, "depots", [_depot(console).id])
