"""Sending mail and SMS, seeing what became of them, and setting them up."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from threading import Event, Thread
from typing import TypeVar

from console.dialogs.choose import choose_text
from console.dialogs.fill import Fill
from console.dialogs.messages import MessagePreview, choose_message, described
from console.forms.message_setup import setup_changes, setup_fields
from console.keys import command
from console.shell import Shell
from console.themes import MUTED, WARN
from console.widgets.form import Field, Form
from console.widgets.text import Line
from dispatch.core.desk import CONSOLE, Desk
from dispatch.core.errors import DispatchError
from dispatch.core.validation import refusal
from dispatch.messaging.oversight import MessageRow, dismiss_messages, list_messages, outbox
from dispatch.messaging.sending import (
    Preview,
    Sent,
    preview_again,
    preview_messages,
    send_messages,
    send_test,
)
from dispatch.messaging.setup import KINDS, Kind, Setup, change_setup, read_setup
from dispatch.office.preferences import update_settings

R = TypeVar("R")

_SENDING: dict[Kind, str] = {
    "day": "Tell customers their day and range",
    "on_its_way": "Tell customers that it is on its way",
    "delay": "Tell customers of a delay",
    "failure": "Tell customers of a failed visit",
    "link": "Send drivers their links",
}


@command("m", "Messages")
async def messages(console: Shell) -> None:
    """Send mail and SMS to customers and drivers, see what became of them, or set them up."""
    if not (setup := await console.call(read_setup)).channels:
        await _set_up(console)
        return
    date, (unsent, stalled) = console.day.date, await console.call(outbox)
    choices: dict[str, Callable[[], Awaitable[None]]] = {}
    if console.sending:
        choices["Stop sending"] = partial(_stop, console.sending)
    if unsent:
        choices[f"See the {len(unsent):,} not sent"] = partial(_look_through, console, "Not sent", unsent)
    for kind, label in _SENDING.items():
        choices[label] = partial(_send_kind, console, kind, date)
    choices["List this date's messages"] = partial(_list, console, date)
    choices["Send a test message"] = partial(_test, console)
    choices["Set up"] = partial(_set_up, console)
    automatic = ", ".join(KINDS[kind].lower() for kind in setup.automatic) or "none"
    intro: list[Line] = [(stalled, WARN) if stalled else (f"Sent by themselves: {automatic}.", MUTED)]
    if choice := await console.ask(choose_text(f"Messages of {date}", "", list(choices), intro=intro)):
        await choices[choice]()


async def _stop(sending: Event) -> None:
    sending.set()


async def _send_kind(console: Shell, kind: Kind, date: str) -> None:
    await _send(console, _SENDING[kind], await console.call(preview_messages, kind, date))


async def _send(console: Shell, heading: str, preview: Preview) -> None:
    if console.sending:
        raise DispatchError("Messages are still being sent. Wait for that, or stop it with m.")
    if not await console.ask(MessagePreview(heading, preview)):
        return
    console.sending = stop = Event()
    loop = asyncio.get_running_loop()

    def progress(fraction: float, message: str) -> bool:
        if not stop.is_set():
            loop.call_soon_threadsafe(console.say, message)
        return stop.is_set()

    def send(desk: Desk) -> Sent:
        desk.progress = progress
        return send_messages(desk, preview)

    try:
        console.report(await _aside(console, send))
    finally:
        stop.set()
        console.sending = None


async def _list(console: Shell, date: str) -> None:
    if not (rows := await console.call(list_messages, date)):
        raise DispatchError(f"No message has been sent about {date}.")
    await _look_through(console, f"Messages of {date}", rows[::-1])


async def _look_through(console: Shell, heading: str, rows: list[MessageRow]) -> None:
    row = await console.ask(choose_message(heading, rows))
    if not row or row.state in ("sent", "sending") or row.settled == "replaced":
        return
    choices = {"Send it again": (True, [row.id]), "Dismiss it": (False, [row.id])}
    if len(alike := [each.id for each in rows if each.state == row.state and not each.settled]) > 1:
        which = (
            f"all {len(alike):,} that failed"
            if row.state == "failed"
            else f"all {len(alike):,} of unknown fate"
        )
        choices |= {f"Send {which} again": (True, alike), f"Dismiss {which}": (False, alike)}
    if choice := await console.ask(choose_text(row.name, "", list(choices), intro=described(row))):
        again, ids = choices[choice]
        if again:
            await _send(console, "Send again", await console.call(preview_again, ids))
        else:
            console.tell(await console.call(dismiss_messages, ids))


async def _test(console: Shell) -> None:
    async def submit(filled: Form) -> str:
        return filled.values["to"]

    field = Field("to", "To", hint="your own mail address or mobile number")
    if to := await console.ask(Fill("Send a test message", [field], submit, "Send")):
        console.say("Sending a test message")
        console.tell(await _aside(console, partial(send_test, to=to)))


async def _set_up(console: Shell) -> None:
    async def submit(filled: Form) -> Setup:
        if not filled.values["business_name"]:
            raise refusal({"business_name": "is required: every message names your business."})
        if "business_name" in filled.changes:
            await console.call(update_settings, business_name=filled.values["business_name"])
        return await console.call(change_setup, **setup_changes(filled.changes))

    fields = setup_fields(await console.call(read_setup), console.day.settings.business_name)
    if setup := await console.ask(Fill("Set up messages", fields, submit)):
        console.tell("Saved. Press m to send yourself a test." if setup.channels else "Messages are off")


async def _aside(console: Shell, work: Callable[[Desk], R]) -> R:
    """Work in a thread that nothing else needs and quitting does not wait for, since a gateway may hang."""
    outcome: Future[R] = Future()
    outcome.set_running_or_notify_cancel()
    path, clock = console.desk.path, console.desk.clock

    def run() -> None:
        try:
            with Desk.open(path, actor=CONSOLE, clock=clock) as desk:
                outcome.set_result(work(desk))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name="messages", daemon=True).start()
    return await asyncio.wrap_future(outcome)
