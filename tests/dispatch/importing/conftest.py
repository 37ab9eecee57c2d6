import pytest

from dispatch.importing.tool import import_table
from dispatch.listing import list_deliveries

DATE = "2027-03-15"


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
