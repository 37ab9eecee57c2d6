import os
import socket
import subprocess
import weakref
from contextlib import ExitStack

import numpy as np
import pytest

from benchmarks.osrm_server import serving, van_travel
from console.cli import main
from dispatch.core.catalog import catalog
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.tools.insert import evaluate_insertion
from dispatch.day.views.read import read_plan
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_vehicles
from dispatch.editing.listing import list_deliveries
from dispatch.editing.maps import build_map, get_map, remove_map
from dispatch.files.spreadsheet import csv_text
from dispatch.importing.tool import import_table
from dispatch.office.history import undo
from dispatch.places.map_files import maps_folder
from dispatch.places.profiles import VAN
from dispatch.places.travel import RoadsDownError, nearest_roads, network_of, roads_of
from dispatch.week.planning.tool import plan_routes
from dispatch.week.status import update_delivery_status
from solver.model.problem import UNREACHABLE
from solver.roads.profiles import GraphRules
from solver.roads.server import OsrmServer
from tests.contents import contents
from tests.tiny_map import DEPOT, HOUSES, MapWriter

DATE = "2027-03-15"
ORDERS = [{"id": name, "lat": lat, "lon": lon} for name, (lat, lon) in HOUSES.items()]


@pytest.fixture(params=["map", "osrm"])
def on_roads(request, monkeypatch, add_van):
    if request.param == "osrm":
        monkeypatch.setenv("OSRM_URL", request.getfixturevalue("osrm_url"))
    return add_van(
        request.getfixturevalue("mapped_desk" if request.param == "map" else "empty_desk")
    ), request.param


def matrix(desk, points):
    places = np.arange(len(points))
    return np.array(van_travel(desk, points).legs(places[:, None], places))


def test_a_one_way_street_makes_the_way_back_longer(on_roads):
    distance = matrix(on_roads[0], [HOUSES["Mühlenweg 3, Altdorf"], HOUSES["Mühlenweg 5-7, Altdorf"]])[0]
    assert distance[0, 1] == pytest.approx(532, abs=5)
    assert distance[1, 0] == pytest.approx(2 * 1520 + 2 * 556 - 532, abs=20)


def test_one_places_row_and_column_agree_with_the_table(on_roads):
    points = [(47.005, 9.0 + n / 2000) for n in range(40)] + [(46.97, 9.01)]
    places, travel = np.arange(len(points)), van_travel(on_roads[0], points)
    out, back = travel.legs(places[3], places), travel.legs(places, places[3])
    moved = matrix(on_roads[0], [(lat + 1e-6, lon) for lat, lon in points])  # so that none is cached
    assert np.abs(out - moved[:, 3]).max() <= 1
    assert np.abs(back - moved[:, :, 3]).max() <= 1


def test_unreachable_points_are_named_and_the_rest_are_planned(on_roads):
    desk, source = on_roads
    save_deliveries(desk, [*ORDERS, {"id": "lake", "address": "Boje 1", "lat": 46.97, "lon": 9.01}], DATE)
    plan = plan_routes(desk, DATE, engine="savings")
    assert (plan.distance_source, plan.totals.assigned) == (source, 6)
    reasons = {each.delivery_id: each for each in plan.unassigned}
    assert {name: each.reason_code for name, each in reasons.items()} == {
        "Inselweg 2, Neudorf": "unreachable",
        "lake": "unreachable",
    }
    assert reasons["lake"].reason.startswith("Boje 1 is 3.3 km from the nearest road")
    assert reasons["Inselweg 2, Neudorf"].reason == "No road leads to 47.0301, 9.035 and back."
    (option,) = evaluate_insertion(desk, DATE, new_delivery={"lat": 47.0, "lon": 9.015}).options
    assert (option.feasible, option.added_km) == (True, pytest.approx(0, abs=0.05))


def test_an_import_points_out_what_is_far_from_any_road(on_roads):
    notes = import_table(
        on_roads[0], content="id,lat,lon\n1,46.97,9.01\n2,46.996,9.01\n3,47.0,9.01\n", date=DATE
    ).notes
    assert notes[0].startswith("Line 2 is 3.3 km from any road")
    assert "47.0, 9.01" in notes[0]
    assert notes[1].startswith("Line 3 is 445 m from a road")
    assert len(notes) == 2


