"""Standing orders, and which of them each date has been given."""

import json
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from data.records.deliveries import order_fields, order_text
from data.records.orders import DeliveryRow
from data.store.connection import Database
from data.store.rows import IN_LIST, from_json, to_json, upsert

_COLUMNS = ("id", "weekdays", "from_date", "until", "skip_dates", "fields")
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM standing_orders"
_DUE = """instr(weekdays, :weekday) AND coalesce(from_date, :date) <= :date
    AND coalesce(until, :date) >= :date AND NOT instr(skip_dates, :date)"""
_NOT_GIVEN = "id NOT IN (SELECT value FROM standing_days, json_each(standing_ids) WHERE date = :date)"


class StandingRow(NamedTuple):
    order: DeliveryRow  # with the standing order's id, and no date
    weekdays: tuple[str, ...] = ()  # mon to sun
    from_date: str | None = None
    until: str | None = None
    skip_dates: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.order.id

    def is_due(self, date: str, weekday: str) -> bool:
        in_force = (self.from_date or date) <= date <= (self.until or date)
        return in_force and weekday in self.weekdays and date not in self.skip_dates


def standing_orders(db: Database, ids: Iterable[str] | None = None) -> dict[str, StandingRow]:
    if ids is None:
        rows = db.execute(_SELECT)
    else:
        rows = db.execute(f"{_SELECT} WHERE id {IN_LIST}", (json.dumps(list(ids)),))
    return {row[0]: _standing(*row) for row in rows}


def awaited_on(db: Database, date: str, weekday: str) -> list[StandingRow]:
    """Those that are due, and that the date has not been given."""
    rows = db.execute(f"{_SELECT} WHERE {_DUE} AND {_NOT_GIVEN}", {"date": date, "weekday": weekday})
    return [_standing(*row) for row in rows]


def count_due(db: Database, date: str, weekday: str, *, awaited: bool = False) -> int:
    query = f"SELECT count(*) FROM standing_orders WHERE {_DUE} AND {_NOT_GIVEN if awaited else 1}"
    return int(db.execute(query, {"date": date, "weekday": weekday}).fetchone()[0])


def put_standing_orders(db: Database, rows: Iterable[StandingRow]) -> None:
    values = (
        (
            row.id,
            to_json(row.weekdays),
            row.from_date,
            row.until,
            to_json(row.skip_dates),
            order_text(row.order),
        )
        for row in rows
    )
    db.executemany(upsert("standing_orders", _COLUMNS, ("id",)), values)


def delete_standing_orders(db: Database, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM standing_orders WHERE id {IN_LIST}", (json.dumps(list(ids)),))


def relocate_standing_order(db: Database, copy: DeliveryRow, prefix: str, point: dict[str, Any]) -> None:
    """The place that was chosen for a copy is that of its standing order, if their address is one."""
    address = getattr(copy, f"{prefix}address")
    for row in standing_orders(db, [copy.standing_id or ""]).values():
        if address and address == getattr(row.order, f"{prefix}address"):
            put_standing_orders(db, [row._replace(order=row.order._replace(**point))])


def given_on(db: Database, date: str) -> set[str]:
    row = db.execute("SELECT standing_ids FROM standing_days WHERE date = ?", (date,)).fetchone()
    return set(json.loads(row[0])) if row else set()


def put_given(db: Database, date: str, standing_ids: Collection[str]) -> None:
    statement = upsert("standing_days", ("date", "standing_ids"), ("date",))
    db.execute(statement, (date, json.dumps(sorted(standing_ids), separators=(",", ":"))))


def dates_begun(db: Database, since: str) -> list[str]:
    """From `since` on, those that are open and have a plan or have been given standing orders."""
    query = """SELECT date FROM standing_days WHERE date >= :since UNION SELECT date FROM plans
        WHERE date >= :since EXCEPT SELECT date FROM plans WHERE date >= :since AND closed ORDER BY date"""
    return [row[0] for row in db.execute(query, {"since": since})]


def _standing(
    name: str, weekdays: str, from_date: str | None, until: str | None, skip_dates: str, fields: str
) -> StandingRow:
    order = DeliveryRow("", name, **order_fields(fields))
    return StandingRow(order, from_json(weekdays), from_date, until, from_json(skip_dates))
