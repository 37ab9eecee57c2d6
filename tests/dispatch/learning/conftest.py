import shutil

import pytest

from dispatch.core.desk import Desk
from tests.dispatch.day.days import Office
from tests.dispatch.learning.village import PAST, open_village, run_day


@pytest.fixture
def office(empty_desk, clock):
    clock.set("2026-09-07 06:00")
    return Office(empty_desk)


@pytest.fixture(scope="session")
def past_weeks(tmp_path_factory):
    path = tmp_path_factory.mktemp("village") / "routedesk.db"
    with Desk.open(path, sample=False) as desk:
        office = open_village(desk)
        for date in PAST:
            run_day(office, date)
    return path


@pytest.fixture
def village(past_weeks, tmp_path, clock):
    """An office with ten days of reports behind it, early on the next."""
    clock.set("2026-09-07 06:00")
    with Desk.open(shutil.copy(past_weeks, tmp_path / "village.db"), clock=clock, result_chars=None) as desk:
        yield Office(desk)
