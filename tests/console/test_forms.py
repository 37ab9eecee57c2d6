"""The forms of orders and vehicles, and what the lists show of them."""

import pytest

from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_vehicles
from dispatch.office.history import list_activity
from tests.console.user import DATE, WIDE, at_the_console, stored

pytestmark = pytest.mark.anyio

DOOR = {"address": "Lettstrasse 8", "lat": 47.1391234567, "lon": 9.5201234567}
SHIPMENT = DOOR | {
    "id": "J1",
    "customer": "Sandra",
    "pickup_address": "Landstrasse 15",
    "pickup_lat": 47.1651234567,
    "pickup_lon": 9.5101234567,
    "pickup_windows": ["09:00-10:00", "11:00-"],
    "pickup_service_min": 2.5,
    "amounts": {"m3": 0.125},
    "details": {"COD": "62.80", "Key no.": "14; red: tag"},
    "office_details": {"Paid by": "invoice"},
    "email": "sandra@example.com",
    "pinned_vehicle_id": "Van 6",
}
VAN = {"id": "Van 6", "driver": "Nina", "capacities": {"m3": 8}, "cost_per_km": 0.615, "max_stops": 30}


@pytest.fixture
def shop(empty_desk):
    save_depots(empty_desk, [{"id": "HQ", "lat": 47.17, "lon": 9.51}])
    save_vehicles(empty_desk, [VAN | {"start_lat": 47.2012345678, "start_lon": 9.5}])
    save_deliveries(empty_desk, [SHIPMENT, DOOR | {"id": "K2", "collect": {"units": 9}}], DATE)
    return empty_desk


def van(desk, **when):
    return list_vehicles(desk, **when).vehicles[0]


async def test_a_form_that_is_walked_through_and_sent_back_changes_nothing(shop):
    before = list_activity(shop).total
    async with at_the_console(shop) as user:
        for keys, heading in [
            ("e", "Shipment J1"),
            ("6 e", "Vehicle Van 6"),
            ("t", "only"),
            ("comma", "Paper"),
        ]:
            await user.press(keys)
            await user.until(lambda: hasattr(user.app.screen, "form"))
            form = user.app.screen.form
            for place in range(len(form.fields)):
                form.move_to(place)
            await user.sees(heading)
            await user.press("enter")
            await user.until(lambda: user.app.screen is user.app.main)
    assert list_activity(shop).total == before


async def test_what_a_business_does_not_use_is_out_of_sight_until_it_is_wanted(desk):
    save_deliveries(desk, [DOOR | {"id": "A"}], DATE)
    async with at_the_console(desk, WIDE) as user:
        assert not any(title in user.line("Customer and") for title in (" kg ", "Prio", "Details", "Pickup"))
        await user.press("e", "Delivery A", "↓ More")
        assert not any(label in user.screen for label in ("Kind", "Pickup address", "Email", "Collect"))
        await user.click("↓ More")
        await user.sees("Email", "Collect (units)")
        await user.fill(kind="shipment")
        await user.sees("‹ shipment ›", "Pickup address")
        await user.press("enter", "✗ is required for a shipment")
        await user.fill(pickup_location="14.6, -90.5", pickup_window="after 11")
        await user.fill(details="ring twice")
        await user.press("enter", "✗ should be a label, a colon")
        await user.fill(details="Floor: 3")
        await user.press("enter", "Changed delivery A", "Details", "Floor 3", "from 11:00")
    order = stored(desk, "A")
    assert (order.kind, order.pickup_lat, order.details) == ("shipment", 14.6, {"Floor": "3"})


async def test_one_detail_or_amount_changes_and_the_others_stay(shop):
    async with at_the_console(shop) as user:
        await user.press("e", "Shipment J1")
        save_deliveries(shop, [{"id": "J1", "details": SHIPMENT["details"] | {"Floor": "2"}}], DATE)
        await user.until(lambda: "Floor" in user.app.day.deliveries["J1"].details)
        await user.fill(details_COD="", amounts_m3="0,4", collect_kg="some")
        await user.press("enter", "✗ is not a number")
        await user.fill(collect_kg="20")
        await user.press("enter", "Changed delivery J1")
    order = stored(shop, "J1")
    assert order.details == {"Key no.": "14; red: tag", "Floor": "2"}
    assert (order.amounts, order.collect, order.pickup_lat) == (
        {"m3": 0.4},
        {"kg": 20},
        SHIPMENT["pickup_lat"],
    )


async def test_a_shipment_that_becomes_a_delivery_loses_its_pickup(shop):
    async with at_the_console(shop) as user:
        await user.press("e", "Pickup address")
        await user.fill(pickup_window="nonsense")
        await user.press("up up up d", "‹ delivery ›")
        await user.press("enter", "Changed delivery J1")
    assert (stored(shop, "J1").kind, stored(shop, "J1").pickup_address) == ("delivery", None)


async def test_details_and_pickup_addresses_are_shown_and_found(shop):
    async with at_the_console(shop) as user:
        await user.sees("Landstrasse 15", "0.125 m3", "COD 62.80")
        await user.press("down", "collect 9 units")
        for words in ("cod 62", "landstrasse", "invoice", "shipment"):
            await user.press("slash")
            await user.type(words, "1 of 2", "▌ J1")
            await user.press("escape", "K2")


async def test_a_vehicles_capacities_rates_ends_and_stand_in(shop):
    async with at_the_console(shop) as user:
        await user.press("6", "8 m3", "30 stops")
        await user.press("e", "Capacity (m3)", "Cost a km")
        assert "Cost an hour" not in user.screen
        await user.fill(
            capacities="6 Pallets", cost_per_hour="-1", end_location="47.1, 9.5", start_location=""
        )
        await user.press("enter", "✗ should be greater")
        await user.fill(cost_per_hour="31,50")
        await user.press("enter", "(pallets) from none to 6")
        await user.press("6", "6 pallets")
        await user.press("t", "only")
        await user.fill(driver="Urs")
        await user.press("enter", f"for {DATE}", "Urs")
    usual = van(shop)
    assert (usual.capacities, usual.cost_per_hour) == ({"m3": 8, "pallets": 6}, 31.5)
    assert (usual.start_lat, usual.end_lat) == (None, 47.1)
    assert (usual.driver, van(shop, date=DATE).driver) == ("Nina", "Urs")


async def test_a_shipments_pickup_is_located(shop):
    save_deliveries(shop, [DOOR | {"id": "A", "pickup_address": "The old mill"}], DATE)
    async with at_the_console(shop) as user:
        await user.sees("? no location")
        await user.press("l", "Locate the pickup of A", "No place found")
        await user.type("47.15, 9.52")
        await user.press("enter", "Located A")
        await user.no_longer_sees("no location")
        await user.press("l", "The pickup: The old mill", "The delivery: Lettstrasse 8")
    assert (stored(shop, "A").pickup_lat, stored(shop, "A").lat) == (47.15, DOOR["lat"])
