"""The forms of a vehicle and a depot. What no vehicle of the fleet uses is folded away."""

from dataclasses import replace

from console.day import Day
from console.entries import Entry, Location, Period
from console.forms.declared import entry_for, parts_for, with_examples
from dispatch.core.errors import some
from dispatch.records.fields.declarations import DEPOT_DECLARATIONS, MAPPING_TYPES, VEHICLE_DECLARATIONS

_SHIFT = Period("shift", "Shift", "as in the settings; or 8-17, 22:00-06:00")
_AWAY = "the depot; or an address, coordinates, a map link"
FOR_ONE_DATE = [
    _SHIFT,
    replace(entry_for(VEHICLE_DECLARATIONS["driver"]), hint="the usual one"),
    *(entry_for(VEHICLE_DECLARATIONS[name]).folded_unless(False) for name in ("phone", "email", "language")),
    *(entry_for(VEHICLE_DECLARATIONS[name]) for name in ("max_work_min", "max_trips", "crew", "active")),
]


def vehicle_entries(day: Day, today: str) -> list[Entry]:
    """Return the everyday entries, and then those of all other fields."""

    def entry(name: str) -> Entry:
        plain = entry_for(VEHICLE_DECLARATIONS[name], today, day.settings.currency)
        if name.startswith("cost_"):
            return replace(plain, hint=f"{getattr(day.settings, name):g}, {plain.hint}")
        return plain

    def if_used(entry: Entry) -> Entry:
        values = (getattr(vehicle, entry.names()[0]) for vehicle in day.vehicles.values())
        return entry.folded_unless(any(value is not None for value in values))

    zones = [with_examples(entry("zones"), some((zone.id for zone in day.zones), 3))] if day.zones else []
    form = [
        entry("driver"),
        replace(entry("depot_id"), choices=list(day.depots)),
        entry("profile"),
        *map(entry, ("capacity_kg", "capacity_units")),
        *parts_for(VEHICLE_DECLARATIONS["capacities"], day.dimensions),
        entry("capacities").folded_unless(False),
        _SHIFT,
        *map(entry, ("max_trips", "active", "skills")),
        *zones,
        entry("break_min"),
        Period("break", "Break between", "within six hours of work; or 12-14"),
        if_used(entry("break_after_min")),
        entry("returns_to_depot"),
        *(if_used(entry(name)) for name in ("cost_fixed", "cost_per_km", "cost_per_hour")),
        if_used(Location("start_location", "Starts at", _AWAY)),
        if_used(Location("end_location", "Ends at", _AWAY)),
    ]
    placed = {"zones", *(name for each in form for name in each.names())}
    for name, field in VEHICLE_DECLARATIONS.items():
        if name not in placed:
            if field.type in MAPPING_TYPES:
                form += parts_for(
                    field, (key for each in day.vehicles.values() for key in getattr(each, name) or ())
                )
            form.append(if_used(entry(name)))
    return form


def depot_entries(day: Day, today: str) -> list[Entry]:
    name, *others = (
        entry_for(field, today, day.settings.currency)
        for field in DEPOT_DECLARATIONS.values()
        if field.name not in ("lat", "lon")
    )
    return [name, Location("location", "Location", "coordinates, a map link or a known address"), *others]
