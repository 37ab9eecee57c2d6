"""A dispatcher's days from end to end, with the real background server."""

from pathlib import Path

import pytest

from benchmarks.days import make_day
from dispatch.day.tools.departure import dispatch_routes
from dispatch.day.views.read import read_plan, read_route
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.office.history import list_activity
from dispatch.week.status import update_delivery_status
from tests.console.user import DATE, WIDE, at_the_console, stops_of, stored

pytestmark = pytest.mark.anyio


async def test_planning_the_fleets_day_and_writing_its_sheets(desk):
    async with at_the_console(desk) as user:
        await user.sees(DATE, "SAMPLE DATA", "60 deliveries, 5 vehicles", "p to plan the day")
        await user.press("p", "60 open deliveries")
        await user.fill(time_limit_s="0.3")
        await user.press("enter", "56/60 planned", "4 unassigned", "straight line")
        await user.sees("No route takes 4 deliveries. Press 3")
        assert not any(word in user.screen for word in ("served", "_", "print", "rates"))
        assert list_activity(desk).events[0].actor == "console"

        routes = read_plan(desk, DATE).routes
        await user.press("2", f"{len(routes)} routes", routes[0].driver)
        await user.press("w", f"all {len(routes)}")
        await user.press("enter", "Copy the path")
        await user.press("enter", "✓ issued")
        assert Path(user.app.clipboard).read_bytes().startswith(b"%PDF")

        await user.press("enter r", "reprint")
        await user.press("w", "the 1 new or changed")
        await user.press("down m", "Markdown file")
        await user.press("enter", "Copy the path")
        await user.press("enter")
        sheet = Path(user.app.clipboard).read_text(encoding="utf-8")
        assert routes[0].driver in sheet
        assert routes[1].driver not in sheet


async def test_pricing_an_urgent_order_and_committing_it(planned):
    async with at_the_console(planned) as user:
        await user.press("n", "New delivery on")
        await user.fill(
            customer="Clínica Sur", location="14.61, -90.52", window="9-16", weight_kg="2,5", id="RUSH"
        )
        await user.press("enter", "Where the new delivery fits", "✓ Fits")
        best = user.app.screen.table.current
        assert stored(planned, "RUSH") is None
        await user.press("enter", "57/61 planned")
    order = stored(planned, "RUSH")
    assert (order.vehicle_id, order.eta, order.weight_kg) == (best.vehicle_id, best.eta, 2.5)
    assert (order.window_start, order.window_end) == ("09:00", "16:00")


async def test_a_breakdown_is_reassigned_with_a_handover(planned):
    before = stops_of(planned)["V1"]
    dispatch_routes(planned, DATE)
    update_delivery_status(planned, before[0], "delivered", at="09:00", date=DATE)
    async with at_the_console(planned) as user:
        await user.press("6 B", "Take V1 out of service")
        await user.type("flat tyre")
        await user.press("enter", f"Without V1, {len(before) - 1} deliveries")
        await user.press("enter", "Reassigned", "✗ out", "flat tyre")
        assert stops_of(planned)["V1"] == before[:1]
        rescuer = next(order.route_id for id in before[1:] if (order := stored(planned, id)).route_id)
        assert "handover" in [stop.kind for stop in read_route(planned, rescuer).stops]
        await user.press("B", "Put V1 back in service")
        await user.press("enter")
        await user.no_longer_sees("✗ out")


async def test_a_thousand_orders_are_imported_planned_by_the_search_and_printed(empty_desk, tmp_path):
    day = make_day(1000, "2030-03-15")
    save_depots(empty_desk, day.depots)
    save_vehicles(empty_desk, day.vehicles)
    async with at_the_console(empty_desk, WIDE) as user:
        await user.press("i", "What the sheet holds")
        await user.press("enter", "paste a path")
        await user.type(str(day.write_csv(tmp_path / "orders.csv")), "kB")
        await user.press("enter", "In the file")
        await user.press("enter", "1,000 deliveries", "2030-03-15", "p to plan")

        await user.press("p", "1,000 open deliveries")
        await user.fill(time_limit_s="600")
        await user.press("enter", "X Cancel")
        await user.until(lambda: len(user.app.main.job.costs) > 3, patience_s=300)  # it may have to compile
        await user.press("end", f"▌ {user.app.day.lines[-1].id}", "Stop and keep", "km │")
        await user.press("S", "/1,000 planned")
        plan = read_plan(empty_desk, day.date)
        assert plan.engine == "search"
        assert plan.totals.assigned > 900

        await user.press("w", "Route sheets of")
        await user.press("down left", "CSV file")
        await user.press("enter", "Copy the path")
        await user.press("enter")
        assert Path(user.app.clipboard).read_text(encoding="utf-8").count("\n") > plan.totals.assigned
