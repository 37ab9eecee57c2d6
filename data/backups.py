"""Consistent copies of the database, made and put back while others use it."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from data import events
from data.connection import PATIENCE_S, connect, create_private
from data.errors import StoreError, explained, primary_code
from data.migrations import version_of

_UNREADABLE = sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT


def backup_path(database: Path, label: str = "", folder: Path | None = None) -> Path:
    """A name that is not in use, by default in `backups` beside the database."""
    folder = folder or database.parent / "backups"
    stem = "-".join(filter(None, (database.stem, f"{datetime.now():%Y%m%d-%H%M%S}", label)))
    names = (folder / (f"{stem}-{number}.db" if number > 1 else f"{stem}.db") for number in count(1))
    return next(name for name in names if not name.exists())


def back_up(database: Path, target: Path) -> None:
    """The copy is one self-contained file, which appears under its name only when it is whole."""
    with _draft(target) as draft:
        _copy(database, draft)
        draft.replace(target)


def restore(backup: Path, database: Path, actor: str) -> Path | None:
    """Replace the database's contents. Returns where the former contents were kept, if there were any."""
    kept = backup_path(database, "before-restore")
    with _draft(database) as draft:
        _copy(backup, draft)
        with closing(connect(draft)) as restored, explained(database):  # which upgrades an older format

            def keep_the_present() -> None:
                revisions, last_event = _keep(database, kept)
                with restored.transaction():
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
        source.backup(live, pages=1, progress=after_page)


def _keep(database: Path, kept: Path) -> tuple[dict[str, int], int]:
    """Back the database up, unless it is empty. Returns its revisions and its last event."""
    with closing(sqlite3.connect(database, timeout=PATIENCE_S)) as present:
        if not version_of(present, database):
            return {}, 0
        back_up(database, kept)
        revisions = dict(present.execute("SELECT date, revision FROM revisions"))
        return revisions, present.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()[0]


def _move(database: Path, target: Path) -> None:
    target.parent.mkdir(mode=0o700, exist_ok=True)
    for suffix in ("-wal", "-shm", ""):
        if (file := Path(f"{database}{suffix}")).exists():
            file.replace(f"{target}{suffix}")


def _is_damaged(database: Path) -> bool:
    with closing(sqlite3.connect(database, timeout=PATIENCE_S)) as db:
        try:
            version_of(db, database)  # refuses another program's file, and a newer format
            _check(db)
        except sqlite3.Error as error:
            if primary_code(error) in _UNREADABLE:
                return True
            raise
    return False


def _check(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        damage = sqlite3.DatabaseError()
        damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise damage


def _copy(source: Path, target: Path) -> None:
    with explained(source), closing(sqlite3.connect(source, timeout=PATIENCE_S)) as original:
        if not version_of(original, source):
            raise StoreError(f"The file {source} is empty.")
        with closing(sqlite3.connect(target)) as copy:
            original.execute("BEGIN")
            _check(original)
            with explained(target.parent.with_name(target.name)):
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """A private file of the same name in a scratch folder beside `target`."""
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".routedesk-") as scratch:
            create_private(draft := Path(scratch, target.name))
            yield draft
    except OSError as error:
        raise StoreError(f"The file {target} cannot be written: {error.strerror}.") from error
