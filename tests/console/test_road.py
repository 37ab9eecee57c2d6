import socket

import httpx2
import pytest

from dispatch.core.catalog import call
from tests.console.user import at_the_console
from tests.dispatch.reporting.conftest import day, report, spool
from tests.dispatch.reporting.small_day import RED, picture

pytestmark = pytest.mark.anyio
__all__ = ["day", "report", "spool"]


async def test_one_key_starts_and_stops_the_pages_and_until_then_nothing_shows_of_them(day):
    async with at_the_console(day.desk) as user:
        assert "pages" not in user.screen and "Reports" not in user.screen
        with socket.create_server(("127.0.0.1", 0)) as taken:
            address = f"127.0.0.1:{taken.getsockname()[1]}"
            call(day.desk, "update_settings", {"listen_on": address})
            await user.press("0 d", "cannot be served")
        await user.press("d", f"running on http://{address}")
        assert httpx2.get(f"http://{address}/page.css", trust_env=False).status_code == 200
        await user.press("d")
        await user.no_longer_sees(address)
        with pytest.raises(httpx2.ConnectError):
            httpx2.get(f"http://{address}/page.css", trust_env=False)


async def test_reports_arrive_and_a_conflict_is_settled(day, report):
    day.do("update_delivery_status", delivery_id="R2", status="cancelled")
    async with at_the_console(day.desk) as user:
        report("delivered", "R1", signed_by="Smit", photo=picture())
        await user.sees("Rosa R1 delivered, signed by Smit")
        await user.press("P", "proof", "not confirmed")
        await user.press("s", "Wrote the proof of R1")
        await user.press("escape")
        report("delivered", "R2")
        await user.sees("1 conflict", "R2 is cancelled.")
        await user.press("enter", "Accept")
        await user.press("enter", "Accepted Rosa's report")
        assert day.order("R2").status == "delivered"


async def test_a_report_that_arrives_while_the_day_is_being_closed_is_shown_first(day, report):
    async with at_the_console(day.desk) as user:
        await user.press("C", "Failed or not served")
        report("delivered", "R1")
        await user.press("enter", "it was not closed", "Rosa: R1 delivered")
        assert day.order("R2").carried_to is None
        await user.press("enter", "7 deliveries carried")


async def test_links_are_copied_exported_and_revoked(day):
    url = day.url(RED)
    async with at_the_console(day.desk) as user:
        await user.press("P c", "Route RED")
        await user.press("down enter", url)
        await user.press("enter", "Copied")
        assert user.app.clipboard == url
        await user.press("e", "Wrote 8 links")
        await user.press("escape r", "Revoke a link")
        await user.press("down enter", "will open nothing")
        await user.press("y", "Revoked")
        assert day.url(RED) != url


async def test_a_route_is_recorded_as_done_as_planned(day):
    async with at_the_console(day.desk) as user:
        await user.press("F", "Would record: BLUE done as planned: 2 orders")
        await user.press("enter", "BLUE done as planned")
        assert day.order("B2").status == "delivered"
