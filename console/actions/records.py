"""Adding, editing and deleting deliveries."""

from typing import Literal

from console import entries
from console.actions.deliveries import ids_of
from console.actions.moves import offer_places
from console.day import Day
from console.dialogs.confirm import Confirm
from console.dialogs.fill import Fill
from console.entries import Clock, Entry, Location, Names, Number, Windows
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from dispatch.day.views.results import Change
from dispatch.errors import DispatchError, some
from dispatch.records import DeliveryInput
from dispatch.saving.deliveries import save_deliveries
from dispatch.saving.outcome import Saved
from dispatch.saving.removal import remove_records
from dispatch.validation import validated


def _entries(day: Day) -> list[Entry]:
    return [
        Entry("customer", "Customer"),
        Entry("address", "Address"),
        Location("location", "Location", "coordinates or a map link; else found by address"),
        Windows("window", "Window", "any time; or 9-12, 14:00-16:30"),
        Number("weight_kg", "Weight (kg)", "unknown"),
        Number("units", "Units", "as in the settings"),
        Number("service_min", "Service (min)", "as in the settings"),
        Entry("phone", "Phone"),
        Entry("notes", "Notes", "printed on the route sheet"),
        Number("priority", "Priority", "0; a higher one is served first"),
        Names("skills", "Skills", "that the vehicle needs, such as cold"),
        Entry("depot_id", "From depot", f"any; or {some(day.depots, 3)}"),
        Clock("ready_at", "Ready at", "the start of the day"),
        Entry("account", "Account"),
    ]


def refuse_taken(record_id: str | None, taken: object) -> None:
    """Saving under an id that is in use would change that record."""
    if taken:
        raise DispatchError("", {"id": f"{record_id} is in use. Choose another."})


@command("n", "New delivery", Call("save_deliveries"))
async def new_delivery(console: Shell) -> None:
    """Add a delivery. On a planned day, first see what it costs on each route."""
    date, form = console.day.date, [*_entries(console.day), Entry("id", "Id", "the next free one")]

    async def submit(filled: Form) -> Saved | Change | None:
        new = validated(DeliveryInput, entries.given(form, filled.values))
        refuse_taken(new.id, new.id in console.day.deliveries)
        if not (new.address or new.lat is not None):
            raise DispatchError("", {"address": "is needed, or else a location."})
        if console.day.plan.planned:
            return await offer_places(console, date, new)
        return await console.call(save_deliveries, [new], date)

    verb = "Price it" if console.day.plan.planned else "Save"
    await console.fill(Fill(f"New delivery on {date}", entries.fields(form), submit, verb))


@command("e", "Edit", Call("save_deliveries", deliveries=...))
async def edit_delivery(console: Shell) -> None:
    """Change the delivery. Its route is timed again, and you are told if that breaks anything."""
    delivery, form = console.delivery(), _entries(console.day)

    async def submit(filled: Form) -> Saved:
        # Only what was typed over is sent, so that a host's edit of another field meanwhile stands.
        edit = validated(DeliveryInput, {"id": delivery.id, **entries.read(form, filled.changes)})
        return await console.call(save_deliveries, [edit], delivery.date)

    await console.fill(Fill(f"Delivery {delivery.id}", entries.fields(form, delivery), submit))


@command("delete", "Delete")
async def delete_deliveries(console: Shell) -> None:
    """Delete a delivery that was entered by mistake."""
    await delete(console, "deliveries", ids_of(console.deliveries()), console.day.date)


async def delete(
    console: Shell,
    kind: Literal["deliveries", "vehicles", "depots"],
    ids: list[str],
    date: str | None = None,
) -> None:
    await console.call(remove_records, kind, ids, date, dry_run=True)
    if await console.ask(Confirm("Delete", [f"Delete {some(ids)}? You can undo it with u."], "Delete")):
        console.report(await console.call(remove_records, kind, ids, date))
