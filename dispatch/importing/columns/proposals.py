"""The question about a column in doubt, and which of its readings is proposed."""

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import ADDRESS_PARTS, KEEPINGS, UNUSED
from dispatch.importing.values.states import is_closed, is_ticked, mentions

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
    "cash_received": "the cash that was received",
    "product": "the products",
    "skills": "what the vehicle or its crew must have",
    "profile": "the kind of vehicle: a row with an unknown kind is rejected",
    "location": "the latitude and longitude",
    "lat": "the latitude",
    "lon": "the longitude",
}


def ask_about(layout: Layout, column: Column, doubt: str, *fields: str) -> None:
    """The likeliest field comes first. The answer comes back as a correction of that column."""
    as_text = KEEPINGS if layout.has_orders else (UNUSED,)
    if _is_rash(layout, column, fields[0]):
        fields = (as_text[0] if fields[0].startswith("window") else as_text[-1], *fields)
    options = {name: _LABELS.get(name, name.replace("_", " ")) for name in (*fields, *as_text)}
    samples = "; ".join(value[:30] for value in column.profile.values[:3])
    example = f" (such as {samples})" if samples else ""
    question = f"Column '{column.header}'{example} {doubt}. What does it hold?"
    layout.answers.ask(f"column:{column.header}", question, options, f"{column.header} ({samples[:24]})")
    column.field, column.settled, column.candidate = None, True, fields[0]


def _is_rash(layout: Layout, column: Column, field: str) -> bool:
    """Accepted unread, that field would send orders elsewhere or keep them out, on too little evidence."""
    words = column.words
    if field.removeprefix("pickup_") in (*ADDRESS_PARTS, "date") and words.says("billing"):
        return True
    if field == "date":
        return layout.last_day(column) < layout.day.isoformat()
    if field == "pickup_address":
        return layout.is_shop_export or not words.has("pickup", "collect")
    if field == "address" and not (column.field and words.understood):
        others = (each for each in layout.columns if each is not column)
        return not words.has("shipping") and any(map(_is_plain_address, others))
    if column.field:  # its header or its place speaks for it
        return False
    if field.startswith("window"):
        whole = layout.filled("windows") or (layout.filled("window_start") and layout.filled("window_end"))
        return whole and not words.has("window", "second", "third")
    if field == "status":
        closed = list(filter(is_closed, column.profile.values))  # "Done" may be said of the packing
        return bool(closed) and not words.has("status") and all(mentions(each, "vague") for each in closed)
    if field in ("cancelled", "fulfilled", "on_hold"):
        of_something_else = words.has("item", "parcels", "door") or mentions(column.header, "vague")
        unclear = not (words.understood or column.profile.marks)
        return of_something_else or unclear or (len(column.cells) > 1 and all(map(is_ticked, column.cells)))
    return False


def _is_plain_address(column: Column) -> bool:
    read = column.field == "address" and column.words.understood
    return (read or {"shipping", "address"} <= column.words.roles) and column.profile.addresses