@pytest.mark.parametrize(("served", "crossings"), [(False, 400), (True, 400), (False, 60)])
def test_a_point_by_a_cut_off_road_gets_one_verdict(
    empty_desk, add_van, mapped_home, tmp_path, monkeypatch, served, crossings
):
    """The network is preferred to a nearer road that is cut off from it, even on a small map."""
    town, road = MapWriter(), {"highway": "residential", "name": "Kammweg"}
    junctions = [(47.0, round(9 + n / 2000, 4)) for n in range(crossings)]
    town.way(junctions, road)
    for lat, lon in junctions:
        town.way([(lat, lon), (47.001, lon)], road)
    near, far = (46.997, 9.005), (46.985, 9.005)
    for lat, _ in (near, far):
        town.way([(lat, 9.004), (lat, 9.006)], road)
    build_map(add_van(empty_desk), str(town.write(tmp_path / "town.osm.pbf")))
    with ExitStack() as stack:
        if served:
            monkeypatch.setenv(
                "OSRM_URL", stack.enter_context(serving(next(maps_folder(empty_desk).glob("map-*/graphs/*"))))
            )
        alone = [nearest_roads(empty_desk, [point])[0].metres for point in (near, far)]
        assert alone == pytest.approx([334, 1668], abs=3)
        assert matrix(empty_desk, [far, (46.985, 9.0055)])[0, 0, 1] == UNREACHABLE
        assert matrix(empty_desk, [DEPOT, near, far])[0, 0].tolist() == [
            0,
            pytest.approx(380, abs=3),
            UNREACHABLE,
        ]


def test_a_sheet_swapped_throughout_is_caught_by_a_server_alone(empty_desk, osrm_url, monkeypatch):
    monkeypatch.setenv("OSRM_URL", osrm_url)
    notes = import_table(empty_desk, content="id,lat,lon\n1,9.01,47.0\n", date=DATE).notes
    assert "swapped; it is probably 47.0, 9.01" in notes[0]


def test_a_table_past_the_servers_limits_comes_in_tiles_and_matches_the_map(
    mapped_desk, osrm_url, monkeypatch
):
    points = [(47.005 * (n % 2) + 47.0 * (1 - n % 2), 9.0 + n / 20_000) for n in range(330)]
    local = matrix(mapped_desk, points)
    monkeypatch.setenv("OSRM_URL", osrm_url)
    assert np.abs(matrix(mapped_desk, points) - local).max() <= 1
    assert local[0].max() > 3000


def test_a_server_that_is_down_stores_nothing_and_mixes_in_no_straight_line(empty_desk, add_van, monkeypatch):
    save_deliveries(add_van(empty_desk), ORDERS, DATE)
    before = contents(empty_desk)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OSRM_URL", f"http://user:secret@127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(RoadsDownError, match=r"cannot be reached.*Nothing was stored") as refusal:
            plan_routes(empty_desk, DATE, engine="savings")
    assert "secret" not in str(refusal.value)
    assert contents(empty_desk) == before


def test_a_planned_day_runs_on_while_its_server_is_down(empty_desk, add_van, osrm_url, monkeypatch):
    monkeypatch.setenv("OSRM_URL", osrm_url)
    save_deliveries(add_van(empty_desk), ORDERS[:3], DATE)
    first = plan_routes(empty_desk, DATE, engine="savings").routes[0].stops[0].delivery_id
    monkeypatch.setattr(OsrmServer, "_get", lambda *_: pytest.fail("the server was asked"))
    update_delivery_status(empty_desk, first, "delivered", at="08:10", date=DATE)
    assert list_deliveries(empty_desk, DATE, status="delivered").total == 1


def test_the_commands_go_from_addresses_to_sheets_on_roads(osm_file, mapped_home, tmp_path, capsys):
    tables = {
        "deliveries": [["Address"], *([address] for address in list(HOUSES)[:4])],
        "depots": [["Name", "Address"], ["Mill", "Mühlenberg 3, Altdorf"]],
        "vehicles": [["Van"], ["V1"]],
    }
    for kind, rows in tables.items():
        (tmp_path / kind).write_text(csv_text(rows), "utf-8")
    assert main(["import", str(tmp_path / "deliveries"), "--date", DATE]) == 0
    assert main(["map", str(osm_file)]) == 0
    assert "Located 4 waiting deliveries" in capsys.readouterr().out
    for kind in ("depots", "vehicles"):
        assert main(["import", str(tmp_path / kind), "--kind", kind]) == 0
    assert main(["plan", DATE, "--engine", "savings"]) == 0
    assert main(["sheets", DATE, "--format", "md", "--out", str(tmp_path / "sheets")]) == 0
    assert "Hauptstrasse 12a" in next((tmp_path / "sheets").iterdir()).read_text("utf-8")


def test_a_failed_or_cancelled_build_leaves_the_old_map(mapped_desk, osm_file, tmp_path):
    folders = set(maps_folder(mapped_desk).glob("map-*"))
    (tmp_path / "cut.osm.pbf").write_bytes(osm_file.read_bytes()[:200])
    with pytest.raises(DispatchError, match="not a whole OpenStreetMap file"):
        build_map(mapped_desk, str(tmp_path / "cut.osm.pbf"))

    def cancel_late(fraction, message):
        if fraction > 0.5:
            raise KeyboardInterrupt

    mapped_desk.progress = cancel_late
    with pytest.raises(KeyboardInterrupt):
        build_map(mapped_desk, str(osm_file))
    assert set(maps_folder(mapped_desk).glob("map-*")) == folders
    assert get_map(mapped_desk).distance_source == "map"


