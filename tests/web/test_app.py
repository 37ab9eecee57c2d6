import logging
import re
import socket

import pytest

from dispatch.core.errors import DispatchError
from dispatch.reporting.pictures import UPLOAD_BYTES
from tests.dispatch.reporting.small_day import BLUE, DATE, ORDERS, RED
from web import guards
from web.rendering import dialled_number
from web.server import run

FILES = "page.css", "driver.js", "route.js", "panels.js", "outbox.js", "worker.js"
DELIVERED = {"id": "1", "kind": "delivered", "delivery_id": "R1"}


def test_a_routes_link_cannot_read_or_change_another_route(day, site, http):
    url, before = day.url(BLUE), day.route(RED)
    for kind in ("arrived", "collected", "delivered", "failed", "retry"):
        assert http.post(url, data=DELIVERED | {"id": kind, "kind": kind}).status_code == 303
    for extra in ({"vehicle_id": "RED"}, {"route_id": RED}, {"date": "2026-05-05"}):
        assert http.post(url, data={"id": "2", "kind": "left"} | extra).status_code == 422
    http.post(url, data={"id": "3", "kind": "seen", "edition": '[["delivery R1", 1]]'})
    site.settle()
    assert day.route(RED) == before
    page = http.get(url).text
    assert "Blauw 1" in page
    assert not any(word in page for word in ("Bakkerij", "Biltstraat", "Rosa", "RED"))


def test_an_orders_link_shows_only_that_order_and_takes_no_report(day, site, http):
    url = day.url("R3")
    page = http.get(url).text
    assert "R3" in page
    others = [str(order.get(name)) for order in ORDERS for name in ("customer", "address", "phone", "lon")]
    assert not any(word in page for word in (*others, "R2", "RED", "Rosa", "thin", "62.80"))
    as_route = url.replace("/d/", "/r/")
    answers = http.post(url, data=DELIVERED), http.post(as_route, data=DELIVERED), http.get(as_route)
    assert [each.status_code for each in answers] == [405, 404, 404]
    assert http.get(day.url(RED).replace("/r/", "/d/")).status_code == 404


@pytest.mark.parametrize("fate", ["revoked", "expired", "mistyped"])
def test_a_dead_link_opens_nothing(day, site, http, clock, fate):
    urls = [day.url(RED), day.url("R1")]
    if fate == "revoked":
        day.do("revoke_link", date=DATE, route_id=RED)
        day.do("revoke_link", date=DATE, delivery_id="R1")
        assert [http.get(day.url(name)).status_code for name in (RED, "R1")] == [200, 200]
    elif fate == "expired":
        clock.set("2026-05-08 00:01")
    else:
        urls = [urls[0][:-1], urls[1] + "x", urls[0] + "/", urls[0][:-24] + urls[0][-24:].swapcase()]
    answers = [*map(http.get, urls), http.post(urls[0], data=DELIVERED)]
    assert {each.status_code for each in answers} == {404}
    assert len({each.text for each in answers[:-1]}) == 1
    site.settle()
    assert day.road().reports == []


def test_a_report_that_a_phone_held_overnight_is_applied_with_its_own_time(day, site, http, clock):
    url = day.url(RED)
    clock.set("2026-05-05 07:00")
    assert http.get(url).status_code == 404
    http.post(url, data=DELIVERED | {"age_ms": 15 * 3_600_000})
    site.settle()
    assert [(each.status, each.at) for each in day.attempts("R1")] == [("delivered", "16:00")]


def test_the_server_offers_nothing_else_and_keeps_keys_to_itself(day, site, http, caplog):
    caplog.set_level(logging.DEBUG, "uvicorn")
    url = day.url(RED)
    key, page = url.rpartition("/")[2], http.get(url)
    missing = [http.get(site.url + path) for path in ("/", "/r/", "/docs", "/static/page.css", "/app.py")]
    assert {each.status_code for each in missing} == {404}
    for answer in (page, *missing):
        assert answer.headers["Referrer-Policy"] == "no-referrer"
        assert answer.headers["Cache-Control"] == ("private, no-cache" if answer is page else "no-store")
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert key not in page.text
    assert "thin" not in re.findall(r"\w+", page.text)
    assert not any(key in each.getMessage() for each in caplog.records if each.name.startswith("uvicorn"))
    assert http.get(url, headers={"If-None-Match": page.headers["ETag"]}).status_code == 304


def test_users_text_stays_text(day, site, http):
    text = '"><img src=x>{{ 7 * 7 }}'
    order = dict.fromkeys(("id", "customer", "address", "notes", "phone"), text) | {"details": {text: text}}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=order | {"lat": 52.09, "lon": 5.12})
    day.do("update_settings", office_phone=text)
    http.post(day.url(RED), data=DELIVERED | {"delivery_id": "<img src=y>"})
    site.settle()
    refusal = http.post(day.url(RED), data={"id": "1", "kind": text})
    for answer in (http.get(day.url(RED)), http.get(day.url(text)), refusal):
        assert "<img" not in answer.text
        assert "&lt;img src=x&gt;{{ 7 * 7 }}" in answer.text


def test_a_request_past_the_size_or_the_rate_is_refused(day, site, http, monkeypatch):
    url = day.url(RED)
    with socket.create_connection(("127.0.0.1", site.port)) as connection:  # answered with no body sent
        head = f"POST {url.removeprefix(site.url)} HTTP/1.1\r\nHost: x\r\nContent-Length: {UPLOAD_BYTES + 1}"
        connection.sendall(f"{head}\r\nContent-Type: multipart/form-data; boundary=b\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"
    not_a_photo = http.post(url, data=DELIVERED, files={"photo": b"MZ"})
    assert (not_a_photo.status_code, "not a whole JPEG" in not_a_photo.text) == (422, True)

    monkeypatch.setattr(guards, "REQUESTS_AT_ONCE", 3)
    monkeypatch.setattr(guards, "REQUESTS_A_SECOND", 1 / 64)
    assert [http.get(day.url(BLUE)).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert http.get(url).status_code == 200


def test_a_route_of_a_hundred_stops_is_a_small_page(day, site, http):
    like = {
        name: ORDERS[0][name] for name in ("customer", "address", "phone", "notes", "details", "weight_kg")
    }
    orders = [
        like | {"id": f"X{n}", "lat": 52.08, "lon": 5.1 + n / 9000, "service_min": 1} for n in range(98)
    ]
    day.do("save_deliveries", date=DATE, deliveries=[each | {"pinned_vehicle_id": "BLUE"} for each in orders])
    day.do("plan_routes", date=DATE, engine="savings")
    answers = [http.get(url) for url in (day.url(BLUE), *(f"{site.url}/{name}" for name in FILES))]
    assert answers[0].text.count(' id="stop-') >= 98
    assert sum(each.num_bytes_downloaded for each in answers) < 40_000


def test_a_port_in_use_is_named(site):
    site.settle()
    with pytest.raises(DispatchError, match=rf"cannot be served on 127\.0\.0\.1:{site.port}: .*in use"):
        run(port=site.port)


@pytest.mark.parametrize(
    ("written", "dialled"),
    [
        ("+44 (0)20 7946-0018", "+442079460018"),
        ("0171/555 01 23 (after 9)", "01715550123"),
        ("555 0101 22 / 555 0102 33", "555010122"),
        ("Tel. (030) 555.0101 ext 12", "0305550101"),
        ("ask reception", ""),
    ],
)
def test_a_phone_number_isdialled_number_as_it_is_meant(written, dialled):
    assert dialled_number(written) == dialled
