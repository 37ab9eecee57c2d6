"""The pages' server as a process, and what a driver's phone sends it.

Requests are written by hand, since a client library would use more of the machine than the server does.
"""

import gzip
import io
import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from PIL import Image

from benchmarks.wire import PATIENCE_S, ROUTEDESK, own_environment
from dispatch.core.desk import Desk
from dispatch.day.views.read import read_plan
from dispatch.records.links import issue_links

HOST = "127.0.0.1"
TAKEN = 204
_BOUNDARY = b"----phone"


class Answer(NamedTuple):
    status: int
    body: bytes  # as sent

    @property
    def text(self) -> str:
        return gzip.decompress(self.body).decode()


class Pages(NamedTuple):
    process: subprocess.Popen[str]
    port: int


def ask(port: int, message: bytes) -> Answer | None:
    """None if the server has gone."""
    try:
        with socket.create_connection((HOST, port), PATIENCE_S) as line, line.makefile("rb") as back:
            line.sendall(message)
            return answer_in(back.read())
    except ConnectionError:
        return None


@contextmanager
def served(database: Path) -> Iterator[Pages]:
    """`routedesk serve` on a free port, from when it answers. It is killed at the end."""
    command = [*ROUTEDESK, "serve", "--host", HOST, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=own_environment(database)
    ) as server:
        try:
            pages = Pages(server, int(server.stdout.readline().rpartition(":")[2]))
            assert ask(pages.port, fetch("/page.css")), "the server ended as it started"
            yield pages
        finally:
            server.kill()


def morning_zone(hour: int = 9) -> str:
    """One in which it is now that hour, so that today is in progress whenever this is run."""
    return f"Etc/GMT{(datetime.now(UTC).hour - hour + 12) % 24 - 12:+}"


def open_orders(desk: Desk, date: str) -> dict[str, list[str]]:
    """Of each route that has some, by the path of its page."""
    routes = read_plan(desk, date).routes
    urls = issue_links(desk, date, [route.vehicle_id for route in routes]).routes
    orders = {
        urlsplit(urls[route.vehicle_id]).path: [
            stop.delivery_id for stop in route.stops if stop.status in ("assigned", "in_transit")
        ]
        for route in routes
    }
    return {path: ids for path, ids in orders.items() if ids}


def fetch(path: str) -> bytes:
    return _request("GET", path, b"")


def report(path: str, fields: Mapping[str, str], *, with_photo: bool = False) -> bytes:
    parts = [f'name="{name}"\r\n\r\n{value}'.encode() for name, value in fields.items()]
    parts += [b'name="photo"; filename="photo"\r\n\r\n' + photo()] if with_photo else []
    body = b"".join(b"--%s\r\nContent-Disposition: form-data; %s\r\n" % (_BOUNDARY, part) for part in parts)
    return _request("POST", path, body + b"--%s--\r\n" % _BOUNDARY)


def answer_in(received: bytes) -> Answer | None:
    """None if it was cut off."""
    head, _, body = received.partition(b"\r\n\r\n")
    return Answer(int(head.split()[1]), body) if body or b" %d " % TAKEN in head else None


@cache
def photo() -> bytes:
    """As a phone sends it, made smaller already."""
    file = io.BytesIO()
    Image.effect_noise((320, 240), 60).resize((1280, 960)).convert("RGB").save(file, "JPEG", quality=85)
    return file.getvalue()


def _request(method: str, path: str, body: bytes) -> bytes:
    return (
        b"%s %s HTTP/1.0\r\nAccept: text/plain\r\nAccept-Encoding: gzip\r\nContent-Length: %d\r\n"
        b"Content-Type: multipart/form-data; boundary=%s\r\n\r\n%s"
    ) % (method.encode(), path.encode(), len(body), _BOUNDARY, body)
