import socket

import pytest

from dispatch.core.catalog import call
from dispatch.editing.maps import build_map
from tests.console.user import DATE, at_the_console
from tests.tiny_map import DEPOT, HOUSES, write_tiny_map

pytestmark = pytest.mark.anyio


@pytest.fixture
def one_stop(empty_desk):
    lat, lon = HOUSES["Mühlenweg 3, Altdorf"]
    call(empty_desk, "save_depots", {"depots": [{"id": "D", "lat": DEPOT[0], "lon": DEPOT[1]}]})
    call(empty_desk, "save_vehicles", {"vehicles": [{"id": "V"}]})
    call(empty_desk, "save_deliveries", {"date": DATE, "deliveries": [{"id": "A", "lat": lat, "lon": lon}]})
    call(empty_desk, "plan_routes", {"date": DATE, "engine": "savings"})
    return empty_desk


async def test_a_map_brings_streets_main_roads_and_their_credit(one_stop, tmp_path):
    pytest.importorskip("osrm")
    async with at_the_console(one_stop) as user:
        await user.press("4", "■")
        drawn = user.app.main.pane.map
        assert (len(drawn.scene.lines[0]), len(drawn.scene.roads)) == (3, 0)
        build_map(one_stop, str(write_tiny_map(tmp_path / "tiny.osm.pbf")))
        await user.sees("© OpenStreetMap contributors")
        assert drawn.scene.span == pytest.approx([1.52, 0.57], abs=0.01)  # around the one-way block
        assert len(drawn.scene.roads) == 1
        call(one_stop, "remove_map")
        await user.no_longer_sees("OpenStreetMap")


async def test_the_keys_work_while_a_server_is_silent_and_the_map_says_when_it_is_gone(one_stop, monkeypatch):
    async with at_the_console(one_stop) as user:
        with socket.create_server(("127.0.0.1", 0)) as silent:
            monkeypatch.setenv("OSRM_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
            await user.press("4", "■")
            await user.press("tab space", "◉")
            assert "Straight lines" not in user.screen
        await user.sees("Straight lines")
