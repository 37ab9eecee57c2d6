"""Deliveries, each identified by date and id, and the attempts to make them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST, Amounts, from_json, json_columns, recoded, to_json, upsert

Status = Literal["pending", "assigned", "in_transit", "delivered", "failed", "cancelled"]
Kind = Literal["delivery", "pickup", "shipment"]
Details = tuple[tuple[str, str], ...]  # labelled texts
Outcome = Literal["delivered", "failed", "collected"]  # the last at a shipment's pickup
TimeSource = Literal["reported", "clock", "assumed"]
Window = tuple[int | None, int | None]

UNFINISHED = "status IN ('pending', 'assigned', 'in_transit') AND carried_to IS NULL"


class AttemptRow(NamedTuple):
    """One reported visit. It never changes."""

    status: Outcome
    finished_s: int | None = None  # None: entered as finished, on no route
    arrived_s: int | None = None
    time_source: TimeSource = "assumed"
    late_s: int | None = None  # None: not judged, having no window or an assumed time
    vehicle_id: str | None = None
    note: str | None = None
    reporter: str | None = None


class DeliveryRow(NamedTuple):
    """Windows and `ready_at` are seconds on the wall clock. Times in `_s` have passed since midnight."""

    date: str
    id: str
    address: str | None = None
    lat: float | None = None
    lon: float | None = None
    weight_kg: float | None = None
    units: int = 1
    windows: tuple[Window, ...] = ()  # in order, not overlapping; None is an open end
    service_min: float | None = None  # None: the setting
    priority: int = 0
    skills: tuple[str, ...] = ()
    depot_id: str | None = None
    ready_at: int | None = None
    customer: str | None = None
    phone: str | None = None
    notes: str | None = None
    account: str | None = None
    status: Status = "pending"
    attempt: int = 1  # the number of its first attempt on this date
    started_s: int | None = None
    status_note: str | None = None
    pinned_vehicle_id: str | None = None
    aboard_vehicle_id: str | None = None
    forced: bool = False
    carried_from: str | None = None
    carried_to: str | None = None
    sample: bool = False
    promised: bool = False
    not_before_s: int | None = None
    kind: Kind = "delivery"
    pickup_address: str | None = None  # of a shipment, like the next four
    pickup_lat: float | None = None
    pickup_lon: float | None = None
    pickup_windows: tuple[Window, ...] = ()
    pickup_service_min: float | None = None
    amounts: Amounts = ()
    collect: Amounts = ()  # with `kg` and `units` among the names
    details: Details = ()
    office_details: Details = ()
    email: str | None = None
    preferred_vehicle_id: str | None = None
    standing_id: str | None = None  # of the standing order that it is a copy of
    part_of: str | None = None  # the id of the order that was split
    attempts: tuple[AttemptRow, ...] = ()  # from their own table

    @property
    def unfinished(self) -> bool:
        return self.status in ("pending", "assigned", "in_transit") and self.carried_to is None

    @property
    def outcome(self) -> AttemptRow | None:
        """The attempt that made it delivered or failed, unless it is being tried again."""
        return self.attempts[-1] if self.attempts and self.attempts[-1].status == self.status else None

    @property
    def awaits_pickup(self) -> bool:
        """Whether it is a shipment that has yet to be collected."""
        return self.kind == "shipment" and all(each.status != "collected" for each in self.attempts)

    @property
    def located(self) -> bool:
        return self.lat is not None and (self.pickup_lat is not None or not self.awaits_pickup)

    @property
    def note(self) -> str | None:
        return self.outcome.note if self.outcome else self.status_note

    @property
    def next_attempt(self) -> int:
        return self.attempt + sum(each.status == "failed" for each in self.attempts)

    def at(self, stop_kind: str) -> "DeliveryRow":
        """With the place and times that a stop of this kind has, which differ at a shipment's pickup."""
        if stop_kind != "pickup" or self.kind != "shipment":
            return self
        place = self._replace(address=self.pickup_address, lat=self.pickup_lat, lon=self.pickup_lon)
        return place._replace(windows=self.pickup_windows, service_min=self.pickup_service_min, customer=None)

    def is_at(self, attempt: int | None) -> bool:
        """Whether a stop of this attempt, or with None an open stop, shows how it stands."""
        return attempt is None or (attempt == len(self.attempts) and self.outcome is not None)

    def attempted(self, attempt: AttemptRow) -> "DeliveryRow":
        """The only way in which a delivery becomes delivered or failed."""
        attempts = (*self.attempts, attempt)
        if attempt.status == "collected":
            return self._replace(attempts=attempts)
        return self._replace(attempts=attempts, status=attempt.status, status_note=None, forced=False)


