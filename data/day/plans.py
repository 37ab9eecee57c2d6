"""Plans, their routes and stops, and the reasons of unassigned deliveries."""

import json
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from data.records.deliveries import BOOKED, UNFINISHED
from data.records.fleet import DepotRow, VehicleRow
from data.store.connection import Database
from data.store.rows import (
    IN_LIST,
    Amounts,
    from_json,
    frozen,
    json_columns,
    recoded,
    recoded_rows,
    to_json,
    upsert,
)

StopKind = Literal["delivery", "pickup", "load", "handover", "break"]
StopState = Literal["done", "presumed", "ahead"]  # a route's stops come in this order
LeftBy = Literal["dispatched", "reported", "sheet"]  # `reported`: something was heard from the road
# A whole number for each of a route's `dimensions`: grams, units, then thousandths of any other.
# One that is shorter has nothing of the rest.
Amount = tuple[int, ...]
Setback = tuple[Literal["delay", "breakdown"], str]


# The reasons that more room, or a change of vehicles, can make untrue.
RULE_REASONS = ("max_ride", "break", "sequence", "deliveries_first")
ROOM_REASONS = ("fleet_full", "no_time_left", "max_stops", "max_km", *RULE_REASONS)
VEHICLE_REASONS = (
    *ROOM_REASONS,
    *("too_heavy", "too_many_units", "no_vehicle", "missing_skill", "window_unreachable", "outside_shift"),
    *("unreachable", "too_large", "unknown_dimension", "pickup_window_unreachable", "outside_zones", "crew"),
)


class PlanRow(NamedTuple):
    date: str
    objective: Literal["cost", "vehicles", "distance", "time", "balanced"] = "cost"
    traffic_factor: float = 1.0
    engine: str = "insertion"
    distance_source: str = "straight_line"
    extra_m: int = 0
    assumed_g: int = 0
    planned_revision: int = 0
    closed: bool = False
    ended: bool = False  # it was changed as a past date, so it is never in progress again
    max_late_s: int = 0
    max_overtime_s: int = 0
    settings: tuple[tuple[str, Any], ...] = ()  # those that its times rest on
    traffic: tuple[float, ...] = ()  # the factor of each hour that passes, stated or learned
    night: tuple[int, ...] = ()  # the shifts by which windows in the small hours were settled
    clock_change: tuple[int, ...] = ()


class ViolationRow(NamedTuple):
    cause: str
    amount: int
    dimension: str | None = None  # of an overload; or `first` or `last`, for a stop that is out of turn
    allowed: bool = False  # lateness or overtime that the plan may have


Violations = tuple[ViolationRow, ...]


class ProgressRow(NamedTuple):
    """A vehicle that has left: why that is known, and where and when the stops ahead start from."""

    left_by: LeftBy
    from_lat: float
    from_lon: float
    from_s: int
    from_m: int = 0  # driven between the last stop and that place
    rested_s: int | None = None  # the end of the last break for which the route has no stop
    stranded: bool = False


class RouteRow(NamedTuple):
    id: str
    date: str
    vehicle_id: str
    begin_s: int = 0
    departure_s: int = 0
    return_s: int = 0
    distance_m: int = 0
    dimensions: tuple[str, ...] = ("kg", "units")  # of its amounts, and of those of its stops
    start_load: Amount = (0, 0)
    peak: Amount = (0, 0)
    fullness: float | None = None
    start_lat: float = 0
    start_lon: float = 0
    cost: float = 0
    default_rates: bool = True  # the cost rests on a rate that the user has not given
    locked: bool = False
    void_issue: int = 0
    violations: Violations = ()
    setbacks: tuple[Setback, ...] = ()
    late_start_s: int = 0  # the delays that were reported before it left, which its forecast includes
    vehicle: VehicleRow = VehicleRow("", "")  # as it was when the route was last timed, like the depot
    depot: DepotRow = DepotRow("", None, 0, 0)
    progress: ProgressRow | None = None

    @property
    def peak_g(self) -> int:
        return self.peak[0]

    @property
    def peak_units(self) -> int:
        return self.peak[1]

    @property
    def peak_amounts(self) -> Amounts:
        """Return the greatest load in each further dimension that it has anything of, in people's units."""
        further = zip(self.dimensions[2:], self.peak[2:], strict=False)
        return tuple((name, thousandths / 1000) for name, thousandths in further if thousandths)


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
    cumulative: Amount  # handed over so far, this stop included
    aboard: Amount  # on leaving
    trip: int
    state: StopState = "ahead"
    attempt: int | None = None  # the number of the attempt that a done stop shows
    violations: Violations = ()

    @property
    def cumulative_g(self) -> int:
        return self.cumulative[0]

    @property
    def cumulative_units(self) -> int:
        return self.cumulative[1]

    @property
    def aboard_g(self) -> int:
        return self.aboard[0]

    @property
    def aboard_units(self) -> int:
        return self.aboard[1]


