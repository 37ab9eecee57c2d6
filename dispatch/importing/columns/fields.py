"""The fields that a column can hold, in their groups."""

import re
from typing import Literal

from data.records.fields import MAPPING_TYPES
from dispatch.importing.columns.rules import DECLARATIONS, fields_of
from dispatch.importing.values import numbers
from dispatch.importing.vocabulary import Kind
from dispatch.records.standing import CALENDAR

Keeping = Literal["details", "office_details"]  # as text, for the driver or for the office

KEEPINGS = ("details", "office_details")
GOODS = ("collected", "returned")  # of a result
UNUSED = "unused"
PREFIXES = ("pickup_", "billing_", "start_", "end_")  # of a place or a time that is not the stop's own
ADDRESS_PARTS = ("address", "house_number", "address2", "postcode", "city", "region", "street_type")
PLACE = (*ADDRESS_PARTS, "lat", "lon", "location")
PICKUP_PLACES = ("pickup_address", "pickup_lat", "pickup_location")
WINDOW_FIELDS = ("windows", "window_start", "window_end")
ORDER_STATES = (
    *("status", "payment_status", "method"),
    *("cancelled", "fulfilled", "is_depot", "is_wanted", "on_hold"),
)
ITEM_STATES = ("item_status", "needs_shipping")
_UNITS = {
    "kg": numbers.KILOGRAMS,
    "t": {unit: size / 1000 for unit, size in numbers.KILOGRAMS.items()},
    "min": numbers.MINUTES,
    "m": numbers.METRES,
    "m3": numbers.CUBIC_METRES,
    "km": numbers.KILOMETRES,
}


def split_field(field: str | None) -> tuple[str, str]:
    """Its prefix, if any, and the rest."""
    prefix = next((prefix for prefix in PREFIXES if (field or "").startswith(prefix)), "")
    return prefix, (field or "").removeprefix(prefix)


def units_of(field: str) -> numbers.Units:
    ending = field.replace(".", "_").rpartition("_")[2]
    return {} if field.startswith("cost_") else _UNITS.get(ending, {})


def is_field(kind: Kind, name: str) -> bool:
    """Return whether a column can be read as this, which may be a key of a mapping, as `amounts.kegs` is."""
    whole, _, key = name.partition(".")
    if name in choices_for(kind):
        return True
    field = DECLARATIONS[kind].get(whole)
    if not field or field.type not in MAPPING_TYPES or field.type == "details":
        return False
    return bool(key if field.type == "quantities" else re.fullmatch(r"\w{1,30}", key))


def choices_for(kind: Kind) -> list[str]:
    if kind == "standing_orders":
        return [*CALENDAR, *(name for name in choices_for("deliveries") if name not in ("date", *CALENDAR))]
    in_one_cell = GOODS if kind == "results" else ()
    return [*(KEEPINGS if kind == "deliveries" else ()), *fields_of(kind), *in_one_cell]
