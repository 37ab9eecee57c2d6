"""Moving, editing or cancelling one date of a standing order, from the list of standing orders."""

from collections.abc import Awaitable, Callable

from console import entries, wording
from console.actions.deliveries import ask_to_cancel
from console.actions.postponing import ask_for_another_day
from console.actions.records import edit_order
from console.bulk import Bulk
from console.dialogs.fill import Fill
from console.entries import Date
from console.shell import Shell
from console.widgets.form import Form
from dispatch.core.errors import DispatchError
from dispatch.week.regular_dates import next_due_date, occurrence_id

FOR_ONE_DATE: dict[str, Callable[[Shell, str], Awaitable[None]]] = {
    "Move one date to another day": lambda console, order_id: ask_for_another_day(console, [order_id]),
    "Edit one date only": lambda console, order_id: edit_order(console, console.day.deliveries[order_id]),
    "Cancel one date": lambda console, order_id: ask_to_cancel(console, Bulk([order_id])),
}


async def change_one_date(console: Shell, standing_id: str, choice: str, intro: str) -> None:
    """Ask which date, show its order on that day, and do what was chosen from `FOR_ONE_DATE`."""
    form = [Date("date", "Which date", "such as fri or 2027-03-15", today=console.today)]

    async def submit(filled: Form) -> tuple[str, str]:
        if not (date := entries.given(form, filled.values).get("date")):
            raise DispatchError("", {"date": "is needed."})
        return date, await console.call(occurrence_id, standing_id, date)

    due = await console.call(next_due_date, standing_id, max(console.date, console.today))
    start = entries.fields(form, date=wording.long_date(due) if due else "")
    if found := await console.ask(Fill(f"{choice}: {standing_id}", start, submit, "Next", intro=[intro])):
        date, order_id = found
        await console.open_date(date)
        await console.reveal(order_id)
        await FOR_ONE_DATE[choice](console, order_id)
