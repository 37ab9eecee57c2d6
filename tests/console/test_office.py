"""The fleet, settings, activity, figures and documents."""

from pathlib import Path

import pytest

from dispatch.documents.library import filenames_of
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.listing import list_vehicles
from tests.console.user import DATE, WIDE, at_the_console, stored

pytestmark = pytest.mark.anyio


def vehicle(desk, vehicle_id, **when):
    return next(each for each in list_vehicles(desk, **when).vehicles if each.id == vehicle_id)


async def test_a_fleet_is_built_from_nothing(empty_desk):
    async with at_the_console(empty_desk) as user:
        await user.press("6", "No vehicles yet", "No depots yet")
        await user.press("V", "needs a depot")
        await user.fill(location="Nowhere Lane 1")
        await user.press("enter", "✗ needs a street map")
        await user.fill(id="HQ", location="47.141, 9.5209")
        await user.press("enter", "Capacity (kg)")
        await user.fill(id="VAN", capacity_kg="500", shift="22:00-06:00", skills="cold, lift")
        await user.press("enter", "1 vehicle", "22:00–06:00+1")
        await user.press("c", "New vehicle")
        await user.fill(id="VAN")
        await user.press("enter", "VAN is in use")
        await user.fill(id="TWIN")
        await user.press("enter", "2 vehicles")
        await user.press("tab e", "Depot HQ")
        await user.fill(name="Main yard")
        await user.press("enter", "Changed depot", "Main yard")
        await user.press("delete", "is the base of")
    twin = vehicle(empty_desk, "TWIN")
    assert (twin.capacity_kg, twin.shift_end, twin.skills) == (500, "06:00+1", ["cold", "lift"])


async def test_a_shift_for_one_date_says_what_it_breaks_and_leaves_other_dates(planned):
    async with at_the_console(planned) as user:
        await user.press("6 t", f"V1 on {DATE} only")
        await user.fill(shift="8-10")
        await user.press("enter", "08:00–10:00", "fault")
        assert [note.severity for note in user.app._notifications] == ["information", "warning"]
        await user.press("e", "Vehicle V1", "08:00–17:00")
    assert vehicle(planned, "V1").shift_end == "17:00"


async def test_settings_and_the_theme_are_stored(desk):
    async with at_the_console(desk) as user:
        await user.press("comma", "Detour factor")
        await user.fill(speed_kmh="900")
        await user.press("enter", "✗ should be less than or equal to 200")
        await user.fill(speed_kmh="45")
        await user.press("enter", "✓ Saved")
        await user.press("T")
        await user.until(lambda: not user.app.current_theme.dark)
    assert (desk.settings.speed_kmh, desk.settings.theme) == (45, "light")


async def test_a_hosts_change_appears_by_itself_and_is_undone_only_knowingly(desk, host_desk):
    async with at_the_console(desk) as user:
        save_deliveries(host_desk, [{"id": "D001", "date": DATE, "notes": "Ring twice"}])
        await user.sees("Ring twice", "◆ Test Host")
        await user.press("u", "Test Host made this change")
        await user.press("enter escape")
        assert stored(desk, "D001").notes == "Ring twice"
        await user.press("7", "1 change")
        await user.press("enter", "y Undo")
        await user.press("y", "● console", "undone")
    assert stored(desk, "D001").notes is None


async def test_clearing_the_sample_and_backing_up(desk):
    async with at_the_console(desk) as user:
        await user.press("ctrl+b", "Backed up to")
        await user.press("Z", "Remove the made-up")
        await user.press("enter", "No deliveries on this date")
        assert "SAMPLE" not in user.screen


async def test_figures_are_charted_split_narrowed_and_saved(planned):
    async with at_the_console(planned, WIDE) as user:
        await user.press("8", "2026-08-24 to 2026-08-30", "Deliveries, by day", "█", "By vehicle")
        await user.press("down", "Nothing was recorded")
        await user.press("up right b", "2026-08-01 to", "By depot", "NORTE")
        await user.press("v", "Figures for")
        await user.fill(vehicle_id="V9")
        await user.press("enter", "no vehicle 'V9'")
        await user.fill(vehicle_id="V1")
        await user.press("enter", "Filter · V1")
        await user.press("s", "Copy the path")
        await user.press("enter")
        assert "V1" in Path(user.app.clipboard).read_text(encoding="utf-8")


async def test_documents_are_searched_and_read_one_account_at_a_time(desk):
    async with at_the_console(desk) as user:
        await user.press("9", "4 documents", "# Risk register")
        await user.press("slash")
        await user.type("flat tyre", "1 passage", "▌Most late arrivals")
        await user.press("enter a", "andina")
        await user.press("down enter", "No passage matches")
        await user.press("escape", "saved 20")
        before = filenames_of(desk, "andina")
        await user.press("delete", f"Remove {before[0]}")
        await user.press("enter", "✓ Removed")
    assert filenames_of(desk, "andina") == before[1:]


async def test_a_passage_is_scrolled_to_before_the_text_has_a_scrollbar(desk):
    async with at_the_console(desk) as user:
        await user.press("9 slash")
        await user.type("zzz", "No passage matches")
        reader = user.app.query_one("DocumentsPane Reader")
        await user.until(lambda: not reader.text and not reader.show_vertical_scrollbar)
        reader.show("\n".join(f"Clause {number}." for number in range(40)), "Clause 20.")
        assert reader.scroll_y == 19


async def test_the_clock_and_today_follow_the_time_zone_in_the_settings(desk, clock):
    clock.set("2026-08-29 22:30+00:00")
    async with at_the_console(desk) as user:
        for zone, time, near in [
            ("America/Guatemala", "16:30", "tomorrow"),
            ("asia/tokyo", "07:30", "today"),
        ]:
            await user.press("comma", "Service minutes")
            await user.fill(timezone=zone)
            await user.press("enter", time, near)
            await user.no_longer_sees("Service minutes")


async def test_a_saved_file_is_opened_where_there_is_a_desktop(planned, monkeypatch):
    opened = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    async with at_the_console(planned) as user:
        await user.press("8 s", "o Open")
        await user.press("o")
        await user.no_longer_sees("Copy the path")
    assert opened == [file.as_uri() for file in (planned.path.parent / "exports").iterdir()]
