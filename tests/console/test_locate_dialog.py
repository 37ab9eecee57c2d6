import pytest

from dispatch.editing.maps import build_map
from tests.console.user import at_the_console
from tests.dispatch.places.test_locating import order, points
from tests.dispatch.places.test_map_index import HALL, order_for, write_region

pytestmark = pytest.mark.anyio


async def test_choices_with_one_address_are_told_apart_on_the_screen(empty_desk, tmp_path):
    build_map(empty_desk, str(write_region(tmp_path / "region.osm.pbf")), roads=False)
    order_for(empty_desk, ["Anna"], empty_desk.today())
    async with at_the_console(empty_desk) as user:
        await user.sees("Anna")
        await user.press("l", "Grossstadt (Alte Kirche)", "Grossstadt (sports hall)", "more than one place")
        await user.press("down", "47.013, 9.01 · map")
        await user.press("enter")
        await user.until(lambda: points(empty_desk, empty_desk.today()) == [HALL])


async def test_offered_matches_are_accepted_together(empty_desk, tmp_path):
    build_map(empty_desk, str(write_region(tmp_path / "region.osm.pbf")), roads=False)
    today = empty_desk.today()
    order(empty_desk, "Treppenweg 18", "Treppenweg 44", "Treppenweg 30 C 9", date=today)
    async with at_the_console(empty_desk) as user:
        await user.sees("Treppenweg 18")
        await user.press("ctrl+l", "Accept matches", "Treppenweg 20, Grossstadt", "the map lacks that number")
        await user.press("down space space enter", "Located 2 deliveries")
        assert points(empty_desk, today) == [(47.01, 9.15), None, (47.02, 9.15)]
