"""A small file beside the database, where a report is safe at once, whoever is writing to the database."""

import json
import sqlite3
from pathlib import Path
from threading import Lock

from data.connection import PATIENCE_S, create_private
from data.errors import explained
from data.reports import Pictures, ReportRow

_TABLE = """CREATE TABLE IF NOT EXISTS spool (
    id INTEGER PRIMARY KEY AUTOINCREMENT, date TEXT, vehicle_id TEXT, report TEXT, signature BLOB, photo BLOB
)"""


class Spool:
    """Threads may share one."""

    def __init__(self, database: Path) -> None:
        self._path, self._lock = database.with_name(f"{database.name}.spool"), Lock()
        create_private(self._path)
        with explained(self._path):
            self._db = sqlite3.connect(
                self._path, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False
            )
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
            self._run(f"PRAGMA {pragma}")
        self._run(_TABLE)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def add(self, report: ReportRow, pictures: Pictures) -> None:
        values = report.date, report.vehicle_id, json.dumps(report._asdict()), *pictures
        self._run("INSERT INTO spool VALUES (NULL, ?, ?, ?, ?, ?)", *values)

    def of_route(self, date: str, vehicle_id: str) -> list[ReportRow]:
        query = "SELECT report FROM spool WHERE date = ? AND vehicle_id = ? ORDER BY id"
        return [ReportRow(**json.loads(text)) for (text,) in self._run(query, date, vehicle_id)]

    def oldest(self, limit: int) -> dict[int, tuple[ReportRow, Pictures]]:
        """By their numbers, which rise."""
        rows = self._run("SELECT id, report, signature, photo FROM spool ORDER BY id LIMIT ?", limit)
        return {number: (ReportRow(**json.loads(text)), Pictures(*rest)) for number, text, *rest in rows}

    def remove_through(self, number: int) -> None:
        self._run("DELETE FROM spool WHERE id <= ?", number)

    def _run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._lock, explained(self._path):
            return self._db.execute(statement, values).fetchall()
