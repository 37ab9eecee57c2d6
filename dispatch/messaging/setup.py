"""How messages are sent: the mail server, the SMS gateway, and the kinds that go by themselves.

All of it is kept in a file beside the database, so that no backup holds a password, and no undo or restore
switches anything on.
"""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, SecretStr, ValidationError, field_serializer

from data.messaging.log import Channel, Kind
from data.messaging.secrets import read_secrets, write_secrets
from data.store.location import beside
from dispatch.core.arguments import Input, Positive, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, store_errors, unknown
from dispatch.core.validation import refusal, validated
from dispatch.messaging.recipients import NoRecipientError, country_code, mail_address
from dispatch.reporting.sharing import is_own_host

__all__ = ["KINDS", "Kind", "Setup", "change_setup", "read_setup", "ready_setup"]

KINDS: dict[Kind, str] = {
    "day": "Day and range",
    "on_its_way": "On its way",
    "delay": "Delay",
    "failure": "Failed visit",
    "link": "Driver's link",
}
_HOST = re.compile(r"([a-z\d_-]{1,63}\.)*[a-z\d_-]{1,63}\.?|[a-f\d]*:[a-f\d]*:[a-f\d:]*", re.IGNORECASE)


def _sender(text: str) -> str:
    try:
        return mail_address(text)
    except NoRecipientError:
        raise ValueError("should be one mail address, such as office@example.com") from None


def _time_of_day(text: str) -> str:
    if not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", text, re.ASCII):
        raise ValueError("should be a time of day, such as 18:00")
    return text.zfill(5)


_TimeOfDay = Annotated[Text, AfterValidator(_time_of_day)]


class Setup(Input):
    model_config = ConfigDict(hide_input_in_errors=True)

    mail_server: Text | None = None
    mail_security: Literal["starttls", "tls", "none"] = "starttls"
    mail_port: Annotated[Positive, Field(lt=2**16)] | None = None  # by default the usual one for the security
    mail_from: Annotated[Text, AfterValidator(_sender)] | None = None
    mail_user: Text | None = None
    mail_password: SecretStr | None = None
    sms_gateway: SecretStr | None = None  # an address as Apprise takes it
    country: Annotated[Text, AfterValidator(country_code)] | None = None  # of numbers that name none
    prefer: Channel = "mail"  # for a customer who can be reached in both ways
    evening: _TimeOfDay = "18:00"  # from when tomorrow's days and links go by themselves
    quiet_from: _TimeOfDay = "21:00"
    quiet_until: _TimeOfDay = "07:00"
    automatic: dict[Kind, float] = Field(default_factory=dict)  # when each was switched on, as a timestamp

    @field_serializer("mail_password", "sms_gateway", when_used="json-unless-none")
    def _revealed(self, secret: SecretStr, info: Any) -> str:
        return secret.get_secret_value() if info.context == "file" else str(secret)

    @property
    def channels(self) -> list[Channel]:
        """Those that are set up, with the preferred one first."""
        ready: dict[Channel, object] = {"mail": self.mail_server, "sms": self.sms_gateway}
        return sorted((each for each in ready if ready[each]), key=lambda each: each != self.prefer)

    def is_quiet_at(self, time: str) -> bool:
        if self.quiet_from <= self.quiet_until:
            return self.quiet_from <= time < self.quiet_until
        return not self.quiet_until <= time < self.quiet_from


def read_setup(desk: Desk) -> Setup:
    if not desk.dispatcher:
        raise DispatchError("Only the dispatcher can send messages, or set them up.")
    with store_errors():
        stored = read_secrets(desk.path)
    try:
        return Setup() if stored is None else Setup.model_validate_json(stored)
    except ValidationError:
        file = beside(desk.path, "secrets")
        raise DispatchError(f"The file {file} is damaged. Delete it, and set messages up again.") from None


def ready_setup(desk: Desk) -> Setup:
    """Return the set-up, or refuse if nothing can be sent with it."""
    if not (setup := read_setup(desk)).channels:
        raise DispatchError("Nothing can be sent yet. First set up a mail server or an SMS gateway.")
    if not desk.settings.business_name:
        raise DispatchError("Every message names your business. First give the setting business_name.")
    return setup


def change_setup(desk: Desk, /, on: Iterable[str] = (), off: Iterable[str] = (), **given: Any) -> Setup:
    """Change the fields given, and switch automatic kinds on or off. Empty text brings back a default."""
    before = read_setup(desk)
    values = dict(before)
    if any(given.get(name, values[name]) != values[name] for name in ("mail_server", "mail_user")):
        values["mail_password"] = None  # it must not go to another server
    values |= given | {"automatic": _switched(desk, before, on, off)}
    setup = validated(Setup, {name: value for name, value in values.items() if value not in (None, "")})
    if faults := _mail_faults(setup) | _sms_faults(setup):
        raise refusal(faults)
    if not setup.channels:
        if setup.automatic.keys() - before.automatic.keys():
            raise DispatchError("Set up a mail server or an SMS gateway before you switch a message on.")
        setup.automatic = {}
    with store_errors():
        write_secrets(desk.path, setup.model_dump_json(indent=2, context="file").encode())
    return setup


def _switched(desk: Desk, setup: Setup, on: Iterable[str], off: Iterable[str]) -> dict[Kind, float]:
    on, off = set(on), set(off)
    for name in sorted((on | off) - KINDS.keys()):
        raise unknown("kind of message", name, KINDS)
    wanted = (kind for kind in KINDS if kind not in off and (kind in on or kind in setup.automatic))
    return {kind: setup.automatic.get(kind, desk.now().timestamp()) for kind in wanted}


def _mail_faults(setup: Setup) -> dict[str, str]:
    if not setup.mail_server:
        return {}
    if not _HOST.fullmatch(setup.mail_server):  # it is not quoted, since a pasted address may hold a password
        return {"mail_server": "should be only the server's name, such as mail.example.com."}
    faults = {} if setup.mail_from else {"mail_from": "is required: the address that your mail comes from."}
    password = setup.mail_password and setup.mail_password.get_secret_value()
    if setup.mail_user and not password:
        faults["mail_password"] = "is required with a user, and again when the user or the server changes."
    elif password and not setup.mail_user:
        faults["mail_user"] = "is required with a password."
    elif password and not f"{setup.mail_user}{password}".isascii():
        faults["mail_password"] = "and the user may have only ASCII characters. Ask for an app password."
    elif password and setup.mail_security == "none" and not is_own_host(setup.mail_server):
        faults["mail_security"] = "should be starttls or tls: the password would cross the network readable."
    return faults


def _sms_faults(setup: Setup) -> dict[str, str]:
    if not setup.sms_gateway:
        return {}
    if not setup.country:
        return {"country": "is required for SMS, to read phone numbers: such as CH."}
    from dispatch.messaging.sms import fault_of_gateway

    fault = fault_of_gateway(setup.sms_gateway, setup.country)
    return {"sms_gateway": fault} if fault else {}
