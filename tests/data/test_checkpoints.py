"""No commit may meet a checkpoint, since that is what SQLite's WAL-reset bug needs."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from data.reporting.reports import Pictures, ReportRow
from data.reporting.spool import Spool
from data.store import connection
from data.store.database import connect

PICTURE = bytes(300_000)
WRITES = 60  # which fill the log four times over


class Spooling:
    def __init__(self, database):
        self.spool, self.file = Spool(database), Path(f"{database}.spool")
        self.close = self.spool.close

    def write(self):
        self.spool.add(ReportRow("2027-03-15", "A", "1", "seen", 0), Pictures(photo=PICTURE))


class Storing:
    def __init__(self, database):
        self.db, self.file = connect(database, sample=False), database
        self.close = self.db.close

    def write(self):
        with self.db.transaction():
            self.db.execute("INSERT INTO geocoder_answers VALUES ('', hex(randomblob(8)), ?)", (PICTURE,))


@pytest.mark.parametrize("writing", [Storing, Spooling])
def test_the_log_is_copied_only_while_nobody_can_commit(database, monkeypatch, writing):
    sync, could_write = connection._sync_fully, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(writer.file, timeout=0)) as rival:
                try:
                    could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    with closing(writing(database)) as writer:
        monkeypatch.setattr(
            connection, "_sync_fully", lambda db: (sync(db), db.set_trace_callback(try_to_write))
        )
        for _ in range(WRITES):
            size, checkpoints = writer.file.stat().st_size, len(could_write)
            writer.write()
            assert (writer.file.stat().st_size > size) == (len(could_write) > checkpoints)
    assert could_write == [False] * 4


@pytest.mark.parametrize("writing", [Storing, Spooling])
def test_sqlite_makes_no_checkpoint_of_its_own(database, monkeypatch, writing):
    monkeypatch.setattr(connection, "LOG_BYTES", 10**9)
    with closing(writing(database)) as writer:
        size = writer.file.stat().st_size
        for _ in range(WRITES // 2):
            writer.write()
        assert writer.file.stat().st_size == size


def test_the_log_stays_short_though_another_writer_follows_each_commit(database, monkeypatch):
    execute = connection.Database._execute_when_free

    def never_free_at_once(db, statement, *, wait=True):
        if not wait:
            raise sqlite3.OperationalError("database is locked")
        execute(db, statement)

    monkeypatch.setattr(connection.Database, "_execute_when_free", never_free_at_once)
    with closing(Storing(database)) as writer:
        longest = max(writer.write() or Path(f"{database}-wal").stat().st_size for _ in range(WRITES))
    assert 2 * connection.LOG_BYTES < longest < 2 * (connection.LOG_BYTES + len(PICTURE))


def test_busy_writers_lose_nothing_to_each_others_checkpoints(database):
    def write(_):
        with closing(Storing(database)) as writer:
            for _ in range(WRITES):
                writer.write()

    with closing(connect(sample=False)) as db, ThreadPoolExecutor(3) as writers:
        list(writers.map(write, range(3)))
        assert db.execute("SELECT count(*) FROM geocoder_answers").fetchone() == (3 * WRITES,)
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
