import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.osrm_server import serving
from dispatch.core.desk import Desk
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.maps import build_map
from tests.tiny_map import DEPOT, write_tiny_map


@pytest.fixture(scope="session")
def osm_file(tmp_path_factory):
    pytest.importorskip("osmium")
    return write_tiny_map(tmp_path_factory.mktemp("osm") / "tiny.osm.pbf")


@pytest.fixture(scope="session")
def mapped_home(osm_file, tmp_path_factory):
    pytest.importorskip("osrm")
    home = tmp_path_factory.mktemp("mapped")
    with Desk.open(home / "routedesk.db", sample=False) as desk:
        build_map(desk, str(osm_file))
    return home


@pytest.fixture
def mapped_desk(mapped_home, database, clock):
    shutil.copytree(mapped_home, database.parent)
    with Desk.open(database, clock=clock) as desk:
        yield desk


@pytest.fixture
def add_van():
    def add(desk):
        save_depots(desk, [{"id": "D", "lat": DEPOT[0], "lon": DEPOT[1]}])
        save_vehicles(desk, [{"id": "V"}])
        return desk

    return add


@pytest.fixture(scope="session")
def osrm_url(mapped_home):
    with serving(next(mapped_home.glob("*-maps/map-*/graphs/*"))) as url:
        yield url


class Mock(ThreadingHTTPServer):
    """Answers with `reply(handler) -> (status, JSON, *headers)`, or not at all if that gives None."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.closing = [], threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.at = time.monotonic()
        self.server.requests.append(self)
        if (reply := self.server.reply(self)) is None:
            self.server.closing.wait()
            return
        self.send_response(reply[0])
        for header in reply[2:]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(reply[1]).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    with Mock() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
