"""A connection to a file that several processes share, and its two kinds of transaction."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from data.store.errors import StoreError, explained, primary_code
from data.store.format import version_of
from data.store.journal import Journal

PATIENCE_S = 30
LOG_BYTES = 4_000_000  # beyond this, the write-ahead log is copied into the file and starts again
_RETRY_S = 0.002


class Database(sqlite3.Connection):
    """A connection for one thread at a time. It commits each statement unless a transaction is open."""

    path: Path
    journal: Journal
    writing = False
    _log: Path

    def share(self) -> None:
        """Use the write-ahead log, which lets others read during a write."""
        self._execute_when_free("PRAGMA journal_mode = WAL")
        _sync_fully(self)
        self.execute("PRAGMA wal_autocheckpoint = 0")  # see `_checkpoint`
        self.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        self._log = Path(f"{self.path.resolve()}-wal")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one state of the database, whatever others commit meanwhile."""
        if self.in_transaction:
            yield
            return
        with explained(self.path):
            self.execute("BEGIN")
            try:
                yield
            finally:
                self.commit()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, without an event. It joins a write in progress, and interrupts a snapshot."""
        if self.writing:
            yield
            return
        reading = self.in_transaction
        with explained(self.path):
            self.commit()
            try:
                self._checkpoint(2 * LOG_BYTES, wait=True)  # busy writers may have kept each other from it
                self._execute_when_free("BEGIN IMMEDIATE")
                self.writing = True
                yield
                self.commit()
                self._checkpoint(LOG_BYTES, wait=False)  # whoever has the lock will come here too
            finally:
                self.writing = False
                self.rollback()
                if reading:
                    self.execute("BEGIN")

    @contextmanager
    def journalled(self) -> Iterator[None]:
        """A transaction during which `journal` notes every changed row."""
        assert not self.writing, "the journal would miss the start of this transaction"
        with explained(self.path):
            self.journal.install()
        with self.journal.recording(), self.transaction():
            version_of(self, self.path)  # a newer routedesk may have upgraded it meanwhile
            yield

    def data_version(self) -> int:
        """A number that differs after another connection has committed."""
        version: int = self.execute("PRAGMA data_version").fetchone()[0]
        return version

    def _checkpoint(self, beyond: int, *, wait: bool) -> None:
        """Copy a log of more than `beyond` bytes into the file, while holding the write lock.

        Up to 3.51.2, SQLite can lose a commit that is made while another connection starts a checkpoint (its
        "WAL-reset bug"). Its own checkpoints run without the write lock, or go on if they cannot get it.
        """
        with suppress(OSError, sqlite3.Error):  # nothing is lost, and the next write tries again
            if self._log.stat().st_size > beyond:
                self._execute_when_free("BEGIN IMMEDIATE", wait=wait)
                with closing(sqlite3.connect(self.path)) as other:  # none can checkpoint in a transaction
                    _sync_fully(other)
                    other.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self.rollback()

    def _execute_when_free(self, statement: str, *, wait: bool = True) -> None:
        # SQLite's own handler backs off to 100 ms between tries, which starves a writer among busy ones,
        # and is not consulted at all when two processes switch a new file to WAL.
        deadline = time.monotonic() + PATIENCE_S * wait
        self.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    self.execute(statement)
                    return
                except sqlite3.OperationalError as error:
                    if primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                        raise
                time.sleep(_RETRY_S)
        finally:
            self.execute(f"PRAGMA busy_timeout = {PATIENCE_S * 1000}")


def open_file(path: Path) -> Database:
    """It is made if there is none. Call `share` once it is known to be ours."""
    create_private(path)
    with explained(path):
        db = sqlite3.connect(
            path, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False, factory=Database
        )
    db.path, db.journal = path, Journal(db)
    return db


def _sync_fully(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves a commit in the drive's cache


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read, unless there is one with contents."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing any handle on an existing database would drop this process's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
        elif path.is_file() and not path.stat().st_size:
            with suppress(PermissionError):  # another user made it, to share it
                path.chmod(0o600)
    except OSError as error:
        raise StoreError(f"The file {path} cannot be created: {error.strerror}.") from error
