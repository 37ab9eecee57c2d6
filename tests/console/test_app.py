"""What holds for every pane."""

import re
from pathlib import Path

import pytest

from console.actions import deliveries
from console.keys import COMMANDS
from console.screen import TABS
from dispatch.documents.library import save_document
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.office.hosts import Visit, record_visit
from dispatch.week.planning.tool import plan_routes
from tests.console.user import DATE, NARROW, WIDE, at_the_console

pytestmark = pytest.mark.anyio

ODD = "[/b]<b>a|b\x1b[31m=1+1"
SHOWN = "[/b]<b>a|b=1+1"


@pytest.mark.parametrize("size", [NARROW, WIDE])
async def test_users_text_stays_text_everywhere(empty_desk, size):
    desk = empty_desk
    save_depots(desk, [{"id": "[/d]", "name": ODD, "lat": 14.6, "lon": -90.5}])
    save_vehicles(desk, [{"id": "[/v]", "depot_id": "[/d]", "driver": ODD, "capacity_kg": 10}])
    order = {"date": DATE, "customer": ODD, "address": "Apto [/b] 3", "notes": "[rear door] #pagebreak()"}
    order |= {"lat": 14.61, "lon": -90.51, "account": "[/a]"}
    save_deliveries(desk, [order | {"id": "[/1]'", "weight_kg": 1}, order | {"id": "[/2]", "weight_kg": 99}])
    plan_routes(desk, DATE, engine="savings")
    save_document(desk, "[/a]", "[/f].md", f"{ODD}\x07")
    record_visit(desk, Visit(ODD, "[/x]", "2025-06-18"))
    tour = [
        ("1", "[rear door] #pagebreak()"),
        ("e", SHOWN),
        ("escape m", "Move [/1]' to"),
        ("escape 2", f"[/v] · {SHOWN}"),
        ("W", "Apto [/b] 3"),
        ("escape 3", f"[/2] · {SHOWN}"),
        ("l", "Locate [/2]"),
        ("escape 4 tab space", "Apto [/b] 3"),
        ("5", SHOWN),
        ("6", "[/d]"),
        ("delete", "'[/v]'"),
        ("7", "[/f].md"),
        ("8", "[/v]"),
        ("9", "[/b]<b>a|b"),
        ("0", SHOWN),
    ]
    async with at_the_console(desk, size) as user:
        for keys, text in tour:
            await user.press(keys, text)
            assert not re.search("[\x00-\x09\x0b-\x1f]", user.screen)
        await user.find("[/1]'")


async def test_an_empty_pane_says_what_to_do_next(empty_desk):
    async with at_the_console(empty_desk) as user:
        for key, advice in zip(
            "123569",
            ["i to import", "p to plan", "p to plan", "p to plan", "V to add", "+ to add"],
            strict=True,
        ):
            await user.press(key, f"Press {advice}")
        await user.press("4", "No delivery of this day")
        await user.press("tab space plus left d", "Put the cursor on a delivery")
        await user.press("7", "Nothing has been changed")
        await user.press("p", "nothing to plan")


async def test_help_and_the_palette_run_what_they_list(planned):
    async with at_the_console(planned) as user:
        await user.press("2 question_mark", "Help: Routes")
        await user.type("lock", "Keep the route as it is")
        await user.press("enter", "locked")
        await user.press("ctrl+p", "Type a command")
        await user.type("copy veh", "In Fleet")
        await user.press("enter", "5 vehicles", "Press c: Add a vehicle like this one")
        await user.click("V3 ", button=3)
        await user.sees("Help: Fleet")
        await user.press("escape ctrl+p", "Type a command")
        await user.type("new dep")
        await user.press("enter", "Loading (min)")


async def test_every_command_has_a_key_that_nothing_hides_and_a_place_in_the_manual(planned):
    reachable = {}
    async with at_the_console(planned) as user:
        everywhere = {binding.id for binding in user.app.main.BINDINGS if binding.id}
        for key in (*TABS, "J"):  # the week has no tab while only single days are planned
            await user.press(key)
            for widget in user.app.main.focus_chain:
                user.app.main.set_focus(widget)
                active = {each.binding.id: each.binding for each in user.app.main.active_bindings.values()}
                assert everywhere <= active.keys() or hasattr(widget, "placeholder")
                reachable |= active
        keys = {user.app.get_key_display(reachable[name]) for name in COMMANDS}
    manual = (Path(__file__).parents[2] / "docs" / "console.md").read_text(encoding="utf-8")
    assert {key for key in keys if f"`{key}`" not in manual} == set()


async def test_moving_between_dates(desk):
    async with at_the_console(desk) as user:
        await user.press("left_square_bracket", "Sat 2026-08-29", "today", "No deliveries on this date")
        await user.press("g", "Sun 2026-08-30", "sample")
        await user.type("1 Feb 2031", "Sat 2031-02-01")
        await user.press("enter", "‹  Sat 2031-02-01  ›")


async def test_an_unforeseen_error_is_a_message_and_the_console_goes_on(planned, monkeypatch, caplog):
    monkeypatch.setattr(deliveries, "update_delivery_status", lambda *_, **__: 1 / 0)
    async with at_the_console(planned) as user:
        await user.press("d", "Something went wrong (ZeroDivisionError")
        await user.press("f", "Failed: D001")
        await user.press("enter", "✗ Something went wrong")
        await user.press("escape down", "▌ D002")
    assert "Traceback" in caplog.text


async def test_no_color_leaves_only_greys_and_marks(planned, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with at_the_console(planned, WIDE) as user:
        await user.press("end", "▌ D060", "? no location")
        strips = user.app.screen._compositor.render_strips()
    colours = {
        c.triplet for strip in strips for s in strip if s.style for c in (s.style.color, s.style.bgcolor) if c
    }
    assert all(red == green == blue for red, green, blue in colours)
