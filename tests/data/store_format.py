"""Write a database of the current format, with every kind of record, as `formats/VERSION.sql`.

python -m tests.data.store_format
"""

import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from data.day.forecasts import put_estimates
from data.places.addresses import MapRow, put_geocoder_answer, set_map
from data.reporting.reports import Pictures, ReportRow, add_report
from data.store.format import current_version
from dispatch.core.catalog import call
from dispatch.core.desk import CONSOLE, Desk
from dispatch.day.views.read import read_plan
from dispatch.editing.standing_orders import save_standing_orders
from dispatch.learning.estimates import Estimates
from dispatch.office.hosts import HostContact, record_visit
from dispatch.records.links import issue_links

FORMATS = Path(__file__).with_name("formats")
DATE, NEXT_DATE = "2027-03-15", "2027-03-16"

VAN = {"capacity_kg": 40, "capacity_units": 30, "driver": "Iván", "skills": ["cold"], "max_trips": 3}
LUNCH = {"break_min": 30, "break_start": "08:30", "break_end": "09:30", "max_work_min": 540}
ORDERS = "Ref,Kunde,address,lat,lon,weight_kg,service_min,account\n" + "".join(
    f"{n},Kunde {n},Städtle {n},47.1{n}1,9.5{n % 3}3,15,25,müller\n" for n in range(1, 9)
)
SPECIAL_ORDERS = [
    {"id": "full", "lat": 47.15, "lon": 9.51, "windows": ["08:00-10:00", "14:00-16:00"], "skills": ["cold"]}
    | {"priority": 2, "depot_id": "D", "ready_at": "08:00", "phone": "+423 1", "notes": "It's 東; [/b]"},
    {"id": "night", "lat": 47.15, "lon": 9.5, "window_start": "23:30", "window_end": "00:30"},
    {"id": "lost", "address": "Nowhere 1"},
    {"id": "off", "status": "cancelled"},
]


