"""Sending by hand: first a preview, and then exactly what it showed."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, field

from data.messaging.log import Channel, Kind, MessageLog, MessageRow, State
from data.records.sample import sample_delivery_ids
from dispatch.core.arguments import Date, Id, Input, Result
from dispatch.core.clock import to_seconds
from dispatch.core.dates import is_over
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, unknown
from dispatch.core.language import speaking
from dispatch.core.validation import validated
from dispatch.core.wording import counted
from dispatch.messaging.carrier import NotSentError
from dispatch.messaging.drafts import Draft, Drafter, LeftOut
from dispatch.messaging.oversight import troubled
from dispatch.messaging.posting import carrier_of, open_log, post
from dispatch.messaging.recipients import NoRecipientError, mail_address, mobile_number
from dispatch.messaging.setup import Setup, ready_setup
from dispatch.reporting.message_texts import trial_message
from dispatch.reporting.sharing import reach_warnings

__all__ = [
    "LeftOut",
    "Preview",
    "Sent",
    "obstacle_to",
    "preview_again",
    "preview_messages",
    "send_messages",
    "send_test",
]

_SAME_RANGE_S = 10 * 60  # on the road, a range moves a little all the time
_NO_LINK = "No public address is set, so the messages have no link to a customer's page."


class Wanted(Input):
    kind: Kind
    date: Date
    only: list[Id] | None = None  # the ids of orders, or of vehicles
    again: list[int] = []  # noqa: RUF012


@dataclass
class Preview:
    """In the texts of `messages`, dots stand for the key of a link."""

    wanted: list[Wanted]
    messages: list[MessageRow] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    told_before: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        mails = sum(row.channel == "mail" for row in self.messages)
        ways = [counted(mails, "mail")] if mails else []
        if texts := len(self.messages) - mails:
            ways.append(f"{texts:,} SMS")
        parts = [f"{' and '.join(ways) or 'Nothing'} to send"]
        if self.told_before:
            parts.append(f"{self.told_before:,} told already")
        if self.left_out:
            parts.append(f"{len(self.left_out):,} left out")
        return "; ".join(parts)


class Sent(Result):
    summary: str
    sent: int
    unsent: int  # those that failed, or are of unknown fate
    notes: list[str]


def preview_messages(desk: Desk, kind: str, date: str, only: Collection[str] | None = None) -> Preview:
    """Show the messages of one kind that a date calls for, to all or to `only` these orders or vehicles."""
    wanted = validated(Wanted, {"kind": kind, "date": date, "only": only and list(only)}, desk.today)
    setup = ready_setup(desk)
    if obstacle := obstacle_to(desk, wanted.kind, wanted.date):
        raise DispatchError(obstacle)
    with open_log(desk) as log:
        return _preview(desk, setup, log, [wanted], strict=True)


def preview_again(desk: Desk, message_ids: Collection[int]) -> Preview:
    """Show what would go in place of messages that failed or are of unknown fate: the news as of now."""
    setup, batches = ready_setup(desk), dict[tuple[Kind, str], list[MessageRow]]()
    with open_log(desk) as log:
        for row in (rows := troubled(desk, log, message_ids)):
            batches.setdefault((row.kind, row.date), []).append(row)
        wanted = [
            Wanted(kind=kind, date=date, only=[row.name for row in batch], again=[row.id for row in batch])
            for (kind, date), batch in batches.items()
        ]
        preview = _preview(desk, setup, log, wanted)
    named = {row.name for row in preview.messages} | {each.name for each in preview.left_out}
    outdated = (row for row in rows if row.name not in named)
    preview.left_out += (LeftOut(row.name, row.person, "no longer needs this message") for row in outdated)
    preview.told_before = 0
    if any(row.state == "unknown" for row in rows):
        preview.notes.append("A message of unknown fate may have arrived. Its recipient would get it twice.")
    return preview


def send_messages(desk: Desk, preview: Preview) -> Sent:
    """Send the messages of a preview, except those that have stopped being true or due since.

    The desk's `progress` is told of each, and stops the rest by returning True.
    """
    setup, total = ready_setup(desk), len(preview.drafts)
    waiting, outcomes, changed, stopped = preview.drafts, Counter[State](), 0, False

    def stop(done: int) -> bool:
        nonlocal stopped
        done += total - len(waiting)
        stopped = bool(desk.progress(done / total, f"Sending {done + 1:,} of {total:,}"))
        return stopped

    with open_log(desk) as log:
        while waiting and not stopped:
            due = _still_due(waiting, _preview(desk, setup, log, preview.wanted).drafts)
            changed, waiting = changed + len(waiting) - len(due), due
            ended, waiting = post(desk, setup, log, due, stop)
            outcomes += ended
    notes = []
    if outcomes["failed"]:
        notes.append(f"{counted(outcomes['failed'], 'message')} failed.")
    if outcomes["unknown"]:
        notes.append(f"The fate of {counted(outcomes['unknown'], 'message')} is unknown.")
    if changed:
        notes.append(f"Held back {counted(changed, 'message')}, since things have changed since the preview.")
    if untried := total - changed - outcomes.total():
        notes.append(f"Left {counted(untried, 'message')}: sending was stopped, or another sender was first.")
    summary, unsent = f"Sent {counted(outcomes['sent'], 'message')}", outcomes["failed"] + outcomes["unknown"]
    return Sent(summary=summary, sent=outcomes["sent"], unsent=unsent, notes=notes)


def send_test(desk: Desk, to: str) -> str:
    """Send a test message to a mail address or a mobile number, and say what was done."""
    setup, settings = ready_setup(desk), desk.settings
    channel: Channel = "mail" if "@" in to else "sms"
    if channel not in setup.channels:
        raise DispatchError(f"No {'mail server' if channel == 'mail' else 'SMS gateway'} is set up.")
    try:
        recipient = mail_address(to) if channel == "mail" else mobile_number(to, setup.country)
        with (
            speaking(settings.language),
            closing(carrier_of(channel, setup, settings.business_name or "")) as way,
        ):
            way.send(recipient, *trial_message(settings))
    except NoRecipientError as error:
        raise DispatchError(f"The recipient {error}.") from None
    except NotSentError as error:
        raise DispatchError(str(error)) from None
    return f"Sent a test message to {recipient}"


def obstacle_to(desk: Desk, kind: Kind, date: str) -> str | None:
    """Say why no message of this kind can go for that date."""
    if is_over(desk, date):
        return f"{date} is over, and no message is sent about a past date."
    if sample_delivery_ids(desk.db, date):
        return f"{date} has sample data, and no message is sent about that."
    if kind == "link" and not desk.settings.public_url:
        return "Drivers' links need the setting public_url: the address at which phones reach the pages."
    return None


def _preview(
    desk: Desk, setup: Setup, log: MessageLog, wanted: Iterable[Wanted], *, strict: bool = False
) -> Preview:
    """If it is `strict`, an id that the date does not have is refused."""
    settings, preview = desk.settings, Preview(list(wanted))
    with desk.read():
        for each in preview.wanted:
            if obstacle := obstacle_to(desk, each.kind, each.date):
                preview.notes.append(obstacle)
                continue
            drafter = Drafter(desk, setup, log, each.date, again=each.again)
            if strict:
                _check_ids(drafter, each)
            preview.drafts += drafter.drafts(each.kind, each.only or None)
            preview.left_out += drafter.left_out
            preview.told_before += drafter.told_before
    base = (settings.public_url or "").rstrip("/")
    preview.messages = [
        draft.worded(f"{base}/{'r' if draft.row.kind == 'link' else 'd'}/…") for draft in preview.drafts
    ]
    preview.notes += reach_warnings(settings) if base else [_NO_LINK]
    return preview


def _check_ids(drafter: Drafter, wanted: Wanted) -> None:
    known = drafter.reading.routes if wanted.kind == "link" else drafter.reading.deliveries
    for name in wanted.only or ():
        if name not in known:
            raise unknown("route of the vehicle" if wanted.kind == "link" else "order", name, known)


def _still_due(previewed: list[Draft], now: list[Draft]) -> list[Draft]:
    """Return the previewed drafts that would be made again now, with a range that is much the same."""

    def gist(draft: Draft) -> MessageRow:
        return draft.row._replace(told_from=None, told_to=None, follows=0)

    def end_s(draft: Draft) -> int:
        return to_seconds(draft.row.told_to or "00:00")

    fresh = {gist(draft): draft for draft in now}
    return [
        draft._replace(row=draft.row._replace(follows=same.row.follows), replaces=same.replaces)
        for draft in previewed
        if (same := fresh.get(gist(draft))) and abs(end_s(same) - end_s(draft)) <= _SAME_RANGE_S
    ]
