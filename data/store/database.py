"""Opening the database."""

from pathlib import Path

from data.store.connection import Database, open_file
from data.store.errors import explained
from data.store.format import current_version, version_of
from data.store.location import database_path
from data.store.migrations import bring_up_to_date


def connect(path: Path | None = None, *, sample: bool = True) -> Database:
    """Open the database, which is created, with the sample data if `sample`, or upgraded as needed."""
    db = open_file(path.absolute() if path else database_path())
    try:
        with explained(db.path):
            version = version_of(db, db.path)
            db.share()
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute("PRAGMA recursive_triggers = ON")  # so that the journal sees what REPLACE deletes
            if version != current_version():
                bring_up_to_date(db, sample=sample)
            db.execute("PRAGMA foreign_keys = ON")
    except BaseException:
        db.close()
        raise
    return db
