from contextlib import closing
from itertools import count

import pytest

from dispatch.reporting.applying import apply_waiting
from dispatch.reporting.recording import DriverReport, Spool, record_report, take_in
from tests.dispatch.reporting.small_day import RED, planned_day


@pytest.fixture
def day(empty_desk, clock):
    return planned_day(empty_desk, clock)


@pytest.fixture
def spool(day):
    with closing(Spool(day.desk.path)) as spool:
        yield spool


@pytest.fixture
def report(day, spool):
    """Sends a report as a phone does, and unless it is `held` applies it as the server does."""
    ids = count(1)

    def report(kind, delivery_id=None, *, by=RED, held=False, signature=None, photo=None, **fields):
        link = day.link(by) if isinstance(by, str) else by
        sent = DriverReport(**{"id": next(ids), "kind": kind, "delivery_id": delivery_id} | fields)
        record_report(day.desk, spool, link, sent, signature, photo)
        if not held:
            take_in(day.desk, spool)
            apply_waiting(day.desk)

    return report
