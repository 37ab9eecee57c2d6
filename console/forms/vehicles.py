"""A vehicle's form. What no vehicle of the fleet uses is folded away."""

from console.day import Day
from console.entries import Amount, Entry, Flag, Location, Names, NewAmount, Number, Period
from console.widgets.form import YES_NO
from dispatch.core.errors import some

_SHIFT = Period("shift", "Shift", "as in the settings; or 8-17, 22:00-06:00")
_WORK = Number("max_work_min", "Most work (min)", "the whole shift")
_TRIPS = Number("max_trips", "Trips a day", "1")
_AVAILABLE = Flag("active", "Available", choices=YES_NO)
FOR_ONE_DATE = [_SHIFT, Entry("driver", "Driver", "the usual one"), _WORK, _TRIPS, _AVAILABLE]


def vehicle_entries(day: Day) -> list[Entry]:
    def if_used(entry: Entry) -> Entry:
        return entry.folded_unless(any(map(entry.shown, day.vehicles.values())))

    settings, money = day.settings, f" ({day.settings.currency})" * bool(day.settings.currency)
    return [
        Entry("driver", "Driver"),
        Entry("depot_id", "Depot", choices=list(day.depots)),
        Number("capacity_kg", "Capacity (kg)", "no limit"),
        Number("capacity_units", "Capacity (units)", "no limit"),
        *(Amount.of("capacities", name, f"Capacity ({name})", "no limit") for name in day.dimensions),
        NewAmount("capacities", "Other capacity", "such as 8 m3, or 6 pallets", folded=True),
        _SHIFT,
        _TRIPS,
        _AVAILABLE,
        Names("skills", "Skills", "such as cold, lift"),
        *[Names("zones", "Zones", f"anywhere; or {some((zone.id for zone in day.zones), 3)}")]
        * bool(day.zones),
        Number("break_min", "Break (min)", "none"),
        Period("break", "Break between", "any time in the shift; or 12-14"),
        Flag("returns_to_depot", "Returns to depot", choices=YES_NO),
        if_used(Number("cost_fixed", f"Cost a day{money}", f"{settings.cost_fixed:g}, as in the settings")),
        if_used(Number("cost_per_km", f"Cost a km{money}", f"{settings.cost_per_km:g}, as in the settings")),
        if_used(
            Number("cost_per_hour", f"Cost an hour{money}", f"{settings.cost_per_hour:g}, as in the settings")
        ),
        if_used(Location("start_location", "Starts at", "the depot; or an address, coordinates, a map link")),
        if_used(Location("end_location", "Ends at", "the depot; or an address, coordinates, a map link")),
        if_used(_WORK),
        if_used(Number("max_stops", "Most stops", "no limit")),
        if_used(Number("max_km", "Most km", "no limit")),
        if_used(Number("speed_factor", "Speed factor", "1; 0.8 is a fifth slower")),
    ]
