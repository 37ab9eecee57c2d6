"""The week's view, and the forms of orders and regulars that have a choice of days."""

import pytest

from tests.console.user import WIDE, at_the_console
from tests.dispatch.day.days import Office, order, van
from tests.dispatch.week.weeks import FRI, MON, THU, TUE, WED, booked, flexible, plan_week

pytestmark = pytest.mark.anyio


@pytest.fixture
def office(empty_desk, clock):
    """A van goes east on Tuesday and west on Thursday, and an order for each side may go on any day."""
    clock.set(f"{MON} 06:00")
    office = Office(empty_desk)
    office.set_up([van("V1")], [order("EAST", 10, date=TUE), order("WEST", -10, date=THU)])
    office.save_deliveries(deliveries=[flexible("E", 9), flexible("W", -9)])
    return office


async def test_a_business_of_single_days_sees_nothing_of_weeks(planned):
    async with at_the_console(planned, WIDE) as user:
        assert "Week" not in user.screen
        await user.press("p", "Aim for")
        assert "until" not in user.screen.lower()
        await user.press("escape >", "Keep the next working day")


async def test_the_week_is_planned_from_its_view_and_a_day_is_opened(office):
    async with at_the_console(office.desk) as user:
        await user.sees("J to see and plan the week")
        await user.press("J", "Week of Mon 7 Sep · 4 orders", "7–11 Sep")
        await user.press("p", "Until")
        await user.fill(until="2026-12-24", time_limit_s="0.2")
        await user.press("enter", "at most 28")
        await user.fill(until="fri")
        await user.press("enter", "4 orders · 40 km")
        assert booked(office) == {"EAST": TUE, "E": TUE, "WEST": THU, "W": THU}
        assert user.line("Tue 8 Sep").split()[4:8] == ["2", "1", "1", "20"]
        await user.press("}", "Week of Mon 14 Sep")
        await user.press("{", "Week of Mon 7 Sep")
        await user.press("down enter", "2 deliveries", "EAST Street")
        await user.press("J x", f"Export {MON} to 2026-09-13")


async def test_planning_the_week_leaves_each_day_its_own_rules(office):
    office.plan_routes(date=THU, traffic_factor=1.3, objective="time", iterations=10)
    async with at_the_console(office.desk) as user:
        await user.press("J p", "Until")
        await user.fill(time_limit_s="0.2")
        await user.press("enter", "✓ Planned")
    assert [office.get_plan(date=date).traffic_factor for date in (TUE, THU)] == [1, 1.3]


async def test_an_order_is_moved_at_the_price_that_was_shown_and_stays_there(office):
    plan_week(office)
    async with at_the_console(office.desk) as user:
        await user.press("J")
        await user.sees("▌ Tue 8 Sep")
        await user.press("tab >", "Move E to another day")
        assert "+18.0" in user.line("Wed 9 Sep  ") and "not among its days" in user.line("Mon 14 Sep")
        await user.type("wed")
        await user.press("enter", "In all  +18.0 km")
        await user.press("enter", "4 orders · 58 km")
        await user.press("left down", "fixed")
    plan_week(office)
    assert office.record("E", WED).status == "assigned"


async def test_a_new_order_with_a_range_waits_for_planning_and_closing_keeps_its_days(office, clock):
    office.plan_routes(date=MON, iterations=10)
    async with at_the_console(office.desk) as user:
        await user.press("n", "New delivery on")
        await user.fill(location="0.5, 30.02", latest_date="fri", weekdays="mon, fri", id="NEW")
        await user.press("enter", "Added delivery NEW")
        await user.press("C", "Move most to")
        await user.press("enter", "closed")
    assert {"NEW": FRI, "E": TUE}.items() <= booked(office).items()


async def test_a_regular_gets_a_rhythm_and_one_weekday_its_own_amount(office):
    async with at_the_console(office.desk) as user:
        await user.press("N", "New standing order")
        await user.fill(location="0.5, 30.02", day_choices="Mon,Thu or Tue,Fri", every_weeks="2", id="INN")
        await user.press("enter", "Added standing order INN")
        for units in ("9", "1"):
            await user.press("N", "Mon,Thu / 2 weeks")
            await user.press("enter", "Edit it for one weekday")
            await user.type("weekday")
            await user.press("enter", "Fri")
            await user.type("thu")
            await user.press("enter", "INN on Thursdays")
            await user.fill(units=units)
            await user.press("enter", "Changed standing order")
            (regular,) = office.list_deliveries(date=MON, standing=True).deliveries
            assert regular.get("by_weekday") == ({"thu": {"units": 9}} if units == "9" else None)
