import pytest

from dispatch.editing.maps import build_map
from tests.console.user import at_the_console
from tests.dispatch.places.test_locating import points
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
