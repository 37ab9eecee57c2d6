"""Correcting what was reported."""

import pytest

from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.week.planning.tool import plan_routes
from dispatch.week.status import update_delivery_status
from tests import businesses
from tests.console.user import DATE, at_the_console, stops_of, stored

pytestmark = pytest.mark.anyio


def reports(desk, delivery_id):
    return [(each.status, each.at, each.note) for each in stored(desk, delivery_id).attempts or ()]


async def test_a_report_is_corrected_in_place_after_later_ones(planned, clock):
    first, second, *_ = stops_of(planned)["V1"]
    clock.set(f"{DATE} 10:00")
    update_delivery_status(planned, first, "delivered", at="09:00", note="left outside", date=DATE)
    update_delivery_status(planned, second, "delivered", at="09:30", date=DATE)
    async with at_the_console(planned) as user:
        await user.find(first)
        await user.press("s", "Reported as delivered at 09:00", "left outside")
        await user.press("enter", "Change what was wrong first")
        await user.fill(at="9:05", note="")
        await user.press("enter", f"{first} corrected")
        assert reports(planned, first) == [("delivered", "09:05", None)]
        await user.press("s", "Reported as delivered at 09:05")
        await user.fill(status="failed", note="wrong door")
        await user.press("enter", "1 failed")
        assert reports(planned, first) == [("failed", "09:05", "wrong door")]
        assert reports(planned, second) == [("delivered", "09:30", None)]

        await user.find(second)
        await user.press("s", "Correct the report")
        await user.press("n enter", "corrected to not yet visited")
        await user.find(first)
        await user.press("d", "1 done")
    assert reports(planned, second) == []
    assert reports(planned, first) == [("failed", "09:05", "wrong door"), ("delivered", "10:00", None)]


async def test_a_pickup_is_corrected_at_its_own_stop(empty_desk, clock):
    save_depots(empty_desk, [businesses.DEPOT])
    save_vehicles(empty_desk, businesses.COURIER_VANS[:1])
    save_deliveries(empty_desk, businesses.COURIER_JOBS[:1], DATE)
    plan_routes(empty_desk, DATE, time_limit_s=0.1)
    clock.set(f"{DATE} 10:20")
    update_delivery_status(empty_desk, "J1", "in_transit", at="09:05")
    async with at_the_console(empty_desk) as user:
        await user.press("2 enter home s", "Reported as collected at 09:05")
        await user.fill(at="9:15")
        await user.press("enter", "J1 corrected")
    assert reports(empty_desk, "J1") == [("collected", "09:15", None)]


async def test_cash_and_goods_are_entered_corrected_and_offered_at_closing(planned, clock):
    first, *_ = stops_of(planned)["V1"]
    save_deliveries(planned, [{"id": first, "cash": 62.8, "items": {"Rye": 6, "Bun": 4}}], DATE)
    clock.set(f"{DATE} 10:00")
    async with at_the_console(planned) as user:
        await user.find(first)
        await user.sees("62.80 to collect")
        await user.press("s", "Status:")
        await user.fill(status="delivered", cash_received="40,5", returned_Rye="2")
        await user.press("enter", "40.50 received of 62.80", "not taken 2 Rye")
        await user.press("s", "Correct the report")
        await user.fill(returned_Bun="1")
        await user.press("enter", "not taken 2 Rye, 1 Bun")
        await user.press("C", f"Rest of {first}", "hands in: 40.50 received of 62.80")
    assert (stored(planned, first).cash_received, stored(planned, first).returned) == (
        40.5,
        {"Rye": 2, "Bun": 1},
    )
