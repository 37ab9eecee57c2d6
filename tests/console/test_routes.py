from dataclasses import replace

import pytest

from dispatch.day.tools.departure import dispatch_routes, report_delay
from dispatch.day.views.read import read_plan
from dispatch.editing.fleet import save_vehicles
from dispatch.week.moving import move_delivery
from dispatch.week.status import update_delivery_status
from tests.console.user import DATE, WIDE, at_the_console, stops_of, stored

pytestmark = pytest.mark.anyio


async def test_a_move_shows_its_cost_and_happens_only_when_confirmed(planned):
    save_vehicles(planned, [{"id": "V2", "capacity_kg": None, "capacity_units": None}])
    before = stops_of(planned)
    async with at_the_console(planned) as user:
        await user.press("2 enter shift+down", "Would move", "In all")
        await user.press("escape")
        assert stops_of(planned) == before

        await user.press("m", "Driver")
        await user.type("V2")
        await user.press("enter", "Wherever it costs least")
        await user.press("down enter", "Would move")
        await user.press("enter y", "to position 1 of V2", "✓ ")
        await user.no_longer_sees("Would move")
    assert stops_of(planned)["V2"][0] == before["V1"][0]


async def test_a_late_stop_is_forced_only_with_y_and_stays_marked(planned):
    async with at_the_console(planned) as user:
        await user.find("D058")
        await user.press("m", "Driver")
        await user.press("enter", "Its window: 21:00–22:00")
        await user.press("enter", "y Move anyway", "shift")
        await user.press("enter", "Move anyway")
        assert "force=true" not in user.screen
        assert stored(planned, "D058").vehicle_id is None
        await user.press("y", "3 unassigned")
        await user.press("2", "! 1 fault")


async def test_an_overload_is_shown_and_cannot_be_forced(planned):
    async with at_the_console(planned) as user:
        await user.press("3 m", "Driver")
        await user.press("enter", "Wherever it costs least")
        await user.press("enter", "kg over", "Only rules about times", "OK")
        assert "anyway" not in user.screen


async def test_the_hint_is_to_plan_again_when_an_edit_makes_a_route_break_a_rule(planned):
    save_vehicles(planned, [{"id": "V1", "capacity_kg": 1}])
    async with at_the_console(planned, WIDE) as user:
        await user.press("2", "to plan again")


async def test_a_move_is_priced_again_if_a_host_got_there_first(planned):
    host_desk = replace(planned, actor="Test Host", dispatcher=False)
    mine, theirs = stops_of(planned)["V1"][0], stops_of(planned)["V1"][-1]
    async with at_the_console(planned) as user:
        await user.press("2 enter shift+down", "Would move")
        move_delivery(host_desk, theirs, unassign=True, date=DATE)
        await user.press("y" if "anyway" in user.screen else "enter", "changed meanwhile", "Test Host")
    assert stops_of(planned)["V1"][0] == mine


async def test_pinning_locking_and_dispatching(planned):
    first = stops_of(planned)["V1"][0]
    async with at_the_console(planned) as user:
        await user.press("2 enter k", f"{first}*", "pinned to V1")
        await user.press("escape down K", "locked")
        await user.press("A", "Dispatch all routes")
        await user.press("enter")
        await user.no_longer_sees("○ planned")
        await user.press("U", "○ planned")
    assert [(r.vehicle_id, r.state) for r in read_plan(planned, DATE).routes if r.locked] == [
        ("V2", "planned")
    ]


async def test_a_remedy_is_applied_with_one_key(planned):
    async with at_the_console(planned) as user:
        await user.press("3", "too heavy", "1450 kg")
        await user.press("end", "Press l to give it a location")
        await user.press("up up", "z  ")
        await user.press("z", "3 unassigned")
    assert stored(planned, "D058").status == "assigned"


async def test_another_window_is_offered_when_the_asked_one_cannot_be_kept(planned):
    async with at_the_console(planned) as user:
        await user.press("3 down a", "Where D058 fits", "→ Promise", "✗")
        promise = user.app.screen.table.current
        await user.press("enter", "3 unassigned")
    assert stored(planned, "D058").window_start == promise.window_start


async def test_the_timeline_tells_done_from_late_and_marks_now(planned, clock):
    dispatch_routes(planned, DATE)
    clock.set(f"{DATE} 09:30")
    van = min(read_plan(planned, DATE).routes, key=lambda route: route.departure).vehicle_id
    update_delivery_status(planned, stops_of(planned)[van][0], "delivered", at="09:00", date=DATE)
    report_delay(planned, f"{DATE}-{van}", 300)
    async with at_the_console(planned, WIDE) as user:
        await user.press("5", "╷10:00")
        bar = user.line(f" {van} ")
        assert bar.index("□") < bar.index("┃") < bar.index("!")
        assert user.line("╷09:00").index("╷09:00") < bar.index("┃") < user.line("╷10:00").index("╷10:00")
        await user.press("plus plus", ":30")


async def test_the_map_selects_zooms_and_pans(planned):
    first = stops_of(planned)["V1"][0]
    async with at_the_console(planned) as user:
        await user.press("4", "V1", "V5", "?", " km")
        await user.press("tab space", "◉", f"{first} ·")
        whole = user.screen
        await user.press("plus plus plus plus plus plus plus", " m ", "◉")
        await user.press("right right right right")
        await user.no_longer_sees("◉")
        await user.press("home")
        await user.until(lambda: user.screen == whole)
        await user.press("escape", "Tab brings out a route")
        y = next(y for y, line in enumerate(user.lines) if y > 3 and "?" in line)
        await user.pilot.click(offset=(user.lines[y].index("?"), y))
        await user.sees("◉")


async def test_a_delivery_is_followed_to_its_route_and_its_sheet_is_previewed(planned):
    order = stored(planned, "D001")
    async with at_the_console(planned) as user:
        await user.press("R", f"{order.vehicle_id} stop {order.position}", "5 routes")
        await user.press("W", "Route sheet", "Signed", "revision")
        assert {route.sheet for route in read_plan(planned, DATE).routes} == {"not_issued"}
        await user.press("enter", f"only {order.vehicle_id}")


async def test_closing_the_day_carries_what_is_left(planned):
    async with at_the_console(planned) as user:
        await user.press("C", "Failed or not served", "2026-08-31")
        await user.press("enter", "closed", "→ Mon 31 Aug", "60 not served")
        await user.press("right_square_bracket", "Mon 2026-08-31", "D001")


async def test_the_next_step_is_the_unassigned_until_the_day_has_begun(planned):
    async with at_the_console(planned, WIDE) as user:
        await user.sees("3 to deal with the 4 unassigned")
        await user.press("A", "Would dispatch V1")
        await user.press("enter", "w to save or print")
