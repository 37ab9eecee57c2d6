"""What a mail server and an SMS gateway have in common."""

from collections.abc import Iterable
from typing import Literal, Protocol

from dispatch.core.arguments import clean_text

PATIENCE_S = 20.0  # for each answer of a server
_REPLY_CHARS = 200


class NotSentError(Exception):
    """A message that `failed` certainly did not go out. One whose state is `unknown` may have.

    After an `outage`, the next message would fare no better. The text never holds a secret.
    """

    def __init__(self, state: Literal["failed", "unknown"], cause: str, *, outage: bool = False) -> None:
        super().__init__(cause)
        self.state, self.outage = state, outage


class Carrier(Protocol):
    def send(self, recipient: str, subject: str, text: str) -> None:
        """Hand one message over for one recipient, or raise `NotSentError`."""

    def close(self) -> None: ...


def quoted(reply: str, secrets: Iterable[str]) -> str:
    """Return a server's words as one short line, without the secrets that they may repeat."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        reply = reply.replace(secret, "…")
    return clean_text(reply)[:_REPLY_CHARS].rstrip(".")
