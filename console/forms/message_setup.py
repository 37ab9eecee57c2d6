"""The form that sets up mail and SMS. It never shows a secret, and an empty field keeps the stored one."""

from collections.abc import Mapping
from typing import Any

from console.widgets.form import YES_NO, Field
from dispatch.messaging.setup import KINDS, Setup

_REMOVE = "-"
_SECRETS = "mail_password", "sms_gateway"


def setup_fields(setup: Setup, business_name: str | None) -> list[Field]:
    def field(name: str, label: str, hint: str = "", **options: Any) -> Field:
        return Field(name, label, str(getattr(setup, name) or ""), hint, **options)

    def secret(name: str, label: str, hint: str) -> Field:
        kept = f"stored; type a new one, or {_REMOVE} to remove it"
        return Field(name, label, hint=kept if getattr(setup, name) else hint, secret=True)

    return [
        Field("business_name", "Business name", business_name or "", "every message names it"),
        field("mail_server", "Mail server", "no mail; or mail.example.com"),
        field("mail_security", "Security", choices=("starttls", "tls", "none")),
        field("mail_port", "Port", "587, or 465 with tls"),
        field("mail_from", "From address", "such as office@example.com"),
        field("mail_user", "User", "none"),
        secret("mail_password", "Password", "none"),
        secret("sms_gateway", "SMS gateway", "no SMS; or its Apprise address"),
        field("country", "Country", "of phone numbers without +, such as CH"),
        *(
            Field(kind, label, YES_NO[kind not in setup.automatic], choices=YES_NO, note="send it by itself")
            for kind, label in KINDS.items()
        ),
        field("prefer", "Prefer", choices=("mail", "sms"), note="for a customer with both", folded=True),
        field("evening", "Evening", note="from then, tomorrow's messages go", folded=True),
        field("quiet_from", "Quiet from", note="nothing goes by itself", folded=True),
        field("quiet_until", "Quiet until", folded=True),
    ]


def setup_changes(typed: Mapping[str, str]) -> dict[str, Any]:
    """Return what was changed in the form as the arguments of `change_setup`."""
    switches = {kind: typed[kind] == YES_NO[0] for kind in KINDS if kind in typed}
    return {
        name: "" if name in _SECRETS and text == _REMOVE else text
        for name, text in typed.items()
        if name in Setup.model_fields
    } | {
        "on": [kind for kind, on in switches.items() if on],
        "off": [kind for kind, on in switches.items() if not on],
    }
