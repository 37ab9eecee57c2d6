"""What the desk sees of messages: those of a date, those that need the dispatcher, and who sends them."""

from collections.abc import Collection
from typing import NamedTuple

from data.messaging.log import MessageLog, MessageRow
from data.messaging.senders import last_changes, living_senders
from dispatch.core.arguments import Date, Input
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.validation import validated
from dispatch.core.wording import counted
from dispatch.messaging.posting import open_log
from dispatch.messaging.setup import Setup, read_setup, ready_setup
from dispatch.records.links import LATE_DAYS

__all__ = [
    "MessageRow",
    "Outbox",
    "dismiss_messages",
    "fate",
    "last_changes",
    "list_messages",
    "outbox",
    "troubled",
]

AUTOMATIC = "automatic"  # the role of a sender that sends by itself

_CUT_OFF = "routedesk ended while it was handing this message over, so it may or may not have gone."
_NO_SENDER = "Automatic messages are not going out: they are sent only while the pages are served."


class Outbox(NamedTuple):
    unsent: list[MessageRow]  # those that failed or are of unknown fate, of the last few days and later
    stalled: str | None  # why automatic messages that are switched on are not going out


class _Dated(Input):
    date: Date


def outbox(desk: Desk) -> Outbox:
    """Return what needs the dispatcher. That is nothing, and costs nothing, until messages are set up."""
    try:
        if not (setup := read_setup(desk)).channels:
            return Outbox([], None)
        with open_log(desk) as log:
            _notice_kills(desk, log)
            rows = log.unsettled_since(days_after(desk.today(), -LATE_DAYS))
    except DispatchError as error:
        return Outbox([], error.message.fact)
    return Outbox([row for row in rows if row.state != "sending"], _stalled(desk, setup))


def fate(row: MessageRow) -> str:
    """Return what became of a message, in a word or two."""
    return row.settled or ("fate unknown" if row.state == "unknown" else row.state)


def list_messages(desk: Desk, date: str) -> list[MessageRow]:
    """Return a date's messages, the earliest first."""
    read_setup(desk)  # which refuses a host
    with open_log(desk) as log:
        _notice_kills(desk, log)
        return log.on(validated(_Dated, {"date": date}, desk.today).date)


def dismiss_messages(desk: Desk, message_ids: Collection[int]) -> str:
    """Take messages that failed, or are of unknown fate, off the list without sending them."""
    read_setup(desk)  # which refuses a host
    with open_log(desk) as log:
        rows = troubled(desk, log, message_ids)
        log.dismiss(row.id for row in rows)
    return f"Dismissed {counted(len(rows), 'message')}"


def troubled(desk: Desk, log: MessageLog, message_ids: Collection[int]) -> list[MessageRow]:
    """Return these messages, or refuse unless each has failed or is of unknown fate."""
    _notice_kills(desk, log)
    rows = {row.id: row for row in log.with_ids(message_ids)}
    for each in message_ids:
        if each not in rows:
            raise DispatchError(f"There is no message {each}.")
        if rows[each].state in ("sent", "sending") or rows[each].settled == "replaced":
            raise DispatchError(f"Message {each} has been sent, or is being sent.")
    return list(rows.values())


def _notice_kills(desk: Desk, log: MessageLog) -> None:
    if busy := {row.sender for row in log.unsettled_since("") if row.state == "sending"}:
        for sender in busy - living_senders(desk.path):
            log.give_up_on(sender, _CUT_OFF)


def _stalled(desk: Desk, setup: Setup) -> str | None:
    if not setup.automatic:
        return None
    try:
        ready_setup(desk)
    except DispatchError as error:
        return error.message.fact
    if "link" in setup.automatic and not desk.settings.public_url:
        return "Drivers' links are not going out: they need the setting public_url."
    return None if any(name.startswith(AUTOMATIC) for name in living_senders(desk.path)) else _NO_SENDER
