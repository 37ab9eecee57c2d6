"""Traffic in the settings, what was learned, and doubtful stops."""

import pytest

from console.entries import Factors
from dispatch.core.clock import to_clock, to_seconds
from tests.console.user import WIDE, at_the_console
from tests.dispatch.day.days import DATE
from tests.dispatch.learning.village import PAST, open_village, run_day, save_orders

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    "typed", ["7: 1.4, sat 8: 1.6", "7=1,4;sat 8=1,6", "7:1.4,sat 8:1.6,", "7 1,4, sat 8 x 1,6"]
)
def test_factors_are_read_as_people_type_them(typed):
    assert Factors("", "").value(typed) == {"7": 1.4, "sat 8": 1.6}


async def test_traffic_is_set_and_cleared_and_learning_turned_off(desk):
    async with at_the_console(desk) as user:
        await user.press("E", "too little to learn from")
        await user.press("escape comma", "Detour factor")
        await user.fill(traffic_by_hour="25: 2")
        await user.press("enter", "one hour from 0 to 23")
        await user.fill(traffic_by_hour="07:00 1.4, 8: 1.6")
        await user.press("enter", "✓ Saved")
        assert desk.settings.traffic_by_hour == {"7": 1.4, "8": 1.6}
        await user.press("comma", "Detour factor")
        await user.fill(traffic_by_hour="")
        await user.fill(learning="no")
        await user.press("enter")
        await user.until(lambda: not desk.settings.learning)
    assert desk.settings.traffic_by_hour == {}


async def test_what_was_learned_and_a_doubtful_stop_are_shown(empty_desk, clock):
    clock.set(f"{DATE} 06:00")
    office = open_village(empty_desk)
    for date in PAST[:6]:
        run_day(office, date)
    save_orders(office, DATE)
    office.plan()
    office.dispatch_routes(date=DATE)
    last = office.stored().routes[0].stops[-1]
    closes = to_clock(to_seconds(last.eta) + 60)
    office.save_deliveries(date=DATE, deliveries=[{"id": last.delivery_id, "window_end": closes}])
    async with at_the_console(empty_desk, WIDE) as user:
        await user.sees("1 doubtful")
        await user.press("2", "% on time", f"{last.eta_from}–{last.eta_to}")
        await user.press("E", "Driving time on working days", "Shop D7", "learned from 6 days")
        await user.press("escape 8", "ETA error", "Over plan")
