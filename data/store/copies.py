"""Consistent copies of the database, made while others use it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from data.store.connection import PATIENCE_S, create_private
from data.store.drafts import draft_of
from data.store.errors import StoreError, explained
from data.store.format import version_of


def backup_path(database: Path, label: str = "", folder: Path | None = None) -> Path:
    """A name that is not in use, by default in `backups` beside the database."""
    folder = folder or database.parent / "backups"
    stem = "-".join(filter(None, (database.stem, f"{datetime.now():%Y%m%d-%H%M%S}", label)))
    names = (folder / (f"{stem}-{number}.db" if number > 1 else f"{stem}.db") for number in count(1))
    return next(name for name in names if not name.exists())


def back_up(database: Path, target: Path) -> None:
    """The copy is one self-contained file, which appears under its name only when it is whole."""
    with copy_beside(target, database) as draft:
        draft.replace(target)


def check_whole(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        damage = sqlite3.DatabaseError()
        damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise damage


@contextmanager
def copy_beside(target: Path, source: Path) -> Iterator[Path]:
    """A private copy of `source`, as a draft of `target`."""
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with draft_of(target) as draft:
            create_private(draft)
            _copy(source, draft, target)
            yield draft
    except OSError as error:
        raise StoreError(f"The file {target} cannot be written: {error.strerror}.") from error


def _copy(source: Path, draft: Path, target: Path) -> None:
    with explained(source), closing(sqlite3.connect(source, timeout=PATIENCE_S)) as original:
        if not version_of(original, source):
            raise StoreError(f"The file {source} is empty.")
        with closing(sqlite3.connect(draft)) as copy:
            original.execute("BEGIN")
            check_whole(original)
            with explained(target):
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
