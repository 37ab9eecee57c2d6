"""Depots and vehicles, and how a vehicle differs on a date."""

import json
from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, NamedTuple

from data.records.fields import Field, declared_fields
from data.records.weekdays import code_on
from data.store.connection import Database
from data.store.rows import IN_LIST, Amounts, from_json, json_columns, recoded, to_json, upsert

ProfileName = Literal["van", "car", "truck", "bicycle", "foot"]
LanguageCode = Literal["en", "de", "es", "fr", "it", "nl", "pt"]


class DepotRow(NamedTuple):
    id: str
    # fmt: off
    name: Annotated[str | None, Field("text", "Name")]
    lat: Annotated[float, Field("latitude", "Latitude", planned=True, always_listed=True)]
    lon: Annotated[float, Field("longitude", "Longitude", planned=True, always_listed=True)]
    load_min: Annotated[float, Field(
        "minutes", "Loading", unit="min", help="For each loading", hint="as in the settings",
        planned=True, always_listed=True,
    )] = 0
    # fmt: on
    sample: bool = False
    assumed_reload_min: float | None = None  # until `load_min` is given

    def assumed_for(self, vehicle: "VehicleRow") -> float:
        """Return the minutes assumed for each call of this vehicle. One that makes a single trip has none."""
        return (self.assumed_reload_min or 0) if vehicle.max_trips > 1 else 0


class VehicleRow(NamedTuple):
    """Times are seconds from midnight."""

    id: str
    # fmt: off
    depot_id: Annotated[str, Field("id", "Depot", planned=True, always_listed=True)]
    capacity_kg: Annotated[float | None, Field(
        "weight", "Capacity", unit="kg", hint="no limit", planned=True,
    )] = None
    capacity_units: Annotated[int | None, Field(
        "count", "Capacity", unit="units", hint="no limit", planned=True,
    )] = None
    shift_start: Annotated[int, Field("time", "Shift start", planned=True, always_listed=True)] = 8 * 3600
    shift_end: Annotated[int, Field("time", "Shift end", planned=True, always_listed=True)] = 17 * 3600
    active: Annotated[bool, Field(
        "flag", "Available", help="false: off work", planned=True, always_listed=True,
    )] = True
    driver: Annotated[str | None, Field("text", "Driver", on_sheet=True)] = None
    skills: Annotated[tuple[str, ...], Field(
        "skills", "Skills", help="Such as fridge", hint="such as cold, lift",
        planned=True, always_listed=True,
    )] = ()
    break_min: Annotated[float | None, Field(
        "minutes", "Break", unit="min", help="Taken between break_start and break_end", hint="none",
        planned=True,
    )] = None
    break_start: Annotated[int | None, Field(
        "time", "Break start", hint="with the shift", planned=True,
    )] = None
    break_end: Annotated[int | None, Field("time", "Break end", hint="with the shift", planned=True)] = None
    max_work_min: Annotated[float | None, Field(
        "minutes", "Most work", unit="min", help="In a day", hint="the whole shift", planned=True,
    )] = None
    max_trips: Annotated[int, Field(
        "positive", "Trips a day", help="Above 1, it may reload", hint="1", planned=True, always_listed=True,
    )] = 1
    returns_to_depot: Annotated[bool, Field(
        "flag", "Returns to depot", planned=True, on_sheet=True, always_listed=True,
    )] = True
    capacities: Annotated[Amounts, Field(
        "amounts", "Capacity", help='Further limits, such as {"m3": 8}', hint="no limit", planned=True,
    )] = ()
    cost_fixed: Annotated[float | None, Field(
        "money", "Cost a day", help="For a day on which it is used", hint="as in the settings", planned=True,
    )] = None
    cost_per_km: Annotated[float | None, Field(
        "money", "Cost a km", hint="as in the settings", planned=True,
    )] = None
    cost_per_hour: Annotated[float | None, Field(
        "money", "Cost an hour", hint="as in the settings", planned=True,
    )] = None
    max_stops: Annotated[int | None, Field("positive", "Most stops", hint="no limit", planned=True)] = None
    max_km: Annotated[float | None, Field(
        "number", "Most driving", unit="km", hint="no limit", limits=(("gt", 0), ("le", 100_000)),
        planned=True,
    )] = None
    speed_factor: Annotated[float, Field(
        "number", "Speed factor", help="0.8 is slower", hint="1; 0.8 is a fifth slower",
        limits=(("ge", 0.1), ("le", 5)), planned=True,
    )] = 1
    start_lat: Annotated[float | None, Field(
        "latitude", "Start latitude", help="Away from the depot, where it still loads", planned=True,
    )] = None
    start_lon: Annotated[float | None, Field("longitude", "Start longitude", planned=True)] = None
    end_lat: Annotated[float | None, Field("latitude", "End latitude", planned=True)] = None
    end_lon: Annotated[float | None, Field("longitude", "End longitude", planned=True)] = None
    zones: Annotated[tuple[str, ...], Field(
        "ids", "Zones", help="It serves only these", hint="anywhere", planned=True,
    )] = ()
    weekdays: Annotated[tuple[str, ...], Field(
        "weekdays", "Works on", help="On which it works", hint="any day; or Mon-Fri", planned=True,
    )] = ()
    weekday_shifts: Annotated[tuple[tuple[str, int, int], ...], Field(
        "shifts", "Shifts by weekday", help='Such as {"sat": "08:00-12:00"}',
        hint="none; or Sat 08:00-12:00", planned=True,
    )] = ()
    leave_at_shift_start: Annotated[bool, Field("flag", "Leaves at shift start", planned=True)] = False
    break_after_min: Annotated[float | None, Field(
        "number", "Break after", unit="min", help="The most work without a break",
        hint="360, if the break has no window", limits=(("ge", 30), ("le", 1440)), planned=True,
    )] = None
    profile: Annotated[ProfileName, Field("choice", "Profile", planned=True)] = "van"
    height_m: Annotated[float | None, Field(
        "number", "Height", unit="m", hint="usual for its profile", limits=(("gt", 0), ("le", 6)),
        planned=True,
    )] = None
    gross_weight_t: Annotated[float | None, Field(
        "number", "Gross weight", unit="t", hint="usual for its profile", limits=(("gt", 0), ("le", 100)),
        planned=True,
    )] = None
    crew: Annotated[int, Field("positive", "Crew", hint="1", planned=True, on_sheet=True)] = 1
    deliveries_first: Annotated[bool, Field(
        "flag", "Deliveries first", help="Before any pickup of a trip", planned=True,
    )] = False
    phone: Annotated[str | None, Field("text", "Driver's phone")] = None
    email: Annotated[str | None, Field("text", "Driver's email")] = None
    language: Annotated[LanguageCode | None, Field(
        "choice", "Driver's language", hint="as in the settings",
    )] = None
    # fmt: on
    sample: bool = False

    def is_on_rota(self, date: str) -> bool:
        return not self.weekdays or code_on(date) in self.weekdays

    def by_rota(self, date: str) -> "VehicleRow":
        """Return the vehicle as it usually is on that weekday."""
        row = self if self.is_on_rota(date) else self._replace(active=False)
        for weekday, start, end in self.weekday_shifts:
            if weekday == code_on(date):
                return row._replace(shift_start=start, shift_end=end)
        return row

    def driven_by(self, driver: str | None, fleet: Iterable["VehicleRow"] = ()) -> "VehicleRow":
        """Return the vehicle with that driver, and with the phone, email and language that are theirs.

        Another driver has those of the vehicle in `fleet` that they usually drive, if that leaves no doubt.
        """
        if same_driver(driver, self.driver):
            return self._replace(driver=driver)
        known = [drivers_own(row) for row in fleet if driver and same_driver(driver, row.driver)]
        own = known[0] if known and known.count(known[0]) == len(known) else NOBODYS
        return self._replace(driver=driver, **own)


