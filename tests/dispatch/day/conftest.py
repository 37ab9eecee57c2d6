import pytest

from tests.dispatch.day.days import DATE, Office, order, van


@pytest.fixture
def office(empty_desk):
    return Office(empty_desk)


@pytest.fixture
def three_stops(office):
    """V1 leaves at 08:00, and is due at A at 08:04, at B at 08:13 and at C at 08:22."""
    orders = [order(name, km, window_end="09:00") for name, km in (("A", 2), ("B", 4), ("C", 6))]
    office.set_up([van("V1", capacity_kg=100), van("V2")], orders)
    office.by_hand(V1="ABC")


@pytest.fixture
def under_way(three_stops, office, clock):
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)
