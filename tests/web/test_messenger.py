from dispatch.messaging.automatic import SETTLING_MIN
from dispatch.messaging.oversight import outbox
from dispatch.messaging.setup import change_setup
from tests.dispatch.messaging.conftest import gateway
from tests.dispatch.reporting.small_day import RED
from web import workers

__all__ = ["gateway"]


def test_the_server_sends_by_itself_and_takes_reports_while_the_gateway_hangs(
    day, site, http, gateway, monkeypatch
):
    monkeypatch.setattr(workers, "_MESSAGES_S", 0.02)
    monkeypatch.setitem(SETTLING_MIN, "link", 0)
    gateway.answers = {"+31611111111": "hang"}
    day.do("update_settings", business_name="Vans")
    day.do("save_vehicles", vehicles=[{"id": "RED", "phone": "06 1111 1111"}])
    site.settle()
    change_setup(day.desk, on=["link"])
    assert gateway.hanging.wait(30) and outbox(day.desk).stalled is None
    assert (
        http.post(day.url(RED), data={"id": "1", "kind": "delivered", "delivery_id": "R1"}).status_code < 400
    )
    gateway.released.set()
    site.stop()
    assert day.order("R1").status == "delivered" and len(gateway.taken) == 1
