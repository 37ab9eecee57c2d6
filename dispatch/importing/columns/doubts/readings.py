"""A reading is certain if its header is understood whole, its values suit it and it has no rival."""

import re
from collections.abc import Iterator

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.doubts.gaps import suits
from dispatch.importing.columns.fields import ADDRESS_PARTS, WINDOW_FIELDS
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.columns.rules import fits
from dispatch.importing.columns.subjects.ids import doors_of

_HARMLESS = ("phone", "email")
_OWNERS = {
    "order",
    "stop",
    "docket",
    "shipping",
    "parcels",
    "pallets",
    "total",
    "gross",
    "net",
    "item",
    "own",
}


def question_readings(layout: Layout) -> None:
    for column in [each for each in layout.columns if each.field and each.filled and not each.settled]:
        field = column.field or ""
        if layout.has_orders and (why := _implausible(layout, column)):
            ask_about(layout, column, why, "office_details", field)
        elif column.doubt and not field.endswith(_HARMLESS) and not field.startswith("billing_"):
            ask_about(layout, column, column.doubt, field)
        elif layout.has_orders and _strays(layout, column):
            ask_about(layout, column, "stands apart from the address that it would join", field)
        elif layout.has_orders and (rival := next(_rivals(layout, column), None)):
            # Beside its own key, a program shows people the order's number.
            if field == "id" and rival.words.has("number") and not column.words.has("number"):
                column, rival = rival, column
            ask_about(
                layout, column, f"has a rival in '{rival.header}' ({rival.profile.values[0][:30]})", field
            )


def _strays(layout: Layout, column: Column) -> bool:
    """A word such as "Unit" or "Zone" is a part of the address for certain only beside the other parts."""
    if column.field not in ("address2", "house_number") or column.words.has("address", "street", "house"):
        return False
    parts = [each for each in layout.around(column) if (each.field or each.candidate) in ADDRESS_PARTS]
    return not parts and not column.words.has("shipping")


def _implausible(layout: Layout, column: Column) -> str | None:
    field, profile = column.field or "", column.profile
    if field == "service_min" and profile.most(lambda value: re.fullmatch(r"0\d+", value)):
        return "looks like a code, and not like minutes"
    if field.startswith("window") and profile.every(lambda value: re.fullmatch(r"[0-5]", value)):
        return "looks like a count of days, and not like a time"
    if field == "units" and profile.zeros:
        return "counts nothing"
    if field not in ("id", "customer") or len(profile.values) > 3 or column is not layout.first(field):
        return None
    # A shipment has two doors, and a chain of shops has many.
    explained = layout.filled("kind") if field == "id" else column.words.has("customer", "recipient")
    if len(set(doors_of(layout))) >= 3 * len(profile.values) and all(column.cells) and not explained:
        return "is the same at many addresses"
    return None


def _rivals(layout: Layout, column: Column) -> Iterator[Column]:
    """Unused columns with other values, whose headers claim the field for the same thing."""
    field = column.field or ""
    if field not in ("id", "units", "weight_kg", "service_min", *WINDOW_FIELDS):
        return
    for other in layout.unused():
        if other.words.roles & _OWNERS != column.words.roles & _OWNERS or other.cells == column.cells:
            continue
        if field == "id":
            named = any(fit.rule.field == field for fit in fits("deliveries", other.header))
            claims = named and len(set(other.cells)) <= len(set(column.cells))
        else:
            claims = other.candidate == field
        if claims and suits(layout, other, field):
            yield other
