import os
import sqlite3
import threading
from contextlib import closing

import pytest

from data.office import backups
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, StaleRevisionError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.sample import clear_sample_data
from dispatch.office.backups import back_up, restore
from dispatch.office.history import list_activity, undo
from tests.contents import contents

DATE = "2026-08-30"


def contents_of(path):
    with Desk.open(path) as desk:
        return contents(desk)


def test_a_backup_is_one_private_file_with_what_is_still_in_the_log(desk):
    save_deliveries(desk, [{"id": "own"}], DATE)
    copy = back_up()
    assert list(copy.parent.iterdir()) == [copy]
    assert os.name != "posix" or copy.stat().st_mode & 0o777 == 0o600
    assert contents_of(copy) == contents(desk)
    assert back_up() != copy


def test_a_backup_made_while_another_writes_has_whole_writes_only(desk):
    done, begun = threading.Event(), threading.Event()

    def write():
        while not done.is_set():
            save_deliveries(desk, [{}] * 50, "2020-01-01")
            begun.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert begun.wait(30)
        copies = [back_up() for _ in range(4)]
    finally:
        done.set()
        writer.join()
    for copy in copies:
        with closing(sqlite3.connect(copy)) as db:
            rows = db.execute("SELECT count(*) FROM bookings WHERE NOT sample").fetchone()[0]
            assert rows == 50 * db.execute("SELECT count(*) FROM events").fetchone()[0] > 0


def test_a_backup_replaces_no_file(desk, tmp_path):
    (taken := tmp_path / "taken").write_text("mine")
    for target in (taken, desk.path, desk.path.with_name("routedesk.db-journal")):
        with pytest.raises(DispatchError, match="in use"):
            back_up(target)
    with pytest.raises(DispatchError, match="cannot be written"):
        back_up(taken / "below")
    assert taken.read_text() == "mine"


def test_restoring_reaches_an_open_desk_and_keeps_what_it_replaces(desk):
    save_deliveries(desk, [{"id": "D001", "notes": "early"}], DATE)
    copy, early = back_up(), contents(desk)
    clear_sample_data(desk)
    late, version = contents(desk), desk.data_version()
    kept = restore(copy)
    assert desk.data_version() != version
    assert (contents(desk), contents_of(kept)) == (early, late)
    assert desk.db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert [(event.event_id, event.tool) for event in list_activity(desk).events] == [
        (3, "restore"),
        (1, "save_deliveries"),
    ]
    for held in (1, 2):
        with pytest.raises(StaleRevisionError, match="Restored"):
            save_deliveries(desk, [{"id": "x"}], DATE, expected_revision=held)
    with pytest.raises(DispatchError, match="restore another backup"):
        undo(desk)
    save_deliveries(desk, [{"id": "D001", "notes": "after"}], DATE)
    undo(desk)
    assert contents(desk) == early


def test_a_write_during_a_restore_is_in_one_of_the_two_files(desk, monkeypatch):
    copy, keep = back_up(), backups.back_up
    writer = threading.Thread(target=save_deliveries, args=[desk, [{"id": "meanwhile"}], "2020-01-01"])

    def keep_and_let_another_write(*paths):
        keep(*paths)
        writer.start()
        writer.join(0.5)

    monkeypatch.setattr(backups, "back_up", keep_and_let_another_write)
    kept = restore(copy)
    writer.join()
    assert "meanwhile" in str([contents(desk), contents_of(kept)])
    assert desk.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_restore_that_cannot_keep_the_present_database_changes_nothing(desk, tmp_path):
    copy = back_up(tmp_path / "copy.db")
    clear_sample_data(desk)
    before = contents(desk)
    desk.path.with_name("backups").write_text("a file in the folder's place")
    with pytest.raises(DispatchError, match="cannot be written"):
        restore(copy)
    assert contents(desk) == before


def test_restoring_over_a_backup_that_was_copied_into_place(desk, tmp_path):
    old, early = back_up(), contents(desk)
    clear_sample_data(desk)
    placed = back_up(tmp_path / "placed.db")
    assert contents_of(restore(old, placed)) == contents(desk)
    assert contents_of(placed) == early


@pytest.mark.parametrize(
    "harm", [lambda path: os.truncate(path, 5000), lambda path: path.write_text("x" * 999)]
)
def test_restoring_sets_a_damaged_database_aside(database, harm):
    whole = contents_of(database)
    copy = back_up()
    harm(database)
    damaged = database.read_bytes()
    with pytest.raises(DispatchError):
        back_up()
    assert restore(copy).read_bytes() == damaged
    assert contents_of(database) == whole


def test_restoring_on_a_new_machine(desk, tmp_path):
    assert restore(back_up(), elsewhere := tmp_path / "new" / "routedesk.db") is None
    assert contents_of(elsewhere) == contents(desk)


@pytest.mark.parametrize("text", ["", "not a database " * 50])
def test_a_file_that_is_no_backup_restores_nothing(desk, tmp_path, text):
    (file := tmp_path / "notes.txt").write_text(text)
    before = contents(desk)
    with pytest.raises(DispatchError, match=r"notes\.txt"):
        restore(file)
    assert contents(desk) == before
