import pytest

from tests.dispatch.day.days import Office


@pytest.fixture
def office(empty_desk):
    return Office(empty_desk)