_COLUMNS = DeliveryRow._fields[:-1]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM deliveries"
_UPSERT = upsert("deliveries", _COLUMNS, ("date", "id"))
_ATTEMPT_KEY = ("date", "delivery_id", "number")
_ATTEMPTS = f"""SELECT a.date, a.delivery_id, a.{", a.".join(AttemptRow._fields)}
    FROM (SELECT date, id FROM deliveries WHERE {{}}) d
    CROSS JOIN attempts a ON a.date = d.date AND a.delivery_id = d.id ORDER BY number"""
_JSON_COLUMNS = json_columns(DeliveryRow)[:-1]


def deliveries_on(db: Database, date: str, ids: Iterable[str] | None = None) -> list[DeliveryRow]:
    """In the order of their ids as text."""
    if ids is None:
        return _select(db, "date = ?", date)
    return _select(db, f"date = ? AND id {IN_LIST}", date, json.dumps(list(ids)))


def deliveries_with_id(db: Database, delivery_id: str) -> list[DeliveryRow]:
    return _select(db, "id = ?", delivery_id)


def delivery_ids(db: Database, date: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM deliveries WHERE date = ?", (date,))]


def count_deliveries(db: Database, date: str) -> int:
    return int(db.execute("SELECT count(*) FROM deliveries WHERE date = ?", (date,)).fetchone()[0])


def unfinished_dates(db: Database) -> list[str]:
    query = f"SELECT DISTINCT date FROM deliveries INDEXED BY deliveries_unfinished WHERE {UNFINISHED}"
    return sorted(row[0] for row in db.execute(query))


def deliveries_by_date(db: Database) -> dict[str, int]:
    return dict(db.execute("SELECT date, count(*) FROM deliveries GROUP BY date ORDER BY date"))


def unfinished_by_date(db: Database) -> dict[str, int]:
    table = "deliveries INDEXED BY deliveries_unfinished"
    return dict(db.execute(f"SELECT date, count(*) FROM {table} WHERE {UNFINISHED} GROUP BY date"))


def last_date(db: Database) -> str | None:
    date: str | None = db.execute("SELECT max(date) FROM deliveries").fetchone()[0]
    return date


def put_deliveries(db: Database, rows: Iterable[DeliveryRow]) -> None:
    """Add the rows, or overwrite those of the same date and id."""
    rows = list(rows)
    db.executemany(_UPSERT, (recoded(row[:-1], _JSON_COLUMNS, to_json) for row in rows))
    db.executemany(
        upsert("attempts", (*_ATTEMPT_KEY, *AttemptRow._fields), _ATTEMPT_KEY),
        ((row.date, row.id, n, *attempt) for row in rows for n, attempt in enumerate(row.attempts, 1)),
    )


def delete_deliveries(db: Database, date: str, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM deliveries WHERE date = ? AND id {IN_LIST}", (date, json.dumps(list(ids))))


def _select(db: Database, condition: str, *values: Any) -> list[DeliveryRow]:
    attempts: dict[tuple[str, str], tuple[AttemptRow, ...]] = defaultdict(tuple)
    for row in db.execute(_ATTEMPTS.format(condition), values):
        attempts[row[:2]] += (AttemptRow._make(row[2:]),)
    rows = db.execute(f"{_SELECT} WHERE {condition} ORDER BY date, id", values)
    return [
        DeliveryRow._make((*recoded(row, _JSON_COLUMNS, from_json), attempts.get(row[:2], ())))
        for row in rows
    ]
