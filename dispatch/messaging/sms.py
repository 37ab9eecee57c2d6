"""SMS through one of the gateways that Apprise knows.

Apprise only says whether a message went. Why it did not is in its log, which may also quote a token, so
that log is read here and goes no further.
"""

import logging
import re
import sys
import time
from contextvars import ContextVar
from typing import Any
from urllib.parse import unquote

from apprise import Apprise, NotifyBase
from apprise.plugins import url_to_dict
from pydantic import SecretStr

from dispatch.messaging import carrier
from dispatch.messaging.carrier import NotSentError, quoted
from dispatch.messaging.recipients import specimen_number
from dispatch.reporting.sharing import is_own_host

_OWN_DIGITS = 7  # the end of a number, which a gateway keeps however it writes the country
_SHORTEST_TOKEN = 4
# The errors that come before a request has left this computer.
_UNCONNECTED = {"NewConnectionError", "ConnectTimeoutError", "SSLCertVerificationError"}

_complaints: ContextVar[list[tuple[str, BaseException | None]]] = ContextVar("complaints")


def _overhear(record: logging.LogRecord) -> bool:
    """Keep a line of Apprise's log, with the error that it was handling, and let no handler have it."""
    _complaints.get([]).append((record.getMessage(), sys.exception()))
    return False


logging.getLogger("apprise").setLevel(logging.WARNING)
logging.getLogger("apprise").addFilter(_overhear)
logging.getLogger("urllib3").propagate = False  # it logs the addresses of Apprise's requests


def fault_of_gateway(address: SecretStr, country: str) -> str | None:
    """Say why this address cannot be used, without quoting it. Nothing is sent."""
    service = _service(address, specimen_number(country))
    if service is None:
        return "should be the Apprise address of an SMS gateway, with all the parts that it needs."
    if "host" in service.template_tokens and not service.secure and not is_own_host(service.host or ""):
        return "should use the gateway's encrypted scheme: its password would cross the network readable."
    return None


class Gateway:
    def __init__(self, address: SecretStr) -> None:
        self._address, self._free_at = address, 0.0

    def send(self, recipient: str, subject: str, text: str) -> None:
        service = _service(self._address, recipient)
        # Some services drop a number that they cannot use, and then write to the sender's own.
        if service is None or recipient[-_OWN_DIGITS:] not in service.url():
            raise NotSentError("failed", "The SMS gateway does not take this number.")
        time.sleep(max(0, self._free_at - time.monotonic()))
        self._free_at = time.monotonic() + service.request_rate_per_sec  # which is the seconds between two
        complaints: list[tuple[str, BaseException | None]] = []
        listening = _complaints.set(complaints)
        try:
            if service.notify(body=text):
                return
        except Exception as error:
            complaints.append(("", error))
        finally:
            _complaints.reset(listening)
        raise self._failure(complaints)

    def close(self) -> None:
        """Each message has a connection of its own, so there is nothing to close."""

    def _failure(self, complaints: list[tuple[str, BaseException | None]]) -> NotSentError:
        errors = {name for _, error in complaints for name in _names_behind(error)}
        if errors & _UNCONNECTED:
            fault = "is not to be trusted" if "SSLCertVerificationError" in errors else "cannot be reached"
            return NotSentError("failed", f"The SMS gateway {fault}.", outage=True)
        said = " ".join(line for line, _ in complaints)
        if errors or not said or re.search(r"error=50[24]\b", said):  # those come from a proxy in front of it
            return NotSentError("unknown", "The SMS gateway did not confirm the message.", outage=True)
        cause = f"The SMS gateway did not take the message: {quoted(said, self._secrets())}."
        return NotSentError("failed", cause, outage=bool(re.search(r"error=(401|429|503)\b", said)))

    def _secrets(self) -> list[str]:
        """Return every part of the address that could be a token."""
        parts = re.split(r"[:/@?&=]", self._address.get_secret_value().partition("://")[2])
        return [form for part in parts for form in (part, unquote(part)) if len(part) >= _SHORTEST_TOKEN]


def _service(address: SecretStr, recipient: str) -> NotifyBase | None:
    """Return Apprise's sender for this one number, in place of any recipients that the address names."""
    fields: dict[str, Any] | None = url_to_dict(address.get_secret_value().strip())
    if not fields:
        return None
    fields |= {"targets": [recipient], "retry": 0}
    fields |= {"overflow": "upstream", "emojis": False}  # so that the text goes whole, and as it is
    patience = {"cto": carrier.PATIENCE_S, "rto": carrier.PATIENCE_S}
    service = Apprise.instantiate(patience | fields)
    if service is None or not _sends_to_phones(service) or len(service) != 1:
        return None
    return service


def _sends_to_phones(service: NotifyBase) -> bool:
    tokens = service.template_tokens.items()
    targets = (f"{name} {token['name']}" for name, token in tokens if token.get("map_to") == "targets")
    return any("phone" in target.lower() for target in targets)


def _names_behind(error: BaseException | None) -> list[str]:
    """Return the classes of an error, and of those that led to it."""
    if error is None:
        return []
    return [*(kind.__name__ for kind in type(error).__mro__), *_names_behind(error.__context__)]
