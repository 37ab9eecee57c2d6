"""The history of writes, and the revision of each date."""

import json
from datetime import datetime
from typing import Any, NamedTuple

from data.store.connection import Database
from data.store.journal import Changes, pack, unpack

EVENTS_KEPT = 100_000
JOURNALS_KEPT = 500  # of drivers' reports, and as many of all other changes
JOURNAL_BYTES_KEPT = 50_000_000
DRIVER_REPORT = "driver_report"  # the `tool` of a change that came from a driver's page
_QUICK_TO_UNPACK = 100_000  # bytes


class Event(NamedTuple):
    id: int
    at: str
    actor: str
    by_host: bool
    tool: str
    summary: str
    undoes: int | None
    undone_by: int | None
    journalled: bool
    dates: list[str]


class Touched(NamedTuple):
    route_ids: set[str]  # whose stops changed
    delivery_ids: set[str]


def revision(db: Database, date: str) -> int:
    row = db.execute("SELECT revision FROM revisions WHERE date = ?", (date,)).fetchone()
    return int(row[0]) if row else 0


def all_revisions(db: Database) -> dict[str, int]:
    """Of every date that has ever been changed."""
    return dict(db.execute("SELECT date, revision FROM revisions"))


def touched_since(db: Database, date: str, since: int) -> Touched | None:
    """What the changes after that revision were about. None unless they are all journalled, and small."""
    query = """SELECT {} FROM event_dates JOIN journals USING (event_id) WHERE date = ? AND revision > ?"""
    count, size = db.execute(query.format("count(*), total(length(changes))"), (date, since)).fetchone()
    if since + count != revision(db, date) or size > _QUICK_TO_UNPACK:
        return None
    journals = [unpack(packed) for (packed,) in db.execute(query.format("changes"), (date, since))]

    def values(table: str, column: str) -> set[str]:
        [(at,)] = db.execute("SELECT cid FROM pragma_table_info(?) WHERE name = ?", (table, column))
        return {row[at] for each in journals for pair in each.get(table, ()) for row in pair if row}

    ids = values("orders", "id") | values("bookings", "id") | values("attempts", "delivery_id")
    return Touched(values("stops", "route_id"), ids)


def record_event(
    db: Database, at: str, actor: str, by_host: bool, tool: str, summary: str, undoes: int | None
) -> int | None:
    """Store what the journal has recorded, and raise the revisions. A write without effect leaves none."""
    changes, dates = db.journal.changes(), sorted(db.journal.dates)
    if not changes and not dates:
        return None
    event_id = db.execute(
        "INSERT INTO events (at, actor, by_host, tool, summary, undoes) VALUES (?, ?, ?, ?, ?, ?)",
        (at, actor, by_host, tool, summary, undoes),
    ).lastrowid
    assert event_id is not None
    for date in dates:
        _raise_revision(db, event_id, date, revision(db, date))
    if changes:
        db.execute("INSERT INTO journals VALUES (?, ?)", (event_id, pack(changes)))
    if undoes is not None:
        mark_undone(db, undoes, event_id)
    _forget_the_oldest(db, event_id, by_driver=tool == DRIVER_REPORT)
    return event_id


def pending_event(db: Database) -> int | None:
    """The id that the write in progress will get, if it has had any effect."""
    if not db.journal.changes() and not db.journal.dates:
        return None
    query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'events'"
    return int(db.execute(query).fetchone()[0])


def _raise_revision(db: Database, event_id: int, date: str, past: int) -> None:
    db.execute("REPLACE INTO revisions VALUES (?, ?)", (date, past + 1))
    db.execute("INSERT INTO event_dates VALUES (?, ?, ?)", (event_id, date, past + 1))


