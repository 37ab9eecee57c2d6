"""A courier's day and a bakery's, from planning to closing, and what a short day offers."""

import pytest

from dispatch.day.views.read import read_plan, read_route
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.office.preferences import update_settings
from dispatch.week.planning.tool import plan_routes
from dispatch.week.status import update_delivery_status
from tests import businesses
from tests.console.user import DATE, WIDE, at_the_console, stored

pytestmark = pytest.mark.anyio


def set_up(desk, vehicles, orders):
    save_depots(desk, [businesses.DEPOT])
    save_vehicles(desk, vehicles)
    save_deliveries(desk, orders, DATE)


async def plan(user, *then_sees, **fields):
    await user.press("p", "Aim for")
    await user.fill(time_limit_s="0.2", **fields)
    await user.press("enter", *then_sees)


async def drive(user, desk, clock, van, until="24:00"):
    """Press d at each stop that is planned to end by then."""

    def open_stops():
        stops = read_route(desk, f"{DATE}-{van}").stops
        return [s for s in stops if s.delivery_id and s.status not in ("collected", "delivered")]

    while (ahead := open_stops()) and ahead[0].departure <= until:
        clock.set(f"{DATE} {ahead[0].departure}")
        await user.app.catch_up()
        await user.app.main.action_reveal(ahead[0].delivery_id, "Routes")
        await user.press("d")
        await user.until(lambda: len(open_stops()) < len(ahead))


async def test_a_couriers_day_with_a_new_job_and_a_breakdown(empty_desk, clock):
    desk = empty_desk
    set_up(desk, businesses.COURIER_VANS, businesses.COURIER_JOBS)
    clock.set(f"{DATE} 07:30")
    async with at_the_console(desk, WIDE) as user:
        await user.sees("House 1 ← Shop 1")
        await plan(user, "3/3 planned")
        await user.press("2", "↑ Shop 1 · for Recipient 1", "Recipient 1 · House 1")
        await user.press("A", "Would dispatch C1, C2")
        await user.press("enter", "▸ underway")
        for van in ("C2", "C1"):
            await drive(user, desk, clock, van, until="11:00")
        await user.sees("✓ collected", "✓ delivered", "▸ picked up", "1 done")

        clock.set(f"{DATE} 11:00")
        await user.press("n", "‹ shipment ›")
        await user.fill(pickup_location="47.11, 9.53", pickup_window="11-13", location="47.13, 9.51", id="J4")
        await user.press("enter", "Where the new delivery fits", "✓ Fits", "Pickup")
        best = user.app.screen.table.current
        await user.press("enter", "4/4 planned")
        await user.press("1 end", f"pickup {best.pickup_eta} · ETA {best.eta}")

        await user.press("6 B", "Take C1 out of service")
        await user.press("enter", "Without C1", "J2")
        await user.press("enter", "Reassigned", " 0 unassigned")
        await user.press("2 end", "Take parcels from C1", "House 2")
        assert "Shop 2" not in user.screen
        await drive(user, desk, clock, "C2")
        await user.sees("4 done", "C to close the day")
        await user.press("C", "Every delivery is finished")
        await user.press("enter", "closed")
    attempts = [(each.status, each.vehicle_id) for each in stored(desk, "J2").attempts]
    assert attempts == [("collected", "C1"), ("delivered", "C2")]


async def test_a_day_with_crates_coming_back(empty_desk, clock):
    desk = empty_desk
    set_up(desk, businesses.BAKERY_VANS, businesses.BAKERY_ORDERS)
    update_settings(desk, currency="CHF")
    clock.set(f"{DATE} 05:30")
    plan_routes(desk, DATE, time_limit_s=0.2)
    async with at_the_console(desk, WIDE) as user:
        await user.sees("4/4 planned", f" {read_plan(desk, DATE).totals.cost:,.0f} CHF")
        assert "default rates" not in user.screen
        await user.press("2", "leaves ⌂", "Load at HQ", "Unload at HQ", "9 units", "↑ Side 4")
        await user.press("enter end up", "COD 62.80")
        await user.press("4", "⌂ home", "↑ pickup")
        await user.press("5", "↑ pick up")
        assert "↑" in user.line("▌ B1")
        await user.press("D", "Dispatched")
        await drive(user, desk, clock, "B1")
        await user.press("1", "4 done", "✓ collected")
        assert "✓ collected" in user.line("Side 4")
        await user.press("C", "Every delivery is finished")
        await user.press("enter", "closed")


