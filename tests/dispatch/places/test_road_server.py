import threading
import time
from contextlib import suppress
from email.utils import formatdate
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from benchmarks.osrm_server import van_travel
from dispatch.places.travel import RoadsDownError, nearest_roads
from solver.model.problem import UNREACHABLE
from solver.roads import fetch, server
from solver.roads.router import RoadError
from solver.roads.server import OsrmServer

POINTS = [(47.0, 9.0), (47.0, 9.01), (47.0, 9.02)]


def table(request, leg=lambda origin, destination: 0 if origin == destination else 70):
    """OSRM's answer, of the size asked for."""
    url = urlsplit(request.path)
    points, query = url.path.rpartition("/")[2].split(";"), parse_qs(url.query)
    origins, ends = (
        [points[int(n)] for n in query[side][0].split(";")] for side in ("sources", "destinations")
    )
    legs = [[leg(origin, end) for end in ends] for origin in origins]
    spot = {"distance": 3, "location": [9.0, 47.0]}
    spots = {"sources": [spot] * len(origins), "destinations": [spot] * len(ends)}
    return {"code": "Ok", "distances": legs, "durations": legs, **spots}


def matrix(desk):
    places = np.arange(len(POINTS))
    return van_travel(desk, POINTS).legs(places[:, None], places)[0]


@pytest.fixture
def served(empty_desk, mock, monkeypatch):
    monkeypatch.setenv("OSRM_URL", mock.url)
    return empty_desk


@pytest.fixture
def one_leg(mock, tmp_path):
    def ask(url=mock.url, **options):
        router = OsrmServer(url, tmp_path / "stamp", **options)
        return router.table(POINTS[:1], POINTS[1:2], lambda: None).ravel().tolist()

    return ask


@pytest.fixture
def short_gap(monkeypatch):
    for module in (fetch, server):
        monkeypatch.setattr(module, "GAP_S", 0.1)


def trickle(request):
    with suppress(OSError):
        request.wfile.write(b"HTTP/1.0 200 OK\r\nServer: ")
        while not request.server.closing.wait(0.02):
            request.wfile.write(b"x")
    request.server.dropped.set()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda request: table(request, lambda *_: -70), "negative legs"),
        (
            lambda request: table(request) | {"durations": table(request, lambda *_: -1)["durations"]},
            "negative",
        ),
        (lambda request: table(request) | {"distances": [[0, 7, 7]], "durations": [[0, 7, 7]]}, "size"),
        (lambda request: table(request) | {"distances": [[7]] * 3, "durations": [[7]] * 3}, "size"),
        (lambda request: table(request, lambda *_: None), "no road between any two points"),
        (lambda request: table(request) | {"durations": [[]]}, "does not answer as OSRM does"),
        (lambda request: "a login page", "does not answer as OSRM does"),
        (lambda request: {"code": "TooBig", "message": "Too many"}, "refused: TooBig"),
    ],
)
def test_a_wrong_table_is_refused_and_not_kept(served, mock, spoil, cause):
    mock.reply = lambda request: (200, spoil(request))
    with pytest.raises(RoadsDownError, match=cause):
        matrix(served)
    mock.reply = lambda request: (200, table(request))
    assert matrix(served).tolist() == [[0, 70, 70], [70, 0, 70], [70, 70, 0]]


def test_a_table_of_nulls_is_believed_of_an_island(mock, one_leg):
    mock.reply = lambda request: (200, table(request, lambda one, other: 0 if one == other else None))
    assert one_leg() == [UNREACHABLE, UNREACHABLE]


def test_a_leg_that_rounding_took_below_zero_is_no_fault(mock, one_leg):
    mock.reply = lambda request: (200, table(request) | {"distances": [[-1.4]], "durations": [[-0.1]]})
    assert one_leg() == [0, 0]


def test_a_failing_server_is_asked_again_and_three_times_at_most(mock, one_leg):
    mock.reply = lambda request: (200, table(request)) if len(mock.requests) > 1 else (503, {})
    assert one_leg(f"{mock.url}/osrm/?key=k") == [70, 70]
    assert mock.requests[1].path.startswith(
        "/osrm/table/v1/driving/9.000000,47.000000;9.010000,47.000000?key=k&"
    )
    mock.reply = lambda _: (503, {})
    with pytest.raises(RoadError, match=r"is failing \(HTTP 503\)"):
        one_leg()
    assert len(mock.requests) == 2 + 3


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(mock, one_leg):
    mock.reply = lambda request: (
        (200, table(request)) if mock.requests[1:] else (429, {}, ("Retry-After", "2"))
    )
    assert one_leg() == [70, 70]
    first, second = mock.requests
    assert second.at - first.at >= 2


def test_a_busy_server_that_names_no_time_is_asked_again_slowly(mock, one_leg, short_gap):
    mock.reply = lambda request: (200, table(request)) if mock.requests[4:] else (429, {})
    assert one_leg() == [70, 70]
    assert all(later.at - earlier.at >= 0.1 for earlier, later in pairwise(mock.requests))


@pytest.mark.parametrize("told", [lambda: "120", lambda: formatdate(time.time() + 120, usegmt=True)])
def test_a_wait_past_the_limit_is_refused_and_still_kept(served, mock, told):
    mock.reply = lambda _: (429, {}, ("Retry-After", told()))
    for _ in range(2):
        with pytest.raises(RoadsDownError, match=r"asks to wait 1\d\d s"):
            matrix(served)
    assert len(mock.requests) == 1


@pytest.mark.parametrize("reply", [lambda _: None, trickle])
def test_a_server_that_hangs_or_trickles_is_given_up_on(mock, one_leg, reply):
    mock.reply, mock.dropped = reply, threading.Event()
    with pytest.raises(RoadError, match=r"no answer within 0\.3 s"):
        one_leg(patience_s=0.3)


@pytest.mark.parametrize("ask", [matrix, lambda desk: nearest_roads(desk, POINTS)])
def test_a_cancel_ends_the_wait_and_the_request(served, mock, ask):
    mock.reply, mock.dropped = trickle, threading.Event()

    def cancel_once_asked():
        if mock.requests:
            raise KeyboardInterrupt

    served.check_cancelled = cancel_once_asked
    with pytest.raises(KeyboardInterrupt):
        ask(served)
    assert mock.dropped.wait(5)
    assert len(mock.requests) == 1


def test_a_public_server_gets_the_programs_name_and_one_request_at_a_time(
    mock, tmp_path, short_gap, monkeypatch
):
    monkeypatch.setattr(server, "PUBLIC_HOSTS", {"127.0.0.1"})
    mock.reply = lambda request: (200, table(request))
    for _process in range(2):
        OsrmServer(mock.url, tmp_path / "stamp").table(POINTS[:1], POINTS * 101, lambda: None)
    assert len(mock.requests) == 4
    assert all(later.at - earlier.at > 0.09 for earlier, later in pairwise(mock.requests))
    assert mock.requests[0].headers["User-Agent"].startswith("routedesk/")


@pytest.mark.parametrize(("dispatcher", "tool"), [(True, "update_settings"), (False, None)])
def test_only_the_dispatcher_is_told_to_change_the_server(served, mock, dispatcher, tool):
    mock.reply, served.dispatcher = lambda _: (404, {}), dispatcher
    with pytest.raises(RoadsDownError, match="HTTP 404") as refusal:
        matrix(served)
    step = refusal.value.message.next
    assert (step and step.tool) == tool
