"""Orders that go to another day, and earlier days that were left open."""

import pytest

from dispatch.day.tools.departure import dispatch_routes
from dispatch.editing.listing import list_deliveries
from dispatch.importing.tool import import_table
from dispatch.week.moving import move_delivery
from dispatch.week.planning.tool import plan_routes
from dispatch.week.status import update_delivery_status
from tests.bakery_week import CUSTOMER_LIST, WEEK, due
from tests.console.user import at_the_console, stored

pytestmark = pytest.mark.anyio

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, *_ = WEEK


@pytest.fixture
def monday(bakery):
    """The bakery's desk at 04:00, with its standing orders, and Monday planned."""
    import_table(bakery, "standing_orders", CUSTOMER_LIST)
    plan_routes(bakery, MONDAY, engine="savings")
    return bakery


def statuses(desk, date):
    return {each.id: each.status for each in list_deliveries(desk, date).deliveries}


async def test_an_order_is_postponed_after_a_preview_and_both_dates_say_so(monday):
    async with at_the_console(monday) as user:
        for words in ("postpone", "move", "another day", "tomorrow"):
            await user.press("ctrl+p", "Type a command")
            await user.type(words, "Move it to another day")
            await user.press("escape")
        await user.find("K10")
        await user.press(">", "Move K10 to another day", f"Tue {TUESDAY}")
        await user.type("yesterday")
        await user.press("enter", "is over")
        await user.fill(to_date="tomorrow")
        await user.press("enter", f"Move K10 to Tue {TUESDAY}", "In all  -")
        assert stored(monday, "K10", MONDAY).status == "assigned"
        await user.press("enter", "7/7 planned", "→ Tue 17 Mar", "1 moved away")
        assert set(user.app.day.scene.ids) == due(MONDAY) - {"K10"}
        await user.press(">", f"has gone on to {TUESDAY}", "(g)")
        await user.press("]", "from Mon 16 Mar")
        assert "K10" in user.line("from Mon 16 Mar")


async def test_of_several_orders_those_move_that_can_and_one_undo_brings_them_back(monday):
    update_delivery_status(monday, "K1", "cancelled", date=MONDAY)
    before = statuses(monday, MONDAY)
    async with at_the_console(monday) as user:
        await user.press("space space space m", "Another day…")
        await user.type("day")
        await user.press("enter", "Move K0, K1, K3 to another day")
        await user.type("thu")
        await user.press("enter", "Would leave out K1")
        await user.press("enter", "Not done for 1", "is cancelled")
        assert [each.carried_from for each in list_deliveries(monday, THURSDAY).deliveries] == [MONDAY] * 2
        await user.press("enter u", "7/7 planned")
    assert (statuses(monday, MONDAY), statuses(monday, THURSDAY)) == (before, {})


async def test_closing_asks_what_became_of_a_route_that_reported_nothing(monday, clock):
    move_delivery(monday, "K9", unassign=True, date=MONDAY)
    dispatch_routes(monday, MONDAY)
    clock.set(f"{MONDAY} 15:00")
    async with at_the_console(monday) as user:
        await user.press("C", "Nothing was reported of V1, V2", "‹ choose ›", "never counted as done: K9")
        await user.press("enter", "Choose one first")
        assert not user.app.day.plan.closed
        await user.press("d", "‹ done as planned ›")
        assert "Choose one first" not in user.screen
        await user.press("enter", "7 done")
    assert statuses(monday, MONDAY) == dict.fromkeys(due(MONDAY), "delivered") | {"K9": "pending"}
    assert stored(monday, "K9", MONDAY).carried_to == TUESDAY


async def test_overdue_orders_show_in_the_header_and_lead_to_their_date(monday, clock):
    clock.set(f"{WEDNESDAY} 04:00")
    plan_routes(monday, WEDNESDAY, engine="savings")
    async with at_the_console(monday) as user:
        await user.click("8 overdue")
        await user.sees(f"Mon {MONDAY}", "C to close this past day")
        await user.press(">", f"Wed {WEDNESDAY}")
        await user.press("enter", "Would move K0")
        await user.press("enter", "→ Wed 18 Mar")
        await user.press("] ]", "7 overdue")
        await user.press("g", "Go to date", f"▌ Mon {MONDAY}")
        await user.press("enter", "past day")
        await user.press("C", "What is left")
        await user.press("down w enter", "7 deliveries written off")
        await user.press("] ]", f"Wed {WEDNESDAY}", "8/9 planned")
        assert "overdue" not in user.screen


async def test_a_date_that_is_not_planned_lists_its_standing_orders_to_be_changed_there(monday):
    async with at_the_console(monday) as user:
        await user.press("] ]", f"Wed {WEDNESDAY}", "8 deliveries, 2 vehicles", "↻ standing")
        await user.press("d", "K0 is a standing order that is not planned", "Plan (p)")
        await user.press("e", f"K0 on Wed {WEDNESDAY} only")
        await user.fill(units="5", phone="555 0100")
        await user.press("enter", "K0: units from 2 to 5", "K0: phone from none to 555 0100")
        await user.press("down s", "Cancel: K1")
        await user.press("enter", "– cancelled")
        await user.press("down >", "Move K3 to another day")
        await user.press("enter", "Would move K3")
        await user.press("enter", "plan with 5 standing orders")
    plan_routes(monday, WEDNESDAY, engine="savings")
    served = dict.fromkeys(due(WEDNESDAY) - {"K3"}, "assigned")
    assert statuses(monday, WEDNESDAY) == served | {"K1": "cancelled"}
    plan_routes(monday, THURSDAY, engine="savings")
    assert [stored(monday, "K0", date).units for date in (WEDNESDAY, THURSDAY)] == [5, 2]


async def test_one_date_is_moved_edited_or_cancelled_from_the_list_of_standing_orders(monday):
    async def choose(order, deed, *then_sees):
        await user.press("N", "Standing orders (12)")
        await user.type(order)
        await user.press("enter", "Edit it for every date")
        await user.type(deed)
        await user.press("enter", "Which date", *then_sees)

    async with at_the_console(monday) as user:
        await choose("K1", "cancel", f"Which date  Mon {MONDAY}")
        await user.press("enter", "Cancel: K1")
        await user.press("enter", "7/7 planned")
        await choose("K2", "edit one", f"Which date  Tue {TUESDAY}")
        await user.press("enter", f"K2 on Tue {TUESDAY} only")
        await user.fill(units="3")
        await user.press("enter", "units from 2 to 3")
        await choose("K4", "move", f"Which date  Wed {WEDNESDAY}")
        await user.fill(date="thu")
        await user.press("enter", "K4 is not due")
        await user.fill(date="wed")
        await user.press("enter", "Move K4 to another day")
        await user.press("enter", "Would move K4")
        await user.press("enter", "Moved K4")
        await choose("K4", "cancel")
        await user.press("enter", f"K4 has no order on {WEDNESDAY}")
    assert stored(monday, "K1", MONDAY).status == "cancelled"
    assert stored(monday, "K2", TUESDAY).units == 3
    assert stored(monday, "K4", THURSDAY).carried_from == WEDNESDAY


async def test_the_day_is_read_again_as_the_clock_moves(monday, clock):
    async with at_the_console(monday) as user:
        clock.set(f"{TUESDAY} 04:00")
        await user.sees("yesterday", "C to close this past day")
