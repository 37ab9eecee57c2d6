"""What is typed picks what it names: a row, a choice or a date."""

import pytest

from console.typed_dates import typed_date
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries
from dispatch.week.planning.tool import plan_routes
from tests.console.user import DATE, at_the_console

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("numbers", [(4, 6), (1, 2, 4, 16, 60, 6)])
async def test_a_name_or_an_id_picks_its_own_row_before_any_that_mention_it(empty_desk, numbers):
    save_depots(empty_desk, [{"id": "HQ", "lat": 47.17, "lon": 9.51}])
    save_vehicles(empty_desk, [{"id": f"Van {number}", "driver": "Driver 6"} for number in numbers])
    orders = [{"id": str(n), "address": "Main Street 6", "lat": 47.18, "lon": 9.5} for n in range(1, 8)]
    save_deliveries(empty_desk, orders, DATE)
    plan_routes(empty_desk, DATE, vehicle_ids=["Van 4"], engine="savings")
    async with at_the_console(empty_desk) as user:
        for typed in ("van 6", "6"):
            await user.press("m", "Move 1 to")
            await user.type(typed, "▌ Van 6 ")
            await user.press("escape")
        await user.press("slash 6", "▌ 6 ")
        await user.press("escape home")
        await user.find("6")
        assert user.app.main.shown == "Deliveries"


async def test_a_choice_is_spelt_out_or_turned_by_its_initial(planned):
    async with at_the_console(planned) as user:
        await user.press("s", "Status: D001")
        await user.press("d f", "‹ failed ›")
        await user.fill(status="cancelled")
        await user.press("enter", "D001 cancelled")
        await user.press("C", "What is left")
        await user.fill(leftovers="write off")
        assert user.app.screen.form.values["leftovers"] == "write off"


@pytest.mark.parametrize(
    ("typed", "date"),
    [
        *[("Today", "08-29"), (" tomorrow", "08-30"), ("yest", "08-28")],
        *[("mon", "08-31"), ("next Monday", "08-31"), ("Saturday", "09-05"), ("15 Sep", "09-15")],
    ],
)
def test_a_word_names_a_date_and_a_weekday_is_the_next_one(typed, date):
    assert typed_date(typed, "2026-08-29") == f"2026-{date}"


@pytest.mark.parametrize(
    ("typed", "cause"), [("soon", "tomorrow or fri"), ("3/9/2026", "2026-09-03 or 2026-03-09")]
)
def test_what_names_no_one_date_says_why(typed, cause):
    with pytest.raises(ValueError, match=cause):
        typed_date(typed, "2026-08-29")


async def test_every_date_field_takes_words(planned, tmp_path):
    """Today is Saturday 29 August, and the day shown is the Sunday."""
    (file := tmp_path / "undated.csv").write_text("address,lat,lon\n1 High Street,14.61,-90.52\n")
    async with at_the_console(planned) as user:
        await user.press("8 v", "Figures for")
        await user.fill(time_range="mon to tomorrow")
        await user.press("enter", "2026-08-24 to 2026-08-30", "Filter · 2026")

        await user.press("6 B", "out of service")
        await user.fill(date="tue", until="fri")
        await user.press("enter", "from 2026-09-01 to 2026-09-04")
        await user.press("right_square_bracket right_square_bracket", "✗ out")
        await user.press("B", "back in service")
        await user.fill(date="thu")
        await user.press("enter", "in service from 2026-09-03")

        await user.press("N", "New standing order")
        await user.fill(
            location="14.6, -90.5", weekdays="Mon-Fri", from_date="mon", until="fri", skip_dates="tue, wed"
        )
        await user.press("enter", "Added standing order")

        await user.press("left_square_bracket left_square_bracket", "Sun 2026-08-30")
        await user.press("C", "Move them to")
        await user.fill(to_date="sun")  # the one after the day that is closed
        await user.press("enter", "carried to 2026-09-06")

        await user.press("i enter", "paste a path")
        await user.type(str(file), "bytes")
        await user.press("enter", "Deliver on")
        await user.fill(date="wed")
        await user.press("enter", "In the file", "2026-09-02")
        await user.press("o", "Encoding")
        await user.fill(date="thursday")
        await user.press("enter", "In the file", "2026-09-03")
        await user.press("escape g", "Go to date")
        await user.type("Wednesday")
        await user.press("enter", "‹  Wed 2026-09-02")
    (order,) = list_deliveries(planned, DATE, standing=True).deliveries
    assert (order["from_date"], order["until"]) == ("2026-08-31", "2026-09-04")
    assert order["skip_dates"] == ["2026-09-01", "2026-09-02"]
