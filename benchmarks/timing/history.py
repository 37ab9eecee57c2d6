"""Days that have been run, wholly or until now, and a long past that is made of copies of one."""

import io
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import chain
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.days import Day, Record, make_day
from benchmarks.phones import photo
from data.day.sheets import instructions
from data.office.events import DRIVER_REPORT, EVENTS_KEPT, JOURNALS_KEPT
from data.reporting.reports import Pictures, ReportRow, add_report
from dispatch.core.catalog import call
from dispatch.core.clock import days_after, midnight_of, to_clock, to_seconds
from dispatch.core.desk import Desk
from dispatch.day.views.read import read_plan
from dispatch.day.views.results import Route
from dispatch.records.links import LATE_DAYS, issue_links
from dispatch.reporting.driver.editions import EDITION, edition_of

DAYS, ORDERS_A_DAY = 365, 1000
BRIEFLY = {"engine": "search", "iterations": 1000}  # a whole plan at any size, however busy the machine
_SEED_DATE = "2030-03-11"
_SLOWER = 1.15  # than planned, which is something to learn
_FAILURES = 0.02
_PHOTO_EVERY, _SIGNATURE_EVERY = 500, 10  # so many reports


def usual_day(size: int, date: str) -> Day:
    """With the same orders whatever the date, so that runs can be compared, and a year makes regulars."""
    day = make_day(size, _SEED_DATE)
    return replace(day, date=date, deliveries=[order | {"date": date} for order in day.deliveries])


def standing_orders(size: int) -> list[Record]:
    """Those of a day of that size: a twentieth as many, due daily."""
    others = make_day(size, _SEED_DATE, seed=1).deliveries[: size // 20]
    return [order | {"id": f"S{order['id']}", "date": None, "weekdays": "daily"} for order in others]


def run_day(desk: Desk, day: Day, until: str) -> None:
    """Import and plan it, hand out sheets and links, and have the drivers report until that time."""
    date, desk = day.date, replace(desk, clock=lambda: datetime.fromisoformat(f"{day.date} {now}"))
    now = "05:00"
    call(desk, "save_depots", {"depots": day.depots})
    call(desk, "save_vehicles", {"vehicles": day.vehicles})
    call(desk, "save_standing_orders", {"orders": standing_orders(len(day.deliveries))})
    call(desk, "import_table", {"path": str(day.write_csv(desk.path.with_name("run.csv")))})
    totals = call(desk, "plan_routes", {"date": date, **BRIEFLY}).totals
    assert totals.assigned > 0.9 * totals.deliveries, totals
    call(desk, "write_route_sheets", {"date": date, "format": "csv"})
    call(desk, "dispatch_routes", {"date": date})
    routes = read_plan(desk, date).routes
    vehicle_ids = [route.vehicle_id for route in routes]
    issue_links(desk, date, vehicle_ids, [order["id"] for order in day.deliveries])
    call(desk, "report_delay", {"route_id": routes[0].route_id, "minutes": 1})
    now = until
    visits = {route.vehicle_id: list(_visits(route, to_seconds(until))) for route in routes}
    call(desk, "update_delivery_status", {"date": date, "reports": [*chain(*visits.values())]})
    midnight = int(midnight_of(date, desk.settings.zone).timestamp())
    with desk.db.transaction():
        for vehicle_id, lines in instructions(desk.db, date, vehicle_ids).items():
            edition = EDITION.dump_json(edition_of(lines, left=True)).decode()
            sent = ReportRow(date, vehicle_id, "seen", "seen", midnight, driver=vehicle_id, state="applied")
            add_report(desk.db, sent._replace(edition=edition), Pictures())
            for visit in visits[vehicle_id]:
                order, made_at = visit["delivery_id"], midnight + to_seconds(visit["at"])
                row = sent._replace(client_id=order, kind=visit["status"], made_at=made_at, delivery_id=order)
                add_report(desk.db, row, Pictures())


def write_history(database: Path, timezone: str | None = None) -> None:
    """A year of closed days up to yesterday: one is really run, and copied with its times a little off.

    It has what a server that runs daily would have kept of links, pictures, events and journals.
    """
    with Desk.open(database, sample=False, result_chars=None) as desk:
        call(desk, "update_settings", {"timezone": timezone})
        last = days_after(desk.today(), -1)
        run_day(desk, usual_day(ORDERS_A_DAY, last), "23:00")
        call(desk, "close_day", {"date": last, "leftovers": "write_off"})
        pictured_since = days_after(last, -desk.settings.proof_days + 1)
    repeat_day(database, last, DAYS - 1)
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE attempts SET finished_s = finished_s + finished_s / 60 * substr(date, 9) % 50")
        db.execute(
            f"""INSERT INTO proofs SELECT id, ?, iif(id % {_PHOTO_EVERY}, NULL, ?) FROM reports
                WHERE date >= ? AND id % {_SIGNATURE_EVERY} = 0""",
            (signature(), photo(), pictured_since),
        )
        _add_events(db)


def repeat_day(database: Path, date: str, times: int) -> None:
    """Copy all that the date has to each of so many dates before it."""
    dated = """SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c
        WHERE m.type = 'table' AND c.name = 'date' AND m.name != 'event_dates'"""
    dated_columns = "date", "route_id", "order_key"
    own = {("routes", "id"): "replace(id, ?1, ?2)", ("reports", "id"): "NULL", ("links", "key"): "key || ?2"}
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("PRAGMA cache_size = -200000")
        for (table,) in db.execute(dated).fetchall():
            values = ", ".join(
                own.get((table, name), f"replace({name}, ?1, ?2)" if name in dated_columns else name)
                for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))
            )
            earliest = min(times, LATE_DAYS - 1) if table == "links" else times
            db.executemany(
                f"INSERT INTO {table} SELECT {values} FROM {table} WHERE date = ?1",
                [(date, days_after(date, -ago)) for ago in range(earliest, 0, -1)],
            )


