import pytest
from textual import events

from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_vehicles
from dispatch.office.history import list_activity
from dispatch.week.status import update_delivery_status
from tests.console.user import DATE, WIDE, at_the_console, stops_of, stored

pytestmark = pytest.mark.anyio


async def test_search_filter_and_sort(planned):
    async with at_the_console(planned) as user:
        await user.press("slash c a f e space m i l", "of 60 deliveries", "Café La Milpa")
        assert "Ferretería" not in user.screen
        await user.press("escape v", "No location")
        await user.type("unass")
        await user.press("enter", "4 of 60 deliveries")
        await user.press("o", "Sort by")
        await user.type("kg")
        await user.press("enter", "▌ D058")
        assert [row.id for row in user.app.selection.table.rows] == ["D058", "D060", "D059", "D057"]
        await user.press("slash z z", "No delivery matches")


async def test_marked_deliveries_change_together_and_are_undone_together(planned):
    async with at_the_console(planned) as user:
        await user.press("space space", "2 marked")
        await user.press("e", "one delivery at a time")
        await user.press("r", "6 unassigned")
        await user.no_longer_sees("marked")
        await user.press("u", "4 unassigned", "Undid")


async def test_reports_from_the_road(planned, clock):
    save_vehicles(planned, [{"id": "V1", "clear": ["break_min", "break_start", "break_end"]}])
    first, second, third = stops_of(planned)["V1"][:3]
    clock.set(f"{DATE} 10:00")
    async with at_the_console(planned) as user:
        await user.press("2 D", "▸ underway")
        await user.press("enter d", "1 done")
        await user.press("down f", f"Failed: {second}")
        await user.type("nobody there")
        await user.press("enter", "1 failed")
        await user.press("down s", f"Status: {third}")
        await user.press("c enter", f"{third} cancelled")
        await user.press("L", "Minutes late")
        await user.fill(minutes="-5")
        await user.press("enter", "✗ should be greater than 0")
        await user.fill(minutes="400")
        await user.press("enter", "V1 is delayed")
        await user.no_longer_sees(" 0 at risk")
        await user.click("at risk")
        await user.sees("of 60 deliveries", "! late")
    assert (stored(planned, first).status, stored(planned, first).finished_at) == ("delivered", "10:00")
    assert stored(planned, second).status_note == "nobody there"


async def test_a_form_shows_errors_beside_their_fields_and_stores_nothing(desk):
    async with at_the_console(desk) as user:
        await user.press("e", "Delivery D001")
        await user.fill(window="whenever-ish", weight_kg="heavy")
        await user.press("enter", "✗ is not a")
        assert "✗" in user.lines[user.lines.index(user.line("Window   ")) + 1]
        await user.fill(window="", weight_kg="-3", location="95.0, 10.0")
        await user.press("enter", "should be from -90 to 90")
        assert list_activity(desk).total == 0


async def test_an_edit_keeps_what_a_host_changed_meanwhile(desk, host_desk):
    async with at_the_console(desk) as user:
        await user.press("e", "Delivery D001")
        save_deliveries(host_desk, [{"id": "D001", "date": DATE, "phone": "555-9999"}])
        await user.fill(window="8-10, 2pm-4pm", weight_kg="")
        await user.press("enter", "Changed delivery D001")
    order = stored(desk, "D001")
    assert (order.phone, order.weight_kg) == ("555-9999", None)
    assert [(window.start, window.end) for window in order.windows] == [
        ("08:00", "10:00"),
        ("14:00", "16:00"),
    ]


async def test_a_new_delivery_never_overwrites_one_with_its_id(desk):
    async with at_the_console(desk) as user:
        await user.press("n", "New delivery on")
        await user.fill(address="1 High Street", id="D002")
        await user.press("enter", "D002 is in use")
    assert stored(desk, "D002").customer == "Café El Quetzal"


async def test_locating_and_deleting(desk):
    async with at_the_console(desk) as user:
        await user.press("end l", "Locate D060", "No place found")
        await user.type("https://www.openstreetmap.org/?mlat=14.63&mlon=-90.51", "mlon=-90.51")
        await user.press("enter")
        await user.no_longer_sees("Locate D060")
        await user.no_longer_sees("location")
        await user.until(lambda: stored(desk, "D060").lat == 14.63)
        await user.press("delete", "Delete D060?")
        await user.press("enter", "59 deliveries")


async def test_the_mouse_reaches_rows_headers_filters_tabs_and_buttons(planned):
    async with at_the_console(planned, WIDE) as user:
        await user.click("D007")
        await user.sees("Use the side door")
        await user.click("ETA  ")
        await user.sees("▲ETA")
        await user.click("No location")
        await user.sees("1 of 60")
        await user.click("D060 ", times=2)
        await user.sees("Delivery D060")
        await user.click("Close")
        await user.click("6 Fleet")
        await user.click("New vehicle")
        await user.click("Returns to depot")
        await user.click("Returns to depot")
        await user.sees("‹ no ›")


async def test_keys_that_arrive_in_one_burst_act_on_the_rows_that_they_were_meant_for(planned):
    async with at_the_console(planned) as user:
        for key in ("r", "down", "down", "r", "down"):
            user.app.post_message(events.Key(key, None))
        await user.sees("6 unassigned")
    assert [stored(planned, f"D00{n}").vehicle_id is None for n in (1, 2, 3, 4)] == [True, False, True, False]


@pytest.mark.parametrize(("typed", "window"), [("", None), ("2pm-4pm", ("14:00", "16:00"))])
async def test_a_failed_delivery_is_tried_again_from_the_van_that_holds_it(planned, clock, typed, window):
    first = stops_of(planned)["V1"][0]
    before = stored(planned, first)
    clock.set(f"{DATE} {before.eta}")
    update_delivery_status(planned, first, "failed", date=DATE, note="nobody there")
    async with at_the_console(planned) as user:
        await user.find(first)
        await user.sees("nobody there", "Press t to try again")
        await user.press("t", f"Try again: {first}", "Its window was")
        await user.fill(window=typed)
        await user.press("enter", "▸ in transit")
        await user.no_longer_sees("1 failed")
        await user.press("R", "V1 ·")
        stops = user.app.selection.stops
        assert (stops.current.delivery_id, stops.current.status) == (first, "in_transit")
        await user.press("home", "✗ failed")
    again = stored(planned, first)
    assert (again.vehicle_id, again.status) == ("V1", "in_transit")
    assert (again.window_start, again.window_end) == (window or (before.window_start, before.window_end))


async def test_only_a_failed_delivery_is_tried_again(planned):
    async with at_the_console(planned) as user:
        await user.press("t", "Only a failed delivery can be")
    assert stored(planned, "D001").status == "assigned"
