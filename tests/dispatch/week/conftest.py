import pytest

from tests.dispatch.day.days import Office, van


@pytest.fixture
def office(empty_desk):
    """Two vans and no orders, nine days before the Monday on which the tests begin."""
    office = Office(empty_desk)
    office.set_up([van("V1", driver="Ana"), van("V2", driver="Ben")], [])
    return office