class ReasonRow(NamedTuple):
    date: str
    delivery_id: str
    reason_code: str
    reason: str
    stale: bool = False


_ROUTE_COLUMNS = (*RouteRow._fields[:-1], *ProgressRow._fields)
_PLAIN = RouteRow._fields.index("vehicle")
_PLAN_JSON = json_columns(PlanRow)
_ROUTE_JSON = [RouteRow._fields.index(name) for name in ("dimensions", "start_load", "peak", "setbacks")]
_ROUTE_VIOLATIONS = RouteRow._fields.index("violations")
_STOP_VIOLATIONS = StopRow._fields.index("violations")
_STOP_AMOUNTS = [StopRow._fields.index(name) for name in ("cumulative", "aboard")]
_NOT_LEFT = (None, 0, 0, 0, 0, None, False)
_STOPS = f"SELECT {', '.join(StopRow._fields)} FROM stops"


def get_plan(db: Database, date: str) -> PlanRow | None:
    row = db.execute(f"SELECT {', '.join(PlanRow._fields)} FROM plans WHERE date = ?", (date,)).fetchone()
    return PlanRow._make(recoded(row, _PLAN_JSON, from_json)) if row else None


def put_plan(db: Database, plan: PlanRow) -> None:
    db.execute(upsert("plans", PlanRow._fields, ("date",)), recoded(plan, _PLAN_JSON, to_json))


def open_plans(db: Database, since: str) -> list[str]:
    """The dates from `since` on that have a plan and are not closed."""
    query = "SELECT date FROM plans WHERE date >= ? AND NOT closed ORDER BY date"
    return [row[0] for row in db.execute(query, (since,))]


def last_date_out(db: Database, vehicle_id: str) -> str | None:
    """Of the vehicle's routes that have left, on dates that are not closed."""
    query = """SELECT max(date) FROM routes JOIN plans USING (date)
        WHERE vehicle_id = ? AND left_by IS NOT NULL AND NOT closed"""
    date: str | None = db.execute(query, (vehicle_id,)).fetchone()[0]
    return date


def count_unfinished(db: Database, date: str) -> int:
    query = f"SELECT count(*) FROM bookings WHERE date = ? AND {UNFINISHED}"
    return int(db.execute(query, (date,)).fetchone()[0])


def routes_on(db: Database, date: str, *, only: str | None = None) -> dict[str, RouteRow]:
    """Return the routes by vehicle. With `only`, return that vehicle's and those that it takes over from."""
    helped = "SELECT source_id FROM stops WHERE route_id = :date || '-' || :only AND kind = 'handover'"
    chosen = f"AND vehicle_id IN (SELECT :only UNION {helped})" if only else ""
    query = f"SELECT {', '.join(_ROUTE_COLUMNS)} FROM routes WHERE date = :date {chosen} ORDER BY vehicle_id"
    return {row[2]: _route(row) for row in db.execute(query, {"date": date, "only": only})}


def _route(row: tuple[Any, ...]) -> RouteRow:
    vehicle, depot, *progress = row[_PLAIN:]
    records = _record(VehicleRow, vehicle), _record(DepotRow, depot)
    left = ProgressRow._make(progress) if progress[0] else None
    plain = recoded(row[:_PLAIN], _ROUTE_JSON, from_json)
    plain[_ROUTE_VIOLATIONS] = _read_violations(row[_ROUTE_VIOLATIONS])
    return RouteRow._make((*plain, *records, left))


@lru_cache(maxsize=4096)
def _read_violations(text: str) -> Violations:
    return tuple(ViolationRow(*each) for each in json.loads(text))


@lru_cache(maxsize=8192)
def _read_amount(text: str) -> Amount:
    """Read a JSON list of whole numbers. Each stop has two, and `json` is several times slower."""
    return tuple(map(int, text[1:-1].split(",")))


def _amount_text(amount: Amount) -> str:
    return f"[{','.join(map(str, amount))}]"


