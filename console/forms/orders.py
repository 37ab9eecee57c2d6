"""An order's form. What neither the order nor its day uses is folded away."""

from collections.abc import Iterable
from dataclasses import replace

from console.day import Day
from console.entries import Entry, Location
from console.forms.declared import entry_for, parts_for, with_examples
from dispatch.core.errors import some
from dispatch.records.fields.declarations import MAPPING_TYPES, ORDER_DECLARATIONS
from dispatch.records.models import Delivery

_BY_ADDRESS = "coordinates or a map link; else found by address"
_FEW_PRODUCTS = 8  # a day with no more has a line for each in every form


def order_entries(day: Day, today: str, order: Delivery | None = None) -> list[Entry]:
    """Return the everyday entries in the order of an order slip, and then those of all other fields."""
    left = dict(ORDER_DECLARATIONS)
    examples = {"pinned_vehicle_id": some(day.vehicles, 3), "depot_id": some(day.depots, 3)}

    def entry(name: str) -> Entry:
        plain = entry_for(left.pop(name), today, day.settings.currency)
        return with_examples(plain, examples[name]) if examples.get(name) else plain

    def location(prefix: str, label: str) -> Entry:
        del left[f"{prefix}lat"], left[f"{prefix}lon"]
        return Location(f"{prefix}location", label, _BY_ADDRESS)

    def parts(name: str, usual: Iterable[str] = ()) -> list[Entry]:
        keys = [*usual, *(getattr(order, name, None) or ())]
        return parts_for(ORDER_DECLARATIONS[name], keys, day.settings.units_called)

    mixed = {*day.board.kinds, order.kind if order else "delivery"} != {"delivery"}
    pickup = [entry("pickup_address"), location("pickup_", "Pickup location")]
    pickup += map(entry, ("pickup_windows", "pickup_service_min"))
    dimensions = [*day.dimensions, *(order.amounts or () if order else ())]
    collected = {part.name for part in parts_for(left["collect"], day.board.names("collect"))}
    del left["amounts"], left["collect"], left["office_details"]
    products = day.board.names("items")
    form = [
        entry("customer"),
        entry("kind").folded_unless(mixed),
        *(replace(each, only_if=("kind", "shipment")).folded_unless(mixed) for each in pickup),
        entry("address"),
        location("", "Location"),
        *map(entry, ("windows", "weight_kg")),
        replace(entry("units"), label=day.settings.units_called.capitalize()),
        *parts("amounts", dimensions),
        *(
            each.folded_unless(each.name in collected)
            for each in parts("collect", ["units", "kg", *dimensions])
        ),
        *parts("items", products if len(products) <= _FEW_PRODUCTS else ()),
        entry("items").folded_unless(products),
        entry("cash").folded_unless("cash" in day.board.used),
        *map(entry, ("service_min", "phone", "notes")),
        *parts("details", [] if order else day.board.names("details")),
        entry("details").folded_unless(False),
        entry("email").folded_unless("email" in day.board.used),
    ]
    for name, field in list(left.items()):
        if field.type in MAPPING_TYPES:
            form += parts(name, day.board.names(name))
        stated = getattr(order, name, None) not in (None, [], field.default)
        form.append(entry(name).folded_unless(stated or name in day.board.used))
    return [*form, *(each.folded_unless(False) for each in parts("office_details"))]
