"""Correcting what was reported of a stop."""

from collections.abc import Sequence

from console import entries
from console.dialogs.fill import Fill
from console.entries import Clock, Entry
from console.forms.exchange import exchange_entries, exchange_typed
from console.shell import Shell
from console.themes import MUTED
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.core.errors import DispatchError
from dispatch.day.views.results import Change, Stop
from dispatch.records.models import Attempt, Delivery, Status
from dispatch.week.status import update_delivery_status

# The choices of the form, each with the status that says it to the tool.
_AT_THE_DOOR: dict[str, Status] = {
    "delivered": "delivered",
    "failed": "failed",
    "not visited yet": "assigned",
    "cancelled": "cancelled",
}
_AT_THE_PICKUP: dict[str, Status] = {"collected": "in_transit", "not visited yet": "assigned"}


def last_report(order: Delivery, chosen_stops: Sequence[Stop]) -> Attempt | None:
    """Return the report that can be corrected: of a finished order, or of a pickup under the cursor."""
    if not order.attempts or order.carried_to:
        return None
    last = order.attempts[-1]
    on_its_pickup = last.status == "collected" and any(stop.status == "collected" for stop in chosen_stops)
    return last if last.status == order.status or on_its_pickup else None


async def correct_report(console: Shell, order: Delivery, report: Attempt) -> None:
    """The form starts with what was reported, and only what is typed over is sent."""
    statuses = _AT_THE_PICKUP if report.status == "collected" else _AT_THE_DOOR
    time = Clock("at", "At", "as reported")
    form = [Entry("status", "Status", choices=list(statuses)), time, Entry("note", "Note")]
    exchange = exchange_entries(console.day, order) if report.status != "collected" else []
    form += exchange

    async def submit(filled: Form) -> Change:
        if not (changes := filled.changes):
            raise DispatchError("Change what was wrong first. Esc keeps the report.")
        status, at = statuses[filled.values["status"]], entries.given([time], changes).get("at")
        stated = exchange_typed(exchange, filled)
        return await console.call(
            update_delivery_status, [order.id], status, at, changes.get("note"), order.date, **stated
        )

    reported = " at ".join(filter(None, [report.status, report.at]))
    intro: list[Line] = [f"Reported as {reported}.", ("Reports of later stops stay as they are.", MUTED)]
    start = entries.fields(form, report)
    await console.fill(Fill(f"Correct the report: {order.id}", start, submit, "Correct", intro=intro))
