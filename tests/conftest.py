import gc
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from data.store import connection
from dispatch.core.desk import CONSOLE, Desk
from solver.search.loader import loader

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Where Python may not write bytecode beside the sources, keep it in a folder that lasts for this run.

    Otherwise each of the many processes that the tests start would compile every module again.
    """
    if not sys.dont_write_bytecode:
        return
    folder, patch = TemporaryDirectory(ignore_cleanup_errors=True), pytest.MonkeyPatch()
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
    patch.setenv("PYTHONPYCACHEPREFIX", folder.name)
    patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def pytest_collection_finish(session):
    """Spare the garbage collector from searching all imported modules again and again, as the programs do."""
    gc.freeze()
    gc.set_threshold(30_000, 20)


def pytest_sessionstart(session):
    """Compiles the search first, so that no test depends on a stand-in for it."""
    loader().wait(lambda progress: False)


class Clock:
    """Stands still, on the eve of the sample day, until it is set.

    A moment is wall time in the `timezone` setting, or with an offset ("2026-10-25 02:10+01:00") an instant.
    """

    def __init__(self):
        self.set("2026-08-29 07:00")

    def set(self, moment):
        self.now = datetime.fromisoformat(moment)

    def __call__(self):
        return self.now


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_data(tmp_path_factory):
    """Covers fixtures of a wider scope than `database`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROUTE_DB", str(tmp_path_factory.mktemp("session") / "routedesk.db"))
        patch.setenv("ROUTE_SEMANTIC", "off")  # it would download a model
        for name in ("OSRM_URL", "DELIVERY_DB_PATH"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    """The path of this test's database, which is also ROUTE_DB. The file does not exist yet."""
    path = tmp_path / "home" / "routedesk.db"
    monkeypatch.setenv("ROUTE_DB", str(path))
    return path


@pytest.fixture(autouse=True)
def _without_waiting_for_the_disk(request, monkeypatch):
    """A synced commit guards only against a power cut. The tests of storage itself keep the real setting."""
    if not request.path.is_relative_to(Path(__file__).with_name("data")):
        monkeypatch.setattr(connection, "_sync_fully", lambda db: db.execute("PRAGMA synchronous = OFF"))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def desk(database, clock):
    """The dispatcher's desk on the sample data."""
    with Desk.open(database, actor=CONSOLE, clock=clock) as desk:
        yield desk


@pytest.fixture
def empty_desk(database, clock):
    """The dispatcher's desk on a database without sample data. It takes the place of `desk`."""
    with Desk.open(database, sample=False, actor=CONSOLE, clock=clock) as desk:
        yield desk


@pytest.fixture
def host_desk(desk):
    """A host's desk on the same sample data."""
    return replace(desk, actor="Test Host", dispatcher=False)
