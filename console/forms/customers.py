"""An order's form that completes a known customer's name, and then fills in what is theirs."""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace

from console import entries
from console.entries import Entry
from console.shell import Shell
from console.widgets.form import Completion, Field
from dispatch.records.customers import KnownCustomers
from dispatch.records.models import Window

_HINT = "→ completes a known one"


async def completing(console: Shell, form: Sequence[Entry], **start: str) -> list[Field]:
    known = await console.reader(KnownCustomers)

    def theirs(name: str) -> dict[str, str]:
        fields = known.fields_of(name)
        fields = {"window_start": None, "window_end": None} | fields
        windows = [Window(**window) for window in fields.pop("windows", None) or ()]
        record = SimpleNamespace(**fields, windows=windows, pickup_windows=None)
        return {entry.name: text for entry in form if (text := entry.shown(record))}

    completion = Completion(known.names, theirs)
    return [
        replace(field, completion=completion, hint=_HINT)
        if field.name == "customer" and known.names
        else field
        for field in entries.fields(form, **start)
    ]
