import shutil

import pytest

from console import screen
from dispatch.core.desk import CONSOLE, Desk
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.week.planning.tool import plan_routes
from tests.bakery_week import DEPOT, VANS, WEEK
from tests.conftest import Clock
from tests.console.user import DATE


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _only_the_panes_that_are_opened(request, monkeypatch):
    """The console builds its other panes ahead of need. Only the stories spend time on that."""
    if request.path.name != "test_stories.py":
        monkeypatch.setattr(screen, "_AHEAD_S", 3600)


@pytest.fixture(scope="session")
def _planned_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("planned") / "routedesk.db"
    with Desk.open(path, actor=CONSOLE, clock=Clock()) as desk:
        plan_routes(desk, DATE, engine="savings")
    return path


@pytest.fixture
def planned(_planned_database, database, clock):
    """The dispatcher's desk on a copy of the sample day, planned. It takes the place of `desk`."""
    database.parent.mkdir(exist_ok=True)
    shutil.copy(_planned_database, database)
    with Desk.open(database, actor=CONSOLE, clock=clock) as desk:
        yield desk


@pytest.fixture
def bakery(empty_desk, clock):
    """A desk with the bakery's depot and vans, early on the Monday of its week."""
    clock.set(f"{WEEK[0]} 04:00")
    save_depots(empty_desk, [DEPOT])
    save_vehicles(empty_desk, VANS)
    return empty_desk
