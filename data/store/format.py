"""The version of the database's format."""

import sqlite3
from pathlib import Path

from data.store.errors import StoreError

APPLICATION_ID = int.from_bytes(b"RDSK")

# The script at index n takes version n + 1 to n + 2. schema.sql always describes the newest version.
MIGRATIONS = [(Path(__file__).with_name("upgrades") / f"{n}.sql").read_text(encoding="utf-8") for n in (2, 3)]


def current_version() -> int:
    return len(MIGRATIONS) + 1


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """The format's version, or 0 for an empty file. A file that we must not touch is refused."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise StoreError(
            f"The file {path} is another program's database. It was left as it is. Check the path (ROUTE_DB)."
        )
    if version > current_version():
        raise StoreError(
            f"The file {path} was written by a newer routedesk (format {version}; this one reads up to "
            f"{current_version()}). It was left as it is. Upgrade routedesk to open it."
        )
    return int(version)
