"""The fields that a column can hold, in their groups."""

import re
from typing import Literal

from dispatch.importing.columns.rules import fields_of
from dispatch.importing.values import numbers
from dispatch.importing.vocabulary import Kind
from dispatch.records.standing import CALENDAR

Keeping = Literal["details", "office_details"]  # as text, for the driver or for the office

KEEPINGS = ("details", "office_details")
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


def split_field(field: str | None) -> tuple[str, str]:
    """Its prefix, if any, and the rest."""
    prefix = next((prefix for prefix in PREFIXES if (field or "").startswith(prefix)), "")
    return prefix, (field or "").removeprefix(prefix)


def units_of(field: str) -> numbers.Units:
    ending = field.replace(".", "_").rpartition("_")[2]
    known = {"kg": numbers.KILOGRAMS, "min": numbers.MINUTES, "m3": numbers.CUBIC_METRES}
    return numbers.KILOMETRES if field == "max_km" else known.get(ending, {})


def is_field(kind: Kind, name: str) -> bool:
    """Also a dimension of the user's own, such as `amounts.kegs`."""
    choices, own = choices_for(kind), re.fullmatch(r"(amounts|collect|capacities)\.\w{1,30}", name)
    return name in choices or bool(own and f"{own[1]}.m3" in choices)


def choices_for(kind: Kind) -> list[str]:
    if kind == "standing_orders":
        return [*CALENDAR, *(name for name in choices_for("deliveries") if name != "date")]
    return [*(KEEPINGS if kind == "deliveries" else ()), *fields_of(kind)]
