"""Standing orders, and which of them each date has been given."""

import json
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from data.records.deliveries import order_fields, order_text
from data.records.orders import DeliveryRow
from data.records.weekdays import CODES, code_on, week_number
from data.store.connection import Database
from data.store.rows import IN_LIST, from_json, json_columns, recoded, to_json, upsert

FieldValues = tuple[tuple[str, Any], ...]


class StandingRow(NamedTuple):
    order: DeliveryRow  # with the standing order's id, and no date
    weekdays: tuple[str, ...] = ()  # with `day_choices`, the one that it has now
    from_date: str | None = None
    until: str | None = None
    skip_dates: tuple[str, ...] = ()
    every_weeks: int = 1
    week_of: str | None = None  # a date in one of the weeks in which it is due, if it is not due in all
    day_choices: tuple[tuple[str, ...], ...] = ()
    days_chosen: bool = False  # by planning or by a person; until then `weekdays` is provisional
    by_weekday: tuple[tuple[str, FieldValues], ...] = ()  # the fields of `order` that differ
    # By `week_number`, the weeks that were under way or counted on when it took another of its choices.
    kept_weeks: tuple[tuple[int, tuple[str, ...]], ...] = ()

    @property
    def id(self) -> str:
        return self.order.id

    def is_due(self, date: str) -> bool:
        in_force = (self.from_date or date) <= date <= (self.until or date) and date not in self.skip_dates
        is_its_week = (week_number(date) - week_number(self.week_of or date)) % self.every_weeks == 0
        return in_force and is_its_week and code_on(date) in self.weekdays_around(date)

    def weekdays_around(self, date: str) -> tuple[str, ...]:
        """Return those that it has in the week of that date."""
        return dict(self.kept_weeks).get(week_number(date), self.weekdays)

    def order_on(self, date: str) -> DeliveryRow:
        """Return its occurrence. If that must be carried, it keeps to the days that the customer accepts."""
        differing = dict(dict(self.by_weekday).get(code_on(date), ()))
        accepted = tuple(day for day in CODES if any(day in choice for choice in self.day_choices))
        return self.order._replace(date=date, standing_id=self.id, weekdays=accepted, **differing)


_COLUMNS = ("id", "fields", *StandingRow._fields[1:])
_JSON_COLUMNS = json_columns(StandingRow)
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM standing_orders"
_PERHAPS_DUE = """(instr(weekdays, :weekday) OR instr(kept_weeks, :weekday))
    AND coalesce(from_date, :date) <= :date AND coalesce(until, :date) >= :date
    AND NOT instr(skip_dates, :date)"""
_NOT_GIVEN = "id NOT IN (SELECT value FROM standing_days, json_each(standing_ids) WHERE date = :date)"


def standing_orders(db: Database, ids: Iterable[str] | None = None) -> dict[str, StandingRow]:
    if ids is None:
        rows = db.execute(_SELECT)
    else:
        rows = db.execute(f"{_SELECT} WHERE id {IN_LIST}", (json.dumps(list(ids)),))
    return {row[0]: _standing(*row) for row in rows}


def has_rhythms(db: Database) -> bool:
    """Whether any has a choice of days, or is not due in every week."""
    query = "SELECT 1 FROM standing_orders WHERE every_weeks > 1 OR day_choices <> '[]'"
    return db.execute(query).fetchone() is not None


def with_day_choices(db: Database) -> list[StandingRow]:
    rows = db.execute(f"{_SELECT} WHERE json_array_length(day_choices) > 1")
    return [_standing(*row) for row in rows]


def awaited_on(db: Database, date: str) -> list[StandingRow]:
    """Those that are due, and that the date has not been given."""
    query = f"{_SELECT} WHERE {_PERHAPS_DUE} AND {_NOT_GIVEN}"
    rows = (_standing(*row) for row in db.execute(query, {"date": date, "weekday": code_on(date)}))
    return [row for row in rows if row.is_due(date)]


def count_due(db: Database, date: str, *, awaited: bool = False) -> int:
    """Those with one rhythm are counted together, so that no order has to be read."""
    query = f"""SELECT count(*), weekdays, every_weeks, week_of, kept_weeks FROM standing_orders
        WHERE {_PERHAPS_DUE} AND {_NOT_GIVEN if awaited else 1} GROUP BY 2, 3, 4, 5"""
    groups, due = db.execute(query, {"date": date, "weekday": code_on(date)}), 0
    for count, weekdays, every_weeks, week_of, kept_weeks in groups:
        alike = StandingRow(
            DeliveryRow("", ""), from_json(weekdays), every_weeks=every_weeks, week_of=week_of
        )
        due += count if alike._replace(kept_weeks=from_json(kept_weeks)).is_due(date) else 0
    return due


def put_standing_orders(db: Database, rows: Iterable[StandingRow]) -> None:
    values = ((row.id, order_text(row.order), *recoded(row, _JSON_COLUMNS, to_json)[1:]) for row in rows)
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


def given_between(db: Database, first: str, before: str) -> set[str]:
    query = "SELECT DISTINCT value FROM standing_days, json_each(standing_ids) WHERE date >= ? AND date < ?"
    return {name for (name,) in db.execute(query, (first, before))}


def put_given(db: Database, date: str, standing_ids: Collection[str]) -> None:
    statement = upsert("standing_days", ("date", "standing_ids"), ("date",))
    db.execute(statement, (date, json.dumps(sorted(standing_ids), separators=(",", ":"))))


def dates_begun(db: Database, since: str) -> list[str]:
    """From `since` on, those that are open and have a plan or have been given standing orders."""
    query = """SELECT date FROM standing_days WHERE date >= :since UNION SELECT date FROM plans
        WHERE date >= :since EXCEPT SELECT date FROM plans WHERE date >= :since AND closed ORDER BY date"""
    return [row[0] for row in db.execute(query, {"since": since})]


def _standing(name: str, fields: str, *calendar: Any) -> StandingRow:
    order = DeliveryRow("", name, **order_fields(fields))
    return StandingRow._make(recoded((order, *calendar), _JSON_COLUMNS, from_json))
