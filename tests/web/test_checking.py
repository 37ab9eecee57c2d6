"""`routedesk serve --check`, against servers and proxies that each test starts on 127.0.0.1."""

import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest

from console.cli import main
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from tests.web.conftest import Site
from web import checking
from web.server import listener


@pytest.fixture
def check(empty_desk, capsys):
    """Gives the command's exit status and all that it prints."""

    def check(public_url, port):
        call(empty_desk, "update_settings", {"public_url": public_url, "listen_on": f"127.0.0.1:{port}"})
        status = main(["serve", "--check"])
        assert not list(empty_desk.path.parent.glob("*.check-*"))
        return status, "".join(capsys.readouterr())

    return check


@pytest.fixture
def free_port():
    with listener("127.0.0.1", 0) as listening:
        return listening.getsockname()[1]


@pytest.fixture
def proxy():
    """Starts a server that answers each path with a status and headers, and gives its address."""

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers = answer(self.path)
                self.send_response_only(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    with ExitStack() as stack:
        yield start


def forwarding(port, without=""):
    def answer(path):
        try:
            got = httpx2.get(f"http://127.0.0.1:{port}{path.removeprefix(without)}", trust_env=False)
        except httpx2.ConnectError:
            return 502, {}
        return got.status_code, got.headers

    return answer


def test_a_server_that_is_not_running_yet_is_checked_through_its_proxy(check, proxy, free_port):
    status, said = check(proxy(forwarding(free_port, "/vans")) + "/vans/", free_port)
    assert (status, "will reach this server" in said, "only on this computer" in said) == (0, True, True)


def test_each_way_of_missing_a_running_server_is_named(check, proxy, site, free_port, monkeypatch):
    status, said = check(proxy(forwarding(site.port)), site.port)
    assert (status, "reaches this server, which is running" in said) == (0, True)
    monkeypatch.setattr(checking, "WAIT_S", 0.5)
    with listener("127.0.0.1", 0) as deaf:
        causes = {
            "": "No public address is set",
            f"http://127.0.0.1:{free_port}": "Nothing listens",
            f"http://127.0.0.1:{deaf.getsockname()[1]}": "Nothing answered",
            site.url.replace("http:", "https:"): "does not speak HTTPS",
            proxy(forwarding(free_port)): "cannot get through (HTTP 502)",
            proxy(forwarding(site.port)) + "/vans": "should take that off",
            proxy(lambda path: (200, {})): "Something else answers",
            proxy(lambda path: (403, {})): "asks for a login",
            proxy(lambda path: (302, {"Location": "/login?next=x"})): "redirects to /login.",
        }
        for url, cause in causes.items():
            status, said = check(url, site.port)
            assert (status, cause in said) == (1, True), said


def test_the_routedesk_of_another_database_is_not_this_server(check, free_port, clock, tmp_path):
    with Desk.open(tmp_path / "other.db", sample=False) as desk:
        other = Site(desk, clock)
        other.start()
        try:
            elsewhere, in_its_place = check(other.url, free_port), check(other.url, other.port)
        finally:
            other.stop()
    assert (elsewhere[0], "another routedesk" in elsewhere[1]) == (1, True)
    assert (in_its_place[0], "in use" in in_its_place[1]) == (1, True)


def test_an_address_in_the_depot_needs_a_server_that_listens_there():
    """Nothing is asked of these addresses."""
    assert "set listen_on" in checking.hint("http://desk.invalid:8765", "127.0.0.1", 8765)
    assert not checking.hint("http://desk.invalid:8765", "0.0.0.0", 8765)
    assert not checking.hint("https://routes.invalid", "127.0.0.1", 8765)
