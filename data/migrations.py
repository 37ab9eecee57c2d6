"""The format's version: creating a new database and upgrading an old one."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from data.errors import StoreError

if TYPE_CHECKING:
    from data.connection import Database

APPLICATION_ID = int.from_bytes(b"RDSK")

# The script at index n takes version n + 1 to n + 2. schema.sql always describes the newest version.
MIGRATIONS: list[str] = []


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


def bring_up_to_date(db: "Database", *, sample: bool) -> None:
    """One transaction, with foreign keys still off so that a script may rebuild a table."""
    with db.transaction():
        version = version_of(db, db.path)  # another process may have come first
        if version == current_version():
            return
        if version:
            _back_up(db.path, version)
            scripts = MIGRATIONS[version - 1 :]
        else:
            scripts = [_script("schema.sql"), _script("seed.sql") if sample else ""]
        for script in scripts:
            for statement in _statements(script):
                db.execute(statement)
        if broken := db.execute("PRAGMA foreign_key_check").fetchone():
            raise StoreError(f"The file {db.path} was not upgraded: rows of {broken[0]} refer to nothing.")
        db.execute("DELETE FROM journals")  # they describe rows of the old format
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {current_version()}")


def _back_up(path: Path, version: int) -> None:
    from data.backups import back_up, backup_path

    back_up(path, backup_path(path, f"format-{version}"))


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _statements(script: str) -> Iterator[str]:
    """A script's statements one by one, since `executescript` would commit the transaction."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
