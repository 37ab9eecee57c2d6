import pytest

from dispatch.editing.listing import list_deliveries
from dispatch.importing.tool import import_table
from dispatch.week.planning.tool import plan_routes
from tests.bakery_week import CUSTOMER_LIST, NEXT_MONDAY, WEEK, due
from tests.console.user import at_the_console, stored

pytestmark = pytest.mark.anyio

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, _ = WEEK


def standing(desk):
    return {each["id"]: each for each in list_deliveries(desk, WEEK[0], standing=True).deliveries}


def ids_on(desk, date, **wanted):
    return {each.id for each in list_deliveries(desk, date, **wanted).deliveries}


async def move(user, order, to_date):
    await user.find(order)
    await user.press(">", "to another day")
    await user.type(to_date)
    await user.press("enter", f"Would move {order}")
    await user.press("enter", f"Moved {order}")


async def test_a_week_runs_from_one_import(bakery, tmp_path, clock):
    (tmp_path / "customers.csv").write_text(CUSTOMER_LIST, "utf-8")
    async with at_the_console(bakery) as user:
        user.app.folder = tmp_path
        await user.press("i", "What the sheet holds")
        await user.type("standing")
        await user.press("enter", "customers.csv")
        await user.type("customers")
        await user.press("enter", "Would import 12 standing orders")
        await user.press("enter", "Imported 12 standing orders")
        for date in WEEK:
            clock.set(f"{date} 04:00")
            await user.sees(f"{date}  ›  today", "↻ standing")
            await user.press("p", "Planning adds")
            assert ("Keep drivers" in user.screen) == (date != MONDAY)
            await user.fill(time_limit_s="0.1")
            await user.press("enter", "0 unassigned")
            if date == MONDAY:
                await move(user, "K1", "tomorrow")
                await user.press("] ] ] ]", f"Fri {FRIDAY}")  # which is not planned yet
                await move(user, "K4", "thu")
                await user.press("[ [ [ [", f"Mon {MONDAY}")
            if date == WEDNESDAY:
                await move(user, "K7", "thu")
                await user.press("]", f"Thu {THURSDAY}", "from Wed", "from Fri")
                await move(user, "K7", "today")
                await user.press("[", "1 unassigned")
                await user.find("K7")
                await user.press("a", "✓ Fits")
                await user.press("enter", "8/8 planned")
            await user.press("C", "What is left")
            last_line = "down down right" if date == WEEK[-1] else ""
            await user.press(f"down d {last_line} enter", f"Closed {date}")
            await user.press("]")
    expected = {date: due(date) for date in WEEK}
    for order, old, new in [("K1", MONDAY, TUESDAY), ("K4", FRIDAY, THURSDAY)]:
        expected[old].remove(order)
        expected[new].add(order)
    expected[WEEK[-1]].remove("K2")
    assert {date: ids_on(bakery, date, status="delivered") for date in WEEK} == expected
    assert ids_on(bakery, NEXT_MONDAY) == {"K2"}


async def test_a_standing_order_is_added_edited_and_deleted(bakery):
    async with at_the_console(bakery) as user:
        await user.press("N", "New standing order")
        await user.fill(customer="Inn", weekdays="Mon, Wendsday", location="52.1, 5.11")
        await user.press("enter", "'wendsday'")
        await user.fill(weekdays="Mon-Fri")
        await user.press("enter", "Added standing order SO-1")
        await user.press("N", "Standing orders (1)", "Mon-Fri")
        await user.press("enter", "Edit it for every date")
        await user.press("enter", "Weekdays")
        await user.fill(skip_dates=f"tomorrow, {WEEK[3]}")
        await user.press("enter", "Changed standing order SO-1")
        assert standing(bakery)["SO-1"]["skip_dates"] == [WEEK[1], WEEK[3]]
        await user.press("N", "Standing orders (1)")
        await user.press("enter", "Edit it for every date")
        await user.press("enter", "Weekdays")
        await user.fill(skip_dates=WEEK[3])
        await user.press("enter")
        await user.until(lambda: standing(bakery)["SO-1"]["skip_dates"] == [WEEK[3]])
        await user.press("N", "Standing orders (1)")
        await user.press("ctrl+d", "Delete SO-1?")
        await user.press("enter", "Removed standing order SO-1")
    assert not standing(bakery)


async def test_a_new_orders_form_completes_a_known_customer(bakery):
    import_table(bakery, "standing_orders", CUSTOMER_LIST)
    plan_routes(bakery, WEEK[1], engine="savings")
    async with at_the_console(bakery) as user:
        user.app.go_to(WEEK[0])
        await user.sees("↻ standing", "plan with 8 standing orders")
        await user.press("n", "completes a known one")
        await user.press("c o r", "ner Shop")
        await user.press("right", "Mill Lane 3")
        await user.press("s")
        await user.no_longer_sees("Mill Lane 3")
        await user.press("backspace", "Mill Lane 3")
        await user.press("enter", "Added delivery NEW-1")
    new = stored(bakery, "NEW-1", WEEK[0])
    assert (new.customer, new.lat, new.window_end, new.units) == ("Corner Shop", 52.11, "10:00", 1)


async def test_the_notes_on_closing_follow_the_choices(bakery):
    import_table(bakery, "standing_orders", CUSTOMER_LIST)
    plan_routes(bakery, WEEK[0], engine="savings")
    async with at_the_console(bakery) as user:
        await user.press("C", "never reported")
        await user.press("down w", "write off")
        await user.no_longer_sees("never reported")
        await user.press("down c", "never reported")
        await user.press("enter", "1 delivery carried")
