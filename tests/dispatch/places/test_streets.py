"""Routes follow the streets of the tiny map wherever they are drawn."""

import json
import socket
import time
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from pypdf import PdfReader

from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.day.views.route_view import Course
from dispatch.drawing.tool import show_plan
from dispatch.drawing.tracing import CREDIT, trace
from dispatch.editing.deliveries import save_deliveries
from dispatch.office.exporting import export_day
from dispatch.places.backdrop import backdrop_of
from dispatch.places.map_files import maps_folder
from dispatch.sheets.issuing import export_route_sheet, write_route_sheets
from dispatch.week.planning.tool import plan_routes
from solver.roads import fetch, server
from tests.tiny_map import DEPOT, HOUSES

DATE = "2027-03-15"
ROUTE = f"{DATE}-V"
MILL = HOUSES["Mühlenweg 3, Altdorf"]
# Mühlenweg is one way, so the way home is around the block.
THERE_AND_BACK = [
    DEPOT,
    (47.005, 9.0),
    (47.005, 9.005),
    MILL,
    (47.005, 9.005),
    (47.005, 9.02),
    (47, 9.02),
    DEPOT,
]


@pytest.fixture
def planned(add_van):
    def plan(desk):
        save_deliveries(add_van(desk), [{"id": "A", "lat": MILL[0], "lon": MILL[1]}], DATE)
        plan_routes(desk, DATE, engine="savings")
        return desk

    return plan


def geojson(desk):
    exported = export_day(desk, DATE, "geojson")
    collection = json.loads(Path(exported.path).read_bytes())
    return collection, collection["features"][-1], exported.notes


def sketch_of(desk):
    html = export_route_sheet(desk, ROUTE, "html", preview=True).content
    return ElementTree.fromstring(html[html.index("<svg") : html.index("</svg>") + 6])


@pytest.mark.parametrize("source", ["map", "osrm"])
def test_geojson_sheets_and_charts_follow_the_streets(request, monkeypatch, planned, source):
    if source == "osrm":
        monkeypatch.setenv("OSRM_URL", request.getfixturevalue("osrm_url"))
    desk = planned(request.getfixturevalue("mapped_desk" if source == "map" else "empty_desk"))
    collection, route, notes = geojson(desk)
    line = shapely.LineString(np.flip(route["geometry"]["coordinates"], 1))
    assert shapely.hausdorff_distance(line, shapely.LineString(THERE_AND_BACK)) < 1e-5
    assert line.length == pytest.approx(shapely.LineString(THERE_AND_BACK).length, rel=0.001)
    assert (route["properties"]["follows_streets"], collection["attribution"], notes) == (True, CREDIT, [])

    sketch = sketch_of(desk)
    numbers = {path.get("stroke"): len(path.get("d").split()) for path in sketch.findall("{*}path")[:-1]}
    assert min(numbers["#333"], numbers["#555"]) >= 6  # there, and dashed back, each with a corner
    assert ("#d4d4d4" in numbers) == (source == "map")
    assert CREDIT in "".join(sketch.itertext())

    chart = show_plan(desk, DATE).chart
    metres = shapely.LineString(np.reshape(chart.lanes[0].ahead, (-1, 2))).length
    assert metres == pytest.approx(route["properties"]["distance_km"] * 1000, abs=80)
    assert [town.name for town in chart.towns] == ["Altdorf", "Neudorf"] * (source == "map")
    assert (sum(map(len, chart.roads)), chart.credit) == (source == "map", CREDIT)


def test_a_stop_off_the_roads_is_joined_straight_and_the_rest_is_not(mapped_desk):
    lake, island = (46.97, 9.01), HOUSES["Inselweg 2, Neudorf"]
    traced = trace(mapped_desk, [Course((DEPOT, lake, DEPOT, island, DEPOT, MILL, MILL))])
    assert [len(leg) > 2 for leg in traced.traces[0].legs] == [False, False, False, False, True, False]
    assert "off the roads" in traced.notes[0]
    assert trace(mapped_desk, [Course((DEPOT, MILL, MILL))]).notes == []