def _forget_the_oldest(db: Database, newest: int, *, by_driver: bool) -> None:
    db.execute("DELETE FROM events WHERE id <= ?", (newest - EVENTS_KEPT,))
    db.execute(
        """DELETE FROM journals WHERE event_id IN (
            SELECT event_id FROM journals CROSS JOIN events ON id = event_id WHERE (tool = ?) = ?
            ORDER BY event_id DESC LIMIT -1 OFFSET ?)""",
        (DRIVER_REPORT, by_driver, JOURNALS_KEPT),
    )
    while db.execute(
        "SELECT total(length(changes)) > ? AND count(*) > 1 FROM journals", (JOURNAL_BYTES_KEPT,)
    ).fetchone()[0]:
        db.execute("DELETE FROM journals WHERE event_id = (SELECT min(event_id) FROM journals)")


def journal_of(db: Database, event_id: int) -> Changes:
    row = db.execute("SELECT changes FROM journals WHERE event_id = ?", (event_id,)).fetchone()
    return unpack(row[0]) if row else {}


def mark_undone(db: Database, event_id: int, by: int | None) -> None:
    db.execute("UPDATE events SET undone_by = ? WHERE id = ?", (by, event_id))


def get_event(db: Database, event_id: int) -> Event | None:
    return next(iter(_events(db, "id = ?", event_id)), None)


def events_after(db: Database, event_id: int) -> list[Event]:
    return _events(db, "id > ?", event_id)


def events_since_revision(
    db: Database, date: str, since: int, limit: int = -1, offset: int = 0
) -> list[Event]:
    condition = "id IN (SELECT event_id FROM event_dates WHERE date = ? AND revision > ?)"
    return _events(db, condition, date, since, limit=limit, offset=offset)


def recent_events(db: Database, date: str | None, limit: int, offset: int) -> list[Event]:
    if date:
        return events_since_revision(db, date, 0, limit, offset)
    return _events(db, "1", limit=limit, offset=offset)


def count_events(db: Database, date: str | None) -> int:
    if date:
        return int(db.execute("SELECT count(*) FROM event_dates WHERE date = ?", (date,)).fetchone()[0])
    return int(db.execute("SELECT count(*) FROM events").fetchone()[0])


def count_reports_since(db: Database, date: str, since: int) -> int:
    """The changes that drivers have made to a date after that revision."""
    query = """SELECT count(*) FROM event_dates JOIN events ON id = event_id
        WHERE date = ? AND revision > ? AND tool = ?"""
    return int(db.execute(query, (date, since, DRIVER_REPORT)).fetchone()[0])


def last_standing_event(db: Database) -> Event | None:
    """The newest change that is still in effect and is neither an undo nor a driver's report."""
    condition = "undoes IS NULL AND undone_by IS NULL AND tool != ?"
    return next(iter(_events(db, condition, DRIVER_REPORT, limit=1)), None)


def _events(db: Database, condition: str, *values: Any, limit: int = -1, offset: int = 0) -> list[Event]:
    """Newest first."""
    rows = db.execute(
        f"""SELECT id, at, actor, by_host, tool, summary, undoes, undone_by,
                id IN (SELECT event_id FROM journals),
                (SELECT json_group_array(date) FROM event_dates WHERE event_id = id)
            FROM events WHERE {condition} ORDER BY id DESC LIMIT ? OFFSET ?""",
        (*values, limit, offset),
    )
    return [Event._make((*row[:-1], json.loads(row[-1]))) for row in rows]


def record_restore(db: Database, actor: str, name: str, revisions: dict[str, int], last_event: int) -> None:
    """Take revisions and event ids past those of the replaced database, which callers may still hold."""
    event_id = max(last_event, db.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()[0]) + 1
    db.execute(
        "INSERT INTO events (id, at, actor, by_host, tool, summary) VALUES (?, ?, ?, 0, 'restore', ?)",
        (event_id, datetime.now().isoformat(timespec="seconds"), actor, f"Restored the backup {name}"),
    )
    for date in revisions.keys() | {row[0] for row in db.execute("SELECT date FROM revisions")}:
        _raise_revision(db, event_id, date, max(revisions.get(date, 0), revision(db, date)))
