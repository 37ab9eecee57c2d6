from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from apprise.plugins.smseagle import NotifySMSEagle

from benchmarks.message_servers import mail_server, sms_gateway
from dispatch.core.desk import CONSOLE, Desk
from dispatch.messaging.sending import preview_messages, send_messages
from dispatch.messaging.setup import change_setup
from tests.conftest import Clock
from tests.dispatch.reporting.conftest import report, spool
from tests.dispatch.reporting.small_day import DATE, SmallDay, planned_day

__all__ = ["report", "spool"]


@cache
def _planned() -> bytes:
    """Plan the day only once, and return its database."""
    clock = Clock()
    with TemporaryDirectory() as folder:
        with Desk.open(Path(folder, "day.db"), sample=False, actor=CONSOLE, clock=clock) as desk:
            day = planned_day(desk, clock)
            day.do("update_settings", business_name="Smit & Zn", public_url="https://vans.example")
        return desk.path.read_bytes()


@pytest.fixture
def day(database, clock):
    """The small day at 07:00, before a van has left. Only R1 to R6 have mail addresses."""
    database.parent.mkdir()
    database.write_bytes(_planned())
    clock.set(f"{DATE} 07:00")
    with Desk.open(database, actor=CONSOLE, clock=clock) as desk:
        yield SmallDay(desk)


@pytest.fixture
def mailbox(day):
    with mail_server() as mailbox:
        server = {"mail_server": "127.0.0.1", "mail_port": mailbox.port, "mail_security": "none"}
        change_setup(day.desk, **server, mail_from="office@vans.example")
        yield mailbox


@pytest.fixture
def gateway(day, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(NotifySMSEagle, "request_rate_per_sec", 0)
    with sms_gateway() as gateway:
        change_setup(day.desk, sms_gateway=gateway.address, country="nl")
        yield gateway


@pytest.fixture
def send(day):
    return lambda kind, date=DATE, only=None: send_messages(
        day.desk, preview_messages(day.desk, kind, date, only)
    )
