"""A time that a driver reports is the one that everybody sees, unless no vehicle could have kept it."""

import pytest

from dispatch.core.clock import to_clock
from dispatch.day.views.read import Reading
from tests.dispatch.reporting.small_day import DATE


@pytest.mark.parametrize("time", ["08:07", "08:40"])
@pytest.mark.parametrize("before", [None, "write_route_sheets", "dispatch_routes"])
def test_a_route_leaves_when_its_driver_says_so(day, report, clock, before, time):
    clock.set(f"{DATE} 07:30")
    assert day.route().departure == "08:15"
    if before:
        day.do(before, date=DATE, **({"format": "csv"} if "sheets" in before else {}))
    clock.set(f"{DATE} {time}")
    report("left")
    clock.set(f"{DATE} 09:25")
    report("left")  # from a second phone
    assert day.route().departure == time
    assert to_clock(day.order("R6").started_s) == time
    report("delivered", "R1")
    assert day.route().departure == time


def test_a_finished_stop_is_listed_at_the_time_of_its_report(day, report, clock):
    clock.set(f"{DATE} 09:08")
    report("delivered", "R1")
    done, ahead, *_ = Reading(day.desk, DATE).view("RED").visits
    assert (to_clock(done.time_s), done.finished_s) == ("09:08", done.time_s)
    assert (ahead.time_s, ahead.finished_s) == (ahead.eta_s, None)
