"""Routes as they were planned when their vehicles left, and the estimates that each plan rests on."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST, upsert

# Whether the route `r` was driven by a motor vehicle. A route of an earlier format names no profile.
_BY_MOTOR = "coalesce(json_extract(r.vehicle, '$.profile'), 'van') NOT IN ('bicycle', 'foot')"


class ForecastRow(NamedTuple):
    date: str
    route_id: str
    position: int  # 0 is the start, from the first loading to the departure
    kind: str  # start, end, or that of a stop
    eta_s: int
    departure_s: int
    drive_s: int = 0  # from the row before, without the hour's traffic
    opens_s: int = 0  # of the window that it aims at
    delivery_id: str | None = None
    door: str | None = None
    stated: bool = False  # the order has a service time of its own


class VisitRow(NamedTuple):
    """What learning needs of an attempt."""

    route_id: str
    delivery_id: str
    status: str
    time_source: str
    arrived_s: int | None
    finished_s: int


def put_forecast(db: Database, route_id: str, rows: Iterable[ForecastRow]) -> None:
    db.execute("DELETE FROM forecasts WHERE route_id = ?", (route_id,))
    db.executemany(upsert("forecasts", ForecastRow._fields, ("route_id", "position")), rows)


def forecasts_on(db: Database, date: str, vehicle_id: str | None = None) -> list[ForecastRow]:
    """Route by route, in order."""
    query = f"""SELECT {", ".join(ForecastRow._fields)} FROM forecasts
        WHERE route_id IN (SELECT id FROM routes WHERE date = ? AND vehicle_id = coalesce(?, vehicle_id))
        ORDER BY route_id, position"""
    return list(map(ForecastRow._make, db.execute(query, (date, vehicle_id))))


def forecasts_for(db: Database, date: str, delivery_ids: Iterable[str]) -> list[ForecastRow]:
    """Return those of these orders' stops, on whichever routes they were."""
    query = f"SELECT {', '.join(ForecastRow._fields)} FROM forecasts WHERE date = ? AND delivery_id {IN_LIST}"
    return list(map(ForecastRow._make, db.execute(query, (date, json.dumps(list(delivery_ids))))))


def visits_on(db: Database, date: str) -> list[VisitRow]:
    """Return the visits of motor vehicles, with those of one order in the order of their reports."""
    query = f"""SELECT r.id, delivery_id, status, time_source, arrived_s, finished_s
        FROM attempts a JOIN routes r USING (date, vehicle_id) WHERE date = ? AND {_BY_MOTOR}
        ORDER BY delivery_id, number"""
    return list(map(VisitRow._make, db.execute(query, (date,))))


def timed_dates(db: Database, since: str, before: str, distance_source: str) -> Iterator[str]:
    """The dates on which a motor vehicle reported a true time for a real order with an ETA, latest first."""
    query = f"""SELECT date FROM plans p WHERE date >= ? AND date < ? AND distance_source = ? AND EXISTS (
            SELECT 1 FROM attempts JOIN forecasts USING (date, delivery_id)
            JOIN bookings b ON b.date = p.date AND b.id = delivery_id
            JOIN routes r ON r.date = p.date AND r.vehicle_id = attempts.vehicle_id
            WHERE attempts.date = p.date AND time_source != 'assumed' AND NOT sample AND {_BY_MOTOR})
        ORDER BY date DESC"""
    return (row[0] for row in db.execute(query, (since, before, distance_source)).fetchall())


def door_names(db: Database, dates: Iterable[str], doors: Iterable[str]) -> dict[str, str]:
    """Of each door, its customer or its address on the first of these dates that has it."""
    query = """SELECT door, coalesce(iif(f.kind = 'pickup', pickup_address, NULL), customer, address, door)
        FROM forecasts f JOIN bookings b ON b.date = f.date AND b.id = delivery_id
        JOIN orders USING (order_key) WHERE f.date = ?"""
    wanted, names = set(doors), dict[str, str]()
    for date in dates:
        if wanted - names.keys():
            names = {door: name for door, name in db.execute(query, (date,)) if door in wanted} | names
    return names


def get_estimates(db: Database, date: str) -> str | None:
    row = db.execute("SELECT figures FROM estimates WHERE date = ?", (date,)).fetchone()
    return row[0] if row else None


def put_estimates(db: Database, date: str, figures: str | None) -> None:
    if figures is None:
        db.execute("DELETE FROM estimates WHERE date = ?", (date,))
    else:
        db.execute(upsert("estimates", ("date", "figures"), ("date",)), (date, figures))
