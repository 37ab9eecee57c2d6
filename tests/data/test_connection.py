import os
import sqlite3
import stat
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from data.store import connection
from data.store.database import connect
from data.store.errors import StoreError

posix = pytest.mark.skipif(os.name != "posix", reason="file modes and size limits")
NOBODY = 65534


def count(db):
    return db.execute("SELECT count(*) FROM bookings").fetchone()[0]


def test_commits_are_durable_and_references_are_enforced():
    with closing(connect()) as db:
        pragmas = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
        assert pragmas == ["wal", 2]
        with pytest.raises(sqlite3.IntegrityError):
            db.execute("DELETE FROM depots")


@posix
def test_only_the_owner_can_read_the_files(database):
    with closing(connect()):
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in database.parent.iterdir()}
    assert modes == dict.fromkeys(("routedesk.db", "routedesk.db-wal", "routedesk.db-shm"), 0o600)


@posix
def test_an_empty_file_that_the_user_made_becomes_private(tmp_path):
    (file := tmp_path / "made.db").touch(0o644)
    connect(file).close()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_processes_that_start_at_once_create_it_once():
    script = (
        "from data.store.database import connect; print(flush=True); input();"
        "print(connect().execute('SELECT count(*) FROM vehicles').fetchone()[0])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    starters = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(6)]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        print(file=starter.stdin, flush=True)
    assert [starter.communicate()[0] for starter in starters] == ["5\n"] * 6


def test_a_snapshot_hides_later_commits_and_can_pause_for_a_write():
    with closing(connect()) as reader, closing(connect()) as writer, reader.snapshot():
        before, version = count(reader), reader.data_version()
        writer.execute("DELETE FROM bookings")
        assert count(reader) == before
        with reader.transaction():
            assert count(reader) == 0
        assert reader.data_version() != version


def text_file(path):
    path.write_text("id,address\n" * 100)


def foreign_database(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE deliveries (theirs)")


def newer_database(path):
    with closing(connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def cut_database(path):
    connect(path).close()
    os.truncate(path, 5000)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (text_file, "not a routedesk database"),
        (foreign_database, "another program's"),
        (newer_database, "newer routedesk .format 99"),
        (cut_database, "damaged.*--restore"),
    ],
)
def test_a_file_that_we_cannot_use_is_named_and_left_as_it_is(tmp_path, make, cause):
    make(path := tmp_path / "file.db")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"file.db .*{cause}"):
        connect(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_is_no_database(tmp_path):
    with pytest.raises(StoreError, match="must be a writable file"):
        connect(tmp_path)


@posix
@pytest.mark.parametrize(("exists", "cause"), [(False, "cannot be created"), (True, "writable")])
def test_a_read_only_folder_is_explained(exists, cause):
    with tempfile.TemporaryDirectory() as folder:  # unlike tmp_path, within reach of any user
        path, user = Path(folder, "routedesk.db"), os.geteuid()
        if exists:
            connect(path).close()
            path.chmod(0o644)
        path.parent.chmod(0o555)
        os.seteuid(user or NOBODY)  # root may write anywhere
        try:
            with pytest.raises(StoreError, match=cause):
                connect(path)
        finally:
            os.seteuid(user)


def test_a_full_disk_is_explained_and_the_write_is_dropped_whole():
    with closing(connect()) as db:
        before = count(db)
        db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="disk is full"), db.transaction():
            db.execute("DELETE FROM bookings WHERE id = 'D001'")
            db.execute("UPDATE orders SET notes = hex(randomblob(5000))")
        assert count(db) == before
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_writer_that_never_finishes_is_named(monkeypatch):
    with closing(connect()) as stuck, closing(connect()) as db, stuck.transaction():
        monkeypatch.setattr(connection, "PATIENCE_S", 0)
        with pytest.raises(StoreError, match="held by another program"), db.transaction():
            pass
