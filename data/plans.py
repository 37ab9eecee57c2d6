"""Plans, their routes and stops, the reasons of unassigned deliveries, and the sheets that went out."""

import json
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from data.connection import Database
from data.deliveries import UNFINISHED
from data.rows import IN_LIST, from_json, to_json, upsert

StopKind = Literal["delivery", "load", "handover", "break"]
LeftBy = Literal["dispatched", "reported", "sheet"]
Marks = tuple[tuple[str, int], ...]  # violations: a cause and an amount each


# The reasons that more room, or a change of vehicles, can make untrue.
ROOM_REASONS = ("fleet_full", "no_time_left")
VEHICLE_REASONS = (
    *ROOM_REASONS,
    *("too_heavy", "too_many_units", "no_vehicle", "missing_skill", "window_unreachable", "outside_shift"),
    "unreachable",
)


class PlanRow(NamedTuple):
    date: str
    objective: Literal["distance", "time", "balanced"] = "distance"
    traffic_factor: float = 1.0
    engine: str = "insertion"
    distance_source: str = "straight_line"
    extra_m: int = 0
    assumed_g: int = 0
    planned_revision: int = 0
    closed: bool = False


class RouteRow(NamedTuple):
    id: str
    date: str
    vehicle_id: str
    begin_s: int = 0
    departure_s: int = 0
    return_s: int = 0
    distance_m: int = 0
    start_g: int = 0
    start_units: int = 0
    peak_g: int = 0
    peak_units: int = 0
    depot_id: str = ""
    driver: str | None = None
    capacity_g: int | None = None
    capacity_units: int | None = None
    locked: bool = False
    edition: int = 0
    void_issue: int = 0
    left_by: LeftBy | None = None
    from_lat: float = 0
    from_lon: float = 0
    from_s: int = 0
    from_m: int = 0
    rested: bool = False
    stranded: bool = False
    violations: Marks = ()


class StopRow(NamedTuple):
    date: str
    route_id: str
    position: int
    kind: StopKind
    delivery_id: str | None
    source_id: str | None
    lat: float | None
    lon: float | None
    arrival_s: int
    eta_s: int
    departure_s: int
    distance_m: int
    cumulative_g: int
    cumulative_units: int
    aboard_g: int
    aboard_units: int
    trip: int
    done: bool
    violations: Marks


class ReasonRow(NamedTuple):
    date: str
    delivery_id: str
    reason_code: str
    reason: str
    stale: bool = False


class SheetRow(NamedTuple):
    edition: int
    issue: int


_ROUTES = f"SELECT {', '.join(RouteRow._fields)} FROM routes"
_STOPS = f"SELECT {', '.join(StopRow._fields)} FROM stops"


def get_plan(db: Database, date: str) -> PlanRow | None:
    row = db.execute(f"SELECT {', '.join(PlanRow._fields)} FROM plans WHERE date = ?", (date,)).fetchone()
    return PlanRow._make(row) if row else None


def put_plan(db: Database, plan: PlanRow) -> None:
    db.execute(upsert("plans", PlanRow._fields, ("date",)), plan)


def running_dates(db: Database) -> list[str]:
    """The dates with a plan, and with unfinished deliveries or a vehicle that is still stranded."""
    query = f"""SELECT date FROM plans WHERE NOT closed AND EXISTS (
        SELECT 1 FROM deliveries INDEXED BY deliveries_unfinished WHERE date = plans.date AND {UNFINISHED}
        UNION ALL SELECT 1 FROM routes WHERE date = plans.date AND stranded)"""
    return [row[0] for row in db.execute(query)]


def count_unfinished(db: Database, date: str) -> int:
    query = f"SELECT count(*) FROM deliveries WHERE date = ? AND {UNFINISHED}"
    return int(db.execute(query, (date,)).fetchone()[0])


def routes_on(db: Database, date: str) -> dict[str, RouteRow]:
    """By vehicle."""
    rows = db.execute(f"{_ROUTES} WHERE date = ? ORDER BY vehicle_id", (date,))
    return {row[2]: RouteRow._make((*row[:-1], from_json(row[-1]))) for row in rows}


def put_route(db: Database, route: RouteRow) -> None:
    db.execute(upsert("routes", RouteRow._fields, ("id",)), (*route[:-1], to_json(route.violations)))


def delete_route(db: Database, route_id: str) -> None:
    db.execute("DELETE FROM routes WHERE id = ?", (route_id,))


