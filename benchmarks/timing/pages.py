"""The drivers' and customers' pages on a running day, from connecting to the end of the answer."""

import time
from itertools import islice
from urllib.parse import urlsplit

from benchmarks.phones import TAKEN, Answer, Pages, ask, fetch, open_orders, report, served
from benchmarks.timing.setting import Setting
from benchmarks.wire import PATIENCE_S
from data.reporting.reports import reports_of_order
from dispatch.core.desk import Desk
from dispatch.records.links import issue_links

_ROUTES = 5


def time_pages(setting: Setting) -> None:
    with setting.copy_of(setting.running) as database, Desk.open(database) as desk:
        routes = open_orders(desk, setting.today)
        customers = issue_links(desk, setting.today, [], [ids[-1] for ids in routes.values()]).deliveries
        with served(database) as pages:
            for path, (first, second, *_, last) in islice(
                (route for route in routes.items() if len(route[1]) > 4), _ROUTES
            ):
                assert last in _timed(setting, pages, "the driver's page", fetch(path)).text
                page = fetch(urlsplit(customers[last]).path)
                assert "Expected between" in _timed(setting, pages, "the customer's page", page).text
                for row, order, with_photo in (("a report", first, False), ("a photo", second, True)):
                    fields = {"id": f"timed {order}", "kind": "delivered", "delivery_id": order}
                    with setting.timing(f"{row}, until the day has it"):
                        _timed(setting, pages, row, report(path, fields, with_photo=with_photo))
                        _await_applied(desk, setting.today, order)


def _timed(setting: Setting, pages: Pages, row: str, message: bytes) -> Answer:
    with setting.timing(row):
        answer = ask(pages.port, message)
    assert answer and answer.status in (200, TAKEN), f"{row}: {answer}"
    return answer


def _await_applied(desk: Desk, date: str, order: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not (settled := [row for row in reports_of_order(desk.db, date, order) if row.state != "waiting"]):
        assert time.monotonic() < deadline, f"the report of {order} was never applied"
        time.sleep(0.002)
    assert settled[0].state == "applied", settled
