"""A day that version 0.1.0 left at 09:30 runs on to its close.

A has delivered, failed and had an order cancelled, and goes back for RUSH. B is 45 minutes late. C has broken
down: D, which has yet to leave, is to fetch two of its parcels, and two have no rescuer. HEAVY fits nobody.
"""

import sqlite3
from contextlib import closing

import pytest

from dispatch.core.catalog import call
from dispatch.core.desk import CONSOLE, Desk
from tests.console.user import WIDE, at_the_console
from tests.data.store_format import DATE, FORMATS
from tests.mcp_server.clients import connected

# As that version showed them.
ROUTES = {
    "A": ("underway", "changed", "A2 08:45, A1 09:12, A4 09:28, A5 09:58, load 10:33, RUSH 10:47"),
    "B": ("underway", "current", "B2 08:55, B1 10:00, B4 10:33, B5 10:57, B3 11:24"),
    "C": ("broken_down", "current", "C4 08:50"),
    "D": (
        *("planned", "changed"),
        "D4 11:16, handover 11:39, C2 12:03, C5 12:26, D1 12:47, load 13:13, D3 13:34, D2 13:56, D5 14:27",
    ),
}
LEFT_OVER = {"A1": "failed", "A3": "cancelled", "HEAVY": "pending"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _released(database):
    database.parent.mkdir()
    with closing(sqlite3.connect(database)) as file:
        file.executescript((FORMATS / "1-under-way.sql").read_text(encoding="utf-8"))


def assert_closed(database):
    with Desk.open(database) as desk:
        orders = call(desk, "list_deliveries", {"date": DATE}).deliveries
        assert call(desk, "get_plan", {"date": DATE}).closed
    assert len(orders) == 22
    assert {each.id: each.status for each in orders if each.status != "delivered"} == LEFT_OVER
    assert {each.id for each in orders if each.carried_to} == {"A1", "HEAVY"}


def test_through_a_host(database):
    with connected(database) as host:

        def route(vehicle):
            return host.call("get_route_detail", route_id=f"{DATE}-{vehicle}")

        for vehicle, expected in ROUTES.items():
            shown = route(vehicle)
            stops = ", ".join(f"{s.get('delivery_id', s['kind'])} {s['eta']}" for s in shown["stops"])
            assert (shown["state"], shown["sheet"], stops) == expected
        assert route("B")["setbacks"] == ["B is delayed by 45 min: Road works"]
        at_risk = host.call("get_plan", date=DATE)["at_risk"]
        assert {each["delivery_id"]: each["late_min"] for each in at_risk} == {"B3": 54, "B5": 27, "B4": 3}
        found = host.call("search_delivery_docs", account="müller", query="gate")
        assert "rear gate" in found["passages"][0]["text"]
        assert host.call("update_settings")["settings"]["navigation"] == "waze"

        host.call("reassign_deliveries", date=DATE, delivery_ids=["C1", "C3"], now="09:30")
        host.call("dispatch_routes", date=DATE, route_ids=[f"{DATE}-D"], now="11:00")
        for vehicle in "ABD":
            for stop in route(vehicle)["stops"]:
                if stop["status"] in ("assigned", "in_transit"):
                    report = {"status": "delivered", "at": stop["departure"], "now": stop["departure"]}
                    host.call("update_delivery_status", date=DATE, delivery_id=stop["delivery_id"], **report)
            assert route(vehicle)["state"] == "finished"
        host.call("close_day", date=DATE)
    assert_closed(database)


@pytest.mark.anyio
async def test_in_the_console(database, clock):
    clock.set(f"{DATE} 09:30")
    with Desk.open(database, actor=CONSOLE, clock=clock) as desk:
        async with at_the_console(desk, WIDE) as user:
            await user.sees(DATE, "18/21 planned", "3 unassigned")
            for planned, stranded in enumerate(("C1", "C3"), 19):
                await user.press("3 home", f"▌ {stranded}")
                await user.press("a", "✓ Fits")
                await user.press("enter", f"{planned}/21 planned")
            clock.set(f"{DATE} 18:00")
            await user.press("2 ctrl+a F", "as planned")
            await user.press("enter", "Not done for 1", "C has broken down")
            await user.press("enter", "C to close the day")
            await user.press("C", "A1", "HEAVY")
            await user.press("enter", "closed")
    assert_closed(database)
