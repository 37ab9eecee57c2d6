"""A connection to the database, and its two kinds of transaction."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from data.errors import StoreError, explained, primary_code
from data.format import version_of
from data.journal import Journal

PATIENCE_S = 30
_RETRY_S = 0.002


class Database(sqlite3.Connection):
    """A connection for one thread at a time. It commits each statement unless a transaction is open."""

    path: Path
    journal: Journal
    writing = False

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
                self.execute_when_free("BEGIN IMMEDIATE")
                self.writing = True
                yield
                self.commit()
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

    def execute_when_free(self, statement: str) -> None:
        # SQLite's own handler backs off to 100 ms between tries, which starves a writer among busy ones,
        # and is not consulted at all when two processes switch a new file to WAL.
        deadline = time.monotonic() + PATIENCE_S
        self.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    self.execute(statement)
                    return
                except sqlite3.OperationalError as error:
                    if primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                time.sleep(_RETRY_S)
        finally:
            self.execute(f"PRAGMA busy_timeout = {PATIENCE_S * 1000}")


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