def fill(desk):
    """A day played to its close, and the next one left running."""

    def do(tool, by=desk, **arguments):
        return call(by, tool, arguments)

    def stops(date):
        routes = sorted(read_plan(desk, date).routes, key=lambda route: -route.deliveries)
        return routes[0], [stop.delivery_id for stop in routes[0].stops if stop.delivery_id]

    host = replace(desk, actor="Example Host", dispatcher=False)
    record_visit(host, HostContact(host.actor, "1.0", "2025-06-18", calls=1))
    do("update_settings", speed_kmh=35, paper="letter", traffic_by_hour={"16": 1.3})
    do("save_depots", depots=[{"id": "D", "name": "Vaduz", "lat": 47.141, "lon": 9.521, "load_min": 10}])
    do(
        "save_vehicles",
        vehicles=[{"id": "A", **VAN, **LUNCH}, {"id": "B", **VAN, **LUNCH, "returns_to_depot": False}],
    )
    do("save_zones", zones=[{"id": "Land", "polygon": [[47, 9], [48, 9], [47, 11]], "postcodes": ["9490"]}])
    do("save_vehicles", vehicles=[{"id": "B", "zones": ["Land"]}])
    do("save_vehicles", vehicles=[{"id": "A", "date": DATE, "shift_end": "18:00"}])
    do("import_table", content=ORDERS, date=DATE, mapping={"Ref": "id", "Kunde": "customer"})
    do("import_table", content="address,lat,lon\nÄule 5,47.139,9.519\n", date=NEXT_DATE)
    do("save_deliveries", host, date=DATE, deliveries=SPECIAL_ORDERS)
    do("save_document", host, account="müller", filename="site.md", content="# Site\n\nUse the rear gate.")
    do("search_delivery_docs", account="müller", query="gate")
    do("plan_routes", date=DATE, engine="savings")
    route, ids = stops(DATE)
    do("pin_deliveries", date=DATE, delivery_ids=ids[:1], vehicle_id=route.vehicle_id)
    do("export_route_sheet", route_id=route.route_id)
    do("dispatch_routes", date=DATE)
    do("update_delivery_status", date=DATE, delivery_id=ids[0], status="delivered", at="08:40")
    do("update_delivery_status", date=DATE, delivery_id=ids[1], status="failed", at="09:10", note="Closed")
    do("update_settings", units=2)
    do("undo")
    do("close_day", date=DATE, leftovers="carry")
    do("set_location", date=NEXT_DATE, delivery_id=ids[1], location="47.15, 9.52")
    regular = {"id": "R", "lat": 47.15, "lon": 9.51, "weekdays": "Mon-Sun", "skip_dates": ["2027-12-25"]}
    save_standing_orders(desk, [regular])
    do("plan_routes", date=NEXT_DATE, engine="savings")
    do("dispatch_routes", date=NEXT_DATE)
    route, ids = stops(NEXT_DATE)
    do("mark_vehicle_out_of_service", date=NEXT_DATE, vehicle_id=route.vehicle_id, reason="Flat tyre")
    do("reassign_deliveries", date=NEXT_DATE, delivery_ids=ids)
    do("save_deliveries", date=NEXT_DATE, deliveries=[{"id": "last", "lat": 47.1, "lon": 9.5}])
    # Rows that would need a map file, a server, a model or weeks of history.
    issue_links(desk, NEXT_DATE, [route.vehicle_id], ["last"])
    with desk.db.transaction():
        signed = ReportRow(
            NEXT_DATE, "A", "1", "delivered", 1805180400, "last", signed_by="Ida", driver="Iván"
        )
        add_report(
            desk.db, signed._replace(state="conflict", cause="On no route."), Pictures(b"PNG", b"JPEG")
        )
        errors = {"trial_days": 2, "plain_error_s": 300, "learned_error_s": 310, "buffers_s": [0]}
        learned = Estimates(distance_source="straight_line", pace=1.3 / 35, days=6, stops=200, **errors)
        put_estimates(desk.db, NEXT_DATE, learned.model_dump_json())
        set_map(desk.db, MapRow("gone", "valley.osm.pbf", False, 12, 47.0, 9.4, 47.3, 9.7))
        put_geocoder_answer(desk.db, "http://127.0.0.1:8080", "nowhere 1", "[]")
        desk.db.execute("REPLACE INTO passage_vectors SELECT account, id, x'017f80' FROM passages")
        desk.db.execute(
            "INSERT INTO documents VALUES ('müller', 'new.txt', '2027-03-14T07:00:00', 3, 0, 'New')"
        )


def tables_of(db):
    """Without those in which a virtual table keeps its index."""
    names = dict(
        db.execute("SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table'")
    )
    shadows = tuple(f"{name}_" for name, virtual in names.items() if virtual)
    return {name: virtual for name, virtual in names.items() if not name.startswith((*shadows, "sqlite_"))}


def columns_of(db, table):
    return [row[0] for row in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def dump(db):
    """`iterdump` cannot give a virtual table back."""
    yield "-- Written by store_format.py. Once this format is released, the file must not change."
    for pragma in ("application_id", "user_version"):
        yield f"PRAGMA {pragma} = {db.execute(f'PRAGMA {pragma}').fetchone()[0]};"
    for table, virtual in tables_of(db).items():
        yield db.execute("SELECT sql || ';' FROM sqlite_master WHERE name = ?", (table,)).fetchone()[0]
        columns = ["rowid"] * virtual + columns_of(db, table)
        into = f"{table} ({', '.join(columns)})" if virtual else table
        for row in db.execute(f"SELECT {', '.join(f'quote([{name}])' for name in columns)} FROM {table}"):
            yield f"INSERT INTO {into} VALUES ({', '.join(row)});"
    for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE type != 'table' AND sql IS NOT NULL"):
        yield f"{sql};"


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "routedesk.db")
        with Desk.open(path, sample=False, actor=CONSOLE, clock=lambda: datetime(2027, 3, 14, 7)) as desk:
            fill(desk)
        with closing(sqlite3.connect(path)) as db:
            empty = [name for name in tables_of(db) if not db.execute(f"SELECT 1 FROM {name}").fetchone()]
            assert not empty, f"`fill` leaves these tables empty: {empty}"
            text = "\n".join(dump(db)) + "\n"
    (FORMATS / f"{current_version()}.sql").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