def test_with_the_server_away_all_is_drawn_straight_and_says_so(empty_desk, planned, monkeypatch):
    planned(empty_desk)
    monkeypatch.setattr(server, "PAUSES_S", ())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OSRM_URL", f"http://user:secret@127.0.0.1:{closed.getsockname()[1]}")
        sheets, (collection, route, notes) = write_route_sheets(empty_desk, DATE), geojson(empty_desk)
        for (note,) in (sheets.notes, notes, show_plan(empty_desk, DATE).notes):
            assert note.startswith("Straight lines stand in")
            assert "cannot be reached" in note
            assert "secret" not in note
    assert "Straight lines stand in" in PdfReader(sheets.paths[0]).pages[0].extract_text()
    assert (len(route["geometry"]["coordinates"]), route["properties"]["follows_streets"]) == (3, False)
    assert "attribution" not in collection


@pytest.mark.parametrize(
    "answer",
    [
        "a login page",
        {"code": "TooBig"},
        {"code": "Ok", "routes": [], "waypoints": [{}, {}]},
        {"code": "Ok", "routes": [{"geometry": "??"}], "waypoints": []},
        {"code": "Ok", "routes": [{"geometry": {"type": "LineString"}}], "waypoints": [{}, {}]},
        {"code": "Ok", "routes": [{"geometry": "?~"}], "waypoints": [{}, {}]},
    ],
)
def test_a_wrong_answer_is_neither_drawn_nor_kept(empty_desk, mock, monkeypatch, answer):
    monkeypatch.setenv("OSRM_URL", mock.url)
    mock.reply = lambda _: (200, answer)
    assert "The road server at" in trace(empty_desk, [Course((DEPOT, MILL))]).failure
    assert not (maps_folder(empty_desk) / "paths").exists()


def test_others_can_write_while_the_streets_are_asked_for(empty_desk, planned, mock, monkeypatch):
    planned(empty_desk)
    monkeypatch.setenv("OSRM_URL", mock.url)
    written = []

    def write_meanwhile(request):
        with Desk.open(empty_desk.path) as other:
            written.append(call(other, "update_settings", {"office_phone": str(len(written))}))
        return 404, {}

    mock.reply = write_meanwhile
    for draw in (write_route_sheets, show_plan, lambda desk, _: geojson(desk)):
        draw(empty_desk, DATE)
    assert len(written) == len(mock.requests) == 3


def test_a_public_server_is_asked_for_streets_at_its_pace(empty_desk, mock, monkeypatch):
    monkeypatch.setenv("OSRM_URL", mock.url)
    monkeypatch.setattr(server, "PUBLIC_HOSTS", {"127.0.0.1"})
    monkeypatch.setattr(fetch, "GAP_S", 0.1)
    mock.reply = lambda _: (400, {"code": "NoRoute"})
    for _ in range(2):
        assert trace(empty_desk, [Course((DEPOT, MILL, DEPOT))]).failure is None
    assert len(mock.requests) == 3
    assert all(later.at - earlier.at > 0.09 for earlier, later in pairwise(mock.requests))


def test_a_host_gets_its_answer_before_it_gives_up(mapped_desk):
    mapped_desk.answer_by = time.perf_counter()
    assert "ask again" in trace(mapped_desk, [Course((DEPOT, MILL))]).notes[0]


def test_a_map_whose_files_are_gone_still_gives_sheets(mapped_desk, planned):
    planned(mapped_desk)
    for name in ("addresses.db", "backdrop.json"):
        next(maps_folder(mapped_desk).glob(f"map-*/{name}")).unlink()
    assert backdrop_of(mapped_desk) is None
    assert "built again" in write_route_sheets(mapped_desk, DATE, "html").notes[0]
