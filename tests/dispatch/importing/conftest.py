import pytest

from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries
from dispatch.importing.tool import import_table
from tests.dispatch.importing.sheets import DATE


@pytest.fixture
def take(empty_desk):
    """Import text, by default for one date."""
    empty_desk.result_chars = None
    return lambda content, date=DATE, **more: import_table(empty_desk, content=content, date=date, **more)


@pytest.fixture
def stored(empty_desk):
    """Some fields of a date's deliveries: a value each for one field, else a tuple each."""

    def read(*fields, date=DATE):
        rows = [
            tuple(getattr(each, name) for name in fields)
            for each in list_deliveries(empty_desk, date).deliveries
        ]
        return [row[0] for row in rows] if len(fields) == 1 else rows

    return read


@pytest.fixture
def fleet(empty_desk):
    save_depots(empty_desk, [{"id": "D", "lat": 47.1, "lon": 9.5}])
    save_vehicles(empty_desk, [{"id": "007", "driver": "Mia Roth"}, {"id": "Van 2", "driver": "Tom Gray"}])
