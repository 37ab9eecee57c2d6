"""A time that a driver reports is the one that everybody sees, unless no vehicle could have kept it."""

from datetime import timedelta

import pytest

from dispatch.core.clock import to_clock
from dispatch.day.views.read import Reading
from dispatch.reporting.customer_view import customer_view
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


ROUTE = [f"R{n}" for n in range(1, 7)]


@pytest.fixture
def tap(report, clock):
    """Sends reports so many seconds apart, the first at a time of day."""

    def tap(start, apart_s, *reports):
        clock.set(f"{DATE} {start}")
        for each in reports:
            report(*each.split())
            clock.now += timedelta(seconds=apart_s)

    return tap


def sources(day, names):
    return [day.attempts(name)[-1].time_source for name in names]


@pytest.mark.parametrize("first", [[], ["left"]])
def test_a_route_that_is_entered_in_the_evening_is_as_if_it_had_gone_to_plan(day, tap, first):
    planned, links = day.route(), [day.link(name) for name in ROUTE]
    tap("19:00", 90, *first, *(f"delivered {name}" for name in ROUTE))
    route = day.route()
    assert sources(day, ROUTE) == ["assumed"] * 6
    assert [stop.eta for stop in route.stops] == [stop.eta for stop in planned.stops]
    assert (route.departure, route.return_time, route.cost) == ("08:15", planned.return_time, planned.cost)
    assert day.do("query_data", metric="on_time_rate", time_range=DATE).value is None
    assert {customer_view(day.desk, link).visited.time for link in links} == {None}


def test_what_was_recorded_at_the_first_stop_of_a_burst_stays(day, report, clock):
    day.do(
        "save_deliveries",
        date=DATE,
        deliveries=[{"id": "R1", "cash": 60, "units": 4}, {"id": "R2", "cash": 9}],
    )
    clock.set(f"{DATE} 19:00")
    report("delivered", "R1", cash_received="45", returned={"units": 1}, note="Short")
    report("delivered", "R2")
    first, second = day.order("R1").outcome, day.order("R2").outcome
    assert (first.time_source, first.note, first.reporter) == ("assumed", "Short", "Rosa")
    assert (first.cash_received, first.returned_units, second.cash_received) == (45, 1, 9)


def test_a_stop_that_was_reported_in_time_keeps_its_time_when_the_next_is_ticked_off_early(day, tap):
    tap("08:24", 20, "delivered R1", "delivered R2")
    tap("10:06", 0, "delivered R3")
    assert sources(day, ROUTE[:3]) == ["reported", "assumed", "reported"]


def test_a_failure_that_is_being_tried_again_only_stops_counting(day, tap):
    tap("12:00", 10, "failed R1", "retry R1", "delivered R2")
    assert (sources(day, ROUTE[:2]), day.order("R1").status) == (["assumed"] * 2, "in_transit")


def test_a_quick_driver_keeps_every_time_even_when_hours_behind(day, tap):
    doors = {"NEXT_DOOR": 52.0906, "SAME_DOOR": 52.09}
    for name, lat in doors.items():
        order = {"id": name, "lat": lat, "lon": day.order("R1").lon}
        day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=order)
    tap("11:00", 10, "delivered R1", "delivered SAME_DOOR", "delivered NEXT_DOOR")
    tap("11:04", 200, *(f"delivered {name}" for name in ROUTE[1:]))  # the plan allows 435 s for each
    assert sources(day, [*ROUTE, *doors]) == ["reported"] * 8


def test_a_drive_on_a_motorway_may_take_a_third_of_its_planned_time(day, tap):
    order = {"id": "FAR", "lat": 52.45, "lon": 5.12}  # 40 km away, which the plan gives 104 minutes
    day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery=order)
    for time, name in (("08:40", "B1"), ("09:15", "FAR")):
        day.do("update_delivery_status", delivery_id=name, status="delivered", now=time)
    assert sources(day, ["B1", "FAR"]) == ["clock", "clock"]


def test_an_arrival_that_is_tapped_with_the_outcome_is_left_out(day, tap):
    tap(
        "09:02:55", 10, "arrived R1", "delivered R1"
    )  # the window closed at 09:00, and a visit takes 5 minutes
    tap("09:20", 240, "arrived R2", "delivered R2")
    seen = [(each.arrived_at, each.at, each.late_min) for name in ROUTE[:2] for each in day.attempts(name)]
    assert seen == [(None, "09:03", 0), ("09:20", "09:24", 0)]


def test_the_desk_is_told_and_can_give_the_true_times(day, clock):
    def enter(*times):
        reports = [{"delivery_id": f"R{n}", "status": "delivered", "at": at} for n, at in enumerate(times, 1)]
        return day.do("update_delivery_status", date=DATE, reports=reports)

    clock.set(f"{DATE} 19:30")
    assert any("No vehicle could" in note and "R1, R2" in note for note in enter("19:00", "19:01").notes)
    enter("08:30", "09:10")
    assert sources(day, ROUTE[:2]) == ["reported"] * 2
