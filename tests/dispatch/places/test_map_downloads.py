import io
import json
import shutil
from types import SimpleNamespace

import httpx2
import pytest

from benchmarks.download_server import serving_extracts
from console.cli import main
from dispatch.core.errors import DispatchError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.map_downloads import download_map, find_maps
from dispatch.editing.maps import get_map
from dispatch.office.preferences import update_settings
from dispatch.places.downloads import transfer
from dispatch.places.downloads.regions import GEOFABRIK, read_regions
from dispatch.places.map_files import maps_folder
from tests.tiny_map import MapWriter

DATE = "2027-03-15"
IN_THE_VALLEY = [(47.0, 9.01), (47.01, 9.02), (47.02, 9.03)]


@pytest.fixture
def server(empty_desk, osm_file, monkeypatch):
    monkeypatch.setattr(transfer, "PAUSE_S", 0)
    with serving_extracts() as server:
        server.add("europe", "Europe", (35, -10, 70, 45), bytes(900_000))
        server.add("europe/alps", "Alps", (44, 5, 48.5, 16), bytes(500_000))
        valley = "Tälchen<br />(Little Valley)", (46.9, 8.9, 47.1, 9.1), osm_file.read_bytes()
        server.add("europe/valley", *valley, **{"iso3166-1:alpha2": ["XV"]})
        server.add("europe/georgia", "Georgia", (41, 40, 43, 44), b"")
        server.add("north-america/us/georgia", "Georgia", (30, -85, 35, -81), b"")
        server.add("north-america/us/new-york", "us/new-york", (40, -80, 45, -72), b"")
        server.features.append({"type": "Feature", "properties": {"id": "no-file", "name": "No", "urls": {}}})
        update_settings(empty_desk, map_index_url=f"{server.url}/index-v1.json")
        yield server


def break_off(handler, body):
    handler.wfile.write(body[:100])


def stall(handler, body):
    break_off(handler, body)
    handler.rfile.read(1)  # until the client hangs up


def send_nothing(handler, body):
    pass


def garble(handler, body):
    handler.wfile.write(body[::-1])


def download(desk):
    return download_map(desk, "europe/valley", roads=False)


@pytest.mark.parametrize(
    ("another", "offers"),
    [
        ((47.03, 9.0), ["Tälchen (Little Valley) (europe/valley), 0.1 MB"]),
        (
            (47.0, 9.2),  # across the border
            [
                "Alps (europe/alps), 0.5 MB",
                "Tälchen (Little Valley) (europe/valley), 0.1 MB. It does not cover 3",
            ],
        ),
        (
            (52.5, 13.4),  # a stray
            [
                "Tälchen (Little Valley) (europe/valley), 0.1 MB. It does not cover 3",
                "Europe (europe), 0.9 MB",
            ],
        ),
        ((47.0, -30.0), ["Tälchen (Little Valley) (europe/valley), 0.1 MB. It does not cover 3"]),  # at sea
    ],
)
def test_the_smallest_region_that_covers_the_work_is_offered_first(
    empty_desk, add_van, server, another, offers
):
    orders = [{"id": at, "lat": lat, "lon": lon} for at, (lat, lon) in enumerate([*IN_THE_VALLEY, another])]
    save_deliveries(add_van(empty_desk), orders, DATE)
    assert [offer.summary for offer in find_maps(empty_desk).offers] == offers
    assert server.sent == []


def test_a_region_is_found_by_any_of_its_names_and_a_doubtful_name_is_never_downloaded(empty_desk, server):
    def found(name):
        result = find_maps(empty_desk, name)
        return [offer.region for offer in result.offers], bool(result.doubt)

    for name in ("talchen", " Little valley", "xv", "valley"):
        assert found(name) == (["europe/valley"], False)
    assert found("europe/georgia") == (["europe/georgia"], False)
    assert found("Georgia") == (["europe/georgia", "north-america/us/georgia"], True)
    assert found("new yrok") == found("york") == (["north-america/us/new-york"], True)
    assert find_maps(empty_desk, "New York").offers[0].name == "New York"
    with pytest.raises(DispatchError, match="Several regions are called 'Georgia'"):
        download_map(empty_desk, "Georgia", roads=False)
    with pytest.raises(DispatchError, match="No region is called 'Atlantis'"):
        find_maps(empty_desk, "Atlantis")


