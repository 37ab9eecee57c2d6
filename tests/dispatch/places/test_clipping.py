from dataclasses import replace

import pytest

from console.cli import main
from dispatch.day.views.read import read_plan
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.maps import build_map, get_map, widen_map
from dispatch.editing.standing_orders import save_standing_orders
from dispatch.importing.tool import import_table
from dispatch.office.history import undo
from dispatch.places import extracts
from dispatch.places.road_area import Box, road_area
from dispatch.week.planning.tool import plan_routes
from tests.tiny_map import MapWriter

osmium = pytest.importorskip("osmium")

DATE = "2027-03-15"
OUTSIDE = "outside the area that the map's roads are clipped to"


@pytest.fixture
def long_road(tmp_path, monkeypatch):
    """A road runs 76 km east from the depot, with a house every 7.6 km. Its file counts as large."""
    monkeypatch.setattr(extracts, "LARGE_BYTES", 0)
    land = MapWriter()
    for number in range(10):
        west, east = 9 + number / 10, 9 + (number + 1) / 10
        land.way([(47.0, west), (47.0, east)], {"highway": "primary", "name": "Landstrasse"})
        land.node((47.0001, east), {"addr:street": "Landstrasse", "addr:housenumber": str(number + 1)})
    return land.write(tmp_path / "land.osm.pbf")


def test_a_clip_keeps_whole_roads_with_their_barriers_and_restrictions(tmp_path):
    from dispatch.places.osm.clipping import clip_roads

    nodes = {
        1: (0, 0),
        2: (0.5, 0),
        2**31 + 3: (5, 0),
        2**33: (0, 0.5),
        2**33 + 1: (-3, 0.7),
        2**33 + 2: (3, 0.7),
    }
    lines = [
        f"n{number} x{lon} y{lat} T{'barrier=gate' * (lon == 5)}" for number, (lon, lat) in nodes.items()
    ]
    (tmp_path / "all.opl").write_text(
        "\n".join([
            *lines,
            f"n{2**33 + 3} x0.1 y0.1",
            f"n{2**33 + 4} x5 y5",
            f"w1 Thighway=primary,name=A%20%Nn7 Nn1,n2,n{2**31 + 3}",  # it leaves the box
            f"w2 Thighway=path Nn1,n{2**33},n99",  # it lacks a node
            f"w3 Troute=ferry Nn{2**33 + 1},n{2**33 + 2}",  # it crosses the box, with no node inside
            f"w4 Tbuilding=yes Nn1,n{2**33 + 3}",
            f"w5 Thighway=primary Nn{2**31 + 3},n{2**33 + 4}",
            "w6 Thighway=primary N",
            "r1 Ttype=restriction,restriction=no_left_turn Mw1@from,n1@via,w2@to",
            "r2 Ttype=boundary Mw4@outer\n",
        ])
    )  # fmt: skip
    clip_roads(tmp_path / "all.opl", tmp_path / "clip.osm.pbf", Box(-1, -1, 1, 1), lambda: None)
    kept = {
        (each.type_str(), each.id): dict(each.tags)
        for each in osmium.FileProcessor(tmp_path / "clip.osm.pbf")
    }
    assert list(kept) == [*(("n", number) for number in nodes), ("w", 1), ("w", 2), ("w", 3), ("r", 1)]
    assert (kept["n", 2**31 + 3], kept["w", 1]["name"]) == ({"barrier": "gate"}, "A Nn7")


def test_an_order_outside_the_area_says_so_until_that_is_widened(empty_desk, add_van, long_road, capsys):
    pytest.importorskip("osrm")
    desk = add_van(empty_desk)
    save_deliveries(
        desk, [{"id": "near", "address": "Landstrasse 2"}, {"id": "stray", "lat": 50, "lon": 9}], DATE
    )
    assert "an area of 35 by 20 km" in build_map(desk, str(long_road)).notes[1]
    long_road.unlink()

    # The clipped roads end at 9.5, so the first of these would be planned to there.
    imported = import_table(desk, content="id,lat,lon\nedge,47,9.51\n", date=DATE)
    assert any("leaves out edge." in note for note in imported.notes)
    (note,) = save_deliveries(desk, [{"id": "far", "address": "Landstrasse 9"}], DATE).notes
    assert note.endswith("an area that leaves out far. To widen that area, call widen_map.")
    assert main(["plan", DATE, "--engine", "savings"]) == 0
    said = capsys.readouterr().out
    assert f"Unassigned edge (unreachable): It is {OUTSIDE}" in said
    assert "To widen that area, run `routedesk map --widen`." in said

    assert main(["map", "--widen"]) == 0
    assert not read_plan(desk, DATE).unassigned[0].reason.startswith("It is outside")
    assert "wide enough already" in widen_map(desk).summary
    undo(desk)
    assert get_map(desk).needs_widening
    widen_map(desk)
    plan = plan_routes(desk, DATE, engine="savings")
    assert [each.delivery_id for each in plan.unassigned] == ["stray"]
    assert plan.totals.distance_km == pytest.approx(2 * 68.4, abs=0.5)


def test_a_large_map_that_comes_first_is_clipped_by_the_first_plan(empty_desk, add_van, long_road):
    pytest.importorskip("osrm")
    desk = empty_desk
    assert "the first plan will clip" in build_map(desk, str(long_road)).notes[1]
    import_table(add_van(desk), content="id,lat,lon\n1,47,9.1\n", date=DATE)
    save_standing_orders(desk, [{"address": "Landstrasse 3", "weekdays": ["fri"]}])
    assert plan_routes(desk, DATE, engine="savings").totals.distance_km == pytest.approx(15.2, abs=0.1)
    assert road_area(desk).box.east == pytest.approx(9.3 + 10 / 75.8, abs=0.001)

    (note,) = save_depots(replace(desk, dispatcher=False), [{"id": "E", "lat": 47, "lon": 9.8}]).notes
    assert note.endswith("leaves out depot E. The dispatcher can widen it.")
    notes = save_vehicles(desk, [{"id": "V", "end_lat": 47, "end_lon": 9.9}]).notes
    assert "leaves out the end of V." in notes[-1]

    # The clipped roads end at 9.6. A vehicle that ends just beyond is not taken to be there.
    save_vehicles(desk, [{"id": "V", "end_lat": 47, "end_lon": 9.605}])
    plan = plan_routes(desk, DATE, engine="savings")
    assert plan.totals.assigned == 0
    assert any("leaves out depot E, the end of V." in note for note in plan.notes)


def test_a_small_map_is_used_whole(mapped_desk):
    assert road_area(mapped_desk) is None
    assert "nothing to widen" in widen_map(mapped_desk).summary
