"""Where the database is, and opening it."""

import os
import sqlite3
from pathlib import Path

from data.connection import PATIENCE_S, Database, create_private
from data.errors import explained
from data.format import current_version, version_of
from data.journal import Journal
from data.migrations import bring_up_to_date


def database_path() -> Path:
    if chosen := os.environ.get("ROUTE_DB"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("routedesk", appauthor=False) / "routedesk.db"


def connect(path: Path | None = None, *, sample: bool = True) -> Database:
    """Open the database, which is created, with the sample data if `sample`, or upgraded as needed."""
    path = path.absolute() if path else database_path()
    create_private(path)
    with explained(path):
        db = sqlite3.connect(
            path, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False, factory=Database
        )
        db.path, db.journal = path, Journal(db)
        try:
            version = version_of(db, path)
            db.execute_when_free("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves a commit in the drive's cache
            db.execute("PRAGMA journal_size_limit = 16000000")
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute("PRAGMA recursive_triggers = ON")  # so that the journal sees what REPLACE deletes
            if version != current_version():
                bring_up_to_date(db, sample=sample)
            db.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            db.close()
            raise
    return db