@lru_cache(maxsize=4096)
def _record(kind: Any, text: str) -> Any:
    return kind(**{name: frozen(value) for name, value in json.loads(text).items()})


def put_route(db: Database, route: RouteRow) -> None:
    plain = recoded(route[:_PLAIN], (*_ROUTE_JSON, _ROUTE_VIOLATIONS), to_json)
    records = json.dumps(route.vehicle._asdict()), json.dumps(route.depot._asdict())
    values = (*plain, *records, *(route.progress or _NOT_LEFT), route.depot.id)
    db.execute(upsert("routes", (*_ROUTE_COLUMNS, "depot_id"), ("id",)), values)


def delete_route(db: Database, route_id: str) -> None:
    db.execute("DELETE FROM routes WHERE id = ?", (route_id,))


def stops_of(db: Database, route_ids: Iterable[str]) -> dict[str, list[StopRow]]:
    """By route, in order."""
    stops: dict[str, list[StopRow]] = {route_id: [] for route_id in route_ids}
    query = f"{_STOPS} WHERE route_id {IN_LIST} ORDER BY route_id, position"
    readers: dict[int, Any] = dict.fromkeys(_STOP_AMOUNTS, _read_amount)
    readers[_STOP_VIOLATIONS] = _read_violations
    for row in recoded_rows(db.execute(query, (json.dumps(list(stops)),)), readers):
        stops[row[1]].append(tuple.__new__(StopRow, row))
    return stops


def paths_ahead(db: Database, date: str) -> dict[str, list[tuple[float, float, int]]]:
    """By vehicle, where its stops ahead are, in order, and how long it waits at each."""
    query = """SELECT vehicle_id, lat, lon, eta_s - arrival_s FROM routes JOIN stops ON route_id = routes.id
        WHERE routes.date = ? AND state = 'ahead' AND lat IS NOT NULL ORDER BY vehicle_id, position"""
    rows = groupby(db.execute(query, (date,)), itemgetter(0))
    return {vehicle_id: [row[1:] for row in stops] for vehicle_id, stops in rows}


def replace_stops(db: Database, route_id: str, stops: list[StopRow], kept: int) -> None:
    """Store a route's stops, of which the first `kept` are stored already."""
    db.execute("DELETE FROM stops WHERE route_id = ? AND position > ?", (route_id, kept))
    db.executemany(
        f"INSERT INTO stops ({', '.join(StopRow._fields)}) VALUES ({', '.join('?' * len(StopRow._fields))})",
        recoded_rows(stops[kept:], dict.fromkeys(_STOP_AMOUNTS, _amount_text) | {_STOP_VIOLATIONS: to_json}),
    )


def vehicles_serving(db: Database, date: str, delivery_ids: Iterable[str]) -> set[str]:
    """Those with a stop, open or done, for any of these deliveries."""
    query = f"""SELECT vehicle_id FROM stops INDEXED BY stops_by_delivery
        JOIN routes ON routes.id = route_id WHERE stops.date = ? AND delivery_id {IN_LIST}"""
    return {row[0] for row in db.execute(query, (date, json.dumps(list(delivery_ids))))}


def unplanned(db: Database, date: str) -> list[str]:
    """The pending deliveries for which no reason is stored."""
    query = """SELECT id FROM bookings d WHERE date = ? AND status = 'pending' AND NOT EXISTS (
        SELECT 1 FROM unassigned WHERE date = d.date AND delivery_id = d.id)"""
    return [row[0] for row in db.execute(query, (date,))]


def has_open_stops(db: Database, route_id: str) -> bool:
    query = "SELECT 1 FROM stops WHERE route_id = ? AND state != 'done' AND delivery_id IS NOT NULL LIMIT 1"
    return db.execute(query, (route_id,)).fetchone() is not None


def ids_aboard(db: Database, date: str, vehicle_ids: Iterable[str]) -> list[str]:
    query = f"""SELECT id FROM bookings INDEXED BY bookings_aboard
        WHERE aboard_vehicle_id {IN_LIST} AND aboard_vehicle_id IS NOT NULL AND date = ?"""
    return [row[0] for row in db.execute(query, (json.dumps(list(vehicle_ids)), date))]


def mean_weight_kg(db: Database, date: str) -> float:
    query = f"SELECT avg(weight_kg) FROM {BOOKED} WHERE b.date = ? AND status NOT IN ('cancelled', 'moved')"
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
