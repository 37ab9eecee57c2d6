"""Moving orders to another day."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from console import entries, wording
from console.actions.changes import preview_and_make
from console.bulk import Bulk
from console.day import Day
from console.dialogs.day_prices import ChooseDay
from console.dialogs.fill import Fill
from console.entries import Date
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from dispatch.core.errors import DispatchError, some
from dispatch.core.messages import Message
from dispatch.day.views.results import Change
from dispatch.week.calendar import next_working_day
from dispatch.week.messages import Say
from dispatch.week.moving import move_delivery
from dispatch.week.other_days import prices_by_day

Move = Callable[..., Awaitable[Change]]


@command("greater_than_sign", "Another day", Call("move_delivery", to_date=...))
async def move_to_another_day(console: Shell) -> None:
    """Move it to another day: postpone it to tomorrow or later, or bring it forward."""
    await ask_for_another_day(console, console.delivery_ids(awaited_too=True).ids)


def gone_on(day: Day, ids: Iterable[str]) -> dict[str, Message]:
    """Return a refusal for each of these orders that the date only lists as having gone to another."""
    return {
        order.id: Say.GONE_ON(delivery_id=order.id, date=day.date, to_date=order.carried_to)
        for order in map(day.deliveries.__getitem__, ids)
        if order.carried_to
    }


async def ask_for_another_day(console: Shell, ids: Sequence[str]) -> None:
    """Ask for the new date, show what the move would do, and make it."""
    day, bulk = console.day, Bulk(ids, gone_on(console.day, ids))
    heading = f"Move {some(bulk.rest(), 3)}"

    async def move(ids: list[str], **how: Any) -> Change:
        return await console.call(move_delivery, ids, date=day.date, **how)

    where: Mapping[str, str] | None = {}
    if len(ids) == 1 and (day.plans_weeks or "until" in console.selection.chosen_period()):
        where = await _choose_by_price(console, heading, ids[0], move)
    if where == {}:
        where = await _type_a_date(console, heading, bulk, move)
    if where:
        heading = f"{heading} to {wording.long_date(where['to_date'])}"
        await preview_and_make(
            console, heading, "Move", bulk, lambda ids, **how: move(ids, **where, **how), forcible=True
        )


async def _choose_by_price(
    console: Shell, heading: str, order_id: str, move: Move
) -> Mapping[str, str] | None:
    """Return where the order is to go, which is empty if the date is yet to be typed."""
    day = console.day
    if not (prices := await console.call(prices_by_day, day.date, order_id)):
        return {}
    leaving = await move([order_id], to_date=prices[-1].date, dry_run=True)
    chosen = await console.ask(ChooseDay(f"{heading} to another day", day, prices, leaving))
    return chosen and (chosen.where if chosen.date else {})


async def _type_a_date(console: Shell, heading: str, bulk: Bulk, move: Move) -> Mapping[str, str] | None:
    date, hint = console.day.date, "such as tomorrow, fri or 2027-03-15"
    form = [Date("to_date", "To", hint, today=console.today)]

    async def submit(filled: Form) -> Mapping[str, str]:
        """Try the move, so that a date which is refused can be typed again."""
        to_date: str | None = entries.given(form, filled.values).get("to_date")
        if not to_date:
            raise DispatchError("", {"to_date": "is needed."})
        await bulk.run(partial(move, to_date=to_date, dry_run=True))
        return {"to_date": to_date}

    start = entries.fields(form, to_date=wording.long_date(await console.call(next_working_day, date)))
    intro = [f"From {wording.long_date(date)}. Keep the next working day, or type a date {hint}."]
    return await console.ask(Fill(f"{heading} to another day", start, submit, "Preview", intro=intro))