@cache
def signature() -> bytes:
    chance, image, file = random.Random(0), Image.new("1", (700, 260), 1), io.BytesIO()
    ImageDraw.Draw(image).line([(x, chance.randrange(60, 200)) for x in range(50, 650, 30)], 0, 5)
    image.save(file, "PNG")
    return file.getvalue()


def _visits(route: Route, until_s: int) -> Iterator[Record]:
    chance, left = random.Random(route.vehicle_id), to_seconds(route.departure)
    for stop in route.stops:
        finished = left + int((to_seconds(stop.departure) - left) * _SLOWER)
        if stop.delivery_id and finished <= until_s:
            status = "failed" if chance.random() < _FAILURES else "delivered"
            yield {"delivery_id": stop.delivery_id, "status": status, "at": to_clock(finished)}


def _add_events(db: sqlite3.Connection) -> None:
    """One for each of the latest reports. Their journals are that of another change to one route."""
    [(real,)] = db.execute("SELECT max(id) FROM events")
    db.execute(
        """INSERT INTO events (at, actor, by_host, tool, summary)
           SELECT date || 'T12:00:00', driver, 1, ?, coalesce(delivery_id, vehicle_id) || ' ' || kind
           FROM (SELECT * FROM reports ORDER BY date DESC LIMIT ?) ORDER BY date""",
        (DRIVER_REPORT, EVENTS_KEPT - real),
    )
    db.execute(
        """INSERT INTO event_dates
           SELECT id, date, revision + row_number() OVER (PARTITION BY date ORDER BY id)
           FROM events JOIN revisions ON date = substr(at, 1, 10) WHERE id > ?""",
        (real,),
    )
    db.execute("REPLACE INTO revisions SELECT date, max(revision) FROM event_dates GROUP BY date")
    db.execute(
        """INSERT INTO journals SELECT id, (
               SELECT changes FROM journals JOIN events ON id = event_id WHERE tool = 'report_delay'
           ) FROM events ORDER BY id DESC LIMIT ?""",
        (JOURNALS_KEPT,),
    )