def drivers_own(row: "VehicleRow | VehicleDay") -> dict[str, Any]:
    return {name: getattr(row, name) for name in NOBODYS}


def same_driver(one: str | None, other: str | None) -> bool:
    return (one or "").casefold().split() == (other or "").casefold().split()


NOBODYS: dict[str, Any] = dict.fromkeys(("phone", "email", "language"))  # the fields that follow a driver
NO_DRIVER: dict[str, Any] = {"driver": None, **NOBODYS}
DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS = declared_fields(DepotRow), declared_fields(VehicleRow)


class VehicleDay(NamedTuple):
    """What differs for one date. None means as usual."""

    date: str
    vehicle_id: str
    shift_start: int | None = None
    shift_end: int | None = None
    active: bool | None = None
    max_work_min: float | None = None
    max_trips: int | None = None
    driver: str | None = None
    crew: int | None = None
    phone: str | None = None  # of whoever drives on that date, like the email and the language
    email: str | None = None
    language: LanguageCode | None = None

    @property
    def differences(self) -> dict[str, Any]:
        return {name: value for name in DAILY_FIELDS if (value := getattr(self, name)) is not None}

    def laid_over(self, vehicle: VehicleRow, fleet: Iterable[VehicleRow]) -> VehicleRow:
        """Return the vehicle as it is on this date. `fleet` may know a stand-in's own fields."""
        return vehicle.driven_by(self.driver or vehicle.driver, fleet)._replace(**self.differences)


_JSON_COLUMNS = json_columns(VehicleRow)
DAILY_FIELDS = VehicleDay._fields[2:]


class Outage(NamedTuple):
    vehicle_id: str
    since: str
    until: str | None = None  # the last date out of service; None: until put back
    reason: str | None = None

    def covers(self, date: str) -> bool:
        return self.since <= date <= (self.until or date)


def all_depots(db: Database) -> dict[str, DepotRow]:
    rows = db.execute(f"SELECT {', '.join(DepotRow._fields)} FROM depots ORDER BY id")
    return {row[0]: DepotRow._make(row) for row in rows}


