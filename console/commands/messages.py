"""`routedesk messages`."""

import sys
from collections.abc import Iterable
from getpass import getpass
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, Parameter

from console.commands.options import Flag, Repeated, typed_date
from dispatch.core.errors import DispatchError

if TYPE_CHECKING:
    from dispatch.core.desk import Desk
    from dispatch.messaging.oversight import MessageRow
    from dispatch.messaging.sending import Preview

messages = App(name="messages", help="Send mail and SMS to customers and drivers.", help_format="plaintext")

Kind = Literal["day", "on_its_way", "delay", "failure", "link"]
Kinds = Annotated[list[Kind] | None, Parameter(negative="", consume_multiple=True)]


@messages.command
def setup(
    *,
    mail_server: str | None = None,
    mail_security: Literal["starttls", "tls", "none"] | None = None,
    mail_port: str | None = None,
    mail_from: str | None = None,
    mail_user: str | None = None,
    ask_password: Flag = False,
    ask_gateway: Flag = False,
    country: str | None = None,
    prefer: Literal["mail", "sms"] | None = None,
    on: Kinds = None,
    off: Kinds = None,
    evening: str | None = None,
    quiet_from: str | None = None,
    quiet_until: str | None = None,
) -> None:
    """Change how messages are sent, and show it. An empty value removes what was set.

    Parameters
    ----------
    mail_server
        The name of the SMTP server.
    mail_security
        By default starttls.
    mail_port
        By default 587, or 465 with tls, or 25 with none.
    mail_from
        The address that your mail comes from.
    mail_user
        The user, if the server wants one.
    ask_password
        Ask for the mail password, or read it as a line of standard input.
    ask_gateway
        The same for the Apprise address of the SMS gateway, which holds its token.
    country
        The country of phone numbers that name none, such as CH.
    prefer
        For a customer who can be reached in both ways. By default mail.
    on
        Send these kinds by themselves, while the pages are served.
    off
        Send these kinds only by hand.
    evening
        From when tomorrow's days and links go by themselves. By default 18:00.
    quiet_from
        From when nothing goes by itself. By default 21:00.
    quiet_until
        By default 07:00. The same time for both means no quiet hours.
    """
    from dispatch.core.desk import Desk
    from dispatch.messaging.oversight import outbox
    from dispatch.messaging.setup import change_setup, read_setup

    options = {
        "mail_server": mail_server,
        "mail_security": mail_security,
        "mail_port": mail_port,
        "mail_from": mail_from,
        "mail_user": mail_user,
        "country": country,
        "prefer": prefer,
        "evening": evening,
        "quiet_from": quiet_from,
        "quiet_until": quiet_until,
        "mail_password": _secret("Mail password") if ask_password else None,
        "sms_gateway": _secret("SMS gateway") if ask_gateway else None,
    }
    given = {name: value for name, value in options.items() if value is not None}
    with Desk.open() as desk:
        now = change_setup(desk, on or (), off or (), **given) if given or on or off else read_setup(desk)
        for name, value in (dict(now) | {"automatic": ", ".join(now.automatic)}).items():
            print(f"{name.replace('_', ' '):15}{value or '-'}")
        if stalled := outbox(desk).stalled:
            print(stalled)


@messages.command
def test(to: str, /) -> None:
    """Send a test message to your own mail address or mobile number."""
    from dispatch.core.desk import Desk
    from dispatch.messaging.sending import send_test

    with Desk.open() as desk:
        print(send_test(desk, to))


@messages.command
def send(kind: Kind, date: str = "today", /, *, only: Repeated = None, yes: Flag = False) -> int:
    """Show the messages of one kind that are due, and send them if you agree.

    Parameters
    ----------
    kind
        What to tell: customers their day, on_its_way, a delay or a failure, or drivers their link.
    date
        The day, such as 2026-08-30, tomorrow or fri.
    only
        Only this order, or for a link this vehicle. May be repeated.
    yes
        Send without being asked.
    """
    from dispatch.core.desk import Desk
    from dispatch.messaging.sending import preview_messages

    with Desk.open() as desk:
        return _send(desk, preview_messages(desk, kind, typed_date(date, desk), only), yes)


@messages.command(name="list")
def list_(date: str | None = None, /) -> None:
    """List a date's messages, or else those that failed or are of unknown fate."""
    from dispatch.core.desk import Desk
    from dispatch.messaging.oversight import fate, list_messages, outbox

    with Desk.open() as desk:
        unsent, stalled = outbox(desk)
        rows = list_messages(desk, typed_date(date, desk)) if date else unsent
    for row in rows:
        print(f"{row.id:>5}  {row.at[:16].replace('T', ' ')}  {fate(row):12}  {row.kind:10}  {_whom(row)}")
        if row.cause:
            print(f"{'':7}{row.cause}")
    if not rows:
        print("No message has been sent about that date." if date else "No message needs you.")
    if stalled:
        print(stalled)


@messages.command
def again(*ids: int, yes: Flag = False) -> int:
    """Send the listed messages with these numbers again, as things stand now; by default all that failed.

    Parameters
    ----------
    yes
        Send without being asked.
    """
    from dispatch.core.desk import Desk
    from dispatch.messaging.oversight import outbox
    from dispatch.messaging.sending import preview_again

    with Desk.open() as desk:
        wanted = ids or [row.id for row in outbox(desk).unsent if row.state == "failed"]
        return _send(desk, preview_again(desk, wanted), yes)


@messages.command
def dismiss(first: int, /, *more: int) -> None:
    """Take the messages with these numbers off the list, without sending them."""
    from dispatch.core.desk import Desk
    from dispatch.messaging.oversight import dismiss_messages

    with Desk.open() as desk:
        print(dismiss_messages(desk, [first, *more]))


def _send(desk: "Desk", preview: "Preview", agreed: bool) -> int:
    """Show the preview, and send it if that is agreed. The status is 1 if a message did not go."""
    from console.commands.progress import progress_line
    from dispatch.messaging.sending import send_messages

    for row in preview.messages:
        print(f"{_whom(row)}\n    {row.text}")
    _print(f"{_named(each.name, each.person)} {each.cause}." for each in preview.left_out)
    _print([*preview.notes, f"{preview.summary}."])
    if not preview.messages:
        return 0
    if not agreed and not (sys.stdin.isatty() and input("Send? [y/N] ").strip().lower() in ("y", "yes")):
        print("Nothing was sent. To send without being asked, add --yes.")
        return 0
    with progress_line(desk):
        sent = send_messages(desk, preview)
    _print([f"{sent.summary}.", *sent.notes])
    if sent.unsent:
        print("`routedesk messages list` says why.")
    return int(bool(sent.unsent))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def _named(name: str, person: str | None) -> str:
    return f"{name} ({person})" if person else name


def _whom(row: "MessageRow") -> str:
    return f"{_named(row.name, row.person)}, to {row.recipient}"


def _secret(what: str) -> str:
    """Ask for it unseen. As an option, it would stay in the shell's history."""
    if sys.stdin.isatty():
        return getpass(f"{what}: ")
    if not (line := sys.stdin.readline()):
        raise DispatchError(f"{what}: standard input has no line for it.")
    return line.rstrip("\r\n")
