"""Adding, editing and deleting deliveries."""

from collections.abc import Sequence
from typing import Literal

from console import entries, wording
from console.actions.moves import offer_places
from console.bulk import Bulk, Done
from console.dialogs.confirm import Confirm
from console.dialogs.fill import Fill
from console.entries import Entry
from console.forms.customers import completing
from console.forms.orders import order_entries
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.core.errors import DispatchError, some
from dispatch.core.validation import validated
from dispatch.day.views.results import Change
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.outcome import Saved
from dispatch.editing.removal import remove_records
from dispatch.records.models import Delivery, DeliveryInput
from dispatch.records.standing import StandingOrderInput


def refuse_taken(record_id: str | None, taken: object) -> None:
    """Saving under an id that is in use would change that record."""
    if taken:
        raise DispatchError("", {"id": f"{record_id} is in use. Choose another."})


def refuse_placeless(order: DeliveryInput | StandingOrderInput) -> None:
    if not order.address and order.lat is None:
        raise DispatchError("", {"address": "is needed, or else a location."})


@command("n", "New delivery", Call("save_deliveries"))
async def new_delivery(console: Shell) -> None:
    """Add a delivery, a pickup or a shipment. On a planned day, first see what it costs on each route."""
    date, form = (
        console.day.date,
        [*order_entries(console.day, console.today), Entry("id", "Id", "the next free one")],
    )

    async def submit(filled: Form) -> Saved | Change | None:
        new = validated(DeliveryInput, entries.given(form, filled.values))
        refuse_taken(new.id, new.id in console.day.deliveries)
        refuse_placeless(new)
        has_a_choice = (new.earliest_date or new.latest_date) and not new.date_fixed
        if console.day.plan.planned and not has_a_choice:
            return await offer_places(console, date, new)
        return await console.call(save_deliveries, [new], date)

    verb = "Price it" if console.day.plan.planned else "Save"
    start = await completing(console, form, kind=console.day.board.usual_kind)
    await console.fill(Fill(f"New delivery on {date}", start, submit, verb))


@command("e", "Edit", Call("save_deliveries", deliveries=...))
async def edit_delivery(console: Shell) -> None:
    """Change the delivery. Its route is timed again, and you are told if that breaks anything."""
    await edit_order(console, console.delivery(awaited_too=True))


async def edit_order(console: Shell, delivery: Delivery) -> None:
    form = order_entries(console.day, console.today, delivery)

    async def submit(filled: Form) -> Saved:
        # Only what was typed over is sent, so that a host's edit of another field meanwhile stands.
        latest = console.day.deliveries.get(delivery.id, delivery)
        edit = validated(DeliveryInput, {"id": delivery.id, **entries.read(form, filled.changes, latest)})
        return await console.call(save_deliveries, [edit], delivery.date)

    heading = f"{delivery.kind.capitalize()} {delivery.id}"
    if "standing_id" in console.day.board.used:
        heading += f" on {wording.long_date(delivery.date)} only"
    await console.fill(Fill(heading, entries.fields(form, delivery), submit))


@command("delete", "Delete")
async def delete_deliveries(console: Shell) -> None:
    """Delete a delivery that was entered by mistake."""
    await delete(console, "deliveries", console.delivery_ids(awaited_too=True).ids, console.day.date)


async def delete(
    console: Shell,
    kind: Literal["deliveries", "vehicles", "depots", "zones", "standing_orders"],
    ids: Sequence[str],
    date: str | None = None,
) -> None:
    _, ids, refused = await Bulk(ids).run(
        lambda ids: console.call(remove_records, kind, ids, date, dry_run=True)
    )
    lines: list[Line] = [f"Delete {some(ids)}? You can undo it with u.", *wording.would_leave_out(refused)]
    if await console.ask(Confirm("Delete", lines, "Delete")):
        console.report(Done(await console.call(remove_records, kind, ids, date), ids, refused))
