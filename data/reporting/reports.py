"""What drivers have reported from their pages, and the pictures that prove a visit."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from data.store.connection import Database
from data.store.rows import Amounts, from_json, json_columns, recoded, to_json

ReportKind = Literal[
    "seen", "left", "arrived", "collected", "delivered", "failed", "retry", "late", "broken_down",
    "left_earlier",  # at a time that the driver does not give
    "not_arrived",  # the driver's arrival was reported by mistake
    "loaded",  # at a depot or from another vehicle, during the route
    "taken_back",  # the driver's last visit to that order was reported by mistake
    "proof",  # a name, a signature or a photo that is added to the driver's last visit to that order
]  # fmt: skip
ReportState = Literal["waiting", "applied", "conflict", "dismissed", "undone"]

DEPARTURES = "left", "left_earlier"
OUTCOMES = "collected", "delivered", "failed"  # the kinds that end a visit
ONLY_NOTED = "seen", "arrived", "not_arrived", "proof"  # the kinds that do not change the day
AT_A_DOOR = *OUTCOMES, "arrived", "not_arrived", "retry", "taken_back", "proof"  # those that name an order


class ReportRow(NamedTuple):
    date: str
    vehicle_id: str
    client_id: str  # made on the phone, so that a report that is sent twice counts once
    kind: ReportKind
    made_at: int  # Unix time, by the server's clock
    delivery_id: str | None = None
    note: str | None = None
    minutes: int | None = None  # of a delay
    signed_by: str | None = None
    edition: str | None = None  # of the route that was seen
    driver: str = ""
    state: ReportState = "waiting"
    cause: str | None = None  # why it conflicts, or waits
    cash_received: float | None = None
    collected: Amounts = ()  # none: as ordered
    returned: Amounts = ()
    stop: int | None = None  # the number of a load or handover
    parcels: str | None = None  # JSON: the ids on the loading list of a departure, load or handover
    lat: float | None = None  # with `lon`, where the phone was at a breakdown
    lon: float | None = None
    id: int | None = None


class Pictures(NamedTuple):
    signature: bytes | None = None  # PNG
    photo: bytes | None = None  # JPEG


_COLUMNS = ReportRow._fields[:-1]
_JSON = json_columns(ReportRow)
_STATE = "iif((SELECT undone_by FROM events WHERE events.id = event_id) IS NULL, state, 'undone')"
_FIELDS = ", ".join(_STATE if name == "state" else name for name in ReportRow._fields)


def last_at_a_stop(sent: Sequence[ReportRow]) -> ReportRow | None:
    """Return the last of a route's reports that says where its driver is. Proof may be added anywhere."""
    return next(
        (row for row in reversed(sent) if row.stop or (row.delivery_id and row.kind != "proof")), None
    )


def add_report(db: Database, report: ReportRow, pictures: Pictures) -> int | None:
    """Add it and return its id, unless it is there already."""
    added = db.execute(
        f"INSERT INTO reports ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))}) "
        "ON CONFLICT DO NOTHING",
        recoded(report[:-1], _JSON, to_json),
    )
    if added.rowcount and any(pictures):
        db.execute("INSERT INTO proofs VALUES (?, ?, ?)", (added.lastrowid, *pictures))
    return added.lastrowid if added.rowcount else None


def set_state(
    db: Database, report: ReportRow, state: ReportState, cause: str | None = None, event_id: int | None = None
) -> None:
    query = "UPDATE reports SET state = ?, cause = ?, event_id = ? WHERE id = ?"
    db.execute(query, (state, cause, event_id, report.id))


def get_report(db: Database, report_id: int | None) -> ReportRow | None:
    return next(iter(_select(db, "id = ?", report_id)), None)


def waiting_reports(db: Database) -> list[ReportRow]:
    return _select(db, "state = 'waiting'")


def reports_of_route(db: Database, date: str, vehicle_id: str) -> list[ReportRow]:
    return _select(db, "date = ? AND vehicle_id = ?", date, vehicle_id)


def count_reports(db: Database, date: str, vehicle_id: str) -> int:
    query = "SELECT count(*) FROM reports WHERE date = ? AND vehicle_id = ?"
    return int(db.execute(query, (date, vehicle_id)).fetchone()[0])


def reports_of_order(db: Database, date: str, delivery_id: str) -> list[ReportRow]:
    return _select(db, "date = ? AND delivery_id = ?", date, delivery_id)


def latest_reports(db: Database, date: str, limit: int) -> list[ReportRow]:
    latest = "SELECT id FROM reports WHERE date = ? AND kind != 'seen' ORDER BY id DESC LIMIT ?"
    return _select(db, f"id IN ({latest})", date, limit)


def conflicts(db: Database) -> list[ReportRow]:
    """Of every date."""
    return _select(db, "state = 'conflict'")


def changes_what_was_reported(db: Database, date: str, since: int) -> bool:
    """Whether the write in progress has changed a route or an order reported on after that revision."""
    query = """SELECT vehicle_id, delivery_id, (
            SELECT id FROM routes WHERE (routes.date, routes.vehicle_id) = (reports.date, reports.vehicle_id)
        ) FROM reports JOIN event_dates USING (date, event_id) WHERE date = ? AND revision > ?"""
    reported, changes = db.execute(query, (date, since)).fetchall(), db.journal.changes()
    subjects = (
        ("routes", "vehicle_id", 0),
        ("orders", "id", 1),
        ("bookings", "id", 1),
        ("stops", "route_id", 2),
    )
    for name, column, at in subjects:
        table, wanted = db.journal.tables[name], {(date, row[at]) for row in reported}
        subject_of = itemgetter(*map(table.columns.index, ("date", column)))
        if any(subject_of(row) in wanted for pair in changes.get(name, ()) for row in pair if row):
            return True
    return False


def last_seen(db: Database, date: str) -> dict[str, ReportRow]:
    """By vehicle, its last report of having seen the route."""
    latest = "SELECT max(id) FROM reports WHERE date = ? AND kind = 'seen' GROUP BY vehicle_id"
    return {row.vehicle_id: row for row in _select(db, f"id IN ({latest})", date)}


def reopenings(db: Database, date: str) -> list[ReportRow]:
    """Return the reports by which drivers opened a stop again."""
    return _select(db, "date = ? AND kind IN ('retry', 'taken_back')", date)


def pictured(db: Database, date: str) -> set[int]:
    """The ids of the reports that have a picture."""
    query = "SELECT id FROM reports WHERE date = ? AND id IN (SELECT report_id FROM proofs)"
    return {row[0] for row in db.execute(query, (date,))}


def pictures_of(db: Database, report: ReportRow) -> Pictures:
    row = db.execute("SELECT signature, photo FROM proofs WHERE report_id = ?", (report.id,)).fetchone()
    return Pictures(*row or ())


def _select(db: Database, condition: str, *values: Any) -> list[ReportRow]:
    """In the order of their arrival."""
    rows = db.execute(f"SELECT {_FIELDS} FROM reports WHERE {condition} ORDER BY id", values)
    return [ReportRow._make(recoded(row, _JSON, from_json)) for row in rows]