def stops_of(db: Database, route_ids: Iterable[str]) -> dict[str, list[StopRow]]:
    """By route, in order."""
    stops: dict[str, list[StopRow]] = {route_id: [] for route_id in route_ids}
    query = f"{_STOPS} WHERE route_id {IN_LIST} ORDER BY route_id, position"
    for row in db.execute(query, (json.dumps(list(stops)),)):
        stops[row[1]].append(StopRow._make((*row[:-1], from_json(row[-1]))))
    return stops


def points_ahead(db: Database, date: str) -> dict[str, list[tuple[float, float]]]:
    """By vehicle, where its open stops are, in order."""
    query = """SELECT vehicle_id, lat, lon FROM routes JOIN stops ON route_id = routes.id
        WHERE routes.date = ? AND NOT done AND lat IS NOT NULL ORDER BY vehicle_id, position"""
    rows = groupby(db.execute(query, (date,)), itemgetter(0))
    return {vehicle_id: [row[1:] for row in stops] for vehicle_id, stops in rows}


def replace_stops(db: Database, route_id: str, stops: list[StopRow], kept: int) -> None:
    """Store a route's stops, of which the first `kept` are stored already."""
    db.execute("DELETE FROM stops WHERE route_id = ? AND position > ?", (route_id, kept))
    db.executemany(
        f"INSERT INTO stops ({', '.join(StopRow._fields)}) VALUES ({', '.join('?' * len(StopRow._fields))})",
        ((*stop[:-1], to_json(stop.violations)) for stop in stops[kept:]),
    )


def vehicles_serving(db: Database, date: str, delivery_ids: Iterable[str]) -> dict[str, str]:
    """By delivery, for those that are on a route."""
    query = f"""SELECT delivery_id, vehicle_id FROM stops INDEXED BY stops_by_delivery
        JOIN routes ON routes.id = route_id WHERE stops.date = ? AND delivery_id {IN_LIST}"""
    return dict(db.execute(query, (date, json.dumps(list(delivery_ids)))))


def ids_aboard(db: Database, date: str, vehicle_ids: Iterable[str]) -> list[str]:
    query = f"""SELECT id FROM deliveries INDEXED BY deliveries_aboard
        WHERE aboard_vehicle_id {IN_LIST} AND aboard_vehicle_id IS NOT NULL AND date = ?"""
    return [row[0] for row in db.execute(query, (json.dumps(list(vehicle_ids)), date))]


def mean_weight_kg(db: Database, date: str) -> float:
    query = "SELECT avg(weight_kg) FROM deliveries WHERE date = ? AND status != 'cancelled'"
    return float(db.execute(query, (date,)).fetchone()[0] or 0)


def reasons_on(db: Database, date: str) -> dict[str, ReasonRow]:
    rows = db.execute(f"SELECT {', '.join(ReasonRow._fields)} FROM unassigned WHERE date = ?", (date,))
    return {row[1]: ReasonRow._make(row) for row in rows}


def put_reasons(db: Database, reasons: Iterable[ReasonRow]) -> None:
    db.executemany(upsert("unassigned", ReasonRow._fields, ("date", "delivery_id")), reasons)


def delete_reasons(db: Database, date: str, delivery_ids: Iterable[str]) -> None:
    query = f"DELETE FROM unassigned WHERE date = ? AND delivery_id {IN_LIST}"
    db.execute(query, (date, json.dumps(list(delivery_ids))))


def doubt_reasons(db: Database, date: str, codes: Iterable[str]) -> None:
    query = f"UPDATE unassigned SET stale = 1 WHERE date = ? AND NOT stale AND reason_code {IN_LIST}"
    db.execute(query, (date, json.dumps(list(codes))))


def sheets_on(db: Database, date: str) -> dict[str, SheetRow]:
    """By vehicle."""
    rows = db.execute("SELECT vehicle_id, edition, issue FROM sheets WHERE date = ?", (date,))
    return {row[0]: SheetRow._make(row[1:]) for row in rows}


def issue_sheets(db: Database, route_ids: Iterable[str], revision: int | None) -> None:
    db.execute(
        f"""INSERT INTO sheets SELECT date, vehicle_id, min(edition, coalesce(?, edition)), 1
            FROM routes WHERE id {IN_LIST}
            ON CONFLICT DO UPDATE SET edition = excluded.edition, issue = issue + 1""",
        (revision, json.dumps(list(route_ids))),
    )
