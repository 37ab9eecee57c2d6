"""Deliveries, each identified by date and id."""

import json
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from data.connection import Database
from data.rows import IN_LIST, from_json, to_json, upsert

Status = Literal["pending", "assigned", "in_transit", "delivered", "failed", "cancelled"]
Window = tuple[int | None, int | None]

UNFINISHED = "status IN ('pending', 'assigned', 'in_transit') AND carried_to IS NULL"


class DeliveryRow(NamedTuple):
    """Times are seconds from the midnight that begins `date`."""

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
    attempt: int = 1
    started_at: int | None = None
    finished_at: int | None = None
    status_note: str | None = None
    pinned_vehicle_id: str | None = None
    aboard_vehicle_id: str | None = None
    forced: bool = False
    carried_from: str | None = None
    carried_to: str | None = None
    sample: bool = False

    @property
    def unfinished(self) -> bool:
        return self.status in ("pending", "assigned", "in_transit") and self.carried_to is None


_SELECT = f"SELECT {', '.join(DeliveryRow._fields)} FROM deliveries"
_UPSERT = upsert("deliveries", DeliveryRow._fields, ("date", "id"))
_JSON_COLUMNS = DeliveryRow._fields.index("windows"), DeliveryRow._fields.index("skills")


def deliveries_on(db: Database, date: str, ids: Iterable[str] | None = None) -> list[DeliveryRow]:
    """In the order of their ids as text."""
    if ids is None:
        return _select(db, "date = ? ORDER BY id", date)
    return _select(db, f"date = ? AND id {IN_LIST} ORDER BY id", date, json.dumps(list(ids)))


def deliveries_with_id(db: Database, delivery_id: str) -> list[DeliveryRow]:
    return _select(db, "id = ? ORDER BY date", delivery_id)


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
    db.executemany(_UPSERT, (_recoded(row, to_json) for row in rows))


def delete_deliveries(db: Database, date: str, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM deliveries WHERE date = ? AND id {IN_LIST}", (date, json.dumps(list(ids))))


def _select(db: Database, condition: str, *values: Any) -> list[DeliveryRow]:
    rows = db.execute(f"{_SELECT} WHERE {condition}", values)
    return [DeliveryRow._make(_recoded(row, from_json)) for row in rows]


def _recoded(row: tuple[Any, ...], recode: Any) -> list[Any]:
    values = list(row)
    for column in _JSON_COLUMNS:
        values[column] = recode(values[column])
    return values
