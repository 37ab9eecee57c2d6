"""Consistent copies of the database, made and put back while others use it."""

import sqlite3
import tempfile
from collections.abc import Iterator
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
    with _draft(database) as draft:
        _copy(backup, draft)
        with closing(connect(draft)) as restored, explained(database):  # which upgrades an older format
            kept, revisions, last_event = _set_aside(database)
            with restored.transaction():
                events.record_restore(restored, actor, backup.name, revisions, last_event)
            create_private(database)
            # Through SQLite, so that a console or a host that has the file open sees the change whole.
            with closing(sqlite3.connect(database, timeout=PATIENCE_S)) as live:
                restored.backup(live, progress=_give_up_if_busy)
    return kept


def _set_aside(database: Path) -> tuple[Path | None, dict[str, int], int]:
    """Keep the present database, sound or damaged. Returns where, its revisions and its last event."""
    if not database.exists() or not database.stat().st_size:
        return None, {}, 0
    kept = backup_path(database, "before-restore")
    try:
        back_up(database, kept)
    except StoreError as error:
        if not isinstance(error.__cause__, sqlite3.Error) or primary_code(error.__cause__) not in _UNREADABLE:
            raise
        for suffix in ("-wal", "-shm", ""):
            if (file := Path(f"{database}{suffix}")).exists():
                file.replace(f"{kept}{suffix}")
        return kept, {}, 0
    with closing(sqlite3.connect(kept)) as former:
        revisions = dict(former.execute("SELECT date, revision FROM revisions"))
        return kept, revisions, former.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()[0]


def _copy(source: Path, target: Path) -> None:
    with explained(source), closing(sqlite3.connect(source, timeout=PATIENCE_S)) as original:
        if not version_of(original, source):
            raise StoreError(f"The file {source} is empty.")
        with closing(sqlite3.connect(target)) as copy:
            original.execute("BEGIN")
            if original.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                damage = sqlite3.DatabaseError()
                damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
                raise damage
            with explained(target.parent.with_name(target.name)):
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")


def _give_up_if_busy(status: int, remaining: int, total: int) -> None:
    if status == sqlite3.SQLITE_BUSY:
        raise StoreError("The database is held by another program. Close it and try again.")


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
