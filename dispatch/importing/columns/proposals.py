"""The question about a column in doubt, and which of its readings is proposed."""

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import ADDRESS_PARTS, KEEPINGS, UNUSED

_LABELS = {
    "details": "only text, for the driver",
    "office_details": "only text, for the office",
    UNUSED: "nothing: leave it out",
    "date": "the day of delivery",
    "windows": "the time of delivery",
    "window_start": "the earliest time",
    "window_end": "the latest time",
    "windows_2": "a second window",
    "window_start_2": "the start of a second window",
    "window_end_2": "the end of a second window",
    "ready_at": "when the goods are ready",
    "service_min": "the minutes at the door",
    "address": "where to deliver",
    "pickup_address": "where to collect the goods first",
    "weight_kg": "the weight in kg",
    "units": "the number of parcels",
    "amounts.m3": "the volume in m³",
    "collect.units": "the number of empties to collect",
    "collect.kg": "the weight to collect, in kg",
    "amounts.pallets": "the number of pallets",
    "customer": "the recipient's name",
    "city": "the town",
    "id": "the order's number",
    "cancelled": "a mark on cancelled orders",
    "fulfilled": "a mark on delivered orders",
    "on_hold": "a mark on orders to leave out",
    "method": "the shipping method, such as collection by the customer",
    "status": "the order's status",
    "payment_status": "the state of the sale: only cancelled and failed orders are left out",
    "weight_unit": "the unit of the weight",
    "is_wanted": "a mark on the orders to deliver",
    "address2": "a part of the address",
    "preferred_vehicle_id": "the vehicle to prefer",
    "kind": "whether it is a delivery or a pickup",
}


def ask_about(layout: Layout, column: Column, doubt: str, *fields: str) -> None:
    """The likeliest field comes first. The answer comes back as a correction of that column."""
    as_text = KEEPINGS if layout.has_orders else (UNUSED,)
    if _is_rash(layout, column, fields[0]):
        fields = (as_text[-1], *fields)
    options = {name: _LABELS.get(name, name.replace("_", " ")) for name in (*fields, *as_text)}
    samples = "; ".join(value[:30] for value in column.profile.values[:3])
    example = f" (such as {samples})" if samples else ""
    question = f"Column '{column.header}'{example} {doubt}. What does it hold?"
    layout.answers.ask(f"column:{column.header}", question, options, f"{column.header} ({samples[:24]})")
    column.field, column.settled, column.candidate = None, True, fields[0]


def _is_rash(layout: Layout, column: Column, field: str) -> bool:
    if field.removeprefix("pickup_") in (*ADDRESS_PARTS, "date") and column.words.says("billing"):
        return True
    shipped = any(
        {"shipping", "address"} <= each.words.roles and each.profile.streets for each in layout.columns
    )
    return field == "address" and shipped and not column.words.has("shipping") and not column.field