def test_a_cancel_ends_the_very_program_that_builds(mapped_home, osm_file, tmp_path, monkeypatch):
    from solver.roads import graph

    started, popen = [], subprocess.Popen

    def noting(command, **options):
        started.append((popen(command, **options), options["env"]["PATH"]))
        return started[-1][0]

    def cancel():
        raise KeyboardInterrupt

    monkeypatch.setattr(subprocess, "Popen", noting)
    with pytest.raises(KeyboardInterrupt):
        graph.extract(osm_file, tmp_path, GraphRules("foot"), cancel)
    ((process, path),) = started
    assert (process.args[0].name, bool(process.returncode)) == ("osrm-extract", True)
    assert path.split(os.pathsep)[0] == str(graph.LIBRARIES)


def test_a_build_lets_go_of_the_open_graph_and_keeps_one_older_map(mapped_desk, osm_file):
    opened = weakref.ref(roads_of(mapped_desk, network_of(mapped_desk, VAN)).router)
    (first,) = maps_folder(mapped_desk).glob("map-*")
    build_map(mapped_desk, str(osm_file), roads=False)
    assert (opened(), first.exists()) == (None, True)
    build_map(mapped_desk, str(osm_file), roads=False)
    assert (len(list(maps_folder(mapped_desk).glob("map-*"))), first.exists()) == (2, False)


def test_a_file_without_roads_for_cars_says_so(empty_desk, mapped_home, tmp_path):
    house = '<tag k="addr:street" v="Elm St"/><tag k="addr:housenumber" v="5"/>'
    (tmp_path / "a.osm").write_text(f'<osm version="0.6"><node id="1" lat="47" lon="9">{house}</node></osm>')
    with pytest.raises(DispatchError, match=r"could not build the road graph: .*no edges"):
        build_map(empty_desk, str(tmp_path / "a.osm"))


def test_a_sheet_swapped_throughout_before_there_was_a_depot_is_never_planned(empty_desk, add_van):
    import_table(empty_desk, content="id,lat,lon\n1,9.01,47.0\n", date=DATE)
    (left,) = plan_routes(add_van(empty_desk), DATE, engine="savings").unassigned
    assert "probably 47.0, 9.01" in left.reason


def test_a_plan_made_on_straight_lines_gets_no_road_legs_mixed_in(empty_desk, add_van, osm_file, mapped_home):
    save_vehicles(add_van(empty_desk), [{"id": name, "capacity_units": 2} for name in "VW"])
    save_deliveries(empty_desk, ORDERS[:4], DATE)
    first = plan_routes(empty_desk, DATE, engine="savings").routes[0].stops[0].delivery_id
    build_map(empty_desk, str(osm_file))
    update_delivery_status(empty_desk, first, "cancelled")
    plan = read_plan(empty_desk, DATE)
    stops = plan.routes[1].stops
    points = [DEPOT, *((stop.lat, stop.lon) for stop in stops)]
    if plan.distance_source == "straight_line":
        remove_map(empty_desk)
    assert stops[0].leg_km == pytest.approx(matrix(empty_desk, points)[0, 0, 1] / 1000, abs=0.05)


def test_a_map_can_be_put_aside_and_brought_back(mapped_desk):
    assert remove_map(mapped_desk).distance_source == "straight_line"
    undo(mapped_desk)
    assert matrix(mapped_desk, [DEPOT, (47.0, 9.01)])[0, 0, 1] == pytest.approx(760, abs=5)


def test_a_map_whose_files_are_gone_is_never_replaced_by_straight_lines(mapped_desk):
    next(maps_folder(mapped_desk).glob("map-*/graphs/*/*.hsgr")).unlink()
    with pytest.raises(RoadsDownError, match="built again"):
        matrix(mapped_desk, [DEPOT, (47.0, 9.01)])


def test_a_host_cannot_build_or_remove_maps():
    tools = {"build_map", "find_maps", "download_map", "widen_map", "remove_map"}
    assert tools <= catalog().keys() - catalog(dispatcher=False).keys()


def test_a_map_is_built_and_used_in_a_folder_with_spaces_and_accents(osm_file, tmp_path, add_van):
    """A Mac keeps the database under Application Support."""
    pytest.importorskip("osrm")
    home = tmp_path / "Peña's 東" / "Application Support"
    with Desk.open(home / "routedesk.db", sample=False) as desk:
        (download := home / "valley (1).osm.pbf").write_bytes(osm_file.read_bytes())
        build_map(desk, str(download))
        save_deliveries(add_van(desk), ORDERS, DATE)
        plan = plan_routes(desk, DATE, engine="savings")
    assert plan.distance_source == "map"
    assert plan.totals.distance_km > 0
