import pytest

from dispatch.day.tools.plan import plan_routes
from tests.console.user import DATE


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def planned(desk):
    """The desk, with the sample day planned."""
    plan_routes(desk, DATE, engine="savings")
    return desk
