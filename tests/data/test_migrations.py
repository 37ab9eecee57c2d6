import sqlite3
from contextlib import closing

import pytest

from data.store.database import connect
from data.store.errors import StoreError
from data.store.format import MIGRATIONS
from dispatch.core.errors import DispatchError
from dispatch.office.preferences import update_settings

RENAME = """
CREATE TABLE new_depots (id TEXT PRIMARY KEY, title TEXT); -- rebuilt; vehicles refer to it
INSERT INTO new_depots SELECT id, name || ';' FROM depots;
DROP TABLE depots;
ALTER TABLE new_depots RENAME TO depots;
"""


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


@pytest.fixture(autouse=True)
def _only_the_real_migrations_stay():
    real = list(MIGRATIONS)
    yield
    MIGRATIONS[:] = real


@pytest.fixture
def old(database):
    connect().close()
    return dump(database)


def test_an_upgrade_backs_up_first_and_runs_each_script_once(database, old):
    scripts = [RENAME, "UPDATE depots SET title = title || '!';"]
    MIGRATIONS.extend(scripts)
    connect().close()
    with closing(connect()) as db:
        assert db.execute("SELECT min(title) FROM depots").fetchone() == ("Bodega Norte, Zona 6;!",)
        assert db.execute("SELECT count(*) FROM vehicles").fetchone() == (5,)
    assert dump(database)[0] == old[0] + 2
    [backup] = (database.parent / "backups").iterdir()
    assert dump(backup) == old


@pytest.mark.parametrize("script", ["DELETE FROM depots;", "SELECT no_such_column;"])
def test_an_upgrade_that_fails_changes_nothing(database, old, script):
    MIGRATIONS.extend([RENAME, script])
    with pytest.raises((StoreError, sqlite3.OperationalError)):
        connect()
    assert dump(database) == old


def test_there_is_no_upgrade_without_a_backup(database, old):
    MIGRATIONS.extend([RENAME])
    (database.parent / "backups").write_text("in the way")
    with pytest.raises(StoreError, match="cannot be written"):
        connect()
    assert dump(database) == old


def test_a_running_program_stops_writing_once_a_newer_one_has_upgraded(desk):
    MIGRATIONS.append("ALTER TABLE depots ADD floor;")
    connect().close()
    MIGRATIONS.pop()
    with pytest.raises(DispatchError, match="newer routedesk"):
        update_settings(desk, units=2)