async def test_marked_shipments_each_go_one_step_on(empty_desk, clock):
    set_up(empty_desk, businesses.COURIER_VANS, businesses.COURIER_JOBS)
    plan_routes(empty_desk, DATE, time_limit_s=0.2)
    clock.set(f"{DATE} 10:20")
    update_delivery_status(empty_desk, "J1", "in_transit", at="09:05")
    async with at_the_console(empty_desk) as user:
        await user.press("space space d", "✓ delivered", "▸ picked up")
    assert [stored(empty_desk, job).attempts[-1].status for job in ("J1", "J2")] == ["delivered", "collected"]


async def test_among_a_routes_stops_a_key_acts_on_that_stop_of_a_shipment(empty_desk, clock):
    windowless = [job | {"windows": [], "pickup_windows": []} for job in businesses.COURIER_JOBS[:2]]
    set_up(empty_desk, businesses.COURIER_VANS[:1], windowless)
    plan_routes(empty_desk, DATE, time_limit_s=0.2)
    async with at_the_console(empty_desk) as user:
        await user.press("2 enter shift+down", "A pickup goes to the best place")
        await user.press("end shift+up", "Would move J2")
        await user.press("enter", "✓ Moved")
        assert (stored(empty_desk, "J2").position, stored(empty_desk, "J1").position) == (3, 4)
        clock.set(f"{DATE} 09:00")
        await user.press("home d", "✓ collected")
        await user.press("d", "picked up already")
        await user.press("end d", "✓ delivered", "1 done")


def far_apart(count):
    """Orders for 09:00 to 09:05, ten minutes from one another."""
    window = {"window_start": "09:00", "window_end": "09:05"}
    return [{"id": f"A{n}", "lat": 47.17 + 0.03 * n, "lon": 9.52, **window} for n in range(count)]


async def test_allowed_lateness_is_told_from_a_breach(empty_desk):
    set_up(empty_desk, businesses.COURIER_VANS[:1], far_apart(2))
    async with at_the_console(empty_desk, WIDE) as user:
        await plan(user, "2/2 planned", "1 allowed late", " 0 at risk", "min late", max_late_min="20")
        await user.press("2", "+ late")
        assert "fault" not in user.line("Ida")
        await user.press("5", "+ allowed late")
        await user.press("p", "Allow late")
        assert user.app.screen.form.values["max_late_min"] == "20"
        await user.press("escape L", "Minutes late")
        await user.fill(minutes="90")
        await user.press("enter", "! late")


async def test_a_remedy_for_the_whole_day_is_seen_and_applied(empty_desk):
    heavy = [{"id": f"A{n}", "lat": 47.18, "lon": 9.52 + n / 100, "units": 10} for n in range(4)]
    set_up(empty_desk, businesses.COURIER_VANS[:1], heavy)
    async with at_the_console(empty_desk) as user:
        await plan(user, "2/4 planned", "Press Y")
        await user.press("Y", "Serve more", "serves 2 of the 2")
        await user.press("enter", "4/4 planned")
        await user.press("Y", "There are none")


async def test_after_a_breakdown_planning_again_is_offered_if_it_serves_more(empty_desk):
    vans = [{"id": "BIG", "capacity_units": 10}, {"id": "COLD", "capacity_units": 10, "skills": ["cold"]}]
    door = {"lat": 47.18, "lon": 9.52, "units": 10}
    set_up(empty_desk, [vans[0] | {"skills": ["cold"]}, vans[1]], [door | {"id": "DRY"}])
    plan_routes(empty_desk, DATE, vehicle_ids=["COLD"], time_limit_s=0.2)
    save_deliveries(empty_desk, [door | {"id": "ICE", "skills": ["cold"]}], DATE)
    plan_routes(empty_desk, DATE, vehicle_ids=["BIG"], time_limit_s=0.2)
    save_vehicles(empty_desk, [{"id": "SPARE", "capacity_units": 10}])
    async with at_the_console(empty_desk) as user:
        await user.press("6 B", "Take BIG out of service")
        await user.press("enter", "Without BIG, 1 delivery")
        await user.press("enter", "Serve more", "Plan the day again")
        await user.press("enter", "2/2 planned")
    assert stored(empty_desk, "ICE").vehicle_id == "COLD"
