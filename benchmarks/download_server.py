"""A stand-in for Geofabrik's download server, on this computer, for tests and timings."""

import hashlib
import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Extracts(ThreadingHTTPServer):
    """It lists its regions in `index-v1.json`, and redirects each `-latest` address to a dated file."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.features, self.files, self.latest = [], {}, {}
        self.sent = []  # for each transfer of an extract, the byte at which it began
        self.mishaps = []  # for each of the next transfers, a function that sends the body in its own way
        self.takes_ranges = True

    def add(self, path: str, name: str, box: tuple[float, ...], content: bytes, **properties) -> None:
        """The path is such as `europe/georgia`, and the box is south, west, north and east."""
        south, west, north, east = box
        parent, _, own_id = path.partition("/") if "/" in path else ("", "", path)
        urls = {"pbf": f"{self.url}/{path}-latest.osm.pbf"}
        about = {"id": own_id, "name": name, "urls": urls} | ({"parent": parent} if parent else {})
        ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
        geometry = {"type": "MultiPolygon", "coordinates": [[ring]]}
        self.features.append({"type": "Feature", "properties": about | properties, "geometry": geometry})
        self.publish(path, content)

    def publish(self, path: str, content: bytes) -> None:
        """Make this the region's latest file."""
        latest, dated = f"/{path}-latest.osm.pbf", f"/{path}-{270101 + len(self.files)}.osm.pbf"
        self.latest[latest], self.files[dated] = dated, content
        for each in (latest, dated):
            line = f"{hashlib.md5(content).hexdigest()}  {each.rpartition('/')[2]}\n"
            self.files[f"{each}.md5"] = line.encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        server, body = self.server, self.server.files.get(self.path)
        if self.path == "/index-v1.json":
            body = json.dumps({"type": "FeatureCollection", "features": server.features}).encode()
        if self.path in server.latest:
            return self._begin(302, 0, Location=server.latest[self.path])
        if body is None:
            return self._begin(404, 0)
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if start := int(asked[1]) if asked and server.takes_ranges else 0:
            rest = {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            self._begin(206, len(body) - start, **rest)
        else:
            self._begin(200, len(body))
        if self.command == "HEAD":
            return None
        if self.path.endswith(".pbf"):
            server.sent.append(start)
            if server.mishaps:
                return server.mishaps.pop(0)(self, body[start:])
        return self.wfile.write(body[start:])

    def do_HEAD(self) -> None:
        self.do_GET()

    def _begin(self, status: int, length: int, **headers: str) -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(length)}).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_) -> None:
        pass


@contextmanager
def serving_extracts() -> Iterator[Extracts]:
    with Extracts() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