def test_a_mirrors_copy_of_the_index_leads_to_the_mirrors_own_files():
    about = {"id": "asia", "name": "Asia", "urls": {"pbf": f"{GEOFABRIK}asia-latest.osm.pbf"}}
    index, url = json.dumps({"features": [{"properties": about}]}), httpx2.URL("http://127.0.0.1/osm/i.json")
    assert [each.url for each in read_regions(index, url)] == ["http://127.0.0.1/osm/asia-latest.osm.pbf"]
    with pytest.raises(DispatchError, match="did not send a list of regions"):
        read_regions(b"<html>", url)


@pytest.mark.parametrize(
    ("mishaps", "takes_ranges", "starts"),
    [
        ([break_off, stall, break_off, break_off], True, [0, 100, 200, 300, 400]),
        ([break_off], False, [0, 0]),
        ([garble], True, [0, 0]),
    ],
)
def test_a_download_gets_over_mishaps(empty_desk, server, monkeypatch, mishaps, takes_ranges, starts):
    monkeypatch.setattr(transfer, "STALL_S", 0.3)
    server.mishaps, server.takes_ranges = list(mishaps), takes_ranges
    assert download(empty_desk).summary == "The map is valley.osm.pbf: 7 addresses"
    assert server.sent == starts


@pytest.mark.parametrize("renewed", [False, True])
def test_the_next_try_goes_on_unless_the_file_was_renewed(empty_desk, server, tmp_path, renewed):
    server.mishaps = [break_off, send_nothing, send_nothing]
    with pytest.raises(DispatchError, match="The next try goes on from there"):
        download(empty_desk)
    if renewed:
        town = MapWriter()
        town.node((47.0, 9.0), {"addr:street": "Elm St", "addr:housenumber": "5"})
        server.publish("europe/valley", town.write(tmp_path / "new.osm.pbf").read_bytes())
    assert download(empty_desk).addresses == (1 if renewed else 7)
    download(empty_desk)  # which needs no transfer
    assert server.sent == [0, 100, 100, 0 if renewed else 100]
    assert [each.name for each in maps_folder(empty_desk).glob("download/*/*")] == ["valley.osm.pbf"]


def test_a_file_that_cannot_be_verified_is_never_used(empty_desk, server):
    server.mishaps = [garble, garble]
    with pytest.raises(DispatchError, match="did not match its MD5 checksum"):
        download(empty_desk)
    server.files = {path: content for path, content in server.files.items() if not path.endswith(".md5")}
    with pytest.raises(DispatchError, match="no MD5 checksum"):
        download(empty_desk)
    assert (get_map(empty_desk).name, list(maps_folder(empty_desk).glob("download/*/*"))) == (None, [])


def test_a_download_does_not_begin_without_room(empty_desk, server, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(DispatchError, match=r"needs about 1.8 MB .* has 1.0 MB free"):
        download_map(empty_desk, "Europe", roads=False)
    assert server.sent == []


def test_the_command_shows_the_size_and_asks(empty_desk, server, monkeypatch, capsys):
    def run(typed, *words):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return main(["map", "--download", "--no-roads", *words]), "".join(capsys.readouterr())

    assert "by name, run `routedesk map --download REGION`" in run("y\n")[1]
    assert "routedesk map --download europe/georgia" in run("y\n", "Georgia", "--yes")[1]
    assert main(["map", "Georgia"]) and "run `routedesk map --download Georgia`" in capsys.readouterr().err
    assert "add --yes" in run("", "valley")[1]
    status, said = run("\n", "valley")
    assert (status, "Download Tälchen (Little Valley), 0.1 MB? [y/N]" in said, server.sent) == (1, True, [])
    assert run("y\n", "valley")[0] == run("", "valley", "--yes")[0] == 0
    assert get_map(empty_desk).name == "valley.osm.pbf"
