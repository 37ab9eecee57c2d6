"""Depots and vehicles, and how a vehicle differs on a date."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST, Amounts, from_json, json_columns, recoded, to_json, upsert


class DepotRow(NamedTuple):
    id: str
    name: str | None
    lat: float
    lon: float
    load_min: float = 0
    sample: bool = False


class VehicleRow(NamedTuple):
    """Times are seconds from midnight."""

    id: str
    depot_id: str
    capacity_kg: float | None = None
    capacity_units: int | None = None
    shift_start: int = 8 * 3600
    shift_end: int = 17 * 3600
    active: bool = True
    driver: str | None = None
    skills: tuple[str, ...] = ()
    break_min: float | None = None
    break_start: int | None = None  # None: the shift's start
    break_end: int | None = None  # None: the shift's end
    max_work_min: float | None = None
    max_trips: int = 1
    returns_to_depot: bool = True
    sample: bool = False
    capacities: Amounts = ()
    cost_fixed: float | None = None  # None: the setting, like the next two
    cost_per_km: float | None = None
    cost_per_hour: float | None = None
    max_stops: int | None = None
    max_km: float | None = None
    speed_factor: float = 1
    start_lat: float | None = None  # None: the depot
    start_lon: float | None = None
    end_lat: float | None = None
    end_lon: float | None = None
    zones: tuple[str, ...] = ()  # none: it may go anywhere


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

    @property
    def differences(self) -> dict[str, Any]:
        return {name: value for name in DAILY_FIELDS if (value := getattr(self, name)) is not None}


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


def all_vehicles(db: Database) -> dict[str, VehicleRow]:
    """As they usually are, whatever the date."""
    rows = db.execute(f"SELECT {', '.join(VehicleRow._fields)} FROM vehicles ORDER BY id")
    return {row[0]: VehicleRow._make(recoded(row, _JSON_COLUMNS, from_json)) for row in rows}


def vehicles_on(db: Database, date: str, then: Iterable[VehicleRow] = ()) -> dict[str, VehicleRow]:
    """Every vehicle with its shift and availability on that date. `then` outranks today's records."""
    vehicles = all_vehicles(db) | {row.id: row for row in then}
    for vehicle_id, day in vehicle_days(db, date).items():
        vehicles[vehicle_id] = vehicles[vehicle_id]._replace(**day.differences)
    out_of_service = [outage.vehicle_id for outage in all_outages(db) if outage.covers(date)]
    for vehicle_id in out_of_service + _sidelined_samples(db, date):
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
