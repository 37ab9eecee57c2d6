"""A database with a long past, made in seconds: one day is really run, and copied to the other dates."""

import datetime
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.days import make_day
from dispatch.catalog import call
from dispatch.desk import Desk

_EVENTS_A_DAY = 250


def write_history(database: Path, days: int = 365, size: int = 1000) -> None:
    """`days` closed days of `size` deliveries, up to yesterday."""
    dates = [str(datetime.date.today() - datetime.timedelta(back)) for back in range(1, days + 1)]
    _run_a_day(database, dates[0], size)
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("PRAGMA cache_size = -200000")
        for table in ("deliveries", "attempts", "plans", "routes", "stops", "forecasts", "revisions"):
            columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            dated = {"date", "route_id", *(["id"] if table == "routes" else [])}
            values = ", ".join(f"replace({name}, ?1, ?2)" if name in dated else name for name in columns)
            copy = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE date = ?1"
            db.executemany(copy, [(dates[0], date) for date in reversed(dates[1:])])
        db.executemany(
            "INSERT INTO events (at, actor, by_host, tool, summary) VALUES (?, 'console', 0, ?, ?)",
            (
                (f"{date}T12:00:00", "update_delivery_status", f"A{number} delivered")
                for date in reversed(dates)
                for number in range(_EVENTS_A_DAY)
            ),
        )


def _run_a_day(database: Path, date: str, size: int) -> None:
    with Desk.open(database, sample=False, result_chars=None) as desk:
        day = make_day(size, date)
        day.save(desk)
        plan = call(desk, "plan_routes", {"date": date, "engine": "savings"}).model_dump()
        left = {order["delivery_id"] for order in plan["unassigned"]}
        served = [order["id"] for order in day.deliveries if order["id"] not in left]
        for status, orders in (("delivered", served), ("cancelled", sorted(left))):
            if orders:
                call(desk, "update_delivery_status", {"delivery_id": orders, "status": status, "date": date})
        call(desk, "close_day", {"date": date})
