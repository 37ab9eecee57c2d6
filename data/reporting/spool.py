"""A small file beside the database, where a report is safe at once, whoever is writing to the database."""

import json
import sqlite3
from pathlib import Path
from threading import Lock

from data.reporting.reports import Pictures, ReportRow
from data.store.connection import open_file
from data.store.errors import explained
from data.store.rows import frozen

_TABLE = """CREATE TABLE IF NOT EXISTS spool (
    id INTEGER PRIMARY KEY AUTOINCREMENT, date TEXT, vehicle_id TEXT, report TEXT, signature BLOB, photo BLOB
)"""


def _report(text: str) -> ReportRow:
    return ReportRow(**{name: frozen(value) for name, value in json.loads(text).items()})


class Spool:
    """Threads may share one."""

    def __init__(self, database: Path) -> None:
        self._db, self._lock = open_file(database.with_name(f"{database.name}.spool")), Lock()
        with explained(self._db.path):
            self._db.share()
        self._write(_TABLE)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def add(self, report: ReportRow, pictures: Pictures) -> None:
        values = report.date, report.vehicle_id, json.dumps(report._asdict()), *pictures
        self._write("INSERT INTO spool VALUES (NULL, ?, ?, ?, ?, ?)", *values)

    def of_route(self, date: str, vehicle_id: str) -> list[ReportRow]:
        query = "SELECT report FROM spool WHERE date = ? AND vehicle_id = ? ORDER BY id"
        return [_report(text) for (text,) in self._read(query, date, vehicle_id)]

    def oldest(self, limit: int) -> dict[int, tuple[ReportRow, Pictures]]:
        """By their numbers, which rise."""
        rows = self._read("SELECT id, report, signature, photo FROM spool ORDER BY id LIMIT ?", limit)
        return {number: (_report(text), Pictures(*rest)) for number, text, *rest in rows}

    def remove_through(self, number: int) -> None:
        self._write("DELETE FROM spool WHERE id <= ?", number)

    def _read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock, explained(self._db.path):
            return self._db.execute(query, values).fetchall()

    def _write(self, statement: str, *values: object) -> None:
        with self._lock, self._db.transaction():
            self._db.execute(statement, values)
