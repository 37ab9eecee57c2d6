"""SMS, to a mock gateway on this computer."""

import logging
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.message_servers import TOKEN
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.messaging import carrier
from dispatch.messaging.oversight import list_messages, outbox
from dispatch.messaging.sending import preview_messages, send_messages, send_test
from dispatch.messaging.setup import change_setup
from tests.dispatch.reporting.small_day import DATE, RED


@pytest.fixture
def mobiles(day):
    day.do(
        "save_deliveries",
        date=DATE,
        deliveries=[{"id": f"R{n}", "phone": f"06 1234 567{n}"} for n in range(1, 6)],
    )


def test_a_gateway_refuses_fails_and_hangs(day, mobiles, gateway, send, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(carrier, "PATIENCE_S", 0.4)
    change_setup(day.desk, sms_gateway=f"{gateway.address}?retry=3")
    gateway.answers = {"+31612345671": "refuse", "+31612345672": "fail", "+31612345674": "hang"}
    assert send("day").sent == 1
    rows = list_messages(day.desk, DATE)
    assert [row.state for row in rows] == ["failed", "failed", "sent", "unknown", "failed"]
    assert "Number barred for …" in rows[0].cause and "error=500" in rows[1].cause
    assert TOKEN not in repr(rows) + caplog.text
    gateway.answers = {}
    assert send("day").sent == 3
    assert sorted(number[-1] for number, _ in gateway.taken) == list("12345")


def test_a_gateway_that_is_down_has_certainly_sent_nothing(day, mobiles, gateway, send):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        change_setup(day.desk, sms_gateway=f"smseagle://{TOKEN}@127.0.0.1:{unused.getsockname()[1]}")
        send("day", only=["R1"])
    assert [(row.state, row.cause) for row in outbox(day.desk).unsent] == [
        ("failed", "The SMS gateway cannot be reached.")
    ]


def test_while_a_gateway_hangs_the_day_goes_on(day, mobiles, gateway, report):
    gateway.answers = {"+31612345671": "hang"}
    with Desk.open(day.desk.path, clock=day.desk.clock) as desk, ThreadPoolExecutor() as pool:
        sending = pool.submit(send_messages, desk, preview_messages(desk, "day", DATE, ["R1"]))
        assert gateway.hanging.wait(30)
        report("delivered", "R2")
        assert day.order("R2").status == "delivered"
        assert [row.state for row in list_messages(day.desk, DATE)] == ["sending"]
        assert preview_messages(day.desk, "day", DATE, ["R1"]).messages == []
        gateway.released.set()
        assert sending.result().unsent == 1


def test_only_the_customer_gets_it_and_gets_it_whole(day, gateway):
    change_setup(
        day.desk, sms_gateway=f"{gateway.address}/+31687654321/#staff?to=+31611111111&overflow=split"
    )
    send_test(day.desk, "06-12345678")
    assert gateway.taken == [("+31612345678", "Smit & Zn: This is a test message.")]
    with pytest.raises(DispatchError, match="address of an SMS gateway"):
        change_setup(day.desk, sms_gateway=f"json://127.0.0.1:{gateway.server_port}")


def test_a_drivers_link_goes_to_whoever_drives_and_again_only_if_it_is_new(day, gateway, send):
    day.do(
        "save_vehicles",
        vehicles=[{"id": "RED", "phone": "06 1111 1111"}, {"id": "BLUE", "phone": "030 5550100"}],
    )
    [blue] = preview_messages(day.desk, "link", DATE).left_out
    assert blue == ("BLUE", "Bram", "is not reachable: has no clear mobile number in '030 5550100'")
    assert (send("link").sent, send("link").sent) == (1, 0)
    text = "Smit & Zn: Your route on Monday 4 May, with RED. This link is only for you: "
    assert gateway.taken == [("+31611111111", text + day.url(RED))]
    day.do("save_vehicles", vehicles=[{"id": "RED", "date": DATE, "driver": "Kim"}])
    assert send("link").sent == 0
    day.do("save_vehicles", vehicles=[{"id": "RED", "date": DATE, "phone": "06 2222 2222", "language": "de"}])
    assert send("link").sent == 1
    number, text = gateway.taken[-1]
    assert number == "+31622222222" and "Montag" in text and text.endswith(day.url(RED))
    day.do("revoke_link", date=DATE, route_id=RED)
    assert send("link").sent == 1
