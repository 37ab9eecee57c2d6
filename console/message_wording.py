"""Mail and SMS as the console describes them."""

from console.themes import BAD, GOOD, MUTED, WARN
from console.widgets.text import Line
from dispatch.core.wording import counted
from dispatch.messaging.oversight import MessageRow, Outbox, fate

_TONES = {"sent": GOOD, "sending": WARN, "failed": f"bold {BAD}", "unknown": f"bold {WARN}"}


def messages_in_brief(outbox: Outbox) -> str:
    """Return a few words for the title line, or none if all is well."""
    if outbox.unsent:
        return f"{len(outbox.unsent):,} not sent"
    return "not sending" if outbox.stalled else ""


def troubles(outbox: Outbox) -> list[Line]:
    lines: list[Line] = [(outbox.stalled, WARN)] if outbox.stalled else []
    if outbox.unsent:
        count = counted(len(outbox.unsent), "message")
        lines.append((f"{count} failed, or may have. Press m to see why, and to send again.", BAD))
    return lines


def fate_of(row: MessageRow) -> Line:
    return fate(row), MUTED if row.settled else _TONES[row.state]
