"""Creating a new database, and upgrading an old one."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from data.store.connection import Database
from data.store.copies import back_up, backup_path
from data.store.errors import StoreError
from data.store.format import APPLICATION_ID, MIGRATIONS, current_version, version_of


def bring_up_to_date(db: Database, *, sample: bool) -> None:
    """One transaction, with foreign keys still off so that a script may rebuild a table."""
    with db.transaction():
        version = version_of(db, db.path)  # another process may have come first
        if version == current_version():
            return
        if version:
            back_up(db.path, backup_path(db.path, f"format-{version}"))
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
