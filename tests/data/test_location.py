"""Where the database is. Windows' rules are a function of its folders, so they run on any system."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from data.office.settings import stored_settings
from data.store.database import connect
from data.store.errors import StoreError
from data.store.location import database_path, windows_path

BELONGINGS = (
    *("backups/monday.db", "console.log", "exports/day.csv", "inbox/orders.csv"),
    *("routedesk.db-maps/map-1/addresses.db", "routedesk.db.spool", "routedesk.db.spool-wal"),
)
STRANGERS = ("Cache/search/seal", "trial.db")
PRIVATE = "Packages/Host_1/LocalCache/Local/routedesk/routedesk.db"
KILLED_AFTER_A_WRITE = """
import os, sys, pathlib
from data.store.database import connect
connect(pathlib.Path(sys.argv[1]), sample=False).execute("INSERT INTO settings VALUES ('units', 7)")
os._exit(0)
"""


class KilledError(BaseException):
    pass


class Windows:
    def __init__(self, home):
        self.home, self.app_data = home, home / "AppData" / "Local"
        self.former = self.app_data / "routedesk" / "routedesk.db"
        self.default = home / ".routedesk" / "routedesk.db"

    def path(self, chosen=None):
        return windows_path(chosen, self.app_data, self.home)

    def use(self, database):
        """Leaves a database whose last write is only in its log, and the files around it."""
        subprocess.run([sys.executable, "-c", KILLED_AFTER_A_WRITE, database], check=True)
        assert Path(f"{database}-wal").stat().st_size
        for name in (*BELONGINGS, *STRANGERS):
            (database.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (database.parent / name).write_text(name)

    def assert_moved(self):
        assert tuple((self.default.parent / name).read_text() for name in BELONGINGS) == BELONGINGS
        with closing(connect(self.default)) as db:
            assert stored_settings(db) == (("units", "7"),)


@pytest.fixture
def windows(tmp_path):
    return Windows(tmp_path)


def files_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.skipif(sys.platform == "win32", reason="it would move the user's own database")
def test_the_path_is_route_db_or_else_in_the_users_data_folder(database, monkeypatch):
    assert database_path() == database
    monkeypatch.setenv("ROUTE_DB", "")
    assert database_path().parts[-2:] == ("routedesk", "routedesk.db")


def test_a_new_database_is_outside_app_data_even_if_a_host_names_the_former_place(windows):
    assert windows.path() == windows.path(windows.former) == windows.default
    assert not windows.app_data.exists()


@pytest.mark.parametrize("named", [False, True])
def test_the_database_moves_with_its_log_and_all_that_belongs_to_it(windows, named):
    windows.use(windows.former)
    assert windows.path(windows.former if named else None) == windows.default
    windows.assert_moved()
    assert files_in(windows.former.parent) == {*STRANGERS, "routedesk.db"}
    assert windows.path() == windows.path(windows.former) == windows.default
    with pytest.raises(StoreError, match="not a routedesk database"):  # as version 0.1.0 would try
        connect(windows.former)
    assert str(windows.default) in windows.former.read_text(encoding="utf-8")


def test_another_database_stays_where_it_was_named(windows):
    windows.use(windows.former)
    before = files_in(windows.home)
    assert windows.path(other := windows.former.with_name("trial.db")) == other
    assert files_in(windows.home) == before


def test_a_database_in_a_packages_private_folder_is_found(windows):
    windows.use(windows.app_data / PRIVATE)
    windows.path()
    windows.assert_moved()


def test_a_kill_before_each_rename_in_turn_loses_nothing(windows, monkeypatch):
    windows.use(windows.former)
    renames, kills = [], 0

    def once(rename):
        def rename_or_die(source, target):
            if renames:
                raise KilledError
            renames.append(rename(source, target))

        return rename_or_die

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(Path, name, once(getattr(Path, name)))
        while not windows.default.exists():
            try:
                windows.path()
            except KilledError:
                kills += 1
                renames.clear()
    assert kills >= len(BELONGINGS)
    windows.assert_moved()


def test_a_database_that_is_open_stays_until_it_is_closed(windows):
    windows.use(windows.former)
    with closing(connect(windows.former)):
        before = files_in(windows.former.parent)
        with pytest.raises(StoreError, match="another program has it open"):
            windows.path(windows.former)
        assert files_in(windows.former.parent) == before
        assert not windows.default.exists()
    windows.path()
    windows.assert_moved()


def test_a_file_that_is_held_is_named_and_what_came_meanwhile_replaces_nothing(windows, monkeypatch):
    def unless_inbox(source, target, rename=Path.rename):
        if source.name == "inbox":
            raise PermissionError(13, "Access is denied", str(source))
        rename(source, target)

    windows.use(windows.former)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", unless_inbox)
        with pytest.raises(StoreError, match="inbox cannot follow: Access is denied"):
            windows.path()
    (exports := windows.former.with_name("exports")).mkdir()
    (exports / "day.csv").write_text("later")
    windows.path()
    windows.assert_moved()
    assert (windows.default.with_name("exports") / "day-moved.csv").read_text() == "later"


@pytest.mark.parametrize("second", ["default", "private"])
def test_of_two_databases_none_is_chosen(windows, second):
    other = windows.default if second == "default" else windows.app_data / PRIVATE
    for place in (windows.former, other):
        connect(place, sample=False).close()
    with pytest.raises(StoreError, match="There are 2 databases") as refusal:
        windows.path()
    assert all(str(place) in str(refusal.value) and place.exists() for place in (windows.former, other))


def test_a_damaged_database_moves_too_so_that_it_can_be_restored(windows):
    windows.former.parent.mkdir(parents=True)
    windows.former.write_bytes(damaged := b"x" * 5000)
    assert windows.path().read_bytes() == damaged


def test_several_that_start_at_once_move_it_once(windows):
    windows.use(windows.former)
    with ThreadPoolExecutor(4) as starters:
        assert set(starters.map(windows.path, [None, windows.former] * 2)) == {windows.default}
    windows.assert_moved()
