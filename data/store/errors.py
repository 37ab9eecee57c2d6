"""Failures of the database file, in words that say what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class StoreError(Exception):
    """The database could not be opened, read or written. Nothing was changed."""


_READ_ONLY = "cannot be written. Make the file and its folder writable, or set ROUTE_DB to another place."
_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot grow because the disk is full. Nothing was changed. Free some space.",
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk is full or failing. Nothing was changed.",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. It must be a writable file in a writable folder.",
    sqlite3.SQLITE_NOTADB: "is not a routedesk database. It was left as it is. Check the path (ROUTE_DB).",
    sqlite3.SQLITE_CORRUPT: "is damaged. Put a backup in its place: routedesk backup --restore FILE.",
    sqlite3.SQLITE_BUSY: "is held by another program that does not finish its write. Close it and try again.",
}


def primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file into a `StoreError`. Faults of our own SQL pass through."""
    try:
        yield
    except sqlite3.Error as error:
        if cause := _CAUSES.get(primary_code(error)):
            raise StoreError(f"The file {path} {cause}") from error
        raise