def all_vehicles(db: Database, only: Collection[str] | None = None) -> dict[str, VehicleRow]:
    """Return the vehicles, or `only` those, as they usually are, whatever the date."""
    where, values = ("", ()) if only is None else (f"WHERE id {IN_LIST}", (json.dumps(list(only)),))
    rows = db.execute(f"SELECT {', '.join(VehicleRow._fields)} FROM vehicles {where} ORDER BY id", values)
    return {row[0]: VehicleRow._make(recoded(row, _JSON_COLUMNS, from_json)) for row in rows}


def vehicles_on(
    db: Database, date: str, then: Iterable[VehicleRow] = (), *, only: Collection[str] | None = None
) -> dict[str, VehicleRow]:
    """Every vehicle with its shift and availability on that date. `then` outranks today's records."""
    fleet = all_vehicles(db, only)
    vehicles = {name: row.by_rota(date) for name, row in fleet.items()}
    vehicles |= {row.id: row for row in then}
    days = [day for day in vehicle_days(db, date).values() if day.vehicle_id in vehicles]
    if only is not None and any(day.driver for day in days):  # a stand-in usually drives another vehicle
        fleet = all_vehicles(db)
    for day in days:
        vehicles[day.vehicle_id] = day.laid_over(vehicles[day.vehicle_id], fleet.values())
    out_of_service = [outage.vehicle_id for outage in all_outages(db) if outage.covers(date)]
    for vehicle_id in vehicles.keys() & {*out_of_service, *_sidelined_samples(db, date)}:
        vehicles[vehicle_id] = vehicles[vehicle_id]._replace(active=False)
    return vehicles


def _sidelined_samples(db: Database, date: str) -> list[str]:
    """Once the user has a vehicle at a depot of their own, sample vehicles take on no real work."""
    rows = db.execute(
        """SELECT id FROM vehicles WHERE sample
           AND NOT EXISTS (
               SELECT 1 FROM bookings INDEXED BY bookings_sample WHERE date = :date AND sample
           )
           AND EXISTS (
               SELECT 1 FROM vehicles AS own JOIN depots ON depots.id = own.depot_id
               WHERE NOT own.sample AND NOT depots.sample
           )
           AND id NOT IN (SELECT vehicle_id FROM routes WHERE date = :date)""",
        {"date": date},
    )
    return [row[0] for row in rows]


def vehicle_days(db: Database, date: str) -> dict[str, VehicleDay]:
    rows = db.execute(f"SELECT {', '.join(VehicleDay._fields)} FROM vehicle_days WHERE date = ?", (date,))
    return {row[1]: VehicleDay._make(row) for row in rows}


def all_outages(db: Database) -> list[Outage]:
    rows = db.execute(f"SELECT {', '.join(Outage._fields)} FROM outages ORDER BY vehicle_id, since")
    return list(map(Outage._make, rows))


def put_depots(db: Database, rows: Iterable[DepotRow]) -> None:
    db.executemany(upsert("depots", DepotRow._fields, ("id",)), rows)


def put_vehicles(db: Database, rows: Iterable[VehicleRow]) -> None:
    encoded = (recoded(row, _JSON_COLUMNS, to_json) for row in rows)
    db.executemany(upsert("vehicles", VehicleRow._fields, ("id",)), encoded)


def put_vehicle_day(db: Database, day: VehicleDay) -> None:
    if day.differences:
        db.execute(upsert("vehicle_days", VehicleDay._fields, ("date", "vehicle_id")), day)
    else:
        db.execute("DELETE FROM vehicle_days WHERE date = ? AND vehicle_id = ?", day[:2])


def forget_usual_driver(db: Database, vehicle_id: str) -> None:
    """Remove the contacts and languages that were given for single dates of the vehicle's usual driver."""
    query = (
        f"SELECT {', '.join(VehicleDay._fields)} FROM vehicle_days WHERE vehicle_id = ? AND driver IS NULL"
    )
    for day in map(VehicleDay._make, db.execute(query, (vehicle_id,)).fetchall()):
        if drivers_own(day) != NOBODYS:
            put_vehicle_day(db, day._replace(**NOBODYS))


def put_outage(db: Database, outage: Outage) -> None:
    db.execute(upsert("outages", Outage._fields, ("vehicle_id", "since")), outage)


def end_outages(db: Database, vehicle_id: str, date: str) -> None:
    """The vehicle is back in service from that date. Outages that begin later stay."""
    db.execute("DELETE FROM outages WHERE vehicle_id = ? AND since = ?", (vehicle_id, date))
    db.execute(
        """UPDATE outages SET until = date(:date, '-1 day')
           WHERE vehicle_id = :id AND since < :date AND coalesce(until, :date) >= :date""",
        {"id": vehicle_id, "date": date},
    )


def delete_vehicles(db: Database, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM vehicles WHERE id {IN_LIST}", (json.dumps(list(ids)),))


def delete_depots(db: Database, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM depots WHERE id {IN_LIST}", (json.dumps(list(ids)),))
