"""Putting a backup in the place of the database, while others use it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from data.office import events
from data.reporting.links import LinkRow, all_links, put_links
from data.store.connection import PATIENCE_S, create_private
from data.store.copies import back_up, backup_path, check_whole, copy_beside
from data.store.database import connect
from data.store.errors import StoreError, explained, primary_code
from data.store.format import current_version, version_of

_UNREADABLE = sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT


def restore(backup: Path, database: Path, actor: str) -> Path | None:
    """Replace the database's contents. Returns where the former contents were kept, if there were any."""
    kept = backup_path(database, "before-restore")
    with (
        copy_beside(database, backup) as draft,
        closing(connect(draft)) as restored,  # which upgrades an older format
        explained(database),
    ):

        def keep_the_present() -> None:
            revisions, last_event, links = _keep(database, kept)
            with restored.transaction():
                put_links(restored, links)  # what was sent still works, and what was revoked stays so
                events.record_restore(restored, actor, backup.name, revisions, last_event)

        create_private(database)
        if _is_damaged(database):
            _move(database, kept)
            create_private(database)
        _overwrite(database, restored, once_locked=keep_the_present)
    return kept if kept.exists() else None


def _overwrite(database: Path, source: sqlite3.Connection, once_locked: Callable[[], None]) -> None:
    """Through SQLite, so that a console or a host that has the file open sees the change whole.

    SQLite holds the write lock from the first page to the last, and carries along what `source` changes
    meanwhile. So `once_locked` sees the last write that the old contents will ever have.
    """
    locked = False

    def after_page(status: int, remaining: int, total: int) -> None:
        nonlocal locked
        if status == sqlite3.SQLITE_BUSY:
            raise StoreError("The database is held by another program. Close it and try again.")
        if not locked:
            locked = True
            once_locked()

    with closing(sqlite3.connect(database, timeout=PATIENCE_S)) as live:
        live.execute("PRAGMA journal_mode = WAL")  # in which the lock lets others read
        live.execute("PRAGMA wal_autocheckpoint = 0")  # see `Database._checkpoint`
        source.backup(live, pages=1, progress=after_page)


def _keep(database: Path, kept: Path) -> tuple[dict[str, int], int, list[LinkRow]]:
    """Back the database up, unless it is empty. Returns its revisions, its last event and its links."""
    with closing(sqlite3.connect(database, timeout=PATIENCE_S)) as present:
        if not (version := version_of(present, database)):
            return {}, 0, []
        back_up(database, kept)
        revisions = dict(present.execute("SELECT date, revision FROM revisions"))
        last_event = present.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()[0]
        return revisions, last_event, all_links(present) if version == current_version() else []


def _move(database: Path, target: Path) -> None:
    target.parent.mkdir(mode=0o700, exist_ok=True)
    for suffix in ("-wal", "-shm", ""):
        if (file := Path(f"{database}{suffix}")).exists():
            file.replace(f"{target}{suffix}")


def _is_damaged(database: Path) -> bool:
    with closing(sqlite3.connect(database, timeout=PATIENCE_S)) as db:
        try:
            version_of(db, database)  # refuses another program's file, and a newer format
            check_whole(db)
        except sqlite3.Error as error:
            if primary_code(error) in _UNREADABLE:
                return True
            raise
    return False
