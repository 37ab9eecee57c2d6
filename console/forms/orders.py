"""An order's form. What neither the order nor its day uses is folded away."""

from collections.abc import Iterable
from dataclasses import replace

from console.day import Day
from console.entries import Amount, Clock, Entry, Location, Names, NewDetail, Number, Part, Windows
from dispatch.core.errors import some
from dispatch.records.models import Delivery

_PICKUP = [
    Entry("pickup_address", "Pickup address"),
    Location("pickup_location", "Pickup location", "coordinates or a map link; else found by address"),
    Windows("pickup_window", "Pickup window", "any time; or 9-12, after 11:00"),
    Number("pickup_service_min", "Pickup (min)", "as in the settings"),
]


def order_entries(day: Day, order: Delivery | None = None) -> list[Entry]:
    def if_used(entry: Entry) -> Entry:
        return entry.folded_unless(entry.names()[0] in day.board.used)

    def names(whole: str, usual: Iterable[str] = ()) -> list[str]:
        return list(dict.fromkeys([*usual, *(getattr(order, whole, None) or ())]))

    collected, labels = day.board.names("collect"), [] if order else day.board.names("details")
    mixed = {*day.board.kinds, order.kind if order else "delivery"} != {"delivery"}
    dimensions = names("amounts", day.dimensions)
    return [
        Entry("customer", "Customer"),
        Entry("kind", "Kind", choices=["delivery", "pickup", "shipment"]).folded_unless(mixed),
        *(replace(entry, only_if=("kind", "shipment")).folded_unless(mixed) for entry in _PICKUP),
        Entry("address", "Address"),
        Location("location", "Location", "coordinates or a map link; else found by address"),
        Windows("window", "Window", "any time; or 9-12, 14:00-16:30"),
        Number("weight_kg", "Weight (kg)", "unknown"),
        Number("units", "Units", "as in the settings"),
        *(Amount.of("amounts", name, f"Amount ({name})", "none") for name in dimensions),
        *(
            Amount.of(
                "collect", name, f"Collect ({name})", "nothing comes back", folded=name not in collected
            )
            for name in names("collect", ["units", "kg", *dimensions])
        ),
        Number("service_min", "Service (min)", "as in the settings"),
        Entry("phone", "Phone"),
        Entry("notes", "Notes", "printed on the route sheet"),
        *(Part.of("details", label, label) for label in names("details", labels)),
        NewDetail("details", "New detail", "for the driver, such as COD: 62.80", folded=True),
        if_used(Entry("email", "Email")),
        if_used(Number("priority", "Priority", "0; a higher one is the last to be left out")),
        if_used(Names("skills", "Skills", "that the vehicle needs, such as cold")),
        if_used(Entry("pinned_vehicle_id", "Only on vehicle", f"any; or {some(day.vehicles, 3)}")),
        if_used(Entry("preferred_vehicle_id", "Usual vehicle", "none")),
        if_used(Entry("depot_id", "From depot", f"any; or {some(day.depots, 3)}")),
        if_used(Clock("ready_at", "Ready at", "the start of the day")),
        if_used(Entry("account", "Account")),
        *(Part.of("office_details", label, label, folded=True) for label in names("office_details")),
    ]
